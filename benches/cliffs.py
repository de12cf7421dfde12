"""Look for inputs on which gridmill falls off a cliff.

For every pattern of `gen`, both problems and both connectivities:

- on shapes from 1x1000000 to 1000000x1, `gridmill -j1` may take as long as the plain
  solver in plain.c for `count`, and 1.5 times as long for `path`;
- ten times the cells (3162x3162 against 1000x1000) may take 12 times as long.

Times are of whole processes, the best of a few in turn. A case within twice its limit,
but over it, is timed some more before it counts. The status is 1 if a case is over its
limit or if answers differ. Needs a C compiler.
"""

import argparse
import itertools
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

SHAPES = ("1x1000000", "10x100000", "1000x1000", "100000x10", "1000000x1")
SMALL, LARGE = "1000x1000", "3162x3162"
GROWTH = "growth"
LIMITS = {"count": 1.0, "path": 1.5, GROWTH: 12.0}
TERMINATOR = b"0 0\n"
# One copy takes about 5 ms, in which the first touch of each buffer outweighs growth.
GROWTH_COPIES = 4
EXTRA_ROUNDS = 4
WORST_SHOWN = 8

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Case:
    problem: str
    connectivity: str
    pattern: str
    shape: str  # or GROWTH

    def __str__(self) -> str:
        return f"{self.problem}/{self.connectivity}/{self.pattern}/{self.shape}"

    @property
    def kind(self) -> str:
        return GROWTH if self.shape == GROWTH else self.problem


@dataclass(frozen=True)
class Result:
    case: Case
    ratio: float
    seconds: float
    base_seconds: float

    @property
    def is_cliff(self) -> bool:
        return self.ratio > LIMITS[self.case.kind]

    @property
    def is_close_call(self) -> bool:
        return 1 < self.ratio / LIMITS[self.case.kind] < 2

    def __str__(self) -> str:
        times = (
            f"{self.seconds * 1e3:8.1f} ms against {self.base_seconds * 1e3:6.1f} ms"
        )
        verdict = "  CLIFF" if self.is_cliff else ""
        return f"{self.case!s:32}{self.ratio:6.2f}x{times}{verdict}"


def output_of(command: Command) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def seconds_of(command: Command) -> float:
    start = time.perf_counter()
    output_of(command)
    return time.perf_counter() - start


def patterns_of(gridmill: Path) -> list[str]:
    """Asks the binary, so that a new pattern is swept too."""
    manual = output_of([gridmill, "gen", "--help"]).decode()
    section = manual.partition("--pattern <")[2].partition("--density <")[0]
    patterns = re.findall(r"^ +- ([\w-]+):", section, re.MULTILINE)
    if not patterns:
        sys.exit("found no patterns in `gridmill gen --help`")
    return patterns


