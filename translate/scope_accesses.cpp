// The part of the Scope that turns byte offsets back into subscripts.
#include <bit>

#include "translate/scope.h"

namespace fsim::translation {
namespace {

bool is_digits(const std::string& text) { return text.find_first_not_of("0123456789") == std::string::npos; }

// From its cells, of which the first is the lowest.
Expr joined(Type type, Type cell, const std::function<Expr(const std::string&)>& read) {
  if (type.bytes() <= cell.bytes()) return reinterpreted(read("0"), type);
  const Type whole = type.bits > 32 ? kInt64 : kInt32;
  Expr all = reinterpreted(read("0"), whole);
  for (int field = 1; field * cell.bytes() < type.bytes(); ++field) {
    const Expr part = reinterpreted(read(std::to_string(field)), whole);
    all = binary(all, "|", binary(part, "<<", literal(kInt32, std::int64_t{field} * cell.bits), Expr::Level::Shift),
                 Expr::Level::Bits);
  }
  return reinterpreted(all, type);
}

}  // namespace

struct Scope::Subscript {
  Expr index;
  std::optional<Interval> range;
  bool is_as_written = false;  // one value, as a subscript of the source is
};

std::string row_subscripts(const std::string& index, const std::vector<std::int64_t>& dims) {
  std::string text;
  std::int64_t inner = 1;
  for (int dim = count_of(dims) - 1; dim >= 0; inner *= dims[dim--]) {
    text.insert(0, fmt::format("[{}{}{}]", index, inner > 1 ? fmt::format(" / {}", inner) : "",
                               dim > 0 ? fmt::format(" % {}", dims[dim]) : ""));
  }
  return text;
}

Expr cell_of(const Expr& value, Type cell, const std::string& field) {
  if (field == "0") return reinterpreted(value, cell);
  const std::string bits =
      is_digits(field) ? std::to_string(std::stoi(field) * cell.bits) : fmt::format("({} * {})", field, cell.bits);
  return reinterpreted(binary(as_unsigned(reinterpreted(value, {value.type.bits})), ">>", {bits}, Expr::Level::Shift),
                       cell);
}

// Over the values that the source adds and scales to make the offset.
Linear Scope::form_of(ValueId value) {
  const Op& op = plan_.op(value);
  if (op.code == Opcode::Constant) return {{}, op.literal};
  const bool opens =
      op.type == kInt64 && can_compute(value) && (op.name.empty() || is_of_line_) &&
      (op.code == Opcode::Add || op.code == Opcode::Sub || op.code == Opcode::Mul || op.code == Opcode::Shl);
  const auto form =
      opens ? linear_result(op.code, op.type, form_of(op.operands[0]), form_of(op.operands[1])) : std::nullopt;
  return form.value_or(Linear::of(value));
}

// `unit` divides the form.
Scope::Subscript Scope::subscript(const Linear& form, std::int64_t unit, const std::string& more) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 24;
  const std::int64_t constant = form.constant / unit;
  Subscript made{{.type = kInt64, .is_signed = true}, Interval{constant, constant}};
  for (const auto& [value, factor] : form.terms) {
    const Interval range = plan_.values[value].range;
    const std::int64_t scale = factor / unit;
    if (!made.range || range.low < -kLargest || range.high > kLargest || scale < 0 || scale > kLargest) {
      made.range.reset();
    } else {
      made.range = {made.range->low + (range.low * scale), made.range->high + (range.high * scale)};
    }
  }
  made.is_as_written = form.terms.size() == 1 && form.terms[0].second == unit && constant == 0 && more.empty();
  const auto add = [&](const Expr& term) {
    made.index = made.index.text.empty() ? term : binary(made.index, "+", term, Expr::Level::Sum);
  };
  for (const auto& [value, factor] : form.terms) {
    const Op& op = plan_.op(value);
    const bool extends =
        (op.code == Opcode::SExt || op.code == Opcode::ZExt) && can_compute(value) && (op.name.empty() || is_of_line_);
    Expr term = get(extends ? op.operands[0] : value);
    const bool may_wrap = is_of_line_ && term.type == kInt32;
    term = extends && op.code == Opcode::ZExt && !may_wrap ? as_unsigned(term) : as_signed(term);
    const bool is_wide_enough = !extends || made.is_as_written || (made.range && term.is_signed);
    if (!is_wide_enough) term = {fmt::format("int64_t({})", term.text), kInt64, true};
    add(factor == unit ? term : binary(term, "*", {std::to_string(factor / unit)}, Expr::Level::Product));
  }
  if (!more.empty()) {
    add({.text = more, .level = Expr::Level::Product});
    made.range.reset();
  }
  if (constant < 0 && !made.index.text.empty()) {
    made.index = binary(made.index, "-", {std::to_string(-constant)}, Expr::Level::Sum);
  } else if (constant != 0 || made.index.text.empty()) {
    add({std::to_string(constant)});
  }
  return made;
}

