"""Writes the models of model_gltf.bats into the current folder. Each in alike/ must look like its twin in plain/."""
import base64
import ctypes
import math
import struct
import subprocess
from pathlib import Path

from sample_models import BLUE, GREEN, RED, SQUARE, SQUARE_UV, Gltf, png, unlit

import ktx2

CORNERS = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
FACES = [0, 1, 2, 0, 2, 3]
FRONT = [(0, 0, 1)] * 6
MATTE = {"pbrMetallicRoughness": {"metallicFactor": 0}}
COLOURS = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0.2, 0.2, 0.2)]
# CORNERS and FACES as attribute 0, and COLOURS in bytes as attribute 1, from Draco 1.5.5's encoder.
DRACO = base64.b64decode("RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgECAgMAAQEBAQEAAwMBMAEQAwAogpgAAAAAAP8AAAAAAIC/"
                         "AACAvwAAAAAAAABACAEBAQAIAwEQARAPASADAFCRkcxmNDqABgAAAAD/AAAA")


class Model(Gltf):
    """One mesh on one node. Its attributes' accessors come first, then the positions', then the indices'."""

    def __init__(self, points=SQUARE, material=None, indices=None, **attributes):
        super().__init__()
        self.mesh(material or unlit(), points, **{name: self.values(rows) for name, rows in attributes.items()})
        self.primitive = self.json["meshes"][0]["primitives"][0]
        self.attributes = self.primitive["attributes"]
        if indices:
            self.primitive["indices"] = self.values(indices, "B")
        self.node(mesh=0)
        self.root = self.json["nodes"][0]

    def but(self, path, value):
        """Sets what a path such as "nodes/0/scale" names."""
        *way, last = [int(step) if step.isdigit() else step for step in path.split("/")]
        place = self.json
        for step in way:
            place = place[step] if isinstance(place, list) else place.setdefault(step, {})
        place[last] = value
        return self

    def with_primitive(self, **keys):
        self.primitive.update(keys)
        return self

    def mapped(self, rows, **more):
        return self.but("materials/0/pbrMetallicRoughness/baseColorTexture", self.texture(rows, **more))

    def skinned(self, joints, *sets):
        """Each set is the joints and the weights of every vertex."""
        for number, (indices, weights) in enumerate(sets or [((0, 0, 0, 0), (1, 0, 0, 0))]):
            self.attributes[f"JOINTS_{number}"] = self.values([indices] * 6, "B")
            self.attributes[f"WEIGHTS_{number}"] = self.values([weights] * 6)
        self.root["skin"] = self.add("skins", {"joints": [self.node(**joint) for joint in joints]})
        return self

    def morphed(self, **offsets):
        self.primitive["targets"] = [{name: self.values(rows) for name, rows in offsets.items()}]
        return self.but("meshes/0/weights", [0.5])

    def sparse(self, accessor, places, rows, code="f"):
        view = [{"bufferView": self.json["accessors"][self.values(*given)]["bufferView"]} for given in ((places, "B"), (rows, code))]
        return self.but(f"accessors/{accessor}/sparse",
                        {"count": len(places), "indices": {**view[0], "componentType": 5121}, "values": view[1]})


def pair(name, model, twin):
    model.save(f"alike/{name}.gltf")
    twin.save(f"plain/{name}.gltf")


def moved(points, x=0, y=0):
    return [(p[0] + x, p[1] + y, p[2]) for p in points]


