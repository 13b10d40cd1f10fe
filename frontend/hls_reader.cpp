#include "frontend/hls_reader.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

#include "frontend/base_reader.h"

namespace fsim {
namespace {

namespace tok = clang::tok;

// The index of the pragma, if this is the call that stands for one.
std::optional<std::size_t> pragma_in(const clang::Stmt& statement) {
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
  if (call == nullptr || call->getNumArgs() == 0) return std::nullopt;
  const clang::Expr* callee = call->getCallee()->IgnoreImpCasts();
  clang::DeclarationName name;
  if (const auto* known = llvm::dyn_cast<clang::DeclRefExpr>(callee)) name = known->getNameInfo().getName();
  if (const auto* in_template = llvm::dyn_cast<clang::OverloadExpr>(callee)) name = in_template->getName();
  const auto* index = llvm::dyn_cast<clang::IntegerLiteral>(call->getArg(0));
  if (index == nullptr || name.getAsString() != "__fsim_hls_pragma") return std::nullopt;
  return index->getValue().getZExtValue();
}

// If it is written as a number or a bool.
std::optional<bool> literal_truth(const clang::Expr* condition) {
  condition = condition->IgnoreParenImpCasts();
  if (const auto* flag = llvm::dyn_cast<clang::CXXBoolLiteralExpr>(condition)) return flag->getValue();
  if (const auto* number = llvm::dyn_cast<clang::IntegerLiteral>(condition)) return !number->getValue().isZero();
  return std::nullopt;
}

// The `do ... while (0)` of a macro is none.
bool is_loop(const clang::Stmt& statement) {
  if (const auto* once = llvm::dyn_cast<clang::DoStmt>(&statement)) return literal_truth(once->getCond()) != false;
  return llvm::isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt>(statement);
}

// Not counting those of inner loops and switches.
bool has_break(const clang::Stmt* statement) {
  if (statement == nullptr || is_loop(*statement) || llvm::isa<clang::DoStmt, clang::SwitchStmt>(statement))
    return false;
  return llvm::isa<clang::BreakStmt>(statement) || llvm::any_of(statement->children(), has_break);
}

bool has_label(const clang::Stmt* statement) {
  return statement != nullptr &&
         (llvm::isa<clang::LabelStmt, clang::SwitchCase>(statement) || llvm::any_of(statement->children(), has_label));
}

// Whether its form alone shows that control never goes on to the next statement.
bool always_leaves(const clang::Stmt* statement) {
  if (statement == nullptr) return false;
  statement = statement->stripLabelLikeStatements();
  if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(statement))
    return always_leaves(branch->getThen()) && always_leaves(branch->getElse());
  if (const auto* loop = llvm::dyn_cast<clang::WhileStmt>(statement))
    return literal_truth(loop->getCond()) == true && !has_break(loop->getBody());
  if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(statement))
    return loop->getCond() == nullptr && !has_break(loop->getBody());
  if (!llvm::isa<clang::CompoundStmt>(statement))
    return llvm::isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt>(statement);
  bool left = false;
  for (const clang::Stmt* child : statement->children()) left = always_leaves(child) || (left && !has_label(child));
  return left;
}

class HlsReader : public BaseReader {
 public:
  HlsReader(clang::CompilerInstance& compiler, std::string top, SourceFacts& facts, Warnings& warnings,
            std::optional<Error>& fault)
      : BaseReader(compiler, facts, warnings, fault), top_(std::move(top)) {
    for (const char* name : {"HLS", "hls", "Hls", "AP"})
      on_pragma(name, [this](const Tokens& tokens, auto place) { read_pragma(tokens, place); });
    on_pragma("", [this](const Tokens& tokens, auto place) {
      if (tokens.empty() || sources_.isInSystemHeader(place)) return;
      warnings_.add("directive-ignored", locate(place),
                    fmt::format("the pragma '{}' is not modelled", spell(tokens).front()));
    });
    preprocessor_.setTokenWatcher([this](const clang::Token& token) {
      note_body();
      last_ = {token.getKind(), last_[0], last_[1]};
      depth_ += (token.is(tok::l_brace) ? 1 : 0) - (token.is(tok::r_brace) ? 1 : 0);
    });
  }

