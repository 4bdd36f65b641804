from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _trimesh
from ._arrays import Array, address, as_matrix, snapshot
from ._errors import Error
from ._images import anchored, as_text
from ._library import Handle, call, library, make_lock
from ._mesh import Mesh, mesh_from_geometry
from ._settings import Flat, Settings, first_map, flatten, overlay, to_handle

Path = Union[str, "os.PathLike[str]"]
Source = Union[Path, Mesh, _trimesh.Shape]


class _Part(NamedTuple):
    """What one of the library's objects is made from."""

    mesh: Mesh | None
    settings: Flat
    transform: Array | None = None  # within a trimesh.Scene


@dataclass
class _Entry:
    """An Object's state. Only a trimesh.Scene, or a trimesh with several materials, has more than one part."""

    parts: Sequence[_Part] = ()  # none for an object of the scene's own file
    pointers: list[int] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    matrix: Array | None = None  # once it is set, or if the parts have transforms

    def pose(self, matrix: Array) -> None:
        for index, pointer in enumerate(self.pointers):
            transform = self.parts[index].transform if self.parts else None
            whole = matrix if transform is None else matrix @ transform
            call(library.glshot_object_set_matrix, pointer, address(whole))

    def read_matrix(self) -> Array:
        matrix = np.empty((4, 4))
        library.glshot_object_get_matrix(self.pointers[0], address(matrix))
        return matrix


def _parts_of(source: object, settings: Flat) -> list[_Part]:
    if isinstance(source, Mesh):
        return [_Part(source, overlay(source._settings, settings))]
    if isinstance(source, (str, os.PathLike, Mapping)):
        return [_Part(None, {**flatten({"mesh": source}, copy=True), **settings})]
    if not _trimesh.recognises(source):
        raise Error(f"a scene takes a Mesh, a trimesh, a path or a primitive, not {type(source).__module__}.{type(source).__name__}")
    meshes: dict[int, list[Mesh]] = {}
    images: _trimesh.Images = {}
    parts = []
    for shape, transform in _trimesh.placements(source):
        if id(shape) not in meshes:
            meshes[id(shape)] = [mesh_from_geometry(*piece) for piece in _trimesh.read_shape(shape, images)]
        parts += [_Part(mesh, overlay(mesh._settings, settings), transform) for mesh in meshes[id(shape)]]
    if not parts:
        raise Error("this trimesh is empty")
    return parts


