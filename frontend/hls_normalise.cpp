#include "frontend/hls_normalise.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <set>

#include "frontend/calls.h"
#include "frontend/hls_copies.h"
#include "frontend/passes.h"

namespace fsim {
namespace {

// A marker stays where it is, but does not hold back loads and stores.
void make_marker(llvm::Function& function) {
  function.setOnlyAccessesInaccessibleMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.addFnAttr(llvm::Attribute::NoMerge);
  function.setConvergent();
}

void mark_boundaries(llvm::Function& function, int number) {
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto add = [&](const char* name) {
    auto marker = function.getParent()->getOrInsertFunction(name, builder.getVoidTy(), builder.getInt32Ty());
    make_marker(*llvm::cast<llvm::Function>(marker.getCallee()));
    builder.CreateCall(marker, {builder.getInt32(number)});
  };
  add("__fsim_hls_enter");
  for (llvm::BasicBlock& block : function) {
    if (!llvm::isa<llvm::ReturnInst>(block.getTerminator())) continue;
    builder.SetInsertPoint(block.getTerminator());
    add("__fsim_hls_leave");
  }
}

// The tool drops what only prints or cleans up.
void drop_printing(llvm::Function& function) {
  static const std::set<llvm::StringRef> dropped = {"printf", "fprintf", "puts", "putchar", "fflush", "__cxa_atexit"};
  for (llvm::CallInst* call : calls_in(function)) {
    const llvm::StringRef name = call->getCalledFunction()->getName();
    const std::string spelt = llvm::demangle(name);
    const bool streams = spelt.find("operator<<") != std::string::npos && spelt.find("ostream") != std::string::npos;
    if (!streams && !dropped.contains(name)) continue;
    if (!call->getType()->isVoidTy()) call->replaceAllUsesWith(llvm::Constant::getNullValue(call->getType()));
    call->eraseFromParent();
  }
}

bool holds_memory(const llvm::Type* type) {
  const auto* structure = llvm::dyn_cast<llvm::StructType>(type);
  if (structure != nullptr && structure->hasName() && structure->getName().contains("hls::stream")) return true;
  return type->isArrayTy() || llvm::any_of(type->subtypes(), holds_memory);
}

// A pragma's marker has the address of its variable. Of a pointer it needs the value, and a scalar it would keep in
// memory for nothing.
void resolve_variables(llvm::Function& function, SourceFacts& facts) {
  for (llvm::CallInst* call : calls_in(function)) {
    if (!is_call_of(*call, "__fsim_hls_pragma")) continue;
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(call->getArgOperand(1));
    if (variable == nullptr || holds_memory(variable->getAllocatedType())) continue;
    for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(variable)) {
      const llvm::DIType* type = plain(record->getVariable()->getType());
      if (!is_pointer(type)) continue;
      Element element;
      const int rank = count_of(describe(llvm::cast<llvm::DIDerivedType>(type)->getBaseType(), element));
      facts.hls_pragmas[llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue()].directive.rank =
          rank + (type->getTag() == llvm::dwarf::DW_TAG_pointer_type ? 1 : 0);
    }
    llvm::IRBuilder<> builder(call);
    llvm::Value* none = llvm::ConstantPointerNull::get(builder.getPtrTy());
    call->setArgOperand(
        1, variable->getAllocatedType()->isPointerTy() ? builder.CreateLoad(builder.getPtrTy(), variable) : none);
  }
}

// The result leaves through a port, which a store stands for.
void store_result(llvm::Function& top) {
  llvm::Type* type = top.getReturnType();
  if (type->isVoidTy()) return;
  auto* port = new llvm::GlobalVariable(*top.getParent(), type, false, llvm::GlobalValue::ExternalLinkage,
                                        llvm::Constant::getNullValue(type), "return");
  for (llvm::BasicBlock& block : top) {
    if (auto* leaves = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator()))
      llvm::IRBuilder<>(leaves).CreateStore(leaves->getReturnValue(), port, /*isVolatile=*/true);
  }
}

