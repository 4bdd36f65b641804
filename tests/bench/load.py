"""Writes one bumpy torus of a million triangles in each format, and races `glshot info` against Assimp's import."""
import io
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from race import race
from samples.glb import Glb

AROUND, ACROSS = 1000, 500

# Assimp writes these from the OBJ, by its names for them. It cannot read the binary FBX that it writes.
CONVERTED = {"fbxa": "text.fbx", "collada": "model.dae"}


def torus() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    u, v = np.meshgrid(np.arange(AROUND) * 2 * np.pi / AROUND, np.arange(ACROSS) * 2 * np.pi / ACROSS, indexing="ij")
    normals = np.stack([np.cos(v) * np.cos(u), np.sin(v), np.cos(v) * np.sin(u)], -1)
    ring = np.stack([np.cos(u), 0 * u, np.sin(u)], -1)
    points = 3 * ring + normals * (1 + 0.05 * np.sin(20 * u) * np.sin(9 * v))[..., None]
    a = np.arange(AROUND * ACROSS).reshape(AROUND, ACROSS)
    b, d = np.roll(a, -1, 1), np.roll(a, -1, 0)
    faces = np.stack([a, b, np.roll(b, -1, 0), a, np.roll(b, -1, 0), d], -1)
    return points.reshape(-1, 3).astype("<f4"), normals.reshape(-1, 3).astype("<f4"), faces.reshape(-1, 3).astype("<u4")


def lines(pattern: str, rows: np.ndarray) -> bytes:
    out = io.BytesIO()
    np.savetxt(out, rows, pattern)
    return out.getvalue()


def records(count: int, *columns: np.ndarray) -> bytes:
    return np.hstack([np.ascontiguousarray(column).reshape(count, -1).view("u1") for column in columns]).tobytes()


def files() -> Iterator[tuple[str, bytes]]:
    """Each file's name and bytes. The PLYs and bare.obj have no normals, so glshot also makes those."""
    points, normals, faces = torus()
    count = len(faces)
    model = Glb()
    model.node(mesh=model.mesh(faces, None, POSITION=points, NORMAL=normals))
    yield "model.glb", model.encode()
    header = (f"ply\nformat %s 1.0\nelement vertex {len(points)}\nproperty float x\nproperty float y\nproperty float z\n"
              f"element face {count}\nproperty list uchar int vertex_indices\nend_header\n").encode()
    yield "binary.ply", header % b"binary_little_endian" + points.tobytes() + records(count, np.full(count, 3, "u1"), faces)
    yield "text.ply", header % b"ascii" + lines("%f %f %f", points) + lines("3 %d %d %d", faces)
    yield "binary.stl", struct.pack("<80xI", count) + records(count, normals[faces[:, 0]], points[faces], np.zeros(count, "<u2"))
    facet = "facet normal 0 0 1\nouter loop\n" + "vertex %e %e %e\n" * 3 + "endloop\nendfacet"
    yield "text.stl", b"solid torus\n" + lines(facet, points[faces].reshape(-1, 9)) + b"endsolid torus\n"
    vertices = lines("v %f %f %f", points)
    yield "bare.obj", vertices + lines("f %d %d %d", faces + 1)
    yield "full.obj", (vertices + lines("vt %f %f", normals[:, :2]) + lines("vn %.4f %.4f %.4f", normals)
                       + lines("f" + " %d/%d/%d" * 3, np.repeat(faces + 1, 3, 1)))


def race_all(glshot: Path, assimp: str) -> None:
    for name, data in files():
        Path(name).write_bytes(data)
        race(f"loading {name} against Assimp", f"{glshot} info {name}", f"{assimp} info {name} --raw --silent", 5)
        if name.endswith((".ply", "bare.obj")):
            race("  with Assimp making normals too", f"{glshot} info {name}", f"{assimp} info {name} --gen-smooth-normals --silent", 3)
        for kind, converted in CONVERTED.items() if name == "full.obj" else ():
            subprocess.run([assimp, "export", name, converted, "-f" + kind, "-jiv"], check=True, capture_output=True)
            race(f"loading {converted} against Assimp", f"{glshot} info {converted}", f"{assimp} info {converted} --raw --silent", 3)
            Path(converted).unlink()
        Path(name).unlink()
