"""Holds the manual to the product: manual_test.py FSIM."""
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FSIM = sys.argv.pop(1)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def diagnostics():
    return re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "docs/diagnostics.md").read_text(), re.MULTILINE)


def libraries():
    """By folder, those that docs/architecture.md lets it use."""
    rows = re.findall(r"^\| `([a-z/-]+)/` \|.*\| ?(.*) ?\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return {folder: uses for folder, uses in rows}


def code_of(folder):
    return [path for path in (ROOT / folder).rglob("*") if path.suffix in (".cpp", ".h") and "include" not in path.parts]


class Manual(unittest.TestCase):
    def assert_shows(self, shown, printed):
        for line in shown.splitlines():
            self.assertIn(line, [*printed.splitlines(), "...", ""])

    def follow(self, page, folder):
        """A block that opens with a file's name in a comment is that file, or after `%` a part of it."""
        for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
            if named := re.match(r"(//|#|%) (\S+\.\w+)\n", block):
                if named[1] == "%":
                    self.assert_shows(block[named.end():], (folder / named[2]).read_text())
                else:
                    (folder / named[2]).write_text(block)
            steps = re.findall(r"^(?:\$ )?(?:build/bin/)?fsim (.*)\n((?:[^$\n].*\n|\n)*)" if kind == "console" else r"^fsim (.*)()", block, re.MULTILINE)
            for command, shown in steps if kind in ("sh", "console") else ():
                words = shlex.split(command, comments=True)
                # The viewer's own tests open its window.
                if words[0] == "view":
                    self.assertTrue(all((folder / name).exists() for name in words[1:]), command)
                    continue
                done = subprocess.run([FSIM, *words], cwd=folder, capture_output=True, text=True, timeout=900)
                self.assertEqual((done.returncode, re.findall(r".*(?:warning|error): .*", done.stderr)), (0, []), command)
                self.assert_shows(shown, done.stdout)

    def test_its_commands_run_and_print_what_it_shows(self):
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                for name in ("benchmarks", "tests"):
                    Path(folder, name).symlink_to(ROOT / name)
                self.follow(page, Path(folder))

    def test_its_links_lead_somewhere_and_the_readme_lists_every_page(self):
        for page in PAGES:
            self.assertTrue(page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text(), page.name)
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], page.name)

    def test_it_lists_exactly_the_diagnostics_that_exist(self):
        code = "".join(path.read_text() for folder in libraries() if "/" not in folder for path in code_of(folder))
        ids = re.findall(r'(?:ExitCode::\w+,|warnings_?\.add(?:_once)?\(|\bwarn\(|\bfail\(|\bid =)\s*"([a-z-]+)"', code)
        ids += re.findall(r'"([a-z-]+)",\s*Severity::', code) + re.findall(r'\bfail\(cudaError[^;]*,\s*"([a-z]+-[a-z-]+)"\);', code)
        self.assertEqual(set(ids), set(diagnostics()))

    def test_every_diagnostic_has_a_test(self):
        tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("*") if path.name.endswith(("_test.cpp", "_test.py")))
        self.assertEqual([one for one in diagnostics() if not re.search(rf"\[{one}\\?\]", tests)], [])

    def test_the_folders_use_each_other_as_the_architecture_says(self):
        allowed = libraries()
        for top in (folder for folder in allowed if "/" not in folder and allowed[folder].strip() != "all"):
            for path in code_of(top):
                uses = [top, *re.findall(r"`([a-z/]+)`", allowed[top] + allowed.get(str(path.parent.relative_to(ROOT)), ""))]
                for header in re.findall(r'^#include "(.*/.*)"', path.read_text(), re.MULTILINE):
                    self.assertTrue(any(header.startswith(folder + "/") for folder in uses), f"{path} includes {header}")


unittest.main()
