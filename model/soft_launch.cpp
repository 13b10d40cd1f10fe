#include "model/soft_launch.h"

#include <algorithm>
#include <map>
#include <utility>

namespace fsim {
namespace {

// What the threads of a mask do at one place in the code.
struct Event {
  MaskId mask = MaskTable::kEmpty;
  Cycles cycles = 0;
  const SoftStep* access = nullptr;
  const Pattern* pattern = nullptr;
  std::int64_t base = 0;
  std::int64_t words = 0;
};

// The record has the threads in lockstep. This holds back its events until a cut, and then goes through them for one
// thread after another.
class TraceWriter {
 public:
  TraceWriter(const MaskTable& masks, std::int64_t most_accesses, const Limits& limits)
      : masks_(masks), most_accesses_(most_accesses), limits_(limits) {}

  [[nodiscard]] bool is_full() const { return std::ssize(trace_.accesses) + held_accesses_ >= most_accesses_; }
  void work_once(Cycles cycles) { trace_.after += cycles; }
  void work(MaskId mask, Cycles cycles) { since_access_[mask] += cycles; }

  void access(const Event& event) {
    hold_work();
    events_.push_back(event);
    held_accesses_ += event.words;
    check_size();
  }

  void cut() {
    hold_work();
    const int threads = count_of(masks_[MaskTable::kFull]);
    for (int thread = 0; thread < threads && std::ssize(trace_.accesses) < most_accesses_; ++thread) {
      for (Event& event : events_) {
        if (masks_[event.mask][thread] != 0) play(event, thread);
      }
      check_size();
    }
    events_.clear();
    held_accesses_ = 0;
  }

  SoftTrace finish() {
    cut();
    return std::move(trace_);
  }

 private:
  void hold_work() {
    for (const auto& [mask, cycles] : since_access_) events_.push_back({mask, cycles});
    since_access_.clear();
  }

  void play(Event& event, int thread) {
    trace_.after += event.cycles;
    if (event.access == nullptr) return;
    // Unsigned, because a read out of bounds may be anywhere.
    const std::uint64_t first = static_cast<std::uint64_t>(event.base) + (*event.pattern)[thread];
    for (std::int64_t word = 0; word < event.words; ++word) {
      trace_.accesses.push_back({std::exchange(trace_.after, 0) + event.access->cycles,
                                 static_cast<std::int64_t>(first + (word * SoftCore::kWordBytes)), event.access->site,
                                 event.access->writes});
    }
    if (event.access->once) event.mask = MaskTable::kEmpty;
  }

  // A growing vector briefly takes three times its size.
  void check_size() const {
    const std::size_t bytes = (events_.size() * sizeof(Event)) + (trace_.accesses.size() * sizeof(SoftTrace::Access));
    if (std::cmp_greater(bytes, limits_.memory_bytes() / 3))
      throw limits_.memory_error(limits_.kernel, "the list of one block's accesses");
  }

  const MaskTable& masks_;
  std::int64_t most_accesses_;
  const Limits& limits_;
  std::map<MaskId, Cycles> since_access_;
  std::vector<Event> events_;
  std::int64_t held_accesses_ = 0;  // at the least
  SoftTrace trace_;
};

// Follows the record of a block through the code, and counts its work.
class Follower {
 public:
  Follower(const SoftCode& code, const Profile& profile, MaskTable& masks, std::vector<int>& threads,
           const Limits& limits, TraceWriter* writer)
      : code_(code), profile_(profile), masks_(masks), threads_(threads), limits_(limits), writer_(writer) {}

  SoftWork run(const BlockRecord& record) {
    for (const SiteRecord& site : record.sites) {
      outcomes_.emplace_back(site.outcomes);
      bases_.emplace_back(site.bases);
    }
    follow(code_.steps);
    for (SiteId site = 0; site < count_of(code_.buffer_of) && writer_ == nullptr; ++site) {
      if (code_.buffer_of[site] != kNone && !outcomes_[site].done())
        throw Error(ExitCode::Internal, "internal", {}, "the software skips something that the kernel did");
    }
    return work_;
  }

 private:
  [[nodiscard]] bool goes_on() const {
    return active_.back() != MaskTable::kEmpty && (writer_ == nullptr || !writer_->is_full());
  }

  std::int64_t next_outcome(SiteId site) {
    if (outcomes_[site].done())
      throw Error(ExitCode::Internal, "internal", {}, "the software does something that the kernel did not");
    return outcomes_[site].next();
  }

