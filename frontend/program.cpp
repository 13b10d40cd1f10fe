#include "frontend/program.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>
#include <set>

#include "frontend/host/process.h"
#include "frontend/include/driver_types.h"
#include "frontend/launcher.h"
#include "frontend/symbols.h"
#include "frontend/watchdog.h"

namespace fsim {
namespace {

using Kind = Message::Kind;
using Memory = DeviceMemory::Kind;

// Plays the device for the program's process.
class Server {
 public:
  Server(const ProgramRequest& request, const Limits& limits, Warnings& warnings)
      : request_(request), warnings_(warnings), execution_{request.execution, limits}, process_(request, limits) {}

  std::optional<ProgramProfile> run(const std::function<void(const ProgramOutline&)>& before_start) {
    if (!compile()) return std::nullopt;
    outline_.kernel_names = code_->kernel_names();
    outline_.source_hashes.insert(code_->facts().hashes.begin(), code_->facts().hashes.end());
    outline_.has_fcuda_tasks = std::ranges::any_of(code_->facts().pragmas, &FcudaPragma::is_region);
    before_start(outline_);
    launcher_.emplace(*code_, memory_, execution_, warnings_);
    launcher_->records = request_.records;
    const std::jthread watchdog = start_watchdog(execution_.limits, execution_.stop);
    while (std::optional<Message> question = next()) process_.channel().send(answer(*question));
    check_end();
    return finish();
  }

  std::optional<std::vector<Kernel>> kernels() {
    if (!compile()) return std::nullopt;
    std::vector<Kernel> all;
    std::set<std::string> seen;
    for (const auto& [symbol, kernel] : code_->kernels()) {
      if (!seen.insert(source_name(kernel->getName())).second) continue;
      try {
        all.push_back(code_->lower(*kernel, warnings_).kernel);
      } catch (const Error& error) {
        // That is no fault unless the kernel is launched.
        if (error.code() != ExitCode::BadSource) throw;
        for (const Diagnostic& fault : error.all()) warnings_.add(fault.id, fault.where, fault.text);
      }
    }
    return all;
  }

 private:
  [[nodiscard]] Location place() const { return place(process_.status().place); }
  [[nodiscard]] Location place(int number) const {
    return number > 0 && number <= count_of(places_) ? places_[number - 1] : Location{request_.sources.source};
  }

