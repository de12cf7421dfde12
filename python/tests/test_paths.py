"""`steps`, `route` and `distances`, against SciPy."""

import gridmill
import numpy as np
import pytest
import reference
from numpy.testing import assert_array_equal


def mask_of(shape, place):
    mask = np.zeros(shape, bool)
    mask[tuple(place)] = True
    return mask


def assert_shortest(route, walls, starts, targets, connectivity=4, wrap=None):
    """Returns its steps."""
    far = reference.distances(walls, starts, connectivity, wrap)
    reached = far[targets & (far >= 0)]
    if not len(reached):
        assert route is None
        return -1
    assert route.dtype == np.int64 and route.shape == (reached.min() + 1, 2)
    assert_array_equal(far[tuple(route.T)], np.arange(len(route)))
    assert targets[tuple(route[-1])]
    cells = np.ravel_multi_index(route.T, walls.shape)
    moves = reference.MOVES[connectivity]
    beside = [reference.neighbours(walls.shape, it, wrap)[cells[:-1]] for it in moves]
    assert np.equal(beside, cells[1:]).any(axis=0).all()
    return reached.min()


@pytest.mark.parametrize("seed", range(300))
def test_any_ends_give_the_shortest_ways_in_the_graph_of_cells(seed):
    random = np.random.default_rng(seed)
    size = random.choice([1, 2, 3, 7, 14, 16, 17, 33, 63, 64, 65, 130], 2)
    shape = (random.integers(1, 2 + min(24, 6000 // size.prod())), *size)
    values = random.choice([-1, 1, 2, 3, 256], shape)
    walls = values * (random.random(shape) < random.choice([0, 0.05, 0.25, 0.4]))
    options = {"connectivity": (4, 8)[seed % 2], "wrap": reference.WRAPS[seed // 2 % 4]}

    def random_end():
        """As it is given, and as a mask for each grid."""
        if random.random() < 0.4:
            masks = random.random(shape) < 2 / size.prod()
            return masks, masks
        places = random.integers(-size, size, (shape[0], 2))
        if random.random() < 0.3:
            return places[0].tolist(), [mask_of(size, places[0])] * shape[0]
        return places, [mask_of(size, place) for place in places]

    (start, starts), (target, targets) = random_end(), random_end()
    far = [reference.distances(*each, **options) for each in zip(walls, starts)]
    found = gridmill.distances(walls, start, **options)
    assert_array_equal(found, np.array(far, np.int32), strict=True)
    routes = gridmill.route(walls, start, target, **options)
    queries = zip(routes, walls, starts, targets, strict=True)
    steps = np.array([assert_shortest(*each, **options) for each in queries], np.int64)
    found = gridmill.steps(walls, start, target, **options)
    assert_array_equal(found, steps, strict=True)


@pytest.mark.filterwarnings("ignore:.*walls were opened")
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("pattern", ["maze", "caves", "rooms"])
def test_many_queries_on_one_large_map(pattern, threads):
    walls = gridmill.generate(1, 1201, 1001, pattern=pattern, problem="path")[0] == 1
    start, *targets = np.random.default_rng(1).permutation(np.argwhere(~walls))[:13]
    targets, starts = np.reshape(targets, (3, 4, 2)), mask_of(walls.shape, start)
    far = reference.distances(walls, starts)

    assert_array_equal(gridmill.distances(walls, start, threads=threads), far)
    steps = gridmill.steps(walls, start, targets, threads=threads)
    assert_array_equal(steps, far[targets[..., 0], targets[..., 1]], strict=True)
    routes = gridmill.route(walls, start, targets, threads=threads)
    assert len(routes) == 12
    assert_shortest(routes[7], walls, starts, mask_of(walls.shape, targets[1, 3]))


def test_an_end_on_a_wall_has_no_route():
    walls = [[1, 0, 0]]
    assert gridmill.steps(walls, [(0, 0), (0, 2), (0, 0)], (0, 0)).tolist() == [-1] * 3
    assert gridmill.route(walls, (0, 0), (0, 2)) is None
    assert gridmill.distances(walls, (0, 0)).tolist() == [[-1, -1, -1]]


def test_a_route_to_its_own_start_is_one_cell():
    assert gridmill.steps([[0]], (0, 0), (-1, -1)) == 0
    assert gridmill.route([[0]], (0, 0), (-1, -1)).tolist() == [[0, 0]]


def test_the_leading_axes_broadcast():
    places = np.array([(0, 0), (0, 1), (0, 3)], np.uint8)
    steps = gridmill.steps(np.zeros((1, 4)), places[:, None], places)
    assert steps.tolist() == [[0, 1, 3], [1, 0, 2], [3, 2, 0]]


@pytest.mark.parametrize("wrap", reference.WRAPS)
@pytest.mark.parametrize("queries", [5, 500])
def test_queries_that_share_an_end(queries, wrap):
    random = np.random.default_rng(queries)
    for _ in range(6):
        walls = random.random((40, 70)) < 0.3
        shared, *others = random.integers(0, walls.shape, (queries, 2))
        far = reference.distances(walls, mask_of(walls.shape, shared), 4, wrap)
        steps = far[tuple(np.transpose(others))]
        assert_array_equal(gridmill.steps(walls, shared, others, wrap=wrap), steps)
        assert_array_equal(gridmill.steps(walls, others, shared, wrap=wrap), steps)


def test_a_map_that_changes_in_place_is_read_anew():
    walls = np.zeros((20, 20), bool)
    assert gridmill.steps(walls, (0, 0), [(0, 5), (0, 6)]).tolist() == [5, 6]
    walls[0, 3] = True
    assert gridmill.steps(walls, (0, 0), [(0, 5), (0, 6)]).tolist() == [7, 8]
