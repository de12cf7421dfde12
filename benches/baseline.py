"""Measure gridmill on all cores against the plain solver in plain.c, and print Markdown.

Each corpus comes from `gridmill gen`, and lies in TMPDIR while it is measured.
gridmill's figures are those of `gridmill bench`: the median of whole processes, with
every answer checked. The plain solver takes seconds, so it runs once, on its one thread,
and `gridmill check` must accept its output. The floor is the time in which all cores map
the file and load each byte. Needs a C compiler.
"""

import json
import math
import mmap
import os
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import (
    Command,
    Task,
    build_plain,
    check,
    generate,
    output_of,
    parser_for,
    print_table,
    seconds_of,
)

COUNT, SIZES = Task("count", 8), Task("sizes", 8)
PATH, ROUTE = Task("path", 4), Task("route", 4)
COUNT_4, PATH_8 = Task("count", 4), Task("path", 8)
VALIDATE, GEN = "validate", "gen"
NOISE = "count --no-strict --pattern noise --density 0.4"
WALLS = "path --pattern noise --density 0.25"
MAZE = "path --pattern maze"
TINY = "--pattern noise --rows 1..10 --cols 1..10"
SEEDS = 20
NONE = "–"

Job = Task | str


@dataclass(frozen=True)
class Corpus:
    name: str
    recipe: str
    jobs: list[Job]
    side: int | None = None  # of square grids
    is_giant: bool = False
    has_far_target: bool = False
    ending: str = "in"