def rewrite(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def geometry():
    pair("strip", Model(CORNERS, indices=[0, 1, 3, 2]).with_primitive(mode=5), Model())
    pair("fan", Model(CORNERS).with_primitive(mode=6), Model())
    pair("loop", Model(CORNERS).with_primitive(mode=2), Model(CORNERS, indices=[0, 1, 1, 2, 2, 3, 3, 0]).with_primitive(mode=1))
    pair("line-strip", Model(CORNERS).with_primitive(mode=3), Model(CORNERS, indices=[0, 1, 1, 2, 2, 3]).with_primitive(mode=1))
    pair("stray-vertex", Model(CORNERS + [(900, 0, 0)], indices=FACES), Model())
    pair("stray-tail", Model(SQUARE + [(900, 0, 0)]), Model())
    pair("stray-collapsed", Model(SQUARE + [(900, 0, 0)] * 3), Model())
    g = Model()
    g.node(mesh=g.mesh(unlit(), [(900, 0, 0)] * 3))
    pair("stray-mesh", g, Model())
    pair("sparse-indices", Model(CORNERS, indices=[0, 1, 2, 0, 2, 0]).sparse(1, [5], [3], "B"), Model())
    pair("sparse-zeros", Model([(5, 5, 5)] * 6).sparse(0, list(range(6)), SQUARE).but("accessors/0/bufferView", None), Model())
    g = Model()
    g.json["meshes"][0]["primitives"].append({"attributes": {"NORMAL": g.values(FRONT)}})
    pair("no-position", g, Model())
    g = Model()
    g.json["scenes"].insert(0, {"nodes": [g.node(root=False, mesh=0, scale=[1, 3, 1])]})
    pair("default-scene", g.but("scene", 1), Model())
    g = Model()
    g.node(children=[g.node(root=False, mesh=0, translation=[3, 0, 0])], extensions={"KHR_node_visibility": {"visible": False}})
    pair("hidden", g, Model())
    g = Model()
    g.node(children=[0], translation=[3, 0, 0])
    pair("two-parents", g, Model(SQUARE + moved(SQUARE, 3)))
    kite = [(0.3 * x + 0.1 * y, 0.2 * y, 0) for x, y, _ in SQUARE]
    pair("far", Model(kite).but("nodes/0/translation", [4e6, 5e6, 0]), Model(kite))
    pair("unpadded", Model(CORNERS + CORNERS[:1], indices=FACES), Model())
    rewrite("alike/unpadded.gltf", '="', '"')
    pair("reals", Model().but("accessors/0/count", 6.0).but("nodes/0/mesh", 0.0), Model())
    pair("extras", Model().but("extras", {"a": [2 ** 64, math.nan, "\ud800]}", 0.25], "\0": 1}), Model())
    rewrite("alike/extras.gltf", "0.25", "1e999")
    Model(material=unlit(alphaMode="BLEND"), COLOR_0=[(1, 1, 1, 0)] * 6).save("clear.gltf")


def beside_marker(model):
    """A second mesh stays where it is, so that framing cannot hide a move."""
    model.node(mesh=model.mesh(unlit(0, 0, 1, 1), moved(SQUARE, -3)))
    return model


def deformation():
    pair("skin-unbound", beside_marker(Model().skinned([{"translation": [0, 2, 0]}])), beside_marker(Model(moved(SQUARE, 0, 2))))
    pair("skin-outside", beside_marker(Model().skinned([{"translation": [0, 2, 0], "root": False}])),
         beside_marker(Model(moved(SQUARE, 0, 2))))
    pair("skin-eight", beside_marker(Model().skinned([{}, {"translation": [0, 4, 0]}], ((0, 0, 0, 0), (0.125,) * 4),
                                                     ((1, 1, 1, 9), (0.25, 0.125, 0.125, 0)))),
         beside_marker(Model(moved(SQUARE, 0, 2))))
    g = Model().skinned([{}])
    g.node(mesh=0, skin=g.add("skins", {"joints": [g.node(translation=[3, 0, 0])]}))
    pair("skin-two", g, Model(SQUARE + moved(SQUARE, 3)))
    slanted = {"material": MATTE, "NORMAL": [(0.6, 0, 0.8)] * 6}
    for name, scale in ("mirrored", [-1, 1, 1]), ("stretched", [3, 1, 1]):
        pair(f"skin-{name}", Model(**slanted).skinned([{"scale": scale}]), Model(**slanted).but("nodes/0/scale", scale))
    pair("morph-zeros", Model().morphed(POSITION=SQUARE[::-1]).but("accessors/1/bufferView", None), Model())
    pair("morph-colour", Model(COLOR_0=[(1, 0, 0)] * 6).morphed(COLOR_0=[(-2, 2, 0)] * 6), Model(COLOR_0=[(0, 1, 0)] * 6))
    pair("morph-uv", Model(TEXCOORD_0=[(0.5, 0.25)] * 6).mapped([[RED], [GREEN], [BLUE]]).morphed(TEXCOORD_0=[(0, 0.5)] * 6),
         Model(material=unlit(0, 1, 0, 1)))

    def bumpy(tangent=None, lookup=None, **attributes):
        attributes = {"NORMAL": FRONT, "TEXCOORD_0": SQUARE_UV, "TANGENT": tangent and [tangent] * 6, **attributes}
        g = Model(material={**MATTE, "doubleSided": True}, **{name: rows for name, rows in attributes.items() if rows})
        return g.but("materials/0/normalTexture", g.texture([[(230, 170, 200, 255)]], **lookup or {}))
    turned = {"extensions": {"KHR_texture_transform": {"rotation": math.pi / 2}}}
    pair("tangents-transform", bumpy(lookup=turned), bumpy((0, -1, 0, 1)))
    pair("tangents-second-set", bumpy(lookup={"texCoord": 1}, TEXCOORD_1=[(-u, v) for u, v in SQUARE_UV]), bumpy((-1, 0, 0, -1)))
    pair("tangents-flat-back", *(g.but("nodes/0/rotation", [0, 1, 0, 0]) for g in (bumpy(NORMAL=None), bumpy((1, 0, 0, 1)))))
    pair("morph-tangent", bumpy((1, 0, 0, 1)).morphed(TANGENT=[(-2, 2, 0)] * 6), bumpy((0, 1, 0, 1)))

    def rising(target):
        g = beside_marker(Model())
        g.clip("up", 0, "translation", [(0, 0, 0), (0, 2, 0), (0, 0, 0)])
        return g.but("animations/0/channels/0/target", target)

    def pointer(to):
        return {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": to}}}
    pair("pointer", rising(pointer("/nodes/0/translation")), rising({"node": 0, "path": "translation"}))
    rising(pointer("/materials/0/emissiveFactor")).save("pointer.gltf")


def instancing():
    shape = {"points": SQUARE[:3], "material": MATTE, "NORMAL": [(0.6, 0, 0.8)] * 3}
    for count in 3, 300:
        copies = [{"translation": (i % 20 * 2, i // 20 * 3, 0), "rotation": (0, 0, math.sin(i), math.cos(i)),
                   "scale": ((-1) ** i, 1.5, 1)} for i in range(count)]
        g, twin = Model(**shape), Model(**shape)
        g.root.update(scale=[1, 2, 1], extensions={"EXT_mesh_gpu_instancing": {"attributes": {
            key.upper(): g.values([copy[key] for copy in copies]) for key in copies[0]}}})
        twin.root.update(scale=[1, 2, 1], mesh=None, children=[twin.node(root=False, mesh=0, **copy) for copy in copies])
        pair(f"instances-{count}", g, twin)


def meshopt(g, accessor, mode, data, stride, **more):
    """Replaces an accessor's view by one that the library has packed."""
    library, out = ctypes.CDLL("libmeshoptimizer.so"), ctypes.create_string_buffer(4096)
    count, size_t = len(data) // stride, ctypes.c_size_t
    if mode == "ATTRIBUTES":
        size = library.meshopt_encodeVertexBuffer(out, size_t(len(out)), data, size_t(count), size_t(stride))
    else:
        encode = library.meshopt_encodeIndexBuffer if mode == "TRIANGLES" else library.meshopt_encodeIndexSequence
        size = encode(out, size_t(len(out)), data, size_t(count))
    packed = {**g.json["bufferViews"][g.view(out.raw[:size])], "mode": mode, "count": count, "byteStride": stride, **more}
    view = g.json["bufferViews"][g.json["accessors"][accessor]["bufferView"]]
    view["extensions"] = {"KHR_meshopt_compression" if more else "EXT_meshopt_compression": packed}
    return packed


def words(values):
    return struct.pack(f"<{len(values)}i", *values)


def compression():
    wrong = [(9, 9, 9)] * 4
    for mode in "TRIANGLES", "INDICES":
        g = Model(wrong, indices=[0] * 6, COLOR_0=[(0, 0, 0, 0)] * 4).but("accessors/2/componentType", 5125)
        meshopt(g, 2, mode, words(FACES), 4)
        meshopt(g, 1, "ATTRIBUTES", words([x & 0xFFFFFF for p in CORNERS for x in p]), 12, filter="EXPONENTIAL")
        meshopt(g, 0, "ATTRIBUTES", bytes([30, 20, 256 - 10, 63] * 4), 4, filter="COLOR")  # 6 bits of YCoCg
        g.json["accessors"][0].update(componentType=5121, normalized=True)
        pair(f"meshopt-{mode.lower()}", g, Model(material=unlit(60 / 63, 20 / 63, 20 / 63, 1)))
    g = Model()
    at = meshopt(g, 0, "ATTRIBUTES", bytes(72), 12)["byteOffset"]
    g.data = g.data[:at] + b"\xaf" + g.data[at + 1:]  # version 15
    pair("meshopt-fallback", g, Model())
    g.but("bufferViews/0/buffer", 1).save("too new.gltf")
    rewrite("too new.gltf", '"}]}', '"}, {"byteLength": 72}]}')

    g = Model(wrong, indices=[0] * 6, COLOR_0=wrong)
    for accessor in g.json["accessors"]:
        del accessor["bufferView"]
    g.json["accessors"][0].update(componentType=5121, normalized=True)
    g.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": g.view(DRACO), "attributes": {"POSITION": 0, "COLOR_0": 1}}}
    pair("draco", g, Model(CORNERS, indices=FACES, COLOR_0=COLOURS))
    g.but("bufferViews/3/byteLength", 40).save("damaged/draco.gltf")


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def textures():
    def textured(texel, extension, data, fallback):
        g = Model(TEXCOORD_0=SQUARE_UV).mapped([[texel]]).but("extensionsUsed", [extension])
        g.but(f"textures/0/extensions/{extension}/source", g.add("images", {"uri": data_uri(data)}))
        return g if fallback else g.but("textures/0/source", None).but("extensionsRequired", [extension])
    green = Model(material=unlit(0, 1, 0, 1))
    webp = subprocess.run(["convert", "xc:lime", "-define", "webp:lossless=true", "webp:-"], capture_output=True, check=True).stdout
    pair("webp", textured(RED, "EXT_texture_webp", webp, True), green)
    pair("basis-fallback", textured(GREEN, "KHR_texture_basisu", b"KTX", True), green)
    lime = ktx2.file(ktx2.RGBA8_SRGB, (1, 1), [bytes([0, 255, 0, 255])])
    pair("basis-preferred", textured(RED, "KHR_texture_basisu", lime, True), green)
    pair("basis-required", textured(RED, "KHR_texture_basisu", lime, False), green)
    mistagged = ktx2.file(ktx2.RGBA8, (1, 1), [bytes([0, 128, 0, 255])])
    pair("basis-mistagged", textured(RED, "KHR_texture_basisu", mistagged, False), Model(material=unlit(0, 0.216, 0, 1)))
    textured(GREEN, "KHR_texture_basisu", lime[:-1], False).save("basis.gltf")
    for number in 3, 7:
        g = Model(TEXCOORD_0=[(0.25, 0)] * 6, **{f"TEXCOORD_{number}": [(0.75, 0)] * 6})
        pair(f"uv-set-{number}", g.mapped([[RED, GREEN]], texCoord=number), green)
    g = Model(material=unlit(0, 1, 0, 1))
    g.add("materials", {"normalTexture": {"index": g.add("textures", {"source": g.add("images", {"uri": "absent.png"})})}})
    pair("unused-image", g, green)
    Path("alike/a b%.png").write_bytes(png([[GREEN]]))
    pair("escaped-name", Model(TEXCOORD_0=SQUARE_UV).mapped([[RED]]).but("images/0", {"uri": "a%20b%25.png"}), green)


def contents():
    g = Model(TEXCOORD_0=SQUARE_UV, material={"name": "glass", "extensions": {
        "KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}, "KHR_materials_ior": {"ior": 1.2}}})
    g.texture([[RED]])
    old = g.add("materials", {"name": "old", "pbrMetallicRoughness": {"roughnessFactor": 0.5},
                              "extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.75}}})
    g.primitive["extensions"] = {"KHR_materials_variants": {"mappings": [{"material": old, "variants": [1]}]}}
    g.node(camera=1, name="plan")
    g.node(camera=0, extensions={"KHR_lights_punctual": {"light": 0}})
    g.save("contents.vrm", extensionsUsed=["KHR_materials_transmission", "KHR_xmp_json_ld", "VRMC_vrm"],
           cameras=[{"name": "hero", "type": "perspective", "perspective": {"yfov": math.pi / 4, "znear": 0.1}},
                    {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 1.5, "znear": 0, "zfar": 9}}],
           extensions={"KHR_materials_variants": {"variants": [{"name": "day"}, {"name": "night"}]},
                       "KHR_lights_punctual": {"lights": [{"name": "lamp", "type": "spot", "spot": {}, "intensity": 20}]}})
    Model().save("toon.gltf", extensionsUsed=["VRMC_materials_mtoon"])
    Model().save("required.gltf", extensionsRequired=["ACME_voxels"])


def damage():
    for name, model in {
        "index": Model(CORNERS, indices=[0, 1, 4]),
        "accessor": Model().but("accessors/0/count", 7),
        "view": Model().but("bufferViews/0/byteOffset", 4),
        "fraction": Model().but("accessors/0/count", 5.5),
        "short": Model(NORMAL=FRONT[:5]),
        "material": Model().with_primitive(material=3),
        "circle": Model().but("nodes/0/children", [0]),
        "joint": Model().skinned([{}], ((1, 0, 0, 0), (1, 0, 0, 0))),
        "sparse": Model().sparse(0, [6], [(0, 0, 0)]),
        "vast": Model().but("accessors/0/bufferView", None).but("accessors/0/count", 90_000_000),
    }.items():
        model.save(f"damaged/{name}.gltf")


for folder in "alike", "plain", "damaged":
    Path(folder).mkdir()
geometry()
deformation()
instancing()
compression()
textures()
contents()
damage()
