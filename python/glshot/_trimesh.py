"""Reads trimesh's objects by their attributes, so that it need not be installed."""
from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from ._arrays import Array, as_array, as_matrix
from ._errors import Error
from ._geometry import Geometry, read_colors
from ._images import Pixels, to_srgb
from ._settings import Flat, flatten

Piece = tuple[Geometry, Flat]  # with the settings of an object that shows it
Images = dict[int, Pixels]  # by the id of the PIL image, which materials often share

_MAPS = {"baseColorTexture": "color_map", "metallicRoughnessTexture": "metallic_roughness_map", "normalTexture": "normal_map",
         "occlusionTexture": "occlusion_map", "emissiveTexture": "emissive_map"}


class Shape(Protocol):
    """A Trimesh, a PointCloud, a Path3D or a trimesh.Scene."""

    @property
    def bounds(self) -> Any: ...


def is_scene(value: object) -> bool:
    return hasattr(value, "graph") and hasattr(value, "geometry")


def recognises(value: object) -> bool:
    return is_scene(value) or hasattr(value, "vertices") and (hasattr(value, "visual") or hasattr(value, "entities"))


def placements(value: Any) -> list[tuple[Any, Array | None]]:
    """Each shape, with its transform if it is in a scene."""
    if not is_scene(value):
        return [(value, None)]
    nodes = (value.graph[node] for node in sorted(value.graph.nodes_geometry, key=str))
    return [(value.geometry[name], as_matrix(matrix, f"the transform of {name}")) for matrix, name in nodes if name in value.geometry]


def _file_type(shape: Any) -> str:
    kind = getattr(getattr(shape, "source", None), "file_type", None) or getattr(shape, "metadata", {}).get("file_name") or ""
    return str(kind).rpartition(".")[2].lower()


def _pixels(image: object, name: str, images: Images) -> Pixels:
    if id(image) not in images:
        images[id(image)] = Pixels(image, name, copy=True)
    return images[id(image)]


def _pbr_settings(material: Any, images: Images) -> dict[str, object]:
    """What is None has glTF's default. trimesh keeps the colour factors linear, as glTF does."""
    def given(name: str, default: object) -> Any:
        value = getattr(material, name, None)
        return default if value is None else value
    keys: dict[str, object] = {
        "color": to_srgb(read_colors(given("baseColorFactor", np.ones(4)), "baseColorFactor", 1)[0]),
        "emissive": to_srgb(as_array(given("emissiveFactor", np.zeros(3)), "emissiveFactor")),
        "metallic": given("metallicFactor", 1), "roughness": given("roughnessFactor", 1),
        "alpha": given("alphaMode", "opaque").lower(), "alpha_cutoff": given("alphaCutoff", None)}
    for name, key in _MAPS.items():
        if (image := given(name, None)) is not None:
            keys[key] = _pixels(image, name, images)
    return {"cull": None if given("doubleSided", False) else "back", "material": keys}


def _simple_settings(material: Any, has_texcoords: bool, images: Images) -> dict[str, object]:
    """As an OBJ's material is drawn: a map replaces the colour."""
    shininess = getattr(material, "_glossiness", None)  # the property gives 1 where there is none
    keys: dict[str, object] = {"roughness": None if shininess is None else min((2 / (max(shininess, 0) + 2)) ** 0.25, 0.7)}
    pixels = None if material.image is None else _pixels(material.image, "the material's image", images)
    if pixels is None:
        keys["color"] = material.diffuse
    elif not has_texcoords and pixels.array.ndim == 3 and (pixels.array == pixels.array[0, 0]).all():  # how trimesh writes a plain colour
        keys["color"] = pixels.array[0, 0]
    else:
        keys["color_map"] = pixels
    return {"material": keys}


def _material_settings(material: Any, has_texcoords: bool, images: Images) -> Flat:
    if material is None:
        return {}
    return flatten(_pbr_settings(material, images) if hasattr(material, "baseColorFactor") else _simple_settings(material, has_texcoords, images))


def _are_made(shape: Any, normals: Any) -> bool:
    """Whether they are trimesh's own, which weighs each face by its angle. A file's differ at least by their rounding."""
    if not hasattr(shape, "face_angles"):
        return False
    weighted = shape.face_angles[..., None] * shape.face_normals[:, None]
    sums = np.stack([np.bincount(np.ravel(shape.faces), weighted[..., axis].ravel(), len(normals)) for axis in range(3)], axis=1)
    return bool(np.allclose(sums, normals * np.linalg.norm(sums, axis=1, keepdims=True), rtol=0, atol=1e-10))


def _own_normals(shape: Any) -> Any:
    """Asking for vertex_normals makes smooth ones, even for a cube, and caches them where it keeps those that were given."""
    normals = shape.vertex_normals if "vertex_normals" in getattr(shape, "_cache", ()) else None
    usable = normals is not None and np.isfinite(normals).all() and np.any(normals)
    return normals if usable and not _are_made(shape, normals) else None


def _read_path(path: Any) -> list[Piece]:
    strips = [as_array(entity.discrete(path.vertices), "a path") for entity in path.entities]
    ends = [np.pad(strip, ((0, 0), (0, 3 - strip.shape[1]))).repeat(2, axis=0)[1:-1] for strip in strips]
    if not ends:
        return []
    positions, colors = np.concatenate(ends), getattr(path, "colors", None)
    colors = None if colors is None else np.repeat(colors, list(map(len, ends)), axis=0)
    return [(Geometry(positions).changed({"positions": positions, "faces": np.arange(len(positions)).reshape(-1, 2), "colors": colors}), {})]


def read_shape(shape: Any, images: Images) -> list[Piece]:
    """One piece for each material, and none if it is empty."""
    if not recognises(shape) or is_scene(shape):
        raise Error(f"glshot cannot draw a {type(shape).__name__}; make a Trimesh of it")
    if hasattr(shape, "entities"):
        return _read_path(shape)
    visual, faces, file_type = shape.visual, getattr(shape, "faces", None), _file_type(shape)
    if not len(shape.vertices) or faces is not None and not len(faces):
        return []
    kind, normals = getattr(visual, "kind", None), _own_normals(shape)
    texcoords = visual.uv if kind == "texture" else None
    colors = visual.vertex_colors if kind == "vertex" else None
    if kind == "texture" and "color" in visual.vertex_attributes:
        colors = visual.vertex_attributes["color"]
    colors = colors if colors is not None and len(colors) else None
    if colors is not None and (kind == "texture" or file_type in ("gltf", "glb")):  # glTF's are linear
        colors = to_srgb(read_colors(colors, "colors", 1))
    flat = normals is None and file_type in ("stl", "gltf", "glb")
    whole = Geometry(np.empty((0, 3)), creases=not flat, flat=flat).changed({
        "positions": shape.vertices, "faces": faces, "normals": normals, "colors": colors, "texcoords": texcoords,
        "face_colors": visual.face_colors if kind == "face" else None})
    material = visual.material if kind == "texture" else None
    materials = getattr(material, "materials", None)
    if materials is None:
        return [(whole, _material_settings(material, texcoords is not None, images))]
    chosen = as_array(visual.face_materials, "face_materials")
    return [(whole.changed({"faces": as_array(faces, "faces")[chosen == index]}), _material_settings(materials[index], texcoords is not None, images))
            for index in np.unique(chosen)]
