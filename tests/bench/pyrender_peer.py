"""A turntable or a set of views, as a user of pyrender would write them.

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

COUNT, FOV, PADDING = 24, np.radians(35), 0.05


def look_at(centre: np.ndarray, distance: float, azimuth: float, elevation: float) -> np.ndarray:
    back = np.array([np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)])
    right = np.array([np.cos(azimuth), 0, -np.sin(azimuth)])
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(back, right), back, centre + back * distance])
    return pose


def draw(renderer: pyrender.OffscreenRenderer, model: str, out: Path, views: bool) -> None:
    loaded = trimesh.load(model, force="scene")
    centre = loaded.bounds.mean(axis=0)
    points = np.vstack([trimesh.transform_points(loaded.geometry[name].vertices, matrix)
                        for matrix, name in map(loaded.graph.get, loaded.graph.nodes_geometry)])
    radius = np.linalg.norm(points - centre, axis=1).max()
    distance = radius / np.sin(np.arctan(np.tan(FOV / 2) * (1 - 2 * PADDING)))
    scene = pyrender.Scene.from_trimesh_scene(loaded, bg_color=[0.2, 0.2, 0.2, 0 if views else 1], ambient_light=[0.3] * 3)
    camera = scene.add(pyrender.PerspectiveCamera(FOV, znear=(distance - radius) / 2, zfar=distance + 2 * radius))
    scene.add(pyrender.DirectionalLight(intensity=3), parent_node=camera)
    out.mkdir(parents=True, exist_ok=True)
    for i in range(COUNT):
        azimuth, elevation = (i * 2.39996, np.arcsin(1 - (2 * i + 1) / COUNT)) if views else (-i * 2 * np.pi / COUNT, 0)
        scene.set_pose(camera, look_at(centre, distance, azimuth, elevation))
        colour, depth = renderer.render(scene, pyrender.RenderFlags.RGBA if views else pyrender.RenderFlags.NONE)
        Image.fromarray(colour).save(out / f"{i:04}.png")
        if views:
            Image.fromarray((depth / (distance + radius) * 65535).astype(np.uint16)).save(out / f"{i:04}.depth.png")


kind, width, height, folder, *models = sys.argv[1:]
offscreen = pyrender.OffscreenRenderer(int(width), int(height))
for path in models:
    draw(offscreen, path, Path(folder, Path(path).stem), kind == "views")
