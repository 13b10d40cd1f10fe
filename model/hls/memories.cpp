#include "model/hls/memories.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/array_settings.h"
#include "model/hls/directives.h"
#include "model/hls/interfaces.h"
#include "model/opencl_design.h"
#include "model/text.h"

namespace fsim {
namespace {

constexpr int kMostFactor = 1 << 16;

Memory make_memory(const Array& array, const Member& member, std::int64_t bytes, const Habits& habits) {
  Memory memory{array.name + member.name,
                array.space == Space::Constant ? Memory::Kind::Constant : Memory::Kind::Shared, member.word_bytes,
                array.dims};
  if (memory.dims.empty()) {
    std::int64_t row = array.element.bytes;
    for (const std::int64_t dim : array.row_dims) row *= dim;
    memory.dims = array.row_dims;
    memory.dims.insert(memory.dims.begin(), std::max<std::int64_t>(ceil_div(bytes, row), 1));
  }
  if (!member.dims.empty() && memory.words() == 1) memory.dims.clear();
  memory.dims.insert(memory.dims.end(), member.dims.begin(), member.dims.end());
  memory.storage = Storage::RamT2P;
  memory.position = array.position;
  memory.word_bits = member.word_bits;
  memory.fifo_depth = memory.words();
  if (member.stream_depth) {
    memory.kind = Memory::Kind::Stream;
    memory.fifo_depth = *member.stream_depth > 0 ? *member.stream_depth : habits.fifo_depth;
    memory.layout.split(memory.dims, Partition::Kind::Complete, Partition::kFlat, 0);
  }
  return memory;
}

// The name of a struct stands for all its fields.
bool names(const ArraySettings& settings, const Memory& memory) {
  return memory.name == settings.name || memory.name.starts_with(settings.name + ".");
}

class MemoryDirector {
 public:
  MemoryDirector(Hardware& hardware, const Kernel& kernel, const std::vector<MemoryId>& first, Warnings& warnings)
      : hardware_(hardware), kernel_(kernel), first_(first), warnings_(warnings) {}

  void read(const Directive& directive) {
    const bool lays_out = directive.name == "array_partition" || directive.name == "array_reshape";
    if (!lays_out && directive.name != "bind_storage" && directive.name != "resource" && directive.name != "stream")
      return;
    const Location where = kernel_.locate(directive.position);
    if (directive.array == kNone) {
      // `resource` also binds operators.
      if (directive.name != "resource")
        ignore(where, fmt::format("{} needs 'variable' to name an array or a stream", directive.name));
      return;
    }
    const Array& array = kernel_.arrays[directive.array];
    const int member = array.member_at(directive.offset);
    const MemoryId id = first_[directive.array] + member;
    if (lays_out) {
      read_partition(directive, id);
    } else if (directive.name == "stream") {
      read_stream(directive, hardware_.memories[id], array.members[member]);
    } else {
      read_storage(directive, hardware_.memories[id]);
    }
  }

  void read(const ArraySettings& settings) {
    std::vector<std::string> known;
    bool found = false;
    for (MemoryId id = 0; id < count_of(hardware_.memories); ++id) {
      Memory& memory = hardware_.memories[id];
      known.push_back(memory.name);
      if (!names(settings, memory)) continue;
      found = true;
      memory.directed = memory.directed || settings.storage.is_set();
      memory.storage = settings.storage.value_or(memory.storage);
      if (settings.storage.is_set() && memory.blocks())
        warnings_.add("setting-unused", settings.storage.where,
                      fmt::format("'{}' is {}, so it has no storage to choose", memory.name,
                                  memory.kind == Memory::Kind::Global ? "off chip" : "a FIFO"));
      if (settings.partitions.empty()) continue;
      partitions_[id] = {settings.partitions, true};
      memory.reshaped = false;
    }
    if (!found) {
      throw Error(
          ExitCode::BadConfig, "unknown-name", settings.where,
          fmt::format("kernel '{}' has no array '{}'{}", kernel_.name, settings.name, suggest(settings.name, known)));
    }
  }