  // None once the process has ended.
  std::optional<Message> next() {
    constexpr int kPollMilliseconds = 20;
    while (true) {
      if (execution_.limits.out_of_time()) throw execution_.limits.time_error(place(), "in host code");
      if (process_.channel().is_ready(kPollMilliseconds)) {
        if (std::optional<Message> message = process_.channel().receive()) return message;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      if (process_.end_status() && !process_.channel().is_ready(0)) return std::nullopt;
      if (process_.end_status()) return process_.channel().receive();
    }
  }

  // The two sides compile at the same time, and the faults of both are listed together.
  bool compile() {
    std::vector<Diagnostic> faults;
    ExitCode code = ExitCode::BadSource;
    try {
      code_.emplace(request_.sources, Side::Device, warnings_);
    } catch (const Error& error) {
      if (error.code() != ExitCode::BadSource) throw;
      faults = error.all();
    }
    std::optional<Message> message;
    while ((message = next()) && message->kind != Kind::Compiled && message->kind != Kind::NoMain) {
      if (message->kind == Kind::Place) places_.push_back({message->text, static_cast<int>(message->numbers[0])});
      if (message->kind == Kind::Source) {
        const std::string file = message->take_word();
        outline_.source_hashes[file] = message->text;
      }
      if (message->kind != Kind::Fault) continue;
      code = static_cast<ExitCode>(message->numbers[0]);
      faults.push_back(fault_in(*message));
    }
    if (message && message->kind == Kind::NoMain) return false;
    if (code_ && std::ranges::find(faults, "unsupported", &Diagnostic::id) != faults.end())
      std::ranges::copy(code_->refusals(), std::back_inserter(faults));
    if (!faults.empty()) throw Error(code, one_for_each_line(std::move(faults)));
    if (!message) throw Error(ExitCode::Internal, "internal", {}, "the compiler of the host code crashed");
    return true;
  }

  Message answer(Message& question) {
    const auto& numbers = question.numbers;
    switch (question.kind) {
      case Kind::Start: started_ = true; return {};
      case Kind::Variable: return {.numbers = {launcher_->variable(question.text, numbers[0])}};
      case Kind::NamedSymbol: return {.numbers = {launcher_->variable_named(question.text)}};
      case Kind::Allocate: return {.numbers = {allocate(numbers[0], static_cast<Memory>(numbers[1]))}};
      case Kind::Release: return {.numbers = {release(numbers[0], numbers[1] != 0) ? 1 : 0}};
      case Kind::Find: {
        const DeviceMemory::Allocation* near = memory_.near(numbers[0]);
        const DeviceMemory::Allocation found = near == nullptr ? DeviceMemory::Allocation{} : *near;
        return {
            .numbers = {found.start, found.bytes, static_cast<int>(found.kind), memory_.used_bytes(Memory::Device)}};
      }
      case Kind::Copy: return {.text = copy(numbers)};
      case Kind::Signature: {
        const llvm::Function& kernel = launcher_->function(question.text);
        const std::vector<std::int64_t> sizes = Launcher::argument_sizes(kernel);
        return {.numbers = {DeviceCode::static_shared_bytes(kernel)},
                .text = {reinterpret_cast<const char*>(sizes.data()), sizes.size() * sizeof(std::int64_t)}};
      }
      case Kind::Launch: {
        const std::string symbol = question.take_word();
        note(launcher_->launch(symbol,
                               {{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}, numbers[6]},
                               question.text));
        return {};
      }
      case Kind::Warn: {
        std::string id = question.take_word();
        warnings_.add_once(std::move(id), place(), "", question.text);
        return {};
      }
      case Kind::Reset: launcher_->reset_variables(); return {};
      case Kind::OutOfMemory: throw execution_.limits.memory_error(place(), "the host code");
      case Kind::Fault: throw Error(static_cast<ExitCode>(numbers[0]), {fault_in(question)});
      default: throw Error(ExitCode::RunFailed, "program-failed", place(), "the program has damaged its own memory");
    }
  }

  std::int64_t allocate(std::int64_t bytes, Memory kind) {
    const bool within_limit = bytes <= execution_.limits.memory_bytes() - memory_.used_bytes();
    const std::int64_t address = within_limit ? memory_.allocate(bytes, kind) : 0;
    if (address == 0) throw execution_.limits.memory_error(place(), "with this allocation, device memory");
    peak_bytes_ = std::max(peak_bytes_, memory_.used_bytes(Memory::Device) + memory_.used_bytes(Memory::Managed));
    return address;
  }

  bool release(std::int64_t start, bool pinned) {
    const DeviceMemory::Allocation* found = memory_.near(start);
    if (found == nullptr || found->start != start || found->kind == Memory::Variable ||
        (found->kind == Memory::Pinned) != pinned)
      return false;
    count_migration(*found);
    memory_.release(*found);
    return true;
  }

  void note(HostStep step) {
    const int number = process_.status().place;
    step.place = number > 0 && number <= count_of(places_) ? number - 1 : count_of(places_);
    steps_.push_back(step);
    if (step.kind != HostStep::Kind::Launch) traffic_[step.kind].add(step.bytes);
  }

  void count_migration(const DeviceMemory::Allocation& allocation) {
    if (!allocation.used_by_kernel || (allocation.kind != Memory::Managed && allocation.kind != Memory::Pinned)) return;
    note({.kind = HostStep::Kind::ToDevice, .bytes = allocation.bytes});
    note({.kind = HostStep::Kind::FromDevice, .bytes = allocation.bytes});
    migrated_ = true;
  }

  // Returns why it cannot be made, or else counts it. As on a GPU, the pointers and not the kind give the direction.
  std::string copy(const std::array<std::int64_t, 7>& numbers) {
    const auto [to, to_span, from, from_span, bytes, kind, unused] = numbers;
    std::string complaint;
    const auto on_device = [&](const char* side, std::int64_t address, std::int64_t span, bool must) {
      const DeviceMemory::Allocation* found = memory_.near(address);
      if (found == nullptr && (must || address == 0 || memory_.in_range(address))) {
        complaint = fmt::format("the {} {}", side, memory_.complaint(address));
      } else if (found != nullptr && !found->holds(address, span)) {
        complaint = fmt::format("the {} takes {} bytes from byte {} of an allocation of {}", side, span,
                                address - found->start, found->bytes);
      }
      return found != nullptr && found->kind != Memory::Pinned && found->kind != Memory::Managed;
    };
    const bool into =
        on_device("destination", to, to_span, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
    const bool out_of = from != 0 && on_device("source", from, from_span,
                                               kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
    if (!complaint.empty()) return complaint;
    if (into && (out_of || from == 0)) {
      note({.kind = HostStep::Kind::WithinDevice, .bytes = out_of ? 2 * bytes : bytes});
    } else if (into || out_of) {
      note({.kind = into ? HostStep::Kind::ToDevice : HostStep::Kind::FromDevice, .bytes = bytes});
    }
    return "";
  }

  void check_end() {
    const int status = process_.end_status().value_or(0);
    if (!started_) throw Error(ExitCode::Internal, "internal", {}, "the compiler of the host code crashed");
    if (WIFSIGNALED(status)) {
      throw Error(
          ExitCode::RunFailed, "program-failed", place(),
          fmt::format("the program was ended by a signal at or after this line: {}", strsignal(WTERMSIG(status))));
    }
    if (WEXITSTATUS(status) == 0) return;
    const bool may_race = launcher_->has_launched() && !request_.execution.check_races;
    throw Error(
        ExitCode::RunFailed, "program-failed",
        process_.status().exit_place > 0 ? place(process_.status().exit_place) : Location{request_.sources.source},
        fmt::format("the program exited with code {}{}", WEXITSTATUS(status),
                    may_race ? "; if its results are wrong, try --check-races" : ""));
  }

  ProgramProfile finish() {
    for (const auto& [start, allocation] : memory_.all()) count_migration(allocation);
    ProgramProfile profile{launcher_->finish(), traffic_, peak_bytes_, {}, std::move(steps_), places_};
    profile.places.push_back(place(0));
    if (profile.variants.empty()) {
      throw Error(ExitCode::RunFailed, "no-launch", {request_.sources.source},
                  "the program ended without launching a kernel; its own arguments go after --");
    }
    if (process_.status().read_clock)
      profile.assumptions.emplace_back(
          "The program's own timers only count their calls, so the times that it prints mean nothing.");
    if (process_.status().made_stream)
      profile.assumptions.emplace_back("Copies and kernels run one after another, whatever their streams.");
    if (migrated_)
      profile.assumptions.emplace_back(
          "Each managed or mapped buffer that a kernel uses is copied once to the device, and once back.");
    return profile;
  }

  const ProgramRequest& request_;
  Warnings& warnings_;
  Execution execution_;
  DeviceMemory memory_;  // before the process, which inherits it
  HostProcess process_;
  std::optional<DeviceCode> code_;
  std::optional<Launcher> launcher_;
  ProgramOutline outline_;
  std::vector<Location> places_;
  HostTraffic traffic_;
  std::vector<HostStep> steps_;
  std::int64_t peak_bytes_ = 0;
  bool started_ = false;
  bool migrated_ = false;
};

}  // namespace

std::optional<ProgramProfile> run_program(const ProgramRequest& request, const Limits& limits, Warnings& warnings,
                                          const std::function<void(const ProgramOutline&)>& before_start) {
  return Server(request, limits, warnings).run(before_start);
}

std::optional<std::vector<Kernel>> kernels_of_program(const CompileRequest& sources, const Limits& limits,
                                                      Warnings& warnings) {
  const ProgramRequest request{sources};
  return Server(request, limits, warnings).kernels();
}

}  // namespace fsim
