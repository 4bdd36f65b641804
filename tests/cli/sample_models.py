"""Writes the tests' models into the current folder. Flat glTF ones are unlit, so their pixels are known."""
import base64
import json
import math
import struct
import zipfile
import zlib
from pathlib import Path

SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)]
SQUARE_UV = [((x + 1) / 2, (1 - y) / 2) for x, y, _ in SQUARE]
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)


def png(rows):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    pixels = b"".join(b"\0" + bytes(value for pixel in row for value in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", len(rows[0]), len(rows), 8, 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b""))


def cone(sides=24):
    """Triangles, with the tip along +Y."""
    rim = [(math.sin(i * math.tau / sides), 0, math.cos(i * math.tau / sides)) for i in range(sides + 1)]
    return [p for a, b in zip(rim, rim[1:]) for p in (a, b, (0, 2, 0), b, a, (0, 0, 0))]


class Gltf:
    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data):
        self.data += data + b"\0" * (-len(data) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data) - len(data) - -len(data) % 4, "byteLength": len(data)})

    def values(self, rows, code="f", **more):
        rows = [row if isinstance(row, tuple) else (row,) for row in rows]
        return self.add("accessors", {
            "bufferView": self.view(b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)), "count": len(rows),
            "componentType": {"f": 5126, "h": 5122, "B": 5121}[code],
            "type": {1: "SCALAR", 16: "MAT4"}.get(len(rows[0]), f"VEC{len(rows[0])}"),
            "min": [min(column) for column in zip(*rows)], "max": [max(column) for column in zip(*rows)], **more})

    def texture(self, rows, **more):
        image = self.add("images", {"bufferView": self.view(png(rows)), "mimeType": "image/png"})
        sampler = self.add("samplers", {"magFilter": 9728, "minFilter": 9728})
        return {"index": self.add("textures", {"source": image, "sampler": sampler}), **more}

    def mesh(self, material, points=SQUARE, targets=None, **attributes):
        attributes.setdefault("POSITION", self.values(points))
        primitive = {"attributes": attributes, "material": self.add("materials", material)}
        return self.add("meshes", {"primitives": [{**primitive, **({"targets": targets} if targets else {})}]})

    def node(self, root=True, **keys):
        index = self.add("nodes", keys)
        self.json["scenes"][0]["nodes"] += [index] * root
        return index

    def clip(self, name, node, path, values, interpolation="LINEAR"):
        sampler = {"input": self.values([0, 1, 2]), "output": self.values(values), "interpolation": interpolation}
        self.add("animations", {"name": name, "samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]})

    def save(self, name, **keys):
        self.json.update(keys, buffers=[{"byteLength": len(self.data)}])
        if name.endswith(".gltf"):
            self.json["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
            Path(name).write_text(json.dumps(self.json))
            return
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I", len(text)) + b"JSON" + text + struct.pack("<I", len(self.data)) + b"BIN\0" + self.data
        Path(name).write_bytes(b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body)


def unlit(*colour, **keys):
    return {**UNLIT, "pbrMetallicRoughness": {"baseColorFactor": colour or (1, 1, 1, 1)}, **keys}


def shapes():
    for name, scale in (("cone.glb", 1), ("tiny.glb", 1e-4), ("huge.glb", 1e4)):
        g = Gltf()
        g.node(children=[g.node(False, mesh=g.mesh({"pbrMetallicRoughness": {"metallicFactor": 0}}, cone()))], scale=[scale] * 3)
        g.save(name)
    g = Gltf()
    g.node(mesh=g.mesh(unlit(), POSITION=g.values([tuple(v * 32767 for v in p) for p in SQUARE], "h", normalized=True)))
    g.save("quantised.gltf", extensionsRequired=["KHR_mesh_quantization"], extensionsUsed=["KHR_mesh_quantization"])
    g = Gltf()
    half = g.mesh(unlit(1, 0, 0, 1), [(x / 2 + 0.5, y, z) for x, y, z in SQUARE])
    g.node(mesh=half)
    g.node(mesh=half, scale=[-1, 1, 1])
    g.save("mirrored.glb")


def materials():
    g = Gltf()
    moved = g.texture([[RED, GREEN], [BLUE, WHITE]], texCoord=1,
                      extensions={"KHR_texture_transform": {"rotation": math.pi / 2, "offset": [0, 1]}})
    g.node(mesh=g.mesh({**UNLIT, "pbrMetallicRoughness": {"baseColorTexture": moved}},
                       TEXCOORD_0=g.values([(0, 0)] * 6), TEXCOORD_1=g.values(SQUARE_UV)))
    g.save("transformed.glb")
    g = Gltf()
    g.node(mesh=g.mesh(unlit(1, 0, 0, 0.5, alphaMode="BLEND")), translation=[0, 0, 0.2])
    g.node(mesh=g.mesh(unlit(0, 0, 1, 0.5, alphaMode="BLEND")))
    g.node(mesh=g.mesh(unlit(1, 1, 1, 0.4, alphaMode="MASK")), translation=[0, 0, 0.4])
    g.node(mesh=g.mesh(unlit(1, 1, 1, 0.1), COLOR_0=g.values([(0, 255, 0, 255)] * 6, "B", normalized=True)), translation=[0, 0, -0.2])
    g.save("layers.glb")
    g = Gltf()
    bumps = [[(int(128 + 90 * math.sin(x * math.tau / 16)), int(128 + 90 * math.sin(y * math.tau / 32)), 220, 255) for x in range(32)] for y in range(32)]
    g.node(mesh=g.mesh({
        "pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.6, 0.2, 1], "metallicRoughnessTexture": g.texture([[(0, 90, 255, 255), (0, 200, 0, 255)]])},
        "normalTexture": g.texture(bumps), "occlusionTexture": g.texture([[WHITE], [WHITE], [WHITE], [(90, 0, 0, 255)]]),
        "emissiveFactor": [0, 0, 1], "emissiveTexture": g.texture([[RED] * 7 + [WHITE]] + [[RED] * 8] * 7), "doubleSided": True},
        TEXCOORD_0=g.values(SQUARE_UV), NORMAL=g.values([(0, 0, 1)] * 6)))
    g.save("maps.glb")
    for name, tangents in (("tilted.glb", False), ("tilted-tangents.glb", True)):
        g = Gltf()
        more = {"TANGENT": g.values([(1, 0, 0, 1)] * 6)} if tangents else {}
        g.node(mesh=g.mesh({"normalTexture": g.texture([[(171, 213, 213, 255)]])}, TEXCOORD_0=g.values(SQUARE_UV), NORMAL=g.values([(0, 0, 1)] * 6), **more))
        g.save(name)


def animations():
    g = Gltf()
    joint = g.node()
    skin = g.add("skins", {"joints": [joint], "inverseBindMatrices": g.values([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)])})
    square = g.node(skin=skin, mesh=g.mesh(unlit(), targets=[{"POSITION": g.values([(4, 0, 0)] * 6)}],
                                           JOINTS_0=g.values([(0, 0, 0, 0)] * 6, "B"), WEIGHTS_0=g.values([(255, 0, 0, 0)] * 6, "B", normalized=True)))
    there_and_back = [(0, 0, 0), (4, 0, 0), (0, 0, 0)]
    g.clip("linear", joint, "translation", there_and_back)
    g.clip("step", joint, "translation", there_and_back, "STEP")
    g.clip("cubic", joint, "translation", [row for key in there_and_back for row in ((0, 0, 0), key, (0, 0, 0))], "CUBICSPLINE")
    g.clip("morph", square, "weights", [0, 1, 0])
    g.save("walker.glb")


def other_formats():
    z_up = [(x, -z, y) for x, y, z in cone()]
    faces = [z_up[i:i + 3] for i in range(0, len(z_up), 3)]
    Path("cone.stl").write_bytes(b"solid but binary".ljust(80) + struct.pack("<I", len(faces))
                                 + b"".join(struct.pack("<12fH", 0, 0, 0, *a, *b, *c, 0) for a, b, c in faces))
    Path("text.stl").write_text("solid a\n" + "".join(
        "facet normal 0 0 1\nouter loop\n" + "".join("vertex %f %f %f\n" % p for p in face) + "endloop\nendfacet\n" for face in faces) + "endsolid a\n")
    with zipfile.ZipFile("cone.3mf", "w") as archive:
        archive.writestr("_rels/.rels", '<Relationships><Relationship Id="r" Target="/3D/3dmodel.model" '
                         'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>')
        archive.writestr("3D/3dmodel.model", '<model><resources><object id="1" type="model"><mesh><vertices>'
                         + "".join('<vertex x="%f" y="%f" z="%f"/>' % p for p in z_up) + "</vertices><triangles>"
                         + "".join(f'<triangle v1="{i}" v2="{i + 1}" v3="{i + 2}"/>' for i in range(0, len(z_up), 3))
                         + '</triangles></mesh></object></resources><build><item objectid="1"/></build></model>')
    numbers, count = [f"{v:f}" for p in z_up for v in p], len(z_up)
    Path("cone.dae").write_text(f"""<COLLADA version="1.4.1"><asset><up_axis>Z_UP</up_axis></asset><library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="a" count="{count * 3}">{" ".join(numbers)}</float_array><technique_common><accessor source="#a" count="{count}" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices><triangles count="{count // 3}"><input semantic="VERTEX" source="#v" offset="0"/>
<p>{" ".join(map(str, range(count)))}</p></triangles></mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="w">
<node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>""")
    Path("cone.fbx").write_text(f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{\n FBXVersion: 7400\n}}
GlobalSettings: {{\n Properties70: {{\n P: "UpAxis", "int", "Integer", "",2\n P: "FrontAxis", "int", "Integer", "",1
 P: "FrontAxisSign", "int", "Integer", "",-1\n }}\n}}
Objects: {{\n Geometry: 1, "Geometry::g", "Mesh" {{\n Vertices: *{count * 3} {{\n a: {",".join(numbers)}\n }}
 PolygonVertexIndex: *{count} {{\n a: {",".join(str(~i if i % 3 == 2 else i) for i in range(count))}\n }}\n }}
 Model: 2, "Model::m", "Mesh" {{\n Version: 232\n }}\n}}
Connections: {{\n C: "OO",2,0\n C: "OO",1,2\n}}\n""")
    header = ("ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float z\n"
              "property uchar red\nproperty uchar green\nproperty uchar blue\n%send_header\n")
    Path("cone.ply").write_text(header % ("ascii", count, f"element face {count // 3}\nproperty list uchar int vertex_indices\n")
                                + "".join("%f %f %f 230 90 %d\n" % (*p, p[1] * 120) for p in cone())
                                + "".join(f"3 {i} {i + 1} {i + 2}\n" for i in range(0, count, 3)))
    grid = b"".join(struct.pack("<3f3B", x + 1, y, 0, 255, 128, 0) for x in range(50) for y in range(50))
    Path("cloud.ply").write_bytes((header % ("binary_little_endian", 2500, "")).encode() + b"\n" + grid[1:])


if __name__ == "__main__":
    shapes()
    materials()
    animations()
    other_formats()
