#include "sim/traffic.h"

#include <algorithm>

#include "sim/trace/slot_probe.h"

namespace fsim {
namespace {

// A read out of bounds may go anywhere, but stays in its buffer's channel.
std::uint64_t address_in(std::uint64_t buffer, std::uint64_t offset) {
  return (buffer & ~kWithinChannel) | ((buffer + offset) & kWithinChannel);
}

}  // namespace

void Platform::check_limits() const {
  limits.check_time("of simulation");
  if (probe != nullptr) probe->check();
}

AxiPort& TrafficPlayer::port_of(const Traffic& traffic) const {
  return *ports_[platform_.hardware.memories[traffic.buffer].port];
}

std::uint64_t TrafficPlayer::origin_of(const Traffic& traffic) const {
  const Profile& profile = platform_.profile;
  const std::int64_t origin = traffic.site == kNone ? block_ / volume(profile.launch.grid) * profile.chunk_bytes
                                                    : profile.origins[traffic.site][block_];
  return static_cast<std::uint64_t>(origin) + traffic.base;
}

// A process may run a little ahead of the others, which saves most switches and still interleaves the cores finely.
bool TrafficPlayer::is_ahead(Picoseconds time, Picoseconds present) const {
  constexpr Cycles kQuantum = 16;
  return time - present > kQuantum * platform_.clock;
}

void TrafficPlayer::count_sent(std::uint64_t bursts) {
  constexpr std::uint64_t kBetweenChecks = 65536;
  sent_ += bursts;
  if (sent_ < kBetweenChecks) return;
  sent_ = 0;
  platform_.check_limits();
}

void TrafficPlayer::collect_until(Picoseconds due) {
  for (; !awaited_.empty() && awaited_.front().needed <= due; awaited_.pop_front()) {
    stall_ = std::max(stall_, awaited_.front().done - awaited_.front().needed);
  }
}

void TrafficPlayer::request(const Traffic& traffic, std::uint64_t offset, int bytes, Picoseconds due) {
  AxiPort& port = port_of(traffic);
  collect_until(due);
  const Picoseconds time = std::max({due + stall_, port.ready(traffic.writes), now()});
  // A request queues in its load-store unit, and holds up the pipeline only if its answer is late.
  if (!port.described().has_units()) stall_ = time - due;
  count_sent(1);
  if (is_ahead(due + stall_, now())) sc_core::wait(delay_until(due + stall_));
  const DataWindow data =
      port.send(address_in(platform_.buffer_addresses[traffic.buffer], offset), bytes, traffic.writes, time, activity_);
  awaited_.push_back({due + (traffic.latency * platform_.clock), data.last});
}

void TrafficPlayer::play_run(const Run& run, std::int64_t repeat, Picoseconds start) {
  streams_.clear();
  for (const Phase& phase : run.phases) {
    for (const Phase::Access& access : phase.accesses) {
      streams_.push_back({origin_of(access.traffic) + (repeat * access.stride), access.traffic.pieces->all.begin()});
    }
  }
  Cycles cycle = run.start + (repeat * run.period);
  for (int group = 0; group < run.groups; ++group) {
    auto stream = streams_.begin();
    for (const Phase& phase : run.phases) {
      for (const Phase::Access& access : phase.accesses) {
        // The schedule gives each lane's access a cycle of its own on the port.
        Cycles at = cycle + access.start;
        for (; stream->next != access.traffic.pieces->all.end() && stream->next->group == group; ++stream->next) {
          request(access.traffic, stream->origin + stream->next->offset, stream->next->bytes,
                  start + (at++ * platform_.clock));
        }
        ++stream;
      }
      if (phase.active == nullptr || (*phase.active)[group]) cycle += phase.cycles;
    }
  }
}

Picoseconds TrafficPlayer::play_runs(const std::vector<Run>& runs, Picoseconds start) {
  stall_ = 0;
  for (const Run& run : runs) {
    for (std::int64_t repeat = 0; repeat < run.repeats; ++repeat) play_run(run, repeat, start);
  }
  collect_until(std::numeric_limits<Picoseconds>::max());
  return stall_;
}

// A read's data cannot be used before the latency that the schedule allows; a write pays that latency at its end.
void TrafficPlayer::begin_request(Chain& chain, Picoseconds time) const {
  const Traffic& traffic = chain.moves[chain.move]->traffic;
  chain.request_at = chain.answered = time;
  chain.on_chip = static_cast<double>(time + (traffic.writes ? 0 : traffic.latency * platform_.clock));
}

void TrafficPlayer::begin_move(Chain& chain, Picoseconds time) const {
  for (; chain.move < chain.moves.size(); ++chain.move) {
    const Move& move = *chain.moves[chain.move];
    if (move.traffic.pieces->bytes > 0) {
      chain.port = &port_of(move.traffic);
      chain.writes = move.traffic.writes;
      chain.row_by_row = move.row_by_row;
      chain.pieces = move.traffic.pieces->all;
      chain.on_chip_time = static_cast<double>((move.cycles + move.bank_stall) * platform_.clock);
      chain.bytes = static_cast<double>(move.traffic.pieces->bytes);
      chain.buffer_address = platform_.buffer_addresses[move.traffic.buffer];
      chain.origin = origin_of(move.traffic);
      begin_request(chain, time);
      return;
    }
    time += (move.cycles + move.bank_stall) * platform_.clock;
  }
  chain.answered = time;
  chain.request_at = Chain::kDone;
}

inline std::pair<std::uint64_t, std::int64_t> TrafficPlayer::Chain::next_burst() const {
  const std::uint64_t address = address_in(buffer_address, origin + pieces.front().offset + sent);
  return {address, port->burst_bytes(address, pieces.front().bytes - sent, writes)};
}

// A write burst leaves only when all its data is in the adapter.
inline Picoseconds TrafficPlayer::Chain::next_time(Picoseconds present) const {
  if (request_at >= kUnanswered) return request_at;
  const Picoseconds time = std::max(request_at, present);
  if (writes) return std::max({time, port->ready(true), nearest(on_chip + time_for(next_burst().second))});
  return std::max({time, port->ready(false), buffer.next_free()});
}

inline void TrafficPlayer::issue_burst(Chain& chain, Picoseconds time) {
  const auto [address, bytes] = chain.next_burst();
  Sender& sender = senders_[train_length_] = {&chain, chain.time_for(bytes)};
  chain.port->issue(train_[train_length_++], address, bytes, chain.writes, time);
  if (chain.writes) {
    chain.on_chip += sender.on_chip_time;
  } else {
    chain.buffer.take();
  }
  chain.sent += bytes;
  if (chain.sent < chain.pieces.front().bytes) return;
  chain.sent = 0;
  chain.pieces = chain.pieces.subspan(1);
  if (!chain.pieces.empty() && !chain.row_by_row) return;
  sender.ends_request = true;
  chain.request_at = chain.pieces.empty() && chain.move + 1 == chain.moves.size() ? Chain::kDone : kUnanswered;
}

void TrafficPlayer::end_request(Chain& chain) const {
  const Cycles latency = chain.writes ? chain.moves[chain.move]->traffic.latency : 0;
  const Picoseconds end = std::max(chain.answered, nearest(chain.on_chip) + (latency * platform_.clock));
  if (chain.pieces.empty()) {
    ++chain.move;
    begin_move(chain, end);
  } else {
    begin_request(chain, end);
  }
}

void TrafficPlayer::send_train() {
  const std::span bursts(train_.data(), std::exchange(train_length_, 0));
  if (bursts.empty()) return;
  ports_.front()->bus().carry(bursts, activity_);
  for (std::size_t index = 0; index < bursts.size(); ++index) {
    const Sender& sender = senders_[index];
    Chain& chain = *sender.chain;
    const DataWindow data = chain.port->complete(bursts[index], activity_);
    chain.answered = std::max(chain.answered, data.last);
    if (!chain.writes) {
      chain.on_chip = std::max(std::max(chain.on_chip, static_cast<double>(data.first)) + sender.on_chip_time,
                               static_cast<double>(data.last));
      chain.buffer.give_back(nearest(chain.on_chip));
    }
    if (sender.ends_request) end_request(chain);
  }
  count_sent(bursts.size());
}

std::span<TrafficPlayer::Chain> TrafficPlayer::begin_chains(const std::vector<Move>& moves, Picoseconds start) {
  chain_numbers_.clear();
  for (const Move& move : moves) {
    const auto place = std::ranges::lower_bound(chain_numbers_, move.chain);
    if (place == chain_numbers_.end() || *place != move.chain) chain_numbers_.insert(place, move.chain);
  }
  chains_.resize(std::max(chains_.size(), chain_numbers_.size()));
  const std::span chains(chains_.data(), chain_numbers_.size());
  for (Chain& chain : chains) chain.moves.clear();
  for (const Move& move : moves)
    chains[std::ranges::lower_bound(chain_numbers_, move.chain) - chain_numbers_.begin()].moves.push_back(&move);
  for (Chain& chain : chains) {
    chain.move = 0;
    chain.buffer.reset(port_of(chain.moves.front()->traffic).outstanding(false));
    begin_move(chain, start);
  }
  return chains;
}

// The earliest burst of any chain leaves next. The train is sent once that choice depends on an answer, and before any
// other process runs.
Picoseconds TrafficPlayer::play_moves(const std::vector<Move>& moves, Picoseconds start) {
  const std::span<Chain> chains = begin_chains(moves, start);
  for (Picoseconds present = now();;) {
    Chain* first = nullptr;
    Picoseconds time = Chain::kDone;
    bool needs_answer = train_length_ == kLongestTrain;
    for (Chain& chain : chains) {
      const Picoseconds next = chain.next_time(present);
      needs_answer = needs_answer || next == kUnanswered;
      if (next < time) std::tie(first, time) = std::pair{&chain, next};
    }
    if (first == nullptr) break;
    if (needs_answer) {
      send_train();
      continue;
    }
    if (is_ahead(time, present)) {
      send_train();
      sc_core::wait(delay_until(time));
      present = time;
    }
    issue_burst(*first, time);
  }
  send_train();
  Picoseconds end = start;
  for (const Chain& chain : chains) end = std::max(end, chain.answered);
  return end;
}

}  // namespace fsim
