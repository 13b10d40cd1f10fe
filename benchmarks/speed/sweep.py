#!/usr/bin/env python3
"""Times a sweep of 1,000 designs of the 1024x1024 tiled matmul on two cores, against one `fsim run`.

    benchmarks/speed/sweep.py [--exact]

The two take turns, and each figure is the median of its turns. --exact also compares each point with the exact simulation.
"""
import csv
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import ROOT, SIZE, TURNS, time_fsim

MOST_RUNS = 10
SWEEP = ("{design.cores: [1, 2, 3, 4, 5, 6, 8, 10, 12, 16], design.unroll: [1, 2, 4, 8, 16], "
         "design.partition: [1, 2, 4, 8, 16], design.ping_pong: [false, true], design.port.burst: [16, 64]}")


def sweep(*options: str) -> tuple[float, list[int]]:
    """Wall seconds, and each point's cycles."""
    matmul = ROOT / "benchmarks" / "matmul"
    settings = [f"sweep={SWEEP}", f"launch.grid=[{SIZE // 16}, {SIZE // 16}]", f"args.n={SIZE}",
                *(f"args.{name}.count={SIZE**2}" for name in "ABC")]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([ROOT / "build/bin/fsim", "sweep", matmul / "kernel.cu", "--config", matmul / "config.yaml", "--out", folder,
                        "-j", "2", "--quiet", *options, *(f"--set={setting}" for setting in settings)], check=True)
        seconds = time.perf_counter() - start
        with Path(folder, "points.csv").open() as file:
            return seconds, [int(row["cycles"]) for row in csv.DictReader(file)]


def main() -> None:
    turns = [(time_fsim([])[0], *sweep()) for _ in range(TURNS)]
    run, swept = statistics.median(turn[0] for turn in turns), statistics.median(turn[1] for turn in turns)
    cycles = turns[0][2]
    print(f"one run       {run:6.3f} s")
    print(f"{len(cycles)} points   {swept:6.3f} s")
    print(f"sweep / run   {swept / run:6.2f} (at most {MOST_RUNS})")
    if "--exact" in sys.argv:
        worst = max(abs(quick / exact - 1) for quick, exact in zip(cycles, sweep("--exact")[1]))
        print(f"the worst point is {worst:.2%} from --exact (at most 1%)")


if __name__ == "__main__":
    main()
