"""Reads a dataset by the rules that each trainer's loader follows, and holds it to a known box.

Usage: render_datasets.py box FILE SCALE [SHIFT] | LOADER FOLDER [SCALE [SHIFT]]
"""
import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from render_views import HIGH, LOW

# Of the faces at low x, high x, low y and so on.
COLOURS = np.array([[255, 0, 0], [0, 255, 255], [0, 255, 0], [255, 0, 255], [0, 0, 255], [255, 255, 0]])


def corners(scale=1, shift=0):
    return np.array([LOW, HIGH]) * float(scale) + float(shift)


def box(path, *placing):
    """An unlit glTF box with a colour for each face."""
    ends = corners(*placing)
    points = np.array(list(itertools.product(*(ends - ends[0]).T)))
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    positions = points[np.array(quads)[:, [0, 1, 2, 0, 2, 3]].ravel()]
    data = np.concatenate([positions, np.repeat(COLOURS / 255, 6, 0)]).astype("<f4").tobytes()
    binary = Path(path).with_suffix(".bin")
    binary.write_bytes(data)
    accessor = {"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}
    Path(path).write_text(json.dumps({
        "asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "translation": list(ends[0])}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0}]}],
        "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
        "accessors": [{**accessor, "min": [0, 0, 0], "max": list(points[-1])}, {**accessor, "byteOffset": 432}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 12}],
        "buffers": [{"uri": binary.name, "byteLength": len(data)}]}))


def written_box(legend, placing):
    normalization = legend.get("normalization", {"origin": 0, "scale": 1})
    return (corners(*placing) - normalization["origin"]) * normalization["scale"]


def read_picture(path):
    """With as many channels as the PNG file has."""
    head = Path(path).read_bytes()[:26]
    assert head[1:4] == b"PNG"
    kind, dtype, channels = {(8, 6): ("rgba", "u1", 4), (8, 2): ("rgb", "u1", 3), (16, 0): ("gray", ">u2", 1)}[head[24], head[25]]
    raw = subprocess.check_output(["convert", path, "-endian", "MSB", f"{kind}:-"])
    return np.frombuffer(raw, dtype).reshape(-1, int.from_bytes(head[16:20], "big"), channels).squeeze()


def read_ply(path):
    """Gaussian splatting asks for all nine properties by name."""
    head, body = Path(path).read_bytes().split(b"end_header\n", 1)
    lines = [line.split() for line in head.decode().splitlines()]
    assert lines[1] == ["format", "binary_little_endian", "1.0"]
    rows = np.frombuffer(body, [(line[2], {"float": "<f4", "uchar": "u1"}[line[1]]) for line in lines if line[0] == "property"])
    assert ["element", "vertex", str(len(rows))] in lines
    columns = np.array([rows[name] for name in "x y z nx ny nz red green blue".split()], float).T
    return columns[:, :3], columns[:, 6:]


def cast(origins, directions, ends):
    """How far along each ray the box begins, or 0, and which face is there."""
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = (ends[:, None] - origins) / directions
    enters, axis = crossings.min(0).max(1), crossings.min(0).argmax(1)
    return np.where(enters < crossings.max(0).min(1), enters, 0), 2 * axis + (directions[np.arange(len(axis)), axis] < 0)


def check_view(ends, matrix, lens, picture, depth=None, step=0, orthographic=False):
    """The picture and its depth show the box where this camera would. Gives the depths that it should have."""
    (height, width), (fx, fy, cx, cy) = picture.shape[:2], lens
    matrix = np.array(matrix, np.float32).astype(float)
    y, x = np.mgrid[:height, :width].reshape(2, -1) + 0.5
    across, ahead = np.c_[(x - cx) / fx, (cy - y) / fy, 0 * x] @ matrix[:3, :3].T, -matrix[:3, 2] + np.zeros((len(x), 3))
    distance, face = cast(matrix[:3, 3] + across, ahead, ends) if orthographic else cast(matrix[:3, 3], ahead + across, ends)
    distance, face = distance.reshape(height, width), np.where(distance > 0, face, 6).reshape(height, width)
    plain = np.all([np.roll(face, shift, (0, 1)) == face for shift in itertools.product((-1, 0, 1), repeat=2)], 0)
    assert (plain & (face < 6)).sum() > 10, "the box is not in the picture"
    assert (abs(picture[..., :3] - np.r_[COLOURS, [[0, 0, 0]]][face]).max(2) > 2)[plain].sum() <= 2, "the picture is another camera's"
    if depth is not None:
        assert abs(depth - distance)[plain].max() <= step + 0.001 * np.ptp(ends, axis=0).max(), "the depth is wrong"
    return distance[distance > 0]


