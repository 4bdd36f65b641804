#include "import/cad/module/shapes.h"

#include <BRepAdaptor_Curve.hxx>
#include <BRepBuilderAPI_Sewing.hxx>
#include <BRep_Tool.hxx>
#include <Interface_Check.hxx>
#include <Precision.hxx>
#include <TopExp.hxx>
#include <TopExp_Explorer.hxx>
#include <TopTools_DataMapOfShapeInteger.hxx>
#include <TopTools_IndexedMapOfShape.hxx>
#include <TopoDS.hxx>

namespace
{
/* The widest gap that is sewn, as a share of the faces' extent. */
const double GAP = 1e-4;

bool is_bounded(const TopoDS_Edge &edge)
{
    double first, last;
    BRep_Tool::Range(edge, first, last);
    return BRep_Tool::IsGeometric(edge) && !BRep_Tool::Degenerated(edge) && !Precision::IsInfinite(first) &&
           !Precision::IsInfinite(last);
}

/* A plane with no edges is a datum. */
bool is_drawable(const TopoDS_Shape &shape)
{
    if (shape.ShapeType() == TopAbs_EDGE)
        return is_bounded(TopoDS::Edge(shape));
    if (TopExp_Explorer(shape, TopAbs_EDGE).More())
        return true;
    double bounds[4];
    BRep_Tool::Surface(TopoDS::Face(shape))->Bounds(bounds[0], bounds[1], bounds[2], bounds[3]);
    return std::none_of(bounds, bounds + 4, Precision::IsInfinite);
}

/* Gives whether no edge is left free. */
bool sew(Body &body)
{
    Bnd_Box box = body_bounds(body);
    if (box.IsVoid())
        return false;
    BRepBuilderAPI_Sewing sewing(std::max(sqrt(box.SquareExtent()) * GAP, Precision::Confusion()));
    for (const Patch &patch : body.patches)
        sewing.Add(patch.shape);
    sewing.Perform();
    if (sewing.SewedShape().IsNull())
        return false;
    /* Only there are the faces turned alike. */
    TopTools_IndexedMapOfShape sewn;
    TopExp::MapShapes(sewing.SewedShape(), TopAbs_FACE, sewn);
    TopTools_DataMapOfShapeInteger shells;
    int count = 0;
    for (TopExp_Explorer shell(sewing.SewedShape(), TopAbs_SHELL); shell.More(); shell.Next(), count++)
        for (TopExp_Explorer face(shell.Current(), TopAbs_FACE); face.More(); face.Next())
            shells.Bind(face.Current(), count);
    for (Patch &patch : body.patches) {
        TopExp_Explorer face(sewing.Modified(patch.shape), TopAbs_FACE);
        if (int index = face.More() ? sewn.FindIndex(face.Current()) : 0) {
            patch.shape = sewn(index);
            patch.shell = shells.IsBound(patch.shape) ? shells(patch.shape) : count++;
        }
    }
    return !sewing.NbFreeEdges();
}
} // namespace

void Labels::add(const TopoDS_Shape &shape, const Label &label)
{
    TopAbs_ShapeEnum type = TopExp_Explorer(shape, TopAbs_FACE).More() ? TopAbs_FACE : TopAbs_EDGE;
    for (TopExp_Explorer each(shape, type); each.More(); each.Next()) {
        Style before = IsBound(each.Current()) ? Find(each.Current()).style : Style{};
        Bind(each.Current(),
             {label.key,
              {label.style.colour ? label.style.colour : before.colour, label.style.hidden || before.hidden}});
    }
}

Bodies::Bodies(Assembly &of, const std::string &file) : assembly(of), path(file)
{
    faces.path = curves.path = path;
    curves.kind = Body::CURVES;
    curves.name = "curves";
}

void Bodies::add(const TopoDS_Shape &shape, const std::string &name, const Label &whole, const Labels &labels,
                 size_t lost, Body::Kind kind)
{
    auto add_patches = [&](Body &body, TopExp_Explorer each) {
        for (; each.More(); each.Next()) {
            Label label = labels.IsBound(each.Current()) ? labels.Find(each.Current()) : Label{};
            if (is_drawable(each.Current()) && !assembly.hides(label.style.hidden))
                body.patches.push_back({each.Current(), label.style.colour, whole.style.colour, label.key, whole.key});
        }
    };
    if (shape.IsNull()) {
        (kind == Body::CURVES ? curves : faces).lost += lost;
    } else if (TopExp_Explorer(shape, TopAbs_SOLID).More()) {
        solids.push_back(std::make_shared<Body>(Body{kind, name, path, {}, lost}));
        add_patches(*solids.back(), {shape, TopAbs_FACE});
    } else {
        size_t before = faces.patches.size();
        add_patches(faces, {shape, TopAbs_FACE});
        add_patches(curves, {shape, TopAbs_EDGE, TopAbs_FACE});
        (kind == Body::CURVES ? curves : faces).lost += lost;
        if (faces.patches.size() == before)
            return;
        faces.name = pieces ? "" : name;
        for (TopExp_Explorer shell(shape, TopAbs_SHELL); shell.More(); shell.Next())
            pieces++;
        for (TopExp_Explorer face(shape, TopAbs_FACE, TopAbs_SHELL); face.More(); face.Next())
            pieces++;
    }
}

void Bodies::add_group(const std::string &name, const std::function<void()> &add_members)
{
    size_t first = faces.patches.size();
    add_members();
    Body group = {Body::EXACT, name, path, {faces.patches.begin() + first, faces.patches.end()}};
    if (group.patches.size() > 1 && sew(group)) {
        faces.patches.resize(first);
        solids.push_back(std::make_shared<Body>(std::move(group)));
    }
}

bool Bodies::has_faces() const
{
    return !solids.empty() || !faces.patches.empty();
}

void Bodies::finish(Part &part)
{
    if (pieces > 1)
        sew(faces);
    part.bodies.insert(part.bodies.end(), solids.begin(), solids.end());
    for (Body *body : {&faces, &curves})
        if (!body->patches.empty() || body->lost)
            part.bodies.push_back(std::make_shared<Body>(std::move(*body)));
}

Bnd_Box body_bounds(const Body &body)
{
    const int PIECES = 4;
    Bnd_Box box;
    TopTools_IndexedMapOfShape edges;
    for (const Patch &patch : body.patches) {
        if (!patch.shape.IsNull())
            TopExp::MapShapes(patch.shape, TopAbs_EDGE, edges);
        for (size_t i = 0; i < patch.mesh.points.size(); i += 3)
            box.Update(patch.mesh.points[i], patch.mesh.points[i + 1], patch.mesh.points[i + 2]);
    }
    for (int i = 1; i <= edges.Extent(); i++) {
        if (!is_bounded(TopoDS::Edge(edges(i))))
            continue;
        BRepAdaptor_Curve curve(TopoDS::Edge(edges(i)));
        for (int k = 0; k <= PIECES; k++)
            box.Add(
                curve.Value(curve.FirstParameter() + (curve.LastParameter() - curve.FirstParameter()) * k / PIECES));
    }
    return box;
}

bool has_failed(const Transfer_TransientProcess &process, const Entity &entity)
{
    Handle(Interface_Check) check = process.Check(entity);
    return check && check->HasFailed();
}
