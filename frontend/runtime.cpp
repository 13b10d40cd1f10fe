#include "frontend/runtime.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "frontend/origins.h"
#include "frontend/print_log.h"
#include "model/rewrite.h"

namespace fsim {
namespace {

constexpr std::size_t kRecentAllocations = 1024;

}  // namespace

Runtime::Runtime(const Kernel& kernel, Frame& frame, DeviceMemory* heap, int depths, std::int64_t threads,
                 Recorder& recorder, const Execution& execution, Warnings& warnings)
    : kernel_(kernel),
      frame_(frame),
      heap_(heap),
      threads_(threads),
      recorder_(recorder),
      execution_(execution),
      warnings_(warnings),
      masks_(depths),
      missed_(threads),
      warned_(kernel.ops.size()) {
  std::fill_n(masks_[0].active.begin(), threads, 1);
  masks_[0].end = threads;
  frame.runtime = this;
  frame.masks = masks_.data();
  if (execution.options.check_races) races_.emplace(kernel, warnings);
  for (ArrayId array = 0; array < count_of(kernel.arrays); ++array) {
    if (kernel.arrays[array].role == Array::Role::Heap) recently_reached_.resize(kRecentAllocations);
    if (kernel.arrays[array].role == Array::Role::Log) log_ = array;
    if (kernel.arrays[array].role == Array::Role::Exchange) exchanges_.push_back(array);
  }
}

void Runtime::begin_block() {
  if (any_missed_) std::ranges::fill(missed_, nullptr);
  any_missed_ = false;
  meetings_.clear();
  // Sloppy code counts on a shuffle from a thread that has returned giving 0.
  for (const ArrayId array : exchanges_) std::memset(frame_.buffers[array].start, 0, frame_.buffers[array].bytes);
  if (races_) races_->begin_block(frame_.block_index);
  recorder_.begin_block();
}

std::string Runtime::text_at(std::int64_t address) const {
  Buffer buffer;
  if (const std::int64_t array = (address >> kAddressBits) - 1; array >= 0 && array < count_of(kernel_.arrays)) {
    buffer = frame_.buffers[array];
    buffer.before = address - tagged_address(static_cast<int>(array));
    // Each thread has its own, and it may have changed since.
    if (kernel_.arrays[array].space == Space::Private) return "(a thread's own text)";
  } else if (const DeviceMemory::Allocation* found = heap_ == nullptr ? nullptr : heap_->near(address)) {
    buffer = {at_address(found->start), found->bytes, address - found->start};
  }
  if (buffer.before < 0 || buffer.before >= buffer.bytes) return "(null)";
  const char* text = reinterpret_cast<const char*>(buffer.start + buffer.before);
  return {text, strnlen(text, buffer.bytes - buffer.before)};
}

void Runtime::print() {
  const bool silent = execution_.options.timing_only;
  const Printed printed = drain_log({reinterpret_cast<std::int64_t*>(frame_.buffers[log_].start), kPrintLogWords},
                                    [&](std::int64_t address) { return silent ? "" : text_at(address); });
  if (silent) return;
  for (std::string_view rest = printed.text; !rest.empty();) {
    const ssize_t written = write(execution_.options.output, rest.data(), rest.size());
    if (written <= 0) break;
    rest.remove_prefix(written);
  }
  if (!printed.overflowed) return;
  warnings_.add(
      "printf-overflow", kernel_.locate(kernel_.position),
      fmt::format("a block prints more than its {} MB of log can hold; the rest is lost", kPrintLogWords >> 17));
}

void Runtime::end_block() {
  if (log_ != kNone) print();
  if (execution_.stop == 0) {
    recorder_.end_block();
    return;
  }
  if (error_) throw Error(*error_);
  const bool in_loop = longest_loop_ != kNone;
  const Location where = kernel_.locate(in_loop ? kernel_.loops[longest_loop_].position : kernel_.position);
  if (out_of_memory_)
    throw execution_.limits.memory_error(where, in_loop ? "the record of this loop" : "the record of this launch");
  throw execution_.limits.time_error(
      where, in_loop ? fmt::format("in {}, at trip {} of this loop", who(kNone), longest_trips_) : "in " + who(kNone));
}

void Runtime::check_limits() const {
  const Location where = kernel_.locate(kernel_.position);
  if (execution_.stop != 0) throw execution_.limits.time_error(where, "in recording the blocks");
  if (3 * recorder_.bytes() > execution_.limits.memory_bytes())
    throw execution_.limits.memory_error(where, "the record of this launch");
}

void Runtime::count_entry() {
  constexpr std::int64_t kEntriesBetweenChecks = 1 << 14;
  // A growing vector briefly takes three times its size.
  if (++entries_ % kEntriesBetweenChecks != 0) return;
  if ((3 * recorder_.bytes()) + (races_ ? races_->bytes() : 0) > execution_.limits.memory_bytes()) {
    out_of_memory_ = true;
    execution_.stop = 1;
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
  std::uint16_t takers = 0;
  for (std::int64_t thread = 0; thread < threads; ++thread)
    takers += into.active[thread] = from.active[thread] & taken[thread];
  branch_takers_ += takers;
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
  if (self->races_) self->races_->barrier();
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

// A GPU lets lanes meet from the two arms of a branch. In lockstep one arm ends before the other begins.
void Runtime::meet(Runtime* self, std::int64_t depth, std::int64_t lanes, const Position* position) {
  if (depth == 0) {
    self->meetings_.clear();
    return;
  }
  self->meetings_.resize(ceil_div(self->threads_, kWarpThreads));
  for (int warp = 0; warp < count_of(self->meetings_); ++warp) {
    std::uint32_t came = 0;
    for (std::uint32_t lane = 0; lane < kWarpThreads; ++lane)
      came |= std::uint32_t{self->masks_[depth].active[(warp * kWarpThreads) + lane]} << lane;
    if (came == 0) continue;
    Meeting& last = self->meetings_[warp];
    if ((came & last.absent) != 0 && (came & last.came) == 0 && (lanes & last.came) != 0 && last.position != position) {
      self->fail("unsupported", *position,
                 fmt::format(
                     "in {}, some lanes of warp {} are here and others at line {}, and each waits for the others; fsim "
                     "cannot model a shuffle, a vote or __syncwarp across the arms of a branch",
                     self->who(kNone), warp, last.position->line),
                 ExitCode::BadSource);
    }
    last = {came, static_cast<std::uint32_t>(lanes) & ~came, position};
  }
}

void Runtime::copy(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t on_chip_offset,
                   std::int64_t elements) {
  const Op& burst = self->kernel_.ops[op];
  const Frame& frame = self->frame_;
  const bool writes = burst.writes_array();
  const ArrayId to = writes ? burst.array : burst.on_chip;
  const ArrayId from = writes ? burst.on_chip : burst.array;
  std::int64_t to_offset = (writes ? offset : on_chip_offset) + frame.buffers[to].before;
  std::int64_t from_offset = (writes ? on_chip_offset : offset) + frame.buffers[from].before;
  const int size = burst.type.bytes();
  for (std::int64_t i = 0; i < elements; ++i, to_offset += size, from_offset += size) {
    if (to_offset < 0 || to_offset > frame.buffers[to].bytes - size) {
      self->out_of_bounds(static_cast<ValueId>(op), to, true, to_offset - frame.buffers[to].before, kNone);
      return;
    }
    if (from_offset < 0 || from_offset > frame.buffers[from].bytes - size) {
      self->out_of_bounds(static_cast<ValueId>(op), from, false, from_offset - frame.buffers[from].before, kNone);
      std::memset(frame.buffers[to].start + to_offset, 0, size);
    } else {
      std::memcpy(frame.buffers[to].start + to_offset, frame.buffers[from].start + from_offset, size);
    }
  }
}

void Runtime::check_copy(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t on_chip_offset,
                         std::int64_t elements) {
  const Op& burst = self->kernel_.ops[op];
  const int size = burst.type.bytes();
  struct End {
    ArrayId array;
    std::int64_t offset;
    std::int64_t inside = 0;  // the elements before the first that is out of bounds
  };
  End to{burst.on_chip, on_chip_offset};
  End from{burst.array, offset};
  if (burst.writes_array()) std::swap(to, from);
  std::int64_t decision = 0;
  for (End* end : {&to, &from}) {
    const Buffer& buffer = self->frame_.buffers[end->array];
    const bool below = end->offset < -buffer.before;
    if (!below) end->inside = std::max<std::int64_t>((buffer.bytes - buffer.before - end->offset) / size, 0);
    decision = (decision * 4) + (below ? 2 : 0) + (end->inside < elements ? 1 : 0);
  }
  if (self->frame_.witness != nullptr) decided(self, op, decision);
  if (from.inside < std::min(elements, to.inside))
    self->out_of_bounds(static_cast<ValueId>(op), from.array, false, from.offset + (from.inside * size), kNone);
  if (to.inside < elements)
    self->out_of_bounds(static_cast<ValueId>(op), to.array, true, to.offset + (to.inside * size), kNone);
}

std::int64_t Runtime::in_heap(Runtime* self, std::int64_t address, std::int64_t bytes) {
  DeviceMemory::Allocation& recent =
      self->recently_reached_[static_cast<std::uint64_t>(address) / DeviceMemory::kMargin % kRecentAllocations];
  if (recent.holds(address, bytes)) return 1;
  DeviceMemory::Allocation* found = self->heap_->near(address);
  if (found == nullptr || !found->holds(address, bytes)) return 0;
  found->used_by_kernel = true;
  recent = *found;
  return 1;
}

void Runtime::fence(Runtime* self) { self->races_->fence(); }

void Runtime::watch(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t thread, std::int64_t stored) {
  const Op& access = self->kernel_.ops[op];
  const Buffer& buffer = self->frame_.buffers[access.array];
  const DeviceMemory::Allocation whole{0, buffer.bytes};
  if (self->kernel_.arrays[access.array].role == Array::Role::Heap
          ? in_heap(self, offset, access.type.bytes()) == 0
          : !whole.holds(buffer.before + offset, access.type.bytes()))
    return;
  self->races_->access(static_cast<ValueId>(op), at_address(address_of(buffer.start) + buffer.before + offset), offset,
                       static_cast<int>(thread), stored);
}

void Runtime::spins(Runtime* self, const Position* position) {
  self->fail(
      "unsupported", *position,
      fmt::format(
          "{} waits in this loop for a write that cannot come, since blocks and kernels run one after another; "
          "fsim cannot model a grid-wide barrier, or a loop under a lock that the threads of a block contend for",
          self->who(kNone)),
      ExitCode::BadSource);
}

void Runtime::fault(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t thread) {
  if (self->warned_[op]) return;
  const Op& faulty = self->kernel_.ops[op];
  if (is_access(faulty.code)) {
    self->out_of_bounds(static_cast<ValueId>(op), faulty.array, faulty.writes_array(), offset, thread);
    return;
  }
  self->warned_[op] = true;
  if (faulty.code == Opcode::Assert) {
    self->fail(self->kernel_.constant(faulty.operands[0]) ? "assertion-failed" : "bad-pointer", faulty.position,
               fmt::format("{} {}", self->who(thread), faulty.name));
    return;
  }
  self->warnings_.add_once("division-by-zero", self->kernel_.locate(faulty.position), "",
                           fmt::format("{} divides an integer by zero; the result is taken as 0", self->who(thread)));
}

void Runtime::stopped_in(Runtime* self, std::int64_t loop, std::int64_t trips) {
  if (trips <= self->longest_trips_) return;
  self->longest_loop_ = static_cast<int>(loop);
  self->longest_trips_ = trips;
}

void Runtime::out_of_bounds(ValueId op, ArrayId array, bool writes, std::int64_t offset, std::int64_t thread) {
  if (error_) return;
  const Array& declared = kernel_.arrays[array];
  const Position& position = kernel_.ops[op].position;
  const char* verb = writes ? "writes" : "reads";
  Buffer buffer = frame_.buffers[array];
  std::string subject = fmt::format("'{}'", declared.name);
  if (declared.role == Array::Role::Heap) {
    const DeviceMemory::Allocation* found = heap_->near(offset);
    subject = "a pointer from memory";
    buffer = found == nullptr ? Buffer{.fault = heap_->complaint(offset)} : Buffer{.bytes = found->bytes};
    if (found != nullptr) offset -= found->start;
  }
  if (buffer.fault != nullptr) {
    fail("bad-pointer", position, fmt::format("{} {} through {}, which {}", who(thread), verb, subject, buffer.fault));
    return;
  }
  if (!writes && warned_[op]) return;
  const bool dynamic = declared.space == Space::Shared && declared.dims.empty();
  const std::string text = fmt::format(
      "{} {} {} {} of {}, which has {}{}", who(thread), verb,
      declared.element.fields.empty() && declared.element.bytes == 1 ? "byte" : "element",
      floor_div(offset, declared.element.bytes), subject, (buffer.bytes - buffer.before) / declared.element.bytes,
      !dynamic           ? ""
      : heap_ == nullptr ? " (by launch.shared_bytes)"
                         : " (by the launch)");
  if (writes) {
    fail("out-of-bounds-write", position, text);
    return;
  }
  // A later address of the heap may be no good at all.
  warned_[op] = declared.role != Array::Role::Heap;
  warnings_.add_once("out-of-bounds-read", kernel_.locate(position), subject, text + "; the value is taken as 0");
}

void Runtime::fail(const char* id, const Position& position, const std::string& text, ExitCode code) {
  if (!error_) error_ = Error(code, id, kernel_.locate(position), text);
  execution_.stop = 1;
}

std::string Runtime::who(std::int64_t thread) const {
  const std::string block = fmt::format("block ({})", fmt::join(frame_.block_index, ", "));
  return thread == kNone ? block : fmt::format("thread {} of {}", thread, block);
}

}  // namespace fsim
