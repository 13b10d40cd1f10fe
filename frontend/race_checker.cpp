#include "frontend/race_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "model/rewrite.h"

namespace fsim {

RaceChecker::RaceChecker(const Kernel& kernel, Warnings& warnings) : kernel_(kernel), warnings_(warnings) {
  for (const Op& op : kernel.ops) {
    if (is_access(op.code) && op.site != kNone) cell_bytes_ = std::min(cell_bytes_, op.type.bytes());
  }
}

void RaceChecker::begin_block(const Dim3& index) {
  barrier();
  blocks_.push_back({index, clock_});
}

RaceChecker::Cell& RaceChecker::cell(std::uintptr_t index) {
  std::unique_ptr<Page>& page = pages_[index / kPageCells];
  if (!page) page = std::make_unique<Page>();
  return (*page)[index % kPageCells];
}

const RaceChecker::Block& RaceChecker::block_of(const Access& access) const {
  return *(std::ranges::upper_bound(blocks_, access.time, {}, &Block::began) - 1);
}

bool RaceChecker::in_order(const Access& earlier, const Access& later) const {
  if (earlier.time == 0) return true;
  const Op& op = kernel_.ops[earlier.op];
  if (op.atomic && kernel_.ops[later.op].atomic) return true;
  if (earlier.time < blocks_.back().began) {
    return kernel_.arrays[op.array].space == Space::Shared ||
           (blocks_.back().last_atomic > 0 && block_of(earlier).last_atomic >= earlier.time);
  }
  const bool one_warp = earlier.thread / kWarpThreads == later.thread / kWarpThreads;
  return earlier.thread == later.thread || earlier.time < (one_warp ? fence_at_ : barrier_at_);
}

void RaceChecker::compare(const Access& earlier, const Access& later, std::int64_t offset) {
  if (in_order(earlier, later) || !reported_.insert(std::minmax(earlier.op, later.op)).second) return;
  const auto describe = [&](const Access& access) {
    return fmt::format("thread {} of block ({}) {}", access.thread, fmt::join(block_of(access).index, ", "),
                       kernel_.ops[access.op].writes_array() ? "writes" : "reads");
  };
  const Op& op = kernel_.ops[later.op];
  const Array& array = kernel_.arrays[op.array];
  const Location other = kernel_.locate(kernel_.ops[earlier.op].position);
  const std::string pair = fmt::format("race on '{}' with {}:{}", array.name, other.file, other.line);
  warnings_.add_once("data-race", kernel_.locate(op.position), pair,
                     fmt::format("{}: {} element {} here, and {} it there, with no barrier between", pair,
                                 describe(later), floor_div(offset, array.element.bytes), describe(earlier)));
}

void RaceChecker::access(ValueId op, const std::uint8_t* place, std::int64_t offset, int thread, std::int64_t stored) {
  const Op& made = kernel_.ops[op];
  const Access access{++clock_, op, thread};
  const bool writes = made.writes_array();
  const bool changes = writes && std::memcmp(place, &stored, made.type.bytes()) != 0;
  for (int byte = 0; byte < made.type.bytes(); byte += cell_bytes_) {
    Cell& known = cell((reinterpret_cast<std::uintptr_t>(place) + byte) / cell_bytes_);
    if (!writes || changes) compare(known.write, access, offset);
    if (!writes) {
      if (known.reads[0].thread != thread || known.reads[0].time < blocks_.back().began)
        known.reads[1] = known.reads[0];
      known.reads[0] = access;
      continue;
    }
    for (const Access& read : known.reads) compare(read, access, offset);
    known.write = access;
  }
  if (made.atomic && writes && kernel_.arrays[made.array].space == Space::Global) blocks_.back().last_atomic = clock_;
}

}  // namespace fsim
