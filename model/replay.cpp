#include "model/replay.h"

#include <algorithm>
#include <numeric>

namespace fsim {
namespace {

std::uint64_t hash_of(std::uint64_t seed, const Instance& instance) {
  for (const std::int64_t part : {std::int64_t{instance.step->site}, std::int64_t{instance.mask},
                                  std::int64_t{instance.pattern}, instance.base}) {
    seed = hash_combine(seed, part);
  }
  return seed;
}

// Bounds the memory of a table that only saves work.
template <typename Table>
void forget_if_large(Table& table) {
  constexpr std::size_t kMostEntries = 1 << 16;
  if (table.size() >= kMostEntries) table.clear();
}

}  // namespace

Replay::Replay(const Hardware& hardware, const Profile& profile, const Tool& tool, const Limits& limits, bool traced)
    : hardware_(hardware),
      profile_(profile),
      tool_(tool),
      limits_(limits),
      traced_(traced),
      masks_(profile),
      pieces_(hardware, profile, masks_),
      off_chip_side_(hardware.transfers.size()),
      on_chip_side_(hardware.transfers.size()) {}

BlockProgram Replay::run(const BlockRecord& record, Totals& totals, std::int64_t weight) {
  CallWriter writer(hardware_, totals, weight);
  totals_ = &totals;
  weight_ = weight;
  writer_ = &writer;
  cursors_.clear();
  for (const SiteRecord& site : record.sites)
    cursors_.push_back({Series::Cursor(site.outcomes), Series::Cursor(site.bases)});
  active_ = {MaskTable::kFull};
  follow(hardware_.plan);
  writer_ = nullptr;
  if (!std::ranges::all_of(cursors_, [](const Cursors& site) { return site.outcomes.done(); })) {
    throw Error(ExitCode::Internal, "internal", {}, "the hardware skips something that the kernel did");
  }
  program_bytes_ += writer.bytes();
  return writer.finish();
}

void Replay::follow(const Steps& steps) {
  for (const Step& step : steps) {
    if (active_.back() == MaskTable::kEmpty) return;
    if (step.site != kNone && cursors_[step.site].outcomes.done()) {
      throw Error(ExitCode::Internal, "internal", {}, "the hardware does something that the kernel did not");
    }
    switch (step.kind) {
      case Step::Kind::Branch:
        active_.push_back(read_mask(step.site));
        follow(step.body);
        active_.pop_back();
        break;
      case Step::Kind::Loop: loop(step); break;
      case Step::Kind::Exit: exit(step); break;
      case Step::Kind::Access: access(step); break;
      case Step::Kind::Pass: pass(step); break;
      case Step::Kind::Stage: stage(step); break;
      case Step::Kind::Test: add_phase(step.index, step, active_.back(), 1, {}); break;
      case Step::Kind::Fill: fill(step); break;
      case Step::Kind::Measure: measure(step); break;
      case Step::Kind::Task:
        writer_->close(kControl);
        in_task_ = true;
        follow(step.body);
        in_task_ = false;
        writer_->close(step.index, false, true);
        break;
    }
  }
}

// Where each group of lanes runs a pipeline of its own, the next block has none to follow into.
void Replay::fill(const Step& step) {
  const Body& body = hardware_.bodies[step.index];
  const Cycles depth = std::max(body.length - 1 - body.ii, 0);
  const bool hidden = hardware_.overlaps_blocks && !stage_->thread_major && !skips_threads();
  if (hidden) writer_->open(body.task).drain += depth;
  add_phase(body.task, step, active_.back(), (hidden ? 0 : depth) + tool_.pipeline_overhead, {});
}

MaskId Replay::read_mask(SiteId site) {
  const std::int64_t outcome = cursors_[site].outcomes.next();
  return outcome == SiteRecord::kEveryActiveThread ? active_.back() : static_cast<MaskId>(outcome);
}

void Replay::measure(const Step& step) {
  const bool outer = std::exchange(in_thread_loop_, stage_ != nullptr);
  if (in_thread_loop_ && !outer) thread_loop_start_ = writer_->open(thread_task()).cycles;
  Totals::OfLoop& row = totals_->loops[step.index];
  const Cycles before = writer_->clock();
  if (!skips_threads()) row.entries += count(step, active_.back()) * weight_;
  follow(step.body);
  row.cycles += (writer_->clock() - before) * weight_;
  in_thread_loop_ = outer;
}

void Replay::loop(const Step& step) {
  const std::size_t outer = std::exchange(loop_level_, active_.size());
  active_.push_back(active_.back());
  while (active_.back() != MaskTable::kEmpty) {
    if (++trips_ % 1024 == 0) {
      limits_.check_time("of following the kernel's trips");
      // A growing vector briefly takes three times its size.
      const std::int64_t bytes =
          writer_->bytes() + std::int64_t{sizeof(Phase) + sizeof(Phase::Access)} * std::ssize(thread_major_phases_);
      if (bytes > limits_.memory_bytes() / 3) throw limits_.memory_error({}, "the timing program of one block");
    }
    follow(step.body);
  }
  active_.pop_back();
  loop_level_ = outer;
}

void Replay::exit(const Step& step) {
  const MaskId leaving = read_mask(step.site);
  if (leaving == MaskTable::kEmpty) return;
  for (std::size_t level = loop_level_; level < active_.size(); ++level)
    active_[level] = masks_.without(active_[level], leaving);
}

std::int64_t Replay::count(const Step& step, MaskId mask) {
  if (step.count == Step::Count::Times) return step.times;
  const MaskTable::Groups& groups = masks_.groups(mask, lane_map());
  return step.count == Step::Count::ActiveGroups ? groups.count : groups.threads;
}

void Replay::access(const Step& step) {
  Cursors& site = cursors_[step.site];
  Instance instance{&step, active_.back(), static_cast<int>(site.outcomes.next()), site.bases.next()};
  if (step.is_copy) {
    cursors_[step.site + 1].outcomes.next();
    instance.elements = cursors_[step.site + 1].bases.next();
  }
  const Memory& memory = hardware_.memories[step.memory];
  const bool global = memory.kind == Memory::Kind::Global;
  if (step.index != kNone) {
    (global ? off_chip_side_ : on_chip_side_)[step.index] = instance;
    return;
  }
  if (memory.lane_slice > 0 && lane_map().lanes > 1 && !strays_.contains(step.site)) {
    forget_if_large(checked_for_strays_);
    const bool unseen = checked_for_strays_.insert(hash_of(0, instance)).second;
    if (const auto stray = unseen ? find_stray_access(memory, lane_map(), instance, masks_, profile_) : std::nullopt) {
      strays_[step.site] = {&step, *stray};
    }
  }
  if (!global && !memory.arbitrated) return;
  const auto live = std::ranges::find_if(step.operations,
                                         [&](OperationId id) { return id != kNone && hardware_.operations[id].live; });
  if (live == step.operations.end()) return;
  const Operation& operation = hardware_.operations[*live];
  if (global) {
    direct_access(instance, operation);
  } else if (operation.body == pending_.body) {
    pending_.on_chip.push_back(instance);
  }
}

void Replay::direct_access(const Instance& instance, const Operation& operation) {
  const Body& body = hardware_.bodies[operation.body];
  const bool moved_out = operation.body != pending_.body;
  const bool has_unit = hardware_.has_units(operation.memory);
  if (has_unit && moved_out && operation.request_bytes == 0) return;
  const auto pieces = moved_out ? pieces_.once(instance, has_unit ? operation.request_bytes : operation.type.bytes())
                                : pieces_.singles(instance, lane_map(), !stage_->thread_major);
  // The answer is due in the access's last state, and a store's data leaves in its second.
  const bool writes = operation.code == Opcode::Store;
  const Cycles allowed = operation.unit.latency + (has_unit ? 1 : writes ? -1 : 0);
  Phase::Access made{{operation.memory, instance.step->site, writes, instance.base, pieces, allowed},
                     body.pipelined ? 0 : operation.start};
  writer_->count_traffic(body.task, made.traffic);
  if (moved_out) {
    const Cycles before_stage = body.task == thread_task() ? thread_loop_start_ : writer_->open(body.task).cycles;
    writer_->add_run(body.task,
                     {std::max<Cycles>(before_stage - body.length, 0), 1, {{0, nullptr, {std::move(made)}}}});
  } else {
    pending_.off_chip.push_back(std::move(made));
  }
}

// Charges `cycles` for each count of the step, and notes where in the call its off-chip accesses fall.
void Replay::add_phase(TaskId task, const Step& step, MaskId mask, Cycles cycles, std::vector<Phase::Access> accesses) {
  if (skips_threads()) return;
  const std::int64_t times = count(step, mask);
  const Cycles start = writer_->open(task).cycles;
  writer_->charge(task, cycles * times);
  if (!in_thread_loop_ || !stage_->reaches_off_chip) return;
  Phase phase{cycles, nullptr, std::move(accesses)};
  if (step.count != Step::Count::Times) {
    const MaskTable::Groups& groups = masks_.groups(mask, lane_map());
    phase.active = &groups.active;
    phase.cycles = cycles * times / groups.count;
  } else if (times != lane_map().groups) {
    return;
  }
  if (!stage_->thread_major) {
    if (!phase.accesses.empty()) writer_->add_run(task, {start, lane_map().groups, {std::move(phase)}});
    return;
  }
  std::vector<Phase>& phases = thread_major_phases_;
  if (phase.accesses.empty() && !phases.empty() && phases.back().active == phase.active) {
    phases.back().cycles += phase.cycles;
  } else {
    phases.push_back(std::move(phase));
  }
}

Work& Replay::work_of(BodyId body) {
  std::shared_ptr<Work>& work = writer_->open(hardware_.bodies[body].task).work;
  if (!work) work = std::make_shared<Work>();
  return *work;
}

void Replay::count_body(BodyId body, std::int64_t runs, Cycles cycles, Cycles lost) {
  Totals::OfBody& total = totals_->bodies[body];
  total = {total.runs + (runs * weight_), total.cycles + (cycles * weight_), total.lost + (lost * weight_)};
  if (traced_) work_of(body).add(body, {runs, cycles, lost});
}

// Returns the stall, and adds it to the totals.
Cycles Replay::collide(BodyId body, const std::vector<Instance>& instances) {
  if (instances.empty()) return 0;
  samples_.try_emplace(body, &lane_map(), instances);
  forget_if_large(collisions_);
  const auto [entry, fresh] =
      collisions_.try_emplace(std::accumulate(instances.begin(), instances.end(), hash_combine(0, body), hash_of));
  if (fresh)
    entry->second = arbitrate(hardware_, hardware_.bodies[body], lane_map(), instances, masks_, profile_, traced_);
  const auto& [stall, waited, banks, meetings] = entry->second;
  if (fresh) meetings_.insert(meetings.begin(), meetings.end());
  for (const auto& [bank, use] : banks) work_of(body).arbitrated[bank].add(use);
  const auto all_waited = static_cast<double>(std::reduce(waited.begin(), waited.end()));
  for (int i = 0; i < count_of(instances); ++i) {
    if (waited[i] == 0) continue;
    Totals::Conflicts& conflicts = totals_->collisions[std::ranges::max(instances[i].step->operations)];
    conflicts.accesses += waited[i] * weight_;
    conflicts.stall_cycles += static_cast<double>(stall * weight_) * static_cast<double>(waited[i]) / all_waited;
  }
  return stall;
}

void Replay::pass(const Step& step) {
  const Body& body = hardware_.bodies[step.index];
  const MaskId mask = active_.back();
  const std::int64_t times = count(step, mask);
  pending_.body = step.index;
  pending_.on_chip.clear();
  pending_.off_chip.clear();
  follow(step.body);
  if (skips_threads()) return;
  add_phase(body.task, step, mask, body.cycles(), std::move(pending_.off_chip));
  writer_->use(body);
  Call& call = writer_->open(body.task);
  call.bank_stall += collide(step.index, pending_.on_chip);
  const bool by_group = in_thread_loop_ && step.count != Step::Count::ActiveThreads && times <= lane_map().groups;
  const double busy =
      by_group ? std::min<double>(times, masks_.groups(mask, lane_map()).threads / static_cast<double>(body.lanes))
               : times;
  call.dsp_work += busy * static_cast<double>(body.dsp);
  count_body(step.index, times, times * body.cycles(), times * (body.cycles() - body.unhindered));
}

void Replay::transfer(int index) {
  const Transfer& described = hardware_.transfers[index];
  const Body& body = hardware_.bodies[described.body];
  const Instance outside = std::exchange(off_chip_side_[index], {});
  const Instance inside = std::exchange(on_chip_side_[index], {});
  if (outside.step == nullptr && inside.step == nullptr && !described.fills) return;
  // Guards are worked out for the whole before the pipeline starts, and in it for each line.
  const Cycles depth = std::int64_t{body.length} * (described.bounds > 0 ? 2 : 1);
  Move move{{described.buffer, kNone, described.writes, outside.base, std::make_shared<const Pieces>(),
             (described.writes ? 1 + tool_.write_response : tool_.read_request) + depth + tool_.pipeline_overhead},
            0,
            described.chain,
            described.row_by_row};
  if (outside.step != nullptr) {
    move.traffic.site = outside.step->site;
    move.traffic.pieces = pieces_.rows(outside, described);
  }
  // Each cycle moves the least of a beat, the lanes and what the banks' ports allow.
  const int beat = hardware_.ports[hardware_.memories[described.buffer].port].bytes;
  Cycles beats = 0;
  for (const Piece& piece : move.traffic.pieces->all) beats += ceil_div(piece.bytes, beat);
  std::int64_t trips =
      std::max(ceil_div(move.traffic.pieces->bytes, described.thread_bytes * body.lanes), move.traffic.pieces->trips);
  if (described.fills)
    trips = std::max(trips, volume(profile_.launch.block) / described.line * ceil_div(described.line, body.lanes));
  if (inside.step != nullptr) trips = std::max<std::int64_t>(trips, masks_.groups(inside.mask, lane_map()).count);
  move.cycles = std::max(beats, trips * body.ii);

  count_body(described.body, trips, move.cycles, move.cycles - std::max(beats, trips * body.unhindered));
  if (inside.step != nullptr && hardware_.memories[described.memory].arbitrated) {
    move.bank_stall = std::max<Cycles>((trips * body.ii) + collide(described.body, {inside}) - move.cycles, 0);
  }
  writer_->use(body);
  writer_->count_traffic(body.task, move.traffic);
  Call& call = writer_->open(body.task);
  call.shape = hash_combine(call.shape, move.bank_stall);
  call.dsp_work += static_cast<double>(body.dsp * std::ssize(move.traffic.pieces->all));
  call.moves.push_back(std::move(move));
}

// The task's time is that of its longest chain of transfers.
void Replay::close_transfers(TaskId task) {
  Call& call = writer_->open(task);
  std::map<int, Cycles> chains;
  Cycles longest = 0;
  for (const Move& move : call.moves) longest = std::max(longest, chains[move.chain] += move.scheduled());
  writer_->charge(task, longest - std::exchange(call.move_cycles, longest));
}

void Replay::stage(const Step& step) {
  stage_ = &hardware_.stages[step.index];
  follow(step.body);
  if (!thread_major_phases_.empty()) {
    writer_->add_run(thread_task(), {thread_loop_start_, lane_map().groups, std::exchange(thread_major_phases_, {})});
  }
  for (const int index : stage_->transfers) transfer(index);
  stage_ = nullptr;
  bool follows = false;
  for (TaskId task = 0; task < count_of(hardware_.tasks); ++task) {
    close_transfers(task);
    if (!in_task_) follows = (writer_->close(task, follows) && task != kControl) || follows;
  }
}

}  // namespace fsim
