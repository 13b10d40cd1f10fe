#include "model/partition.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/array_settings.h"
#include "model/banks.h"
#include "model/replay.h"
#include "model/text.h"

namespace fsim {
namespace {

std::vector<Layout> candidate_layouts(const Memory& memory, std::int64_t banks) {
  const int rank = count_of(memory.dims);
  std::vector<Layout> layouts;
  for (const Partition::Kind kind : {Partition::Kind::Cyclic, Partition::Kind::Block}) {
    for (int dim = rank; dim >= 1; --dim) layouts.emplace_back().split(memory.dims, kind, dim, banks);
  }
  if (rank == 1) return layouts;
  layouts.emplace_back().split(memory.dims, Partition::Kind::Cyclic, Partition::kFlat, banks);
  for (std::int64_t rows = 2; rows < banks; ++rows) {
    if (banks % rows != 0) continue;
    layouts.emplace_back().split(memory.dims, Partition::Kind::Cyclic, rank - 1, rows);
    layouts.back().split(memory.dims, Partition::Kind::Cyclic, rank, banks / rows);
  }
  return layouts;
}

class Partitioner {
 public:
  Partitioner(Hardware& hardware, const Settings& settings, const Design& design, const Profile& profile,
              const Target& target, const Limits& limits, Warnings& warnings)
      : hardware_(hardware),
        settings_(settings),
        design_(design),
        profile_(profile),
        limits_(limits),
        warnings_(warnings),
        usual_reads_(static_cast<int>(target.tool.habits.arbitrated_reads)),
        replay_(hardware, profile, target.tool, limits),
        typical_(hardware),
        accesses_(hardware.memories.size()),
        settled_(hardware.memories.size()),
        has_storage_(hardware.memories.size()) {
    for (BodyId body = 0; body < count_of(hardware.bodies); ++body) {
      for (auto& [memory, accesses] : accesses_by_memory(hardware, hardware.bodies[body]))
        accesses_[memory][body] = std::move(accesses);
    }
  }

  void run() {
    for (const ArraySettings& array : design_.arrays) apply(array);
    if (hardware_.fcuda) split_by_lane();
    for (MemoryId id = 0; id < count_of(hardware_.memories); ++id) give_lanes_their_own(id);
    if (design_.banking.value_or(usual_reads_ > 0 ? Banking::Arbitrated : Banking::Static) == Banking::Arbitrated)
      arbitrate_memories();
    if (!hardware_.fcuda && banks_asked() != 1) split_by_address();
  }

 private:
  [[nodiscard]] int banks_asked() const {
    return design_.partition.value_or(usual_reads_ > 0 ? Design::kAutoPartition : 1);
  }
  void unused(const Location& where, const std::string& text) { warnings_.add("setting-unused", where, text); }

  [[nodiscard]] std::vector<MemoryId> named(const std::string& name) const {
    std::vector<MemoryId> found;
    for (MemoryId id = 0; id < count_of(hardware_.memories); ++id) {
      if (hardware_.memories[id].name == name) found.push_back(id);
    }
    return found;
  }

  [[nodiscard]] std::string suggest_array(const std::string& name) const {
    std::vector<std::string> names;
    for (const Memory& memory : hardware_.memories) {
      if (memory.kind != Memory::Kind::Global && memory.used) names.push_back(memory.name);
    }
    return suggest(name, names);
  }

  void apply(const ArraySettings& array) {
    const std::vector<MemoryId> found = named(array.name);
    if (found.empty() && !array.optional) {
      throw Error(ExitCode::BadConfig, "unknown-name", array.where,
                  fmt::format("the design has no array '{}'{}", array.name, suggest_array(array.name)));
    }
    for (const MemoryId id : found) {
      Memory& memory = hardware_.memories[id];
      if (memory.kind == Memory::Kind::Global) {
        unused(array.where, fmt::format("'{}' is off chip, so it has no banks or storage to set{}", array.name,
                                        suggest_array(array.name + "_in")));
      } else if (!memory.used || memory.kind == Memory::Kind::Variable) {
        unused(array.where,
               fmt::format("'{}' {}, so these settings have no effect", array.name,
                           memory.used ? "is a variable of each thread" : "needs no memory in this design"));
      } else {
        memory.storage = array.storage.value_or(memory.storage);
        has_storage_[id] = array.storage.is_set();
        check_rom(hardware_, id, array);
        for (const Partition& partition : array.partitions) apply_partition(memory, partition, true, warnings_);
        settled_[id] = !array.partitions.empty();
      }
    }
  }

