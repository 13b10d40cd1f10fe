#include "frontend/opencl_reader.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

#include "frontend/base_reader.h"
#include "frontend/standards.h"
#include "model/text.h"

namespace fsim {
namespace {

namespace tok = clang::tok;
constexpr llvm::StringLiteral kAnnotation = "fsim.";

// Teaches Clang the attributes that fsim models. Each becomes an annotation, which the reader takes off again.
class IntelAttributes : public clang::ParsedAttrInfo {
 public:
  IntelAttributes() {
    constexpr auto kGnu = clang::ParsedAttr::AS_GNU;
    static constexpr std::array<Spelling, 8> kNames{{{kGnu, "num_compute_units"},
                                                     {kGnu, "num_simd_work_items"},
                                                     {kGnu, "max_work_group_size"},
                                                     {kGnu, "max_global_work_dim"},
                                                     {kGnu, "task"},
                                                     {kGnu, "numbanks"},
                                                     {kGnu, "bankwidth"},
                                                     {kGnu, "register"}}};
    Spellings = kNames;
    OptArgs = 3;
  }

  [[nodiscard]] bool acceptsLangOpts(const clang::LangOptions& language) const override { return language.OpenCL; }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* decl,
                                   const clang::ParsedAttr& attribute) const override {
    if (!llvm::isa<clang::FunctionDecl, clang::VarDecl>(decl)) {
      sema.Diag(attribute.getLoc(), clang::diag::warn_attribute_ignored) << attribute;
      return AttributeNotApplied;
    }
    std::vector<clang::Expr*> arguments;
    for (unsigned index = 0; index < attribute.getNumArgs(); ++index) {
      arguments.push_back(attribute.isArgExpr(index) ? attribute.getArgAsExpr(index)
                                                     : look_up(sema, *attribute.getArgAsIdent(index)));
      if (arguments.back() == nullptr) return AttributeNotApplied;
    }
    decl->addAttr(clang::AnnotateAttr::Create(sema.Context, kAnnotation.str() + attribute.getNormalizedFullName(),
                                              arguments.data(), arguments.size(), attribute.getRange()));
    return AttributeApplied;
  }

 private:
  // The parser leaves an argument that is a lone name as it is.
  static clang::Expr* look_up(clang::Sema& sema, const clang::IdentifierLoc& name) {
    auto* value = llvm::dyn_cast_or_null<clang::ValueDecl>(
        sema.LookupSingleName(sema.getCurScope(), name.Ident, name.Loc, clang::Sema::LookupOrdinaryName));
    if (value != nullptr) {
      return sema.BuildDeclRefExpr(value, value->getType(),
                                   llvm::isa<clang::VarDecl>(value) ? clang::VK_LValue : clang::VK_PRValue, name.Loc);
    }
    sema.Diag(name.Loc, clang::diag::err_undeclared_var_use) << name.Ident;
    return nullptr;
  }
};

const clang::ParsedAttrInfoRegistry::Add<IntelAttributes> registration("fsim-intel", "");

// Makes a warning of each attribute that Clang drops, and passes all else on.
class DroppedAttributes : public clang::ForwardingDiagnosticConsumer {
 public:
  DroppedAttributes(clang::DiagnosticsEngine& engine, Warnings& warnings)
      : ForwardingDiagnosticConsumer(*engine.getClient()), warnings_(warnings) {
    // Warnings are switched off, but remarks are not.
    for (const char* group : {"unknown-attributes", "ignored-attributes"})
      engine.setSeverityForGroup(clang::diag::Flavor::WarningOrError, group, clang::diag::Severity::Remark);
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    if (level != clang::DiagnosticsEngine::Remark || !info.hasSourceManager()) {
      ForwardingDiagnosticConsumer::HandleDiagnostic(level, info);
      return;
    }
    llvm::SmallString<128> text;
    info.FormatDiagnostic(text);
    const bool unknown = info.getID() == clang::diag::warn_unknown_attribute_ignored;
    warnings_.add("directive-ignored", location_of(info.getSourceManager(), info.getLocation()),
                  unknown ? fmt::format("the attribute '{}' is not modelled", info.getArgIdentifier(0)->getName().str())
                          : text.str().str());
  }

 private:
  Warnings& warnings_;
};

// `channel` is a keyword only for the sources that ask for it.
class ChannelKeyword : public clang::PPCallbacks {
 public:
  explicit ChannelKeyword(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  // Clang's own reading of this pragma drops one that ends in a semicolon, which Intel's compiler accepts.
  void PragmaDirective(clang::SourceLocation place, clang::PragmaIntroducerKind /*kind*/) override {
    const llvm::StringRef line =
        llvm::StringRef(preprocessor_.getSourceManager().getCharacterData(place)).split('\n').first;
    if (!line.contains("EXTENSION") || !line.contains("_channels") || !line.contains("enable")) return;
    const clang::MacroInfo* meaning = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo("__FSIM_CHANNEL"));
    if (meaning == nullptr) return;
    clang::MacroInfo* macro = preprocessor_.AllocateMacroInfo(place);
    macro->setTokens(meaning->tokens(), preprocessor_.getPreprocessorAllocator());
    macro->setDefinitionEndLoc(place);
    preprocessor_.appendDefMacroDirective(preprocessor_.getIdentifierInfo("channel"), macro);
  }

