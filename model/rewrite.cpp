#include "model/rewrite.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "model/evaluate.h"
#include "model/invariants.h"
#include "model/kernel_builder.h"
#include "model/shapes.h"

namespace fsim {
namespace {

// Copies a kernel's code through the folding builder, changing it on the way.
class Rewriter {
 public:
  struct Changes {
    std::optional<Dim3> block;
    std::map<int, std::int64_t> fixed;  // by parameter
    std::vector<bool> rebased;          // by value: counters to split into their first value and an offset
    std::vector<int> factors;           // by loop
    const Limits* limits = nullptr;
    bool saves_loads = false;
  };

  Rewriter(const Kernel& source, Changes changes)
      : source_(source), changes_(std::move(changes)), out_{source}, builder_(out_.kernel), map_(source.ops.size()) {
    out_.kernel.ops.clear();
    out_.kernel.loops.clear();
    out_.kernel.body.clear();
    changes_.rebased.resize(source.ops.size());
    changes_.factors.resize(source.loops.size(), 1);
  }

  Unrolled run() {
    copy(source_.body, out_.kernel.body, nullptr);
    if (auto& stream = out_.kernel.fcuda.stream) {
      stream->chunk = mapped(stream->chunk);
      stream->total = mapped(stream->total);
    }
    remove_dead_code(out_.kernel);
    return std::move(out_);
  }

 private:
  // The values that each exit of a loop's copy gives to its results.
  struct Exits {
    const Loop* loop;
    std::vector<std::vector<ValueId>> values;
  };

  // The array that the latest copy of a shuffle or a vote uses, and the stores that it has made.
  struct Exchange {
    ArrayId array;
    std::set<ValueId> stores;
  };

  ValueId mapped(ValueId value) {
    const Op& op = source_.ops[value];
    if (!is_leaf(op.code)) return map_[value];
    if (const auto fixed = changes_.fixed.find(static_cast<int>(op.literal));
        op.code == Opcode::Parameter && fixed != changes_.fixed.end())
      return builder_.constant(op.type, fixed->second);
    if (changes_.block && op.code == Opcode::BlockDim)
      return builder_.constant(op.type, changes_.block->at(op.literal));
    if (changes_.block && op.code == Opcode::ThreadIndex && changes_.block->at(op.literal) == 1) {
      return builder_.constant(op.type, 0);
    }
    return builder_.leaf(op.code, op.type, op.literal);
  }

  std::vector<ValueId> operands_of(const std::vector<ValueId>& values, int operand) {
    std::vector<ValueId> result;
    result.reserve(values.size());
    for (const ValueId value : values) result.push_back(mapped(source_.ops[value].operands[operand]));
    return result;
  }

  void bind(const std::vector<ValueId>& values, const std::vector<ValueId>& to) {
    for (int i = 0; i < count_of(values); ++i) map_[values[i]] = to[i];
  }

  // LLVM must assume that a store to one buffer may change another, so it leaves repeated loads.
  ValueId add(Nodes& into, Op op) {
    if (op.writes_array())
      std::erase_if(loaded_, [&](const auto& entry) {
        return source_.buffer_of(std::get<0>(entry.first)) == source_.buffer_of(op.array);
      });
    if (!changes_.saves_loads || op.code != Opcode::Load || op.atomic || op.is_volatile ||
        source_.arrays[op.array].space != Space::Global) {
      return builder_.add(into, std::move(op));
    }
    const auto [entry, fresh] = loaded_.try_emplace({op.array, op.operands[0], op.type});
    if (fresh) entry->second = builder_.add(into, std::move(op));
    return entry->second;
  }

  void copy(const Nodes& nodes, Nodes& into, Exits* exits) {
    for (const Node& node : nodes) copy(node, into, exits);
  }

  void copy(const Node& node, Nodes& into, Exits* exits) {
    if (node.kind == Node::Kind::Op) {
      if (hoisted_.contains(node.value)) return;
      Op op = source_.ops[node.value];
      for (ValueId& operand : op.operands) operand = mapped(operand);
      if (is_access(op.code) && source_.arrays[op.array].role == Array::Role::Exchange)
        op.array = exchange_of(node.value);
      map_[node.value] = add(into, std::move(op));
    } else if (node.kind == Node::Kind::Loop) {
      if (changes_.factors[node.index] == 1 || !unroll_fully(node, into)) copy_loop(node, into);
      loaded_.clear();
    } else if (const auto taken = decided(node)) {
      if (*taken != 0) copy(node.body, into, exits);
      if (*taken == 0) drop(node);
    } else {
      if (contains_cut(node)) loaded_.clear();
      const ValueId first_inside = count_of(out_.kernel.ops);
      Node fresh{node.kind, node.value == kNone ? kNone : mapped(node.value), node.index, node.site, node.position};
      if (node.kind == Node::Kind::Exit && exits != nullptr) {
        fresh.index = count_of(exits->values);
        exits->values.push_back(operands_of(exits->loop->results, node.index));
      }
      copy(node.body, fresh.body, exits);
      std::erase_if(loaded_, [&](const auto& entry) { return entry.second >= first_inside; });
      into.push_back(std::move(fresh));
    }
  }

