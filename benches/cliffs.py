"""Look for inputs on which gridmill falls off a cliff.

For every pattern of `gen`, as text and as .npy, with four and with eight neighbours, and
for `count`, `count --sizes`, `path` and `path --route`:

- on shapes from 1x1000000 to 1000000x1, `gridmill -j1` may take as long as the plain
  solver in plain.c, whose answers must agree;
- ten times the cells (3162x3162 against 1000x1000) may take 12 times as long.

Times are of whole processes, the best of a few in turn. A case within twice its limit,
but over it, is timed some more before it counts. The worst cases are printed last. The
status is 1 if a case is over its limit or if answers differ. Needs a C compiler.

Example: python benches/cliffs.py GRIDMILL --work path route --pattern maze --shape growth
"""

import itertools
import re
import sys
import tempfile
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

SHAPES = ("1x1000000", "10x100000", "1000x1000", "100000x10", "1000000x1")
SMALL, LARGE = "1000x1000", "3162x3162"
GROWTH = "growth"
PLAIN_LIMIT, GROWTH_LIMIT = 1.0, 12.0
TERMINATOR = b"0 0\n"
GRIDS = 3
# One copy takes about 5 ms, in which the first touch of each buffer outweighs growth.
GROWTH_COPIES = 3
MOST_ROUNDS = 5
WORST_SHOWN = 5


