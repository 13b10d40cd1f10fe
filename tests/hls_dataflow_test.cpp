// Dataflow regions: processes overlap as far as their FIFOs and ping-pong buffers let them.
#include "tests/scenario.h"

namespace fsim::test {
namespace {

// The consumer takes all of `late` before any of `early`, which is written first.
constexpr const char* kCrossed = R"(#include <hls_stream.h>
void produce(int in[32], hls::stream<int>& early, hls::stream<int>& late) {
  for (int i = 0; i < 16; ++i) early.write(in[i]);
  for (int i = 16; i < 32; ++i) late.write(in[i]);
}
void consume(int out[32], hls::stream<int>& early, hls::stream<int>& late) {
  for (int i = 0; i < 16; ++i) out[i] = late.read();
  for (int i = 16; i < 32; ++i) out[i] = early.read();
}
void top(int in[32], int out[32]) {
#pragma HLS dataflow
  hls::stream<int> early, late;
#pragma HLS stream variable=early depth=DEPTH
  produce(in, early, late);
  consume(out, early, late);
})";

// Two processes of about 1,000 cycles, for each of FRAMES frames.
Scenario frames(const std::string& pragmas) {
  return Scenario::hls(R"(
void load(int in[1000], int held[1000]) { for (int i = 0; i < 1000; ++i) held[i] = in[i] + 1; }
void store(int held[1000], int out[1000]) { for (int i = 0; i < 1000; ++i) out[i] = held[i] * 2; }
void top(int in[FRAMES][1000], int out[FRAMES][1000]) {
  for (int frame = 0; frame < FRAMES; ++frame) {
    int held[1000];
)" + pragmas + "\nload(in[frame], held); store(held, out[frame]); } }",
                       "define: {FRAMES: 8}");
}

}  // namespace

TEST_CASE("an array between processes is a ping-pong buffer, or with stream a FIFO") {
  const std::string count = GENERATE("count=executed", "count=report");
  CAPTURE(count);
  const Report serial = frames("").run({count});
  const Report doubled = frames("#pragma HLS dataflow").run({count});
  const Report streamed = frames("#pragma HLS dataflow\n#pragma HLS stream variable=held depth=2").run({count});
  CHECK(serial.cycles() == Approx(16000).epsilon(0.01));
  CHECK(doubled.cycles() == Approx(9000).epsilon(0.01));
  CHECK(streamed.cycles() == Approx(8000).epsilon(0.01));
  CHECK(doubled.array("held")["doubled"] == true);
  CHECK(doubled.resource("bram18k") == 2 * serial.resource("bram18k"));
  CHECK(streamed.resource("bram18k") == 0);
  CHECK(frames("#pragma HLS dataflow")
            .run({count, "tool.commands=[config_dataflow -default_channel fifo -fifo_depth 2]"})
            .cycles() == streamed.cycles());
}

TEST_CASE("a slow consumer stalls its producer once the FIFO is full") {
  Scenario scenario = Scenario::hls(R"(#include <hls_stream.h>
void produce(int in[1000], hls::stream<int>& link) { for (int i = 0; i < 1000; ++i) link << in[i]; }
void consume(hls::stream<int>& link, int out[1000]) {
  for (int i = 0; i < 1000; ++i) {
#pragma HLS pipeline II=4
    link >> out[i]; } }
void top(int in[1000], int out[1000]) {
#pragma HLS dataflow
  hls::stream<int, DEPTH> link;
  produce(in, link);
  consume(link, out); })",
                                    "count: executed");
  const int depth = GENERATE(2, 500, 1000);
  const Report report = scenario.run({"define.DEPTH=" + std::to_string(depth)});
  CHECK(report.cycles() == Approx(4000).epsilon(0.01));
  // The last word goes in once all but `depth` have come out.
  CHECK(report.task_time("produce") == Approx(std::max(1000, 4 * (1000 - depth))).margin(16));
}

TEST_CASE("a FIFO that is too shallow is a deadlock, with its streams named") {
  Scenario scenario = Scenario::hls(kCrossed, "count: executed");
  const Failure failure = scenario.fail({"define.DEPTH=8"});
  CHECK(failure.exit_code == 4);
  CHECK_THAT(failure.message, Mentions({"kernel.cpp:12", "produce waits to write to 'early'", "depth 8",
                                        "consume waits to read from 'late'", "[deadlock]"}));
  CHECK(scenario.run({"define.DEPTH=16"}).warnings.empty());
  CHECK_THAT(scenario.run({"define.DEPTH=8", "count=report"}).warnings, Mentions({"'early'", "[deadlock]"}));
}

TEST_CASE("the loop around a region has its cycles, and a deeper buffer its copies") {
  CHECK(frames("#pragma HLS dataflow").run({"count=executed"}).loop("kernel.cpp:5")["cycles"] ==
        Approx(9000).epsilon(0.01));
  CHECK(frames("#pragma HLS dataflow\n#pragma HLS stream variable=held type=pipo depth=3").run().resource("bram18k") ==
        3 * frames("").run().resource("bram18k"));
}

TEST_CASE("processes that work out the same expression do not wait for each other") {
  const Report report = Scenario::hls(R"(#include <hls_stream.h>
void produce(int in[600], hls::stream<int>& link, int n, int m) { for (int i = 0; i < n * m; ++i) link << in[i]; }
void consume(hls::stream<int>& link, int out[600], int n, int m) { for (int i = 0; i < n * m; ++i) link >> out[i]; }
void top(int in[600], int out[600], int n, int m) {
#pragma HLS dataflow
  hls::stream<int> link;
  produce(in, link, n, m);
  consume(link, out, n, m); })",
                                      "count: executed\nargs: {n: 20, m: 30}")
                            .run();
  CHECK(report.cycles() == Approx(600).margin(20));
}

TEST_CASE("a region that would not do in hardware what it does in C gets a warning") {
  const auto [code, words] = GENERATE(table<std::string, std::string>({
      {"int held[8];\n#pragma HLS stream variable=held\nEACH held[i] = in[i];\nEACH out[i] = held[7 - i];", "in order"},
      {"\n#pragma HLS interface m_axi port=in\nEACH in[i] = i;\nEACH out[i] = in[7 - i];", "off chip"},
      {"EACH link << in[i];\nfor (int i = 0; !link.empty(); ++i) link >> out[i];", "how full"},
      {"EACH link << in[i] + (link << 1, 0);\nEACH link >> out[i];\nEACH link.read();", "same end"},
  }));
  CAPTURE(code);
  Scenario scenario = Scenario::hls(
      "#include <hls_stream.h>\n#define EACH for (int i = 0; i < 8; ++i)\nvoid top(int in[8], int out[8]) {\n"
      "#pragma HLS dataflow\nhls::stream<int> link;\n" +
      code + "\n}");
  CHECK_THAT(scenario.run().warnings, Mentions({words, "[dataflow-rule]"}));
}

TEST_CASE("a function cannot be both a pipeline and a dataflow region") {
  Scenario scenario = Scenario::hls("void top(int v[4]) {\n#pragma HLS pipeline\n#pragma HLS dataflow\nv[0] = v[1]; }");
  CHECK_THAT(scenario.run().warnings, Mentions({"kernel.cpp:2:", "dataflow has no effect"}));
}

}  // namespace fsim::test
