// Runs Clang on a CUDA source: device code as LLVM IR, and what only the preprocessor and the syntax tree know.
#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "frontend/compile.h"
#include "frontend/fcuda_pragma.h"

namespace fsim {

// A global that points to the kernel, if the request names an instance of a template.
constexpr const char* kRequestedKernel = "__fsim_requested_kernel";

struct SourceFacts {
  std::vector<FcudaPragma> pragmas;                                      // a marker call names one by its index
  std::map<std::tuple<std::string, int, int>, std::string> loop_labels;  // by the loop's file, line and column
  std::vector<std::string> kernel_templates;
  std::map<std::string, std::string> hashes;
};

struct Parsed {
  std::unique_ptr<llvm::Module> module;
  SourceFacts facts;
};

Parsed parse(const CompileRequest& request, llvm::LLVMContext& context, Warnings& warnings);

// One spelling for a file, whether Clang's source manager or its debug information names it.
std::string normal_file_name(llvm::StringRef name);

}  // namespace fsim
