#include "sim/soft_run.h"

#include <fmt/format.h>

#include <exception>

#include "sim/shared_cache.h"

namespace fsim {
namespace {

class MultiCore : public sc_core::sc_module {
 public:
  MultiCore(const sc_core::sc_module_name& name, SoftLaunch& launch, const SoftWindow& window,
            const Processor& processor, const SoftCore& core, const Target& target, const Limits& limits)
      : sc_module(name),
        launch_(launch),
        window_(window),
        core_(core),
        limits_(limits),
        clock_(from_ns(target.clock_ns)),
        buffers_(place_buffers(launch.code().buffer_bytes, target)),
        cache_("cache", processor, core, target),
        next_block_(window.first_block),
        turns_(std::min<std::int64_t>(processor.cores, launch.blocks() - window.first_block)),
        running_(count_of(turns_)) {
    for (int index = 0; index < running_; ++index)
      sc_core::sc_spawn([this, index] { run_core(turns_[index]); }, fmt::format("core{}", index).c_str());
  }

  [[nodiscard]] SoftRun result() const {
    if (error_) std::rethrow_exception(error_);
    if (running_ > 0) throw Error(ExitCode::Internal, "internal", {}, "the simulated cores wait for each other");
    return run_;
  }

 private:
  [[nodiscard]] bool goes_on() const { return issued_ < window_.accesses && !error_; }

  // By site: the address that the offsets of the block's trace start from.
  [[nodiscard]] std::vector<std::uint64_t> origins_of(std::int64_t block) const {
    const std::vector<int>& buffer_of = launch_.code().buffer_of;
    std::vector<std::uint64_t> origins(buffer_of.size());
    for (SiteId site = 0; site < count_of(origins); ++site) {
      if (buffer_of[site] == kNone) continue;
      const Series& by_block = launch_.profile().origins[site];
      origins[site] = buffers_[buffer_of[site]] + (by_block.size() > 0 ? by_block[block] : 0);
    }
    return origins;
  }

  // A trace is kept for the other blocks of its record, while there is room.
  std::shared_ptr<const SoftTrace> trace_of(std::int64_t block) {
    const std::int64_t record = launch_.profile().record_of[block];
    if (const auto known = traces_.find(record); known != traces_.end()) return known->second;
    auto trace = std::make_shared<const SoftTrace>(launch_.trace(record, window_.accesses, limits_));
    if (launch_.profile().records[record].blocks == 1) return trace;
    if (kept_bytes_ > limits_.profile_mb << 20) {
      traces_.clear();
      kept_bytes_ = 0;
    }
    kept_bytes_ += std::ssize(trace->accesses) * std::int64_t{sizeof(SoftTrace::Access)};
    return traces_[record] = std::move(trace);
  }

  // Returns the time at which it ends.
  Picoseconds run_block(std::int64_t block, sc_core::sc_event& turn) {
    constexpr std::int64_t kBetweenChecks = 1 << 16;
    const std::shared_ptr<const SoftTrace> trace = trace_of(block);
    const std::vector<std::uint64_t> origins = origins_of(block);
    Picoseconds time = now() + (core_.cycles.block * clock_);
    for (const SoftTrace::Access& access : trace->accesses) {
      sc_core::wait(delay_until(time + (access.before * clock_)));
      if (!goes_on()) return now();
      if (issued_++ == window_.warm_up) cold_ = cache_.counts();
      if (issued_ % kBetweenChecks == 0) limits_.check_time("of simulating the soft cores");
      // An offset out of bounds must not lead to another channel.
      const std::uint64_t channel = buffers_[launch_.code().buffer_of[access.site]] & ~kWithinChannel;
      time = cache_.access(channel | ((origins[access.site] + access.offset) & kWithinChannel), access.writes, turn);
    }
    return time + (trace->after * clock_);
  }

  void run_core(sc_core::sc_event& turn) {
    try {
      while (next_block_ < launch_.blocks() && goes_on()) sc_core::wait(delay_until(run_block(next_block_++, turn)));
    } catch (const Error&) {
      // SystemC would keep only its message.
      error_ = std::current_exception();
    }
    if (--running_ > 0) return;
    run_.warm = cache_.counts();
    run_.warm.add(cold_, -1);
    run_.cycles = now() / clock_;
    run_.flush = (cache_.flush(now()) - now()) / clock_;
    run_.all = cache_.counts();
  }

  SoftLaunch& launch_;
  SoftWindow window_;
  const SoftCore& core_;
  const Limits& limits_;
  Picoseconds clock_;
  std::vector<std::uint64_t> buffers_;
  SharedCache cache_;
  std::int64_t next_block_;
  std::vector<sc_core::sc_event> turns_;  // by core, of those that get a block
  int running_;
  std::int64_t issued_ = 0;
  std::map<std::int64_t, std::shared_ptr<const SoftTrace>> traces_;  // by record
  std::int64_t kept_bytes_ = 0;
  CacheCounts cold_;
  SoftRun run_;
  std::exception_ptr error_;
};

}  // namespace

SoftRun run_on_cores(SoftLaunch& launch, const SoftWindow& window, const Processor& processor, const SoftCore& core,
                     const Target& target, const Limits& limits) {
  const Context context;
  MultiCore cores("processor", launch, window, processor, core, target, limits);
  Context::run();
  return cores.result();
}

}  // namespace fsim
