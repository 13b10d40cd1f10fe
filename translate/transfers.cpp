#include "translate/transfers.h"

#include <algorithm>
#include <utility>

#include "translate/conditions.h"
#include "translate/lane_loop.h"
#include "translate/rows.h"

namespace fsim::translation {
namespace {

// One pipeline walks the lines. Each trip moves `step_` cells between the port and the banks.
class TransferPrinter {
 public:
  TransferPrinter(Context& context, int index)
      : context_(context),
        plan_(context.plan),
        index_(index),
        transfer_(plan_.hardware.transfers[index]),
        movement_(plan_.movements[index]),
        op_(plan_.op(movement_.burst.accesses.front())),
        buffer_(context.memories.at(op_.array)),
        port_(plan_.hardware.ports[plan_.hardware.memories[op_.array].port]),
        rows_(find_rows(plan_, index)),
        fields_(transfer_.thread_bytes / buffer_.cell.bytes()),
        step_(op_.code == Opcode::Copy
                  ? 1
                  : std::min<std::int64_t>(
                        std::min<std::int64_t>(plan_.hardware.bodies[transfer_.body].lanes, rows_.width) * fields_,
                        buffer_.beat_cells)),
        trips_(ceil_div(rows_.width * fields_, step_)) {}

  Code run() {
    const std::string stem = (transfer_.writes ? "write_" : "fetch_") + buffer_.name;
    burst_ = define_burst(stem);
    Code body;
    const std::string any = bound(body);
    Code inside;
    inside.add("{} window[{}] = {{}};", buffer_.cell_text(), buffer_.beat_cells * (transfer_.writes ? 1 : 2));
    inside.add("#pragma HLS array_partition variable=window type=complete dim=1");
    if (transfer_.writes) inside.add("uint64_t pending = 0;");
    inside.append(transfer_.row_by_row ? line_by_line() : back_to_back());
    body.when(any, inside);
    if (transfer_.writes) body.writes.insert(buffer_.name);
    return context_.file.function(stem,
                                  fmt::format("{}: {} '{}' in bursts.", context_.place_of(op_.position),
                                              transfer_.writes ? "writes" : "fetches", buffer_.name),
                                  body);
  }

 private:
  [[nodiscard]] std::string burst(const std::string& line) const { return fmt::format(fmt::runtime(burst_), line); }

  // The cells of one line, clipped to the threads that pass the guards.
  std::string define_burst(const std::string& stem) {
    Code body;
    Scope scope(context_, rows_.thread(plan_, "line", "0"), kNone, &body);
    const std::string last = op_.code == Opcode::Copy
                                 ? as_signed(scope.get(op_.operands[2])).within(Expr::Level::Sum) + " - 1"
                                 : std::to_string(rows_.width - 1);
    body.add("fsim::Span columns = {{0, {}}};", last);
    clip(plan_, rows_.guards, {"columns", rows_.along, rows_.width}, scope, body);
    const std::int64_t bytes = movement_.burst.offsets.back() + plan_.op(movement_.burst.accesses.back()).type.bytes();
    const std::string start = scope.line_start(op_.array, op_.operands[0]);
    body.add("return fsim::burst_of{}({}, columns);",
             fields_ == 1 ? "" : fmt::format("<{}, {}>", fields_, bytes / buffer_.cell.bytes()), start);
    return context_.file.formula("fsim::Burst", stem + "_burst", "line", body);
  }

