// HLS C++ is read as its users write it, and computes what a C++ compiler would make it compute.
#include <cmath>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

// The pragma is at line 3.
Scenario with_pragma(const std::string& pragma) {
  return Scenario::hls("void top(int a[64], int b[64], int n) {\ncopy: for (int i = 0; i < 64; ++i) {\n" + pragma +
                           "\nb[i] = a[i] + n; } }",
                       "args: {n: 1}");
}

}  // namespace

TEST_CASE("arbitrary-precision types wrap, round and slice when fsim runs them") {
  Scenario scenario = Scenario::hls(R"(
#include <ap_fixed.h>
#include <ap_int.h>
#include <hls_math.h>
void top(int in[4], int out[6]) {
  ap_int<5> narrow = in[0];
  ap_uint<200> wide = ap_uint<200>(in[1]) << 150;
  wide.range(7, 0) = in[2];
  ap_fixed<8, 4, AP_RND, AP_SAT> fixed = in[3] / 32.0f;
  ap_fixed<8, 4, AP_RND, AP_SAT> saturated = in[1];
  out[0] = narrow;
  out[1] = (wide * 3).range(181, 150);
  out[2] = wide(7, 0);
  out[3] = fixed * 16;
  out[4] = saturated * 16;
  out[5] = hls::sqrt(float(in[1]));
})");
  scenario.give("in", std::vector{17, 10000, 0x1ff, 35});
  scenario.keep("out");
  scenario.run();
  CHECK(scenario.saved<int>("out") == std::vector{17 - 32, 30000, 0xff, 18, 127, 100});
}

TEST_CASE("exact widths decide how many DSPs a product takes") {
  const auto [bits, dsps] = GENERATE(table<int, int>({{8, 0}, {16, 1}, {32, 3}}));
  const Report report = Scenario::hls(
                            "#include <ap_int.h>\nusing T = ap_int<W>;\n"
                            "void top(T a[8], T b[8], T c[8]) { for (int i = 0; i < 8; ++i) c[i] = a[i] * b[i]; }")
                            .run({"define.W=" + std::to_string(bits)});
  CHECK(report.resource("dsp") == dsps);
}

TEST_CASE("stream arguments take their words from args and give theirs back") {
  Scenario scenario = Scenario::hls(R"(
#include <hls_stream.h>
void top(hls::stream<int>& in, hls::stream<int>& out) {
#pragma HLS interface axis port=in
#pragma HLS interface axis port=out
  for (int i = 0; i < 3; ++i) { int a = in.read(), b; in >> b; out << a * b; }
})");
  scenario.give("in", std::vector{1, 2, 3, 4, 5, 6});
  scenario.keep("out");
  scenario.run();
  CHECK(scenario.saved<int>("out") == std::vector{2, 12, 30});
  scenario.give("in", std::vector{1, 2, 3});
  CHECK_THAT(scenario.fail().message, Mentions({"kernel.cpp:6:", "too few words", "[deadlock]"}));
  scenario.give("in", std::vector(7, 0));
  CHECK_THAT(scenario.run().warnings, Mentions({"'in' is left with 1 word", "[stream-leftover]"}));
}

TEST_CASE("a design may span C and C++ files, and hold its test bench") {
  Scenario scenario = Scenario::hls(R"(
#include <cstdio>
#include <cstring>
extern "C" int weigh(int);
void top(int in[16], int* sum) {
  static int held[16];
  std::memcpy(held, in, sizeof held);
  int total = 0;
  for (int value : held) total += weigh(value);
  std::printf("%d\n", total);
  *sum = total;
}
int main() { int in[16], sum; top(in, &sum); return sum; })",
                                    "args: {in: {fill: iota}, sum: {count: 1}}");
  scenario.add_source("weigh.c", "int weigh(int new) { return new * new; }");
  scenario.keep("sum");
  scenario.run();
  CHECK(scenario.saved<int>("sum") == std::vector{15 * 16 * 31 / 6});
}

TEST_CASE("the top function must be named if several could be") {
  Scenario scenario = Scenario::hls("void one(int a[2]) { a[0] = 1; }\nvoid two(int a[2]) { a[1] = 1; }");
  CHECK_THAT(scenario.fail().message, Mentions({"one, two", "[unknown-kernel]"}));
  CHECK(scenario.run({"kernel=two"}).json["kernels"][0]["name"] == "two");
}

