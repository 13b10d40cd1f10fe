#include "cli/point_runner.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/config.h"
#include "cli/files.h"
#include "cli/warnings.h"
#include "report/escape.h"
#include "study/workers.h"

namespace fsim {
namespace {

using Json = nlohmann::ordered_json;

Json start_of_line(const Point& point) {
  Json line = {{"index", point.index}, {"settings", Json::object()}};
  for (const auto& [key, value] : point.settings) {
    Entry holder;
    apply_override(holder, "value=" + value);
    line["settings"][key] = Json::parse(to_json_text(holder["value"]));
  }
  return line;
}

std::string dump(const Json& line) { return line.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string failure(const Point& point, const std::string& id, const std::string& text) {
  Json line = start_of_line(point);
  line["error"] = {{"id", id}, {"text", text}};
  return dump(line);
}

// Points that differ only in the other keys often make the same simulation, which a worker then runs once.
PointSettings main_settings(const Point* point) {
  PointSettings settings = point->settings;
  std::erase_if(settings, [](const PointSetting& setting) {
    return setting.key.ends_with("partition") || setting.key.ends_with("burst") || setting.key == "budget";
  });
  return settings;
}

bool has_word(const std::string& text, const std::string& word) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !is_letter(at - 1)) && !is_letter(at + word.size())) return true;
  }
  return false;
}

// The library's own macros need not be in the sources.
void check_macros(const PointSettings& settings, const Subject& subject, const Entry& sweep, Warnings& warnings) {
  constexpr std::string_view kDefine = "define.";
  for (const PointSetting& setting : settings) {
    if (!setting.key.starts_with(kDefine)) continue;
    const std::string name = setting.key.substr(kDefine.size());
    const auto has_it = [&](const auto& source) { return has_word(read_file(source.first, {}), name); };
    if (name != "NDEBUG" && !name.starts_with('_') && std::ranges::none_of(subject.source_hashes, has_it))
      warnings.add("setting-unused", sweep.where, fmt::format("no source mentions the macro '{}'", name));
  }
}

}  // namespace

std::string as_options(const PointSettings& settings) {
  std::vector<std::string> words;
  words.reserve(settings.size());
  for (const auto& [key, value] : settings) words.push_back("--set " + shell_word(fmt::format("{}={}", key, value)));
  return fmt::format("{}", fmt::join(words, " "));
}

std::string as_json(const PointSettings& settings) { return dump(start_of_line({0, settings})["settings"]); }

PointRunner::PointRunner(RunOptions options, int workers, Warnings& warnings)
    : options_(std::move(options)),
      workers_(workers > 0 ? workers : available_cores()),
      warnings_(warnings),
      config_(load_config(options_.config, options_.overrides)) {}

// A file that a point names starts from the folder of the list that names it.
Entry PointRunner::config_with(const PointSettings& settings) const {
  Entry config = config_;
  std::erase_if(config.items, [](const Entry& entry) { return entry.key == "sweep"; });
  const Entry& sweep = config_["sweep"];
  for (const auto& [key, value] : settings) {
    const Entry* list = sweep.kind == Entry::Kind::Map ? sweep.find(key) : nullptr;
    set_key(config, fmt::format("{}={}", key, value), (list != nullptr ? *list : sweep).folder);
  }
  return config;
}

Subject& PointRunner::subject(const PointSettings& settings) {
  const Entry config = config_with(settings);
  const std::string key = execution_key(options_, config);
  if (subject_ && key == key_) return *subject_;
  subject_.reset();
  of_subject_ = {};
  subject_ = prepare(options_, config, read_limits(config), of_subject_);
  key_ = key;
  add_all(warnings_, of_subject_.all());
  check_macros(settings, *subject_, config_["sweep"], warnings_);
  if (!options_.execution.timing_only) note_saved_files(config);
  return *subject_;
}

void PointRunner::note_saved_files(const Entry& config) {
  std::string inputs;
  for (const char* key : {"kernel", "include", "define", "launch", "args", "seed"}) inputs += to_json_text(config[key]);
  for (const Entry& argument : config["args"].members()) {
    const Entry* save = argument.kind == Entry::Kind::Map ? argument.find("save") : nullptr;
    if (save != nullptr && saved_.try_emplace(save->file(), inputs).first->second != inputs)
      warnings_.add("setting-unused", save->where,
                    fmt::format("each execution of this study overwrites '{}'; save it with fsim run", save->text));
  }
}

std::string PointRunner::evaluate(const Point& point) {
  try {
    const Entry config = config_with(point.settings);
    Warnings warnings = of_subject_;
    const Evaluated evaluated = subject_->evaluate(config, read_limits(config), warnings);
    std::string line = dump(start_of_line(point));
    line.back() = ',';
    const std::string report = json_of(evaluated, *subject_, options_, config, warnings, /*one_line=*/true);
    return line.append(report, 1, report.size() - 2);
  } catch (const Error& error) {
    return failure(point, error.first().id, error.first().text);
  } catch (const std::bad_alloc&) {
    return failure(point, "memory-limit", "this machine ran out of memory");
  }
}

void PointRunner::run(const std::vector<Point>& points,
                      const std::function<void(const Point&, const std::string&)>& take) {
  std::map<std::string, std::vector<const Point*>> groups;
  for (const Point& point : points) groups[execution_key(options_, config_with(point.settings))].push_back(&point);
  while (!groups.empty()) {
    std::vector<const Point*> group =
        std::move((groups.contains(key_) ? groups.extract(key_) : groups.extract(groups.begin())).mapped());
    try {
      subject(group.front()->settings);
    } catch (const Error& error) {
      if (error.code() == ExitCode::Internal) throw;
      for (const Point* point : group) take(*point, failure(*point, error.first().id, error.first().text));
      continue;
    }
    std::ranges::stable_sort(group, {}, main_settings);
    run_jobs(
        std::ssize(group), workers_, [&](std::int64_t job) { return evaluate(*group[job]); },
        [&](std::int64_t job, const std::optional<std::string>& line) {
          take(*group[job],
               line ? *line
                    : failure(*group[job], "internal", "the process that evaluated this point was killed or crashed"));
        });
  }
}

}  // namespace fsim
