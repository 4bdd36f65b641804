"""Writes the PLY and STL files of model_obj_ply_stl.bats. Most are a square from -1 to 1 that faces the camera."""
import struct
from pathlib import Path

CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "float": "f", "double": "d"}
SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
HALVES = [[0, 1, 2], [0, 2, 3]]
XYZ, RGB, CORNERS = "float x, float y, float z", "uchar red, uchar green, uchar blue", "list uchar int vertex_indices"
RED, BLUE = (204, 51, 51), (51, 51, 204)


def ply(name, *elements, encoding="ascii", comments=(), ending="\n"):
    """Each element is its name, its properties and its records."""
    header, body = ["ply", f"format {encoding} 1.0", *(f"comment {text}" for text in comments)], b""
    for element, properties, records in elements:
        properties = [text.split() for text in properties.split(", ")]
        header += [f"element {element} {len(records)}", *("property " + " ".join(words) for words in properties)]
        for record in records:
            typed = []
            for words, value in zip(properties, record):
                typed += [(words[1], len(value)), *((words[2], v) for v in value)] if words[0] == "list" else [(words[0], value)]
            if encoding == "ascii":
                body += (" ".join(str(value) for _, value in typed) + ending).encode()
            else:
                body += b"".join(struct.pack("<>"["big" in encoding] + CODES[kind], value) for kind, value in typed)
    Path(name).write_bytes(ending.join([*header, "end_header", ""]).encode() + body)


def vertices(more="", values=(), xyz=XYZ):
    return "vertex", xyz + (more and ", " + more), [point + tuple(values) for point in SQUARE]


def faces(more="", *values):
    return "face", CORNERS + (more and ", " + more), [(half, *own) for half, own in zip(HALVES, values or ((), ()))]


ply("plain.ply", vertices(), faces())
ply("red.ply", vertices(RGB, RED), faces())
for order in ("little", "big"):
    ply(f"same-{order}.ply", vertices(RGB, RED, "char x, double y, short z"),
        ("face", "list ushort uint vertex_index", [([0, 1, 2, 3],)]), encoding=f"binary_{order}_endian")
ply("same-crlf.ply", vertices(RGB, RED), faces(), encoding="binary_little_endian", ending="\r\n")
for name, odd in ("same", [0, 1, 2, 3]), ("bad", [0, 1, 4]):
    ply(f"{name}-run.ply", vertices(RGB, RED), ("face", CORNERS, [(odd if i == 4499 else [0, 1, 2],) for i in range(5000)]),
        encoding="binary_little_endian")
ply("same-cr.ply", vertices(RGB, RED), faces(), ending="\r")
ply("same-order.ply", faces(), ("note", "list uchar short words, float w", [([1, 2], 3)]), vertices(RGB, RED), encoding="binary_big_endian")
ply("same-floats.ply", vertices("float r, float g, float b", (0.8, 0.2, 0.2)), faces())
ply("same-packed.ply", vertices("uint rgba", (0xffcc3333,)), faces())
for encoding in "ascii", "binary_little_endian":
    ply(f"same-packed-{encoding}.ply", vertices("float rgb", struct.unpack("<f", b"\x33\x33\xcc\0")), faces(), encoding=encoding)
ply("same-shorts.ply", vertices(RGB.replace("uchar", "ushort"), [c * 257 for c in RED]), faces())
ply("same-diffuse.ply", vertices(RGB.replace("uchar ", "uchar diffuse_") + ", uchar alpha", (*RED, 0)), faces())
ply("same-faces.ply", vertices(RGB, (255, 255, 255)), faces(RGB, RED, RED))
ply("same-corners.ply", vertices(), faces("list uchar float color", *[([0.8, 0.2, 0.2] * 3,)] * 2))
ply("same-material.ply", vertices(), faces("int material_index", (1,), (1,)), ("material", RGB, [BLUE, RED]))
ply("same-strips.ply", vertices(RGB, RED), ("tristrips", "list int int vertex_indices", [([0, 1, 3, 2, -1, 1, 1, 2],)]))
Path("same-split.ply").write_text(Path("red.ply").read_text().replace(" 204", "\n204"))
ply("same-stray.ply", ("vertex", f"{XYZ}, {RGB}", [(*point, *RED) for point in SQUARE + [(99, 0, 0)]]), faces())

ply("seam.ply", vertices(), faces("list uchar float texcoord", ([0.25, 0.5] * 3,), ([0.75, 0.5] * 3,)), comments=["TextureFile pair.png"])
ply("atlases.ply", vertices(), faces("list uchar float texcoord, int texnumber", ([0.25, 0.5] * 3, 1), ([0.25, 0.5] * 3, 0)),
    comments=["TextureFile blue.png", "TextureFile pair.png"])
ply("two-colours.ply", vertices(), faces(RGB, RED, BLUE))
ply("edges.ply", vertices(), ("edge", "int vertex1, int vertex2", [(0, 1), (1, 2), (2, 3)]))
ply("nan.ply", ("vertex", XYZ, SQUARE + [("nan", 0, 0), (0, "-1.#IND", 0)]), ("face", CORNERS, [(c,) for c in HALVES + [[0, 1, 4]]]))
ply("splat.ply", vertices("float f_dc_0, float f_dc_1, float f_dc_2, float opacity", (1.0635, -1.0635, -1.0635, 3)))
ply("bad-index.ply", vertices(), ("face", CORNERS, [([0, 1, 4],)]))

KITE = [(-1, -0.9, 0), (0.7, -1, 0), (1, 0.9, 0), (-0.2, 1, 0)]
for name, (x, y) in {"near": (0, 0), "far": (512000, 5403000)}.items():
    points = [(x + a, y + b, c) for a, b, c in KITE]
    ply(f"{name}.ply", ("vertex", XYZ.replace("float", "double"), points), faces(), encoding="binary_little_endian")
    Path(f"{name}.obj").write_text("".join("v %r %r %r\n" % point for point in points) + "f 1 2 3 4\n")
    Path(f"{name}-next.obj").write_text("".join("v %r %r %r\n" % (a + 2.3, b, c) for a, b, c in points) + "f 1 2 3 4\n")
    Path(f"{name}.stl").write_text("solid\n" + "".join(
        "facet normal 0 0 1\nouter loop\n" + "".join("vertex %r %r %r\n" % points[i] for i in half) + "endloop\nendfacet\n"
        for half in HALVES) + "endsolid\n")
ply("rounded.ply", ("vertex", XYZ, [(512000 + x, 5403000 + y, 0) for x, y, _ in KITE]), faces(), encoding="binary_little_endian")


def stl(name, title, attributes, count=2):
    Path(name).write_bytes(title.ljust(80) + struct.pack("<I", count) + b"".join(
        struct.pack("<12x9fH", *(c for i in half for c in SQUARE[i]), attribute) for half, attribute in zip(HALVES, attributes)))


stl("plain.stl", b"solid", (0, 0))
stl("uncounted.stl", b"", (0, 0), count=0)
stl("partly.stl", b"", (0xfc00, 0))
stl("viscam.stl", b"", (0xfc00, 0x801f))
stl("materialise.stl", b"COLOR=\0\0\xff\xff", (0x001f, 0x8000))
stl("meshlab.stl", b"COLOR=\x7f\x7f\x7f\x7f", (0x801f, 0xfc00))
stl("unpainted.stl", b"STLB ATF 2.0 COLOR=\xa0\xa0\xa0\xff", (0x5294, 0x5294))
stl("painted.stl", b"STLB ATF 2.0 COLOR=\xff\0\0\xff", (0x001f, 0x001f))
