#include "sim/traffic.h"

#include <algorithm>

namespace fsim {

AxiPort& TrafficPlayer::port_of(const Traffic& traffic) const {
  return *ports_[platform_.hardware.memories[traffic.buffer].port];
}

std::uint64_t TrafficPlayer::origin_of(const Traffic& traffic) const {
  const Profile& profile = platform_.profile;
  const std::int64_t origin = traffic.site == kNone ? block_ / volume(profile.launch.grid) * profile.chunk_bytes
                                                    : profile.origins[traffic.site][block_];
  return static_cast<std::uint64_t>(origin) + traffic.base;
}

// A read out of bounds may go anywhere, but stays in its buffer's channel.
std::uint64_t TrafficPlayer::address_of(const Traffic& traffic, std::uint64_t offset) const {
  constexpr std::uint64_t kWithinChannel = (std::uint64_t{1} << kChannelShift) - 1;
  const std::uint64_t buffer = platform_.buffer_addresses[traffic.buffer];
  return (buffer & ~kWithinChannel) | ((buffer + offset) & kWithinChannel);
}

// A process may run a little ahead of the others, which saves most switches and still interleaves the cores finely.
void TrafficPlayer::keep_pace(Picoseconds time) {
  constexpr Cycles kQuantum = 16;
  if (++sent_ % 65536 == 0) platform_.limits.check_time("of simulation");
  if (time - now() > kQuantum * platform_.clock) sc_core::wait(delay_until(time));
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
  keep_pace(due + stall_);
  const DataWindow data = port.send(address_of(traffic, offset), bytes, traffic.writes, time, activity_);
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
      chain.piece = 0;
      chain.origin = origin_of(move.traffic);
      begin_request(chain, time);
      return;
    }
    time += (move.cycles + move.bank_stall) * platform_.clock;
  }
  chain.answered = time;
}

std::pair<std::uint64_t, std::int64_t> TrafficPlayer::next_burst(const Chain& chain) const {
  const Traffic& traffic = chain.moves[chain.move]->traffic;
  const Piece& piece = traffic.pieces->all[chain.piece];
  const std::uint64_t address = address_of(traffic, chain.origin + piece.offset + chain.sent);
  return {address, chain.port->burst_bytes(address, piece.bytes - chain.sent, traffic.writes)};
}

double TrafficPlayer::on_chip_time(const Move& move, std::int64_t bytes) const {
  return static_cast<double>((move.cycles + move.bank_stall) * platform_.clock) * static_cast<double>(bytes) /
         static_cast<double>(move.traffic.pieces->bytes);
}

// A write burst leaves only when all its data is in the adapter.
Picoseconds TrafficPlayer::next_time(const Chain& chain) const {
  const Move& move = *chain.moves[chain.move];
  const Picoseconds time = std::max({chain.request_at, chain.port->ready(move.traffic.writes), now()});
  if (move.traffic.writes) return std::max(time, nearest(chain.on_chip + on_chip_time(move, next_burst(chain).second)));
  return std::max(time, chain.buffer.next_free());
}

void TrafficPlayer::send_burst(Chain& chain, Picoseconds time) {
  const Move& move = *chain.moves[chain.move];
  const Traffic& traffic = move.traffic;
  const auto [address, bytes] = next_burst(chain);
  const DataWindow data = chain.port->send(address, bytes, traffic.writes, time, activity_);
  chain.answered = std::max(chain.answered, data.last);
  if (traffic.writes) {
    chain.on_chip += on_chip_time(move, bytes);
  } else {
    chain.on_chip = std::max(std::max(chain.on_chip, static_cast<double>(data.first)) + on_chip_time(move, bytes),
                             static_cast<double>(data.last));
    chain.buffer.take_until(nearest(chain.on_chip));
  }
  chain.sent += bytes;
  if (chain.sent < traffic.pieces->all[chain.piece].bytes) return;
  chain.sent = 0;
  const Picoseconds end =
      std::max(chain.answered, nearest(chain.on_chip) + (traffic.writes ? traffic.latency * platform_.clock : 0));
  if (++chain.piece == traffic.pieces->all.size()) {
    ++chain.move;
    begin_move(chain, end);
  } else if (move.row_by_row) {
    begin_request(chain, end);
  }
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

Picoseconds TrafficPlayer::play_moves(const std::vector<Move>& moves, Picoseconds start) {
  const std::span<Chain> chains = begin_chains(moves, start);
  while (true) {
    Chain* first = nullptr;
    Picoseconds time = 0;
    for (Chain& chain : chains) {
      if (chain.move == chain.moves.size()) continue;
      const Picoseconds next = next_time(chain);
      if (first == nullptr || next < time) std::tie(first, time) = std::pair{&chain, next};
    }
    if (first == nullptr) break;
    keep_pace(time);
    send_burst(*first, time);
  }
  Picoseconds end = start;
  for (const Chain& chain : chains) end = std::max(end, chain.answered);
  return end;
}

}  // namespace fsim
