"""Holds a corpus's first grids with gridmill's answers, and judges a peer's by them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from peer_calls import START, Grid

# The most that is parsed for the peers.
PARSED_BYTES, PARSED_GRIDS = 32 << 20, 100_000


@dataclass(frozen=True)
class Sample:
    work: str
    corpus: Path
    grids: list[Grid]
    ends: list[int]  # each grid's, as offsets in the corpus
    lines: list[bytes]  # of gridmill's output
    labels: NDArray[np.int32] | None

    def agrees(self, index: int, answer: Any) -> bool:
        first, *rest = self.lines[index].split()
        number = int(first)
        if self.work == "sizes":
            return bool(answer.tolist() == list(map(int, rest)))
        if self.work == "path":
            return bool(answer == number)
        if self.work == "route":
            if number < 0:
                return len(answer) == 0
            return len(answer) == number and is_route(self.grids[index], answer)
        deposits, image = answer
        return bool(deposits == number) and (
            self.labels is None or are_alike(self.labels[index], image, number)
        )


def is_route(grid: Grid, route: Any) -> bool:
    places = np.vstack([START, route]).astype(int)
    steps = np.abs(np.diff(places, axis=0)).sum(axis=1)
    cells = grid[places[:, 0], places[:, 1]]
    is_walk = (places >= 0).all() and (steps == 1).all()
    return bool(is_walk and (cells[:-1] == 0).all() and cells[-1] == 2)


def are_alike(ours: NDArray[np.int32], theirs: NDArray[Any], deposits: int) -> bool:
    """Whether the labels differ at most in their order, which OpenCV does not promise."""
    theirs = theirs.reshape(ours.shape)
    renamed = np.zeros(deposits + 1, np.int64)
    renamed[ours] = theirs
    is_one_to_one = renamed[0] == 0 and len(np.unique(renamed)) == deposits + 1
    return bool(is_one_to_one and np.array_equal(renamed[ours], theirs))


def load(stack: Path) -> NDArray[Any]:
    """Maps the file. A plain array is quicker to slice than a np.memmap."""
    return np.asarray(np.load(stack, mmap_mode="c"))


def read_grids(corpus: Path) -> Iterator[tuple[Grid, int]]:
    """Reads gen's layouts, and yields each grid with the offset of its end."""
    if corpus.suffix == ".npy":
        for number, grid in enumerate(load(corpus), start=1):
            yield grid, number * grid.size
        return
    with corpus.open("rb") as file:
        while (line := file.readline()) not in (b"", b"0 0\n"):
            if line.startswith(b"["):
                digits = np.frombuffer(line.translate(None, b"[],\n"), np.uint8)
                grid = digits.reshape(line.count(b"[") - 1, -1) - ord("0")
            else:
                rows, cols = map(int, line.split())
                text = np.frombuffer(file.read(rows * (cols + 1)), np.uint8)
                grid = text.reshape(rows, -1)[:, :cols] == ord("@")
            yield grid.astype(np.uint8), file.tell()


def sample_of(work: str, corpus: Path, answers: Path, labels: Path) -> Sample:
    images = load(labels) if work == "labels" else None
    sample = Sample(work, corpus, [], [], [], images)
    with answers.open("rb") as lines:
        for grid, end in read_grids(corpus):
            sample.grids.append(grid)
            sample.ends.append(end)
            sample.lines.append(next(lines))
            if end >= PARSED_BYTES or len(sample.grids) == PARSED_GRIDS:
                break
    return sample
