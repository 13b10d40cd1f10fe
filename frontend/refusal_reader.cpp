#include "frontend/refusal_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "frontend/base_reader.h"
#include "model/text.h"

namespace fsim {
namespace {

struct Library {
  const char* name;
  const char* headers;      // how their paths begin
  const char* identifiers;  // how they begin
};

constexpr std::array<Library, 14> kLibraries{{
    {"Thrust", "thrust/", "thrust"},
    {"CUB", "cub/", "cub"},
    {"cuBLAS", "cublas", "cublas CUBLAS_"},
    {"cuFFT", "cufft", "cufft CUFFT_"},
    {"cuRAND", "curand", "curand CURAND_"},
    {"cuSPARSE", "cusparse", "cusparse CUSPARSE_"},
    {"cuSOLVER", "cusolver", "cusolver CUSOLVER_"},
    {"cuDNN", "cudnn", "cudnn CUDNN_"},
    {"NCCL", "nccl", "nccl"},
    {"NPP", "npp", "npp Npp"},
    {"NVRTC", "nvrtc", "nvrtc"},
    {"tensor cores (WMMA)", "mma.h", "nvcuda wmma"},
    {"libcu++", "cuda/ cuda_pipeline", "cuda"},
    {"graphics interoperation", "cuda_gl_interop", "cudaGL cudaGraphics"},
}};

const Library* library_of_header(llvm::StringRef path) {
  const auto* found = std::ranges::find_if(kLibraries, [&](const Library& library) {
    return std::ranges::any_of(split(library.headers, ' '),
                               [&](const std::string& start) { return path.starts_with(start); });
  });
  return found == kLibraries.end() ? nullptr : found;
}

// A short beginning, such as `cub`, must be the whole name.
const Library* library_of_name(llvm::StringRef name) {
  const auto* found = std::ranges::find_if(kLibraries, [&](const Library& library) {
    return std::ranges::any_of(split(library.identifiers, ' '), [&](const std::string& start) {
      return start == "cub" || start == "cuda" ? name == start : name.starts_with(start);
    });
  });
  return found == kLibraries.end() ? nullptr : found;
}

// What fsim lacks, if that is the cause of the error; and whether that is certain without an #include to show it.
std::pair<std::string, bool> missing_feature(llvm::StringRef text) {
  if (text.contains("__cudaPushCallConfiguration") || text.contains("to __global__ function"))
    return {"cannot model dynamic parallelism, a kernel that launches another", true};
  const bool unknown = text.contains("undeclared identifier") || text.starts_with("unknown type name") ||
                       text.starts_with("no template named");
  const llvm::StringRef name = text.split('\'').second.split('\'').first;
  if (!unknown) return {};
  if (const Library* library = library_of_name(name))
    return {fmt::format("cannot model {}, which '{}' is part of", library->name, name.str()),
            name.starts_with("cudaG")};
  for (const llvm::StringRef start : {"cuda", "cu", "CU", "surf1", "surf2", "surf3", "tex1", "tex2", "tex3"}) {
    const bool follows =
        name.size() > start.size() && (start == "CU" ? std::islower(name[2]) : std::isupper(name[start.size()])) != 0;
    if (name.starts_with(start) && follows)
      return {fmt::format("does not provide '{}'{}", name.str(), text.substr(text.find("; did you mean")).str()), true};
  }
  return {};
}

class IncludeWatcher : public clang::PPCallbacks {
 public:
  IncludeWatcher(const clang::SourceManager& sources, std::vector<Diagnostic>& found)
      : sources_(sources), found_(found) {}

  bool FileNotFound(llvm::StringRef name) override { return library_of_header(name) != nullptr; }

  void InclusionDirective(clang::SourceLocation place, const clang::Token& /*keyword*/, llvm::StringRef name,
                          bool /*angled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                          const clang::Module* /*module*/, bool /*imported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    const Library* library = file ? nullptr : library_of_header(name);
    if (library == nullptr) return;
    found_.push_back({"unsupported", Severity::Error, location_of(sources_, place),
                      fmt::format("fsim cannot model {}, which <{}> is part of", library->name, name.str())});
  }

 private:
  const clang::SourceManager& sources_;
  std::vector<Diagnostic>& found_;
};

}  // namespace

void ErrorCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) {
  DiagnosticConsumer::HandleDiagnostic(level, info);
  const bool is_note = level == clang::DiagnosticsEngine::Note && !errors_.empty();
  if (level < clang::DiagnosticsEngine::Error && !is_note) return;
  llvm::SmallString<128> text;
  info.FormatDiagnostic(text);
  const bool located = info.hasSourceManager() && info.getLocation().isValid();
  const Location where = located ? location_of(info.getSourceManager(), info.getLocation()) : Location{};
  const bool in_library =
      located && info.getSourceManager().isInSystemHeader(info.getSourceManager().getExpansionLoc(info.getLocation()));
  if (!is_note) {
    errors_.push_back({"compile", Severity::Error, where, text.str().str()});
    if (!is_cuda_ && text.starts_with("'cuda") && text.ends_with("file not found"))
      errors_.back().text += "; a CUDA program needs a source whose name ends in .cu";
    in_library_ = in_library;
    return;
  }
  Diagnostic& error = errors_.back();
  if (in_library_ && located && !in_library) std::tie(error.where, in_library_) = std::pair{where, false};
  // Clang gives the reason why a function on the other side does not match only in a note.
  const llvm::StringRef reason = text.str().split("not viable: ").second;
  if (reason.starts_with("call to __") && !llvm::StringRef(error.text).contains(": call to __"))
    error.text += ": " + reason.str();
}

std::unique_ptr<clang::PPCallbacks> ErrorCollector::watch_includes(const clang::SourceManager& sources) {
  return std::make_unique<IncludeWatcher>(sources, includes_);
}

std::vector<Diagnostic> ErrorCollector::errors() const {
  constexpr std::size_t kMostErrors = 10;
  constexpr int kMostUses = 5;
  std::vector<Diagnostic> refusals = includes_;
  std::map<std::string, int> uses;
  for (const Diagnostic& error : is_cuda_ ? errors_ : std::vector<Diagnostic>{}) {
    const auto [feature, certain] = missing_feature(error.text);
    if (feature.empty() || (!certain && includes_.empty())) continue;
    if (!refusals.empty() && refusals.back().where.line == error.where.line) continue;
    if (++uses[feature.substr(0, feature.find_first_of(",;"))] <= kMostUses)
      refusals.push_back({"unsupported", Severity::Error, error.where, "fsim " + feature});
  }
  if (!uses.empty()) return refusals;
  refusals.insert(refusals.end(), errors_.begin(), errors_.begin() + std::min(errors_.size(), kMostErrors));
  return refusals;
}

}  // namespace fsim
