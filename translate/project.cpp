#include "translate/project.h"

#include <algorithm>

#include "translate/refusals.h"
#include "translate/systemc_module.h"
#include "translate/tcl.h"

namespace fsim {
namespace {

using namespace translation;

std::string kernel_text(const Chosen& chosen, const KernelSource& source) {
  const Dim3& block = chosen.launch.profile.launch.block;
  Code all;
  all.add("// The kernel '{}' as Vitis HLS C++, written by fsim translate. It has not been through Vitis HLS.",
          source.top);
  if (!chosen.hardware.is_hls()) all.add("// A block has {} x {} x {} threads.", block[0], block[1], block[2]);
  all.append({{"#include \"kernel.h\"", ""}});
  all.append(source.code);
  return all.text();
}

std::string header_text(const KernelSource& source) {
  Code all{{"// The top function. The buffer of a Port must begin at a multiple of its beat, and hold whole beats.",
            "#pragma once", "", "#include \"fsim_arithmetic.h\"", "#include \"fsim_bursts.h\"", ""}};
  all.append(source.prototype);
  return all.text();
}

std::string testbench_text(const KernelSource& source, const Bench& bench) {
  std::vector<std::string> values;
  for (const Argument& argument : source.arguments) {
    if (argument.is_scalar()) {
      values.push_back(bench.scalar(argument));
      continue;
    }
    const Declared& memory = argument.memory;
    std::string target = memory.cell_text();
    if (memory.beat_cells > 0) target = fmt::format("fsim::Beat<{}, {}>", target, memory.beat_cells);
    const auto [buffer, byte] = bench.place(argument);
    values.push_back(fmt::format("{}.at<{}>({})", buffer, target, byte));
  }
  Code all{{"// Runs the kernel on the inputs of fsim's run, and compares its outputs with those of that run.",
            "#include \"fsim_bench.h\"", "#include \"kernel.h\"", ""}};
  all.block("int main()", bench.main_body(call_text("::" + source.top, values, ";"), "true"));
  return all.text();
}

std::string script_text(const Chosen& chosen, const KernelSource& source) {
  Code all{{"# Run it with: vitis_hls -f run_hls.tcl. It has not been through Vitis HLS.",
            "open_project -reset project", "set_top " + source.top, "add_files kernel.cpp -cflags -std=c++14",
            "add_files -tb testbench.cpp -cflags -std=c++14", "add_files -tb data"}};
  all.add("open_solution -reset solution -flow_target {}",
          chosen.target.tool.habits.pointers_are_masters ? "vitis" : "vivado");
  all.append(target_commands(chosen));
  all.append({{"csim_design", "csynth_design", "exit"}});
  return all.text();
}

std::string makefile_text(bool systemc) {
  std::string text = R"(# Written by fsim translate.
CXX = g++
CXXFLAGS = -O1
FSIM = fsim
# Each float operation is rounded on its own, and the test bench sees memory as bytes.
NEEDED = -ffp-contract=off -fno-strict-aliasing

# On-chip memories lie on the stack.
test: testbench
	ulimit -s $$(ulimit -H -s); ./testbench

testbench: testbench.cpp kernel.cpp $(wildcard *.h)
	$(CXX) -std=c++14 $(NEEDED) $(CXXFLAGS) -o $@ testbench.cpp kernel.cpp

predict:
	$(FSIM) run kernel.cpp --config config.yaml

synthesise:
	vitis_hls -f run_hls.tcl

clean:
	rm -f testbench module_testbench

.PHONY: test predict synthesise clean
)";
  if (systemc)
    text += R"(
systemc: module_testbench
	./module_testbench

module_testbench: module_testbench.cpp $(wildcard *.h)
	$(CXX) -std=c++17 $(NEEDED) $(CXXFLAGS) -o $@ module_testbench.cpp $$(pkg-config --cflags --libs systemc)

.PHONY: systemc
)";
  return text;
}

}  // namespace

Project translate_kernel(const Chosen& chosen, Warnings& warnings) {
  refuse_inexpressible(chosen);
  const LaunchRecord& launch = chosen.launch;
  if (chosen.target.tool.name != "vitis") {
    warnings.add(
        "translation-differs", launch.kernel.locate(launch.kernel.position),
        "the emitted code needs Vitis HLS, but the prediction is for Vivado HLS; set tool.name to a Vitis version");
  }
  Plan plan = chosen.hardware.is_hls() ? plan_sequence(launch.kernel, chosen.hardware)
                                       : plan_threads(chosen.outline, chosen.hardware, launch.profile.launch.block);
  order_port_updates(plan, warnings);
  const auto with_lanes =
      std::ranges::find_if(plan.thread_loops, [](const ThreadLoop& loop) { return loop.lanes > 1; });
  if (launch.kernel.is_fcuda() && with_lanes != plan.thread_loops.end()) {
    warnings.add("translation-differs", launch.kernel.locate(with_lanes->position),
                 "the emitted lanes are a constant distance apart, and may be faster than FCUDA's, which the "
                 "prediction is for");
  }
  const KernelSource source = print_kernel(plan, launch.profile, chosen.target, "{}*", warnings);
  const Bench bench(chosen, source);
  Project project{bench.data(), {"fsim_arithmetic.h", "fsim_bench.h", "fsim_bursts.h", "fsim_stand_ins.h"}};
  const std::string config = fmt::format(
      "# For: fsim run kernel.cpp --config config.yaml\n# From the source, fsim predicts {} cycles for this "
      "launch.\n{}kernel: {}\n"
      "args:\n{}",
      chosen.cycles, chosen.target_yaml, source.top, bench.args_yaml());
  project.files.insert(project.files.end(), {{"kernel.cpp", kernel_text(chosen, source)},
                                             {"kernel.h", header_text(source)},
                                             {"testbench.cpp", testbench_text(source, bench)},
                                             {"run_hls.tcl", script_text(chosen, source)},
                                             {"Makefile", makefile_text(chosen.systemc)},
                                             {"config.yaml", config}});
  if (chosen.systemc)
    add_systemc(chosen, print_kernel(plan, launch.profile, chosen.target, "fsim::Pointer<{}>", warnings), bench,
                project);
  return project;
}

ProjectFile program_makefile(const std::vector<std::string>& folders, bool systemc) {
  return {"Makefile", fmt::format(R"(# Written by fsim translate. Each target is made in every kernel's folder.
KERNELS = {0}

{1}:
	for kernel in $(KERNELS); do $(MAKE) -C $$kernel $@ || exit; done

.PHONY: {1}
)",
                                  fmt::join(folders, " "),
                                  systemc ? "test predict synthesise clean systemc" : "test predict synthesise clean")};
}

}  // namespace fsim
