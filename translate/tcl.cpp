#include "translate/tcl.h"

#include <algorithm>

#include "model/settings.h"
#include "model/text.h"

namespace fsim {
namespace {

using translation::Code;

constexpr std::array kKinds{"cyclic", "block", "complete"};

// Tcl would read the brackets of a template or a subscript.
std::string quoted(const std::string& word) { return "{" + word + "}"; }

class DirectivePrinter {
 public:
  explicit DirectivePrinter(const Chosen& chosen)
      : chosen_(chosen), kernel_(chosen.launch.kernel), settings_(match_loops(kernel_, chosen.design)) {}

  Code run() {
    add_loops(kernel_.body, 0);
    for (const ArraySettings& array : chosen_.design.arrays) add_array(array);
    add_ports();
    if (!reasons_.empty()) throw Error(ExitCode::BadConfig, reasons_);
    return std::move(code_);
  }

 private:
  [[nodiscard]] std::string function(int call) const {
    const std::string& name = kernel_.hls.calls[call].function;
    return name.substr(0, name.find('<'));
  }

  // Each call has its own copy of a loop, but one directive serves them all.
  void add(const std::string& line) {
    if (std::ranges::find(code_.lines, line) == code_.lines.end()) code_.lines.push_back(line);
  }

  void refuse(const Location& where, const std::string& text) {
    if (std::ranges::find(reasons_, text, &Diagnostic::text) == reasons_.end())
      reasons_.push_back({"untranslatable", Severity::Error, where, text});
  }

  void add_loops(const Nodes& nodes, int call) {
    for (const Node& node : nodes) {
      if (node.kind == Node::Kind::Loop) add_loop(kernel_.loops[node.index], settings_[node.index], call);
      add_loops(node.body, node.kind == Node::Kind::Task ? node.index : call);
    }
  }

  void add_loop(const Loop& loop, const LoopSettings& asked, int call) {
    if (!asked.unroll.is_set() && !asked.pipeline.is_set() && !asked.ii.is_set()) return;
    if (loop.label.empty()) {
      refuse(asked.where,
             fmt::format("a Tcl directive can name a loop only by its label; give the loop at {} one", asked.name));
      return;
    }
    const std::string place = quoted(function(call) + "/" + loop.label);
    if (const auto factor = asked.unroll.value)
      add(fmt::format("set_directive_unroll{} {}", factor == Loop::kFully ? "" : fmt::format(" -factor {}", *factor),
                      place));
    if (asked.pipeline.value == false) {
      add("set_directive_pipeline -off " + place);
    } else if (asked.pipeline.is_set() || asked.ii.is_set()) {
      add(fmt::format("set_directive_pipeline{} {}",
                      asked.ii.is_set() ? fmt::format(" -II {}", asked.ii.value_or(1)) : "", place));
    }
  }

  // The function that begins last before a local array declares it.
  [[nodiscard]] std::string owner(const Array& array) const {
    int found = 0;
    int line = 0;
    for (int call = 0; call < count_of(kernel_.hls.calls) && !array.settable; ++call) {
      const auto& [name, position] = kernel_.hls.calls[call];
      if (name.empty() || position.file != array.position.file || position.line > array.position.line ||
          position.line <= line)
        continue;
      std::tie(found, line) = std::pair{call, position.line};
    }
    return function(found);
  }

  void add_array(const ArraySettings& asked) {
    for (const Memory& memory : chosen_.hardware.memories) {
      if ((memory.name != asked.name && !memory.name.starts_with(asked.name + ".")) ||
          memory.kind == Memory::Kind::Global)
        continue;
      const Array& array = kernel_.arrays[memory.array];
      const std::string place = quoted(owner(array)) + " " + quoted(asked.name);
      for (const Partition& partition : asked.partitions) add_partition(partition, memory, place);
      if (!asked.storage.is_set()) continue;
      const char* storage = translation::storage_name(asked.storage.value_or(Storage::Ram2P));
      add(array.settable ? fmt::format("set_directive_interface -mode ap_memory -storage_type {} {}", storage, place)
                         : fmt::format("set_directive_bind_storage -type {} {}", storage, place));
    }
  }

  void add_partition(const Partition& partition, const Memory& memory, const std::string& place) {
    const bool is_complete = partition.kind == Partition::Kind::Complete;
    if (partition.dim == Partition::kFlat && memory.dims.size() > 1 && !is_complete) {
      refuse(partition.where,
             fmt::format("Vitis HLS splits one dimension at a time, so it cannot split '{}' as one row; declare "
                         "it with one dimension",
                         memory.name));
    }
    add(fmt::format(
        "set_directive_array_partition -type {}{} -dim {} {}", kKinds.at(static_cast<std::size_t>(partition.kind)),
        is_complete ? "" : fmt::format(" -factor {}", partition.factor), std::max(partition.dim, 0), place));
  }

  void add_ports() {
    const Design& design = chosen_.design;
    if (!design.port_bits.is_set() && !design.port_burst.is_set() && !design.port_outstanding.is_set()) return;
    for (const Port& port : chosen_.hardware.ports) {
      for (const std::string& buffer : port.buffers) {
        add(
            fmt::format("set_directive_interface -mode m_axi -bundle {} -latency {} -max_widen_bitwidth {} "
                        "-max_read_burst_length {} "
                        "-max_write_burst_length {} -num_read_outstanding {} -num_write_outstanding {} {} {}",
                        port.name, port.latency, 8 * port.widest_bytes, port.burst[0], port.burst[1],
                        port.outstanding[0], port.outstanding[1], quoted(function(0)), quoted(buffer)));
      }
    }
  }

  const Chosen& chosen_;
  const Kernel& kernel_;
  std::vector<LoopSettings> settings_;  // by loop
  Code code_;
  std::vector<Diagnostic> reasons_;
};

}  // namespace

const char* translation::storage_name(Storage storage) {
  constexpr std::array kNames{"ram_1p", "ram_2p", "ram_s2p", "ram_t2p", "ram_1wnr", "rom_1p", "rom_2p", "rom_np"};
  return kNames.at(static_cast<std::size_t>(storage));
}

Code translation::target_commands(const Chosen& chosen) {
  const Target& target = chosen.target;
  Code code;
  code.add("set_part {}", quoted(target.part.name));
  code.add("create_clock -period {:g}", target.clock_ns);
  code.add("set_clock_uncertainty {:g}", target.clock_ns - target.usable_ns);
  code.append({chosen.commands});
  return code;
}

Project translate_directives(const Chosen& chosen) {
  Code code{{"# The design that fsim simulated, on top of the pragmas in the source. Written by fsim translate.",
             "# Source it after open_solution. It has not been through Vitis HLS."}};
  code.append(translation::target_commands(chosen));
  code.append(DirectivePrinter(chosen).run());
  return {{{"directives.tcl", code.text()}}};
}

}  // namespace fsim
