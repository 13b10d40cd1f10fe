// The figures of a study, each as a gnuplot script and the CSV that it reads.
#pragma once

#include <string>

#include "report/study_folder.h"

namespace fsim {

struct Figure {
  std::string name;  // of its files
  std::string title;
  std::string left_out;  // why the study cannot give this figure; the fields below are then empty
  std::string caption;
  std::string csv;
  std::string script;  // reads NAME.csv, and writes NAME.pdf and NAME.svg
  std::string pdf;     // empty until they are drawn
  std::string svg;
};

Figure pareto_figure(const Study& study);
Figure heat_map_figure(const Study& study);
Figure causes_figure(const Study& study);
Figure speed_up_figure(const Study& study);

}  // namespace fsim
