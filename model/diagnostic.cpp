#include "model/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace fsim {

std::string to_string(const Diagnostic& diagnostic) {
  const Location& where = diagnostic.where;
  std::string position = where.file.empty() ? "fsim" : where.file;
  if (where.line > 0) position += fmt::format(":{}", where.line);
  if (where.line > 0 && where.column > 0) position += fmt::format(":{}", where.column);
  return fmt::format("{}: {}: {} [{}]", position, diagnostic.severity == Severity::Error ? "error" : "warning",
                     diagnostic.text, diagnostic.id);
}

std::vector<Diagnostic> one_for_each_line(std::vector<Diagnostic> all) {
  const auto line = [](const Diagnostic& one) { return std::tie(one.where.file, one.where.line); };
  std::ranges::stable_sort(all, {}, line);
  all.erase(std::ranges::unique(all, {}, line).begin(), all.end());
  return all;
}

Error::Error(ExitCode code, std::string id, Location where, std::string text)
    : Error(code, {{std::move(id), Severity::Error, std::move(where), std::move(text)}}) {}

Error::Error(ExitCode code, const std::vector<Diagnostic>& diagnostics) : code_(code), all_(diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) message_ += (message_.empty() ? "" : "\n") + to_string(diagnostic);
}

void Warnings::add(std::string id, Location where, std::string text) {
  const bool repeated = std::ranges::any_of(all_, [&](const Diagnostic& earlier) {
    return earlier.where.file == where.file && earlier.where.line == where.line && earlier.text == text;
  });
  if (!repeated) all_.push_back({std::move(id), Severity::Warning, std::move(where), std::move(text)});
}

void Warnings::add_once(std::string id, Location where, const std::string& subject, std::string text) {
  const bool repeated = std::ranges::any_of(all_, [&](const Diagnostic& earlier) {
    return earlier.where.line == where.line && earlier.id == id && earlier.where.file == where.file &&
           earlier.text.find(subject) != std::string::npos;
  });
  if (!repeated) add(std::move(id), std::move(where), std::move(text));
}

}  // namespace fsim
