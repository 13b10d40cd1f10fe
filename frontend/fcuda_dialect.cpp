#include "frontend/fcuda_dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace fsim {
namespace {

bool belongs_to(const FcudaPragma& pragma, const Kernel& kernel) {
  const Location where = kernel.locate(kernel.position);
  return pragma.kernel.file == where.file && pragma.kernel.line == where.line;
}

class Dialect {
 public:
  Dialect(const std::vector<FcudaPragma>& pragmas, const std::vector<Marker>& markers, Symbols& symbols, Kernel& kernel,
          Warnings& warnings)
      : pragmas_(pragmas),
        markers_(markers),
        symbols_(symbols),
        kernel_(kernel),
        builder_(kernel),
        warnings_(warnings) {}

  void run() {
    for (const Marker& marker : markers_) {
      const FcudaPragma& pragma = pragmas_[marker.pragma];
      if (kernel_.fcuda.rank == 0) throw pragma.error("a kernel with FCUDA tasks needs '#pragma FCUDA GRID' before it");
      if (pragma.is_stream()) add_stream(marker);
    }
    wrap_regions(kernel_.body);
    for (const FcudaPragma& pragma : pragmas_) {
      if (!belongs_to(pragma, kernel_)) continue;
      if (pragma.directive == "portmerge") merge_port(pragma);
      if (pragma.directive == "sync" || pragma.directive == "blocks")
        unused(pragma, "this pragma has no effect, in FCUDA either");
    }
  }

 private:
  void unused(const FcudaPragma& pragma, const std::string& text) {
    warnings_.add("setting-unused", pragma.where, text);
  }

  void add_stream(const Marker& marker) {
    const FcudaPragma& pragma = pragmas_[marker.pragma];
    if (kernel_.fcuda.stream) throw pragma.error("a kernel can have only one stream");
    if (kernel_.arrays[marker.local].space != Space::Constant)
      throw pragma.error("'local' must be a __constant__ array");
    const Position position = symbols_.position(pragma.where);

    Array source{.name = pragma.word("pointer"),
                 .element = kernel_.arrays[marker.local].element,
                 .settable = true,
                 .position = position};
    if (const auto total = kernel_.constant(marker.sizes[1]); total && *total > 0) source.dims = {*total};
    kernel_.fcuda.stream = {pragma.word("name"), count_of(kernel_.arrays), marker.local,
                            marker.sizes[0],     marker.sizes[1],          position};
    kernel_.arrays.push_back(std::move(source));
  }

  void merge_port(const FcudaPragma& pragma) {
    const std::string name = pragma.word("remove_port_name");
    const auto array = std::ranges::find(kernel_.arrays, name, &Array::name);
    if (array == kernel_.arrays.end()) {
      unused(pragma, fmt::format("PORTMERGE has no effect: kernel '{}' has no pointer '{}'", kernel_.name, name));
    } else if (array->space == Space::Global) {
      array->port_id = pragma.number("port_id", 0);
    } else {
      unused(pragma, fmt::format("PORTMERGE of '{}' is for FCUDA's network-on-chip, which fsim does not model", name));
    }
  }

  static bool is_boundary(const Node& node) { return node.kind == Node::Kind::Fence && node.index != kNone; }

  void wrap_regions(Nodes& nodes) {
    for (auto begin = nodes.begin(); begin != nodes.end(); ++begin) {
      wrap_regions(begin->body);
      if (!is_boundary(*begin)) continue;
      const Marker& marker = markers_[begin->index];
      const FcudaPragma& opening = pragmas_[marker.pragma];
      const auto end = std::find_if(begin + 1, nodes.end(), is_boundary);
      const auto nested = [](const Node& node) {
        bool found = false;
        walk(node, [&](const Node& inner) { found = found || is_boundary(inner); });
        return found || leaves_loop(node);
      };
      if (end == nodes.end() || pragmas_[markers_[end->index].pragma].has("begin") ||
          std::any_of(begin + 1, end, nested)) {
        throw opening.error("every thread that enters a task must leave it at its end: no return, break or inner task");
      }
      Node task{.kind = Node::Kind::Task, .position = begin->position};
      std::move(begin + 1, end, std::back_inserter(task.body));
      task.index = add_task(opening, pragmas_[markers_[end->index].pragma], begin->position);
      if (opening.directive == "transfer") make_bursts(task, opening, marker);
      if (opening.word("disable") == "yes") disable(task);
      *begin = std::move(task);
      begin = nodes.erase(begin + 1, end + 1) - 1;
    }
  }

