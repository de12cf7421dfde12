"""Measure gridmill beside the libraries that solve the same problems, on one core.

Each workload is one corpus from `gridmill gen`. Speeds are MB of that corpus a second,
the best of three runs in turn. Every answer of a peer must be gridmill's: the same count,
steps or sorted sizes, the same labels but for their order, or a route as short.

How it is fair:

- gridmill is timed as a whole process with -j1: start-up, reading, checking, parsing,
  solving and printing. Its labels go to /dev/null, so that no disk is timed.
- The peers print nothing, and Python's start and its imports are not timed.
- For text, the peers get arrays that are already parsed, in the type that they want, and
  the target's place. For .npy, they are timed from the file, which np.load maps.
- For bare counts and steps they do more than was asked, since they make a label image or
  a route anyway. For sizes, labels and routes, both sides give the same.
- They pay a Python call for each grid, which is most of their time on tiny grids.
- Where a peer offers several calls, each is tried on each workload, and the fastest
  whose answers agree runs. If none agrees, the script fails.
- A peer runs on as many of the corpus's first grids as it solves in about 0.3 seconds.
  The first table says how many, and with which call.
- All are held to one thread, and on Linux to one and the same core.

Needs the packages in requirements.txt.
"""

import os
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from harness import (
    WORKS,
    Command,
    Task,
    check,
    generate,
    parser_for,
    print_table,
    seconds_of,
)
from peer_answers import Sample, load, sample_of
from peer_calls import PEERS, Call
from peer_chart import draw

ROUNDS = 3
TRIAL_SECONDS = 0.01
RUN_SECONDS = 0.3

COMMANDS = WORKS | {"labels": "count --labels"}
NOISE = "count --no-strict --pattern noise --density 0.4"
SMALL_NOISE = f"{NOISE} --rows 100 --cols 100"
BLOBS = f"{NOISE} --grain 16 --rows 2000 --cols 2000"
OPEN = "path --pattern noise --density 0.2 --rows 100 --cols 100"
MAZES = "path --pattern maze --rows 99 --cols 99"
TINY = "--pattern noise --rows 1..8 --cols 1..8"
TEXT_WORKLOADS = [
    ("noise, 100×100", SMALL_NOISE),
    ("mixed sizes", "count --no-strict --pattern noise"),
    ("tiny, up to 8×8", f"count {TINY}"),
    ("blobs, 2000×2000", BLOBS),
    ("open, 100×100", OPEN),
    ("mazes, 99×99", MAZES),
    ("tiny, up to 8×8", f"path {TINY}"),
]
NPY_WORKLOADS = [
    ("noise, 512×512", f"{NOISE} --rows 512 --cols 512"),
    ("blobs, 2000×2000", BLOBS),
    ("open, 100×100", OPEN),
    ("mazes, 99×99", MAZES),
]


@dataclass(frozen=True)
class Workload:
    name: str
    recipe: str
    is_npy: bool

    def __str__(self) -> str:
        return f"{self.name}, from .npy" if self.is_npy else self.name

    @property
    def problem(self) -> str:
        return self.recipe.split()[0]

    @property
    def works(self) -> list[str]:
        """The labels of text cannot go to /dev/null, so only .npy has them timed."""
        if self.problem == "path":
            return ["path", "route"]
        return ["count", "sizes", "labels"] if self.is_npy else ["count", "sizes"]


@dataclass(frozen=True)
class Row:
    """One work's speeds on one workload in MB/s, and how each peer was run."""

    work: str
    workload: Workload
    ours: float
    theirs: dict[str, float]
    notes: dict[str, list[str]]

    @property
    def rival(self) -> str:
        return max(self.theirs, key=self.theirs.__getitem__)

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs[self.rival]


class Entrant:
    """One call of a peer, made ready for a sample's first grids."""

    def __init__(self, call: Call, sample: Sample, grids: int) -> None:
        self.call, self.sample = call, sample
        self.grids = min(grids, len(sample.grids))
        self.size = sample.ends[self.grids - 1]
        self.is_from_file = sample.corpus.suffix == ".npy"
        parsed = [] if self.is_from_file else sample.grids[:grids]
        self.inputs = list(map(call.prepare, parsed))

    def answers(self) -> Iterator[Any]:
        if not self.is_from_file:
            return map(self.call.solve, self.inputs)
        grids = load(self.sample.corpus)[: self.grids]
        return map(self.call.solve, map(self.call.prepare, grids))

    def agrees(self) -> bool:
        for index, answer in enumerate(self.answers()):
            if not self.sample.agrees(index, answer):
                print(
                    f"  {self.call.name} differs on grid {index + 1}", file=sys.stderr
                )
                return False
        return True

    def seconds(self) -> float:
        """Drops each answer at once: keeping the images would cost page faults."""
        start = time.perf_counter()
        deque(self.answers(), maxlen=0)
        return time.perf_counter() - start