  // Declares the lines and the trips that hold all the bursts. Returns a test, if they need one, of
  // whether there are any.
  std::string bound(Code& out) {
    Code lines;
    Code columns;
    Scope scope(context_, Rows{}.thread(plan_, "", "0"), kNone, nullptr);
    const bool by_rows = rows_.pieces == 1 && rows_.across.size() == 1;
    Terms terms = rows_.walked;
    std::erase_if(terms, [&](const Term& term) { return !by_rows && !plan_.uniform(term.value); });
    const int dim = by_rows ? rows_.across[0] : rows_.along;
    clip(plan_, terms, {"lines", dim, rows_.lines, {rows_.along}}, scope, lines);
    terms = rows_.walked;
    std::erase_if(terms,
                  [&](const Term& term) { return rows_.pieces > 1 || !depends_on(plan_, term.value, rows_.along); });
    clip(plan_, terms, {"columns", rows_.along, rows_.width, rows_.across}, scope, columns);
    std::vector<std::string> tests;
    std::tie(first_line_, last_line_) = std::pair{"0", std::to_string(rows_.lines - 1)};
    std::tie(first_trip_, last_trip_) = std::pair{"0", std::to_string(trips_ - 1)};
    if (!lines.empty()) {
      out.add("fsim::Span lines = {{0, {}}};", rows_.lines - 1);
      out.append(lines);
      tests.emplace_back("lines.first <= lines.last");
      if (rows_.lines > 1) std::tie(first_line_, last_line_) = std::pair{"int(lines.first)", "int(lines.last)"};
    }
    if (!columns.empty()) {
      const std::string scale = fields_ == 1 ? "" : fmt::format(" * {}", fields_);
      out.add("fsim::Span columns = {{0, {}}};", rows_.width - 1);
      out.append(columns);
      out.add("const int first_trip = unsigned(columns.first{}) / {};", scale, step_);
      out.add("const int last_trip = unsigned(columns.last{}{}) / {};", scale,
              fields_ == 1 ? "" : fmt::format(" + {}", fields_ - 1), step_);
      tests.emplace_back("columns.first <= columns.last");
      std::tie(first_trip_, last_trip_) = std::pair{"first_trip", "last_trip"};
    }
    if (op_.code == Opcode::Copy)
      last_trip_ = fmt::format("{}{} - 1", as_signed(scope.get(op_.operands[2])).within(Expr::Level::Product),
                               fields_ == 1 ? "" : fmt::format(" * {}", fields_));
    if (step_ > 1) find_straddling(out);
    if (tests.empty() || rows_.lines == 1) return fmt::format("{}", fmt::join(tests, " && "));
    // A test around the loops would make them a module of their own, whose call takes cycles.
    out.add("const bool any_line = {};", fmt::join(tests, " && "));
    out.add("const int first_line = any_line ? {} : 0;", std::exchange(first_line_, "first_line"));
    out.add("const int last_line = any_line ? {} : -1;", std::exchange(last_line_, "last_line"));
    return "";
  }

  // A line needs one more trip if the cells of its first fetch, or of its last write, lie in two beats.
  void find_straddling(Code& out) {
    if (rows_.lines > 1 && plan_.values[op_.operands[0]].shape.kind != Shape::Kind::Affine) {
      out.add("const int extra_trip = 1;");
      return;
    }
    out.add("const int64_t origin = {}.start;", burst("0"));
    std::string differing;
    std::int64_t line = 1;
    for (const int dim : rows_.across) {
      differing += fmt::format("{}(origin ^ {}.start)", differing.empty() ? "" : " | ", burst(std::to_string(line)));
      line *= plan_.block.at(dim);
    }
    const bool ends_line = transfer_.writes && first_trip_ == "0";
    out.add("const int extra_trip = fsim::straddles<{}, {}>(origin, {}, {}, {});", buffer_.beat_cells, step_,
            transfer_.writes ? last_trip_ : first_trip_,
            ends_line ? (rows_.width * fields_) - ((trips_ - 1) * step_) : step_, differing.empty() ? "0" : differing);
  }

  [[nodiscard]] std::string begins() const {
    return step_ == 1 || transfer_.writes ? first_trip_
           : first_trip_ == "0"           ? "-extra_trip"
                                          : first_trip_ + " - extra_trip";
  }
  [[nodiscard]] std::string ends() const {
    return step_ == 1 || !transfer_.writes ? last_trip_ : last_trip_ + " + extra_trip";
  }
  [[nodiscard]] std::string line_loop() const {
    return fmt::format("for (int line = {}; line <= {}; ++line)", first_line_, last_line_);
  }

  Code trip_loop(const Code& before, const Code& after) {
    Code body{{"#pragma HLS pipeline II=1"}};
    if (!transfer_.writes) {
      body.add("#pragma HLS dependence variable={} type=inter dependent=false",
               context_.memories.at(transfer_.memory).name);
    }
    body.append(before);
    body.add("{} words[{}];", buffer_.cell_text(), step_);
    body.add("#pragma HLS array_partition variable=words type=complete dim=1");
    if (transfer_.writes) {
      body.add("bool wanted[{}];", step_);
      body.add("#pragma HLS array_partition variable=wanted type=complete dim=1");
      body.append(lanes());
      body.add("fsim::write_trip({}, burst, trip, trip == {}, words, wanted, window, pending);", buffer_.name, ends());
    } else {
      body.add("fsim::read_trip({}, burst, trip, trip == {}, window, words);", buffer_.name, begins());
      body.append(lanes());
    }
    body.append(after);
    Code loop;
    loop.block(fmt::format("{}: for (int trip = {}; trip <= {}; ++trip)", context_.file.unique(buffer_.name + "_trips"),
                           begins(), ends()),
               body);
    return loop;
  }

  // FCUDA waits for each row before it asks for the next.
  Code line_by_line() {
    Code body{{"#pragma HLS pipeline off", "#pragma HLS loop_flatten off"}};
    body.add("const fsim::Burst burst = {};", burst("line"));
    body.add("fsim::request_{}({}, burst);", transfer_.writes ? "write" : "read", buffer_.name);
    body.append(trip_loop({}, {}));
    if (transfer_.writes) body.add("if (burst.any()) {}.write_response();", buffer_.name);
    Code loop;
    loop.block(line_loop(), body);
    return loop;
  }

