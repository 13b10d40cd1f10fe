#include "frontend/opencl_controls.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/text.h"

namespace fsim {
namespace {

using Control = OpenClControl;
constexpr int kMostCores = 1024;
constexpr int kMostFactor = 1 << 16;

Error bad(const Control& control, const std::string& text) {
  return {ExitCode::BadSource, "bad-directive", control.where, fmt::format("{} {}", control.name, text)};
}

int within(const Control& control, std::int64_t value, int least, int most) {
  if (value >= least && value <= most) return static_cast<int>(value);
  throw bad(control, fmt::format("must be from {} to {}, but is {}", least, most, value));
}

int number_of(const Control& control, int least, int most) {
  if (control.numbers.size() != 1) throw bad(control, "takes one number");
  return within(control, control.numbers[0], least, most);
}

int power_of_two(const Control& control, int most) {
  const int value = number_of(control, 1, most);
  if (!std::has_single_bit(static_cast<unsigned>(value)))
    throw bad(control, fmt::format("must be a power of two, but is {}", value));
  return value;
}

Dim3 sizes_of(const Control& control) {
  if (control.numbers.empty()) throw bad(control, "takes one to three numbers");
  Dim3 sizes{1, 1, 1};
  for (int dim = 0; dim < count_of(control.numbers); ++dim)
    sizes.at(dim) = within(control, control.numbers[dim], 1, kMostFactor);
  return sizes;
}

bool is_for_memory(const Control& control) {
  return control.name == "numbanks" || control.name == "bankwidth" || control.name == "register";
}

class ControlReader {
 public:
  ControlReader(Symbols& symbols, Kernel& kernel, Warnings& warnings)
      : symbols_(symbols), kernel_(kernel), opencl_(*kernel.opencl), warnings_(warnings) {}

  void read(const Control& control) {
    if (control.subject == Control::Subject::Loop) {
      read_for_loop(control);
    } else if (is_for_memory(control)) {
      read_for_memory(control);
    } else if (control.subject == Control::Subject::Function && control.function == kernel_.name) {
      read_for_kernel(control);
    } else {
      ignore(control, "it belongs on the kernel that runs");
    }
  }

  void check_lanes() {
    const Setting<int>& asked = opencl_.design.unroll;
    const int lanes = asked.value_or(1);
    constexpr int kMostLanes = 16;
    const char* need = !std::has_single_bit(static_cast<unsigned>(lanes)) || lanes > kMostLanes ? "2, 4, 8 or 16"
                       : !opencl_.required_size.is_set() ? "reqd_work_group_size as well"
                       : opencl_.required_size.value_or({})[0] % lanes != 0
                           ? "it to divide the first size of the work-group"
                           : nullptr;
    if (lanes == 1 || need == nullptr) return;
    warnings_.add(
        "work-group-size", asked.where,
        fmt::format("fsim takes num_simd_work_items({}) as it stands, but Intel's compiler needs {}", lanes, need));
  }

 private:
  void ignore(const Control& control, const std::string& reason) {
    warnings_.add("directive-ignored", control.where, fmt::format("{} has no effect: {}", control.name, reason));
  }

  void read_for_kernel(const Control& control) {
    const Location& where = control.where;
    if (control.name == "reqd_work_group_size") {
      opencl_.required_size = {sizes_of(control), where};
    } else if (control.name == "max_work_group_size" && control.numbers.size() == 1) {
      opencl_.most_work_items = {sizes_of(control)[0], where};
    } else if (control.name == "max_work_group_size") {
      opencl_.largest_size = {sizes_of(control), where};
    } else if (control.name == "max_global_work_dim" || control.name == "task") {
      opencl_.most_dimensions = {control.name == "task" ? 0 : number_of(control, 0, 3), where};
    } else {
      const bool cores = control.name == "num_compute_units";
      const int count =
          cores ? within(control, volume(sizes_of(control)), 1, kMostCores) : number_of(control, 1, kMostFactor);
      if (!kernel_.is_hls()) (cores ? opencl_.design.cores : opencl_.design.unroll) = {count, where};
      if (kernel_.is_hls() && count > 1) ignore(control, "a single work-item has no others to run beside it");
    }
  }

  template <typename Settings>
  static Settings& entry_for(std::vector<Settings>& all, const std::string& name, const Location& where) {
    const auto found = std::ranges::find(all, name, &Settings::name);
    return found != all.end() ? *found : all.emplace_back(Settings{name, where});
  }

