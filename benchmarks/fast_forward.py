#!/usr/bin/env python3
"""Compares fast-forwarded cycles with --exact, for every benchmark at a large size under random designs.

    benchmarks/fast_forward.py [DESIGNS_PER_BENCHMARK [SEED]]
"""
import json
import os
import random
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent


def counts(elements: int, *buffers: str) -> list[str]:
    return [f"args.{buffer}.count={elements}" for buffer in buffers]


LARGE = {
    "matmul": ["launch.grid=[32, 32]", "args.n=512", *counts(512**2, "A", "B", "C")],
    "matmul-naive": ["launch.grid=[16, 16]", "args.n=250", *counts(250**2, "A", "B", "C")],
    "coulomb": ["launch.grid=[16, 16]", *counts(256**2, "potential")],
    "haar": ["launch.grid=2048", *counts(2**20, "signal", "coefficients")],
    "walsh": ["launch.grid=2048", *counts(2**20, "data")],
    "hotspot": ["launch.grid=[74, 74]", "args.size=1024", *counts(2**20, "before", "power", "after")],
    "dot": ["args.n=8000000", *counts(8_000_000, "a", "b")],
    "vector-add": ["launch.grid=7813", "args.n=8000000", *counts(8_000_000, "a", "b", "sum")],
    "transpose": ["launch.grid=[64, 64]", "args.n=2048", *counts(2048**2, "in", "out")],
}


def random_design(chance: random.Random) -> list[str]:
    lanes = chance.choice([1, 4, 16])
    return [
        f"device={chance.choice(['pynq-z2', 'zcu102', 'u200', 'u280'])}",
        f"design.cores={chance.choice([1, 2, 3, 4, 7, 16])}",
        f"design.unroll={lanes}",
        f"design.partition={lanes}",
        f"design.ping_pong={chance.choice(['true', 'false'])}",
    ]


def error(point: tuple[str, list[str]]) -> float | None:
    """None if nothing was fast-forwarded."""
    name, design = point
    command = [str(HERE.parent / "build/bin/fsim"), "run", "kernel.cu", "--config", "config.yaml", "--json", "-"]
    for setting in LARGE[name] + design:
        command += ["--set", setting]
    quick, exact = (json.loads(subprocess.check_output(command + flags.split(), cwd=HERE / name, stderr=subprocess.DEVNULL))
                    for flags in ("", "--exact"))
    return None if quick["exact"] else float(abs(quick["cycles"] / exact["cycles"] - 1))


def main() -> None:
    designs = int(sys.argv[1]) if len(sys.argv) > 1 else 30
    chance = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    points = [(name, random_design(chance)) for name in LARGE for _ in range(designs)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = [(size, point) for size, point in zip(pool.map(error, points), points) if size is not None]
    for size, (name, design) in sorted(found, reverse=True)[:5]:
        print(f"{size:6.2%}  {name} {' '.join(design)}")
    errors = [size for size, _ in found]
    print(f"{len(errors)} of {len(points)} designs were fast-forwarded: "
          f"mean error {statistics.mean(errors):.2%}, worst {max(errors):.2%}")


if __name__ == "__main__":
    main()
