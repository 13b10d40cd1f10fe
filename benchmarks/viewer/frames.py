#!/usr/bin/env python3
"""Times the viewer's first picture and its frames, on real traces of 1 and 10 million events.

    benchmarks/viewer/frames.py [FOLDER]

The traces take 600 MB, and are kept in FOLDER if one is named. The window is offscreen unless QT_QPA_PLATFORM is set.
"""
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Of the matrices, in tiles.
SIZES = (22, 48)
# Cycles in view, at which both traces have more events than pixels.
DENSE = (250_000, 2_700_000)
TURNS = 3
FIRST_PICTURE_MS = 2000
FRAME_MS = 16


def make_trace(folder: Path, tiles: int) -> Path:
    trace = folder / f"matmul-{tiles}.fsim"
    matmul = ROOT / "benchmarks" / "matmul"
    settings = ["design.cores=4", f"launch.grid=[{tiles}, {tiles}]", f"args.n={16 * tiles}", "limits.trace_events=20000000",
                *(f"args.{name}.count={(16 * tiles)**2}" for name in "ABC")]
    if not trace.exists():
        subprocess.run([ROOT / "build/bin/fsim", "run", matmul / "kernel.cu", "--config", matmul / "config.yaml", "--exact",
                        "--trace", trace, *(f"--set={setting}" for setting in settings)], check=True, stdout=subprocess.DEVNULL)
    return trace


def take_turn(trace: Path) -> list[dict[str, float | str]]:
    output = subprocess.check_output([ROOT / "build/bin/fsim-view-frames", trace],
                                     env={"QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "default.warning=false", **os.environ})
    return [json.loads(line) for line in output.splitlines()]


def figures(turns: list[list[dict[str, float | str]]], clock: str) -> dict[str, float]:
    """The turns take the same steps, and each step counts with its median."""
    times: dict[str, list[float]] = defaultdict(list)
    for same in zip(*turns):
        what, time = str(same[0]["what"]), statistics.median(float(step[clock]) for step in same)
        times[what].append(time)
        if what == "frame" and DENSE[0] <= float(same[0]["cycles"]) <= DENSE[1]:
            times["dense"].append(time)
    return {"first picture": times["first picture"][0], "median frame": statistics.median(times["frame"]),
            "median frame, equal dense views": statistics.median(times["dense"]),
            "slowest frame": max(times["frame"]), "slowest heat map": max(times["heat map"])}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if len(sys.argv) > 1 else scratch)
        folder.mkdir(parents=True, exist_ok=True)
        traces = [make_trace(folder, tiles) for tiles in SIZES]
        turns = [[take_turn(trace) for trace in traces] for _ in range(TURNS)]
        for trace, own in zip(traces, zip(*turns)):
            events = sqlite3.connect(trace).execute("SELECT events FROM run").fetchone()[0]
            print(f"{events:,} events, {len(own[0])} steps".ljust(36) + "wall ms    CPU ms")
            wall, cpu = figures(list(own), "wall"), figures(list(own), "cpu")
            for name in wall:
                print(f"  {name:32} {wall[name]:8.1f}  {cpu[name]:8.1f}")
    print(f"targets: the first picture within {FIRST_PICTURE_MS} ms, and every frame under {FRAME_MS} ms")


if __name__ == "__main__":
    main()
