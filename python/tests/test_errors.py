"""Bad input raises the right exception, with a message in Python's words."""

import re

import numpy as np
import pytest
from gridmill import count, distances, fill_holes, generate, keep, label, regions, steps

GRID = np.zeros((2, 3), np.uint8)
LATE_NAN = np.zeros((2, 30, 200, 200), np.float32)
LATE_NAN[1, 20, 7, 9] = LATE_NAN[1, 29, 0, 0] = np.nan

BAD_CALLS = {
    ValueError: [
        (lambda: count([[0, 0.5]]), "0.5 at index [0, 1]"),
        (lambda: keep([[0, 0.5]]), "> 0.5"),
        (lambda: label(LATE_NAN), "NaN at index [1, 20, 7, 9]"),
        (lambda: steps([[0, np.inf]], (0, 0), (0, 0)), "at index [0, 1]"),
        (lambda: count(GRID, holding=np.full((2, 3), np.nan)), "NaN"),
        (lambda: count([[1e300, 2e300]], by_value=True), "too large to tell"),
        (lambda: generate(1, 3, 3, pattern=3), "pattern must be a name, not 3"),
        (lambda: count([1, 0]), "cells needs rows and columns"),
        (lambda: steps(0, (0, 0), (0, 0)), "walls needs rows and columns"),
        (lambda: count(np.ma.masked_equal(GRID, 0)), "masked cells"),
        (lambda: count(GRID, connectivity=2), "connectivity must be 4 or 8"),
        (lambda: count(GRID, wrap=True), "wrap must be None, 'horizontal'"),
        (lambda: count(GRID, min_area=-1), "min_area must be an integer"),
        (lambda: count(GRID, min_area=3, max_area=2), "min_area"),
        (lambda: fill_holes(GRID, max_area=1.5), "max_area must be an integer"),
        (lambda: count(GRID, by_value="no"), "by_value must be True or False"),
        (lambda: count(GRID, threads=0), "threads must be an integer from 1"),
        (lambda: count(GRID, holding=GRID.T), "holding has the shape (3, 2)"),
        (lambda: regions(GRID, ["size"]), "'area'"),
        (lambda: regions(GRID, ["value"]), "by_value=True"),
        (lambda: label(GRID, np.zeros((3, 2), np.int32)), "the shape (2, 3)"),
        (lambda: label(GRID, np.broadcast_to(np.int32(0), (2, 3))), "read-only"),
        (lambda: steps(GRID, (0, 0, 0), (0, 0)), "start must be (row, col)"),
        (lambda: steps(GRID, [(0, 0)] * 2, [(0, 0)] * 3), "start (2,), target (3,)"),
        (lambda: distances(GRID, GRID.T == 0), "start has the shape (3, 2)"),
        (lambda: count(np.broadcast_to(True, (2**20, 2**20))), "cells"),
        (lambda: generate(1, 0, 3), "rows must be an integer from 1"),
        (lambda: generate(1, 3, 3, pattern="plaid"), "'maze'"),
        (lambda: generate(1, 3, 3, density=2), "density must be a share"),
        (lambda: generate(1, 3, 3, density=(0.1, 0.2, 0.3)), "density must be a share"),
    ],
    TypeError: [
        (lambda: regions(GRID, "area"), "such as ['area']"),
        (lambda: count([["0", "1"]]), "cells must hold bools, integers or floats"),
        (lambda: keep([[None]]), "not object"),
        (lambda: label(GRID.astype(complex)), "not complex128"),
        (lambda: label(GRID, GRID), "out must be an array of int32, not uint8"),
        (lambda: steps(GRID, (0.0, 0.0), (0, 0)), "start must be (row, col)"),
    ],
    IndexError: [
        (lambda: steps(GRID, (0, 0), (0, 3)), "target (0, 3) lies outside the 2x3 map"),
        (lambda: distances(GRID, [(0, 0), (-3, 0)]), "start (-3, 0) lies outside"),
        (lambda: distances(GRID, np.uint64([2**64 - 1, 0])), "lies outside"),
        (lambda: distances(GRID, (2**70, 0)), "lies outside"),
        (lambda: distances(np.zeros((0, 3)), (0, 0)), "the 0x3 map"),
    ],
    MemoryError: [
        (lambda: count(np.broadcast_to(GRID, (2**50, 2, 3))), "not enough memory"),
        (lambda: label(np.broadcast_to(GRID, (2**50, 2, 3))), "allocate"),
        (lambda: generate(2**50, 2, 3), "allocate"),
    ],
}


@pytest.mark.parametrize(
    ("kind", "call", "words"),
    [(kind, *case) for kind, cases in BAD_CALLS.items() for case in cases],
)
def test_a_bad_call_says_why(kind, call, words):
    with pytest.raises(kind, match=re.escape(words)) as raised:
        call()
    assert "--" not in str(raised.value)
    assert count([[1, 0, 1]]) == 2
