"""Writes wine-glass.glb, ring.glb and tap.glb, which are posed for the product preset's camera. Usage: products.py FOLDER

Lengths are in millimetres here, and in metres in the files. Each part is a closed solid.
"""
import itertools
import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samples.glb import Glb, Json
from samples.shapes import unit

Floats = NDArray[np.float64]
X, Y, Z = range(3)


class Solid(NamedTuple):
    points: Floats
    normals: Floats
    faces: NDArray[np.int64]

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Solid":
        return self._replace(points=self.points + (x, y, z))

    def turned(self, axis: int, degrees: float) -> "Solid":
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        matrix = np.roll([[1, 0, 0], [0, cos, sin], [0, -sin, cos]], (axis, axis), (0, 1))
        return self._replace(points=self.points @ matrix, normals=self.normals @ matrix)


Product = list[tuple[Json, list[Solid]]]  # each material, and what is made of it


def join(solids: Sequence[Solid]) -> Solid:
    starts = np.cumsum([0] + [len(solid.points) for solid in solids])
    return Solid(np.vstack([solid.points for solid in solids]), np.vstack([solid.normals for solid in solids]),
                 np.vstack([solid.faces + start for solid, start in zip(solids, starts)]))


def curve(*controls: ArrayLike, steps: int = 32) -> Floats:
    """A Bezier curve of any degree, with both its ends."""
    t, degree = np.linspace(0, 1, steps + 1)[:, None], len(controls) - 1
    weights = np.hstack([math.comb(degree, i) * t ** i * (1 - t) ** (degree - i) for i in range(degree + 1)])
    return np.asarray(weights @ np.array(controls, float))


def arc(centre: ArrayLike, radius: float, start: float, end: float, steps: int) -> Floats:
    turn = np.radians(np.linspace(start, end, steps + 1))
    return np.asarray(np.column_stack([np.cos(turn), np.sin(turn)]) * radius + np.array(centre, float))


def chain(*pieces: Floats) -> Floats:
    """Each piece starts where the last one ends, and the joint is smooth."""
    return np.vstack([pieces[0], *(piece[1:] for piece in pieces[1:])])


def bevelled(*corners: tuple[float, float, float]) -> Floats:
    """A line through each (x, y, bevel). A corner is rounded for so far along both its sides; with 0, it is sharp."""
    points = np.array(corners, float)[:, :2]
    pieces = [points[:1]]
    for before, at, after, (_, _, bevel) in zip(points, points[1:], points[2:], corners[1:]):
        pieces.append(curve(at + unit(before - at) * bevel, at, at + unit(after - at) * bevel, steps=12 if bevel else 1))
    return np.vstack([*pieces, points[-1:]])


def rightwards(line: Floats) -> Floats:
    """The normals of a line in the plane. For a profile that rises, they point away from the axis."""
    ahead = unit(np.gradient(line, axis=0, edge_order=2))
    return np.column_stack([ahead[:, Y], -ahead[:, X]])


def skin(hoops: Floats, endless: bool = False) -> Solid:
    """Joins hoops that run anticlockwise, as seen from the next. One that is repeated makes a crease, and a first or last one is a point."""
    rows, sides = hoops.shape[:2]
    padded = np.pad(hoops, ((1, 1), (0, 0), (0, 0)), "wrap" if endless else "edge")
    normals = np.cross(np.roll(hoops, -1, 1) - np.roll(hoops, 1, 1), padded[2:] - padded[:-2])
    if not endless:
        normals[0], normals[-1] = normals[1].sum(0), normals[-2].sum(0)
    a = np.arange(rows * sides).reshape(rows, sides)
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    faces = np.stack([a, b, c, a, c, d], -1)[:rows if endless else -1].reshape(-1, 3)
    points = hoops.reshape(-1, 3)
    has_area = (points[faces] != points[np.roll(faces, 1, 1)]).any(2).all(1)
    return Solid(points, unit(normals).reshape(-1, 3), faces[has_area])


def lathe(profile: Floats, sides: int = 160) -> Solid:
    """Turns (radius, height) points about Y. They run from the axis underneath to the axis on top."""
    sin, cos = arc((0, 0), 1, 90, -270, sides)[:-1].T
    radius, height = profile[:, :1], profile[:, 1:]
    return skin(np.stack([radius * sin, height + 0 * sin, radius * cos], -1))


def sweep(path: Floats, sections: Floats) -> Floats:
    """Hoops along a path in the XY plane. Each section's points are (to the path's right, towards -Z)."""
    return np.dstack([path[:, None] + sections[..., :1] * rightwards(path)[:, None], -sections[..., 1]])


def rod(path: Floats, first_radius: float, last_radius: float, sides: int) -> Solid:
    """Its ends are round."""
    hoops = sweep(path, np.linspace(first_radius, last_radius, len(path))[:, None, None] * arc((0, 0), 1, 0, 360, sides)[:-1])

    def dome(end: int, before: int, radius: float) -> Floats:
        centre, ahead = np.append(path[end], 0), np.append(unit(path[end] - path[before]), 0)
        return np.array([centre + (hoops[end] - centre) * width + ahead * radius * rise for width, rise in arc((0, 0), 1, 0, 90, 12)[1:].round(12)])

    return skin(np.vstack([dome(0, 1, first_radius)[::-1], hoops, dome(-1, -2, last_radius)]))