  // FCUDA's declarations follow the last task that names an array.
  void split_by_lane() {
    const Kernel& kernel = settings_.kernel;
    bool any = false;
    for (const Fcuda::Task& task : kernel.fcuda.tasks) {
      int banks = design_.partition.value_or(task.partition);
      if (banks == Design::kAutoPartition) banks = settings_.lanes;
      for (const std::string& name : task.split_arrays) {
        const std::vector<MemoryId> found = named(name);
        if (found.empty() && banks > 1) {
          unused(kernel.locate(task.position),
                 fmt::format("array_split names '{}', which is no array here{}", name, suggest_array(name)));
        }
        for (const MemoryId id : found) any = split_by_lane(id, banks) || any;
      }
    }
    const auto asks = std::ranges::find_if(
        kernel.fcuda.tasks, [&](const Fcuda::Task& task) { return design_.partition.value_or(task.partition) != 1; });
    if (any || asks == kernel.fcuda.tasks.end()) return;
    unused(design_.partition.is_set() ? design_.partition.where : kernel.locate(asks->position),
           "partition has no effect: FCUDA splits only the arrays that array_split names");
  }

  bool split_by_lane(MemoryId id, int banks) {
    Memory& memory = hardware_.memories[id];
    if (settled_[id] || (memory.kind != Memory::Kind::Shared && memory.kind != Memory::Kind::Variable)) return false;
    const int dim = std::max(count_of(memory.dims) - settings_.kernel.fcuda.rank, 0);
    memory.layout = {.lane_banks = banks, .text = banks == 1 ? "none" : fmt::format("block dim {}, by lane", dim + 1)};
    memory.lane_extent = memory.dims[dim];
    // An array that FCUDA made for a variable is indexed only by the thread itself.
    memory.lane_slice = banks == 1 || memory.name.ends_with("_block") ? 0 : 1;
    for (int inner = dim + 1; inner < count_of(memory.dims); ++inner) memory.lane_slice *= memory.dims[inner];
    return true;
  }

  // A thread's own data has one bank for each lane, and an array whose indices are all constants is separate variables.
  void give_lanes_their_own(MemoryId id) {
    Memory& memory = hardware_.memories[id];
    const std::vector<Array>& arrays = settings_.kernel.arrays;
    if (id < count_of(arrays) && arrays[id].role == Array::Role::Exchange && !settled_[id]) {
      settled_[id] = true;
      if (settings_.lanes > 1) memory.layout.split(memory.dims, Partition::Kind::Cyclic, 1, settings_.lanes);
    }
    if (memory.kind == Memory::Kind::Private) {
      bool constant = true;
      std::set<const Stage*> stages;
      for (const auto& [body, accesses] : accesses_[id]) {
        for (const OperationId access : accesses)
          constant = constant && hardware_.offset_of(hardware_.operations[access]).terms.empty();
        for (const Stage& stage : hardware_.stages) {
          if (std::ranges::binary_search(stage.bodies, body)) stages.insert(&stage);
        }
      }
      memory.copies = stages.size() > 1 ? volume(profile_.launch.block) : settings_.lanes;
      if (constant && !settled_[id] && memory.words() * settings_.lanes <= kMostBanks) {
        memory.layout.split(memory.dims, Partition::Kind::Complete, Partition::kFlat, 0);
      }
    } else if (memory.kind != Memory::Kind::Variable || hardware_.fcuda) {
      return;
    }
    memory.layout.lane_banks = settings_.lanes;
    if (settings_.lanes > 1)
      memory.layout.text = memory.layout.splits.empty() ? "by lane" : memory.layout.text + ", by lane";
  }

  void arbitrate_memories() {
    bool any = false;
    for (MemoryId id = 0; id < count_of(hardware_.memories); ++id) {
      Memory& memory = hardware_.memories[id];
      const bool addressed = memory.kind == Memory::Kind::Shared || memory.kind == Memory::Kind::Constant;
      memory.arbitrated = addressed && memory.used && memory.layout.lane_banks == 1 && !memory.is_registers();
      any = any || memory.arbitrated;
      if (memory.arbitrated && usual_reads_ > 0 && !has_storage_[id])
        std::tie(memory.storage, memory.read_ports) = std::pair{Storage::Ram1WNR, usual_reads_};
    }
    if (!any && design_.banking.is_set())
      unused(design_.banking.where,
             "banking has no effect: no shared or constant array has banks that are chosen by address");
  }

