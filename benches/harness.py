"""What the measuring scripts share: making corpora, and running and timing the solvers."""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

# Each kind of work, by plain.c's name for it, and gridmill's words for it.
WORKS = {
    "count": "count",
    "sizes": "count --sizes",
    "regions": "count --regions",
    "filtered": "count --min-area 10",
    "by-value": "count --by-value",
    "wrapped": "count --wrap both",
    "path": "path",
    "route": "path --route",
    "wrapped-path": "path --wrap both",
    "farthest": "path --farthest",
    "distances": "path --distances",
}


@dataclass(frozen=True)
class Task:
    work: str
    neighbours: int

    @property
    def words(self) -> list[str]:
        """As they follow `gridmill`, `gridmill check` and `gridmill bench`."""
        return [*WORKS[self.work].split(), f"--connectivity={self.neighbours}"]

    @property
    def problem(self) -> str:
        return self.words[0]


def program(name: str) -> Path:
    found = shutil.which(Path(name).resolve()) or shutil.which(name)
    if not found:
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return Path(found)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gridmill", type=program, help="a release build")
    return parser


def output_of(command: Command) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def seconds_of(command: Command, output: Path) -> float:
    """Times a whole process, whose standard output goes to a new file."""
    # Some file systems write a truncated file to the disk as soon as it is closed.
    output.unlink(missing_ok=True)
    with output.open("wb") as file:
        start = time.perf_counter()
        subprocess.run(command, stdout=file, check=True)
        return time.perf_counter() - start


def generate(gridmill: Path, recipe: str, corpus: Path) -> Path:
    corpus.unlink(missing_ok=True)
    output_of([gridmill, "gen", "-q", *recipe.split(), "-o", corpus])
    return corpus


def build_plain(folder: Path) -> Path:
    plain = folder / "plain"
    output_of(["cc", "-O2", "-o", plain, Path(__file__).with_name("plain.c")])
    return plain


def check(gridmill: Path, task: Task, corpus: Path, answers: Path) -> None:
    """Ends the script unless the answers are gridmill's. Any shortest route will do."""
    command: Command = [gridmill, "check", "-q", *task.words, corpus, answers]
    verdict = subprocess.run(command, capture_output=True, text=True, check=False)
    if verdict.returncode != 0:
        sys.exit(f"{answers.name} is wrong: {verdict.stdout}{verdict.stderr}")


def print_table(
    heads: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1
) -> None:
    """Prints Markdown, with the figures after the text columns aligned right."""
    print(f"\n| {' | '.join(heads)} |")
    print("|" + "---|" * text_columns + "--:|" * (len(heads) - text_columns))
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
