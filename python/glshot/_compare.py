from __future__ import annotations

import contextlib
import ctypes
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol, Union

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array
from ._frame import Frame
from ._images import Pixels, as_text, borrow
from ._library import ComparisonStruct, Handle, ImageStruct, call, decode, library
from ._settings import Flat, flatten, to_handle


class PilImage(Protocol):
    def getbands(self) -> tuple[str, ...]: ...


Picture = Union[Frame, ArrayLike, PilImage, str, "os.PathLike[str]"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """A verdict, which is true if the pictures match. If their sizes differ, only `message` says more."""

    __module__ = "glshot"

    match: bool
    message: str
    mode: str
    """It is "rounding" if both pictures have the same origin, or else "drift"; or by the tolerance, "exact" or "limits"."""
    score: float
    """The share of the tolerance that was used: up to 1 matches."""
    differing_pixels: int
    max_delta: int
    """In levels of 255."""
    psnr: float
    """In decibels."""
    diff: Array | None = field(repr=False)
    """RGBA, with faults in red; None if no pixel differs."""

    def __bool__(self) -> bool:
        return self.match


def read_picture(picture: object, name: str) -> Pixels | bytes:
    """Its pixels, or its path."""
    if isinstance(picture, (str, os.PathLike)):
        return as_text(picture, name)
    return Pixels(picture.color if isinstance(picture, Frame) else picture, name)


def _holds_labels(picture: object) -> bool:
    return isinstance(picture, np.ndarray) and picture.shape[2:] in ((), (1,)) and picture.dtype.kind in "iu" and picture.itemsize > 1


@contextlib.contextmanager
def read_tolerance(tolerance: dict[str, object], *pictures: object) -> Iterator[Flat]:
    """The library takes a mask as a file, so an array is one for this long."""
    given = {key: value for key, value in tolerance.items() if value is not None}
    # One level off is rounding in a colour, but another object in an id.
    if given.keys() <= {"ignore", "mask"} and any(map(_holds_labels, pictures)):
        given["exact"] = True
    mask = read_picture(given["mask"], "mask") if "mask" in given else None
    if not isinstance(mask, Pixels):
        yield flatten(given)
        return
    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        file.write(Pixels(np.not_equal(mask.array, 0), "mask").encode(file.name))
        file.flush()
        yield flatten({**given, "mask": file.name})


def compare(actual: Picture, expected: Picture, **tolerance: object) -> Comparison:
    """Compares two frames, arrays, PIL images or files, as `glshot compare` does. Pictures that differ are no error.

    The tolerance's keys are `exact`, `leniency`, `max_delta`, `max_pixels`, `ignore` and `mask`. With none, two pictures that
    glshot drew on one driver may differ only by rounding. A frame's arrays and their views say what drew them; copies do not.
    """
    sides = read_picture(actual, "actual"), read_picture(expected, "expected")
    images = [side.struct() if isinstance(side, Pixels) else ImageStruct(ctypes.sizeof(ImageStruct), path=side) for side in sides]
    with read_tolerance(tolerance, actual, expected) as flat:
        handle = Handle(call(library.glshot_compare, *map(ctypes.byref, images), to_handle(flat)), library.glshot_comparison_destroy)
    found = ComparisonStruct.from_address(handle.address)
    return Comparison(found.match, decode(found.message), decode(found.mode), found.score, found.differing_pixels, found.max_delta, found.psnr,
                      borrow(found.diff.contents, handle) if found.diff else None)
