"""The steps of a training loop, in Python, against pyrender. Run as a script, it is one side, which prints its figures."""
import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from race import ROOT

SIZE, FOCAL, DISTANCE = 224, 280, 3
TURN = 10  # steps that one side takes before the other, so that both meet the same load
Step = Callable[[int], tuple[np.ndarray, np.ndarray]]  # gives colour and depth


def pose(step: int) -> np.ndarray:
    """For a model that fits the unit sphere, before a camera at the origin that looks along -Z."""
    c, s = np.cos(step * 0.1), np.sin(step * 0.1)
    return np.array([[c, 0, s, 0.1 * s], [0, 1, 0, 0], [-s, 0, c, -DISTANCE], [0, 0, 0, 1]])


def waved(positions: np.ndarray, step: int) -> np.ndarray:
    return positions * (1 + 0.05 * np.sin(positions[:, 1:2] * 6 + step * 0.2))


def load(path: str, maps: str):
    """Both sides get the same trimesh."""
    import trimesh
    model = trimesh.load(path, force="scene").to_mesh()
    if maps == "a colour map":
        model.visual.material = trimesh.visual.material.PBRMaterial(baseColorTexture=model.visual.material.baseColorTexture, metallicFactor=0)
    model.apply_translation(-model.bounds.mean(axis=0))
    return model.apply_scale(1 / np.linalg.norm(model.vertices, axis=1).max())


def glshot_step(model, deforms: bool) -> Step:
    import glshot
    renderer, scene, mesh = glshot.Renderer(), glshot.Scene(), glshot.Mesh(model, creases=False)  # smooth, as pyrender's is
    thing, rest = scene.add(mesh, matrix=pose(0)), np.array(model.vertices)
    camera = glshot.Camera([[FOCAL, 0, SIZE / 2], [0, FOCAL, SIZE / 2], [0, 0, 1]], np.eye(4), "opengl", resolution=(SIZE, SIZE))

    def step(number):
        if deforms:
            mesh.positions = waved(rest, number)
        thing.matrix = pose(number)
        frame = renderer.render(scene, camera, channels=["color", "depth"])
        return frame.color, frame.depth
    return step


def pyrender_step(model, deforms: bool) -> Step:
    """It cannot change a mesh, so each step makes one, with trimesh's new normals. That keeps the material and its textures."""
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    import pyrender
    import trimesh
    renderer, scene = pyrender.OffscreenRenderer(SIZE, SIZE), pyrender.Scene(ambient_light=[0.3] * 3)
    scene.add(pyrender.IntrinsicsCamera(FOCAL, FOCAL, SIZE / 2, SIZE / 2, zfar=10))
    scene.add(pyrender.DirectionalLight(intensity=3))
    node = scene.add(pyrender.Mesh.from_trimesh(model))
    rest, bare = node.mesh.primitives[0], trimesh.Trimesh(model.vertices, model.faces, process=False)

    def step(number):
        nonlocal node
        if deforms:
            scene.remove_node(node)
            bare.vertices = waved(rest.positions, number)
            node = scene.add(pyrender.Mesh([pyrender.Primitive(bare.vertices, bare.vertex_normals, texcoord_0=rest.texcoord_0,
                                                               indices=rest.indices, material=rest.material)]))
        scene.set_pose(node, pose(number))
        return renderer.render(scene)
    return step


def serve_steps(side: str, kind: str, path: str, maps: str) -> Iterator[dict]:
    """Times a few steps for each line that it reads, which has the first one's number."""
    model = load(path, maps)
    step = {"glshot": glshot_step, "pyrender": pyrender_step}[side](model, kind == "deforming")
    covered = statistics.mean(float((step(number)[1] > 0).mean()) for number in range(10))
    for first in map(int, sys.stdin):
        start = time.perf_counter()
        for number in range(first, first + TURN):
            step(number)
        yield {"seconds": (time.perf_counter() - start) / TURN, "covered": covered, "triangles": len(model.faces)}


def watch_memory(count: str) -> Iterator[float]:
    """Megabytes after each tenth of the steps. Each poses and deforms, and every tenth replaces an object and its texture."""
    import glshot
    random = np.random.default_rng(1)
    rest = random.uniform(-0.5, 0.5, (60, 3))
    renderer, scene, mesh = glshot.Renderer(), glshot.Scene(), glshot.Mesh(rest, np.arange(60).reshape(-1, 3))
    thing, extra = scene.add(mesh), scene.add("cube")
    for number in range(1, int(count) + 1):
        thing.matrix, mesh.positions = pose(number), waved(rest, number)
        if number % 10 == 0:
            scene.remove(extra)
            extra = scene.add("cube", material={"color_map": random.integers(0, 256, (128, 128, 3), np.uint8)})
        renderer.render(scene, resolution=32, channels=["color", "depth"])
        if number % (int(count) // 10) == 0:
            yield int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def start(python: str, build: Path, *arguments: object) -> subprocess.Popen:
    return subprocess.Popen([python, "-B", __file__, *map(str, arguments)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                            env={**os.environ, "PYTHONPATH": str(ROOT / "python"), "GLSHOT_BUILD": str(build)})


def take_turn(side: subprocess.Popen, turn: int) -> dict:
    print(turn * TURN, file=side.stdin, flush=True)
    return json.loads(side.stdout.readline() if side.stdout else "")


def race_steps(build: Path, model: Path) -> None:
    count = int(os.environ.get("STEPS") or 100_000)
    if python := os.environ.get("PYRENDER"):
        for maps, kind in itertools.product(["all its maps", "a colour map"], ["posed", "deforming"]):
            with start(python, build, "serve_steps", "glshot", kind, model, maps) as own, \
                    start(python, build, "serve_steps", "pyrender", kind, model, maps) as peer:
                turns = [(take_turn(own, turn), take_turn(peer, turn)) for turn in range(1 + max(1, min(count, 500) // TURN))][1:]
            ours, theirs = (statistics.median(side["seconds"] for side in sides) * 1000 for sides in zip(*turns))
            print(f"{kind} steps with {maps} against pyrender: {statistics.median(b['seconds'] / a['seconds'] for a, b in turns):.2f}x  "
                  f"(glshot {ours:.1f} ms; peer {theirs:.1f} ms)\n  {turns[0][0]['triangles']:,} triangles cover "
                  f"{turns[0][0]['covered']:.1%} of glshot's pictures, and {turns[0][1]['covered']:.1%} of the peer's", flush=True)
    else:
        print("steps against pyrender: skipped; set PYRENDER to a Python that has it")
    with start(sys.executable, build, "watch_memory", count) as watched:
        sizes = [f"{float(size):.1f}" for size in watched.communicate()[0].split()]
    if watched.returncode:
        raise subprocess.CalledProcessError(watched.returncode, watched.args)
    print(f"MB after each tenth of {count:,} small steps: {', '.join(sizes)}")


if __name__ == "__main__":
    for figures in globals()[sys.argv[1]](*sys.argv[2:]):
        print(json.dumps(figures), flush=True)
