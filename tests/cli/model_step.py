"""Writes small STEP and IGES files to the current folder."""
import gzip
import math
from pathlib import Path

RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)
# A box's faces, anticlockwise from outside. A corner's bits are x, y and z. The first face is the front.
BOX = [(0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5), (0, 2, 3, 1), (4, 5, 7, 6)]


def corners(size, at=(0, 0, 0)):
    return [tuple(at[c] + size[c] * (i >> c & 1) for c in range(3)) for i in range(8)]


def reals(values):
    return "(" + ",".join(f"{value:.15E}" for value in values) + ")"


def listed(items):
    return "(" + ",".join(map(str, items)) + ")"


def normal_of(a, b, c):
    u, v = [q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)]
    return [u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3] for i in range(3)]


class Step:
    def __init__(self):
        self.lines = []
        application = self.add("APPLICATION_CONTEXT('design')")
        self.product_context = self.add(f"PRODUCT_CONTEXT('',{application},'mechanical')")
        self.definition_context = self.add(f"PRODUCT_DEFINITION_CONTEXT('part definition',{application},'design')")
        self.millimetres = self.context("(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.))")

    def add(self, text):
        self.lines.append(f"#{len(self.lines) + 1}={text};")
        return f"#{len(self.lines)}"

    def context(self, length):
        units = listed([self.add(length), self.add("(NAMED_UNIT(*) PLANE_ANGLE_UNIT() SI_UNIT($,.RADIAN.))")])
        return self.add(f"(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT({units}) REPRESENTATION_CONTEXT('',''))")

    def inches(self):
        metre = self.add("(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT($,.METRE.))")
        inch, exponents = self.add(f"LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(0.0254),{metre})"), self.add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)")
        return self.context(f"(CONVERSION_BASED_UNIT('INCH',{inch}) LENGTH_UNIT() NAMED_UNIT({exponents}))")

    def point(self, at):
        return self.add(f"CARTESIAN_POINT('',{reals(at)})")

    def direction(self, along):
        return self.add(f"DIRECTION('',{reals(along)})")

    def axes(self, at=(0, 0, 0), z=(0, 0, 1), x=(1, 0, 0)):
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.point(at)},{self.direction(z)},{self.direction(x)})")

    def loop(self, *edges):
        uses = [self.add(f"ORIENTED_EDGE('',*,*,{edge},.{'T' if forward else 'F'}.)") for edge, forward in edges]
        loop = self.add(f"EDGE_LOOP('',{listed(uses)})")
        return self.add(f"FACE_BOUND('',{loop},.T.)")

    def circle(self, at, radius):
        start = self.add(f"VERTEX_POINT('',{self.point((at[0] + radius, at[1], at[2]))})")
        curve = self.add(f"CIRCLE('',{self.axes(at)},{radius:.15E})")
        return self.add(f"EDGE_CURVE('',{start},{start},{curve},.T.)")

    def box(self, size=(10, 10, 10), at=(0, 0, 0), name="", holes=()):
        """Gives the solid and its faces. A hole is x, y and a radius, and goes through along Z."""
        points = corners(size, at)
        vertices = [self.add(f"VERTEX_POINT('',{self.point(point)})") for point in points]
        edges, faces, inner = {}, [], {4: [], 5: []}
        for a, b in {tuple(sorted((face[i - 1], face[i]))) for face in BOX for i in range(4)}:
            along = self.add(f"VECTOR('',{self.direction([q - p for p, q in zip(points[a], points[b])])},1.)")
            line = self.add(f"LINE('',{self.point(points[a])},{along})")
            edges[a, b] = self.add(f"EDGE_CURVE('',{vertices[a]},{vertices[b]},{line},.T.)")
        for x, y, radius in holes:
            low, high = (self.circle((x, y, z), radius) for z in (at[2], at[2] + size[2]))
            inner[4].append(self.loop((low, True)))
            inner[5].append(self.loop((high, False)))
            wall = self.add(f"CYLINDRICAL_SURFACE('',{self.axes((x, y, at[2]))},{radius:.15E})")
            faces.append(self.add(f"ADVANCED_FACE('',({self.loop((low, False))},{self.loop((high, True))}),{wall},.F.)"))
        for number, face in enumerate(BOX):
            a, b, c = (points[i] for i in face[:3])
            plane = self.add(f"PLANE('',{self.axes(a, normal_of(a, b, c), [q - p for p, q in zip(a, b)])})")
            outer = self.loop(*((edges[tuple(sorted((face[i - 1], face[i])))], face[i - 1] < face[i]) for i in range(4)))
            faces.insert(number, self.add(f"ADVANCED_FACE('',{listed([outer] + inner.get(number, []))},{plane},.T.)"))
        shell = self.add(f"CLOSED_SHELL('',{listed(faces)})")
        return self.add(f"MANIFOLD_SOLID_BREP('{name}',{shell})"), faces

    def bowl(self, x):
        """Half of a hollow ball about the origin, on that side of x=0. Each sphere has two faces, which meet at its poles."""
        faces, rims = [], []
        for radius, outward in (10., True), (8., False):
            south, north = (self.add(f"VERTEX_POINT('',{self.point((0, 0, z))})") for z in (-radius, radius))
            towards = [(0, -x, 0), (x, 0, 0), (0, x, 0)]
            curves = [self.add(f"CIRCLE('',{self.axes(z=(way[1], -way[0], 0), x=(0, 0, -1))},{radius})") for way in towards]
            arcs = [self.add(f"EDGE_CURVE('',{south},{north},{curve},.T.)") for curve in curves]
            for west, east in (arcs[:2], arcs[1:]):
                sphere = self.add(f"SPHERICAL_SURFACE('',{self.axes(x=towards[arcs.index(east)] if outward else (-x, 0, 0))},{radius})")
                loop = self.loop((east, outward), (west, not outward))
                faces.append(self.add(f"ADVANCED_FACE('',({loop}),{sphere},.{'T' if outward else 'F'}.)"))
            rims.append(self.loop((arcs[0], outward), (arcs[2], not outward)))
        plane = self.add(f"PLANE('',{self.axes(z=(-x, 0, 0), x=(0, 0, 1))})")
        faces.append(self.add(f"ADVANCED_FACE('',{listed(rims)},{plane},.T.)"))
        shell = self.add(f"CLOSED_SHELL('',{listed(faces)})")
        return self.add(f"MANIFOLD_SOLID_BREP('',{shell})")

    def product(self, name, *items, context=None, kind="SHAPE_REPRESENTATION"):
        """Gives its definition, its representation, and that one's origin."""
        product = self.add(f"PRODUCT('id','{name}','',({self.product_context}))")
        formation = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        definition = self.add(f"PRODUCT_DEFINITION('','',{formation},{self.definition_context})")
        origin = self.axes()
        representation = self.add(f"{kind}('',{listed([origin, *items])},{context or self.millimetres})")
        shape = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({shape},{representation})")
        return definition, representation, origin

    def use(self, parent, child, at=(0, 0, 0), name="", operator=None):
        """Gives the relationship that places the child."""
        usage = self.add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('','{name}','',{parent[0]},{child[0]},$)")
        change = operator or self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{child[2]},{self.axes(at)})")
        relation = self.add(f"(REPRESENTATION_RELATIONSHIP('','',{child[1]},{parent[1]}) "
                            f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({change}) SHAPE_REPRESENTATION_RELATIONSHIP())")
        shape = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{usage})")
        self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relation},{shape})")
        return relation

    def styles(self, rgb, transparency=0):
        colour = self.add(f"COLOUR_RGB('',{reals(rgb)[1:-1]})")
        fill = colour
        for wrapper in "FILL_AREA_STYLE_COLOUR('',{})", "FILL_AREA_STYLE('',({}))", "SURFACE_STYLE_FILL_AREA({})":
            fill = self.add(wrapper.format(fill))
        if transparency:
            clear = self.add(f"SURFACE_STYLE_TRANSPARENT({transparency})")
            fill += "," + self.add(f"SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,{colour},({clear}))")
        for wrapper in "SURFACE_SIDE_STYLE('',({}))", "SURFACE_STYLE_USAGE(.BOTH.,{})", "PRESENTATION_STYLE_ASSIGNMENT(({}))":
            fill = self.add(wrapper.format(fill))
        return f"({fill})"

    def paint(self, item, rgb, transparency=0):
        return self.add(f"STYLED_ITEM('',{self.styles(rgb, transparency)},{item})")

    def repaint(self, item, rgb, earlier, *relations):
        return self.add(f"CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',{self.styles(rgb)},{item},{earlier},{listed(relations)})")

    def external(self, path):
        product = self.product(path)
        kind = self.add("DOCUMENT_TYPE('geometry')")
        document = self.add(f"DOCUMENT_FILE('{path}','','',{kind},'',$)")
        self.add(f"APPLIED_DOCUMENT_REFERENCE({document},'',({product[0]}))")
        return product

    def save(self, name):
        head = ["ISO-10303-21;", "HEADER;", "FILE_DESCRIPTION((''),'2;1');", "FILE_NAME('','',(''),(''),'','','');",
                "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));", "ENDSEC;", "DATA;"]
        Path(name).write_text("\n".join(head + self.lines + ["ENDSEC;", "END-ISO-10303-21;", ""]))


