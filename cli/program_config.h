// The config's keys that only a whole program has: `gpu` and `link`.
#pragma once

#include <optional>

#include "cli/entry.h"
#include "frontend/program.h"
#include "model/program_prediction.h"

namespace fsim {

Gpu read_gpu(const Entry& config);
// The board's, with the config's keys over it. None if neither gives one.
std::optional<HostLink> read_link(const Entry& config, const Target& target, const std::filesystem::path& configs);

}  // namespace fsim
