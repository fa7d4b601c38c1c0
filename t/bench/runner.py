"""Run a pipeline, and say what it cost."""

import hashlib
import itertools
import os
import shlex
import subprocess
import time
from pathlib import Path
from typing import Iterable, NamedTuple

PEER = os.environ.get("LLVM_PROFDATA", "llvm-profdata-22")
COV = os.environ.get("LLVM_COV", "llvm-cov-22")
PROGRAM = "gmock-tests"  # beside the workloads


class Failure(Exception):
    pass


class Cost(NamedTuple):
    wall: float
    cpu: float
    memory: int


def best(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(min, zip(*costs)))


def in_turn(costs: Iterable[Cost]) -> Cost:
    wall, cpu, memory = zip(*costs)
    return Cost(sum(wall), sum(cpu), max(memory))


def build_peak(directory: Path) -> Path:
    peak = directory / "peak"
    subprocess.run([*shlex.split(os.environ.get("CC", "cc")), "-o", peak,
                    Path(__file__).with_name("peak.c")], check=True)
    return peak


class Runner:
    """Runs pipelines on one workload, and keeps the last output of each in `scratch`.

    A pipeline has the shell's quotes, `|`, `&&` and a final `> OUT`. These words are replaced:
    PEER, COV, PROGRAM, DIR, FILES, FIRST, SECOND and BOTH (of the files), TWICE (DIR with a weight
    of 2), TMP, OUT, and any others added to `words`.
    """

    def __init__(self, directory: Path, scratch: Path, peak: Path) -> None:
        self.directory = directory
        self.scratch = scratch
        self.peak = peak
        files = sorted(directory.iterdir())
        self.words = {"PEER": [Path(PEER)], "DIR": [directory], "FILES": files, "FIRST": files[:1],
                      "SECOND": files[1:2], "BOTH": files[:2], "TWICE": [Path(f"2,{directory}")],
                      "COV": [Path(COV)], "PROGRAM": [directory.with_name(PROGRAM)],
                      "TMP": [scratch / "tmp"]}

    def make_input(self, word: str, pipeline: str) -> None:
        self.run(pipeline)
        self.words[word] = [self.output(pipeline).rename(self.scratch / word)]

    def output(self, pipeline: str) -> Path:
        return self.scratch / hashlib.md5(pipeline.encode()).hexdigest()

    def stages(self, commands: str, out: Path) -> list[list[str]]:
        words = {**self.words, "OUT": [out]}
        return [[str(arg) for word in stage for arg in words.get(word, [word])]
                for is_bar, stage in itertools.groupby(shlex.split(commands), "|".__eq__)
                if not is_bar]

    def run(self, pipeline: str) -> Cost:
        out = self.output(pipeline)
        out.unlink(missing_ok=True)
        return in_turn(self.run_step(step, out) for step in pipeline.split(" && "))

    def run_sample(self, pipeline: str, size: int) -> Cost:
        """Estimate the cost of running it with each file as EACH, from `size` of them."""
        files = self.words["FILES"]
        costs = []
        for file in self.sample(size):
            self.words["EACH"] = [file]
            costs.append(self.run(pipeline))
            self.output(pipeline).rename(self.output(pipeline + file.name))
        wall, cpu, memory = in_turn(costs)
        return Cost(wall * len(files) / len(costs), cpu * len(files) / len(costs), memory)

    def sample(self, size: int) -> list[Path]:
        files = self.words["FILES"]
        return files[::max(1, len(files) // size)][:size]

    def run_step(self, pipeline: str, out: Path) -> Cost:
        commands = pipeline.removesuffix(" > OUT")
        stages = self.stages(commands, out)
        peaks = [self.scratch / f"peak{i}" for i in range(len(stages))]

        children: list[subprocess.Popen[bytes]] = []
        source = None
        with open(os.devnull if commands == pipeline else out, "wb") as sink:
            start = time.perf_counter()
            for stage, peak in zip(stages, peaks):
                child = subprocess.Popen([self.peak, peak, *stage],
                                         stdin=source or subprocess.DEVNULL,
                                         stdout=sink if stage is stages[-1] else subprocess.PIPE)
                if source:
                    source.close()
                children.append(child)
                source = child.stdout
        cpu = 0.0
        for child in children:
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            cpu += usage.ru_utime + usage.ru_stime
        wall = time.perf_counter() - start

        if any(child.returncode for child in children):
            raise Failure(f"{pipeline}: failed on {self.directory}")
        return Cost(wall, cpu, sum(int(peak.read_text()) for peak in peaks))
