// Turns what Clang finds wrong with a source into fsim's diagnostics, at the user's lines. The many errors that follow
// from a library or a feature that fsim lacks become one for each line that uses it.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Lex/PPCallbacks.h>

#include <memory>
#include <vector>

#include "model/diagnostic.h"

namespace fsim {

class ErrorCollector : public clang::DiagnosticConsumer {
 public:
  explicit ErrorCollector(bool is_cuda) : is_cuda_(is_cuda) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override;
  // Lets the parse go on past the header of such a library. A program that includes one but never uses it still runs.
  std::unique_ptr<clang::PPCallbacks> watch_includes(const clang::SourceManager& sources);

  [[nodiscard]] bool has_errors() const { return !errors_.empty(); }
  [[nodiscard]] std::vector<Diagnostic> errors() const;

 private:
  bool is_cuda_;
  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> includes_;
  bool in_library_ = false;  // the last error has no place in the user's code yet
};

}  // namespace fsim
