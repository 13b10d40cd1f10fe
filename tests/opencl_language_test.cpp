// OpenCL C computes what its specification says, as an NDRange and as a single work-item.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

using Ints = std::vector<int>;

template <typename T>
std::vector<T> result_of(Scenario& scenario, const std::string& buffer = "out") {
  scenario.keep(buffer);
  CHECK(scenario.run().warnings.empty());
  return scenario.saved<T>(buffer);
}

// In both kinds of kernel. `zero` is not known to the compiler, so that adding it keeps a call from being folded away.
template <typename T>
void check_expressions(const std::vector<std::pair<std::string, T>>& cases, const char* type) {
  std::string body;
  for (std::size_t index = 0; index < cases.size(); ++index)
    body += fmt::format("out[{}] = ({});\n", index, cases[index].first);
  const std::string launch = GENERATE("", "launch: {global: 2}\n");
  Scenario scenario(fmt::format("__kernel void k(__global {}* out, int zero) {{\n{}}}", type, body),
                    launch + fmt::format("args: {{out: {{count: {}}}, zero: 0}}", cases.size()), "kernel.cl");
  const std::vector<T> got = result_of<T>(scenario);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    CAPTURE(launch, cases[index].first);
    if constexpr (std::is_integral_v<T>) {
      CHECK(got[index] == cases[index].second);
    } else {
      CHECK(got[index] == Approx(cases[index].second).epsilon(1e-6).margin(1e-7));
    }
  }
}

}  // namespace

TEST_CASE("OpenCL's work-item functions describe a range of three dimensions") {
  Scenario scenario(R"(__kernel void k(__global int* out) {
      size_t at = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
      int digits = get_work_dim();
      for (uint d = 0; d < 4; ++d) digits = digits * 100 + get_group_id(d) * 10 + get_local_id(d) + get_global_offset(d);
      out[2 * at] = digits;
      out[2 * at + 1] = get_num_groups(0) * 100 + get_local_size(1) * 10 + get_global_size(3);
    })",
                    GENERATE(as<std::string>(), "launch: {global: [8, 3, 4], local: [2, 3, 2]}",
                             "launch: {grid: [4, 1, 2], block: [2, 3, 2]}") +
                        "\nargs: {out: {count: 192}}",
                    "kernel.cl");
  Ints expected;
  for (int at = 0; at < 96; ++at) {
    const int x = at % 8;
    const int y = at / 8 % 3;
    const int z = at / 24;
    expected.push_back(300000000 + (x / 2 * 10000000) + (x % 2 * 1000000) + (y * 10000) + (z / 2 * 1000) +
                       (z % 2 * 100));
    expected.push_back(431);
  }
  CHECK(result_of<int>(scenario) == expected);
}

TEST_CASE("OpenCL's integer built-ins saturate, halve and rotate at their own width") {
  check_expressions<std::int64_t>({{"add_sat((uchar)(200 + zero), (uchar)100)", 255},
                                   {"add_sat((char)(zero - 100), (char)-100)", -128},
                                   {"sub_sat(3u + zero, 5u)", 0},
                                   {"sub_sat(INT_MAX + zero, -1)", 2147483647},
                                   {"mad_sat(LONG_MAX + zero, 2L, -5L)", std::numeric_limits<std::int64_t>::max()},
                                   {"mad_sat((short)(zero - 200), (short)200, (short)10000)", -30000},
                                   {"hadd(INT_MAX + zero, INT_MAX)", 2147483647},
                                   {"rhadd(zero - 4, 1)", -1},
                                   {"mul_hi(0x80000000u + zero, 6u)", 3},
                                   {"mul_hi(LONG_MIN + zero, 6L)", -3},
                                   {"abs(INT_MIN + zero)", 2147483648},
                                   {"abs_diff((char)(zero - 128), (char)127)", 255},
                                   {"rotate((uchar)(0x81 + zero), (uchar)9)", 3},
                                   {"clz((ushort)(1 + zero))", 15},
                                   {"clz(zero)", 32},
                                   {"popcount((char)(zero - 1))", 8},
                                   {"upsample((short)(zero - 1), (ushort)2)", -65534},
                                   {"mad24(1000 + zero, -1000, 7)", -999993},
                                   {"min(0xffffffffu + zero, 2u)", 2},
                                   {"clamp((int2)(zero - 5, 50), 0, 9).y", 9},
                                   {"bitselect(0xf0 + zero, 0x0f, 0x3c)", 0xcc}},
                                  "long");
}

