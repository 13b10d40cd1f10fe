#!/usr/bin/env python3
"""Compares the best design of `fsim explore` with that of `fsim explore --exhaustive`, on each benchmark.

    benchmarks/explore.py [--budget SHARE ...] [--keep DIR] [BENCHMARK ...]
"""
import argparse
import csv
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
BENCHMARKS = "matmul matmul-naive coulomb haar walsh hotspot dot vector-add transpose".split()


def explore(name: str, budget: str, folder: Path, *options: str) -> tuple[int, float]:
    """The points evaluated, and the least seconds of one that fits."""
    source = next((HERE / name).glob("kernel.*"))
    subprocess.run([HERE.parent / "build/bin/fsim", "explore", source, "--config", HERE / name / "config.yaml", "--set",
                    f"budget={budget}", "--out", folder, "--quiet", *options], check=True, stderr=subprocess.DEVNULL)
    with (folder / "points.csv").open() as file:
        rows = list(csv.DictReader(file))
    return len(rows), min(float(row["seconds"]) for row in rows if row["pareto"] == "true")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmarks", nargs="*", default=BENCHMARKS, help="folders of benchmarks/")
    parser.add_argument("--budget", action="append", help="by default 0.8")
    parser.add_argument("--keep", type=Path, help="keep the exhaustive studies here, and reuse them")
    args = parser.parse_args()
    losses = []
    print(f"{'benchmark':32} budget  space  evaluated  slower than the best")
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.benchmarks:
            for budget in args.budget or ["0.8"]:
                study = f"{Path(name).name}-{budget}"
                space, best = explore(name, budget, (args.keep or Path(scratch)) / study, "--exhaustive")
                evaluated, found = explore(name, budget, Path(scratch, "search", study))
                losses.append(found / best - 1)
                print(f"{name:32} {budget:>6} {space:6} {evaluated:10} {losses[-1]:21.2%}", flush=True)
    print(f"the worst is {max(losses):.2%} slower (at most 2%)")


if __name__ == "__main__":
    main()
