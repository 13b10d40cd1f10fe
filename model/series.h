// A sequence of integers, stored as runs of a constant stride.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/numeric.h"

namespace fsim {

class Series {
 public:
  struct Run {
    std::int64_t start = 0;  // the index of its first value
    std::uint64_t first = 0;
    std::uint64_t stride = 0;
    bool operator==(const Run&) const = default;
  };

  // Reads a Series from its start.
  class Cursor {
   public:
    explicit Cursor(const Series& series) : series_(&series) {}
    [[nodiscard]] bool done() const { return index_ >= series_->size_; }
    std::int64_t next() {
      if (run_ + 1 < series_->runs_.size() && series_->runs_[run_ + 1].start == index_) ++run_;
      return value(series_->runs_[run_], index_++);
    }

   private:
    const Series* series_;
    std::size_t run_ = 0;
    std::int64_t index_ = 0;
  };

  void push(std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    if (size_ == 0 || bits != last_ + runs_.back().stride) {
      if (size_ > 0 && runs_.back().start + 1 == size_) {
        runs_.back().stride = bits - last_;
      } else {
        runs_.push_back({size_, bits, 0});
      }
    }
    last_ = bits;
    ++size_;
  }

  // The value that would continue the last run, and that run's stride.
  [[nodiscard]] std::int64_t expected() const { return static_cast<std::int64_t>(last_ + runs_.back().stride); }
  [[nodiscard]] std::int64_t stride() const { return static_cast<std::int64_t>(runs_.back().stride); }
  // Pushes the expected value, `count` times.
  void extend(std::int64_t count) {
    if (count == 0) return;
    last_ += runs_.back().stride * static_cast<std::uint64_t>(count);
    size_ += count;
  }

  void clear() {
    runs_.clear();
    size_ = 0;
    last_ = 0;
  }

  std::int64_t operator[](std::int64_t index) const {
    return value(*(std::ranges::upper_bound(runs_, index, {}, &Run::start) - 1), index);
  }
  // Of a Series that is not empty.
  [[nodiscard]] std::int64_t largest() const {
    std::int64_t most = value(runs_.back(), size_ - 1);
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      most = std::max(
          {most, value(runs_[run], runs_[run].start), run == 0 ? most : value(runs_[run - 1], runs_[run].start - 1)});
    }
    return most;
  }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t bytes() const { return static_cast<std::int64_t>(runs_.size() * sizeof(Run)); }
  [[nodiscard]] std::uint64_t hash(std::uint64_t seed) const {
    for (const Run& run : runs_) {
      seed = hash_combine(seed, static_cast<std::int64_t>(run.first + (run.stride << 24U) + (run.start << 44U)));
    }
    return hash_combine(seed, size_);
  }
  bool operator==(const Series&) const = default;

 private:
  // Unsigned, because the offsets of a faulty kernel may be anything.
  static std::int64_t value(const Run& run, std::int64_t index) {
    return static_cast<std::int64_t>(run.first + (run.stride * static_cast<std::uint64_t>(index - run.start)));
  }

  std::vector<Run> runs_;
  std::int64_t size_ = 0;
  std::uint64_t last_ = 0;
};

}  // namespace fsim
