#include "model/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace fsim {
namespace {

// The form of `form / step`, if the terms that `step` does not divide stay within one step: a row's index, given that
// the column's index is in its row. A guard may keep it there unseen (`tile[y][x - 1]`), so only its width is tested.
std::optional<Linear> index_at(const Linear& form, std::int64_t step, const SymbolTable& symbols) {
  Linear index;
  Linear within{{}, form.constant};
  for (const Linear::Term& term : form.terms) {
    if (term.second % step == 0) {
      index.terms.emplace_back(term.first, term.second / step);
    } else {
      within.terms.push_back(term);
    }
  }
  const Interval range = symbols.range(within);
  if (range.high - range.low >= step) return std::nullopt;
  index.constant = floor_div(floor_div(range.low + range.high, 2), step);
  return index;
}

std::vector<bool> banks_of_split(const Layout::Split& split, const Linear& offset, std::int64_t word_bytes,
                                 const SymbolTable& symbols) {
  std::vector<bool> reached(split.factor, true);
  auto index = index_at(offset, word_bytes * split.stride, symbols);
  if (!index) return reached;
  // Whole turns of this dimension belong to the dimensions outside it.
  std::erase_if(index->terms, [&](const Linear::Term& term) { return term.second % split.extent == 0; });
  Interval range = symbols.range(*index);
  const bool in_row = range.high - range.low < split.extent;
  const std::int64_t turn = floor_div(floor_div(range.low + range.high, 2), split.extent) * split.extent;
  std::int64_t step = index->common_factor(0);
  if (in_row) {
    range = {std::max<std::int64_t>(range.low - turn, 0), std::min(range.high - turn, split.extent - 1)};
    index->constant -= turn;
  } else {
    range = {0, split.extent - 1};
    step = std::gcd(step, split.extent);
  }
  if (step == 0) step = split.extent;
  reached.assign(split.factor, false);
  const std::int64_t first = range.low + floor_mod(index->constant - range.low, step);
  if (split.cyclic) range.high = std::min(range.high, first + (step * split.factor));
  const std::int64_t block = ceil_div(split.extent, split.factor);
  for (std::int64_t at = first; at <= range.high;
       at += split.cyclic ? step : step * ceil_div(block - (at % block), step)) {
    reached[split.bank_of_index(at)] = true;
  }
  return reached;
}

}  // namespace

void Layout::split(const std::vector<std::int64_t>& dims, Partition::Kind kind, int dim, std::int64_t factor) {
  const auto product = [&](int from) {
    return std::reduce(dims.begin() + from, dims.end(), std::int64_t{1}, std::multiplies());
  };
  Split added{kind != Partition::Kind::Block, 1, product(0)};
  if (dim != Partition::kFlat) {
    added.stride = product(dim);
    added.extent = dims[dim - 1];
  }
  added.factor = kind == Partition::Kind::Complete ? added.extent : std::min(factor, added.extent);
  if (added.factor == 1) return;
  constexpr std::array kNames{"cyclic", "block", "complete"};
  const std::string name = fmt::format("{} {}", kNames.at(static_cast<std::size_t>(kind)),
                                       dim == Partition::kFlat ? "flat" : fmt::format("dim {}", dim));
  text = splits.empty() ? name : text + ", " + name;
  splits.push_back(added);
}

std::int64_t Layout::address_banks() const {
  std::int64_t count = 1;
  for (const Split& one : splits) count *= one.factor;
  return count;
}

std::int64_t Layout::words_per_bank(std::int64_t words) const {
  for (const Split& one : splits) words = words / one.extent * ceil_div(one.extent, one.factor);
  return words;
}

std::int64_t Layout::bank_of(std::int64_t word) const {
  std::int64_t bank = 0;
  for (const Split& one : splits)
    bank = (bank * one.factor) + one.bank_of_index(floor_mod(word / one.stride, one.extent));
  return bank;
}

std::vector<int> Layout::reach(const Linear& offset, std::int64_t word_bytes, const SymbolTable& symbols) const {
  std::vector<int> all{0};
  // A row and a column say more about the split of a dimension, and the number that they make about a flat one.
  const Linear joined = symbols.rejoin(offset);
  for (const Split& one : splits) {
    std::vector<bool> reached = banks_of_split(one, offset, word_bytes, symbols);
    if (joined != offset) {
      std::vector<bool> others = banks_of_split(one, joined, word_bytes, symbols);
      if (std::ranges::count(others, true) < std::ranges::count(reached, true)) reached = std::move(others);
    }
    std::vector<int> refined;
    for (const int outer : all) {
      for (int bank = 0; bank < one.factor; ++bank) {
        if (reached[bank]) refined.push_back((outer * static_cast<int>(one.factor)) + bank);
      }
    }
    all = std::move(refined);
  }
  return all;
}

}  // namespace fsim
