#include "frontend/hls_compile.h"

#include <fmt/format.h>
#include <llvm/IR/Constants.h>

#include "frontend/compile.h"
#include "frontend/hls_maths.h"
#include "frontend/hls_normalise.h"
#include "frontend/lower.h"
#include "model/rewrite.h"
#include "model/text.h"

namespace fsim {
namespace {

std::unique_ptr<llvm::Module> parse_all(const CompileRequest& request, llvm::LLVMContext& context, SourceFacts& facts,
                                        Warnings& warnings) {
  std::unique_ptr<llvm::Module> module = parse(request, context, facts, warnings);
  for (const std::string& source : request.more_sources) {
    CompileRequest other = request;
    other.source = source;
    if (other.kernel.find('<') != std::string::npos) other.kernel.clear();
    link(module, parse(other, context, facts, warnings), source);
  }
  link_built_maths(module, request, warnings);
  return module;
}

// Unless the config names it, the top function is the one that no other calls.
llvm::Function& choose_top(llvm::Module& module, const CompileRequest& request, const Symbols& symbols,
                           std::vector<std::string>& names) {
  if (llvm::GlobalVariable* requested = module.getNamedGlobal(kRequestedKernel))
    return *llvm::cast<llvm::Function>(requested->getInitializer()->stripPointerCasts());
  std::vector<llvm::Function*> matching;
  std::vector<std::string> roots;
  for (llvm::Function& function : module) {
    const llvm::DISubprogram* source = function.getSubprogram();
    if (function.isDeclaration() || source == nullptr || source->isArtificial() ||
        symbols.in_library(source->getFilename())) {
      continue;
    }
    names.push_back(source->getName().str());
    const bool named = request.kernel == names.back() || request.kernel == source_name(function.getName());
    if (request.kernel.empty() ? !function.use_empty() : !named) continue;
    matching.push_back(&function);
    roots.push_back(names.back());
  }
  if (matching.size() == 1 || (request.any_kernel && !matching.empty())) return *matching.back();
  if (names.empty())
    throw Error(ExitCode::BadSource, "no-kernel", {request.source},
                "there is no function here but main; a template needs its arguments, as in kernel: top<16>");
  throw Error(ExitCode::BadConfig, "unknown-kernel", request.kernel_setting,
              matching.empty() && !request.kernel.empty()
                  ? fmt::format("there is no function '{}'{}", request.kernel, suggest(request.kernel, names))
                  : fmt::format("choose the top function with the key 'kernel': {}",
                                fmt::join(roots.empty() ? names : roots, ", ")));
}

bool is_for_loop(const std::string& directive) {
  return directive == "pipeline" || directive == "unroll" || directive == "dataflow" || directive == "dependence" ||
         directive.starts_with("loop_");
}

// Replaces the markers by Task nodes for the calls, and by the kernel's directives.
class MarkerReader {
 public:
  MarkerReader(const std::vector<Marker>& markers, const std::vector<Hls::Call>& functions, const SourceFacts& facts,
               Symbols& symbols, Kernel& kernel, Warnings& warnings)
      : markers_(markers),
        functions_(functions),
        facts_(facts),
        symbols_(symbols),
        kernel_(kernel),
        warnings_(warnings) {}

  void read(Nodes& nodes, int call, int loop) {
    auto next = nodes.begin();
    Nodes made;
    while (next != nodes.end()) std::ranges::move(take(next, nodes.end(), call, loop), std::back_inserter(made));
    nodes = std::move(made);
  }

 private:
  // Up to the end of the call.
  Nodes take(Nodes::iterator& next, Nodes::iterator end, int call, int loop) {
    Nodes taken;
    while (next != end) {
      Node node = std::move(*next++);
      if (node.kind != Node::Kind::Fence) {
        if (node.kind == Node::Kind::Loop) {
          node.site = kernel_.sites++;
          loops_read_[call].push_back(node.index);
        }
        read(node.body, call, node.kind == Node::Kind::Loop ? node.index : loop);
        taken.push_back(std::move(node));
        continue;
      }
      const Marker& marker = markers_[node.index];
      if (marker.kind == Marker::Kind::Leave) break;
      if (marker.kind == Marker::Kind::Pragma) {
        add_directive(marker, call, loop);
        continue;
      }
      const int callee = count_of(kernel_.hls.calls);
      kernel_.hls.calls.push_back(functions_[marker.pragma]);
      taken.push_back({.kind = Node::Kind::Task,
                       .index = callee,
                       .position = functions_[marker.pragma].position,
                       .body = take(next, end, callee, kNone)});
    }
    return taken;
  }

