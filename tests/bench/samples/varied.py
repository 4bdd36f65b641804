"""69 models that vary as Khronos's samples do. A quarter have no maps, and a sixth have several of 2048x2048."""
import math
from typing import NamedTuple

import numpy as np

from samples.model import TRILINEAR, Model
from samples.shapes import Mesh, atlas, blob, box, lathe, patch, tube

SAMPLERS = [TRILINEAR, {}, TRILINEAR, {}, {"magFilter": 9729, "minFilter": 9986}, {"wrapS": 33071, "wrapT": 33071},
            {"magFilter": 9729, "minFilter": 9729}, {"magFilter": 9728, "minFilter": 9985, "wrapS": 33648}]


class Recipe(NamedTuple):
    triangles: int
    parts: int = 1  # each with a material of its own
    maps: str = ""  # letters of model.MAPS
    size: int = 0
    kind: str = "PNG"
    # The looks that parts take in turn, between commas: extensions, an alpha mode, `tiled`, and `bare` for no maps
    looks: str = ""
    attributes: str = "NORMAL"


SKIN, TANGENT = "NORMAL JOINTS_0 WEIGHTS_0", "NORMAL TANGENT"
RECIPES = [
    Recipe(12), Recipe(12, attributes=""), Recipe(12, attributes="NORMAL COLOR_0"), Recipe(24, 2, attributes=""), Recipe(12, attributes=TANGENT),
    Recipe(250, 2), Recipe(500, 7), Recipe(1000), Recipe(100, 2, looks="unlit"), Recipe(90, 6, looks="emissive_strength"),
    Recipe(200, attributes=SKIN), Recipe(6000, attributes=SKIN), Recipe(60_000, 49, attributes=SKIN), Recipe(500_000, 81),
    Recipe(36, 3, attributes="COLOR_0"), Recipe(12_000, 3, looks=",BLEND"), Recipe(12_000, 3, looks="iridescence,ior transmission volume"),

    Recipe(12, 1, "c", 256), Recipe(12, 1, "c", 211), Recipe(12, 1, "cm", 512, attributes=TANGENT), Recipe(12, 1, "cmn", 256, attributes=TANGENT),
    Recipe(60, 5, "c", 512, looks=",bare"), Recipe(108, 9, "c", 256, looks="tiled,"), Recipe(24, 2, "c", 256, attributes="NORMAL COLOR_0"),
    Recipe(4000, 1, "c", 512), Recipe(32, 2, "c", 512, "JPEG"), Recipe(7700, 6, "c", 512, looks=",bare"), Recipe(640, 3, "a", 512, looks="MASK,bare"),
    Recipe(3000, 1, "cmno", 512, looks="clearcoat"), Recipe(3000, 1, "n", 128, looks="clearcoat tiled"),
    Recipe(37_000, 18, "cn", 512, looks=",clearcoat,bare clearcoat,bare BLEND"), Recipe(97_000, 49, "c", 512, looks="bare anisotropy,", attributes=TANGENT),
    Recipe(300, 16, "c", 256, looks="bare transmission volume,"), Recipe(45_000, 24, "c", 64, looks="specular,bare specular"),
    Recipe(78_000, 9, "cm", 256, looks="transmission ior volume,"), Recipe(115_000, 1, "cmno", 256, looks="sheen tiled"),
    Recipe(128_000, 12, "am", 256, looks="transmission,transmission MASK,bare"), Recipe(25_000, 3, "m", 512, "JPEG"),
    Recipe(4000, 25, "cne", 512, looks="tiled,unlit,clearcoat tiled"), Recipe(8000, 64, "c", 256, "JPEG"), Recipe(72, 6, "c", 512),
    Recipe(3800, 12, "ae", 128, looks=",MASK,bare"),

    Recipe(4700, 1, "c", 1024, "JPEG", attributes=SKIN), Recipe(600, 1, "c", 1024, attributes="JOINTS_0 WEIGHTS_0"), Recipe(12, 1, "cn", 1024),
    Recipe(12, 1, "ce", 1024), Recipe(120, 10, "c", 1000, "JPEG", ",bare"), Recipe(2400, 2, "co", 1024), Recipe(3900, 1, "cm", 1024, attributes=TANGENT),
    Recipe(14_000, 6, "cm", 1024, looks="anisotropy,", attributes=TANGENT), Recipe(4200, 3, "no", 1024, looks="sheen specular tiled,bare"),
    Recipe(1000, 3, "amn", 1024, "JPEG", "transmission MASK,"), Recipe(14_000, 4, "amn", 1024, "JPEG", "MASK,BLEND,bare transmission volume"),
    Recipe(40_000, 4, "cmno", 1024, looks="sheen tiled,tiled,bare"), Recipe(109_000, 3, "cmnoe", 1024, looks="clearcoat,sheen tiled,bare transmission"),
    Recipe(12_000, 3, "c", 1024, looks="iridescence,iridescence transmission volume"), Recipe(3600, 4, "c", 2048, "JPEG", ",bare"),

    Recipe(60, 5, "amn", 2048, "JPEG", ",BLEND,MASK", TANGENT), Recipe(700, 1, "cmn", 2048, attributes=TANGENT), Recipe(15_000, 1, "cmnoe", 2048, "JPEG"),
    Recipe(17_000, 2, "cmne", 2048, looks=",bare", attributes=TANGENT), Recipe(4100, 2, "cmo", 2048, looks=",transmission volume"),
    Recipe(6000, 1, "cmno", 2048, "JPEG", "iridescence"), Recipe(19_000, 3, "cmo", 2048, looks=",iridescence,transmission volume iridescence"),
    Recipe(6000, 3, "cmne", 2048, "JPEG", ",transmission,bare BLEND"), Recipe(23_000, 1, "cmn", 2048, "JPEG"),
    Recipe(5200, 1, "cmn", 2048, "JPEG", attributes=TANGENT), Recipe(7800, 1, "cmn", 2048), Recipe(4500, 1, "cmne", 2048, attributes=TANGENT),
]


