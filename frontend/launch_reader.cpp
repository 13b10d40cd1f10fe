#include "frontend/launch_reader.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>

namespace fsim {
namespace {

class IncludeJoiner : public clang::PPCallbacks {
 public:
  IncludeJoiner(clang::SourceManager& sources, std::function<void(llvm::StringRef, llvm::StringRef)> changed)
      : sources_(sources), changed_(std::move(changed)) {}

  void InclusionDirective(clang::SourceLocation /*place*/, const clang::Token& /*keyword*/, llvm::StringRef /*name*/,
                          bool /*angled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                          const clang::Module* /*module*/, bool /*imported*/,
                          clang::SrcMgr::CharacteristicKind kind) override {
    if (!file || kind != clang::SrcMgr::C_User || sources_.hasFileInfo(*file)) return;
    const auto own = sources_.getFileManager().getBufferForFile(*file);
    if (!own) return;
    const std::string joined = join_chevrons((*own)->getBuffer().str());
    if (joined == (*own)->getBuffer()) return;
    changed_(file->getName(), (*own)->getBuffer());
    sources_.overrideFileContents(*file, llvm::MemoryBuffer::getMemBufferCopy(joined, file->getName()));
  }

 private:
  clang::SourceManager& sources_;
  std::function<void(llvm::StringRef, llvm::StringRef)> changed_;
};

}  // namespace

std::string join_chevrons(std::string text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CUDA = language.LineComment = language.RawStringLiterals = 1;
  const std::string source = text;
  clang::Lexer lexer({}, language, source.data(), source.data(), source.data() + source.size());
  std::array<clang::Token, 3> latest{};  // the newest is last
  std::size_t previous_end = 0;
  bool in_launch = false;
  for (bool ended = false; !ended;) {
    latest = {latest[1], latest[2], {}};
    ended = lexer.LexFromRawLexer(latest[2]);
    const std::size_t end = lexer.getBufferLocation() - source.data();
    // `operator<< <T>` names an instance of a template.
    const bool opens = latest[1].is(clang::tok::lessless) && latest[2].is(clang::tok::less) &&
                       (latest[0].isNot(clang::tok::raw_identifier) || latest[0].getRawIdentifier() != "operator");
    const bool closes = in_launch && latest[1].is(clang::tok::greatergreater) && latest[2].is(clang::tok::greater);
    if (opens || closes) std::rotate(&text[previous_end], &text[end - 1], &text[end]);
    if (opens || latest[2].is(clang::tok::lesslessless)) in_launch = true;
    if (latest[2].isOneOf(clang::tok::semi, clang::tok::greatergreatergreater)) in_launch = false;
    previous_end = end;
  }
  return text;
}

std::unique_ptr<clang::PPCallbacks> join_included_chevrons(
    clang::SourceManager& sources, std::function<void(llvm::StringRef, llvm::StringRef)> changed) {
  return std::make_unique<IncludeJoiner>(sources, std::move(changed));
}

}  // namespace fsim
