"""Writes the files of model_assimp.bats into the current folder."""
import base64
import json
import struct
from pathlib import Path

# A right-angled triangle, 1 along X and 3 along Z.
SAIL = [(0, 0, 0), (1, 0, 0), (0, 0, 3)]
UPRIGHT = [v for x, y, z in SAIL for v in (x, z, -y)]
Path("halves.ppm").write_bytes(b"P6 8 1 255\n" + b"\xff\0\0" * 4 + b"\0\0\xff" * 4)
Path("sail.stl").write_text("solid\nfacet normal 0 0 0\nouter loop\n" + "".join("vertex %d %d %d\n" % p for p in SAIL) + "endloop\nendfacet\nendsolid\n")


def chunk(kind, *data):
    return struct.pack("<HI", kind, 6 + sum(map(len, data))) + b"".join(data)


def floats(kind, *values):
    return chunk(kind, struct.pack(f"<{len(values)}f", *values))


def studio_files():
    def mesh(name, *faces):
        """All of it lies at 0.3 in the map."""
        return chunk(0x4000, name + b"\0", chunk(
            0x4100, chunk(0x4110, struct.pack("<H9f", 3, *(v for p in SAIL for v in p))), chunk(0x4140, struct.pack("<H6f", 3, *[0.3] * 6)),
            chunk(0x4120, struct.pack("<5H", 1, 0, 1, 2, 0), *faces)))

    def node(name, *xs):
        keys = b"".join(struct.pack("<IH3f", 25 * i, 0, x, 0, 0) for i, x in enumerate(xs))
        turns = b"".join(struct.pack("<IH4f", 25 * i, 0, 0, 0, 0, 1) for i in range(len(xs)))
        return chunk(0xB002, chunk(0xB010, name + b"\0\0\0\0\0\xff\xff"), chunk(0xB020, struct.pack("<10xI", len(xs)), keys),
                     chunk(0xB021, struct.pack("<10xI", len(xs)), turns))

    def write(name, *editor, nodes=()):
        Path(f"{name}.3ds").write_bytes(chunk(0x4D4D, chunk(0x3D3D, *editor), *([chunk(0xB000, *nodes)] if nodes else [])))

    write("sail", floats(0x0100, 10), mesh(b"s"))
    write("pair", mesh(b"s"), mesh(b"t"), nodes=[node(b"s", 0), node(b"t", 0)])
    write("unlisted", mesh(b"s"), mesh(b"t"), nodes=[node(b"s", 0)])
    write("scattered", mesh(b"s"), mesh(b"t"), nodes=[node(b"s", 0), node(b"t", 5)])
    write("moving", mesh(b"s"), nodes=[node(b"s", 0, 4)])
    for name, option in ("tiled", floats(0xA354, 3)), ("offset", floats(0xA358, 0.5)):
        write(name, chunk(0xAFFF, chunk(0xA000, b"m\0"), chunk(0xA200, chunk(0xA300, b"halves.png\0"), option)), mesh(b"s", chunk(0x4130, b"m\0\1\0\0\0")))


def x3d_files():
    def write(name, text):
        Path(f"{name}.x3d").write_text(f"<X3D><Scene>{text}</Scene></X3D>")

    shape = f'<Group DEF="g"><Shape><IndexedFaceSet coordIndex="0,1,2,-1"><Coordinate point="{" ".join(map(str, UPRIGHT))}"/></IndexedFaceSet></Shape></Group>'
    write("sail", f'<WorldInfo/><Viewpoint/><!-- <Inline/> --><Collision enabled="false">{shape}</Collision>')
    write("again", shape + "".join(f'<Transform translation="{x} 0 0"><Group USE="g"/></Transform>' for x in (10, 20)))
    write("doubling", shape + "".join(f'<Group DEF="{"g" * (i + 1)}">' + f'<Group USE="{"g" * i}"/>' * 2 + "</Group>" for i in range(1, 40)))
    write("text", shape + '<Shape><Text string="a"/></Shape>')
    write("moving", shape + "<PositionInterpolator/>")
    write("bare", f'<Switch><Shape><Box/></Shape></Switch><Shape><Appearance><Material diffuseColor="1 0 0"/></Appearance><Sphere radius="0"/></Shape>{shape}')
    # Two faces that share an edge. The right one is to be blue up to that edge, and the left one not at all.
    faces = '<IndexedFaceSet coordIndex="0 1 4 3 -1 1 2 5 4 -1" %s><Coordinate point="0 0 0, 1 0 0, 2 0 0, 0 2 0, 1 2 0, 2 2 0"/>%s</IndexedFaceSet>'
    each, image = 'Index="0 0 0 0 -1 1 1 1 1 -1"', "<ImageTexture url='\"two halves.png\"' %s/>"
    for name, look, geometry in [
            ("cone", "", "<Cone/>"),
            ("blue-seam", image % "", faces % ("texCoord" + each, '<TextureCoordinate point=".25 0 .75 0"/>')),
            ("blue-clamped", image % 'repeatS="false"', faces % ("texCoord" + each, '<TextureCoordinate point="-.25 0 1.25 0"/>')),
            ("blue-moved", image % "" + '<TextureTransform translation="0 1" rotation="1.5708" scale=".25 1"/>',
             faces % ("texCoord" + each, '<TextureCoordinate point="0 2 0 0"/>')),
            ("blue-corners", '<Material diffuseColor="0 1 0"/>', faces % ("color" + each, '<Color color="1 0 0 0 0 1"/>')),
            ("blue-faces", "", faces % ('colorPerVertex="false"', '<Color color="1 0 0 0 0 1"/>')),
            ("centred", image % "" + '<TextureTransform center=".5 0"/>', faces % ("texCoord" + each, '<TextureCoordinate point="0 0 1 0"/>'))]:
        write(name, f'<Shape DEF="s"><Appearance>{look}</Appearance>{geometry}</Shape><Shape USE="s"/>')


