#include "translate/context.h"

#include <algorithm>
#include <filesystem>

namespace fsim::translation {

Context::Context(const Plan& planned, const Target& chosen, const std::string& pointer)
    : plan(planned), target(chosen), homes(find_homes(planned)) {
  top = file.unique(plan.kernel.name.substr(0, plan.kernel.name.find('<')));
  declare_memories(*this, pointer);
  for (int index = 0; index < count_of(plan.kernel.parameters); ++index) {
    const auto& [name, scalar, position] = plan.kernel.parameters[index];
    const bool is_real = scalar.kind == Scalar::Kind::Float && scalar.bytes > 2;
    parameters.push_back(
        file.declare(file.unique(name.empty() ? "setting" : name),
                     {.owner = Symbol::Owner::Caller,
                      .type = type_text({scalar.bytes * 8, is_real}, scalar.kind == Scalar::Kind::Signed),
                      .source = index}));
  }
  for (int dim = 0; dim < 3; ++dim) {
    grid_dim.at(dim) = file.declare(file.unique(fmt::format("gridDim_{}", "xyz"[dim])),
                                    {.owner = Symbol::Owner::Caller, .type = "unsigned"});
  }
  for (int dim = 0; dim < 3; ++dim) {
    block_index.at(dim) = file.declare(file.unique(fmt::format("blockIdx_{}", "xyz"[dim])),
                                       {.owner = Symbol::Owner::Loop, .type = "unsigned"});
  }
}

std::string Context::stem_of(ValueId value) const {
  const Op& op = plan.op(value);
  if (!op.name.empty()) return op.code == Opcode::Call ? op.name + "_result" : op.name;
  if (op.code == Opcode::Load) return plan.kernel.arrays[op.array].name + "_value";
  return op.type == kBool ? "condition" : "value";
}

const std::string& Context::local_name(ValueId value) {
  if (!locals_.contains(value)) locals_[value] = file.unique(stem_of(value));
  return locals_.at(value);
}

bool Context::is_signed(ValueId value) const {
  const Plan::Value& known = plan.values[value];
  if (!can_be_signed(known.op.type)) return false;
  if (known.op.code == Opcode::Load) return memories.at(known.op.array).is_signed;
  const Interval whole = Interval::of(known.op.type);
  return known.range.low > whole.low || known.range.high < whole.high;
}

Expr Context::variable(ValueId value) {
  if (!variables_.contains(value)) {
    const bool counts = plan.op(value).code == Opcode::Carried && plan.values[value].place == Plan::Place::Control;
    variables_[value] =
        file.declare(file.unique(stem_of(value)),
                     {.owner = counts ? Symbol::Owner::Loop : Symbol::Owner::Core, .type = type_of(value)});
  }
  return {variables_.at(value), plan.op(value).type, is_signed(value)};
}

const DeclaredHome& Context::home(int index) {
  if (homes_.contains(index)) return homes_.at(index);
  const Home& wanted = homes.all[index];
  const std::string stem = stem_of(wanted.first);
  Symbol symbol{.kind = Symbol::Kind::Array, .type = type_of(wanted.first), .is_scratch = wanted.is_plain};
  symbol.dims = fmt::format("[{}]", wanted.of_lanes ? most_lanes(plan) : padded_threads(plan));
  int banks = most_lanes(plan);
  if (plan.hardware.fcuda) {
    const auto built = std::ranges::find(plan.hardware.memories, stem + "_block", &Memory::name);
    banks = built == plan.hardware.memories.end() ? 1 : built->layout.lane_banks;
  }
  if (wanted.of_lanes || banks >= padded_threads(plan)) {
    symbol.directives = {"array_partition variable={} type=complete dim=1"};
  } else {
    if (banks > 1) symbol.directives = {lane_partition(plan, banks)};
    symbol.directives.emplace_back("bind_storage variable={} type=ram_2p");
  }
  DeclaredHome made{file.declare(file.unique(stem + (wanted.of_lanes ? "_lanes" : "_block")), symbol),
                    file.unique(stem + "_kept")};
  if (!wanted.common_values.empty()) {
    made.flag = file.declare(file.unique(stem + "_is_common"), {.type = "bool"});
    const Op& only = plan.op(*wanted.common_values.begin());
    made.common = wanted.has_formula ? ""
                  : wanted.common_values.size() == 1 && only.code == Opcode::Constant
                      ? literal(only.type, only.literal).text
                      : file.declare(file.unique(stem + "_common"), {.type = symbol.type});
  }
  return homes_[index] = made;
}

// A label of fsim's own says where the loop is.
const std::string& Context::label(int loop) {
  const Loop& source = plan.kernel.loops[loop];
  if (!labels_.contains(loop))
    labels_[loop] = file.unique(source.label.empty() ? fmt::format("line_{}", source.position.line) : source.label);
  return labels_.at(loop);
}

std::string Context::place_of(const Position& position) const {
  const Location where = plan.kernel.locate(position);
  std::string name = std::filesystem::path(where.file).filename().string();
  std::ranges::replace_if(name, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  return fmt::format("{}:{}", name, where.line);
}

}  // namespace fsim::translation
