// Located errors and warnings, and the exit code that each kind of error gives.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

namespace fsim {

// As much of a position as is known: the file may be empty, and the line and the column 0.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;
};

enum class Severity : std::uint8_t { Warning, Error };

struct Diagnostic {
  std::string id;
  Severity severity = Severity::Error;
  Location where;
  std::string text;
};

// `file:line:column: error: text [id]`
std::string to_string(const Diagnostic& diagnostic);
// In the order of their files and lines, with only the first for each line.
std::vector<Diagnostic> one_for_each_line(std::vector<Diagnostic> all);

enum class ExitCode : std::uint8_t { Ok = 0, Internal = 1, BadConfig = 2, BadSource = 3, RunFailed = 4, Limit = 5 };

// Ends a run without a prediction. Never throw it through Clang, LLVM, SystemC or compiled kernel code.
class Error : public std::exception {
 public:
  Error(ExitCode code, std::string id, Location where, std::string text);
  Error(ExitCode code, const std::vector<Diagnostic>& diagnostics);

  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }
  [[nodiscard]] ExitCode code() const { return code_; }
  [[nodiscard]] const Diagnostic& first() const { return all_.front(); }
  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

 private:
  ExitCode code_;
  std::vector<Diagnostic> all_;
  std::string message_;
};

// The warnings of one run, in order. One that repeats an earlier one is dropped.
class Warnings {
 public:
  void add(std::string id, Location where, std::string text);
  // Dropped if the line has a warning with this id that holds `subject`, whatever else that says.
  void add_once(std::string id, Location where, const std::string& subject, std::string text);
  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

 private:
  std::vector<Diagnostic> all_;
};

}  // namespace fsim
