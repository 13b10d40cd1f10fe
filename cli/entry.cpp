#include "cli/entry.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "cli/files.h"
#include "model/text.h"

namespace fsim {
namespace {

std::string path_below(const Entry& parent, const std::string& key) {
  return parent.path.empty() ? key : parent.path + "." + key;
}

class Converter {
 public:
  // Positions are given only in a file.
  explicit Converter(bool in_file) : in_file_(in_file) {}

  void fill(Entry& entry, const YAML::Node& node, int depth = 0) {
    // Aliases can make a tree that is endless, or huge.
    constexpr int kMostDepth = 32;
    constexpr int kMostEntries = 1'000'000;
    if (depth > kMostDepth || ++entries_ > kMostEntries)
      throw entry.error("the YAML is too large or too deeply nested");
    if (node.IsScalar()) {
      entry.kind = Entry::Kind::Scalar;
      entry.text = node.Scalar();
    } else if (node.IsSequence()) {
      entry.kind = Entry::Kind::List;
      for (const YAML::Node& item : node) fill(add(entry, "", entry.path, item), item, depth + 1);
    } else if (node.IsMap()) {
      entry.kind = Entry::Kind::Map;
      for (const auto& pair : node) {
        const std::string key = pair.first.IsScalar() ? pair.first.Scalar() : "";
        const int earlier = entry.find(key) == nullptr ? -1 : entry.find(key)->where.line;
        Entry& member = add(entry, key, path_below(entry, key), pair.first);
        if (earlier >= 0) {
          throw Error(ExitCode::BadConfig, "repeated-key", member.where,
                      fmt::format("'{}' is already set, at line {}", member.path, earlier));
        }
        fill(member, pair.second, depth + 1);
      }
    }
  }

 private:
  Entry& add(Entry& parent, const std::string& key, const std::string& path, const YAML::Node& at) const {
    Location where = parent.where;
    if (in_file_) where = {where.file, at.Mark().line + 1, at.Mark().column + 1};
    return parent.items.emplace_back(Entry{.key = key, .path = path, .where = where, .folder = parent.folder});
  }

