"""Measure the Python package beside the libraries that do the same jobs, on one thread.

Both sides start from the same uint8 stack, in one process, and keep their answers. Each
time is the best of five, taken in turn. Every answer of a peer must agree with gridmill's.

The peers pay a Python call for each grid, which is most of their time on tiny grids. For
bare counts and steps they do more than was asked, since they make labels or a route anyway.

Needs gridmill, and the packages in requirements.txt.
"""

import argparse
import sys
import time
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import gridmill
import numpy as np
from harness import print_table
from peer_calls import JOBS, Array, Job
from peer_chart import draw

ROUNDS = 5

MASKS: dict[str, tuple[int, int, int]] = {
    # Grids, side, and grain of noise that is 40% filled.
    "noise, 512×512": (48, 512, 1),
    "blobs, 1024×1024": (16, 1024, 8),
    "noise, 14×14": (20_000, 14, 1),
}
MAPS: dict[str, tuple[int, dict[str, Any]]] = {
    "20% walls, 100×100": (100, {"pattern": "noise", "density": 0.2}),
    "mazes, 99×99": (99, {"pattern": "maze"}),
}


@cache
def stack_of(name: str) -> Array:
    if name in MASKS:
        grids, side, grain = MASKS[name]
        return gridmill.generate(
            grids, side, side, pattern="noise", density=0.4, grain=grain, strict=False
        )
    side, options = MAPS[name]
    maps = gridmill.generate(400, side, side, problem="path", **options)
    walls: Array = maps == 1
    walls[:, :3, :3] = walls[:, -3:, -3:] = False
    return walls.view(np.uint8)


def stacks_for(job: str) -> list[str]:
    if job in ("distances", "steps", "route"):
        return list(MAPS)
    return list(MASKS)[-1:] if job == "count, a call a grid" else list(MASKS)


def timed(call: Callable[..., Any], *given: Any, **options: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = call(*given, **options)
    return time.perf_counter() - start, answer


def measure(job: Job, stack: Array) -> tuple[float, float, str]:
    """Our seconds, and the fastest peer's seconds and name."""
    our_times, their_times = [], []
    for turn in range(ROUNDS):
        seconds, ours = timed(job.ours, stack, threads=1)
        our_times.append(seconds)
        for peer, call in job.peers.items():
            seconds, theirs = timed(list, map(call, stack))
            their_times.append((seconds, peer))
            verdicts = (job.agrees(ours, *each) for each in enumerate(theirs))
            if turn == 0 and not all(verdicts):
                sys.exit(f"an answer of {peer} is not gridmill's")
    return min(our_times), *min(their_times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--job", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw the ratios")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", ".*walls were opened")
    rows = []
    bars: dict[str, list[tuple[str, float, str]]] = {}
    for job in options.job:
        for name in stacks_for(job):
            print(f"{job}: {name}", file=sys.stderr)
            stack = stack_of(name)
            ours, theirs, peer = measure(JOBS[job], stack)
            rate = f"{stack.size / ours / 1e6:,.0f}"
            rows.append([job, name, peer, rate, f"{theirs / ours:.1f}"])
            bars.setdefault(job, []).append((name, theirs / ours, peer))
    heads = ["Job", "Grids", "Fastest peer", "Our Mcells/s", "Times its speed"]
    print_table(heads, rows, text_columns=3)
    if options.plot:
        options.plot.write_text(draw(bars), encoding="utf-8")


if __name__ == "__main__":
    main()
