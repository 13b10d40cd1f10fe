"""Runs fsim sweep --slurm on a one-node Slurm of its own, which listens only on the loopback: slurm_test.py FSIM."""
import getpass
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FSIM = sys.argv.pop(1)
SWEEP = [FSIM, "sweep", "benchmarks/matmul/kernel.cu", "--config", "benchmarks/matmul/config.yaml",
         "--set", "sweep={design.unroll: [1, 2, 4], design.cores: [1, 2]}"]

CONFIG = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller}
SlurmdPort={node}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog={folder}/prolog
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=localhost Default=YES State=UP
"""
# Each start of a shard is noted, and the first start of shard 2 fails.
PROLOG = """#!/bin/sh
echo "$SLURM_ARRAY_TASK_ID" >> {folder}/starts
[ "$SLURM_ARRAY_TASK_ID" != 2 ] || [ "$(grep -c 2 {folder}/starts)" != 1 ]
"""


def free_ports():
    with socket.socket() as first, socket.socket() as second:
        for one in (first, second):
            one.bind(("127.0.0.1", 0))
        return first.getsockname()[1], second.getsockname()[1]


class Slurm(unittest.TestCase):
    def start(self, *command):
        daemon = subprocess.Popen(command, env=self.environment, stdout=self.log, stderr=self.log)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.kill)

    def wait_until(self, ready):
        for _ in range(600):
            if ready():
                return
            time.sleep(0.1)
        self.fail((self.folder / "log").read_text())

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.log = self.enterContext((self.folder / "log").open("w"))
        controller, node = free_ports()
        (self.folder / "slurm.conf").write_text(CONFIG.format(folder=self.folder, user=getpass.getuser(), controller=controller, node=node))
        for name, content in (("prolog", PROLOG.format(folder=self.folder).encode()), ("munge.key", os.urandom(64))):
            (self.folder / name).write_bytes(content)
            (self.folder / name).chmod(0o700)
        self.environment = {**os.environ, "SLURM_CONF": str(self.folder / "slurm.conf"), "PATH": os.environ["PATH"] + ":/usr/sbin"}
        self.start("munged", "--foreground", "--force", f"--socket={self.folder}/munge.socket",
                   *(f"--{kind}-file={self.folder}/munge.{kind}" for kind in ("key", "pid", "seed")))
        self.wait_until((self.folder / "munge.socket").exists)
        self.start("slurmctld", "-D")
        self.start("slurmd", "-D", "-N", "localhost")
        self.wait_until(lambda: "idle" in self.run_in_root("sinfo", "--noheader", "--format=%t").stdout.split())

    def run_in_root(self, *command):
        return subprocess.run(command, cwd=ROOT, env=self.environment, capture_output=True, text=True, timeout=300)

    def test_shards_are_merged_and_one_that_fails_is_run_again(self):
        local, cluster = self.folder / "local", self.folder / "it's 100% done"
        self.run_in_root(*SWEEP, "--out", local).check_returncode()
        done = self.run_in_root(*SWEEP, "--out", cluster, "--slurm", "--shards", "3")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(sorted((self.folder / "starts").read_text().split()), ["1", "2", "2", "3"])
        for name in ("points.jsonl", "points.csv", "study.json"):
            self.assertEqual((cluster / name).read_text(), (local / name).read_text())

        refused = self.run_in_root(*SWEEP, "--out", self.folder / "refused", "--slurm", "--sbatch=--partition=none")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("[slurm]", refused.stderr)


unittest.main()