  bool in_file_;
  int entries_ = 0;
};

struct DocumentWatcher : YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark mark) override { start = mark; }
  void OnNull(Mark /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnAlias(Mark /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnScalar(Mark /*mark*/, Text /*tag*/, YAML::anchor_t /*anchor*/, Text /*value*/) override { is_empty = false; }
  void OnSequenceStart(Mark /*mark*/, Text /*tag*/, YAML::anchor_t /*anchor*/, Style /*style*/) override {}
  void OnMapStart(Mark /*mark*/, Text /*tag*/, YAML::anchor_t /*anchor*/, Style /*style*/) override {}
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}
  void OnDocumentEnd() override {}

  YAML::Mark start;
  bool is_empty = true;
};

// An empty document may follow. YAML::LoadAll would not do: a stray comma makes it find empty ones without end.
void check_one_document(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (int document = 0;; ++document) {
    DocumentWatcher watcher;
    if (!parser.HandleNextDocument(watcher)) return;
    if (document > 1 || (document == 1 && !watcher.is_empty))
      throw YAML::Exception(watcher.start, "stray text, or a second document, begins here");
  }
}

void parse_into(Entry& entry, const std::string& text, bool in_file) {
  try {
    check_one_document(text);
    Converter(in_file).fill(entry, YAML::Load(text));
  } catch (const YAML::Exception& fault) {
    const Location where =
        in_file ? Location{entry.where.file, fault.mark.line + 1, fault.mark.column + 1} : entry.where;
    const char* hint = text.find("\n\t") == std::string::npos ? "" : "; indent with spaces, not tabs";
    throw Error(ExitCode::BadConfig, "yaml", where, "this is not valid YAML: " + fault.msg + hint);
  }
}

// The name of a loop may hold dots: design.loops.k.cu:42.unroll. So do the keys of `sweep`.
std::vector<std::string> split_key(const std::string& key) {
  if (constexpr std::string_view kSweep = "sweep."; key.starts_with(kSweep))
    return {"sweep", key.substr(kSweep.size())};
  std::vector<std::string> parts = split(key, '.');
  const auto loops = std::ranges::find(parts, "loops");
  const auto last =
      std::find_if(loops, parts.end(), [](const std::string& part) { return part.find(':') != std::string::npos; });
  if (last != parts.end()) {
    *last = fmt::format("{}", fmt::join(loops + 1, last + 1, "."));
    parts.erase(loops + 1, last);
  }
  return parts;
}

nlohmann::json to_json(const Entry& entry) {
  nlohmann::json json;
  if (entry.kind == Entry::Kind::Scalar) {
    json = nlohmann::json::parse(entry.text, nullptr, false);
    return json.is_number() || json.is_boolean() ? json : nlohmann::json(entry.text);
  }
  if (entry.kind != Entry::Kind::Empty)
    json = entry.kind == Entry::Kind::List ? nlohmann::json::array() : nlohmann::json::object();
  for (const Entry& item : entry.items)
    (entry.kind == Entry::Kind::List ? json[json.size()] : json[item.key]) = to_json(item);
  return json;
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  char* end = nullptr;
  const Number value = std::strtold(digits.c_str(), &end);
  return digits.empty() || end != digits.c_str() + digits.size() ? std::nullopt : std::optional(value);
}

Error Entry::error(const std::string& message) const { return {ExitCode::BadConfig, "bad-value", where, message}; }

Error Entry::must_be(const std::string& wanted) const {
  constexpr std::array kKinds{"empty", "", "a list", "a map"};
  return error(
      fmt::format("{} must be {}, but is {}", path.empty() ? "the file" : path, wanted,
                  kind == Kind::Scalar ? fmt::format("'{:.60}'", text) : kKinds.at(static_cast<std::size_t>(kind))));
}

const std::vector<Entry>& Entry::members() const {
  if (kind != Kind::Map && kind != Kind::Empty) throw must_be("a map of keys and values");
  return items;
}

const Entry* Entry::find(const std::string& name) const {
  const auto found = std::ranges::find(members(), name, &Entry::key);
  return found == items.end() ? nullptr : &*found;
}

const Entry& Entry::operator[](const std::string& name) const {
  static const Entry absent;
  const Entry* found = find(name);
  return found == nullptr ? absent : *found;
}

const Entry& Entry::required(const std::string& name) const {
  if (find(name) == nullptr)
    throw Error(ExitCode::BadConfig, "missing-key", where, fmt::format("'{}' is missing", path_below(*this, name)));
  return *find(name);
}

std::vector<Entry> Entry::as_list() const {
  return kind == Kind::List || kind == Kind::Empty ? items : std::vector{*this};
}

void Entry::allow_only(std::string_view keys) const {
  const std::vector<std::string> valid = split(keys, ' ');
  for (const Entry& member : members()) {
    if (std::ranges::find(valid, member.key) != valid.end()) continue;
    throw Error(ExitCode::BadConfig, "unknown-key", member.where,
                fmt::format("unknown key '{}'{}", member.path, suggest(member.key, valid)));
  }
}

const std::string& Entry::word() const {
  if (kind != Kind::Scalar) throw must_be("a single value");
  return text;
}

Number Entry::number() const {
  const auto value = kind == Kind::Scalar ? parse_number(text) : std::nullopt;
  if (!value) throw must_be("a number");
  return *value;
}

double Entry::number(double least, double most) const {
  const auto value = static_cast<double>(number());
  if (std::isnan(value) || value < least || value > most)
    throw must_be(fmt::format("a number from {} to {}", least, most));
  return value;
}

std::int64_t Entry::integer(std::int64_t least, std::int64_t most) const {
  const auto value = kind == Kind::Scalar ? parse_number(text) : std::nullopt;
  if (!value || *value != std::floor(*value) || *value < least || *value > most) {
    throw must_be(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(*value);
}

bool Entry::flag() const {
  const std::string lower = lower_case(text);
  if (lower == "true" || lower == "yes" || lower == "on") return true;
  if (lower == "false" || lower == "no" || lower == "off") return false;
  throw must_be("true or false");
}

int Entry::choice(std::string_view choices) const {
  const std::vector<std::string> valid = split(choices, ' ');
  const auto found = std::ranges::find(valid, lower_case(text));
  if (found == valid.end()) throw must_be(fmt::format("one of {}", fmt::join(valid, ", ")));
  return static_cast<int>(found - valid.begin());
}

Entry load_yaml(const std::filesystem::path& path, const Location& wanted_at) {
  Entry root{.where = {path.string()}, .folder = path.parent_path()};
  parse_into(root, read_text(path, wanted_at), true);
  return root;
}

void apply_override(Entry& root, const std::string& assignment, const std::filesystem::path& folder) {
  const Location where{"--set " + assignment};
  const auto equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0)
    throw Error(ExitCode::BadConfig, "command-line", where, "expected KEY=VALUE");
  Entry* entry = &root;
  for (const std::string& key : split_key(std::string(trim(assignment.substr(0, equals))))) {
    if (entry->find(key) == nullptr)
      entry->items.push_back({.key = key, .path = path_below(*entry, key), .where = where});
    entry->kind = Entry::Kind::Map;
    entry = &*std::ranges::find(entry->items, key, &Entry::key);
  }
  *entry = {.key = entry->key, .path = entry->path, .where = where, .folder = folder};
  parse_into(*entry, assignment.substr(equals + 1), false);
}

std::string to_yaml_line(const Entry& entry) {
  const auto spelt = [](const std::string& text) {
    const auto is_plain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || std::string_view("_.-+/").find(letter) != std::string_view::npos;
    };
    const bool plain =
        !text.empty() && text != "-" && lower_case(text) != "null" && std::ranges::all_of(text, is_plain);
    return plain ? text : nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  };
  if (entry.kind == Entry::Kind::Scalar) return spelt(entry.text);
  const bool is_list = entry.kind == Entry::Kind::List;
  std::vector<std::string> items;
  items.reserve(entry.items.size());
  for (const Entry& item : entry.items) items.push_back((is_list ? "" : spelt(item.key) + ": ") + to_yaml_line(item));
  return is_list ? fmt::format("[{}]", fmt::join(items, ", ")) : fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::string to_json_text(const Entry& entry) {
  return entry.kind == Entry::Kind::Empty
             ? "{}"
             : to_json(entry).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace fsim
