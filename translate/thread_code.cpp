#include "translate/thread_code.h"

#include <algorithm>

#include "model/hls/waivers.h"
#include "translate/lane_loop.h"

namespace fsim::translation {
namespace {

using Span = std::span<const Node>;

// What one printing learns for the next.
struct Lessons {
  std::set<ValueId> outliving;  // the block in which they are computed
  std::map<int, int> stores;    // by home: the places that write it
  std::set<int> guarded;        // the homes that some thread may not write
};

class SegmentPrinter {
 public:
  SegmentPrinter(Context& context, int index, Lessons lessons)
      : context_(context),
        plan_(context.plan),
        homes_(context.homes),
        index_(index),
        segment_(plan_.segments[index]),
        loop_(plan_.thread_loops[segment_.thread_loop]),
        known_(std::move(lessons)),
        root_(context, lane_thread(loop_), index, &body_) {
    root_.reach = [this](ValueId value) { return reach(value); };
  }

  Code run() {
    const ValueId mask = segment_.loop == kNone ? kNone : plan_.loops[segment_.loop].mask;
    const auto leaves = [](const Part& part) { return std::ranges::any_of(part.nodes, leaves_loop); };
    if (mask != kNone && std::ranges::any_of(segment_.parts, leaves))
      root_.bind(mask, {stays_ = kept(homes_.home_of[mask]), kBool});
    Code all = print_shared_loads(context_, index_, root_);
    for (const ValueId value : known_.outliving) {
      head_.add("{} {} = 0;", context_.type_of(value), context_.local_name(value));
      root_.bind(value, local(value));
    }
    for (auto part = segment_.parts.begin(); part != segment_.parts.end();) {
      auto end = part + 1;
      while (end != segment_.parts.end() && end->guards == part->guards && !leaves(*(end - 1))) ++end;
      print(std::span(std::exchange(part, end), end));
    }
    for (const auto& [home, name] : kept_) body_.assign(root_.home_word(home), name);
    if (body_.writes.empty()) return {};
    if (stays_.empty() && body_.identifiers().contains("stays")) head_.add("bool stays = true;");
    head_.append(body_);
    all.append(over_lanes(plan_, loop_, head_, loop_.lanes));
    return all;
  }

  Lessons learnt;

 private:
  Expr local(ValueId value) { return {context_.local_name(value), plan_.op(value).type, context_.is_signed(value)}; }

  // A home that the segment writes is read before that.
  std::optional<Expr> reach(ValueId value) {
    if (plan_.values[value].segment == index_) {
      learnt.outliving.insert(value);
      return local(value);
    }
    if (!known_.stores.contains(homes_.home_of[value])) return std::nullopt;
    const Expr word = root_.home_value(homes_.home_of[value]);
    head_.add("const {} {} = {};", type_text(word.type, word.is_signed), context_.local_name(value), word.text);
    Expr named{context_.local_name(value), word.type, word.is_signed};
    root_.bind(value, named);
    return named;
  }

  // A local that is written to the home at the end.
  const std::string& kept(int home) {
    if (!kept_.contains(home)) {
      kept_[home] = context_.home(home).kept;
      head_.add("{} {} = {};", context_.type_of(homes_.all[home].first), kept_[home], root_.home_value(home).text);
    }
    return kept_.at(home);
  }

  void put(int home, const Expr& value, Code& out) {
    ++learnt.stores[home];
    if (&out != &body_) learnt.guarded.insert(home);
    const bool must_fill = !homes_.all[home].common_values.empty() && known_.guarded.contains(home);
    out.assign(known_.stores[home] > 1 || must_fill ? kept(home) : root_.home_word(home), value.text);
  }

  void assign(const Assignment& one, Scope& scope, Code& out) {
    const int home = homes_.home_of[one.to];
    // A shared home holds the value already, unless this segment has written to it since.
    const bool is_there =
        home == homes_.home_of[one.from] && (!written_.contains(home) || written_.at(home) == one.from);
    if (home != kNone && !is_there) put(home, scope.get(one.from), out);
  }

