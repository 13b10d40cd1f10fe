#include "frontend/grid_boxes.h"

#include <algorithm>
#include <cstdlib>

namespace fsim {
namespace {

Dim3 moved(Dim3 block, int dim, std::int64_t index) {
  block.at(dim) = index;
  return block;
}

std::int64_t extent(const Box& box, int dim) { return box.last.at(dim) - box.first.at(dim) + 1; }

std::vector<Dim3> corners_of(const Box& box) {
  std::vector<Dim3> corners{box.first};
  for (int dim = 0; dim < 3; ++dim) {
    const int known = extent(box, dim) > 1 ? count_of(corners) : 0;
    for (int corner = 0; corner < known; ++corner) corners.push_back(moved(corners[corner], dim, box.last.at(dim)));
  }
  return corners;
}

}  // namespace

std::vector<OriginRun> Box::origins_from(const Dim3& block) const {
  std::vector<OriginRun> runs;
  for (const Origin& origin : origins) {
    auto start = static_cast<std::uint64_t>(origin.first);
    for (int dim = 0; dim < 3; ++dim)
      start += static_cast<std::uint64_t>(origin.step.at(dim)) * (block.at(dim) - first.at(dim));
    runs.push_back({origin.site, start, static_cast<std::uint64_t>(origin.step[0])});
  }
  return runs;
}

GridBoxes::GridBoxes(const Dim3& grid, const std::array<bool, 3>& spans, BlockProber& prober)
    : spans_(spans), prober_(prober), parts_{{.box = {.last = {grid[0] - 1, grid[1] - 1, grid[2] - 1}}}} {}

Box& GridBoxes::around(const Dim3& block) {
  for (int index = 0;;) {
    Part& part = parts_[index];
    if (!std::exchange(part.examined, true)) examine(part);
    if (part.dim == kNone) return part.box;
    index = part.lower + (block.at(part.dim) >= part.cut ? 1 : 0);
  }
}

void GridBoxes::examine(Part& part) {
  Box& box = part.box;
  const std::vector<Dim3> corners = corners_of(box);
  // A proof runs the corners, and one block more for the record.
  if (volume({extent(box, 0), extent(box, 1), extent(box, 2)}) <= std::ssize(corners) + 1 || prober_.exhausted())
    return;
  for (int dim = 2; dim >= 0; --dim) {
    if (spans_.at(dim) || extent(box, dim) == 1) continue;
    cut(part, dim, box.first.at(dim) + (extent(box, dim) / 2));
    return;
  }
  // The longest edge that has unlike ends is cut, so that a strip of odd blocks does not shred the rest.
  int longest = kNone;
  Dim3 start{};
  for (int dim = 2; dim >= 0; --dim) {
    if (extent(box, dim) == 1 || (longest != kNone && extent(box, dim) <= extent(box, longest))) continue;
    const auto unlike = std::ranges::find_if(corners, [&](const Dim3& corner) {
      return corner.at(dim) == box.first.at(dim) &&
             !prober_.probe(corner).agrees_with(prober_.probe(moved(corner, dim, box.last.at(dim))));
    });
    if (unlike != corners.end()) std::tie(longest, start) = std::pair{dim, *unlike};
  }
  if (longest == kNone) {
    box.alike = find_origins(box);
  } else {
    cut(part, longest, find_cut(start, longest, box.last.at(longest)));
  }
}

void GridBoxes::cut(Part& part, int dim, std::int64_t at) {
  part.dim = dim;
  part.cut = at;
  part.lower = count_of(parts_);
  parts_.push_back({.box = {part.box.first, moved(part.box.last, dim, at - 1)}});
  parts_.push_back({.box = {moved(part.box.first, dim, at), part.box.last}});
}

// Where the blocks change along an edge whose ends are unlike. Any answer is safe, since each part needs its own proof.
std::int64_t GridBoxes::find_cut(const Dim3& corner, int dim, std::int64_t last) {
  const std::int64_t first = corner.at(dim);
  const std::int64_t middle = first + ((last - first + 1) / 2);
  const auto like_middle = [&](std::int64_t index) {
    return prober_.probe(moved(corner, dim, index)).agrees_with(prober_.probe(moved(corner, dim, middle)));
  };
  if (!like_middle(first) && !like_middle(last)) return like_middle(first + 1) ? first + 1 : middle;
  std::int64_t like = middle;
  std::int64_t unlike = like_middle(first) ? last : first;
  // Most often only the block at the end differs.
  for (std::int64_t guess = unlike + (unlike < like ? 1 : -1); std::abs(like - unlike) > 1; guess = (like + unlike) / 2)
    (like_middle(guess) ? like : unlike) = guess;
  return std::max(like, unlike);
}

// Fails for addresses so wild that their differences could have wrapped.
bool GridBoxes::find_origins(Box& box) {
  constexpr std::int64_t kWildest = std::int64_t{1} << 60;
  const auto wild = [](const auto& origin) { return origin && (*origin > kWildest || *origin < -kWildest); };
  for (const Dim3& corner : corners_of(box)) {
    if (std::ranges::any_of(prober_.probe(corner).origins, wild)) return false;
  }
  const Probe& first = prober_.probe(box.first);
  for (SiteId site = 0; site < count_of(first.origins); ++site) {
    if (!first.origins[site]) continue;
    Box::Origin& origin = box.origins.emplace_back(site, *first.origins[site]);
    for (int dim = 0; dim < 3; ++dim) {
      if (extent(box, dim) == 1) continue;
      const Probe& far = prober_.probe(moved(box.first, dim, box.last.at(dim)));
      origin.step.at(dim) = (*far.origins[site] - origin.first) / (extent(box, dim) - 1);
    }
  }
  return true;
}

}  // namespace fsim
