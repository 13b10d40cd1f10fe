#include "model/hardware.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace fsim {

std::int64_t Memory::words() const { return std::reduce(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies()); }

Problem::Pool Memory::ports() const {
  constexpr int kAny = 1 << 20;
  if (blocks()) return {2, 1, 1};
  if (is_registers()) return {2 * kAny, kAny, kAny};
  if (arbitrated && read_ports > 0) return {read_ports + write_ports, read_ports, write_ports};
  switch (storage) {
    case Storage::Ram1P:
    case Storage::Rom1P: return {1, 1, 1};
    case Storage::RamS2P: return {2, 1, 1};
    case Storage::RamT2P: return {2, 2, 2};
    case Storage::Ram1WNR:
    case Storage::RomNP: return {2 * kAny, read_ports > 0 ? read_ports : kAny, write_ports};
    default: return {2, 2, 1};
  }
}

std::string Hardware::unused_name(const std::string& stem) const {
  std::string name = stem;
  for (int number = 2; std::ranges::find(memories, name, &Memory::name) != memories.end(); ++number)
    name = stem + std::to_string(number);
  return name;
}

}  // namespace fsim
