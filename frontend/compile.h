// Source code in, Kernel out.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/diagnostic.h"
#include "model/kernel.h"

namespace fsim {

enum class Language : std::uint8_t { Cuda, Hls, OpenCl };

struct CompileRequest {
  std::string source;
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;
  std::string standard = "c++17";
  std::filesystem::path headers;  // fsim's own
  std::string kernel;             // empty: the only one
  Location kernel_setting;        // where `kernel` was chosen, or should have been
  Language language = Language::Cuda;
  std::vector<std::string> more_sources;
  std::map<std::string, std::string> edited_sources;  // texts that stand in for files
  int work_dims = 0;                                  // of an OpenCL launch; 0 if there is none
  bool many_work_items = false;                       // likewise
  int most_nesting = 256;                             // of brackets and braces
  bool any_kernel = false;                            // if `kernel` is empty, the first will do
};

struct Compiled {
  Kernel kernel;
  std::vector<std::string> kernel_names;             // of all in the sources
  std::map<std::string, std::string> source_hashes;  // SHA-256 of the source and the user's headers, by file name
};

bool is_cuda_source(const std::string& name);

Compiled compile_cuda(const CompileRequest& request, Warnings& warnings);
Compiled compile_hls(const CompileRequest& request, Warnings& warnings);
Compiled compile_opencl(const CompileRequest& request, Warnings& warnings);
// As the request's language has it.
Compiled compile(const CompileRequest& request, Warnings& warnings);

}  // namespace fsim
