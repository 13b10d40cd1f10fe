#include "translate/scope.h"

#include "translate/conditions.h"

namespace fsim::translation {

using Place = Plan::Place;

Scope::Scope(Context& context, Thread thread, int segment, Code* out)
    : context_(context), plan_(context.plan), thread_(std::move(thread)), segment_(segment), out_(out) {}

Scope::Scope(Scope& outer, Code& out)
    : reach(outer.reach),
      context_(outer.context_),
      plan_(outer.plan_),
      outer_(&outer),
      thread_(outer.thread_),
      segment_(outer.segment_),
      out_(&out) {}

Expr Scope::leaf(const Op& op) {
  if (op.code == Opcode::Constant) return literal(op.type, op.literal);
  if (op.code == Opcode::ThreadIndex) return thread_.value().index.at(op.literal);
  if (op.code == Opcode::BlockDim) return literal(op.type, plan_.block.at(op.literal));
  if (op.code == Opcode::BlockIndex) return {context_.block_index.at(op.literal), op.type};
  if (op.code == Opcode::GridDim) return {context_.grid_dim.at(op.literal), op.type};
  const Scalar& scalar = plan_.kernel.parameters[op.literal].scalar;
  const Type declared{scalar.bytes * 8, scalar.kind == Scalar::Kind::Float && scalar.bytes > 2};
  return reinterpreted({context_.parameters[op.literal], declared, scalar.kind == Scalar::Kind::Signed}, op.type);
}

bool Scope::can_compute(ValueId value) const {
  const Plan::Value& known = plan_.values[value];
  if (known.place == Place::Recomputed) return true;
  if (known.place != Place::Segment || !is_pure(known.op.code)) return false;
  return segment_ == kNone ? thread_ && is_recomputed_by_transfers(plan_, value) : known.segment == segment_;
}

Expr Scope::get(ValueId value) {
  constexpr std::size_t kLongest = 72;
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
    if (const auto found = scope->known_.find(value); found != scope->known_.end()) return found->second;
  }
  const Plan::Value& known = plan_.values[value];
  const Op& op = known.op;
  if (known.place == Place::Nowhere) return literal(op.type, 0);
  if (known.place == Place::Leaf) return leaf(op);
  const bool is_own = known.place == Place::Segment && known.segment == segment_;
  if (can_compute(value) && !(is_own && is_declared_in_place(context_, value))) {
    const Expr made = compute(value);
    const bool is_cast = op.code >= Opcode::Trunc && op.code <= Opcode::SExt;
    const bool deserves_name = !op.name.empty() && op.code != Opcode::Call;
    const bool repeats = context_.homes.uses[value] > 1 && !is_cast && made.text.find(' ') != std::string::npos;
    return deserves_name || repeats || made.text.size() > kLongest ? name(value, made) : made;
  }
  if (known.shape.uniform() && !is_own) return context_.variable(value);
  if (const auto reached = reach ? reach(value) : std::nullopt) return *reached;
  return name(value, home_value(context_.homes.home_of[value]));
}

Expr Scope::name(ValueId value, const Expr& expression) {
  if (out_ == nullptr || known_.contains(value)) return expression;
  const std::string& local = context_.local_name(value);
  out_->add("const {} {} = {};", type_text(expression.type, expression.is_signed), local, expression.text);
  return known_[value] = {local, expression.type, expression.is_signed};
}

// Hardware computes an optional operand in any case, so the C++ must not make it a branch.
Expr Scope::operand(ValueId value, bool is_optional) {
  const Expr made = get(value);
  return is_optional && made.costly ? name(value, made) : made;
}

Expr Scope::compute(ValueId value) {
  const Op& op = plan_.op(value);
  const bool chooses =
      op.code == Opcode::Select || (op.type == kBool && (op.code == Opcode::And || op.code == Opcode::Or));
  std::vector<Expr> operands;
  operands.reserve(op.operands.size());
  for (const ValueId input : op.operands) operands.push_back(operand(input, chooses && !operands.empty()));
  const bool shifts = op.code >= Opcode::Shl && op.code <= Opcode::AShr;
  const Interval range = plan_.values[shifts ? op.operands[1] : value].range;
  const Interval whole = Interval::of(op.type);
  return operation(
      op, operands,
      shifts ? range.low >= 0 && range.high < op.type.bits : range.low > whole.low && range.high < whole.high);
}

Expr Scope::condition(const Term& term) {
  const Term plain = plain_term(plan_, term);
  if (plain.holds) return operand(plain.value, true);
  const auto inverse = as_comparison(plan_, plain);
  if (!inverse || !plan_.op(plain.value).name.empty()) return negation(operand(plain.value, true));
  return operation({inverse->code, kBool}, std::array{get(inverse->left), get(inverse->right)}, true);
}

std::string Scope::condition(const Terms& terms, std::optional<Expr> all) {
  for (const Term& term : terms) {
    const Expr one = condition(term);
    if (one.text != "true") all = all ? binary(*all, "&&", one, Expr::Level::And) : one;
  }
  return all ? all->text : "";
}

std::string Scope::home_word(int home) {
  return fmt::format("{}[{}]", context_.home(home).name,
                     context_.homes.all.at(home).of_lanes ? thread_->lane : thread_->number);
}

Expr Scope::home_value(int home) {
  const ValueId first = context_.homes.all.at(home).first;
  const auto& [array, kept, flag, common] = context_.home(home);
  Expr word{home_word(home), plan_.op(first).type, context_.is_signed(first)};
  if (flag.empty()) return word;
  const std::string value =
      common.empty()
          ? Scope(context_, *thread_, kNone, nullptr).get(*context_.homes.all[home].common_values.begin()).text
          : common;
  word.text = fmt::format("fsim::choose<{}>({}, {}, {})", context_.type_of(first), flag, value, word.text);
  return word;
}

bool is_declared_in_place(const Context& context, ValueId value) {
  const Op& op = context.plan.op(value);
  if (!is_pure(op.code) || (!op.name.empty() && op.code != Opcode::Call) || context.homes.crosses[value]) return true;
  return context.homes.uses[value] > 1 && (!is_integer(op.code) || is_division(op.code));
}

}  // namespace fsim::translation
