// Seeded property tests of fsim's own parsers. scripts/fuzz searches further.
#include <fmt/format.h>

#include <random>

#include "cli/text_numbers.h"
#include "tests/parser_inputs.h"
#include "tests/scenario.h"

namespace fsim::test {
namespace {

std::string damaged(std::string text, const std::string& other, std::mt19937& random) {
  const std::vector<std::string> odd{"=",    ",",   "(", "]", "\n", "\"", "-1", "1e999", "99999999999999999999",
                                     "\xFF", {'\0'}};
  for (auto edits = 1 + (random() % 3); edits > 0; --edits) {
    const std::size_t at = random() % (text.size() + 1);
    switch (random() % 4) {
      case 0: text.erase(at, 1 + (random() % 8)); break;
      case 1: text.insert(at, odd[random() % odd.size()]); break;
      case 2: text.insert(at, other.substr(random() % other.size(), random() % 20)); break;
      default: text.resize(at);
    }
  }
  return text;
}

}  // namespace

TEST_CASE("a parser accepts damaged input or refuses it at a place, and does nothing else") {
  for (const Parser& parser : parsers()) {
    CAPTURE(parser.name);
    std::mt19937 random(1);
    const auto sample = [&] { return parser.samples[random() % parser.samples.size()]; };
    for (const std::string& whole : parser.samples) CHECK(accepts(parser, whole));
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
      const std::string first = sample();
      const std::string text = damaged(first, sample(), random);
      CAPTURE(text);
      refused += accepts(parser, text) ? 0 : 1;
    }
    CHECK(refused > 0);
  }
}

TEST_CASE("a table of numbers reads the same in any style") {
  std::mt19937 random(2);
  const auto pick = [&](const std::vector<std::string>& all) { return all[random() % all.size()]; };
  for (int round = 0; round < 500; ++round) {
    const std::string separator = pick({",", ", ", ";", "\t", " ", "   ", " | "});
    const std::string line_end = pick({"\n", "\r\n", "\n\n", " # a, b; c\n"});
    const std::string quote = pick({"", "\""});
    const bool decimal_comma = separator == ";" && random() % 2 == 0;
    std::string text = pick({"", "Weights; by row\n", "x1,x2,x3\n", "# 3 columns\n"});
    std::vector<Number> numbers(3 * (1 + (random() % 4)));
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      numbers[index] = (static_cast<Number>(random() % 40000) - 20000) / 8;
      std::string word = fmt::format("{}", static_cast<double>(numbers[index]));
      if (decimal_comma) std::ranges::replace(word, '.', ',');
      text += fmt::format("{0}{1}{0}{2}", quote, word, index % 3 == 2 ? line_end : separator);
    }
    CAPTURE(text);
    CHECK(parse_text_numbers(text, "a.csv") == numbers);
  }
}

}  // namespace fsim::test
