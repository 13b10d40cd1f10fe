// The part of parse.h that deals with several sources.
#include <fmt/format.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Linker/Linker.h>

#include "frontend/parse.h"
#include "model/text.h"

namespace fsim {
namespace {

// A kernel is first compiled in the quickest way. FCUDA takes plain functions and variables as the kernel's, which CUDA
// does not.
std::unique_ptr<llvm::Module> parse_leniently(const CompileRequest& request, llvm::LLVMContext& context,
                                              SourceFacts& facts, Warnings& warnings) {
  const SourceFacts before = facts;
  try {
    return parse(request, context, facts, warnings, Side::LeanKernel);
  } catch (const Error& error) {
    if (error.first().id != "compile") throw;
  }
  const bool has_pragmas = facts.pragmas.size() > before.pragmas.size();
  facts = before;
  return parse(request, context, facts, warnings, has_pragmas ? Side::FcudaKernel : Side::Kernel);
}

// The template that the config names need be in only one of the sources. The others may still define what it calls.
std::unique_ptr<llvm::Module> parse_unit(CompileRequest request, Side side, llvm::LLVMContext& context,
                                         SourceFacts& facts, Warnings& warnings, std::vector<Error>& without_kernel) {
  if (side == Side::Kernel) {
    const SourceFacts before = facts;
    try {
      return parse_leniently(request, context, facts, warnings);
    } catch (const Error& error) {
      if (error.first().id != "unknown-kernel") throw;
      without_kernel.push_back(error);
    }
    facts = before;
  }
  request.kernel.clear();
  return side == Side::Kernel ? parse_leniently(request, context, facts, warnings)
                              : parse(request, context, facts, warnings, side);
}

}  // namespace

bool is_cuda_source(const std::string& name) {
  return lower_case(name).ends_with(".cu") || lower_case(name).ends_with(".cuh");
}

std::string device_symbol(int unit, llvm::StringRef name) { return fmt::format("{}:{}", unit, name.str()); }

std::vector<Unit> parse_units(const CompileRequest& request, Side side, llvm::LLVMContext& context, SourceFacts& facts,
                              Warnings& warnings) {
  std::vector<std::string> sources{request.source};
  sources.insert(sources.end(), request.more_sources.begin(), request.more_sources.end());
  std::vector<Unit> units;
  std::vector<Diagnostic> faults;
  std::vector<Error> without_kernel;
  for (int number = 0; number < count_of(sources); ++number) {
    if (side != Side::Host && !is_cuda_source(sources[number])) continue;
    CompileRequest one = request;
    one.source = sources[number];
    try {
      units.push_back({number, one.source, parse_unit(one, side, context, facts, warnings, without_kernel)});
    } catch (const Error& error) {
      if (error.code() != ExitCode::BadSource) throw;
      faults.insert(faults.end(), error.all().begin(), error.all().end());
    }
  }
  if (faults.empty() && !units.empty() && without_kernel.size() == units.size()) throw Error(without_kernel.back());
  if (faults.empty()) return units;
  faults.insert(faults.end(), facts.refusals.begin(), facts.refusals.end());
  throw Error(ExitCode::BadSource, one_for_each_line(std::move(faults)));
}

void link(std::unique_ptr<llvm::Module>& whole, std::unique_ptr<llvm::Module> part, const std::string& source,
          unsigned flags) {
  if (!whole) {
    whole = std::move(part);
    return;
  }
  std::string fault;
  whole->getContext().setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo* info, void* text) {
        llvm::raw_string_ostream stream(*static_cast<std::string*>(text));
        llvm::DiagnosticPrinterRawOStream printer(stream);
        info->print(printer);
      },
      &fault);
  const bool failed = llvm::Linker::linkModules(*whole, std::move(part), flags);
  whole->getContext().setDiagnosticHandlerCallBack(nullptr);
  if (failed) throw Error(ExitCode::BadSource, "compile", {source}, fault);
}

}  // namespace fsim
