#include "frontend/symbols.h"

#include <fmt/format.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <algorithm>

#include "frontend/debug_types.h"
#include "frontend/initialisers.h"
#include "frontend/print_log.h"

namespace fsim {
namespace {

constexpr unsigned kConstantSpace = 4;

// For arrays that the user can neither fill nor save, so that their fields do not matter.
void describe(llvm::Type* type, const llvm::DataLayout& layout, Array& array) {
  for (; type->isArrayTy(); type = type->getArrayElementType()) {
    array.dims.push_back(static_cast<std::int64_t>(type->getArrayNumElements()));
  }
  if (array.dims.empty()) array.dims = {1};
  array.element.bytes = std::max(1, static_cast<int>(layout.getTypeAllocSize(type)));
  array.members = {{.word_bytes = array.element.bytes, .word_bits = array.element.bytes * 8}};
}

// The variable that an alloca holds the whole of.
const llvm::DIVariable* variable_in(const llvm::AllocaInst& local) {
  // The search takes a mutable pointer, but only reads.
  for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(const_cast<llvm::AllocaInst*>(&local))) {
    if (record->getExpression()->getNumElements() == 0) return record->getVariable();
  }
  return nullptr;
}

}  // namespace

std::string source_name(llvm::StringRef mangled) {
  std::string name = llvm::demangle(mangled);
  if (const auto scope = name.rfind(")::"); scope != std::string::npos) name.erase(0, scope + 3);
  name = name.substr(0, name.find_first_of("(<"));
  return name.substr(name.rfind(' ') + 1);
}

std::string symbol_of(const llvm::GlobalVariable& variable) {
  const llvm::MDNode* name = variable.getMetadata(kSymbolName);
  return name == nullptr ? "" : llvm::cast<llvm::MDString>(name->getOperand(0))->getString().str();
}

Position Symbols::position(const Location& where) {
  auto file = std::ranges::find(kernel_.files, where.file);
  if (file == kernel_.files.end()) file = kernel_.files.insert(file, where.file);
  return {static_cast<int>(file - kernel_.files.begin()), where.line, where.column};
}

bool is_library_file(llvm::StringRef name, const std::string& headers) {
  const std::string file = normal_file_name(name);
  // Clang finds the C++ library through /lib, which is a link.
  return file.starts_with(headers) || file.starts_with("/include/c++/") || file.starts_with("/include/x86_64") ||
         file.starts_with("/usr/include/") || file.starts_with("/usr/lib/");
}

Position Symbols::position(const llvm::DISubprogram& function) {
  return position(Location{normal_file_name(function.getFilename()), static_cast<int>(function.getLine())});
}

Position Symbols::position(const llvm::DILocation* location) {
  if (location == nullptr) return {};
  while (location->getInlinedAt() != nullptr && in_library(location->getFilename()))
    location = location->getInlinedAt();
  return position(Location{normal_file_name(location->getFilename()), static_cast<int>(location->getLine()),
                           static_cast<int>(location->getColumn())});
}

void Symbols::read_signature(llvm::Function& function) {
  const llvm::DISubprogram* program = function.getSubprogram();
  kernel_.name = program->getName().str();
  kernel_.position = position(*program);
  llvm::Instruction& first = function.getEntryBlock().front();
  for (llvm::Argument& argument : function.args()) {
    const llvm::DIType* type = program->getType()->getTypeArray()[argument.getArgNo() + 1];
    const std::string name = argument.hasName() ? argument.getName().str() : fmt::format("arg{}", argument.getArgNo());
    if (argument.hasByValAttr()) {
      llvm::Value* copy = llvm::IRBuilder<>(&first).CreateAlloca(argument.getParamByValType(), nullptr, name + ".copy");
      argument.replaceAllUsesWith(copy);
      unpack(first, copy, name, type, static_cast<int>(argument.getArgNo()));
    } else {
      add_parameter(&argument, fields_of(name, type).front(), static_cast<int>(argument.getArgNo()));
    }
  }
}

