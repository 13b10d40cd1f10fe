#include "frontend/debug_types.h"

#include <fmt/format.h>
#include <llvm/BinaryFormat/Dwarf.h>

#include <algorithm>

namespace fsim {
namespace {

using llvm::DICompositeType;
using llvm::DIType;

bool has_tag(const DIType* type, unsigned tag) { return type != nullptr && type->getTag() == tag; }

int bytes_of(const DIType* type) {
  return type == nullptr ? 1 : std::max(1, static_cast<int>(type->getSizeInBits() / 8));
}

std::vector<const llvm::DIDerivedType*> data_members(const DICompositeType& type) {
  std::vector<const llvm::DIDerivedType*> members;
  for (const llvm::DINode* node : type.getElements()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
    if (member == nullptr || member->isStaticMember() || member->getTag() == llvm::dwarf::DW_TAG_typedef) continue;
    members.push_back(member);
  }
  if (has_tag(&type, llvm::dwarf::DW_TAG_union_type) && !members.empty())
    return {std::ranges::max(members, {}, &llvm::DIDerivedType::getSizeInBits)};
  return members;
}

// The integer arguments, if the type is an instance of the template whose name begins so.
std::optional<std::vector<int>> instance_of(const DIType* type, llvm::StringRef name) {
  const auto* composite = llvm::dyn_cast_or_null<DICompositeType>(type);
  if (composite == nullptr || !composite->getName().starts_with(name)) return std::nullopt;
  std::vector<int> values;
  for (const llvm::DITemplateParameter* parameter : composite->getTemplateParams()) {
    const auto* given = llvm::dyn_cast<llvm::DITemplateValueParameter>(parameter);
    const auto* value =
        given == nullptr ? nullptr : llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(given->getValue());
    if (value != nullptr) values.push_back(static_cast<int>(value->getSExtValue()));
  }
  return values;
}

bool in_hls_namespace(const DIType* type) {
  return type->getScope() != nullptr && type->getScope()->getName() == "hls";
}

Scalar scalar_of(const DIType* type, int offset) {
  Scalar scalar{Scalar::Kind::Unsigned, bytes_of(type), offset};
  if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type)) {
    if (basic->getSignedness() == llvm::DIBasicType::Signedness::Signed) scalar.kind = Scalar::Kind::Signed;
    if (basic->getEncoding() == llvm::dwarf::DW_ATE_float) scalar.kind = Scalar::Kind::Float;
    if (basic->getEncoding() == llvm::dwarf::DW_ATE_boolean) scalar.kind = Scalar::Kind::Bool;
  } else if (const auto integer = instance_of(type, "ap_int_base<"); integer && integer->size() >= 2) {
    scalar.bits = integer->at(0);
    if (integer->at(1) != 0) scalar.kind = Scalar::Kind::Signed;
  } else if (const auto fixed = instance_of(type, "ap_fixed_base<"); fixed && fixed->size() >= 3) {
    scalar.bits = fixed->at(0);
    scalar.fraction_bits = fixed->at(0) - fixed->at(1);
    if (fixed->at(2) != 0) scalar.kind = Scalar::Kind::Signed;
  }
  return scalar;
}

void add_scalar(const std::string& name, const DIType* type, const Scalar& scalar, std::vector<DebugField>& fields) {
  if (scalar.bits <= 64) {
    fields.push_back({name, type, scalar});
    return;
  }
  for (int piece = 0; piece * 32 < scalar.bits; ++piece) {
    fields.push_back(
        {fmt::format("{}.{}", name, piece),
         type,
         {Scalar::Kind::Unsigned, 4, scalar.offset + (4 * piece), std::min(scalar.bits - (32 * piece), 32)}});
  }
}

// A vector of three takes the room of four.
int elements_of(const DICompositeType& array, int step) {
  if (!array.isVector()) return bytes_of(&array) / step;
  const auto* range = llvm::cast<llvm::DISubrange>(array.getElements()[0]);
  return static_cast<int>(range->getCount().get<llvm::ConstantInt*>()->getSExtValue());
}

