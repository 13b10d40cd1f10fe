// Carries out the launches of a whole program, and keeps what they did.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "frontend/device_code.h"
#include "frontend/launch_sampler.h"
#include "model/launch_record.h"

namespace fsim {

class Launcher {
 public:
  // Gives the device's variables their memory and their first values.
  Launcher(const DeviceCode& code, DeviceMemory& memory, const Execution& execution, Warnings& warnings);

  // Its address. One that only host code uses gets `bytes` of zeros.
  std::int64_t variable(const std::string& symbol, std::int64_t bytes);
  void reset_variables();
  // 0 if no variable has this name in the source.
  [[nodiscard]] std::int64_t variable_named(const std::string& name) const;
  [[nodiscard]] const llvm::Function& function(const std::string& symbol) const;
  [[nodiscard]] static std::vector<std::int64_t> argument_sizes(const llvm::Function& kernel);

  // `arguments` has the bytes of each in turn.
  HostStep launch(const std::string& symbol, const Launch& launch, std::string_view arguments);
  [[nodiscard]] bool has_launched() const { return !variants_.empty(); }
  std::vector<KernelVariant> finish();

  std::vector<LaunchRecord>* records = nullptr;  // if set, it receives the first of each variant's largest launches

 private:
  struct Variant {
    KernelVariant recorded;
    LaunchSampler sampler;
    int number = 0;
    std::unique_ptr<Executable> executable;
    std::vector<std::int64_t> largest;  // by array, in bytes
    int record = kNone;
  };
  // The block, the first array in each one's buffer, and the parameters that are fixed.
  using VariantKey = std::tuple<Dim3, std::vector<ArrayId>, std::map<int, std::int64_t>>;
  struct Launched {
    Lowered lowered;
    std::vector<std::int64_t> argument_offsets;
    std::vector<bool> written;  // by array
    std::map<VariantKey, Variant*> variants;
  };

  std::int64_t place(const llvm::GlobalVariable& variable);
  Launched& prepare(const std::string& symbol);
  Variant& variant_for(const std::string& symbol, Launched& launched, const VariantKey& key);
  Executed run(Variant& variant, const Launch& launch, Binding binding, double profile_bytes);

  const DeviceCode& code_;
  DeviceMemory& memory_;
  const Execution& execution_;
  Warnings& warnings_;
  std::map<const llvm::GlobalVariable*, std::int64_t> placed_;
  std::map<std::string, std::int64_t> variables_;  // by symbol
  std::map<std::string, Launched> kernels_;        // by symbol
  std::deque<Variant> variants_;
  std::int64_t profile_bytes_ = 0;
};

}  // namespace fsim
