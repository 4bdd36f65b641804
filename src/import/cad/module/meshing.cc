#include "import/cad/module/meshing.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include <BRepAdaptor_Curve.hxx>
#include <BRepBuilderAPI_Copy.hxx>
#include <BRepGProp.hxx>
#include <BRepMesh_Context.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRepMesh_MeshAlgoFactory.hxx>
#include <BRepTools.hxx>
#include <BRep_Builder.hxx>
#include <GCPnts_TangentialDeflection.hxx>
#include <GProp_GProps.hxx>
#include <IMeshData_Edge.hxx>
#include <IMeshData_Face.hxx>
#include <IMeshData_Model.hxx>
#include <IMeshData_PCurve.hxx>
#include <IMeshData_Wire.hxx>
#include <IMeshTools_MeshAlgo.hxx>
#include <ShapeFix_Shape.hxx>
#include <TopExp.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Compound.hxx>

#include "import/cad/module/triangles.h"

namespace
{
/* In radians. Open CASCADE halves it along edges, so a small circle has 26 sides. */
const double ANGLE = 0.5;

/* Inside a free-form face, the error may be this many times as large. Those take most of the time. */
const double FREE_FORM = 2;

/* The share of a face's area, in its own parameters, by which its triangles may miss it. */
const double MOST_MISSED = 1e-2;

double area_within_wires(const IMeshData::IFaceHandle &face)
{
    double largest = 0, all = 0;
    for (int w = 0; w < face->WiresNb(); w++) {
        const IMeshData::IWireHandle &wire = face->GetWire(w);
        std::vector<gp_XY> loop;
        for (int e = 0; e < wire->EdgesNb(); e++) {
            const auto &curve = wire->GetEdge(e)->GetPCurve(face.get(), wire->GetEdgeOrientation(e));
            for (int i = 0, count = curve->ParametersNb(); i < count; i++)
                loop.push_back(curve->GetPoint(curve->IsForward() ? i : count - 1 - i).XY());
        }
        double area = 0;
        for (size_t i = 2; i < loop.size(); i++)
            area += (loop[i - 1] - loop[0]) ^ (loop[i] - loop[0]);
        largest = std::max(largest, fabs(area));
        all += fabs(area);
    }
    return largest - (all - largest);
}

/* The share of a face that the triangles leave out, or cover though they should not. */
double area_missed(const Handle(Poly_Triangulation) & triangles, double wanted)
{
    if (triangles.IsNull() || !triangles->NbTriangles())
        return INFINITY;
    double area = 0;
    for (int t = 1; t <= triangles->NbTriangles(); t++) {
        const Poly_Triangle &corners = triangles->Triangle(t);
        gp_XY first = triangles->UVNode(corners(1)).XY();
        area += fabs((triangles->UVNode(corners(2)).XY() - first) ^ (triangles->UVNode(corners(3)).XY() - first));
    }
    return fabs(area - wanted) / std::max(area, fabs(wanted));
}

/* Open CASCADE adds points along a cone's seam, and may give each side of the seam those of the other. */
void untangle_seams(const IMeshData::IFaceHandle &face)
{
    for (int w = 0; face->GetSurface()->GetType() == GeomAbs_Cone && w < face->WiresNb(); w++) {
        for (int e = 0; e < face->GetWire(w)->EdgesNb(); e++) {
            const auto &edge = face->GetWire(w)->GetEdge(e);
            const auto &one = edge->GetPCurve(face.get(), TopAbs_FORWARD),
                       &other = edge->GetPCurve(face.get(), TopAbs_REVERSED);
            for (int i = 1; one != other && i + 1 < std::min(one->ParametersNb(), other->ParametersNb()); i++)
                if (one->GetPoint(i).Distance(one->GetPoint(i - 1)) > other->GetPoint(i).Distance(one->GetPoint(i - 1)))
                    std::swap(one->GetPoint(i), other->GetPoint(i));
        }
    }
}

/* The stage that fills faces once their edges are cut. Unlike Open CASCADE's own, it runs on the host's threads, and
 * checks each result. Its other algorithm, Delabella, is faster, but crashes on some sound faces. */
class FaceFiller : public IMeshTools_ModelAlgo
{
  public:
    explicit FaceFiller(const cad_host &to) : host(to)
    {
    }

