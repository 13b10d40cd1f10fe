// What the model deduces about indices, against trying every value.
#include "model/layout.h"

#include <catch2/catch.hpp>

#include <set>

#include "model/series.h"

namespace fsim::test {

TEST_CASE("the banks that an index reaches are those of its values") {
  const std::int64_t columns = GENERATE(16, 17);
  const auto kind = GENERATE(Partition::Kind::Cyclic, Partition::Kind::Block);
  const int dim = GENERATE(1, 2, Partition::kFlat);
  const int factor = GENERATE(2, 3, 4, 8);
  const int lane = GENERATE(0, 3);
  const bool any_row = GENERATE(false, true);
  CAPTURE(columns, kind, dim, factor, lane, any_row);
  Layout layout;
  layout.split({8, columns}, kind, dim, factor);

  // tile[row][4 * group + lane], of floats.
  SymbolTable symbols;
  const Linear row = any_row ? symbols.add({{0, 7}}) : Linear{{}, 5};
  const Linear word = add_scaled(add_scaled({{}, lane}, symbols.add({{0, 3}}), 4), row, columns);
  std::set<int> real;
  for (std::int64_t y = any_row ? 0 : 5; y <= (any_row ? 7 : 5); ++y) {
    for (std::int64_t group = 0; group < 4; ++group)
      real.insert(static_cast<int>(layout.bank_of((y * columns) + (4 * group) + lane)));
  }
  CHECK(layout.reach(add_scaled({}, word, 4), 4, symbols) == std::vector(real.begin(), real.end()));
}

TEST_CASE("neighbouring lanes are seen to share a quotient") {
  SymbolTable symbols;
  const Linear group = symbols.add({{0, 63}});
  const auto thread = [&](int lane) { return add_scaled({{}, lane}, group, 4); };
  CHECK(symbols.quotient(thread(0), 16) == symbols.quotient(thread(3), 16));
  CHECK(symbols.quotient(thread(0), 6) != symbols.quotient(thread(3), 6));
  CHECK(add_scaled(symbols.remainder(thread(3), 16), symbols.remainder(thread(1), 16), -1) == Linear{{}, 2});
}

TEST_CASE("a thread's row and column give its bank, and so does the number that they make") {
  const auto reach = [](Partition::Kind kind, int dim, std::int64_t step) {
    SymbolTable symbols;
    const Linear thread = add_scaled({{}, 65}, symbols.add({{0, 12}}), step);
    const Linear word = add_scaled(symbols.remainder(thread, 13), symbols.quotient(thread, 13), 13);
    Layout layout;
    layout.split({10, 13}, kind, dim, 2);
    return layout.reach(word, 1, symbols);
  };
  CHECK(reach(Partition::Kind::Cyclic, Partition::kFlat, 4) == std::vector{1});
  CHECK(reach(Partition::Kind::Block, 1, 3) == std::vector{1});
}

TEST_CASE("a series gives back what it was given, and a stride costs nothing") {
  std::vector<std::int64_t> values{7, 7, -2, INT64_MAX, INT64_MIN, 5};
  Series series;
  for (std::int64_t i = 0; i < 1000; ++i) values.push_back(64 * i);
  for (const std::int64_t value : values) series.push(value);
  Series::Cursor cursor(series);
  for (int i = 0; i < count_of(values); ++i) {
    REQUIRE(series[i] == values[i]);
    REQUIRE(cursor.next() == values[i]);
  }
  CHECK(cursor.done());
  CHECK(series.bytes() < 200);
}

}  // namespace fsim::test
