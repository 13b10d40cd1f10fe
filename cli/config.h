// The config's keys, checked and turned into the model's types.
#pragma once

#include <string>
#include <vector>

#include "cli/entry.h"
#include "model/design.h"
#include "model/limits.h"
#include "model/profile.h"

namespace fsim {

// The file, if `path` is not empty, with the `--set` options applied in order.
Entry load_config(const std::string& path, const std::vector<std::string>& overrides);
// Applies `KEY=VALUE`, whose file names start from `folder`.
void set_key(Entry& config, const std::string& assignment, const std::filesystem::path& folder = {});
// Of every kernel, without the names.
void check_design(const Entry& config);

Limits read_limits(const Entry& config);
// One to three sizes, of which the rest are 1.
Dim3 read_dims(const Entry& entry, const Dim3& most);
Launch read_launch(const Entry& config);
// Whether this key of `design.kernels` is for the kernel. A template's name is for all its instances.
bool names_kernel(const std::string& key, const std::string& kernel);
// With the entry of `design.kernels` for this kernel over the common keys.
Design read_design(const Entry& config, const std::string& kernel, const std::vector<std::string>& all_kernels,
                   Warnings& warnings);
// Of the common keys of `design` from --set or a study, those that each of these kernels has a value of its own for.
void warn_of_hidden_keys(const Entry& config, const std::vector<std::string>& kernels, Warnings& warnings);

}  // namespace fsim
