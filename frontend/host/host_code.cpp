#include "frontend/host/host_code.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include "frontend/device_memory.h"
#include "frontend/passes.h"
#include "frontend/symbols.h"

namespace fsim {
namespace {

class HostCompiler {
 public:
  HostCompiler(const CompileRequest& request, const std::map<std::string, const void*>& provided)
      : request_(request), provided_(provided), headers_(normal_file_name(request.headers.string())) {}

  std::optional<HostCode> run(llvm::TargetMachine& machine, HostStatus& status) {
    code_.context = std::make_unique<llvm::LLVMContext>();
    SourceFacts facts;
    Warnings repeated;  // the device side gives the same
    std::vector<Unit> units = parse_units(request_, Side::Host, *code_.context, facts, repeated);
    code_.hashes = facts.hashes;
    for (Unit& unit : units) {
      take_registrations(*unit.module, unit.number);
      for (llvm::Function& function : *unit.module) {
        // Old C defines an inline function in every file that has it.
        if (!function.isDeclaration() && function.hasExternalLinkage() &&
            function.hasFnAttribute(llvm::Attribute::InlineHint))
          function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
      }
      link(code_.module, std::move(unit.module), unit.source);
    }
    const llvm::Function* main = code_.module->getFunction("main");
    if (main == nullptr || main->isDeclaration()) return std::nullopt;
    redirect_declarations();
    llvm::internalizeModule(*code_.module, [](const llvm::GlobalValue& value) {
      return value.getName() == "main" || value.getName() == kRegisteredTable;
    });
    // Host code mostly prepares and checks data, so it gains less from more passes than they would take.
    run_passes(*code_.module,
               "globaldce,function(lower-expect,sroa,early-cse,simplifycfg),cgscc(inline,function(sroa,early-cse,"
               "simplifycfg)),"
               "elim-avail-extern,globaldce",
               &machine);
    check_definitions();
    for (llvm::Function& function : *code_.module) mark_places(function, status);
    llvm::StripDebugInfo(*code_.module);
    return std::move(code_);
  }

 private:
  // Clang's code would register kernels and variables as the program starts, which is too late to link with them.
  void take_registrations(llvm::Module& module, int unit) {
    llvm::Function* registering = module.getFunction("__cuda_register_globals");
    std::vector<llvm::Constant*> addresses;
    if (registering != nullptr) {
      for (llvm::Instruction& instruction : registering->getEntryBlock()) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        llvm::StringRef name;
        if (call == nullptr || !llvm::getConstantStringInfo(call->getArgOperand(2), name)) continue;
        auto* object = llvm::cast<llvm::GlobalObject>(call->getArgOperand(1));
        const llvm::StringRef callee = call->getCalledFunction()->getName();
        if (callee == "__cudaRegisterVar") {
          move_to_device(*llvm::cast<llvm::GlobalVariable>(object), device_symbol(unit, name));
        } else {
          code_.registered.push_back({device_symbol(unit, name), source_name(name), callee == "__cudaRegisterTexture"});
          addresses.push_back(object);
          // A launch's line is that of its <<< >>>, and not the kernel's.
          if (auto* stub = llvm::dyn_cast<llvm::Function>(object)) llvm::stripDebugInfo(*stub);
        }
      }
    }
    if (llvm::Function* constructor = module.getFunction("__cuda_module_ctor")) {
      constructor->dropAllReferences();
      llvm::IRBuilder<>(llvm::BasicBlock::Create(module.getContext(), "", constructor)).CreateRetVoid();
    }
    auto* type = llvm::ArrayType::get(llvm::PointerType::getUnqual(module.getContext()), addresses.size());
    new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::AppendingLinkage,
                             llvm::ConstantArray::get(type, addresses), kRegisteredTable);
  }

  void move_to_device(llvm::GlobalVariable& shadow, const std::string& symbol) {
    code_.variables[symbol] = static_cast<std::int64_t>(shadow.getDataLayout().getTypeAllocSize(shadow.getValueType()));
    symbols_[shadow.getName().str()] = symbol;
    shadow.setInitializer(nullptr);
    shadow.setLinkage(llvm::GlobalValue::ExternalLinkage);
    shadow.setComdat(nullptr);
    shadow.setDSOLocal(false);
    shadow.setConstant(false);
    shadow.setName(symbol);
  }

