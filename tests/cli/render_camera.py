"""Writes the models of render_camera.bats into the current folder."""
import math
import random
from pathlib import Path

from sample_models import GREEN, SQUARE, SQUARE_UV, Gltf, cone, unlit

CLEAR = (255, 255, 255, 0)
GROUND = [(40 * x + 9, -1, -40 * y) for x, y, _ in SQUARE]
BLEND = unlit(alphaMode="BLEND")


def mapped(g, material, rows):
    return {**material, "pbrMetallicRoughness": {"baseColorTexture": g.texture(rows)}}


def unused(g):
    mesh = g.mesh(unlit(), [(0, 0.5, 0), (0.1, 0.5, 0), (0, 0.6, 0), (90, -9, 0)])
    g.json["meshes"][mesh]["primitives"][0]["indices"] = g.values([0, 1, 2], "B")
    g.node(mesh=mesh)


def skinned_away(g):
    mesh = g.mesh(unlit(), JOINTS_0=g.values([(0, 0, 0, 0)] * 6, "B"), WEIGHTS_0=g.values([(1, 0, 0, 0)] * 6))
    g.node(mesh=mesh, skin=g.add("skins", {"joints": [g.node(scale=[0, 0, 0], translation=[50, -9, 0])]}))


def unseen():
    """Each in unseen/ must look like cone.glb. The small triangles are inside the cone."""
    inside = [(0, 0.5, 0), (0.1, 0.5, 0), (0, 0.6, 0)]
    kinds = {
        "factor": lambda g: g.node(mesh=g.mesh(unlit(1, 1, 1, 0, alphaMode="BLEND"), GROUND)),
        "faint": lambda g: g.node(mesh=g.mesh(unlit(1, 1, 1, 0.012, alphaMode="BLEND"), GROUND)),
        "masked": lambda g: g.node(mesh=g.mesh(unlit(1, 1, 1, 0.4, alphaMode="MASK"), GROUND)),
        "vertices": lambda g: g.node(mesh=g.mesh(BLEND, GROUND + inside, COLOR_0=g.values([(1, 1, 1, 0)] * 6 + [(1, 1, 1, 1)] * 3))),
        "map": lambda g: g.node(mesh=g.mesh(mapped(g, BLEND, [[CLEAR] * 2] * 2), GROUND, TEXCOORD_0=g.values(SQUARE_UV))),
        "atlas": lambda g: g.node(mesh=g.mesh(mapped(g, BLEND, [[CLEAR, GREEN]]), GROUND,
                                              TEXCOORD_0=g.values([(u * 0.4 - 3, v) for u, v in SQUARE_UV]))),
        "unused": unused,
        "no-area": lambda g: g.node(mesh=g.mesh(unlit(), [(0, 0, 0), (30, -10, 0), (60, -20, 0)])),
        "scaled": lambda g: g.node(mesh=g.mesh(unlit()), scale=[0, 30, 1], translation=[50, -9, 0]),
        "speck": lambda g: g.node(mesh=g.mesh(unlit()), scale=[1e-5] * 3, translation=[50, -9, 0]),
        "skinned": skinned_away,
    }
    for name, add in {"../cone": lambda g: None, **kinds}.items():
        g = Gltf()
        g.node(mesh=g.mesh({"pbrMetallicRoughness": {"metallicFactor": 0}}, cone()))
        add(g)
        g.save(f"unseen/{name}.glb")


def patches():
    """A green square of four texels, anywhere in a clear map."""
    chance = random.Random(1)
    for number in range(4):
        g = Gltf()
        left, top = chance.randrange(31), chance.randrange(31)
        rows = [[GREEN if 0 <= x - left < 2 and 0 <= y - top < 2 else CLEAR for x in range(32)] for y in range(32)]
        g.node(mesh=g.mesh(mapped(g, unlit(alphaMode=["MASK", "BLEND"][number % 2]), rows), TEXCOORD_0=g.values(SQUARE_UV)))
        g.save(f"patch/{number}.glb")
    g = Gltf()
    g.node(mesh=g.mesh({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}))
    g.node(mesh=g.mesh(unlit()), scale=[0.1] * 3)
    g.save("glass.glb")


def room(name, lens, floor=False, speck=0, glass=False, moving=False):
    """A green label stands 5 mm off a red wall, 50 m away. A blue speck may be in the top left corner of the view."""
    g = Gltf()
    turn = [0, math.sin(0.1), 0, math.cos(0.1)]
    label = g.node(False, mesh=g.mesh(unlit(0, 1, 0, 1)), scale=[6] * 3, translation=[0, 0, 0.005])
    wall = g.node(False, mesh=g.mesh(unlit(1, 0, 0, 1)), scale=[10] * 3)
    root = g.node(children=[label, wall], rotation=turn, translation=[0, 0, -50])
    if floor:
        g.node(mesh=g.mesh(unlit(), [(60 * x, -1.6, -60 * y) for x, y, _ in SQUARE]))
    if speck:
        g.node(mesh=g.mesh(unlit(0, 0, 1, 1)), scale=[speck / 20] * 3, translation=[-speck / 4.5, speck / 4.5, -speck])
    if glass:
        g.node(mesh=g.mesh({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
                            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}), scale=[9] * 3, translation=[0, 0, -20])
    if moving:
        g.clip("away", root, "translation", [(0, 0, -1), (0, 0, -50), (0, 0, -1)])
    kind = "perspective" if "yfov" in lens else "orthographic"
    g.node(camera=g.add("cameras", {"type": kind, kind: lens}))
    g.save(f"{name}.glb")


for folder in "unseen", "patch", "rooms":
    Path(folder).mkdir()
unseen()
patches()
TINY = {"yfov": 0.5, "znear": 1e-4}
room("rooms/endless", TINY)
room("rooms/floor", {**TINY, "zfar": 1e9}, floor=True)
room("rooms/speck", TINY, floor=True, speck=2e-4)
room("rooms/clipped", TINY, floor=True, speck=0.9e-4)
room("rooms/glass", TINY, glass=True)
room("rooms/moving", TINY, moving=True)
room("rooms/flat", {"xmag": 12, "ymag": 12, "znear": 0, "zfar": 1e8})
room("short", {**TINY, "zfar": 50})
