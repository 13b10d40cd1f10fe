#include "translate/code.h"

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

#include "model/text.h"

namespace fsim::translation {
namespace {

// C++'s own words, those of the headers that a project includes, and those that the printed code uses.
constexpr const char* kReserved =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const constexpr "
    "continue decltype default delete do double else enum explicit export extern false float for friend goto if inline "
    "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "requires return short signed sizeof static struct switch template this throw true try typedef typeid typename "
    "union unsigned using virtual void volatile while xor xor_eq main std hls fsim half ap_int size_t assert errno "
    "linux unix stdin stdout stderr NULL EOF NAN INFINITY HUGE_VAL int8_t int16_t int32_t int64_t uint8_t uint16_t "
    "uint32_t uint64_t group next_group lane thread threadIdx_x threadIdx_y threadIdx_z stays line lines columns trip "
    "any_line first_line last_line first_trip "
    "last_trip extra_trip origin place words window wanted pending asked burst core_number";

bool is_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Gives `change` each identifier that is no member, and puts what it returns in its place.
template <typename Change>
std::string change_identifiers(const std::string& line, const Change& change) {
  if (trim(line).starts_with("//")) return line;
  const bool is_pragma = line.starts_with('#');
  std::string made;
  for (auto at = line.begin(); at != line.end();) {
    const auto end = std::find_if_not(at, line.end(), is_letter);
    if (end == at) {
      made += *at++;
      continue;
    }
    const std::string word(std::exchange(at, end), end);
    const bool is_name = is_pragma ? made.ends_with("variable=") : !made.ends_with('.') && !made.ends_with("::");
    made += is_name ? change(word) : word;
  }
  return made;
}

}  // namespace

void Code::assign(const std::string& place, const std::string& value) {
  writes.insert(place.substr(0, place.find('[')));
  add("{} = {};", place, value);
}

void Code::append(const Code& more) {
  lines.insert(lines.end(), more.lines.begin(), more.lines.end());
  writes.insert(more.writes.begin(), more.writes.end());
  declares.insert(more.declares.begin(), more.declares.end());
}

void Code::block(const std::string& head, const Code& body) {
  if (head.starts_with("else") && !empty() && lines.back() == "}") {
    lines.back() += " " + head + " {";
  } else {
    lines.push_back(head.empty() ? "{" : head + " {");
  }
  const auto first = std::ssize(lines);
  append(body);
  for (std::string& line : std::span(lines).subspan(first)) {
    if (!line.empty() && !line.starts_with('#')) line.insert(0, "  ");
  }
  lines.emplace_back("}");
}

void Code::when(const std::string& condition, const Code& body) {
  constexpr std::size_t kShortLine = 90;
  if (body.empty()) return;
  if (condition.empty()) {
    append(body);
  } else if (body.lines.size() == 1 && body.lines[0].size() + condition.size() < kShortLine &&
             !body.lines[0].starts_with("const ")) {
    append(body);
    lines.back().insert(0, "if (" + condition + ") ");
  } else {
    block("if (" + condition + ")", body);
  }
}

std::set<std::string> Code::identifiers() const {
  std::set<std::string> all;
  for (const std::string& line : lines)
    change_identifiers(line, [&](const std::string& word) { return *all.insert(word).first; });
  return all;
}

Code Code::renamed(const Renaming& names) const {
  const auto change = [&](const std::string& word) { return names.contains(word) ? names.at(word) : word; };
  Code made{.declares = declares};
  for (const std::string& line : lines) made.lines.push_back(change_identifiers(line, change));
  for (const std::string& name : writes) made.writes.insert(change(name));
  return made;
}

std::string Code::text() const { return fmt::format("{}\n", fmt::join(lines, "\n")); }

Code call_text(const std::string& head, const std::vector<std::string>& items, const std::string& tail) {
  constexpr std::size_t kColumns = 110;
  Code made{{head + "("}};
  for (const std::string& item : items) {
    if (&item != items.data()) made.lines.back() += ",";
    if (made.lines.back().size() + item.size() > kColumns) {
      made.lines.emplace_back("    ");
    } else if (&item != items.data()) {
      made.lines.back() += " ";
    }
    made.lines.back() += item;
  }
  made.lines.back() += ")" + tail;
  return made;
}

SourceFile::SourceFile() {
  for (std::string& word : split(kReserved, ' ')) taken_.insert(std::move(word));
}

std::string SourceFile::unique(const std::string& stem) {
  std::string plain;
  for (const char letter : stem) {
    if (is_letter(letter) && letter != '_') {
      plain += letter;
    } else if (!plain.empty() && !plain.ends_with('_')) {
      plain += '_';
    }
  }
  if (plain.ends_with('_')) plain.pop_back();
  if (plain.empty() || std::isdigit(static_cast<unsigned char>(plain[0])) != 0) plain.insert(0, "v");
  if (taken_.insert(plain).second) return plain;
  int& number = numbers_.try_emplace(plain, 1).first->second;
  while (true) {
    const auto [name, fresh] = taken_.insert(fmt::format("{}_{}", plain, ++number));
    if (fresh) return *name;
  }
}

const std::string& SourceFile::declare(const std::string& name, const Symbol& symbol) {
  const auto [entry, fresh] = symbols_.try_emplace(name, symbol);
  if (fresh) order_.push_back(name);
  return entry->first;
}

std::vector<std::string> SourceFile::symbols_in(const Code& code) const {
  const std::set<std::string> words = code.identifiers();
  std::vector<std::string> found;
  std::ranges::copy_if(order_, std::back_inserter(found), [&](const std::string& name) {
    return words.contains(name) && !code.declares.contains(name) && symbols_.at(name).owner != Symbol::Owner::File;
  });
  return found;
}

std::string SourceFile::parameter(const std::string& name, bool written) const {
  const Symbol& declared = symbols_.at(name);
  if (declared.kind == Symbol::Kind::Array)
    return fmt::format("{}{} {}{}", written ? "" : "const ", declared.type, name, declared.dims);
  const bool by_reference = declared.kind == Symbol::Kind::Port || (declared.kind == Symbol::Kind::Scalar && written);
  return fmt::format("{}{} {}", declared.type, by_reference ? "&" : "", name);
}

void SourceFile::define(const std::string& head, const std::vector<std::string>& parameters, const Code& body) {
  Code signature = call_text(head, parameters, "");
  const std::string last = std::move(signature.lines.back());
  signature.lines.pop_back();
  definitions.append(signature);
  definitions.block(last, body);
  definitions.add("");
}

Code SourceFile::function(const std::string& stem, const std::string& comment, const Code& body) {
  const std::string name = unique(stem);
  const std::vector<std::string> arguments = symbols_in(body);
  Code call = call_text(name, arguments, ";");
  std::vector<std::string> parameters;
  for (const std::string& argument : arguments) {
    parameters.push_back(parameter(argument, body.writes.contains(argument)));
    if (body.writes.contains(argument)) call.writes.insert(argument);
  }
  Code whole{{"#pragma HLS inline off"}};
  whole.append(body);
  definitions.add("// {}", comment);
  define("static void " + name, parameters, whole);
  return call;
}

std::string SourceFile::formula(const std::string& type, const std::string& stem, const std::string& argument,
                                const Code& body) {
  const std::string name = unique(stem);
  std::string call = name + "({}";
  std::vector<std::string> parameters{"int " + argument};
  for (const std::string& symbol : symbols_in(body)) {
    parameters.push_back(parameter(symbol, false));
    call += ", " + symbol;
  }
  Code whole{{"#pragma HLS inline"}};
  whole.append(body);
  define(fmt::format("static {} {}", type, name), parameters, whole);
  return call + ")";
}

}  // namespace fsim::translation
