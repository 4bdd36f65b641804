from __future__ import annotations

import io
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array
from ._camera import Camera, camera_from_struct
from ._errors import Error
from ._images import Drawn, Pixels, as_text, borrow, drawn_of, to_srgb
from ._library import CHANNELS, CameraStruct, FrameStruct, Handle, decode


def _to_levels(shares: Array) -> Array:
    levels: Array = np.rint(np.nan_to_num(shares).clip(0, 1) * 255).astype(np.uint8)
    return levels


class MissingChannel(Error, AttributeError):
    """So that hasattr works."""


class Frame:
    """What Renderer.render gives. Its arrays are writable and contiguous, top row first, and outlive everything else.

    All channels but colour hold what is at the pixel's centre, and zeros where there is nothing.
    """

    __module__ = "glshot"
    __slots__ = ("_arrays", "_camera", "id_names", "warnings", "incomplete")

    id_names: tuple[str, ...]
    """With the channel `id`: the name of each number, from 0."""
    warnings: tuple[str, ...]
    """Those that drawing it gave."""
    incomplete: bool
    """Whether it lacks something, which takes `allow_incomplete=True`."""

    def __init__(self, handle: Handle) -> None:
        made = FrameStruct.from_address(handle.address)
        self._arrays = {name: borrow(image.contents, handle) for name in CHANNELS if (image := getattr(made, name))}
        self._camera = bytes(made.camera.contents)
        self.id_names = tuple(decode(name or b"") for name in made.id_names[:made.id_count])
        self.warnings = tuple(map(decode, made.warnings[:made.warning_count]))
        self.incomplete = made.incomplete

    def _channel(self, name: str) -> Array:
        if name not in CHANNELS:
            raise Error(f"there is no channel {name!r}; use one of: {', '.join(CHANNELS)}")
        if name not in self._arrays:
            raise MissingChannel(f"this frame has no `{name}`; ask for it, with render(..., channels={[*self._arrays, name]})")
        return self._arrays[name]

    @property
    def channels(self) -> tuple[str, ...]:
        """The names of those that it has."""
        return tuple(self._arrays)

    @property
    def color(self) -> Array:
        """(height, width, 4): sRGB and straight alpha as uint8, unless `color_type` says otherwise."""
        return self._channel("color")

    @property
    def depth(self) -> NDArray[np.float32]:
        """(height, width): the distance along the view axis."""
        return self._channel("depth")

    @property
    def normal(self) -> NDArray[np.float32]:
        """(height, width, 3): unit normals, in the scene's coordinates, or with `normal_frame="camera"` in the given camera's."""
        return self._channel("normal")

    @property
    def albedo(self) -> NDArray[np.float32]:
        """(height, width, 3): the base colour, linear and unlit."""
        return self._channel("albedo")

    @property
    def mask(self) -> NDArray[np.uint8]:
        """(height, width): 255 where there is something."""
        return self._channel("mask")

    @property
    def id(self) -> NDArray[np.uint16]:
        """(height, width): each object's `id`; or in a scene that is just a model file, each node's number."""
        return self._channel("id")

    @property
    def camera(self) -> Camera:
        """What saw it, which can be given to `render`. It has the convention of the one that was given, or else OpenCV's."""
        return camera_from_struct(CameraStruct.from_buffer_copy(self._camera))

    def save(self, path: str | os.PathLike[str], channel: str = "color") -> None:
        """Writes a channel as .png, .jpg, .webp or .exr, or as .npy with the array's own type. Floats need one of the last two."""
        array, target = self._channel(channel), Path(os.fsdecode(as_text(path, "path")))
        kind = target.suffix.lower()
        if kind == ".npy":
            stream = io.BytesIO()
            np.save(stream, array)
            contents = stream.getvalue()
        elif channel == "id" and kind not in (".png", ".exr"):
            raise Error(f"{target}: only .png, .exr and .npy can hold ids")
        else:
            contents = Pixels(array.astype(np.float32) if channel == "id" and kind == ".exr" else array, channel).encode(str(target))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(contents)
        except OSError as cause:
            raise Error(f"{target}: cannot write it: {cause.strerror}", "machine", str(target)) from cause

    def _repr_png_(self) -> bytes:
        """How a notebook shows it: its colour, or else a picture of its first channel."""
        name, array = next(iter(self._arrays.items()))
        if name == "id":
            array = (array[..., None].astype(np.uint32) * [151, 89, 203] % 256).astype(np.uint8)
        elif name == "depth":
            seen = array[array != 0] if array.any() else array
            array = _to_levels((array != 0) * (1 - 0.8 * (array - seen.min()) / (np.ptp(seen) or 1)))
        elif array.dtype.kind == "f":
            array = _to_levels(array * 0.5 + 0.5 if name == "normal" else to_srgb(array))
        return Pixels(array, name).encode("frame.png")

    def __repr__(self) -> str:
        height, width = next(iter(self._arrays.values())).shape[:2]
        return f"<glshot.Frame {width}x{height}: {', '.join(self._arrays)}>"

    def __getstate__(self) -> tuple[Any, ...]:
        origins = {name: drawn.origin for name, array in self._arrays.items() if (drawn := drawn_of(array))}
        return self._arrays, origins, self._camera, self.id_names, self.warnings, self.incomplete

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        arrays, origins, self._camera, self.id_names, self.warnings, self.incomplete = state
        own = {name: np.require(array, requirements=["C", "W"]) for name, array in arrays.items()}
        self._arrays = {name: np.asarray(Drawn(array.__array_interface__, array, origins[name])) for name, array in own.items()}
