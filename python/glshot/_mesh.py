from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _trimesh
from ._arrays import Array, address, snapshot
from ._errors import Error
from ._geometry import Geometry, Layout
from ._library import Handle, call, library, make_lock
from ._settings import Flat

_ARRAYS = ("positions", "faces", "normals", "colors", "texcoords", "face_colors")


class _Optional:
    """A property for an array that a mesh may lack."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, mesh: Mesh | None, owner: type) -> Array | None:
        if mesh is None:
            return self  # type: ignore[return-value]
        array = getattr(mesh._geometry, self._name)
        return None if array is None else snapshot(array)

    def __set__(self, mesh: Mesh, value: ArrayLike | None) -> None:
        mesh.update(**{self._name: value})


class Mesh:
    """Triangles, lines or points, which any number of objects may show. The arrays are copied: to change one, assign.

    positions    (n, 3); or a trimesh's Trimesh or PointCloud, which brings its other arrays and its material
    faces        (m, 3) for triangles, (m, 4) for quads or (m, 2) for lines; without them, the mesh is points
    normals      (n, 3); without them, each vertex gets the mean of its faces'
    colors       (n, 3 or 4), in sRGB: floats from 0 to 1, or whole numbers to 255
    texcoords    (n, 2), from the bottom left of an image
    face_colors  (m, 3 or 4), in place of `colors`
    creases      where normals are made, edges of over 40 degrees stay sharp; such a mesh is slower to deform
    flat         every edge is sharp
    """

    __module__ = "glshot"
    __slots__ = ("_geometry", "_settings", "_handle", "_deformable_about", "_lock", "__weakref__")

    def __init__(self, positions: ArrayLike | _trimesh.Shape, faces: ArrayLike | None = None, *, normals: ArrayLike | None = None,
                 colors: ArrayLike | None = None, texcoords: ArrayLike | None = None, face_colors: ArrayLike | None = None,
                 creases: bool | None = None, flat: bool | None = None) -> None:
        given: dict[str, object] = {name: value for name, value in zip(_ARRAYS[1:], (faces, normals, colors, texcoords, face_colors))
                                    if value is not None}
        if not _trimesh.recognises(positions):
            self._start(Geometry(np.empty((0, 3)), creases=bool(creases), flat=bool(flat)).changed({"positions": positions, **given}), {})
            return
        pieces = _trimesh.read_shape(positions, {}) if not _trimesh.is_scene(positions) else []
        if len(pieces) != 1:
            raise Error("a Mesh takes a trimesh that has vertices and one material; give a trimesh.Scene, or several materials, to Scene.add")
        own, settings = pieces[0]
        if creases is not None or flat is not None or normals is not None:
            own = Geometry(own.positions, own.faces, None, own.colors, own.texcoords, own.face_colors, bool(creases), bool(flat))
        if colors is not None or face_colors is not None:
            given = {"colors": None, "face_colors": None, **given}
        self._start(own.changed(given), settings)

    def _start(self, geometry: Geometry, settings: Flat) -> None:
        layout = Layout(geometry)
        self._handle = Handle(call(library.glshot_mesh_create, ctypes.byref(layout.struct())), library.glshot_mesh_destroy)
        self._geometry, self._settings, self._lock = geometry, settings, make_lock()
        self._deformable_about = None if layout.has_creases else layout.origin

    def update(self, **arrays: ArrayLike | None) -> None:
        """Changes several arrays at once, as a new number of vertices needs. None takes one away. On failure, nothing changes."""
        if unknown := arrays.keys() - set(_ARRAYS):
            raise Error(f"a mesh has no `{min(unknown)}`; use some of: {', '.join(_ARRAYS)}")
        with self._lock:
            old = self._geometry
            new = old.changed(dict(arrays))
            layout = Layout(new)
            about = None if layout.has_creases else layout.origin
            if (arrays.keys() <= {"positions", "normals"} and about and about == self._deformable_about and len(new.positions) == len(old.positions)
                    and (new.has_triangles or (new.normals is None) == (old.normals is None))):
                call(library.glshot_mesh_set_positions, self._handle, address(layout.positions), address(layout.normals), len(layout.positions))
            else:
                call(library.glshot_mesh_replace, self._handle, ctypes.byref(layout.struct()))
            self._geometry, self._deformable_about = new, about

    @property
    def positions(self) -> Array:
        """Assigning to it deforms the mesh. Triangles then get new normals, in place of any that were given."""
        return snapshot(self._geometry.positions)

    @positions.setter
    def positions(self, value: ArrayLike) -> None:
        self.update(positions=value)

    faces = _Optional("Triangles or lines. Quads have been split.")
    normals = _Optional("Those that were given, if any.")
    colors = _Optional("sRGB and alpha, from 0 to 1.")
    texcoords = _Optional("From the bottom left of an image.")
    face_colors = _Optional("sRGB and alpha, from 0 to 1.")

    def __repr__(self) -> str:
        geometry = self._geometry
        faces = "" if geometry.faces is None else f", {len(geometry.faces)} {'triangles' if geometry.has_triangles else 'lines'}"
        return f"<glshot.Mesh: {len(geometry.positions)} vertices{faces}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return mesh_from_geometry, (self._geometry, self._settings)


def mesh_from_geometry(geometry: Geometry, settings: Flat) -> Mesh:
    """The settings are defaults for each object that shows it."""
    mesh = Mesh.__new__(Mesh)
    mesh._start(geometry, settings)
    return mesh