  // The loop that the source has around a pragma, whose marker is in `around`. They differ in a branch that leaves the
  // loop, which the compiler puts after it. Gives nothing if the compiler has found the loop to be none.
  std::optional<int> loop_of(const HlsPragma& pragma, int call, int around) {
    const auto is_at = [&](int loop, const Location& place) {
      const Location where = kernel_.locate(kernel_.loops[loop].position);
      return std::tie(where.file, where.line, where.column) == std::tie(place.file, place.line, place.column);
    };
    const auto is_around = [&](const Location& place) { return is_at(around, place); };
    if (pragma.loops.empty()) return around;
    // A loop that a goto makes has no place among them.
    if (around != kNone && (is_around(pragma.loops.back()) || llvm::none_of(pragma.loops, is_around))) return around;
    for (const int loop : llvm::reverse(loops_read_[call])) {
      if (is_at(loop, pragma.loops.back())) return loop;
    }
    return std::nullopt;
  }

  void add_directive(const Marker& marker, int call, int loop) {
    const HlsPragma& pragma = facts_.hls_pragmas[marker.pragma];
    Directive directive = pragma.directive;
    for (int index = 0; index < count_of(pragma.number_keys); ++index) {
      const auto value = kernel_.constant(marker.sizes[index + 1]);
      if (!value) {
        throw Error(ExitCode::BadSource, "bad-directive", pragma.where,
                    fmt::format("'{}' of {} must be a constant", pragma.number_keys[index], directive.name));
      }
      directive.numbers[pragma.number_keys[index]] = *value;
    }
    directive.array = marker.local;
    directive.offset = marker.offset;
    const std::optional<int> own_loop = loop_of(pragma, call, loop);
    if (!own_loop && is_for_loop(directive.name)) {
      warnings_.add("directive-ignored", pragma.where,
                    fmt::format("{} has no effect, since its loop never repeats", directive.name));
      return;
    }
    directive.loop = own_loop.value_or(loop);
    directive.call = call;
    directive.position = symbols_.position(pragma.where);
    for (Directive& one : for_each_field(std::move(directive), kernel_.constant(marker.sizes[0]).value_or(0)))
      kernel_.hls.directives.push_back(std::move(one));
  }

  // A directive on a struct of `bytes`, or on an array of them, is one on each of its fields.
  [[nodiscard]] std::vector<Directive> for_each_field(Directive directive, std::int64_t bytes) const {
    if (directive.array == kNone || directive.name == "dependence") return {directive};
    const Array& array = kernel_.arrays[directive.array];
    const std::int64_t first = floor_mod(directive.offset, array.element.bytes);
    std::vector<Member> fields = array.members;
    std::erase_if(fields, [&](const Member& field) { return field.offset < first || field.offset >= first + bytes; });
    if (fields.empty() || (fields.size() == 1 && (bytes != array.element.bytes || fields[0].dims.empty())))
      return {directive};
    // A pointer to a row counts dimensions from that row, whatever dimensions a field adds.
    const int outer = array.dims.empty() ? 1 + count_of(array.row_dims) : count_of(array.dims);
    const int skipped = directive.rank == 0 ? 0 : outer - directive.rank;
    if (const std::int64_t dim = directive.number("dim").value_or(1); dim > 0 && skipped > 0)
      directive.numbers["dim"] = dim + skipped;
    directive.rank = 0;
    std::vector<Directive> all;
    all.reserve(fields.size());
    for (const Member& field : fields) all.emplace_back(directive).offset = field.offset;
    return all;
  }

  const std::vector<Marker>& markers_;
  const std::vector<Hls::Call>& functions_;
  const SourceFacts& facts_;
  Symbols& symbols_;
  Kernel& kernel_;
  Warnings& warnings_;
  std::map<int, std::vector<int>> loops_read_;  // by call
};

}  // namespace

void lower_hls(llvm::Function& top, SourceFacts& facts, Symbols& symbols, Kernel& kernel, Warnings& warnings) {
  kernel.hls.calls.push_back({top.getSubprogram()->getName().str(), symbols.position(*top.getSubprogram())});
  const std::vector<Hls::Call> functions = normalise_hls(top, facts, symbols);
  const std::vector<Marker> markers = lower(top, facts, symbols, kernel);
  MarkerReader(markers, functions, facts, symbols, kernel, warnings).read(kernel.body, 0, kNone);
}

Compiled compile_hls(const CompileRequest& request, Warnings& warnings) {
  llvm::LLVMContext context;
  SourceFacts facts;
  const std::unique_ptr<llvm::Module> module = parse_all(request, context, facts, warnings);
  Compiled compiled{.source_hashes = facts.hashes};
  Kernel& kernel = compiled.kernel;
  Symbols symbols(kernel, normal_file_name(request.headers.string()));
  llvm::Function& top = choose_top(*module, request, symbols, compiled.kernel_names);
  symbols.read_hls_signature(top, facts);
  lower_hls(top, facts, symbols, kernel, warnings);
  remove_dead_code(kernel);
  return compiled;
}

}  // namespace fsim
