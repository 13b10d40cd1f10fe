#include "translate/control_code.h"

#include <algorithm>

#include "translate/conditions.h"
#include "translate/ping_pong.h"
#include "translate/scope.h"
#include "translate/thread_code.h"
#include "translate/thread_loops.h"
#include "translate/transfers.h"

namespace fsim::translation {
namespace {

using Kind = Item::Kind;
using Works = std::vector<Work>;

class ControlPrinter {
 public:
  explicit ControlPrinter(Context& context) : context_(context), plan_(context.plan), hardware_(plan_.hardware) {}

  Code run() {
    if (hardware_.is_hls()) return in_sequence(print(plan_.items));
    Code grid = over_blocks(print(plan_.items));
    const auto& stream = plan_.kernel.fcuda.stream;
    if (!stream) return grid;
    const std::string round =
        context_.file.declare(context_.file.unique("chunk_number"), {.owner = Symbol::Owner::Loop, .type = "int"});
    Code body{{"#pragma HLS pipeline off"}, {}, {round}};
    body.append(print_stream(context_, round));
    body.append(grid);
    Scope scope(context_);
    Code all;
    all.block(fmt::format("for (int {0} = 0; {0} * {1} < {2}; ++{0})", round,
                          as_signed(scope.get(stream->chunk)).within(Expr::Level::Unary),
                          as_signed(scope.get(stream->total)).within(Expr::Level::Sum)),
              body);
    return all;
  }

  std::set<int> overlapped;  // transfers

 private:
  // Blocks are dealt round-robin, x fastest.
  Code over_blocks(Works body) {
    const auto& [x, y, z] = context_.block_index;
    const auto& [width, height, depth] = context_.grid_dim;
    LoopText loop{.label = context_.file.unique("blocks"), .test = fmt::format("{} < {}", z, depth)};
    loop.start.add("unsigned {} = {}, {} = 0, {} = 0;", x, hardware_.cores > 1 ? "core_number" : "0", y, z);
    loop.start.declares = {x, y, z};
    const std::string carry =
        fmt::format("fsim::carry{}({}, {}, {}, {}, {});", hardware_.cores > 1 ? "_all" : "", x, y, z, width, height);
    if (hardware_.cores > 1) loop.start.add("{}", carry);
    loop.step.add("{} += {};", x, hardware_.cores);
    loop.step.add("{}", carry);
    // FCUDA overlaps blocks only if it overlaps no loop.
    if (hardware_.ping_pong && (!hardware_.fcuda || overlapped.empty())) {
      if (hardware_.fcuda) order_by_tasks(body);
      if (auto code = overlap(context_, loop, body, overlapped)) return *code;
    }
    Code inside{{"#pragma HLS pipeline off", "#pragma HLS loop_flatten off"}};
    inside.append(in_turn(context_, body));
    inside.append(loop.step);
    loop.start.block(fmt::format("{}: while ({})", loop.label, loop.test), inside);
    return loop.start;
  }

  // FCUDA overlaps its tasks whatever they do.
  static void order_by_tasks(Works& body) {
    std::vector<TaskId> tasks;
    for (const Work& work : body) {
      if (work.task != kControl && (tasks.empty() || tasks.back() != work.task)) tasks.push_back(work.task);
    }
    for (Work& work : body) {
      if (tasks.size() > 1 && work.task == tasks.front()) work.kind = Work::Kind::Fetch;
      if (tasks.size() > 2 && work.task == tasks.back()) work.kind = Work::Kind::Write;
    }
  }

  // False only if no thread passes.
  Expr may_pass(const Term& term) {
    const Term plain = plain_term(plan_, term);
    if (plan_.uniform(plain.value)) return Scope(context_).condition(plain);
    if (const auto junction = as_junction(plan_, plain)) {
      const Expr left = may_pass(junction->left);
      const Expr right = may_pass(junction->right);
      if (left.text == "true") return junction->needs_both ? right : left;
      if (right.text == "true") return junction->needs_both ? left : right;
      return operation({junction->needs_both ? Opcode::And : Opcode::Or, kBool}, std::array{left, right}, true);
    }
    const auto test = as_comparison(plan_, plain);
    if (!test || !is_decided_at_corners(plan_, *test)) return literal(kBool, 1);
    std::optional<Expr> any;
    for (const Thread& corner : corners(*test)) {
      const Expr passes = Scope(context_, corner, kNone, nullptr).condition(plain);
      any = any ? binary(*any, "||", passes, Expr::Level::Or) : passes;
    }
    return *any;
  }

