// kernels.jsonl: what each kernel takes on a processor or as a hardware design. Finding that is the long part of
// `fsim codesign`, so each result is appended as it comes, and a study that was stopped goes on from them.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "cli/study_store.h"
#include "sim/soft_kernel.h"

namespace fsim {

struct KernelTiming {
  std::optional<Diagnostic> error;  // a design that cannot be built has nothing else
  Prediction total;                 // it has no rows
  std::string rows;                 // the `kernels` of a report, as JSON
  std::vector<Diagnostic> warnings;
  double miss_rate = 0;  // in software

  [[nodiscard]] Resources area() const { return Resources(total.resources) += total.unreported; }
};

// The lines of the journal. `cache` is null for hardware.
std::string timing_line(const std::string& kernel, const PointSettings& settings, const ProgramPrediction& prediction,
                        const CacheCounts* cache, const Target& target, const Warnings& warnings);
std::string failure_line(const std::string& kernel, const PointSettings& settings, const Error& error);

class KernelJournal {
 public:
  // A StudyStore must have the folder.
  explicit KernelJournal(const std::filesystem::path& folder);

  // Null if it is not there. Stays valid.
  [[nodiscard]] const KernelTiming* find(const std::string& kernel, const PointSettings& settings) const;
  // Throws the error of a line that tells of this machine or of a limit, and not of the design.
  void add(const std::string& line);
  // Puts the lines in an order that does not depend on which was done first.
  void finish() const;

 private:
  struct Stored {
    std::string line;
    KernelTiming timing;
  };

  void take(const std::string& line, const Location& where);

  std::filesystem::path path_;
  OpenFile file_;
  std::map<std::pair<std::string, std::string>, Stored> stored_;  // by kernel and settings
};

}  // namespace fsim
