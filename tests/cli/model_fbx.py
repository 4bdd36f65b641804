"""Writes small FBX files into the current folder, as text or in each binary form."""
import base64
import struct
import zlib
from pathlib import Path

from PIL import Image


class Array(list):
    """Numbers that version 7 packs into one value."""


def record(name, *values):
    """Values that are tuples are its children."""
    return name, [v for v in values if not isinstance(v, tuple)], [v for v in values if isinstance(v, tuple)]


def as_text(name, values, children):
    if values and isinstance(values[0], Array):
        return f"{name}: *{len(values[0])} {{\n\ta: {','.join(map(str, values[0]))}\n}}\n"
    words = [f'"{base64.b64encode(v).decode()}"' if isinstance(v, bytes) else f'"{v}"' if isinstance(v, str) else str(v) for v in values]
    return f"{name}: {', '.join(words)}" + (" {\n" + "".join(as_text(*child) for child in children) + "}\n" if children else "\n")


def packed(value, order, deflate):
    if isinstance(value, Array):
        letter = "d" if any(isinstance(v, float) for v in value) else "i"
        data = struct.pack(f"{order}{len(value)}{letter}", *value)
        data = zlib.compress(data) if deflate else data
        return letter.encode() + struct.pack(order + "III", len(value), deflate, len(data)) + data
    if isinstance(value, (str, bytes)):
        data = value if isinstance(value, bytes) else "\0\1".join(value.split("::")[::-1]).encode()
        return (b"R" if isinstance(value, bytes) else b"S") + struct.pack(order + "I", len(data)) + data
    return b"D" + struct.pack(order + "d", value) if isinstance(value, float) else b"L" + struct.pack(order + "q", value)


def as_binary(records, version, order="<", deflate=True):
    header = order + ("QQQB" if version >= 7500 else "IIIB")

    def listed(records, at):
        out = b""
        for name, values, children in records:
            data = b"".join(packed(v, order, deflate) for v in values)
            start = at + len(out) + struct.calcsize(header) + len(name) + len(data)
            inner = listed(children, start) if children else b""
            out += struct.pack(header, start + len(inner), len(values), len(data), len(name)) + name.encode() + data + inner
        return out + bytes(struct.calcsize(header))
    return b"Kaydara FBX Binary  \0\x1a" + bytes([order == ">"]) + struct.pack(order + "I", version) + listed(records, 27)


def properties(given):
    return record("Properties70", *(record("P", name, "", "", "", *(v if isinstance(v, list) else [v])) for name, v in given.items()))


def element(kind, mapping, *members, number=0, reference="Direct"):
    return record("LayerElement" + kind, number, record("MappingInformationType", mapping), record("ReferenceInformationType", reference), *members)


class Scene:
    def __init__(self, creator="tests", settings=None):
        self.head = [record("FBXHeaderExtension", record("FBXVersion", 7400), record("Creator", creator)), record("GlobalSettings", properties(settings or {}))]
        self.objects, self.links = [], []

    def add(self, kind, subclass="", *members, to=0, on=None, name="n", given=None):
        number = 100 + len(self.objects)
        self.objects.append(record(kind, number, f"{kind}::{name}", subclass, properties(given or {}), *members))
        self.link(number, to, on)
        return number

    def link(self, source, to, on=None):
        self.links.append(record("C", "OP", source, to, on) if on else record("C", "OO", source, to))

    def square(self, *members, x=0, parent=0, name="n", given=None):
        """From 0 to 1, with UVs to match. Gives its node."""
        node = self.add("Model", "Mesh", to=parent, name=name, given={"Lcl Translation": [float(x), 0.0, 0.0], **(given or {})})
        self.geometry = self.add("Geometry", "Mesh", record("Vertices", Array([0.0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0])),
                                 record("PolygonVertexIndex", Array([0, 1, -3, 0, 2, -4])), *members,
                                 element("UV", "ByVertice", record("UV", Array([0.0, 0, 1, 0, 1, 1, 0, 1]))), to=node)
        return node

    def material(self, node, given, maps=None, texture=None):
        material = self.add("Material", to=node, given=given)
        for on, file in (maps or {}).items():
            self.add("Texture", "", record("RelativeFilename", file), to=material, on=on, given=texture)
        return material

    def step_visibility(self, node, *values):
        """A key each second."""
        layer = self.add("AnimationLayer", to=self.add("AnimationStack"))
        curves = self.add("AnimationCurveNode", to=layer)
        self.link(curves, node, "Visibility")
        self.add("AnimationCurve", "", record("KeyTime", *(46186158000 * i for i in range(len(values)))), record("KeyValueFloat", *values),
                 record("KeyAttrFlags", 2), to=curves, on="d|Visibility")

    def records(self):
        return self.head + [record("Objects", *self.objects), record("Connections", *self.links)]

    def save(self, name):
        Path(name + ".fbx").write_text("; FBX 7.4.0 project file\n" + "".join(as_text(*r) for r in self.records()))


