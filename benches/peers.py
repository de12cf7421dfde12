"""Measure gridmill beside the libraries that solve the same problems, on one core.

Each workload is one corpus from `gridmill gen`. Speeds are MB of that corpus a second,
the best of three runs in turn, and every answer of a peer must be gridmill's.

How it is fair:

- gridmill is timed as a whole process with -j1: start-up, reading, checking, parsing,
  solving and printing.
- The peers get arrays that are already parsed, in the type that they want, and the
  target's place. None of that is timed.
- But they do more than was asked, since they write a label image or a route, and they
  pay a Python call for each grid, which is most of their time on tiny grids.
- Where a peer offers several calls, each is tried on each workload and the fastest runs.
- A peer runs on as many of the corpus's first grids as it solves in about half a second.
  The second table says how many, and with which call.
- All are held to one thread, and on Linux to one and the same core.

Needs the packages in requirements.txt.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
from peer_calls import PEERS, Call, Grid, Peer
from peer_chart import draw

ROUNDS = 3
TRIAL_SECONDS = 0.05
RUN_SECONDS = 0.5
# The most that is parsed for the peers.
PARSED_BYTES, PARSED_GRIDS = 32 << 20, 100_000

WORKLOADS = {
    "count": {
        "noise, 100×100": "--pattern noise --density 0.4 --rows 100 --cols 100 --no-strict",
        "mixed sizes": "--pattern noise --no-strict",
        "tiny, up to 8×8": "--pattern noise --rows 1..8 --cols 1..8",
        "blobs, 2000×2000": "--pattern noise --density 0.4 --grain 16 --rows 2000 --cols 2000",
    },
    "path": {
        "open, 100×100": "--pattern noise --density 0.2 --rows 100 --cols 100",
        "mazes, 99×99": "--pattern maze --rows 99 --cols 99",
        "tiny, up to 8×8": "--pattern noise --rows 1..8 --cols 1..8",
    },
}


@dataclass(frozen=True)
class Sample:
    """A corpus's first grids, with the offset at which each ends, and its answer."""

    grids: list[Grid]
    ends: list[int]
    answers: list[int]


@dataclass(frozen=True)
class Row:
    """One workload's speeds in MB/s, and how each peer was run."""

    problem: str
    workload: str
    speeds: dict[str, float]
    notes: dict[str, str]


def read_grids(problem: str, corpus: Path) -> Iterator[tuple[Grid, int]]:
    """Parses gen's default layouts, and yields each grid with the offset of its end."""
    with corpus.open("rb") as file:
        while (line := file.readline()) not in (b"", b"0 0\n"):
            if problem == "count":
                rows, cols = map(int, line.split())
                text = np.frombuffer(file.read(rows * (cols + 1)), np.uint8)
                grid = text.reshape(rows, -1)[:, :cols] == ord("@")
            else:
                digits = np.frombuffer(line.translate(None, b"[],\n"), np.uint8)
                grid = digits.reshape(line.count(b"[") - 1, -1) - ord("0")
            yield grid.astype(np.uint8), file.tell()


def sample_of(problem: str, corpus: Path, answers: Path) -> Sample:
    sample = Sample([], [], [])
    with answers.open() as lines:
        for grid, end in read_grids(problem, corpus):
            sample.grids.append(grid)
            sample.ends.append(end)
            sample.answers.append(int(next(lines)))
            if end >= PARSED_BYTES or len(sample.grids) == PARSED_GRIDS:
                break
    return sample


class Entrant:
    """One call of a peer, made ready for a sample's first grids."""

    def __init__(self, call: Call, sample: Sample, grids: int) -> None:
        self.call = call
        self.inputs = [call.prepare(grid) for grid in sample.grids[:grids]]
        self.expected = sample.answers[:grids]
        self.size = sample.ends[len(self.inputs) - 1]

    def run(self) -> float:
        """Solves the grids, checks the answers, and returns the seconds taken."""
        start = time.perf_counter()
        answers = list(map(self.call.solve, self.inputs))
        seconds = time.perf_counter() - start
        for number, (theirs, ours) in enumerate(zip(answers, self.expected), start=1):
            if theirs != ours:
                sys.exit(
                    f"grid {number}: {self.call.name} says {theirs}, gridmill {ours}"
                )
        return seconds


