#include "import/cad/module/triangles.h"

#include <unordered_map>

#include <BRepAdaptor_Surface.hxx>
#include <BRep_Tool.hxx>
#include <Poly_PolygonOnTriangulation.hxx>
#include <Poly_Triangulation.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>

namespace
{
gp_XYZ point_at(const Mesh &mesh, size_t row)
{
    return {mesh.points[row * 3], mesh.points[row * 3 + 1], mesh.points[row * 3 + 2]};
}

/* Zero where the surface has none, as at a pole. */
gp_XYZ normal_at(const BRepAdaptor_Surface &surface, const gp_XY &at)
try {
    gp_Pnt point;
    gp_Vec u, v;
    surface.D1(at.X(), at.Y(), point, u, v);
    gp_XYZ normal = u.XYZ() ^ v.XYZ();
    double length = normal.Modulus();
    return length > 1e-9 * (u.SquareMagnitude() + v.SquareMagnitude()) ? normal / length : gp_XYZ();
} catch (const Standard_Failure &) {
    return {};
}

/* Those of the surface. At a pole it is the one just beside, and where that opposes the triangles it is theirs. */
void add_normals(const TopoDS_Face &face, const Poly_Triangulation &triangles, size_t first, double side, Mesh &mesh)
{
    std::vector<gp_XYZ> facing(triangles.NbNodes());
    std::vector<gp_XY> inside(triangles.NbNodes());
    for (int t = 1; t <= triangles.NbTriangles(); t++) {
        const Poly_Triangle &corners = triangles.Triangle(t);
        gp_XYZ points[3];
        gp_XY middle;
        for (int c = 0; c < 3; c++) {
            points[c] = point_at(mesh, first + corners(c + 1) - 1);
            middle += triangles.UVNode(corners(c + 1)).XY() / 3;
        }
        for (int c = 1; c <= 3; c++) {
            facing[corners(c) - 1] += (points[1] - points[0]) ^ (points[2] - points[0]);
            inside[corners(c) - 1] = middle;
        }
    }
    BRepAdaptor_Surface surface(face, false);
    for (int i = 0; i < triangles.NbNodes(); i++) {
        gp_XY at = triangles.UVNode(i + 1).XY();
        gp_XYZ normal = normal_at(surface, at);
        if (normal.SquareModulus() == 0 || normal * facing[i] < 0)
            normal = normal_at(surface, at + (inside[i] - at) / 100);
        if (normal * facing[i] <= 0 && facing[i].Modulus() > 0)
            normal = facing[i] / facing[i].Modulus();
        for (int c = 1; c <= 3; c++)
            mesh.normals.push_back(float(normal.Coord(c) * side));
    }
}
} // namespace

bool take_triangles(const TopoDS_Face &face, const TopTools_IndexedMapOfShape &edges, Patch &patch)
{
    TopLoc_Location location;
    Handle(Poly_Triangulation) triangles = BRep_Tool::Triangulation(face, location);
    if (triangles.IsNull() || !triangles->NbTriangles())
        return false;
    Mesh &mesh = patch.mesh;
    uint32_t first = mesh.points.size() / 3;
    for (int i = 1; i <= triangles->NbNodes(); i++) {
        gp_Pnt point = triangles->Node(i).Transformed(location);
        mesh.points.insert(mesh.points.end(), {point.X(), point.Y(), point.Z()});
    }
    bool reversed = (face.Orientation() == TopAbs_REVERSED) != location.Transformation().IsNegative();
    for (int t = 1; t <= triangles->NbTriangles(); t++)
        for (int c : {1, reversed ? 3 : 2, reversed ? 2 : 3})
            mesh.indices.push_back(first + triangles->Triangle(t)(c) - 1);
    add_normals(face, *triangles, first, reversed ? -1 : 1, mesh);

    std::map<int, int> uses;
    for (TopExp_Explorer each(face, TopAbs_EDGE); each.More(); each.Next())
        uses[edges.FindIndex(each.Current())]++;
    for (auto [number, count] : uses) {
        /* A seam has the face on both sides. */
        if (!number || count > 1 || BRep_Tool::Degenerated(TopoDS::Edge(edges(number))))
            continue;
        auto chain = BRep_Tool::PolygonOnTriangulation(TopoDS::Edge(edges(number)), triangles, location);
        for (int i = 1; !chain.IsNull() && i < chain->NbNodes(); i++)
            patch.edges.push_back({uint32_t(number), first + chain->Node(i) - 1, first + chain->Node(i + 1) - 1});
    }
    return true;
}

void weld(Body &body, double within)
{
    /* Cells are wide, and set off from round numbers, so that few points are near more than one. */
    auto cell_of = [&](double value) { return int64_t(floor(value / (within * 64) + 0.37)); };
    std::unordered_multimap<uint64_t, gp_XYZ> cells;
    auto key_of = [](uint64_t x, uint64_t y, uint64_t z) { return (x * 2654435761 + y) * 2654435761 + z; };
    auto first_near = [&](const gp_XYZ &point) {
        for (int64_t x = cell_of(point.X() - within); x <= cell_of(point.X() + within); x++)
            for (int64_t y = cell_of(point.Y() - within); y <= cell_of(point.Y() + within); y++)
                for (int64_t z = cell_of(point.Z() - within); z <= cell_of(point.Z() + within); z++)
                    for (auto [at, end] = cells.equal_range(key_of(x, y, z)); at != end; ++at)
                        if (at->second.IsEqual(point, within))
                            return at->second;
        cells.insert({key_of(cell_of(point.X()), cell_of(point.Y()), cell_of(point.Z())), point});
        return point;
    };
    for (Patch &patch : body.patches)
        for (size_t row = 0; row < patch.mesh.points.size() / 3; row++)
            if (gp_XYZ point = point_at(patch.mesh, row); point.Modulus() < within * 1e18)
                std::copy_n(first_near(point).GetData(), 3, &patch.mesh.points[row * 3]);
}

void turn_shells_outward(Body &body)
{
    struct Shell {
        gp_XYZ from;
        double volume;
    };
    std::map<int, Shell> shells;
    for (const Patch &patch : body.patches) {
        const Mesh &mesh = patch.mesh;
        if (patch.shell < 0 || mesh.indices.empty())
            continue;
        Shell &shell = shells.insert({patch.shell, {point_at(mesh, 0), 0}}).first->second;
        auto corner = [&](size_t i) { return point_at(mesh, mesh.indices[i]) - shell.from; };
        for (size_t i = 0; i < mesh.indices.size(); i += 3)
            shell.volume += corner(i).DotCross(corner(i + 1), corner(i + 2));
    }
    for (Patch &patch : body.patches) {
        if (shells[patch.shell].volume >= 0)
            continue;
        std::reverse(patch.mesh.indices.begin(), patch.mesh.indices.end());
        for (float &value : patch.mesh.normals)
            value = -value;
    }
}