RED, GREEN, BLUE = ({"DiffuseColor": [float(i == c) for c in range(3)]} for i in range(3))


def forms():
    """Red, with a green upper left half; the same geometry in blue; and an embedded texture, red on its left."""
    scene = Scene()
    node = scene.square(element("Material", "ByPolygon", record("Materials", Array([0, 1]))))
    scene.material(node, RED)
    scene.material(node, GREEN)
    other = scene.add("Model", "Mesh", given={"Lcl Translation": [1.0, 0.0, 0.0]})
    scene.link(scene.geometry, other)
    scene.material(other, BLUE)
    scene.material(scene.square(x=2), {}, {"DiffuseColor": "C:\\gone\\inside.png"})
    scene.add("Video", "Clip", record("RelativeFilename", "C:\\gone\\inside.png"), record("Content", Path("halves.png").read_bytes()))
    scene.save("text")
    Path("narrow.fbx").write_bytes(as_binary(scene.records(), 7400))
    Path("wide.fbx").write_bytes(as_binary(scene.records(), 7700, deflate=False))
    Path("big-endian.fbx").write_bytes(as_binary(scene.records(), 7400, ">"))
    binary = Path("narrow.fbx").read_bytes()
    count = binary.index(b"Vertices") + len("Verticesd")
    Path("bomb.fbx").write_bytes(binary[:count] + struct.pack("<I", 0xfffffff0) + binary[count + 4:])
    Path("garbled.fbx").write_bytes(binary[:count + 16] + b"\xff\xff" + binary[count + 18:])


def hiding():
    """Only the squares at 0, 1 and 2 show."""
    scene = Scene()
    scene.square(element("Hole", "ByPolygon", record("Hole", Array([0, 1]))))
    parent = scene.add("Model", "Null", given={"Visibility": 0.0})
    scene.step_visibility(parent, 0, 0)
    scene.material(scene.square(x=10, parent=parent), {}, {"DiffuseColor": "gone.png"})
    scene.square(x=11, given={"Show": 0})
    scene.link(scene.square(x=12), scene.add("CollectionExclusive", "DisplayLayer", given={"Show": 0}))
    group = scene.add("Model", "LodGroup")
    scene.add("NodeAttribute", "LodGroup", to=group, given={"DisplayLevels|Level0": 2})
    for x in 13, 1, 14:
        scene.square(x=x, parent=group, given={"Visibility": 0.0})
    scene.square(x=16, name="UCX_rock_00")
    scene.square(x=15, name="rock_LOD1")
    scene.square(x=2, name="rock_LOD0")
    scene.save("hiding")
    scene = Scene()
    scene.square(given={"Visibility": 0.0})
    scene.save("hidden")


def shaders():
    for name, creator, given, maps in [
        ("blender", "Blender (stable FBX IO) - 4.2.0", {"Shininess": 49.0, "ReflectionFactor": 0.75, "Opacity": 0.5}, {}),
        ("phong", "tests", {"ShininessExponent": 30.0, "ReflectionFactor": 0.75, "TransparencyFactor": 1.0},
         {"SpecularColor": "halves.png", "Bump": "halves.png"}),
        ("arnold", "tests", {"Maya|baseColor": [0.0, 1.0, 0.0], "Maya|specularRoughness": 0.25, "Maya|metalness": 0.5}, {"Maya|coat": "halves.png"}),
        ("stingray", "tests", {"Maya|base_color": [0.0, 1.0, 0.0], "Maya|roughness": 0.75, "Maya|use_color_map": 0.0, "Maya|use_ao_map": 1.0},
         {"Maya|TEX_color_map": "gone.png", "Maya|TEX_ao_map": "halves.png", "Maya|TEX_brdf_lut": "gone.dds"}),
        ("physical", "tests", {"3dsMax|Parameters|base_color": [0.0, 1.0, 0.0], "3dsMax|Parameters|roughness": 0.25, "3dsMax|Parameters|roughness_inv": 1},
         {"3dsMax|Parameters|cutout_map": "halves.png"}),
        ("unknown", "tests", {"3dsMax|ClassIDa": 5, **RED}, {}),
        ("gloss", "Blender (stable FBX IO) - 4.2.0", {}, {"DiffuseColor": "gloss.png"}),
        ("no-file", "tests", {}, {"DiffuseColor": ""}),
    ]:
        scene = Scene(creator)
        scene.material(scene.square(), given, maps)
        scene.save(name)
    # Blender leaves out what equals its template. It writes a texture that is tiled three times with a scale of a third.
    scene = Scene("Blender (stable FBX IO) - 4.2.0")
    scene.head.append(record("Definitions", record("ObjectType", "Material", record("PropertyTemplate", "", properties({"ReflectionFactor": 1.0})))))
    scene.material(scene.square(), {}, {"DiffuseColor": "halves.png"}, {"Scaling": [1 / 3, 1.0, 1.0]})
    scene.save("template")
    scene = Scene()
    material = scene.material(scene.square(), {"3dsMax|Parameters|base_color": [1.0, 1.0, 1.0]})
    for on, file in ("base_color_map", "cyan.png"), ("cutout_map", "halves.png"):
        node = scene.add("Texture", to=material, on="3dsMax|Parameters|" + on)
        scene.add("Texture", to=node, on="3dsMax|parameters|sourceMap", given={"3dsMax|OSLBitmap2|Filename": file})
    scene.save("nodes")


