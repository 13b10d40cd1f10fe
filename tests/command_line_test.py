"""Tests of the executable itself: command_line_test.py FSIM."""
import json
import os
import re
import resource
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
MATMUL = ["run", "benchmarks/matmul/kernel.cu", "--config", "benchmarks/matmul/config.yaml"]
STORED_TRACE = "tests/traces/format-1.fsim"


def fsim(*arguments):
    return subprocess.run([FSIM, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, timeout=120)


def size_of(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


class CommandLine(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_all_16_published_fcuda_results_are_within_10_percent(self):
        summary = self.folder / "summary.json"
        subprocess.run([sys.executable, "benchmarks/score.py", FSIM, "benchmarks/fcuda-published", "--json", summary], cwd=ROOT, check=True)
        score = json.loads(summary.read_text())
        self.assertEqual((score["designs"], score["failed"]), (16, 0))
        self.assertLessEqual(score["cycles_worst_error"], 0.1)

    def test_json_goes_to_standard_output_or_to_a_file(self):
        printed = fsim(*MATMUL, "--json", "-").stdout
        self.assertGreater(json.loads(printed)["cycles"], 0)
        self.assertEqual(fsim(*MATMUL, "--json", self.folder / "r.json", "--quiet").stdout, "")
        self.assertEqual((self.folder / "r.json").read_text(), printed)

    def test_a_failed_run_prints_no_figure_and_keeps_the_old_report(self):
        report = self.folder / "r.json"
        report.write_text("old")
        done = fsim(*MATMUL, "--set", "args.C.count=10", "--json", report)
        self.assertEqual((done.returncode, done.stdout, report.read_text()), (4, "", "old"))
        self.assertRegex(done.stderr, r"^benchmarks/matmul/kernel.cu:20:\d+: error: .* \[out-of-bounds-write\]\n$")

    def test_compiler_options_are_spelt_as_for_a_compiler(self):
        (self.folder / "include").mkdir()
        (self.folder / "include/size.h").write_text("static_assert(SIZE == 4 && __cplusplus == 202002);")
        (self.folder / "k.cu").write_text("#include <size.h>\n__global__ void k() {}")
        done = fsim("run", f"-I{self.folder}/include", "-DSIZE=4", "-DT=float", "-std=c++20", self.folder / "k.cu", "--set", "launch={grid: 1, block: 1}")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_bad_command_line_is_exit_code_2(self):
        for arguments in ([], ["run"], ["simulate"], [*MATMUL, "--fast"], [*MATMUL, "--set", "cores"], [*MATMUL, "-std=c++3000"], [*MATMUL, "-std=c+20"], ["run", "absent.cu"]):
            done = fsim(*arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""), arguments)
            self.assertIn("error", done.stderr)

    def test_an_empty_value_is_refused(self):
        for arguments in ([*MATMUL, "--json", ""], [*MATMUL, "--json=", "--quiet"], [*MATMUL, "--trace", ""], [*MATMUL, "-I", ""], [*MATMUL, "-std="],
                          [*MATMUL[:3], ""], ["explore", *MATMUL[1:], "--out", ""], ["export", STORED_TRACE, "--to", ""], ["report", ""]):
            done = fsim(*arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""), arguments)
            self.assertIn("is empty [command-line]", done.stderr)

    def test_a_standard_applies_to_the_sources_of_its_language(self):
        top, part = self.folder / "top.cpp", self.folder / "part.c"
        top.write_text("static_assert(__cplusplus == 201703);\nvoid top(int a[2]) { a[0] = 1; }")
        part.write_text('_Static_assert(__STDC_VERSION__ == VERSION, "");\nvoid part(int a[2]) { a[0] = 1; }')
        for arguments, unused in (([top, part, "-std=c99", "-DVERSION=199901", "--set", "kernel=top"], False), ([top, "-std=C++17"], False),
                                  ([top, "-std=c99"], True), ([*MATMUL[1:], "-std=c99"], True),
                                  ([part, "-std=c++17", "-DVERSION=201112"], True), ([part, "-std=CL2.0", "-DVERSION=201112"], True)):
            done = fsim("run", *arguments)
            self.assertEqual((done.returncode, "[setting-unused]" in done.stderr), (0, unused), done.stderr)

    def test_compare_needs_a_report_and_never_replaces_it(self):
        report = self.folder / "csynth.rpt"
        original = (ROOT / "tests/reports/vitis/csynth.rpt").read_text()
        report.write_text(original)
        compare = ["compare", *MATMUL[1:]]
        self.assertEqual(json.loads(fsim(*compare, "--against", report, "--json", "-", "-j", 2).stdout)["cycles"]["report"], 1000)
        for more, fault in (([], "command-line"), (["--against", "README.md"], "bad-report"), (["--against", report, "--json", report], "cannot-write")):
            done = fsim(*compare, *more)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(f"[{fault}]", done.stderr)
        self.assertEqual(report.read_text(), original)

    def test_a_trace_replaces_only_a_trace(self):
        notes = self.folder / "notes.txt"
        notes.write_text("mine")
        for more in ([notes], ["-"], [self.folder], [self.folder / "absent/run.fsim"], [self.folder / "r", "--json", self.folder / "r"]):
            done = fsim(*MATMUL, "--trace", *more)
            self.assertEqual((done.returncode, done.stdout), (2, ""), more)
            self.assertIn("[cannot-write]", done.stderr)
        self.assertEqual((notes.read_text(), list(self.folder.iterdir())), ("mine", [notes]))

    def test_a_full_disk_leaves_the_old_trace_or_export(self):
        for name, arguments in (("run.fsim", [*MATMUL, "--trace"]), ("run.json", ["export", STORED_TRACE, "--to"])):
            old = self.folder / name
            old.write_text("old")
            done = subprocess.run([FSIM, *arguments, old], cwd=ROOT, capture_output=True, text=True,
                                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
            self.assertEqual((done.returncode, old.read_text(), list(self.folder.iterdir())), (2, "old", [old]))
            self.assertIn("[cannot-write]", done.stderr)
            old.unlink()

    def test_a_run_that_is_stopped_while_it_writes_its_trace_leaves_nothing(self):
        with subprocess.Popen([FSIM, *MATMUL, "--exact", "--quiet", "--trace", self.folder / "run.fsim"], cwd=ROOT) as running:
            while running.poll() is None and not any(size_of(draft) for draft in self.folder.glob("*.part")):
                time.sleep(0.001)
            running.terminate()
        self.assertIn([file.name for file in self.folder.iterdir()], ([], ["run.fsim"]))

    def test_windows_and_pictures_are_left_to_the_viewer_beside_fsim(self):
        self.assertNotIn("Qt", subprocess.run(["ldd", FSIM], capture_output=True, text=True, check=True).stdout)
        alone = shutil.copy(FSIM, self.folder)
        commands = {("view", "a.fsim", "b.fsim"): "a.fsim b.fsim",
                    ("export", STORED_TRACE, "--to", "t.svg", "--until", "9", "--tracks", "fetch"): f"{STORED_TRACE} --to=t.svg --until=9 --track=fetch"}
        for command in commands:
            done = subprocess.run([alone, *command], cwd=ROOT, capture_output=True, text=True)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, r"fsim-view.*not built.*\[no-viewer\]")
        viewer = self.folder / "fsim-view"
        viewer.write_text('#!/bin/sh\necho "$@"\nexit 7\n')
        viewer.chmod(0o755)
        for command, passed in commands.items():
            done = subprocess.run([alone, *command], cwd=ROOT, capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout), (7, passed + "\n"))

    def test_every_listed_board_gives_a_prediction(self):
        boards = [line.split()[0] for line in fsim("devices").stdout.split("\n\n")[0].splitlines()[1:]]
        self.assertLessEqual({"pynq-z2", "zcu102", "kv260", "u200", "u280"}, set(boards))
        for board in boards:
            done = fsim("run", "benchmarks/coulomb/kernel.cu", "--config", "benchmarks/coulomb/config.yaml", "--set", f"device={board}",
                        "--set", "design={unroll: 4}")
            self.assertEqual((done.returncode, done.stderr), (0, ""), board)

    def test_common_mistakes_get_their_ids_and_exit_codes(self):
        launch = ["--set", "launch={grid: 1, block: 2}"]
        for name, text, more, code, message in (
                ("k.cu", "__global__ void k() {}", ["--config", "absent.yaml"], 2, "[cannot-read]"),
                ("k.cu", "__global__ void k() {}", ["--fast"], 2, "[command-line]"),
                ("k.cu", "__global__ void k(int n) {}", launch, 2, "[missing-key]"),
                ("k.cu", "__global__ void k() {}", [*launch, "--set", "device=zcu999"], 2, "[unknown-device]"),
                ("k.cl", "kernel void k() { get_global_id(0); }", ["--set", "launch={global: 10, local: 4}"], 2, "[opencl-launch]"),
                ("k.cu", "__global__ void k() { ) }", launch, 3, "[compile]"),
                ("k.cu", "__global__ void k() {}\nint f();\nint main() { return f(); }", [], 3, "[undefined]"),
                ("k.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); return 7; }", [], 4, "[program-failed]"),
                ("k.cu", "__global__ void k() {\nif (threadIdx.x) __syncthreads();\n__syncthreads(); }", launch, 4, "[divergent-barrier]")):
            (self.folder / name).write_text(text)
            done = fsim("run", self.folder / name, *more)
            self.assertEqual(done.returncode, code, done.stderr)
            self.assertIn(message, done.stderr)

    def test_a_report_never_overwrites_the_device_file(self):
        board = Path(shutil.copy(ROOT / "configs/boards/zcu102.yaml", self.folder))
        text = board.read_text()
        (self.folder / "main.cu").write_text("__global__ void k() {}\nint main() { k<<<1, 1>>>(); }")
        for command in (MATMUL, ["run", self.folder / "main.cu"]):
            done = fsim(*command, "--set", f"device={board}", "--json", board)
            self.assertEqual((done.returncode, board.read_text()), (2, text))
            self.assertIn("would overwrite", done.stderr)

    def test_a_command_that_runs_no_program_refuses_its_arguments(self):
        done = fsim("devices", "--", "zcu102")
        self.assertEqual((done.returncode, done.stdout), (2, ""))

    def test_a_misspelt_value_of_a_tcl_option_is_refused(self):
        (self.folder / "k.cpp").write_text("void k(int a[8]) { a[0] = 1; }")
        for value, code in (("", 0), ("auto", 0), ("off", 0), ("of", 2)):
            done = fsim("run", self.folder / "k.cpp", "--set", f"tool.commands=[config_array_partition -throughput_driven {value}]")
            self.assertEqual(done.returncode, code, done.stderr)

    def test_init_drops_no_option_in_silence(self):
        (self.folder / "k.cu").write_text("__global__ void k() {}")
        done = fsim("init", self.folder / "k.cu", "-std=c++20", "--set", "clock_ns=4", "--set", "device=u200")
        self.assertIn("k.cu -std=c++20 --config", done.stdout)
        self.assertRegex(done.stderr, r"^--set clock_ns=4: warning: .*\[setting-unused\]\n$")

    def test_init_says_when_its_guess_does_not_run(self):
        (self.folder / "k.cu").write_text("__global__ void k(int* v) { v[-1] = 0; }")
        done = fsim("init", self.folder / "k.cu")
        self.assertEqual(done.returncode, 0)
        self.assertIn("[init-guess]", done.stderr)

    def test_a_crash_is_reported_as_a_fault_of_fsim(self):
        os.mkfifo(self.folder / "config.yaml")
        with subprocess.Popen([FSIM, *MATMUL[:3], self.folder / "config.yaml"], cwd=ROOT, stderr=subprocess.PIPE, text=True) as running:
            # It opens once fsim is reading.
            with (self.folder / "config.yaml").open("w"):
                running.send_signal(signal.SIGILL)
                self.assertIn("[internal]", running.stderr.read())
        self.assertEqual(running.returncode, 1)

    def test_a_macro_that_the_source_defines_again_gets_a_warning(self):
        launch = ["--set", "launch={grid: 1, block: 1}"]
        for name, code, more in (("k.cu", "__global__ void k() {}", launch), ("k.cl", "kernel void k() {}", []), ("k.cpp", "void k(int a[N]) { a[0] = 1; }", []),
                                 ("main.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }", [])):
            (self.folder / name).write_text("#ifndef M\n#define M 4\n#endif\n#define N 4\n" + code)
            self.assertRegex(fsim("run", self.folder / name, *more, "-DN=8").stderr, rf"^\S*{name}:4: warning: .*#ifndef N.*\[setting-unused\]\n$")
            self.assertEqual(fsim("run", self.folder / name, *more, "-DN=4", "-DM=8").stderr, "")

    def test_a_kernels_own_key_of_a_loop_or_an_array_keeps_the_other_common_ones(self):
        def figures(design):
            report = json.loads(fsim(*MATMUL, "--set", f"design={{unroll: 4, {design}}}", "--json", "-").stdout)
            return report["cycles"], report["resources"]

        split = "partition: {type: cyclic, factor: 4, dim: 2}"
        self.assertEqual(figures(f"loops: {{dot: {{unroll: 2}}}}, arrays: {{Bs: {{{split}}}}}, kernels: {{matmul: {{loops: {{dot: {{ii: 2}}}}, arrays: {{Bs: {{storage: ram_1p}}}}}}}}"),
                         figures(f"loops: {{dot: {{unroll: 2, ii: 2}}}}, arrays: {{Bs: {{{split}, storage: ram_1p}}}}"))

    def test_json_replaces_only_json(self):
        source, report = self.folder / "other.cu", self.folder / "report.out"
        source.write_text("// mine")
        done = fsim("run", "--json", source, *MATMUL[1:])
        self.assertEqual((done.returncode, source.read_text()), (2, "// mine"))
        self.assertIn("[cannot-write]", done.stderr)
        for _ in range(2):
            self.assertEqual(fsim(*MATMUL, "--json", report).returncode, 0)

    def test_data_that_is_shorter_than_its_declared_array_gets_a_warning(self):
        data = self.folder / "a.csv"
        data.write_text("1\n2\n3\n")
        (self.folder / "k.cpp").write_text("int k(int a[4]) { return a[3]; }")
        for value, warns in ((f"{{file: {data}}}", True), ("[1, 2, 3]", True), (f"{{file: {data}, count: 3}}", False), ("[1, 2, 3, 4]", False)):
            done = fsim("run", self.folder / "k.cpp", "--set", f"args.a={value}")
            self.assertEqual((done.returncode, "[short-data]" in done.stderr), (0, warns), done.stderr)

    def test_a_number_with_leading_zeros_is_decimal(self):
        for name, until in (("padded.vcd", "0100"), ("plain.vcd", "100")):
            self.assertEqual(fsim("export", STORED_TRACE, "--to", self.folder / name, "--until", until).returncode, 0)
        self.assertEqual((self.folder / "padded.vcd").read_text(), (self.folder / "plain.vcd").read_text())

    def test_a_misplaced_key_is_told_where_it_belongs(self):
        config = self.folder / "config.yaml"
        for line, parent in (("unroll: 4", "design"), ("block: 64", "launch"), ("tool.name: intel", "tool")):
            config.write_text(line)
            self.assertRegex(fsim(*MATMUL[:3], config).stderr, rf"config.yaml:1:1: error: .* under '{parent}' \[unknown-key\]")

    def test_every_command_that_predicts_takes_a_count_of_cores(self):
        for command in ("run", "advise", "sweep", "explore", "codesign", "compare", "translate"):
            self.assertRegex(fsim(command, "--help").stdout, r"\n  -j ", command)


unittest.main()