  void print(std::span<const Part> parts) {
    const auto print_all = [&](Scope& scope, Code& out) {
      for (const Part& part : parts) {
        print(part.nodes, scope, out);
        for (const Assignment& one : part.assignments) {
          if (!homes_.common.contains({&part, one.to})) assign(one, scope, out);
        }
        if (part.tally != kNone) out.assign(context_.variable(part.tally).text, "true");
      }
    };
    const std::optional<Expr> exists = lane_exists(plan_, loop_);
    if (parts.front().guards.empty() && !exists) {
      print_all(root_, body_);
      return;
    }
    guarded(root_.condition(parts.front().guards, exists), root_, body_, print_all);
  }

  template <typename Body>
  static void guarded(const std::string& test, Scope& scope, Code& out, const Body& body) {
    Code inside;
    Scope inner(scope, inside);
    body(inner, inside);
    if (test.empty() && !inside.empty()) {
      out.block("", inside);
    } else {
      out.when(test, inside);
    }
  }

  void print(Span nodes, Scope& scope, Code& out) {
    for (const Node& node : nodes) {
      if (plan_.never_runs(node)) continue;
      if (node.kind == Node::Kind::Op) {
        operation(node.value, scope, out);
      } else if (node.kind == Node::Kind::Loop) {
        own_loop(node, scope, out);
      } else if (node.kind == Node::Kind::Exit || node.kind == Node::Kind::If) {
        guarded(scope.condition(Terms{{node.value}}), scope, out, [&](Scope& inner, Code& inside) {
          node.kind == Node::Kind::If ? print(node.body, inner, inside) : exit(node, inner, inside);
        });
      } else {
        print(node.body, scope, out);
      }
      if (!own_loops_.empty() || !leaves_loop(node)) continue;
      const Span rest = nodes.subspan(&node - nodes.data() + 1);
      guarded(stays_.empty() ? "stays" : stays_, scope, out,
              [&](Scope& inner, Code& inside) { print(rest, inner, inside); });
      return;
    }
  }

  void operation(ValueId value, Scope& scope, Code& out) {
    const Op& op = plan_.op(value);
    if (op.code == Opcode::Store) {
      if (!plan_.moved.contains(value) || plan_.staging_of(value) != kNone) scope.store(value, out);
    } else if (homes_.live[value] && plan_.values[value].segment == index_ && is_declared_in_place(context_, value)) {
      const auto made = [&] { return op.code == Opcode::Load ? scope.load(value) : scope.compute(value); };
      if (known_.outliving.contains(value)) {
        out.add("{} = {};", context_.local_name(value), made().text);
      } else if (!root_.knows(value)) {
        scope.name(value, made());
      }
      pass_on(value, scope, out);
    }
  }

  void pass_on(ValueId value, Scope& scope, Code& out) {
    if (!homes_.crosses[value]) return;
    if (plan_.uniform(value)) {
      out.assign(context_.variable(value).text, scope.get(value).text);
      return;
    }
    put(homes_.home_of[value], scope.get(value), out);
    written_[homes_.home_of[value]] = value;
  }

  void exit(const Node& node, Scope& scope, Code& out) {
    if (own_loops_.empty()) {
      for (const Assignment& result : plan_.results_of(segment_.loop, node, false)) assign(result, scope, out);
      out.add("{} = false;", stays_.empty() ? "stays" : stays_);
      return;
    }
    for (const ValueId result : plan_.kernel.loops[own_loops_.back()].results) {
      if (!homes_.live[result]) continue;
      const Expr value = scope.get(plan_.op(result).operands[node.index]);
      out.add("{} = {};", context_.local_name(result), value.text);
    }
    out.add("break;");
  }

