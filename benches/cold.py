"""Time gridmill against `cat` on files that are not in the page cache, and print Markdown.

Each corpus comes from `gridmill gen` and lies in TMPDIR, which must be on a disk. Its pages
are dropped before every cold run. The programs take turns, and a ratio is the median over
those turns. Needs `posix_fadvise`.
"""

import math
import os
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Command, generate, parser_for, print_table, seconds_of

NOISE = "count --no-strict --pattern noise --density 0.4"
WALLS = "path --pattern noise --density 0.25"


def corpora(size: int) -> list[tuple[str, str, list[str]]]:
    """Each with its name, its recipe and the work to time on it."""
    many = f"--rows 100 --cols 100 --bytes {size}"
    giant = f"--rows {math.isqrt(size)} --cols {math.isqrt(size)}"
    npy = "--grid-format npy"
    return [
        ("100×100 noise", f"{NOISE} {many}", ["count", "count --no-mmap"]),
        ("100×100 noise as `.npy`", f"{NOISE} {many} {npy}", ["count"]),
        ("one grid of noise", f"{NOISE} {giant}", ["count"]),
        ("one grid of noise as `.npy`", f"{NOISE} {giant} {npy}", ["count"]),
        ("100×100, 25% walls", f"{WALLS} {many}", ["path", "validate path"]),
        ("`gen`'s default", f"count --bytes {size}", ["count", "validate count"]),
    ]


def cold_seconds(command: Command, file: Path, output: Path) -> float:
    with file.open("rb") as handle:
        # Only pages that have been written out can be dropped.
        os.fsync(handle.fileno())
        os.posix_fadvise(handle.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return seconds_of(command, output)


def cat_seconds(file: Path) -> float:
    return cold_seconds(
        ["sh", "-c", 'exec cat "$0" >/dev/null', file], file, file.with_name("cat")
    )


def measure(gridmill: Path, scratch: Path, size: int, runs: int) -> Iterator[list[str]]:
    answers = scratch / "answers"
    for name, recipe, works in corpora(size):
        file = generate(gridmill, recipe, scratch / "corpus")
        for work in works:
            command: Command = [gridmill, *work.split(), "-q", file]
            turns = []
            for _ in range(runs):
                cat, cold = cat_seconds(file), cold_seconds(command, file, answers)
                turns.append((cat, cold, seconds_of(command, answers), cold / cat))
            *times, ratio = map(statistics.median, zip(*turns, strict=True))
            rates = [f"{file.stat().st_size / 1e6 / time:,.0f}" for time in times]
            yield [f"`{work}`", name, *rates, f"{ratio:.2f}"]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--mib", type=int, default=1024, help="of a corpus (1024)")
    parser.add_argument("--runs", type=int, default=5, help="of each program (5)")
    options = parser.parse_args()
    if options.mib < 1 or options.runs < 1:
        parser.error("--mib and --runs must be at least 1")

    figures = ["`cat`, MB/s", "Cold, MB/s", "Warm, MB/s", "Cold, in times `cat`'s time"]
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(options.gridmill, Path(scratch), options.mib << 20, options.runs)
        print_table(["Work", "Corpus", *figures], rows, text_columns=2)


if __name__ == "__main__":
    main()
