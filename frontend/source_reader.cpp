#include "frontend/source_reader.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

#include <cctype>
#include <deque>

#include "model/numeric.h"

namespace fsim {
namespace {

using Words = std::vector<std::string>;

class CallbackHandler : public clang::PragmaHandler {
 public:
  using Callback = std::function<void(const Words&, clang::SourceLocation)>;
  CallbackHandler(llvm::StringRef name, Callback callback) : PragmaHandler(name), callback_(std::move(callback)) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token& token) override {
    Words words;
    for (preprocessor.LexUnexpandedToken(token); token.isNot(clang::tok::eod); preprocessor.LexUnexpandedToken(token)) {
      words.push_back(preprocessor.getSpelling(token));
    }
    callback_(words, introducer.Loc);
  }

 private:
  Callback callback_;
};

bool is_device_code(const clang::FunctionDecl& function) {
  return function.hasAttr<clang::CUDADeviceAttr>() || function.hasAttr<clang::CUDAGlobalAttr>();
}

// The feature, if the statement is one that fsim cannot model.
std::string refusal_of(const clang::Stmt& statement) {
  if (const auto* assembly = llvm::dyn_cast<clang::GCCAsmStmt>(&statement))
    return assembly->getAsmString()->getLength() > 0 ? "inline PTX" : "";
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
  const clang::FunctionDecl* callee = call == nullptr ? nullptr : call->getDirectCallee();
  const auto* note = callee == nullptr ? nullptr : callee->getAttr<clang::AnnotateAttr>();
  llvm::StringRef text = note == nullptr ? "" : note->getAnnotation();
  return text.consume_front(kRefusal) ? text.str() : "";
}

// A parallel loop does the same work on one thread, but a parallel region does less.
class OpenMpWatcher : public clang::PPCallbacks {
 public:
  OpenMpWatcher(const clang::SourceManager& sources, Warnings& warnings) : sources_(sources), warnings_(warnings) {}

  void PragmaDirective(clang::SourceLocation place, clang::PragmaIntroducerKind /*kind*/) override {
    if (place.isMacroID() || sources_.isInSystemHeader(place)) return;
    const auto [file, offset] = sources_.getDecomposedLoc(place);
    const llvm::StringRef line = sources_.getBufferData(file).substr(offset).split('\n').first;
    if (!line.contains("omp ") || !line.contains("parallel") || line.contains(" for") || line.contains(" sections"))
      return;
    warnings_.add("openmp-serial", location_of(sources_, place), "fsim runs this OpenMP region once, on one thread");
  }

 private:
  const clang::SourceManager& sources_;
  Warnings& warnings_;
};

class SourceReader : public clang::ASTConsumer {
 public:
  SourceReader(clang::CompilerInstance& compiler, Side side, SourceFacts& facts, Warnings& warnings,
               std::optional<Error>& fault)
      : preprocessor_(compiler.getPreprocessor()),
        sources_(compiler.getSourceManager()),
        side_(side),
        facts_(facts),
        warnings_(warnings),
        fault_(fault) {
    for (const std::string name : {"FCUDA", "fcuda"}) {
      preprocessor_.AddPragmaHandler(new CallbackHandler(name, [this, name](const Words& words, auto place) {
        if (name != "FCUDA")
          warn("fcuda-spelling", place, "fsim accepts 'fcuda' in lower case, but FCUDA itself does not");
        read_pragma(words, place);
      }));
    }
    if (side == Side::Device) preprocessor_.addPPCallbacks(std::make_unique<OpenMpWatcher>(sources_, warnings));
    for (const char* name : {"HLS", "hls"}) {
      preprocessor_.AddPragmaHandler(new CallbackHandler(name, [this](const Words& /*words*/, auto place) {
        warn("setting-unused", place, "an HLS pragma has no effect in CUDA code; use design.loops or design.arrays");
      }));
    }
  }

  // Of host code, only a program's own can launch a kernel, and so make an instance of a template.
  bool shouldSkipFunctionBody(clang::Decl* decl) override {
    clang::FunctionDecl* function = decl->getAsFunction();
    if (function == nullptr || is_device_code(*function)) return false;
    if (sources_.isInSystemHeader(function->getLocation())) return true;
    if (side_ != Side::FcudaKernel || function->isMain()) return side_ != Side::Device;
    for (clang::FunctionDecl* declared : function->redecls())
      declared->addAttr(clang::CUDADeviceAttr::CreateImplicit(function->getASTContext()));
    return false;
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* decl : group) {
      visit_functions(sources_, *decl, [&](clang::FunctionDecl& function) { visit_function(function); });
      if (side_ == Side::Device && !sources_.isInSystemHeader(decl->getLocation())) keep_variables(*decl);
      const bool plain = llvm::isa<clang::VarDecl>(decl) && !decl->hasAttr<clang::CUDADeviceAttr>() &&
                         !decl->hasAttr<clang::CUDAConstantAttr>() && !decl->hasAttr<clang::CUDASharedAttr>();
      if (plain && side_ == Side::FcudaKernel && !sources_.isInSystemHeader(decl->getLocation()))
        decl->addAttr(clang::CUDAConstantAttr::Create(decl->getASTContext()));
    }
    return true;
  }

