"""`count`, `label`, `regions`, `keep` and `fill_holes`, against SciPy."""

import gridmill
import numpy as np
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage


def random_stack(random):
    sides = random.choice([1, 2, 3, 7, 14, 16, 17, 33, 63, 64, 65, 130], 2)
    shape = (random.integers(1, 2 + min(40, 4000 // sides.prod())), *sides)
    values = random.choice([-300, 1, 2, 256], shape)
    return values * (random.random(shape) < random.uniform(0.1, 1))


def random_options(random):
    choices = {
        "connectivity": [4, 8],
        "by_value": [True],
        "wrap": reference.WRAPS,
        "min_area": [0, 2, 5],
        "max_area": [5, 9, 500],
        "enclosed": [True],
        "largest": [0, 1, 3],
    }
    return {
        name: values[random.integers(len(values))]
        for name, values in choices.items()
        if random.random() < 0.35
    }


@pytest.mark.parametrize("seed", range(300))
def test_any_options_give_the_regions_of_the_graph_of_cells(seed):
    random = np.random.default_rng(seed)
    stack, options = random_stack(random), random_options(random)
    marks = random.random(stack.shape) < 0.05 if seed % 4 == 0 else None
    expected = np.array(
        [
            reference.label(grid, holding=None if seed % 4 else marks[at], **options)
            for at, grid in enumerate(stack)
        ]
    )
    options["holding"] = marks

    labels, counts = gridmill.label(stack, **options)
    assert_array_equal(labels, expected, strict=True)
    assert_array_equal(counts, expected.max(axis=(1, 2)).astype(np.int64), strict=True)
    assert_array_equal(gridmill.count(stack, **options), counts, strict=True)
    kept = gridmill.keep(stack, **options)
    assert_array_equal(kept, stack * (expected > 0), strict=True)

    rows = [
        {"grid": at, **row}
        for at, grid in enumerate(stack)
        for row in reference.table(grid, expected[at], options.get("wrap"))
    ]
    table = gridmill.regions(stack, **options)
    assert len(table) == 11 + ("by_value" in options)
    for name, column in table.items():
        assert_allclose(column, [row[name] for row in rows], err_msg=name)
    few = random.permutation(list(table))[: random.integers(1, 4)].tolist()
    chosen = gridmill.regions(stack, few, **options)
    assert list(chosen) == few
    for name in few:
        assert_array_equal(chosen[name], table[name], strict=True)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize(
    "shape", [(3000, 9, 11), (40, 200, 301), (2, 2100, 1300), (1, 3, 900_001)]
)
def test_stacks_that_the_threads_share_are_labelled_as_by_scipy(
    shape, connectivity, threads
):
    stack = np.random.default_rng(1).random(shape) < 0.45
    structure = ndimage.generate_binary_structure(2, connectivity // 4)
    expected = np.array([ndimage.label(grid, structure)[0] for grid in stack])
    areas = [np.bincount(grid.ravel()) for grid in expected]
    options = {"connectivity": connectivity, "threads": threads}

    assert_array_equal(gridmill.label(stack, **options)[0], expected)
    assert_array_equal(gridmill.count(stack, **options), expected.max(axis=(1, 2)))
    table = gridmill.regions(stack, ["grid", "area"], **options)
    assert_array_equal(table["area"], np.hstack([each[1:] for each in areas]))
    assert_array_equal(np.bincount(table["grid"]), expected.max(axis=(1, 2)))
    large = [each[grid] >= 6 for each, grid in zip(areas, expected)]
    assert_array_equal(gridmill.keep(stack, min_area=6, **options), stack & large)
    filled = [ndimage.binary_fill_holes(grid, structure) for grid in stack]
    assert_array_equal(gridmill.fill_holes(stack, **options), filled, strict=True)


@pytest.mark.parametrize("seed", range(60))
def test_only_the_small_holes_are_filled(seed):
    stack = random_stack(np.random.default_rng(seed))
    connectivity, max_area = (4, 8)[seed % 2], seed % 5
    holes = [
        reference.label(grid == 0, connectivity, enclosed=True, max_area=max_area)
        for grid in stack
    ]
    filled = gridmill.fill_holes(stack, connectivity, max_area)
    assert_array_equal(filled, np.logical_or(stack, holes), strict=True)


def test_a_mask_to_hold_broadcasts_and_fills_no_cell():
    stack = [[[1, 0, 1]], [[0, 0, 1]], [[1, 1, 1]]]
    assert gridmill.keep(stack, holding=[[1, 1, 0]]).tolist() == [
        [[1, 0, 0]],
        [[0, 0, 0]],
        [[1, 1, 1]],
    ]


def test_the_table_has_the_columns_of_the_command():
    table = gridmill.regions(np.ones((2, 3, 1, 1), np.float32), by_value=True)
    assert ",".join(table) == (
        "grid,label,area,top,left,bottom,right,row,col,perimeter,enclosed,value"
    )
    assert "".join(column.dtype.kind for column in table.values()) == "iiiiiiiffibf"
    assert table["grid"].tolist() == list(range(6))