TEST_CASE("a pragma is read in any letter case, and with any constant expression") {
  const std::string pragma =
      GENERATE("#pragma HLS PIPELINE II=3", "#pragma hls pipeline ii = 1 + 2", "#define N 3\n#pragma HLS Pipeline II=N",
               "_Pragma(\"HLS pipeline II=3\")", "constexpr int kThree = 3;\n#pragma HLS pipeline II=kThree");
  CAPTURE(pragma);
  const Report report = with_pragma(pragma).run();
  CHECK(report.loop("copy")["ii"] == 3);
  CHECK(report.warnings.empty());
}

TEST_CASE("a directive that has no effect is named in a warning at its line") {
  const auto [pragma, words] = GENERATE(table<std::string, std::string>({
      {"occurrence cycle=4", "'occurrence'"},
      {"pipelien", "'pipelien'"},
      {"pipeline rewind", "'rewind'"},
      {"unroll factr=2", "'factr'"},
      {"interface m_axi port=absent", "'absent'"},
      {"bind_op variable=n op=fmul", "bind_op"},
      {"bind_storage variable=a type=ram_2p impl=ultraram", "'ultraram'"},
      {"array_partition variable=a factor=4", "factor"},
      {"array_partition variable=n complete", "array_partition"},
  }));
  CAPTURE(pragma);
  CHECK_THAT(with_pragma("#pragma HLS " + pragma).run().warnings,
             Mentions({"kernel.cpp:3:", words, "[directive-ignored]"}));
}

TEST_CASE("a malformed directive is an error at its line") {
  const std::string pragma =
      GENERATE("unroll factor=n", "unroll factor=", "unroll factor=-2", "interface mode=maxi port=a",
               "array_partition variable=a cyclic", "array_partition variable=a dim=2");
  CAPTURE(pragma);
  const Failure failure = with_pragma("#pragma HLS " + pragma).fail();
  CHECK(failure.exit_code == 3);
  CHECK_THAT(failure.message, Mentions({"kernel.cpp:3:", "[bad-directive]"}));
}

TEST_CASE("settings for threads are not silently dropped from HLS C++") {
  const std::string setting = GENERATE("design.unroll=4", "design.cores=2", "launch={grid: 1, block: 1}",
                                       "tool.commands=[config_rtl -reset all]");
  CHECK_THAT(with_pragma("").run({setting}).warnings, Mentions({"[setting-unused]"}));
}

TEST_CASE("HLS code that leaves its array is caught") {
  Scenario scenario = Scenario::hls("void top(int a[4], int n) {\na[n] = a[n + 1]; }", "args: {n: 3}");
  CHECK_THAT(scenario.run().warnings, Mentions({"kernel.cpp:2:", "element 4 of 'a'", "[out-of-bounds-read]"}));
  CHECK_THAT(scenario.fail({"args.n=4"}).message, Mentions({"kernel.cpp:2:", "[out-of-bounds-write]"}));
}

TEST_CASE("pairs of floats pass by value") {
  Scenario scenario = Scenario::hls(R"(#include <complex>
using Complex = std::complex<float>;
Complex turn(Complex z) { return Complex(-z.imag(), z.real()) + z; }
void top(Complex z[2]) { for (int i = 0; i < 2; ++i) z[i] = turn(z[i]); })");
  scenario.give("z", std::vector<float>{1, 2, 3, 5});
  scenario.keep("z");
  scenario.run();
  CHECK(scenario.saved<float>("z") == std::vector<float>{-1, 3, -2, 8});
}

TEST_CASE("an assertion is checked, and takes no hardware") {
  Scenario scenario = Scenario::hls(
      "#include <cassert>\nvoid top(int a[8], int n) { for (int i = 0; i < 8; ++i) {\nassert(a[i] < n); a[i] = n; } }",
      "args: {a: {fill: iota}, n: 8}");
  const Report checked = scenario.run();
  CHECK(checked.warnings.empty());
  CHECK(checked.json["resources"] == scenario.run({"define.NDEBUG=1"}).json["resources"]);
  CHECK_THAT(scenario.run({"args.n=7"}).warnings, Mentions({"kernel.cpp:3:", "[assertion-failed]"}));
}

TEST_CASE("constant ranges of a wide word are wires") {
  const Report report = Scenario::hls(R"(#include <ap_int.h>
void top(ap_uint<512> a[64], ap_uint<512> b[64]) {
  for (int i = 0; i < 64; ++i) {
    ap_uint<512> word = a[i], squares;
    for (int j = 0; j < 16; ++j) {
      ap_uint<32> x = word.range(32 * j + 31, 32 * j);
      squares.range(32 * j + 31, 32 * j) = x * x; }
    b[i] = squares; } })")
                            .run();
  CHECK(report.resource("dsp") == 16 * 3);
  CHECK(report.resource("lut") < 2 * 512);
}