class Sweep:
    def __init__(self, gridmill: Path, scratch: Path, quick: bool) -> None:
        self.gridmill, self.scratch = gridmill, scratch
        self.rounds = 1 if quick else 2
        self.grids = 2 if quick else 3
        self.plain = scratch / "plain"
        output_of(["cc", "-O2", "-o", self.plain, Path(__file__).with_name("plain.c")])
        idle: Command = [gridmill, "count", "-q", "-j1", "/dev/null"]
        self.start_up = min(seconds_of(idle) for _ in range(10))

    def generate(self, case: Case, shape: str, grids: int, *options: str) -> Path:
        rows, cols = shape.split("x")
        corpus = self.scratch / ("large.in" if shape == LARGE else "small.in")
        words = f"gen {case.problem} -q --pattern {case.pattern} --grids {grids}"
        words += f" --rows {rows} --cols {cols} --connectivity {case.connectivity}"
        with corpus.open("wb") as file:
            command: Command = [self.gridmill, *words.split(), *options]
            subprocess.run(command, stdout=file, check=True)
        return corpus

    def solver(self, case: Case, corpus: Path, *options: str) -> Command:
        words = f"{case.problem} -q -j1 --connectivity {case.connectivity}"
        return [self.gridmill, *words.split(), *options, corpus]

    def race(
        self,
        case: Case,
        commands: tuple[Command, Command],
        ratio: Callable[[float, float], float],
    ) -> Result:
        best = base = float("inf")
        for done in range(1, self.rounds + EXTRA_ROUNDS + 1):
            best = min(best, seconds_of(commands[0]))
            base = min(base, seconds_of(commands[1]))
            result = Result(case, ratio(best, base), best, base)
            if done >= self.rounds and not result.is_close_call:
                break
        return result

    def against_plain(self, case: Case) -> Result:
        corpus = self.generate(case, case.shape, self.grids)
        ours = self.solver(case, corpus)
        plain: Command = [self.plain, case.problem, case.connectivity, corpus]
        answers = output_of(ours)
        if answers != output_of(plain) or len(answers.split()) != self.grids:
            sys.exit(f"{case}: gridmill and the plain solver disagree")
        return self.race(case, (ours, plain), lambda best, base: best / base)

    def growth(self, case: Case) -> Result:
        """Times large grids against ten times as many small, less the start-up."""
        # A target placed by chance would make the two sizes different tasks.
        options = ["--to=-1,-1"] if case.problem == "path" else []
        large = self.generate(case, LARGE, 1, *options)
        small = self.generate(case, SMALL, 1, *options)
        ending = TERMINATOR if case.problem == "count" else b""
        for corpus, copies in (large, GROWTH_COPIES), (small, 10 * GROWTH_COPIES):
            corpus.write_bytes(
                corpus.read_bytes().removesuffix(ending) * copies + ending
            )

        def ratio(best: float, base: float) -> float:
            return 10 * (best - self.start_up) / (base - self.start_up)

        commands = (
            self.solver(case, large, *options),
            self.solver(case, small, *options),
        )
        return self.race(case, commands, ratio)

    def measure(self, case: Case) -> Result:
        return self.growth(case) if case.kind == GROWTH else self.against_plain(case)


def report(results: list[Result]) -> None:
    for kind, limit in LIMITS.items():
        ranked = [result for result in results if result.case.kind == kind]
        if not ranked:
            continue
        ranked.sort(key=lambda result: -result.ratio)
        cliffs = sum(result.is_cliff for result in ranked)
        title = f"{kind}, time against the plain solver's"
        if kind == GROWTH:
            title = (
                f"time for {LARGE} against {SMALL} (in ms: against ten times as many)"
            )
        print(f"\n{title}: {cliffs} of {len(ranked)} over {limit:g}x; the worst:")
        for result in ranked[: max(WORST_SHOWN, cliffs)]:
            print(f"  {result}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="a release build of gridmill")
    parser.add_argument(
        "--only",
        default="",
        metavar="SUBSTRING",
        help="of a case's name, such as path/8/maze/10x100000 or count/4/noise/growth",
    )
    parser.add_argument("--quick", action="store_true", help="fewer grids and rounds")
    options = parser.parse_args()
    gridmill = options.binary.resolve()
    if not gridmill.is_file():
        parser.error(f"there is no file {options.binary}")

    axes = ("count", "path"), ("4", "8"), patterns_of(gridmill), (*SHAPES, GROWTH)
    every_case = itertools.starmap(Case, itertools.product(*axes))
    cases = [case for case in every_case if options.only in str(case)]
    if not cases:
        parser.error(f"no case has {options.only!r} in its name")

    results = []
    with tempfile.TemporaryDirectory() as scratch:
        sweep = Sweep(gridmill, Path(scratch), options.quick)
        for number, case in enumerate(cases, start=1):
            results.append(sweep.measure(case))
            print(f"{number:3}/{len(cases)} {results[-1]}", file=sys.stderr)
    report(results)
    return int(any(result.is_cliff for result in results))


if __name__ == "__main__":
    sys.exit(main())