class Iges:
    def __init__(self):
        self.directory, self.parameters = [], []

    def add(self, kind, *values, colour=0, hidden=False, form=0, matrix=0):
        number = len(self.directory) + 1
        words = [f"{len(value)}H{value}" if isinstance(value, str) else str(value) for value in (kind, *values)]
        lines = [",".join(words[i:i + 4]) + (";" if i + 4 >= len(words) else ",") for i in range(0, len(words), 4)]
        for row in (kind, len(self.parameters) + 1, 0, 0, 0, 0, matrix, 0, f"{hidden:02}000000"), (kind, 0, colour, len(lines), form, "", "", "", 0):
            self.directory.append("".join(f"{field:>8}" for field in row))
        self.parameters += [f"{line:64}{number:8}" for line in lines]
        return number

    def box(self, size=(10, 10, 10), at=(0, 0, 0), **style):
        """Loose faces, of which every other one looks inward."""
        points = corners(size, at)
        order = [(0, 1, 3, 2), (0, 3, 1, 2)]
        return [self.add(128, 1, 1, 1, 1, 0, 0, 1, 0, 0, *[0., 0., 1., 1.] * 2, *[1.] * 4,
                         *(float(value) for i in order[n % 2] for value in points[face[i]]), 0., 1., 0., 1., **style) for n, face in enumerate(BOX)]

    def save(self, name, unit="2,2HMM"):
        sections = {"S": [""], "G": [f"1H,,1H;,1Ha,1Ha,1Ha,1Ha,32,38,6,308,15,1Ha,1.,{unit},1,1.,", "15H20200101.000000,1.E-6,100.,1Ha,1Ha,11,0;"],
                    "D": self.directory, "P": self.parameters}
        sections["T"] = ["".join(f"{letter}{len(lines):7}" for letter, lines in sections.items())]
        Path(name).write_text("".join(f"{line:72}{letter}{i + 1:7}\n" for letter, lines in sections.items() for i, line in enumerate(lines)))


