#!/usr/bin/env python3
"""Predicts the bandwidths of measured.csv and contended.csv, and prints the error for each board and kind of test.

    benchmarks/bandwidth/bandwidth.py FSIM [--verbose] [--check]

--check runs only the groups that were fitted, and fails if a mean error is above its bound.
"""
import argparse
import csv
import json
import os
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent
BOUNDS = {"u200, 16384 KiB": 0.10, "zcu102, four ports": 0.25}

Row = dict[str, str]


def group_of(row: Row) -> str:
    return f"{row['board']}, {row['buffer_kib']} KiB" if "board" in row else "zcu102, four ports"


def simulate(command: list[str], settings: dict[str, str]) -> float:
    command = command + [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    report = json.loads(subprocess.run([*command, "--json", "-"], check=True, stdout=subprocess.PIPE).stdout)
    moved = sum(port["read_bytes"] + port["written_bytes"] for port in report["kernels"][0]["ports"])
    return float(moved / report["seconds"])


def predict_four_ports(fsim: str, row: Row) -> float:
    settings = {"device": "zcu102", "clock_mhz": "300", "design.port": "{burst: 64, outstanding: 48}"}
    settings |= {f"args.{way}{port}.count": str(2**23) for way in ("in", "out") for port in range(4)}
    pitch = int(row["burst"]) + int(row["gap_bytes"]) // 16
    return simulate([fsim, "run", str(HERE / "contended.cpp"), "--timing-only", f"-DBEATS={row['burst']}", f"-DPITCH={pitch}",
                     f"-DWRITES={int(row['direction'] == 'both')}"], settings)


def predict(fsim: str, row: Row) -> float:
    if "board" not in row:
        return predict_four_ports(fsim, row)
    size = int(row["buffer_kib"]) * 1024
    beats = size * 8 // int(row["bits"])
    settings = {
        "device": row["board"],
        "clock_mhz": row["mhz"],
        "args": f"{{beats: {beats}, buffer: {{count: {beats}, fill: zeros}}, digest: {{count: 1}}}}",
        "design.port": f"{{bits: {row['bits']}, burst: {row['burst']}, outstanding: {row['outstanding']}}}",
    }
    command = [fsim, "run", str(HERE / "kernel.cpp"), f"-DBITS={row['bits']}", f"-DWRITES={int(row['direction'] == 'write')}"]
    return simulate(command, settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fsim")
    parser.add_argument("--verbose", action="store_true", help="print every row")
    parser.add_argument("--check", action="store_true")
    args = parser.parse_args()
    rows = [row for name in ("measured.csv", "contended.csv")
            for row in csv.DictReader(line for line in (HERE / name).read_text().splitlines() if line[0] != "#")
            if not args.check or group_of(row) in BOUNDS]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        predicted = list(pool.map(lambda row: predict(args.fsim, row), rows))
    errors: dict[str, list[float]] = {}
    for row, figure in zip(rows, predicted):
        error = figure / float(row["bytes_per_second"]) - 1
        errors.setdefault(group_of(row), []).append(abs(error))
        if args.verbose:
            print(*row.values(), f"fsim {figure:.0f} {error:+.1%}")
    for name, group in errors.items():
        print(f"{name}: {len(group)} rows, mean error {statistics.mean(group):.1%}, worst {max(group):.1%}")
        if args.check and statistics.mean(group) > BOUNDS[name]:
            raise SystemExit(f"the mean error is above {BOUNDS[name]:.0%}")


if __name__ == "__main__":
    main()
