#include "frontend/launcher.h"

#include <fmt/format.h>

#include <cstring>
#include <limits>
#include <numeric>

#include "frontend/initialisers.h"
#include "frontend/launch_binding.h"
#include "frontend/symbols.h"
#include "model/rewrite.h"
#include "model/settings.h"

namespace fsim {

Launcher::Launcher(const DeviceCode& code, DeviceMemory& memory, const Execution& execution, Warnings& warnings)
    : code_(code), memory_(memory), execution_(execution), warnings_(warnings) {
  for (const Unit& unit : code.units()) {
    for (const llvm::GlobalVariable& variable : unit.module->globals()) {
      if (const std::string symbol = symbol_of(variable); !symbol.empty()) variables_[symbol] = place(variable);
    }
  }
}

std::int64_t Launcher::place(const llvm::GlobalVariable& variable) {
  if (placed_.contains(&variable)) return placed_.at(&variable);
  if (!variable.hasInitializer()) {
    for (const Unit& unit : code_.units()) {
      const llvm::GlobalVariable* defined = unit.module->getNamedGlobal(variable.getName());
      if (defined != nullptr && defined->hasInitializer()) return place(*defined);
    }
    return 0;
  }
  const auto bytes = static_cast<std::int64_t>(variable.getDataLayout().getTypeAllocSize(variable.getValueType()));
  const std::int64_t address = memory_.used_bytes() + bytes > execution_.limits.memory_bytes()
                                   ? 0
                                   : memory_.allocate(bytes, DeviceMemory::Kind::Variable);
  if (address == 0)
    throw execution_.limits.memory_error({}, fmt::format("with '{}', device memory", source_name(variable.getName())));
  placed_[&variable] = address;
  write_initialiser(variable, at_address(address), [this](const llvm::GlobalVariable& other) { return place(other); });
  return address;
}

std::int64_t Launcher::variable(const std::string& symbol, std::int64_t bytes) {
  if (variables_.contains(symbol)) return variables_.at(symbol);
  for (const Unit& unit : code_.units()) {
    for (const llvm::GlobalVariable& constant : unit.module->globals()) {
      if (device_symbol(unit.number, constant.getName()) == symbol) return variables_[symbol] = place(constant);
    }
  }
  return variables_[symbol] = memory_.allocate(bytes, DeviceMemory::Kind::Variable);
}

void Launcher::reset_variables() {
  for (const auto& [variable, address] : placed_) {
    std::memset(at_address(address), 0, memory_.near(address)->bytes);
    write_initialiser(*variable, at_address(address),
                      [this](const llvm::GlobalVariable& other) { return place(other); });
  }
}

std::int64_t Launcher::variable_named(const std::string& name) const {
  for (const auto& [symbol, address] : variables_) {
    if (source_name(symbol.substr(symbol.find(':') + 1)) == name) return address;
  }
  return 0;
}

const llvm::Function& Launcher::function(const std::string& symbol) const {
  if (const llvm::Function* found = code_.find_kernel(symbol)) return *found;
  throw Error(ExitCode::BadSource, "unsupported", {},
              fmt::format("kernel '{}' was not compiled for the device; is it, or its launch, hidden by __CUDA_ARCH__?",
                          source_name(symbol.substr(symbol.find(':') + 1))));
}

std::vector<std::int64_t> Launcher::argument_sizes(const llvm::Function& kernel) {
  std::vector<std::int64_t> sizes;
  for (const llvm::Argument& argument : kernel.args()) {
    llvm::Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    sizes.push_back(static_cast<std::int64_t>(kernel.getDataLayout().getTypeAllocSize(type)));
  }
  return sizes;
}

Launcher::Launched& Launcher::prepare(const std::string& symbol) {
  if (kernels_.contains(symbol)) return kernels_.at(symbol);
  const llvm::Function& kernel = function(symbol);
  Launched launched{.argument_offsets = argument_sizes(kernel)};
  std::exclusive_scan(launched.argument_offsets.begin(), launched.argument_offsets.end(),
                      launched.argument_offsets.begin(), std::int64_t{0});
  try {
    launched.lowered = code_.lower(kernel, warnings_);
  } catch (const Error& error) {
    if (error.code() != ExitCode::BadSource) throw;
    throw Error(ExitCode::BadSource, code_.refusals());
  }
  launched.written.resize(launched.lowered.kernel.arrays.size());
  for (const Op& op : launched.lowered.kernel.ops) {
    if (op.writes_array()) launched.written[op.array] = true;
  }
  return kernels_[symbol] = std::move(launched);
}

Launcher::Variant& Launcher::variant_for(const std::string& symbol, Launched& launched, const VariantKey& key) {
  if (launched.variants.contains(key)) return *launched.variants.at(key);
  const auto& [block, aliases, fixed] = key;
  Kernel kernel = launched.lowered.kernel;
  for (ArrayId array = 0; array < count_of(aliases); ++array) kernel.arrays[array].alias = aliases[array];
  Variant& variant = variants_.emplace_back(KernelVariant{symbol, specialise(kernel, block, fixed)},
                                            LaunchSampler(execution_.options.exact), count_of(variants_));
  variant.executable = std::make_unique<Executable>(variant.recorded.kernel, block, execution_);
  variant.largest.resize(aliases.size());
  return *(launched.variants[key] = &variant);
}

Executed Launcher::run(Variant& variant, const Launch& launch, Binding binding, double profile_bytes) {
  if (records == nullptr ||
      (variant.record != kNone && volume((*records)[variant.record].profile.launch.grid) >= volume(launch.grid)))
    return variant.executable->run(launch, std::move(binding), profile_bytes, warnings_);
  if (variant.record == kNone) {
    variant.record = count_of(*records);
    records->emplace_back(variant.recorded.kernel);
  }
  LaunchRecord& record = (*records)[variant.record];
  const auto content = [](const Buffer& buffer) { return Bytes(buffer.start, buffer.start + buffer.bytes); };
  record.scalars = binding.scalars;
  record.buffers.clear();
  for (const Buffer& buffer : binding.buffers) record.buffers.push_back({content(buffer), {}, buffer.before});
  Executed executed = variant.executable->run(launch, binding, profile_bytes, warnings_);
  for (ArrayId array = 0; array < count_of(binding.buffers); ++array)
    record.buffers[array].after = content(binding.buffers[array]);
  record.profile = executed.profile;
  return executed;
}

HostStep Launcher::launch(const std::string& symbol, const Launch& launch, std::string_view arguments) {
  constexpr double kLeastProfileBytes = 1 << 20;
  Launched& launched = prepare(symbol);
  const auto& [kernel, origins] = launched.lowered;
  check_fcuda_launch(kernel, launch);
  Binding binding = bind_launch(kernel, origins, {arguments, launched.argument_offsets, variables_}, memory_);
  Variant& variant =
      variant_for(symbol, launched,
                  {launch.block, find_aliases(kernel, binding, launched.written), texture_modes(origins, binding)});

  // Each launch may take a share of the room that is left, so that the first do not leave the others none.
  const Limits& limits = execution_.limits;
  const auto room = static_cast<double>((limits.profile_mb << 20) - profile_bytes_);
  const double share =
      execution_.options.exact ? std::numeric_limits<double>::infinity() : std::max(room / 4, kLeastProfileBytes);
  Executed executed = run(variant, launch, std::move(binding), share);
  std::ranges::transform(variant.largest, executed.profile.array_bytes, variant.largest.begin(), std::ranges::max);
  const std::int64_t bytes = executed.profile_bytes;
  const int group = variant.sampler.add(std::move(executed), room <= 0, variant.recorded);
  if (variant.recorded.groups[group].launches == 1) profile_bytes_ += bytes;
  if (profile_bytes_ > limits.memory_bytes())
    throw limits.memory_error(kernel.locate(kernel.position), "the record of the program's launches");
  return {.variant = variant.number, .group = group};
}

std::vector<KernelVariant> Launcher::finish() {
  std::vector<KernelVariant> all;
  for (Variant& variant : variants_) {
    variant.executable.reset();
    for (LaunchGroup& group : variant.recorded.groups) group.profile.array_bytes = variant.largest;
    if (variant.record != kNone) (*records)[variant.record].profile.array_bytes = variant.largest;
    all.push_back(std::move(variant.recorded));
  }
  return all;
}

}  // namespace fsim