def one_part(name, **box):
    step = Step()
    step.product("part", step.box(**box)[0])
    step.save(name)


def shapes():
    one_part("box.step")
    Path("box.stpZ").write_bytes(gzip.compress(Path("box.step").read_bytes()))
    one_part("far.step", at=(1e9, 0, 0))
    one_part("plate.STP", size=(1000, 1000, 10), holes=[(500, 500, 300), (100, 100, 0.5)])
    for name, radius in ("hole.step", 3.5), ("wider.step", 3.6):
        one_part(name, size=(1000, 1000, 10), holes=[(500, 500, 300), (100, 100, radius)])

    step = Step()
    step.product("part", step.bowl(1))
    step.save("bowl.step")

    step = Step()
    whole = step.product("whole")
    step.use(whole, step.product("inch", step.box((1, 2, 3))[0], context=step.inches()), (5, 0, 0))
    step.save("units.step")

    step = Step()
    mirror = f"CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',{step.direction((-1, 0, 0))},{step.direction((0, 1, 0))},{step.point((0, 0, 0))},2.,$)"
    step.use(step.product("whole"), step.product("part", step.box((5, 5, 5), (-5, 0, 0))[0]), operator=step.add(mirror))
    step.save("mirrored.step")

    step = Step()
    child = step.product("part", step.box(at=(-7, 0, 0))[0])
    source = step.add(f"REPRESENTATION_MAP({child[2]},{child[1]})")
    step.product("whole", step.add(f"MAPPED_ITEM('',{source},{step.axes((7, 0, 0))})"))
    step.save("mapped.step")

    step = Step()
    whole, child = step.product("whole"), step.product("part", step.box(at=(-7, 0, 0))[0])
    step.use(whole, child, (-7, 0, 0))
    step.lines = [line.replace(f"{child[1]},{whole[1]}) ", f"{whole[1]},{child[1]}) ") for line in step.lines]
    step.save("reversed.step")

    step = Step()
    points = step.add(f"COORDINATES_LIST('',8,{listed(map(reals, corners((10, 10, 10))))})")
    faces = [step.add(f"COMPLEX_TRIANGULATED_FACE('',{points},4,(),$,{listed(i + 1 for i in face)},((1,2,4,3)),())") for face in BOX[:2]]
    faces += [step.add(f"COMPLEX_TRIANGULATED_FACE('',{points},8,(),$,(),(),({listed(i + 1 for i in face)}))") for face in BOX[2:4]]
    faces += [step.add(f"TRIANGULATED_FACE('',{points},4,((0.,0.,{z})),$,{listed(i + 1 for i in face)},((1,2,3),(1,3,4)))")
              for face, z in zip(BOX[4:], (-1., 1.))]
    solid = step.add(f"TESSELLATED_SOLID('',{listed(faces)},$)")
    step.product("part", solid, kind="TESSELLATED_SHAPE_REPRESENTATION")
    step.save("tessellated.step")
    step.paint(solid, GREEN)
    step.save("tessellated-green.step")

    step = Step()
    circle = step.add(f"CIRCLE('',{step.axes(z=(0, 1, 0))},5.)")
    step.product("wire", step.add(f"GEOMETRIC_CURVE_SET('',({circle}))"))
    step.save("curves.step")

    step = Step()
    block = step.add(f"BLOCK('',{step.axes()},1.,1.,1.)")
    step.product("part", step.box()[0], step.add(f"CSG_SOLID('',{block})"))
    step.save("csg.step")


