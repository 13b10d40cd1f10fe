#include "frontend/parse.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include "frontend/hls_reader.h"
#include "frontend/launch_reader.h"
#include "frontend/opencl_reader.h"
#include "frontend/refusal_reader.h"
#include "frontend/source_reader.h"
#include "frontend/standards.h"
#include "model/text.h"

namespace fsim {
namespace {

// The file name under which the line that instantiates a requested template is compiled.
constexpr const char* kRequestFile = "<kernel>";

// The user's macros are defined after fsim's header, so that -DT=float cannot break it.
constexpr const char* kDefinesFile = "/<command line>";

std::string define_directives(const std::vector<std::string>& defines) {
  std::string text;
  for (const llvm::StringRef define : defines) {
    const auto [name, value] = define.split('=');
    text += fmt::format("#define {} {}\n", name.str(), define.contains('=') ? value.str() : "1");
  }
  return text;
}

std::string sha256(llvm::StringRef bytes) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), /*LowerCase=*/true);
}

// As with any compiler, a source's own #define wins over -D. The figures would then pass for those of the other value.
class RedefinitionWatcher : public clang::PPCallbacks {
 public:
  RedefinitionWatcher(clang::Preprocessor& preprocessor, Warnings& warnings)
      : preprocessor_(preprocessor), warnings_(warnings) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const auto* given = llvm::dyn_cast_or_null<clang::DefMacroDirective>(directive->getPrevious());
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    if (given == nullptr || sources.getFilename(given->getLocation()) != kDefinesFile ||
        sources.getFilename(name.getLocation()) == kDefinesFile || sources.isInSystemHeader(name.getLocation()) ||
        directive->getMacroInfo()->isIdenticalTo(*given->getInfo(), preprocessor_, /*Syntactically=*/true))
      return;
    const clang::PresumedLoc place = sources.getPresumedLoc(name.getLocation());
    warnings_.add("setting-unused", {normal_file_name(place.getFilename()), static_cast<int>(place.getLine())},
                  fmt::format("this replaces the value that -D or 'define' gives {0}; put #ifndef {0} around it",
                              name.getIdentifierInfo()->getName().str()));
  }

 private:
  clang::Preprocessor& preprocessor_;
  Warnings& warnings_;
};

class ParseAction : public clang::EmitLLVMOnlyAction {
 public:
  ParseAction(llvm::LLVMContext& context, const CompileRequest& request, Side side, SourceFacts& facts,
              Warnings& warnings, ErrorCollector& collector)
      : EmitLLVMOnlyAction(&context),
        request_(request),
        side_(side),
        facts_(facts),
        warnings_(warnings),
        collector_(collector) {}

  std::optional<Error> fault;

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<RedefinitionWatcher>(compiler.getPreprocessor(), warnings_));
    if (request_.language == Language::Cuda) {
      compiler.getPreprocessor().addPPCallbacks(collector_.watch_includes(compiler.getSourceManager()));
      compiler.getPreprocessor().addPPCallbacks(
          join_included_chevrons(compiler.getSourceManager(), [this](llvm::StringRef name, llvm::StringRef text) {
            facts_.hashes.emplace(normal_file_name(name), sha256(text));
          }));
    }
    // The reader goes first: code generation frees the syntax tree.
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(request_.language == Language::OpenCl ? make_opencl_reader(compiler, facts_, warnings_, fault)
                        : request_.language == Language::Hls
                            ? make_hls_reader(compiler, request_.kernel, facts_, warnings_, fault)
                            : make_source_reader(compiler, side_, facts_, warnings_, fault));
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

 private:
  const CompileRequest& request_;
  Side side_;
  SourceFacts& facts_;
  Warnings& warnings_;
  ErrorCollector& collector_;
};

bool is_c(const CompileRequest& request) { return request.source.ends_with(".c"); }