@dataclass(frozen=True)
class Case:
    task: Task
    format: str
    pattern: str
    shape: str  # or GROWTH

    def __str__(self) -> str:
        task = f"{self.task.work}/{self.task.neighbours}"
        return f"{task}/{self.format}/{self.pattern}/{self.shape}"

    @property
    def limit(self) -> float:
        return GROWTH_LIMIT if self.shape == GROWTH else PLAIN_LIMIT

    @property
    def options(self) -> list[str]:
        """A target placed by chance would make the two sizes different tasks."""
        is_fixed = self.shape == GROWTH and self.task.problem == "path"
        return ["--to=-1,-1"] if is_fixed else []

    def recipe(self, shape: str, grids: int) -> str:
        rows, cols = shape.split("x")
        return (
            f"{self.task.problem} --pattern {self.pattern} --grids {grids}"
            f" --rows {rows} --cols {cols} --connectivity {self.task.neighbours}"
            f" {'--grid-format npy' if self.format == 'npy' else ''} {' '.join(self.options)}"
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
        return share < 0.7 or (rounds >= 2 and not 1 < share < 2)

    def __str__(self) -> str:
        times = (
            f"{self.seconds * 1e3:8.1f} ms against {self.base_seconds * 1e3:6.1f} ms"
        )
        verdict = "  CLIFF" if self.is_cliff else ""
        return f"{self.case!s:34}{self.ratio:6.2f}x{times}{verdict}"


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


class Sweep:
    def __init__(self, gridmill: Path, scratch: Path) -> None:
        self.gridmill, self.scratch = gridmill, scratch
        self.plain = build_plain(scratch)
        self.ours, self.theirs = scratch / "gridmill.out", scratch / "plain.out"
        self.recipes: dict[Path, tuple[str, int]] = {}
        idle: Command = [gridmill, "count", "-q", "-j1", "/dev/null"]
        self.start_up = min(seconds_of(idle, self.ours) for _ in range(10))

    def corpus(self, case: Case, shape: str, grids: int, copies: int = 1) -> Path:
        """Makes the corpus, unless the case before this one left it."""
        corpus = self.scratch / ("large.in" if shape == LARGE else "small.in")
        recipe = case.recipe(shape, grids)
        if self.recipes.get(corpus) != (recipe, copies):
            self.recipes[corpus] = recipe, copies
            generate(self.gridmill, recipe, corpus)
            if copies > 1:
                repeat_grid(corpus, copies)
        return corpus

    def solver(self, case: Case, corpus: Path) -> Command:
        return [self.gridmill, *case.task.words, "-qj1", *case.options, corpus]

    def race(self, case: Case, timed: Command, against: Command) -> Result:
        best = base = float("inf")
        for done in range(1, MOST_ROUNDS + 1):
            best = min(best, seconds_of(timed, self.ours))
            base = min(base, seconds_of(against, self.theirs))
            ratio = best / base
            if case.shape == GROWTH:
                ratio = 10 * (best - self.start_up) / (base - self.start_up)
            result = Result(case, ratio, best, base)
            if result.is_settled(done):
                break
        return result

    def against_plain(self, case: Case) -> Result:
        task, corpus = case.task, self.corpus(case, case.shape, GRIDS)
        plain: Command = [self.plain, task.work, str(task.neighbours), corpus]
        result = self.race(case, self.solver(case, corpus), plain)
        ours, theirs = (
            file.read_bytes().splitlines() for file in (self.ours, self.theirs)
        )
        if task.work == "route" and ours != theirs:
            # Shortest routes may differ, but not in length.
            for answers in self.ours, self.theirs:
                check(self.gridmill, task, corpus, answers)
            ours, theirs = (
                [line.split()[0] for line in lines] for lines in (ours, theirs)
            )
        if ours != theirs or len(ours) != GRIDS:
            sys.exit(f"{case}: gridmill and the plain solver disagree")
        return result

    def growth(self, case: Case) -> Result:
        """Times large grids against ten times as many small, less the start-up."""
        large = self.corpus(case, LARGE, 1, GROWTH_COPIES)
        small = self.corpus(case, SMALL, 1, 10 * GROWTH_COPIES)
        return self.race(case, self.solver(case, large), self.solver(case, small))

    def measure(self, case: Case) -> Result:
        return self.growth(case) if case.shape == GROWTH else self.against_plain(case)


def report(results: list[Result]) -> None:
    """Prints each work's cliffs, or its few worst cases. The very worst come last."""
    groups: dict[str, list[Result]] = {}
    for result in sorted(results, key=lambda result: -result.ratio / result.case.limit):
        measure = "time against the plain solver's"
        if result.case.shape == GROWTH:
            measure = f"{LARGE} against {SMALL} (in ms: against ten times as many)"
        title = f"{WORKS[result.case.task.work]}, {measure}"
        groups.setdefault(title, []).append(result)
    for title, ranked in reversed(groups.items()):
        cliffs = sum(result.is_cliff for result in ranked)
        print(f"\n{title}: {cliffs} of {len(ranked)} over {ranked[0].case.limit:g}x")
        for result in reversed(ranked[: max(WORST_SHOWN, cliffs)]):
            print(f"  {result}")


def main() -> int:
    parser = parser_for(__doc__)
    axes = {
        "--shape": [*SHAPES, GROWTH],
        "--format": ["text", "npy"],
        "--neighbours": ["4", "8"],
        "--work": list(WORKS),
    }
    for flag, values in axes.items():
        parser.add_argument(flag, nargs="+", choices=values, default=values)
    parser.add_argument("--pattern", nargs="+", help="of `gridmill gen`")
    options = parser.parse_args()
    patterns = patterns_of(options.gridmill)
    if unknown := set(options.pattern or []) - set(patterns):
        parser.error(f"`gridmill gen` has no pattern {min(unknown)}")

    # The work changes fastest, since each corpus serves two.
    cases = [
        Case(Task(work, int(neighbours)), format, pattern, shape)
        for shape, pattern, format, neighbours, work in itertools.product(
            options.shape,
            options.pattern or patterns,
            options.format,
            options.neighbours,
            options.work,
        )
    ]
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        sweep = Sweep(options.gridmill, Path(scratch))
        for number, case in enumerate(cases, start=1):
            results.append(sweep.measure(case))
            print(f"{number:4}/{len(cases)} {results[-1]}", file=sys.stderr)
    report(results)
    return int(any(result.is_cliff for result in results))


if __name__ == "__main__":
    sys.exit(main())
