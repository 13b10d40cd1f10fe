#include "report/trace/tiles.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fsim::trace {
namespace {

constexpr std::size_t kSpansInTile = 256;
constexpr std::size_t kChecksumBytes = 8;

// A span's first number is its kind and these.
constexpr std::int64_t kKindBits = 15;
constexpr std::int64_t kCausesStall = 16;
constexpr std::int64_t kCounts = 32;
constexpr std::int64_t kMixed = 64;
constexpr std::int64_t kRepeats = 128;

std::uint64_t checksum(Bytes data, Cycles start) {
  std::uint64_t sum = hash_combine(data.size(), start);
  std::int64_t word = 0;
  for (; data.size() >= sizeof word; data = data.subspan(sizeof word)) {
    std::memcpy(&word, data.data(), sizeof word);
    sum = hash_combine(sum, word);
  }
  for (const std::uint8_t byte : data) sum = hash_combine(sum, byte);
  return sum;
}

// Seven bits to a byte, the lowest first.
void put(std::vector<std::uint8_t>& data, std::int64_t number) {
  auto rest = static_cast<std::uint64_t>(number);
  for (; rest >= 0x80; rest >>= 7U) data.push_back(rest | 0x80U);
  data.push_back(rest);
}

void put(std::vector<std::uint8_t>& data, const Shares& shares) {
  std::int64_t present = 0;
  for (std::size_t kind = 1; kind < kKinds.size(); ++kind) present |= shares.cycles[kind] != 0 ? 1 << (kind - 1) : 0;
  put(data, present);
  for (const Cycles cycles : std::span(shares.cycles).subspan(1)) {
    if (cycles != 0) put(data, cycles);
  }
}

}  // namespace

void Merger::add(const Span& span) {
  const auto start = static_cast<double>(span.time.start);
  const bool narrow = static_cast<double>(span.time.length()) < grain_;
  if (!narrow || start >= open_until_) {
    finish();
    merged_.push_back(span);
    open_until_ = narrow ? (std::floor(start / grain_) + 1) * grain_ : -1;
    return;
  }
  Span& open = merged_.back();
  open.totals.shares += span.totals.shares;
  open.totals.shares[Kind::Idle] += span.time.start - open.time.end;
  open.totals.amount += span.totals.amount;
  open.totals.conflicts += span.totals.conflicts;
  open.time.end = span.time.end;
  open.events += span.events;
  if (open.label != span.label) open.label = kNone;
  open.causes_stall = open.causes_stall || span.causes_stall;
  open.repeats = open.repeats || span.repeats;
}

void Merger::finish() {
  if (!merged_.empty() && merged_.back().events > 1) merged_.back().kind = merged_.back().totals.shares.chief();
}

void LevelMaker::seal() {
  if (level_.tiles.empty()) return;
  Tile& tile = level_.tiles.back();
  const auto sum = std::bit_cast<std::array<std::uint8_t, kChecksumBytes>>(checksum(tile.data, tile.start));
  tile.data.insert(tile.data.end(), sum.begin(), sum.end());
}

void LevelMaker::add(const Span& span) {
  if (starts_.size() % kSpansInTile == 0) {
    seal();
    std::vector<std::uint8_t>& data = level_.tiles.emplace_back(Tile{end_ = span.time.start}).data;
    put(data, so_far_.shares);
    put(data, so_far_.amount);
    put(data, so_far_.conflicts);
  }
  std::vector<std::uint8_t>& data = level_.tiles.back().data;
  const Totals& totals = span.totals;
  const bool counts = totals.amount != 0 || totals.conflicts != 0;
  const bool mixed = span.events > 1 || span.repeats;
  put(data, static_cast<std::int64_t>(span.kind) | (span.causes_stall ? kCausesStall : 0) | (counts ? kCounts : 0) |
                (mixed ? kMixed : 0) | (span.repeats ? kRepeats : 0));
  put(data, span.time.start - end_);
  put(data, span.time.length());
  put(data, span.label + 1);
  if (counts) {
    put(data, totals.amount);
    put(data, totals.conflicts);
  }
  if (mixed) {
    put(data, span.events);
    put(data, totals.shares);
  }
  so_far_.add(totals);
  starts_.push_back(span.time.start);
  end_ = span.time.end;
}