def polyhedron(planes: Floats) -> Solid:
    """The flat-faced solid in which dot(plane, point) is at most 1 for each of the planes."""
    triples = planes[np.array(list(itertools.combinations(range(len(planes)), 3)))]
    triples = triples[abs(np.linalg.det(triples)) > 1e-5]
    corners = np.linalg.solve(triples, np.ones((len(triples), 3, 1)))[..., 0]
    for plane in planes:
        corners = corners[corners @ plane < 1 + 1e-9]
    corners = corners[np.unique(abs(corners @ planes.T - 1) < 1e-7, axis=0, return_index=True)[1]]
    facets = []
    for plane in planes:
        points = corners[abs(corners @ plane - 1) < 1e-7]
        spokes, normal = points - points.mean(0), unit(plane)
        points = points[np.argsort(np.arctan2(spokes @ np.cross(normal, spokes[0]), spokes @ spokes[0]))]
        facets.append(Solid(points, np.tile(normal, (len(points), 1)), np.array([(0, i, i + 1) for i in range(1, len(points) - 1)])))
    return join(facets)


def brilliant(radius: float) -> Solid:
    """The 57 facets of an ideal round brilliant, and a polished girdle about the origin."""
    table, star, lower_half, half_girdle = 0.56, 0.5, 0.77, 0.03
    crown, pavilion, cos = math.tan(math.radians(34.5)), math.tan(math.radians(40.75)), math.cos(math.pi / 8)

    def at(sixteenths: float, reach: float, y: float) -> tuple[float, float, float]:
        return reach * math.sin(sixteenths * math.pi / 8), y, reach * math.cos(sixteenths * math.pi / 8)

    top, star_reach = half_girdle + (1 - table) * crown, table * cos + star * (1 - table * cos)
    facets = [[at(i, table, top) for i in (0, 2, 4)]]
    for i in range(0, 16, 2):
        stars = [at(i + side, star_reach, half_girdle + (1 - star_reach * cos) * crown) for side in (-1, 1)]
        lowers = [at(i + side, 1 - lower_half, -half_girdle - (1 - (1 - lower_half) * cos) * pavilion) for side in (-1, 1)]
        facets.append([at(i, table, top), at(i + 2, table, top), stars[1]])
        for tips, y in ((stars, half_girdle), (lowers, -half_girdle)):
            facets.append([at(i, 1, y), *tips])
            facets += [[at(i, 1, y), at(i + side, 1, y), tip] for side, tip in zip((-1, 1), tips)]
    facets += [[at(i / 4, 1, 0), at(i / 4, 1, 1), at((i + 1) / 4, 1, 0)] for i in range(64)]
    stone = polyhedron(np.linalg.solve(np.array(facets), np.ones((len(facets), 3, 1)))[..., 0])
    return stone._replace(points=stone.points * radius)


