#include "frontend/runtime.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace fsim {

Runtime::Runtime(const Kernel& kernel, Frame& frame, int depths, std::int64_t threads, Recorder& recorder,
                 const Limits& limits, Warnings& warnings)
    : kernel_(kernel),
      frame_(frame),
      threads_(threads),
      recorder_(recorder),
      limits_(limits),
      warnings_(warnings),
      masks_(depths),
      missed_(threads),
      warned_(kernel.ops.size()) {
  std::fill_n(masks_[0].active.begin(), threads, 1);
  masks_[0].end = threads;
  frame.runtime = this;
  frame.masks = masks_.data();
}

void Runtime::begin_block() {
  if (any_missed_) std::ranges::fill(missed_, nullptr);
  any_missed_ = false;
  recorder_.begin_block();
}

void Runtime::end_block() {
  if (frame_.stop == 0) {
    recorder_.end_block();
    return;
  }
  if (error_) throw Error(*error_);
  const bool in_loop = longest_loop_ != kNone;
  const Location where = kernel_.locate(in_loop ? kernel_.loops[longest_loop_].position : kernel_.position);
  if (out_of_memory_)
    throw limits_.memory_error(where, in_loop ? "the record of this loop" : "the record of this launch");
  throw limits_.time_error(
      where, in_loop ? fmt::format("in {}, at trip {} of this loop", who(kNone), longest_trips_) : "in " + who(kNone));
}

void Runtime::count_entry() {
  constexpr std::uint64_t kEntriesBetweenChecks = 1U << 14U;
  // A growing vector briefly takes three times its size.
  if (++entries_ % kEntriesBetweenChecks == 0 && recorder_.bytes() > limits_.memory_bytes() / 3) {
    out_of_memory_ = true;
    frame_.stop = 1;
  }
}

void Runtime::find_span(MaskLevel& level) const {
  const std::uint8_t* all = level.active.data();
  const auto* first = static_cast<const std::uint8_t*>(std::memchr(all, 1, threads_));
  level.begin = first == nullptr ? 0 : first - all;
  level.end = first == nullptr ? 0 : static_cast<const std::uint8_t*>(memrchr(all, 1, threads_)) - all + 1;
}

void Runtime::select(std::int64_t site, const MaskLevel& from, const std::uint8_t* taken, MaskLevel& into) {
  const std::int64_t threads = threads_;
  for (std::int64_t thread = 0; thread < threads; ++thread) into.active[thread] = from.active[thread] & taken[thread];
  find_span(into);
  if (into.end == 0) {
    recorder_.outcome(static_cast<SiteId>(site), SiteRecord::kNoThread);
  } else if (std::memcmp(into.active.data(), from.active.data(), threads) == 0) {
    recorder_.outcome(static_cast<SiteId>(site), SiteRecord::kEveryActiveThread);
  } else {
    recorder_.mask(static_cast<SiteId>(site), into.active.data());
  }
  count_entry();
}

void Runtime::uniform_branch(Runtime* self, std::int64_t site, std::int64_t taken) {
  self->recorder_.outcome(static_cast<SiteId>(site), taken);
  self->count_entry();
}

void Runtime::enter_if(Runtime* self, std::int64_t site, std::int64_t depth, const std::uint8_t* taken) {
  self->select(site, self->masks_[depth], taken, self->masks_[depth + 1]);
}

void Runtime::enter_loop(Runtime* self, std::int64_t depth) { self->masks_[depth + 1] = self->masks_[depth]; }

void Runtime::exit_loop(Runtime* self, std::int64_t site, std::int64_t depth, std::int64_t loop_depth,
                        const std::uint8_t* taken) {
  const MaskLevel& current = self->masks_[depth];
  self->select(site, current, taken == nullptr ? current.active.data() : taken, self->leaving_);
  if (self->leaving_.end == 0) return;
  const std::int64_t threads = self->threads_;
  for (std::int64_t level = loop_depth; level <= depth; ++level) {
    MaskLevel& mask = self->masks_[level];
    for (std::int64_t thread = 0; thread < threads; ++thread) mask.active[thread] ^= self->leaving_.active[thread];
    self->find_span(mask);
  }
}

void Runtime::affine_access(Runtime* self, std::int64_t site, std::int64_t base, std::int64_t x, std::int64_t y,
                            std::int64_t z) {
  self->recorder_.affine_access(static_cast<SiteId>(site), base, {x, y, z});
  self->count_entry();
}

