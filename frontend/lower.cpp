#include "frontend/lower.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <algorithm>
#include <set>

#include "frontend/calls.h"
#include "frontend/locks.h"

namespace fsim {
namespace {

using Block = llvm::BasicBlock;

bool has_barrier(const Block* block) { return llvm::any_of(*block, is_barrier); }

// Writes blocks in the order of the dominator tree. A block goes under an If unless every thread that is still on its
// way is on its way to that block; phis become selects on the edges' conditions.
class Structurizer {
 public:
  Structurizer(llvm::Function& function, const SourceFacts& facts, Symbols& symbols, Kernel& kernel)
      : function_(function),
        facts_(facts),
        symbols_(symbols),
        kernel_(kernel),
        builder_(kernel),
        scopes_(kernel, builder_),
        code_(kernel, builder_, scopes_, symbols, function),
        dominators_(function),
        loops_(dominators_) {}

  std::vector<Marker> run() {
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&function_);
    for (const Block* block : order) level_[block] = loops_.getLoopFor(block);
    for (const llvm::Loop* loop : loops_.getLoopsInPreorder()) {
      adopt_tails(*loop);
      for (const Block* block : critical_section(*loop, loops_, dominators_)) level_[block] = loop;
    }
    for (Block* block : order) {
      if (!block->isEntryBlock()) children_[parent_of(block)].push_back(block);
    }
    write_tree({&function_.getEntryBlock(), nullptr}, kernel_.body);
    if (!code_.unsupported.empty()) throw Error(ExitCode::BadSource, code_.unsupported);
    return std::move(code_.markers);
  }

 private:
  struct Edge {
    const Block* from;
    const Block* to;  // null: the thread returns
    ValueId taken;
  };
  using Edges = std::vector<Edge>;
  // A block, as part of this loop's own body. Seen from the loop around it, a header stands for its whole loop.
  using Item = std::pair<Block*, const llvm::Loop*>;

  // What a thread does between leaving a loop early and returning must come before the loop's next barrier, as it does
  // on a GPU. So such blocks count as part of the loop.
  void adopt_tails(const llvm::Loop& loop) {
    if (llvm::none_of(loop.blocks(), has_barrier)) return;
    llvm::SmallVector<llvm::Loop::Edge> exits;
    loop.getExitEdges(exits);
    for (const auto& [from, to] : exits) {
      const llvm::DebugLoc& test = from->getTerminator()->getDebugLoc();
      const bool own_test = test && loop.getStartLoc() && test.getLine() == loop.getStartLoc().getLine();
      if (exits.size() == 1 || own_test || loop.isLoopLatch(from) || level_[from] != &loop) continue;
      llvm::SmallVector<Block*> tail;
      dominators_.getDescendants(to, tail);
      const auto unfit = [&](const Block* block) { return has_barrier(block) || loops_.isLoopHeader(block); };
      if (to->getSinglePredecessor() == nullptr || llvm::any_of(tail, unfit)) continue;
      for (const Block* block : tail) level_[block] = &loop;
    }
  }

  [[nodiscard]] bool inside(const Block* block, const llvm::Loop* loop) const {
    return loop == nullptr || loop->contains(level_.at(block));
  }

  [[nodiscard]] Item parent_of(const Block* block) const {
    const llvm::Loop* level = loops_.isLoopHeader(block) ? level_.at(block)->getParentLoop() : level_.at(block);
    Block* parent = dominators_.getNode(block)->getIDom()->getBlock();
    for (const llvm::Loop* loop = level_.at(parent); loop != level && loop != nullptr; loop = loop->getParentLoop()) {
      parent = loop->getHeader();
    }
    return {parent, level};
  }

  ValueId logic(Opcode code, ValueId first, ValueId second, Nodes& body) {
    return builder_.add(body, code, kBool, {first, second}, position_);
  }