// The next grain follows from the level's densest part, so that a short burst of events cannot make a query long.
std::vector<Level> LevelMaker::finish() && {
  std::vector<Level> levels;
  for (LevelMaker maker = std::move(*this); !maker.starts_.empty();) {
    maker.seal();
    const Level& finer = levels.emplace_back(std::move(maker.level_));
    const std::vector<Cycles> starts = std::move(maker.starts_);
    if (starts.size() <= kSpansInTile) break;
    Cycles densest = std::numeric_limits<Cycles>::max();
    for (std::size_t last = kSpansInTile; last < starts.size(); ++last)
      densest = std::min(densest, starts[last] - starts[last - kSpansInTile]);
    maker = {};
    maker.level_.grain = std::bit_ceil(std::max<std::uint64_t>(densest / kSpansInTile, finer.grain) + 1);
    std::vector<Span> merged;
    Merger merger(static_cast<double>(maker.level_.grain), merged);
    for (const Tile& tile : finer.tiles) {
      TileReader reader(tile.data, tile.start, {});
      for (Span span; reader.next(span);) merger.add(span);
      for (const Span& span : std::span(merged).first(merged.size() - 1)) maker.add(span);
      merged.erase(merged.begin(), merged.end() - 1);
    }
    merger.finish();
    maker.add(merged.back());
  }
  return levels;
}

TileReader::TileReader(Bytes data, Cycles start, const Bounds& bounds) : bounds_(bounds), time_(start) {
  damaged_ = data.size() < kChecksumBytes;
  if (damaged_) return;
  const Bytes packed = data.first(data.size() - kChecksumBytes);
  const std::uint64_t sum = checksum(packed, start);
  damaged_ = std::memcmp(&sum, data.last(kChecksumBytes).data(), kChecksumBytes) != 0;
  at_ = packed.data();
  end_ = at_ + packed.size();
  read_shares(before_.shares);
  before_.amount = number();
  before_.conflicts = number();
}

// It has at most 56 bits, so sums of a few cannot overflow.
inline std::int64_t TileReader::number() {
  std::int64_t value = 0;
  for (unsigned shift = 0; shift < 56 && at_ != end_; shift += 7) {
    const std::uint8_t byte = *at_++;
    value |= std::int64_t{byte & 0x7f} << shift;
    if (byte < 0x80) return value;
  }
  damaged_ = true;
  return 0;
}

inline void TileReader::read_shares(Shares& shares) {
  constexpr std::uint64_t kAllKinds = (1U << (kKinds.size() - 1)) - 1;
  for (std::uint64_t present = number() & kAllKinds; present != 0; present &= present - 1)
    shares.cycles[std::countr_zero(present) + 1] = number();
}

bool TileReader::next(Span& span) {
  if (at_ == end_ || damaged_) return false;
  const std::int64_t flags = number();
  span.time.start = time_ + number();
  span.time.end = time_ = span.time.start + number();
  const std::int64_t label = number() - 1;
  span.label = static_cast<int>(label);
  span.kind = static_cast<Kind>(std::min<std::size_t>(flags & kKindBits, kKinds.size() - 1));
  span.causes_stall = (flags & kCausesStall) != 0;
  span.repeats = (flags & kRepeats) != 0;
  span.totals.amount = (flags & kCounts) != 0 ? number() : 0;
  span.totals.conflicts = (flags & kCounts) != 0 ? number() : 0;
  Shares& shares = span.totals.shares = {};
  if ((flags & kMixed) != 0) {
    span.events = number();
    read_shares(shares);
    shares[Kind::Idle] = span.time.length() - shares.sum();
  } else {
    span.events = 1;
    shares[span.kind] = span.time.length();
  }
  damaged_ = damaged_ || span.time.length() == 0 || time_ > bounds_.cycles || label >= bounds_.labels ||
             shares[Kind::Idle] < 0;
  return !damaged_;
}

}  // namespace fsim::trace
