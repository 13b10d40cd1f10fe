#include "model/workload.h"

#include <fmt/format.h>

namespace fsim {

Workload::Workload(const Kernel& kernel, const Hardware& hardware, const Profile& profile, const Target& target,
                   const Limits& limits, Warnings& warnings, bool traced)
    : hardware_(hardware),
      profile_(profile),
      replay_(hardware, profile, target.tool, limits, traced),
      totals_(hardware) {
  for (const BlockRecord& record : profile.records) {
    limits.check_time("of following the kernel's blocks");
    auto program = std::make_shared<const BlockProgram>(replay_.run(record, totals_, record.blocks));
    const bool room = replay_.bytes_made() < (limits.profile_mb << 20);
    // One that many blocks share is worth keeping in any case.
    programs_.push_back(room || record.blocks * 16 >= profile.record_of.size() ? std::move(program) : nullptr);
  }
  if (kernel.fcuda.stream) add_stream(*kernel.fcuda.stream, target.tool);
  for (const auto& [site, stray] : replay_.strays()) {
    const auto& [lane, own_bank, element, bank] = stray.access;
    warnings.add(
        "lane-outside-bank", kernel.locate(stray.step->position),
        fmt::format("lane {} is wired to bank {} of '{}', but needs element {} from bank {}; FCUDA's hardware would "
                    "give wrong results, so take the array out of array_split",
                    lane, own_bank, hardware.memories[stray.step->memory].name, element, bank));
  }
}

void Workload::add_stream(const Fcuda::Stream& stream, const Tool& tool) {
  const std::int64_t copies = std::min(std::int64_t{hardware_.cores} * hardware_.slots, volume(profile_.launch.grid));
  CallWriter writer(hardware_, totals_, copies * profile_.rounds);
  const Pieces chunk{{{0, static_cast<int>(profile_.chunk_bytes)}}, profile_.chunk_bytes};
  const std::int64_t word = std::min<std::int64_t>(hardware_.memories[stream.local].word_bytes,
                                                   hardware_.ports[hardware_.memories[stream.source].port].bytes);
  const Move move{{stream.source, kNone, false, 0, std::make_shared<const Pieces>(chunk),
                   tool.read_request + tool.pipeline_overhead},
                  profile_.chunk_bytes / word,
                  0,
                  true};
  writer.count_traffic(hardware_.stream_task, move.traffic);
  writer.charge(hardware_.stream_task, move.scheduled());
  writer.open(hardware_.stream_task).moves = {move};
  writer.open(hardware_.stream_task).move_cycles = move.scheduled();
  writer.close(hardware_.stream_task);
  round_program_ = std::make_shared<const BlockProgram>(writer.finish());
}

std::shared_ptr<const BlockProgram> Workload::program(int record) {
  if (programs_[record]) return programs_[record];
  Totals unwanted(hardware_);
  return std::make_shared<const BlockProgram>(replay_.run(profile_.records[record], unwanted, 0));
}

}  // namespace fsim
