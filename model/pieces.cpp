#include "model/pieces.h"

#include <algorithm>
#include <limits>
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
      return pieces;
    }
    // FCUDA copies a split array of one dimension bank by bank.
    const Memory& memory = hardware_.memories[transfer.memory];
    const int parts = memory.dims.size() == 1 && bytes % memory.layout.lane_banks == 0 ? memory.layout.lane_banks : 1;
    std::vector<Piece> split;
    for (const Piece& piece : pieces) {
      for (std::int64_t part = 0; part < parts; ++part)
        split.push_back({piece.offset + (part * bytes / parts), bytes / parts});
    }
    return split;
  });
}

}  // namespace fsim