TEST_CASE("the temporaries of hls::vector carry nothing between trips") {
  const Report report = Scenario::hls(R"(#include <hls_vector.h>
using Lanes = hls::vector<float, 16>;
void top(Lanes a[100], Lanes b[100], Lanes c[100]) { add: for (int i = 0; i < 100; ++i) c[i] = a[i] + b[i]; })")
                            .run();
  CHECK(report.loop("add")["ii"] == 1);
}

TEST_CASE("ap_shift_reg delays by its depth") {
  Scenario scenario = Scenario::hls(R"(#include <ap_shift_reg.h>
void top(int a[6]) {
  static ap_shift_reg<int, 3> line;
  for (int i = 0; i < 6; ++i) { a[i] = line.shift(a[i] + 1); a[i] += 10 * line.read(1); } })",
                                    "args: {a: {fill: iota}}");
  scenario.keep("a");
  CHECK(scenario.run().warnings.empty());
  CHECK(scenario.saved<int>("a") == std::vector{0, 10, 20, 31, 42, 53});
}

TEST_CASE("a pragma of another tool, or one that lacks the word HLS, is named in a warning") {
  const std::string word = GENERATE("ACCEL", "pipeline");
  CHECK_THAT(with_pragma("#pragma " + word + " II=3").run().warnings,
             Mentions({"kernel.cpp:3:", "'" + word + "'", "[directive-ignored]"}));
}

TEMPLATE_TEST_CASE("fmod, isnan and its kin give what the C library gives", "", float, double) {
  using Limits = std::numeric_limits<TestType>;
  const std::vector<TestType> in{
      0, -Limits::denorm_min(), Limits::min(), -7.5, Limits::max(), -Limits::infinity(), Limits::quiet_NaN()};
  Scenario scenario = Scenario::hls(std::string("using T = ") + (sizeof(TestType) == 4 ? "float" : "double") + R"(;
#include <hls_math.h>
void top(T in[7], int classes[7], T rest[1]) {
  for (int i = 0; i < 7; ++i)
    classes[i] = hls::isnan(in[i]) + 2 * hls::isinf(in[i]) + 4 * hls::isfinite(in[i]) + 8 * hls::isnormal(in[i]);
  rest[0] = hls::fmod(in[3], T(2)); })");
  scenario.give("in", in);
  scenario.keep("classes");
  scenario.keep("rest");
  scenario.run();
  CHECK(scenario.saved<int>("classes") == std::vector{4, 4, 12, 12, 12, 2, 1});
  CHECK(scenario.saved<TestType>("rest") == std::vector<TestType>{-1.5});
}

TEST_CASE("macros of one letter may be defined before the HLS headers") {
  std::string source;
  for (char letter = 'A'; letter <= 'Z'; ++letter) source += std::string("#define ") + letter + " 3\n";
  for (const std::string header : {"hls_stream", "hls_burst_maxi", "hls_vector", "hls_math", "hls_half", "ap_int",
                                   "ap_fixed", "ap_axi_sdata", "ap_shift_reg"})
    source += "#include <" + header + ".h>\n";
  Scenario scenario = Scenario::hls(source + R"(void top(int a[1]) {
  hls::stream<ap_uint<8>> words;
  words.write(T * V);
  a[0] = hls::sqrt(words.read()) + N; })");
  scenario.keep("a");
  scenario.run();
  CHECK(scenario.saved<int>("a") == std::vector{6});
}

TEST_CASE("only Vitis defines __VITIS_HLS__") {
  Scenario scenario = Scenario::hls("void top(int a[1]) {\na[0] = 1;\n#ifdef __VITIS_HLS__\na[0] = 2;\n#endif\n}");
  scenario.keep("a");
  scenario.run();
  CHECK(scenario.saved<int>("a") == std::vector{2});
  scenario.run({"tool.name=vivado-2019.1"});
  CHECK(scenario.saved<int>("a") == std::vector{1});
}