  void split_by_address() {
    replay_.run(*std::ranges::max_element(profile_.records, {}, &BlockRecord::blocks), typical_, 1);
    const int asked = banks_asked();
    bool any = false;
    for (MemoryId id = 0; id < count_of(hardware_.memories); ++id) {
      Memory& memory = hardware_.memories[id];
      if (settled_[id] || !memory.used || (memory.kind != Memory::Kind::Shared && memory.kind != Memory::Kind::Staging))
        continue;
      any = any || memory.words() > 1;
      if (asked > memory.words() && memory.words() > 1) {
        unused(design_.partition.where,
               fmt::format("partition is {}, but '{}' has only {} words", asked, memory.name, memory.words()));
      }
      memory.layout = asked == Design::kAutoPartition ? fewest_banks(id) : best_layout(id, asked).layout;
    }
    if (!any && design_.partition.is_set())
      unused(design_.partition.where, "partition has no effect: there is no shared or staging array for it to split");
  }

  struct Choice {
    double lost_cycles = 0;
    std::int64_t ports = 0;  // that the accesses take: a measure of the multiplexers
    Layout layout;
  };

  Choice judge(MemoryId id, Layout layout) {
    limits_.check_time("of choosing layouts");
    Memory& memory = hardware_.memories[id];
    memory.layout = layout;
    Choice choice{.layout = std::move(layout)};
    for (const auto& [index, accesses] : accesses_[id]) {
      const Body& body = hardware_.bodies[index];
      const BankLoad load = bank_load(hardware_, accesses);
      auto lost = static_cast<double>(std::max<Cycles>(load.cycles - (body.pipelined ? body.least_ii() : 1), 0));
      if (const auto sample = replay_.samples().find(index); memory.arbitrated && sample != replay_.samples().end()) {
        std::vector<Instance> instances = sample->second.instances;
        std::erase_if(instances, [&](const Instance& instance) { return instance.step->memory != id; });
        const LaneMap& map = *sample->second.map;
        lost = static_cast<double>(arbitrate(hardware_, body, map, instances, replay_.masks(), profile_).stall) /
               map.groups;
      }
      choice.lost_cycles += lost * static_cast<double>(typical_.bodies[index].runs + 1);
      choice.ports += load.ports;
    }
    return choice;
  }

  Choice best_layout(MemoryId id, std::int64_t banks) {
    std::vector<Choice> choices;
    for (Layout& layout : candidate_layouts(hardware_.memories[id], banks))
      choices.push_back(judge(id, std::move(layout)));
    return *std::ranges::min_element(choices, {}, [](const Choice& choice) {
      return std::tuple{-choice.layout.banks(), choice.lost_cycles, choice.ports};
    });
  }

  Layout fewest_banks(MemoryId id) {
    std::size_t busiest = 1;
    for (const auto& [body, accesses] : accesses_[id]) busiest = std::max(busiest, accesses.size());
    const std::int64_t most =
        std::min(hardware_.memories[id].words(), static_cast<std::int64_t>(4 * std::bit_ceil(busiest)));
    Choice best = judge(id, {});
    for (std::int64_t banks = 2; banks <= most && best.lost_cycles > 0; ++banks) {
      if (!std::has_single_bit(static_cast<std::uint64_t>(banks)) && (std::int64_t{2} * settings_.lanes) % banks != 0)
        continue;
      Choice choice = best_layout(id, banks);
      if (choice.lost_cycles < best.lost_cycles) best = std::move(choice);
    }
    return best.layout;
  }

  Hardware& hardware_;
  const Settings& settings_;
  const Design& design_;
  const Profile& profile_;
  const Limits& limits_;
  Warnings& warnings_;
  int usual_reads_;  // of a bank, if the tool arbitrates and partitions unasked; otherwise 0
  Replay replay_;
  Totals typical_;
  std::vector<std::map<BodyId, std::vector<OperationId>>> accesses_;  // by memory
  std::vector<bool> settled_;                                         // by memory: it has a partition of its own
  std::vector<bool> has_storage_;                                     // likewise
};

}  // namespace

void partition_memories(Hardware& hardware, const Settings& settings, const Design& design, const Profile& profile,
                        const Target& target, const Limits& limits, Warnings& warnings) {
  Partitioner(hardware, settings, design, profile, target, limits, warnings).run();
}

}  // namespace fsim
