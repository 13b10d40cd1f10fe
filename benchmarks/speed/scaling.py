#!/usr/bin/env python3
"""Runs each kind of work at a usual size and at ten times that, and prints how CPU time and peak memory grow.

    benchmarks/speed/scaling.py [KIND ...]
"""
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import ROOT

MATMUL = [str(ROOT / "benchmarks/matmul/kernel.cu"), "--config", str(ROOT / "benchmarks/matmul/config.yaml")]


def kernel(body: str, *settings: str, blocks: int = 4) -> list[str]:
    Path("k.cu").write_text("__global__ void k(const float* in, float* out) {\n"
                            f"int i = blockIdx.x * 256 + threadIdx.x; float x = in[i];\n{body}\nout[i] = x; }}")
    count = f"{{count: {256 * blocks}}}"
    return ["run", "k.cu", f"--set=launch={{grid: {blocks}, block: 256}}", f"--set=args={{in: {count}, out: {count}}}",
            *(f"--set={setting}" for setting in settings)]


def text_data(values: int) -> list[str]:
    Path("in.csv").write_text("0.125,3.5e2,-7,1\n" * (values // 4))
    return kernel("", "args.in={file: in.csv}", blocks=values // 256)


def unrolled(trips: int) -> list[str]:
    Path("k.cpp").write_text(f"void k(const int a[{trips}], int b[{trips}]) {{ for (int i = 0; i < {trips}; ++i) {{\n"
                             "#pragma HLS unroll\nb[i] = a[i] * a[i] + i; } }")
    return ["run", "k.cpp", "--set=memory=ideal", "--set=tool.flow=vivado"]


def trips(count: int) -> list[str]:
    Path("k.cpp").write_text(f"void k(const int* a, int* b) {{ for (int i = 0; i < {count}; ++i) b[i] = a[i] + i; }}")
    return ["run", "k.cpp", f"--set=args={{a: {{count: {count}}}, b: {{count: {count}}}}}"]


def launches(count: int) -> list[str]:
    Path("main.cu").write_text("__global__ void k(int* v, int n) { v[threadIdx.x] += n; }\nint main() { int* v; "
                               f"cudaMalloc(&v, 1024); for (int n = 0; n < {count}; ++n) k<<<1, 256>>>(v, n); }}")
    return ["run", "main.cu"]


def sweep(points: int) -> list[str]:
    clocks = [100 + step / 10 for step in range(points // 4)]
    return ["sweep", *MATMUL, f"--set=sweep={{clock_mhz: {clocks}, design.cores: [1, 2, 3, 4]}}", "--out", f"study{points}"]


KINDS: dict[str, tuple[int, Callable[[int], list[str]]]] = {
    "elements": (2**22, lambda size: kernel("", blocks=size // 256)),
    "text": (2**19, text_data),
    "statements": (200, lambda size: kernel("".join(f"x = x * {n}.5f + x;\n" for n in range(size)))),
    "lanes": (24, lambda size: ["run", *MATMUL, f"--set=design={{unroll: {size}, partition: 16}}"]),
    "unrolled": (400, unrolled),
    "ifs": (20, lambda size: kernel("".join(f"if (x > {n}e-3f) {{ x += 1;\n" for n in range(size)) + "}" * size)),
    "loops": (5, lambda size: kernel("for (int n = 0; n < 1 + (x > 99); ++n) { x -= 1;\n" * size + "}" * size)),
    "trips": (10**6, trips),
    "launches": (5000, launches),
    "points": (200, sweep),
}


def measure(arguments: list[str]) -> tuple[float, float]:
    """CPU seconds and peak resident megabytes."""
    fsim = str(ROOT / "build/bin/fsim")
    _, status, usage = os.wait4(os.posix_spawn(fsim, [fsim, *arguments, "--quiet"], os.environ), 0)
    if status != 0:
        raise SystemExit("fsim failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    print(f"{'kind':12} {'size':>9} {'seconds':>8} {'MB':>6}   at ten times the size")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or KINDS:
            size, arguments = KINDS[name]
            (seconds, memory), (more_seconds, more_memory) = (measure(arguments(size * times)) for times in (1, 10))
            print(f"{name:12} {size:9} {seconds:8.2f} {memory:6.0f}   {more_seconds / seconds:5.1f}x the time, "
                  f"{more_memory / memory:4.1f}x the memory", flush=True)


if __name__ == "__main__":
    main()
