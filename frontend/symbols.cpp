#include "frontend/symbols.h"

#include <fmt/format.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

#include <algorithm>

#include "frontend/parse.h"

namespace fsim {
namespace {

constexpr unsigned kSharedSpace = 3;
constexpr unsigned kConstantSpace = 4;

// Without typedefs, qualifiers and enums.
const llvm::DIType* plain(const llvm::DIType* type) {
  while (type != nullptr) {
    const auto* derived = llvm::dyn_cast<llvm::DIDerivedType>(type);
    if (derived != nullptr && derived->getTag() != llvm::dwarf::DW_TAG_pointer_type) {
      type = derived->getBaseType();
    } else if (type->getTag() == llvm::dwarf::DW_TAG_enumeration_type) {
      type = llvm::cast<llvm::DICompositeType>(type)->getBaseType();
    } else {
      break;
    }
  }
  return type;
}

bool has_tag(const llvm::DIType* type, unsigned tag) { return type != nullptr && type->getTag() == tag; }

int bytes_of(const llvm::DIType* type) {
  return type == nullptr ? 1 : std::max(1, static_cast<int>(type->getSizeInBits() / 8));
}

Scalar scalar_of(const llvm::DIType* type, int offset) {
  Scalar scalar{Scalar::Kind::Unsigned, bytes_of(type), offset};
  if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type)) {
    if (basic->getSignedness() == llvm::DIBasicType::Signedness::Signed) scalar.kind = Scalar::Kind::Signed;
    if (basic->getEncoding() == llvm::dwarf::DW_ATE_float) scalar.kind = Scalar::Kind::Float;
    if (basic->getEncoding() == llvm::dwarf::DW_ATE_boolean) scalar.kind = Scalar::Kind::Bool;
  }
  return scalar;
}

// Calls `visit(name, type, offset)` for each scalar or pointer within a type. Of a union, it takes the first member.
template <typename Visit>
void for_each_field(const std::string& name, const llvm::DIType* written, int offset, const Visit& visit) {
  const llvm::DIType* type = plain(written);
  const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
  if (composite == nullptr) {
    visit(name, type, offset);
  } else if (has_tag(type, llvm::dwarf::DW_TAG_array_type)) {
    const int step = bytes_of(plain(composite->getBaseType()));
    for (int i = 0; i < bytes_of(type) / step; ++i) {
      for_each_field(fmt::format("{}.{}", name, i), composite->getBaseType(), offset + (i * step), visit);
    }
  } else {
    for (const llvm::DINode* node : composite->getElements()) {
      const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
      if (member == nullptr || member->isStaticMember()) continue;
      for_each_field(member->getName().empty() ? name : name + "." + member->getName().str(), member->getBaseType(),
                     offset + static_cast<int>(member->getOffsetInBits() / 8), visit);
      if (has_tag(type, llvm::dwarf::DW_TAG_union_type)) break;
    }
  }
}

// Fills in the element, and returns the dimensions around it.
std::vector<std::int64_t> describe(const llvm::DIType* written, Element& element) {
  std::vector<std::int64_t> dims;
  const llvm::DIType* type = plain(written);
  while (has_tag(type, llvm::dwarf::DW_TAG_array_type)) {
    const auto* array = llvm::cast<llvm::DICompositeType>(type);
    for (const llvm::DINode* node : array->getElements()) {
      const auto* count = llvm::cast<llvm::DISubrange>(node)->getCount().dyn_cast<llvm::ConstantInt*>();
      dims.push_back(count == nullptr ? 1 : std::max<std::int64_t>(count->getSExtValue(), 1));
    }
    type = plain(array->getBaseType());
  }
  element.bytes = bytes_of(type);
  for_each_field("", type, 0, [&](const std::string& /*name*/, const llvm::DIType* field, int offset) {
    element.fields.push_back(scalar_of(field, offset));
  });
  return dims;
}

// For arrays that the user can neither fill nor save, so that their fields do not matter.
void describe(llvm::Type* type, const llvm::DataLayout& layout, Array& array) {
  for (; type->isArrayTy(); type = type->getArrayElementType()) {
    array.dims.push_back(static_cast<std::int64_t>(type->getArrayNumElements()));
  }
  if (array.dims.empty()) array.dims = {1};
  array.element.bytes = std::max(1, static_cast<int>(layout.getTypeAllocSize(type)));
}

}  // namespace

std::string source_name(llvm::StringRef mangled) {
  std::string name = llvm::demangle(mangled);
  if (const auto scope = name.rfind(")::"); scope != std::string::npos) name.erase(0, scope + 3);
  name = name.substr(0, name.find_first_of("(<"));
  return name.substr(name.rfind(' ') + 1);
}

Position Symbols::position(const Location& where) {
  auto file = std::ranges::find(kernel_.files, where.file);
  if (file == kernel_.files.end()) file = kernel_.files.insert(file, where.file);
  return {static_cast<int>(file - kernel_.files.begin()), where.line, where.column};
}

Position Symbols::position(const llvm::DILocation* location) {
  if (location == nullptr) return {};
  const auto in_library = [&](const std::string& file) {
    return file.starts_with(headers_) || file.starts_with("/usr/include/") || file.starts_with("/usr/lib/");
  };
  while (location->getInlinedAt() != nullptr && in_library(normal_file_name(location->getFilename()))) {
    location = location->getInlinedAt();
  }
  return position(Location{normal_file_name(location->getFilename()), static_cast<int>(location->getLine()),
                           static_cast<int>(location->getColumn())});
}

