"""Writes the files of model_assimp.bats into the current folder."""
import struct
from pathlib import Path

# A right-angled triangle, 1 along X and 3 along Z.
SAIL = [(0, 0, 0), (1, 0, 0), (0, 0, 3)]
Path("halves.ppm").write_bytes(b"P6 8 1 255\n" + b"\xff\0\0" * 4 + b"\0\0\xff" * 4)


def array(name, values):
    return f"{name}: *{len(values)} {{\n a: {','.join(map(str, values))}\n}}\n"


def properties(*rows):
    return "Properties70: {\n" + "".join(f'P: "{name}", "{kind}", "", "A", {value}\n' for name, kind, value in rows) + "}\n"


def node(number, *rows, kind="Mesh"):
    return f'Model: {number}, "Model::n{number}", "{kind}" {{\nVersion: 232\n{properties(*rows)}}}\n'


def move(value):
    return "Lcl Translation", "Lcl Translation", value


def fbx(name, objects, links, settings=(), layers=""):
    Path(name).write_text("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                          f'GlobalSettings: {{\n{properties(("TimeMode", "enum", 6), *settings)}}}\nObjects: {{\nGeometry: 1, "Geometry::g", "Mesh" {{\n'
                          + array("Vertices", [v for p in SAIL for v in p]) + array("PolygonVertexIndex", [0, 1, -3]) + layers + "}\n" + objects
                          + '}\nConnections: {\nC: "OO",1,2\n' + "".join(
                              f'C: "OP",{a},{b},"{c[0]}"\n' if c else f'C: "OO",{a},{b}\n' for a, b, *c in links) + "}\n")


def shift(x, y):
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, 0, 1]


def fbx_files():
    fbx("z-up.fbx", node(2), [(2, 0)], [("UpAxis", "int", 2), ("FrontAxis", "int", 1), ("FrontAxisSign", "int", -1), ("UnitScaleFactor", "double", 100)])
    fbx("nurbs.fbx", node(2) + 'Geometry: 3, "Geometry::c", "NurbsCurve" {\n' + array("KnotVector", [0, 1]) + "}\n", [(2, 0)])
    # The mesh lies at (10, 20), under a parent, and its bone at the origin.
    fbx("skin.fbx", node(2, move("10,0,0")) + node(3, move("0,20,0"), kind="Null") + node(4, kind="LimbNode")
        + 'Deformer: 5, "Deformer::s", "Skin" {\nVersion: 101\n}\nDeformer: 6, "SubDeformer::c", "Cluster" {\n' + array("Indexes", [0, 1, 2])
        + array("Weights", [1, 1, 1]) + array("Transform", shift(10, 20)) + array("TransformLink", shift(0, 0)) + "}\n",
        [(3, 0), (2, 3), (4, 0), (5, 1), (6, 5), (4, 6)])
    # A quarter turn, and another over a second.
    clip = ('AnimationStack: 3, "AnimStack::a", "" {\n}\nAnimationLayer: 4, "AnimLayer::l", "" {\n}\nAnimationCurveNode: 5, "AnimCurveNode::R", "" {\n}\n'
            'AnimationCurve: 6, "AnimCurve::", "" {\n' + array("KeyTime", [0, 23093079000, 46186158000]) + array("KeyValueFloat", [0, 45, 90]) + "}\n")
    fbx("turning.fbx", node(2, ("PreRotation", "Vector3D", "0,90,0")) + clip, [(2, 0), (4, 3), (5, 4), (5, 2, "Lcl Rotation"), (6, 5, "d|Y")])
    fbx("turned.fbx", node(2, ("Lcl Rotation", "Lcl Rotation", "0,135,0")), [(2, 0)])
    # Its target lies 4 along X, and has all the weight after a second. The sail is turned to face +Z.
    morph = ('Deformer: 7, "Deformer::b", "BlendShape" {\nVersion: 100\n}\nDeformer: 8, "SubDeformer::t", "BlendShapeChannel" {\nDeformPercent: 0\n}\n'
             'Geometry: 9, "Geometry::t", "Shape" {\n' + array("Indexes", [0, 1, 2]) + array("Vertices", [4, 0, 0] * 3) + array("Normals", [0] * 9) + "}\n")
    fbx("morph.fbx", node(2, ("Lcl Rotation", "Lcl Rotation", "-90,0,0")) + morph
        + clip.replace("0,45,90", "0,50,100").replace("}", properties(("LocalStop", "KTime", 46186158000)) + "}", 1),
        [(2, 0), (7, 1), (8, 7), (9, 8), (4, 3), (5, 4), (5, 8, "DeformPercent"), (6, 5, "d|DeformPercent")])
    layers = ('LayerElementUV: 0 {\nName: "uv"\nMappingInformationType: "ByPolygonVertex"\nReferenceInformationType: "Direct"\n' + array("UV", [0.25] * 6)
              + '}\nLayerElementMaterial: 0 {\nMappingInformationType: "AllSame"\nReferenceInformationType: "IndexToDirect"\n' + array("Materials", [0])
              + "}\nLayer: 0 {\n" + "".join(f'LayerElement: {{\nType: "LayerElement{kind}"\nTypedIndex: 0\n}}\n' for kind in ["UV", "Material"]) + "}\n")
    fbx("maps.fbx", node(2) + 'Material: 3, "Material::m", "" {\nShadingModel: "phong"\n}\n'
        'Texture: 4, "Texture::t", "" {\nRelativeFilename: "halves.png"\nModelUVScaling: 2,1\nModelUVTranslation: 0.25,0\n}\n',
        [(2, 0), (3, 2), (4, 3, "DiffuseColor"), (4, 3, "SpecularColor")], [("UpAxis", "int", 2)], layers)