// The host's calling convention may split or merge arguments, so each is written anew where its variable is declared.
void Symbols::read_hls_signature(llvm::Function& function, const SourceFacts& facts) {
  kernel_.name = function.getSubprogram()->getName().str();
  kernel_.position = position(*function.getSubprogram());
  std::vector<std::tuple<llvm::Instruction*, llvm::Value*, const llvm::DILocalVariable*>> parameters;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      if (record.getVariable()->isParameter())
        parameters.emplace_back(&instruction, record.getAddress(), record.getVariable());
    }
  }
  llvm::IRBuilder<> entry(&function.getEntryBlock().front());
  for (auto [before, place, variable] : parameters) {
    const std::string name = variable->getName().str();
    if (name.empty()) continue;
    if (llvm::isa<llvm::Argument>(place)) {
      llvm::Value* copy = entry.CreateAlloca(
          llvm::ArrayType::get(entry.getInt8Ty(), plain(variable->getType())->getSizeInBits() / 8), nullptr, name);
      place->replaceAllUsesWith(copy);
      place = copy;
    }
    const int first = count_of(kernel_.arrays);
    unpack(*before, place, name, variable->getType());
    if (count_of(kernel_.arrays) == first || !is_pointer(plain(variable->getType()))) continue;
    const auto* pointer = llvm::cast<llvm::DIDerivedType>(plain(variable->getType()));
    Array& array = kernel_.arrays[first];
    Element unused;
    const std::vector<std::int64_t> inner = describe(pointer->getBaseType(), unused);
    const auto extent = facts.parameter_extents.find({kernel_.name.substr(0, kernel_.name.find('<')), name});
    if (extent != facts.parameter_extents.end()) array.dims = {extent->second};
    if (array.dims.empty() && pointer->getTag() == llvm::dwarf::DW_TAG_pointer_type) {
      array.row_dims = inner;
      if (array.is_stream_port()) array.dims = {1};
      continue;
    }
    array.dims.insert(array.dims.end(), inner.begin(), inner.end());
    if (array.dims.empty()) array.dims = {1};
  }
  for (llvm::Argument& argument : function.args()) {
    argument.replaceAllUsesWith(
        argument.hasStructRetAttr()
            ? new llvm::GlobalVariable(*function.getParent(), argument.getParamStructRetType(), false,
                                       llvm::GlobalValue::ExternalLinkage,
                                       llvm::Constant::getNullValue(argument.getParamStructRetType()), "return")
            : llvm::Constant::getNullValue(argument.getType()));
  }
}

void Symbols::unpack(llvm::Instruction& before, llvm::Value* copy, const std::string& name, const llvm::DIType* type,
                     int argument) {
  llvm::IRBuilder<> builder(&before);
  for (const DebugField& field : fields_of(name, type)) {
    const Scalar& scalar = field.scalar;
    llvm::Type* ir_type = builder.getIntNTy(scalar.bytes * 8);
    if (scalar.kind == Scalar::Kind::Float) ir_type = scalar.bytes == 4 ? builder.getFloatTy() : builder.getDoubleTy();
    if (scalar.kind == Scalar::Kind::Float && scalar.bytes == 2) ir_type = builder.getHalfTy();
    if (is_pointer(field.type)) ir_type = builder.getPtrTy();
    // A call that no pass can remove or see through.
    const auto source = before.getModule()->getOrInsertFunction(kFieldSource + field.name, ir_type);
    llvm::Value* value = builder.CreateCall(source);
    add_parameter(value, field, argument);
    builder.CreateStore(value, builder.CreateConstGEP1_64(builder.getInt8Ty(), copy, scalar.offset));
  }
}

void Symbols::add_parameter(const llvm::Value* value, const DebugField& field, int argument) {
  const Origin origin{Origin::Kind::Argument, argument, field.scalar.offset};
  if (is_pointer(field.type)) {
    const llvm::DIType* target = llvm::cast<llvm::DIDerivedType>(field.type)->getBaseType();
    Array array{
        .name = field.name,
        .settable = true,
        .position = kernel_.position,
    };
    describe(target, array.element);
    // The tool packs a struct into one word of an interface, up to this size.
    constexpr int kWidestWordBytes = 512;
    array.members = members_of(target, array.element.bytes <= kWidestWordBytes);
    add_array(value, std::move(array), origin);
  } else {
    parameters_[value] = count_of(kernel_.parameters);
    kernel_.parameters.push_back({field.name, field.scalar, kernel_.position});
    kernel_.parameters.back().scalar.offset = 0;
    origins_.parameters.push_back(origin);
  }
}

int Symbols::hidden_parameter(const Origin& origin, int bytes) {
  const auto known = std::ranges::find(origins_.parameters, origin);
  if (known != origins_.parameters.end()) return static_cast<int>(known - origins_.parameters.begin());
  origins_.parameters.push_back(origin);
  kernel_.parameters.push_back({"", {.bytes = bytes}, kernel_.position});
  return count_of(kernel_.parameters) - 1;
}

int Symbols::texture_handle(const llvm::Value* handle) {
  if (const auto index = parameter(handle)) return *index;
  const auto& reference = *llvm::cast<llvm::GlobalVariable>(llvm::cast<llvm::CallInst>(handle)->getArgOperand(0));
  const int index = hidden_parameter({.kind = Origin::Kind::Variable, .symbol = symbol_of(reference)}, 8);
  kernel_.parameters[index].name = source_name(reference.getName());
  return index;
}

bool Symbols::is_outside(ArrayId array) const {
  return kernel_.arrays[array].settable || kernel_.arrays[array].role == Array::Role::Heap;
}

