#include "frontend/opencl_builtins.h"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>

#include "frontend/calls.h"

namespace fsim {
namespace {

using llvm::Value;

// Clang mangles the names of the built-ins, since they are overloaded.
bool is_builtin(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return function.isDeclaration() && (name.starts_with("_Z") || name.starts_with("__") || name == "printf" ||
                                      function.getIntrinsicID() == llvm::Intrinsic::fmuladd);
}

Value* is_negative(BuiltinCall& code, Value* value) {
  return code.CreateICmpSLT(value, llvm::Constant::getNullValue(value->getType()));
}

Value* expand_shuffle(BuiltinCall& code) {
  const unsigned width = width_of(code.argument(0)->getType());
  const unsigned sources = code.call.arg_size() - 1;
  return code.assemble(code.call.getType(), [&](unsigned index) {
    Value* wanted = code.CreateAnd(code.element_of(code.argument(sources), index), (width * sources) - 1);
    Value* chosen = code.element_of(code.argument(0), 0);
    for (unsigned other = 1; other < width * sources; ++other) {
      Value* is_it = code.CreateICmpEQ(wanted, llvm::ConstantInt::get(wanted->getType(), other));
      chosen = code.CreateSelect(is_it, code.element_of(code.argument(other / width), other % width), chosen);
    }
    return chosen;
  });
}

// The built-ins that choose among elements, or read a vector of truth values by their sign.
Value* expand_choice(BuiltinCall& code) {
  if (code.name == "shuffle" || code.name == "shuffle2") return expand_shuffle(code);
  if (code.name == "select") {
    Value* test = code.argument(2);
    return code.CreateSelect(test->getType()->isVectorTy() ? is_negative(code, test) : code.CreateIsNotNull(test),
                             code.argument(1), code.argument(0));
  }
  if (code.name != "any" && code.name != "all") return nullptr;
  Value* joined = code.element_of(code.argument(0), 0);
  for (unsigned index = 1; index < width_of(code.argument(0)->getType()); ++index) {
    joined = code.CreateBinOp(code.name == "any" ? llvm::Instruction::Or : llvm::Instruction::And, joined,
                              code.element_of(code.argument(0), index));
  }
  return code.CreateZExt(is_negative(code, joined), code.call.getType());
}

Value* call_function(BuiltinCall& code, llvm::Function& function, llvm::ArrayRef<Value*> arguments) {
  llvm::CallInst* call = code.CreateCall(&function, arguments);
  call->setCallingConv(function.getCallingConv());
  return call;
}

// A half is computed as a float. A second result comes back in a private variable, whatever memory it is meant for.
Value* call_on_element(BuiltinCall& code, llvm::Function& function, unsigned index) {
  const bool gives_integer = code.name == "frexp" || code.name == "remquo" || code.name == "lgamma_r";
  llvm::Type* result = code.call.getType()->getScalarType();
  llvm::Type* second = gives_integer ? code.getInt32Ty() : function.getReturnType();
  std::vector<Value*> arguments;
  for (Value* argument : code.call.args()) {
    Value* element = argument->getType()->isPointerTy() ? code.add_variable(second) : code.element_of(argument, index);
    arguments.push_back(element->getType()->isHalfTy() ? code.CreateFPExt(element, code.getFloatTy()) : element);
  }
  Value* value = call_function(code, function, arguments);
  if (arguments.back()->getType()->isPointerTy()) {
    Value* given = code.CreateLoad(second, arguments.back());
    if (!gives_integer) given = code.CreateFPCast(given, result);
    code.CreateStore(given, code.CreateConstGEP1_64(given->getType(), code.argument(arguments.size() - 1), index));
  }
  const bool is_test = code.name.starts_with("is") || code.name == "signbit";
  // In a vector, true is -1.
  if (is_test && code.call.getType()->isVectorTy()) return code.CreateSExt(code.CreateIsNotNull(value), result);
  return result->isHalfTy() ? code.CreateFPTrunc(value, result) : value;
}

// The functions of fsim's own headers. The quick forms of a function are as exact, and as costly, as the function.
Value* expand_from_library(BuiltinCall& code) {
  llvm::StringRef name = code.name;
  for (const char* prefix : {"native_", "half_", "fast_"}) name.consume_front(prefix);
  if (code.call.arg_size() == 0) return nullptr;
  const llvm::Module& module = *code.call.getModule();
  const std::string stem = fmt::format("__fsim_cl_{}_", name.str());
  const unsigned width = width_of(code.argument(0)->getType());
  if (llvm::Function* whole = module.getFunction(stem + code.element + std::to_string(width)))
    return call_function(code, *whole, std::vector<Value*>(code.call.arg_begin(), code.call.arg_end()));
  // Of a half, these would need its own bits.
  const bool by_float = code.element == "half" && name != "nextafter" && name != "bitselect" && name != "isnormal";
  llvm::Function* function = module.getFunction(stem + (by_float ? "float" : code.element));
  const bool reduces = width != width_of(code.call.getType()) && width > 1;
  if (function == nullptr || reduces || (width > 1 && name == "normalize")) return nullptr;
  return code.assemble(code.call.getType(), [&](unsigned index) { return call_on_element(code, *function, index); });
}

Value* expand(BuiltinCall& code, const WorkShape& shape) {
  // What FP_CONTRACT allows is not required.
  if (code.call.getIntrinsicID() == llvm::Intrinsic::fmuladd)
    return code.CreateFAdd(code.CreateFMul(code.argument(0), code.argument(1)), code.argument(2));
  // Only the use of a sampler is refused.
  if (code.name == "__translate_sampler_initializer") return llvm::PoisonValue::get(code.call.getType());
  for (const auto family : {expand_conversion, expand_access, expand_printing, expand_choice, expand_from_library}) {
    if (Value* value = family(code)) return value;
  }
  return expand_work_item(code, shape);
}

Location place_of(const llvm::CallInst& call) {
  const llvm::DILocation* at = call.getDebugLoc();
  if (at == nullptr) return {};
  return {normal_file_name(at->getFilename()), static_cast<int>(at->getLine()), static_cast<int>(at->getColumn())};
}

std::string refusal(llvm::StringRef name) {
  if (name == "__fsim_cl_channel") return "fsim cannot model channels, since it runs one kernel at a time";
  if (name.contains("_pipe")) return "fsim cannot model pipes, since it runs one kernel at a time";
  if (name.contains("_image")) return fmt::format("fsim cannot model images ('{}'); pass a buffer instead", name.str());
  return fmt::format("fsim cannot model the built-in '{}'", name.str());
}

}  // namespace

std::vector<llvm::Function*> reached_from(llvm::Function& kernel) {
  llvm::SetVector<llvm::Function*, std::vector<llvm::Function*>> reached;
  reached.insert(&kernel);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const llvm::CallInst* call : calls_in(*reached[next])) {
      if (!call->getCalledFunction()->isDeclaration()) reached.insert(call->getCalledFunction());
    }
  }
  return reached.takeVector();
}

