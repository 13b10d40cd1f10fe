// How a memory's words are dealt to banks, and which banks an index can reach.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/design.h"
#include "model/linear.h"

namespace fsim {

struct Layout {
  // Splits the dimension whose index is `word / stride % extent`.
  struct Split {
    bool cyclic = true;
    std::int64_t stride = 1;
    std::int64_t extent = 1;
    std::int64_t factor = 1;

    [[nodiscard]] std::int64_t bank_of_index(std::int64_t index) const {
      return cyclic ? index % factor : index / ceil_div(extent, factor);
    }
  };

  std::vector<Split> splits;
  int lane_banks = 1;  // on top of the splits: banks that are chosen by the lane, whatever the address
  std::string text = "none";

  // Adds a split of an array with these dimensions. The factor is at most the extent.
  void split(const std::vector<std::int64_t>& dims, Partition::Kind kind, int dim, std::int64_t factor);

  [[nodiscard]] std::int64_t address_banks() const;
  [[nodiscard]] std::int64_t banks() const { return address_banks() * lane_banks; }
  [[nodiscard]] std::int64_t words_per_bank(std::int64_t words) const;
  [[nodiscard]] std::int64_t bank_of(std::int64_t word) const;
  // The address banks that a byte offset may fall in, in order.
  [[nodiscard]] std::vector<int> reach(const Linear& offset, std::int64_t word_bytes, const SymbolTable& symbols) const;
};

}  // namespace fsim