void add_fields(const std::string& name, const DIType* written, int offset, std::vector<DebugField>& fields) {
  const DIType* type = plain(written);
  const auto* composite = llvm::dyn_cast_or_null<DICompositeType>(type);
  if (const Scalar scalar = scalar_of(type, offset); composite == nullptr || scalar.bits > 0) {
    add_scalar(name, type, scalar, fields);
  } else if (has_tag(type, llvm::dwarf::DW_TAG_array_type)) {
    const int step = bytes_of(plain(composite->getBaseType()));
    for (int i = 0; i < elements_of(*composite, step); ++i)
      add_fields(name.empty() ? name : fmt::format("{}.{}", name, i), composite->getBaseType(), offset + (i * step),
                 fields);
  } else {
    for (const llvm::DIDerivedType* member : data_members(*composite)) {
      // The members of fsim's own classes are no names of the user's.
      const bool own = in_hls_namespace(type)
                           ? member->getName().ends_with("_")
                           : member->getName().starts_with("__") && data_members(*composite).size() == 1;
      const bool named = !name.empty() && !member->getName().empty() && !own;
      add_fields(named ? name + "." + member->getName().str() : name, member->getBaseType(),
                 offset + static_cast<int>(member->getOffsetInBits() / 8), fields);
    }
  }
}

// Leaves `type` at the element, which may be a vector.
std::vector<std::int64_t> strip_dims(const DIType*& type) {
  std::vector<std::int64_t> dims;
  for (type = plain(type); has_tag(type, llvm::dwarf::DW_TAG_array_type) && !type->isVector();) {
    const auto* array = llvm::cast<DICompositeType>(type);
    for (const llvm::DINode* node : array->getElements()) {
      const auto* count = llvm::cast<llvm::DISubrange>(node)->getCount().dyn_cast<llvm::ConstantInt*>();
      dims.push_back(count == nullptr ? 1 : std::max<std::int64_t>(count->getSExtValue(), 1));
    }
    type = plain(array->getBaseType());
  }
  return dims;
}

int bits_in(const std::vector<DebugField>& fields) {
  int bits = 0;
  for (const auto& [name, type, scalar] : fields)
    bits += scalar.bits > 0 ? scalar.bits : scalar.kind == Scalar::Kind::Bool ? 1 : scalar.bytes * 8;
  return std::max(bits, 1);
}

void add_members(Member member, const DIType* type, bool aggregated, std::vector<Member>& members) {
  const auto* composite = llvm::dyn_cast_or_null<DICompositeType>(type);
  const auto stream = composite != nullptr && in_hls_namespace(type) ? instance_of(type, "stream<") : std::nullopt;
  // An array of structs within a struct stays whole, since its fields would interleave.
  const bool whole = aggregated || composite == nullptr || in_hls_namespace(type) || scalar_of(type, 0).bits > 0 ||
                     !member.dims.empty() || data_members(*composite).empty();
  if (whole) {
    member.word_bytes = bytes_of(type);
    member.word_bits = bits_in(fields_of("", type));
    if (stream) member.stream_depth = stream->empty() ? 0 : stream->front();
    members.push_back(std::move(member));
    return;
  }
  for (const llvm::DIDerivedType* field : data_members(*composite)) {
    const DIType* inner = field->getBaseType();
    Member part{field->getName().empty() ? member.name : member.name + "." + field->getName().str(),
                member.offset + static_cast<std::int64_t>(field->getOffsetInBits() / 8), strip_dims(inner)};
    add_members(std::move(part), inner, false, members);
  }
}

}  // namespace

bool is_pointer(const DIType* type) {
  return has_tag(type, llvm::dwarf::DW_TAG_pointer_type) || has_tag(type, llvm::dwarf::DW_TAG_reference_type) ||
         has_tag(type, llvm::dwarf::DW_TAG_rvalue_reference_type);
}

const DIType* plain(const DIType* type) {
  while (type != nullptr) {
    const auto* derived = llvm::dyn_cast<llvm::DIDerivedType>(type);
    if (derived != nullptr && !is_pointer(derived)) {
      type = derived->getBaseType();
    } else if (type->getTag() == llvm::dwarf::DW_TAG_enumeration_type) {
      type = llvm::cast<DICompositeType>(type)->getBaseType();
    } else {
      break;
    }
  }
  return type;
}

std::vector<DebugField> fields_of(const std::string& name, const DIType* type) {
  std::vector<DebugField> fields;
  add_fields(name, type, 0, fields);
  return fields;
}

std::vector<std::int64_t> describe(const DIType* written, Element& element) {
  const std::vector<std::int64_t> dims = strip_dims(written);
  element.bytes = bytes_of(written);
  for (const DebugField& field : fields_of("", written)) element.fields.push_back(field.scalar);
  return dims;
}

std::vector<Member> members_of(const DIType* written, bool aggregated) {
  strip_dims(written);
  std::vector<Member> members;
  add_members({}, written, aggregated, members);
  std::ranges::stable_sort(members, {}, &Member::offset);
  return members;
}

}  // namespace fsim
