"""`generate` and `read`, against the command."""

import gzip
from pathlib import Path

import gridmill
import numpy as np
import pytest
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("grids", [3, 700])
@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("count", {}),
        ("path --seed 7", {"problem": "path", "seed": 7}),
        ("path --pattern maze", {"problem": "path", "pattern": "maze"}),
        (
            "count --pattern noise --density 0.3 --grain 2 --no-strict",
            {"pattern": "noise", "density": 0.3, "grain": 2, "strict": False},
        ),
        (
            "count --pattern caves --density 0.41..0.57 --no-strict",
            {"pattern": "caves", "density": (0.41, 0.57), "strict": False},
        ),
    ],
)
def test_generate_makes_the_stack_of_gen(command, grids, words, options):
    command(f"gen {words} --grids {grids} --rows 21 --cols 70 -o stack.npy")
    stack = gridmill.generate(grids, 21, 70, **options)
    assert_array_equal(stack, np.load("stack.npy"), strict=True)


def test_generate_warns_where_the_statement_changes_what_was_asked():
    with pytest.warns(UserWarning, match="strict=False"):
        gridmill.generate(2, 50, 50, pattern="noise", density=0.6)


@pytest.mark.parametrize("problem", ["count", "path"])
@pytest.mark.parametrize("name", ["a.in", "a.in.gz", "a.in.zst", "a.npy"])
def test_read_gives_what_gen_wrote(command, problem, name):
    command(f"gen {problem} --grids 300 --rows 21 --cols 70 -o {name}")
    expected = gridmill.generate(300, 21, 70, problem=problem)
    assert_array_equal(np.array(list(gridmill.read(name))), expected, strict=True)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1 2\r\n@*\r\n2 1\r\n*\r\n@\r\n0 0\r\n", {}, [[[1, 0]], [[0], [1]]]),
        ("\ufeff0,7\n-300,0\n", {}, [[[0, 7], [-300, 0]]]),
        ("0,7\n-3,0\n", {"filled": [7], "empty": [0, -3]}, [[[0, 1], [0, 0]]]),
        ("a,b\n1,0\n0,1\n", {"skip_lines": 1}, [[[1, 0], [0, 1]]]),
        ("1 3\nab.\n", {"empty": ".", "by_value": True}, [[[97, 98, 0]]]),
        ("1 4\nA#.B\n", {"problem": "cses-1193"}, [[[3, 1, 0, 2]]]),
        ("1 4\nS#S.\n", {"wall": "#", "start": "S"}, [[[3, 1, 3, 0]]]),
    ],
)
def test_read_gives_each_cell_a_number(text, options, expected):
    Path("a.in").write_bytes(text.encode())
    assert [
        grid.tolist() for grid in gridmill.read(Path("a.in"), **options)
    ] == expected


def test_a_fault_has_its_place_and_follows_the_grids_before_it():
    Path("a.in").write_text("1 2\n@*\n2 2\n**\n*?\n0 0\n")
    grids = gridmill.read("a.in")
    assert next(grids).tolist() == [[1, 0]]
    with pytest.raises(ValueError, match=r"a\.in:5:2") as raised:
        next(grids)
    assert "--" not in str(raised.value)
    assert list(grids) == []


def test_a_file_that_cannot_be_read_is_an_os_error():
    with pytest.raises(FileNotFoundError, match="nothing.in"):
        gridmill.read("nothing.in")
    Path("cut.gz").write_bytes(gzip.compress(b"1 2\n@*\n" * 1000)[:-9])
    with pytest.raises(OSError, match="cut.gz"):
        list(gridmill.read("cut.gz"))
