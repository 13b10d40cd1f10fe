#include "cli/cures.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "cli/design_space.h"
#include "cli/files.h"

namespace fsim {
namespace {

class CureFinder {
 public:
  CureFinder(const Subject& subject, const Kernel& kernel, const Prediction& prediction, const Entry& config)
      : kernel_(kernel),
        prediction_(prediction),
        config_(config),
        prefix_(design_prefix(subject, kernel.name, config)),
        kind_(prediction.bottleneck.kind),
        is_program_(subject.is_program) {}

  std::vector<Cure> run() {
    if (kind_ == "banks") cure_banks();
    if (kind_.starts_with("memory")) cure_memory();
    if (kernel_.is_hls()) {
      cure_loops();
    } else {
      cure_threads();
    }
    return std::move(cures_);
  }

 private:
  template <typename Value>
  [[nodiscard]] PointSetting setting(const std::string& key, const Value& value) const {
    return {prefix_ + key, fmt::format("{}", value)};
  }

  [[nodiscard]] PointSetting cyclic(const std::string& array, std::int64_t factor, int dim) const {
    return setting("arrays." + array + ".partition", fmt::format("{{type: cyclic, factor: {}, dim: {}}}", factor, dim));
  }

  void cure_threads() {
    const int lanes = prediction_.lanes;
    if (kind_ == "recurrence" || kind_ == "compute") {
      cures_.push_back({"pipeline the threads, which hides their recurrences", {setting("pipeline", "threads")}});
      cures_.push_back({"pipeline each thread's own loop", {setting("pipeline", "inner")}});
    }
    if (kind_ == "imbalance" && prediction_.cores > 1) {
      cures_.push_back(
          {"trade cores for lanes",
           {setting("cores", prediction_.cores / 2), setting("unroll", 2 * lanes), setting("partition", "auto")}});
    }
    if (kind_ != "banks") {
      for (const int times : {2, 4})
        cures_.push_back({fmt::format("{} lanes, with banks to match", times * lanes),
                          {setting("unroll", times * lanes), setting("partition", "auto")}});
    }
    cures_.push_back({"overlap fetch, compute and write", {setting("ping_pong", true)}});
    if (kind_ != "imbalance")
      cures_.push_back({fmt::format("{} cores", 2 * prediction_.cores), {setting("cores", 2 * prediction_.cores)}});
  }

  void cure_memory() {
    for (const int bits : {128, 512})
      cures_.push_back({fmt::format("ports of {} bits", bits), {setting("port.bits", bits)}});
    cures_.push_back({"longer bursts", {setting("port.burst", 64)}});
    cures_.push_back({"more requests in flight", {setting("port.outstanding", 64)}});
  }

  void cure_banks() {
    const auto& worst = std::ranges::max(prediction_.arrays, {},
                                         [](const Prediction::ArrayRow& row) { return row.conflicts.stall_cycles; });
    const auto declared = std::ranges::find(kernel_.arrays, worst.name, &Array::name);
    if (!kernel_.is_hls()) {
      cures_.push_back({fmt::format("{} banks", 2 * worst.banks), {setting("partition", 2 * worst.banks)}});
      cures_.push_back({"as many banks as help", {setting("partition", "auto")}});
      cures_.push_back({"a crossbar in front of the banks", {setting("banking", "arbitrated")}});
    }
    cures_.push_back(
        {fmt::format("two full ports on {}", worst.name), {setting("arrays." + worst.name + ".storage", "ram_t2p")}});
    if (declared == kernel_.arrays.end()) return;
    for (int dim = 1; dim <= count_of(declared->dims) && kernel_.is_hls(); ++dim) {
      for (const int times : {2, 8}) {
        if (times * worst.banks <= declared->dims[dim - 1])
          cures_.push_back({fmt::format("split {} along dimension {}", worst.name, dim),
                            {cyclic(worst.name, times * worst.banks, dim)}});
      }
    }
    pad(*declared, worst.banks);
  }

