"""Pictures for test_groups.bats. Usage: test_groups.py pictures CHANGE | floats | many COUNT"""
import json
import random
import sys
from pathlib import Path

import numpy as np
from PIL import Image

Y, X = np.mgrid[0:48, 0:64] / 64


def picture(number):
    """Gradients, waves, chequers, noise, and a lit ball on a flat or a clear background."""
    rng = np.random.RandomState(number)
    colour, other = 0.25 + 0.5 * rng.rand(2, 3)
    ball = np.sqrt(np.clip(1 - 12 * ((X - 0.5) ** 2 + (Y - 0.37) ** 2), 0, 1))
    share = [X * Y * 1.3, 0.5 + 0.5 * np.sin(X * (9 + number) + np.cos(Y * 11) * 2), (X * 7 // 1 + Y * 5 // 1) % 2, rng.rand(*X.shape), ball, ball]
    share = share[number % 6][..., None]
    rgb = np.where(share > 0, colour * (0.3 + share), other * 0.5)
    return np.dstack([rgb, (ball > 0) | (number % 6 != 5)])


def save(path, rgba):
    Path(path).parent.mkdir(exist_ok=True)
    Image.fromarray(np.clip(rgba * 255 + 0.5, 0, 255).astype("uint8")).save(path)


CHANGES = {
    "gain": lambda a: a * [1.15, 1.15, 1.15, 1],
    "gamma": lambda a: a ** [1.3, 1.3, 1.3, 1],
    "tint": lambda a: a * [1, 1, 0.75, 1],
    "shift": lambda a: np.roll(a, 3, 1),
    "vignette": lambda a: a * np.dstack([1 - (X - 0.5) ** 2 - (Y - 0.37) ** 2 * 2] * 3 + [X * 0 + 1]),
}


def pictures(name):
    for number in range(18):
        save(f"old/{number}.png", picture(number))
        save(f"new/{number}.png", CHANGES[name](picture(number)))
    block, speck = CHANGES[name](picture(1)), CHANGES[name](picture(4))
    block[20:28, 30:40, :3] = 0
    speck[5:9, 6:10, :3] = (1, 0, 1)
    for odd, number, new in ("block", 1, block), ("speck", 4, speck), ("stronger", 7, CHANGES[name](CHANGES[name](CHANGES[name](picture(7))))):
        if (name, odd) != ("vignette", "stronger"):
            save(f"old/{odd}.png", picture(number))
            save(f"new/{odd}.png", new)


def floats():
    for name, before, after in ("nan", 4 + X, np.where((X < 0.1) & (Y < 0.1), np.nan, 9 + 2.25 * X)), ("negative", -1 - X, -2 - 2 * X):
        for side, values in ("old", before), ("new", after):
            Path(side).mkdir(exist_ok=True)
            np.save(f"{side}/{name}.npy", values.astype("float32"))


def many(count):
    """A report in which no two failures are alike, and some figures are nonsense."""
    random.seed(1)
    tests = [{"name": f"t{i}", "scene": f"t{i}.frag", "shot": "a", "status": "failed", "message": "", "group": 10 ** 15,
              "change": {"kind": "colour", "size": random.random(), "fill": f"#{i:06x}", "cells": "zz" * (i % 40),
                         "curves": "".join(random.choices("0123456789abcdef-", k=i % 200)), "levels": -1e300 if i % 9 else None,
                         "shift": [-2 ** 31, i] if i % 7 == 0 else None}} for i in range(int(count))]
    Path("many").mkdir()
    Path("many/results.json").write_text(json.dumps({"version": 1, "glshot": "1.1.0", "golden": "golden", "tests": tests}))


globals()[sys.argv[1]](*sys.argv[2:])
