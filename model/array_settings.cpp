#include "model/array_settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.h"

namespace fsim {

void apply_partition(Memory& memory, const Partition& partition, bool by_config, Warnings& warnings) {
  const auto refuse = [&](const char* id_in_source, const std::string& text) {
    if (by_config) return Error(ExitCode::BadConfig, "bad-value", partition.where, text);
    return Error(ExitCode::BadSource, id_in_source, partition.where, text);
  };
  const int rank = count_of(memory.dims);
  if (partition.dim > rank) {
    throw refuse("bad-directive",
                 fmt::format("dim is {}, but '{}' has {}", partition.dim, memory.name, counted(rank, "dimension")));
  }
  const bool every = partition.dim == Partition::kEveryDim;
  for (int dim = every ? 1 : partition.dim; dim <= (every ? rank : partition.dim); ++dim) {
    const std::int64_t extent = dim == Partition::kFlat ? memory.words() : memory.dims[dim - 1];
    if (by_config && partition.factor > extent) {
      warnings.add("setting-unused", partition.where,
                   fmt::format("factor is {}, but '{}' has only {} indices to split there", partition.factor,
                               memory.name, extent));
    }
    memory.layout.split(memory.dims, partition.kind, dim, partition.factor);
  }
  if (memory.layout.banks() > kMostBanks) {
    throw refuse("unsupported", fmt::format("'{}' would have {} banks; the most is {}", memory.name,
                                            memory.layout.banks(), kMostBanks));
  }
}

void check_rom(const Hardware& hardware, MemoryId memory, const ArraySettings& settings) {
  const auto writes = [&](const Operation& one) {
    return one.live && one.memory == memory && one.code == Opcode::Store;
  };
  if (settings.storage.value < Storage::Rom1P || std::ranges::none_of(hardware.operations, writes)) return;
  throw Error(ExitCode::BadConfig, "bad-value", settings.storage.where,
              fmt::format("'{}' is written, so it cannot be a ROM", settings.name));
}

}  // namespace fsim
