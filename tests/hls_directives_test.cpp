// What each directive does to the schedule and the area, against the rules of AMD's UG1399.
#include "tests/scenario.h"

namespace fsim::test {
namespace {

// Each trip reads four neighbouring words of `a`.
Scenario fours(const std::string& pragma) {
  return Scenario::hls("void top(int a[512], int b[128]) {\n" + pragma + R"(
fold: for (int i = 0; i < 128; ++i) {
#pragma HLS pipeline
  b[i] = a[4 * i] + a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3]; } })");
}

Scenario nest(const std::string& inner_pragma, int columns = 100) {
  return Scenario::hls(
      "void top(int a[10][N], int b[10][N]) {\nrows: for (int i = 0; i < 10; ++i)\n"
      "columns: for (int j = 0; j < N; ++j) {\n" +
          inner_pragma + "\nb[i][j] = a[i][j] + 1; } }",
      "define: {N: " + std::to_string(columns) + "}");
}

// Eight products in each trip.
Scenario products(const std::string& pragma) {
  return Scenario::hls(R"(void top(float a[100][8], float b[100][8], float scale) {
#pragma HLS array_partition variable=a,b dim=2
each: for (int i = 0; i < 100; ++i) {
#pragma HLS pipeline
  for (int j = 0; j < 8; ++j) { float product = a[i][j] * scale;
)" + pragma + "\nb[i][j] = product; } } }",
                       "args: {scale: 3}");
}

Scenario histogram(const std::string& pragma) {
  return Scenario::hls(
      "void top(int keys[64], float bins[64]) {\ncount: for (int i = 0; i < 64; ++i) {\n"
      "#pragma HLS pipeline\n" +
          pragma + "\nbins[keys[i]] += 1.5f; } }",
      "args: {keys: {fill: iota}}");
}

}  // namespace

TEST_CASE("a pipeline's II is its accesses over the ports of their bank") {
  const auto [pragma, ii] = GENERATE(table<std::string, int>({
      {"", 2},
      {"#pragma HLS bind_storage variable=a type=ram_1p", 4},
      {"#pragma HLS RESOURCE variable=a core=RAM_1P_BRAM", 4},
      {"#pragma HLS interface ap_memory port=a storage_type=ram_1p", 4},
      {"#pragma HLS array_partition variable=a cyclic factor=2", 1},
      {"#pragma HLS array_partition variable=a type=cyclic factor=4 dim=1", 1},
      {"#pragma HLS array_partition variable=a block factor=4", 2},
      {"#pragma HLS array_reshape variable=a cyclic factor=4", 1},
  }));
  CAPTURE(pragma);
  const Report report = fours(pragma).run();
  CHECK(report.loop("fold")["ii"] == ii);
  CHECK(report.cycles() == Approx(128 * ii).margin(6));
  CHECK((report.conflict_cycles() > 0) == (ii > 1));
  CHECK(report.warnings.empty());
}

TEST_CASE("the config wins over a pragma") {
  Scenario scenario = fours("#pragma HLS array_partition variable=a block factor=4");
  CHECK(scenario.run({"design.arrays.a.partition={type: cyclic, factor: 4}"}).loop("fold")["ii"] == 1);
  CHECK(scenario.run({"design.loops.fold.pipeline=false"}).loop("fold")["pipelined"] == false);
  CHECK(scenario.run({"design.loops.fold.unroll=2"}).loop("fold")["trip"] == 64);
  CHECK_THAT(scenario.run({"design.loops.fold.ii=1"}).warnings, Mentions({"[ii-not-met]"}));
}

TEST_CASE("Vitis pipelines unasked, and Vivado HLS does not") {
  CHECK(nest("").run().loop("columns")["pipelined"] == true);
  CHECK(nest("").run({"tool.name=vivado-2019.1"}).loop("columns")["pipelined"] == false);
  CHECK(nest("#pragma HLS pipeline off").run().loop("columns")["pipelined"] == false);
  CHECK(nest("").run({"tool.commands=[config_compile -pipeline_loops 0]"}).loop("columns")["pipelined"] == false);
}

