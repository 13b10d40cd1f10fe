#include "cli/program_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace fsim {

Gpu read_gpu(const Entry& config) {
  const Entry& entry = config["gpu"];
  entry.allow_only(fmt::format("name {}", fmt::join(gpu_property_names(), " ")));
  Gpu gpu;
  for (const Entry& property : entry.members()) {
    if (property.key == "name") {
      gpu.name = property.word();
      continue;
    }
    const std::int64_t most = property.key == "totalGlobalMem"       ? std::numeric_limits<std::int64_t>::max()
                              : property.key == "maxThreadsPerBlock" ? kMostThreads
                                                                     : std::numeric_limits<int>::max();
    gpu.properties[property.key] =
        property.integer(property.key == "multiProcessorCount" || property.key == "maxThreadsPerBlock" ? 1 : 0, most);
  }
  return gpu;
}

std::optional<HostLink> read_link(const Entry& config, const Target& target, const std::filesystem::path& configs) {
  const Entry links = load_yaml(configs / "links.yaml", {});
  const auto known = std::ranges::find_if(links.members(), [&](const Entry& link) {
    return target.board && std::ranges::any_of(link["boards"].items,
                                               [&](const Entry& board) { return board.text == target.board->name; });
  });
  const Entry& own = config["link"];
  own.allow_only("to_device_gbps from_device_gbps copy_us launch_us");
  const bool has_known = known != links.members().end();
  if (!has_known && own.members().empty()) return std::nullopt;
  const auto figure = [&](const char* key, double least) {
    return (has_known && own.find(key) == nullptr ? known->required("link") : own).required(key).number(least, 1e6);
  };
  return HostLink{own.members().empty() ? known->key : "the config's link", figure("to_device_gbps", 1e-6),
                  figure("from_device_gbps", 1e-6), figure("copy_us", 0), figure("launch_us", 0)};
}

}  // namespace fsim