  private:
    const cad_host &host;

    static void fill(const IMeshData::IFaceHandle &face, const IMeshTools_Parameters &how)
    {
        if (face->IsSet(IMeshData_Failure) || face->IsSet(IMeshData_Reused))
            return;
        try {
            untangle_seams(face);
            GeomAbs_SurfaceType type = face->GetSurface()->GetType();
            if (type >= GeomAbs_BezierSurface)
                face->SetDeflection(face->GetDeflection() * FREE_FORM);
            BRepMesh_MeshAlgoFactory().GetAlgo(type, how)->Perform(face, how, Message_ProgressRange());
        } catch (const Standard_Failure &) {
            face->SetStatus(IMeshData_Failure);
        }
        TopLoc_Location location;
        if (face->IsSet(IMeshData_Failure) ||
            area_missed(BRep_Tool::Triangulation(face->GetFace(), location), area_within_wires(face)) > MOST_MISSED) {
            BRep_Builder().UpdateFace(face->GetFace(), Handle(Poly_Triangulation)());
            face->SetStatus(IMeshData_Failure);
        }
    }

    bool performInternal(const Handle(IMeshData_Model) & model, const IMeshTools_Parameters &how,
                         const Message_ProgressRange &) override
    {
        for_each_index(host, model->FacesNb(), [&](size_t i) { fill(model->GetFace(int(i)), how); });
        return true;
    }
};

/* Faces that have triangles keep them, and their edges keep their points. */
void triangulate(const TopoDS_Shape &shape, double deflection, double angle, const cad_host &host)
try {
    Handle(BRepMesh_Context) context = new BRepMesh_Context(IMeshTools_MeshAlgoType_Watson);
    context->SetFaceDiscret(new FaceFiller(host));
    BRepMesh_IncrementalMesh mesher;
    mesher.SetShape(shape);
    mesher.ChangeParameters().Deflection = deflection;
    mesher.ChangeParameters().Angle = angle;
    mesher.Perform(context);
} catch (const Standard_Failure &) {
    /* The faces have no triangles, which the caller sees. */
}

/* A face narrower than the mesh's own error cannot be missed. */
bool is_sliver(const TopoDS_Shape &face, double deflection)
try {
    GProp_GProps area, border;
    BRepGProp::SurfaceProperties(face, area);
    BRepGProp::LinearProperties(face, border);
    return fabs(area.Mass()) < border.Mass() * deflection / 8;
} catch (const Standard_Failure &) {
    return false;
}

TopoDS_Compound compound_of(const std::vector<Patch> &patches, const std::vector<size_t> &chosen)
{
    TopoDS_Compound compound;
    BRep_Builder builder;
    builder.MakeCompound(compound);
    for (size_t i : chosen)
        builder.Add(compound, patches[i].shape);
    return compound;
}

/* Meshes some faces more finely, and takes the triangles from those beside them, which must follow their new edges. */
void refine(const std::vector<Patch> &patches, const std::vector<size_t> &chosen, double deflection,
            const cad_host &host)
{
    TopoDS_Compound faces = compound_of(patches, chosen);
    TopTools_IndexedMapOfShape edges;
    TopExp::MapShapes(faces, TopAbs_EDGE, edges);
    for (const Patch &patch : patches) {
        TopExp_Explorer edge(patch.shape, TopAbs_EDGE);
        while (edge.More() && !edges.Contains(edge.Current()))
            edge.Next();
        if (edge.More())
            BRepTools::Clean(patch.shape);
    }
    triangulate(faces, deflection / 3, ANGLE / 2, host);
}

/* Meshes all faces together. Gives those that have no triangles. */
std::vector<size_t> mesh_faces(std::vector<Patch> &patches, const TopoDS_Compound &all, double deflection,
                               const cad_host &host)
{
    triangulate(all, deflection, ANGLE, host);
    TopTools_IndexedMapOfShape edges;
    TopExp::MapShapes(all, TopAbs_EDGE, edges);
    for_each_index(host, patches.size(), [&](size_t i) {
        patches[i].mesh = {};
        patches[i].edges.clear();
        take_triangles(TopoDS::Face(patches[i].shape), edges, patches[i]);
    });
    std::vector<size_t> failed;
    for (size_t i = 0; i < patches.size(); i++)
        if (patches[i].mesh.indices.empty() && !is_sliver(patches[i].shape, deflection))
            failed.push_back(i);
    return failed;
}

/* The last resort, since its border may no longer meet its neighbours'. They draw its edges. */
bool mend_and_mesh(Patch &patch, double deflection, const cad_host &host)
try {
    ShapeFix_Shape fix(BRepBuilderAPI_Copy(patch.shape).Shape());
    fix.SetPrecision(deflection / 8);
    fix.SetMaxTolerance(deflection * 8);
    fix.Perform();
    triangulate(fix.Shape(), deflection, ANGLE, host);
    bool whole = true;
    for (TopExp_Explorer face(fix.Shape(), TopAbs_FACE); face.More(); face.Next())
        whole &= take_triangles(TopoDS::Face(face.Current()), {}, patch) || is_sliver(face.Current(), deflection);
    return whole && !patch.mesh.indices.empty();
} catch (const Standard_Failure &) {
    return false;
}

void mesh_solid(Body &body, double deflection, const cad_host &host)
{
    std::vector<size_t> every(body.patches.size());
    std::iota(every.begin(), every.end(), 0);
    TopoDS_Compound all = compound_of(body.patches, every);
    std::vector<size_t> failed = mesh_faces(body.patches, all, deflection, host);
    /* Most often, the chords of two edges cross where the edges nearly touch. */
    if (!failed.empty()) {
        std::vector<Patch> finer = body.patches;
        refine(finer, failed, deflection, host);
        std::vector<size_t> still = mesh_faces(finer, all, deflection, host);
        if (still.size() < failed.size()) {
            body.patches = std::move(finer);
            failed = still;
        }
    }
    BRepTools::Clean(all);
    for (size_t i : failed)
        body.lost += !mend_and_mesh(body.patches[i], deflection, host);
    weld(body, deflection / 1024);
    turn_shells_outward(body);
}

bool mesh_curve(Patch &patch, double deflection)
try {
    GCPnts_TangentialDeflection cut(BRepAdaptor_Curve(TopoDS::Edge(patch.shape)), ANGLE / 2, deflection);
    for (int i = 0; i < cut.NbPoints(); i++) {
        gp_Pnt point = cut.Value(i + 1);
        patch.mesh.points.insert(patch.mesh.points.end(), {point.X(), point.Y(), point.Z()});
        if (i)
            patch.mesh.indices.insert(patch.mesh.indices.end(), {uint32_t(i - 1), uint32_t(i)});
    }
    return cut.NbPoints() > 1;
} catch (const Standard_Failure &) {
    return false;
}
} // namespace

void mesh_body(Body &body, double deflection, const cad_host &host)
{
    if (body.kind == Body::CURVES)
        for (Patch &patch : body.patches)
            body.lost += !mesh_curve(patch, deflection);
    else if (body.kind != Body::TESSELLATED && !body.patches.empty())
        mesh_solid(body, deflection, host);
}

void for_each_index(const cad_host &host, size_t count, const std::function<void(size_t)> &run)
{
    struct Loop {
        const std::function<void(size_t)> &run;
        std::mutex lock;
        std::exception_ptr thrown;
    } loop{run, {}, {}};
    auto round = [](void *user, size_t index) {
        Loop &shared = *static_cast<Loop *>(user);
        try {
            shared.run(index);
        } catch (...) {
            std::lock_guard<std::mutex> turn(shared.lock);
            shared.thrown = std::current_exception();
        }
    };
    host.parallel_for(count, host.threads, round, &loop);
    if (loop.thrown)
        std::rethrow_exception(loop.thrown);
}
