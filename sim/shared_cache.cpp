#include "sim/shared_cache.h"

#include <bit>

namespace fsim {
namespace {

// A bank reads one line at a time, and does not wait for the lines that it writes.
Hardware masters_of(const Processor& processor, const SoftCore& core, const Tool& tool) {
  constexpr int kWritesInFlight = 4;
  const auto bytes = static_cast<int>(std::min(core.port_bits / 8, core.line_bytes));
  const auto beats = static_cast<int>(core.line_bytes / bytes);
  Hardware masters;
  masters.ports.assign(processor.banks, {"cache", {}, bytes, {beats, beats}, {1, kWritesInFlight}, tool.axi_latency});
  return masters;
}

}  // namespace

SharedCache::SharedCache(const sc_core::sc_module_name& name, const Processor& processor, const SoftCore& core,
                         const Target& target)
    : sc_module(name),
      core_(core),
      clock_(from_ns(target.clock_ns)),
      ideal_(target.memory == MemoryMode::Ideal),
      line_shift_(std::countr_zero(static_cast<std::uint64_t>(core.line_bytes))),
      masters_(masters_of(processor, core, target.tool)),
      memory_(masters_, target),
      activity_(memory_.no_activity()),
      tags_(processor.cache_bytes() / core.line_bytes, core.ways) {
  for (AxiPort* port : memory_.add_ports()) banks_.push_back({port});
}

// The set's bits are folded, or cores whose blocks lie a power of two apart would go from bank to bank together.
SharedCache::Bank& SharedCache::bank_of(std::uint64_t line) {
  const int bits = std::countr_zero(banks_.size());
  std::uint64_t folded = 0;
  for (std::uint64_t set = tags_.set_of(line); bits > 0 && set != 0; set >>= bits) folded ^= set;
  return banks_[folded & (banks_.size() - 1)];
}

Picoseconds SharedCache::move_line(std::uint64_t line, bool writes, Picoseconds time) {
  ++(writes ? counts_.write_backs : counts_.misses);
  if (ideal_) return time;
  AxiPort& port = *bank_of(line).port;
  const DataWindow data =
      port.send(line << line_shift_, core_.line_bytes, writes, std::max(time, port.ready(writes)), activity_);
  return ceil_div(data.last, clock_) * clock_;
}

Picoseconds SharedCache::access(std::uint64_t address, bool writes, sc_core::sc_event& turn) {
  const std::uint64_t line = address >> line_shift_;
  Bank& bank = bank_of(line);
  const Picoseconds asked = now();
  if (bank.free > asked || !bank.waiting.empty()) {
    if (bank.waiting.empty()) turn.notify(delay_until(bank.free));
    bank.waiting.push_back(&turn);
    sc_core::wait(turn);
    bank.waiting.pop_front();
  }
  const Picoseconds start = now();
  const auto [hit, written_back] = tags_.access(line, writes);
  // The old line must be on its way before the new one can take its place.
  const Picoseconds emptied = written_back && !ideal_ ? std::max(start, bank.port->ready(true)) : start;
  const Picoseconds present = hit ? start : move_line(line, false, emptied);
  if (written_back) move_line(*written_back, true, emptied);
  bank.free = present + (core_.bank_cycles * clock_);
  if (!bank.waiting.empty()) bank.waiting.front()->notify(delay_until(bank.free));

  ++counts_.accesses;
  if (start > asked) {
    ++counts_.conflicts;
    counts_.bank_wait += static_cast<double>(start - asked) / static_cast<double>(clock_);
  }
  if (!hit) counts_.memory_wait += static_cast<double>(present - start) / static_cast<double>(clock_);
  return present + (core_.hit_cycles * clock_);
}

Picoseconds SharedCache::flush(Picoseconds time) {
  Picoseconds end = time;
  for (const std::uint64_t line : tags_.dirty_lines()) end = std::max(end, move_line(line, true, time));
  return end;
}

}  // namespace fsim
