// Collects the SourceFacts of CUDA while Clang parses, and turns FCUDA's region pragmas into marker calls.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

#include <memory>

#include "frontend/parse.h"

namespace fsim {

// Also installs the pragma handlers. The first fault that it finds is left in `fault`, since it cannot throw.
std::unique_ptr<clang::ASTConsumer> make_source_reader(clang::CompilerInstance& compiler, Side side, SourceFacts& facts,
                                                       Warnings& warnings, std::optional<Error>& fault);

}  // namespace fsim
