"""Show how much of a command's work only one thread can do.

Profiles the command with `perf`, and counts the samples that lie in no rayon job and no
parallel iterator: start-up, splitting, confirming guesses, ordering and writing. The
command's output goes to a file, as a user's would. Needs Linux and `perf`.

Example: python benches/serial.py target/release/gridmill count big.in
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

PARALLEL_FRAMES = ("rayon_core::job::", "rayon::iter::", "WorkerThread::wait_until")
RECORD = "perf record -q -F 5000 --call-graph dwarf,32768 -o"
SCRIPT = "perf script --no-inline -F ip,sym -i"
MOST_SHOWN = 5


def stacks_of(command: list[str], runs: int) -> list[list[str]]:
    """Each sample's frames, innermost first."""
    stacks: list[list[str]] = []
    with tempfile.TemporaryDirectory() as scratch:
        profile = Path(scratch, "profile")
        for _ in range(runs):
            with Path(scratch, "output").open("wb") as output:
                recording = [*RECORD.split(), str(profile), "--", *command]
                subprocess.run(recording, stdout=output, check=True)
            script = [*SCRIPT.split(), str(profile)]
            text = subprocess.run(script, capture_output=True, text=True, check=True)
            for sample in text.stdout.split("\n\n"):
                lines = filter(None, sample.splitlines())
                if frames := [line.split(None, 1)[1] for line in lines]:
                    stacks.append(frames)
    return stacks


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.command:
        parser.error("no command is given")

    stacks = stacks_of(options.command, options.runs)
    serial = Counter(
        next((frame for frame in stack if "gridmill::" in frame), "start-up and exit")
        for stack in stacks
        if not any(mark in frame for frame in stack for mark in PARALLEL_FRAMES)
    )
    print(f"{serial.total() / len(stacks):6.1%} of {len(stacks)} samples are serial")
    for frame, samples in serial.most_common(MOST_SHOWN):
        print(f"{samples / len(stacks):6.1%}   {frame}")


if __name__ == "__main__":
    main()