def source(name, values, axes):
    return (f'<source id="{name}"><float_array id="{name}s" count="{len(values)}">{" ".join(map(str, values))}</float_array><technique_common>'
            f'<accessor source="#{name}s" count="{len(values) // len(axes)}" stride="{len(axes)}">'
            + "".join(f'<param name="{axis}" type="float"/>' for axis in axes) + "</accessor></technique_common></source>")


def collada():
    """A square of side 5 with two holes of side 1, which UV set 1 colours blue."""
    def ring(first):
        return " ".join(f"{first + i} 0" for i in range(4))
    points = [v for x, y, side in [(0, 0, 5), (1, 1, 1), (3, 3, 1)] for dx, dy in [(0, 0), (1, 0), (1, 1), (0, 1)] for v in (x + dx * side, y + dy * side, 0)]
    Path("holes.dae").write_text(f"""<COLLADA version="1.4.1"><library_images><image id="i"><init_from>halves.png</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique><lambert><diffuse><texture texture="i" texcoord="CHANNEL1"/></diffuse></lambert></technique>
</profile_COMMON></effect></library_effects><library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>{source("p", points, "XYZ")}{source("t", [0.75, 0.5], "ST")}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices><polygons count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="TEXCOORD" source="#t" offset="1" set="1"/><ph>\n<p>{ring(0)}</p>\n<h>{ring(4)}</h><h>\n{ring(8)}</h></ph></polygons></mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="w"><node><instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>""")


def chunk(kind, *data):
    return struct.pack("<HI", kind, 6 + sum(map(len, data))) + b"".join(data)


def dxf(name, *pairs, tables=()):
    Path(name).write_text("".join(f"{code}\n{value}\n" for code, value in [*tables, (0, "SECTION"), (2, "ENTITIES"), *pairs, (0, "ENDSEC"), (0, "EOF")]))


