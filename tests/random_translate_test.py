#!/usr/bin/env python3
"""Generated CUDA kernels with barriers, divergent loops and guards make the round trip of fsim translate.

    random_translate_test.py FSIM [FIRST_SEED LAST_SEED] [--keep DIR]

The kernels have no races. The expected outputs are those of fsim's lockstep execution, which shares no code with the
printer; g++ and fsim's HLS input must both reach them from the emitted code, and the second must find no false promise in
its pragmas.
"""
import argparse
import random
import statistics
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "benchmarks"))
from translate import GOAL, round_trip, summarise  # noqa: E402

SMALL_BLOCKS = [(32, 1), (48, 1), (16, 4), (8, 6), (20, 3)]
LARGE_BLOCKS = [(256, 1), (512, 1), (32, 16)]
VARIABLES = ["p", "q", "r"]
ROWS = 4  # of the block's size, in each buffer, for each block


def is_large(seed):
    """Even seeds have long pipelines, whose cycles are compared. Odd ones have the awkward designs."""
    return seed % 2 == 0


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_large = is_large(seed)
        self.block = self.random.choice(LARGE_BLOCKS if self.is_large else SMALL_BLOCKS)
        self.threads = self.block[0] * self.block[1]
        self.counters = []
        self.loops = 0

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def small(self, low=1, high=7):
        return self.random.randint(low, high)

    def row(self):
        return f"({self.pick(*self.counters, self.small(0, 3))} % {ROWS})"

    def atom(self):
        return self.pick(
            *VARIABLES, *VARIABLES, *self.counters, "t", "m", f"{self.small()}u",
            lambda: f"in[base + {self.row()} * T + t + {self.small(0, 3)}]",
            lambda: f"{'table' if self.is_large else 'in'}[{self.pick(*VARIABLES)} % n]",
            lambda: self.pick("in[blockIdx.x]", "in[base + threadIdx.x]", "in[base + t / 4 * 7 + t % 4]", "bytes[base + t]"),
            lambda: f"seen[{self.pick('t', 'T - 1 - t', '(t + 1) % T', '0', 'p % T')}]",
            lambda: f"own[{self.pick('0', '1', 'q % 2')}]")

    def value(self, depth=2):
        if depth == 0:
            return self.atom()
        left, right = self.value(depth - 1), self.atom()
        return self.pick(left, f"({left} {self.pick('+', '+', '-', '*', '^', '|')} {right})", f"({left} >> {self.small()})",
                         f"({left} % {self.small(2)})", f"(unsigned)((int){left} / {self.small(2)})",
                         f"min((unsigned){left}, (unsigned){right})")

    def uniform_condition(self):
        return self.pick("blockIdx.x % 2 == 0", f"m > {self.small()}", "in[blockIdx.x + 1] % 2 == 0",
                         *[f"{counter} == {self.small(0, 3)}" for counter in self.counters if counter[0] == "u"])

    def condition(self):
        simple = lambda: self.pick(
            f"t < {self.small(1, self.threads)}", f"(int)threadIdx.x - 2 >= {self.small(0, 4)}", "base + t < n", "t != 0",
            f"threadIdx.y < {self.small(1, 3)}", f"t % {self.small(2, 4)} == 1", f"threadIdx.x - 1 < {self.small(3, 12)}u",
            lambda: f"{self.value(1)} % 3 != 0", self.uniform_condition)
        return self.pick(simple, simple, lambda: f"{simple()} {self.pick('&&', '||')} {simple()}")

    def loop(self, head, body, prefix):
        self.loops += 1
        counter = f"{prefix}{self.loops}"
        self.counters.append(counter)
        text = self.pick("", "", "", "#pragma unroll 2\n") + f"for ({head.replace('@', counter)}) {{\n{body()}}}\n"
        self.counters.pop()
        return text

    # What a thread may do between two barriers: it reads `seen`, and writes only its own words.
    def private(self, depth, in_loop=False):
        def statement():
            variable = self.pick(*VARIABLES)
            simple = [lambda: f"{variable} {self.pick('=', '+=', '^=')} {self.value()};\n"] * 3 + [
                lambda: f"out[base + {self.row()} * T + t] {self.pick('=', '=', '+=')} {self.pick(variable, self.value)};\n",
                lambda: f"made[t] = {self.value(1)};\n",
                lambda: self.pick("{ unsigned old = p; p = q; q = old; }\n", f"own[r % 2] = {self.value(1)};\n")]
            if in_loop:
                simple.append(lambda: f"if ({self.condition()}) {self.pick('break', 'break', 'continue')};\n")
            if depth == 0:
                return self.pick(*simple)
            inner = lambda looping: self.private(depth - 1, looping)
            head = self.pick(f"int @ = 0; @ < {self.small(2, 5)}; ++@", "int @ = 0; @ < m; ++@", f"int @ = 0; @ < t % {self.small(2, 5)}; ++@",
                             "int @ = t; @ < 2 * T + m; @ += T", "unsigned @ = in[base + t] % 16; @ != 0; @ /= 2",
                             "int @ = 0; @ < seen[1] % 4; ++@")
            return self.pick(*simple, *[lambda: self.loop(head, lambda: inner(True), "i")] * 2,
                             lambda: f"if ({self.condition()}) {{\n{inner(in_loop)}}}\n",
                             lambda: f"if ({self.condition()}) {{\n{inner(in_loop)}}} else {{\n{inner(in_loop)}}}\n")

        return "".join(statement() for _ in range(self.small(1, 3)))

    def exchange(self):
        loaded = f"in[base + {self.row()} * T + t]"
        source = self.pick("seen[t] = made[t];", f"seen[t] = {loaded};", f"if ({self.plain_guard()}) seen[t] = {loaded};",
                           f"seen[t] = {self.plain_guard()} ? {loaded} : 0;",
                           f"if ({self.plain_guard()}) seen[t] = {loaded}; else seen[t] = 9;")
        return f"__syncthreads();\n{source}\n__syncthreads();\n"

    def plain_guard(self):
        return self.pick("base + t < n", "t >= 3", "threadIdx.x < 5", "t % 2 == 0")

    def collective(self, depth, in_loop=False):
        def statement():
            choices = [lambda: self.private(2), lambda: self.exchange() + self.private(1)]
            if in_loop:
                choices.append(lambda: f"if ({self.uniform_condition()}) break;\n")
            if depth > 0:
                body = lambda looping: self.exchange() + self.collective(depth - 1, looping)
                choices += [lambda: self.loop(f"int @ = 0; @ < {self.pick('m', self.small(2, 4))}; ++@", lambda: body(True), "u"),
                            lambda: f"if ({self.uniform_condition()}) {{\n{body(in_loop)}}}\n"]
            return self.pick(*choices)

        return "".join(statement() for _ in range(self.small(1, 3)))

    def kernel(self):
        return f"""#define T {self.threads}
__global__ void generated(const unsigned* in, const unsigned* table, const unsigned char* bytes,
                          unsigned* out, unsigned* last, int n, int m) {{
__shared__ unsigned seen[T], made[T];
const int t = threadIdx.y * blockDim.x + threadIdx.x, base = blockIdx.x * {ROWS} * T;
unsigned p = t, q = 0, r = blockIdx.x, own[2] = {{1, 2}};
seen[t] = in[base + t];
made[t] = 0;
__syncthreads();
{self.collective(2)}{self.pick('', lambda: f'if ({self.condition()}) return;')}
{self.private(1)}last[blockIdx.x * T + t] = p + 3 * q + 5 * r + made[t] + own[0];
}}
"""

    def config(self):
        words = 5 * ROWS * self.threads
        return f"""device: {self.pick('zcu102', 'zcu102', 'xc7z020clg400-1')}
launch: {{grid: 5, block: [{self.block[0]}, {self.block[1]}]}}
args:
  in: {{count: {2 * words}}}
  table: {{count: {words}}}
  bytes: {{count: {words}}}
  out: {{count: {words}}}
  last: {{count: {words}}}
  n: {words - ROWS * self.threads + self.small(1, 30)}
  m: {self.small(2, 5)}
design:
  cores: {self.pick(1, 1, 2)}
  unroll: {self.pick(1, 2) if self.is_large else self.pick(1, 2, 3, 4, 7)}
  partition: {self.pick(1, 2, 4)}
  pipeline: '{'threads' if self.is_large else self.pick('threads', 'inner', 'off')}'
  ping_pong: {'false' if self.is_large else self.pick('false', 'true', 'true')}
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsim")
    parser.add_argument("seeds", nargs="*", type=int, default=[1, 10])
    parser.add_argument("--keep", type=Path)
    asked = parser.parse_args()
    trips = []
    seeds = range(asked.seeds[0], asked.seeds[-1] + 1)
    for seed in seeds:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (asked.keep or Path(scratch)) / str(seed)
            folder.mkdir(parents=True, exist_ok=True)
            generator = Generator(seed)
            (folder / "kernel.cu").write_text(generator.kernel())
            (folder / "config.yaml").write_text(generator.config())
            [trip] = round_trip(asked.fsim, f"seed {seed}", [folder / "kernel.cu", "--config", folder / "config.yaml"],
                                folder / "project")
            trips.append(trip)
            print(trip.name, trip.fault or trip.refusal or f"{trip.predicted} {trip.emitted} {trip.error:+.1%}", *trip.warnings, flush=True)
    summarise("Generated kernels", trips)
    if any(trip.emitted == 0 or trip.warnings - {"setting-unused"} for trip in trips):
        return 1
    errors = [abs(trip.error) for seed, trip in zip(seeds, trips) if is_large(seed)]
    summarise("With long pipelines", [trip for seed, trip in zip(seeds, trips) if is_large(seed)])
    return 1 if len(errors) >= 5 and statistics.median(errors) > GOAL else 0


if __name__ == "__main__":
    sys.exit(main())
