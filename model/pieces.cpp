#include "model/pieces.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

#include "model/load_store_units.h"

namespace fsim {
namespace {

// A burst is read when the first of its groups asks, and written when the last has given its data.
std::vector<Piece> gather(const std::vector<Piece>& requests, const Port& port, bool writes, bool across_groups) {
  std::vector<Piece> bursts;
  for (auto request = requests.begin(); request != requests.end();) {
    Gathering burst(port, writes, request->offset, request->bytes);
    const int first = request->group;
    int last = first;
    for (++request; request != requests.end() && (across_groups || request->group == first); ++request) {
      if (!burst.take(request->offset, request->bytes, request->group != last)) break;
      last = request->group;
    }
    bursts.push_back({burst.start(), burst.bytes(), writes ? last : first});
  }
  return bursts;
}

}  // namespace

template <typename Make>
std::shared_ptr<const Pieces> PieceMaker::remembered(const Instance& instance, const Make& make, bool pipelined) {
  constexpr std::size_t kMostRemembered = 4096;
  if (known_.size() >= kMostRemembered) known_.clear();
  std::shared_ptr<const Pieces>& known = known_[{instance.step, instance.mask, instance.pattern, instance.elements}];
  if (!known) {
    Pieces pieces{make(masks_[instance.mask], profile_.patterns[instance.pattern])};
    for (const Piece& piece : pieces.all) pieces.bytes += piece.bytes;
    if (hardware_.has_units(instance.step->memory)) {
      const Port& port = hardware_.ports[hardware_.memories[instance.step->memory].port];
      const Operation& access = hardware_.operations[std::ranges::max(instance.step->operations)];
      if (!access.atomic) pieces.all = gather(pieces.all, port, access.writes(), pipelined);
    }
    made_ += std::ssize(pieces.all);
    known = std::make_shared<const Pieces>(std::move(pieces));
  }
  return known;
}

// The lanes of a trip are neighbours in one line. Where lines begin at different places in a beat, each takes a trip
// more, since the words of one trip may lie in two beats.
std::int64_t PieceMaker::count_trips(const Instance& instance, const Transfer& transfer,
                                     const std::vector<Piece>& pieces) const {
  const Mask& mask = masks_[instance.mask];
  const Pattern& pattern = profile_.patterns[instance.pattern];
  const std::int64_t line = pieces.size() > 1 ? std::min(transfer.line, profile_.launch.block[0]) : transfer.line;
  const std::int64_t lanes = hardware_.bodies[transfer.body].lanes;
  const std::int64_t beat = hardware_.ports[hardware_.memories[transfer.buffer].port].bytes;
  std::map<std::int64_t, std::int64_t> trips;  // by the address of a line's first thread
  std::int64_t start = 0;
  for (int thread = 0, first = kNone, last = kNone; thread < count_of(mask); ++thread) {
    if (mask[thread] == 0) continue;
    const bool same_line = last != kNone && thread / line == last / line;
    if (!same_line || pattern[thread] - pattern[last] != (thread - last) * transfer.thread_bytes) {
      first = thread;
      start = same_line ? thread : thread - (thread % line);
    }
    trips[pattern[first] - ((first - start) * transfer.thread_bytes)] =
        ((thread - start) / lanes) - ((first - start) / lanes) + 1;
    last = thread;
  }
  std::int64_t all = 0;
  std::int64_t alignment = beat;
  for (const auto& [address, count] : trips) {
    all += count;
    alignment = std::gcd(alignment, address - trips.begin()->first);
  }
  const bool straddles =
      lanes > 1 && alignment < beat && alignment % std::min(lanes * transfer.thread_bytes, beat) != 0;
  return all + (straddles ? std::ssize(trips) : 0);
}

std::shared_ptr<const Pieces> PieceMaker::singles(const Instance& instance, const LaneMap& map, bool pipelined) {
  return remembered(
      instance,
      [&](const Mask& mask, const Pattern& pattern) {
        std::vector<Piece> pieces;
        std::set<std::pair<int, OperationId>> asked;
        const bool has_units = hardware_.has_units(instance.step->memory);
        for (int thread = 0; thread < count_of(mask); ++thread) {
          const OperationId id = instance.step->operation_of(map.lane[thread]);
          if (mask[thread] == 0 || id == kNone || !hardware_.operations[id].live) continue;
          const Operation& access = hardware_.operations[id];
          if (map.lanes > 1 && access.lane == kNone && !asked.emplace(map.group[thread], id).second) continue;
          const int bytes = has_units ? access.request_bytes : access.type.bytes();
          if (bytes > 0) pieces.push_back({pattern[thread], bytes, map.group[thread]});
        }
        if (hardware_.fcuda) std::ranges::stable_sort(pieces, {}, &Piece::group);
        return pieces;
      },
      pipelined);
}

std::shared_ptr<const Pieces> PieceMaker::once(const Instance& instance, int bytes) {
  return remembered(instance, [&](const Mask& mask, const Pattern& pattern) {
    return std::vector<Piece>{{pattern[std::ranges::find(mask, 1) - mask.begin()], bytes}};
  });
}

std::shared_ptr<const Pieces> PieceMaker::rows(const Instance& instance, const Transfer& transfer) {
  return remembered(instance, [&](const Mask& mask, const Pattern& pattern) {
    const auto bytes = static_cast<int>(
        std::clamp<std::int64_t>(instance.elements * transfer.thread_bytes, 0, std::numeric_limits<int>::max()));
    const std::int64_t width = profile_.launch.block[0];
    std::vector<Piece> pieces;
    int last = 0;
    for (int thread = 0; thread < count_of(mask) && bytes > 0; ++thread) {
      if (mask[thread] == 0) continue;
      const bool same_row = thread / width == last / width;
      const std::int64_t gap = pieces.empty() ? -1 : pattern[thread] - pattern[last] - bytes;
      const bool joins = (gap == 0 && (same_row || !transfer.row_by_row)) ||
                         (same_row && gap == std::int64_t{thread - last - 1} * bytes);
      if (joins && !pieces.empty() && !instance.step->is_copy) {
        pieces.back().bytes += static_cast<int>(gap) + bytes;
      } else {
        pieces.push_back({pattern[thread], bytes});
      }
      last = thread;
    }
    if (!instance.step->is_copy) {
      std::set<std::pair<std::int64_t, int>> seen;
      std::erase_if(pieces, [&](const Piece& piece) { return !seen.emplace(piece.offset, piece.bytes).second; });
      const std::int64_t trips = count_trips(instance, transfer, pieces);
      return Pieces{.all = std::move(pieces), .trips = trips};
    }
    // FCUDA copies a split array of one dimension bank by bank.
    const Memory& memory = hardware_.memories[transfer.memory];
    const int parts = memory.dims.size() == 1 && bytes % memory.layout.lane_banks == 0 ? memory.layout.lane_banks : 1;
    std::vector<Piece> split;
    for (const Piece& piece : pieces) {
      for (std::int64_t part = 0; part < parts; ++part)
        split.push_back({piece.offset + (part * bytes / parts), bytes / parts});
    }
    return Pieces{std::move(split)};
  });
}

}  // namespace fsim