def best_entrant(calls: list[Call], sample: Sample) -> Entrant:
    """The fastest of a peer's calls that agrees, on as many grids as suit its speed.

    Not all do: on bool arrays, cc3d 4.1.1 gives some empty cells a label.
    """
    grids = 1
    while True:
        entrants = [Entrant(call, sample, grids) for call in calls]
        times = [min(entrant.seconds(), entrant.seconds()) for entrant in entrants]
        if min(times) >= TRIAL_SECONDS or grids >= len(sample.grids):
            break
        grids = min(grids * 4, len(sample.grids))
    for seconds, call in sorted(zip(times, calls), key=lambda pair: pair[0]):
        entrant = Entrant(call, sample, max(1, int(grids * RUN_SECONDS / seconds)))
        if entrant.agrees():
            return entrant
    sys.exit("none of this peer's calls agrees with gridmill")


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


def measure(gridmill: Path, work: str, workload: Workload, corpus: Path) -> Row:
    answers, labels = corpus.with_name("gridmill.out"), corpus.with_name("labels.npy")

    def command(images: Path, *options: str) -> Command:
        words = COMMANDS[work].split() + ([str(images)] if work == "labels" else [])
        return [gridmill, *words, "-q", *options, corpus]

    seconds_of(command(labels), answers)
    if work == "route":
        check(gridmill, Task(work, 4), corpus, answers)
    sample = sample_of(work, corpus, answers, labels)
    with one_core():
        entrants = {
            peer.name: best_entrant(peer.calls[work], sample)
            for peer in PEERS[workload.problem]
        }
        ours, theirs = 0.0, dict.fromkeys(entrants, 0.0)
        for _ in range(ROUNDS):
            seconds = seconds_of(command(Path(os.devnull), "-j1"), answers)
            ours = max(ours, corpus.stat().st_size / 1e6 / seconds)
            for name, entrant in entrants.items():
                theirs[name] = max(theirs[name], entrant.size / 1e6 / entrant.seconds())
    labels.unlink(missing_ok=True)
    notes = {
        name: [f"`{each.call.name}`", f"{each.grids:,}", f"{each.size / 1e6:.1f}"]
        for name, each in entrants.items()
    }
    return Row(work, workload, ours, theirs, notes)


def print_report(rows: list[Row], size: str) -> None:
    print_table(
        [
            "Work",
            "Grids",
            "Peer",
            "Its fastest call",
            "First grids, all agreeing",
            "MB",
        ],
        (
            [f"`{COMMANDS[row.work]}`", str(row.workload), name, *note]
            for row in rows
            for name, note in row.notes.items()
        ),
        text_columns=4,
    )
    print(f"\nMB/s on one core, on corpora of {size}; in brackets, gridmill's ratio.")
    for problem, peers in PEERS.items():
        names = [f"{peer.name} {version(peer.package)}" for peer in peers]
        table = [
            [f"`{COMMANDS[row.work]}`", str(row.workload), f"{row.ours:,.0f}"]
            + [f"{each:,.1f} ({row.ours / each:,.1f}×)" for each in row.theirs.values()]
            for row in rows
            if row.workload.problem == problem
        ]
        if table:
            print_table(["Work", "Grids", "gridmill", *names], table, text_columns=2)
    print("\nAgainst the fastest peer of each row:\n")
    ranked = sorted(rows, key=lambda row: row.ratio)
    for title, row in ("Weakest", ranked[0]), ("Best", ranked[-1]):
        case = f"`{COMMANDS[row.work]}` on {row.workload}"
        print(f"- {title}: {row.ratio:.1f} times {row.rival}'s speed, for {case}.")


def main() -> None:
    parser = parser_for(__doc__)
    works = ["count", "sizes", "labels", "path", "route"]
    parser.add_argument("--work", nargs="+", choices=works, default=works)
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw the ratios")
    parser.add_argument("--bytes", default="128M", help="of a corpus (default: 128M)")
    options = parser.parse_args()
    workloads = [Workload(*each, is_npy=False) for each in TEXT_WORKLOADS]
    workloads += [Workload(*each, is_npy=True) for each in NPY_WORKLOADS]

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for workload in workloads:
            chosen = [work for work in workload.works if work in options.work]
            if not chosen:
                continue
            recipe = f"{workload.recipe} --seed 1 --bytes {options.bytes}"
            recipe += " --grid-format npy" if workload.is_npy else ""
            corpus = Path(scratch, "corpus.npy" if workload.is_npy else "corpus.in")
            generate(options.gridmill, recipe, corpus)
            for work in chosen:
                print(f"{COMMANDS[work]}: {workload}", file=sys.stderr)
                rows.append(measure(options.gridmill, work, workload, corpus))
    rows.sort(key=lambda row: works.index(row.work))
    print_report(rows, options.bytes)
    if options.plot:
        groups: dict[str, list[tuple[str, float, str]]] = {}
        for row in rows:
            bar = str(row.workload), row.ratio, row.rival
            groups.setdefault(COMMANDS[row.work], []).append(bar)
        options.plot.write_text(draw(groups), encoding="utf-8")


if __name__ == "__main__":
    main()