  MaskId takers(const SoftStep& step) {
    const std::int64_t outcome = next_outcome(step.site);
    return outcome == SiteRecord::kEveryActiveThread ? active_.back() : static_cast<MaskId>(outcome);
  }

  // The first thing that is done for each thread opens the loop over them.
  std::int64_t times(const SoftStep& step) {
    if (step.once) return 1;
    const MaskId mask = active_.back();
    if (mask >= count_of(threads_)) threads_.resize(mask + 1);
    if (threads_[mask] == 0) threads_[mask] = static_cast<int>(std::ranges::count(masks_[mask], 1));
    if (!std::exchange(in_thread_loop_, true)) work({.cycles = code_.thread_loop});
    return threads_[mask];
  }

  void work(const SoftStep& step) {
    const std::int64_t count = times(step);
    work_.cycles += step.cycles * count;
    if (writer_ != nullptr && step.once) writer_->work_once(step.cycles);
    if (writer_ != nullptr && !step.once) writer_->work(active_.back(), step.cycles);
  }

  void access(const SoftStep& step) {
    const Pattern& pattern = profile_.patterns[next_outcome(step.site)];
    const std::int64_t base = bases_[step.site].next();
    const std::int64_t elements = step.kind == SoftStep::Kind::Copy ? bases_[step.site + 1].next() : 1;
    const std::int64_t words = ceil_div(std::max<std::int64_t>(elements, 0) * step.bytes, SoftCore::kWordBytes);
    const std::int64_t all = words * times(step);
    work_ = {work_.cycles + (all * step.cycles), work_.accesses + all};
    if (writer_ != nullptr) writer_->access({active_.back(), 0, &step, &pattern, base, words});
  }

  void loop(const SoftStep& step) {
    const std::size_t outer = std::exchange(loop_level_, active_.size());
    for (active_.push_back(active_.back()); goes_on(); follow(step.body)) {
      if (++trips_ % 4096 == 0) limits_.check_time("of following the kernel as software");
    }
    active_.pop_back();
    loop_level_ = outer;
  }

  void leave_loop(MaskId leaving) {
    for (std::size_t level = loop_level_; level < active_.size() && leaving != MaskTable::kEmpty; ++level)
      active_[level] = masks_.without(active_[level], leaving);
  }

  void follow(const SoftSteps& steps) {
    for (auto step = steps.begin(); step != steps.end() && goes_on(); ++step) {
      switch (step->kind) {
        case SoftStep::Kind::Work: work(*step); break;
        case SoftStep::Kind::Access:
        case SoftStep::Kind::Copy: access(*step); break;
        case SoftStep::Kind::Loop: loop(*step); break;
        case SoftStep::Kind::Exit: leave_loop(takers(*step)); break;
        case SoftStep::Kind::Branch:
          active_.push_back(takers(*step));
          follow(step->body);
          active_.pop_back();
          break;
        case SoftStep::Kind::Cut:
          in_thread_loop_ = false;
          if (writer_ != nullptr) writer_->cut();
          break;
      }
    }
  }

  const SoftCode& code_;
  const Profile& profile_;
  MaskTable& masks_;
  std::vector<int>& threads_;
  const Limits& limits_;
  TraceWriter* writer_;  // null if only the counts are wanted
  std::vector<Series::Cursor> outcomes_;
  std::vector<Series::Cursor> bases_;
  std::vector<MaskId> active_{MaskTable::kFull};
  std::size_t loop_level_ = 0;
  bool in_thread_loop_ = false;
  std::int64_t trips_ = 0;
  SoftWork work_;
};

}  // namespace

SoftLaunch::SoftLaunch(const SoftCode& code, const Profile& profile, const Limits& limits)
    : code_(code), profile_(profile), masks_(profile) {
  for (const BlockRecord& record : profile.records) {
    const SoftWork& work = work_.emplace_back(Follower(code, profile, masks_, threads_, limits, nullptr).run(record));
    total_ = {total_.cycles + (work.cycles * record.blocks), total_.accesses + (work.accesses * record.blocks)};
  }
}

SoftTrace SoftLaunch::trace(std::int64_t record, std::int64_t most_accesses, const Limits& limits) {
  TraceWriter writer(masks_, most_accesses, limits);
  Follower(code_, profile_, masks_, threads_, limits, &writer).run(profile_.records[record]);
  return writer.finish();
}

}  // namespace fsim
