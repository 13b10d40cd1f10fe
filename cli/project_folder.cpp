#include "cli/project_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/files.h"
#include "model/text.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListing = ".fsim-translate";
constexpr std::size_t kDigestLetters = 16;

// As it stands in the listing.
std::string line_for(const std::string& path, const std::string& content) {
  std::uint64_t digest = content.size();
  for (const char byte : content) digest = hash_combine(digest, byte);
  return fmt::format("{:0{}x} {}", digest, kDigestLetters, path);
}

void write_listing(const fs::path& folder, const std::set<std::string>& lines) {
  write_file(folder / kListing, fmt::format("{}\n", fmt::join(lines, "\n")), {});
}

}  // namespace

void write_project(const fs::path& folder, const std::vector<ProjectFile>& files) {
  std::set<std::string> earlier;
  if (fs::exists(folder / kListing)) {
    for (std::string& line : split(read_file(folder / kListing, {}), '\n')) {
      if (line.size() > kDigestLetters + 1) earlier.insert(std::move(line));
    }
  }
  const auto is_ours = [&](const std::string& path) {
    return fs::is_regular_file(fs::symlink_status(folder / path)) &&
           earlier.contains(line_for(path, read_file(folder / path, {})));
  };
  std::set<std::string> lines;
  std::vector<Diagnostic> faults;
  for (const auto& [path, content] : files) {
    lines.insert(line_for(path, content));
    if (!fs::exists(fs::symlink_status(folder / path)) || is_ours(path)) continue;
    faults.push_back(
        {"cannot-write",
         Severity::Error,
         {(folder / path).string()},
         "fsim translate did not write this file, or it has been changed since; move it, or choose another --out"});
  }
  if (!faults.empty()) throw Error(ExitCode::BadConfig, faults);

  // If the writing stops half-way, the old files and the new ones are both known.
  std::set<std::string> both = earlier;
  both.insert(lines.begin(), lines.end());
  fs::create_directories(folder);
  write_listing(folder, both);
  for (const auto& [path, content] : files) {
    fs::create_directories((folder / path).parent_path());
    write_file(folder / path, content, {});
  }
  for (const std::string& line : earlier) {
    const std::string path = line.substr(kDigestLetters + 1);
    const bool is_within = fs::path(path).is_relative() && path.find("..") == std::string::npos;
    if (is_within && std::ranges::find(files, path, &ProjectFile::path) == files.end() && is_ours(path))
      fs::remove(folder / path);
  }
  write_listing(folder, lines);
}

}  // namespace fsim