  // Variables that a task passes on are arrays, so leaving out its stores leaves out all its effects.
  void disable(Node& task) {
    Node never{Node::Kind::If, builder_.constant(kBool, 0), kNone, kernel_.sites++,
               task.position,  std::move(task.body)};
    task.body = {std::move(never)};
  }

  int add_task(const FcudaPragma& begin, const FcudaPragma& end, const Position& position) {
    for (const char* key : {"unroll", "mpart", "array_split"}) {
      if (begin.has(key) && begin.list(key) != end.list(key)) {
        unused(begin, fmt::format("FCUDA reads '{}' from the task's end line, which differs from this one", key));
      }
    }
    if (end.number("shape", 0) != 0) unused(end, "fsim does not model 'shape'");
    Fcuda& fcuda = kernel_.fcuda;
    if (fcuda.tasks.empty()) fcuda.slots = begin.number("cores", 1);
    if (begin.number("cores", fcuda.slots) != fcuda.slots)
      unused(begin, "FCUDA reads 'cores' only from the first task");
    const bool transfer = begin.directive == "transfer";
    fcuda.tasks.push_back({begin.word("name"), transfer, transfer ? 1 : end.number("unroll", 1), end.number("mpart", 1),
                           end.list("array_split"), position});
    return count_of(fcuda.tasks) - 1;
  }

  // The pragma, not the statement, says how much is copied. FCUDA has no guards in a transfer; fsim keeps a guarded
  // statement as it is, one element for each thread that passes, so that its bursts are clipped to the guard.
  void make_bursts(Node& task, const FcudaPragma& pragma, const Marker& marker) {
    std::vector<ValueId> stores;
    walk(task, [&](const Node& node) {
      if (node.kind == Node::Kind::Loop)
        throw pragma.error("a transfer holds assignments, not loops; put the loop around it");
      if (node.kind == Node::Kind::Op && kernel_.ops[node.value].code == Opcode::Store) stores.push_back(node.value);
    });
    if (stores.size() != marker.sizes.size()) {
      throw pragma.error(fmt::format("'pointer' lists {} copies, but the transfer assigns {} values",
                                     marker.sizes.size(), stores.size()));
    }
    Nodes body;
    std::vector<ValueId> replaced;
    for (int entry = 0; entry < count_of(stores); ++entry) check_statement(kernel_.ops[stores[entry]], pragma, entry);
    for (Node& node : task.body) {
      const auto entry = node.kind == Node::Kind::Op ? std::ranges::find(stores, node.value) : stores.end();
      if (entry == stores.end()) {
        if (node.kind != Node::Kind::Barrier) body.push_back(std::move(node));
      } else {
        replaced.push_back(kernel_.ops[*entry].operands[1]);
        add_burst(*entry, marker.sizes[entry - stores.begin()], body);
      }
    }
    std::erase_if(replaced, [&](ValueId load) { return is_used(load, body); });
    std::erase_if(body, [&](const Node& node) {
      return node.kind == Node::Kind::Op && llvm::is_contained(replaced, node.value);
    });
    task.body = std::move(body);
  }

