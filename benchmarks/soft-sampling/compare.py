"""Prints how far the sampled times of soft cores are from the exact ones: compare.py FSIM."""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def software_cycles(fsim: str, *options: str) -> dict[tuple[str, int, int, int], int]:
    """By kernel, cores, cache size and banks."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([fsim, "codesign", HERE / "main.cu", "--config", HERE / "config.yaml", "--quiet", "--out", folder, *options], check=True)
        lines = [json.loads(line) for line in (Path(folder) / "kernels.jsonl").read_text().splitlines()]
    return {(line["kernel"], chosen["codesign.cores"], chosen["codesign.cache_kb"], chosen["codesign.banks"]): line["cycles"]
            for line in lines for chosen in [line["settings"]] if chosen}


def main() -> None:
    sampled = software_cycles(sys.argv[1])
    print("kernel       cores  cache KB  banks  exact cycles   error")
    for key, exact in software_cycles(sys.argv[1], "--exact").items():
        print("{:12} {:5} {:9} {:6} {:13,} {:+7.1%}".format(*key, exact, sampled[key] / exact - 1))


if __name__ == "__main__":
    main()
