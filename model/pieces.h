// Turns the addresses of a block's threads into the pieces of memory that the hardware asks for.
#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "model/masks.h"
#include "model/timing_program.h"

namespace fsim {

class PieceMaker {
 public:
  PieceMaker(const Hardware& hardware, const Profile& profile, const MaskTable& masks)
      : hardware_(hardware), profile_(profile), masks_(masks) {}

  // One for each active lane, or for lanes that share the access. A load-store unit joins those that lie together,
  // and in a pipeline also those of successive groups.
  std::shared_ptr<const Pieces> singles(const Instance& instance, const LaneMap& map, bool pipelined);
  // The first active thread's, for an access that has moved out of the thread loop.
  std::shared_ptr<const Pieces> once(const Instance& instance, int bytes);
  // Rows from the first active thread to the last, joined where they touch. Rows that repeat an earlier one are read
  // once.
  std::shared_ptr<const Pieces> rows(const Instance& instance, const Transfer& transfer);

  // The pieces made so far, to bound what is kept.
  [[nodiscard]] std::int64_t made() const { return made_; }

 private:
  template <typename Make>
  std::shared_ptr<const Pieces> remembered(const Instance& instance, const Make& make, bool pipelined = false);
  [[nodiscard]] std::int64_t count_trips(const Instance& instance, const Transfer& transfer,
                                         const std::vector<Piece>& pieces) const;

  const Hardware& hardware_;
  const Profile& profile_;
  const MaskTable& masks_;
  std::map<std::tuple<const Step*, MaskId, int, std::int64_t>, std::shared_ptr<const Pieces>> known_;
  std::int64_t made_ = 0;
};

}  // namespace fsim
