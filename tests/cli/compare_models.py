"""Makes the parts that compare_models.bats compares. As a program, it writes them to the current folder."""
import json
import struct
import zipfile
from pathlib import Path

import numpy as np


def quads(grid):
    """The triangles of a grid of points, which face along the cross product of its two axes."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.concatenate([np.stack(corners, 2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])


def box(low, high, cuts=1):
    steps = np.linspace(0, 1, cuts + 1)
    top = quads(np.stack([*np.meshgrid(steps, steps, indexing="ij"), np.ones((cuts + 1, cuts + 1))], -1))
    faces = np.concatenate([np.roll(face, turn, 2) for face in (top, top[:, ::-1] * [1, 1, 0]) for turn in range(3)])
    return low + faces * np.subtract(high, low)


def plate(size, radius, height, sides=32):
    """A square plate with a round hole through its middle."""
    angles = (np.arange(sides + 1) % sides) * 2 * np.pi / sides
    circle = np.stack([np.cos(angles), np.sin(angles), 0 * angles], -1)
    square, up = circle / np.abs(circle).max(1, keepdims=True) * size / 2, [0, 0, height]
    return quads(np.stack([square, square + up, circle * radius + up, circle * radius, square], 1))


def ball(rings, phase=0.0):
    across, down = np.meshgrid((np.arange(rings + 1) % rings + phase) * 2 * np.pi / rings, np.linspace(np.pi, 0, rings + 1), indexing="ij")
    return quads(np.round(np.stack([np.cos(across) * np.sin(down), np.sin(across) * np.sin(down), np.cos(down)], -1), 12) * 50)


def write_stl(name, triangles):
    rows = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
    rows["corners"] = triangles
    Path(name).write_bytes(struct.pack("<80xI", len(rows)) + rows.tobytes())


def write_text_stl(name, triangles, form):
    facets = ("facet normal 0 0 0\nouter loop\n" + f"vertex {form} {form} {form}\n" * 3 + "endloop\nendfacet\n") * len(triangles)
    Path(name).write_text("solid part\n" + facets % tuple(triangles.ravel()) + "endsolid part\n")


def write_obj(name, triangles):
    faces = "".join(f"f {i + 1} {i + 2} {i + 3}\n" for i in range(0, len(triangles) * 3, 3))
    Path(name).write_text("v %.12g %.12g %.12g\n" * (len(triangles) * 3) % tuple(triangles.ravel()) + faces)


def write_3mf(name, triangles, unit):
    vertices = '<vertex x="%.9g" y="%.9g" z="%.9g"/>' * (len(triangles) * 3) % tuple(triangles.ravel())
    faces = "".join(f'<triangle v1="{i}" v2="{i + 1}" v3="{i + 2}"/>' for i in range(0, len(triangles) * 3, 3))
    with zipfile.ZipFile(name, "w") as package:
        package.writestr("3D/3dmodel.model", f'<model unit="{unit}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
                         f'<resources><object id="1"><mesh><vertices>{vertices}</vertices><triangles>{faces}</triangles></mesh></object>'
                         '</resources><build><item objectid="1"/></build></model>')


def write_glb(name, triangles, nodes=({},)):
    data = triangles.astype("<f4").tobytes()
    text = json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(len(nodes)))}], "nodes": [{"mesh": 0, **node} for node in nodes],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(triangles) * 3}]}).encode()
    text += b" " * (-len(text) % 4)
    Path(name).write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text
                           + struct.pack("<I4s", len(data), b"BIN") + data)


def y_up(triangles):
    return triangles[..., [0, 2, 1]] * [1, 1, -1]


def main():
    block = box((-50, -50, 0), (50, 50, 10))
    seat, recut = plate(100, 11, 10), plate(100, 11.1, 10)
    for name, triangles in {
        "block": block, "fine": box((-50, -50, 0), (50, 50, 10), 7), "seat": seat, "recut": recut, "pinhole": plate(100, 0.02, 10),
        "cavity": np.concatenate([block, box((10, 10, 3), (20, 20, 7))[:, ::-1]]), "open": block[1:],
        "shuffled": np.roll(np.random.default_rng(1).permutation(seat), 1, 1), "inches": seat / 25.4, "moved": seat + [3, 0, -1],
        "turned": y_up(seat), "two": np.concatenate([seat * [1, 1, 2] + [200, 0, 0], (seat * [1, 1, -1])[:, ::-1]]),
        "on_bed": seat / 7 + 200, "doubled": np.concatenate([block, block]),
    }.items():
        write_stl(f"{name}.stl", triangles)
    write_text_stl("text.stl", seat, "%g")
    write_text_stl("block_text.stl", block, "%g")
    write_text_stl("decimals.stl", seat, "%.3f")
    write_text_stl("on_bed_text.stl", seat / 7 + 200, "%g")
    write_obj("seat.obj", seat)
    write_obj("y_up.obj", y_up(seat))
    write_3mf("seat.3mf", seat / 25.4, "inch")
    write_glb("kept.glb", seat)
    write_glb("seat.glb", y_up(seat) / 1000)
    write_glb("recut.glb", y_up(recut) / 1000)
    write_glb("two.glb", seat, [{"scale": [1, 1, -1]}, {"scale": [1, 1, 2], "translation": [200, 0, 0]}])
    for name, triangles in {"far": block, "far_fine": box((-50, -50, 0), (50, 50, 10), 3), "far_taller": block * [1, 1, 1.001]}.items():
        write_obj(f"{name}.obj", triangles + [4500000.37, 600000.21, 0])


if __name__ == "__main__":
    main()
