// Accepts launches that are written `kernel << < grid, block >> > ()`, as some editors leave them and nvcc allows.
#pragma once

#include <clang/Lex/PPCallbacks.h>

#include <functional>
#include <memory>
#include <string>

namespace fsim {

// Moves the spaces out of each launch's brackets. Everything else keeps its line and column.
std::string join_chevrons(std::string text);

// Does the same for the files that a source includes. `changed` is given a file's name and its own text.
std::unique_ptr<clang::PPCallbacks> join_included_chevrons(
    clang::SourceManager& sources, std::function<void(llvm::StringRef, llvm::StringRef)> changed);

}  // namespace fsim
