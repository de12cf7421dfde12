"""Arrays come in as they lie, and go out where they are wanted."""

import tracemalloc

import gridmill
import numpy as np
import pytest
import reference
from numpy.testing import assert_array_equal

STACK = np.random.default_rng(1).choice([0, 0, 0, 1, 2, 100], (2, 3, 19, 70))
DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "g"]


def unaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype)
    copy[:] = array.ravel()
    return copy.reshape(array.shape)


LAYOUTS = {
    "plain": lambda array: array,
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "Fortran": np.asfortranarray,
    "reversed": lambda array: array[::-1, :, ::-1, ::-1],
    "stepped": lambda array: array[:, ::2, 1::2, ::3],
    "transposed": lambda array: array.transpose(2, 0, 3, 1)[:2],
    "broadcast": lambda array: np.broadcast_to(array[0, :, :1], array.shape),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_any_dtype_and_layout_gives_the_same_answers(dtype, layout):
    stack = LAYOUTS[layout](STACK.astype(dtype))
    grids = stack.astype(int).reshape(-1, *stack.shape[-2:])
    for by_value in False, True:
        options = {"by_value": by_value, "min_area": 2}
        labels = [reference.label(grid, **options) for grid in grids]
        labels = np.reshape(labels, stack.shape)
        assert_array_equal(gridmill.label(stack, **options)[0], labels)
        assert_array_equal(gridmill.count(stack, **options), labels.max(axis=(2, 3)))
        kept = gridmill.keep(stack, **options)
        assert_array_equal(kept, np.where(labels, stack, 0))
        assert kept.dtype == stack.dtype
    starts = np.eye(*stack.shape[-2:], dtype=bool)
    far = [reference.distances(grid, starts) for grid in grids]
    assert_array_equal(gridmill.distances(stack, starts), np.reshape(far, stack.shape))


def test_what_equals_zero_or_true_counts_as_that():
    assert gridmill.count([[1.0, -0.0, 1.0]]) == 2
    assert gridmill.count(np.uint8([[1, 2, 255]]).view(bool), by_value=True) == 1


def test_large_values_are_told_apart():
    for values in np.uint64([[2**64 - 1, 2**64 - 2, 2**63]]), [[1e15, 1e15 + 1, -1e15]]:
        table = gridmill.regions(values, ["value"], by_value=True)
        assert_array_equal(table["value"], values[0], strict=True)


def test_anything_that_numpy_takes_will_do():
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return np.eye(3)

    for grid in (
        Tensor(),
        memoryview(np.eye(3)),
        np.eye(3).tolist(),
        np.ma.array(np.eye(3)),
    ):
        count = gridmill.count(grid, connectivity=np.int64(4))
        assert type(count) is int and count == 3


@pytest.mark.parametrize("shape", [(0, 4, 5), (2, 0, 5), (2, 4, 0), (3, 0, 4, 5)])
def test_no_grids_or_no_cells(shape):
    stack, none = np.ones(shape), np.zeros(shape[:-2], np.int64)
    assert_array_equal(gridmill.count(stack), none, strict=True)
    assert gridmill.label(stack)[0].shape == shape
    assert gridmill.keep(stack).shape == gridmill.fill_holes(stack).shape == shape
    assert gridmill.regions(stack)["area"].shape == (0,)
    mask = np.ones(shape[-2:], bool)
    assert gridmill.distances(stack, mask).shape == shape
    assert_array_equal(gridmill.steps(stack, mask, mask), none - 1, strict=True)
    assert gridmill.route(stack, mask, mask) == [None] * none.size


@pytest.mark.parametrize("layout", ["plain", "Fortran", "reversed", "unaligned"])
def test_out_is_filled_and_returned(layout):
    out = LAYOUTS[layout](np.full(STACK.shape, 7, np.int32))
    assert gridmill.label(STACK, out)[0] is out
    assert_array_equal(out, gridmill.label(STACK)[0])
    assert gridmill.distances(STACK, (1, 1), out) is out
    assert_array_equal(out, gridmill.distances(STACK, (1, 1)))


def test_out_may_overlap_the_input():
    memory = np.random.default_rng(1).integers(0, 2, (9, 300, 300), np.int32)
    expected = gridmill.label(memory[:-1])[0]
    assert_array_equal(gridmill.label(memory[:-1], memory[1:])[0], expected)


def test_numpy_makes_no_copy_of_the_input():
    stack = np.zeros((40, 500, 500), ">f4").transpose(0, 2, 1)
    tracemalloc.start()
    gridmill.count(stack, holding=stack)
    gridmill.regions(stack, by_value=True)
    gridmill.route(stack, (0, 0), (0, 1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < stack.nbytes / 100
