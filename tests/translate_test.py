"""Tests of fsim translate: translate_test.py FSIM."""
import json
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FSIM = sys.argv.pop(1)
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "benchmarks"))
from translate import GOAL, options, round_trip  # noqa: E402

SCALE = """__constant__ float gain[4];
__global__ void scale(const float* in, const int* order, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i + 1] * gain[order[order[i]] % 4];
}"""
SCALE_CONFIG = """launch: {grid: 3, block: 40}
args: {in: {count: 120, fill: iota}, order: {count: 120}, out: {count: 120, fill: zeros}, gain: [2, 2, 2, 2], n: 110}
design: {unroll: 3}
"""

# Each operation that C++ leaves undefined or computes in another width, on operands that reach those cases.
ARITHMETIC = """
struct __attribute__((packed)) Odd { char tag; int value; };
__constant__ short table[5] = {3, -4, 5, -32768, 7};
__global__ void arithmetic(const int* v, const float* f, const Odd* odd, long long* out, unsigned char* narrow, float4* reals) {
  const int t = threadIdx.x, a = v[t] * 0x2468ace1, b = v[t + 32] - 50;
  const float x = (f[t] - 0.5f) * 1e10f;
  long long* mine = out + t * 12;
  mine[0] = a / b + a % b;
  mine[1] = (unsigned)a / (unsigned)b + (-2147483647 - 1) / (b | -1);
  mine[2] = (a << b) ^ (a >> b) ^ ((unsigned)a >> b);
  mine[3] = (int)x + (long long)(unsigned)x + (short)(int)(x / 1e6f);
  mine[4] = (long long)a * b - (1ll << (t + 20));
  mine[5] = __popc(a) + __clz(b) + __ffs(a) + (long long)__brev(a) + __popcll(mine[4]);
  mine[6] = (short)a * (signed char)b + (unsigned short)a * (unsigned short)b + table[t % 5];
  mine[7] = (a < b) + 2 * ((unsigned)a < (unsigned)b) + 4 * !(x >= sqrtf(x)) + 8 * (x != x);
  mine[8] = __float_as_int(x) + odd[t].value + odd[t].tag;
  unsigned mixed = a;
#pragma unroll
  for (int flip = 1; flip < 4; flip += 2) mixed += __shfl_xor_sync(~0u, mixed, flip);
  mine[9] = mixed + __ballot_sync(~0u, b > 0);
  narrow[t] = (unsigned char)a / 3 + (signed char)b / 2;
  reals[t] = make_float4(-x, (unsigned)a, fminf(x, 1) / 3, (double)a * 0.1);
}"""
ARITHMETIC_CONFIG = """launch: {grid: 1, block: 32}
args: {v: {count: 64, min: 45, max: 99}, f: {count: 32}, odd: {count: 32}, out: {count: 384}, narrow: {count: 32}, reals: {count: 32}}
design: {unroll: 2, port: {bits: 64}}
"""

# A fetch fills one half of the ring, and the threads read both.
RING = """__global__ void ring(const int* in, int* out) {
  __shared__ int both[64];
  int sum = 0;
  for (int k = 0; k < 6; ++k) {
    both[k % 2 * 32 + threadIdx.x] = in[k * 32 + threadIdx.x];
    __syncthreads();
    if (k > 0) sum += both[threadIdx.x] * both[63 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}"""

PROGRAM = """
__global__ void shift(const int* from, int* to) { to[blockIdx.x * 32 + threadIdx.x] = from[blockIdx.x * 32 + threadIdx.x] + 1; }
__global__ void count(int* v) { v[threadIdx.x] = threadIdx.x; __syncthreads(); atomicAdd(v + v[31 - threadIdx.x] % 2 + 32, 1); }
__global__ void say(int* v) { printf("%d", v[0]); }
int main() {
  int* v;
  cudaMalloc(&v, 4096);
  count<<<1, 32>>>(v);
  shift<<<1, 32>>>(v, v + 131);
  shift<<<3, 32>>>(v, v + 131);
  say<<<1, 1>>>(v);
}"""

HLS = """static int total(const int v[8][8]) {
  int copy[8][8], sum = 0;
fill:
  for (int i = 0; i < 64; ++i) copy[i / 8][i % 8] = v[i / 8][i % 8];
  for (int i = 0; i < 64; ++i) sum += copy[i % 8][i / 8];
  return sum;
}
void top(const int v[8][8], int* out) { *out = total(v); }"""


def run(*command):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True)