  // Pragmas meet their kernels only now, because the parser reads past the end of a declaration before handing it over.
  void HandleTranslationUnit(clang::ASTContext& /*context*/) override {
    for (int i = 0; i < count_of(places_); ++i) {
      for (const clang::FunctionDecl* kernel : kernels_) {
        if (!sources_.isBeforeInTranslationUnit(places_[i], kernel->getEndLoc())) continue;
        facts_.pragmas[i].kernel = location_of(sources_, kernel->getLocation());
        break;
      }
    }
    check_regions();
  }

 private:
  void warn(const char* id, clang::SourceLocation place, const char* text) {
    warnings_.add(id, location_of(sources_, place), text);
  }

  void fail(const Error& error) {
    if (!fault_) fault_ = error;
  }

  [[nodiscard]] std::optional<std::string> macro_value(const std::string& name, int depth = 0) const {
    const clang::MacroInfo* macro = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
    if (macro == nullptr || depth > 8) return std::nullopt;
    auto tokens = macro->tokens();
    if (tokens.size() == 3 && tokens.front().is(clang::tok::l_paren)) tokens = tokens.slice(1, 1);
    if (tokens.size() != 1) return std::nullopt;
    const std::string spelling = preprocessor_.getSpelling(tokens.front());
    return tokens.front().is(clang::tok::numeric_constant) ? spelling : macro_value(spelling, depth + 1);
  }

  void read_pragma(const Words& words, clang::SourceLocation place) {
    try {
      facts_.pragmas.push_back(parse_fcuda_pragma(
          words, location_of(sources_, place), [this](const std::string& name) { return macro_value(name); },
          warnings_));
    } catch (const Error& error) {
      fail(error);
      return;
    }
    places_.push_back(place);
    const FcudaPragma& pragma = facts_.pragmas.back();
    if (pragma.directive == "grid") grid_ = pragma;
    if (pragma.is_region()) inject(marker_statement(pragma, std::to_string(places_.size() - 1)), place);
  }

  // FCUDA defines BLOCKDIM_X_<kernel> and its kin from GRID.
  [[nodiscard]] std::string size_word(const std::string& word) const {
    for (const auto& [prefix, key] :
         {std::pair{"BLOCKDIM_X_", "x_dim"}, {"BLOCKDIM_Y_", "y_dim"}, {"BLOCKDIM_Z_", "z_dim"}}) {
      if (word.starts_with(prefix)) return std::to_string(grid_.number(key, 1));
    }
    return word;
  }

  // A call, because a size names a variable that only the compiler can look up. check_regions() refuses the places
  // where an added statement would change the code's meaning.
  [[nodiscard]] Words marker_statement(const FcudaPragma& pragma, const std::string& index) const {
    if (pragma.is_stream()) {
      if (pragma.has("end")) return {};
      return {"__fsim_stream",      "(", index, ",", pragma.word("local"), ",", size_word(pragma.word("size")), ",",
              pragma.word("rsize"), ")", ";"};
    }
    Words words{pragma.has("begin") ? "__fsim_begin" : "__fsim_end", "(", index, ")"};
    if (pragma.has("begin")) {
      for (const std::string& size : pragma.list("size")) {
        words.insert(words.end(), {",", "__fsim_size", "(", size_word(size), ")"});
      }
    }
    words.emplace_back(";");
    return words;
  }

  void inject(const Words& words, clang::SourceLocation place) {
    static const std::map<std::string, clang::tok::TokenKind> punctuation = {
        {"(", clang::tok::l_paren}, {")", clang::tok::r_paren}, {",", clang::tok::comma}, {";", clang::tok::semi}};
    if (words.empty()) return;
    std::vector<clang::Token>& tokens = injected_.emplace_back(words.size());
    for (int i = 0; i < count_of(words); ++i) {
      clang::Token& token = tokens[i];
      token.startToken();
      token.setLocation(place);
      if (punctuation.contains(words[i])) {
        token.setKind(punctuation.at(words[i]));
      } else if (std::isdigit(static_cast<unsigned char>(words[i][0])) != 0) {
        token.setKind(clang::tok::numeric_constant);
        preprocessor_.CreateString(words[i], token, place, place);
      } else {
        token.setKind(clang::tok::identifier);
        token.setIdentifierInfo(preprocessor_.getIdentifierInfo(words[i]));
      }
    }
    preprocessor_.EnterTokenStream(tokens, /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
  }

  void visit_function(clang::FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody() || function.isTemplateInstantiation() || !is_device_code(function))
      return;
    if (function.hasAttr<clang::CUDAGlobalAttr>()) {
      kernels_.push_back(&function);
      if (function.isTemplated()) {
        facts_.kernel_templates.push_back(function.getNameAsString());
      } else {
        // Nothing launches it, so a static kernel would be dropped.
        function.addAttr(clang::UsedAttr::CreateImplicit(function.getASTContext()));
      }
    }
    visit(function.getBody(), nullptr);
  }