  ValueId negated(ValueId condition, Nodes& body) {
    static const std::map<Opcode, Opcode> opposite = {{Opcode::Eq, Opcode::Ne},   {Opcode::Ne, Opcode::Eq},
                                                      {Opcode::SLt, Opcode::SLe}, {Opcode::SLe, Opcode::SLt},
                                                      {Opcode::ULt, Opcode::ULe}, {Opcode::ULe, Opcode::ULt}};
    const Op op = kernel_.ops[condition];
    if (is_comparison(op.code)) return logic(opposite.at(op.code), op.operands[1], op.operands[0], body);
    return logic(Opcode::Xor, condition, builder_.constant(kBool, 1), body);
  }

  Parts merge(const llvm::PHINode& phi, const Edges& edges, Nodes& body) {
    Parts merged;
    code_.write_to(body);
    for (const Edge& edge : llvm::reverse(edges)) {
      const Parts incoming = code_.parts(phi.getIncomingValueForBlock(edge.from));
      if (merged.empty()) merged = incoming;
      for (int i = 0; i < count_of(merged); ++i) {
        merged[i] = builder_.add(body, Opcode::Select, kernel_.ops[merged[i]].type,
                                 {edge.taken, incoming[i], merged[i]}, position_);
      }
    }
    return merged;
  }

  // A way to return that meets no barrier goes first, so that its stores are seen by the threads that wait at one.
  Block* take_next(std::vector<Block*>& children) {
    const auto ready = [&](const Block* block) {
      return llvm::all_of(llvm::predecessors(block), [&](const Block* from) {
        return written_.contains(from) || dominators_.dominates(block, from);
      });
    };
    auto next = std::ranges::find_if(children, [&](Block* block) {
      llvm::SmallVector<Block*> below;
      dominators_.getDescendants(block, below);
      return ready(block) && llvm::none_of(below, has_barrier);
    });
    if (next == children.end()) next = children.begin();
    Block* block = *next;
    children.erase(next);
    return block;
  }

  // Writes the item and all that it dominates. Returns the edges that lead on from there.
  Edges write_tree(const Item& item, Nodes& body) {
    const auto [block, level] = item;
    Edges pending = level_.at(block) == level ? write_block(*block, body) : write_loop(*level_.at(block), body);
    std::set<const Block*> in_arms;  // the blocks that lead out of the latest Ifs that exclude each other
    bool after_arm = false;
    for (std::vector<Block*> children = children_[item]; !children.empty();) {
      Block* child = take_next(children);
      const auto others = std::ranges::stable_partition(pending, [&](const Edge& e) { return e.to == child; }).begin();
      const Edges incoming(pending.begin(), others);
      pending.erase(pending.begin(), others);
      for (llvm::PHINode& phi : child->phis()) code_.bind(phi, merge(phi, incoming, body));
      if (pending.empty()) {
        pending = write_tree({child, level}, body);
        after_arm = false;
        continue;
      }
      ValueId reached = builder_.constant(kBool, 0);
      for (const Edge& edge : incoming) reached = logic(Opcode::Or, reached, edge.taken, body);
      Node guarded{Node::Kind::If, reached, kNone, kernel_.sites++, position_};
      guarded.otherwise =
          after_arm && std::ranges::none_of(incoming, [&](const Edge& edge) { return in_arms.contains(edge.from); });
      if (!guarded.otherwise) in_arms.clear();
      after_arm = true;
      const Edges onward = write_tree({child, level}, guarded.body);
      for (const Edge& edge : onward) in_arms.insert(edge.from);
      body.push_back(std::move(guarded));
      for (const Edge& edge : onward)
        pending.push_back({edge.from, edge.to, logic(Opcode::And, reached, edge.taken, body)});
    }
    return pending;
  }

  // Turns the edges that leave the loop into Exits, and returns the others.
  Edges take_exits(const Edges& edges, const llvm::Loop* level, Nodes& body) {
    Edges staying;
    for (const Edge& edge : edges) {
      if (edge.to == nullptr || inside(edge.to, level)) {
        staying.push_back(edge);
      } else {
        body.push_back({Node::Kind::Exit, edge.taken, scopes_.add_exit(), kernel_.sites++, position_});
        exits_[level].push_back(edge);
      }
    }
    if (staying.size() == 1) staying[0].taken = builder_.constant(kBool, 1);
    return staying;
  }