  // Each copy of a shuffle or a vote has an array of its own, since no fence parts its store from the last copy's load.
  ArrayId exchange_of(ValueId access) {
    const Op& op = source_.ops[access];
    Exchange& exchange = exchanges_.try_emplace(op.array, Exchange{op.array}).first->second;
    if (op.code == Opcode::Store && !exchange.stores.insert(access).second) {
      exchange = {count_of(out_.kernel.arrays), {access}};
      out_.kernel.arrays.push_back(source_.arrays[op.array]);
    }
    return exchange.array;
  }

  std::optional<std::int64_t> decided(const Node& node) {
    if (changes_.fixed.empty() || node.kind != Node::Kind::If || leaves_loop(node)) return std::nullopt;
    return out_.kernel.constant(mapped(node.value));
  }

  // A Select that is left may still name one of its values, for no thread.
  void drop(const Node& never) {
    const auto clear = [&](ValueId value) { map_[value] = builder_.constant(source_.ops[value].type, 0); };
    walk(never, [&](const Node& node) {
      if (node.kind == Node::Kind::Op) clear(node.value);
      if (node.kind == Node::Kind::Loop) std::ranges::for_each(source_.loops[node.index].results, clear);
    });
  }

  // Stands for an exit that needs no hardware, so that its recorded outcome is still read.
  Node spent(const Node& exit) {
    return {Node::Kind::If, builder_.constant(kBool, 0), kNone, exit.site, exit.position};
  }

  void check_size(const Loop& loop, std::int64_t copies) const {
    const Limits* limits = changes_.limits;
    if (limits == nullptr || std::max(std::ssize(out_.kernel.ops), copies) <= limits->operations) return;
    throw Error(ExitCode::Limit, "unroll-limit", source_.locate(loop.position),
                fmt::format("unrolling loop '{}' makes more than {} operations; lower its unroll or raise "
                            "limits.operations",
                            source_.loop_name(loop), limits->operations));
  }

  // Gives up, leaving `into` as it was, if an exit does not fold or a partial factor is less than the trip count.
  bool unroll_fully(const Node& node, Nodes& into) {
    const Loop& loop = source_.loops[node.index];
    const int factor = changes_.factors[node.index];
    Nodes unrolled;
    const auto give_up = [this, exchanges = exchanges_, arrays = out_.kernel.arrays.size()] {
      exchanges_ = exchanges;
      out_.kernel.arrays.resize(arrays);
      return false;
    };
    bind(loop.carried, operands_of(loop.carried, 0));
    for (std::int64_t trip = 0; factor == Loop::kFully || trip <= factor; ++trip) {
      check_size(loop, trip);
      for (const Node& child : node.body) {
        if (!leaves_loop(child)) {
          copy(child, unrolled, nullptr);
          continue;
        }
        const auto leaves = child.kind == Node::Kind::Exit ? out_.kernel.constant(mapped(child.value)) : std::nullopt;
        if (!leaves) {
          if (factor == Loop::kFully) out_.refused.push_back(node.index);
          return give_up();
        }
        unrolled.push_back(spent(child));
        if (*leaves == 0) continue;
        bind(loop.results, operands_of(loop.results, child.index));
        std::ranges::move(unrolled, std::back_inserter(into));
        return true;
      }
      bind(loop.carried, operands_of(loop.carried, 1));
    }
    return give_up();
  }

  // The loads after the loop's test are made only by the threads that will pass it once.
  void hoist_loads(const Node& node, Nodes& into) {
    const Loop& loop = source_.loops[node.index];
    bind(loop.carried, operands_of(loop.carried, 0));
    Nodes* body = &into;
    for (const Node* child : invariant_loads(source_, node)) {
      if (child->kind == Node::Kind::Exit) {
        const ValueId enters = builder_.add(into, Opcode::Xor, kBool,
                                            {mapped(child->value), builder_.constant(kBool, 1)}, child->position);
        body = &into.emplace_back(Node{Node::Kind::If, enters, kNone, out_.kernel.sites++, node.position}).body;
        continue;
      }
      copy(*child, *body, nullptr);
      if (source_.ops[child->value].code == Opcode::Load) hoisted_.insert(child->value);
    }
  }

