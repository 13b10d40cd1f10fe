"""Tests of fsim sweep, explore and advise: study_test.py FSIM."""
import csv
import json
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FSIM = sys.argv.pop(1)
MATMUL = ["kernel.cu", "--config", "config.yaml"]
SWEEP = [*MATMUL, "--set", "sweep={design.partition: [1, 8], design.cores: [1, 6], design.ping_pong: [false, true]}"]
# Long enough to be stopped on the way.
LONG = [*MATMUL, "--exact", "--set", "sweep={design.cores: [1, 2, 3, 4, 5, 6, 7, 8], design.unroll: [1, 2, 4, 8, 16]}"]
SUM = """float total(const float a[4096]) {
  float sum = 0;
add:
  for (int i = 0; i < 4096; ++i) sum += a[i];
  return sum;
}"""
SIZED = """#ifndef N
#define N 8
#endif
void fill(int a[N]) {
  for (int i = 0; i < N; ++i) a[i] = i;
}"""
PROGRAM = """#include <cstdio>
__global__ void twice(float* v) { v[blockIdx.x * 64 + threadIdx.x] *= 2; }
int main() {
  float* v;
  cudaMalloc(&v, 4096);
  twice<<<16, 64>>>(v);
  twice<<<4, 64>>>(v);
  puts("ran");
}"""


