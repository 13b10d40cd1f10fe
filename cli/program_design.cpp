#include "cli/program_design.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/config.h"
#include "model/settings.h"
#include "model/text.h"

namespace fsim {

ProgramDesign::ProgramDesign(const Entry& config, std::vector<std::string> kernel_names, Warnings& warnings)
    : config_(config), kernel_names_(std::move(kernel_names)) {
  Warnings all;
  read_design(config, "", kernel_names_, all);
  for (const Entry& own : config["design"]["kernels"].members()) read_design(config, own.key, kernel_names_, all);
  // Here the keys of every kernel have their effect.
  for (const Diagnostic& warning : all.all()) {
    if (!warning.text.ends_with("is the kernel that runs")) warnings.add(warning.id, warning.where, warning.text);
  }
}

Design ProgramDesign::of(const Kernel& kernel) {
  launched_.push_back(kernel.name);
  for (const Loop& loop : kernel.loops) loops_.push_back(kernel.loop_name(loop));
  Warnings given_already;
  Design design = read_design(config_, kernel.name, kernel_names_, given_already);
  const auto is_common = [&](const char* table, const std::string& name) {
    return std::ranges::none_of(config_["design"]["kernels"].members(), [&](const Entry& own) {
      return names_kernel(own.key, kernel.name) && own[table].find(name) != nullptr;
    });
  };
  std::erase_if(design.loops, [&](const LoopSettings& settings) {
    const bool found =
        std::ranges::any_of(kernel.loops, [&](const Loop& loop) { return is_named(kernel, loop, settings.name); });
    if (found) named_loops_.insert(settings.name);
    return !found && is_common("loops", settings.name);
  });
  for (ArraySettings& array : design.arrays) array.optional = is_common("arrays", array.name);
  return design;
}

void ProgramDesign::note_built(const Hardware& hardware) {
  for (const Memory& memory : hardware.memories) arrays_.push_back(memory.name);
}

void ProgramDesign::check_all_used(Warnings& warnings) const {
  const Entry& design = config_["design"];
  const auto unknown = [](const Entry& entry, const char* kind, const std::vector<std::string>& names) {
    return Error(ExitCode::BadConfig, "unknown-name", entry.where,
                 fmt::format("no kernel that is launched has {} '{}'{}", kind, entry.key, suggest(entry.key, names)));
  };
  for (const Entry& loop : design["loops"].members()) {
    if (!named_loops_.contains(loop.key)) throw unknown(loop, "a loop", loops_);
  }
  for (const Entry& array : design["arrays"].members()) {
    if (std::ranges::find(arrays_, array.key) == arrays_.end()) throw unknown(array, "an array", arrays_);
  }
  warn_of_hidden_keys(config_, launched_, warnings);
  for (const Entry& own : design["kernels"].members()) {
    if (std::ranges::none_of(launched_, [&](const std::string& kernel) { return names_kernel(own.key, kernel); }))
      warnings.add("setting-unused", own.where,
                   fmt::format("these keys have no effect, since '{}' is never launched", own.key));
  }
}

}  // namespace fsim
