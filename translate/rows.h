// How a transfer walks through the block: in lines, each a run of threads with consecutive addresses, and so one burst.
#pragma once

#include "translate/scope.h"

namespace fsim::translation {

struct Rows {
  int along = 0;            // the dimension in which a line runs
  std::int64_t width = 1;   // of a line, in threads
  std::int64_t pieces = 1;  // the lines in each row of the block
  std::vector<int> across;  // the other dimensions that it walks
  std::int64_t lines = 1;
  bool joined = false;  // its one line runs through all the rows of the block
  Terms guards;         // that it can work out for a line
  Terms walked;         // of them: those that a thread must pass to be moved, or to get a constant instead

  // The thread at a place in a line; both are expressions.
  [[nodiscard]] Thread thread(const Plan& plan, const std::string& line, const std::string& column) const;
};

Rows find_rows(const Plan& plan, int transfer);

// Narrows the fsim::Span `span` of indices along `dim`, counted from the scope's thread, so that it still holds all
// that pass the terms. It reads only the conditions that are linear over `extent` threads and use no dimension in
// `unknown`.
struct Clipping {
  std::string span;
  int dim = 0;
  std::int64_t extent = 1;
  std::vector<int> unknown;
};
void clip(const Plan& plan, const Terms& terms, const Clipping& clipping, Scope& scope, Code& out);

}  // namespace fsim::translation
