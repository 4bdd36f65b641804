"""Many nodes of one small mesh."""
import numpy as np

from .glb import Glb


def cube_grid(count: int) -> bytes:
    """Each cube has 24 vertices and 12 triangles."""
    square = np.array([[-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]], float)
    faces = [np.roll(square * [side, 1, side], turn, 1) for turn in range(3) for side in (1, -1)]
    triangles = np.array([[0, 1, 2], [0, 2, 3]]) + 4 * np.arange(6)[:, None, None]
    glb = Glb()
    mesh = glb.mesh(triangles, None, POSITION=np.concatenate(faces) * 0.35, NORMAL=np.repeat([face.mean(0) for face in faces], 4, 0))
    side = round(count ** (1 / 3))
    for i in range(count):
        glb.node(mesh=mesh, translation=[i % side, i // side % side, i // side // side])
    return glb.encode()
