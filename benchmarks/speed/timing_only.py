#!/usr/bin/env python3
"""Times `fsim run --timing-only` of the 8192x8192 tiled matmul against the ordinary run of the 1024x1024 one.

    benchmarks/speed/timing_only.py [KEY=VALUE ...]

The runs take turns, and each figure is the median of its turns. Arguments are passed to fsim as --set options.
"""
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent.parent
SMALL = 1024
LARGE = 8192
TURNS = 7


class Run(NamedTuple):
    seconds: float
    megabytes: float
    cycles: int


def run_matmul(size: int, *options: str) -> Run:
    matmul = ROOT / "benchmarks" / "matmul"
    command = [str(ROOT / "build/bin/fsim"), "run", str(matmul / "kernel.cu"), "--config", str(matmul / "config.yaml")]
    sizes = [f"launch.grid=[{size // 16}, {size // 16}]", f"args.n={size}", *(f"args.{name}.count={size**2}" for name in "ABC")]
    for setting in sizes + sys.argv[1:]:
        command += ["--set", setting]
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command += [*options, "--quiet", "--json", str(report)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
        seconds = time.perf_counter() - start
        if status != 0:
            raise SystemExit("fsim failed")
        return Run(seconds, usage.ru_maxrss / 1024, json.loads(report.read_text())["cycles"])


def summarise(name: str, runs: list[Run]) -> float:
    seconds = statistics.median(run.seconds for run in runs)
    print(f"{name:20} {seconds:6.3f} s {max(run.megabytes for run in runs):5.0f} MB {runs[0].cycles:15,} cycles")
    return seconds


def main() -> None:
    ordinary, same, large = [], [], []
    for _ in range(TURNS):
        ordinary.append(run_matmul(SMALL))
        same.append(run_matmul(SMALL, "--timing-only"))
        large.append(run_matmul(LARGE, "--timing-only"))
    baseline = summarise(f"{SMALL}, ordinary", ordinary)
    summarise(f"{SMALL}, timing only", same)
    ratio = summarise(f"{LARGE}, timing only", large) / baseline
    print(f"{LARGE} timing only / {SMALL} ordinary: {ratio:.2f} (at most 1)")
    if same[0].cycles != ordinary[0].cycles:
        raise SystemExit("the two predictions for the same size differ")


if __name__ == "__main__":
    main()
