#include "report/study_folder.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>

#include "model/diagnostic.h"
#include "model/text.h"
#include "report/csv.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
// Far beyond any report, and well within the stack that printing a value takes.
constexpr int kDeepestNesting = 200;

[[noreturn]] void refuse(const Location& where, const std::string& text) {
  throw Error(ExitCode::BadConfig, "bad-study", where, text);
}

// A value in a file of the study. Whatever is missing or of the wrong kind is an error that names it.
class Field {
 public:
  Field(const Json& json, const Location& where, std::string path = "")
      : json_(json), where_(where), path_(std::move(path)) {}

  [[nodiscard]] bool has(const char* key) const { return json_.contains(key) && !json_[key].is_null(); }
  Field operator[](const std::string& key) const {
    require(json_.is_object(), "an object");
    const std::string path = path_.empty() ? key : path_ + "." + key;
    if (!json_.contains(key)) refuse(where_, fmt::format("'{}' is missing", path));
    return {json_[key], where_, path};
  }
  [[nodiscard]] std::vector<Field> items() const {
    require(json_.is_array(), "a list");
    std::vector<Field> all;
    for (const Json& item : json_) all.emplace_back(item, where_, fmt::format("{}[{}]", path_, all.size()));
    return all;
  }
  [[nodiscard]] std::vector<std::string> keys() const {
    require(json_.is_object(), "an object");
    std::vector<std::string> all;
    for (const auto& item : json_.items()) all.push_back(item.key());
    return all;
  }
  [[nodiscard]] std::string text() const {
    require(json_.is_string(), "a string");
    return json_;
  }
  [[nodiscard]] bool flag() const {
    require(json_.is_boolean(), "true or false");
    return json_;
  }
  [[nodiscard]] double number() const {
    require(json_.is_number() && json_.get<double>() >= 0, "a number that is not negative");
    return json_;
  }
  [[nodiscard]] std::int64_t count() const {
    require(json_.is_number_integer() && json_.get<std::int64_t>() >= 0, "a whole number that is not negative");
    return json_;
  }
  [[nodiscard]] SettingValue setting() const {
    return {json_.is_string() ? text() : json_.dump(),
            json_.is_number() ? std::optional(json_.get<double>()) : std::nullopt};
  }
  void require(bool holds, const char* kind) const {
    if (!holds) refuse(where_, fmt::format("{} should be {}", path_.empty() ? "this" : "'" + path_ + "'", kind));
  }
  void require_known_format() const {
    const std::int64_t format = (*this)["format"].count();
    if (format > kFormat)
      refuse(where_, fmt::format("this has format {}, from a newer fsim; this one reads format {}", format, kFormat));
    (*this)["format"].require(format == kFormat, "1");
  }

 private:
  const Json& json_;
  const Location& where_;
  std::string path_;
};

// Discarded if it is not JSON; `fault` is then the offset at which that showed.
Json parse(const std::string& text, const Location& where, std::size_t& fault) {
  try {
    return Json::parse(text, [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      if (depth > kDeepestNesting) refuse(where, "this is nested too deeply to be from fsim");
      return true;
    });
  } catch (const Json::parse_error& error) {
    fault = std::min(error.byte, text.size());
  } catch (const Json::out_of_range&) {
    fault = 0;
  }
  return Json::value_t::discarded;
}

std::ifstream open(const fs::path& path) {
  std::error_code ignored;
  const bool is_odd = fs::exists(path, ignored) && !fs::is_regular_file(path, ignored);
  std::ifstream file;
  if (!is_odd) file.open(path, std::ios::binary);
  if (file.is_open()) return file;
  throw Error(ExitCode::BadConfig, "cannot-read", {},
              fmt::format("cannot read '{}': {}", path.string(), is_odd ? "it is not a file" : std::strerror(errno)));
}

