// The kernel's arrays, parameters and source positions, and the LLVM values that stand for them.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

#include <map>
#include <optional>
#include <set>
#include <string>

#include "frontend/debug_types.h"
#include "frontend/origins.h"
#include "frontend/parse.h"

namespace fsim {

constexpr unsigned kSharedSpace = 3;
// The name of the first block of a loop that stands for a memcpy or a memset.
constexpr const char* kCopyLoop = "fsim.copy";
// The metadata that gives a constant array the local variable that it stands for.
constexpr const char* kDeclaredAs = "fsim.declared";
// The metadata that names a variable of a whole program in device memory.
constexpr const char* kSymbolName = "fsim.symbol";
// The calls that stand for a field of a struct argument, a texture's data and state, and a texture reference's handle.
constexpr const char* kFieldSource = "__fsim_field.";
constexpr const char* kTextureData = "__fsim_texture_data";
constexpr const char* kTextureWord = "__fsim_texture_word";
constexpr const char* kTextureReference = "llvm.nvvm.texsurf.handle";

// Whether the file is one of the system's headers, or of fsim's own in the folder `headers`.
bool is_library_file(llvm::StringRef name, const std::string& headers);

class Symbols {
 public:
  // Positions inside `headers` and the system's headers are moved out to the user's call.
  // `in_program`: host code launches the kernel, so its buffers have real addresses.
  Symbols(Kernel& kernel, std::string headers, bool in_program = false)
      : kernel_(kernel), headers_(std::move(headers)), in_program_(in_program) {}

  // Declares the function's parameters. A struct is rebuilt from one parameter for each field, so run this before SROA.
  void read_signature(llvm::Function& function);
  void read_hls_signature(llvm::Function& function, const SourceFacts& facts);

  // The array that a pointer parameter, a variable or an alloca is. One that is not a parameter is declared on first
  // use.
  std::optional<ArrayId> array(const llvm::Value* object);
  [[nodiscard]] const Array& declared(ArrayId array) const { return kernel_.arrays[array]; }
  [[nodiscard]] std::optional<int> parameter(const llvm::Value* value) const;

  [[nodiscard]] bool in_program() const { return in_program_; }
  // Whether its content comes from outside the kernel.
  [[nodiscard]] bool is_outside(ArrayId array) const;
  [[nodiscard]] bool has_address(ArrayId array) const { return in_program_ && is_outside(array); }
  [[nodiscard]] const std::set<ArrayId>& named_in_initialisers() const { return named_in_initialisers_; }
  ArrayId heap();
  // One that the source does not declare.
  int hidden_parameter(const Origin& origin, int bytes);
  // The parameter that holds a texture's handle. The handle is an argument, a field of one, or a texture reference.
  int texture_handle(const llvm::Value* handle);
  [[nodiscard]] const Origins& origins() const { return origins_; }

  Position position(const llvm::DILocation* location);
  Position position(const Location& where);
  Position position(const llvm::DISubprogram& function);
  [[nodiscard]] bool in_library(llvm::StringRef name) const { return is_library_file(name, headers_); }

 private:
  void add_parameter(const llvm::Value* value, const DebugField& field, int argument);
  void describe_variable(const llvm::DIVariable& source, Array& array);
  void unpack(llvm::Instruction& before, llvm::Value* copy, const std::string& name, const llvm::DIType* type,
              int argument = kNone);
  ArrayId declare(const llvm::GlobalVariable& variable);
  std::optional<ArrayId> declare(const llvm::CallInst& call);
  ArrayId add_array(const llvm::Value* object, Array array, Origin origin = {});

  Kernel& kernel_;
  std::string headers_;
  bool in_program_;
  Origins origins_;
  std::set<ArrayId> named_in_initialisers_;
  std::map<const llvm::Value*, ArrayId> arrays_;
  std::map<const llvm::Value*, int> parameters_;
  ArrayId dynamic_shared_ = kNone;
};

// The name under which device memory holds a variable of a whole program; empty for any other.
std::string symbol_of(const llvm::GlobalVariable& variable);

// A function's or a variable's name as the source spells it.
std::string source_name(llvm::StringRef mangled);

}  // namespace fsim
