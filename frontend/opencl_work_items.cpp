#include "frontend/opencl_work_items.h"

#include <llvm/IR/IntrinsicsNVPTX.h>

namespace fsim {
namespace {

using llvm::Value;

// They compute in 32 bits, which hold any range that the config may give.
class WorkItems {
 public:
  WorkItems(BuiltinCall& code, const WorkShape& shape) : code_(code), shape_(shape) {}

  // Null if `name` is not one that takes a dimension. Dimension 3 stands for all beyond the range.
  Value* along(llvm::StringRef name, int dim) {
    if (name == "get_local_id") return read("tid", dim, 0);
    if (name == "get_group_id") return read("ctaid", dim, 0);
    if (name == "get_local_size" || name == "get_enqueued_local_size") return read("ntid", dim, 1);
    if (name == "get_num_groups") return read("nctaid", dim, 1);
    if (name == "get_global_offset") return code_.getInt32(0);
    if (name != "get_global_size" && name != "get_global_id") return nullptr;
    Value* size = along("get_local_size", dim);
    if (name == "get_global_size") return code_.CreateMul(along("get_num_groups", dim), size);
    Value* first = code_.CreateMul(along("get_group_id", dim), size);
    return code_.CreateAdd(first, along("get_local_id", dim));
  }

  Value* along(llvm::StringRef name, Value* dim) {
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(dim))
      return along(name, static_cast<int>(known->getLimitedValue(3)));
    Value* chosen = along(name, 3);
    for (int other = 0; other < 3 && chosen != nullptr; ++other) {
      Value* value = along(name, other);
      chosen = code_.CreateSelect(code_.CreateICmpEQ(dim, code_.getInt32(other)), value, chosen);
    }
    return chosen;
  }

  Value* linear(llvm::StringRef id, llvm::StringRef size, llvm::Type* type) {
    Value* sum = code_.CreateZExt(along(id, 2), type);
    for (int dim = 1; dim >= 0; --dim) {
      sum = code_.CreateMul(sum, code_.CreateZExt(along(size, dim), type));
      sum = code_.CreateAdd(sum, code_.CreateZExt(along(id, dim), type));
    }
    return sum;
  }

  Value* group_size() {
    Value* product = code_.getInt32(1);
    for (int dim = 0; dim < 3; ++dim) product = code_.CreateMul(product, along("get_local_size", dim));
    return product;
  }

 private:
  Value* read(llvm::StringRef kind, int dim, int otherwise) {
    if (shape_.single_item || dim >= shape_.dims) return code_.getInt32(otherwise);
    const std::string name = "llvm.nvvm.read.ptx.sreg." + kind.str() + "." + static_cast<char>('x' + dim);
    return code_.CreateIntrinsic(llvm::Function::lookupIntrinsicID(name), {}, {});
  }

  BuiltinCall& code_;
  const WorkShape& shape_;
};

}  // namespace

bool asks_for_identity(const BuiltinCall& builtin) {
  return builtin.name.starts_with("get_") && builtin.name.ends_with("_id");
}

Value* expand_work_item(BuiltinCall& builtin, const WorkShape& shape) {
  const llvm::StringRef name = builtin.name;
  const bool synchronises = name == "barrier" || name == "work_group_barrier";
  if (synchronises && !shape.single_item) return builtin.CreateIntrinsic(llvm::Intrinsic::nvvm_barrier0, {}, {});
  // A fence orders only a work-item's own accesses, which stay in order anyway.
  if (synchronises || name.ends_with("mem_fence") || name == "atomic_work_item_fence" || name == "prefetch")
    return builtin.getTrue();
  WorkItems items(builtin, shape);
  Value* value = nullptr;
  if (name == "get_work_dim") {
    value = builtin.getInt32(shape.dims);
  } else if (name == "get_local_linear_id" || name == "__fsim_cl_item") {
    value = items.linear("get_local_id", "get_local_size", builtin.getInt32Ty());
  } else if (name == "get_global_linear_id") {
    value = items.linear("get_global_id", "get_global_size", builtin.getInt64Ty());
  } else if (name == "__fsim_cl_items") {
    value = items.group_size();
  } else if (name.starts_with("get_") && builtin.call.arg_size() == 1) {
    value = items.along(name, builtin.argument(0));
  }
  return value == nullptr ? nullptr : builtin.CreateZExt(value, builtin.call.getType());
}

}  // namespace fsim