  Edges write_block(Block& block, Nodes& body) {
    written_.insert(&block);
    for (llvm::Instruction& instruction : block) {
      if (!llvm::isa<llvm::PHINode>(instruction) && !instruction.isTerminator()) code_.lower(instruction, body);
    }
    if (const Position here = symbols_.position(block.getTerminator()->getDebugLoc()); here.line > 0) position_ = here;
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    Edges edges{{&block, branch == nullptr ? nullptr : branch->getSuccessor(0), builder_.constant(kBool, 1)}};
    if (branch != nullptr && branch->isConditional()) {
      edges[0].taken = code_.parts(branch->getCondition()).front();
      edges.push_back({&block, branch->getSuccessor(1), negated(edges[0].taken, body)});
    }
    return take_exits(edges, level_.at(&block), body);
  }

  Loop describe(const llvm::Loop& loop) {
    Loop described{.position = symbols_.position(loop.getStartLoc())};
    const Location where = kernel_.locate(described.position);
    const auto label = facts_.loop_labels.find({where.file, where.line, where.column});
    if (label != facts_.loop_labels.end()) described.label = label->second;
    const bool fully = llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
                       llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full");
    described.unroll = fully ? Loop::kFully : llvm::getIntLoopAttribute(&loop, "llvm.loop.unroll.count", 1);
    described.copies = loop.getHeader()->getName().starts_with(kCopyLoop);
    return described;
  }

  Edges write_loop(const llvm::Loop& loop, Nodes& body) {
    Block* header = loop.getHeader();
    const Loop described = describe(loop);
    std::vector<Parts> variables;
    code_.write_to(body);
    for (const llvm::PHINode& phi : header->phis()) variables.push_back(code_.parts(&phi));
    Node node{.kind = Node::Kind::Loop, .index = scopes_.open(described), .position = described.position};
    for (const auto& [phi, parts] : llvm::zip(header->phis(), variables)) {
      for (ValueId& part : parts) {
        part = builder_.add_detached({.code = Opcode::Carried,
                                      .type = kernel_.ops[part].type,
                                      .operands = {part, part},
                                      .position = node.position});
        kernel_.loops[node.index].carried.push_back(part);
      }
      code_.bind(phi, parts);
    }
    const Edges back = write_tree({header, &loop}, node.body);
    for (const auto& [phi, parts] : llvm::zip(header->phis(), variables)) {
      const Parts next = merge(phi, back, node.body);
      for (int i = 0; i < count_of(parts); ++i) kernel_.ops[parts[i]].operands[1] = next[i];
    }
    scopes_.close();
    const int index = node.index;
    body.push_back(std::move(node));

    Edges edges = exits_[&loop];
    const ValueId exit = scopes_.exit_taken(index);
    for (int i = 0; i < count_of(edges); ++i) {
      edges[i].taken =
          edges.size() == 1 ? builder_.constant(kBool, 1) : logic(Opcode::Eq, exit, builder_.constant(kInt32, i), body);
    }
    return take_exits(edges, loop.getParentLoop(), body);
  }

  llvm::Function& function_;
  const SourceFacts& facts_;
  Symbols& symbols_;
  Kernel& kernel_;
  KernelBuilder builder_;
  LoopScopes scopes_;
  InstructionLowering code_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::map<const Block*, const llvm::Loop*> level_;  // the innermost loop
  std::map<Item, std::vector<Block*>> children_;     // in reverse post-order
  std::map<const llvm::Loop*, Edges> exits_;
  std::set<const Block*> written_;
  Position position_;
};

}  // namespace

std::vector<Marker> lower(llvm::Function& function, const SourceFacts& facts, Symbols& symbols, Kernel& kernel) {
  return Structurizer(function, facts, symbols, kernel).run();
}

}  // namespace fsim
