"""Tests of fsim codesign: codesign_test.py FSIM."""
import itertools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FSIM = sys.argv.pop(1)
ONE_DESIGN = "design={cores: 1, unroll: 1, partition: 1, pipeline: threads, ping_pong: false, port: {bits: 32}}"
COSTS = re.findall(r"^  (\w+):", (ROOT / "configs/soft-core.yaml").read_text().split("\ncycles:")[1].split("\nwide:")[0], re.M)

HOT_AND_COLD = """
__global__ void hot(float* v) {
  float x = v[blockIdx.x * 64 + threadIdx.x];
  for (int i = 0; i < 200; ++i) x = x * x + 0.1f;
  v[blockIdx.x * 64 + threadIdx.x] = x;
}
__global__ void warm(float* v, float by) { v[blockIdx.x * 64 + threadIdx.x] *= by; }
__global__ void cold(float* v) { v[threadIdx.x] += 1; }
int main() {
  float* v;
  cudaMalloc(&v, 8192);
  hot<<<8, 64>>>(v);
  for (int i = 0; i < 3; ++i) warm<<<32, 64>>>(v, 2);
  cold<<<1, 64>>>(v);
}"""
DESIGNS = "{design.cores: [1, 2], design.unroll: [1, 4]}"
SMALL = f"""device: pynq-z2
budget: 0.6
design: {{partition: 2, pipeline: threads, ping_pong: true, port: {{bits: 32}}}}
sweep: {DESIGNS}
codesign: {{cores: [1, 2], cache_kb: [8, 16]}}
"""

# A line has 16 floats, and 8 KB have 32 sets of 4 lines.
PATTERNS = """
__global__ void stream(const float* a, float* b) { b[blockIdx.x * 256 + threadIdx.x] = a[blockIdx.x * 256 + threadIdx.x]; }
__global__ void reuse(const float* a, float* b) {
  float sum = 0;
  for (int i = 0; i < 3072; ++i) sum += a[i];
  if (sum > 0) b[0] = sum;
}
template <int kLines>
__device__ void one_set(const float* a, float* b) {
  float sum = 0;
  for (int i = 0; i < 10 * kLines; ++i) sum += a[i % kLines * 512];
  if (sum > 0) b[0] = sum;
}
__global__ void four_in_a_set(const float* a, float* b) { one_set<4>(a, b); }
__global__ void five_in_a_set(const float* a, float* b) { one_set<5>(a, b); }
template <bool kBarrier>
__device__ void by_rows(const float* a, float* b) {
  float sum = 0;
  for (int i = 0; i < 16; ++i) {
    sum += a[threadIdx.x * 16 + i];
    if (kBarrier) __syncthreads();
  }
  if (sum > 0) b[0] = sum;
}
__global__ void rows(const float* a, float* b) { by_rows<false>(a, b); }
__global__ void rows_in_step(const float* a, float* b) { by_rows<true>(a, b); }
__global__ void in_place(const float* a, float* b) { b[threadIdx.x] = a[threadIdx.x] + 1; }
int main() {
  float *a, *b;
  cudaMalloc(&a, 65536);
  cudaMalloc(&b, 65536);
  stream<<<64, 256>>>(a, b);
  reuse<<<3, 1>>>(a, b);
  four_in_a_set<<<1, 1>>>(a, b);
  five_in_a_set<<<1, 1>>>(a, b);
  rows<<<1, 256>>>(a, b);
  rows_in_step<<<1, 256>>>(a, b);
  in_place<<<1, 256>>>(b, b);
}"""

