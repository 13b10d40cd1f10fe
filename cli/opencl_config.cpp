#include "cli/opencl_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "cli/config.h"

namespace fsim {
namespace {

// Work-item functions compute in 32 bits.
constexpr std::int64_t kMostGlobal = std::numeric_limits<int>::max();
// What Intel's compiler builds a kernel with a barrier for, unless an attribute says otherwise.
constexpr std::int64_t kUsualGroup = 256;

std::string text_of(const Dim3& sizes) { return fmt::format("[{}]", fmt::join(sizes, ", ")); }

Error misfit(const Entry& entry, const std::string& text) {
  return {ExitCode::BadConfig, "opencl-launch", entry.where, text};
}

bool is_range(const Entry& launch) { return launch.find("grid") == nullptr && launch.find("block") == nullptr; }

// The largest that divides the range, as an OpenCL runtime would choose.
Dim3 choose_group(const Dim3& global, const OpenCl& controls) {
  std::int64_t room = std::min(kUsualGroup, controls.most_work_items.value_or(kUsualGroup));
  Dim3 group = controls.largest_size.value_or(global);
  for (int dim = 0; dim < 3; ++dim) {
    std::int64_t& size = group.at(dim);
    for (size = std::min(size, room); global.at(dim) % size != 0;) --size;
    room /= size;
  }
  return group;
}

Range read_sizes(const Entry& launch, const OpenCl& controls) {
  launch.allow_only("global local");
  const Entry& asked = launch.required("global");
  const Dim3 global = read_dims(asked, {kMostGlobal, kMostGlobal, kMostGlobal});
  Range range;
  Dim3& group = range.launch.block = controls.required_size.value_or(choose_group(global, controls));
  if (const Entry* local = launch.find("local")) {
    group = read_dims(*local, {kMostThreads, kMostThreads, kMostThreads});
  } else if (!controls.required_size.is_set() && volume(global) > 1) {
    range.assumption = fmt::format("launch has no local size, so work-groups are {}.", text_of(group));
  }
  for (int dim = 0; dim < 3; ++dim) {
    range.launch.grid.at(dim) = global.at(dim) / group.at(dim);
    if (global.at(dim) % group.at(dim) == 0) continue;
    throw misfit(asked, fmt::format("launch.global is {}, which is not a multiple of the work-group's size, {}",
                                    text_of(global), text_of(group)));
  }
  return range;
}

void check_against(const OpenCl& controls, const Launch& launch, const Entry& entry) {
  const Dim3& group = launch.block;
  const auto refuse = [&](const Location& attribute, const std::string& rule) {
    return misfit(entry, fmt::format("the work-group's size is {}, but line {} of the kernel {}", text_of(group),
                                     attribute.line, rule));
  };
  if (const Dim3 required = controls.required_size.value_or(group); required != group)
    throw refuse(controls.required_size.where, "has reqd_work_group_size " + text_of(required));
  if (const Dim3 largest = controls.largest_size.value_or(group);
      !std::ranges::equal(group, largest, std::less_equal()))
    throw refuse(controls.largest_size.where, "has max_work_group_size " + text_of(largest));
  if (const std::int64_t most = controls.most_work_items.value_or(kMostGlobal); volume(group) > most)
    throw refuse(controls.most_work_items.where, fmt::format("has max_work_group_size {}", most));
  if (volume(group) > kMostThreads)
    throw misfit(entry,
                 fmt::format("a work-group has {} work-items, but can have at most {}", volume(group), kMostThreads));
  for (int dim = 0; dim < 3; ++dim) {
    const std::int64_t items = launch.grid.at(dim) * group.at(dim);
    if (items > kMostGlobal)
      throw misfit(entry,
                   fmt::format("the range has {} work-items in a row, but can have at most {}", items, kMostGlobal));
    if (items == 1 || dim < controls.most_dimensions.value_or(3)) continue;
    throw misfit(entry,
                 fmt::format("the range has {} work-items in dimension {}, but line {} of the kernel has "
                             "max_global_work_dim({})",
                             items, dim, controls.most_dimensions.where.line, controls.most_dimensions.value_or(3)));
  }
}

}  // namespace

void describe_range(const Entry& config, CompileRequest& request) {
  for (const char* key : {"global", "local", "grid", "block"}) {
    const std::vector<Entry> sizes = config["launch"][key].as_list();
    request.work_dims = std::max(request.work_dims, count_of(sizes));
    for (const Entry& size : sizes) request.many_work_items = request.many_work_items || size.number() > 1;
  }
}

Range read_range(const Entry& config, const Kernel& kernel, const Tool& tool, Warnings& warnings) {
  const OpenCl& controls = *kernel.opencl;
  const Entry* launch = config.find("launch");
  if (launch == nullptr && kernel.is_hls() && volume(controls.required_size.value_or({1, 1, 1})) == 1) return {};
  if (launch == nullptr) {
    throw Error(ExitCode::BadConfig, "missing-key", config.where,
                fmt::format("'{}' is an NDRange kernel, so it needs a config with 'launch', such as launch: {{global: "
                            "[1024], local: [64]}}",
                            kernel.name));
  }
  if (!is_range(*launch)) launch->allow_only("grid block");
  const Range range = is_range(*launch) ? read_sizes(*launch, controls) : Range{read_launch(config)};
  check_against(controls, range.launch, *launch);
  const bool sized =
      controls.required_size.is_set() || controls.largest_size.is_set() || controls.most_work_items.is_set();
  const auto synchronises = [](const Node& node) { return contains(node, Node::Kind::Barrier); };
  if (tool.is_intel() && !sized && volume(range.launch.block) > kUsualGroup &&
      std::ranges::any_of(kernel.body, synchronises)) {
    warnings.add(
        "work-group-size", launch->where,
        fmt::format("Intel's compiler builds a kernel with a barrier for at most {} work-items, and would refuse "
                    "this launch; give the kernel max_work_group_size({})",
                    kUsualGroup, volume(range.launch.block)));
  }
  return range;
}

Kernel size_local_arguments(const Entry& config, Kernel kernel) {
  for (Array& array : kernel.arrays) {
    if (array.space != Space::Shared || !array.settable) continue;
    const Entry& given = config["args"][array.name];
    if (given.kind != Entry::Kind::Map || given.find("count") == nullptr) {
      throw Error(
          ExitCode::BadConfig, "missing-key", given.where.file.empty() ? config.where : given.where,
          fmt::format("args needs a count for the __local pointer '{0}', such as {0}: {{count: 256}}", array.name));
    }
    for (const Entry& key : given.members()) {
      if (key.key != "count")
        throw key.error(fmt::format("'{}' is __local, so the host gives only its count", array.name));
    }
    array.dims = {given["count"].integer(1, kMostGlobal)};
  }
  return kernel;
}

}  // namespace fsim