  void redirect_declarations() {
    llvm::Module& module = *code_.module;
    module.getNamedGlobal(kRegisteredTable)->setLinkage(llvm::GlobalValue::ExternalLinkage);
    for (const auto& [name, symbol] : symbols_) {
      llvm::GlobalVariable* declared = module.getNamedGlobal(name);
      if (declared != nullptr && declared->isDeclaration())
        declared->replaceAllUsesWith(module.getOrInsertGlobal(symbol, declared->getValueType()));
    }
    for (llvm::Function& function : module) {
      const std::string replacement = kReplacedPrefix + function.getName().str();
      if (function.isDeclaration() && provided_.contains(replacement)) function.setName(replacement);
    }
  }

  Location user_place(const llvm::Instruction& instruction) const {
    for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
      auto [known, fresh] = file_names_.try_emplace(at->getFile());
      if (fresh && !is_library_file(at->getFilename(), headers_)) known->second = normal_file_name(at->getFilename());
      if (!known->second.empty()) return {known->second, static_cast<int>(at->getLine())};
    }
    return {};
  }

  void check_definitions() const {
    std::vector<Diagnostic> missing;
    for (const llvm::GlobalObject& object : code_.module->global_objects()) {
      const std::string name = object.getName().str();
      const bool from_jit = name == "atexit" || name == "__dso_handle" || name.starts_with("llvm.");
      if (!object.isDeclaration() || object.use_empty() || object.hasExternalWeakLinkage() || from_jit ||
          provided_.contains(name) || code_.variables.contains(name) || dlsym(RTLD_DEFAULT, name.c_str()) != nullptr)
        continue;
      Location where{request_.source};
      for (const llvm::User* user : object.users()) {
        const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
        if (instruction != nullptr && user_place(*instruction).line > 0) where = user_place(*instruction);
      }
      missing.push_back({"undefined", Severity::Error, where,
                         fmt::format("no source defines '{}'; is a file of the program missing from the command?",
                                     source_name(name))});
    }
    if (!missing.empty()) throw Error(ExitCode::BadSource, missing);
  }

  // Before whatever can fail or take long, the code says which line it is at.
  void mark_places(llvm::Function& function, HostStatus& status) {
    for (llvm::BasicBlock& block : function) {
      int last = 0;
      for (llvm::Instruction& instruction : block) {
        const bool calls = llvm::isa<llvm::CallBase>(instruction);
        if (!calls && !instruction.mayReadOrWriteMemory() && !instruction.isIntDivRem() && !instruction.isTerminator())
          continue;
        const Location where = user_place(instruction);
        if (where.line == 0 || (instruction.isTerminator() && !calls && last != 0)) continue;
        const auto [entry, fresh] = numbers_.try_emplace({where.file, where.line}, count_of(code_.places) + 1);
        if (fresh) code_.places.push_back(where);
        if (entry->second != last) {
          llvm::IRBuilder<> builder(&instruction);
          llvm::Value* slot = builder.getInt64(address_of(&status) + offsetof(HostStatus, place));
          builder.CreateStore(builder.getInt32(entry->second), builder.CreateIntToPtr(slot, builder.getPtrTy()), true);
        }
        last = calls ? kNone : entry->second;
      }
    }
  }

  const CompileRequest& request_;
  const std::map<std::string, const void*>& provided_;
  std::string headers_;
  HostCode code_;
  std::map<std::string, std::string> symbols_;                     // of the device's variables, by their own names
  mutable std::map<const llvm::DIFile*, std::string> file_names_;  // empty for a library's
  std::map<std::pair<std::string, int>, int> numbers_;
};

}  // namespace

std::optional<HostCode> compile_host(const CompileRequest& request, const std::map<std::string, const void*>& provided,
                                     llvm::TargetMachine& machine, HostStatus& status) {
  return HostCompiler(request, provided).run(machine, status);
}

}  // namespace fsim