OPERATIONS = """
__global__ void uneven(float* v) {
  float x = v[threadIdx.x];
  for (int i = 0; i < threadIdx.x; ++i) x = x * x;
  if (threadIdx.x % 4 == 0) v[blockIdx.x * 32 + threadIdx.x] = x / v[1000 + threadIdx.x];
}
__global__ void uniform(float* v, float by) { v[threadIdx.x] = v[threadIdx.x] / (by * by); }
__global__ void twofold(double* v) { v[threadIdx.x] *= v[threadIdx.x]; }
__global__ void staged(float* v) {
  __shared__ float tile[1024];
  const float x = v[threadIdx.x];
  tile[threadIdx.x] = x;
  __syncthreads();
  v[threadIdx.x] = x + tile[1023 - threadIdx.x];
}
int main() {
  float* v;
  cudaMalloc(&v, 8192);
  for (int i = 0; i < 2; ++i) uneven<<<6, 32>>>(v);
  uniform<<<1, 32>>>(v, 2);
  twofold<<<1, 32>>>((double*)v);
  staged<<<1, 1024>>>(v);
}"""

LONG = """
__global__ void stencil(const float* a, float* b) {
  const int i = 256 + blockIdx.x * 256 + threadIdx.x;
  b[i] = a[i - 256] + a[i] + a[i + 256];
}
__global__ void shrink(float* a, int n) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n) a[i] += a[i + 1];
}
int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20);
  cudaMalloc(&b, 1 << 20);
  stencil<<<400, 256>>>(a, b);
  for (int n = 3000; n > 0; n -= 50) shrink<<<(n + 63) / 64, 64>>>(a, n);
}"""


def places(point):
    return {row["name"]: row["runs_in"] for row in point["kernels"]}