TEST_CASE("a perfect nest is flattened unless that is turned off") {
  const Report flat = nest("#pragma HLS pipeline").run();
  const Report nested = nest("#pragma HLS pipeline\n#pragma HLS loop_flatten off").run();
  CHECK(flat.loop("columns")["trip"] == 1000);
  CHECK(nested.loop("columns")["trip"] == 100);
  CHECK(nested.cycles() >= flat.cycles() + 9);
}

TEST_CASE("unrolling divides the trips, and rounds up") {
  CHECK(nest("#pragma HLS unroll factor=8\n#pragma HLS pipeline off").run().loop("columns")["trip"] == 13);
  const Report full = nest("#pragma HLS unroll", 6).run();
  CHECK(full.rows("loops").size() == 1);
  CHECK(full.loop("rows")["ii"] == 3);
}

TEST_CASE("bind_op and allocation choose and limit the units") {
  // PG060: a float multiplier takes three DSPs at most usage, and one at medium usage.
  const Report plain = products("").run();
  CHECK(plain.resource("dsp") == 8 * 3);
  CHECK(products("#pragma HLS bind_op variable=product op=fmul impl=meddsp").run().resource("dsp") == 8);
  CHECK(products("#pragma HLS resource variable=product core=FMul_nodsp").run().resource("dsp") == 0);
  const Report slow = products("#pragma HLS bind_op variable=product op=fmul latency=12").run();
  CHECK(slow.loop("each")["depth"] > 12);
  const Report shared = products("#pragma HLS allocation operation instances=fmul limit=2").run();
  CHECK(shared.resource("dsp") == 2 * 3);
  CHECK(shared.loop("each")["ii"] == 4);
}

TEST_CASE("bind_storage chooses what an array is built from") {
  Scenario scenario = Scenario::hls(R"(void top(int in[1024], int out[1024]) {
  int held[1024];
#pragma HLS bind_storage variable=held type=ram_s2p impl=IMPL
  for (int i = 0; i < 1024; ++i) held[i] = in[i];
  for (int i = 0; i < 1024; ++i) out[i] = held[1023 - i]; })");
  CHECK(scenario.run({"define.IMPL=bram"}).resource("bram18k") == 2);
  CHECK(scenario.run({"define.IMPL=uram"}).resource("uram") == 1);
  const Report in_luts = scenario.run({"define.IMPL=lutram"});
  CHECK(in_luts.resource("bram18k") == 0);
  CHECK(in_luts.resource("lut") > 1024.0 * 32 / 64);
}

TEST_CASE("a function that is not inlined is built once for calls that take turns") {
  const auto dsps = [](const std::string& pragma) {
    return Scenario::hls("int dot(int a[100]) {\n" + pragma + R"(
  int sum = 0;
  for (int i = 0; i < 100; ++i) sum += a[i] * a[i];
  return sum; }
int top(int a[100]) { a[0] = dot(a); return dot(a); })")
        .run()
        .resource("dsp");
  };
  CHECK(dsps("#pragma HLS inline") == 2 * dsps("#pragma HLS inline off"));
}

TEST_CASE("a float sum waits for its adder, and only unsafe maths makes it a tree") {
  Scenario scenario = Scenario::hls(R"(float top(float a[1024]) {
#pragma HLS array_partition variable=a cyclic factor=8
  float sum = 0;
add: for (int i = 0; i < 1024; ++i) sum += a[i];
  return sum; })");
  const Report serial = scenario.run();
  CHECK(serial.bottleneck() == "recurrence");
  CHECK(scenario.run({"design.loops.add.unroll=8"}).cycles() > 0.9 * serial.cycles());
  CHECK(scenario.run({"design.loops.add.unroll=8", "tool.commands=[config_compile -unsafe_math_optimizations]"})
            .cycles() < serial.cycles() / 6);
}