  // A test bench is not run.
  bool shouldSkipFunctionBody(clang::Decl* decl) override {
    return decl->getAsFunction() != nullptr && decl->getAsFunction()->isMain();
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* decl : group)
      visit_functions(*decl, [&](clang::FunctionDecl& function) { visit_function(function); });
    return true;
  }

 private:
  [[nodiscard]] const clang::DeclContext* context() const {
    return compiler_.hasSema() ? compiler_.getSema().CurContext : nullptr;
  }

  // The first brace that is met in a class or a function opens its body.
  void note_body() {
    if (last_[0] == tok::l_brace) body_depths_.try_emplace(context(), depth_);
  }

  // The parser lags: it is still in the class during a method's body, and in a function just after its last brace.
  bool in_function() {
    note_body();
    if (context() == nullptr || context()->getRedeclContext()->isFileContext()) return false;
    const auto body = body_depths_.find(context());
    if (!context()->isRecord()) return body == body_depths_.end() || depth_ >= body->second;
    return body != body_depths_.end() && depth_ > body->second;
  }

  // Whether the grammar has room here for only the statement that follows.
  [[nodiscard]] bool before_lone_statement() const {
    const tok::TokenKind last = last_[0] == tok::colon && last_[1] == tok::identifier ? last_[2] : last_[0];
    return last == tok::r_paren || last == tok::kw_else || last == tok::kw_do;
  }

  // A value may be a macro for one word. Longer ones are left to the compiler, which only numbers reach.
  [[nodiscard]] const clang::Token& expanded(const clang::Token& token) const {
    const clang::MacroInfo* macro =
        token.is(tok::identifier) ? preprocessor_.getMacroInfo(token.getIdentifierInfo()) : nullptr;
    const bool is_word = macro != nullptr && macro->isObjectLike() && macro->getNumTokens() == 1;
    return is_word ? macro->getReplacementToken(0) : token;
  }

  void read_pragma(const Tokens& tokens, clang::SourceLocation place) {
    if (!in_function()) {
      warnings_.add("directive-ignored", locate(place), "an HLS pragma has no effect outside a function's body");
      return;
    }
    Words words;
    for (const clang::Token& token : tokens)
      words.push_back(preprocessor_.getSpelling(!words.empty() && words.back() == "=" ? expanded(token) : token));
    if (const auto parsed = parse_hls_pragma(words, locate(place), warnings_)) add_markers(*parsed, tokens, place);
  }

  // A call for each variable, because only the compiler can look up names and work out expressions.
  void add_markers(const ParsedHlsPragma& parsed, const Tokens& tokens, clang::SourceLocation place) {
    Tokens out;
    const auto add_argument = [&](const char* macro, const ParsedHlsPragma::Tokens& span) {
      append(out, {",", macro, "("}, place);
      out.insert(out.end(), tokens.begin() + span.begin, tokens.begin() + span.end);
      append(out, {")"}, place);
    };
    const std::string index = std::to_string(facts_.hls_pragmas.size());
    for (int variable = 0; variable < std::max(count_of(parsed.variables), 1); ++variable) {
      append(out, {before_lone_statement() ? "__FSIM_PREFIX" : "__FSIM_STATEMENT", "(", index}, place);
      if (parsed.variables.empty()) {
        append(out, {",", "0", ",", "0"}, place);
      } else {
        add_argument("__FSIM_VARIABLE", parsed.variables[variable]);
      }
      for (const ParsedHlsPragma::Tokens& number : parsed.numbers) add_argument("__FSIM_NUMBER", number);
      append(out, {")"}, place);
    }
    facts_.hls_pragmas.push_back(parsed.pragma);
    inject(std::move(out));
  }

  void visit_function(clang::FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody()) return;
    // Nothing calls the top function, so a static one would be dropped.
    if (!function.isTemplated() && function.getNameAsString() == top_)
      function.addAttr(clang::UsedAttr::CreateImplicit(function.getASTContext()));
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
      const auto* array = function.getASTContext().getAsConstantArrayType(parameter->getOriginalType());
      if (array != nullptr)
        facts_.parameter_extents[{function.getNameAsString(), parameter->getNameAsString()}] = array->getSExtSize();
    }
    visit(function.getBody(), {}, true);
  }

  void visit(const clang::Stmt* statement, const std::vector<Location>& loops, bool reached) {
    if (statement == nullptr) return;
    if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(statement)) note_label(*label);
    if (const auto index = pragma_in(*statement)) {
      HlsPragma& pragma = facts_.hls_pragmas[*index];
      pragma.loops = loops;
      if (!reached) {
        warnings_.add("directive-ignored", pragma.where,
                      fmt::format("{} has no effect where no path leads, as after a return or a break; move it up",
                                  pragma.directive.name));
      }
    }
    std::vector<Location> inside = llvm::isa<clang::LambdaExpr>(statement) ? std::vector<Location>() : loops;
    if (is_loop(*statement)) inside.push_back(locate(statement->getBeginLoc()));
    for (const clang::Stmt* child : statement->children()) {
      reached = reached || has_label(child);
      visit(child, inside, reached);
      if (llvm::isa<clang::CompoundStmt>(statement) && always_leaves(child)) reached = false;
    }
  }

  std::string top_;
  std::array<tok::TokenKind, 3> last_{};  // the latest first
  int depth_ = 0;                         // of braces
  std::map<const clang::DeclContext*, int> body_depths_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_hls_reader(clang::CompilerInstance& compiler, std::string top,
                                                    SourceFacts& facts, Warnings& warnings,
                                                    std::optional<Error>& fault) {
  return std::make_unique<HlsReader>(compiler, std::move(top), facts, warnings, fault);
}

}  // namespace fsim