  Code back_to_back() {
    const int most = port_.outstanding.at(transfer_.writes ? 1 : 0);
    // A pipeline that allows for no latency would stop at each response, so it then takes them late.
    const bool answers_late = transfer_.writes && port_.latency == 0 && rows_.lines > 1;
    Code all;
    Code before;
    Code after;
    before.add("const fsim::Burst burst = {};", burst("line"));
    if (transfer_.writes) {
      before.add("if (trip == {}) fsim::request_write({}, burst);", begins(), buffer_.name);
      if (answers_late) all.add("int asked = 0;");
      after.when(fmt::format("trip == {} && burst.any()", ends()),
                 {{!answers_late        ? fmt::format("{}.write_response();", buffer_.name)
                   : rows_.lines > most ? fmt::format("fsim::await_beyond<{}>({}, asked);", most - 1, buffer_.name)
                                        : "++asked;"}});
    } else if (rows_.lines == 1) {
      before.add("if (trip == {}) fsim::request_read({}, burst);", begins(), buffer_.name);
    } else {
      all.add("int asked = {};", first_line_);
      before.when(fmt::format("asked <= {}{}", last_line_,
                              rows_.lines > most ? fmt::format(" && asked < line + {}", most) : ""),
                  {{fmt::format("fsim::request_read({}, {});", buffer_.name, burst("asked")), "++asked;"}});
    }
    if (rows_.lines == 1) {
      all.add("const int line = 0;");
      all.append(trip_loop(before, after));
    } else {
      all.block(line_loop(), trip_loop(before, after));
    }
    if (answers_late) all.add("fsim::await_all({}, asked);", buffer_.name);
    return all;
  }

  // Stating the range of a counter tells the tool its banks.
  Code lanes() {
    const auto masked = [](const std::string& counter, bool varies, std::int64_t count) {
      return varies ? fmt::format("fsim::below<{}>({})", count, counter) : counter;
    };
    const bool copies = op_.code == Opcode::Copy;
    Code body;
    const std::string trip = masked("trip", !copies && (step_ > 1 || first_trip_ != "0"), trips_);
    body.add("const int place = {};", step_ == 1 ? trip : fmt::format("{} * {} + lane", trip, step_));
    const std::string column = copies ? "0" : fields_ == 1 ? "place" : fmt::format("(place / {})", fields_);
    const std::string field = copies ? "place" : fields_ == 1 ? "0" : fmt::format("(place % {})", fields_);
    Scope scope(context_, rows_.thread(plan_, masked("line", first_line_ != "0", rows_.lines), column), kNone, &body);
    std::vector<std::string> tests;
    if (step_ > 1) tests.push_back(transfer_.writes ? "trip <= " + last_trip_ : "trip >= " + first_trip_);
    if (trips_ * step_ > rows_.width * fields_) tests.push_back(fmt::format("place < {}", rows_.width * fields_));
    if (copies && !rows_.guards.empty()) tests.emplace_back("burst.any()");
    const auto exists =
        tests.empty()
            ? std::nullopt
            : std::optional(Expr{fmt::format("{}", fmt::join(tests, " && ")), kBool, false, Expr::Level::And});
    if (transfer_.writes) {
      gather(field, exists, scope, body);
    } else {
      scatter(field, exists, scope, body);
    }
    return unrolled_lanes(step_, body);
  }

  void scatter(const std::string& field, const std::optional<Expr>& exists, Scope& scope, Code& out) {
    const Declared& memory = context_.memories.at(transfer_.memory);
    Expr word = reinterpreted({"words[lane]", buffer_.cell, buffer_.is_signed}, memory.cell);
    Code store;
    if (movement_.on_chip.empty()) {
      if (op_.code == Opcode::Copy) scope.store_cell(op_.on_chip, op_.operands[1], field, word, store);
      if (op_.code != Opcode::Copy) store.assign(scope.staged_cell(index_, field), word.text);
      out.when(scope.condition({}, exists), store);
      return;
    }
    // The stores to a thread's word become one, in which the last that the thread would make wins.
    const auto cell = [&](ValueId value) {
      return value == movement_.burst.accesses.front() ? word : cell_of(scope.get(value), memory.cell, field);
    };
    const Op choice{Opcode::Select, memory.cell};
    std::optional<Expr> value;
    std::optional<Expr> any;
    for (const auto& [access, guards] : movement_.on_chip) {
      const ValueId stored = plan_.op(access).operands[1];
      const std::vector<ValueId>& sides = plan_.op(stored).operands;
      const Expr own = plan_.op(stored).code != Opcode::Select
                           ? cell(stored)
                           : operation(choice, std::array{scope.get(sides[0]), cell(sides[1]), cell(sides[2])}, true);
      const std::string test = scope.condition(guards);
      const Expr reached{test.empty() ? "true" : test, kBool, false,
                         guards.size() == 1 ? scope.condition(guards[0]).level : Expr::Level::And};
      value = value ? operation(choice, std::array{reached, own, *value}, true) : own;
      any = any ? binary(*any, "||", reached, Expr::Level::Or) : reached;
    }
    const Op& target = plan_.op(movement_.burst.on_chip);
    scope.store_cell(target.array, target.operands[0], field, *value, store);
    out.when(any->text == "true" ? scope.condition({}, exists)
             : exists            ? binary(*exists, "&&", *any, Expr::Level::And).text
                                 : any->text,
             store);
  }

