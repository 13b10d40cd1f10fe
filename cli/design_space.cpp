#include "cli/design_space.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/config.h"
#include "model/hls/interfaces.h"
#include "model/settings.h"
#include "model/text.h"

namespace fsim {
namespace {

// A kernel's name is checked by each point.
void check_setting(const PointRunner& runner, const Entry& axis, const Entry& value) {
  try {
    const Entry config = runner.config_with({{axis.key, to_yaml_line(value)}});
    check_design(config);
    read_limits(config);
  } catch (const Error& error) {
    if (error.first().id == "missing-key") return;
    throw Error(error.code(), error.first().id, value.where, error.first().text);
  }
}

// Whether setting the later key undoes the earlier one. The clock has two spellings.
bool replaces(const std::string& later, const std::string& earlier) {
  return earlier == later || earlier.starts_with(later + ".") ||
         (earlier.starts_with("clock_") && later.starts_with("clock_"));
}

Grid read_grid(const PointRunner& runner, const Entry& map) {
  Grid grid;
  for (const Entry& entry : map.members()) {
    if (entry.kind == Entry::Kind::Map || entry.as_list().empty())
      throw entry.must_be("a list of values, under a dotted key such as design.unroll: [1, 2, 4]");
    for (const Axis& earlier : grid) {
      if (replaces(entry.key, earlier.key))
        throw Error(ExitCode::BadConfig, "repeated-key", entry.where,
                    fmt::format("the list of '{}' would replace each value of '{}'", entry.key, earlier.key));
    }
    Axis& axis = grid.emplace_back(entry.key);
    for (const Entry& value : entry.as_list()) {
      check_setting(runner, entry, value);
      if (std::ranges::find(axis.values, to_yaml_line(value)) != axis.values.end())
        throw value.error("this value is in the list twice");
      axis.values.push_back(to_yaml_line(value));
    }
  }
  if (grid.empty()) throw map.must_be("a map of dotted keys, such as {design.unroll: [1, 2, 4]}");
  return grid;
}

template <typename Fits>
std::vector<std::string> numbers(std::initializer_list<int> all, const Fits& fits) {
  std::vector<std::string> values;
  for (const int number : all) {
    if (number == 1 || fits(number)) values.push_back(std::to_string(number));
  }
  return values;
}

void add_thread_axes(const Subject::Launched& launched, const std::string& prefix, Grid& grid) {
  const auto& [kernel, launch] = launched;
  const auto cores = numbers({1, 2, 3, 4, 6, 8, 12, 16}, [&](int count) { return count <= volume(launch.grid); });
  // FCUDA's lanes divide the block's outermost dimension.
  const auto lanes = numbers({1, 2, 4, 8, 16, 32}, [&](int count) {
    return kernel->is_fcuda() ? launch.block.at(kernel->fcuda.rank - 1) % count == 0 : count <= volume(launch.block);
  });
  grid.insert(grid.end(), {{prefix + "cores", cores}, {prefix + "unroll", lanes}, {prefix + "partition", lanes}});
  if (kernel->is_fcuda()) {
    grid.push_back({prefix + "pipeline", {"off", "inner", "threads"}});
  } else if (!kernel->loops.empty()) {
    grid.push_back({prefix + "pipeline", {"inner", "threads"}});
  }
  grid.insert(grid.end(), {{prefix + "ping_pong", {"false", "true"}}, {prefix + "port.bits", {"32", "128", "512"}}});
}

void add_hls_axes(const Kernel& kernel, const std::string& design, const Entry& config, const Tool& tool, Grid& grid) {
  std::set<std::string> seen;
  walk(kernel.body, [&](const Node& node) {
    if (node.kind != Node::Kind::Loop || kernel.loops[node.index].copies) return;
    const std::string prefix = fmt::format("{}loops.{}.", design, loop_key(kernel, kernel.loops[node.index], config));
    if (!seen.insert(prefix).second) return;
    grid.push_back({prefix + "pipeline", {"", "true"}});
    if (std::ranges::none_of(node.body, [](const Node& inner) { return contains(inner, Node::Kind::Loop); }))
      grid.push_back({prefix + "unroll", {"", "2", "4", "8", "16"}});
  });
  const std::vector<bool> off_chip = off_chip_arrays(kernel, tool);
  for (ArrayId id = 0; id < count_of(kernel.arrays); ++id) {
    const Array& array = kernel.arrays[id];
    const bool accessed =
        std::ranges::any_of(kernel.ops, [&](const Op& op) { return op.array == id && is_access(op.code); });
    if (!accessed || off_chip[id] || array.dims.empty() || array.members.size() != 1 || array.members[0].stream_depth ||
        !seen.insert(array.name).second)
      continue;
    Axis axis{fmt::format("{}arrays.{}.partition", design, array.name), {""}};
    for (const int factor : {2, 4, 8, 16}) {
      for (int dim = 1; dim <= count_of(array.dims); ++dim) {
        if (factor <= array.dims[dim - 1])
          axis.values.push_back(fmt::format("{{type: cyclic, factor: {}, dim: {}}}", factor, dim));
      }
    }
    grid.push_back(std::move(axis));
  }
}

}  // namespace

std::vector<Grid> read_sweep(const PointRunner& runner) {
  std::vector<Grid> grids;
  double points = 0;
  for (const Entry& map : runner.config()["sweep"].as_list())
    points += size_of(grids.emplace_back(read_grid(runner, map)));
  check_points(points, runner.config());
  return grids;
}

void warn_of_replaced_options(const RunOptions& options, const std::vector<Grid>& grids, Warnings& warnings) {
  for (const std::string& assignment : options.overrides) {
    const std::string key(trim(std::string_view(assignment).substr(0, assignment.find('='))));
    const auto varies_it = [&](const Grid& grid) {
      return std::ranges::any_of(grid, [&](const Axis& axis) { return replaces(axis.key, key); });
    };
    if (!grids.empty() && std::ranges::all_of(grids, varies_it))
      warnings.add("setting-unused", {"--set " + assignment},
                   fmt::format("{} has no effect, since a list of 'sweep' replaces it", key));
  }
}

void check_points(double points, const Entry& config) {
  const Entry* limit = config["limits"].find("points");
  const std::int64_t most = limit != nullptr ? limit->integer(1, 1'000'000'000) : 1'000'000;
  if (points <= static_cast<double>(most)) return;
  throw Error(ExitCode::Limit, "sweep-limit", config["sweep"].where,
              fmt::format("the study would have {:.10g} points, and limits.points is {}; raise it, or narrow the lists "
                          "of 'sweep'",
                          points, most));
}

std::string design_prefix(const Subject& subject, const std::string& kernel, const Entry& config) {
  if (subject.is_program) return fmt::format("design.kernels.{}.", kernel.substr(0, kernel.find('<')));
  std::string prefix = "design.";
  for (const Entry& own : config["design"]["kernels"].members()) {
    if (names_kernel(own.key, kernel)) prefix = own.path + ".";
  }
  return prefix;
}

std::string loop_key(const Kernel& kernel, const Loop& loop, const Entry& config) {
  std::vector<const Entry*> designs{&config["design"]};
  for (const Entry& own : config["design"]["kernels"].members()) {
    if (names_kernel(own.key, kernel.name)) designs.push_back(&own);
  }
  for (const Entry* design : designs) {
    for (const Entry& named : (*design)["loops"].members()) {
      if (is_named(kernel, loop, named.key)) return named.key;
    }
  }
  return kernel.loop_name(loop);
}

Grid derive_space(const Subject& subject, const Entry& config, const Tool& tool) {
  Grid grid;
  std::set<std::string> seen;
  for (const Subject::Launched& launched : subject.kernels()) {
    const std::string prefix = design_prefix(subject, launched.kernel->name, config);
    if (launched.kernel->is_hls()) {
      add_hls_axes(*launched.kernel, prefix, config, tool, grid);
    } else if (seen.insert(prefix).second) {
      add_thread_axes(launched, prefix, grid);
    }
  }
  std::erase_if(grid, [](const Axis& axis) { return axis.values == std::vector<std::string>{""}; });
  return grid;
}

double size_of(const Grid& grid) {
  double size = 1;
  for (const Axis& axis : grid) size *= static_cast<double>(axis.values.size());
  return size;
}

Choice choice_at(const Grid& grid, std::int64_t index) {
  Choice choice(grid.size());
  for (int axis = count_of(grid) - 1; axis >= 0; --axis) {
    choice[axis] = static_cast<int>(index % std::ssize(grid[axis].values));
    index /= std::ssize(grid[axis].values);
  }
  return choice;
}

PointSettings settings_of(const Grid& grid, const Choice& choice) {
  PointSettings settings;
  for (int axis = 0; axis < count_of(grid); ++axis) {
    if (const std::string& value = grid[axis].values[choice[axis]]; !value.empty())
      settings.push_back({grid[axis].key, value});
  }
  return settings;
}

void search_grid(const Grid& grid, std::int64_t evaluations, const EvaluateChoices& evaluate) {
  if (static_cast<double>(evaluations) < size_of(grid)) {
    std::vector<int> levels(grid.size());
    std::ranges::transform(grid, levels.begin(), [](const Axis& axis) { return count_of(axis.values); });
    search(levels, evaluations, evaluate);
    return;
  }
  std::vector<Choice> all(evaluations);
  for (std::int64_t index = 0; index < evaluations; ++index) all[index] = choice_at(grid, index);
  evaluate(all);
}

}  // namespace fsim