class Translate(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.out = self.folder / "my project"

    def arguments(self, source, config, *settings, name="kernel.cu"):
        (self.folder / name).write_text(source)
        (self.folder / "config.yaml").write_text(config)
        return [self.folder / name, "--config", self.folder / "config.yaml", *options(settings)]

    def translate(self, *arguments, code=0):
        done = run(FSIM, "translate", *arguments, "--out", self.out)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def round_trip(self, arguments):
        trips = round_trip(FSIM, "", arguments, self.out)
        self.assertEqual([trip.fault + trip.refusal for trip in trips], [""] * len(trips))
        return trips

    def test_benchmarks_keep_their_outputs_and_their_cycles(self):
        matrices = "args={A: {count: 4096}, B: {count: 4096}, C: {count: 4096}, n: 64}"
        for name, config, settings in (
                ("matmul/kernel.cu", "config.yaml", [matrices, "launch.grid=[2, 2]", "design.unroll=2"]),
                ("matmul/kernel.cu", "config.yaml", [matrices, "launch.grid=[2, 1]", "design={unroll: 3, partition: 3}"]),
                ("haar/kernel.cu", "config.yaml", ["launch.grid=4"]),
                ("walsh/kernel.cu", "config.yaml", ["launch.grid=16"]),
                ("dot/kernel.cu", "config.yaml", ["args.n=20000", "args.a.count=20000", "args.b.count=20000",
                                                  "design={unroll: 2, partition: 2, pipeline: inner}"]),
                ("coulomb/fcuda.cu", "fcuda.yaml", ["launch.grid=[1, 2]", "tool.name=vitis-2023.2"]),
                ("float-sum/kernel.cl", "config.yaml", ["device=u200", "args={n: 4096, x: {count: 4096}, sum: {count: 1}}"])):
            with self.subTest(name=name, settings=settings):
                source = ROOT / "benchmarks" / name
                arguments = [source, "--config", source.with_name(config), *options(settings)]
                [trip] = self.round_trip(arguments)
                self.assertEqual(trip.predicted, json.loads(run(FSIM, "run", *arguments, "--json", "-").stdout)["cycles"])
                self.assertLessEqual(abs(trip.error), GOAL)

    def test_the_code_has_the_names_of_the_source_and_the_directives_of_the_design(self):
        folder = ROOT / "benchmarks/matmul"
        self.translate(folder / "kernel.cu", "--config", folder / "config.yaml", "--set", "launch.grid=2",
                       "--set", "design.port={burst: 32}")
        code = (self.out / "kernel.cpp").read_text()
        for text in ("void fetch_A(", "void write_C(", "dot: for (int k = 0; k < 16; k += 1)", "As[threadIdx_y][k]", "lane < 8",
                     "variable=Bs_pong type=cyclic factor=2 dim=2", "port=A_core1", "max_read_burst_length=32"):
            self.assertIn(text, code)
        script = (self.out / "run_hls.tcl").read_text()
        for text in ("set_top matmul", "set_part {xczu9eg-ffvb1156-2-e}", "create_clock -period 5\n", "-flow_target vitis"):
            self.assertIn(text, script)

    def test_both_test_benches_expect_the_right_values_and_notice_a_wrong_one(self):
        done = self.translate(*self.arguments(SCALE, SCALE_CONFIG), "--systemc")
        expected = self.out / "data/out.expected.bin"
        self.assertEqual(struct.unpack("120f", expected.read_bytes()[:480]), (*range(2, 222, 2), *[0] * 10))
        make = ["make", "-s", "-C", self.out, "CXXFLAGS=-O0"]
        self.assertEqual(run(*make).stdout, "PASS\n")
        cycles = int(re.search(r"(\d+) cycles", done.stdout).group(1))
        self.assertIn(f"done after {5 * cycles} ns\nPASS\n", run(*make, "systemc").stdout)
        expected.write_bytes(struct.pack("2f", 2, 4.001) + expected.read_bytes()[8:])
        for target in ("test", "systemc"):
            failed = run(*make, target)
            self.assertNotEqual(failed.returncode, 0)
            self.assertIn("element 1 ", failed.stdout)

    def test_arithmetic_keeps_its_meaning_without_undefined_behaviour(self):
        self.translate(*self.arguments(ARITHMETIC, ARITHMETIC_CONFIG))
        bench = run("make", "-s", "-C", self.out, "CXXFLAGS=-O0 -fsanitize=undefined -fno-sanitize-recover")
        self.assertEqual((bench.stdout, bench.stderr), ("PASS\n", ""))
        again = run(FSIM, "run", self.out / "kernel.cpp", "--config", self.out / "config.yaml")
        self.assertEqual(again.returncode, 0, again.stderr)

    def test_a_guard_may_hide_an_unsigned_index_that_has_wrapped(self):
        source = ("__global__ void k(const int* in, int* out) { unsigned i = blockIdx.x * 16 + threadIdx.x; size_t before = i - 1;\n"
                  "if (i % 32 != 0) out[i - 1] = in[before]; }")
        self.round_trip(self.arguments(source, "launch: {grid: 2, block: 16}\nargs: {in: {count: 32}, out: {count: 32}}", "design.unroll=2"))

    def test_a_buffer_that_keeps_old_data_is_not_doubled(self):
        arguments = self.arguments(RING, "launch: {grid: 1, block: 32}\nargs: {in: {count: 192}, out: {count: 32}}", "design.ping_pong=true")
        self.assertRegex(self.translate(*arguments).stderr, r"kernel.cu:5:.* fetch of 'in'.*\[translation-differs\]")
        self.round_trip(arguments)

    def test_lanes_that_are_not_those_of_fcuda_get_a_warning(self):
        source = ROOT / "benchmarks/matmul/fcuda.cu"
        arguments = [source, "--config", source.with_suffix(".yaml"), "--set", "tool.name=vitis-2023.2"]
        self.assertRegex(self.translate(*arguments).stderr, r"fcuda.cu:\d+:.* lanes .*\[translation-differs\]")
        self.assertNotIn("lanes", self.translate(*arguments, "--set", "design={unroll: 1, partition: 1}").stderr)

    def test_a_program_gets_a_project_for_the_largest_launch_of_each_kernel(self):
        arguments = self.arguments(PROGRAM, "")
        self.assertRegex(self.translate(*arguments, code=3).stderr, r"kernel.cu:4:.*printf.*\[untranslatable\]")
        self.assertFalse(self.out.exists())
        self.assertIn("did you mean 'shift'? [unknown-kernel]", self.translate(*arguments, "--only", "shif", code=2).stderr)
        trips = self.round_trip([*arguments, "--only", "shift", "--only", "count"])
        self.assertEqual([trip.name for trip in trips], [" count", " shift"])
        self.assertEqual(run("make", "-s", "-C", self.out).stdout, "PASS\nPASS\n")
        self.assertIn("gridDim_x: 3", (self.out / "shift/config.yaml").read_text())
        self.assertNotIn("pipeline II", (self.out / "count/kernel.cpp").read_text().split("threads:")[1].split("fsim::store")[0])

    def test_a_design_that_vitis_cannot_express_is_refused_with_its_reason(self):
        shared = "__global__ void k(int* v) { __shared__ int s[8]; s[threadIdx.x] = v[threadIdx.x]; __syncthreads();\natomicAdd(v, s[7 - threadIdx.x]); }"
        for setting, reason in (("design.banking=arbitrated", "crossbar"), ("device=pac-a10", "Intel"),
                                ("design.cores=2", r"kernel.cu:2:.*atomic"), ("design.port.bits=1024", "512 bits")):
            with self.subTest(setting):
                done = self.translate(*self.arguments(shared, "launch: {grid: 2, block: 8}\nargs: {v: {count: 8}}", setting), code=2)
                self.assertRegex(done.stderr, reason + r".*\[untranslatable\]")
                self.assertFalse(self.out.exists())
        self.assertIn("[command-line]", self.translate(*self.arguments(SCALE, SCALE_CONFIG), "--timing-only", code=2).stderr)

    def test_hls_code_gets_its_design_as_directives(self):
        arguments = self.arguments(HLS, "args: {out: {count: 1}}", name="top.cpp")
        design = ("design={loops: {fill: {unroll: 2, ii: 3}}, port: {burst: 64}, "
                  "arrays: {copy: {partition: {type: cyclic, factor: 4, dim: 2}, storage: ram_1p}}}")
        self.translate(*arguments, "--set", design, "--set", "tool.commands=[config_compile -pipeline_loops 0]")
        lines = (self.out / "directives.tcl").read_text().splitlines()
        for line in ("config_compile -pipeline_loops 0", "set_directive_unroll -factor 2 {total/fill}",
                     "set_directive_pipeline -II 3 {total/fill}", "set_directive_bind_storage -type ram_1p {total} {copy}",
                     "set_directive_array_partition -type cyclic -factor 4 -dim 2 {total} {copy}"):
            self.assertIn(line, lines)
        self.assertRegex(lines[-1], r"^set_directive_interface -mode m_axi .*-max_read_burst_length 64 .*{top} {out}$")
        for design, reason in (("design={loops: {'top.cpp:5': {unroll: 2}}}", "label"),
                               ("design={arrays: {copy: {partition: {type: block, factor: 2, dim: flat}}}}", "one row")):
            self.assertRegex(self.translate(*arguments, "--set", design, code=2).stderr, reason + r".*\[untranslatable\]")
        self.assertIn("[command-line]", self.translate(*arguments, "--systemc", code=2).stderr)

    def test_only_its_own_unchanged_files_are_replaced(self):
        def contents():
            return {path.name: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}

        arguments = self.arguments(SCALE, SCALE_CONFIG)
        self.out.mkdir()
        (self.out / "notes.txt").write_text("mine")
        (self.out / "Makefile").write_text("mine")
        self.assertRegex(self.translate(*arguments, code=2).stderr, r"Makefile: .*\[cannot-write\]")
        self.assertEqual(contents(), {"notes.txt": b"mine", "Makefile": b"mine"})
        (self.out / "Makefile").unlink()
        self.translate(*arguments)
        first = contents()
        self.translate(*arguments, "--systemc", "--set", "design.unroll=8")
        self.assertNotEqual(contents()["kernel.cpp"], first["kernel.cpp"])
        self.translate(*arguments)
        self.assertEqual(contents(), first)
        (self.out / "kernel.cpp").write_text("edited")
        self.assertRegex(self.translate(*arguments, code=2).stderr, r"kernel.cpp: .*\[cannot-write\]")
        self.assertEqual(contents(), {**first, "kernel.cpp": b"edited"})


if __name__ == "__main__":
    unittest.main()
