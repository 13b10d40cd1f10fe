#include "translate/refusals.h"

#include <fmt/format.h>

#include <algorithm>

namespace fsim::translation {

void refuse_inexpressible(const Chosen& chosen) {
  constexpr int kWidestBeat = 64;
  const Kernel& kernel = chosen.launch.kernel;
  const Hardware& hardware = chosen.hardware;
  std::vector<Diagnostic> reasons;
  ExitCode code = ExitCode::BadConfig;
  const auto refuse = [&](const Location& where, const std::string& text) {
    const Location place = where.file.empty() ? kernel.locate(kernel.position) : where;
    if (std::ranges::find(reasons, text, &Diagnostic::text) == reasons.end())
      reasons.push_back({"untranslatable", Severity::Error, place, text});
  };
  if (chosen.target.tool.is_intel() || chosen.target.part.family.is_intel) {
    refuse({},
           "this design is for Intel's compiler or parts, and Vitis HLS builds for neither; choose an AMD device and "
           "tool");
  } else if (const auto shared = std::ranges::find(hardware.memories, true, &Memory::arbitrated);
             shared != hardware.memories.end()) {
    refuse(
        chosen.design.banking.where,
        fmt::format(
            "Vitis HLS schedules banks statically, and has no crossbar to arbitrate those of '{}'; use banking: static",
            shared->name));
  }
  if (hardware.slots > 1)
    refuse({},
           "Vitis HLS cannot run blocks in lockstep on one set of ports, as a task's cores=[K] asks; use num_cores");
  for (const Transfer& transfer : hardware.transfers) {
    if (hardware.ports[hardware.memories[transfer.buffer].port].bytes > kWidestBeat)
      refuse(chosen.design.port_bits.where,
             "the emitted bursts have beats of at most 512 bits; set design.port.bits to that or less");
  }
  walk(kernel.body, [&](const Node& node) {
    if (node.kind != Node::Kind::Op || !is_access(kernel.ops[node.value].code)) return;
    const Op& op = kernel.ops[node.value];
    const Array& array = kernel.arrays[op.array];
    const Location where = kernel.locate(op.position);
    const std::size_t before = reasons.size();
    if (array.role == Array::Role::Heap) {
      refuse(where, "this follows a pointer that is kept in memory, which Vitis HLS cannot; keep an index instead");
    } else if (array.role == Array::Role::Log) {
      refuse(where, "the design has hardware for printf, which Vitis HLS does not build; take the call out");
    }
    if (reasons.size() > before) code = ExitCode::BadSource;
    if (op.atomic && array.space == Space::Global && array.role == Array::Role::Declared && hardware.cores > 1) {
      refuse(where,
             fmt::format("Vitis HLS has no update of '{}' that is atomic between the ports of {} cores; use cores: 1",
                         array.name, hardware.cores));
    }
  });
  if (!reasons.empty()) throw Error(code, reasons);
}

}  // namespace fsim::translation
