"""What is measured: the pipelines, their peers and their workloads."""

import os
from pathlib import Path
from typing import Callable, NamedTuple, Optional

import content

NPROC = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Comparison(NamedTuple):
    """Pipelines that do one job, written as Runner takes them."""

    peers: list[str]             # the first gives the expected result and the memory to compare
    forms: list[str]             # ours, which must all write the same bytes
    as_peer: str = ""            # ours in the peer's format, if RESULT, what they wrote, is not
    judge: Optional[Callable[[Path], object]] = None  # of results whose bytes differ
    inputs: dict[str, str] = {}  # more words to replace, and the pipelines that make their files
    reads: str = "FILES"         # the word for what the forms read
    rounds: int = 1              # multiplies BENCH_RUNS
    job: str = ""                # for the title, if it is not a merge
    sample: int = 0              # the peer takes EACH file alone, and is timed on this many
    is_linear: bool = False      # check that the first form's time is, in the files of DIR
    expected: str = ""           # gives the expected result, if the first peer does another job
    finds_serial: bool = False   # report the share of the first form that one of two threads did


DIRECT = "prof-encode -o OUT DIR"

MERGE = Comparison(
    peers=[f"PEER merge -j {jobs} -o OUT DIR" for jobs in sorted({1, NPROC})],
    forms=[DIRECT,
           "prof-merge DIR | prof-encode -o OUT",
           "prof-decode DIR | prof-merge | prof-encode -o OUT"],
    as_peer="prof-encode --llvm 22 -o OUT DIR",
    judge=content.counters)

DIRECT_MERGE = MERGE._replace(peers=MERGE.peers[:1], forms=[DIRECT])

SAMPLE_MERGE = MERGE._replace(peers=["PEER merge --sample --extbinary -o OUT FILES"],
                              judge=content.samples)

SMALL = Comparison(
    job="one profile",
    reads="FIRST",
    rounds=20,
    peers=["PEER merge -j 1 -o OUT FIRST"],
    forms=["prof-encode -o OUT FIRST"],
    as_peer="prof-encode --llvm 22 -o OUT FIRST",
    judge=content.counters)

DECODE = Comparison(
    job="decoding the sum",
    inputs={"SUM": "prof-encode --llvm 22 -o OUT DIR"},
    reads="SUM",
    peers=["PEER merge -j 1 --text -o OUT SUM"],
    forms=["prof-decode -o OUT SUM"],
    # LLVM's text has no build ids.
    as_peer="grep -v ^-.buildid RESULT | prof-encode --llvm 22 --format proftext -o OUT",
    judge=content.counter_text)

HEAP_DECODE = Comparison(
    job="decoding",
    peers=["PEER show --memory -o OUT FILES"],
    forms=["prof-decode -o OUT FILES"],
    as_peer="prof-encode -o OUT RESULT",
    judge=content.heap)

HEAP_ENCODE = Comparison(
    job="encoding",
    inputs={"YAML": "PEER show --memory -o OUT FILES", "LINES": "prof-decode -o OUT FILES"},
    reads="LINES",
    peers=["PEER merge -o OUT YAML"],
    forms=["prof-encode -o OUT LINES"],
    as_peer="prof-encode --llvm 22 -o OUT LINES",
    judge=content.heap)

EXPORT = "COV export -format=lcov -instr-profile {} PROGRAM > OUT"

COVER_RUNS = Comparison(
    job="runs to lcov",
    peers=[f"PEER merge -j {jobs} -o TMP DIR && {EXPORT.format('TMP')}"
           for jobs in sorted({1, NPROC})],
    forms=["prof-cover -b PROGRAM --format lcov DIR > OUT"],
    is_linear=True)

COVER_INDEXED = Comparison(
    job="their sum to lcov",
    inputs={"SUM": "prof-encode --llvm 22 -o OUT DIR"},
    reads="SUM",
    peers=[EXPORT.format("SUM")],
    forms=["prof-cover -b PROGRAM --format lcov SUM > OUT"])

COVER_EACH = Comparison(
    job="the coverage of each run",
    peers=[f"PEER merge -o TMP EACH && {EXPORT.format('TMP')}"],
    forms=["prof-cover -b PROGRAM --each DIR > OUT"],
    sample=8,
    is_linear=True)

PAIR = "FIRST SECOND"

OVERLAP = Comparison(
    job="the overlap of two",
    reads="BOTH",
    peers=[f"PEER overlap {PAIR} > OUT"],
    forms=[f"prof-data overlap {PAIR} > OUT"])

DIFF = OVERLAP._replace(job="what changed between two", forms=[f"prof-diff {PAIR} > OUT"],
                        judge=content.similarity)

SAMPLE_DIFF = DIFF._replace(peers=[f"PEER overlap --sample {PAIR} > OUT"])

TOP = Comparison(
    job="ranking the sum",
    inputs={"SUM": "prof-encode --llvm 22 -o OUT DIR"},
    reads="SUM",
    peers=["PEER show --topn 20 SUM > OUT"],
    forms=["prof-top --by max -n 20 SUM > OUT"],
    judge=content.top_counts)

# In the rest, the tools are their own peer.
THREADS = Comparison(
    job="a second thread",
    peers=["prof-encode -j 1 -o OUT DIR"],
    forms=["prof-encode -j 2 -o OUT DIR"],
    finds_serial=True)

SKIPPING = Comparison(
    job="ready to skip",
    peers=[DIRECT],
    forms=["prof-encode --damaged=skip -o OUT DIR"])

WEIGHING = Comparison(
    job="with a weight",
    peers=[DIRECT],
    forms=["prof-encode -o OUT -w TWICE"],
    expected="prof-encode -o OUT DIR DIR")

CHECK = Comparison(
    job="checking",
    peers=[DIRECT],
    forms=["prof-check DIR > OUT"],
    expected="prof-check -j 1 DIR > OUT")


def filtering(pattern: str) -> Comparison:
    # Only func lines: grep would match call targets too, and drop the build ids.
    return Comparison(
        job="filtering",
        inputs={"LINES": "prof-filter --type func -o OUT DIR"},
        reads="LINES",
        peers=[f"env LC_ALL=C grep -E '{pattern}' LINES > OUT"],
        forms=[f"prof-filter -e '{pattern}' LINES > OUT"])


# For each name, pairs of a workload and what is done with it.
MEASUREMENTS = {
    **{name: [(name, MERGE)] for name in ("suite", "mixed", "pgo", "shards", "tiny", "gmock")},
    "sample": [("sample", SAMPLE_MERGE)],
    "libgui": [("libgui", SAMPLE_MERGE), ("libgui", SAMPLE_DIFF)],
    "diff": [("shards", DIFF), ("shards", OVERLAP)],
    "top": [("pgo", TOP)],
    "threads": [(name, THREADS) for name in ("suite", "mixed", "pgo", "shards", "tiny", "sample")],
    "options": [(name, comparison) for name in ("suite", "pgo", "shards", "sample")
                for comparison in (SKIPPING, WEIGHING)],
    "check": [("suite", CHECK)],
    "heap": [("heap", HEAP_DECODE), ("heap", HEAP_ENCODE)],
    "decode": [("pgo", DECODE), ("shards", DECODE)],
    "filter": [("shards", filtering("Observer")), ("shards", filtering("^_ZN(4base|3net)"))],
    "cover": [("gmock", COVER_RUNS), ("gmock", COVER_INDEXED), ("gmock", COVER_EACH)],
    "small": [("tiny", SMALL)],
    "growth": [(f"growth-{name}", DIRECT_MERGE) for name in ("base", "files", "functions")],
}