class Codesign(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        for name, text in {"small.cu": HOT_AND_COLD, "small.yaml": SMALL, "patterns.cu": PATTERNS, "operations.cu": OPERATIONS,
                           "long.cu": LONG, "kernel.cu": HOT_AND_COLD.split("int main")[0]}.items():
            (cls.folder / name).write_text(text)
        cls.printed = cls.small("small", "-j", 1).stdout

    @classmethod
    def fsim(cls, *arguments, code=0):
        done = subprocess.run([FSIM, *map(str, arguments)], cwd=cls.folder, capture_output=True, text=True, timeout=300)
        assert done.returncode == code, f"exit code {done.returncode}: {done.stderr}"
        return done

    @classmethod
    def small(cls, study, *arguments, code=0):
        return cls.fsim("codesign", "small.cu", "--config", "small.yaml", "--out", study, *arguments, code=code)

    def lines(self, study, name="points.jsonl"):
        return [json.loads(line) for line in (self.folder / study / name).read_text().splitlines()]

    def files(self, study):
        return {path.name: path.read_bytes() for path in (self.folder / study).iterdir() if path.is_file()}

    def software(self, study):
        """By kernel, cores, cache size and banks."""
        return {(line["kernel"], *line["settings"].values()): line["kernels"][0]
                for line in self.lines(study, "kernels.jsonl") if "codesign.cores" in line["settings"]}

    def test_the_search_equals_brute_force_at_every_budget(self):
        self.fsim("sweep", "small.cu", "--config", "small.yaml", "--out", "swept")
        swept = self.lines("swept")
        self.assertEqual({count for point in swept for count in point["unreported_resources"].values()}, {0})
        # Start, done and the arguments, at 10 cycles each.
        handshakes = {"hot": 30, "warm": 3 * 40, "cold": 30}
        hardware = {name: [(row["cycles"] + handshakes[name], row["resources"]) for point in swept for row in point["kernels"]
                           if row["name"] == name] for name in handshakes}
        software = self.software("small")
        systems = []
        for cores, cache_kb, banks in {key[1:] for key in software}:
            # A BRAM holds 2 KB. Each core has one for its scratchpad, and each bank one for its tags.
            processor = {"lut": 600 + 4106 * cores + 900 * banks + 22 * cores * banks, "ff": 600 + 3208 * cores + 1000 * banks,
                         "dsp": 5 * cores, "bram18k": 7 * cores + cache_kb // 2 + banks}
            options = [[(software[name, cores, cache_kb, banks]["cycles"], {}), *hardware[name]] for name in hardware]
            for split in itertools.product(*options):
                share = max((processor[kind] + sum(area.get(kind, 0) for _, area in split)) / capacity
                            for kind, capacity in {"bram18k": 280, "dsp": 220, "lut": 53200, "ff": 106400}.items())
                systems.append((sum(cycles for cycles, _ in split), share))
        self.assertEqual(len(systems), 6 * 5**3)
        points = self.lines("small")
        searched = [points[0], *points[3:]]
        for point in searched:
            self.assertEqual(point["cycles"], min(cycles for cycles, share in systems if share <= point["settings"]["budget"]))
        self.assertGreater(len({point["cycles"] for point in searched}), 4)

    def test_as_the_budget_tightens_the_cold_kernel_leaves_the_hardware_and_the_hot_one_stays(self):
        points = self.lines("small")
        splits = [[name for name, place in places(point).items() if place == "hardware"] for point in [points[0], *points[3:]]]
        self.assertEqual(list(dict.fromkeys(map(tuple, splits))), [("hot", "warm", "cold"), ("hot", "warm"), ("hot",), ()])
        self.assertEqual([set(places(point).values()) for point in points[1:3]], [{"software"}, {"hardware"}])
        for point in points:
            self.assertEqual(point["cycles"], sum(row["cycles"] for row in point["kernels"]) + point["processor"]["handshake_cycles"])
            for kind, count in point["resources"].items():
                self.assertEqual(count, sum(part["resources"][kind] for part in [point["processor"], *point["kernels"]]))

    def test_the_settings_of_a_point_give_that_point(self):
        point = next(point for point in self.lines("small") if len(set(places(point).values())) == 2)
        settings = [f"--set={key}={json.dumps(value)}" for key, value in point["settings"].items()]
        self.assertIn("(pinned)", self.small("again", *settings).stdout)
        again = self.lines("again")[0]
        self.assertEqual([again[key] for key in ("cycles", "resources", "kernels")], [point[key] for key in ("cycles", "resources", "kernels")])

    def test_pins_hold_even_if_nothing_fits(self):
        printed = self.small("pinned", "--set=codesign.pin={hot: software, cold: Hardware}", "--set=budget=0.12").stdout
        point = self.lines("pinned")[0]
        self.assertEqual((places(point), point["fits"]), ({"hot": "software", "warm": "software", "cold": "hardware"}, False))
        self.assertIn("no: even the smallest system takes", printed)

    def test_a_kernel_with_no_design_that_can_be_built_stays_in_software_unless_it_is_pinned(self):
        limited = ["--set=limits.operations=300", "--set=sweep={design.kernels.hot.loops.small.cu:4.unroll: [full]}", "--set", ONE_DESIGN]
        self.assertIn("no design of 'hot' can be built", self.small("limited", *limited).stdout)
        points = self.lines("limited")
        self.assertEqual((places(points[0])["hot"], points[2]["error"]["id"]), ("software", "unroll-limit"))
        self.assertIn("[unroll-limit]", self.small("forced", *limited, "--set=codesign.pin.hot=hardware", code=2).stderr)

    def test_cache_misses_are_those_worked_out_by_hand(self):
        self.fsim("codesign", "patterns.cu", "--out", "patterns", "--set", ONE_DESIGN, "--set", "codesign={cores: [1, 4], cache_kb: [8, 32]}")
        software = self.software("patterns")
        # Accesses, the misses with 8 KB and with 32 KB, and the lines that are written back.
        expected = {"stream": (2 * 16384, 2048, 2048, 1024),     # each line once
                    "reuse": (3 * 3072, 3 * 192, 192, 0),        # 12 KB three times: a line is gone before it is needed again
                    "four_in_a_set": (40, 4, 4, 0),
                    "five_in_a_set": (50, 50, 5, 0),
                    "rows": (4096, 256, 256, 0),                 # a thread is done with its line before the next begins
                    "rows_in_step": (4096, 4096, 256, 0),        # all 16 KB are read between two barriers
                    "in_place": (512, 16, 16, 16)}               # two pointers into one buffer
        for name, (accesses, small, large, write_backs) in expected.items():
            for cache_kb, misses in ((8, small), (32, large)):
                self.assertEqual(software[name, 1, cache_kb, 1]["cache"], {"accesses": accesses, "misses": misses, "write_backs": write_backs}, name)
        # Cores that run in step share what one of them has fetched.
        self.assertEqual(software["reuse", 4, 8, 4]["cache"]["misses"], 192)
        one_bank, four_banks = software["stream", 4, 32, 1], software["stream", 4, 32, 4]
        self.assertEqual(software["stream", 1, 32, 1]["bank_conflicts"]["stall_cycles"], 0)
        self.assertGreater(one_bank["bank_conflicts"]["stall_cycles"], 2 * four_banks["bank_conflicts"]["stall_cycles"])
        # A miss takes the ZCU102's round trip, and under 100 ns in the DRAM.
        latency = float(re.search(r" latency_ns: (\d+)", (ROOT / "configs/boards/zcu102.yaml").read_text())[1])
        each = 5 * software["reuse", 1, 8, 1]["cycles_by_cause"]["memory_waits"] / (3 * 192)
        self.assertTrue(latency < each < latency + 100, each)

    def test_cycles_are_the_executed_operations_times_their_costs(self):
        costs = {**dict.fromkeys(COSTS, 0), "float_multiply": 3, "float_divide": 101, "load": 7, "store": 11, "thread_loop": 13,
                 "block": 1000, "launch": 50000}
        self.fsim("codesign", "operations.cu", "--out", "operations", "--set", ONE_DESIGN, "--set", "memory=ideal", "--set",
                  "codesign=" + json.dumps({"cores": [1, 4], "cache_kb": 8, "banks": 1,
                                            "core": {"cycles": costs, "cache": {"hit_cycles": 1, "bank_cycles": 1}}}))
        software = self.software("operations")
        block = 1000 + 32 * 13 + sum(range(32)) * 3 + 8 * 101 + (32 + 2 * 8)
        self.assertEqual(software["uneven", 1, 8, 1]["cycles"], 2 * (50000 + 6 * block))
        # Four cores take two rounds for six blocks, and each access waits for three others at the most.
        self.assertIn(software["uneven", 4, 8, 1]["cycles"] - 2 * (50000 + 2 * block), range(2 * 2 * 48 * 3))
        self.assertEqual(software["uniform", 1, 8, 1]["cycles"], 51000 + 3 + 32 * (13 + 101 + 2))
        self.assertEqual(software["twofold", 1, 8, 1]["cycles"], 51000 + 32 * (13 + 40 * 3 + 4))
        # Two thread loops; the tile and x are each stored and loaded.
        self.assertEqual(software["staged", 1, 8, 1]["cycles"], 51000 + 1024 * (2 * 13 + 2 * (7 + 11) + 2))
        # The tile and x take 4 KB each, and the stack 1 KB.
        self.assertEqual([point["processor"]["scratchpad_kb"] for point in self.lines("operations")[1:3]], [16, 1])

    def test_a_sample_is_stated_and_is_close_to_the_exact_run(self):
        arguments = ["codesign", "long.cu", "--set", ONE_DESIGN, "--set", "codesign={cores: [1, 4], cache_kb: 8, banks: 2}"]
        sampled, exact = self.fsim(*arguments, "--out", "sampled").stdout, self.fsim(*arguments, "--out", "exact", "--exact").stdout
        for name in ("stencil", "shrink"):
            self.assertIn(f"'{name}' are scaled from a sample", sampled)
        self.assertNotIn("sample", exact)
        self.assertEqual([self.lines(study)[1]["exact"] for study in ("sampled", "exact")], [False, True])
        for key, row in self.software("exact").items():
            estimate = self.software("sampled")[key]
            self.assertEqual(estimate["cache"]["accesses"], row["cache"]["accesses"])
            self.assertAlmostEqual(estimate["cycles"] / row["cycles"], 1, delta=0.05, msg=key)

    def test_a_stopped_study_goes_on_to_the_same_bytes_and_another_is_refused(self):
        stopped = self.folder / "stopped"
        stopped.mkdir()
        shutil.copy(self.folder / "small/study.json", stopped)
        journal = (self.folder / "small/kernels.jsonl").read_text()
        (stopped / "kernels.jsonl").write_text(journal[:len(journal) // 2])
        self.assertEqual(self.small("stopped", "-j", 3).stdout, self.printed.replace(" in small:", " in stopped:"))
        self.assertEqual(self.files("stopped"), self.files("small"))
        self.assertIn("[study-differs]", self.small("stopped", "--set=codesign.cores=1", code=2).stderr)
        self.assertEqual(self.files("stopped"), self.files("small"))
        (stopped / "kernels.jsonl").write_text(journal.replace('"cycles"', '"cycle"', 1))
        self.assertRegex(self.small("stopped", code=2).stderr, r"kernels.jsonl:1: error: .*\[bad-study\]")

    def test_the_report_opens_the_study_and_says_that_the_model_is_not_validated(self):
        self.fsim("report", "small")
        for text in (self.printed, (self.folder / "small/report/report.html").read_text()):
            self.assertIn("not validated against hardware", text)

    def test_the_bars_of_causes_are_named_by_their_split(self):
        self.fsim("report", "small")
        names = re.findall(r'set label "#\d+ [^"]*? (\d+ core[^"]*)"', (self.folder / "small/report/causes.gp").read_text())
        self.assertTrue(any(" + " in name for name in names), names)
        for name in names:
            self.assertRegex(name, r"^\d+ cores?( \+ [\w, ]+)?$")

    def test_a_mistake_is_located_and_leaves_no_folder(self):
        for setting, words in {"codesign.core=3": "must be a map",
                               "codesign.cache_k=8": "did you mean 'cache_kb'? [unknown-key]",
                               "codesign.cache_kb=[8, 24]": "must be a power of two",
                               "codesign.cores=[]": "must be a number, or a list",
                               "codesign.cores=[2, 2]": "in the list twice",
                               "codesign={cache_kb: 1, banks: 8}": "too small for 8 banks",
                               "codesign.core.cycles.float_ad=1": "did you mean 'float_add'?",
                               "codesign.evaluations=many": "a whole number or 'all'",
                               "codesign.pin.hot=fpga": "one of software, hardware",
                               "codesign.pin.hott=software": "did you mean 'hot'? [unknown-name]",
                               "sweep={clock_ns: [5, 10]}": "takes only keys of 'design'",
                               "sweep={design.kernels.hott.cores: [1]}": "[unknown-name]",
                               "design.arrays.none.storage=ram_1p": "[unknown-name]",
                               "design.loops.none.unroll=2": "[unknown-name]",
                               "launch={grid: 1, block: 1}": "runs a whole program",
                               "device=xc7a15tcpg236-1": "must know the size"}.items():
            message = self.small("mistaken", "--set", setting, code=2).stderr.splitlines()[-1]
            self.assertTrue(message.startswith("--set " + setting) and words in message, message)
        self.assertIn("[unknown-name]", self.small("mistaken", "--set=sweep={design.kernels.hot.loops.none.unroll: [2]}", code=2).stderr)
        self.assertIn("needs a whole CUDA program", self.fsim("codesign", "kernel.cu", "--out", "mistaken", code=2).stderr)
        self.assertFalse((self.folder / "mistaken").exists())
        self.assertIn("only fsim codesign reads 'codesign'", self.fsim("run", "small.cu", "--config", "small.yaml").stderr)


unittest.main()