def check_points(ends, points, colours):
    assert 300 < len(points) <= 50000, len(points)
    gaps = abs(points[:, :, None] - ends.T).reshape(-1, 6) / np.ptp(ends, axis=0).max()
    outside = (abs(points - ends.mean(0)) - np.ptp(ends, axis=0) / 2).max(1) / np.ptp(ends, axis=0).max()
    assert abs(outside).max() < 0.001, "a point is off the surface"
    clear = np.sort(gaps)[:, 1] > 0.1
    assert len(set(gaps.argmin(1))) >= 4 and clear.sum() > 20
    assert np.mean(abs(colours - COLOURS[gaps.argmin(1)])[clear].max(1) <= 2) > 0.97, "the points have the wrong colours"


def blender(folder, *placing):
    """NeRF, Gaussian splatting and nerfstudio add ".png", and take a centred lens from one angle and the picture's width.
    NeRF takes the last channel for alpha, and looks from 2 to 6. nerfstudio looks within 1.5 of the origin."""
    places, sizes = [], []
    for split in "train", "val", "test":
        meta = json.loads(Path(folder, f"transforms_{split}.json").read_text())
        ends = written_box(meta, placing)
        assert abs(ends).max() < 1.5001 and meta["frames"]
        sizes.append(len(meta["frames"]))
        for frame in meta["frames"]:
            picture = read_picture(Path(folder, frame["file_path"] + ".png"))
            height, width, channels = picture.shape
            focal = width / 2 / np.tan(meta["camera_angle_x"] / 2)
            depths = check_view(ends, frame["transform_matrix"], (focal, focal, width / 2, height / 2), picture)
            assert channels == 4 and 1.999 < depths.min() and depths.max() < 6.001
            places.append(str(frame["transform_matrix"]))
    assert len(set(places)) == len(places), "the splits share a view"
    check_points(ends, *read_ply(Path(folder, "points3d.ply")))
    print(*sizes)


def nerfstudio(folder, *placing):
    """It centres the cameras and scales them to reach 1, and does the same to points and depths, but not to lenses.
    Any depth file holds millimetres, and only the top of the file can name the camera's model."""
    meta = json.loads(Path(folder, "transforms.json").read_text())
    orthographic = {"PINHOLE": False, "ORTHOPHOTO": True}[meta["camera_model"]]
    assert not orthographic or meta["orientation_override"] == "none"
    matrices = np.array([frame["transform_matrix"] for frame in meta["frames"]], np.float32).astype(float)
    centre = matrices[:, :3, 3].mean(0)
    scale = 1 / abs(matrices[:, :3, 3] - centre).max()
    matrices[:, :3, 3] = (matrices[:, :3, 3] - centre) * scale
    ends = (written_box(meta, placing) - centre) * scale
    for frame, matrix in zip(meta["frames"], matrices):
        path = Path(folder, frame["depth_file_path"])
        depth, step = (np.load(path), 0) if path.suffix == ".npy" else (read_picture(path), 0.001 * scale)
        lens = [{**frame, **meta}[key] for key in ("fl_x", "fl_y", "cx", "cy")]
        check_view(ends, matrix, lens, read_picture(Path(folder, frame["file_path"])), depth * 0.001 * scale, step, orthographic)
    points, colours = read_ply(Path(folder, meta["ply_file_path"]))
    check_points(ends, (points - centre) * scale, colours)


def ngp(folder, *placing):
    """Instant NGP scales and moves positions and depths, but not lenses, and learns only what is then in its cube."""
    meta = json.loads(Path(folder, "transforms.json").read_text())
    scale, offset, side = meta.get("scale", 0.33), meta.get("offset", 0.5), meta.get("aabb_scale", 1)
    ends = written_box(meta, placing) * scale + offset
    assert side in 2 ** np.arange(8) and side / 5 < abs(ends - 0.5).max() < side / 2
    for frame in meta["frames"]:
        matrix, step = np.array(frame["transform_matrix"]), meta["integer_depth_scale"] * scale
        matrix[:3, 3] = matrix[:3, 3] * scale + offset
        check_view(ends, matrix, [meta[key] for key in ("fl_x", "fl_y", "cx", "cy")], read_picture(Path(folder, frame["file_path"])),
                   read_picture(Path(folder, frame["depth_path"])) * step, step, "orthographic" in meta)


def colmap(folder, *placing):
    """A picture has two lines, and a track names the place of its point in the second. gsplat drops alpha, and wants
    points in every picture. Gaussian splatting centres a PINHOLE, takes no other model, and draws nothing within 0.2."""
    def rows(name):
        return [line.split() for line in Path(folder, "sparse/0", name).read_text().splitlines() if not line.startswith("#")]
    legend = next(line for line in Path(folder, "sparse/0/cameras.txt").read_text().splitlines() if line.startswith("# {"))
    ends = written_box(json.loads(legend[2:]), placing)
    cameras, images, points = {row[0]: row for row in rows("cameras.txt")}, rows("images.txt"), rows("points3D.txt")
    positions, colours = np.hsplit(np.array([row[1:7] for row in points], float), 2)
    check_points(ends, positions, colours)
    assert np.allclose(np.hstack(read_ply(Path(folder, "sparse/0/points3D.ply"))), np.c_[positions, colours])
    assert sorted(path.name for path in Path(folder, "images").iterdir()) == [row[9] for row in images[::2]]
    tracks = {(image, int(place), row[0]) for row in points for image, place in zip(row[8::2], row[9::2])}
    assert tracks == {(row[0], place, point) for row, seen in zip(images[::2], images[1::2]) for place, point in enumerate(seen[2::3])}
    assert all(row[8:] for row in points) and len(tracks) > 1.2 * len(points)
    for row, seen in zip(images[::2], images[1::2]):
        camera, picture = cameras[row[8]], read_picture(Path(folder, "images", row[9]))
        lens = np.array(camera[4:8], float)
        assert picture.shape == (int(camera[3]), int(camera[2]), 3) and (camera[1], camera[8:]) in (("PINHOLE", []), ("OPENCV", ["0"] * 4))
        lens[2:] = np.array(camera[2:4], float) / 2 if camera[1] == "PINHOLE" else lens[2:]
        cross, shift = np.cross(np.eye(3), np.array(row[2:5], float)), np.array(row[5:8], float)
        rotation = np.eye(3) + 2 * float(row[1]) * cross + 2 * cross @ cross
        eye, depth_path = -rotation.T @ shift, Path(folder, "depths", row[9])
        depth = read_picture(depth_path) * 0.001 if depth_path.exists() else None
        assert check_view(ends, np.c_[rotation.T * [1, -1, -1], eye], lens, picture, depth, 0.001).min() > 0.2
        seen = np.array(seen, float).reshape(-1, 3)
        own = positions[seen[:, 2].astype(int) - 1]
        local = own @ rotation.T + shift
        assert len(seen) and abs(local[:, :2] / local[:, 2:] * lens[:2] + lens[2:] - seen[:, :2]).max() < 0.01
        hit = cast(eye, own - eye, ends)[0]
        assert np.mean((hit > 0) & (hit < 0.99)) < 0.01, "the picture lists points that it cannot see"
    print(*{camera[1] for camera in cameras.values()})


globals()[sys.argv[1]](*sys.argv[2:])