def best_entrant(peer: Peer, sample: Sample) -> Entrant:
    """The peer's fastest call, on as many grids as suit its speed."""
    grids = 1
    while True:
        entrants = [Entrant(call, sample, grids) for call in peer.calls]
        times = [min(entrant.run(), entrant.run()) for entrant in entrants]
        if min(times) >= TRIAL_SECONDS / 2 or grids >= len(sample.grids):
            break
        grids = min(grids * 4, len(sample.grids))
    call = peer.calls[times.index(min(times))]
    return Entrant(call, sample, max(1, int(grids * RUN_SECONDS / min(times))))


@contextmanager
def one_core() -> Iterator[None]:
    """Threads and processes that start inside stay on that core too."""
    if sys.platform == "linux":
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(cores)})
        yield
        os.sched_setaffinity(0, cores)
    else:
        yield


def measure(
    gridmill: Path, problem: str, workload: str, size: str, scratch: Path
) -> Row:
    corpus, answers = scratch / "corpus.in", scratch / "corpus.out"
    recipe = f"gen {problem} -q --seed 1 {WORKLOADS[problem][workload]}".split()
    subprocess.run([gridmill, *recipe, "--bytes", size, "-o", corpus], check=True)

    def run_gridmill() -> float:
        with answers.open("wb") as file:
            start = time.perf_counter()
            subprocess.run([gridmill, problem, "-qj1", corpus], stdout=file, check=True)
            return time.perf_counter() - start

    with one_core():
        run_gridmill()
        sample = sample_of(problem, corpus, answers)
        entrants = {peer.name: best_entrant(peer, sample) for peer in PEERS[problem]}
        speeds = dict.fromkeys(["gridmill", *entrants], 0.0)
        for _ in range(ROUNDS):
            speed = corpus.stat().st_size / 1e6 / run_gridmill()
            speeds["gridmill"] = max(speeds["gridmill"], speed)
            for name, entrant in entrants.items():
                speeds[name] = max(speeds[name], entrant.size / 1e6 / entrant.run())
    notes = {
        name: f"`{entrant.call.name}` | {len(entrant.inputs):,} | {entrant.size / 1e6:.1f}"
        for name, entrant in entrants.items()
    }
    return Row(problem, workload, speeds, notes)


def print_tables(rows: list[Row], size: str) -> None:
    print(
        f"MB/s on one core, on corpora of {size}; in brackets, gridmill's ratio to it."
    )
    for problem, peers in PEERS.items():
        names = [f"{peer.name} {version(peer.package)}" for peer in peers]
        print(f"\n| `{problem}` | gridmill | {' | '.join(names)} |")
        print("|---|" + "--:|" * (1 + len(peers)))
        for row in rows:
            if row.problem == problem:
                ours, *theirs = row.speeds.values()
                cells = [f"{speed:,.1f} ({ours / speed:,.1f}×)" for speed in theirs]
                print(f"| {row.workload} | {ours:,.0f} | {' | '.join(cells)} |")
    print("\n| Workload | Peer | Its fastest call | First grids, all agreeing | MB |")
    print("|---|---|---|--:|--:|")
    for row in rows:
        for name, note in row.notes.items():
            print(f"| `{row.problem}` {row.workload} | {name} | {note} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="a release build of gridmill")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw the speeds")
    parser.add_argument("--bytes", default="128M", help="of a corpus (default: 128M)")
    options = parser.parse_args()
    gridmill = options.binary.resolve()
    if not gridmill.is_file():
        parser.error(f"there is no file {options.binary}")

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for problem, workloads in WORKLOADS.items():
            for name in workloads:
                print(f"{problem}: {name}", file=sys.stderr)
                rows.append(
                    measure(gridmill, problem, name, options.bytes, Path(scratch))
                )
    print_tables(rows, options.bytes)
    if options.plot:
        groups = {f"{row.problem}: {row.workload}": row.speeds for row in rows}
        options.plot.write_text(draw(groups), encoding="utf-8")


if __name__ == "__main__":
    main()