  void read_for_memory(const Control& control) {
    constexpr int kWidestBytes = 1024;
    const int number =
        control.name == "register" ? 0 : power_of_two(control, control.name == "numbanks" ? kMostFactor : kWidestBytes);
    const auto array = std::ranges::find(kernel_.arrays, control.variable, &Array::name);
    if (array == kernel_.arrays.end() || array->space == Space::Global) {
      if (array != kernel_.arrays.end() || control.name != "register")
        ignore(control, "this is no array in on-chip memory");
      return;
    }
    int widest = 1;
    for (const Op& op : kernel_.ops) {
      if (op.array == array - kernel_.arrays.begin()) widest = std::max(widest, op.type.bytes());
    }
    if (control.name == "bankwidth" && number < widest) {
      ignore(control, fmt::format("fsim does not spread an access of {} over several banks", counted(widest, "byte")));
      return;
    }
    ArraySettings& settings = entry_for(opencl_.design.arrays, control.variable, control.where);
    if (control.name == "bankwidth") {
      settings.word_bytes = {number, control.where};
    } else {
      settings.partitions = {{number == 0 ? Partition::Kind::Complete : Partition::Kind::Cyclic, std::max(number, 1),
                              Partition::kFlat, control.where}};
    }
  }

  // A function that is called twice has its loop twice.
  void read_for_loop(const Control& control) {
    const int number =
        control.numbers.empty() ? 0 : number_of(control, 1, control.name == "ii" ? kMostFactor : 1 << 30);
    bool found = false;
    walk(kernel_.body, [&](const Node& node) {
      const Location at = kernel_.locate(node.position);
      const Location& wanted = control.subject_at;
      if (node.kind != Node::Kind::Loop ||
          std::tie(at.file, at.line, at.column) != std::tie(wanted.file, wanted.line, wanted.column))
        return;
      found = true;
      if (control.name == "ivdep") {
        waive_dependences(control, node.index, number);
      } else {
        set_pipeline(control, node, number);
      }
    });
    if (!found) ignore(control, "its loop needs no hardware, or never repeats");
  }

  void set_pipeline(const Control& control, const Node& loop, int ii) {
    bool is_outer = false;
    walk(loop.body, [&](const Node& inner) {
      is_outer = is_outer || (inner.kind == Node::Kind::Loop && kernel_.loops[inner.index].unroll != Loop::kFully &&
                              !kernel_.loops[inner.index].copies);
    });
    if (ii > 0 && is_outer) {
      ignore(control, "fsim gives an II only to a loop that has none inside it, or only unrolled ones");
      return;
    }
    LoopSettings& settings =
        entry_for(opencl_.design.loops, kernel_.loop_name(kernel_.loops[loop.index]), control.where);
    if (ii > 0) settings.ii = {ii, control.where};
    if (ii == 0) settings.pipeline = {false, control.where};
  }

  void waive_dependences(const Control& control, int loop, int distance) {
    const auto array = std::ranges::find(kernel_.arrays, control.variable, &Array::name);
    if (!kernel_.is_hls()) {
      ignore(control, "the pipelines of an NDRange kernel overlap work-items, not the trips of one");
    } else if (array == kernel_.arrays.end() && !control.variable.empty()) {
      ignore(control, fmt::format("'{}' is not the name that an array or a buffer is declared with", control.variable));
    } else {
      kernel_.hls.directives.push_back(
          {.name = "dependence",
           .words = {{"ivdep", "true"}, {"dependent", distance > 0 ? "true" : "false"}},
           .numbers = {{"distance", distance}},
           .array = control.variable.empty() ? kNone : static_cast<ArrayId>(array - kernel_.arrays.begin()),
           .loop = loop,
           .position = symbols_.position(control.where)});
    }
  }

  Symbols& symbols_;
  Kernel& kernel_;
  OpenCl& opencl_;
  Warnings& warnings_;
};

}  // namespace

bool is_declared_single(const std::vector<OpenClControl>& controls, const std::string& kernel) {
  return std::ranges::any_of(controls, [&](const Control& control) {
    const bool says_so = control.name == "task" ||
                         (control.name == "max_global_work_dim" && control.numbers == std::vector<std::int64_t>{0});
    return says_so && control.subject == Control::Subject::Function && control.function == kernel;
  });
}

void apply_opencl_controls(const std::vector<OpenClControl>& controls, const std::set<std::string>& functions,
                           Symbols& symbols, Kernel& kernel, Warnings& warnings) {
  ControlReader reader(symbols, kernel, warnings);
  for (const Control& control : controls) {
    if (control.function.empty() || functions.contains(control.function)) reader.read(control);
  }
  reader.check_lanes();
}

}  // namespace fsim
