#include "frontend/base_reader.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Pragma.h>

#include <cctype>
#include <map>

namespace fsim {
namespace {

namespace tok = clang::tok;

class CallbackHandler : public clang::PragmaHandler {
 public:
  using Callback = std::function<void(const std::vector<clang::Token>&, clang::SourceLocation)>;
  CallbackHandler(llvm::StringRef name, Callback callback) : PragmaHandler(name), callback_(std::move(callback)) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token& token) override {
    const bool named = !getName().empty();
    const auto advance = [&] { named ? preprocessor.LexUnexpandedToken(token) : preprocessor.Lex(token); };
    if (named) advance();
    std::vector<clang::Token> tokens;
    for (; token.isNot(tok::eod); advance()) tokens.push_back(token);
    callback_(tokens, introducer.Loc);
  }

 private:
  Callback callback_;
};

}  // namespace

Location location_of(const clang::SourceManager& sources, clang::SourceLocation place) {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(sources.getExpansionLoc(place));
  if (presumed.isInvalid()) return {};
  return {normal_file_name(presumed.getFilename()), static_cast<int>(presumed.getLine()),
          static_cast<int>(presumed.getColumn())};
}

void BaseReader::fail(const Error& error) {
  if (!fault_) fault_ = error;
}

void BaseReader::on_pragma(llvm::StringRef name,
                           const std::function<void(const Tokens&, clang::SourceLocation)>& read) {
  preprocessor_.AddPragmaHandler(new CallbackHandler(name, [this, read](const Tokens& tokens, auto place) {
    try {
      read(tokens, place);
    } catch (const Error& error) {
      fail(error);
    }
  }));
}

BaseReader::Words BaseReader::spell(const Tokens& tokens) const {
  Words words;
  for (const clang::Token& token : tokens) words.push_back(preprocessor_.getSpelling(token));
  return words;
}

void BaseReader::append(Tokens& tokens, const Words& words, clang::SourceLocation place) const {
  static const std::map<std::string, tok::TokenKind> punctuation = {
      {"(", tok::l_paren}, {")", tok::r_paren}, {",", tok::comma}, {";", tok::semi}};
  for (const std::string& word : words) {
    clang::Token& token = tokens.emplace_back();
    token.startToken();
    token.setLocation(place);
    if (punctuation.contains(word)) {
      token.setKind(punctuation.at(word));
    } else if (std::isdigit(static_cast<unsigned char>(word[0])) != 0) {
      token.setKind(tok::numeric_constant);
      preprocessor_.CreateString(word, token, place, place);
    } else {
      token.setKind(tok::identifier);
      token.setIdentifierInfo(preprocessor_.getIdentifierInfo(word));
    }
  }
}

void BaseReader::inject(Tokens tokens) {
  if (tokens.empty()) return;
  preprocessor_.EnterTokenStream(injected_.emplace_back(std::move(tokens)), /*DisableMacroExpansion=*/false,
                                 /*IsReinject=*/false);
}

void BaseReader::note_label(const clang::LabelStmt& label) {
  const clang::Stmt* loop = label.getSubStmt();
  if (const auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(loop)) loop = attributed->getSubStmt();
  const Location where = locate(loop->getBeginLoc());
  facts_.loop_labels[{where.file, where.line, where.column}] = label.getName();
}

void BaseReader::visit_functions(clang::Decl& decl, const std::function<void(clang::FunctionDecl&)>& visit) const {
  if (sources_.isInSystemHeader(decl.getLocation())) return;
  if (clang::FunctionDecl* function = decl.getAsFunction()) {
    visit(*function);
  } else if (const auto* pattern = llvm::dyn_cast<clang::ClassTemplateDecl>(&decl)) {
    visit_functions(*pattern->getTemplatedDecl(), visit);
  } else if (const auto* scope = llvm::dyn_cast<clang::DeclContext>(&decl)) {
    for (clang::Decl* member : scope->decls()) visit_functions(*member, visit);
  }
}

}  // namespace fsim
