"""Writes the files of model_3mf.bats into the current folder. A panel faces the camera, and is 2 wide and 2 high."""
import io
import struct
import zipfile

from sample_models import BLUE, GREEN, RED, png

MICROSOFT = "http://schemas.microsoft.com/3dmanufacturing/"
SPACES = (f'xmlns="{MICROSOFT}core/2015/02" xmlns:m="{MICROSOFT}material/2015/02" xmlns:p="{MICROSOFT}production/2015/06" '
          f'xmlns:b="{MICROSOFT}beamlattice/2017/02" xmlns:b2="{MICROSOFT}beamlattice/balls/2020/07" xmlns:x="urn:other"')
CLEAR = (255, 255, 255, 0)
BASES = '<basematerials id="1"><base name="r" displaycolor="#FF0000"/><base name="b" displaycolor="#0000ffFF"/></basematerials>'
COLOURS = '<m:colorgroup id="2"><m:color color="#00FF0080"/><m:color color="#FF0000"/></m:colorgroup>'


def vertices(*points):
    return "<vertices>" + "".join('<vertex x="%s" y="%s" z="%s"/>' % p for p in points) + "</vertices>"


def panel(own="", lower="", upper="", more="", number=9, inside=""):
    return (f'<object id="{number}" {own}>{inside}<mesh>' + vertices((-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1), (50, 0, 50))
            + f'<triangles><triangle v1="0" v2="1" v3="2" {lower}/><triangle v1="0" v2="2" v3="3" {upper}/>{more}</triangles></mesh></object>')


def each_corner(group):
    return {"lower": f'pid="{group}" p1="0" p2="1" p3="2"', "upper": f'pid="{group}" p1="0" p2="2" p3="3"'}


def texture(group, style="", low=0, high=1, path="/t.png"):
    return (f'<m:texture2d id="{group + 100}" path="{path}" filter="nearest" {style}/><m:texture2dgroup id="{group}" texid="{group + 100}">'
            + "".join('<m:tex2coord u="%s" v="%s"/>' % p for p in [(low, 0), (high, 0), (high, 1), (low, 1)]) + "</m:texture2dgroup>")


def components(number, *attributes):
    return f'<object id="{number}"><components>' + "".join(f"<component {a}/>" for a in attributes) + "</components></object>"


def model(resources, items=('objectid="9"',), root=""):
    return f"<model {SPACES} {root}>\n<resources>{resources}</resources>\n<build>" + "".join(f"<item {i}/>" for i in items) + "</build></model>"


def save(name, text, parts=(), at="3D/3dmodel.model", target="/3D/3dmodel.model"):
    with zipfile.ZipFile(f"{name}.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", f'<Relationships><Relationship Target="/t.png" Type="/thumbnail"/>'
                                        f'<Relationship Target="{target}" Type="{MICROSOFT}2013/01/3dmodel"/></Relationships>')
        archive.writestr(at, text)
        for part, data in {"t.png": png([[RED, GREEN], [BLUE, RED]]), **dict(parts)}.items():
            archive.writestr(part, data)


def moved(x):
    return f'transform="1 0 0 0 1 0 0 0 1 {x} 0 0"'


def spellings():
    plain = model(panel())
    save("plain", plain)
    save("same-names", plain, at="3d/My Part.MODEL", target="/3D/my%20part.model")
    save("same-prefix", plain.replace("</", "\0").replace("<", "<c:").replace("\0", "</c:").replace("xmlns=", "xmlns:c="))
    save("same-utf16", plain.encode("utf-16"))
    save("same-foreign", model('<x:object id="9"/><undeclared:thing/>' + panel(more='<x:triangle v1="0" v2="1" v3="4"/>')) + "\0\0")
    save("same-mirrored", model(panel(), ['objectid="9" transform="-1 0 0 0 1 0 0 0 1 0 0 0"']))
    save("same-part", model(components(9, 'p:path="/3D/Objects/a.model" objectid="9"'), root='requiredextensions="p m"'),
         {"3D/Objects/a.model": plain})
    save("inch", model(panel() + components(8, f'objectid="9" {moved(1)}'), ['objectid="8" transform="0 1 0 -1 0 0 0 0 1 0 0 2"'], 'unit="inch"'))


