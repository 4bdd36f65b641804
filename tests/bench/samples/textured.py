"""Four models with the triangles, maps and materials of Khronos's DamagedHelmet, ToyCar, SheenChair and WaterBottle."""
import math

import numpy as np

from samples.maps import Maps, encode
from samples.model import MAPS, Model
from samples.shapes import atlas, blob, lathe, patch, piece, tube


def helmet(model: Model) -> None:
    """15,000 triangles with no tangents: overlapping plates on a shell, with pods and hoses. Five 2048x2048 JPEG maps."""
    maps = Maps(model.random, 2048)
    options = {"c": {"quality": 85}, "m": {"quality": 90, "subsampling": 0, "progressive": True}, "e": {"quality": 85},
               "o": {"quality": 85}, "n": {"quality": 90}}
    textures = {letter: model.texture(encode(MAPS[letter](maps), "JPEG", **given), {}) for letter, given in options.items()}
    patches = [patch(blob((0, 0.15, 0), (0.68, 0.68, 0.88), bumps=0.03), 36, 20), patch(blob((0, -0.55, 0.6), (0.25, 0.3, 0.35), 0.6), 16, 12)]
    for i in range(30):
        shell = blob((0, 0.15, 0), np.array([0.72, 0.72, 0.92]) + 0.08 * model.random.random())
        patches.append(patch(piece(shell, i % 10 / 10, 0.3 + i // 10 * 0.22, 0.115, 0.24), 10, 9))
    for side in (-1, 1):
        patches += [patch(blob((side * 0.76, -0.1, z), (0.18, 0.26, 0.26), 0.6), 16, 10) for z in (-0.35, 0.2)]
        patches += [patch(tube((side * 0.15, -0.6, 0.5), (side * (0.2 + i / 5), -1.25, -0.1), (side * (0.1 + i / 7), -0.2, -0.55), 0.06, 9), 10, 40)
                    for i in range(4)]
    model.part(atlas(patches), model.material(textures))


def car(model: Model) -> None:
    """100,000 small two-sided triangles: a coated body with seats behind glass, and spoked wheels, on folded cloth."""
    def cloth(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        turn, out = u * math.tau, 1.001 - v
        reach = out * (1.7 + out * out * (0.25 * np.sin(5 * turn) + 0.12 * np.sin(17 * turn)))
        return np.stack([reach * np.sin(turn), -0.4 - 0.7 / (1 + np.exp(14 - 20 * out)) + 0.05 * out ** 2 * np.sin(23 * turn), reach * np.cos(turn)], -1)

    body = [patch(blob((0, 0, 0), (0.45, 0.2, 1.1), 0.5, 0.02), 160, 70), patch(blob((0, 0.47, -0.1), (0.36, 0.03, 0.42), 0.5), 60, 30)]
    body += [patch(blob((x, 0.25, z), (0.13, 0.16, 0.06), 0.5), 36, 24) for x in (-0.17, 0.17) for z in (-0.35, 0.05)]
    wheels = []
    for x, z in ((x, z) for x in (-0.47, 0.47) for z in (-0.65, 0.65)):
        wheels.append(patch(blob((x, -0.18, z), (0.07, 0.22, 0.22), 0.7, 0.03), 64, 40))
        wheels += [patch(tube((x * 1.1, -0.18, z), (x * 1.25, -0.18 + math.sin(i) / 10, z + math.cos(i) / 10),
                              (x * 1.1, -0.18 + math.sin(i) / 5, z + math.cos(i) / 5), 0.008), 8, 16) for i in np.arange(14) * math.tau / 14]
    paint = model.maps("cmne", 1024, "PNG", 0)
    model.part(atlas(body), model.material({**paint, "o": paint["m"]}, "clearcoat", doubleSided=True))
    model.part(atlas(wheels), model.material(model.maps("cm", 512, "PNG", 0), doubleSided=True))
    model.part(patch(cloth, 200, 70), model.material(model.maps("cno", 512, "PNG", 2), "sheen", 3, doubleSided=True))
    model.part(patch(piece(blob((0, 0.2, -0.1), (0.39, 0.3, 0.55), 0.5), 0, 0.45, 1, 0.4), 60, 20), model.material({}, "transmission"))


def chair(model: Model) -> None:
    """40,000 triangles in tiled fabric and wood, with occlusion on a second UV set."""
    cushions = [patch(blob((0, 0, 0.1), (0.8, 0.16, 0.6), 0.45, 0.03), 120, 64), patch(blob((0, 0.7, -0.5), (0.75, 0.3, 0.12), 0.45, 0.03), 100, 56)]
    frame = [patch(tube((x, -0.8, z * 1.2), (x, -0.2, z), (x * 0.9, 0.8 if z < 0 else -0.1, z * 1.2), 0.045), 20, 40)
             for x in (-0.6, 0.6) for z in (-0.52, 0.45)]
    frame += [patch(blob((0, -0.18, 0.05), (0.68, 0.05, 0.55), 0.3), 48, 24), patch(blob((0, 0.7, -0.6), (0.7, 0.26, 0.04), 0.3), 48, 24)]
    screws = [patch(blob((x, y, -0.67), (0.025, 0.025, 0.02)), 24, 12) for x in (-0.54, 0.54) for y in (0.6, 0.78)]
    shade = model.maps("o", 512, "PNG")
    fabric, wood = {**model.maps("c", 512, "PNG"), **model.maps("n", 1024, "PNG", 3)}, model.maps("cm", 512, "PNG")
    for patches, material in ((cushions, model.material({**fabric, **shade}, "sheen", 5, 1)), (frame, model.material({**wood, **shade}, "", 3, 1)),
                              (screws, model.material(shade, occlusion_set=1))):
        model.part(atlas(patches), material, "NORMAL TEXCOORD_0 TEXCOORD_1")


def bottle(model: Model) -> None:
    """4,500 triangles with tangents, and four 2048x2048 PNG maps."""
    profiles = [[(0, -1), (0.38, -1), (0.4, -0.3), (0.4, 0.3), (0.33, 0.55), (0.18, 0.7), (0.18, 0.8)],
                [(0, -1.02), (0.42, -1.02), (0.43, -0.5), (0.43, -0.05), (0.39, -0.04)], [(0.17, 0.72), (0.23, 0.73), (0.23, 1), (0, 1.02)]]
    maps = model.maps("cmne", 2048, "PNG", 0.3)
    model.part(atlas([patch(lathe(profile), 44, 4 * len(profile) - 4) for profile in profiles]), model.material({**maps, "o": maps["m"]}),
               "NORMAL TANGENT TEXCOORD_0")