  [[nodiscard]] bool is_used(ValueId value, const Nodes& nodes) const {
    bool used = false;
    walk(nodes, [&](const Node& node) {
      used = used || (node.kind == Node::Kind::Op && llvm::is_contained(kernel_.ops[node.value].operands, value));
    });
    return used;
  }

  void check_statement(const Op& store, const FcudaPragma& pragma, int entry) const {
    const Op& load = kernel_.ops[store.operands[1]];
    const bool writes = pragma.list("dir")[entry] == "1";
    const std::string pointer = pragma.list("pointer")[entry];
    if (load.code == Opcode::Load) {
      const Array& outside = kernel_.arrays[writes ? store.array : load.array];
      const Array& inside = kernel_.arrays[writes ? load.array : store.array];
      if (outside.space == Space::Global && outside.name == pointer && inside.space == Space::Shared) return;
    }
    throw Error(
        ExitCode::BadSource, "fcuda-pragma", kernel_.locate(store.position),
        fmt::format("by its pragma, this statement must copy {} '{}' {} a __shared__ array or a task's variable",
                    writes ? "to" : "from", pointer, writes ? "from" : "to"));
  }

  // One burst from where thread 0 of each row points, or only of the first row for an array of one dimension.
  void add_burst(ValueId statement, ValueId size, Nodes& body) {
    const Op store = kernel_.ops[statement];
    const Op load = kernel_.ops[store.operands[1]];
    const bool writes = kernel_.arrays[store.array].space == Space::Global;
    const Op& outside = writes ? store : load;
    const Op& inside = writes ? load : store;
    ValueId first = builder_.constant(kBool, 1);
    for (int dim = 0; dim < 3; ++dim) {
      if (dim > 0 && dim < count_of(kernel_.arrays[inside.array].dims)) continue;
      const ValueId index = builder_.leaf(Opcode::ThreadIndex, kInt32, dim);
      const ValueId zero = builder_.add(body, Opcode::Eq, kBool, {index, builder_.constant(kInt32, 0)}, store.position);
      first = builder_.add(body, Opcode::And, kBool, {first, zero}, store.position);
    }
    Node leaders{Node::Kind::If, first, kNone, kernel_.sites++, store.position};
    builder_.add(leaders.body, {.code = Opcode::Copy,
                                .type = store.type,
                                .operands = {outside.operands[0], inside.operands[0], size},
                                .literal = writes ? 1 : 0,
                                .array = outside.array,
                                .on_chip = inside.array,
                                .site = kernel_.sites,
                                .position = store.position});
    kernel_.sites += 2;
    body.push_back(std::move(leaders));
  }

  const std::vector<FcudaPragma>& pragmas_;
  const std::vector<Marker>& markers_;
  Symbols& symbols_;
  Kernel& kernel_;
  KernelBuilder builder_;
  Warnings& warnings_;
};

}  // namespace

void read_fcuda_launch(const std::vector<FcudaPragma>& pragmas, Symbols& symbols, Kernel& kernel) {
  Fcuda& fcuda = kernel.fcuda;
  for (const FcudaPragma& pragma : pragmas) {
    if (!belongs_to(pragma, kernel)) continue;
    if (pragma.directive == "grid") {
      fcuda.block = {pragma.number("x_dim", 1), pragma.number("y_dim", 1), pragma.number("z_dim", 1)};
      fcuda.rank = pragma.has("z_dim") ? 3 : 1 + static_cast<int>(pragma.has("y_dim"));
      fcuda.position = symbols.position(pragma.where);
    } else if (pragma.directive == "coreinfo") {
      fcuda.cores = pragma.number("num_cores", 1);
      fcuda.ping_pong = pragma.word("pipeline") == "yes";
    }
  }
}

void apply_fcuda_tasks(const std::vector<FcudaPragma>& pragmas, const std::vector<Marker>& markers, Symbols& symbols,
                       Kernel& kernel, Warnings& warnings) {
  Dialect(pragmas, markers, symbols, kernel, warnings).run();
}

}  // namespace fsim
