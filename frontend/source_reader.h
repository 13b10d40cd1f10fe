// Collects the SourceFacts of CUDA while Clang parses, and turns FCUDA's region pragmas into marker calls.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Stmt.h>
#include <clang/Frontend/CompilerInstance.h>

#include <memory>

#include "frontend/parse.h"

namespace fsim {

Location location_of(const clang::SourceManager& sources, clang::SourceLocation place);
void note_label(const clang::SourceManager& sources, const clang::LabelStmt& label, SourceFacts& facts);

// The functions that a declaration of the user's is or holds.
void visit_functions(const clang::SourceManager& sources, clang::Decl& decl,
                     const std::function<void(clang::FunctionDecl&)>& visit);

// Also installs the pragma handlers. The first fault that it finds is left in `fault`, since it cannot throw.
std::unique_ptr<clang::ASTConsumer> make_source_reader(clang::CompilerInstance& compiler, Side side, SourceFacts& facts,
                                                       Warnings& warnings, std::optional<Error>& fault);

}  // namespace fsim