  // The source is edited and run again, so that the figure is of the code that the user would write. A whole program is
  // not run twice, since it may write files.
  void pad(const Array& array, std::int64_t banks) {
    if (array.dims.size() < 2 || array.position.line == 0 || array.settable || is_program_) return;
    const Location where = kernel_.locate(array.position);
    std::string text = read_file(where.file, {});
    std::size_t start = 0;
    for (int line = 1; line < where.line; ++line) start = text.find('\n', start) + 1;
    const std::string line = text.substr(start, text.find('\n', start) - start);
    std::smatch found;
    if (!std::regex_match(array.name, std::regex(R"(\w+)")) ||
        !std::regex_search(line, found, std::regex("\\b" + array.name + R"((\s*\[[^\]]+\])*\s*\[([^\]]+)\])")))
      return;
    text.replace(start + found.position(2), found.length(2), fmt::format("({}) + 1", found.str(2)));
    Cure cure{
        fmt::format("pad each row of {} by one element, at line {}", array.name, where.line), {}, {{where.file, text}}};
    cures_.push_back(cure);
    cure.what += ", and deal its words out in turn";
    cure.settings = {setting(
        "arrays." + array.name + ".partition",
        fmt::format("{{type: cyclic, factor: {}, dim: flat}}", std::max<std::int64_t>(banks, prediction_.lanes)))};
    cures_.push_back(std::move(cure));
  }

  // Without the tool's leave, it adds floats in the order of the source.
  [[nodiscard]] PointSetting any_order() const {
    Entry commands{.kind = Entry::Kind::List, .items = config_["tool"]["commands"].as_list()};
    commands.items.push_back({.kind = Entry::Kind::Scalar, .text = "config_compile -unsafe_math_optimizations"});
    return {"tool.commands", to_yaml_line(commands)};
  }

  void cure_loops() {
    const Prediction::LoopRow* hottest = nullptr;
    for (const Prediction::LoopRow& loop : prediction_.loops) {
      if (loop.innermost && (hottest == nullptr || loop.total_cycles > hottest->total_cycles)) hottest = &loop;
    }
    if (hottest == nullptr) return;
    const auto written =
        std::ranges::find(kernel_.loops, hottest->label, [&](const Loop& one) { return kernel_.loop_name(one); });
    const std::string loop =
        "loops." + (written == kernel_.loops.end() ? hottest->label : loop_key(kernel_, *written, config_));
    if (!hottest->pipelined) cures_.push_back({"pipeline " + hottest->label, {setting(loop + ".pipeline", true)}});
    const bool recurs = hottest->limit.kind == Limit::Kind::Recurrence;
    for (const int factor : {2, 4, 8, 16}) {
      Cure cure{fmt::format("unroll {} by {}", hottest->label, factor),
                {setting(loop + ".unroll", factor), setting(loop + ".pipeline", true)}};
      if (!recurs) cures_.push_back(cure);
      if (const PointSettings banks = banks_for(hottest->label, factor); !banks.empty()) {
        cure.what += ", with banks to match";
        cure.settings.insert(cure.settings.end(), banks.begin(), banks.end());
        if (!recurs) cures_.push_back(cure);
      }
      cure.what = fmt::format("split the sum in {} into {} parts, which changes its rounding", hottest->label, factor);
      cure.settings.push_back(any_order());
      if (recurs || !hottest->pipelined) cures_.push_back(std::move(cure));
    }
  }

  // Of the arrays on the chip that the loop uses, and that have fewer.
  [[nodiscard]] PointSettings banks_for(const std::string& label, int banks) const {
    std::set<PointSetting> found;
    const auto note_access = [&](const Node& node) {
      if (node.kind != Node::Kind::Op || !is_access(kernel_.ops[node.value].code)) return;
      const Array& array = kernel_.arrays[kernel_.ops[node.value].array];
      const auto built = std::ranges::find(prediction_.arrays, array.name, &Prediction::ArrayRow::name);
      if (built != prediction_.arrays.end() && built->banks < banks && !array.dims.empty() &&
          array.dims.back() >= banks)
        found.insert(cyclic(array.name, banks, count_of(array.dims)));
    };
    walk(kernel_.body, [&](const Node& node) {
      if (node.kind == Node::Kind::Loop && kernel_.loop_name(kernel_.loops[node.index]) == label)
        walk(node, note_access);
    });
    return {found.begin(), found.end()};
  }

  const Kernel& kernel_;
  const Prediction& prediction_;
  const Entry& config_;
  std::string prefix_;
  std::string kind_;
  bool is_program_;
  std::vector<Cure> cures_;
};

}  // namespace

std::vector<Cure> cures_for(const Subject& subject, const Kernel& kernel, const Prediction& prediction,
                            const Entry& config) {
  return CureFinder(subject, kernel, prediction, config).run();
}

}  // namespace fsim
