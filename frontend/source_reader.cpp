#include "frontend/source_reader.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

#include "frontend/base_reader.h"
#include "model/numeric.h"

namespace fsim {
namespace {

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

class SourceReader : public BaseReader {
 public:
  SourceReader(clang::CompilerInstance& compiler, Side side, SourceFacts& facts, Warnings& warnings,
               std::optional<Error>& fault)
      : BaseReader(compiler, facts, warnings, fault), side_(side) {
    on_pragma("FCUDA", [this](const Tokens& tokens, auto place) { read_pragma(tokens, place); });
    on_pragma("fcuda", [this](const Tokens& tokens, auto place) {
      warnings_.add("fcuda-spelling", locate(place), "fsim accepts 'fcuda' in lower case, but FCUDA itself does not");
      read_pragma(tokens, place);
    });
    if (side == Side::Device) preprocessor_.addPPCallbacks(std::make_unique<OpenMpWatcher>(sources_, warnings));
    for (const char* name : {"HLS", "hls"}) {
      on_pragma(name, [this](const Tokens& /*tokens*/, auto place) {
        warnings_.add("setting-unused", locate(place),
                      "an HLS pragma has no effect in CUDA code; use design.loops or design.arrays");
      });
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
      visit_functions(*decl, [&](clang::FunctionDecl& function) { visit_function(function); });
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
    for (const auto& [index, place] : places_) {
      FcudaPragma& pragma = facts_.pragmas[index];
      const auto kernel = std::ranges::find_if(kernels_, [&](const clang::FunctionDecl* function) {
        return sources_.isBeforeInTranslationUnit(place, function->getEndLoc());
      });
      if (kernel != kernels_.end()) {
        pragma.kernel = locate((*kernel)->getLocation());
      } else if (!pragma.is_region()) {
        warnings_.add("setting-unused", pragma.where, "this pragma has no effect: no kernel follows it");
      }
    }
    check_regions();
  }

 private:
  [[nodiscard]] std::optional<std::string> macro_value(const std::string& name, int depth = 0) const {
    const clang::MacroInfo* macro = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
    if (macro == nullptr || depth > 8) return std::nullopt;
    auto tokens = macro->tokens();
    if (tokens.size() == 3 && tokens.front().is(clang::tok::l_paren)) tokens = tokens.slice(1, 1);
    if (tokens.size() != 1) return std::nullopt;
    const std::string spelling = preprocessor_.getSpelling(tokens.front());
    return tokens.front().is(clang::tok::numeric_constant) ? spelling : macro_value(spelling, depth + 1);
  }

  void read_pragma(const Tokens& tokens, clang::SourceLocation place) {
    const int index = count_of(facts_.pragmas);
    const FcudaPragma& pragma = facts_.pragmas.emplace_back(parse_fcuda_pragma(
        spell(tokens), locate(place), [this](const std::string& name) { return macro_value(name); }, warnings_));
    places_[index] = place;
    if (pragma.directive == "grid") grid_ = pragma;
    if (!pragma.is_region()) return;
    Tokens marker;
    append(marker, marker_statement(pragma, std::to_string(index)), place);
    inject(std::move(marker));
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
      facts_.refusals.push_back(
          {"unsupported", Severity::Error, locate(statement->getBeginLoc()), "fsim cannot model " + feature});
    }
    if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(statement)) {
      note_label(*label);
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
    for (const auto& [index, place] : places_) {
      const FcudaPragma& pragma = facts_.pragmas[index];
      if (!pragma.is_region() || !braces_.contains(place)) continue;
      const clang::Stmt* braces = braces_.at(place);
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

  Side side_;
  FcudaPragma grid_;
  std::map<int, clang::SourceLocation> places_;  // of this source's pragmas, by their index among those of all sources
  std::vector<const clang::FunctionDecl*> kernels_;
  std::map<clang::SourceLocation, const clang::Stmt*> braces_;  // around each call
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_source_reader(clang::CompilerInstance& compiler, Side side, SourceFacts& facts,
                                                       Warnings& warnings, std::optional<Error>& fault) {
  if (side == Side::Host) return std::make_unique<clang::ASTConsumer>();
  return std::make_unique<SourceReader>(compiler, side, facts, warnings, fault);
}

}  // namespace fsim