bool tells_work_items_apart(llvm::Function& kernel) {
  return llvm::any_of(reached_from(kernel), [](llvm::Function* function) {
    return llvm::any_of(calls_in(*function), [](llvm::CallInst* call) {
      return is_builtin(*call->getCalledFunction()) && asks_for_identity(BuiltinCall(*call));
    });
  });
}

// The library's functions call built-ins in their turn.
std::vector<Diagnostic> expand_builtins(llvm::Function& kernel, const WorkShape& shape, Warnings& warnings) {
  std::vector<Diagnostic> refused;
  for (bool changed = true; std::exchange(changed, false);) {
    for (llvm::Function* function : reached_from(kernel)) {
      for (llvm::CallInst* call : calls_in(*function)) {
        if (!is_builtin(*call->getCalledFunction())) continue;
        BuiltinCall code(*call);
        const bool silent = shape.single_item && code.name == "printf";
        if (silent) warnings.add("setting-unused", place_of(*call), "printf is left out of a single-work-item kernel");
        Value* value = silent ? code.getInt32(0) : expand(code, shape);
        if (value == nullptr) refused.push_back({"unsupported", Severity::Error, place_of(*call), refusal(code.name)});
        if (!call->use_empty())
          call->replaceAllUsesWith(value != nullptr ? value : llvm::UndefValue::get(call->getType()));
        call->eraseFromParent();
        changed = true;
      }
    }
  }
  return refused;
}

}  // namespace fsim
