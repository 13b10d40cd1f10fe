// A file that is written under another name, and takes its own only once it is whole. Ctrl-C removes it, so there
// may be only one at a time.
#pragma once

#include <filesystem>
#include <string>

#include "model/diagnostic.h"

namespace fsim::trace {

class Draft {
 public:
  // Makes the empty draft, or fails. A link is followed; anything else that is not a plain file is refused.
  explicit Draft(std::filesystem::path target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Error cannot_write(const std::string& reason) const;
  void finish();

 private:
  std::filesystem::path target_;
  std::filesystem::path resolved_;
  std::filesystem::path path_;
};

}  // namespace fsim::trace