Study read_plan(const fs::path& folder) {
  std::error_code fault;
  if (!fs::is_directory(folder, fault)) {
    throw Error(ExitCode::BadConfig, "cannot-read", {},
                fmt::format("cannot read '{}': {}", folder.string(), fault ? fault.message() : "it is not a folder"));
  }
  const fs::path path = folder / "study.json";
  if (!fs::exists(path, fault) && !fault)
    refuse({folder.string()},
           "this folder has no study.json; fsim sweep, explore and codesign make studies, with --out");
  std::ifstream file = open(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const Location where{path.string()};
  std::size_t offset = 0;
  const Json json = parse(text, where, offset);
  if (json.is_discarded())
    refuse({where.file, 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'))}, "this is not JSON");
  if (!json.contains("format") || (json["format"] == kFormat && !json.contains("command")))
    refuse(where, "this is not the study.json of an fsim study");
  const Field plan(json, where);
  plan.require_known_format();
  Study study{.command = plan["command"].text(), .planned = plan["points"].count()};
  for (const Field& key : plan["keys"].items()) study.keys.push_back(key.text());
  return study;
}

// AXI reads and writes on channels of their own, and DRAM on one bus.
std::optional<double> memory_seconds(const Field& report) {
  if (!report["target"].has("peak_gbps")) return std::nullopt;
  double read = 0;
  double written = 0;
  for (const Field& kernel : report["kernels"].items()) {
    for (const Field& port : kernel["ports"].items()) {
      read += port["read_bytes"].number();
      written += port["written_bytes"].number();
    }
  }
  const auto rate = [&](const char* key) {
    const Field peak = report["target"]["peak_gbps"][key];
    peak.require(peak.number() > 0, "above 0");
    return peak.number() * 1e9;
  };
  return std::max((read + written) / rate("dram"), std::max(read, written) / rate("ports"));
}

std::string describe_target(const Field& target) {
  const std::string part = target["part"].text();
  return fmt::format("{} at {:.4g} MHz, {}, memory: {}",
                     target.has("board") ? fmt::format("{} ({})", target["board"].text(), part) : part,
                     1000 / target["clock_ns"].number(), target["tool"].text(), target["memory"].text());
}

StudyPoint read_point(const Field& line) {
  StudyPoint point{.index = line["index"].count()};
  for (const std::string& key : line["settings"].keys()) point.settings[key] = line["settings"][key].setting();
  if (line.has("error")) {
    point.error = {line["error"]["id"].text(), line["error"]["text"].text()};
    return point;
  }
  line.require_known_format();
  point.cycles = line["cycles"].count();
  point.seconds = line["seconds"].number();
  point.exact = line["exact"].flag();
  const Field shares = line["utilization"];
  for (const ResourceKind& kind : kResourceKinds) {
    point.resources.*kind.count = line["resources"][kind.key].count();
    if (!shares.has(kind.key) || shares[kind.key].number() <= point.utilization) continue;
    point.utilization = shares[kind.key].number();
    point.scarcest = kind.title;
  }
  if (line.has("fits")) point.fits = line["fits"].flag();
  point.conflict_cycles = line["bank_conflicts"]["stall_cycles"].count();
  point.bottleneck = line["bottleneck"]["kind"].text();
  point.bottleneck_text = line["bottleneck"]["text"].text();
  if (line.has("cycles_by_cause")) {
    point.causes = CyclesByCause{};
    for (const Cause& cause : kCauses) (*point.causes).*cause.cycles = line["cycles_by_cause"][cause.key].number();
  }
  point.memory_seconds = memory_seconds(line);
  if (line.has("program")) point.program_seconds = line["program"]["seconds"].number();
  point.target = describe_target(line["target"]);
  return point;
}

void read_origin(const Field& report, Study& study) {
  study.kernels.clear();
  for (const Field& kernel : report["kernels"].items()) study.kernels.push_back(kernel["name"].text());
  study.version = report["provenance"]["version"].text();
  study.sources.clear();
  const Field sources = report["provenance"]["sources"];
  for (const std::string& name : sources.keys()) study.sources[name] = sources[name].text();
}

void read_points(const fs::path& path, Study& study) {
  std::error_code fault;
  if (!fs::exists(path, fault) && !fault) return;
  std::ifstream file = open(path);
  std::map<std::int64_t, std::pair<int, StudyPoint>> by_index;  // with its line
  std::int64_t first_built = std::numeric_limits<std::int64_t>::max();
  Location where{path.string()};
  for (std::string text; std::getline(file, text);) {
    ++where.line;
    if (trim(text).empty()) continue;
    std::size_t offset = 0;
    const Json json = parse(text, where, offset);
    if (json.is_discarded() && file.eof()) break;
    if (json.is_discarded()) refuse({where.file, where.line, static_cast<int>(offset)}, "this line is not JSON");
    const Field line(json, where);
    const StudyPoint point = read_point(line);
    for (const auto& [key, value] : point.settings) {
      if (std::ranges::find(study.keys, key) == study.keys.end())
        refuse(where, fmt::format("this point sets '{}', which is not among the keys of study.json", key));
    }
    const auto [entry, is_new] = by_index.try_emplace(point.index, where.line, point);
    if (entry->second.second.settings != point.settings)
      refuse(where, fmt::format("point {} is also on line {}, with other settings", point.index, entry->second.first));
    if (!is_new || point.error) continue;
    for (const Field& assumption : line["assumptions"].items()) ++study.assumptions[assumption.text()];
    if (point.index < first_built) read_origin(line, study);
    first_built = std::min(first_built, point.index);
  }
  if (file.bad()) throw Error(ExitCode::BadConfig, "cannot-read", where, "cannot read past this line");
  for (auto& [index, entry] : by_index) study.points.push_back(std::move(entry.second));
}

// A point is on it if it is usable, and no usable point is as good in both time and area and better in one.
void mark_pareto_front(Study& study) {
  study.area_in_luts =
      std::ranges::any_of(study.points, [](const StudyPoint& point) { return !point.error && !point.utilization; });
  std::vector<StudyPoint*> usable;
  for (StudyPoint& point : study.points) {
    if (point.is_usable()) usable.push_back(&point);
  }
  const auto costs = [&](const StudyPoint* point) { return std::pair{point->seconds, study.area(*point)}; };
  std::ranges::sort(usable, {}, costs);
  const StudyPoint* smallest = nullptr;
  for (StudyPoint* point : usable) {
    point->pareto =
        smallest == nullptr || study.area(*point) < study.area(*smallest) || costs(point) == costs(smallest);
    if (point->pareto) smallest = point;
  }
}

}  // namespace

Study read_study(const fs::path& folder) {
  Study study = read_plan(folder);
  read_points(folder / "points.jsonl", study);
  mark_pareto_front(study);
  return study;
}

std::string points_csv(const Study& study) {
  TableRow heading = study.keys;
  heading.insert(heading.end(), {"cycles", "seconds"});
  for (const ResourceKind& kind : kResourceKinds) heading.emplace_back(kind.key);
  heading.insert(heading.end(), {"conflict_cycles", "fits", "pareto", "error"});
  std::string csv = csv_row(heading);
  for (const StudyPoint& point : study.points) {
    TableRow row;
    for (const std::string& key : study.keys)
      row.push_back(point.settings.contains(key) ? point.settings.at(key).text : "");
    if (!point.error) {
      row.insert(row.end(), {std::to_string(point.cycles), fmt::to_string(point.seconds)});
      for (const ResourceKind& kind : kResourceKinds) row.push_back(std::to_string(point.resources.*kind.count));
      row.insert(row.end(), {std::to_string(point.conflict_cycles), point.fits ? fmt::to_string(*point.fits) : "",
                             fmt::to_string(point.pareto)});
    }
    row.resize(heading.size());
    if (point.error) row.back() = fmt::format("{} [{}]", point.error->text, point.error->id);
    csv += csv_row(row);
  }
  return csv;
}

}  // namespace fsim