class Studies(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        shutil.copytree(ROOT / "benchmarks/matmul", self.folder, dirs_exist_ok=True)

    def fsim(self, *arguments, code=0, **options):
        done = subprocess.run([FSIM, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True, timeout=200, **options)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def report(self, *arguments):
        return json.loads(self.fsim(*arguments, "--json", "-").stdout)

    def points(self, study):
        return [json.loads(line) for line in (self.folder / study / "points.jsonl").read_text().splitlines()]

    def files(self, study):
        return {path.name: path.read_bytes() for path in (self.folder / study).iterdir() if path.is_file()}

    def assert_points_equal_runs(self, study, *arguments):
        for point in self.points(study):
            del point["index"]
            settings = [f"--set={key}={json.dumps(value)}" for key, value in point.pop("settings").items()]
            self.assertEqual(point, self.report("run", *arguments, *settings))

    def test_explore_warns_of_a_setting_that_has_no_effect(self):
        (self.folder / "sum.cpp").write_text(SUM)
        done = self.fsim("explore", "sum.cpp", "--set", "design.cores=4", "--evaluations", 2, "--out", "study")
        self.assertIn("design.cores has no effect", done.stderr)

    def test_advise_warns_that_it_does_not_read_sweep(self):
        (self.folder / "sum.cpp").write_text(SUM)
        self.assertIn("fsim sweep reads 'sweep'", self.fsim("advise", "sum.cpp", "--set", "sweep={clock_ns: [4, 5]}").stderr)

    def test_the_best_config_keeps_a_scalar_that_is_named_like_a_file_key(self):
        (self.folder / "k.cu").write_text("__global__ void k(int* v, int save) { v[0] = save; }")
        (self.folder / "k.yaml").write_text("{launch: {grid: 1, block: 1}, args: {v: {count: 1, save: v.csv}, save: 7}}")
        self.fsim("explore", "k.cu", "--config", "./k.yaml", "--evaluations", 2, "--out", "study")
        (self.folder / "v.csv").unlink()
        self.fsim("run", "k.cu", "--config", "study/best.yaml")
        self.assertEqual((self.folder / "v.csv").read_text(), "7\n")

    def test_every_point_equals_its_run_for_any_workers_or_shards(self):
        self.fsim("sweep", *SWEEP, "--out", "one", "-j", 1)
        self.assertEqual(len(self.points("one")), 8)
        self.assert_points_equal_runs("one", *MATMUL)
        self.fsim("sweep", *SWEEP, "--out", "five", "-j", 5)
        self.assertEqual(self.files("five"), self.files("one"))
        for shard in (3, 1, 2):
            self.fsim("sweep", *SWEEP, "--out", "shards", "--shard", f"{shard}/3")
        self.assertEqual(self.files("shards"), self.files("one"))

    def test_points_that_need_another_execution_or_target_equal_their_runs(self):
        sweep = "sweep=[{args.n: [128, 64], device: [u200, pynq-z2]}, {define.UNUSED: [1], memory: [ideal]}]"
        small = [*MATMUL, "--set", "launch.grid=[4, 4]"]
        self.fsim("sweep", *small, "--set", sweep, "--out", "study")
        self.assertEqual(len({point["cycles"] for point in self.points("study")}), 5)
        self.assert_points_equal_runs("study", *small)

    def test_points_of_hls_code_and_of_a_program_equal_their_runs(self):
        (self.folder / "sum.cpp").write_text(SUM)
        self.fsim("sweep", "sum.cpp", "--set", "sweep={design.loops.add.pipeline: [true, false], memory: [ideal, board]}", "--out", "hls")
        self.assert_points_equal_runs("hls", "sum.cpp")
        (self.folder / "main.cu").write_text(PROGRAM)
        done = self.fsim("sweep", "main.cu", "--set", "sweep={design.unroll: [1, 4, 16]}", "--out", "program")
        self.assertEqual(done.stdout.count("ran\n"), 1)
        self.assert_points_equal_runs("program", "main.cu")

    def test_a_point_that_cannot_be_built_is_a_row_with_its_reason(self):
        self.fsim("sweep", "fcuda.cu", "--config", "fcuda.yaml", "--set", "sweep={design.unroll: [2, 3]}", "--out", "study")
        with (self.folder / "study/points.csv").open() as file:
            built, unbuilt = csv.DictReader(file)
        self.assertEqual((built["pareto"], built["error"], unbuilt["cycles"]), ("true", "", ""))
        self.assertIn("unroll", unbuilt["error"])
        self.assertEqual(self.points("study")[1]["error"]["id"], "fcuda-design")

    def test_a_study_goes_on_after_an_interrupt_a_kill_and_a_full_disk(self):
        self.fsim("sweep", *LONG, "--out", "whole")
        whole = (self.folder / "whole/points.jsonl").read_text().splitlines()
        lines = self.folder / "study/points.jsonl"

        def finished():
            return lines.read_text().split("\n")[:-1] if lines.exists() else []

        for stop in (signal.SIGINT, signal.SIGKILL):
            before = finished()
            with subprocess.Popen([FSIM, "sweep", *LONG, "--out", "study", "-j", "1", "--quiet"], cwd=self.folder,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as running:
                while len(finished()) == len(before) and running.poll() is None:
                    time.sleep(0.001)
                running.send_signal(stop)
            self.assertEqual(running.returncode, -stop)
            self.assertEqual(finished()[:len(before)], before)
        room = lines.stat().st_size + 5000
        full = self.fsim("sweep", *LONG, "--out", "study", code=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        self.assertIn("the finished points are kept", full.stderr)
        self.assertLess(set(finished()), set(whole))
        self.fsim("sweep", *LONG, "--out", "study")
        self.assertEqual(self.files("study"), self.files("whole"))

    def test_a_folder_of_other_sources_or_settings_is_refused_and_kept(self):
        (self.folder / "a.bin").write_bytes(bytes(4 * 65536))
        study = ["sweep", *SWEEP, "--set", "args.A={file: a.bin}", "--out", "study"]
        self.fsim(*study)
        before = self.files("study")

        def assert_refused(arguments, part):
            self.assertRegex(self.fsim(*arguments, code=2).stderr, rf"differs in its {part}.*\[study-differs\]")
            self.assertEqual(self.files("study"), before)

        assert_refused([*study, "--set", "design.unroll=4"], "config")
        assert_refused([*study, "--exact"], "options")
        assert_refused(["explore", *study[1:]], "command")
        (self.folder / "a.bin").write_bytes(b"\1" * (4 * 65536))
        assert_refused(study, "data")
        with (self.folder / "kernel.cu").open("a") as source:
            source.write("\n")
        assert_refused(study, "data and sources")
        study[-1] = "files"
        study += ["--set", "sweep={args.A.file: [a.bin, b.bin]}"]
        for content, code in ((b"\0", 0), (b"\1", 2)):
            (self.folder / "b.bin").write_bytes(content * (4 * 65536))
            self.fsim(*study, code=code)
        self.assertIn("holds no study", self.fsim("sweep", *SWEEP, "--out", ".", code=2).stderr)

    def test_a_study_of_a_program_is_refused_once_its_own_input_changes_what_it_does(self):
        (self.folder / "main.cu").write_text(PROGRAM.replace("<<<4,", '<<<fgetc(fopen("blocks", "r")),'))
        study = ["sweep", "main.cu", "--set", "sweep={design.unroll: [1]}", "--out", "study"]
        for blocks, code in ((4, 0), (4, 0), (5, 2)):
            (self.folder / "blocks").write_bytes(bytes([blocks]))
            done = self.fsim(*study, code=code)
        self.assertIn("differs in its execution", done.stderr)

    def test_mistakes_in_a_sweep_are_located_and_leave_no_folder(self):
        config = (self.folder / "config.yaml").read_text()
        line = config.count("\n") + 2
        many = "\n  ".join(f"{key}: {list(range(1, 33))}" for key in ("design.cores", "design.unroll", "design.partition", "design.port.outstanding"))
        for sweep, code, place, fault in (("design.unrol: [1]", 2, line, "unknown-key"), ("design.unroll: [1, two]", 2, line, "bad-value"),
                                          ("design.unroll: []", 2, line, "bad-value")):
            (self.folder / "bad.yaml").write_text(f"{config}sweep:\n  {sweep}\n")
            done = self.fsim("sweep", "kernel.cu", "--config", "bad.yaml", "--out", "study", code=code)
            self.assertRegex(done.stderr, rf"^bad.yaml:{place}:.*\[{fault}\]")
        (self.folder / "many.yaml").write_text(f"{config}sweep:\n  {many}\n")
        for arguments in (["sweep", "kernel.cu", "--config", "many.yaml"], ["sweep", *SWEEP, "--set", "limits.points=7"],
                          ["explore", *MATMUL, "--exhaustive", "--set", "limits.points=7"]):
            self.assertRegex(self.fsim(*arguments, "--out", "study", code=5).stderr, r"limits.points.*\[sweep-limit\]")
        self.fsim("sweep", *MATMUL, "--out", "study", code=2)
        self.fsim("sweep", *SWEEP, "--out", "study", "--shard", "0/2", code=2)
        self.assertFalse((self.folder / "study").exists())

    def test_two_processes_do_not_write_one_study(self):
        with subprocess.Popen([FSIM, "sweep", *LONG, "--out", "study", "-j", "1", "--quiet"], cwd=self.folder) as running:
            while not (self.folder / "study/points.jsonl").exists() and running.poll() is None:
                time.sleep(0.001)
            running.send_signal(signal.SIGSTOP)
            try:
                self.assertIn("[study-busy]", self.fsim("sweep", *LONG, "--out", "study", code=2).stderr)
            finally:
                running.kill()

    def test_explore_comes_near_the_optimum_and_writes_a_config_that_gives_it(self):
        space = [*MATMUL, "-DUNUSED=a b", "-I", ".", "--set", "budget=0.3", "--set", "sweep={design.pipeline: [threads], design.port.bits: [128]}"]
        self.fsim("explore", *space, "--out", "all", "--exhaustive")
        self.fsim("explore", *space, "--out", "search")
        best, found = (min(point["cycles"] for point in self.points(study) if point["fits"]) for study in ("all", "search"))
        self.assertLessEqual(10 * len(self.points("search")), len(self.points("all")))
        self.assertLessEqual(found, 1.02 * best)
        again = self.report("run", "kernel.cu", "--config", "search/best.yaml")
        self.assertEqual((again["cycles"], again["fits"], again["provenance"]["config"]["define"]), (found, True, {"UNUSED": "a b"}))
        self.fsim("explore", *space, "--out", "alone", "-j", 1)
        self.assertEqual(self.files("alone"), self.files("search"))

    def test_advice_gives_options_that_reproduce_its_figures(self):
        (self.folder / "sum.cpp").write_text(SUM)
        for source, bottleneck, cure in ((MATMUL, "banks", "banks"), (["sum.cpp", "--set", "device=xc7z020clg400-1"], "recurrence", "split the sum")):
            advice = self.report("advise", *source)
            self.assertEqual(advice["bottleneck"]["kind"], bottleneck)
            change = next(change for change in advice["changes"] if cure in change["what"])
            self.assertGreater(change["gain"], 1.5)
            self.assertEqual(self.report("run", *source, *shlex.split(change["options"]))["cycles"], change["cycles"])

    def test_advice_to_pad_an_array_has_the_cycles_of_the_padded_source(self):
        shutil.copytree(ROOT / "benchmarks/transpose", self.folder, dirs_exist_ok=True)
        source = (self.folder / "kernel.cu").read_text()
        change = next(change for change in self.report("advise", *MATMUL, "-DPAD=0")["changes"] if change["edits_source"])
        self.assertEqual((change["cycles"], change["options"]), (self.report("run", *MATMUL, "-DPAD=1")["cycles"], ""))
        self.assertEqual((self.folder / "kernel.cu").read_text(), source)

    def test_a_list_of_macros_wins_over_the_compiler_option(self):
        (self.folder / "k.cpp").write_text(SIZED)
        done = self.fsim("explore", "k.cpp", "-DN=900", "--set", "sweep={define.N: [100]}", "--evaluations", 1, "--out", "study")
        self.assertIn("-DN=900 has no effect", done.stderr)
        cycles = self.report("run", "k.cpp", "-DN=100")["cycles"]
        self.assertEqual(self.points("study")[0]["cycles"], cycles)
        self.assertEqual(self.report("run", "k.cpp", "--config", "study/best.yaml")["cycles"], cycles)

    def test_a_list_for_a_macro_that_no_source_has_gets_a_warning(self):
        (self.folder / "k.cpp").write_text(SIZED)
        (self.folder / "main.cu").write_text(PROGRAM)
        (self.folder / "host.c").write_text("int size(void) { return N; }")
        for sources in (["k.cpp"], ["main.cu", "host.c"]):
            done = self.fsim("sweep", *sources, "--set", "sweep={define.N: [4], define.n: [4, 8]}", "--out", "study-" + sources[0])
            self.assertEqual(re.findall(r"the macro '(\w+)' \[setting-unused\]", done.stderr), ["n"])

    def test_advice_and_search_change_a_setting_however_the_config_names_it(self):
        (self.folder / "k.cpp").write_text(SIZED.replace("  for", "  all: for"))
        hls = ["k.cpp", "-DN=256", "--set", "device=xc7z020clg400-1"]
        for source, plain, other in ((MATMUL, "design.cores=2", "design.kernels.matmul.cores=2"), (hls, "design.loops.all.ii=1", "design.loops.k.cpp:5.ii=1"),
                                     (hls, "design.loops.all.unroll=1", "design.kernels.fill.loops.all.unroll=1")):
            found = []
            for setting in (plain, other):
                (self.folder / "own.yaml").write_text(json.dumps(self.report("run", *source, "--set", setting)["provenance"]["config"]))
                arguments = [source[0], "-DN=256", "--config", "own.yaml"]
                self.fsim("explore", *arguments, "--evaluations", 4, "--out", setting)
                found.append([point["cycles"] for point in self.report("advise", *arguments)["changes"] + self.points(setting)])
            self.assertEqual(found[0], found[1])

    def test_a_list_that_every_kernel_has_its_own_value_for_gets_a_warning(self):
        (self.folder / "main.cu").write_text(PROGRAM)
        for source, kernel in ((MATMUL, "matmul"), (["main.cu"], "twice")):
            done = self.fsim("sweep", *source, "--set", f"design.kernels.{kernel}.port.bits=64", "--set", "sweep={design.port.bits: [32], design.port.burst: [4]}", "--out", kernel)
            self.assertEqual(re.findall(r"warning: (\S+) has no effect, since (\S+)", done.stderr), [("design.port.bits", f"design.kernels.{kernel}.port.bits")])

    def test_explore_keeps_to_a_value_of_set_and_to_a_common_list(self):
        (self.folder / "main.cu").write_text(PROGRAM)
        for source in (MATMUL, ["main.cu"]):
            self.fsim("explore", *source, "--set", "design.cores=5", "--set", "sweep={design.unroll: [2, 16]}", "--evaluations", 6, "--out", "study-" + source[0])
            kernels = [point["kernels"][0] for point in self.points("study-" + source[0])]
            self.assertEqual({(kernel["cores"], kernel["lanes"]) for kernel in kernels}, {(5, 2), (5, 16)})

    def test_explore_splits_only_the_arrays_on_the_chip(self):
        (self.folder / "sum.cpp").write_text(SUM)
        for flow in ("vivado", "vitis"):
            self.fsim("explore", "sum.cpp", "--set", f"tool.flow={flow}", "--evaluations", 1, "--out", flow)
            keys = json.loads((self.folder / flow / "study.json").read_text())["keys"]
            self.assertEqual("design.arrays.a.partition" in keys, flow == "vivado")

    def test_a_list_undoes_no_other_setting_in_silence(self):
        (self.folder / "sum.cpp").write_text(SUM)
        for lists in ("clock_ns: [4, 5], clock_mhz: [100]", "tool.flow: [vitis, vivado], tool: [{name: vitis-2022.1}]"):
            self.assertIn("[repeated-key]", self.fsim("sweep", "sum.cpp", "--set", f"sweep={{{lists}}}", "--out", "study", code=2).stderr)
        done = self.fsim("sweep", "sum.cpp", "--set", "sweep={clock_ns: [4]}", "--set", "clock_mhz=100", "--out", "study")
        self.assertRegex(done.stderr, r"^--set clock_mhz=100: warning: .*\[setting-unused\]\n$")

    def test_set_replaces_one_list_of_a_sweep(self):
        (self.folder / "k.cpp").write_text(SIZED)
        (self.folder / "a.csv").write_text("1\n" * 8)
        (self.folder / "sub").mkdir()
        (self.folder / "sub/k.yaml").write_text("sweep: {clock_ns: [4, 5], tool.flow: [vitis, vivado]}")
        self.fsim("sweep", "k.cpp", "--config", "sub/k.yaml", "--set", "sweep.tool.flow=[vivado]", "--set", "sweep.args.a.file=[a.csv]", "--out", "study")
        self.assertEqual([point["settings"] for point in self.points("study")], [{"clock_ns": ns, "tool.flow": "vivado", "args.a.file": "a.csv"} for ns in (4, 5)])

    def test_executions_that_save_to_one_file_get_a_warning(self):
        (self.folder / "k.cpp").write_text(SIZED)
        for key, warns in (("define.N", True), ("clock_ns", False)):
            done = self.fsim("sweep", "k.cpp", "--set", "args.a.save=a.csv", "--set", f"sweep.{key}=[4, 5]", "--out", key)
            self.assertEqual("overwrites 'a.csv'" in done.stderr, warns)

    def test_explore_says_when_no_change_is_best(self):
        (self.folder / "sum.cpp").write_text(SUM)
        self.assertIn("fits: the design as it is\n", self.fsim("explore", "sum.cpp", "--evaluations", 1, "--out", "study").stdout)


unittest.main()
