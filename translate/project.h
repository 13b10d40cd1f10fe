// A design as files for Vitis HLS.
#pragma once

#include <string>
#include <vector>

#include "model/launch_record.h"
#include "model/outline.h"

namespace fsim {

struct ProjectFile {
  std::string path;  // within the project's folder
  std::string content;
};

struct Project {
  std::vector<ProjectFile> files;
  std::vector<std::string> support;  // the headers of translate/support that it needs beside them
};

// A kernel at one design point.
struct Chosen {
  const LaunchRecord& launch;
  const Design& design;
  const Target& target;
  const Hardware& hardware;
  const Outline& outline;             // empty for HLS C++ and for a single work-item
  Cycles cycles = 0;                  // of the launch
  std::string target_yaml;            // the lines of a config that give the target
  std::vector<std::string> commands;  // the config's Tcl
  bool systemc = false;
};

// Of CUDA or OpenCL. Fails, with all the reasons, on a design that Vitis HLS has no way to say.
Project translate_kernel(const Chosen& chosen, Warnings& warnings);

// For the folder that holds those of a program's kernels.
ProjectFile program_makefile(const std::vector<std::string>& folders, bool systemc);

// Of HLS C++: what the config adds to the pragmas, as Tcl.
Project translate_directives(const Chosen& chosen);

}  // namespace fsim