def rarer_formats():
    flat, y_up = [v for p in SAIL for v in p], " ".join(f"{x} {z} {-y}" for x, y, z in SAIL)
    Path("sail.stl").write_text("solid\nfacet normal 0 0 0\nouter loop\n" + "".join("vertex %d %d %d\n" % p for p in SAIL) + "endloop\nendfacet\nendsolid\n")
    Path("sail.3ds").write_bytes(chunk(0x4D4D, chunk(0x3D3D, chunk(0x4000, b"s\0", chunk(
        0x4100, chunk(0x4110, struct.pack("<H9f", 3, *flat)), chunk(0x4120, struct.pack("<5H", 1, 0, 1, 2, 0)))))))
    off = "# a sail\nOFF\n3 1 0\n\n" + "".join(f"{x} {z} {-y}\n# a corner\n" for x, y, z in SAIL)
    for name, face in ("sail", "3 0 1 2"), ("coloured", "3 0 1 2 255 0 0"), ("damaged", "3 0 1 7"):
        Path(f"{name}.off").write_text(off + face + "\n")
    corners = [pair for p in SAIL for pair in [(0, "VERTEX"), *zip([10, 20, 30], p), (70, 192)]]
    mesh = [(0, "POLYLINE"), (70, 64), (71, 3), (72, 1), *corners, (0, "VERTEX"), (70, 128), (71, 1), (72, -2), (73, 3), (0, "SEQEND")]
    dxf("sail.dxf", *mesh)
    for name, colour, own in ("red", 1, []), ("off", -7, []), ("white", 7, []), ("overruled", 1, [(62, 3)]):
        dxf(f"layer-{name}.dxf", mesh[0], (8, "the sail"), *own, *mesh[1:],
            tables=[(0, "SECTION"), (2, "TABLES"), (0, "LAYER"), (2, "the sail"), (62, colour), (0, "ENDSEC")])
    dxf("circle.dxf", *mesh, (0, "CIRCLE"), (40, 1))
    shape = f'<Group DEF="g"><Shape><IndexedFaceSet coordIndex="0 1 2 -1"><Coordinate point="{y_up}"/></IndexedFaceSet></Shape></Group>'
    again = "".join(f'<Transform translation="{x} 0 0"><Group USE="g"/></Transform>' for x in (10, 20))
    doubling = "".join(f'<Group DEF="{"g" * (i + 1)}">' + f'<Group USE="{"g" * i}"/>' * 2 + "</Group>" for i in range(1, 40))
    for name, more in ("sail", ""), ("again", again), ("doubling", doubling), ("text", '<Shape><Text string="a"/></Shape>'):
        Path(f"{name}.x3d").write_text(f"<X3D><Scene>{shape}{more}</Scene></X3D>")
    square = '<IndexedFaceSet coordIndex="0 1 2 3 -1"><Coordinate point="0 0 0 1 0 0 1 1 0 0 1 0"/>%s</IndexedFaceSet>'
    for name, look, geometry in [("cone", "", "<Cone/>"),
                                 ("texture", "<ImageTexture url='\"two halves.png\"'/>", square % '<TextureCoordinate point="0 0 1 0 1 1 0 1"/>'),
                                 ("colours", '<Material diffuseColor="1 0 0"/>', square % f'<Color color="{"0 0 1 " * 4}"/>')]:
        Path(f"{name}.x3d").write_text(f'<X3D><Scene><Shape DEF="s"><Appearance>{look}</Appearance>{geometry}</Shape><Shape USE="s"/></Scene></X3D>')
    amf = ('<?xml version="1.0"?><amf><object id="1"><mesh><vertices>'
           + "".join("<vertex><coordinates><x>%d</x><y>%d</y><z>%d</z></coordinates></vertex>" % p for p in SAIL)
           + "</vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object>%s</amf>")
    Path("sail.amf").write_text(amf % "")
    Path("placed.amf").write_text(amf % '<constellation id="2"><instance objectid="1"><deltax>7</deltax><rx>0</rx><rz>9</rz></instance></constellation>')
    Path("sail.ifc").write_text("""ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC2X3'));\nENDSEC;\nDATA;
#1=IFCCARTESIANPOINT((0.,0.,0.));\n#2=IFCCARTESIANPOINT((1.,0.,0.));\n#3=IFCCARTESIANPOINT((0.,0.,3.));\n#4=IFCAXIS2PLACEMENT3D(#1,$,$);
#5=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,#4,$);\n#6=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);\n#7=IFCUNITASSIGNMENT((#6));
#8=IFCPROJECT('p',#18,'p',$,$,$,$,(#5),#7);\n#9=IFCPOLYLOOP((#1,#2,#3));\n#10=IFCFACEOUTERBOUND(#9,.T.);\n#11=IFCFACE((#10));
#12=IFCCLOSEDSHELL((#11));\n#13=IFCFACETEDBREP(#12);\n#14=IFCSHAPEREPRESENTATION(#5,'Body','Brep',(#13));
#15=IFCPRODUCTDEFINITIONSHAPE($,$,(#14));\n#16=IFCSITE('s',#18,'s',$,$,$,#15,$,.ELEMENT.,$,$,$,$,$);
#17=IFCRELAGGREGATES('r',#18,$,$,#8,(#16));\n#18=IFCOWNERHISTORY($,$,$,.ADDED.,$,$,$,0);\nENDSEC;\nEND-ISO-10303-21;\n""")


fbx_files()
collada()
rarer_formats()