TEST_CASE("a dependence pragma lowers the II, with a warning if the run has that dependence") {
  CHECK(histogram("").run().loop("count")["ii"] > 1);
  const std::string options = GENERATE("inter false", "type=inter direction=RAW dependent=false");
  Scenario waived = histogram("#pragma HLS dependence variable=bins " + options);
  const Report distinct = waived.run();
  CHECK(distinct.loop("count")["ii"] == 1);
  CHECK(distinct.warnings.empty());
  CHECK_THAT(waived.run({"args.keys.fill=7"}).warnings,
             Mentions({"kernel.cpp:4:", "bins[7]", "1 trip apart", "[false-dependence]"}));
}

TEST_CASE("a report counts the longest branch and loop_tripcount, and a run what happened") {
  Scenario scenario = Scenario::hls(R"(void top(int a[1000], int n, bool more) {
first: for (int i = 0; i < n; ++i) {
#pragma HLS loop_tripcount max=1000
    a[i] = i; }
  if (more) for (int i = 0; i < 500; ++i) a[i] = -i; })",
                                    "args: {n: 200, more: 0}");
  CHECK(scenario.run().cycles() == Approx(1500).margin(12));
  CHECK(scenario.run({"count=executed"}).cycles() == Approx(200).margin(12));
  CHECK(scenario.run({"count=executed", "args.more=1"}).cycles() == Approx(700).margin(12));
}

TEST_CASE("a loop that outruns what its pragmas promise is named") {
  const std::string pragma = GENERATE("loop_tripcount max=28", "unroll factor=4 skip_exit_check");
  Scenario scenario = Scenario::hls("void top(int a[32], int n) {\nfill: for (int i = 0; i < n; ++i) {\n#pragma HLS " +
                                    pragma + "\na[i] = i; } }");
  CHECK(scenario.run({"args.n=28"}).warnings.empty());
  CHECK_THAT(scenario.run({"args.n=30"}).warnings, Mentions({"kernel.cpp:2:", "'fill' runs 30 times", "[trip-count]"}));
}

TEST_CASE("the trips of an unrolled loop do not break a waiver") {
  CHECK(Scenario::hls(R"(void top(int in[64], int out[64]) {
  static int lines[3][64];
#pragma HLS array_partition variable=lines dim=1
  for (int x = 0; x < 64; ++x) {
#pragma HLS pipeline
#pragma HLS dependence variable=lines inter false
    for (int y = 0; y < 2; ++y) lines[y][x] = lines[y + 1][x];
    lines[2][x] = in[x];
    out[x] = lines[0][x] + lines[1][x]; } })")
            .run()
            .warnings.empty());
}

TEST_CASE("words whose bank alone changes are read before the pipeline") {
  const Report report = Scenario::hls(R"(void top(int in[8][100], int sums[100]) {
  int a[8][100];
#pragma HLS array_partition variable=a dim=2
  for (int at = 0; at < 800; ++at) a[at / 100][at % 100] = in[at / 100][at % 100];
columns: for (int x = 0; x < 100; ++x) {
    int sum = 0;
    for (int y = 0; y < 8; ++y) sum += a[y][x];
    sums[x] = sum; } })")
                            .run();
  CHECK(report.loop("columns")["ii"] == 1);
}

TEST_CASE("a long shift register, and a sum that passes through an array, run at II 1") {
  const std::string body =
      GENERATE("for (int j = 0; j < 99; ++j) line[j] = line[j + 1];\nline[99] = in[i] * in[i] / 7;\nout[i] = line[0];",
               "out[i] = out[i - 1] + in[i];");
  Scenario scenario = Scenario::hls(R"(void top(int in[200], int out[200]) {
  static int line[100];
#pragma HLS array_partition variable=line
each: for (int i = 1; i < 200; ++i) {
#pragma HLS pipeline
)" + body + "} }");
  CHECK(scenario.run({"device=xc7z020clg400-1"}).loop("each")["ii"] == 1);
}

