// Builds the operations of the Hardware as an HLS tool would leave them: constants folded, common subexpressions
// shared, invariants moved out of loops, and stored values forwarded to loads.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "model/hardware.h"
#include "model/limits.h"

namespace fsim {

class Datapath {
 public:
  Datapath(Hardware& hardware, const Limits& limits);

  // A scope is a loop. Each has a current body, which receives the operations that move out to it.
  int open_scope();
  void close_scope();
  [[nodiscard]] int scope() const { return open_.back(); }
  BodyId open_body(Body body);
  [[nodiscard]] BodyId body_of(int scope) const { return scopes_[scope].body; }
  // Later code cannot count on the bodies from `first` on having run.
  void end_branch(BodyId first);

  OperationId constant(Type type, std::int64_t value);
  // A value in a register, which changes with each trip of `scope`.
  OperationId input(Type type, int scope, const Linear& form);
  OperationId unknown(Type type, int scope, Interval range);
  OperationId compute(Operation operation);
  // These add to the body that the access names. A load may give an earlier operation instead, and a store kNone.
  OperationId load(Operation access);
  OperationId store(Operation access);
  // Adds an operation exactly as it is. With no form, it gets a symbol of its own.
  OperationId add(Operation operation, bool has_form = false);

  [[nodiscard]] std::optional<std::int64_t> constant_value(OperationId operation) const;

 private:
  struct Scope {
    int parent = kNone;
    bool open = true;
    BodyId body = kNone;
  };
  // The known content of a word.
  struct Known {
    OperationId access;
    OperationId value;
    bool read_since = false;
  };

  [[nodiscard]] int open_scope_of(OperationId operation) const;
  [[nodiscard]] std::optional<OperationId> simplify(const Operation& operation);
  [[nodiscard]] std::optional<bool> compare_by_range(const Operation& operation) const;
  std::optional<Linear> form_of(const Operation& operation);
  [[nodiscard]] bool same_word(const Operation& a, const Operation& b) const;

  Hardware& hardware_;
  const Limits& limits_;

  std::vector<Scope> scopes_;
  std::vector<int> open_;
  std::vector<bool> hidden_;  // by body
  std::map<std::tuple<Opcode, Type, std::int64_t, std::string, std::vector<OperationId>>, OperationId> computed_;
  std::map<std::tuple<Type, int, Linear>, OperationId> inputs_;
  std::map<std::pair<BodyId, MemoryId>, std::vector<Known>> known_;
};

// Whether two accesses to one memory may touch the same byte in the same iteration.
bool may_overlap(const Hardware& hardware, const Operation& a, const Operation& b);

}  // namespace fsim