def metal(name: str, colour: tuple[float, float, float], roughness: float) -> Json:
    return {"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*colour, 1], "roughnessFactor": roughness}}


def clear(name: str, ior: float, volume: Json, **more: Json) -> Json:
    """The volume's lengths are in metres."""
    extensions = {"transmission": {"transmissionFactor": 1}, "ior": {"ior": ior}, "volume": volume, **more}
    return {"name": name, "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
            "extensions": {f"KHR_materials_{extension}": keys for extension, keys in extensions.items()}}


def wine_glass() -> Product:
    wall, overlap, level = 1.1, 0.3, 143
    inside = curve((0, 103), (14, 103), (62, 116), (46, 168), (32.5, 224), steps=128)
    outwards = rightwards(inside)
    outwards[0] = 0, -1
    outside = (inside + wall * outwards)[30:]
    foot = chain(curve((0, 2.2), (14, 2.2), (26, 0), (39, 0)), curve((39, 0), (41.4, 0), (41.4, 1.9), (39, 2.1), steps=12),
                 curve((39, 2.1), (27, 3.1), (14, 4.6), (9, 7.6)), curve((9, 7.6), (3.6, 10.84), (2.9, 20), (2.9, 52), steps=48))
    stem = curve((2.9, 52), (2.9, 84), (2.9, 99), outside[0] - 17 * unit(outside[1] - outside[0]), outside[0], steps=64)
    lean = math.degrees(math.atan2(outwards[-1, 1], outwards[-1, 0]))
    rim = arc((inside[-1] + outside[-1]) / 2, wall / 2, lean, lean + 180, 12)
    glass = lathe(chain(foot, stem, outside, rim, inside[::-1]))

    # The wine reaches into the wall, so that no air lies between them.
    wetted = (inside + overlap * outwards)[inside[:, 1] <= level]
    edge, height = wetted[-1]
    meniscus = curve((edge, height), (edge - 0.8, height - 1.1), (edge - 2.5, height - 1.2), (edge - 7, height - 1.2), steps=16)
    wine = lathe(np.vstack([wetted, chain(meniscus, curve(meniscus[-1], (0, meniscus[-1, 1]), steps=8))]))
    return [(clear("glass", 1.5, {"thicknessFactor": 0.002}), [glass]),
            (clear("wine", 1.34, {"thicknessFactor": 0.05, "attenuationColor": [0.55, 0.03, 0.06], "attenuationDistance": 0.025}), [wine])]


def ring() -> Product:
    """A solitaire with six prongs. It stands on its band, rolled towards the camera."""
    bore, girdle = 8.4, 14.1
    circle = arc((0, 0), 1, 0, 360, 48)[:-1]
    round_band = arc((0, 0), 1, 0, 360, 192)[:-1]
    shoulder = ((1 + round_band[:, 1:]) / 2) ** 3
    depth, width = 0.8 + 0.15 * shoulder, 1.4 - 0.45 * shoulder
    # The section is domed outside, and flatter against the finger.
    squared = circle / (abs(circle) ** (power := 2.8 - 0.7 * circle[:, :1])).sum(1, keepdims=True) ** (1 / power)
    band = skin(np.dstack([round_band[:, None] * (bore + depth * (1 + squared[:, 0]))[..., None], -width * squared[:, 1]]), endless=True)

    claw = arc((3.6, girdle - 0.15), 0.62, 0, 72, 12)
    prong = rod(chain(curve((0.3, 9.5), (2.2, 10.2), (4.22, 12.2), claw[0], steps=48), claw), 0.56, 0.34, 32)
    gallery = skin(np.dstack([round_band[:, None] * (3.45 + 0.26 * circle[:, :1]), np.tile(-0.3 * circle[:, 1], (len(round_band), 1))]), endless=True)
    gold = [band, gallery.turned(X, 90).moved(y=12.1), *(prong.turned(Y, 30 + 60 * i) for i in range(6))]

    def posed(solid: Solid) -> Solid:
        return solid.turned(Z, 50).turned(Y, 82)

    return [(metal("gold", (1, 0.766, 0.336), 0.08), [posed(solid) for solid in gold]),
            (clear("diamond", 2.42, {"thicknessFactor": 0.004}, dispersion={"dispersion": 0.36}), [posed(brilliant(4).moved(y=girdle))])]


def tap() -> Product:
    """A gooseneck mixer. Before it is turned, the spout reaches towards -X and the lever's hub towards +Z."""
    reach, bend, outlet = 150, 215, 180
    flange = lathe(bevelled((0, 0, 0), (29, 0, 0.5), (29, 5, 1.5), (24, 8, 1.5), (0, 8, 0)))
    body = lathe(bevelled((0, 4, 0), (22.5, 4, 0), (22.5, 98, 1.6), (18, 102.5, 1), (0, 102.5, 0)))
    collar = lathe(bevelled((0, 100, 0), (15, 100, 0), (15, 114, 1), (13, 116, 0.6), (0, 116, 0)))
    neck = rod(chain(curve((0, 100), (0, bend)), arc((-reach / 2, bend), reach / 2, 0, 180, 96), curve((-reach, bend), (-reach, outlet + 16), steps=6)),
               11.5, 11.5, 96)
    aerator = lathe(bevelled((0, 2.5, 0), (10.4, 2.5, 0), (10.4, 0, 0.4), (13.2, 0, 1), (13.2, 15, 0.3), (12.5, 15.4, 0), (13.2, 15.8, 0.3),
                             (13.2, 22, 1), (0, 22, 0)), 96)
    sieve = lathe(bevelled((0, 1, 0), (10.5, 1, 0), (10.5, 3, 0), (0, 3, 0)), 96)
    hub = lathe(bevelled((0, 0, 0), (18, 0, 0), (18, 33, 0.6), (16, 33, 0), (16, 34.2, 0), (18, 34.2, 0.6), (18, 57, 1.2), (15.5, 59.5, 1.2), (0, 59.5, 0)))
    lever = lathe(bevelled((0, 0, 0), (5.2, 0, 0), (4, 98, 1.6), (0, 98, 0)), 64)
    chrome = [flange, body, collar, neck, aerator.moved(-reach, outlet), hub.turned(X, 90).moved(y=58), lever.turned(X, 14).turned(Z, -12).moved(0, 58, 43)]
    return [(metal("chrome", (0.65, 0.67, 0.69), 0.04), [solid.turned(Y, 68) for solid in chrome]),
            (metal("sieve", (0.15, 0.15, 0.15), 0.5), [sieve.moved(-reach, outlet).turned(Y, 68)])]


def encode(product: Product) -> bytes:
    model = Glb()
    ground = min(solid.points[:, Y].min() for _, solids in product for solid in solids)
    for material, solids in product:
        part = join(solids).moved(y=-ground)
        model.node(name=material["name"], mesh=model.mesh(part.faces, model.add("materials", material), POSITION=part.points / 1000, NORMAL=part.normals))
    return model.encode()


if __name__ == "__main__":
    for name, make in (("wine-glass", wine_glass), ("ring", ring), ("tap", tap)):
        Path(sys.argv[1], f"{name}.glb").write_bytes(encode(make()))