class Scene:
    """Objects to draw.

    It starts empty, with Y up, or from `source`: a model, a scene file, a shader, a built-in scene's name, a Mesh or a trimesh.
    Its files may name others under the folders of `allow_read`. Any other keyword, such as `lights`, is a default for
    Renderer.render. A pickled scene reads its files again.
    """

    __module__ = "glshot"
    __slots__ = ("_path", "_options", "_defaults", "_handle", "_entries", "_next_key", "_settings", "_merged_ids", "_lock", "__weakref__")

    def __init__(self, source: Source | None = None, *, allow_read: Path | Sequence[Path] | None = None, **settings: object) -> None:
        path = as_text(source, "source") if isinstance(source, (str, os.PathLike)) else None
        self._open(path, flatten({"allow_read": allow_read}), flatten(settings, copy=True))
        self._path: bytes | None = path and anchored(path)
        if path is None and source is not None:
            self.add(source)

    def _open(self, path: bytes | None, options: Flat, defaults: Flat) -> None:
        made = call(library.glshot_scene_create, to_handle(options)) if path is None else call(library.glshot_scene_load, path, to_handle(options))
        self._handle = Handle(made, library.glshot_scene_destroy)
        self._options, self._defaults, self._settings, self._lock = options, defaults, Settings(), make_lock()
        self._merged_ids: dict[int, int] = {}  # from an object's later parts to its first
        self._entries: dict[int, _Entry] = {}
        pointer = None
        while pointer := library.glshot_scene_next_object(self._handle, pointer):
            self._entries[len(self._entries)] = _Entry((), [pointer], [len(self._entries) + 1])
        self._next_key = len(self._entries)

    def add(self, mesh: Source | Mapping[str, object], *, matrix: ArrayLike | None = None, **settings: object) -> Object:
        """Adds a Mesh, a trimesh or a trimesh.Scene, a model file, or a primitive such as "cube" or {"sphere": {"radius": 2}}.

        The settings are an object's keys in a scene file, such as `material`, whose keys replace those of the mesh's own.
        """
        parts = _parts_of(mesh, flatten({"matrix": matrix, **settings}, copy=True))
        for part in parts:
            if part.mesh and part.mesh._geometry.texcoords is None and (key := first_map(part.settings)):
                raise Error(f'the mesh has no `texcoords` for its `{key}`; give some, or make that map a colour, such as "#fff"')
        with self._lock:
            self._insert(self._next_key, parts, None)
            self._next_key += 1
            return Object(self, self._next_key - 1)

    def _insert(self, key: int, parts: Sequence[_Part], matrix: Array | None) -> None:
        entry = _Entry(parts, matrix=matrix)
        try:
            for part in parts:
                entry.pointers.append(call(library.glshot_scene_add, self._handle, part.mesh and part.mesh._handle, to_handle(part.settings)))
            if matrix is None and parts[0].transform is not None:
                entry.matrix = entry.read_matrix()
            if entry.matrix is not None:
                entry.pose(entry.matrix)
        except BaseException:
            for pointer in reversed(entry.pointers):
                call(library.glshot_object_remove, pointer)
            raise
        entry.ids = [library.glshot_object_id(pointer) for pointer in entry.pointers]
        self._merged_ids.update(dict.fromkeys(entry.ids[1:], entry.ids[0]))
        self._entries[key] = entry

    def remove(self, thing: Object) -> None:
        """Takes an object out. Its id may go to a later one."""
        if not isinstance(thing, Object) or thing._scene is not self:
            raise Error("that is not an object of this scene")
        with self._lock:
            self._remove(thing._key, thing._entry())

    def _remove(self, key: int, entry: _Entry) -> None:
        del self._entries[key]  # first, so that an interruption leaves no pointer to what is gone
        try:
            for pointer in entry.pointers:
                call(library.glshot_object_remove, pointer)
        except Error:  # this kind of scene cannot be edited
            self._entries = dict(sorted({**self._entries, key: entry}.items()))
            raise
        for number in entry.ids[1:]:
            del self._merged_ids[number]

    @property
    def objects(self) -> tuple[Object, ...]:
        """In the order that they are drawn, with those of its file first."""
        with self._lock:
            return tuple(Object(self, key) for key in self._entries)

    def __repr__(self) -> str:
        return f"<glshot.Scene{' ' + os.fsdecode(self._path) if self._path else ''}: {len(self._entries)} objects>"

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            entries = {key: replace(entry, pointers=[]) for key, entry in self._entries.items()}
            return self._path, self._options, self._defaults, entries, self._next_key

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._path, options, defaults, entries, next_key = state
        self._open(self._path, options, defaults)
        added = {key: entry for key, entry in entries.items() if entry.parts}
        self._free_ids([number for entry in added.values() for number in entry.ids], {key for key in entries if key not in added})
        for key, entry in entries.items():
            if entry.parts:
                self._insert(key, entry.parts, entry.matrix)
            elif key in self._entries and entry.matrix is not None:
                self._entries[key].pose(entry.matrix)
                self._entries[key].matrix = entry.matrix
            if key not in self._entries or self._entries[key].ids != entry.ids:
                raise Error("the scene cannot be made again, since its file has changed")
        self._next_key = next_key

    def _free_ids(self, wanted: list[int], kept: set[int]) -> None:
        """Removes all but the kept keys, so that the next objects get the wanted ids. The library reuses the last one freed."""
        stand_in = [_Part(None, {"mesh": b"plane"})]
        while len(self._entries) < max(wanted, default=0):
            self._insert(len(self._entries), stand_in, None)
        turns = {number: turn for turn, number in enumerate(reversed(wanted))}
        for key in sorted(self._entries.keys() - kept, key=lambda key: turns.get(self._entries[key].ids[0], -1)):
            self._remove(key, self._entries[key])


class Object:
    """A mesh or a model in a scene, as Scene.add and Scene.objects give it."""

    __module__ = "glshot"
    __slots__ = ("_scene", "_key")

    def __init__(self, scene: Scene, key: int) -> None:
        self._scene, self._key = scene, key

    def _entry(self) -> _Entry:
        entry = self._scene._entries.get(self._key)
        if entry is None:
            raise Error("this object has been removed from its scene")
        return entry

    @property
    def id(self) -> int:
        """Its number in Frame.id, from 1."""
        with self._scene._lock:
            entry = self._entry()
            if not library.glshot_object_id(entry.pointers[0]):
                raise Error("in a scene that is just a model file, each node has an id, as `frame.id_names` lists; "
                            "for one id, use Scene().add(path)")
            return entry.ids[0]

    @property
    def mesh(self) -> Mesh | None:
        """What it shows; None for a file, a primitive, or a trimesh.Scene of several parts."""
        parts = self._entry().parts
        return parts[0].mesh if len(parts) == 1 else None

    @property
    def matrix(self) -> Array:
        """4x4, from its own coordinates to the scene's, with the translation in the last column. To move it, assign."""
        with self._scene._lock:
            entry = self._entry()
            return snapshot(entry.read_matrix() if entry.matrix is None else entry.matrix)

    @matrix.setter
    def matrix(self, value: ArrayLike) -> None:
        matrix = as_matrix(value, "matrix")
        with self._scene._lock:
            entry = self._entry()
            try:
                entry.pose(matrix)
            except Error:
                if len(entry.pointers) > 1 and entry.matrix is not None:
                    entry.pose(entry.matrix)
                raise
            entry.matrix = matrix

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and self._scene is other._scene and self._key == other._key

    def __hash__(self) -> int:
        return self._key

    def __repr__(self) -> str:
        entry = self._scene._entries.get(self._key)
        return f"<glshot.Object {entry.ids[0] if entry else '(removed)'}>"
