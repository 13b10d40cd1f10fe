// Boards and chips, from the data files in configs/ or from a file of the user's.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/entry.h"
#include "cli/files.h"
#include "model/target.h"

namespace fsim {

struct Device {
  Part part;
  std::optional<Board> board;
  double clock_ns = 10;
  std::string flow = "vivado";
};

class DeviceCatalog {
 public:
  explicit DeviceCatalog(std::filesystem::path configs);

  // `name` is a board, a part or a YAML file.
  [[nodiscard]] Device find(const Entry& name, Warnings& warnings) const;
  [[nodiscard]] std::map<std::string, double> logic_delays() const;
  // What `fsim devices` prints.
  [[nodiscard]] std::string listing() const;

 private:
  [[nodiscard]] std::vector<std::string> board_names() const;
  [[nodiscard]] std::filesystem::path board_file(const std::string& name) const;
  [[nodiscard]] Device read_device(const std::filesystem::path& file, const Location& wanted_at) const;
  [[nodiscard]] Board read_board(const Entry& memory, std::string name) const;
  [[nodiscard]] std::optional<Part> find_part(const std::string& name) const;
  [[nodiscard]] Resources capacity_of(std::size_t chip) const;

  std::filesystem::path configs_;
  Entry families_;
  DataTable chips_;
};

// Whether this value of `device` is a file of the user's, and not a board or a part.
bool is_device_file(const std::string& name);
Resources read_resources(const Entry& entry);

}  // namespace fsim
