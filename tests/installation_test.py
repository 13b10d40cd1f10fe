"""Tests of what `cmake --install` gives: installation_test.py BUILD_FOLDER."""
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv.pop(1))
MATMUL = ["run", "kernel.cu", "--config", "config.yaml", "--json", "-"]


class Loader(yaml.SafeLoader):
    """As editors do, it reads YAML 1.2, in which `off` is a word."""


Loader.add_constructor("tag:yaml.org,2002:bool", lambda _, node: {"true": True, "false": False}.get(node.value, node.value))


def keys_of(schema):
    if isinstance(schema, list):
        return {key for item in schema for key in keys_of(item)}
    return {*schema.get("properties", ()), *keys_of(list(schema.values()))} if isinstance(schema, dict) else set()


class Installation(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", cls.folder / "first"], check=True, stdout=subprocess.DEVNULL)
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved here")
        (cls.folder / "fsim").symlink_to(cls.prefix / "bin/fsim")
        shutil.copytree(ROOT / "benchmarks/matmul", cls.folder, dirs_exist_ok=True)
        cls.schema = json.loads((cls.prefix / "share/fsim/configs/config.schema.json").read_text())

    def fsim(self, *arguments, program="./fsim"):
        return subprocess.run([program, *arguments], cwd=self.folder, capture_output=True, text=True, timeout=120)

    def complete(self, *words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _fsim "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        return self.fsim("-c", script, self.prefix / "share/bash-completion/completions/fsim", "./fsim", *words, program="bash").stdout.split()

    def test_it_predicts_the_same_from_a_prefix_that_has_moved(self):
        installed = self.fsim(*MATMUL)
        self.assertEqual((installed.returncode, installed.stdout), (0, self.fsim(*MATMUL, program=BUILD / "bin/fsim").stdout))

    def test_it_takes_its_headers_and_data_from_its_prefix_alone(self):
        self.assertEqual([path for path in self.prefix.rglob("*") if path.is_symlink()], [])
        for name in ("include/fsim_cuda.h", "configs/tools.yaml"):
            hidden = (self.prefix / "share/fsim" / name).rename(self.folder / "hidden")
            failed = self.fsim(*MATMUL)
            hidden.rename(self.prefix / "share/fsim" / name)
            self.assertIn(Path(name).name, failed.stderr)

    def test_damaged_data_is_reported_at_its_line(self):
        chips = self.prefix / "share/fsim/configs/chips.csv"
        whole = chips.read_text()
        self.addCleanup(chips.write_text, whole)
        chips.write_text(whole + "xc0,1\n")
        self.assertRegex(self.fsim("devices").stderr, rf"chips.csv:{len(whole.splitlines()) + 1}: .*\[device-data\]")

    def test_the_help_of_every_command_has_an_example(self):
        self.assertRegex(self.fsim("--version").stdout, r"^fsim \d+\.\d+\.\d+\n$")
        commands = self.complete("")
        self.assertEqual(set(commands), set(re.findall(r"^fsim (\w+)", (ROOT / "docs/usage.md").read_text(), re.MULTILINE)))
        for command in commands:
            self.assertIn(f"Example: fsim {command}", self.fsim(command, "--help").stdout)

    def test_bash_completes_options_and_boards(self):
        self.assertEqual(self.complete("--v"), ["--version"])
        self.assertEqual(self.complete("sweep", "kernel.cu", "--sh"), ["--shard", "--shards"])
        self.assertEqual(self.complete("run", "--set", "device", "=", "zcu"), ["zcu102", "zcu104"])
        self.assertEqual(self.complete("run", "main.cu", "--", "--"), [])

    def test_the_schema_accepts_every_example_and_rejects_mistakes(self):
        validator = jsonschema.Draft7Validator(self.schema)
        validator.check_schema(self.schema)
        for path in (ROOT / "benchmarks").rglob("*.yaml"):
            self.assertEqual([error.message for error in validator.iter_errors(yaml.load(path.read_text(), Loader))], [], path)
        for mistake in ("desing: {}", "design: {cores: 0}", "design: {kernels: {k: {unrol: 2}}}", "memory: fast", "launch: {grid: [1, 1, 1, 1]}"):
            self.assertFalse(validator.is_valid(yaml.load(mistake, Loader)), mistake)

    def test_the_schema_has_the_keys_that_fsim_reads(self):
        code = "".join(path.read_text() for path in (ROOT / "cli").glob("*.cpp") if path.name != "devices.cpp")
        lists = re.findall(r'(?:allow_only\(|[kK]eys =|keys \+)((?:\s*"[^"]*")+)', code)
        self.assertEqual(keys_of(self.schema), {key for text in lists for key in text.replace('"', "").split()})


unittest.main()
