#include "sim/simulate.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/memory_system.h"
#include "sim/slot.h"

namespace fsim {
namespace {

// SystemC elaborates only once in a context, so each simulation gets a new one.
class Context {
 public:
  Context() { sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = context_.get(); }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    context_.reset();
    sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = nullptr;
  }

 private:
  std::unique_ptr<sc_core::sc_simcontext> context_ = std::make_unique<sc_core::sc_simcontext>();
};

// Buffers are dealt round-robin to the channels, where they follow each other on 4 KB boundaries.
std::vector<std::uint64_t> place_buffers(const Hardware& hardware, int channels) {
  constexpr std::int64_t kAlignment = 4096;
  std::vector<std::uint64_t> addresses(hardware.memories.size());
  std::vector<std::uint64_t> used(channels);
  std::uint64_t channel = 0;
  for (MemoryId id = 0; id < count_of(hardware.memories); ++id) {
    const Memory& memory = hardware.memories[id];
    if (memory.port == kNone) continue;
    addresses[id] = (channel << kChannelShift) + used[channel];
    used[channel] += ceil_div(memory.words() * memory.word_bytes, kAlignment) * kAlignment;
    channel = (channel + 1) % channels;
  }
  return addresses;
}

Activity no_activity(const Hardware& hardware, const Board* board) {
  using Zeros = std::valarray<double>;
  return {Zeros(hardware.tasks.size()),
          Zeros(hardware.tasks.size()),
          Zeros(hardware.ports.size()),
          Zeros(hardware.ports.size()),
          Zeros(board == nullptr ? 0 : 2 * board->ports),
          Zeros(board == nullptr ? 0 : board->channels)};
}

// The cores, wired to their memory. Cores that would get no block are left out.
struct System {
  std::optional<Interconnect> interconnect;
  std::optional<FixedLatencyMemory> fixed;
  std::deque<AxiPort> ports;
  std::deque<Lockstep> locksteps;
  std::deque<Slot> slots;

  System(Launching& launching, const Board* board, const Tool& tool, int slot_count) {
    const Platform& platform = launching.platform;
    const Hardware& hardware = platform.hardware;
    if (board != nullptr) {
      interconnect.emplace("interconnect", *board, platform.clock);
    } else {
      fixed.emplace("memory", tool, platform.clock);
    }
    std::vector<AxiPort*> core_ports;
    for (int slot = 0; slot < slot_count; ++slot) {
      if (slot % hardware.slots == 0) {
        core_ports.clear();
        for (const Port& port : hardware.ports) {
          AxiPort& made = ports.emplace_back(fmt::format("port{}", ports.size()).c_str(), port, count_of(core_ports),
                                             platform.clock);
          if (interconnect) made.socket.bind(interconnect->masters);
          if (fixed) made.socket.bind(fixed->masters);
          core_ports.push_back(&made);
        }
        locksteps.emplace_back();
      }
      slots.emplace_back(fmt::format("slot{}", slot).c_str(), launching, slot, core_ports, locksteps.back(),
                         no_activity(hardware, board));
    }
  }
};

}  // namespace

Simulated simulate(const Hardware& hardware, const Profile& profile, Workload& workload, const Target& target,
                   const Limits& limits, bool exact) {
  const Board* board = target.memory == MemoryMode::Board && target.board ? &*target.board : nullptr;
  const Platform platform{hardware,
                          profile,
                          limits,
                          from_ns(target.clock_ns),
                          target.memory == MemoryMode::Ideal,
                          place_buffers(hardware, board == nullptr ? 1 : board->channels)};
  const auto slots =
      static_cast<int>(std::min(std::int64_t{hardware.cores} * hardware.slots, volume(profile.launch.grid)));
  FastForward fast_forward(slots, hardware.ping_pong ? 2 * kCallsAhead : 1);
  Launching launching{platform, workload, exact ? nullptr : &fast_forward};

  const Context context;
  const System system(launching, board, target.tool, slots);
  sc_core::sc_start();
  if (launching.error) std::rethrow_exception(launching.error);

  const Activity none = no_activity(hardware, board);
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

}  // namespace fsim

// The library insists on this symbol, though fsim has its own main().
extern "C" int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }
