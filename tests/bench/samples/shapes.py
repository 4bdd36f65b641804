"""Meshes, as patches of parametric surfaces."""
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

# Takes u and v from 0 to 1, and gives points. Seen from the front, u runs to the right and v upwards.
Surface = Callable[[np.ndarray, np.ndarray], np.ndarray]
Vector = Sequence[float]


class Mesh(NamedTuple):
    points: np.ndarray
    normals: np.ndarray
    tangents: np.ndarray
    uvs: np.ndarray
    faces: np.ndarray


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def patch(surface: Surface, columns: int, rows: int) -> Mesh:
    u, v = (grid.ravel() for grid in np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)))
    step = 1e-3
    inner = np.clip(v, 2 * step, 1 - 2 * step)  # a pole has no tangent
    along, up = surface(u + step, inner) - surface(u - step, inner), surface(u, inner + step) - surface(u, inner - step)
    a = np.arange(len(u)).reshape(rows + 1, -1)[:-1, :-1].ravel()
    faces = np.stack([a, a + 1, a + columns + 2, a, a + columns + 2, a + columns + 1], -1).reshape(-1, 3)
    return Mesh(surface(u, v), unit(np.cross(along, up)), np.column_stack([unit(along), np.ones(len(u))]), np.column_stack([u, 1 - v]), faces)


def atlas(patches: Sequence[Mesh]) -> Mesh:
    """Joins patches, and gives each a cell of the UV square."""
    side = math.ceil(math.sqrt(len(patches)))
    starts = np.cumsum([0] + [len(mesh.points) for mesh in patches])
    placed = [mesh._replace(uvs=(mesh.uvs * 0.96 + 0.02 + divmod(i, side)) / side, faces=mesh.faces + starts[i]) for i, mesh in enumerate(patches)]
    return Mesh(*map(np.concatenate, zip(*placed)))


def blob(centre: Vector, radii: Vector, power: float = 1, bumps: float = 0) -> Surface:
    """An ellipsoid. A power below 1 squares it off."""
    def surface(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        turn, rise = u * math.tau, (v - 0.5) * math.pi
        direction = np.stack([np.sin(turn) * np.cos(rise), np.sin(rise), np.cos(turn) * np.cos(rise)], -1)
        reach = (np.abs(direction) ** (2 / power)).sum(-1) ** (-power / 2) * (1 + bumps * np.sin(7 * turn) * np.sin(9 * rise) * np.cos(rise))
        return np.add(centre, direction * reach[:, None] * radii)
    return surface


def piece(surface: Surface, left: float, bottom: float, width: float, height: float) -> Surface:
    return lambda u, v: surface(left + u * width, bottom + v * height)


def tube(start: Vector, bend: Vector, end: Vector, radius: float, ribs: int = 0) -> Surface:
    """Follows a quadratic Bezier curve."""
    a, b, c = np.array([start, bend, end], float)
    side = unit(np.cross(b - a, c - b))

    def surface(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        t, turn = v[:, None], u[:, None] * math.tau
        ahead = unit((1 - t) * (b - a) + t * (c - b))
        around = np.cos(turn) * side + np.sin(turn) * np.cross(ahead, side)
        return (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t * t * c + around * radius * (1 + 0.1 * np.sin(t * ribs * math.tau))
    return surface


def lathe(profile: Sequence[tuple[float, float]]) -> Surface:
    """Turns (radius, height) points about Y."""
    def surface(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        radius, y = (np.interp(v, np.linspace(0, 1, len(profile)), column) for column in zip(*profile))
        return np.stack([radius * np.sin(u * math.tau), y, radius * np.cos(u * math.tau)], -1)
    return surface


def box(centre: Vector, radii: Vector) -> list[Mesh]:
    def side(axis: int, sign: int) -> Surface:
        return lambda u, v: np.add(centre, np.roll(np.stack([sign * (2 * u - 1), 2 * v - 1, sign + 0 * u], -1), axis, -1) * radii)
    return [patch(side(axis, sign), 1, 1) for axis in range(3) for sign in (1, -1)]
