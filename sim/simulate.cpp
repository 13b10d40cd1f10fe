#include "sim/simulate.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/off_chip.h"
#include "sim/slot.h"
#include "sim/trace/slot_probe.h"

namespace fsim {
namespace {

// The cores, wired to their memory. Cores that would get no block are left out.
struct System {
  OffChip memory;
  std::deque<Lockstep> locksteps;
  std::deque<Slot> slots;

  System(Launching& launching, const Target& target, int slot_count)
      : memory(launching.platform.hardware, target,
               launching.platform.probe == nullptr ? nullptr : &launching.platform.probe->memory()) {
    std::vector<AxiPort*> core_ports;
    for (int slot = 0; slot < slot_count; ++slot) {
      if (slot % launching.platform.hardware.slots == 0) {
        core_ports = memory.add_ports();
        locksteps.emplace_back();
      }
      slots.emplace_back(fmt::format("slot{}", slot).c_str(), launching, slot, core_ports, locksteps.back(),
                         memory.no_activity());
    }
  }
};

// Returns nothing if fast-forwarding was misled.
std::optional<Simulated> run(const Platform& platform, Workload& workload, const Target& target,
                             const FastForward::Setup& setup, bool exact) {
  const int slots = setup.slots;
  FastForward fast_forward(setup);
  Launching launching{platform, workload, exact ? nullptr : &fast_forward};

  const Context context;
  const System system(launching, target, slots);
  Context::run();
  if (launching.error) std::rethrow_exception(launching.error);
  if (fast_forward.misled()) return std::nullopt;

  const Activity none = system.memory.no_activity();
  Simulated simulated{.activity = none};
  for (int index = 0; index < slots; ++index) {
    const Slot& slot = system.slots[index];
    if (!slot.finished()) throw Error(ExitCode::Internal, "internal", {}, "the simulated tasks wait for each other");
    const double finished_at = static_cast<double>(slot.finished_at()) + fast_forward.skipped(index);
    simulated.core_cycles.push_back(std::llround(finished_at / static_cast<double>(platform.clock)));
    simulated.fast_forwarded = simulated.fast_forwarded || fast_forward.skipped(index) > 0;
    simulated.activity.add(none, slot.activity(), 1);
  }
  simulated.cycles = std::ranges::max(simulated.core_cycles);
  return simulated;
}

}  // namespace

Simulated simulate(const Hardware& hardware, const Profile& profile, Workload& workload, const Target& target,
                   const Limits& limits, bool exact, SlotProbe* probe) {
  const Platform platform{hardware,
                          profile,
                          limits,
                          from_ns(target.clock_ns),
                          target.memory == MemoryMode::Ideal,
                          place_buffers(hardware, target),
                          probe};
  FastForward::Setup setup{
      .slots = static_cast<int>(std::min(std::int64_t{hardware.cores} * hardware.slots, volume(profile.launch.grid))),
      .calls_ahead = hardware.ping_pong ? 2 * kCallsAhead : 1,
      .clock = platform.clock};
  for (const Totals::OfTask& task : workload.totals().tasks) setup.scheduled += task.cycles;
  // A wary run is never misled.
  for (;; setup.wary = true) {
    if (std::optional<Simulated> simulated = run(platform, workload, target, setup, exact))
      return std::move(*simulated);
    if (probe != nullptr) probe->restart();
  }
}

}  // namespace fsim
