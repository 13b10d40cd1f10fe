#!/usr/bin/env python3
"""Times `fsim run` of the 1024x1024 tiled matmul as a whole program, against the same kernel with a config.

    benchmarks/speed/program.py

The two take turns, and each figure is the median of its turns.
"""
import statistics
import subprocess
import time

from measure import HERE, ROOT, TURNS, time_fsim

MOST_ADDED_SECONDS = 1


def time_program() -> float:
    start = time.perf_counter()
    subprocess.run([ROOT / "build/bin/fsim", "run", HERE / "program.cu", "--config", HERE / "program.yaml", "--quiet"],
                   check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    turns = [(time_fsim([])[0], time_program()) for _ in range(TURNS)]
    kernel, program = (statistics.median(column) for column in zip(*turns))
    print(f"the kernel alone   {kernel:6.3f} s")
    print(f"the whole program  {program:6.3f} s")
    print(f"program / kernel   {program / kernel:6.2f}")
    print(f"added              {program - kernel:6.3f} s (under {MOST_ADDED_SECONDS})")


if __name__ == "__main__":
    main()