  // With one lane, a thread runs its loops as the source does.
  void own_loop(const Node& node, Scope& scope, Code& out) {
    const Loop& loop = plan_.kernel.loops[node.index];
    std::vector<ValueId> carried = loop.carried;
    std::erase_if(carried, [&](ValueId value) { return !homes_.live[value]; });
    const auto declare = [&](ValueId value, const std::string& first) {
      if (known_.outliving.contains(value)) return;
      out.add("{} {} = {};", context_.type_of(value), context_.local_name(value), first);
      scope.bind(value, local(value));
    };
    for (const ValueId value : carried) declare(value, scope.get(plan_.op(value).operands[0]).text);
    for (const ValueId value : loop.results) {
      if (homes_.live[value]) declare(value, "0");
    }
    Code inside = loop_directives(context_, node.index);
    Scope inner(scope, inside);
    own_loops_.push_back(node.index);
    print(node.body, inner, inside);
    own_loops_.pop_back();
    std::vector<std::pair<std::string, Expr>> updates;
    updates.reserve(carried.size());
    for (const ValueId value : carried)
      updates.emplace_back(context_.local_name(value), inner.get(plan_.op(value).operands[1]));
    inside.append(assign_together(context_, updates));
    out.block(context_.label(node.index) + ": for (;;)", inside);
    for (const ValueId value : loop.results) pass_on(value, scope, out);
  }

  Context& context_;
  const Plan& plan_;
  const Homes& homes_;
  int index_;
  const Segment& segment_;
  const ThreadLoop& loop_;
  Lessons known_;
  Code head_;
  Code body_;
  Scope root_;
  std::string stays_;  // the mask's local, if the segment changes one
  std::map<int, std::string> kept_;
  std::map<int, ValueId> written_;  // by home: the last value
  std::vector<int> own_loops_;
};

}  // namespace

Code print_segment(Context& context, int index) {
  SegmentPrinter first(context, index, {});
  first.run();
  return SegmentPrinter(context, index, first.learnt).run();
}

Code assign_together(Context& context, const std::vector<std::pair<std::string, Expr>>& updates) {
  Code early;
  Code late;
  std::set<std::string> changed;
  for (const auto& [name, value] : updates) {
    std::string text = value.text;
    if (std::ranges::any_of(Code{{text}}.identifiers(),
                            [&](const std::string& word) { return changed.contains(word); })) {
      text = context.file.unique(name + "_next");
      early.add("const {} {} = {};", type_text(value.type, value.is_signed), text, value.text);
    }
    const bool steps =
        (text.starts_with(name + " + ") || text.starts_with(name + " - ")) && std::ranges::count(text, ' ') == 2;
    late.add("{} {}= {};", name, steps ? text.substr(name.size() + 1, 1) : "",
             steps ? text.substr(name.size() + 3) : text);
    changed.insert(name);
  }
  early.append(late);
  return early;
}

Code loop_directives(const Context& context, int loop) {
  const LoopStyle& style = context.plan.loops[loop];
  Code code;
  if (style.unroll == Loop::kFully) return {{"#pragma HLS unroll"}};
  if (style.unroll > 1) code.add("#pragma HLS unroll factor={}", style.unroll);
  if (style.pipelined && !style.unasked) code.add("#pragma HLS pipeline II={}", style.ii);
  if (!style.pipelined && !style.flattened) code.add("#pragma HLS pipeline off");
  if (!style.flattened) code.add("#pragma HLS loop_flatten off");
  for (const Waiver& waiver : read_waivers(context.plan.kernel)) {
    if (waiver.loop != loop || !context.plan.hardware.is_hls()) continue;
    std::set<ArrayId> written;
    context.plan.walk(style.node->body, true, [&](const Node& node) {
      if (node.kind == Node::Kind::Op && context.plan.op(node.value).writes_array())
        written.insert(context.plan.op(node.value).array);
    });
    for (const ArrayId array : written) {
      // Intel's ivdep says nothing of registers, and each trip has its own copy of a private array.
      const Memory& memory = *std::ranges::find(context.plan.hardware.memories, array, &Memory::array);
      if (!waiver.covers(array) || memory.is_registers()) continue;
      code.add("#pragma HLS dependence variable={} type=inter{} dependent={}", context.memories.at(array).name,
               context.plan.kernel.arrays[array].space == Space::Private ? " direction=RAW" : "",
               waiver.distance ? fmt::format("true distance={}", *waiver.distance) : "false");
    }
  }
  return code;
}

}  // namespace fsim::translation
