"""Checks what `views` and `render` write with NumPy alone. Usage: render_views.py COMMAND ARGUMENT..."""
import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

# A box with three different sides, away from the origin.
LOW, HIGH = np.array([10.0, -3.0, 5.0]), np.array([14.0, -1.0, 6.0])


def box(path):
    corners = list(itertools.product(*zip(LOW, HIGH)))
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    triangles = [[corners[quad[i]] for i in part] for quad in quads for part in ((0, 1, 2), (0, 2, 3))]
    lines = ["".join(f"{word} %g %g %g\n" % corner for corner in triangle)
             for triangle in triangles for word in ["vertex" if path.endswith(".stl") else "v"]]
    if path.endswith(".stl"):
        text = "solid box\n" + "".join(f"facet normal 0 0 0\nouter loop\n{three}endloop\nendfacet\n" for three in lines) + "endsolid box\n"
    else:
        text = "".join(three + "f -3 -2 -1\n" for three in lines)
    Path(path).write_text(text)


def read(path, camera):
    if path.suffix == ".npy":
        return np.load(path)
    kind, dtype = ("grayf32le", "<f4") if path.suffix == ".exr" else ("gray16le", "<u2")
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", kind, "-"])
    return np.frombuffer(raw, dtype).reshape(camera["h"], camera["w"]) * camera.get("depth_scale", 1)


def check_picture(camera, depth_path, normal_path, low, high):
    """Every pixel with a depth lies on the box, and its normal is that of the face that it lies on."""
    depth, matrix = read(depth_path, camera), np.array(camera["transform_matrix"])
    assert depth.shape == (camera["h"], camera["w"])
    y, x = np.nonzero(depth)
    assert len(x) > 20, "the box is not in the picture"
    z = depth[y, x].astype(float)
    reach = 1 if camera.get("orthographic") else z
    local = [(x + 0.5 - camera["cx"]) / camera["fl_x"] * reach, (camera["cy"] - y - 0.5) / camera["fl_y"] * reach, -z, 0 * z + 1]
    offset = (matrix @ np.array(local))[:3].T - (low + high) / 2
    outside = abs(offset) - (high - low) / 2
    error = abs(outside.max(1)).max() / (high - low).max()
    assert error < 0.001, f"{depth_path} is {error:.2%} off the surface"
    if normal_path:
        clear = np.sort(outside)[:, 1] < -0.01 * (high - low).max()
        wanted = np.sign(offset) * np.eye(3)[outside.argmax(1)]
        assert abs(np.load(normal_path)[y, x] - wanted)[clear].max() < 0.01, normal_path
    return error


def frames_of(folder):
    document = json.loads(Path(folder, "transforms.json").read_text())
    return [{**document, **frame} for frame in document["frames"]]


def surface(folder, normalized=None):
    scale, origin = (1 / (HIGH - LOW).max(), (LOW + HIGH) / 2) if normalized else (1, 0)
    print(max(check_picture(frame, Path(folder, frame["depth_file_path"]),
                            "normal_file_path" in frame and Path(folder, frame["normal_file_path"]),
                            (LOW - origin) * scale, (HIGH - origin) * scale) for frame in frames_of(folder)))


def still():
    for result in json.load(sys.stdin)["results"]:
        check_picture(result["camera"], Path(result["channels"]["depth"]), None, LOW, HIGH)


def heights(folder, up):
    """Prints each camera's elevation, once all are seen to be upright and at one distance from the centre."""
    matrices, up = np.array([frame["transform_matrix"] for frame in frames_of(folder)]), "xyz".index(up)
    away = matrices[:, :3, 3] - (LOW + HIGH) / 2
    distances = np.linalg.norm(away, axis=1)
    assert np.ptp(distances) < 1e-4 and np.allclose(away / distances[:, None], matrices[:, :3, 2], atol=1e-5)
    assert abs(matrices[:, up, 0]).max() < 1e-6 and matrices[:, up, 1].min() > -1e-6
    print(*(round(angle) for angle in np.degrees(np.arcsin(matrices[:, up, 2].clip(-1, 1)))))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
