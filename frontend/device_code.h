// The device side of CUDA sources: their kernels, each lowered when it is wanted, and their variables.
#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

#include "frontend/origins.h"
#include "frontend/parse.h"

namespace fsim {

struct Lowered {
  Kernel kernel;
  Origins origins;
};

class DeviceCode {
 public:
  // `side` is Kernel, or Device for a whole program.
  DeviceCode(const CompileRequest& request, Side side, Warnings& warnings);

  [[nodiscard]] const SourceFacts& facts() const { return facts_; }
  [[nodiscard]] const std::vector<Unit>& units() const { return units_; }
  // By symbol, in the order of the sources.
  [[nodiscard]] const std::vector<std::pair<std::string, const llvm::Function*>>& kernels() const { return kernels_; }
  [[nodiscard]] const llvm::Function* find_kernel(const std::string& symbol) const;
  // Of all kernels and their templates, with and without template arguments.
  [[nodiscard]] std::vector<std::string> kernel_names() const;
  [[nodiscard]] static std::int64_t static_shared_bytes(const llvm::Function& kernel);

  Lowered lower(const llvm::Function& kernel, Warnings& warnings) const;
  // All that any kernel of the sources has and fsim cannot model.
  [[nodiscard]] std::vector<Diagnostic> refusals() const;

 private:
  [[nodiscard]] std::unique_ptr<llvm::Module> extract(const llvm::Function& kernel) const;

  const CompileRequest& request_;
  Side side_;
  llvm::LLVMContext context_;
  SourceFacts facts_;
  std::vector<Unit> units_;
  std::vector<std::pair<std::string, const llvm::Function*>> kernels_;
};

}  // namespace fsim
