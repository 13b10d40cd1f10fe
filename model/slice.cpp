#include "model/slice.h"

namespace fsim {
namespace {

class Slicer {
 public:
  explicit Slicer(const Kernel& kernel)
      : kernel_(kernel),
        slice_{std::vector<bool>(kernel.ops.size()), std::vector<bool>(kernel.arrays.size())},
        writers_(kernel.arrays.size()) {}

  Slice run() {
    walk(kernel_.body, [&](const Node& node) {
      if (node.kind == Node::Kind::Op) {
        start_from(node.value);
      } else if (node.value != kNone) {
        work_.push_back(node.value);
      }
    });
    while (!work_.empty()) {
      const ValueId value = work_.back();
      work_.pop_back();
      if (!slice_.computed[value]) compute(value);
    }
    return std::move(slice_);
  }

 private:
  void start_from(ValueId value) {
    const Op& op = kernel_.ops[value];
    if (op.code == Opcode::Copy) {
      work_.insert(work_.end(), op.operands.begin(), op.operands.end());
      writers_[op.writes_array() ? op.array : op.on_chip].push_back(value);
    } else if (is_access(op.code)) {
      work_.push_back(op.operands[0]);
      if (op.code == Opcode::Store) writers_[op.array].push_back(value);
    } else if (!is_pure(op.code)) {
      work_.push_back(value);
    }
  }

  void compute(ValueId value) {
    const Op& op = kernel_.ops[value];
    slice_.computed[value] = true;
    work_.insert(work_.end(), op.operands.begin(), op.operands.end());
    if (op.code == Opcode::Load) fill(op.array);
    if (op.code == Opcode::Copy) fill(op.writes_array() ? op.on_chip : op.array);
  }

  [[nodiscard]] bool may_overlap(ArrayId a, ArrayId b) const {
    const auto reaches = [&](ArrayId heap, ArrayId other) {
      return kernel_.arrays[heap].role == Array::Role::Heap && kernel_.arrays[other].space == Space::Global;
    };
    return kernel_.buffer_of(a) == kernel_.buffer_of(b) || reaches(a, b) || reaches(b, a);
  }

  void fill(ArrayId array) {
    if (slice_.filled[array]) return;
    slice_.filled[array] = true;
    work_.insert(work_.end(), writers_[array].begin(), writers_[array].end());
    for (ArrayId other = 0; other < count_of(kernel_.arrays); ++other) {
      if (may_overlap(array, other)) fill(other);
    }
    if (const auto& stream = kernel_.fcuda.stream; stream && stream->local == array) fill(stream->source);
  }

  const Kernel& kernel_;
  Slice slice_;
  std::vector<std::vector<ValueId>> writers_;  // by array
  std::vector<ValueId> work_;
};

}  // namespace

Slice slice_for_timing(const Kernel& kernel) { return Slicer(kernel).run(); }

Slice whole_slice(const Kernel& kernel) {
  return {std::vector<bool>(kernel.ops.size(), true), std::vector<bool>(kernel.arrays.size(), true)};
}

}  // namespace fsim
