#include "translate/lane_loop.h"

#include <algorithm>
#include <bit>

#include "translate/conditions.h"

namespace fsim::translation {
namespace {

class SharedLoads {
 public:
  SharedLoads(Context& context, int segment, Scope& scope)
      : context_(context),
        plan_(context.plan),
        index_(segment),
        loop_(plan_.thread_loops[plan_.segments[segment].thread_loop]),
        scope_(scope) {}

  Code run() {
    while (along_ < 2 && plan_.block.at(along_) == 1) ++along_;
    for (const Part& part : plan_.segments[index_].parts) {
      Terms guards = part.guards;
      find(part.nodes, guards);
    }
    return std::move(code_);
  }

 private:
  [[nodiscard]] bool is_known_at_start(ValueId value) const {
    const Plan::Value& known = plan_.values[value];
    if (known.place != Plan::Place::Recomputed) return known.segment != index_;
    return std::ranges::all_of(known.op.operands, [&](ValueId operand) { return is_known_at_start(operand); });
  }

  [[nodiscard]] bool is_same_for_lanes(ValueId offset) const {
    if (plan_.uniform(offset)) return true;
    return !plan_.hardware.fcuda && plan_.block.at(along_) % loop_.lanes == 0 &&
           step_within(plan_, offset, along_, loop_.lanes) == 0;
  }

  void find(std::span<const Node> nodes, Terms& guards) {
    for (const Node& node : nodes) {
      if (plan_.never_runs(node)) continue;
      has_left_ = has_left_ || node.kind == Node::Kind::Exit;
      if (node.kind == Node::Kind::If) {
        guards.push_back({node.value});
        find(node.body, guards);
        guards.pop_back();
      }
      if (node.kind != Node::Kind::Op || !is_access(plan_.op(node.value).code)) continue;
      const Op& op = plan_.op(node.value);
      if (op.writes_array()) stored_.insert(plan_.kernel.buffer_of(op.array));
      const bool is_single = op.code == Opcode::Load && !op.atomic &&
                             plan_.kernel.arrays[op.array].space == Space::Global &&
                             !plan_.moved.contains(node.value) && plan_.values[node.value].segment == index_;
      if (is_single && context_.homes.live[node.value] && !has_left_ &&
          !stored_.contains(plan_.kernel.buffer_of(op.array)) && is_same_for_lanes(op.operands[0]) &&
          is_known_at_start(op.operands[0]) &&
          std::ranges::all_of(guards, [&](const Term& term) { return is_known_at_start(term.value); }))
        share(node.value, guards);
    }
  }

  void share(ValueId load, const Terms& guards) {
    const std::string& name = context_.local_name(load);
    Code read;
    Scope first(context_, lane_thread(loop_), index_, &read);
    const Expr word = first.load(load);
    read.add("{} = {};", name, word.text);
    code_.add("{} {} = 0;", context_.type_of(load), name);
    Code vote;
    Scope each(context_, lane_thread(loop_), index_, &vote);
    const std::string test = each.condition(guards, guards.empty() ? std::nullopt : lane_exists(plan_, loop_));
    const std::string wanted = name + "_is_wanted";
    if (!test.empty()) {
      code_.add("bool {} = false;", wanted);
      vote.add("{} |= {};", wanted, test);
      code_.append(over_lanes(plan_, loop_, vote, loop_.lanes));
    }
    code_.block(test.empty() ? "" : "if (" + wanted + ")", over_lanes(plan_, loop_, read, 1));
    scope_.bind(load, {name, plan_.op(load).type, context_.is_signed(load)});
  }

  Context& context_;
  const Plan& plan_;
  int index_;
  const ThreadLoop& loop_;
  Scope& scope_;
  int along_ = 0;
  bool has_left_ = false;
  std::set<ArrayId> stored_;
  Code code_;
};

}  // namespace

// The tool divides by a constant with a multiplier, but takes a divider for a remainder.
Expr index_of_thread(const Plan& plan, const std::string& number, int dim) {
  std::int64_t inner = 1;
  for (int before = 0; before < dim; ++before) inner *= plan.block.at(before);
  const std::int64_t extent = plan.block.at(dim);
  const std::string count = inner > 1 ? fmt::format("{} / {}", number, inner) : number;
  if (inner * extent == volume(plan.block))
    return {count, kInt32, true, inner > 1 ? Expr::Level::Product : Expr::Level::Primary};
  if (std::has_single_bit(static_cast<std::uint64_t>(extent)))
    return {fmt::format("{} % {}", count, extent), kInt32, true, Expr::Level::Product};
  return {fmt::format("{} - {} / {} * {}", count, number, inner * extent, extent), kInt32, true, Expr::Level::Sum};
}

Thread lane_thread(const ThreadLoop& loop) {
  Thread made{.number = "thread", .lane = loop.lanes > 1 ? "lane" : "0"};
  for (int dim = 0; dim < 3; ++dim) made.index.at(dim) = {fmt::format("threadIdx_{}", "xyz"[dim]), kInt32, true};
  return made;
}

std::optional<Expr> lane_exists(const Plan& plan, const ThreadLoop& loop) {
  if (volume(plan.block) % loop.lanes == 0) return std::nullopt;
  return Expr{fmt::format("thread < {}", volume(plan.block)), kBool, false, Expr::Level::Relation};
}

Code over_lanes(const Plan& plan, const ThreadLoop& loop, const Code& code, int lanes) {
  const Thread thread = lane_thread(loop);
  const std::set<std::string> words = code.identifiers();
  Code all;
  for (int dim = 0; dim < 3; ++dim) {
    if (words.contains(thread.index.at(dim).text))
      all.add("const int {} = {};", thread.index.at(dim).text, index_of_thread(plan, "thread", dim).text);
  }
  if (words.contains("thread") || !all.empty()) {
    const std::string number = loop.groups == 1      ? thread.lane
                               : loop.lanes == 1     ? "group"
                               : plan.hardware.fcuda ? fmt::format("lane * {} + group", loop.groups)
                                                     : fmt::format("group * {} + lane", loop.lanes);
    all.lines.insert(all.lines.begin(), fmt::format("const int thread = {};", number));
  }
  all.append(code);
  if (lanes > 1) return unrolled_lanes(lanes, all);
  if (all.identifiers().contains("lane")) all.lines.insert(all.lines.begin(), "const int lane = 0;");
  return all;
}

Code unrolled_lanes(std::int64_t count, const Code& body) {
  Code inside{{"#pragma HLS unroll"}};
  inside.append(body);
  Code loop;
  loop.block(fmt::format("for (int lane = 0; lane < {}; ++lane)", count), inside);
  return loop;
}

Code print_shared_loads(Context& context, int segment, Scope& scope) {
  const Plan& plan = context.plan;
  return plan.thread_loops[plan.segments[segment].thread_loop].lanes > 1 ? SharedLoads(context, segment, scope).run()
                                                                         : Code{};
}

}  // namespace fsim::translation
