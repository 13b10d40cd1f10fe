// All that the report of a study says, and the three formats that it is written in.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/figures.h"
#include "report/study_tables.h"

namespace fsim {

// Its texts are plain: each format escapes them.
struct StudyReport {
  std::string title;
  std::string unfinished;  // empty for a finished study
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<Figure> figures;
  std::vector<StudyTable> tables;
  std::vector<std::string> assumptions;
  std::vector<std::pair<std::string, std::string>> provenance;
};

// The figures are not yet drawn.
StudyReport compose_report(const Study& study);

// It needs no other file, and has no script.
std::string html_report(const StudyReport& report);

// A document that includes the figures' PDFs and the tables' files.
std::string latex_report(const StudyReport& report);
std::string latex_table(const StudyTable& table);

std::string markdown_table(const StudyTable& table);

}  // namespace fsim