TEST_CASE("OpenCL's conversions saturate and round as their names say") {
  check_expressions<std::int64_t>({{"convert_int(zero - 2.7f)", -2},
                                   {"convert_int_rte(zero + 2.5f)", 2},
                                   {"convert_int_rtp(zero + 2.1f)", 3},
                                   {"convert_int_rtn(zero - 2.1)", -3},
                                   {"convert_uchar(300 + zero)", 44},
                                   {"convert_uchar4_sat((int4)(zero - 1, 300, 7, 0)).y", 255},
                                   {"convert_uint_sat(zero - 1)", 0},
                                   {"convert_int_sat(UINT_MAX + zero)", 2147483647},
                                   {"convert_short_sat(-1e9f)", -32768},
                                   {"convert_int_sat(NAN + zero)", 0},
                                   {"convert_float(16777217 + zero)", 16777216},
                                   {"convert_float_rtp(16777217 + zero)", 16777218},
                                   {"convert_float_rtz(zero - 16777219)", -16777218},
                                   {"convert_float_rtn(UINT_MAX + zero)", 4294967040},
                                   {"as_int(convert_float_rtz(0.1 + zero))", 0x3dcccccc},
                                   {"as_uint(1.0f + zero)", 0x3f800000},
                                   {"as_uchar4(0x04030201 + zero).z", 3},
                                   {"as_long2((int4)(1, 2, 3 + zero, 4)).y", 0x400000003},
                                   {"as_short8((float4)(0, 0, 0, 1.0f + zero)).s7", 0x3f80}},
                                  "long");
}

TEST_CASE("OpenCL's vectors compare to -1, and are chosen from by the sign") {
  check_expressions<std::int64_t>({{"((int4)(zero) < (int4)(0, 1, 0, 0)).y", -1},
                                   {"isnan((double2)(NAN + zero, 1)).x", -1},
                                   {"isnan(NAN + zero)", 1},
                                   {"signbit((float3)(1, 1, -0.0f * (1 + zero))).z", -1},
                                   {"select(1, 2, 1 + zero)", 2},
                                   {"select((int2)(1), (int2)(2), (int2)(1 + zero, -1)).x", 1},
                                   {"((int2)(zero, -1) ? (int2)(5) : (int2)(6)).y", 5},
                                   {"any((char4)(0, 1, 2, zero))", 0},
                                   {"any((char4)(0, 1, -2, zero))", 1},
                                   {"all((long3)(-1, -1, zero - 1))", 1},
                                   {"shuffle((int4)(10, 11, 12, 13), (uint8)(0, 0, 0, 0, 0, 0, 0, 6 + zero)).s7", 12},
                                   {"shuffle2((int2)(10, 11), (int2)(12, 13), (uint2)(3 + zero, 0)).x", 13},
                                   {"((int16)((int8)(zero), (int4)(1, 2, 3, 4), (int4)(5, 6, 7, 8))).hi.odd.z", 6},
                                   {"((int4)(1 + zero) << (int4)(33)).w", 2},
                                   {"((int4)(5, 6, 7, 8))[2 + zero]", 7}},
                                  "long");
}

TEST_CASE("OpenCL's maths, common and geometric built-ins agree with their definitions") {
  check_expressions<double>(
      {{"native_exp(zero + 1.5f)", std::exp(1.5)},
       {"half_divide(zero + 1.0f, 8.0f) + native_recip(4.0f)", 0.375},
       {"rsqrt((double4)(zero + 16)).w", 0.25},
       {"rootn(zero - 27.0f, 3) + pown(2.0f, 5)", 29},
       {"sinpi(1001.25f + zero)", -std::sqrt(0.5)},
       {"cospi(zero - 3.0)", -1},
       {"atan2pi(zero + 1.0f, -1.0f)", 0.75},
       {"ldexp((float2)(3 + zero), 4).y", 48},
       {"ldexp(1e-30f + zero, 150) / 1e15", std::ldexp(1e-30, 150) / 1e15},
       {"ilogb(1e-40f + zero)", -133},
       {"({ int2 e; frexp((float2)(1, 48 + zero), &e).y + e.y; })", 6.75},
       {"({ float whole; fract(zero - 1.25f, &whole) * 100 + whole; })", 73},
       {"({ double c; sincos(zero + 0.5, &c) / c; })", std::tan(0.5)},
       {"({ int q; remquo(zero + 11.0f, 3.0f, &q) * 10 + q; })", -6},
       {"(nextafter(1.0f + zero, 2.0f) - 1) * 0x1p23f", 1},
       {"maxmag(zero - 3.0f, 2.0f)", -3},
       {"smoothstep(0.0f, 4.0f, (float2)(1 + zero)).x", 0.15625},
       {"step(2.0f, (float2)(1, 3 + zero)).y + sign(zero - 7.0f) + degrees(M_PI_F)", 180},
       {"mix((float4)(2), (float4)(6 + zero), 0.25f).z", 3},
       {"length((float3)(2, 3, 6 + zero))", 7},
       {"fast_distance((float2)(1, 1), (float2)(4, 5 + zero))", 5},
       {"normalize((double4)(1, 1, 1, 1 + zero)).x", 0.5},
       {"normalize((float2)(zero)).x", 0},
       {"dot(cross((float4)(1, 2, 3 + zero, 9), (float4)(4, 5, 6, 9)), (float4)(100, 10, 1, 1000))", -243}},
      "double");
}

