// Writes a study folder so that, whenever it is stopped, the finished points are intact and the same command goes on.
//
// A point is one line, appended with one write. A shard has a file of its own, until the folder is finished.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/point_runner.h"

namespace fsim {

struct Shard {
  int number = 0;  // from 1; 0 is the whole study
  int count = 1;

  [[nodiscard]] bool holds(std::int64_t index) const { return number == 0 || index % count == number - 1; }
};

struct StudyPlan {
  std::string command;
  std::vector<std::string> keys;
  std::int64_t points = 0;
};

// A file descriptor, whose lock goes with it.
class OpenFile {
 public:
  OpenFile(const std::filesystem::path& path, int flags);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  // False only if another process has it: a file system may have no locks.
  [[nodiscard]] bool lock(int operation) const;
  void append(const std::string& line) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

class StudyStore {
 public:
  // Refuses a folder that holds anything but this very study, and one that another process is writing.
  StudyStore(std::filesystem::path folder, const StudyPlan& plan, const PointRunner& runner, const Subject& subject,
             Shard shard);

  [[nodiscard]] const std::map<std::int64_t, std::string>& lines() const { return lines_; }
  void add(std::int64_t index, const std::string& line);
  // If all points are there, and no other shard is at work: leaves them in order in points.jsonl.
  bool finish();

 private:
  void claim(const std::string& description);
  void load();
  [[nodiscard]] std::vector<std::filesystem::path> shard_files() const;

  std::filesystem::path folder_;
  std::int64_t points_;
  std::optional<OpenFile> lock_;
  std::optional<OpenFile> file_;
  std::map<std::int64_t, std::string> lines_;
};

}  // namespace fsim
