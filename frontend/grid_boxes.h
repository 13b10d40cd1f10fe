// Cuts a grid into boxes whose blocks are proved to share a record, by the argument in model/linearity.h.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "frontend/block_prober.h"

namespace fsim {

struct Box {
  // The origin of a global access, which is linear on the box.
  struct Origin {
    SiteId site = kNone;
    std::int64_t first = 0;
    Dim3 step{};
  };
  Dim3 first{};
  Dim3 last{};
  bool alike = false;  // otherwise nothing is known, and each block must run
  std::vector<Origin> origins;
  int record = kNone;  // for the caller to set, once it has recorded one of the blocks

  // For the row of blocks that begins at `block`.
  [[nodiscard]] std::vector<OriginRun> origins_from(const Dim3& block) const;
};

class GridBoxes {
 public:
  // A box is proved only along the dimensions in `spans`.
  GridBoxes(const Dim3& grid, const std::array<bool, 3>& spans, BlockProber& prober);

  // Boxes are cut only when asked for, so a launch that fails early costs little.
  Box& around(const Dim3& block);

 private:
  struct Part {
    Box box;
    bool examined = false;
    int dim = kNone;       // along which it is cut, if it is
    std::int64_t cut = 0;  // the first index of its upper part
    int lower = kNone;     // the upper part follows it
  };

  void examine(Part& part);
  void cut(Part& part, int dim, std::int64_t at);
  std::int64_t find_cut(const Dim3& corner, int dim, std::int64_t last);
  bool find_origins(Box& box);

  std::array<bool, 3> spans_;
  BlockProber& prober_;
  std::deque<Part> parts_;  // a tree, whose root is the grid
};

}  // namespace fsim
