// libFuzzer's entry. An input's first byte chooses the parser. scripts/fuzz builds and runs it.
#include <cstdint>

#include "cli/files.h"
#include "tests/parser_inputs.h"

// Puts the samples into the corpus, which is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  char choice = 0;
  for (const fsim::test::Parser& parser : fsim::test::parsers()) {
    for (std::size_t index = 0; index < parser.samples.size(); ++index)
      fsim::write_file(corpus / (parser.name + std::to_string(index)), choice + parser.samples[index], {});
    ++choice;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::vector<fsim::test::Parser>& all = fsim::test::parsers();
  if (size > 0) fsim::test::accepts(all[data[0] % all.size()], {data + 1, data + size});
  return 0;
}
