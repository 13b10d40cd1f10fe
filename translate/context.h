// What all parts of the printer share: the plan, the file, and the names and declarations of values and arrays.
#pragma once

#include <map>
#include <numeric>
#include <string>

#include "model/target.h"
#include "translate/code.h"
#include "translate/expressions.h"
#include "translate/homes.h"

namespace fsim::translation {

// A memory as C++ declares it. An access that is wider than a cell takes several.
struct Declared {
  enum class Copies : std::uint8_t { One, ForLanes, ForThreads };
  std::string name;
  Type cell;
  bool is_signed = false;
  std::vector<std::int64_t> dims;  // in cells; none off chip
  Copies copies = Copies::One;
  int beat_cells = 0;  // if the code requests its bursts itself
  bool written = false;
  std::string source;  // of constant memory: the pointer from which each core loads it

  [[nodiscard]] std::string cell_text() const { return type_text(cell, is_signed); }
  [[nodiscard]] std::int64_t cells() const {
    return std::reduce(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies());
  }
};

struct DeclaredHome {
  std::string name;
  std::string kept;    // a local that stands for a thread's word
  std::string flag;    // if it has common values: says that `common` stands for all its words
  std::string common;  // a variable, or the one constant; none for a formula
};

struct Context {
  // `pointer` spells a pointer to off-chip memory, with {} for what it points to.
  Context(const Plan& planned, const Target& chosen, const std::string& pointer);

  // Of a value within thread code, and as a variable of the control code.
  const std::string& local_name(ValueId value);
  Expr variable(ValueId value);
  // Whether a variable for the value is signed.
  [[nodiscard]] bool is_signed(ValueId value) const;
  [[nodiscard]] std::string type_of(ValueId value) const { return type_text(plan.op(value).type, is_signed(value)); }
  const DeclaredHome& home(int index);
  const std::string& label(int loop);
  [[nodiscard]] std::string place_of(const Position& position) const;

  const Plan& plan;
  const Target& target;
  const Homes homes;
  SourceFile file;
  std::string top;
  std::map<MemoryId, Declared> memories;  // the Kernel's arrays, and the staging buffers
  std::array<std::string, 3> block_index;
  std::array<std::string, 3> grid_dim;
  std::vector<std::string> parameters;

 private:
  [[nodiscard]] std::string stem_of(ValueId value) const;

  std::map<ValueId, std::string> locals_;
  std::map<ValueId, std::string> variables_;
  std::map<int, DeclaredHome> homes_;
  std::map<int, std::string> labels_;
};

// Fills `memories`, and declares their symbols.
void declare_memories(Context& context, const std::string& pointer);
// The dimensions of the block by which a staging buffer is indexed.
std::array<bool, 3> staged_dims(const Plan& plan, int transfer);
// A directive that gives each lane a bank of an array that is indexed by the thread first.
std::string lane_partition(const Plan& plan, int banks);
// The most lanes of any thread loop, and the threads with the lanes that are left over.
int most_lanes(const Plan& plan);
std::int64_t padded_threads(const Plan& plan);

}  // namespace fsim::translation