std::string cuda_options(const CompileRequest& request, Side side) {
  std::string standard = standard_for(request.standard, request.source);
  // fsim's headers need C++11, which takes nearly all older code.
  if (standard.ends_with("++98") || standard.ends_with("++03")) standard = "c++11";
  // As nvcc's host compiler has them, standards come with GNU's extensions.
  if (standard.starts_with("c")) standard.replace(0, 1, "gnu");
  std::string options = "-Wno-everything -fno-strict-return -U_FORTIFY_SOURCE -std=" + standard;
  // The special functions of C++17 take a third of the time of a small run.
  if (side == Side::LeanKernel) options += " -D_GLIBCXX_BITS_SPECFUN_H";
  if (side != Side::Host) options += " -fno-strict-float-cast-overflow";
  if (side == Side::Host) {
    options +=
        " -fPIC -fno-stack-protector -fno-delete-null-pointer-checks -ftrivial-auto-var-init=zero "
        "-Xclang -debug-info-kind=line-tables-only";
  }
  if (!is_cuda_source(request.source)) return options + (is_c(request) ? " -x c -fcommon -fgnu89-inline" : " -x c++");
  // --cuda-path keeps Clang from finding an installed toolkit, which would change the code that it makes. Only with a
  // GPU binary, even an empty one, does it say which kernel each stub launches.
  return options +
         " -x cuda -nocudainc -nocudalib --cuda-path=/nonexistent --cuda-gpu-arch=sm_70 -Xclang "
         "-target-sdk-version=12.0 "
         "-include fsim_cuda.h " +
         (side == Side::Host ? "--cuda-host-only -Xclang -fcuda-include-gpubinary -Xclang /dev/null"
                             : "--cuda-device-only --cuda-feature=+ptx80");
}

std::string language_options(const CompileRequest& request, Side side) {
  if (request.language == Language::Cuda) return cuda_options(request, side);
  if (request.language == Language::OpenCl) return opencl_options(request);
  const std::string dialect = is_c(request)
                                  ? "-x c -Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion "
                                    "-Wno-incompatible-pointer-types -fgnu89-inline"
                                  : "-x c++ -fno-threadsafe-statics -Xclang -fignore-exceptions";
  return dialect + " -std=" + standard_for(request.standard, request.source) +
         " -include fsim_hls.h -U_FORTIFY_SOURCE -D__NO_INLINE__ -fsigned-char -fno-math-errno "
         "-fno-stack-protector";
}

std::vector<std::string> command_line(const CompileRequest& request, Side side, bool fcuda) {
  // -O2 without passes gives IR that is free of `optnone` and of "do not unroll" tags that the user never wrote.
  std::vector<std::string> words = split(
      "clang++ -fsyntax-only -O2 -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers "
      "-Xclang -debug-info-kind=standalone -Xclang -dwarf-version=5 -fdebug-compilation-dir=. "
      "-fno-discard-value-names "
      "-fmerge-all-constants -fno-finite-loops -fwrapv -fno-strict-aliasing -ffp-contract=off "
      "-fno-caret-diagnostics "
      "-w -Wno-register -Wno-c++11-narrowing -ferror-limit=500 " +
          language_options(request, side),
      ' ');
  const std::filesystem::path headers = request.language == Language::Hls ? request.headers / "hls" : request.headers;
  words.insert(words.end(), {"-resource-dir", FSIM_CLANG_RESOURCE_DIR, "-isystem", headers.string()});
  for (const std::string& folder : request.include_dirs) words.push_back("-I" + folder);
  words.insert(words.end(), {"-include", kDefinesFile, fmt::format("-fbracket-depth={}", request.most_nesting)});
  if (fcuda) {
    // FCUDA projects keep the kernel in a folder below its headers.
    const auto parent = std::filesystem::path(request.source).parent_path() / "..";
    words.push_back("-iquote" + parent.lexically_normal().string());
  }
  words.push_back(request.source);
  return words;
}