TEMPLATE_TEST_CASE("ldexp, lround and their kin give what the C library gives, at a cost", "", float, double) {
  const bool single = sizeof(TestType) == 4;
  const std::string space = GENERATE("", "std::", "hls::");
  CAPTURE(space);
  Scenario scenario = Scenario::hls(std::string("#include <hls_math.h>\nusing T = ") + (single ? "float" : "double") +
                                    ";\n#define F(name) " + space + R"(name
void top(T in[5], T out[5][15]) {
  for (int i = 0; i < 5; ++i) {
    T x = in[i], whole, *to = out[i];
    int power, quotient;
    *to++ = F(ldexp)(x, i - 2), *to++ = F(scalbn)(x, -140), *to++ = F(scalbln)(x, 3L);
    *to++ = F(lround)(x), *to++ = F(llround)(x), *to++ = F(lrint)(x), *to++ = F(llrint)(x);
    *to++ = F(logb)(x), *to++ = F(ilogb)(x), *to++ = F(nextafter)(x, T(1));
    *to++ = F(frexp)(x, &power), *to++ = F(modf)(x, &whole), *to++ = F(remquo)(x, T(1000), &quotient);
    *to++ = power, *to++ = whole + quotient; } })");
  const std::vector<TestType> in{2.5, -0.5, 1234.75, -std::numeric_limits<TestType>::denorm_min(), 1};
  std::vector<TestType> expected;
  for (int i = 0; i < 5; ++i) {
    const auto add = [&](auto... values) { (expected.push_back(static_cast<TestType>(values)), ...); };
    TestType whole = 0;
    int power = 0;
    int quotient = 0;
    const TestType x = in[i];
    add(std::ldexp(x, i - 2), std::scalbn(x, -140), std::scalbln(x, 3L), std::lround(x), std::llround(x), std::lrint(x),
        std::llrint(x), std::logb(x), std::ilogb(x), std::nextafter(x, TestType(1)), std::frexp(x, &power),
        std::modf(x, &whole), std::remquo(x, TestType(1000), &quotient));
    add(power, whole + static_cast<TestType>(quotient));
  }
  scenario.give("in", in);
  scenario.keep("out");
  CHECK(scenario.run().resource("dsp") > 0);
  CHECK(scenario.saved<TestType>("out") == expected);
}

TEST_CASE("C sources get the built maths functions too") {
  Scenario scenario(R"(#include <math.h>
void top(float a[1]) { int power; a[0] = __builtin_frexpf(ldexpf(a[0], 3), &power) + lround(a[0]); a[0] += power; })",
                    "", "kernel.c");
  scenario.give("a", std::vector{1.5F});
  scenario.keep("a");
  scenario.run();
  CHECK(scenario.saved<float>("a") == std::vector{0.75F + 2 + 4});
}

TEST_CASE("a pragma that no path reaches is named in a warning") {
  const auto [before, lost] = GENERATE(table<std::string, bool>({
      {"return a[0];", true},
      {"if (a[0]) return 1; else { return 2; }", true},
      {"for (;;) if (++a[0] > 5) return 1;", true},
      {"for (;;) if (++a[0] > 5) break;", false},
      {"if (a[0]) goto on; return 1; on: a[1] = 0;", false},
  }));
  CAPTURE(before);
  const Report report =
      Scenario::hls("int top(int a[2]) { " + before + "\n#pragma HLS array_partition variable=a\nreturn a[1]; }").run();
  CHECK(Mentions({"kernel.cpp:2:", "no path", "[directive-ignored]"}).match(report.warnings) == lost);
}

TEST_CASE("a pragma outside a function is named in a warning, and one in a method is not") {
  const std::string pragma = "\n#pragma HLS inline\n";
  const auto [text, outside] = GENERATE_COPY(table<std::string, bool>({
      {"struct S {" + pragma + "int v; int get() { return v; } };", true},
      {"struct S { int v; int get() { return v; }" + pragma + "};", true},
      {"template <class T> class B { T v;" + pragma + "}; struct S : B<int> { int get() { return 1; } };", true},
      {"struct S { int get(); }; int S::get() { return 1; }" + pragma, true},
      {"struct S { int v; int get() {" + pragma + "return v; } };", false},
      {"struct B {}; struct S final : B { struct I {}; S() : v{1} {" + pragma + "} int get() { return v; } int v; };",
       false},
  }));
  CAPTURE(text);
  const Report report = Scenario::hls(text + "\nint top() { return S().get(); }", "kernel: top").run();
  CHECK(Mentions({"kernel.cpp:2:", "outside a function", "[directive-ignored]"}).match(report.warnings) == outside);
}

}  // namespace fsim::test
