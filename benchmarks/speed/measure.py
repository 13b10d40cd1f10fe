#!/usr/bin/env python3
"""Times the whole `fsim run` of the 1024x1024 tiled matmul against two programs that only execute it.

    benchmarks/speed/measure.py [KEY=VALUE ...]

The programs take turns, and each figure is the median of its turns. The peers are timed around their kernel alone.
Arguments are passed to fsim as --set options.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SIZE = 1024
TURNS = 7
MOST_TIMES_BASELINE = 5
MOST_MEGABYTES = 500


def build_peer(name: str, folder: str, *libraries: str) -> str:
    program = str(Path(folder, name))
    subprocess.run(["g++", "-std=c++20", "-O2", str(HERE / f"{name}.cpp"), "-o", program, *libraries], check=True)
    return program


def time_peer(program: str) -> float:
    one_thread = {**os.environ, "POCL_MAX_PTHREAD_COUNT": "1"}
    seconds, checksum = subprocess.check_output([program, str(SIZE)], env=one_thread, text=True).split()
    if int(checksum) != 2 * SIZE**3:
        raise SystemExit(f"{program} computed a wrong product")
    return float(seconds)


def time_fsim(settings: list[str]) -> tuple[float, float]:
    """Wall seconds from start to exit, and peak resident megabytes."""
    matmul = ROOT / "benchmarks" / "matmul"
    command = [str(ROOT / "build/bin/fsim"), "run", str(matmul / "kernel.cu"), "--config", str(matmul / "config.yaml")]
    sizes = [f"launch.grid=[{SIZE // 16}, {SIZE // 16}]", f"args.n={SIZE}", *(f"args.{name}.count={SIZE**2}" for name in "ABC")]
    for setting in sizes + settings:
        command += ["--set", setting]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], [*command, "--quiet"], os.environ), 0)
    if status != 0:
        raise SystemExit("fsim failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    subprocess.run([ROOT / "scripts/install-packages", "pocl-opencl-icd", "ocl-icd-opencl-dev"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        loops = build_peer("thread_loops", folder)
        opencl = build_peer("opencl_peer", folder, "-lOpenCL")
        turns = [(time_peer(loops), time_peer(opencl), *time_fsim(sys.argv[1:])) for _ in range(TURNS)]
    baseline, pocl, fsim, megabytes = (statistics.median(column) for column in zip(*turns))
    print(f"thread loops, g++ -O2  {baseline:6.3f} s")
    print(f"PoCL, one thread       {pocl:6.3f} s")
    print(f"fsim run, whole        {fsim:6.3f} s")
    print(f"fsim / thread loops    {fsim / baseline:6.2f}    (at most {MOST_TIMES_BASELINE})")
    print(f"fsim / PoCL            {fsim / pocl:6.2f}    (under 1)")
    print(f"fsim peak memory       {megabytes:6.0f} MB (under {MOST_MEGABYTES})")


if __name__ == "__main__":
    main()
