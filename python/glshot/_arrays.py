"""Reads users' arrays, and refuses those that could be misread."""
from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

Array = NDArray[Any]


def as_array(value: Any, name: str) -> Array:
    """Real numbers or bools, of any shape. It may share the value's memory."""
    if type(value) is not np.ndarray:
        if isinstance(value, np.ndarray) and np.any(getattr(value, "mask", False)):
            raise Error(f"`{name}` has masked values; fill them in first")
        if hasattr(value, "detach") and hasattr(value, "cpu"):  # a tensor, which may have a gradient or be on a GPU
            value = value.detach().cpu()
            value = value.float() if "bfloat16" in str(value.dtype) else value  # which NumPy lacks
    try:
        array: Array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as cause:
        raise Error(f"`{name}` cannot be read as an array: {cause}") from cause
    if array.dtype.kind not in "biuf":
        raise Error(f"`{name}` must hold real numbers, not {array.dtype if array.ndim else type(value).__name__}")
    return array


def as_rows(value: object, name: str, *widths: int) -> Array:
    array = as_array(value, name)
    if array.ndim != 2 or array.shape[1] not in widths:
        raise Error(f"`{name}` must have the shape {' or '.join(f'(n, {width})' for width in widths)}, not {array.shape}")
    return array


def as_floats(array: Array) -> Array:
    """A packed copy in 32 bits. What is too large becomes infinite, which the library refuses."""
    with np.errstate(over="ignore"):
        return np.array(array, np.float32, order="C")


def as_levels(array: Array, name: str) -> Array:
    """Whole numbers or bools, as uint8 or uint16."""
    if array.dtype.kind == "b":
        return np.where(array, np.uint8(255), np.uint8(0))
    if array.dtype.kind == "u" and array.itemsize <= 2:
        return array.astype(f"u{array.itemsize}", copy=False)
    least, most = array.min(initial=0), array.max(initial=0)
    if least < 0 or most > 255:
        raise Error(f"`{name}` holds {least if least < 0 else most}, but {array.dtype} is read as levels from 0 to 255; for 16 bits, use uint16")
    if most == 1:
        raise Error(f"`{name}` holds only the whole numbers 0 and 1; give floats if 1 is the brightest, or uint8 if 255 is")
    return array.astype(np.uint8)


def as_matrix(value: object, name: str) -> Array:
    """A packed copy, of 4x4 doubles."""
    array = as_array(value, name)
    if array.shape not in ((4, 4), (3, 4), (16,)):
        raise Error(f"`{name}` must have the shape (4, 4), (3, 4) or (16,), not {array.shape}")
    return np.array(np.vstack([array, [0, 0, 0, 1]]) if len(array) == 3 else array, np.float64, order="C").reshape(4, 4)


def address(array: Array | None) -> int | None:
    """The caller must keep the array while this is in use."""
    return None if array is None else int(array.__array_interface__["data"][0])


def _in_place(name: str) -> Callable[[Any, Any], Any]:
    def apply(self: Any, other: Any) -> Any:
        if not self.flags.writeable:
            return getattr(operator, name)(np.asarray(self), as_array(other, "the operand"))
        return getattr(np.ndarray, f"__i{name}__")(self, other)
    return apply


class Snapshot(np.ndarray):  # type: ignore[type-arg]
    """A property's value. An edit in place would be lost, so it is read-only, and `+=` makes a new array to assign."""

    __iadd__, __isub__, __imul__, __itruediv__, __imatmul__ = map(_in_place, ("add", "sub", "mul", "truediv", "matmul"))

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError("this array is read-only, since glshot would not see the edit: change a copy(), and assign that")
        np.asarray(self)[index] = value

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array) if array.ndim else array[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def snapshot(array: Array) -> Array:
    """Over a copy in bytes, so not even a library that ignores the flag can change the original."""
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape).view(Snapshot)
