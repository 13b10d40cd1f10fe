// Comma-separated values that a spreadsheet reads as data, never as formulas.
#pragma once

#include <string>

#include "report/table.h"

namespace fsim {

// One line, with its end. A field that could start a formula gets an apostrophe first; line breaks become spaces.
std::string csv_row(const TableRow& fields);

}  // namespace fsim
