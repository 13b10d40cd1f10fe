// What the readers of CUDA, HLS C++ and OpenCL C share as they watch Clang parse: pragmas, places and faults.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Stmt.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "frontend/parse.h"

namespace fsim {

Location location_of(const clang::SourceManager& sources, clang::SourceLocation place);

class BaseReader : public clang::ASTConsumer {
 protected:
  using Tokens = std::vector<clang::Token>;
  using Words = std::vector<std::string>;

  BaseReader(clang::CompilerInstance& compiler, SourceFacts& facts, Warnings& warnings, std::optional<Error>& fault)
      : compiler_(compiler),
        preprocessor_(compiler.getPreprocessor()),
        sources_(compiler.getSourceManager()),
        facts_(facts),
        warnings_(warnings),
        fault_(fault) {}

  [[nodiscard]] Location locate(clang::SourceLocation place) const { return location_of(sources_, place); }
  // Keeps the first fault, since none may be thrown through Clang.
  void fail(const Error& error);

  // `read` is given the tokens after `#pragma name`, and may throw an Error. With no name, it is given the whole of
  // every pragma that nothing else reads, with its macros expanded.
  void on_pragma(llvm::StringRef name, const std::function<void(const Tokens&, clang::SourceLocation)>& read);
  [[nodiscard]] Words spell(const Tokens& tokens) const;
  // Appends names, numbers and the punctuation of a call.
  void append(Tokens& tokens, const Words& words, clang::SourceLocation place) const;
  // The parser meets these next.
  void inject(Tokens tokens);

  void note_label(const clang::LabelStmt& label);
  // The functions that a declaration of the user's is or holds.
  void visit_functions(clang::Decl& decl, const std::function<void(clang::FunctionDecl&)>& visit) const;

  clang::CompilerInstance& compiler_;
  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  SourceFacts& facts_;
  Warnings& warnings_;

 private:
  std::optional<Error>& fault_;
  std::deque<Tokens> injected_;
};

}  // namespace fsim