def amf_files():
    amf = ('<?xml version="1.0"?><amf><object id="1"><mesh><vertices>'
           + "".join("<vertex><coordinates><x>%d</x><y>%d</y><z>%d</z></coordinates></vertex>" % p for p in SAIL)
           + "</vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3>%s</triangle></volume></mesh></object>%s</amf>")
    Path("sail.amf").write_text(amf % ("", ""))
    Path("placed.amf").write_text(amf % ("", '<constellation id="2"><instance objectid="1"><deltax>7</deltax><rx>0</rx><rz>9</rz></instance></constellation>'))
    Path("textured.amf").write_text(amf % ('<texmap rtexid="3"><utex1>0</utex1></texmap>', '<texture id="3" width="99" height="99">AAAA</texture>'))


def ifc_files():
    ifc = """ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC2X3'));\nENDSEC;\nDATA;
#1=IFCCARTESIANPOINT((0.,0.,0.));\n#2=IFCCARTESIANPOINT((1.,0.,0.));\n#3=IFCCARTESIANPOINT((0.,0.,3.));\n#4=IFCAXIS2PLACEMENT3D(#1,$,$);
#5=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,#4,$);\n#6=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);\n#7=IFCUNITASSIGNMENT((#6));
#8=IFCPROJECT('p',#18,'p',$,$,$,$,(#5),#7);\n#9=IFCPOLYLOOP((#1,#2,#3));\n#10=IFCFACEOUTERBOUND(#9,.T.);\n#11=IFCFACE((#10));
#12=IFCCLOSEDSHELL((#11));\n#13=IFCFACETEDBREP(#12);\n#14=IFCSHAPEREPRESENTATION(#5,'Body','Brep',(#13));
#15=IFCPRODUCTDEFINITIONSHAPE($,$,(#14));\n#16=IFCSITE('s',#18,'s',$,$,$,#15,$,.ELEMENT.,$,$,$,$,$);
#17=IFCRELAGGREGATES('r',#18,$,$,#8,(#16));\n#18=IFCOWNERHISTORY($,$,$,.ADDED.,$,$,$,0);\n%sENDSEC;\nEND-ISO-10303-21;\n"""
    Path("sail.ifc").write_text(ifc % "")
    Path("opening.ifc").write_text(ifc % "#19=IFCRELVOIDSELEMENT('v',#18,$,$,#20,#21);\n")
    Path("sphere.ifc").write_text(ifc.replace("(#13));", "(#13,#19));") % "#19=IFCSPHERE(#4,1.);\n")


def gltf_files():
    def write(name, uri="data:application/octet-stream;base64," + base64.b64encode(struct.pack("<9f", *UPRIGHT)).decode(), values=None, **more):
        Path(f"{name}.gltf").write_text(json.dumps({
            "asset": {"version": "1.0"}, "scene": "s", "scenes": {"s": {"nodes": ["n"]}}, "nodes": {"n": {"meshes": ["m"]}},
            "meshes": {"m": {"primitives": [{"attributes": {"POSITION": "a"}, "material": "c"}]}},
            "materials": {"c": {"values": {"diffuse": [0, 0, 1, 1], "emission": [0, 0, 0, 1], **(values or {})}}},
            "accessors": {"a": {"bufferView": "v", "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3"}},
            "bufferViews": {"v": {"buffer": "b", "byteOffset": 0, "byteLength": 36}}, "buffers": {"b": {"uri": uri, "byteLength": 36}}, **more}))

    write("whole")
    write("moving", animations={"a": {}})
    write("mapped", values={"bump": "t"})
    write("parted", uri="lost.bin")


studio_files()
x3d_files()
amf_files()
ifc_files()
gltf_files()