def shape(model: Model, triangles: int, kind: int) -> Mesh:
    """It reaches about 1 from the origin."""
    if triangles < 40:
        return atlas(box((0, 0, 0), (0.8, 0.8, 0.8)))
    surfaces = [[blob((0, 0, 0), 0.7 + 0.3 * model.random.random(3), 0.5 + model.random.random() / 2, 0.05)],
                [lathe([(0, -1), *((0.25 + model.random.random() / 2, y) for y in np.linspace(-1, 1, 6)), (0, 1)])],
                [blob((0, 0.4, 0), (0.6, 0.6, 0.6)),
                 *(tube((0, 0.2, 0), (math.sin(i), 0.2, math.cos(i)), (math.sin(i) * 0.8, -1, math.cos(i) * 0.8), 0.15) for i in range(6))]][kind % 3]
    rows = max(3, round(math.sqrt(triangles / len(surfaces) / 3)))
    return atlas([patch(surface, rows * 3 // 2, rows) for surface in surfaces])


def add_skin(model: Model, nodes: list[int]) -> None:
    """The upper joint sways."""
    top = model.add("nodes", {})
    skin = model.add("skins", {"joints": [model.node(children=[top]), top], "inverseBindMatrices": model.accessor(np.array([np.eye(4)] * 2))})
    keys = {"input": model.accessor(np.arange(3.0)), "output": model.accessor(np.array([[0, 0, math.sin(a), math.cos(a)] for a in (0, 0.15, 0)]))}
    model.add("animations", {"samplers": [keys], "channels": [{"sampler": 0, "target": {"node": top, "path": "rotation"}}]})
    for node in nodes:
        model.document["nodes"][node]["skin"] = skin


def build(model: Model, number: int) -> None:
    """Parts stand in a grid, as in a test chart."""
    recipe = RECIPES[number]
    maps = model.maps(recipe.maps, recipe.size, recipe.kind, 0.3 if recipe.kind == "PNG" else 1.5, SAMPLERS[number % len(SAMPLERS)])
    looks, side, nodes = recipe.looks.split(","), math.ceil(math.sqrt(recipe.parts)), []
    for i in range(recipe.parts):
        look = looks[i % len(looks)].split()
        material = model.material({} if "bare" in look else maps, " ".join(word for word in look if word not in ("bare", "tiled", "MASK", "BLEND")),
                                  4 if "tiled" in look else 1, alphaMode=next(filter(str.isupper, look), "OPAQUE"), doubleSided=number % 5 < 2)
        mesh = shape(model, recipe.triangles // recipe.parts, number + i)
        place = [2 * (i % side) - side + 1, side - 1 - 2 * (i // side), 0]
        nodes.append(model.part(mesh._replace(points=(mesh.points + place) / side), material, recipe.attributes + " TEXCOORD_0" * bool(maps)))
    if "JOINTS_0" in recipe.attributes:
        add_skin(model, nodes)
