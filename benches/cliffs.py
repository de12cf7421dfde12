"""Look for inputs on which gridmill falls off a cliff.

For every pattern of `gen`, as text and as .npy, with four and with eight neighbours, and
for each kind of answer, on shapes from one row to one column:

- `gridmill -j1` may take as long as the plain solver in plain.c, whose answers must agree;
- ten times the cells may take 13 times as long.

Times are processor time, less what the process takes for one cell, and the best of a few
runs in turn. A case within twice its limit, but over it, is timed some more before it
counts. The worst cases are printed last. The status is 1 if a case is over its limit or
if answers differ. Needs a C compiler.

A whole run takes about an hour. For a part of it, name some values, or draw a sample:

    python benches/cliffs.py GRIDMILL --work path route --pattern maze --measure growth
    python benches/cliffs.py GRIDMILL --sample 40 --measure plain
    python benches/cliffs.py GRIDMILL --shape wide --cells 20000000 --pattern stripes
"""

import itertools
import math
import random
import re
import resource
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import (
    WORKS,
    Command,
    Task,
    build_plain,
    check,
    generate,
    output_of,
    parser_for,
    seconds_of,
)

# The rows and columns of each shape, for about so many cells.
SHAPES: dict[str, Callable[[int], tuple[int, int]]] = {
    "row": lambda cells: (1, cells),
    "wide": lambda cells: (10, cells // 10),
    "square": lambda cells: (math.isqrt(cells), math.isqrt(cells)),
    "tall": lambda cells: (cells // 10, 10),
    "column": lambda cells: (cells, 1),
}
LIMITS = {"plain": 1.0, "growth": 13.0}
TITLES = {
    "plain": "time against the plain solver's",
    "growth": "time for ten times the cells (in ms: against ten times as many grids)",
}
TERMINATOR = b"0 0\n"
# One grid takes a few milliseconds, in which the first touch of each buffer weighs much.
GRIDS = 3
# Less than this is lost in the noise of a process's start.
LEAST_SECONDS = 2e-4
MOST_ROUNDS = 5
WORST_SHOWN = 3


@dataclass(frozen=True)
class Case:
    measure: str
    shape: str
    pattern: str
    format: str
    task: Task

    def __str__(self) -> str:
        task = f"{self.task.work}/{self.task.neighbours}"
        return f"{self.measure}/{task}/{self.format}/{self.pattern}/{self.shape}"

    @property
    def limit(self) -> float:
        return LIMITS[self.measure]

    @property
    def target(self) -> list[str]:
        """A target placed by chance would make the two sizes different tasks."""
        is_fixed = self.measure == "growth" and self.task.problem == "path"
        return ["--to=-1,-1"] if is_fixed else []

    def recipe(self, size: tuple[int, int], grids: int) -> str:
        return (
            f"{self.task.problem} --pattern {self.pattern} --grids {grids}"
            f" --rows {size[0]} --cols {size[1]} --connectivity {self.task.neighbours}"
            f" {'--grid-format npy' if self.format == 'npy' else ''} {' '.join(self.target)}"
        )


@dataclass(frozen=True)
class Result:
    case: Case
    ratio: float
    seconds: float
    base_seconds: float

    @property
    def is_cliff(self) -> bool:
        return self.ratio > self.case.limit

    def is_settled(self, rounds: int) -> bool:
        """One round is enough far below the limit, and two unless it is a close call."""
        share = self.ratio / self.case.limit
        return share < 0.8 or (rounds >= 2 and not 1 < share < 2)

    def __str__(self) -> str:
        times = (
            f"{self.seconds * 1e3:8.1f} ms against {self.base_seconds * 1e3:6.1f} ms"
        )
        verdict = "  CLIFF" if self.is_cliff else ""
        return f"{self.case!s:50}{self.ratio:6.2f}x{times}{verdict}"


def patterns_of(gridmill: Path) -> list[str]:
    """Asks the binary, so that a new pattern is swept too."""
    manual = output_of([gridmill, "gen", "--help"]).decode()
    section = manual.partition("--pattern <")[2].partition("--density <")[0]
    patterns = re.findall(r"^ +- ([\w-]+):", section, re.MULTILINE)
    if not patterns:
        sys.exit("found no patterns in `gridmill gen --help`")
    return patterns


def repeat_grid(corpus: Path, copies: int) -> None:
    """Turns a corpus of one grid into one of so many copies of it."""
    head, grid, tail = b"", corpus.read_bytes(), b""
    if grid.startswith(b"\x93NUMPY"):
        end = grid.index(b"\n", 10)
        # The longer shape takes its room from the header's padding.
        head = grid[:end].replace(b"(1,", b"(%d," % copies)[:end] + b"\n"
        grid = grid[end + 1 :]
    elif grid.endswith(TERMINATOR):
        grid, tail = grid.removesuffix(TERMINATOR), TERMINATOR
    corpus.unlink()
    with corpus.open("wb") as file:
        file.writelines([head, *[grid] * copies, tail])


def processor_seconds(command: Command, output: Path) -> float:
    """Unlike the time on the clock, it hardly depends on what else is running."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds_of(command, output)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Sweep:
    def __init__(self, gridmill: Path, scratch: Path, cells: int) -> None:
        self.gridmill, self.scratch, self.cells = gridmill, scratch, cells
        self.plain = build_plain(scratch)
        self.ours, self.theirs = scratch / "gridmill.out", scratch / "plain.out"
        self.images = scratch / "gridmill.npy", scratch / "plain.raw"
        self.recipes: dict[Path, tuple[str, int]] = {}
        cell = generate(gridmill, "count --rows 1 --cols 1", scratch / "cell.in")
        idle: list[Command] = [
            [gridmill, "count", "-qj1", cell],
            [self.plain, "count", "8", cell],
        ]
        self.starts = {
            command[0]: min(processor_seconds(command, self.ours) for _ in range(10))
            for command in idle
        }

    def corpus(self, case: Case, scale: int, grids: int, copies: int = 1) -> Path:
        """Makes the corpus, unless the case before this one left it."""
        corpus = self.scratch / f"{scale}.in"
        recipe = case.recipe(SHAPES[case.shape](scale * self.cells), grids)
        if self.recipes.get(corpus) != (recipe, copies):
            self.recipes[corpus] = recipe, copies
            generate(self.gridmill, recipe, corpus)
            if copies > 1:
                repeat_grid(corpus, copies)
        return corpus

    def solver(self, case: Case, corpus: Path) -> Command:
        problem, *words = WORKS[case.task.work].split()
        if case.task.work == "distances":
            words.append(str(self.images[0]))
        if case.task.work == "by-value":
            words.append("--filled=0,1" if case.format == "npy" else "--filled=@*")
        if case.task.work != "farthest":
            words += case.target
        words.append(f"--connectivity={case.task.neighbours}")
        return [self.gridmill, problem, "-qj1", *words, corpus]

    def seconds(self, command: Command, output: Path) -> float:
        """Neither side pays for replacing an image."""
        self.images[command[0] == self.plain].unlink(missing_ok=True)
        seconds = processor_seconds(command, output) - self.starts[command[0]]
        return max(seconds, LEAST_SECONDS)

    def race(self, case: Case, timed: Command, against: Command, scale: int) -> Result:
        best = base = float("inf")
        for done in range(1, MOST_ROUNDS + 1):
            best = min(best, self.seconds(timed, self.ours))
            base = min(base, self.seconds(against, self.theirs))
            result = Result(case, scale * best / base, best, base)
            if result.is_settled(done):
                break
        return result

    def against_plain(self, case: Case) -> Result:
        task, corpus = case.task, self.corpus(case, 1, GRIDS)
        image = [self.images[1]] if task.work == "distances" else []
        plain: Command = [self.plain, task.work, str(task.neighbours), corpus, *image]
        result = self.race(case, self.solver(case, corpus), plain, 1)
        ours, theirs = self.ours.read_bytes(), self.theirs.read_bytes()
        if task.work == "route" and ours != theirs:
            # Shortest routes may differ, but not in length.
            for answers in self.ours, self.theirs:
                check(self.gridmill, task, corpus, answers)
            ours, theirs = (re.sub(rb" \w+", b"", text) for text in (ours, theirs))
        if image:
            ours += self.images[0].read_bytes().partition(b"\n")[2]
            theirs += self.images[1].read_bytes()
        if ours != theirs or not ours:
            sys.exit(f"{case}: gridmill and the plain solver disagree")
        return result

    def growth(self, case: Case) -> Result:
        """Times large grids against ten times as many small ones."""
        large = self.corpus(case, 10, 1, GRIDS)
        small = self.corpus(case, 1, 1, 10 * GRIDS)
        return self.race(case, self.solver(case, large), self.solver(case, small), 10)

    def measure(self, case: Case) -> Result:
        is_growth = case.measure == "growth"
        return self.growth(case) if is_growth else self.against_plain(case)


def report(results: list[Result]) -> None:
    """Prints each work's cliffs, or its few worst cases. The very worst come last."""
    groups: dict[str, list[Result]] = {}
    for result in sorted(results, key=lambda result: -result.ratio / result.case.limit):
        title = f"{WORKS[result.case.task.work]}, {TITLES[result.case.measure]}"
        groups.setdefault(title, []).append(result)
    for title, ranked in reversed(groups.items()):
        cliffs = sum(result.is_cliff for result in ranked)
        print(f"\n{title}: {cliffs} of {len(ranked)} over {ranked[0].case.limit:g}x")
        for result in reversed(ranked[: max(WORST_SHOWN, cliffs)]):
            print(f"  {result}")


def main() -> int:
    parser = parser_for(__doc__)
    axes = {
        "--measure": list(LIMITS),
        "--shape": list(SHAPES),
        "--format": ["text", "npy"],
        "--neighbours": ["4", "8"],
        "--work": list(WORKS),
    }
    for flag, values in axes.items():
        parser.add_argument(flag, nargs="+", choices=values, default=values)
    parser.add_argument("--pattern", nargs="+", help="of `gridmill gen`")
    parser.add_argument("--cells", type=int, default=10**6, help="of a small grid")
    parser.add_argument("--sample", type=int, help="so many corpora, with all works")
    parser.add_argument("--seed", type=int, default=1, help="for the sample")
    options = parser.parse_args()
    patterns = patterns_of(options.gridmill)
    if unknown := set(options.pattern or []) - set(patterns):
        parser.error(f"`gridmill gen` has no pattern {min(unknown)}")

    corpora = list(
        itertools.product(
            options.measure,
            options.shape,
            options.pattern or patterns,
            options.format,
            options.neighbours,
        )
    )
    if options.sample:
        random.Random(options.seed).shuffle(corpora)
    cases = [
        Case(measure, shape, pattern, format, Task(work, int(neighbours)))
        for measure, shape, pattern, format, neighbours in corpora[: options.sample]
        for work in options.work
    ]
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        sweep = Sweep(options.gridmill, Path(scratch), options.cells)
        for number, case in enumerate(cases, start=1):
            results.append(sweep.measure(case))
            print(f"{number:4}/{len(cases)} {results[-1]}", file=sys.stderr)
    report(results)
    return int(any(result.is_cliff for result in results))


if __name__ == "__main__":
    sys.exit(main())