void Runtime::varying_access(Runtime* self, std::int64_t site, std::int64_t depth, const std::int64_t* offsets) {
  self->recorder_.varying_access(static_cast<SiteId>(site), offsets,
                                 depth == 0 ? nullptr : self->masks_[depth].active.data());
  self->count_entry();
}

// A thread that misses a barrier counts as having returned. That is wrong if it turns up at a later one.
void Runtime::barrier(Runtime* self, std::int64_t depth, const Position* position) {
  if (depth == 0 && !self->any_missed_) return;
  for (std::int64_t thread = 0; thread < self->threads_; ++thread) {
    const Position*& missed = self->missed_[thread];
    if (self->masks_[depth].active[thread] == 0) {
      missed = position;
      self->any_missed_ = true;
    } else if (missed != nullptr) {
      self->fail(
          "divergent-barrier", *position,
          fmt::format("{} waits at this barrier, but did not take part when others passed the barrier at line {}",
                      self->who(thread), missed->line));
      return;
    }
  }
}

void Runtime::copy(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t on_chip_offset,
                   std::int64_t elements) {
  const Op& burst = self->kernel_.ops[op];
  const Frame& frame = self->frame_;
  const bool writes = burst.writes_array();
  const ArrayId to = writes ? burst.array : burst.on_chip;
  const ArrayId from = writes ? burst.on_chip : burst.array;
  std::int64_t to_offset = writes ? offset : on_chip_offset;
  std::int64_t from_offset = writes ? on_chip_offset : offset;
  const int size = burst.type.bytes();
  for (std::int64_t i = 0; i < elements; ++i, to_offset += size, from_offset += size) {
    if (to_offset < 0 || to_offset > frame.bytes[to] - size) {
      self->out_of_bounds(static_cast<ValueId>(op), to, true, to_offset, kNone);
      return;
    }
    if (from_offset < 0 || from_offset > frame.bytes[from] - size) {
      self->out_of_bounds(static_cast<ValueId>(op), from, false, from_offset, kNone);
      std::memset(frame.memory[to] + to_offset, 0, size);
    } else {
      std::memcpy(frame.memory[to] + to_offset, frame.memory[from] + from_offset, size);
    }
  }
}

void Runtime::fault(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t thread) {
  if (self->warned_[op]) return;
  const Op& faulty = self->kernel_.ops[op];
  if (is_access(faulty.code)) {
    self->out_of_bounds(static_cast<ValueId>(op), faulty.array, faulty.writes_array(), offset, thread);
    return;
  }
  self->warned_[op] = true;
  self->warnings_.add("division-by-zero", self->kernel_.locate(faulty.position),
                      fmt::format("{} divides an integer by zero; the result is taken as 0", self->who(thread)));
}

void Runtime::stopped_in(Runtime* self, std::int64_t loop, std::int64_t trips) {
  if (trips <= self->longest_trips_) return;
  self->longest_loop_ = static_cast<int>(loop);
  self->longest_trips_ = trips;
}

void Runtime::out_of_bounds(ValueId op, ArrayId array, bool writes, std::int64_t offset, std::int64_t thread) {
  if (error_ || (!writes && warned_[op])) return;
  const Array& declared = kernel_.arrays[array];
  const bool dynamic = declared.space == Space::Shared && declared.dims.empty();
  const std::string text =
      fmt::format("{} {} element {} of '{}', which has {}{}", who(thread), writes ? "writes" : "reads",
                  floor_div(offset, declared.element.bytes), declared.name,
                  frame_.bytes[array] / declared.element.bytes, dynamic ? " (by launch.shared_bytes)" : "");
  if (writes) {
    fail("out-of-bounds-write", kernel_.ops[op].position, text);
  } else {
    warned_[op] = true;
    warnings_.add("out-of-bounds-read", kernel_.locate(kernel_.ops[op].position), text + "; the value is taken as 0");
  }
}

void Runtime::fail(const char* id, const Position& position, const std::string& text) {
  if (!error_) error_ = Error(ExitCode::RunFailed, id, kernel_.locate(position), text);
  frame_.stop = 1;
}

std::string Runtime::who(std::int64_t thread) const {
  const std::string block = fmt::format("block ({})", fmt::join(frame_.block_index, ", "));
  return thread == kNone ? block : fmt::format("thread {} of {}", thread, block);
}

}  // namespace fsim
