// The levels of detail of a track. Each is its events merged at a grain, and packed into tiles that unpack quickly.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "report/trace/database.h"
#include "report/trace/trace_reader.h"

namespace fsim::trace {

// Joins the spans that are shorter than a grain and begin in the same one. Grains count from cycle 0, so that a picture
// does not flicker as it pans.
class Merger {
 public:
  Merger(double grain, std::vector<Span>& merged) : grain_(grain), merged_(merged) {}

  // Of `merged`, only the last span may still grow.
  void add(const Span& span);
  void finish();

 private:
  double grain_;
  std::vector<Span>& merged_;
  double open_until_ = -1;
};

struct Tile {
  Cycles start = 0;
  std::vector<std::uint8_t> data;
};

struct Level {
  Cycles grain = 1;
  std::vector<Tile> tiles;
};

// Up to the grain of the next level, each has at most about two spans in a grain. The first has the events as they are.
class LevelMaker {
 public:
  void add(const Span& span);
  std::vector<Level> finish() &&;

 private:
  void seal();

  Level level_;
  std::vector<Cycles> starts_;
  Totals so_far_;
  Cycles end_ = 0;
};

// What a sound tile stays within.
struct Bounds {
  Cycles cycles = std::numeric_limits<Cycles>::max();
  int labels = std::numeric_limits<int>::max();
};

class TileReader {
 public:
  TileReader(Bytes data, Cycles start, const Bounds& bounds);

  // Of the spans of all earlier tiles.
  [[nodiscard]] const Totals& before() const { return before_; }
  // False at the end, and where the tile is damaged.
  bool next(Span& span);
  [[nodiscard]] bool damaged() const { return damaged_; }

 private:
  std::int64_t number();
  void read_shares(Shares& shares);

  const std::uint8_t* at_ = nullptr;
  const std::uint8_t* end_ = nullptr;
  Bounds bounds_;
  Cycles time_;
  Totals before_;
  bool damaged_ = false;
};

}  // namespace fsim::trace
