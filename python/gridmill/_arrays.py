"""Turns arguments into the arrays that the native module takes."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridmill import _native

Array: TypeAlias = NDArray[Any]
Numbers: TypeAlias = int | NDArray[np.int64]
End: TypeAlias = Array | tuple[int, int]
Connectivity: TypeAlias = Literal[4, 8]
Wrap: TypeAlias = Literal["horizontal", "vertical", "both"] | None

Result = TypeVar("Result")


def as_array(name: str, given: ArrayLike) -> Array:
    if type(given) is np.ndarray:
        return given
    # `asarray` would uncover whatever lies under the mask.
    if isinstance(given, np.ndarray) and np.ma.is_masked(given):
        raise ValueError(
            f"{name} has masked cells: say what they are, as in .filled(0)"
        )
    return np.asarray(given)


def as_stack(name: str, given: ArrayLike) -> Array:
    """Checked before anything is made in its shape."""
    stack = as_array(name, given)
    _native.check(name, stack)
    return stack


def spread(name: str, mask: Array, shape: tuple[int, ...]) -> Array:
    """A view of the mask with one grid for each of a stack's."""
    try:
        if mask.shape[-2:] == shape[-2:]:
            return np.broadcast_to(mask, shape)
    except ValueError:
        pass
    raise ValueError(f"{name} has the shape {mask.shape}, which does not fit {shape}")


def write_image(
    out: NDArray[np.int32] | None,
    inputs: tuple[Array, End | None],
    write: Callable[[NDArray[np.int32]], Result],
) -> tuple[NDArray[np.int32], Result]:
    """Has `write` fill `out`, or a new image in the first input's shape."""
    shape = inputs[0].shape
    if out is None:
        out = np.empty(shape, np.int32)
        return out, write(out.reshape(-1))
    if not isinstance(out, np.ndarray) or out.dtype != np.int32:
        kind = out.dtype if isinstance(out, np.ndarray) else type(out).__name__
        raise TypeError(f"out must be an array of int32, not {kind}")
    if out.shape != shape:
        raise ValueError(f"out must have the shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    arrays = (it for it in inputs if isinstance(it, np.ndarray))
    overlaps = any(np.may_share_memory(out, it) for it in arrays)
    if out.flags.c_contiguous and out.flags.aligned and not overlaps:
        return out, write(np.asarray(out).reshape(-1))
    out[...], result = write_image(None, inputs, write)
    return out, result