  // A const variable that only the host reads would be dropped, and its value with it.
  static void keep_variables(clang::Decl& decl) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl)) {
      for (clang::Decl* inner : llvm::cast<clang::DeclContext>(decl).decls()) keep_variables(*inner);
    }
    const auto* constant = decl.getAttr<clang::CUDAConstantAttr>();
    if (llvm::isa<clang::VarDecl>(decl) &&
        (decl.hasAttr<clang::CUDADeviceAttr>() || (constant != nullptr && !constant->isImplicit())))
      decl.addAttr(clang::UsedAttr::CreateImplicit(decl.getASTContext()));
  }

  // `braces` is the block of which this is, or is part of, a whole statement.
  void visit(const clang::Stmt* statement, const clang::Stmt* braces) {
    if (statement == nullptr) return;
    if (const std::string feature = refusal_of(*statement); !feature.empty()) {
      facts_.refusals.push_back({"unsupported", Severity::Error, location_of(sources_, statement->getBeginLoc()),
                                 "fsim cannot model " + feature});
    }
    if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(statement)) {
      note_label(sources_, *label, facts_);
    } else if (llvm::isa<clang::CompoundStmt>(statement)) {
      braces = statement;
    } else if (llvm::isa<clang::CallExpr>(statement)) {
      braces_.emplace(statement->getBeginLoc(), braces);
    } else if (!llvm::isa<clang::Expr>(statement)) {
      braces = nullptr;
    }
    for (const clang::Stmt* child : statement->children()) visit(child, braces);
  }

  void check_regions() {
    const FcudaPragma* open = nullptr;
    const clang::Stmt* open_braces = nullptr;
    for (int i = 0; i < count_of(places_); ++i) {
      const FcudaPragma& pragma = facts_.pragmas[i];
      if (!pragma.is_region() || !braces_.contains(places_[i])) continue;
      const clang::Stmt* braces = braces_.at(places_[i]);
      if (braces == nullptr) fail(pragma.error("this pragma is the whole body of a loop or an if; add braces"));
      if (pragma.is_stream()) continue;
      if (pragma.has("begin")) {
        if (open != nullptr)
          fail(pragma.error(fmt::format("task '{}' has not ended; tasks cannot nest", open->word("name"))));
        open = &pragma;
        open_braces = braces;
        continue;
      }
      if (open == nullptr || open->word("name") != pragma.word("name") || open->directive != pragma.directive) {
        fail(pragma.error(fmt::format("task '{}' ends here but has not begun", pragma.word("name"))));
      }
      if (braces != open_braces) fail(pragma.error("a task must begin and end within the same braces"));
      open = nullptr;
    }
    if (open != nullptr) fail(open->error(fmt::format("task '{}' never ends", open->word("name"))));
  }

  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  Side side_;
  SourceFacts& facts_;
  Warnings& warnings_;
  std::optional<Error>& fault_;
  FcudaPragma grid_;
  std::vector<clang::SourceLocation> places_;  // by pragma
  std::deque<std::vector<clang::Token>> injected_;
  std::vector<const clang::FunctionDecl*> kernels_;
  std::map<clang::SourceLocation, const clang::Stmt*> braces_;  // around each call
};

}  // namespace

Location location_of(const clang::SourceManager& sources, clang::SourceLocation place) {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(sources.getExpansionLoc(place));
  if (presumed.isInvalid()) return {};
  return {normal_file_name(presumed.getFilename()), static_cast<int>(presumed.getLine()),
          static_cast<int>(presumed.getColumn())};
}

void visit_functions(const clang::SourceManager& sources, clang::Decl& decl,
                     const std::function<void(clang::FunctionDecl&)>& visit) {
  if (sources.isInSystemHeader(decl.getLocation())) return;
  if (clang::FunctionDecl* function = decl.getAsFunction()) {
    visit(*function);
  } else if (const auto* pattern = llvm::dyn_cast<clang::ClassTemplateDecl>(&decl)) {
    visit_functions(sources, *pattern->getTemplatedDecl(), visit);
  } else if (const auto* scope = llvm::dyn_cast<clang::DeclContext>(&decl)) {
    for (clang::Decl* member : scope->decls()) visit_functions(sources, *member, visit);
  }
}

void note_label(const clang::SourceManager& sources, const clang::LabelStmt& label, SourceFacts& facts) {
  const clang::Stmt* loop = label.getSubStmt();
  if (const auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(loop)) loop = attributed->getSubStmt();
  const Location where = location_of(sources, loop->getBeginLoc());
  facts.loop_labels[{where.file, where.line, where.column}] = label.getName();
}

std::unique_ptr<clang::ASTConsumer> make_source_reader(clang::CompilerInstance& compiler, Side side, SourceFacts& facts,
                                                       Warnings& warnings, std::optional<Error>& fault) {
  if (side == Side::Host) return std::make_unique<clang::ASTConsumer>();
  return std::make_unique<SourceReader>(compiler, side, facts, warnings, fault);
}

}  // namespace fsim
