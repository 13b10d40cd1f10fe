#include "sim/simulation_cache.h"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

#include "sim/off_chip.h"

namespace fsim {
namespace {

// Past this a key would cost more to write than it is likely to save.
constexpr std::size_t kLongestKey = std::size_t{1} << 18U;
constexpr std::size_t kMostKeyBytes = std::size_t{1} << 25U;

// Spells out a simulation's inputs. Structs that the simulator reads whole are taken apart by structured bindings,
// so that a new field stops the build until it is here too.
class KeyWriter {
 public:
  std::optional<std::string> write(const Hardware& hardware, const Profile& profile, Workload& workload,
                                   const Target& target, bool exact) {
    put(exact, workload.round_program() != nullptr);
    if (workload.round_program()) put(*workload.round_program());
    for (int record = 0; record < count_of(profile.records) && !is_full(); ++record) put(*workload.program(record));
    for (const Totals::OfTask& task : workload.totals().tasks) put(task.calls > 0, task.cycles);
    put(hardware, target, place_buffers(hardware, target));
    return is_full() ? std::nullopt : std::optional(std::move(key_));
  }

 private:
  [[nodiscard]] bool is_full() const { return key_.size() > kLongestKey; }

  template <typename... Parts>
  void put(const Parts&... parts) {
    (add(parts), ...);
  }

  // Seven bits to a byte, since most numbers are small.
  template <typename Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void add(Number number) {
    auto bits = static_cast<std::uint64_t>(number);
    for (; bits >= 0x80; bits >>= 7U) key_.push_back(static_cast<char>(bits | 0x80U));
    key_.push_back(static_cast<char>(bits));
  }
  void add(double number) { add(std::bit_cast<std::uint64_t>(number)); }
  template <std::ranges::sized_range Range>
  void add(const Range& range) {
    add(std::size(range));
    for (auto part = range.begin(); part != range.end() && !is_full(); ++part) add(*part);
  }

  void add(const Call& call) {
    const auto& [task, control, cycles, bank_stall, dsp_work, follows, uses, runs, moves, move_cycles, drain, shape,
                 work] = call;
    put(task, control, cycles, bank_stall, dsp_work, follows, uses, runs, moves, move_cycles, drain, shape);
  }
  void add(const BufferUse& use) {
    const auto& [memory, writes, refills] = use;
    put(memory, writes, refills);
  }
  void add(const Run& run) {
    const auto& [start, groups, phases, repeats, period] = run;
    put(start, groups, phases, repeats, period);
  }
  void add(const Phase& phase) {
    const auto& [cycles, active, accesses] = phase;
    put(cycles, accesses, active != nullptr);
    if (active != nullptr) put(*active);
  }
  void add(const Phase::Access& access) {
    const auto& [traffic, start, stride] = access;
    put(traffic, start, stride);
  }
  void add(const Move& move) {
    const auto& [traffic, cycles, chain, row_by_row, bank_stall] = move;
    put(traffic, cycles, chain, row_by_row, bank_stall);
    for (const Piece& piece : traffic.pieces->all) longest_row_ = std::max(longest_row_, piece.bytes);
  }
  void add(const Traffic& traffic) {
    const auto& [buffer, site, writes, base, pieces, latency] = traffic;
    const auto [numbered, fresh] = pieces_.try_emplace(pieces, pieces_.size());
    put(buffer, site, writes, base, latency, numbered->second);
    if (fresh) put(pieces->all, pieces->bytes);
  }
  void add(const Piece& piece) {
    const auto& [offset, bytes, group] = piece;
    put(offset, bytes, group);
  }

  void add(const Hardware& hardware) {
    put(hardware.cores, hardware.slots, hardware.ping_pong, hardware.overlapped, hardware.tasks.size(),
        hardware.memories, hardware.ports);
  }
  void add(const Memory& memory) { put(memory.kind, memory.doubled, memory.port); }
  // It comes after the programs, which give the longest row. One that is not aligned takes a beat more.
  void add(const Port& port) {
    for (const int burst : port.burst) put(std::min<std::int64_t>(burst, ceil_div(longest_row_, port.bytes) + 1));
    put(port.bytes, port.outstanding, port.latency, port.whole_beats, port.has_units());
  }

  void add(const Target& target) {
    const Tool& tool = target.tool;
    put(target.clock_ns, target.memory, tool.axi_latency, tool.cosim_read, tool.cosim_write, tool.write_gap,
        target.board.has_value());
    if (target.board) put(*target.board);
  }
  void add(const Board& board) {
    const auto& [name, channels, channel_bits, rate, dram, ports, port_bits, port_mhz, latency, write_latency,
                 write_gap, efficiency] = board;
    put(channels, channel_bits, rate, dram, ports, port_bits, port_mhz, latency, write_latency, write_gap, efficiency);
  }
  void add(const DramTiming& timing) {
    const auto& [bits, cl, rcd, rp, ras, rfc, refi, wtr, wr, rrd, faw, banks, page_bytes, burst_length] = timing;
    put(bits, cl, rcd, rp, ras, rfc, refi, wtr, wr, rrd, faw, banks, page_bytes, burst_length);
  }

  std::string key_;
  std::map<std::shared_ptr<const Pieces>, std::size_t> pieces_;  // numbered as they first appear
  int longest_row_ = 0;
};

}  // namespace

Simulated SimulationCache::simulate(const Hardware& hardware, Workload& workload, const Target& target,
                                    const Limits& limits, bool exact) {
  std::optional<std::string> key = KeyWriter().write(hardware, profile_, workload, target, exact);
  if (const auto found = key ? known_.find(*key) : known_.end(); found != known_.end()) {
    ++hits_;
    return found->second;
  }
  Simulated simulated = fsim::simulate(hardware, profile_, workload, target, limits, exact);
  if (!key) return simulated;
  if (key_bytes_ > kMostKeyBytes) {
    known_.clear();
    key_bytes_ = 0;
  }
  key_bytes_ += key->size();
  known_.emplace(std::move(*key), simulated);
  return simulated;
}

}  // namespace fsim
