#include "translate/kernel_source.h"

#include <algorithm>
#include <cstring>

#include "translate/control_code.h"
#include "translate/scope.h"

namespace fsim::translation {
namespace {

void add_directives(const Symbol& symbol, const std::string& name, Code& out) {
  for (const std::string& directive : symbol.directives)
    out.add("#pragma HLS {}", fmt::format(fmt::runtime(directive), name));
}

// `head = {...};`
Code initialised(const std::string& head, const Array& array, Type cell, bool is_signed) {
  std::vector<std::string> values;
  for (std::size_t at = 0; at + cell.bytes() <= array.initial.size(); at += cell.bytes()) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &array.initial[at], cell.bytes());
    const Expr value = literal(cell, bits);
    const bool is_plain = cell.is_float || std::isdigit(static_cast<unsigned char>(value.text[0])) != 0;
    values.push_back(is_plain && !value.text.starts_with("0x")
                         ? value.text
                         : fmt::format("{}({})", type_text(cell, is_signed), value.text));
  }
  Code code = call_text(head + " = ", values, ";");
  code.lines.front()[head.size() + 3] = '{';
  code.lines.back().end()[-2] = '}';
  return code;
}

class KernelPrinter {
 public:
  KernelPrinter(Context& context, const Profile& profile)
      : context_(context), file_(context.file), plan_(context.plan), hardware_(plan_.hardware), profile_(profile) {}

  KernelSource run(Warnings& warnings) {
    file_.declare("core_number", {.owner = Symbol::Owner::Loop, .type = "unsigned"});
    file_.declare("group", {.owner = Symbol::Owner::Loop, .type = "int"});
    const Code core = with_declarations(print_core(context_, warnings));
    const std::vector<std::string> symbols = file_.symbols_in(core);
    Code top;
    Code calls = core;
    if (hardware_.cores > 1) {
      const Code call = file_.function("core", "One core: it takes every block whose number it is dealt.", core);
      calls = {{"#pragma HLS dataflow"}};
      for (int number = 0; number < hardware_.cores; ++number) {
        Renaming names{{"core_number", std::to_string(number)}};
        for (const std::string& symbol : symbols) {
          if (file_[symbol].kind == Symbol::Kind::Scalar) continue;
          add_argument(names[symbol] = file_.unique(fmt::format("{}_core{}", symbol, number)), symbol, number, top);
        }
        calls.append(call.renamed(names));
      }
    }
    for (const std::string& symbol : symbols) {
      if (file_[symbol].owner == Symbol::Owner::Caller &&
          (hardware_.cores == 1 || file_[symbol].kind == Symbol::Kind::Scalar))
        add_argument(symbol, symbol, 0, top);
    }
    top.add("#pragma HLS interface mode=s_axilite port=return");
    top.append(calls);
    std::vector<std::string> parameters;
    parameters.reserve(made_.arguments.size());
    for (const Argument& argument : made_.arguments) parameters.push_back(argument.declaration);
    file_.define("void " + context_.top, parameters, top);
    made_.top = context_.top;
    made_.prototype = call_text("void " + context_.top, parameters, ";");
    made_.code.append(file_.definitions);
    made_.code.lines.pop_back();
    return std::move(made_);
  }

 private:
  Code with_declarations(const Code& body) {
    Code all;
    Code loads;
    const std::set<std::string> words = file_.definitions.identifiers();
    const std::set<std::string> own_words = body.identifiers();
    for (const auto& [id, memory] : context_.memories) {
      const Symbol& symbol = file_[memory.name];
      if (symbol.owner != Symbol::Owner::File || (!words.contains(memory.name) && !own_words.contains(memory.name)))
        continue;
      made_.code.append(initialised(fmt::format("static const {} {}{}", symbol.type, memory.name, symbol.dims),
                                    plan_.kernel.arrays[id], memory.cell, memory.is_signed));
      made_.code.add("");
      add_directives(symbol, memory.name, all);
    }
    for (const std::string& name : file_.symbols_in(body)) {
      const Symbol& symbol = file_[name];
      if (symbol.owner != Symbol::Owner::Core) continue;
      all.declares.insert(name);
      all.add("{} {}{};", symbol.type, name, symbol.kind == Symbol::Kind::Scalar ? " = 0" : symbol.dims);
      add_directives(symbol, name, all);
      if (symbol.source != kNone) loads.append(load(context_.memories.at(symbol.source)));
    }
    all.append(loads);
    all.append(body);
    return all;
  }

  // A Vitis kernel can have no argument on chip, so a core begins by reading its constant memory.
  Code load(const Declared& memory) {
    if (memory.source.empty()) return {};
    Code trip{{"#pragma HLS pipeline II=1"}};
    trip.assign(memory.name + row_subscripts("place", memory.dims), memory.source + "[place]");
    Code loop;
    loop.block(fmt::format("for (int place = 0; place < {}; ++place)", memory.cells()), trip);
    return file_.function("load_" + memory.name, fmt::format("Fills the constant memory '{}'.", memory.name), loop);
  }

  void add_argument(const std::string& name, const std::string& shared_name, int core, Code& interface) {
    const Symbol& symbol = file_[shared_name];
    Argument argument{name, shared_name, symbol, {}, kNone, symbol.type + " " + name};
    if (argument.is_scalar() && symbol.source == kNone)
      argument.grid_dim = static_cast<int>(std::ranges::find(context_.grid_dim, name) - context_.grid_dim.begin());
    if (!argument.is_scalar()) argument.memory = context_.memories.at(symbol.source);
    if (!argument.is_scalar())
      interface.add("#pragma HLS interface mode=m_axi port={} {}", name, master(argument, core));
    interface.add("#pragma HLS interface mode=s_axilite port={}", name);
    made_.arguments.push_back(std::move(argument));
  }

  [[nodiscard]] std::string master(const Argument& argument, int core) const {
    const ArrayId array = argument.symbol.source;
    const Memory& memory =
        hardware_.is_hls() ? *std::ranges::find(hardware_.memories, array, &Memory::array) : hardware_.memories[array];
    const std::int64_t bytes = std::int64_t{argument.memory.cell.bytes()} * std::max(argument.memory.beat_cells, 1);
    std::string text =
        fmt::format("offset=slave depth={} bundle={}{}", ceil_div(profile_.array_bytes[array], bytes),
                    memory.port == kNone ? "gmem_" + argument.shared_name : hardware_.ports[memory.port].name,
                    hardware_.cores > 1 ? fmt::format("_core{}", core) : "");
    if (memory.port == kNone) return text;
    const Port& port = hardware_.ports[memory.port];
    return fmt::format(
        "{} latency={} max_widen_bitwidth={} \\\n    max_read_burst_length={} max_write_burst_length={} "
        "num_read_outstanding={} num_write_outstanding={}",
        text, port.latency, 8 * port.widest_bytes, port.burst[0], port.burst[1], port.outstanding[0],
        port.outstanding[1]);
  }

  Context& context_;
  SourceFile& file_;
  const Plan& plan_;
  const Hardware& hardware_;
  const Profile& profile_;
  KernelSource made_;
};

}  // namespace

KernelSource print_kernel(const Plan& plan, const Profile& profile, const Target& target, const std::string& pointer,
                          Warnings& warnings) {
  Context context(plan, target, pointer);
  return KernelPrinter(context, profile).run(warnings);
}

}  // namespace fsim::translation