  void lay_out() {
    for (const auto& [id, asked] : partitions_) {
      Memory& memory = hardware_.memories[id];
      memory.partitioned = true;
      for (const Partition& partition : asked.partitions) {
        if (memory.kind == Memory::Kind::Global) {
          warnings_.add(
              "setting-unused", partition.where,
              fmt::format(
                  "'{}' is off chip, and stays whole on one port; some Vitis versions make a port for each bank",
                  memory.name));
        } else if (memory.layout.text != "complete flat" || partition.dim > count_of(memory.dims)) {
          apply_partition(memory, partition, asked.by_config, warnings_);
        } else if (asked.by_config) {
          warnings_.add("setting-unused", partition.where,
                        fmt::format("each stream of '{}' is a FIFO of its own already", memory.name));
        }
      }
    }
  }

 private:
  struct Asked {
    std::vector<Partition> partitions;
    bool by_config = false;
  };

  void ignore(const Location& where, const std::string& text) { warnings_.add("directive-ignored", where, text); }

  void read_partition(const Directive& directive, MemoryId id) {
    Memory& memory = hardware_.memories[id];
    memory.directed = memory.directed || directive.flag("off");
    if (directive.flag("off")) return;
    const auto kind = directive.choice("type", "cyclic block complete");
    Partition partition{static_cast<Partition::Kind>(kind.value_or(2)),
                        number_in(kernel_, directive, "factor", 1, kMostFactor).value_or(0),
                        number_in(kernel_, directive, "dim", 0, 32).value_or(1), kernel_.locate(directive.position)};
    if ((!kind && directive.words.contains("type")) ||
        (partition.kind != Partition::Kind::Complete && partition.factor == 0)) {
      throw Error(ExitCode::BadSource, "bad-directive", partition.where,
                  fmt::format("{} must be complete, or else cyclic or block with a factor", directive.name));
    }
    if (!kind && partition.factor > 0)
      ignore(partition.where,
             fmt::format("with no type, {} is complete, and its factor has no effect", directive.name));
    // A function that is called with a row of an array counts dimensions from that row.
    if (partition.dim > 0 && directive.rank > 0) partition.dim += std::max(count_of(memory.dims) - directive.rank, 0);
    std::vector<Partition>& all = partitions_[id].partitions;
    std::erase_if(all, [&](const Partition& other) {
      return other.dim == partition.dim || partition.dim == Partition::kEveryDim;
    });
    if (!all.empty() && all.front().dim == Partition::kEveryDim) return;
    memory.reshaped = (all.empty() || memory.reshaped) && directive.name == "array_reshape";
    all.push_back(partition);
  }

  void read_stream(const Directive& directive, Memory& memory, const Member& member) {
    const auto type = directive.choice("type", "fifo pipo shared unsync");
    if (type > 1)
      ignore(kernel_.locate(directive.position),
             fmt::format("the type '{}' of stream is not modelled", directive.word("type")));
    if (directive.word("variable").ends_with(']'))
      ignore(kernel_.locate(directive.position),
             fmt::format("the index has no effect: this applies to all of '{}'", memory.name));
    if (memory.kind == Memory::Kind::Global) {
      ignore(kernel_.locate(directive.position),
             fmt::format("'{}' is off chip, so it cannot be a stream", memory.name));
      return;
    }
    if (!member.stream_depth && (type > 0 || directive.flag("off"))) {
      memory.kind = Memory::Kind::Shared;
      memory.turns = number_in(kernel_, directive, "depth", 1, kMostFactor).value_or(memory.turns);
      return;
    }
    memory.kind = Memory::Kind::Stream;
    memory.fifo_depth =
        std::max<std::int64_t>(number_in(kernel_, directive, "depth", 0, 1 << 30).value_or(memory.fifo_depth), 1);
  }

