"""What the tests draw."""
import subprocess

import numpy as np

import glshot
from _glshot_command import locate

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
FACES = np.array([[0, 1, 2], [0, 2, 3]])
TEXCOORDS = SQUARE[:, :2] / 2 + 0.5
ROOF = np.array([[-1, -1, 0], [1, -1, 1], [1, 1, 0], [-1, 1, 1]], float)  # with FACES, it has a sharp ridge
K = np.array([[32, 0, 16], [0, 32, 16], [0, 0, 1]])
ALL = ["color", "depth", "normal", "albedo", "mask", "id"]


def moved(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def front(x=0, y=0):
    """SQUARE fills the middle half of its picture."""
    return glshot.Camera(K, moved(x, y, 4), "opengl")


def unlit(mesh, **material):
    scene = glshot.Scene()
    scene.add(mesh, material={"unlit": True, **material})
    return scene


def same(a, b):
    return a.channels == b.channels and all(np.array_equal(getattr(a, name), getattr(b, name)) for name in a.channels)


def command(*words):
    subprocess.run([locate("glshot"), *map(str, words)], check=True)
