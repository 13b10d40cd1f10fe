#include "frontend/device_code.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <set>

#include "frontend/fcuda_dialect.h"
#include "frontend/lower.h"
#include "frontend/normalise.h"
#include "model/rewrite.h"

namespace fsim {
namespace {

std::vector<const llvm::Function*> kernels_in(const llvm::Module& module) {
  std::vector<const llvm::Function*> kernels;
  const llvm::NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations");
  if (annotations == nullptr) return kernels;
  for (const llvm::MDNode* annotation : annotations->operands()) {
    const auto* function = llvm::mdconst::dyn_extract_or_null<llvm::Function>(annotation->getOperand(0));
    const auto* kind = llvm::dyn_cast<llvm::MDString>(annotation->getOperand(1));
    if (function != nullptr && !function->isDeclaration() && kind != nullptr && kind->getString() == "kernel") {
      kernels.push_back(function);
    }
  }
  return kernels;
}

void mark_refusals(llvm::Module& module) {
  const llvm::GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return;
  for (const llvm::Use& entry : annotations->getInitializer()->operands()) {
    const auto* fields = llvm::cast<llvm::ConstantStruct>(entry.get());
    auto* function = llvm::dyn_cast<llvm::Function>(fields->getOperand(0)->stripPointerCasts());
    llvm::StringRef text;
    if (function != nullptr && llvm::getConstantStringInfo(fields->getOperand(1), text) && text.consume_front(kRefusal))
      function->addFnAttr(kRefusal, text);
  }
}

// Those that a launch or the host can change, and those that hold addresses, live in device memory.
void name_variables(llvm::Module& module, int unit) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.hasInitializer() || variable.getAddressSpace() == kSharedSpace ||
        variable.getName().starts_with("llvm."))
      continue;
    if (variable.isConstant() && !variable.isExternallyInitialized() && !variable.getInitializer()->needsRelocation())
      continue;
    llvm::Metadata* symbol = llvm::MDString::get(module.getContext(), device_symbol(unit, variable.getName()));
    variable.setMetadata(kSymbolName, llvm::MDNode::get(module.getContext(), symbol));
  }
}

void add_reachable(const llvm::Value* value, std::set<const llvm::Value*>& found) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  if (constant == nullptr || !found.insert(value).second) return;
  for (const llvm::Value* operand : constant->operands()) add_reachable(operand, found);
  if (const auto* function = llvm::dyn_cast<llvm::Function>(value)) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      for (const llvm::Value* operand : instruction.operands()) add_reachable(operand, found);
    }
  }
}

}  // namespace

DeviceCode::DeviceCode(const CompileRequest& request, Side side, Warnings& warnings)
    : request_(request), side_(side), units_(parse_units(request, side, context_, facts_, warnings)) {
  for (const Unit& unit : units_) {
    mark_refusals(*unit.module);
    if (side == Side::Device) name_variables(*unit.module, unit.number);
    for (const llvm::Function* kernel : kernels_in(*unit.module))
      kernels_.emplace_back(device_symbol(unit.number, kernel->getName()), kernel);
  }
}

const llvm::Function* DeviceCode::find_kernel(const std::string& symbol) const {
  const auto found = std::ranges::find_if(kernels_, [&](const auto& kernel) { return kernel.first == symbol; });
  return found == kernels_.end() ? nullptr : found->second;
}

std::vector<std::string> DeviceCode::kernel_names() const {
  std::vector<std::string> names = facts_.kernel_templates;
  for (const auto& [symbol, kernel] : kernels_) {
    names.push_back(source_name(kernel->getName()));
    names.push_back(kernel->getSubprogram()->getName().str());
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::int64_t DeviceCode::static_shared_bytes(const llvm::Function& kernel) {
  std::set<const llvm::Value*> reachable;
  add_reachable(&kernel, reachable);
  std::uint64_t bytes = 0;
  for (const llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
    if (variable.getAddressSpace() == kSharedSpace && reachable.contains(&variable))
      bytes += variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  return static_cast<std::int64_t>(bytes);
}

// A copy of the kernel and of all that it uses, from its own source or else from the others.
std::unique_ptr<llvm::Module> DeviceCode::extract(const llvm::Function& kernel) const {
  std::set<const llvm::Value*> reachable;
  add_reachable(&kernel, reachable);
  // One config may serve several kernels, so `args` can name a variable that this one does not use.
  for (const llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
    if (side_ == Side::Kernel && variable.isExternallyInitialized() && variable.getName() != kRequestedKernel)
      add_reachable(&variable, reachable);
  }
  llvm::ValueToValueMapTy copies;
  std::unique_ptr<llvm::Module> module = llvm::CloneModule(
      *kernel.getParent(), copies, [&](const llvm::GlobalValue* value) { return reachable.contains(value); });
  for (const llvm::GlobalValue& value : kernel.getParent()->global_values()) {
    if (!reachable.contains(&value)) llvm::cast<llvm::GlobalValue>(copies[&value])->eraseFromParent();
  }
  const auto is_needed = [&](const Unit& unit) {
    return llvm::any_of(module->global_values(), [&](const llvm::GlobalValue& wanted) {
      const llvm::GlobalValue* offered =
          wanted.isDeclaration() ? unit.module->getNamedValue(wanted.getName()) : nullptr;
      return offered != nullptr && !offered->isDeclaration() && !offered->hasLocalLinkage();
    });
  };
  for (auto unit = std::ranges::find_if(units_, is_needed); unit != units_.end();
       unit = std::ranges::find_if(units_, is_needed))
    link(module, llvm::CloneModule(*unit->module), unit->source, llvm::Linker::LinkOnlyNeeded);
  return module;
}

Lowered DeviceCode::lower(const llvm::Function& kernel, Warnings& warnings) const {
  const std::unique_ptr<llvm::Module> module = extract(kernel);
  llvm::Function& function = *module->getFunction(kernel.getName());
  Lowered lowered;
  Symbols symbols(lowered.kernel, normal_file_name(request_.headers.string()), side_ == Side::Device);
  symbols.read_signature(function);
  for (const llvm::GlobalVariable& variable : module->globals()) {
    if (side_ == Side::Kernel && variable.isExternallyInitialized() && variable.hasInitializer())
      symbols.array(&variable);
  }
  read_fcuda_launch(facts_.pragmas, symbols, lowered.kernel);
  normalise(function, lowered.kernel.fcuda);
  const std::vector<Marker> markers = fsim::lower(function, facts_, symbols, lowered.kernel);
  apply_fcuda_tasks(facts_.pragmas, markers, symbols, lowered.kernel, warnings);
  remove_dead_code(lowered.kernel);
  if (const auto& stream = lowered.kernel.fcuda.stream; stream && side_ == Side::Device) {
    throw Error(ExitCode::BadSource, "unsupported", lowered.kernel.locate(stream->position),
                "a stream adds an argument that host code does not give; run the kernel alone, with launch and args");
  }
  lowered.origins = symbols.origins();
  return lowered;
}

std::vector<Diagnostic> DeviceCode::refusals() const {
  std::vector<Diagnostic> all = facts_.refusals;
  for (const auto& [symbol, kernel] : kernels_) {
    try {
      Warnings unwanted;
      lower(*kernel, unwanted);
    } catch (const Error& error) {
      if (error.code() != ExitCode::BadSource) throw;
      all.insert(all.end(), error.all().begin(), error.all().end());
    }
  }
  return one_for_each_line(std::move(all));
}

}  // namespace fsim
