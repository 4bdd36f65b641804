"""Arrays and PIL images, to and from the library's images."""
from __future__ import annotations

import ctypes
import os
from typing import Any

import numpy as np

from ._arrays import Array, address, as_array, as_floats, as_levels
from ._errors import Error
from ._library import BytesStruct, Handle, ImageStruct, call, library

TYPES = (np.dtype(np.uint8), np.dtype(np.uint16), np.dtype(np.float32))


class Drawn:
    """The base of a channel's array, and so of its views. It keeps the memory, and says what drew it."""

    def __init__(self, interface: dict[str, Any], owner: object, origin: bytes | None) -> None:
        self.__array_interface__ = interface
        self.owner = owner
        self.origin = origin


def drawn_of(value: object) -> Drawn | None:
    while isinstance(value, np.ndarray):
        value = value.base
    return value if isinstance(value, Drawn) else None


def borrow(image: ImageStruct, owner: Handle) -> Array:
    """With no copy."""
    shape = (image.height, image.width, image.channels)[:2 if image.channels == 1 else 3]
    interface = {"version": 3, "data": (image.data, False), "shape": shape, "typestr": TYPES[image.type].str}
    return np.asarray(Drawn(interface, owner, image.origin))


def is_pil(value: object) -> bool:
    return hasattr(value, "getbands") and hasattr(value, "convert")


def _from_pil(image: Any, name: str) -> Array:
    try:
        if image.mode.startswith("I"):
            levels = np.asarray(image)
            if levels.min() < 0 or levels.max() > 65535:
                raise Error(f"`{name}` has levels that do not fit in 16 bits")
            return levels.astype(np.uint16)
        plain = image.mode in ("L", "RGB", "RGBA", "F") and "transparency" not in image.info
        return np.asarray(image if plain else image.convert("RGBA"))
    except (OSError, ValueError) as cause:
        raise Error(f"`{name}` cannot be read: {cause}") from cause


class Pixels:
    """An image as the library takes it. Unless `copy` is set, it may share the value's memory."""

    def __init__(self, value: object, name: str, copy: bool = False) -> None:
        array = _from_pil(value, name) if is_pil(value) else as_array(value, name)
        if array.ndim not in (2, 3) or not array.size or array.shape[2:] > (4,) or max(array.shape) >= 2 ** 31:
            raise Error(f"`{name}` must be an image of shape (height, width) or (height, width, 1 to 4), not {array.shape}")
        if array.shape[2:] == (2,):  # grey and alpha
            array = array[..., [0, 0, 0, 1]]
        if array.dtype.kind != "f":
            array = as_levels(array, name)
        elif array.dtype != np.float32:
            array = as_floats(array)
        self.array: Array = array.copy() if copy else np.require(array, requirements=["C", "A"])
        drawn = drawn_of(value)
        self.origin = drawn.origin if drawn else None

    def struct(self) -> ImageStruct:
        """It is good for as long as this object is."""
        height, width, channels = (*self.array.shape, 1)[:3]
        return ImageStruct(ctypes.sizeof(ImageStruct), address(self.array), width, height, channels, TYPES.index(self.array.dtype), 0, self.origin)

    def encode(self, name: str) -> bytes:
        """As the kind of file that the name's extension says."""
        made = Handle(call(library.glshot_encode, ctypes.byref(self.struct()), as_text(name, "path")), library.glshot_bytes_destroy)
        contents = BytesStruct.from_address(made.address)
        return bytes((ctypes.c_char * contents.size).from_address(contents.data))


def as_text(value: str | bytes | os.PathLike[Any], name: str) -> bytes:
    """A path object is made absolute, so it is never taken for a built-in name or a colour."""
    try:
        text = os.fsencode(value)
    except UnicodeError as cause:
        raise Error(f"`{name}` is not valid text: {cause}") from None
    if b"\0" in text:
        raise Error(f"`{name}` holds a NUL character")
    return os.path.join(os.getcwdb(), text) if isinstance(value, os.PathLike) and not os.path.isabs(text) else text


def anchored(path: bytes) -> bytes:
    """So that a copy finds the file from another folder."""
    return os.path.join(os.getcwdb(), path) if not os.path.isabs(path) and os.path.isfile(path) else path


def to_srgb(linear: Array) -> Array:
    """Clipped to the range 0 to 1. A fourth channel is alpha, and is not encoded."""
    encoded: Array = np.array(linear, np.float64).clip(0, 1)
    rgb = encoded[..., :3]
    rgb[...] = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return encoded
