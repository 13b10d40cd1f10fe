#!/usr/bin/env python3
"""The round trip of fsim translate, over the benchmarks and the kernels of the test programs.

    translate.py FSIM [WORD...] [--keep DIR]

Each design is translated, its test bench is built with g++ and run, and the emitted code is given back to fsim. A row
has the cycles predicted from the source and from the emitted code. With WORDs, only the rows that hold one are run.
Exits with 1 if an output is wrong or a step fails; a refusal and a difference in cycles are only reported.
"""
import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

ROOT = Path(__file__).resolve().parent.parent
GOAL = 0.05

# Over each benchmark's own design. No block is a multiple of 3 or of 5.
SETTINGS: dict[str, list[str]] = {
    "own": [],
    "plain": ["design={}"],
    "unroll-3": ["design={unroll: 3, partition: 3}"],
    "wide": ["design={cores: 2, unroll: 4, partition: 4, ping_pong: true}"],
    "inner": ["design={unroll: 2, partition: 2, pipeline: inner}"],
    "off": ["design={pipeline: 'off'}"],
}
FCUDA_SETTINGS: dict[str, list[str]] = {"own": [], "threads": ["design={pipeline: threads}"]}
PROGRAM_SETTINGS: dict[str, list[str]] = {"plain": [], "unroll-5": ["design={unroll: 5, partition: 2, ping_pong: true}"]}
VITIS = ["tool={name: vitis-2023.2}"]
# HLS C++ is simulated word by word, so the largest launches are cut down.
SMALLER = {
    "vector-add": ["launch.grid=98", "args={a: {count: 100000}, b: {count: 100000}, sum: {count: 100000}, n: 100000}"],
    "dot": ["args={a: {count: 100000}, b: {count: 100000}, shares: {count: 4}, n: 100000}"],
    "float-sum": ["device=u200", "args={n: 65536, x: {count: 65536}, sum: {count: 256}}"],
}


@dataclass
class Trip:
    """What became of one kernel."""

    name: str
    fault: str = ""
    refusal: str = ""
    predicted: int = 0
    emitted: int = 0
    warnings: frozenset[str] = frozenset()  # of the emitted code

    @property
    def error(self) -> float:
        return self.emitted / self.predicted - 1


def run(*command: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([str(word) for word in command], stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="replace", check=False)


def first_error(done: "subprocess.CompletedProcess[str]") -> str:
    lines = (done.stderr + done.stdout).splitlines()
    return next((line for line in lines if "error" in line or "differs" in line), " ".join(lines[-2:]))[:200]


def check_project(fsim: str, name: str, project: Path) -> Trip:
    stated = re.search(r"predicts (\d+) cycles", (project / "config.yaml").read_text())
    trip = Trip(name, predicted=int(stated.group(1)) if stated else 0)
    bench = run("make", "-s", "-C", project, "CXXFLAGS=-O0")
    if bench.returncode != 0 or "PASS" not in bench.stdout:
        trip.fault = "test bench: " + first_error(bench)
        return trip
    again = run(fsim, "run", project / "kernel.cpp", "--config", project / "config.yaml", "--json", "-")
    if again.returncode != 0:
        trip.fault = "fsim run: " + first_error(again)
    else:
        report = json.loads(again.stdout)
        trip.emitted = report["cycles"]
        trip.warnings = frozenset(warning["id"] for warning in report["diagnostics"]) - {"ii-not-met"}
    return trip


def round_trip(fsim: str, name: str, arguments: list[str], folder: Path) -> list[Trip]:
    done = run(fsim, "translate", *arguments, "--out", folder)
    if "[untranslatable]" in done.stderr:
        return [Trip(name, refusal=first_error(done).split("error: ")[-1])]
    if done.returncode != 0:
        return [Trip(name, fault="fsim translate: " + first_error(done))]
    projects = sorted(config.parent for config in folder.rglob("config.yaml"))
    return [check_project(fsim, name if project == folder else f"{name} {project.name}", project) for project in projects]


def options(settings: list[str]) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def designs() -> Iterator[tuple[str, list[str]]]:
    def kernel(name: str, source: Path, config: Path, common: list[str],
               table: dict[str, list[str]]) -> Iterator[tuple[str, list[str]]]:
        for setting, keys in table.items():
            yield f"{name} {setting}", [str(source), "--config", str(config), *options(common + keys)]

    for source in sorted(ROOT.glob("benchmarks/*/kernel.cu")):
        name = source.parent.name
        yield from kernel(name, source, source.with_name("config.yaml"), SMALLER.get(name, []), SETTINGS)
    for source in sorted(ROOT.glob("benchmarks/*/fcuda.cu")):
        yield from kernel(f"{source.parent.name}-fcuda", source, source.with_suffix(".yaml"), VITIS, FCUDA_SETTINGS)
    for source in sorted(ROOT.glob("benchmarks/fcuda-published/*/kernel.cu")):
        yield from kernel(f"{source.parent.name}-fcuda", source, source.with_name("config.yaml"), VITIS, {"own": []})
    sums = ROOT / "benchmarks/float-sum/kernel.cl"
    yield from kernel("float-sum tree", sums, sums.with_name("tree.yaml"), [*SMALLER["float-sum"], "launch.global=65536"],
                      SETTINGS)
    yield from kernel("float-sum", sums, sums.with_name("config.yaml"), SMALLER["float-sum"],
                      {name: [f"kernel={name}"] for name in ("serial", "chunks", "consecutive")})
    for source in sorted(ROOT.glob("tests/programs/*.cu")):
        for setting, keys in PROGRAM_SETTINGS.items():
            yield f"program {source.stem} {setting}", [str(source), *options(keys)]


def summarise(title: str, trips: list[Trip]) -> None:
    errors = [abs(trip.error) for trip in trips if trip.emitted > 0]
    if errors:
        print(f"{title}: {len(errors)} right, {sum(bool(trip.fault) for trip in trips)} wrong, "
              f"{sum(bool(trip.refusal) for trip in trips)} refused; {sum(error <= GOAL for error in errors)} within "
              f"{GOAL:.0%}, median {statistics.median(errors):.1%}, worst {max(errors):.0%}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsim")
    parser.add_argument("words", nargs="*")
    parser.add_argument("--keep", type=Path, help="a folder for the projects")
    asked = parser.parse_args()
    keep: Optional[Path] = asked.keep
    trips: list[Trip] = []
    for name, arguments in designs():
        if asked.words and not any(word in name for word in asked.words):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            for trip in round_trip(asked.fsim, name, arguments, (keep or Path(scratch)) / name.replace(" ", "-")):
                trips.append(trip)
                outcome = (f"WRONG: {trip.fault}" if trip.fault else f"refused: {trip.refusal}" if trip.refusal
                           else f"{trip.predicted:>10} {trip.emitted:>10} {trip.error:+8.1%} {' '.join(sorted(trip.warnings))}")
                print(f"{trip.name:<60} {outcome}", flush=True)
    summarise("Benchmarks", [trip for trip in trips if not trip.name.startswith("program")])
    summarise("Programs", [trip for trip in trips if trip.name.startswith("program")])
    return 1 if any(trip.fault for trip in trips) else 0


if __name__ == "__main__":
    sys.exit(main())