void Symbols::read_signature(llvm::Function& function) {
  const llvm::DISubprogram* program = function.getSubprogram();
  kernel_.name = program->getName().str();
  kernel_.position = position(Location{normal_file_name(program->getFilename()), static_cast<int>(program->getLine())});
  llvm::Instruction& first = function.getEntryBlock().front();
  for (llvm::Argument& argument : function.args()) {
    const llvm::DIType* type = program->getType()->getTypeArray()[argument.getArgNo() + 1];
    const std::string name = argument.hasName() ? argument.getName().str() : fmt::format("arg{}", argument.getArgNo());
    if (argument.hasByValAttr()) {
      llvm::Value* copy = llvm::IRBuilder<>(&first).CreateAlloca(argument.getParamByValType(), nullptr, name + ".copy");
      argument.replaceAllUsesWith(copy);
      unpack(first, copy, name, type);
    } else {
      add_parameter(&argument, name, plain(type));
    }
  }
}

void Symbols::unpack(llvm::Instruction& before, llvm::Value* copy, const std::string& name, const llvm::DIType* type) {
  llvm::IRBuilder<> builder(&before);
  for_each_field(name, type, 0, [&](const std::string& field_name, const llvm::DIType* field, int offset) {
    const Scalar scalar = scalar_of(field, 0);
    llvm::Type* ir_type = builder.getIntNTy(scalar.bytes * 8);
    if (scalar.kind == Scalar::Kind::Float) ir_type = scalar.bytes == 4 ? builder.getFloatTy() : builder.getDoubleTy();
    if (has_tag(field, llvm::dwarf::DW_TAG_pointer_type)) ir_type = builder.getPtrTy();
    // A call that no pass can remove or see through.
    const auto source = before.getModule()->getOrInsertFunction("__fsim_field." + field_name, ir_type);
    llvm::Value* value = builder.CreateCall(source);
    add_parameter(value, field_name, field);
    builder.CreateStore(value, builder.CreateConstGEP1_64(builder.getInt8Ty(), copy, offset));
  });
}

void Symbols::add_parameter(const llvm::Value* value, const std::string& name, const llvm::DIType* type) {
  if (has_tag(type, llvm::dwarf::DW_TAG_pointer_type)) {
    Array array{.name = name, .settable = true, .position = kernel_.position};
    describe(llvm::cast<llvm::DIDerivedType>(type)->getBaseType(), array.element);
    add_array(value, std::move(array));
  } else {
    parameters_[value] = count_of(kernel_.parameters);
    kernel_.parameters.push_back({name, scalar_of(type, 0), kernel_.position});
  }
}

std::optional<int> Symbols::parameter(const llvm::Value* value) const {
  return parameters_.contains(value) ? std::optional(parameters_.at(value)) : std::nullopt;
}

std::optional<ArrayId> Symbols::array(const llvm::Value* object) {
  if (arrays_.contains(object)) return arrays_.at(object);
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object)) return declare(*variable);
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(object);
  if (local == nullptr || local->isArrayAllocation()) return std::nullopt;
  Array array{.name = local->getName().split('.').first.str(), .space = Space::Private};
  describe(local->getAllocatedType(), local->getDataLayout(), array);
  return add_array(object, std::move(array));
}

ArrayId Symbols::declare(const llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  Array array{.name =
                  source_name(variable.getName().rsplit('.').second.empty() ? variable.getName()
                                                                            : variable.getName().rsplit('.').second)};
  if (variable.getAddressSpace() == kSharedSpace) {
    array.space = Space::Shared;
  } else if (variable.getAddressSpace() == kConstantSpace || variable.isConstant()) {
    array.space = Space::Constant;
  }
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> debug;
  variable.getDebugInfo(debug);
  if (debug.empty()) {
    describe(variable.getValueType(), layout, array);
  } else {
    const llvm::DIGlobalVariable* source = debug.front()->getVariable();
    if (!source->getName().empty()) array.name = source->getName().str();
    array.dims = describe(source->getType(), array.element);
    if (array.dims.empty()) array.dims = {1};
    array.settable = array.space != Space::Shared && variable.isExternallyInitialized();
    array.position = position(Location{normal_file_name(source->getFilename()), static_cast<int>(source->getLine())});
  }
  if (!variable.hasInitializer()) {
    if (array.space != Space::Shared) {
      throw Error(ExitCode::BadSource, "unsupported", kernel_.locate(kernel_.position),
                  fmt::format("'{}' is declared extern, and this source does not define it", array.name));
    }
    // Every `extern __shared__` declaration names the same memory.
    array.dims.clear();
    if (dynamic_shared_ == kNone) dynamic_shared_ = add_array(&variable, std::move(array));
    return arrays_[&variable] = dynamic_shared_;
  }
  // The folder takes a mutable pointer, but only reads.
  auto* initial = const_cast<llvm::Constant*>(variable.getInitializer());
  if (!initial->isNullValue() && !llvm::isa<llvm::UndefValue>(initial)) {
    for (std::int64_t i = 0; i < array.declared_bytes(); ++i) {
      const auto* byte = llvm::dyn_cast_or_null<llvm::ConstantInt>(llvm::ConstantFoldLoadFromConst(
          initial, llvm::Type::getInt8Ty(variable.getContext()), llvm::APInt(64, i), layout));
      array.initial.push_back(byte == nullptr ? 0 : byte->getZExtValue());
    }
  }
  return add_array(&variable, std::move(array));
}

ArrayId Symbols::add_array(const llvm::Value* object, Array array) {
  kernel_.arrays.push_back(std::move(array));
  return arrays_[object] = count_of(kernel_.arrays) - 1;
}

}  // namespace fsim
