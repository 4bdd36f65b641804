"""Writes the files of model_collada.bats into the current folder, which has halves.png, clear.png and grey.png.

NAME.wanted says what NAME.dae must give: for a row of squares each one's colour, and for moving squares each one's place."""
import base64
import math
import random
import zipfile
from pathlib import Path

SQUARE = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]
RED, GREEN, BLUE = "255,0,0,255", "0,255,0,255", "0,0,255,255"


def words(values):
    return " ".join(map(str, values))


def tag(kind, *inside, **attributes):
    return f"<{kind}" + "".join(f' {key}="{value}"' for key, value in attributes.items()) + f">{''.join(map(str, inside))}</{kind}>"


def extra(**values):
    return tag("extra", tag("technique", *(tag(key, value) for key, value in values.items()), profile="MAYA"))


def source(name, values, width=1, kind="float", params=None, more=""):
    params = "".join(tag("param", name=p) if p != "_" else "<param/>" for p in params or "X" * width)
    return tag("source", tag(f"{kind}_array", words(values), id=f"{name}-array"), tag("technique_common", tag(
        "accessor", params, source=f"#{name}-array", count=len(values) // width, stride=width)), more, id=name)


def inputs(**sources):
    return "".join(tag("input", semantic=semantic, source=f"#{name}") for semantic, name in sources.items())


def primitive(kind, *inside, more=""):
    return tag(kind, inputs(VERTEX="v"), more, *inside, material="s")


def uv(name, number, offset=1):
    return tag("input", semantic="TEXCOORD", source=f"#{name}", offset=offset, set=number)


def geometry(name, points=SQUARE, *inside, vertices=""):
    """As some exporters do, it gives every mesh's sources the same ids."""
    return tag("geometry", tag("mesh", points if isinstance(points, str) else source("p", points, 3), tag("vertices", inputs(POSITION="p"), vertices, id="v"),
                               *(inside or [primitive("trifans", "<p>0 1 2 3</p>")])), id=name)


def instance(url="#g", material=None, bind="", kind="geometry", more=""):
    bound = material and tag("bind_material", tag("technique_common", tag("instance_material", bind, symbol="s", target=material)))
    return tag(f"instance_{kind}", more, bound or "", url=url)


def document(name, scene, tool="", asset="", **libraries):
    libraries.setdefault("geometries", geometry("g"))
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(tag(
        "COLLADA", tag("asset", tag("contributor", tag("authoring_tool", tool)), asset), "\n",
        *(tag(f"library_{kind}", inside) + "\n" for kind, inside in libraries.items()),
        tag("library_visual_scenes", tag("visual_scene", scene, id="w")), tag("scene", tag("instance_visual_scene", url="#w"))))


def node(*inside, **attributes):
    return tag("node", *inside, **attributes)


def move(x, y=0, z=0):
    return tag("translate", words([x, y, z]), sid="t")


def shift(x, y=0):
    return [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, 0, 0, 0, 0, 1]


def texture(name="halves", *inside):
    return tag("texture", *inside, texture=name, texcoord="UV")


def constant(emission="<color>1 0 0 1</color>", transparent=None, mode=None, factor=None):
    return tag("constant", tag("emission", emission), tag("transparent", transparent, **({"opaque": mode} if mode else {})) if transparent else "",
               "" if factor is None else tag("transparency", tag("float", factor)))


def colour(*values):
    return tag("color", words(values))


def cell(wanted, shader, params="", setparam="", bind="", mesh="#g"):
    return wanted, shader, params, setparam, bind, mesh


def row(name, cells, tool="", images=""):
    """Each corner of the square has u = 0.25 in UV set 0, 0.75 in set 2, and 1.25 in set 3."""
    sets = [(0, 0.25), (2, 0.75), (3, 1.25)]
    textured = geometry("g", SQUARE, *(source(f"t{i}", [u, 0.5], 2) for i, u in sets),
                        primitive("trifans", "<p>0 0 1 0 2 0 3 0</p>", more="".join(uv(f"t{i}", i) for i, _ in sets)))
    painted = geometry("painted", SQUARE, source("c", [0, 1, 0] * 4, 3), primitive("trifans", "<p>0 1 2 3</p>"), vertices=inputs(COLOR="c"))
    document(f"{name}.dae", "".join(node(move(i), instance(c[5], f"#m{i}", c[4])) for i, c in enumerate(cells)), tool, geometries=textured + painted,
             images=images + "".join(tag("image", tag("init_from", f"{image}.png"), id=image) for image in ("halves", "clear", "grey")),
             effects="".join(tag("effect", tag("profile_COMMON", c[2], tag("technique", c[1])), id=f"e{i}") for i, c in enumerate(cells)),
             materials="".join(tag("material", tag("instance_effect", c[3], url=f"#e{i}"), id=f"m{i}") for i, c in enumerate(cells)))
    Path(f"{name}.wanted").write_text("".join(c[0] + "\n" for c in cells))


def bound(number):
    return tag("bind_vertex_input", semantic="UV", input_semantic="TEXCOORD", input_set=number)


def sampled(wanted, wrap, number=3):
    return cell(wanted, constant(texture("sampler")), tag("newparam", tag("surface", tag("init_from", "halves")), sid="surface")
                + tag("newparam", tag("sampler2D", tag("source", "surface"), tag("wrap_s", wrap)), sid="sampler"), bind=bound(number))


def materials():
    tint, png = tag("newparam", "<float4>0 1 0 1</float4>", sid="tint"), Path("halves.png").read_bytes()
    Path("two halves.png").write_bytes(png)
    images = {"hex": tag("init_from", tag("hex", png.hex())), "data": tag("data", png.hex(" ").upper()),
              "base64": tag("init_from", "data:image/png;base64," + base64.b64encode(png).decode()),
              "escaped": tag("init_from", tag("ref", "./two%20halves.png")), "absolute": tag("init_from", Path("two halves.png").absolute().as_uri())}
    row("colours", [
        cell(RED, constant()), cell(GREEN, constant('<param ref="tint"/>'), tint),
        cell(BLUE, constant('<param ref="tint"/>'), tint, tag("setparam", "<float3>0 0 1</float3>", ref="tint")),
        cell(GREEN, "<constant/>", mesh="#painted"),
        cell(RED, constant(texture())), cell(BLUE, constant(texture()), bind=bound(2)), cell(RED, constant(texture()), bind=bound(1)),
        cell(BLUE, constant(texture().replace('"UV"', '"CHANNEL2"'))),
        sampled(RED, "WRAP"), sampled(RED, "NONE"), sampled(BLUE, "CLAMP"), sampled(BLUE, "MIRROR"),
        cell(RED, constant(texture("s")), tag("newparam", tag("sampler2D", tag("instance_image", url="#halves")), sid="s")),
        *(cell(BLUE, constant(texture("halves", extra(**placed)))) for placed in
          [{"repeatU": 3}, {"offsetU": 0.5}, {"rotateUV": 180}, {"offsetU": 1, "wrapU": "FALSE"}]),
        *(cell(RED, constant(texture(image))) for image in images),
    ], images="".join(tag("image", inside, id=image) for image, inside in images.items()))
    quarter, most = "255,0,0,64", "255,0,0,191"
    row("opacity", [
        cell(quarter, constant(factor=0.25)), cell(quarter, constant(transparent=colour(0, 0, 0, 0.5), factor=0.5)),
        cell(most, constant(transparent=colour(0, 0, 0, 0.5), mode="A_ZERO", factor=0.5)),
        cell(most, constant(transparent=colour(0.25, 0.25, 0.25, 1), mode="RGB_ZERO")),
        cell(quarter, constant(transparent=colour(0.25, 0.25, 0.25, 1), mode="RGB_ONE")),
        cell(RED, constant(colour(1, 0, 0, 0.25))), cell(RED, constant(texture("clear"))),
        cell(quarter, constant(texture("clear"), texture("clear"))), cell(quarter, constant(texture("clear"), texture("clear"), "RGB_ZERO")),
        cell(quarter, constant(transparent=texture("clear"))), cell(quarter, constant(transparent=texture("grey"))),
        cell(most, constant(transparent=texture("grey"), mode="RGB_ZERO")), cell(most, constant(transparent=texture("clear"), mode="A_ZERO")),
    ])
    white = colour(1, 1, 1, 1)
    row("old-sketchup", [cell(most, constant(transparent=white, factor=0.25)), cell(RED, constant(transparent=white, factor=0))], "Google SketchUp 6.0.515")
    row("sketchup", [cell(BLUE, tag("constant", tag("transparent", colour(0, 0, 1, 1), opaque="A_ONE"))), cell(quarter, constant(texture("clear")))],
        "SketchUp 15.3.331")
    row("autodesk", [cell(RED, constant(transparent=white, mode="RGB_ZERO", factor=1)),
                     cell(quarter, constant(transparent=texture("grey"), mode="RGB_ZERO", factor=0))], "FBX COLLADA exporter")
    row("lit", [cell("", tag("phong", tag("diffuse", texture()), tag("specular", texture("grey")), tag("emission", texture("grey")),
                             tag("shininess", "<float>30</float>")) + extra(bump=texture("grey")))])
    row("no-file", [cell("", constant(texture("empty")))], images=tag("image", "<init_from/>", id="empty"))
    row("no-image", [cell("", constant(texture("other")))])
    row("no-shader", [cell("", "")])
    row("windows", [cell(RED, constant(texture("far")))], images=tag("image", tag("init_from", r"file:///C:\Users\me\two%20halves.png"), id="far"))
    with zipfile.ZipFile("packed.zae", "w") as archive:
        archive.writestr("a.dae", "")
        archive.writestr("manifest.xml", "<dae_root>./in%20here/b.dae#w</dae_root>")
        archive.write("windows.dae", "in here/b.dae")
        archive.writestr("in here/two halves.png", png)


def holes():
    """A square of side 5 with two holes of side 1, which UV set 1 colours blue."""
    def ring(kind, first):
        return tag(kind, "\n", words(f"{first + i} 0" for i in range(4)))
    points = [v for x, y, side in [(0, 0, 5), (1, 1, 1), (3, 3, 1)] for dx, dy in [(0, 0), (1, 0), (1, 1), (0, 1)] for v in (x + dx * side, y + dy * side, 0)]
    polygons = primitive("polygons", tag("ph", ring("p", 0), ring("h", 4), ring("h", 8)), more=uv("t", 1))
    document("holes.dae", node(instance(material="#m")), geometries=geometry("g", points, source("t", [0.75, 0.5], 2), polygons),
             images=tag("image", tag("init_from", "halves.png"), id="halves"), materials=tag("material", tag("instance_effect", url="#e"), id="m"),
             effects=tag("effect", tag("profile_COMMON", tag("technique", tag("lambert", tag("diffuse", texture())))), id="e"))


def skin(name, base="#g", joints=("bone",), binds=shift(-1), shape=shift(0), sizes="1 1 1 1", pairs="0 0 " * 4):
    return tag("controller", tag(
        "skin", tag("bind_shape_matrix", words(shape)), source("j", joints, kind="Name"), source("b", binds, 16, params="T"), source("k", [1, 3]),
        tag("joints", inputs(JOINT="j", INV_BIND_MATRIX="b")),
        tag("vertex_weights", inputs(JOINT="j"), tag("input", semantic="WEIGHT", source="#k", offset=1), tag("vcount", sizes), tag("v", pairs)),
        source=base), id=name)


def morph(name, weight, method="NORMALIZED"):
    return tag("controller", tag("morph", source("targets", ["far"], kind="IDREF"), source(f"{name}-weights", [weight]),
                                 tag("targets", inputs(MORPH_TARGET="targets", MORPH_WEIGHT=f"{name}-weights")), source="#g", method=method), id=name)


FAR = geometry("g") + geometry("far", [v + 8 * (i % 3 == 0) for i, v in enumerate(SQUARE)])
CONTROLLED = instance("#c", kind="controller")


def shapes():
    """Each line of shapes.wanted is a file, and a pattern for what `info` says of it."""
    lines = []

    def add(name, wanted, scene=node(instance()), **more):
        document(f"{name}.dae", scene, **more)
        lines.append(f"{name}.dae {wanted}\n")

    for kind, lists, wanted in [("triangles", "<p>0 1 2 0 2 3</p>", "triangles: 2"),
                                ("polylist", "<vcount>4 2 3</vcount><p>0 1 2 3 0 1 0 1 2</p>", "triangles: 3"),
                                ("polygons", "<p>0 1 2</p><p>0 1 2 3</p>", "triangles: 3"), ("tristrips", "<p>0 1 3 2</p><p>0 1 2</p>", "triangles: 3"),
                                ("lines", "<p>0 1 2 3</p>", "lines: 2"), ("linestrips", "<p>0 1 2 3</p><p>0 2</p>", "lines: 4")]:
        add(kind, wanted, geometries=geometry("g", SQUARE, primitive(kind, lists)))
    for name, transforms, wanted in [
            ("order", move(5) + "<rotate>0 0 2 90</rotate><scale>2 3 1</scale>", "2, * to 5, 2, 0"),
            ("matrix", tag("matrix", words(shift(2, 3))), "2, 3, 0 to 3, 4, 0"),
            ("lookat", "<lookat>4 0 0 0 0 0 0 1 0</lookat>", "4, 0, -1 to 4, 1, 0"), ("skew", "<skew>45 1 0 0 0 1 0</skew>", "0, 0, 0 to 2, 1, 0"),
            ("own-frame", '<asset><unit meter="2"/><up_axis>Z_UP</up_axis></asset>' + move(0, 0, 3), "0, 6, -2 to 2, 6, 0")]:
        add(name, f"bounds: {wanted}", node(transforms, instance()))
    add("z-up", "bounds: 0, 0, 1 to 0.5, 0.5, 1", node(move(0, 0, 2), instance()), asset='<unit meter="0,5"/><up_axis>Z_UP</up_axis>')
    add("commas", "size: 1.5 x 1 x 0", geometries=geometry("g", ["1,5" if i == 3 else v for i, v in enumerate(SQUARE)]))
    add("unnamed", "size: 1 x 1 x 0", geometries=geometry("g", source("p", [v for i in range(4) for v in [9, *SQUARE[i * 3:i * 3 + 3]]], 4, params="_XYZ")))
    add("instances", "triangles: 4*bounds: 1, 0, 0 to 7, 1, 0", node('<instance_node url="#a%20b"/>') + node(move(5), '<instance_node url="#a b"/>'),
        nodes=node(move(1), instance(), id="a b"))
    add("rebound", 'material "a"*material "b"', "".join(node(instance(material=f"#{m}")) for m in "abab"),
        materials="".join(tag("material", tag("instance_effect", url="#e"), id=m) for m in "ab"),
        effects=tag("effect", tag("profile_COMMON", tag("technique", "<lambert/>")), id="e"))
    add("hidden", "triangles: 2*size: 1 x 1", node(instance()) + node(node(move(5), instance()), extra(visibility=0)))
    document("parts/inches.dae", "", asset='<unit meter="2"/>', nodes=node(instance("more.dae#g"), id="n"))
    document("parts/more.dae", "", asset='<unit meter="3"/>')
    add("external", "size: 3 x 3 x 0", node('<instance_node url="parts/inches.dae#n"/>'))
    for name, method, weight, wanted in ("normalized", "NORMALIZED", 0.5, "4, 0, 0 to 5, 1, 0"), ("relative", "RELATIVE", 0.5, "4, 0, 0 to 5.5, 1.5, 0"):
        add(name, f"bounds: {wanted}", node(CONTROLLED), geometries=FAR, controllers=morph("c", weight, method))
    add("shape-key", "bounds: 2, 0, 0", tool="Blender 2.79.0", geometries=FAR, controllers=morph("c", 0.25))
    bone = node(move(3), sid="bone", id="root")
    add("skin", "bounds: 2, 5, 0 to 3, 6, 0", node(move(50), CONTROLLED) + bone, controllers=skin("c", shape=shift(0, 5)))
    add("bind-shape", "bounds: 0, 5, 0 to 1.5, 6, 0", node(move(50), CONTROLLED) + bone,
        controllers=skin("c", shape=shift(0, 5), sizes="0 2 1", pairs="0 0 -1 1 -1 0"))
    add("skinned-morph", "bounds: 6, 0, 0 to 7, 1, 0", node(CONTROLLED) + bone, geometries=FAR, controllers=skin("c", "#m") + morph("m", 0.5))
    add("skeleton", "bounds: 2, 0, 0", node(move(9), sid="bone") + bone + node(instance("#c", kind="controller", more="<skeleton>#root</skeleton>")),
        controllers=skin("c"))
    add("two-rigs", "bounds: 2, 0, 0 to 13, 1, 0", "".join(node(move(x), '<instance_node url="#rig"/>') for x in (0, 10)),
        nodes=node(bone, instance("#c", kind="controller", more="<skeleton>#root</skeleton>"), id="rig"), controllers=skin("c"))
    add("spaces", "bounds: 6, 0, 0", node(CONTROLLED) + node(move(3), node(move(4), sid="Bip L Hand"), sid="Bip"),
        controllers=skin("c", joints=["Bip", "Bip L Hand"], binds=shift(-1) * 2, pairs="1 0 " * 4))
    optics = tag("optics", tag("technique_common", tag("perspective", "<xfov>90</xfov><aspect_ratio>2</aspect_ratio>")))
    add("fixtures", 'camera 0 "eye": perspective, fov 53.13*light "sun": directional, 6.283 lux',
        node(instance(), instance("#c", kind="camera"), instance("#l", kind="light")), cameras=tag("camera", optics, id="c", name="eye"),
        lights=tag("light", tag("technique_common", tag("directional", colour(2, 1, 1))), id="l", name="sun"))
    Path("careless.dae").write_bytes(b'\n<?xml version="1.0"?><!-- a -- b -->' + Path("fixtures.dae").read_bytes().replace(b'"eye"', b'"R&D <\xe9\x01>"'))
    lines.append('careless.dae camera 0 "R&D <é >"\n')

    # However its polygons are divided among primitives of each kind, a grid has the same triangles and size.
    chance = random.Random(1)
    for i in range(4):
        size = chance.randint(2, 9)
        quads = [[at, at + 1, at + size + 2, at + size + 1] for at in range(size * (size + 1)) if at % (size + 1) < size]
        orders = {"triangles": [0, 1, 2, 0, 2, 3], "polygons": range(4), "trifans": range(4), "tristrips": [0, 1, 3, 2]}
        stride, lists = chance.randint(1, 3), {kind: "" for kind in orders}
        for quad in quads:
            kind = chance.choice(list(orders))
            lists[kind] += tag("p", chance.choice([" ", "\n", "\t "]).join(words([quad[corner]] + [0] * (stride - 1)) for corner in orders[kind]))
        other = tag("input", semantic="OTHER", source="#p", offset=stride - 1)
        points = [v for y in range(size + 1) for x in range(size + 1) for v in (x, y, 0)]
        add(f"grid{i}", f"triangles: {2 * size * size}*size: {size} x {size} x 0",
            geometries=geometry("g", points, *(primitive(kind, inside, more=other) for kind, inside in lists.items())))
    Path("shapes.wanted").write_text("".join(lines))


def animation(name, target, values, kind="LINEAR", times=(0, 4), tangents=None, after=""):
    width = len(values) // len(times)
    sources = {"INPUT": (times, 1, "float", None, after and tag("technique", tag("post_infinity", after))), "OUTPUT": (values, width),
               "INTERPOLATION": ([kind] * len(times), 1, "Name")}
    for semantic, given in zip(["IN_TANGENT", "OUT_TANGENT"], tangents or []):
        sources[semantic] = given, len(given) // len(times)
    return tag("animation", *(source(f"{name}-{key}", *given) for key, given in sources.items()),
               tag("sampler", inputs(**{key: f"{name}-{key}" for key in sources}), id=f"{name}-s"), tag("channel", source=f"#{name}-s", target=target), id=name)


def motion():
    """Row i of moving.dae has a square, whose left edge at 1 s is on line i of moving.wanted."""
    def turn(degrees):
        c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return [1, 0, 0, 0, 0, c, -s, 0, 0, s, c, 0, 0, 0, 0, 1]
    still, identity = move(0) + instance(), tag("matrix", words(shift(0)), sid="m")
    # A quarter of the way from -30 to 90 degrees about Y is none. Mixing the numbers would bring the square nearer.
    about_y = [[m[k] for k in (5, 4, 9, 3, 1, 0, 2, 7, 6, 8, 10, 11, 12, 13, 14, 15)] for m in (turn(-30), turn(90))]
    rows = [
        (2, still, "/t.X", [0, 8], {}), (2, still, "/t", [0, 0, 0, 8, 0, 0], {}), (2, still, "/t(0)", [0, 8], {}),
        (1, still, "/t.X", [1, 8], {"kind": "STEP"}),
        (1.25, still, "/t.X", [0, 8], {"kind": "BEZIER", "tangents": [[0, 0, 8 / 3, 8], [4 / 3, 0, 4, 8]]}),
        (1.25, still, "/t.X", [0, 8], {"kind": "BEZIER", "tangents": [[0, 8], [0, 8]]}),
        (3.5, still, "/t.X", [0, 8], {"kind": "HERMITE", "tangents": [[0, 0], [16, 0]]}),
        (2, still, "/t.X", [0, 8], {"kind": "CARDINAL"}),
        (4, still, "/t.X", [0, 8], {"times": (0, 0.4), "after": "CYCLE"}),
        (2, identity + instance(), "/m(3)(0)", [0, 8], {}), (2, identity + instance(), "/m", shift(0) + shift(8), {}),
        (8, identity + node(move(8), instance()), "/m", about_y[0] + about_y[1], {}),
        (3, move(4) + '<rotate sid="r">0 1 0 0</rotate>' + instance(), "/r.ANGLE", [0, 720], {}),
        (2, instance("#c", kind="controller"), "c-weights(0)", [0, 1], {}),
        (None, node(instance()) + extra(visibility=1).replace("<visibility", '<visibility sid="v"'), "/v", [0, 1], {"kind": "STEP"}),
        (0, node(instance()) + extra(visibility=0).replace("<visibility", '<visibility sid="v"'), "/v", [1, 0], {"kind": "STEP"}),
    ]
    document("moving.dae", "".join(node(move(0, -i), node(r[1], id=f"n.{i}")) for i, r in enumerate(rows)), geometries=FAR, controllers=morph("c", 0),
             animations="".join(animation(f"a{i}", f"n.{i}{r[2]}" if r[2][0] == "/" else r[2], r[3], **r[4]) for i, r in enumerate(rows)))
    Path("moving.wanted").write_text("".join(f"{-1 if r[0] is None else round(r[0] * 4)}\n" for r in rows))
    two = animation("a", "n/t.X", [0, 8]) + animation("b", "n/t.X", [0, 16], times=(0, 8))
    document("takes.dae", node(still, id="n"), animations=two)
    document("clips.dae", node(still, id="n"), animations=two,
             animation_clips=tag("animation_clip", tag("instance_animation", url="#b"), name="late", start=2, end=5))


def faults():
    for name, lists in ("index", "<p>0 1 4</p>"), ("short", "<p>0 1 2 0</p>"), ("word", "<p>0 1 x</p>"):
        document(f"{name}.dae", node(instance()), geometries=geometry("g", SQUARE, primitive("triangles", lists)))
    document("late.dae", node(instance()), geometries=geometry("g", [f"{v}.000000000000\n" for v in SQUARE], primitive("triangles", "<p>0 1 4</p>")))
    document("cycle.dae", node(instance(), '<instance_node url="#n"/>', id="n"))
    document("doubling.dae", node('<instance_node url="#n0"/>'), nodes="".join(node(f'<instance_node url="#n{i + 1}"/>' * 2, id=f"n{i}") for i in range(40))
             + node(instance(), id="n40"))
    document("controllers.dae", node(CONTROLLED), controllers=skin("c", "#c"))
    for name, url in ("no-geometry", "#h"), ("no-document", "lost.dae#g"), ("spline", "#curve"), ("parts/outside", "../matrix.dae#g"):
        document(f"{name}.dae", node(instance(), instance(url)), geometries=geometry("g") + tag("geometry", "<spline/>", id="curve"))
    document("only-brep.dae", node(instance()), geometries=tag("geometry", "<brep/>", id="g"))
    document("no-material.dae", node(instance(material="#m")))
    document("no-joint.dae", node(CONTROLLED), controllers=skin("c"))


materials()
holes()
shapes()
motion()
faults()
