"""Makes seeded small edits to the built-in scenes, and holds each verdict to the pixels. Usage: test_random_edits.py SEED"""
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

COPIES = 3
NUMBER = re.compile(r"(?<![\w.#])\d+\.\d+")


def glshot(*words):
    return subprocess.run(["glshot", *words], capture_output=True, text=True, check=False)


def copy_scene(name, folder):
    """Small, with one shot and no probes."""
    glshot("init", name, str(folder))
    path = folder / "scenes" / f"{name}.yaml"
    scene = yaml.safe_load(path.read_text())
    del scene["shots"]
    scene.update(resolution="96x72", time=0.1, angle=20.5)
    path.unlink()
    path = path.with_name(f"{folder.name}.yaml")
    path.write_text(yaml.safe_dump(scene))
    return path


def edit(folder, chance):
    files = [path for path in sorted(folder.rglob("*.*")) if path.suffix in (".yaml", ".frag", ".vert", ".comp")]
    places = [(path, found) for path in files for found in NUMBER.finditer(path.read_text()) if float(found[0])]
    path, found = chance.choice(places)
    value = float(found[0]) * (1 + chance.choice((-1, 1)) * 10 ** chance.uniform(-3, -1))
    path.write_text(f"{found.string[:found.start()]}{value:.7f}{found.string[found.end():]}")


def levels(path):
    pixels = np.asarray(Image.open(path).convert("RGBA")).astype(int)
    pixels[..., :3] = (pixels[..., :3] * pixels[..., 3:] + 127) // 255
    return pixels


def main(seed):
    chance = random.Random(seed)
    names = [scene["name"] for scene in json.loads(glshot("list", "--json").stdout)["scenes"]]
    folders = {Path(f"{name}-{copy}"): name for name in names for copy in range(COPIES)}
    scenes = [str(copy_scene(name, folder)) for folder, name in folders.items()]
    assert glshot("test", "--update", *scenes).returncode == 0
    for folder in folders:
        edit(folder, chance)
    tests = json.loads(glshot("test", "--json", *scenes).stdout)["tests"]
    assert glshot("render", *scenes, "--device", "software", "-o", "now/").returncode == 0
    moves = []
    for test in tests:
        moved = abs(levels(f"golden/{test['name']}.png") - levels(f"now/{Path(test['scene']).stem}.png")).max()
        assert (test["status"] == "passed") == (moved <= 1), (test, moved)
        assert test.get("changed", False) == (moved == 1), (test, moved)
        assert not moved or test["cause"] == ["inputs"], test
        moves.append(moved)
    assert len(moves) == len(folders) and min(moves) <= 1 and any(1 < moved <= 4 for moved in moves), moves


main(int(sys.argv[1]))