  void read_storage(const Directive& directive, Memory& memory) {
    const std::string named = lower_case(directive.word("type") + directive.word("core"));
    const std::string fabric = named + "_" + lower_case(directive.word("impl"));
    const auto storage = storage_named(named);
    if (!storage && !named.starts_with("fifo") && !named.starts_with("xpm")) {
      ignore(kernel_.locate(directive.position), fmt::format("the storage '{}' is not modelled", named));
      return;
    }
    memory.directed = true;
    memory.storage = storage.value_or(memory.storage);
    const auto has = [&](const char* part) { return fabric.find(part) != std::string::npos; };
    if (has("_bram")) memory.fabric = Memory::Fabric::Bram;
    if (has("_lutram") || has("_srl")) memory.fabric = Memory::Fabric::Lutram;
    if (has("_uram")) memory.fabric = Memory::Fabric::Uram;
    if (directive.words.contains("impl") &&
        !directive.choice("impl", "auto memory bram bram_ecc lutram srl uram uram_ecc"))
      ignore(kernel_.locate(directive.position),
             fmt::format("the implementation '{}' of storage is not modelled", directive.word("impl")));
    const auto writes = [&](const Op& op) { return op.array == directive.array && op.code == Opcode::Store; };
    if (storage >= Storage::Rom1P && std::ranges::any_of(kernel_.ops, writes)) {
      ignore(kernel_.locate(directive.position),
             fmt::format("'{}' is written, so it stays a RAM, with the ports of that ROM", memory.name));
      memory.storage = storage == Storage::Rom1P   ? Storage::Ram1P
                       : storage == Storage::Rom2P ? Storage::Ram2P
                                                   : Storage::Ram1WNR;
    }
    memory.read_latency = std::max(number_in(kernel_, directive, "latency", -1, 64).value_or(1), 1);
  }

  Hardware& hardware_;
  const Kernel& kernel_;
  const std::vector<MemoryId>& first_;
  Warnings& warnings_;
  std::map<MemoryId, Asked> partitions_;
};

}  // namespace

bool has_own_streams(const Kernel& kernel, const Habits& habits) {
  return habits.streams_arrays ||
         std::ranges::any_of(
             kernel.ops, [&](const Op& op) { return op.code == Opcode::Push && !kernel.arrays[op.array].settable; }) ||
         std::ranges::any_of(kernel.hls.directives,
                             [](const Directive& directive) { return directive.name == "stream"; });
}

std::vector<MemoryId> make_memories(Hardware& hardware, const Kernel& kernel, const Profile& profile,
                                    const Design& design, const Tool& tool, Warnings& warnings) {
  std::vector<MemoryId> first;
  for (ArrayId id = 0; id < count_of(kernel.arrays); ++id) {
    first.push_back(count_of(hardware.memories));
    for (const Member& member : kernel.arrays[id].members) {
      hardware.memories.push_back(make_memory(kernel.arrays[id], member, profile.array_bytes[id], tool.habits));
      hardware.memories.back().array = id;
    }
  }
  make_interfaces(hardware, kernel, design, tool, warnings);
  for (const ArrayId array : channel_arrays(kernel, tool.habits)) {
    for (int member = 0; member < count_of(kernel.arrays[array].members); ++member) {
      Memory& memory = hardware.memories[first[array] + member];
      if (memory.kind == Memory::Kind::Shared) memory.kind = Memory::Kind::Stream;
      if (tool.habits.array_fifo_depth > 0 && !kernel.arrays[array].members[member].stream_depth)
        memory.fifo_depth = tool.habits.array_fifo_depth;
    }
  }
  set_word_widths(hardware, design);
  MemoryDirector director(hardware, kernel, first, warnings);
  for (const Directive& directive : kernel.hls.directives) director.read(directive);
  for (const ArraySettings& settings : design.arrays) director.read(settings);
  director.lay_out();
  return first;
}

void check_array_settings(const Hardware& hardware, const Design& config, Warnings& warnings) {
  for (const ArraySettings& settings : config.arrays) {
    bool built = false;
    for (MemoryId id = 0; id < count_of(hardware.memories); ++id) {
      const Memory& memory = hardware.memories[id];
      if (!names(settings, memory)) continue;
      built = built || memory.used;
      if (!memory.blocks()) check_rom(hardware, id, settings);
    }
    if (built) continue;
    warnings.add("setting-unused", settings.where,
                 fmt::format("'{}' needs no memory in this design, so these settings have no effect", settings.name));
  }
}

}  // namespace fsim
