// The recorded launch as data files, as test benches, and as the `args` of a config.
#pragma once

#include "translate/kernel_source.h"
#include "translate/project.h"

namespace fsim::translation {

class Bench {
 public:
  Bench(const Chosen& chosen, const KernelSource& source);

  [[nodiscard]] const std::vector<ProjectFile>& data() const { return data_; }
  [[nodiscard]] std::string args_yaml() const { return args_; }
  // The body of main(): it reads the buffers, runs `launch`, and compares. `passed` is what the launch itself says.
  [[nodiscard]] Code main_body(const Code& launch, const std::string& passed) const;
  // The fsim::Buffer that holds an argument, and the byte at which it begins there.
  [[nodiscard]] std::pair<std::string, std::int64_t> place(const Argument& argument) const;
  [[nodiscard]] std::string scalar(const Argument& argument) const;

 private:
  void add_buffer(const Argument& argument);
  [[nodiscard]] std::int64_t bits_of(const Argument& scalar) const;
  [[nodiscard]] std::string yaml_scalar(const Argument& argument) const;
  std::string add_file(const std::string& name, std::string content);

  const LaunchRecord& launch_;
  const KernelSource& source_;
  bool has_one_core_;
  std::vector<ProjectFile> data_;
  std::map<ArrayId, std::string> buffers_;   // by the first array in each
  std::map<std::string, std::string> keys_;  // by shared name: its entry in `args`
  Code reads_;
  Code checks_;
  std::string args_;
};

}  // namespace fsim::translation
