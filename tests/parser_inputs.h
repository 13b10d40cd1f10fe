// Feeds any bytes to one of fsim's own parsers, for the fuzzer and for the seeded tests.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace fsim::test {

struct Parser {
  std::string name;
  std::function<void(const std::string&)> parse;
  std::vector<std::string> samples;  // that it accepts
};

const std::vector<Parser>& parsers();

// False for a refusal that blames the input and says where. Any other failure is thrown.
bool accepts(const Parser& parser, const std::string& bytes);

}  // namespace fsim::test
