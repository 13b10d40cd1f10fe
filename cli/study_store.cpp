#include "cli/study_store.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "cli/files.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr const char* kDescription = "study.json";
constexpr const char* kPoints = "points.jsonl";
constexpr const char* kLock = ".lock";

std::string digest(const fs::path& file) {
  std::uint64_t hash = 0;
  for (const char byte : read_file(file, {})) hash = hash_combine(hash, byte);
  return fmt::format("{:016x}", hash);
}

// Other points than the first may name other files. Those that a point saves are not inputs.
void digest_named_files(const Entry& entry, Json& data) {
  if (entry.key == "save" || entry.key.ends_with(".save")) return;
  std::error_code ignored;
  if (entry.kind == Entry::Kind::Scalar && entry.file().has_extension() && fs::is_regular_file(entry.file(), ignored))
    data[entry.file().string()] = digest(entry.file());
  for (const Entry& item : entry.items) digest_named_files(item, data);
}

// Limits only decide whether a point is finished, so a study may go on under higher ones.
Json identity_of(const PointRunner& runner, const Subject& subject) {
  const RunOptions& options = runner.options();
  Json config = Json::parse(to_json_text(runner.config()));
  config.erase("limits");
  Json data = Json::object();
  for (const fs::path& file : subject.data_files) data[file.string()] = digest(file);
  for (const char* key : {"device", "sweep"}) digest_named_files(runner.config()[key], data);
  return {{"version", FSIM_VERSION},
          {"sources", subject.source_hashes},
          {"data", data},
          {"execution", fmt::format("{:016x}", subject.execution_hash)},
          {"config", config},
          {"options",
           {{"defines", options.defines},
            {"standard", options.standard},
            {"arguments", options.program_arguments},
            {"exact", options.execution.exact},
            {"check_races", options.execution.check_races},
            {"timing_only", options.execution.timing_only}}}};
}

Error refusal(const fs::path& folder, const std::string& reason) {
  return {
      ExitCode::BadConfig, "study-differs", {folder.string()}, reason + "; nothing is changed, so give another --out"};
}

}  // namespace

OpenFile::OpenFile(const fs::path& path, int flags)
    : path_(path), descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw Error(ExitCode::BadConfig, "cannot-write", {path.string()}, std::strerror(errno));
}

OpenFile::~OpenFile() { close(descriptor_); }

bool OpenFile::lock(int operation) const { return flock(descriptor_, operation) == 0 || errno != EWOULDBLOCK; }

void OpenFile::append(const std::string& line) const {
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(descriptor_, rest.data(), rest.size());
    if (written < 0) {
      throw Error(ExitCode::BadConfig, "cannot-write", {path_.string()},
                  fmt::format("{}; the finished points are kept, and the same command goes on from them",
                              std::strerror(errno)));
    }
    rest.remove_prefix(written);
  }
}

StudyStore::StudyStore(fs::path folder, const StudyPlan& plan, const PointRunner& runner, const Subject& subject,
                       Shard shard)
    : folder_(std::move(folder)), points_(plan.points) {
  const Json description = {{"format", 1},
                            {"command", plan.command},
                            {"keys", plan.keys},
                            {"points", plan.points},
                            {"identity", identity_of(runner, subject)}};
  claim(description.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
  const fs::path own =
      folder_ / (shard.number == 0 ? kPoints : fmt::format("shard-{}-of-{}.jsonl", shard.number, shard.count));
  const auto busy = [&] {
    return Error(ExitCode::BadConfig, "study-busy", {folder_.string()}, "another fsim is writing these points");
  };
  lock_.emplace(folder_ / kLock, O_RDWR | O_CREAT);
  if (!lock_->lock(shard.number == 0 ? LOCK_EX | LOCK_NB : LOCK_SH)) throw busy();
  file_.emplace(own, O_WRONLY | O_CREAT | O_APPEND);
  if (!file_->lock(LOCK_EX | LOCK_NB)) throw busy();
  // A line that was cut short would run into the next.
  fs::resize_file(own, read_file(own, {}).rfind('\n') + 1);
  load();
}

void StudyStore::claim(const std::string& description) {
  std::error_code fault;
  fs::create_directories(folder_, fault);
  if (fault) throw Error(ExitCode::BadConfig, "cannot-write", {folder_.string()}, fault.message());
  // Shards may start at the same moment.
  const OpenFile folder(folder_, O_RDONLY | O_DIRECTORY);
  [[maybe_unused]] const bool waited = folder.lock(LOCK_EX);
  if (!fs::exists(folder_ / kDescription)) {
    if (!fs::is_empty(folder_)) throw refusal(folder_, "this folder is not empty, and holds no study");
    write_file(folder_ / kDescription, description, {});
    return;
  }
  const Json wanted = Json::parse(description);
  const Json found = Json::parse(read_file(folder_ / kDescription, {}), nullptr, false);
  if (found == wanted) return;
  if (!found.is_object() || !found.contains("identity") || !found["identity"].is_object())
    throw refusal(folder_, "the study.json of this folder is damaged, or not fsim's");
  std::vector<std::string> parts;
  if (found.value("command", Json()) != wanted["command"]) parts.emplace_back("command");
  for (const auto& [part, value] : wanted["identity"].items()) {
    if (found["identity"].value(part, Json()) != value) parts.push_back(part);
  }
  if (parts.empty()) parts.emplace_back("points");
  throw refusal(folder_, fmt::format("this folder holds a study that differs in its {}", fmt::join(parts, " and ")));
}

std::vector<fs::path> StudyStore::shard_files() const {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().filename().string().starts_with("shard-") && entry.path().extension() == ".jsonl")
      files.push_back(entry.path());
  }
  return files;
}

void StudyStore::load() {
  std::vector<fs::path> files = shard_files();
  if (fs::exists(folder_ / kPoints)) files.push_back(folder_ / kPoints);
  for (const fs::path& file : files) {
    std::string text = read_file(file, {});
    text.resize(text.rfind('\n') + 1);
    int number = 0;
    for (std::size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
      std::string line = text.substr(start, text.find('\n', start) - start);
      ++number;
      const Json point = Json::parse(line, nullptr, false);
      const Json index = point.is_object() ? point.value("index", Json()) : Json();
      if (!index.is_number_unsigned() || index >= points_)
        throw Error(ExitCode::BadConfig, "bad-study", {file.string(), number},
                    "this line is not a point of the study; remove it");
      lines_.emplace(index.get<std::int64_t>(), std::move(line));
    }
  }
}

void StudyStore::add(std::int64_t index, const std::string& line) {
  file_->append(line + "\n");
  lines_[index] = line;
}

bool StudyStore::finish() {
  if (!lock_->lock(LOCK_EX | LOCK_NB)) return false;
  if (std::ssize(lines_) < points_) load();
  if (std::ssize(lines_) < points_) return false;
  std::string text;
  for (const auto& [index, line] : lines_) text.append(line).append("\n");
  write_file(folder_ / kPoints, text, {});
  for (const fs::path& file : shard_files()) fs::remove(file);
  return true;
}

}  // namespace fsim
