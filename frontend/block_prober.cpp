#include "frontend/block_prober.h"

#include <limits>

namespace fsim {

BlockProber::BlockProber(const Kernel& kernel, const Launch& launch, const Binding& binding, const CompiledCode& code,
                         int mask_depths, const Execution& execution)
    : kernel_(kernel),
      binding_(binding),
      code_(code),
      mask_depths_(mask_depths),
      execution_(execution),
      profile_{.launch = launch},
      recorder_(kernel, profile_, binding.buffers, 1, std::numeric_limits<double>::infinity()) {}

const Probe& BlockProber::probe(const Dim3& block) {
  const auto known = probes_.find(block);
  return known != probes_.end() ? known->second : probes_.emplace(block, run(block)).first->second;
}

bool BlockProber::exhausted() const {
  // Enough for the edges of a small grid. In a large one, it bounds what is wasted if no two blocks are alike.
  constexpr std::int64_t kFreeProbes = 64;
  constexpr std::int64_t kBlocksPerProbe = 8;
  return std::ssize(probes_) > kFreeProbes + (volume(profile_.launch.grid) / kBlocksPerProbe) ||
         bytes_ + recorder_.bytes() > execution_.limits.profile_mb << 20;
}

Probe BlockProber::run(const Dim3& block) {
  Witness witness{std::vector<Series>(kernel_.ops.size())};
  Frame frame{.buffers = binding_.buffers.data(),
              .scalars = binding_.scalars.data(),
              .block_index = block,
              .grid = profile_.launch.grid,
              .witness = &witness};
  Warnings ignored;
  Runtime runtime(kernel_, frame, binding_.heap, mask_depths_, volume(profile_.launch.block), recorder_, execution_,
                  ignored);
  runtime.begin_block();
  code_.run(&frame);
  Probe probe{.origins = recorder_.origins()};
  bytes_ += std::ssize(probe.origins) * std::int64_t{sizeof(probe.origins[0])} + std::int64_t{sizeof(Probe)};
  try {
    runtime.end_block();
  } catch (const Error&) {
    // The run proper reports the fault, or that of an earlier block.
    execution_.stop = 0;
    if (execution_.limits.out_of_time()) throw;
    recorder_.drop_block();
    return {};
  }
  if (!witness.sound) return {};
  probe.record = recorder_.last_record();
  probe.decisions = intern(std::move(witness));
  return probe;
}

int BlockProber::intern(Witness witness) {
  std::uint64_t hash = 0;
  for (const Series& series : witness.decisions) hash = series.hash(hash);
  for (auto [entry, end] = decisions_index_.equal_range(hash); entry != end; ++entry) {
    if (decisions_[entry->second] == witness.decisions) return entry->second;
  }
  bytes_ += witness.bytes + (std::ssize(witness.decisions) * std::int64_t{sizeof(Series)});
  decisions_.push_back(std::move(witness.decisions));
  return decisions_index_.emplace(hash, count_of(decisions_) - 1)->second;
}

}  // namespace fsim
