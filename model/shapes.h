// How each value of a Kernel differs between the threads of a block.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/kernel.h"

namespace fsim {

struct Shape {
  enum class Kind : std::uint8_t {
    Uniform,  // the same for all threads that compute it
    Affine,   // linear in the thread index, with uniform coefficients
    Varying,
  };
  Kind kind = Kind::Uniform;
  // The difference between neighbours along x, y and z, where it is a constant. A Varying value has one if that
  // holds but for seams, as in `threadIdx.x % 16`.
  std::array<std::optional<std::int64_t>, 3> stride{0, 0, 0};
  bool closed_form = true;  // a pure function of the thread index and uniform values
  bool cheap = true;        // and only of a few simple integer operations, so better computed again than stored
  int operations = 0;       // of a cheap value: those that are not uniform

  [[nodiscard]] bool uniform() const { return kind == Kind::Uniform; }
  // Whether it is linear in a thread's number, so that each row of the block goes on where the last has ended.
  [[nodiscard]] bool follows_on(const Dim3& block) const;
  bool operator==(const Shape&) const = default;
};

struct Shapes {
  std::vector<Shape> values;
  std::vector<bool> divergent;  // by loop: threads may leave it at different times

  const Shape& operator[](ValueId value) const { return values[value]; }
};

Shapes analyse_shapes(const Kernel& kernel);

struct InductionStep {
  Opcode code;  // Add or Sub
  ValueId amount;
};

// The additions that lead from a Carried to its next value, if nothing else does.
std::optional<std::vector<InductionStep>> induction_steps(const Kernel& kernel, ValueId carried);
// Their sum, if each is a constant.
std::optional<std::int64_t> constant_step(const Kernel& kernel, ValueId carried);

}  // namespace fsim