  void gather(const std::string& field, const std::optional<Expr>& exists, Scope& scope, Code& out) {
    const std::string test =
        scope.condition(op_.code == Opcode::Copy ? Terms{} : movement_.off_chip.front().guards, exists);
    out.add("wanted[lane] = {};", test.empty() ? "true" : test);
    // A thread may leave its loop between the stores of its fields.
    for (const auto& [access, guards] : movement_.off_chip) {
      if (guards == movement_.off_chip.front().guards) continue;
      const auto& all = movement_.burst.accesses;
      const std::int64_t first =
          movement_.burst.offsets[std::ranges::find(all, access) - all.begin()] / buffer_.cell.bytes();
      const std::string reached = scope.condition(guards);
      out.add("if (unsigned({} - {}) < {} && !({})) wanted[lane] = false;", field, first,
              plan_.op(access).type.bytes() / buffer_.cell.bytes(), reached.empty() ? "true" : reached);
    }
    Code inside;
    Scope inner(scope, inside);
    Expr word;
    if (op_.code == Opcode::Copy) {
      word = inner.load_cell(op_.on_chip, op_.operands[1], field);
    } else if (transfer_.memory == kNone) {
      word = cell_of(inner.get(op_.operands[1]), buffer_.cell, field);
    } else if (movement_.on_chip.empty()) {
      word = {inner.staged_cell(index_, field), buffer_.cell, buffer_.is_signed};
    } else {
      word = inner.load_cell(transfer_.memory, plan_.op(movement_.burst.on_chip).operands[0], field);
    }
    inside.add("words[lane] = {};", reinterpreted(word, buffer_.cell).text);
    if (!test.empty()) out.add("words[lane] = 0;");
    out.when(test.empty() ? "" : "wanted[lane]", inside);
  }

  Context& context_;
  const Plan& plan_;
  int index_;
  const Transfer& transfer_;
  const Movement& movement_;
  const Op& op_;
  const Declared& buffer_;
  const Port& port_;
  Rows rows_;
  std::int64_t fields_;  // the cells of each thread
  std::int64_t step_;
  std::int64_t trips_;  // of a whole line
  std::string burst_;
  std::string first_line_;
  std::string last_line_;
  std::string first_trip_;
  std::string last_trip_;
};

}  // namespace

Code print_transfer(Context& context, int index) {
  return context.plan.movements[index].off_chip.empty() ? Code{} : TransferPrinter(context, index).run();
}

Code print_stream(Context& context, const std::string& round) {
  const Fcuda::Stream& stream = context.plan.kernel.fcuda.stream.value();
  const Declared& source = context.memories.at(stream.source);
  const Declared& local = context.memories.at(stream.local);
  const std::int64_t fields = context.plan.kernel.arrays[stream.local].element.bytes / source.cell.bytes();
  Code body;
  body.add("const fsim::Span columns = {{0, int64_t({}) * {} - 1}};", Scope(context).get(stream.chunk).text, fields);
  body.add("const fsim::Burst burst = fsim::burst_of({} * (columns.last + 1), columns);", round);
  body.add("{} window[{}] = {{}};", source.cell_text(), 2 * source.beat_cells);
  body.add("#pragma HLS array_partition variable=window type=complete dim=1");
  body.add("fsim::request_read({}, burst);", source.name);
  Code trip{{"#pragma HLS pipeline II=1"}};
  trip.add("{} words[1];", source.cell_text());
  trip.add("fsim::read_trip({}, burst, trip, trip == 0, window, words);", source.name);
  trip.assign(local.name + row_subscripts("trip", local.dims),
              reinterpreted({"words[0]", source.cell, source.is_signed}, local.cell).text);
  body.block("for (int trip = 0; trip <= columns.last; ++trip)", trip);
  return context.file.function(stream.name,
                               context.place_of(stream.position) + ": fetches the next chunk of the stream.", body);
}

}  // namespace fsim::translation