def textures():
    """Each of seven squares is blue where halves.png would be red: at its upper left."""
    scene = Scene()
    for x, texture in enumerate([{"Translation": [0.5, 0.0, 0.0]}, {"Scaling": [3.0, 1.0, 1.0]}, {"Rotation": [0.0, 0.0, 180.0]}, {"UVSwap": 1},
                                 {"Translation": [1.0, 0.0, 0.0], "WrapModeU": 1}, {"UVSet": "second"}]):
        second = element("UV", "AllSame", record("Name", "second"), record("UV", Array([0.0, 0, 0.75, 0.5])), record("UVIndex", Array([1])),
                         number=1, reference="IndexToDirect")
        scene.material(scene.square(second, x=x), {}, {"DiffuseColor": "halves.png"}, texture)
    layers = scene.add("LayeredTexture", "", record("BlendModes", 5, 2), to=scene.material(scene.square(x=6), {}), on="DiffuseColor")
    for file in "magenta.png", "cyan.png":
        scene.add("Texture", "", record("RelativeFilename", file), to=layers)
    scene.save("textures")


def fixtures():
    """Both cameras see the square, from 2 units away, fill half their height."""
    scene = Scene()
    scene.square()
    target = scene.add("Model", "Null", given={"Lcl Translation": [0.5, 0.5, 0.0]})
    lens = {"ApertureMode": 3, "FilmHeight": 1.0, "FocalLength": 25.4}
    scene.add("NodeAttribute", "Camera", given=lens,
              to=scene.add("Model", "Camera", name="turned", given={"Lcl Translation": [0.5, 0.5, 2.0], "Lcl Rotation": [0.0, 90.0, 0.0]}))
    aimed = scene.add("Model", "Camera", name="aimed", given={"Lcl Translation": [0.5, 0.5, 2.0]})
    scene.add("NodeAttribute", "Camera", given=lens, to=aimed)
    scene.link(target, aimed, "LookAtProperty")
    lamp = scene.add("Model", "Light", given={"Lcl Translation": [0.5, 0.5, 50.0], "Lcl Rotation": [90.0, 0.0, 0.0]})
    scene.add("NodeAttribute", "Light", given={"LightType": 2, "Color": [0.0, 0.0, 1.0], "OuterAngle": 90.0, "InnerAngle": 80.0}, to=lamp)
    scene.step_visibility(lamp, 1, 0, 0)
    scene.save("fixtures")


def others():
    for name, kind, subclass in [("nurbs", "Geometry", "NurbsSurface"), ("curve", "Geometry", "NurbsCurve"), ("cache", "Deformer", "VertexCacheDeformer")]:
        scene = Scene()
        scene.square()
        scene.add(kind, subclass, to=scene.geometry if kind == "Deformer" else scene.add("Model", subclass))
        scene.save(name)
    scene = Scene("Blender (stable FBX IO) - 4.2.0")
    scene.square(record("Smoothness", 2), record("RenderDivisionLevels", 2))
    scene.save("smooth")
    scene = Scene(settings={"UpAxis": 2, "FrontAxis": 0, "CoordAxis": 1, "UnitScaleFactor": 100.0})
    scene.material(scene.square(given={"Lcl Rotation": [90.0, 0.0, 90.0]}), {}, {"DiffuseColor": "halves.png"})
    scene.save("facing-x")
    scene = Scene()
    first = scene.square()
    scene.link(first, scene.add("Model", "Null", to=first))
    scene.save("circle")


image = Image.new("RGB", (16, 16), "red")
image.paste("blue", (8, 0, 16, 16))
image.save("halves.png")
Image.new("RGBA", (2, 2), (0, 255, 0, 60)).save("gloss.png")
for colour in "magenta", "cyan":
    Image.new("RGB", (2, 2), colour).save(colour + ".png")
for write in forms, hiding, shaders, textures, fixtures, others:
    write()