[[noreturn]] void report(const std::vector<Diagnostic>& errors, const CompileRequest& request) {
  if (errors.empty()) throw Error(ExitCode::BadSource, "compile", {request.source}, "the source does not compile");
  if (errors.front().where.file == kRequestFile) {
    throw Error(ExitCode::BadConfig, "unknown-kernel", request.kernel_setting,
                fmt::format("kernel '{}' cannot be made: {}", request.kernel, errors.front().text));
  }
  if (errors.front().text.starts_with("bracket nesting level exceeded")) {
    throw Error(ExitCode::Limit, "nesting-limit", errors.front().where,
                fmt::format("brackets are nested more than {} deep; limits.nesting allows more", request.most_nesting));
  }
  // An error without a place is about a compiler option.
  throw Error(errors.front().where.line == 0 ? ExitCode::BadConfig : ExitCode::BadSource, errors);
}

void hash_headers(const clang::SourceManager& sources, SourceFacts& facts) {
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    if (!entry.isFile() || entry.getFile().getFileCharacteristic() != clang::SrcMgr::C_User) continue;
    const clang::SrcMgr::ContentCache& content = entry.getFile().getContentCache();
    const auto bytes = content.getBufferDataIfLoaded();
    if (content.OrigEntry && bytes && entry.getFile().getName() != kDefinesFile)
      facts.hashes.emplace(normal_file_name(entry.getFile().getName()), sha256(*bytes));
  }
}

}  // namespace

std::string normal_file_name(llvm::StringRef name) {
  return std::filesystem::path(name.str()).lexically_normal().string();
}

std::unique_ptr<llvm::Module> parse(const CompileRequest& request, llvm::LLVMContext& context, SourceFacts& facts,
                                    Warnings& warnings, Side side) {
  const auto file = llvm::MemoryBuffer::getFile(request.source);
  if (!file) throw Error(ExitCode::BadConfig, "cannot-read", {request.source}, file.getError().message());
  std::string text = (*file)->getBuffer().str();
  std::map<std::string, std::string> edited = request.edited_sources;
  if (auto own = edited.extract(normal_file_name(request.source))) text = own.mapped();
  facts.hashes[normal_file_name(request.source)] = sha256(text);
  if (is_cuda_source(request.source)) text = join_chevrons(std::move(text));
  if (request.kernel.find('<') != std::string::npos) {
    text += fmt::format("\n\n#line 1 \"{}\"\n{} void* {} = (void*)&{};\n", kRequestFile,
                        request.language == Language::Cuda ? "__device__" : "", kRequestedKernel, request.kernel);
  }

  const std::vector<std::string> words =
      command_line(request, side, llvm::StringRef(text).contains_insensitive("fcuda"));
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());
  ErrorCollector collector(request.language == Language::Cuda);
  const auto options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(
      arguments, {.Diags = clang::CompilerInstance::createDiagnostics(options.get(), &collector, false)});
  if (!invocation || collector.has_errors()) report(collector.errors(), request);
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getFrontendOpts().SkipFunctionBodies = side != Side::Host;
  invocation->getPreprocessorOpts().addRemappedFile(
      request.source, llvm::MemoryBuffer::getMemBufferCopy(text, request.source).release());

  invocation->getPreprocessorOpts().addRemappedFile(
      kDefinesFile, llvm::MemoryBuffer::getMemBufferCopy(define_directives(request.defines)).release());
  for (const auto& [header, content] : edited)
    invocation->getPreprocessorOpts().addRemappedFile(header,
                                                      llvm::MemoryBuffer::getMemBufferCopy(content, header).release());

  clang::CompilerInstance compiler;
  compiler.setInvocation(std::move(invocation));
  compiler.createDiagnostics(&collector, false);
  ParseAction action(context, request, side, facts, warnings, collector);
  compiler.ExecuteAction(action);
  if (action.fault) throw Error(*action.fault);
  std::unique_ptr<llvm::Module> module = action.takeModule();
  if (!module || collector.has_errors()) report(collector.errors(), request);
  hash_headers(compiler.getSourceManager(), facts);
  return module;
}

}  // namespace fsim
