"""A mesh's arrays: checked, and then laid out as the library takes them."""
from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._arrays import Array, address, as_array, as_floats, as_levels, as_rows
from ._errors import Error
from ._library import MeshDescStruct

# So many times its own size from the origin, rounding to floats moves a vertex by 0.002% of that size.
_FAR = 256


def _read_faces(value: object, vertex_count: int) -> Array:
    array = as_array(value, "faces")
    if array.size % 4 == 0 and array.size > 32 and array.shape[1:] in ((), (4,)) and (array.ravel()[::4] == 3).all():
        raise Error("each of the `faces` seems to begin with its count of corners, as in VTK; leave those out")
    array = as_rows(array.reshape(-1, 3) if array.ndim == 1 and array.size % 3 == 0 else array, "faces", 2, 3, 4)
    if not len(array):
        raise Error("`faces` is empty; for points, leave it out")
    if array.dtype.kind == "b" or array.dtype.kind == "f" and (array != np.floor(array)).any():
        raise Error("`faces` must hold whole numbers")
    _check_indices(array, vertex_count)
    return np.array(array, np.uint32, order="C")


def _check_indices(faces: Array, vertex_count: int) -> None:
    for index in faces.min().item(), faces.max().item():
        if not 0 <= index < vertex_count:
            raise Error(f"`faces` names vertex {index}, but they run from 0 to {vertex_count - 1}")


def _split_quads(quads: Array, positions: Array) -> Array:
    """From the first corner, unless that diagonal lies outside the quad."""
    a, b, c, d = positions[quads.T]
    with np.errstate(all="ignore"):
        outside = (np.cross(b - a, c - a) * np.cross(c - a, d - a)).sum(axis=1) < 0
    return np.ascontiguousarray(np.where(outside[:, None], np.roll(quads, -1, axis=1), quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def read_colors(value: object, name: str, count: int) -> Array:
    """As RGBA floats. One colour stands for `count` of it."""
    array = as_array(value, name)
    array = as_rows(np.tile(array, (count, 1)) if array.shape in ((3,), (4,)) else array, name, 3, 4)
    if array.dtype.kind != "f":
        levels = as_levels(array, name)
        array = levels / np.iinfo(levels.dtype).max
    colors = np.ones((len(array), 4), np.float32)
    colors[:, :array.shape[1]] = as_floats(array)
    return colors


def _choose_origin(positions: Array) -> tuple[float, ...]:
    """Zero, unless the mesh is far away. It then lies on a coarse grid, so that it seldom changes as the mesh deforms."""
    for points in positions[::len(positions) // 16 + 1], positions:  # a few are enough to show that it is near
        spans = list(zip(points.min(axis=0).tolist(), points.max(axis=0).tolist()))
        size, distance = max(high - low for low, high in spans), sum(abs(low) + abs(high) for low, high in spans) / 2
        if not _FAR * size < distance < 1e15:
            return 0, 0, 0
    step = 2.0 ** math.ceil(math.log2(size) + 2) if size else 0
    return tuple(low - math.remainder(low, step) if step else low for low, _ in spans)


@dataclass(frozen=True, eq=False)
class Geometry:
    """Its arrays are its own, and never change."""

    positions: Array
    faces: Array | None = None
    normals: Array | None = None
    colors: Array | None = None
    texcoords: Array | None = None
    face_colors: Array | None = None
    creases: bool = False
    flat: bool = False

    @property
    def has_triangles(self) -> bool:
        return self.faces is not None and self.faces.shape[1] == 3

    def changed(self, given: dict[str, object]) -> Geometry:
        """With those arrays in place of its own. None takes one away."""
        new: dict[str, Any] = dict.fromkeys(given)
        positions, faces = self.positions, self.faces
        if "positions" in given:
            rows = as_rows(given["positions"], "positions", 3)
            positions = new["positions"] = np.array(rows, np.float32 if rows.dtype == np.float32 else np.float64, order="C")
            if not len(positions):
                raise Error("`positions` is empty")
            if self.has_triangles:
                new.setdefault("normals")  # they were for the old shape
        if "faces" in given:
            faces = None if given["faces"] is None else _read_faces(given["faces"], len(positions))
            new["faces"] = _split_quads(faces, positions) if faces is not None and faces.shape[1] == 4 else faces
        elif faces is not None and len(positions) < len(self.positions):
            _check_indices(faces, len(positions))
        for name, width in ("normals", 3), ("texcoords", 2):
            if given.get(name) is not None:
                new[name] = as_floats(as_rows(given[name], name, width))
        if given.get("colors") is not None:
            new["colors"] = read_colors(given["colors"], "colors", len(positions))
        if given.get("face_colors") is not None:
            if faces is None:
                raise Error("`face_colors` needs `faces`")
            new["face_colors"] = read_colors(given["face_colors"], "face_colors", len(faces)).repeat(2 if faces.shape[1] == 4 else 1, axis=0)
        return replace(self, **new)._checked()

    def _checked(self) -> Geometry:
        for name in "normals", "colors", "texcoords":
            array = getattr(self, name)
            if array is not None and len(array) != len(self.positions):
                raise Error(f"there are {len(self.positions)} positions, but {len(array)} {name}")
        if self.face_colors is not None and (self.faces is None or len(self.faces) != len(self.face_colors)):
            raise Error("`face_colors` must have one colour for each of the `faces`")
        if self.face_colors is not None and self.colors is not None:
            raise Error("give `colors` or `face_colors`, not both")
        if self.flat and (self.creases or self.normals is not None):
            raise Error("a `flat` mesh takes neither `creases` nor `normals`")
        return self


class Layout:
    """A geometry in floats about an origin, with vertices of their own for faces that cannot share them."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        apart = geometry.flat or geometry.face_colors is not None
        self._corners = geometry.faces.ravel() if apart and geometry.faces is not None else None
        self.origin = _choose_origin(geometry.positions)
        self.positions = self._spread(as_floats(geometry.positions - np.array(self.origin) if any(self.origin) else geometry.positions))
        self.normals = None if geometry.normals is None else self._spread(geometry.normals)
        self.has_creases = geometry.creases and geometry.has_triangles and geometry.normals is None

    def _spread(self, array: Array) -> Array:
        return array if self._corners is None else array.take(self._corners, axis=0)

    def struct(self) -> MeshDescStruct:
        """It is good for as long as this object is."""
        geometry = self._geometry
        corners = 1 if geometry.faces is None else geometry.faces.shape[1]
        colors, texcoords = (None if array is None else self._spread(array) for array in (geometry.colors, geometry.texcoords))
        colors = colors if geometry.face_colors is None else geometry.face_colors.repeat(corners, axis=0)
        faces = geometry.faces if self._corners is None else None
        self._arrays = self.positions, self.normals, colors, texcoords, faces
        return MeshDescStruct(ctypes.sizeof(MeshDescStruct), len(self.positions), *map(address, self._arrays), 0 if faces is None else len(faces),
                              corners, self.has_creases, self.origin)
