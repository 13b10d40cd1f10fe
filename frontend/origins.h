// Where a launch from host code finds the values of a Kernel's parameters and the addresses of its arrays.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/numeric.h"

namespace fsim {

// An array that is not in device memory has an address only as a number: its id plus 1, above the bits of real ones.
constexpr int kAddressBits = 48;
constexpr std::int64_t tagged_address(int array) { return std::int64_t{array + 1} << kAddressBits; }

struct Origin {
  enum class Kind : std::uint8_t {
    Own,       // an array that the kernel brings with it
    Argument,  // the bytes at `offset` in argument `index`
    Variable,  // the device variable `symbol`: for an array its address, for a parameter its content
    Address,   // a parameter that is the address of array `index`
    Texture,   // word `offset` of the texture whose handle is parameter `index`
  };
  Kind kind = Kind::Own;
  int index = kNone;
  int offset = 0;
  std::string symbol;

  auto operator<=>(const Origin&) const = default;
};

struct Origins {
  std::vector<Origin> parameters;
  std::vector<Origin> arrays;
};

}  // namespace fsim
