#include "frontend/hls_copies.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include <numeric>

namespace fsim {
namespace {

std::vector<llvm::MemIntrinsic*> copies_in(llvm::Function& function) {
  std::vector<llvm::MemIntrinsic*> copies;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
    if (copy != nullptr && !llvm::isa<llvm::MemMoveInst>(copy)) copies.push_back(copy);
  }
  return copies;
}

bool is_only_read(const llvm::Value* pointer, const llvm::Instruction* except) {
  return llvm::all_of(pointer->users(), [&](const llvm::User* user) {
    if (user == except || llvm::isa<llvm::LoadInst>(user)) return true;
    if (const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(user)) return copy->getRawDest() != pointer;
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(user)) return call->onlyAccessesInaccessibleMemory();
    return llvm::isa<llvm::GetElementPtrInst>(user) && is_only_read(user, except);
  });
}

struct Word {
  std::int64_t bytes = 0;  // 0: the pointer is into no known array
  bool is_one_member = true;
};

Word word_at(llvm::Value* pointer, std::optional<std::int64_t> length, Symbols& symbols,
             const llvm::DataLayout& layout) {
  const auto id = symbols.array(llvm::getUnderlyingObject(pointer, 0));
  if (!id) return {};
  const Array& array = symbols.declared(*id);
  if (array.members.size() > 1 && (!length || *length >= array.element.bytes)) return {array.element.bytes, false};
  llvm::APInt offset(64, 0);
  pointer->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
  const Member& member = array.members[array.member_at(offset.getSExtValue())];
  return {member.word_bytes, member.dims.empty() ? length <= member.word_bytes || array.members.size() == 1 : true};
}

void move_word(llvm::IRBuilder<>& builder, llvm::MemIntrinsic& call, llvm::Value* offset, const Word& word) {
  const auto at = [&](llvm::Value* base) { return builder.CreatePtrAdd(base, offset); };
  llvm::IntegerType* type = builder.getIntNTy(word.bytes * 8);
  auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call);
  llvm::Value* byte = copy == nullptr ? llvm::cast<llvm::MemSetInst>(call).getValue() : nullptr;
  if (!word.is_one_member && copy != nullptr) {
    builder.CreateMemCpy(at(call.getRawDest()), {}, at(copy->getRawSource()), {}, word.bytes);
  } else if (!word.is_one_member) {
    builder.CreateMemSet(at(call.getRawDest()), byte, word.bytes, {});
  } else if (copy != nullptr) {
    builder.CreateStore(builder.CreateLoad(type, at(copy->getRawSource())), at(call.getRawDest()));
  } else {
    llvm::Value* ones = builder.getInt(llvm::APInt::getSplat(type->getBitWidth(), llvm::APInt(8, 1)));
    builder.CreateStore(builder.CreateMul(builder.CreateZExt(byte, type), ones), at(call.getRawDest()));
  }
}

void expand_as_loop(llvm::MemIntrinsic& call, const Word& word) {
  llvm::IRBuilder<> builder(&call);
  llvm::Value* bytes = builder.getInt64(word.bytes);
  llvm::Value* words = builder.CreateUDiv(builder.CreateZExt(call.getLength(), builder.getInt64Ty()), bytes);
  llvm::BasicBlock* before = call.getParent();
  llvm::BasicBlock* after = before->splitBasicBlock(&call);
  auto* header = llvm::BasicBlock::Create(call.getContext(), kCopyLoop, before->getParent(), after);
  auto* body = llvm::BasicBlock::Create(call.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, header);
  builder.SetInsertPoint(header);
  llvm::PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.CreateCondBr(builder.CreateICmpSLT(index, words), body, after);
  builder.SetInsertPoint(body);
  move_word(builder, call, builder.CreateMul(index, bytes), word);
  index->addIncoming(builder.getInt64(0), before);
  index->addIncoming(builder.CreateAdd(index, builder.getInt64(1)), body);
  builder.CreateBr(header);
}

// The largest part of `bytes` that the length is sure to be a multiple of.
std::int64_t common_size(llvm::Value* length, std::int64_t bytes, const llvm::DataLayout& layout) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(length)) return std::gcd(known->getSExtValue(), bytes);
  if (const auto* product = llvm::dyn_cast<llvm::MulOperator>(length)) {
    const std::int64_t left = common_size(product->getOperand(0), bytes, layout);
    return left * common_size(product->getOperand(1), bytes / left, layout);
  }
  return std::gcd(std::int64_t{1} << std::min(llvm::computeKnownBits(length, layout).countMinTrailingZeros(), 16U),
                  bytes);
}

}  // namespace

void make_tables_constant(llvm::Function& function) {
  for (llvm::MemIntrinsic* call : copies_in(function)) {
    const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(call);
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(call->getRawDest());
    auto* table = copy == nullptr ? nullptr : llvm::dyn_cast<llvm::GlobalVariable>(copy->getRawSource());
    if (local == nullptr || table == nullptr || !table->isConstant() || !table->getName().starts_with("__const.") ||
        !is_only_read(local, call)) {
      continue;
    }
    // With the type as declared, since that of the initialiser may have its trailing zeros apart.
    auto* declared = new llvm::GlobalVariable(*function.getParent(), table->getValueType(), true,
                                              llvm::GlobalValue::InternalLinkage, table->getInitializer(), "table",
                                              nullptr, llvm::GlobalValue::NotThreadLocal, local->getAddressSpace());
    for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(local))
      declared->setMetadata(kDeclaredAs, llvm::MDNode::get(function.getContext(), record->getVariable()));
    call->eraseFromParent();
    local->replaceAllUsesWith(declared);
    local->eraseFromParent();
  }
}

void expand_copies(llvm::Function& function, Symbols& symbols) {
  const llvm::DataLayout& layout = function.getDataLayout();
  for (llvm::MemIntrinsic* call : copies_in(function)) {
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(call->getLength());
    const auto length = known == nullptr ? std::nullopt : std::optional(known->getSExtValue());
    Word word = word_at(call->getRawDest(), length, symbols, layout);
    if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(call)) {
      const Word source = word_at(copy->getRawSource(), length, symbols, layout);
      word = {std::gcd(word.bytes, source.bytes), word.is_one_member && source.is_one_member};
    }
    word.bytes = common_size(call->getLength(), std::max<std::int64_t>(word.bytes, 1), layout);
    // Lowering spells out the fields of a single struct.
    constexpr std::int64_t kLongestStruct = 256;
    if (!word.is_one_member && length && *length <= std::max(word.bytes, kLongestStruct / 8) &&
        *length <= kLongestStruct)
      continue;
    if (word.bytes > kLongestStruct && !word.is_one_member) word = {std::gcd<std::int64_t>(word.bytes, 4)};
    if (length == word.bytes) {
      llvm::IRBuilder<> builder(call);
      move_word(builder, *call, builder.getInt64(0), word);
    } else {
      expand_as_loop(*call, word);
    }
    call->eraseFromParent();
  }
}

}  // namespace fsim