def assembly():
    """Five cubes in a row, of one solid. The fourth is hidden, and the last has a colour on its front."""
    step = Step()
    solid, _ = step.box()
    painted = step.paint(solid, RED)
    whole, cube = step.product("whole"), step.product(r"W\X2\00FC\X0\rfel", solid)
    relations = [step.use(whole, cube, (10 * i, 0, 0), name) for i, name in enumerate(["NAUO1", "U2", "", ""])]
    step.repaint(solid, GREEN, painted, relations[1])
    step.add(f"INVISIBILITY(({step.repaint(solid, GREEN, painted, relations[3])}))")
    solid, faces = step.box()
    step.paint(solid, RED)
    step.paint(faces[0], BLUE)
    step.use(whole, step.product("faced", solid), (40, 0, 0))
    step.save("row.step")

    step = Step()
    whole = step.product("whole")
    step.use(whole, step.product("part", step.box()[0]))
    step.paint(whole[1], (0.2, 0.4, 0.6), 0.5)
    step.save("inherited.step")

    for name, shown in ("layer.step", 1), ("all-hidden.step", 0):
        step = Step()
        solids = [step.box(at=(10 * i, 0, 0))[0] for i in range(2)]
        step.product("part", *solids)
        layer = step.add(f"PRESENTATION_LAYER_ASSIGNMENT('a','',{listed(solids[shown:])})")
        step.add(f"INVISIBILITY(({layer}))")
        step.save(name)

    for name, path in ("outer.step", "sub/inner.step"), ("inner.step", "BOX.step"), ("beyond.step", "../box.step"), ("circle.step", "circle.step"):
        step = Step()
        whole = step.product("whole", step.box()[0])
        step.use(whole, step.external(path), (10, 0, 0))
        step.save(name)

    step = Step()
    level = step.product("part", step.box()[0])
    for _ in range(30):
        level, child = step.product("level"), level
        step.use(level, child)
        step.use(level, child)
    step.save("billion.step")


def iges_files():
    iges = Iges()
    iges.box()
    iges.box(at=(20, 0, 0), hidden=True)
    iges.save("box.igs")
    iges.save("inch.IGES", "1,4HINCH")

    iges = Iges()
    cube = iges.add(308, 0, "cube", 6, *iges.box())
    iges.add(408, cube, 0., 0., 0., 1., colour=2)
    iges.add(408, cube, 10., 0., 0., 1., colour=-iges.add(314, 0., 100., 0.))
    iges.add(408, cube, 0., 0., 0., 1., colour=4, matrix=iges.add(124, -1., 0., 0., 30., 0., 1., 0., 0., 0., 0., 1., 0., form=1))
    iges.save("row.igs")


def perforated(name, side):
    """For the benchmark: a plate with side x side holes."""
    holes = [(10 * x + 5, 10 * y + 5, 2 + math.sin(x * y)) for x in range(side) for y in range(side)]
    one_part(name, size=(10 * side, 10 * side, 5), holes=holes)


if __name__ == "__main__":
    shapes()
    assembly()
    iges_files()
