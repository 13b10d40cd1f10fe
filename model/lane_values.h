// Which operation holds each Kernel value in each lane, during translation. A value that outlives its thread loop is
// computed again if that is cheap, and otherwise kept in a memory with a word for each thread.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/datapath.h"
#include "model/profile.h"
#include "model/shapes.h"

namespace fsim {

class LaneValues {
 public:
  LaneValues(const Kernel& kernel, const Shapes& shapes, const Launch& launch, Hardware& hardware, Datapath& datapath);

  // The threads of a loop that is being built: the operations for their indices, by dimension and lane.
  struct Threads {
    int lanes = 1;
    int groups = 1;
    int scope = 0;
    std::array<std::vector<OperationId>, 3> index;
    bool of_transfer = false;  // it computes every closed form itself
  };
  void begin_threads(Threads threads);
  // `last` is the body that ends each thread, where its values are saved.
  void end_threads(BodyId last);
  [[nodiscard]] const Threads& threads() const { return loops_.back().threads; }

  OperationId get(ValueId value, int lane);
  void set(ValueId value, int lane, OperationId operation);
  // The operation for a pure Op.
  OperationId compute(ValueId value, int lane);

  // From now on, a closed form is computed again wherever it is used, however costly. For code outside FCUDA's tasks.
  void always_recompute(ValueId value) { recomputed_[value] = true; }
  [[nodiscard]] bool is_recomputed(ValueId value) const { return recomputed_[value]; }
  // Makes sure that the value is saved, and gives its memory.
  MemoryId home(ValueId value);
  // Lets the current thread loop store a value that is otherwise not kept, for the threads that leave a loop with it.
  void latch(ValueId value, int lane);
  // Saves the values that loops carry. Call it once all code is translated.
  void finish();

 private:
  struct ThreadLoop {
    Threads threads;
    BodyId last = kNone;
    std::map<ValueId, std::vector<OperationId>> values;  // by lane
  };

  OperationId leaf(const Op& op);
  void save(ValueId value, MemoryId memory);
  void keep_inputs(ValueId value);

  const Kernel& kernel_;
  const Shapes& shapes_;
  const Launch& launch_;
  Hardware& hardware_;
  Datapath& datapath_;
  std::vector<OperationId> uniform_;  // by value
  std::vector<int> defined_in_;       // by value: the thread loop that computes or latches it
  std::vector<bool> recomputed_;
  std::vector<ThreadLoop> loops_;
  std::map<ValueId, MemoryId> homes_;
  std::vector<std::pair<ValueId, MemoryId>> to_save_;
  std::set<std::pair<ValueId, MemoryId>> saved_;
};

}  // namespace fsim
