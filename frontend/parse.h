// Runs Clang on a source: its code as LLVM IR, and what only the preprocessor and the syntax tree know.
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
#include "frontend/hls_pragma.h"
#include "frontend/opencl_pragma.h"

namespace fsim {

// A global that points to the kernel, if the request names an instance of a template.
constexpr const char* kRequestedKernel = "__fsim_requested_kernel";

// Begins the annotation of a function that fsim's headers declare only to refuse it. The rest names the feature.
constexpr const char* kRefusal = "fsim-unsupported:";

// What is compiled of a CUDA source.
enum class Side : std::uint8_t {
  Kernel,       // device code alone
  LeanKernel,   // likewise, with less of <cmath>
  FcudaKernel,  // likewise, but functions and variables need no __device__
  Device,       // device code, and the host code that makes instances of its templates
  Host,
};

struct SourceFacts {
  std::vector<FcudaPragma> pragmas;                                      // a marker call names one by its index
  std::map<std::tuple<std::string, int, int>, std::string> loop_labels;  // by the loop's file, line and column
  std::vector<std::string> kernel_templates;
  std::vector<Diagnostic> refusals;  // of device code, whether or not a kernel reaches it
  std::map<std::string, std::string> hashes;
  std::vector<HlsPragma> hls_pragmas;
  std::vector<OpenClControl> opencl_controls;
  std::map<std::pair<std::string, std::string>, std::int64_t> parameter_extents;  // by function and array parameter
};

// Adds to `facts`, which may hold those of other sources.
std::unique_ptr<llvm::Module> parse(const CompileRequest& request, llvm::LLVMContext& context, SourceFacts& facts,
                                    Warnings& warnings, Side side = Side::Kernel);

struct Unit {
  int number = 0;  // among all the sources
  std::string source;
  std::unique_ptr<llvm::Module> module;
};
// The sources of a CUDA program that have code for this side. Fails with the faults of them all.
std::vector<Unit> parse_units(const CompileRequest& request, Side side, llvm::LLVMContext& context, SourceFacts& facts,
                              Warnings& warnings);
// Names a kernel or a variable for both sides. Each source has its own, as without nvcc's -rdc.
std::string device_symbol(int unit, llvm::StringRef name);

// `whole` may be null. `flags` are llvm::Linker's.
void link(std::unique_ptr<llvm::Module>& whole, std::unique_ptr<llvm::Module> part, const std::string& source,
          unsigned flags = 0);

// One spelling for a file, whether Clang's source manager or its debug information names it.
std::string normal_file_name(llvm::StringRef name);

}  // namespace fsim