TEST_CASE("OpenCL arguments may be structs, vectors, and pointers into each memory") {
  Scenario scenario(R"(typedef struct { short2 pair; int weight; } Tap;
    __constant int table[2] = {1000, 2000};
    __kernel void k(__global int3* out, __constant Tap* taps, __local int2* scratch, int4 bias, Tap last) {
      int i = get_local_id(0);
      scratch[i] = convert_int2(taps[i].pair) * taps[i].weight;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i].zx = scratch[1 - i] + bias.hi;
      out[i].y = table[i] + last.pair.y * last.weight;
    })",
                    R"(launch: {global: 2, local: 2}
args:
  out: {count: 2, fill: zeros}
  taps: [1, 2, 10, 3, 4, 100]
  scratch: {count: 2}
  bias: [0, 0, 5, 7]
  last: {pair: [0, 3], weight: 11})",
                    "kernel.cl");
  // A vector of three has the size of four.
  CHECK(result_of<int>(scenario) == Ints{407, 1033, 305, 0, 27, 2033, 15, 0});
}

TEST_CASE("a single work-item has __local and __constant arguments on chip") {
  Scenario scenario(R"(__kernel void k(__global int* out, __constant int* in, __local int* reversed) {
      for (int i = 0; i < 100; ++i) reversed[99 - i] = in[i];
      for (int i = 0; i < 25; ++i) vstore4(vload4(i, reversed) * 2, i, out);
    })",
                    "args: {out: {count: 100}, in: {count: 100, fill: iota}, reversed: {count: 100}}", "kernel.cl");
  Ints expected(100);
  std::ranges::generate(expected, [value = 200]() mutable { return value -= 2; });
  CHECK(result_of<int>(scenario) == expected);
  CHECK(scenario.run().rows("ports").size() == 1);
}

TEST_CASE("OpenCL's atomics count every work-item") {
  Scenario scenario(R"(__kernel void k(volatile __global int* out) {
      __local uint least;
      int i = get_global_id(0);
      if (get_local_id(0) == 0) least = UINT_MAX;
      barrier(CLK_LOCAL_MEM_FENCE);
      atom_min(&least, 100u - i);
      barrier(CLK_LOCAL_MEM_FENCE);
      atomic_inc(out);
      atom_add(out + 1, i);
      atomic_dec(out + 2);
      atomic_min(out + 3, 5 - i);
      atomic_max((volatile __global uint*)out + 4, 5u - i);
      atomic_or(out + 5, 1 << i);
      atomic_sub(out + 6, least);
      atomic_add(out + 8, atomic_xchg(out + 7, 1));
    })",
                    "launch: {global: 16, local: 8}\nargs: {out: {count: 9, fill: zeros}}", "kernel.cl");
  CHECK(result_of<int>(scenario) == Ints{16, 120, -16, -10, -1, 0xffff, -8 * (93 + 85), 1, 15});
}

TEST_CASE("OpenCL's compare-and-swap adds floats") {
  Scenario scenario(R"(__kernel void k(volatile __global uint* out) {
      uint seen;
      do seen = *out; while (atomic_cmpxchg(out, seen, as_uint(as_float(seen) + 1.5f)) != seen);
    })",
                    "args: {out: {count: 1, fill: zeros}}", "kernel.cl");
  CHECK(result_of<float>(scenario) == std::vector{1.5F});
  scenario.set({"launch={global: 64, local: 16}"});
  CHECK(result_of<float>(scenario) == std::vector{96.0F});
}

TEST_CASE("OpenCL stores halves as its rounding modes say, and computes with them") {
  Scenario scenario(
      R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    __kernel void k(__global ushort* out, float third) {
      __global half* halves = (__global half*)out;
      vstore_half2((float2)(third, 65520), 0, halves);
      vstore_half2_rtp((float2)(third, -third), 1, halves);
      vstorea_half3_rtz((float3)(65520, 9, 0), 1, halves);
      halves[7] = sqrt(halves[5]) * (half)vload_half(0, halves);
    })",
      GENERATE(as<std::string>(), "", "launch: {global: 2}\n") + "args: {out: {count: 8}, third: 0.33333333}",
      "kernel.cl");
  CHECK(result_of<std::uint16_t>(scenario) ==
        std::vector<std::uint16_t>{0x3555, 0x7c00, 0x3556, 0xb555, 0x7bff, 0x4880, 0, 0x3c00});
}

