#include "frontend/host/host.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <iostream>

#include "frontend/host/host_code.h"
#include "frontend/native.h"

namespace fsim {
namespace {

Host* current = nullptr;

// What the compiler has left in this process does not count against the program.
void limit_memory(const Limits& limits) {
  constexpr int kDataField = 6;
  std::ifstream sizes("/proc/self/statm");
  rlim_t pages = 0;
  for (int field = 0; field < kDataField; ++field) sizes >> pages;
  rlimit data{};
  if (!sizes || pages == 0 || getrlimit(RLIMIT_DATA, &data) != 0) return;
  data.rlim_cur = std::min<rlim_t>(data.rlim_cur, (pages * getpagesize()) + limits.memory_bytes());
  setrlimit(RLIMIT_DATA, &data);
}

void define(llvm::orc::LLJIT& jit, const std::map<std::string, const void*>& addresses) {
  llvm::orc::SymbolMap symbols;
  for (const auto& [name, address] : addresses)
    symbols[jit.mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
  check(jit.getMainJITDylib().define(llvm::orc::absoluteSymbols(std::move(symbols))));
}

std::map<std::string, const void*> all_exports() {
  std::map<std::string, const void*> addresses;
  for (const Exports& group : {device_exports(), launch_exports(), memory_exports(), texture_exports()})
    addresses.insert(group.begin(), group.end());
  for (const auto& [name, address] : library_exports()) addresses[kReplacedPrefix + std::string(name)] = address;
  return addresses;
}

void start(llvm::orc::LLJIT& jit, const HostCode& code) {
  Host& state = host();
  const auto* registered = take(jit.lookup(kRegisteredTable)).toPtr<const void* const*>();
  for (const HostCode::Registered& one : code.registered) {
    const void* address = *registered++;
    if (!one.is_texture) {
      state.kernels[address] = one.symbol;
      continue;
    }
    const auto* texture = static_cast<const textureReference*>(address);
    state.textures[texture] = state.ask({Message::Kind::Variable, {8}, one.symbol}).numbers[0];
    state.texture_names[one.name] = texture;
  }
  const auto entry = take(jit.lookup("main")).toPtr<int (*)(int, char**, char**)>();
  std::vector<std::string> words{std::filesystem::path(state.request.sources.source).stem().string()};
  words.insert(words.end(), state.request.arguments.begin(), state.request.arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

  state.ask({Message::Kind::Start});
  limit_memory(state.limits);
  state.finish = [&] { llvm::consumeError(jit.deinitialize(jit.getMainJITDylib())); };
  // An exception that the program does not catch must end it, and not reach fsim's handlers.
  [&]() __attribute__((no_sanitize("function"))) noexcept {  // NOLINT(bugprone-exception-escape)
    llvm::consumeError(jit.initialize(jit.getMainJITDylib()));
    exit_host(entry(count_of(words), pointers.data(), environ));
  }();
}

void compile_and_run(Host& state) {
  std::map<std::string, const void*> addresses = all_exports();
  llvm::orc::JITTargetMachineBuilder machine = native_machine();
  machine.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  std::optional<HostCode> code =
      compile_host(state.request.sources, addresses, *take(machine.createTargetMachine()), state.status);
  if (!code) {
    state.channel.send({Message::Kind::NoMain});
    return;
  }
  for (const auto& [file, hash] : code->hashes)
    state.channel.send({Message::Kind::Source, {}, (file + '\0').append(hash)});
  for (const Location& place : code->places) state.channel.send({Message::Kind::Place, {place.line}, place.file});
  state.channel.send({Message::Kind::Compiled});
  for (const auto& [symbol, bytes] : code->variables)
    addresses[symbol] = at_address(state.ask({Message::Kind::Variable, {bytes}, symbol}).numbers[0]);

  const auto jit = take(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(machine)).create());
  define(*jit, addresses);
  check(jit->addIRModule({std::move(code->module), std::move(code->context)}));
  start(*jit, *code);
}

}  // namespace

Host& host() { return *current; }

Message Host::ask(const Message& question) {
  const std::scoped_lock lock(mutex);
  channel.send(question);
  std::optional<Message> answer = channel.receive();
  if (!answer) _exit(EXIT_FAILURE);
  return std::move(*answer);
}

DeviceMemory::Allocation Host::find(const void* address) {
  const auto numbers = ask({Message::Kind::Find, {address_of(address)}}).numbers;
  return {numbers[0], numbers[1], static_cast<DeviceMemory::Kind>(numbers[2])};
}

void run_host(Host& state) noexcept {
  current = &state;
  try {
    compile_and_run(state);
  } catch (const Error& error) {
    for (const Diagnostic& fault : error.all()) state.channel.send(fault_message(error.code(), fault));
  } catch (const std::exception& error) {
    state.channel.send(fault_message(ExitCode::Internal, {"internal", Severity::Error, {}, error.what()}));
  }
  _exit(EXIT_FAILURE);
}

// fsim's own exit handlers, which the fork has copied, must not run.
void exit_host(int code) {
  if (const auto finish = std::exchange(host().finish, nullptr)) finish();
  std::cout.flush();
  std::fflush(nullptr);
  _exit(code);
}

}  // namespace fsim
