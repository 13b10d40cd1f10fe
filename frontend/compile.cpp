#include "frontend/compile.h"

#include <fmt/format.h>
#include <llvm/IR/Constants.h>

#include "frontend/device_code.h"
#include "frontend/symbols.h"
#include "model/text.h"

namespace fsim {
namespace {

const llvm::Function& choose_kernel(const DeviceCode& code, const CompileRequest& request) {
  const auto refuse = [&](const std::string& text) {
    return Error(ExitCode::BadConfig, "unknown-kernel", request.kernel_setting, text);
  };
  // An instance of a template may be in several sources.
  std::vector<const llvm::Function*> kernels;
  for (const auto& [symbol, kernel] : code.kernels()) {
    const auto same = [&](const llvm::Function* other) { return other->getName() == kernel->getName(); };
    if (kernel->hasLocalLinkage() || llvm::none_of(kernels, same)) kernels.push_back(kernel);
  }
  for (const Unit& unit : code.units()) {
    const llvm::GlobalVariable* requested = unit.module->getNamedGlobal(kRequestedKernel);
    if (requested == nullptr) continue;
    const auto* function = llvm::dyn_cast<llvm::Function>(requested->getInitializer()->stripPointerCasts());
    if (!llvm::is_contained(kernels, function))
      throw refuse(fmt::format("'{}' is not a __global__ function", request.kernel));
    return *function;
  }
  std::vector<std::string> names;
  std::vector<const llvm::Function*> matching;
  for (const llvm::Function* function : kernels) {
    names.push_back(function->getSubprogram()->getName().str());
    const bool named = request.kernel == names.back() || request.kernel == source_name(function->getName());
    if (named || request.kernel.empty()) matching.push_back(function);
  }
  for (const std::string& name : code.facts().kernel_templates) {
    if (llvm::none_of(names, [&](const std::string& known) { return known.starts_with(name + "<"); })) {
      names.push_back(name + "<...>");
    }
  }
  if (names.empty())
    throw Error(ExitCode::BadSource, "no-kernel", {request.source}, "there is no __global__ function here");
  if (request.any_kernel && request.kernel.empty() && !matching.empty()) return *matching.front();
  if (matching.size() == 1 && (!request.kernel.empty() || names.size() == 1)) return *matching.front();
  if (matching.empty() &&
      (request.kernel.empty() || llvm::is_contained(code.facts().kernel_templates, request.kernel))) {
    throw refuse(
        fmt::format("the kernel is a template; give its arguments in the key 'kernel': {}", fmt::join(names, ", ")));
  }
  if (matching.empty())
    throw refuse(fmt::format("there is no kernel '{}'{}", request.kernel, suggest(request.kernel, names)));
  throw refuse(fmt::format("there are several kernels; choose one with the key 'kernel': {}", fmt::join(names, ", ")));
}

}  // namespace

Compiled compile_cuda(const CompileRequest& request, Warnings& warnings) {
  const DeviceCode code(request, Side::Kernel, warnings);
  return {code.lower(choose_kernel(code, request), warnings).kernel, code.kernel_names(), code.facts().hashes};
}

Compiled compile(const CompileRequest& request, Warnings& warnings) {
  if (request.language == Language::OpenCl) return compile_opencl(request, warnings);
  return request.language == Language::Hls ? compile_hls(request, warnings) : compile_cuda(request, warnings);
}

}  // namespace fsim
