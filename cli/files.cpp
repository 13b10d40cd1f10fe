#include "cli/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <sstream>

#include "model/text.h"

namespace fsim {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, const Location& wanted_at) {
  std::error_code ignored;
  const bool folder = fs::is_directory(path, ignored);
  const std::ifstream file(path, std::ios::binary);
  if (!file || folder) {
    throw Error(ExitCode::BadConfig, "cannot-read", wanted_at,
                fmt::format("cannot read '{}': {}", path.string(), std::strerror(folder ? EISDIR : errno)));
  }
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

std::string read_text(const fs::path& path, const Location& wanted_at) {
  std::string text = read_file(path, wanted_at);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error(ExitCode::BadConfig, "cannot-read", {path.string()}, "this file is UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

void write_file(const fs::path& path, std::string_view content, const Location& wanted_at) {
  std::error_code error;
  // A device or a link must be written through, not replaced.
  const bool in_place =
      fs::exists(fs::symlink_status(path, error)) && !fs::is_regular_file(fs::symlink_status(path, error));
  const fs::path draft = in_place ? path : fs::path(fmt::format("{}.{}.part", path.string(), getpid()));
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  error = {file ? 0 : errno, std::generic_category()};
  if (file && !in_place) fs::rename(draft, path, error);
  if (file && !error) return;
  const std::string reason = error.message();
  if (!in_place) fs::remove(draft, error);
  throw Error(ExitCode::BadConfig, "cannot-write", wanted_at,
              fmt::format("cannot write '{}': {}", path.string(), reason));
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) ||
         fs::absolute(a, ignored).lexically_normal() == fs::absolute(b, ignored).lexically_normal();
}

fs::path executable_folder() { return fs::canonical("/proc/self/exe").parent_path(); }

fs::path data_folder() { return executable_folder().parent_path() / "share" / "fsim"; }

DataTable::DataTable(const fs::path& path) : file_(path.string()) {
  int number = 0;
  for (const std::string& line : split(read_text(path, {}), '\n')) {
    ++number;
    if (trim(line).empty() || line.starts_with('#')) continue;
    std::vector<std::string> fields = split(trim(line), ',');
    if (columns_.empty()) {
      for (const std::string& name : fields) columns_.emplace(name, columns_.size());
      continue;
    }
    if (fields.size() != columns_.size()) {
      throw Error(ExitCode::BadConfig, "device-data", {file_, number},
                  fmt::format("expected {} fields", columns_.size()));
    }
    rows_.push_back(std::move(fields));
    lines_.push_back(number);
  }
}

const std::string& DataTable::text(std::size_t row, const std::string& column) const {
  const auto found = columns_.find(column);
  if (found == columns_.end())
    throw Error(ExitCode::BadConfig, "device-data", {file_}, fmt::format("there is no column '{}'", column));
  return rows_[row][found->second];
}

double DataTable::number(std::size_t row, const std::string& column) const {
  const std::string& field = text(row, column);
  double value = 0;
  if (std::from_chars(field.data(), field.data() + field.size(), value).ptr != field.data() + field.size()) {
    throw Error(ExitCode::BadConfig, "device-data", {file_, lines_[row]},
                fmt::format("{} is '{}', not a number", column, field));
  }
  return value;
}

}  // namespace fsim