 private:
  clang::Preprocessor& preprocessor_;
};

class OpenClReader : public BaseReader {
 public:
  OpenClReader(clang::CompilerInstance& compiler, SourceFacts& facts, Warnings& warnings, std::optional<Error>& fault)
      : BaseReader(compiler, facts, warnings, fault) {
    on_pragma("", [this](const Tokens& tokens, auto place) {
      if (auto control = parse_opencl_pragma(spell(tokens), locate(place), warnings_))
        waiting_.push_back(std::move(*control));
    });
    preprocessor_.addPPCallbacks(std::make_unique<ChannelKeyword>(preprocessor_));
    preprocessor_.setTokenWatcher([this](const clang::Token& token) { look_for_loop(token); });
    compiler.getDiagnostics().setClient(new DroppedAttributes(compiler.getDiagnostics(), warnings));
  }

  bool shouldSkipFunctionBody(clang::Decl* /*decl*/) override { return false; }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* decl : group) {
      if (sources_.isInSystemHeader(decl->getLocation())) continue;
      const clang::FunctionDecl* function = decl->getAsFunction();
      function_ = function != nullptr ? function->getNameAsString() : "";
      read_attributes(*decl);
      if (function == nullptr) continue;
      for (clang::ParmVarDecl* parameter : function->parameters()) read_attributes(*parameter);
      if (function->doesThisDeclarationHaveABody()) visit(function->getBody());
    }
    return true;
  }

 private:
  // Only other pragmas and a label can stand between a pragma and its loop.
  void look_for_loop(const clang::Token& token) {
    const bool is_loop = token.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do);
    if (waiting_.empty() || (!is_loop && !token.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_if))) return;
    for (OpenClControl& control : std::exchange(waiting_, {})) {
      const clang::FunctionDecl* function = compiler_.getSema().getCurFunctionDecl();
      if (!is_loop || function == nullptr) {
        warnings_.add("directive-ignored", control.where,
                      fmt::format("{} has no effect: no loop follows it", control.name));
        continue;
      }
      control.function = function->getNameAsString();
      control.subject_at = locate(token.getLocation());
      facts_.opencl_controls.push_back(std::move(control));
    }
  }

  void visit(const clang::Stmt* statement) {
    if (statement == nullptr) return;
    if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(statement)) note_label(*label);
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
      for (clang::Decl* decl : declarations->decls()) read_attributes(*decl);
    }
    for (const clang::Stmt* child : statement->children()) visit(child);
  }

  void read_attributes(clang::Decl& decl) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(&decl);
    for (const clang::Attr* attribute : decl.attrs()) {
      if (attribute->isInherited()) continue;
      OpenClControl control{
          .subject = variable != nullptr ? OpenClControl::Subject::Variable : OpenClControl::Subject::Function,
          .variable = variable != nullptr ? variable->getNameAsString() : "",
          .function = function_,
          .where = locate(attribute->getLocation())};
      const auto* annotation = llvm::dyn_cast<clang::AnnotateAttr>(attribute);
      if (const auto* size = llvm::dyn_cast<clang::ReqdWorkGroupSizeAttr>(attribute)) {
        control.name = "reqd_work_group_size";
        control.numbers = {size->getXDim(), size->getYDim(), size->getZDim()};
      } else if (llvm::isa<clang::OpenCLIntelReqdSubGroupSizeAttr>(attribute)) {
        warnings_.add("directive-ignored", control.where, "the attribute 'intel_reqd_sub_group_size' is not modelled");
      } else if (annotation != nullptr && annotation->getAnnotation().starts_with(kAnnotation)) {
        control.name = annotation->getAnnotation().substr(kAnnotation.size());
        for (const clang::Expr* argument : annotation->args()) control.numbers.push_back(value_of(*argument, control));
      }
      if (!control.name.empty()) facts_.opencl_controls.push_back(std::move(control));
    }
    // The code for an annotation would keep its variable in memory.
    decl.dropAttr<clang::AnnotateAttr>();
  }

  std::int64_t value_of(const clang::Expr& argument, const OpenClControl& control) {
    clang::Expr::EvalResult result;
    if (!argument.containsErrors() && argument.EvaluateAsInt(result, compiler_.getASTContext()))
      return result.Val.getInt().extOrTrunc(64).getSExtValue();
    fail(Error(ExitCode::BadSource, "bad-directive", control.where,
               fmt::format("the attribute {} needs a constant whole number", control.name)));
    return 0;
  }

  std::vector<OpenClControl> waiting_;  // for their loop
  std::string function_;
};

}  // namespace

// The pointer checks are warnings in the vendors' compilers, and old kernels rely on that.
std::string opencl_options(const CompileRequest& request) {
  return "-x cl --target=spir64 -Xclang -fpreserve-vec3-type -Wno-implicit-int -Wno-int-conversion "
         "-include opencl/fsim_opencl.h -cl-std=" +
         standard_for(request.standard, request.source);
}

std::unique_ptr<clang::ASTConsumer> make_opencl_reader(clang::CompilerInstance& compiler, SourceFacts& facts,
                                                       Warnings& warnings, std::optional<Error>& fault) {
  return std::make_unique<OpenClReader>(compiler, facts, warnings, fault);
}

}  // namespace fsim