// The subscripts on chip, and the bare index off it.
std::string Scope::element(ArrayId array, ValueId offset, const std::string& more) {
  const Declared& memory = context_.memories.at(array);
  const std::int64_t cell = memory.cell.bytes();
  const std::string variable = is_digits(more) ? "" : more;
  Linear form = form_of(offset);
  if (variable.empty()) form.constant += std::stoi(more) * cell;
  const bool in_cells = form.common_factor(cell) == cell && form.constant % cell == 0;
  const auto flat = [&] {
    if (in_cells) return subscript(form, cell, variable).index;
    const Expr cells = binary(subscript(form, 1, "").index, ">>",
                              literal(kInt32, std::countr_zero(static_cast<unsigned>(cell))), Expr::Level::Shift);
    return variable.empty() ? cells : binary(cells, "+", {variable}, Expr::Level::Sum);
  };
  if (memory.dims.size() <= 1) return memory.dims.empty() ? flat().text : "[" + flat().text + "]";

  std::vector<std::int64_t> strides(memory.dims.size(), cell);
  for (int dim = count_of(strides) - 2; dim >= 0; --dim) strides[dim] = strides[dim + 1] * memory.dims[dim + 1];
  std::string text;
  bool in_bounds = in_cells;
  Linear rest = form;
  for (std::size_t dim = 0, unnamed = 0; dim < strides.size() && in_bounds; ++dim) {
    Linear own{{}, rest.constant - (rest.constant % strides[dim])};
    std::ranges::copy_if(rest.terms, std::back_inserter(own.terms),
                         [&](const Linear::Term& term) { return term.second % strides[dim] == 0; });
    rest = add_scaled(rest, own, -1);
    const auto [index, range, is_as_written] = subscript(own, strides[dim], dim + 1 == strides.size() ? variable : "");
    in_bounds =
        dim == 0 || (is_as_written && unnamed == 0) || (range && range->low >= 0 && range->high < memory.dims[dim]);
    unnamed += own.terms.empty() ? 1 : 0;
    text += "[" + index.text + "]";
  }
  // The source may reach the array as one row.
  return in_bounds ? text : row_subscripts("unsigned(" + flat().text + ")", memory.dims);
}

std::string Scope::line_start(ArrayId array, ValueId offset) {
  is_of_line_ = true;
  std::string index = element(array, offset, "0");
  is_of_line_ = false;
  return index;
}

// For a port, the arguments of an access.
std::string Scope::cell_text(ArrayId array, ValueId offset, const std::string& more) {
  const Declared& memory = context_.memories.at(array);
  const std::string place = element(array, offset, more);
  if (memory.beat_cells > 0) return memory.name + ", " + place;
  if (memory.dims.empty()) return fmt::format("{}[{}]", memory.name, place);
  if (memory.copies == Declared::Copies::One) return memory.name + place;
  return fmt::format("{}[{}]{}", memory.name,
                     memory.copies == Declared::Copies::ForLanes ? thread_->lane : thread_->number, place);
}

Expr Scope::load_cell(ArrayId array, ValueId offset, const std::string& more) {
  const Declared& memory = context_.memories.at(array);
  const std::string text = cell_text(array, offset, more);
  return {memory.beat_cells > 0 ? "fsim::load(" + text + ")" : text, memory.cell, memory.is_signed};
}

void Scope::store_cell(ArrayId array, ValueId offset, const std::string& more, const Expr& value, Code& out) {
  const Declared& memory = context_.memories.at(array);
  const std::string text = cell_text(array, offset, more);
  if (memory.beat_cells == 0) {
    out.assign(text, value.text);
    return;
  }
  out.add("fsim::store<{}>({}, {});", memory.cell_text(), text, value.text);
  out.writes.insert(memory.name);
}

std::string Scope::staged_cell(int transfer, const std::string& field) {
  const Declared& buffer = context_.memories.at(plan_.hardware.transfers[transfer].memory);
  const std::array<bool, 3> dims = staged_dims(plan_, transfer);
  std::string index;
  std::int64_t scale = 1;
  for (int dim = 0; dim < 3; ++dim) {
    if (!dims.at(dim)) continue;
    const std::string& own = thread_->index.at(dim).text;
    index = index.empty() ? own : fmt::format("{} * {} + {}", own, scale, index);
    scale *= plan_.block.at(dim);
  }
  return fmt::format("{}[{}]{}", buffer.name, scale == volume(plan_.block) ? thread_->number : index,
                     buffer.dims.size() > 1 ? "[" + field + "]" : "");
}

// Returns nothing unless the access goes to a staging buffer.
std::optional<std::string> Scope::staged_cell_of(ValueId access, int field) {
  if (plan_.staging_of(access) == kNone) return std::nullopt;
  const Burst& burst = plan_.movements[plan_.moved.at(access)].burst;
  const std::int64_t offset = burst.offsets[std::ranges::find(burst.accesses, access) - burst.accesses.begin()];
  return staged_cell(plan_.moved.at(access),
                     std::to_string((offset / context_.memories.at(plan_.op(access).array).cell.bytes()) + field));
}

Expr Scope::load(ValueId access) {
  const Op& op = plan_.op(access);
  const Declared& memory = context_.memories.at(op.array);
  return joined(op.type, memory.cell, [&](const std::string& field) {
    const auto staged = staged_cell_of(access, std::stoi(field));
    return staged ? Expr{*staged, memory.cell, memory.is_signed} : load_cell(op.array, op.operands[0], field);
  });
}

void Scope::store(ValueId access, Code& out) {
  const Op& op = plan_.op(access);
  const Type cell = context_.memories.at(op.array).cell;
  const Expr value = get(op.operands[1]);
  for (int field = 0; field * cell.bytes() < op.type.bytes(); ++field) {
    const Expr part = cell_of(value, cell, std::to_string(field));
    if (const auto staged = staged_cell_of(access, field)) {
      out.assign(*staged, part.text);
    } else {
      store_cell(op.array, op.operands[0], std::to_string(field), part, out);
    }
  }
}

}  // namespace fsim::translation