ArrayId Symbols::heap() {
  const auto known = std::ranges::find(kernel_.arrays, Array::Role::Heap, &Array::role);
  if (known != kernel_.arrays.end()) return static_cast<ArrayId>(known - kernel_.arrays.begin());
  return add_array(nullptr, {.name = "indirect", .position = kernel_.position, .role = Array::Role::Heap});
}

std::optional<ArrayId> Symbols::declare(const llvm::CallInst& call) {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  if (name == kTextureData && in_program_) {
    const Origin origin{Origin::Kind::Texture, texture_handle(call.getArgOperand(0))};
    const auto known = std::ranges::find(origins_.arrays, origin);
    if (known != origins_.arrays.end()) return static_cast<ArrayId>(known - origins_.arrays.begin());
    return add_array(
        &call, {.name = kernel_.parameters[origin.index].name, .settable = true, .position = kernel_.position}, origin);
  }
  if (name != "__fsim_scratch") return std::nullopt;
  const auto number = [&](unsigned index) {
    return static_cast<int>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getSExtValue());
  };
  const Position at = position(call.getDebugLoc());
  return add_array(&call, {.name = fmt::format("exchange_{}", at.line),
                           .space = Space::Shared,
                           .element = {number(0)},
                           .dims = {1},
                           .position = at,
                           .role = Array::Role::Exchange,
                           .threads_per_word = number(1)});
}

std::optional<int> Symbols::parameter(const llvm::Value* value) const {
  return parameters_.contains(value) ? std::optional(parameters_.at(value)) : std::nullopt;
}

std::optional<ArrayId> Symbols::array(const llvm::Value* object) {
  if (arrays_.contains(object)) return arrays_.at(object);
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object)) return declare(*variable);
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(object)) return declare(*call);
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(object);
  if (local == nullptr || local->isArrayAllocation()) return std::nullopt;
  Array array{.name = local->getName().split('.').first.str(), .space = Space::Private};
  if (const llvm::DIVariable* source = kernel_.is_hls() ? variable_in(*local) : nullptr) {
    describe_variable(*source, array);
  } else {
    describe(local->getAllocatedType(), local->getDataLayout(), array);
  }
  return add_array(object, std::move(array));
}

void Symbols::describe_variable(const llvm::DIVariable& source, Array& array) {
  if (!source.getName().empty()) array.name = source.getName().str();
  array.dims = describe(source.getType(), array.element);
  if (array.dims.empty()) array.dims = {1};
  array.members = members_of(source.getType(), false);
  array.position = position(Location{normal_file_name(source.getFilename()), static_cast<int>(source.getLine())});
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
  if (const llvm::MDNode* declared = variable.getMetadata(kDeclaredAs)) {
    describe_variable(*llvm::cast<llvm::DIVariable>(declared->getOperand(0)), array);
  } else if (debug.empty()) {
    describe(variable.getValueType(), layout, array);
  } else {
    describe_variable(*debug.front()->getVariable(), array);
    array.settable = array.space != Space::Shared && variable.isExternallyInitialized();
  }
  if (variable.getName() == kPrintLog) std::tie(array.name, array.role) = std::pair{"printf", Array::Role::Log};
  if (const std::string symbol = symbol_of(variable); !symbol.empty()) {
    array.settable = true;
    return add_array(&variable, std::move(array), {.kind = Origin::Kind::Variable, .symbol = symbol});
  }
  if (!variable.hasInitializer()) {
    if (array.space != Space::Shared) {
      throw Error(ExitCode::BadSource, "unsupported", kernel_.locate(kernel_.position),
                  fmt::format("'{}' is declared extern, and no source defines it", array.name));
    }
    // Every `extern __shared__` declaration names the same memory.
    array.dims.clear();
    if (dynamic_shared_ == kNone) dynamic_shared_ = add_array(&variable, std::move(array));
    return arrays_[&variable] = dynamic_shared_;
  }
  const ArrayId id = add_array(&variable, std::move(array));
  if (variable.getInitializer()->isNullValue() || llvm::isa<llvm::UndefValue>(variable.getInitializer())) return id;
  std::vector<std::uint8_t> initial(layout.getTypeAllocSize(variable.getValueType()));
  write_initialiser(variable, initial.data(), [&](const llvm::GlobalVariable& other) {
    return tagged_address(*named_in_initialisers_.insert(*this->array(&other)).first);
  });
  initial.resize(kernel_.arrays[id].declared_bytes());
  kernel_.arrays[id].initial = std::move(initial);
  return id;
}

ArrayId Symbols::add_array(const llvm::Value* object, Array array, Origin origin) {
  origins_.arrays.resize(kernel_.arrays.size());
  origins_.arrays.push_back(std::move(origin));
  kernel_.arrays.push_back(std::move(array));
  return arrays_[object] = count_of(kernel_.arrays) - 1;
}

}  // namespace fsim
