// The tables of a study, as plain text that each format then escapes.
#pragma once

#include <string>
#include <vector>

#include "report/study_folder.h"
#include "report/table.h"

namespace fsim {

struct StudyTable {
  std::string name;  // of its files
  std::string title;
  std::string caption;
  TableRow heading;
  std::string alignment;  // for each column `l`, `r`, or `p` for long text that wraps
  std::vector<TableRow> rows;
};

// A table has no rows if the study has no such points.
StudyTable front_table(const Study& study);
StudyTable points_table(const Study& study);
StudyTable failures_table(const Study& study);

}  // namespace fsim
