#include "cli/config.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "model/text.h"

namespace fsim {
namespace {

constexpr const char* kKeys =
    "device clock_ns clock_mhz tool memory count kernel include define launch args seed design sweep budget limits gpu "
    "link codesign";
constexpr const char* kDesignKeys = "cores unroll partition pipeline ping_pong banking port loops arrays";
constexpr int kMostCores = 1024;
constexpr int kMostFactor = 1 << 16;
constexpr std::int64_t kMostInt = std::numeric_limits<int>::max();

template <typename T, typename Read>
void read_setting(const Entry& parent, const char* key, Setting<T>& setting, const Read& read) {
  if (const Entry* entry = parent.find(key)) setting = {static_cast<T>(read(*entry)), entry->where};
}

auto integer_up_to(int most) {
  return [most](const Entry& entry) { return entry.integer(1, most); };
}

auto one_of(const char* choices) {
  return [choices](const Entry& entry) { return entry.choice(choices); };
}

auto factor_or(const char* word, int meaning) {
  return [=](const Entry& entry) {
    if (lower_case(entry.text) == word) return meaning;
    if (!parse_number(entry.text)) throw entry.must_be(fmt::format("a whole number or '{}'", word));
    return entry.small_integer(1, kMostFactor);
  };
}

bool read_flag(const Entry& entry) { return entry.flag(); }

// A kernel's own entry changes only the keys that it has.
template <typename Settings>
Settings& entry_for(std::vector<Settings>& all, const Entry& entry) {
  const auto common = std::ranges::find(all, entry.key, &Settings::name);
  Settings& settings = common != all.end() ? *common : all.emplace_back(Settings{entry.key});
  settings.where = entry.where;
  return settings;
}

void read_loop(const Entry& entry, LoopSettings& loop, Warnings& warnings) {
  entry.allow_only("unroll pipeline ii");
  // The common keys give way where they would contradict these.
  if (entry.find("ii") != nullptr) loop.pipeline = {};
  if (entry.find("pipeline") != nullptr && !entry["pipeline"].flag()) loop.ii = {};
  read_setting(entry, "unroll", loop.unroll, factor_or("full", Loop::kFully));
  read_setting(entry, "pipeline", loop.pipeline, read_flag);
  read_setting(entry, "ii", loop.ii, integer_up_to(kMostFactor));
  if (loop.ii.is_set() && !loop.pipeline.value_or(true)) {
    warnings.add("setting-unused", loop.ii.where, "ii has no effect on a loop that is not pipelined");
  }
}

Partition read_partition(const Entry& entry, int default_dim, Warnings& warnings) {
  entry.allow_only("type factor dim");
  Partition partition{static_cast<Partition::Kind>(entry.required("type").choice("cyclic block complete")), 1,
                      default_dim, entry.where};
  if (partition.kind != Partition::Kind::Complete) {
    partition.factor = entry.required("factor").small_integer(1, kMostFactor);
  } else if (const Entry* factor = entry.find("factor")) {
    warnings.add("setting-unused", factor->where, "a complete partition has no factor");
  }
  if (const Entry* dim = entry.find("dim"))
    partition.dim = lower_case(dim->text) == "flat" ? Partition::kFlat : dim->small_integer(0, 32);
  return partition;
}

void read_array(const Entry& entry, ArraySettings& array, Warnings& warnings) {
  entry.allow_only("partition storage");
  read_setting(entry, "storage", array.storage, one_of("ram_1p ram_2p ram_s2p ram_t2p ram_1wnr rom_1p rom_2p rom_np"));
  if (entry.find("partition") != nullptr) array.partitions.clear();
  for (const Entry& item : entry["partition"].as_list()) {
    const Partition partition = read_partition(item, count_of(array.partitions) + 1, warnings);
    const auto clashes = [&](const Partition& other) {
      return other.dim == partition.dim || other.dim < 1 || partition.dim < 1;
    };
    if (std::ranges::any_of(array.partitions, clashes)) throw item.error("this dimension is split already");
    array.partitions.push_back(partition);
  }
}

void read_design_keys(const Entry& entry, Design& design, Warnings& warnings) {
  read_setting(entry, "cores", design.cores, integer_up_to(kMostCores));
  read_setting(entry, "unroll", design.unroll, integer_up_to(kMostFactor));
  read_setting(entry, "partition", design.partition, factor_or("auto", Design::kAutoPartition));
  read_setting(entry, "pipeline", design.pipeline, one_of("threads inner off"));
  read_setting(entry, "ping_pong", design.ping_pong, read_flag);
  read_setting(entry, "banking", design.banking, one_of("static arbitrated"));
  const Entry& port = entry["port"];
  port.allow_only("bits burst outstanding");
  read_setting(port, "bits", design.port_bits, [](const Entry& bits) {
    if (!std::has_single_bit(static_cast<unsigned>(bits.integer(8, 1024)))) throw bits.must_be("a power of two");
    return bits.integer(8, 1024);
  });
  read_setting(port, "burst", design.port_burst, integer_up_to(256));
  read_setting(port, "outstanding", design.port_outstanding, integer_up_to(1024));
  for (const Entry& loop : entry["loops"].members()) read_loop(loop, entry_for(design.loops, loop), warnings);
  for (const Entry& array : entry["arrays"].members()) read_array(array, entry_for(design.arrays, array), warnings);
}

// A key that is right but misplaced has no near name to suggest.
void check_top_keys(const Entry& config) {
  const auto is_among = [](const std::string& key, const char* keys) {
    const std::vector<std::string> all = split(keys, ' ');
    return std::ranges::find(all, key) != all.end();
  };
  for (const Entry& entry : config.members()) {
    const auto unknown = [&](const std::string& advice) {
      return Error(ExitCode::BadConfig, "unknown-key", entry.where,
                   fmt::format("unknown key '{}'; {}", entry.key, advice));
    };
    const std::size_t dot = entry.key.find('.');
    if (dot != std::string::npos && is_among(entry.key.substr(0, dot), kKeys))
      throw unknown(
          fmt::format("dotted keys are for --set and 'sweep', so nest it under '{}'", entry.key.substr(0, dot)));
    if (is_among(entry.key, kDesignKeys)) throw unknown("it belongs under 'design'");
    if (is_among(entry.key, "grid block shared_bytes global local")) throw unknown("it belongs under 'launch'");
  }
  config.allow_only(kKeys);
}

// `own` has the entry of each kernel that stands in the place of `common`.
void warn_if_hidden(const Entry& common, const std::vector<const Entry*>& own, Warnings& warnings) {
  if (std::ranges::any_of(own, [](const Entry* entry) { return entry->kind == Entry::Kind::Empty; })) return;
  if (common.kind == Entry::Kind::Map && !common.path.ends_with(".partition")) {
    for (const Entry& member : common.members()) {
      std::vector<const Entry*> below = own;
      for (const Entry*& entry : below) entry = &(*entry)[member.key];
      warn_if_hidden(member, below, warnings);
    }
  } else if (common.kind != Entry::Kind::Empty && common.is_override()) {
    warnings.add("setting-unused", common.where,
                 fmt::format("{} has no effect, since {} wins over it", common.path, own.front()->path));
  }
}

}  // namespace

void set_key(Entry& config, const std::string& assignment, const std::filesystem::path& folder) {
  // The clock has two spellings, and the later one wins.
  if (assignment.starts_with("clock_"))
    std::erase_if(config.items, [](const Entry& one) { return one.key == "clock_ns" || one.key == "clock_mhz"; });
  apply_override(config, assignment, folder);
  check_top_keys(config);
}

Entry load_config(const std::string& path, const std::vector<std::string>& overrides) {
  Entry config = path.empty() ? Entry{} : load_yaml(path, {});
  check_top_keys(config);
  for (const std::string& assignment : overrides) set_key(config, assignment);
  return config;
}

void check_design(const Entry& config) {
  std::vector<std::string> kernels;
  for (const Entry& own : config["design"]["kernels"].members()) kernels.push_back(own.key);
  Warnings unwanted;
  read_design(config, "", kernels, unwanted);
  for (const std::string& kernel : kernels) read_design(config, kernel, kernels, unwanted);
}

Limits read_limits(const Entry& config) {
  const Entry& entry = config["limits"];
  entry.allow_only("seconds memory_mb operations profile_mb trace_events nesting points");
  Limits limits;
  if (const Entry* seconds = entry.find("seconds")) limits.seconds = seconds->number(0.001, 1e9);
  if (const Entry* memory = entry.find("memory_mb")) limits.memory_mb = memory->integer(1, kMostInt);
  if (const Entry* operations = entry.find("operations")) limits.operations = operations->integer(1, kMostInt / 2);
  if (const Entry* profile = entry.find("profile_mb")) limits.profile_mb = profile->integer(1, kMostInt);
  return limits;
}

Dim3 read_dims(const Entry& entry, const Dim3& most) {
  const std::vector<Entry> sizes = entry.as_list();
  if (sizes.empty() || sizes.size() > 3) throw entry.must_be("one to three sizes");
  Dim3 dims{1, 1, 1};
  for (std::size_t dim = 0; dim < sizes.size(); ++dim) dims.at(dim) = sizes[dim].integer(1, most.at(dim));
  return dims;
}

Launch read_launch(const Entry& config) {
  if (config.find("launch") == nullptr) {
    throw Error(ExitCode::BadConfig, "missing-key", config.where,
                "the kernel needs a config with 'launch', such as launch: {grid: [16, 16], block: [16, 16]}, or a "
                "main() that launches it; fsim init prints one");
  }
  const Entry& entry = config["launch"];
  entry.allow_only("grid block shared_bytes");
  Launch launch{read_dims(entry.required("grid"), {kMostInt, 65535, 65535}),
                read_dims(entry.required("block"), {kMostThreads, kMostThreads, kMostThreads})};
  if (volume(launch.block) > kMostThreads) {
    throw entry["block"].error(fmt::format("launch.block has {} threads, but a block can have at most {}",
                                           volume(launch.block), kMostThreads));
  }
  if (const Entry* shared = entry.find("shared_bytes")) launch.shared_bytes = shared->integer(0, kMostInt);
  return launch;
}

bool names_kernel(const std::string& key, const std::string& kernel) {
  return key == kernel || kernel.starts_with(key + "<");
}

Design read_design(const Entry& config, const std::string& kernel, const std::vector<std::string>& all_kernels,
                   Warnings& warnings) {
  const std::string keys = kDesignKeys;
  const Entry& entry = config["design"];
  entry.allow_only(keys + " kernels");
  Design design;
  read_design_keys(entry, design, warnings);
  for (const Entry& own : entry["kernels"].members()) {
    own.allow_only(keys);
    if (names_kernel(own.key, kernel)) {
      read_design_keys(own, design, warnings);
    } else if (std::ranges::find(all_kernels, own.key) != all_kernels.end()) {
      warnings.add("setting-unused", own.where,
                   fmt::format("these keys have no effect, since '{}' is the kernel that runs", kernel));
    } else {
      throw Error(ExitCode::BadConfig, "unknown-name", own.where,
                  fmt::format("there is no kernel '{}'{}", own.key, suggest(own.key, all_kernels)));
    }
  }
  return design;
}

void warn_of_hidden_keys(const Entry& config, const std::vector<std::string>& kernels, Warnings& warnings) {
  const std::vector<Entry>& all = config["design"]["kernels"].members();
  std::vector<const Entry*> own;
  for (const std::string& kernel : kernels) {
    const auto found = std::ranges::find_if(all, [&](const Entry& entry) { return names_kernel(entry.key, kernel); });
    if (found == all.end()) return;
    own.push_back(&*found);
  }
  if (!own.empty()) warn_if_hidden(config["design"], own, warnings);
}

}  // namespace fsim
