// Follows the Hardware's plan through the record of a block, and writes the block's timing program.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "model/arbitration.h"
#include "model/call_writer.h"
#include "model/limits.h"
#include "model/pieces.h"

namespace fsim {

class Replay {
 public:
  // The first on-chip accesses that a body made: a sample to choose layouts by.
  struct Sample {
    const LaneMap* map = nullptr;
    std::vector<Instance> instances;
  };
  struct Stray {
    const Step* step;
    StrayAccess access;
  };

  // With `traced`, each call gets its Work.
  Replay(const Hardware& hardware, const Profile& profile, const Tool& tool, const Limits& limits, bool traced = false);

  // Adds `weight` such blocks to the totals.
  BlockProgram run(const BlockRecord& record, Totals& totals, std::int64_t weight);

  [[nodiscard]] const MaskTable& masks() const { return masks_; }
  [[nodiscard]] const std::map<BodyId, Sample>& samples() const { return samples_; }
  [[nodiscard]] const std::map<SiteId, Stray>& strays() const { return strays_; }
  [[nodiscard]] const std::map<MemoryId, Meeting>& meetings() const { return meetings_; }
  // Roughly, of all the programs so far.
  [[nodiscard]] std::int64_t bytes_made() const {
    return program_bytes_ + (pieces_.made() * std::int64_t{sizeof(Piece)});
  }

 private:
  struct Cursors {
    Series::Cursor outcomes;
    Series::Cursor bases;
  };
  // The accesses of the pass that is running.
  struct Pending {
    BodyId body = kNone;
    std::vector<Instance> on_chip;
    std::vector<Phase::Access> off_chip;
  };

  void follow(const Steps& steps);
  MaskId read_mask(SiteId site);
  void fill(const Step& step);
  void measure(const Step& step);
  void loop(const Step& step);
  void exit(const Step& step);
  void access(const Step& step);
  void direct_access(const Instance& instance, const Operation& operation);
  void pass(const Step& step);
  void stage(const Step& step);
  void transfer(int index);
  void close_transfers(TaskId task);
  void add_phase(TaskId task, const Step& step, MaskId mask, Cycles cycles, std::vector<Phase::Access> accesses);
  Cycles collide(BodyId body, const std::vector<Instance>& instances);
  void count_body(BodyId body, std::int64_t runs, Cycles cycles, Cycles lost);
  Work& work_of(BodyId body);
  std::int64_t count(const Step& step, MaskId mask);
  [[nodiscard]] const LaneMap& lane_map() const { return hardware_.lane_maps[stage_->lane_map]; }
  [[nodiscard]] TaskId thread_task() const { return hardware_.bodies[stage_->bodies.front()].task; }
  [[nodiscard]] bool skips_threads() const { return in_thread_loop_ && stage_->idle; }

  const Hardware& hardware_;
  const Profile& profile_;
  const Tool& tool_;
  const Limits& limits_;
  bool traced_;
  MaskTable masks_;
  PieceMaker pieces_;
  std::unordered_map<std::uint64_t, Collisions> collisions_;
  std::map<BodyId, Sample> samples_;
  std::map<SiteId, Stray> strays_;
  std::map<MemoryId, Meeting> meetings_;
  std::set<std::uint64_t> checked_for_strays_;
  std::uint64_t trips_ = 0;
  std::int64_t program_bytes_ = 0;

  // Of the block being followed.
  Totals* totals_ = nullptr;
  std::int64_t weight_ = 0;
  CallWriter* writer_ = nullptr;
  std::vector<Cursors> cursors_;
  std::vector<MaskId> active_;  // by nested branch and loop
  std::size_t loop_level_ = 0;
  const Stage* stage_ = nullptr;
  bool in_thread_loop_ = false;
  bool in_task_ = false;
  Cycles thread_loop_start_ = 0;  // within its call
  std::vector<Phase> thread_major_phases_;
  Pending pending_;
  std::vector<Instance> off_chip_side_;  // by transfer
  std::vector<Instance> on_chip_side_;
};

}  // namespace fsim
