"""Generate or solve in shards on a Dask cluster, and join the parts in order.

    python dask_shards.py tcp://scheduler:8786 64 big.in gen count --grids 100M
    python dask_shards.py tcp://scheduler:8786 64 big.out count big.in

The workers need gridmill, and must see the current folder, the input and the output's
folder under the same paths as this program. Parts travel as files beside the output, so
their size costs no memory. The output is replaced only if every shard succeeds.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from distributed import Client, KilledWorker

TERMINATOR = b"0 0\n"
PATIENCE_SECONDS = 60


def run_shard(command: list[str], folder: Path, shard: str, part: Path) -> str:
    """Write one part, on a worker, and return gridmill's notes.

    To run it twice is harmless: gridmill renames a complete part into place.
    """
    done = subprocess.run(
        [*command, "--shard", shard, "--output", str(part)],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        status = f"shard {shard} ended with status {done.returncode}"
        raise RuntimeError(f"{status}\n{done.stderr}".rstrip())
    return done.stderr


def finished_parts(
    client: Client, options: argparse.Namespace, scratch: Path
) -> Iterator[Path]:
    """Start all shards, and yield each part in order as soon as it is complete."""
    parts = [scratch / str(number) for number in range(1, options.shards + 1)]
    futures = [
        client.submit(
            run_shard,
            [options.gridmill, *options.command],
            Path.cwd(),
            f"{number}/{options.shards}",
            part,
            retries=options.retries,
            priority=-number,
            pure=False,
        )
        for number, part in enumerate(parts, start=1)
    ]
    for future, part in zip(futures, parts, strict=True):
        sys.stderr.write(future.result())
        # Or Dask would run it again if its worker died later.
        future.release()  # type: ignore[no-untyped-call]
        yield part
        part.unlink()


def join(parts: Iterable[Path], joined: Path, gap: bytes, terminator: bytes) -> None:
    """Copy the parts into one file, with `gap` between them and one terminator at most."""
    ending = b""
    with joined.open("w+b") as output:
        for part in parts:
            size = part.stat().st_size
            if size and output.tell():
                output.write(gap)
            with part.open("rb") as source:
                shutil.copyfileobj(source, output)
            if terminator and size >= len(terminator):
                output.seek(-len(terminator), os.SEEK_CUR)
                if output.read() == terminator:
                    ending = terminator
                    output.seek(-len(terminator), os.SEEK_CUR)
                    output.truncate()
        output.write(ending)


def seams(command: list[str]) -> tuple[bytes, bytes]:
    """The gap and the terminator for `join`: each part of `gen` is a complete input."""
    if command[0] != "gen":
        return b"", b""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--header")
    has_headers = parser.parse_known_args(command)[0].header != "none"
    return (b"", TERMINATOR) if has_headers else (b"\n", b"")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--gridmill", default="gridmill", help="its path on the workers"
    )
    parser.add_argument("--retries", type=int, default=2, help="for a shard that fails")
    parser.add_argument("address", help="of the scheduler")
    parser.add_argument("shards", type=int)
    parser.add_argument("output", type=Path)
    parser.add_argument(
        "command", nargs=argparse.REMAINDER, help="gridmill's arguments"
    )
    options = parser.parse_args()
    output, command = options.output, options.command
    if options.shards < 1:
        parser.error("there must be at least one shard")
    if not command or command[0] not in ("count", "path", "gen"):
        parser.error("the command must begin with count, path or gen")
    if any(word.partition("=")[0] == "--answers" for word in command):
        parser.error(
            "all shards would write the same --answers; solve the output instead"
        )
    if output.suffix in (".gz", ".zst") or (output.exists() and not output.is_file()):
        parser.error("the output must be a plain file")
    inputs = filter(os.path.isfile, command[1:]) if command[0] != "gen" else ()
    if output.exists() and any(map(output.samefile, inputs)):
        parser.error("the output is also the input")
    return options


def main() -> int:
    options = parse_options()
    output = options.output.resolve()
    try:
        with (
            tempfile.TemporaryDirectory(
                prefix=f"{output.name}.parts.",
                dir=output.parent,
                ignore_cleanup_errors=True,
            ) as scratch,
            Client(options.address, timeout=PATIENCE_SECONDS) as client,  # type: ignore[no-untyped-call]
        ):
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            joined = Path(scratch, "joined")
            parts = finished_parts(client, options, Path(scratch))
            join(parts, joined, *seams(options.command))
            joined.replace(output)
    except (RuntimeError, OSError, KilledWorker) as error:
        print(f"{error}\nfailed: {options.output} was not written", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