def slicers():
    far = '<triangle v1="0" v2="1" v3="4"/>'
    volumes = ('<config><object id="9"><volume firstid="0" lastid="1"><metadata key="volume_type" value="ModelPart"/><slic3rpe:text/></volume>'
               '<volume firstid="2" lastid="2"><metadata key="volume_type" value="%s"/></volume></object></config>')
    save("same-prusa", model(panel(more=far)), {"Metadata/Slic3r_PE_model.config": volumes % "SupportBlocker"})
    save("negative", model(panel(more=far)), {"Metadata/Slic3r_PE_model.config": volumes % "NegativeVolume"})
    pair = model(panel(number=1) + components(9, 'objectid="1"', f'objectid="1" {moved(9)}'))
    parts = '<config><object id="9"><part id="1" subtype="normal_part"/><part id="1" subtype="%s"><metadata key="extruder" value="2"/></part></object></config>'
    save("same-bambu", pair, {"Metadata/model_settings.config": parts % "modifier_part"})
    save("filaments", pair, {"Metadata/model_settings.config": parts % "normal_part"})
    blocker = '<metadatagroup><metadata name="cura:anti_overhang_mesh">%s</metadata></metadatagroup>'
    save("same-cura", model(panel(inside=blocker % "False") + panel(number=1, inside=blocker % "True"), ['objectid="9"', f'objectid="1" {moved(9)}']))
    save("painted", model(panel(lower='paint_color="8"')))
    save("sliced", model(panel('slicestackid="1" meshresolution="lowres"')))
    save("sliced-whole", model(panel('slicestackid="1"')))
    save("shiny", model(BASES.replace('id="1"', 'id="1" displaypropertiesid="5"') + panel('pid="1" pindex="0"')))


def properties():
    save("bases", model(BASES + panel('pid="1" pindex="0"', lower='p1="1"')))
    save("colours", model(BASES + COLOURS + panel('pid="1" pindex="1"', upper='pid="2" p1="0"')))
    save("corners", model(COLOURS + panel('pid="2" pindex="0"', 'p1="0" p2="1" p3="0"')))
    save("mixed", model(BASES + '<m:compositematerials id="3" matid="1" matindices="1 0"><m:composite values=".3"/><m:composite values="0 .1"/>'
                        "</m:compositematerials>" + panel('pid="3" pindex="1"', 'p1="0"')))
    save("texture", model(texture(3) + panel(**each_corner(3))))
    for style in "wrap", "mirror", "clamp":
        save(style, model(texture(3, f'tilestyleu="{style}"', 0, 2) + panel(**each_corner(3))))
    save("missing", model(texture(3, path="/gone.png") + panel(**each_corner(3))))
    layers = '<m:multiproperties id="5" %s>' + "".join(f'<m:multi pindices="1 {i} {i}"/>' for i in range(4)) + "</m:multiproperties>"
    save("layers", model(BASES + texture(3, 'tilestyleu="none"', 0, 2, "/u.png") + layers % 'pids="1 3"' + panel(**each_corner(5))),
         {"u.png": png([[RED, GREEN], [CLEAR, RED]])})
    save("multiply", model(COLOURS.replace("#FF0000", "#00FFFF") + texture(3, path="/u.png") + layers % 'pids="2 3" blendmethods="multiply"'
                           + panel(**each_corner(5))), {"u.png": png([[(255, 255, 0, 255)], [(255, 0, 255, 255)]])})


def lattices():
    for name, settings, beam, balls in [("butt", 'cap="butt"', "", ""), ("round", "", 'r1="1" r2="2" cap1="hemisphere"', ""),
                                        ("balls", 'cap="butt" b2:ballmode="all" b2:ballradius="3"', "", '<b2:ball vindex="1" r="5"/>'),
                                        ("clipped", 'clippingmode="inside" pid="1" pindex="1"', "", "")]:
        save(name, model(BASES + '<object id="9"><mesh>' + vertices((0, 0, 0), (0, 0, 10), (90, 0, 0), (90.1, 0, 0))
                         + f'<b:beamlattice radius="1" minlength="1" {settings}><b:beams><b:beam v1="0" v2="1" {beam}/><b:beam v1="2" v2="3"/></b:beams>'
                         + f"<b2:balls>{balls}</b2:balls></b:beamlattice></mesh></object>", root='requiredextensions="b"'))


def faults():
    plain = model(panel())
    save("vertex", plain.replace('v3="3"', 'v3="5"'))
    save("comma", plain.replace('x="1"', 'x="1,5"'))
    save("property", model(BASES + panel('pid="1" pindex="2"')))
    save("object", model(panel(), ['objectid="9"', 'objectid="4"']))
    save("short", plain[:-20])
    save("entity", '<!DOCTYPE model [<!ENTITY a "b">]>' + plain)
    save("required", model(panel(), root='requiredextensions="x"'))
    save("cycle", model(components(9, 'objectid="8"') + components(8, 'objectid="9"')))
    save("doubling", model(panel(number=0) + "".join(components(i + 1, *[f'objectid="{i}"'] * 2) for i in range(60)), ['objectid="60"']))
    save("deep", model(panel(number=0) + "".join(components(i + 1, f'objectid="{i}"') for i in range(300)), ['objectid="200"', 'objectid="300"']))
    for name, size in ("huge", 3 << 30), ("understated", 100):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("3D/3dmodel.model", plain)
        data.seek(data.getvalue().index(b"PK\1\2") + 24)
        data.write(struct.pack("<I", size))
        with open(f"{name}.3mf", "wb") as file:
            file.write(data.getvalue())


spellings()
slicers()
properties()
lattices()
faults()