void add_variables(const llvm::Value* value, std::set<const llvm::Value*>& variables) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
      variable != nullptr && !variable->isConstant())
    variables.insert(variable);
  if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(value)) {
    for (const llvm::Value* operand : expression->operands()) add_variables(operand, variables);
  }
}

std::set<const llvm::Value*> variables_of(llvm::Function& function) {
  std::set<const llvm::Value*> variables;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::Value* operand : instruction.operands()) add_variables(operand, variables);
  }
  return variables;
}

bool loads_pointer(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::LoadInst>(instruction) && instruction.getType()->isPointerTy();
}

bool is_initialiser(const llvm::Function& function) { return function.getName().starts_with("__cxx_global_var_init"); }

// The constructors of the global variables that the top function uses run at its start, in the order of the source.
void run_initialisers(llvm::Function& top, std::vector<Hls::Call>& functions) {
  std::set<const llvm::Value*> used = variables_of(top);
  llvm::IRBuilder<> builder(top.getContext());
  for (llvm::Function& function : llvm::reverse(*top.getParent())) {
    if (!is_initialiser(function)) continue;
    const std::set<const llvm::Value*> own = variables_of(function);
    if (llvm::none_of(own, [&](const llvm::Value* variable) { return used.contains(variable); })) continue;
    used.insert(own.begin(), own.end());
    mark_boundaries(function, count_of(functions));
    functions.emplace_back();
    function.addFnAttr(llvm::Attribute::AlwaysInline);
    builder.SetInsertPoint(&*top.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation(llvm::DILocation::get(top.getContext(), 0, 0, top.getSubprogram()));
    builder.CreateCall(&function);
  }
  run_passes(*top.getParent(), "always-inline", nullptr);
}

}  // namespace

std::vector<Hls::Call> normalise_hls(llvm::Function& top, SourceFacts& facts, Symbols& symbols) {
  llvm::Module& module = *top.getParent();
  std::vector<Hls::Call> functions;
  std::vector<llvm::Function*> defined;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) defined.push_back(&function);
  }
  if (llvm::Function* marker = module.getFunction("__fsim_hls_pragma")) make_marker(*marker);
  for (llvm::Function* function : defined) {
    drop_printing(*function);
    resolve_variables(*function, facts);
    if (function == &top || is_initialiser(*function)) continue;
    mark_for_inlining(*function);
    const llvm::DISubprogram* source = function->getSubprogram();
    if (source == nullptr || source->isArtificial() || symbols.in_library(source->getFilename())) continue;
    function->removeFnAttr(llvm::Attribute::AlwaysInline);
    mark_boundaries(*function, count_of(functions));
    functions.push_back({source->getName().str(), symbols.position(*source)});
  }
  top.setLinkage(llvm::GlobalValue::ExternalLinkage);
  store_result(top);
  // Expressions are shared before the user's functions are inlined, so that no module depends on another's copy.
  run_passes(module, "always-inline,function(lower-expect,sroa,instsimplify,simplifycfg,sroa,early-cse)", nullptr);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && &function != &top && !is_initialiser(function))
      function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
  run_passes(module, "always-inline", nullptr);
  run_initialisers(top, functions);
  for (llvm::Function& function : module) {
    if (&function != &top && llvm::none_of(function.users(), [&](const llvm::User* user) {
          return llvm::isa<llvm::CallInst>(user) && llvm::cast<llvm::CallInst>(user)->getFunction() == &top;
        })) {
      function.deleteBody();
      function.setComdat(nullptr);
    }
  }
  run_passes(module, "function(lower-constant-intrinsics,sroa,instsimplify,simplifycfg,sroa,instsimplify,sroa)",
             nullptr);
  if (llvm::any_of(llvm::instructions(top), loads_pointer)) run_passes(module, "function(early-cse,sroa)", nullptr);
  make_tables_constant(top);
  expand_copies(top, symbols);
  run_passes(module, "function(simplifycfg,instsimplify,lower-switch,fix-irreducible,adce)", nullptr);
  return functions;
}

}  // namespace fsim
