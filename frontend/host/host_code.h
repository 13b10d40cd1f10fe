// Compiles the host side of a program's sources into one module that is ready to run.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/compile.h"
#include "frontend/host/channel.h"

namespace fsim {

// An array with the address of each of HostCode::registered.
constexpr const char* kRegisteredTable = "fsim.registered";
// Before the name of a library function that fsim replaces, so that LLVM assumes nothing of it.
constexpr const char* kReplacedPrefix = "fsim.replaced.";

struct HostCode {
  // A kernel's stub, or a texture reference.
  struct Registered {
    std::string symbol;
    std::string name;
    bool is_texture = false;
  };
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  std::vector<Registered> registered;
  // The device's variables, with their sizes. The module only declares them, so host code sees the device's own copy.
  std::map<std::string, std::int64_t> variables;
  std::vector<Location> places;  // the code writes a place's number, from 1, to its HostStatus
  std::map<std::string, std::string> hashes;
};

// None if there is no main(). Fails on anything that neither the sources, `provided` nor the system's libraries define.
std::optional<HostCode> compile_host(const CompileRequest& request, const std::map<std::string, const void*>& provided,
                                     llvm::TargetMachine& machine, HostStatus& status);

}  // namespace fsim
