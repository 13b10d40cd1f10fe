// The Design: the config's `design` keys. What is unset here falls back to the source's pragmas, then to a default.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.h"

namespace fsim {

// A value with the place that set it, so that a setting which cannot apply is reported there.
template <typename T>
struct Setting {
  std::optional<T> value;
  Location where;

  [[nodiscard]] bool is_set() const { return value.has_value(); }
  [[nodiscard]] T value_or(T fallback) const { return value.value_or(fallback); }
};

enum class LoopOrder : std::uint8_t { Threads, Inner, Off };
enum class Banking : std::uint8_t { Static, Arbitrated };
enum class Storage : std::uint8_t { Ram1P, Ram2P, RamS2P, RamT2P, Ram1WNR, Rom1P, Rom2P, RomNP };

struct LoopSettings {
  std::string name;  // a label, or `file.cu:42`
  Location where;
  Setting<int> unroll;  // a factor or Loop::kFully
  Setting<bool> pipeline;
  Setting<int> ii;
};

struct Partition {
  enum class Kind : std::uint8_t { Cyclic, Block, Complete };
  static constexpr int kEveryDim = 0;
  static constexpr int kFlat = -1;
  Kind kind = Kind::Cyclic;
  int factor = 1;
  int dim = 1;  // from 1, or one of the two above
  Location where;
};

struct ArraySettings {
  std::string name;
  Location where;
  std::vector<Partition> partitions;
  Setting<Storage> storage;
  bool optional = false;    // it may be another kernel's
  Setting<int> word_bytes;  // of its banks, which only the source can set
};

struct Design {
  static constexpr int kAutoPartition = 0;
  Setting<int> cores;
  Setting<int> unroll;
  Setting<int> partition;
  Setting<LoopOrder> pipeline;
  Setting<bool> ping_pong;
  Setting<Banking> banking;
  Setting<int> port_bits;
  Setting<int> port_burst;
  Setting<int> port_outstanding;
  std::vector<LoopSettings> loops;
  std::vector<ArraySettings> arrays;
};

}  // namespace fsim
