// Collects Intel's attributes and pragmas while Clang parses OpenCL C, and warns of those that are not modelled.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

#include <memory>

#include "frontend/parse.h"

namespace fsim {

// Clang's options, separated by spaces.
std::string opencl_options(const CompileRequest& request);

// Also installs the pragma handler. The first fault that it finds is left in `fault`, since it cannot throw.
std::unique_ptr<clang::ASTConsumer> make_opencl_reader(clang::CompilerInstance& compiler, SourceFacts& facts,
                                                       Warnings& warnings, std::optional<Error>& fault);

}  // namespace fsim
