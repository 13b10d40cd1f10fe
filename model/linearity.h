// How the values of a Slice differ between blocks, which is what lets the corners of a box of blocks speak for it.
//
// A comparison or a quotient of linear values is a *decision*. Suppose that all blocks of a box have decided alike so
// far, so that they are at the same place in the code and each value is a linear function on the box. Such a function
// takes its extremes at the corners. So if it wraps at no corner it wraps nowhere, and if the next decision is the same
// at all corners it is the same everywhere. By induction, corners that agree throughout agree with every block between.
#pragma once

#include <array>
#include <vector>

#include "model/slice.h"

namespace fsim {

struct Linearity {
  std::array<bool, 3> spans{};  // by dimension of the grid: whether a box may be more than one block long
  // By value: linear in the block's index along those dimensions. The others are the same in blocks that decide alike.
  std::vector<bool> linear;

  [[nodiscard]] bool allows_boxes() const { return spans[0] || spans[1] || spans[2]; }
  [[nodiscard]] bool has_linear_operand(const Op& op) const;
};

// Spans the dimensions that allow the largest boxes. That is none if the slice writes memory, since each block must
// then run for the sake of the later ones.
Linearity analyse_linearity(const Kernel& kernel, const Slice& slice, const Dim3& grid);

// Spans no dimension.
Linearity no_linearity(const Kernel& kernel);

}  // namespace fsim
