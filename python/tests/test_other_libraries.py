"""The docs' table of other libraries' calls, for SciPy and scikit-image."""

import gridmill
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import measure, morphology, segmentation


@pytest.mark.parametrize("seed", range(10))
def test_their_calls_are_ours(seed):
    random = np.random.default_rng(seed)
    classes = random.integers(0, 3, (60, 70))
    mask = classes > 0
    seeds = mask & (random.random(mask.shape) < 0.002)
    for theirs, ours in [
        (ndimage.label(classes)[0], gridmill.label(classes, connectivity=4)[0]),
        (ndimage.binary_fill_holes(mask), gridmill.fill_holes(mask)),
        (
            ndimage.binary_propagation(seeds, mask=mask),
            gridmill.keep(mask, holding=seeds, connectivity=4),
        ),
        (measure.label(classes), gridmill.label(classes, by_value=True)[0]),
        (
            morphology.remove_small_objects(mask, max_size=3),
            gridmill.keep(mask, min_area=4, connectivity=4),
        ),
        (
            segmentation.clear_border(classes),
            gridmill.keep(classes, enclosed=True, by_value=True),
        ),
    ]:
        assert_array_equal(ours, theirs)

    theirs = measure.regionprops_table(
        measure.label(classes), properties=["area", "bbox", "centroid"]
    )
    columns = ["area", "top", "left", "bottom", "right", "row", "col"]
    ours = gridmill.regions(classes, columns, by_value=True)
    assert_allclose(list(ours.values()), list(theirs.values()))
