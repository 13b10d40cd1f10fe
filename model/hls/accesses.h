// Adds the accesses of HLS code to its Graph, leaving out those that a compiler would: a load of a word that is at
// hand, and a store that is overwritten.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/hls/graph.h"
#include "model/hls/nearby.h"

namespace fsim {

class Accesses {
 public:
  struct Made {
    OperationId value = kNone;
    OperationId event = kNone;  // that waits for a FIFO or for off-chip memory
  };
  // The words whose values are at hand, by memory and offset.
  struct Word {
    OperationId value = kNone;
    OperationId access = kNone;
  };
  using Words = std::map<MemoryId, std::map<Extent, Word>>;

  Accesses(Hardware& hardware, Graph& graph, const Kernel& kernel, std::vector<MemoryId> first, const Habits& habits);

  // `operands` are those of the op, in the Graph.
  Made add(const Op& op, std::vector<OperationId> operands);

  [[nodiscard]] bool is_in_registers(ArrayId array) const {
    const Memory& memory = hardware_.memories[first_[array]];
    return memory.is_registers() || memory.kind == Memory::Kind::Stream;
  }
  // Its loads and stores only take a beat apart, or put one together.
  [[nodiscard]] bool is_in_beats(ArrayId array) const { return in_beats_.contains(array); }
  [[nodiscard]] bool is_table(ArrayId array) const { return tables_[array]; }
  // Gives a module that is made from this call for a second time its own local arrays.
  void instantiate(const Node& call);

  // Around the body of a loop. `written` has the arrays that it changes.
  void open_loop(const std::set<ArrayId>& written);
  // Keeps in registers the words that each trip of the loop, which is the one body `body`, reads and writes. Returns
  // their variables; the stores that must follow the loop are made by store_after_loop().
  struct Promoted {
    OperationId carried = kNone;
    OperationId first_load = kNone;  // if it is off chip
    Operation store;
  };
  std::vector<Promoted> promote(BodyId body, bool sinks_stores);
  void close_loop();
  void store_after_loop(Operation store, OperationId value);

  // At the end: what is left of the accesses to streamed arrays become operations on FIFOs, with the bank in `literal`.
  void make_fifos();

  // Around conditional code and modules.
  [[nodiscard]] OperationId mark() const { return count_of(hardware_.operations); }
  // What was added since stays at hand only if it is a load that always runs, in a body before `first_body`.
  void forget(OperationId mark, BodyId first_body);
  void forget_all() { words_.clear(); }

  // The condition of new accesses, and the least scope that a load from off chip may move out to.
  OperationId guard = kNone;

  int conditional_floor = 0;

 private:
  struct OpenLoop {
    std::set<MemoryId> written;
    Words before;
  };

  std::pair<MemoryId, OperationId> locate(const Op& op, OperationId offset);
  Made use_stream(const Op& op, Operation made);
  Made use_burst(const Op& op, Operation made);
  Made load_word(const Op& op, Operation made);
  Made load(const Op& op, Operation made);
  OperationId store(Operation made, bool is_volatile);
  std::optional<OperationId> read_table(const Op& op, OperationId offset);
  OperationId as_type(OperationId value, Type type, std::int64_t offset = 0);
  OperationId add_effect(Operation made);
  [[nodiscard]] OperationId beat_of(OperationId offset) const;
  [[nodiscard]] bool can_promote(const std::vector<OperationId>& accesses, int scope) const;

  Hardware& hardware_;
  Graph& graph_;
  const Kernel& kernel_;
  std::vector<MemoryId> first_;
  const Habits& habits_;
  std::set<ArrayId> in_beats_;
  std::vector<bool> tables_;  // by array: it is never written
  std::map<ArrayId, Interval> table_ranges_;
  std::map<ArrayId, int> uses_;
  std::set<std::pair<int, ArrayId>> instantiated_;  // by call
  Words words_;
  int widest_ = 1;  // of the accesses so far, in bytes
  std::vector<OpenLoop> loops_;
  std::set<OperationId> unread_;            // stores that nothing has read yet
  std::map<MemoryId, OperationId> popped_;  // the latest
  std::map<MemoryId, std::vector<OperationId>> to_push_;
  std::map<int, OperationId> beats_;  // by the symbol of their offset
};

}  // namespace fsim
