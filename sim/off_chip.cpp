#include "sim/off_chip.h"

#include <fmt/format.h>

#ifdef FSIM_SANITIZE
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace fsim {
namespace {

const Board* board_of(const Target& target) {
  return target.memory == MemoryMode::Board && target.board ? &*target.board : nullptr;
}

}  // namespace

Context::Context() { sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = context_.get(); }

void Context::run() {
  sc_core::sc_start();
#ifdef FSIM_SANITIZE
  // SystemC tells ASan that the stack to which it returns is empty, and ASan then cannot follow an exception.
  pthread_attr_t thread;
  void* stack = nullptr;
  std::size_t bytes = 0;
  pthread_getattr_np(pthread_self(), &thread);
  pthread_attr_getstack(&thread, &stack, &bytes);
  pthread_attr_destroy(&thread);
  __sanitizer_start_switch_fiber(nullptr, stack, bytes);
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

Context::~Context() {
  context_.reset();
  sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = nullptr;
}

std::vector<std::uint64_t> place_buffers(const Hardware& hardware, const Target& target) {
  std::vector<std::int64_t> bytes(hardware.memories.size());
  std::ranges::transform(hardware.memories, bytes.begin(), [](const Memory& memory) {
    return memory.port == kNone ? kNone : memory.words() * memory.word_bytes;
  });
  return place_buffers(bytes, target);
}

std::vector<std::uint64_t> place_buffers(const std::vector<std::int64_t>& bytes, const Target& target) {
  constexpr std::int64_t kAlignment = 4096;
  const Board* board = board_of(target);
  std::vector<std::uint64_t> addresses(bytes.size());
  std::vector<std::uint64_t> used(board == nullptr ? 1 : board->channels);
  std::uint64_t channel = 0;
  for (int id = 0; id < count_of(bytes); ++id) {
    if (bytes[id] == kNone) continue;
    addresses[id] = (channel << kChannelShift) + used[channel];
    used[channel] += ceil_div(bytes[id], kAlignment) * kAlignment;
    channel = (channel + 1) % used.size();
  }
  return addresses;
}

OffChip::OffChip(const Hardware& hardware, const Target& target, MemoryProbe* probe)
    : hardware_(hardware), target_(target), probe_(probe) {
  if (const Board* board = board_of(target)) {
    interconnect_.emplace("interconnect", *board, from_ns(target.clock_ns), probe);
  } else {
    fixed_.emplace("memory", target.tool, from_ns(target.clock_ns));
  }
}

std::vector<AxiPort*> OffChip::add_ports() {
  const Cycles write_gap = std::max(target_.tool.write_gap, interconnect_ ? target_.board->write_gap : 0);
  std::vector<AxiPort*> added;
  added.reserve(hardware_.ports.size());
  AxiBus& bus = buses_.emplace_back(fmt::format("bus{}", buses_.size()).c_str());
  if (interconnect_) bus.socket.bind(interconnect_->masters);
  if (fixed_) bus.socket.bind(fixed_->masters);
  for (const Port& port : hardware_.ports) {
    added.push_back(&ports_.emplace_back(bus, port, count_of(added), count_of(ports_), from_ns(target_.clock_ns),
                                         write_gap, probe_));
  }
  return added;
}

Activity OffChip::no_activity() const {
  using Zeros = std::valarray<double>;
  const Board* board = board_of(target_);
  return {Zeros(hardware_.tasks.size()),
          Zeros(hardware_.tasks.size()),
          Zeros(hardware_.ports.size()),
          Zeros(hardware_.ports.size()),
          Zeros(board == nullptr ? 0 : 2 * board->ports),
          Zeros(board == nullptr ? 0 : board->channels)};
}

}  // namespace fsim

// The library insists on this symbol, though fsim has its own main().
extern "C" int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }
