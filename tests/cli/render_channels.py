"""Checks of the NPY files that render_channels.bats draws: render_channels.py CHECK ARGUMENTS."""
import json
import sys
from pathlib import Path

import numpy as np


def normals(folder: str, frame: str, *expected: str) -> None:
    """Every pixel that shows has this world normal, or its opposite from behind, in the world's or camera's frame."""
    world = np.array(expected, float)
    world /= np.linalg.norm(world)
    for view in json.loads(Path(folder, "transforms.json").read_text())["frames"]:
        matrix = np.array(view["transform_matrix"])
        found = np.load(Path(folder, view["normal_file_path"]))[np.load(Path(folder, view["mask_path"])) > 0]
        wanted = world * np.sign(matrix[0, 3])  # the surface lies in x = 0
        wanted = matrix[:3, :3].T @ wanted if frame == "camera" else wanted
        assert len(found) > 20 and np.abs(found - wanted).max() < 1e-3, (folder, view, found[0], wanted)


def close(first: str, second: str, within: str, share: str) -> None:
    """Each file of the first folder has its like in the second, but for a share of its values."""
    files = sorted(Path(first).glob("*.npy"))
    assert files
    for file in files:
        a, b = (np.load(path).astype(float) for path in (file, Path(second, file.name)))
        assert a.any() and np.mean(~(np.abs(a - b) <= float(within))) <= float(share), (file, np.abs(a - b).max())


{"normals": normals, "close": close}[sys.argv[1]](*sys.argv[2:])
