#include "translate/systemc_module.h"

#include <algorithm>

namespace fsim::translation {
namespace {

std::string register_of(const Argument& argument) { return argument.shared_name + "_register"; }

// The cores share one register for each argument.
std::vector<const Argument*> registers_of(const KernelSource& source) {
  std::vector<const Argument*> all;
  for (const Argument& argument : source.arguments) {
    if (std::ranges::find(all, argument.shared_name, &Argument::shared_name) == all.end()) all.push_back(&argument);
  }
  return all;
}

Code launch_function(const Chosen& chosen, const KernelSource& source) {
  std::vector<std::string> values;
  std::vector<std::string> blocks;
  for (const Argument& argument : source.arguments) {
    const std::string offset = register_of(argument);
    values.push_back(argument.is_scalar() ? fmt::format("argument<{}>({})", argument.symbol.type, offset)
                                          : fmt::format("address({})", offset));
    if (argument.grid_dim != kNone) blocks.push_back(values.back());
  }
  Code body = call_text(fmt::format("{0}_code::{0}", source.top), values, ";");
  const int cores = chosen.hardware.cores;
  const std::int64_t turns = ceil_div(volume(chosen.launch.profile.launch.grid), cores);
  if (blocks.empty()) {
    body.add("return {};", chosen.cycles);
  } else {
    body.add("// fsim predicts {} cycles for {} blocks on each core.", chosen.cycles, turns);
    body.add("const double blocks = 1.0 * {};", fmt::join(blocks, " * "));
    body.add("return {}.0 * ::ceil(blocks / {}) / {};", chosen.cycles, cores, turns);
  }
  Code function;
  function.block("double launch() override", body);
  return function;
}

std::string module_text(const Chosen& chosen, const KernelSource& source) {
  const std::vector<const Argument*> registers = registers_of(source);
  Code offsets;
  for (const Argument* argument : registers) {
    offsets.add("{} = {:#x},  // {}", register_of(*argument), 16 + (8 * offsets.lines.size()),
                argument->is_scalar() ? argument->symbol.type : "an address");
  }
  Code body;
  body.block("enum : uint64_t", offsets);
  body.lines.back() += ";";
  body.add("");
  body.add("explicit {}_module(const sc_core::sc_module_name& name) : Accelerator(name, {}, {}) {{}}", source.top,
           registers.size(), chosen.target.clock_ns);
  body.add("");
  body.append(launch_function(chosen, source));

  Code all{{fmt::format("// The kernel '{}' as a SystemC module, written by fsim translate.", source.top),
            "#pragma once", "", "#include \"fsim_accelerator.h\"", "", fmt::format("namespace {}_code {{", source.top),
            ""}};
  std::ranges::copy_if(source.code.lines, std::back_inserter(all.lines),
                       [](const std::string& line) { return !line.starts_with("#pragma"); });
  all.append({{"", fmt::format("}}  // namespace {}_code", source.top), ""}});
  all.block(fmt::format("struct {}_module : fsim::Accelerator", source.top), body);
  all.lines.back() += ";";
  return all.text();
}

std::string bench_text(const KernelSource& source, const Bench& bench) {
  Code launch;
  launch.add("{}_module accelerator(\"accelerator\");", source.top);
  launch.add("fsim::Platform platform(\"platform\", accelerator);");
  for (const Argument* argument : registers_of(source)) {
    if (argument->is_scalar()) {
      launch.add("platform.set<{}>(accelerator.{}, {});", argument->symbol.type, register_of(*argument),
                 bench.scalar(*argument));
    } else {
      const auto [buffer, byte] = bench.place(*argument);
      launch.add("platform.set(accelerator.{}, platform.address({}, {}));", register_of(*argument), buffer, byte);
    }
  }
  Code all{{"// Starts the module on the inputs of fsim's run, and compares its outputs with those of that run.",
            "#include \"fsim_platform.h\"", "#include \"module.h\"", ""}};
  all.block("int sc_main(int, char*[])", bench.main_body(launch, "platform.run()"));
  return all.text();
}

}  // namespace

void add_systemc(const Chosen& chosen, const KernelSource& source, const Bench& bench, Project& project) {
  project.files.push_back({"module.h", module_text(chosen, source)});
  project.files.push_back({"module_testbench.cpp", bench_text(source, bench)});
  project.support.insert(project.support.end(), {"fsim_accelerator.h", "fsim_platform.h"});
}

}  // namespace fsim::translation
