#include "model/operators.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "model/diagnostic.h"

namespace fsim {

namespace {

int grade_of(const std::string& speed) { return speed.size() > 1 ? speed[1] - '0' : 1; }

// -2 and -2L are one grade.
bool same_grade(const OperatorRow& row, const Part& part) { return row.speed.substr(0, 2) == part.speed.substr(0, 2); }

// Two ports that both write cannot use the widest shape.
std::int64_t fewest_blocks(const Family& family, std::int64_t words, int bits, int ports, bool true_dual_port) {
  std::int64_t fewest = std::numeric_limits<std::int64_t>::max();
  for (const BlockShape& shape : std::span(family.block_shapes).subspan(true_dual_port && ports <= 2 ? 1 : 0))
    fewest = std::min(fewest, ceil_div(words, shape.words) * ceil_div(bits, shape.bits));
  return fewest * std::max(ports - 1, 1);
}

}  // namespace

// The family counts most, then the width and the clock, the speed grade, and last the tool and its version.
double OperatorLibrary::distance(const OperatorRow& row, int bits) const {
  const Family& family = target_.part.family;
  double penalty = 0;
  if (row.family != family.name) {
    penalty += 20 * static_cast<double>(1 + (std::ranges::find(family.like, row.family) - family.like.begin()));
  }
  penalty += 24 * std::abs(std::log2(static_cast<double>(row.bits) / bits));
  if (row.usable_ns > 0) penalty += 16 * std::abs(std::log2(row.usable_ns / target_.usable_ns));
  if (row.speed != target_.part.speed)
    penalty += same_grade(row, target_.part) ? 1 : 5 + std::abs(grade_of(row.speed) - grade_of(target_.part.speed));
  if (row.tool != target_.tool.name) penalty += 2;
  return penalty + (0.1 * std::abs(row.version - target_.tool.version));
}

// Whether it was measured on this family at about this clock, and fits it.
bool OperatorLibrary::is_near(const OperatorRow& row) const {
  return row.family == target_.part.family.name && row.delay_ns <= target_.usable_ns &&
         (row.usable_ns == 0 || std::abs(std::log(row.usable_ns / target_.usable_ns)) < 0.1);
}

// A core comes in a few lengths, and the tool takes the shortest whose stages fit. One whose stages leave much of the
// period over is no guide, since there may be a shorter one that no report has shown.
const OperatorRow* OperatorLibrary::shortest_that_fits(const std::string& name, int bits) const {
  constexpr double kLeastFill = 0.55;
  const OperatorRow* best = nullptr;
  for (const OperatorRow& row : target_.operators.at(name)) {
    const bool alike = row.family == target_.part.family.name && same_grade(row, target_.part) && row.bits == bits;
    if (!alike || row.usable_ns == 0 || row.delay_ns == 0 || row.delay_ns > target_.usable_ns) continue;
    if (best == nullptr ||
        std::pair{row.latency, distance(row, bits)} < std::pair{best->latency, distance(*best, bits)})
      best = &row;
  }
  return best != nullptr && (best->latency == 0 || best->delay_ns >= kLeastFill * target_.usable_ns) ? best : nullptr;
}

Operator OperatorLibrary::look_up(const std::string& name, int bits) {
  const OperatorRow* timed = nullptr;
  const OperatorRow* sized = nullptr;
  if (const auto rows = target_.operators.find(name); rows != target_.operators.end()) {
    double to_timed = HUGE_VAL;
    double to_sized = HUGE_VAL;
    for (const OperatorRow& row : rows->second) {
      const double to_row = distance(row, bits);
      if (row.delay_ns > 0 && to_row < to_timed) std::tie(timed, to_timed) = std::pair{&row, to_row};
      if (row.area && to_row < to_sized) std::tie(sized, to_sized) = std::pair{&row, to_row};
    }
  }
  if (timed == nullptr) timed = sized;
  if (timed == nullptr) throw Error(ExitCode::BadConfig, "device-data", {}, "the operator table has no '" + name + "'");

  const bool stands = is_near(*timed) && same_grade(*timed, target_.part);
  if (const OperatorRow* fitting = stands ? nullptr : shortest_that_fits(name, timed->bits)) timed = fitting;
  Operator found{timed->latency, timed->delay_ns > 0 ? timed->delay_ns : timed->usable_ns};
  const double slower = target_.part.family.logic_delay / target_.logic_delays.at(timed->family);
  const bool core = timed->usable_ns > 0;
  // Between families, the total delay of a pipelined core changes about as the root of an adder's.
  found.delay_ns *= core ? std::sqrt(slower) : slower;
  if (name.ends_with("ram") || name == "mux" || name == "fifo" || name == "add3" || name.starts_with("dsp_")) {
    found.delay_ns = std::min(found.delay_ns, target_.usable_ns);
  } else if (!is_near(*timed) && timed != shortest_that_fits(name, timed->bits)) {
    // A stage's delay goes with the inverse of their number; in a multiplier, with about its root.
    const double power = name == "mul" ? 0.5 : 1;
    const double total_ns = found.delay_ns * std::pow(found.latency + 1, power);
    found.latency = static_cast<int>(std::ceil(std::pow(total_ns / target_.usable_ns, 1 / power))) - 1;
    found.delay_ns = std::min(total_ns / std::pow(found.latency + 1, power), target_.usable_ns);
    if (core && found.latency > 0) derived_.insert(name);
  }
  if (sized != nullptr) found.area = sized->area.value_or(Resources{});
  if (sized != nullptr && !core) found.area.lut = ceil_div(found.area.lut * bits, sized->bits);
  if (core) found.unit = name;
  found.unreported = std::ranges::find(target_.tool.unreported, name) != target_.tool.unreported.end();
  return found;
}

const Operator& OperatorLibrary::get(const std::string& name, int bits) {
  const auto key = std::pair{name, bits};
  if (!known_.contains(key)) known_[key] = look_up(name, bits);
  return known_.at(key);
}

Operator OperatorLibrary::multiplier(int left_bits, int right_bits, int result_bits) {
  // A DSP48 multiplies 25 by 18 signed bits, and pieces of a longer number lose the sign bit.
  constexpr int kWide = 24;
  constexpr int kNarrow = 17;
  constexpr int kWidestInLogic = 10;
  const auto [narrow, wide] = std::minmax(left_bits, right_bits);
  Operator found = get("mul", wide);
  found.unit += std::to_string(std::bit_ceil(static_cast<unsigned>(wide)));
  found.area.dsp = 0;
  if (wide <= kWidestInLogic) {
    found.area.lut = std::int64_t{narrow} * wide;
    return found;
  }
  // The tool does not share one that a single DSP holds, or one with no stages and no time for multiplexers.
  const bool is_tight = found.latency == 0 && found.delay_ns + (2 * get("mux", 2).delay_ns) > target_.usable_ns;
  if (is_tight || (wide <= kWide + 1 && narrow <= kNarrow + 1)) found.unit.clear();
  for (int a = 0; a < std::max(wide - 1, 1); a += kWide) {
    for (int b = 0; b < std::max(narrow - 1, 1); b += kNarrow) {
      const bool in_logic = wide - a <= kWidestInLogic && narrow - b <= kWidestInLogic;
      found.area.dsp += a + b < result_bits && !in_logic ? 1 : 0;
    }
  }
  return found;
}

// One stage for each bit, as wide as the operands.
Operator OperatorLibrary::divider(int bits) {
  const OperatorRow& row = target_.operators.at("div").front();
  const Resources area = row.area.value_or(Resources{});
  const std::int64_t square = std::int64_t{row.bits} * row.bits;
  return {bits + row.latency - row.bits,
          std::min(get("add", bits).delay_ns, target_.usable_ns),
          {.lut = area.lut * bits * bits / square, .ff = area.ff * bits * bits / square},
          "div" + std::to_string(bits)};
}

Operator OperatorLibrary::maths(const std::string& function, int bits) {
  const std::string precision = bits == 32 ? "f" : "d";
  if (target_.operators.contains(precision + function)) return get(precision + function, bits);
  Operator whole{.unit = precision + function};
  int stages = 0;
  for (const std::string& name : target_.maths.at(function)) {
    const Operator& part = get(target_.operators.contains(precision + name) ? precision + name : name, bits);
    stages += part.latency + 1;
    whole.delay_ns = std::max(whole.delay_ns, part.delay_ns);
    whole.area += part.area;
  }
  whole.latency = std::max(stages - 1, 0);
  if (stages == 0) whole.unit.clear();
  if (stages > 0) composed_.insert(function);
  return whole;
}

Resources ram_area(const Family& family, std::int64_t words, int bits, int ports, bool true_dual_port, bool in_luts) {
  if (in_luts) return {.lut = ceil_div(words * bits, 64), .ff = std::int64_t{bits} * ports};
  if (!family.block_shapes.empty()) return {.bram18k = fewest_blocks(family, words, bits, ports, true_dual_port)};
  constexpr std::array<BlockShape, 6> kShapes{{{512, 36}, {1024, 18}, {2048, 9}, {4096, 4}, {8192, 2}, {16384, 1}}};
  std::int64_t blocks = 0;
  if (family.cascades_bram && words > 2048) {
    for (const BlockShape& shape : kShapes) {
      if (shape.bits == 36) continue;
      blocks += bits / shape.bits * ceil_div(words, shape.words);
      bits %= shape.bits;
    }
    blocks += blocks % 2;
  } else {
    const auto* shape = std::ranges::find_if(kShapes, [&](const BlockShape& one) {
      return one.words >= words && (!true_dual_port || family.wide_dual_port || one.bits != 36);
    });
    const auto rounded = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(words)));
    blocks = shape == kShapes.end() ? bits * rounded / kShapes.back().words : ceil_div(bits, shape->bits);
  }
  return {.bram18k = blocks * std::max(ports - 1, 1)};
}

}  // namespace fsim
