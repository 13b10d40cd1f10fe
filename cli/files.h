// Whole files in and out, and the tables that fsim's own data comes in.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/diagnostic.h"

namespace fsim {

// `wanted_at` is where the file is named.
std::string read_file(const std::filesystem::path& path, const Location& wanted_at);
// As read_file, less a byte-order mark.
std::string read_text(const std::filesystem::path& path, const Location& wanted_at);
// An existing file is replaced only once the new one is whole.
void write_file(const std::filesystem::path& path, std::string_view content, const Location& wanted_at);

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

std::filesystem::path executable_folder();
// The folder with fsim's headers and configs, which lies at ../share/fsim from the executable.
std::filesystem::path data_folder();

// A file of comma-separated fields with no quoting, under a row of column names. `#` begins a comment line.
class DataTable {
 public:
  explicit DataTable(const std::filesystem::path& path);

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] const std::string& text(std::size_t row, const std::string& column) const;
  // 0 for an empty field.
  [[nodiscard]] double number(std::size_t row, const std::string& column) const;
  [[nodiscard]] int integer(std::size_t row, const std::string& column) const {
    return static_cast<int>(number(row, column));
  }

 private:
  std::string file_;
  std::map<std::string, std::size_t> columns_;
  std::vector<std::vector<std::string>> rows_;
  std::vector<int> lines_;
};

}  // namespace fsim