TEST_CASE("a pragma on a struct reaches all its fields under any name") {
  const auto [parameter, argument, tile] = GENERATE(table<std::string, std::string, std::string>({
      {"Tile& other", "one", "other"},
      {"Tile* other", "&one", "(*other)"},
      {"Tile& other", "nest.inner", "other"},
  }));
  CAPTURE(parameter, argument);
  const Report report = Scenario::hls(R"(struct Tile { int a[256], b[256]; };
struct Nest { int before[256]; Tile inner; };
void fold()" + parameter + R"(, int in[256], int out[64]) {
#pragma HLS array_partition variable=other cyclic factor=4
  Tile& tile = )" + tile + R"(;
  for (int i = 0; i < 256; ++i) tile.a[i] = tile.b[255 - i] = in[i];
  for (int i = 0; i < 64; ++i) out[i] = tile.a[i] ^ tile.b[i]; }
void top(int in[256], int out[64]) { Tile one; Nest nest; fold()" +
                                      argument + ", in, out); }")
                            .run();
  for (const char* field : {".a", ".b"})
    CHECK(report.array((argument == "nest.inner" ? argument : "one") + field)["banks"] == 4);
  CHECK(report.warnings.empty());
}

TEST_CASE("a pragma on the first field of a struct leaves the others alone") {
  const Report report = Scenario::hls(R"(struct Tile { int data[256], b[256]; };
void top(int in[256], int out[64]) { Tile a;
#pragma HLS array_partition variable=a.data cyclic factor=4
  for (int i = 0; i < 256; ++i) a.data[i] = a.b[255 - i] = in[i];
  for (int i = 0; i < 64; ++i) out[i] = a.data[i] ^ a.b[i]; })")
                            .run();
  CHECK(report.array("a.data")["banks"] == 4);
  CHECK(report.array("a.b")["banks"] == 1);
}

TEST_CASE("a pragma may name a pointer to what has no size") {
  const Report report = Scenario::hls(R"(void clear(void* words) {
#pragma HLS array_partition variable=words cyclic factor=2
  for (int i = 0; i < 64; ++i) static_cast<int*>(words)[i] = 0; }
void top(int a[64]) { clear(a); })")
                            .run();
  CHECK(report.array("a")["banks"] == 2);
}

TEST_CASE("a pragma on a struct of streams gives each its depth") {
  const Report report = Scenario::hls(R"(#include <hls_stream.h>
struct Link { hls::stream<int> first, second; };
void send(Link& to) {
#pragma HLS stream variable=to depth=16
  for (int i = 0; i < 16; ++i) to.second.write(i);
  to.first.write(1); }
void receive(Link& from, int out[16]) {
  const int first = from.first.read();
  for (int i = 0; i < 16; ++i) out[i] = from.second.read() + first; }
void top(int out[16]) {
#pragma HLS dataflow
  Link link;
  send(link);
  receive(link, out); })")
                            .run();
  for (const char* stream : {"link.first", "link.second"}) CHECK(report.array(stream)["layout"] == "fifo of 16");
}

TEST_CASE("a pragma in a branch that leaves its loop belongs to that loop") {
  const std::string leave = GENERATE("break", "return");
  const std::string head = GENERATE("void scan(int a[64]) {", "template <class T> void scan(T* a) {");
  const Report report = Scenario::hls(head + R"(
find: for (int i = 0; i < 64; ++i) {
  if (a[i] < 0) {
#pragma HLS pipeline II=5
    a[0] = i; )" + leave + R"(; }
  a[i] += 1; } }
void top(int a[64]) { scan(a); })")
                            .run();
  CHECK(report.loop("find")["ii"] == 5);
  CHECK(report.warnings.empty());
}

TEST_CASE("a pragma of a loop that never repeats does not pass to the loop around it") {
  const Report report = Scenario::hls(R"(void top(int a[64]) {
outer: for (int i = 0; i < 64; ++i) while (true) {
#pragma HLS pipeline II=5
  a[i] = i; break; } })")
                            .run();
  CHECK(report.loop("outer")["ii"] == 1);
  CHECK_THAT(report.warnings, Mentions({"kernel.cpp:3:", "never repeats", "[directive-ignored]"}));
}

}  // namespace fsim::test
