// A kernel or a program that has been compiled and executed, and can now be predicted at any number of design points.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/run.h"
#include "cli/target_config.h"
#include "model/program_prediction.h"

namespace fsim {

class Tracer;

struct Evaluated {
  Prediction prediction;  // of a program, the total
  std::optional<ProgramPrediction> program;
  const Target* target = nullptr;  // the Subject's
};

class Subject {
 public:
  struct Launched {
    const Kernel* kernel;
    Launch launch;  // the largest
  };

  virtual ~Subject() = default;

  // `config` has the same execution_key() as the one that it was prepared with.
  virtual Evaluated evaluate(const Entry& config, Limits limits, Warnings& warnings) = 0;
  [[nodiscard]] virtual std::vector<Launched> kernels() const = 0;
  // Reading one takes as long as a prediction, so they are kept.
  const Target& target_for(const Entry& config, Warnings& warnings);

  Dialect dialect = Dialect::Cuda;
  bool is_program = false;
  std::map<std::string, std::string> source_hashes;
  std::vector<std::filesystem::path> data_files;
  std::uint64_t execution_hash = 0;  // of a program, which may read files that fsim does not know of
  Tracer* tracer = nullptr;          // if set, it records the next evaluation

 private:
  std::map<std::string, std::pair<Target, Warnings>> targets_;
};

std::unique_ptr<Subject> prepare(const RunOptions& options, const Entry& config, const Limits& limits,
                                 Warnings& warnings);

// Equal for the configs that one Subject can serve.
std::string execution_key(const RunOptions& options, const Entry& config);

std::string json_of(const Evaluated& evaluated, const Subject& subject, const RunOptions& options, const Entry& config,
                    const Warnings& warnings, bool one_line = false);

}  // namespace fsim