  // Those at which the left side may be least against the right.
  [[nodiscard]] std::vector<Thread> corners(const Comparison& test) const {
    std::vector<Thread> all(1);
    for (int dim = 0; dim < 3; ++dim) {
      const auto left = plan_.values[test.left].shape.stride.at(dim);
      const auto right = plan_.values[test.right].shape.stride.at(dim);
      const std::int64_t last = plan_.block.at(dim) - 1;
      for (Thread& corner : all) corner.index.at(dim) = literal(kInt32, left && right && *left < *right ? last : 0);
      for (Thread corner : left&& right ? std::vector<Thread>{} : all) {
        corner.index.at(dim) = literal(kInt32, last);
        all.push_back(std::move(corner));
      }
    }
    return all;
  }

  Code assignments(const std::vector<Assignment>& all) {
    Code code;
    for (const auto& [to, from] : all) {
      if (context_.homes.live[to]) code.assign(context_.variable(to).text, Scope(context_).get(from).text);
    }
    return code;
  }

  Works print(std::span<const Item> items) {
    Works all;
    for (const Item& item : items) {
      if (item.kind != Kind::If) {
        Work work = print(item);
        if (!work.code.empty()) all.push_back(std::move(work));
        continue;
      }
      const std::string condition = may_pass(item.test).text;
      for (Work& work : print(item.body)) {
        if (condition != "true") work.conditions.insert(work.conditions.begin(), condition);
        all.push_back(std::move(work));
      }
    }
    return all;
  }

  Work print(const Item& item) {
    Work work;
    if (item.kind == Kind::Value && context_.homes.live[item.index]) {
      Scope scope(context_);
      Code code;
      code.assign(
          context_.variable(item.index).text,
          (plan_.op(item.index).code == Opcode::Load ? scope.load(item.index) : scope.compute(item.index)).text);
      work.kind = Work::Kind::Values;
      work.code.when(scope.condition(item.guards), code);
    } else if (item.kind == Kind::Transfer) {
      const Transfer& transfer = hardware_.transfers[item.index];
      work = {transfer.writes ? Work::Kind::Write : Work::Kind::Fetch,
              print_transfer(context_, item.index),
              {},
              {item.index},
              hardware_.bodies[transfer.body].task,
              true};
      // Transfers run side by side only with those of their own stage.
      const auto stage = std::ranges::find_if(
          hardware_.stages, [&](const Stage& one) { return std::ranges::count(one.transfers, item.index) > 0; });
      if (!hardware_.fcuda && plan_.kernel.arrays[transfer.buffer].alias == kNone)
        work.team = (2 * static_cast<int>(stage - hardware_.stages.begin())) + (transfer.writes ? 1 : 0);
    } else if (item.kind == Kind::Segment) {
      work.code = clear_tallies(context_, item.index);
      const Code lanes = print_segment(context_, item.index);
      const bool is_pipelined = open_loop_ != kNone && plan_.loops[open_loop_].pipelined;
      work.code.append(is_pipelined ? lanes : print_guarded_lanes(context_, item.index, lanes));
    } else if (item.kind == Kind::Threads) {
      const Code body = in_sequence(print(item.body));
      work.code = print_thread_loop(context_, item, body);
      work.is_call = !body.empty() && !plan_.thread_loops[item.index].in_pipeline;
      work.task = plan_.thread_loops[item.index].task;
    } else if (item.kind == Kind::Break) {
      Code leaving = in_sequence(print(item.body));
      leaving.append(assignments(item.assignments));
      leaving.add("break;");
      const bool is_uniform = plan_.uniform(item.test.value);
      work.code.when((is_uniform ? may_pass(item.test.inverse()) : negation(may_pass(item.test))).text, leaving);
    } else if (item.kind == Kind::Loop) {
      work = loop(item);
    }
    return work;
  }