def corpora(size: int) -> list[Corpus]:
    side = math.isqrt(size)
    # A map takes two bytes a cell, and a maze reaches its corners if its side is odd.
    map_side = math.isqrt(size // 2) | 1
    square = f"{map_side}×{map_side}"
    return [
        Corpus("100×100, 40% noise", NOISE, [COUNT, SIZES, COUNT_4], 100),
        Corpus("1000×1000, blobs of 8×8", f"{NOISE} --grain 8", [COUNT, SIZES], 1000),
        Corpus("sides 1 to 10", f"count {TINY}", [COUNT, SIZES, VALIDATE]),
        Corpus(f"one {side}×{side} grid of noise", NOISE, [COUNT], side, True),
        Corpus(
            "100×100, 25% walls, far target",
            WALLS,
            [PATH, ROUTE, PATH_8, VALIDATE],
            100,
            has_far_target=True,
        ),
        Corpus("99×99 mazes", MAZE, [PATH, ROUTE], 99),
        Corpus("sides 1 to 10", f"path {TINY}", [PATH, ROUTE]),
        Corpus(f"one {square} map, 25% walls", WALLS, [PATH], map_side, True, True),
        Corpus(f"one {square} maze", MAZE, [PATH], map_side, True, True),
        Corpus("100×100 noise as `.npy`", NOISE, [COUNT], 100, ending="npy"),
        Corpus(
            "100×100, 25% walls, as `.npy`",
            WALLS,
            [PATH],
            100,
            has_far_target=True,
            ending="npy",
        ),
        Corpus("`gen`'s default as `.zst`", "count", [COUNT], ending="zst"),
        Corpus("`gen`'s default", "count", [VALIDATE, GEN]),
        Corpus("`gen`'s default", "path", [GEN]),
    ]


def mark_last_cells(file: Path, side: int) -> None:
    """Makes each map's last cell a target, which `gen --to` leaves unmarked."""
    if file.suffix == ".npy":
        stride, after, mark = side * side, 0, b"\x02"
    else:
        stride, after, mark = side * (2 * side + 2) + 2, len(b"]]\n"), b"2"
    with file.open("r+b") as handle, mmap.mmap(handle.fileno(), 0) as data:
        maps = len(data) // stride
        data[len(data) - after - 1 - (maps - 1) * stride :: stride] = mark * maps


class Baseline:
    def __init__(self, gridmill: Path, scratch: Path, size: int, runs: int) -> None:
        self.gridmill, self.scratch = gridmill, scratch
        self.size, self.runs = size, runs
        self.plain = build_plain(scratch)
        self.answers = scratch / "plain.out"
        self.machine = ""

    def recipe(self, corpus: Corpus) -> str:
        words = [corpus.recipe, "" if corpus.is_giant else f"--bytes {self.size}"]
        if corpus.side:
            words.append(f"--rows {corpus.side} --cols {corpus.side}")
        if corpus.has_far_target:
            words.append("--to=-1,-1")
        if corpus.ending == "npy":
            words.append("--grid-format npy")
        return " ".join(words)

    def make(self, corpus: Corpus) -> Path:
        """A giant map is drawn again until it has a route, or it might need no search."""
        file = self.scratch / f"corpus.{corpus.ending}"
        for seed in range(SEEDS):
            generate(self.gridmill, f"{self.recipe(corpus)} --seed {seed}", file)
            if not (corpus.has_far_target and corpus.side):
                return file
            mark_last_cells(file, corpus.side)
            if not corpus.is_giant or int(output_of([self.gridmill, "path", file])) > 0:
                return file
        sys.exit(f"{corpus.name}: none of {SEEDS} seeds gives a route")

    def solve(self, task: Task, file: Path) -> list[str]:
        options = ["-q", "--json", f"--runs={self.runs}"]
        report = json.loads(
            output_of([self.gridmill, "bench", *task.words, *options, file])
        )
        self.machine = f"{report['options']['threads']} threads, {report['processor']}"
        # Of each kind, the last row has the most threads.
        rows = {row["kind"]: row for row in report["inputs"][0]["rows"]}
        seconds = rows["gridmill"]["median_s"]
        times_plain = over_floor = NONE
        if file.suffix != ".zst":
            plain: Command = [self.plain, task.work, str(task.neighbours), file]
            times_plain = f"{seconds_of(plain, self.answers) / seconds:.1f}"
            check(self.gridmill, task, file, self.answers)
            over_floor = f"{seconds / rows['floor']['median_s']:.1f}"
        speed = report["inputs"][0]["text_bytes"] / 1e6 / seconds
        peak = rows["gridmill"]["peak_bytes"] / 2**20
        return [f"{speed:,.0f}", times_plain, over_floor, f"{peak:.0f}"]

    def run(self, *words: str | Path) -> list[str]:
        """Times work that neither `gridmill bench` nor the plain solver does."""
        command = [self.gridmill, *words, "-q"]
        times = [seconds_of(command, self.answers) for _ in range(self.runs)]
        return [f"{self.size / 1e6 / statistics.median(times):,.0f}", NONE, NONE, NONE]

    def measure(self, corpus: Corpus, job: Job, file: Path) -> list[str]:
        problem = corpus.recipe.split()[0]
        if isinstance(job, Task):
            *words, _ = job.words
            if job in (COUNT_4, PATH_8):
                words.append(f"--connectivity {job.neighbours}")
            work, figures = " ".join(words), self.solve(job, file)
        elif job == VALIDATE:
            work, figures = f"{job} {problem}", self.run(job, problem, file)
        else:
            work = f"{job} {problem} -o {os.devnull}"
            figures = self.run(job, *self.recipe(corpus).split(), "-o", os.devnull)
        return [f"`{work}`", corpus.name, *figures]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--mib", type=int, default=256, help="of a corpus (256)")
    parser.add_argument("--runs", type=int, default=3, help="of gridmill (3)")
    options = parser.parse_args()
    if options.mib < 1 or options.runs < 1:
        parser.error("--mib and --runs must be at least 1")

    answers: list[list[str]] = []
    whole_job: list[list[str]] = []
    with tempfile.TemporaryDirectory() as scratch:
        size = options.mib << 20
        baseline = Baseline(options.gridmill, Path(scratch), size, options.runs)
        for corpus in corpora(size):
            file = baseline.make(corpus)
            for job in corpus.jobs:
                row = baseline.measure(corpus, job, file)
                print(*row, sep="  ", file=sys.stderr)
                is_basic = job in (COUNT, PATH) and corpus.ending == "in"
                (answers if is_basic else whole_job).append(row)
            file.unlink()

    print(f"Corpora of {options.mib} MiB; {baseline.machine}. Every answer agreed.")
    print("For the archive, the rate counts the bytes of its text.")
    figures = ["MB/s", "Times `plain.c`", "Time over the floor's", "Peak MiB"]
    for rows in answers, whole_job:
        print_table(["Work", "Corpus", *figures], rows, text_columns=2)


if __name__ == "__main__":
    main()
