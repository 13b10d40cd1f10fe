// printf, as the call of vprintf that CUDA makes of it.
#include <llvm/Analysis/ValueTracking.h>

#include "frontend/opencl_call.h"

namespace fsim {
namespace {

using llvm::Value;

// C's printf knows no vectors, so `%v2hlf` becomes `%f,%f`, with an argument for each.
class Format {
 public:
  Format(BuiltinCall& code, llvm::StringRef rest) : code_(code) {
    for (std::size_t start = rest.find('%'); start != llvm::StringRef::npos; start = rest.find('%')) {
      const std::size_t end = rest.find_first_not_of("-+ #0123456789.hlv", start + 1);
      if (end == llvm::StringRef::npos) break;
      text += rest.take_front(start);
      add_conversion(rest.slice(start, end), rest[end]);
      rest = rest.drop_front(end + 1);
    }
    text += rest;
  }

  std::string text;
  std::vector<Value*> values;

 private:
  void add_conversion(llvm::StringRef options, char kind) {
    Value* value = kind != '%' && next_ < code_.call.arg_size() ? code_.argument(next_++) : nullptr;
    if (value == nullptr || !value->getType()->isVectorTy()) {
      text += options.str() + kind;
      if (value != nullptr) values.push_back(value);
      return;
    }
    const bool is_real = value->getType()->isFPOrFPVectorTy();
    for (unsigned index = 0; index < width_of(value->getType()); ++index) {
      text += (index > 0 ? "," : "") + options.split('v').first.str() + (is_real ? "" : "l") + kind;
      Value* element = code_.element_of(value, index);
      values.push_back(is_real ? element
                               : code_.CreateIntCast(element, code_.getInt64Ty(), kind == 'd' || kind == 'i'));
    }
  }

  BuiltinCall& code_;
  unsigned next_ = 1;
};

}  // namespace

Value* expand_printing(BuiltinCall& builtin) {
  llvm::StringRef written;
  if (builtin.name != "printf" || !llvm::getConstantStringInfo(builtin.argument(0), written)) return nullptr;
  const Format format(builtin, written);
  std::vector<llvm::Type*> types;
  types.reserve(format.values.size());
  for (const Value* value : format.values) types.push_back(value->getType());
  llvm::StructType* type = llvm::StructType::get(builtin.getContext(), types);
  Value* packed = builtin.add_variable(type);
  for (unsigned index = 0; index < types.size(); ++index)
    builtin.CreateStore(format.values[index], builtin.CreateStructGEP(type, packed, index));
  const auto print = builtin.call.getModule()->getOrInsertFunction("vprintf", builtin.getInt32Ty(), builtin.getPtrTy(),
                                                                   builtin.getPtrTy());
  builtin.CreateCall(print, {builtin.CreateGlobalString(format.text, ".str"), packed});
  return builtin.getInt32(0);
}

}  // namespace fsim