  Work loop(const Item& item) {
    LoopText text{.label = context_.label(item.index), .loop = item.index};
    std::vector<std::pair<std::string, Expr>> updates;
    for (const ValueId value : plan_.kernel.loops[item.index].carried) {
      if (!plan_.uniform(value) || !context_.homes.live[value]) continue;
      const std::string name = *text.start.declares.insert(context_.variable(value).text).first;
      text.start.add("{} {} = {};", context_.type_of(value), name,
                     Scope(context_).get(plan_.op(value).operands[0]).text);
      updates.emplace_back(name, Scope(context_).get(plan_.op(value).operands[1]));
    }
    text.step = assign_together(context_, updates);
    // A first test that is the only way out goes in the loop's head, and what it sets follows the loop.
    const bool has_head = count_breaks(item.body) == 1 && item.body.front().kind == Kind::Break;
    const int outer = std::exchange(open_loop_, item.index);
    Works body = print(std::span(item.body).subspan(has_head ? 1 : 0));
    open_loop_ = outer;
    Code after;
    if (has_head) {
      text.test = may_pass(item.body.front().test).text;
      after = in_sequence(print(item.body.front().body));
      after.append(assignments(item.body.front().assignments));
    }
    Work work;
    for (const Work& inner : body) work.task = inner.task == kControl ? work.task : inner.task;
    const auto is_overlapped = [&](const Work& one) {
      return one.task == kControl || hardware_.overlapped.contains(one.task);
    };
    const bool counts_groups =
        plan_.loops[item.index].flattened && in_sequence(body).identifiers().contains("next_group");
    if (counts_groups) text.start.add("int next_group = 0;");
    std::optional<Code> code;
    if (has_head && hardware_.ping_pong && std::ranges::all_of(body, is_overlapped))
      code = overlap(context_, text, body, overlapped);
    work.code = code ? *code : plain_loop(text, in_turn(context_, body), !after.empty() || counts_groups);
    work.code.append(after);
    work.is_call = plan_.loops[item.index].flattened;
    work.is_loop = !work.is_call;
    if (work.is_call) {
      const std::string stem = work.task == kControl ? "compute" : hardware_.tasks[work.task].name;
      work.code =
          context_.file.function(stem + "_" + text.label,
                                 fmt::format("{}: the loop '{}' and the threads within it, as one pipeline.",
                                             context_.place_of(plan_.kernel.loops[item.index].position), text.label),
                                 work.code);
    }
    return work;
  }

  static int count_breaks(const Items& items) {
    int count = 0;
    for (const Item& item : items)
      count += item.kind == Kind::Break ? 1 : item.kind == Kind::If ? count_breaks(item.body) : 0;
    return count;
  }

  Code plain_loop(const LoopText& text, const Code& body, bool keeps_counter) {
    Code inside = loop_directives(context_, text.loop);
    inside.append(body);
    Code all{.declares = text.start.declares};
    if (text.start.lines.size() == 1 && !text.test.empty() && !keeps_counter) {
      const std::string& step = text.step.lines[0];
      all.block(fmt::format("{}: for ({} {}; {})", text.label, text.start.lines[0], text.test,
                            step.substr(0, step.size() - 1)),
                inside);
      return all;
    }
    all.append(text.start);
    inside.append(text.step);
    all.block(text.label + (text.test.empty() ? ": for (;;)" : ": while (" + text.test + ")"), inside);
    return all;
  }

  Context& context_;
  const Plan& plan_;
  const Hardware& hardware_;
  int open_loop_ = kNone;
};

}  // namespace

Code print_core(Context& context, Warnings& warnings) {
  ControlPrinter printer(context);
  Code code = printer.run();
  const Hardware& hardware = context.plan.hardware;
  for (int index = 0; index < count_of(hardware.transfers); ++index) {
    const Transfer& transfer = hardware.transfers[index];
    const Body& body = hardware.bodies[transfer.body];
    if (!hardware.overlapped.contains(body.task) || printer.overlapped.contains(index) ||
        context.plan.movements[index].off_chip.empty())
      continue;
    warnings.add(
        "translation-differs", context.plan.kernel.locate(body.position),
        fmt::format("the emitted code does not overlap this {} of '{}' with other work, as the prediction does",
                    transfer.writes ? "write" : "fetch", hardware.memories[transfer.buffer].name));
  }
  return code;
}

}  // namespace fsim::translation