  void copy_loop(const Node& node, Nodes& into) {
    const Loop& loop = source_.loops[node.index];
    const int factor = std::max(changes_.factors[node.index], 1);
    if (changes_.saves_loads) hoist_loads(node, into);
    loaded_.clear();
    Loop fresh{loop.label, loop.position, loop.unroll};
    Node copied{.kind = Node::Kind::Loop, .position = node.position};
    for (const ValueId carried : loop.carried) fresh.carried.push_back(start_carried(carried, copied.body));

    // With a trip count that the factor divides, only the first copy needs its test.
    const auto counted = factor > 1 ? count_loop(source_, node, changes_.limits->operations) : std::nullopt;
    const int needless = counted && counted->trips % factor == 0 ? header_exit(source_, node).value_or(kNone) : kNone;
    Exits exits{&loop, {}};
    for (int copy_number = 0; copy_number < factor; ++copy_number) {
      check_size(loop, copy_number);
      if (copy_number > 0) bind(loop.carried, operands_of(loop.carried, 1));
      for (int i = 0; i < count_of(node.body); ++i) {
        if (copy_number > 0 && i == needless) {
          copied.body.push_back(spent(node.body[i]));
        } else {
          copy(node.body[i], copied.body, &exits);
        }
      }
    }
    for (int i = 0; i < count_of(loop.carried); ++i) finish_carried(loop.carried[i], fresh.carried[i], copied.body);
    for (int i = 0; i < count_of(loop.results); ++i) {
      Op result = source_.ops[loop.results[i]];
      result.operands.clear();
      for (const auto& values : exits.values) result.operands.push_back(values[i]);
      fresh.results.push_back(builder_.add_detached(std::move(result)));
    }
    bind(loop.results, fresh.results);
    copied.index = count_of(out_.kernel.loops);
    out_.kernel.loops.push_back(std::move(fresh));
    out_.origin.push_back(node.index);
    into.push_back(std::move(copied));
  }

  ValueId start_carried(ValueId carried, Nodes& body) {
    Op op = source_.ops[carried];
    const ValueId first = mapped(op.operands[0]);
    const bool rebased = changes_.rebased[carried];
    op.operands.assign(2, rebased ? builder_.constant(op.type, 0) : first);
    const ValueId fresh = builder_.add_detached(op);
    map_[carried] = rebased ? builder_.add(body, Opcode::Add, op.type, {first, fresh}, op.position) : fresh;
    return fresh;
  }

  void finish_carried(ValueId carried, ValueId fresh, Nodes& body) {
    const Op& op = source_.ops[carried];
    ValueId next = mapped(op.operands[1]);
    if (const auto steps = changes_.rebased[carried] ? induction_steps(source_, carried) : std::nullopt) {
      next = fresh;
      for (const InductionStep& step : *steps) {
        next = builder_.add(body, step.code, op.type, {next, mapped(step.amount)}, op.position);
      }
    }
    out_.kernel.ops[fresh].operands[1] = next;
  }

  const Kernel& source_;
  Changes changes_;
  Unrolled out_;
  KernelBuilder builder_;
  std::vector<ValueId> map_;
  std::set<ValueId> hoisted_;
  std::map<ArrayId, Exchange> exchanges_;
  std::map<std::tuple<ArrayId, ValueId, Type>, ValueId> loaded_;  // global words that are at hand, by offset
};

void erase_unused(Nodes& nodes, const std::vector<bool>& used) {
  std::erase_if(nodes, [&](const Node& node) { return node.kind == Node::Kind::Op && !used[node.value]; });
  for (Node& node : nodes) erase_unused(node.body, used);
}

}  // namespace

Kernel specialise(const Kernel& kernel, const Dim3& block, const std::map<int, std::int64_t>& fixed) {
  Kernel shaped = Rewriter(kernel, {.block = block, .fixed = fixed, .saves_loads = true}).run().kernel;
  for (Array& array : shaped.arrays) {
    if (array.role == Array::Role::Exchange)
      array.dims = {ceil_div(ceil_div(volume(block), kWarpThreads) * kWarpThreads, array.threads_per_word)};
  }
  const Shapes shapes = analyse_shapes(shaped);
  std::vector<bool> rebased(shaped.ops.size());
  for (const Loop& loop : shaped.loops) {
    for (const ValueId carried : loop.carried) rebased[carried] = shapes[carried].kind == Shape::Kind::Affine;
  }
  return Rewriter(shaped, {.rebased = std::move(rebased)}).run().kernel;
}

Unrolled unroll(const Kernel& kernel, const std::vector<int>& factors, const Limits& limits) {
  return Rewriter(kernel, {.factors = factors, .limits = &limits}).run();
}

void remove_dead_code(Kernel& kernel) {
  std::vector<ValueId> work;
  // A recorded load stays: if it were dead in only some copies of a body, they would fall out of step with the Profile.
  walk(kernel.body, [&](const Node& node) {
    if (node.value == kNone) return;
    const Op& op = kernel.ops[node.value];
    if (node.kind != Node::Kind::Op || op.site != kNone || has_effect(op.code) || op.code == Opcode::Assert)
      work.push_back(node.value);
  });
  if (const auto& stream = kernel.fcuda.stream) work.insert(work.end(), {stream->chunk, stream->total});
  std::vector<bool> used(kernel.ops.size());
  while (!work.empty()) {
    const ValueId value = work.back();
    work.pop_back();
    if (used[value]) continue;
    used[value] = true;
    work.insert(work.end(), kernel.ops[value].operands.begin(), kernel.ops[value].operands.end());
  }
  erase_unused(kernel.body, used);
  for (Loop& loop : kernel.loops) {
    std::erase_if(loop.carried, [&](ValueId value) { return !used[value]; });
    std::erase_if(loop.results, [&](ValueId value) { return !used[value]; });
  }
}

}  // namespace fsim
