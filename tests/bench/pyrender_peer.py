"""A turntable or a set of views, as a user of pyrender would write them, with the cameras that glshot chooses.

Usage: pyrender_peer.py turntable WIDTH HEIGHT OUT MODEL
       pyrender_peer.py views WIDTH HEIGHT OUT MODEL...
"""
import os
import sys
from pathlib import Path

os.environ["PYOPENGL_PLATFORM"] = "egl"
import numpy as np
import pyrender
import trimesh
from PIL import Image

COUNT, FOV, ELEVATION = 24, np.radians(35), np.radians(20)
SLOPE = 0.9 * np.tan(FOV / 2)  # of the edge of the part of the picture that a model may fill


def axes(azimuth: float, elevation: float) -> np.ndarray:
    back = np.array([-np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)])
    right = np.array([np.cos(azimuth), 0, np.sin(azimuth)])
    return np.column_stack([right, np.cross(back, right), back])


def cameras(points: np.ndarray, radius: float, views: bool) -> tuple[list[np.ndarray], np.ndarray]:
    """Each camera's axes, and the place on those of all of them. Views fit the bounding sphere, and a turntable the points' height."""
    if views:
        turns = [axes(i * np.pi * (3 - 5 ** 0.5), np.arcsin(1 - (2 * i + 1) / COUNT)) for i in range(COUNT)]
        return turns, np.array([0, 0, radius / np.sin(np.arctan(SLOPE))])
    turns = [axes(i * 2 * np.pi / COUNT, ELEVATION) for i in range(COUNT)]
    top, bottom = (max((points @ (turn[:, 2] + sign * turn[:, 1] / SLOPE)).max() for turn in turns) for sign in (1, -1))
    return turns, np.array([0, (top - bottom) * SLOPE / 2, (top + bottom) / 2])


def draw(renderer: pyrender.OffscreenRenderer, model: str, out: Path, views: bool) -> None:
    loaded = trimesh.load(model, force="scene")
    points = np.vstack([trimesh.transform_points(loaded.geometry[name].vertices, matrix)
                        for matrix, name in map(loaded.graph.get, loaded.graph.nodes_geometry)])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = np.linalg.norm(points - centre, axis=1).max()
    turns, place = cameras(points - centre, radius, views)
    farthest = place[2] + radius
    scene = pyrender.Scene.from_trimesh_scene(loaded, bg_color=[0.2, 0.2, 0.2, 0.0 if views else 1.0], ambient_light=[0.3] * 3)
    camera = scene.add(pyrender.PerspectiveCamera(FOV, znear=radius / 10, zfar=2 * farthest))
    scene.add(pyrender.DirectionalLight(intensity=3), parent_node=camera)
    out.mkdir(parents=True, exist_ok=True)
    for i, turn in enumerate(turns):
        pose = np.eye(4)
        pose[:3] = np.column_stack([turn, centre + turn @ place])
        scene.set_pose(camera, pose)
        colour, depth = renderer.render(scene, pyrender.RenderFlags.RGBA if views else pyrender.RenderFlags.NONE)
        Image.fromarray(colour).save(out / f"{i:04}.png")
        if views:
            Image.fromarray((depth / farthest * 65535).astype(np.uint16)).save(out / f"{i:04}.depth.png")


kind, width, height, folder, *models = sys.argv[1:]
offscreen = pyrender.OffscreenRenderer(int(width), int(height))
for path in models:
    draw(offscreen, path, Path(folder, Path(path).stem), kind == "views")
offscreen.delete()