TEST_CASE("a private table of OpenCL keeps its initial values") {
  check_expressions<int>(
      {{"({ int primes[4] = {2, 3, 5, 7}; primes[2 + zero]; })", 5},
       {"({ struct { int2 v; int w[2]; } a = {(int2)(1, 2), {3, 4}}, b = a; b.w[zero] = 9; b.v.y + b.w[1]; })", 6}},
      "int");
}

TEST_CASE("a kernel that never asks who it is still runs once for each work-item") {
  Scenario scenario("__kernel void k(__global int* out) { atomic_inc(out); }", "args: {out: {count: 1, fill: 0}}",
                    "kernel.cl");
  CHECK(result_of<int>(scenario) == Ints{1});
  scenario.set({"launch={global: [30, 20]}"});
  CHECK(result_of<int>(scenario) == Ints{600});
  CHECK_THAT(scenario.run().text, Mentions({"work-groups are [30, 5, 1]"}));
}

TEST_CASE("a work-group shares its asynchronous copies") {
  Scenario scenario(R"(__kernel void k(__global const int* in, __global int* out) {
      __local int tile[10];
      event_t done[1];
      done[0] = async_work_group_strided_copy(tile, in + get_group_id(0), 10, 2, 0);
      wait_group_events(1, done);
      tile[get_local_id(0)] += 100;
      barrier(CLK_LOCAL_MEM_FENCE);
      event_t written = async_work_group_copy(out + 10 * get_group_id(0), tile, 10, 0);
      wait_group_events(1, &written);
    })",
                    "launch: {global: 8, local: 4}\nargs: {in: {count: 20, fill: iota}, out: {count: 20}}",
                    "kernel.cl");
  CHECK(result_of<int>(scenario) ==
        Ints{100, 102, 104, 106, 8, 10, 12, 14, 16, 18, 101, 103, 105, 107, 9, 11, 13, 15, 17, 19});
}

TEST_CASE("all that OpenCL has and fsim lacks is refused at once, at the user's lines") {
  Scenario scenario(R"(#pragma OPENCL EXTENSION cl_intel_channels : enable;
    channel float4 colours __attribute__((depth(8)));
    int fall(int n) { return n < 2 ? 1 : fall(n - 1) * fall(n - 2); }
    __kernel void k(__read_only image2d_t picture, __global int* out) {
      const sampler_t nearest = CLK_FILTER_NEAREST;
      float4 colour = read_imagef(picture, nearest, (int2)(0));
      write_channel_intel(colours, colour);
      out[0] = read_channel_intel(colours).x;
      out[1] = fall(out[2]);
    })",
                    GENERATE("launch: {global: 4}", ""), "kernel.cl");
  const Failure failure = scenario.fail();
  CHECK(failure.exit_code == 3);
  CHECK_THAT(failure.message,
             Mentions({"kernel.cl:6:", "images", "kernel.cl:7:", "kernel.cl:8:", "channels", "recursive"}));
  CHECK(failure.message.find("fsim_") == std::string::npos);
}

TEST_CASE("a launch or a __local argument that does not suit the kernel is refused with its place") {
  const auto [attribute, setting, words] = GENERATE(table<std::string, std::string, std::string>({
      {"", "launch={global: 10, local: 4}", "not a multiple"},
      {"", "launch={global: [64, 64], local: [64, 32]}", "at most 1024"},
      {"", "launch={local: 4}", "global"},
      {"", "launch={global: 8, block: 4}", "[unknown-key]"},
      {"", "args.spare={}", "count for the __local pointer 'spare'"},
      {"", "args.spare.fill=1", "only its count"},
      {"", "kernel=j", "[unknown-kernel]"},
      {"", "count=report", "HLS C++"},
      {"reqd_work_group_size(2, 1, 1)", "seed=1", "line 1 of the kernel has reqd_work_group_size [2, 1, 1]"},
      {"max_work_group_size(2)", "seed=1", "max_work_group_size 2"},
      {"max_work_group_size(2, 8, 1)", "seed=1", "max_work_group_size [2, 8, 1]"},
      {"max_global_work_dim(0)", "seed=1", "max_global_work_dim(0)"},
      {"max_global_work_dim(1)", "launch.global=[8, 2]", "dimension 1"},
  }));
  CAPTURE(attribute, setting);
  Scenario scenario("__attribute__((" + attribute +
                        ")) __kernel void k(__global int* out, __local int* spare) { out[get_global_id(0)] = 1; }",
                    "launch: {global: 8, local: 4}\nargs: {out: {count: 8}, spare: {count: 1}}", "kernel.cl");
  const Failure failure = scenario.fail({setting});
  CHECK(failure.exit_code == 2);
  CHECK_THAT(failure.message, Mentions({words}));
}

}  // namespace fsim::test
