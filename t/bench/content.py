"""What a result holds, for comparing two whose bytes may rightly differ."""

import hashlib
import itertools
import re
import subprocess
from pathlib import Path
from typing import Iterable

from runner import PEER, Failure


def text_digest(text: Iterable[bytes]) -> bytes:
    """A digest of LLVM's text for counters, but for the order within value sites."""
    digest = hashlib.md5()
    # A site's values are adjacent VALUE:COUNT lines.
    for is_value, lines in itertools.groupby(
            text, lambda line: b":" in line and not line.startswith(b"#")):
        digest.update(b"".join(sorted(lines) if is_value else lines))
    return digest.digest()


def counter_text(path: Path) -> bytes:
    with open(path, "rb") as file:
        return text_digest(file)


def counters(path: Path) -> bytes:
    """All that the peer reads in an indexed file."""
    summary = subprocess.check_output(
        [PEER, "show", "--detailed-summary", "--binary-ids", "--profile-version", path])
    with subprocess.Popen([PEER, "merge", "--text", path, "-o", "-"],
                          stdout=subprocess.PIPE) as peer:
        digest = text_digest(peer.stdout or ())
    if peer.returncode:
        raise Failure(f"{PEER} cannot read {path}")
    return summary + digest


def samples(path: Path) -> bytes:
    text = subprocess.check_output([PEER, "merge", "--sample", "--text", path])
    return hashlib.md5(text).digest()


def lcov_counts(path: Path) -> set[tuple[bytes, ...]]:
    """The lines and functions that ran: the source file, the line or name, and the count."""
    counts: set[tuple[bytes, ...]] = set()
    source = b""
    for line in path.read_bytes().splitlines():
        tag, _, rest = line.partition(b":")
        left, _, right = rest.partition(b",")
        if tag == b"SF":
            source = rest
        elif tag in (b"DA", b"FNDA"):
            counts.add((source, left, right) if tag == b"DA" else (source, right, left))
    return {count for count in counts if count[2] != b"0"}


def row_counts(path: Path, inputs: list[Path]) -> list[set[tuple[bytes, ...]]]:
    """The same for each of `inputs`, from the rows of prof-cover --each."""
    counts: dict[bytes, set[tuple[bytes, ...]]] = {bytes(name): set() for name in inputs}
    with open(path, "rb") as file:
        for row in file:
            source, kind, line, _, count, *name, run = row[:-1].split(b"\t")
            if run in counts and kind != b"branch":
                counts[run].add((source, name[0] if kind == b"func" else line, count))
    return list(counts.values())


def heap(path: Path) -> list[int]:
    """The sites of each function as the peer lists them, in no order and without repeated calls."""
    with open(path, "rb") as file:
        listing = file.read() if file.peek().startswith(b"---") else subprocess.check_output(
            [PEER, "show", "--memory", path])
    sites = []
    for record in listing.removesuffix(b"...\n").split(b"  - GUID:")[1:]:
        allocations, _, calls = record.partition(b"    CallSites:\n")
        function, *contexts = allocations.split(b"      - Callstack:\n")
        sites += [hash((function.split()[0], site))
                  for site in [*contexts, *set(calls.split(b"      - Frames:\n")[1:])]]
    return sorted(sites)


def found(pattern: str, path: Path) -> list[str]:
    matches = re.findall(pattern, path.read_text(errors="replace"), re.MULTILINE)
    if not matches:
        raise Failure(f"{path}: nothing matches {pattern}")
    return matches


def similarity(path: Path) -> str:
    """The figure for the whole profile, from prof-diff or from overlap."""
    return found(r"(?:^similarity\t|Edge profile overlap: |profile similarity: )([0-9.]+)%",
                 path)[0]


def top_counts(path: Path) -> list[str]:
    """From prof-top or from show --topn, which may order equal counts differently."""
    return found(r"(?:^|, max count = )([0-9]+)(?:\t|$)", path)
