/* A STEP file's solids, shells, faces and curves, which Open CASCADE builds and heals. */
#include <algorithm>
#include <set>

#include <STEPControl_Controller.hxx>
#include <StepGeom_Axis2Placement3d.hxx>
#include <StepGeom_CartesianPoint.hxx>
#include <StepGeom_Curve.hxx>
#include <StepGeom_Direction.hxx>
#include <StepGeom_Line.hxx>
#include <StepGeom_SphericalSurface.hxx>
#include <StepGeom_Surface.hxx>
#include <StepRepr_HArray1OfRepresentationItem.hxx>
#include <StepShape_ConnectedFaceSet.hxx>
#include <StepShape_EdgeBasedWireframeModel.hxx>
#include <StepShape_FaceBasedSurfaceModel.hxx>
#include <StepShape_FaceBound.hxx>
#include <StepShape_FaceSurface.hxx>
#include <StepShape_FacetedBrep.hxx>
#include <StepShape_GeometricSet.hxx>
#include <StepShape_HArray1OfGeometricSetSelect.hxx>
#include <StepShape_Loop.hxx>
#include <StepShape_ShapeRepresentation.hxx>
#include <StepShape_ShellBasedSurfaceModel.hxx>
#include <TopExp.hxx>
#include <TopExp_Explorer.hxx>
#include <TransferBRep.hxx>
#include <Transfer_ActorOfTransientProcess.hxx>
#include <Transfer_TransientProcess.hxx>

#include "import/cad/module/step_file.h"

namespace
{
/* Open CASCADE builds a curve only as a member of a set. */
Handle(StepRepr_RepresentationItem) set_of(const Entity &curve)
{
    Handle(StepShape_HArray1OfGeometricSetSelect) elements = new StepShape_HArray1OfGeometricSetSelect(1, 1);
    elements->ChangeFirst().SetValue(curve);
    Handle(StepShape_GeometricSet) set = new StepShape_GeometricSet;
    set->Init(new TCollection_HAsciiString, elements);
    return set;
}

/* It goes in a representation of its own, which gives it the units of the one that it is in. */
TopoDS_Shape build(const StepFile &file, const Handle(StepRepr_RepresentationItem) & item,
                   const Handle(StepRepr_Representation) & representation,
                   const Handle(Transfer_TransientProcess) & process)
{
    Handle(StepRepr_HArray1OfRepresentationItem) items = new StepRepr_HArray1OfRepresentationItem(1, 1, item);
    Handle(StepShape_ShapeRepresentation) alone = new StepShape_ShapeRepresentation;
    alone->Init(representation->Name(), items, as<StepRepr_RepresentationContext>(representation->ContextOfItems()));
    file.millimetres(representation);
    static const Handle(STEPControl_Controller) controller = new STEPControl_Controller;
    Handle(Transfer_ActorOfTransientProcess) actor = controller->ActorRead(file.model);
    process->SetGraph(file.graph);
    process->SetActor(actor);
    return TransferBRep::ShapeResult(actor->Transfer(alone, process));
}

/* Where a loop passes through a sphere's poles, Open CASCADE may fill its other side. That face then looks the wrong
 * way, and is turned to suit its neighbours. */
std::vector<Handle(StepGeom_SphericalSurface)> misfilled_spheres(const std::vector<Entity> &within,
                                                                 const TopoDS_Shape &shape,
                                                                 const Handle(Transfer_TransientProcess) & process)
{
    TopTools_IndexedMapOfShape faces;
    TopExp::MapShapes(shape, TopAbs_FACE, faces);
    std::vector<Handle(StepGeom_SphericalSurface)> spheres[2];
    size_t counts[2] = {};
    for (const Entity &one : within) {
        auto face = as<StepShape_FaceSurface>(one);
        TopoDS_Shape made = face ? TransferBRep::ShapeResult(process, face) : TopoDS_Shape();
        int index = made.IsNull() ? 0 : faces.FindIndex(made);
        if (!index)
            continue;
        bool turned = (faces(index).Orientation() == TopAbs_REVERSED) == face->SameSense();
        if (auto sphere = as<StepGeom_SphericalSurface>(face->FaceGeometry()))
            spheres[turned].push_back(sphere);
        else
            counts[turned]++;
    }
    return spheres[counts[1] <= counts[0]]; /* a whole solid may have been turned */
}

/* To where no loop is likely to pass. */
void move_poles(const Handle(StepGeom_SphericalSurface) & sphere)
{
    Handle(TColStd_HArray1OfReal) ratios = new TColStd_HArray1OfReal(1, 3);
    ratios->SetValue(1, 0.457);
    ratios->SetValue(2, 0.613);
    ratios->SetValue(3, 0.644);
    Handle(StepGeom_Direction) axis = new StepGeom_Direction;
    axis->Init(sphere->Name(), ratios);
    Handle(StepGeom_Axis2Placement3d) position = new StepGeom_Axis2Placement3d;
    position->Init(sphere->Name(), sphere->Position()->Location(), true, axis, false, nullptr);
    sphere->SetPosition(position);
}

/* Open CASCADE drops a loop that it cannot build, and the face is then drawn without that hole. */
bool lacks_loop(const StepFile &file, const Entity &face, const Handle(Transfer_TransientProcess) & process)
{
    for (const auto &bound : file.used<StepShape_FaceBound>(face))
        for (const Entity &one : {Entity(bound), Entity(bound->Bound())})
            if (has_failed(*process, one))
                return true;
    return false;
}

bool is_unread_shape(const Entity &item)
{
    std::string type = as<StepData_UndefinedEntity>(item) ? unknown_type(item) : item->DynamicType()->Name();
    for (const char *word :
         {"SOLID", "BREP", "SHELL", "SURFACE", "FACE", "WIRE", "Solid", "TessellatedWire", "Boolean"})
        if (type.find(word) != type.npos)
            return true;
    return false;
}
} // namespace

bool step_add_exact(const StepFile &file, const StepStyles &styles, const Entity &item,
                    const Handle(StepRepr_Representation) & representation, Bodies &bodies)
{
    bool is_curve = as<StepGeom_Curve>(item) && !as<StepGeom_Line>(item),
         is_set = !as<StepShape_GeometricSet>(item).IsNull();
    bool is_wire = is_curve || is_set || as<StepShape_EdgeBasedWireframeModel>(item);
    if (!is_wire && !as<StepShape_ManifoldSolidBrep>(item) && !as<StepShape_ShellBasedSurfaceModel>(item) &&
        !as<StepShape_FaceBasedSurfaceModel>(item) && !as<StepShape_FaceSurface>(item)) {
        bool unread = is_unread_shape(item) && !as<StepGeom_Surface>(item);
        if (unread && !file.assembly.hides(styles.of(item).hidden))
            file.assembly.left_out(file.path, "#" + std::to_string(file.model->IdentLabel(item)) +
                                                  ", a kind of shape that Open CASCADE does not build");
        return unread;
    }
    Label whole = {file.key(item), styles.of(item)};
    if (file.assembly.hides(whole.style.hidden))
        return true;
    std::vector<Entity> within = file.check_all(item), members = file.used<Standard_Transient>(item);
    std::set<Entity> in_set(members.begin(), is_set ? members.end() : members.begin());
    Handle(Transfer_TransientProcess) process = new Transfer_TransientProcess(int(within.size()));
    auto typed = as<StepRepr_RepresentationItem>(item);
    TopoDS_Shape shape = build(file, is_curve ? set_of(item) : typed, representation, process);
    auto spheres = misfilled_spheres(within, shape, process);
    if (!spheres.empty()) {
        std::for_each(spheres.begin(), spheres.end(), move_poles);
        process = new Transfer_TransientProcess(int(within.size()));
        shape = build(file, typed, representation, process);
        spheres = misfilled_spheres(within, shape, process);
    }

    Labels labels;
    size_t lost = spheres.size();
    for (auto one = within.rbegin(); one != within.rend(); ++one) {
        bool is_face = !as<StepShape_FaceSurface>(*one).IsNull();
        bool is_member = in_set.count(*one) && (as<StepGeom_Curve>(*one) || as<StepGeom_Surface>(*one));
        if (!is_face && !is_member && !as<StepShape_ConnectedFaceSet>(*one))
            continue;
        TopoDS_Shape made = TransferBRep::ShapeResult(process, *one);
        Style style = styles.of(*one);
        if (!made.IsNull())
            labels.add(made, {file.key(*one), style});
        if (!style.hidden)
            lost +=
                is_face ? made.IsNull() || lacks_loop(file, *one, process) : is_member && has_failed(*process, *one);
    }
    lost = std::max<size_t>(lost, shape.IsNull() && !is_wire);
    bodies.add(shape, text_of(typed->Name()) == "NONE" ? "" : text_of(typed->Name()), whole, labels, lost,
               is_wire                           ? Body::CURVES
               : as<StepShape_FacetedBrep>(item) ? Body::FACETED
                                                 : Body::EXACT);
    return lost || (!shape.IsNull() && TopExp_Explorer(shape, TopAbs_EDGE).More());
}
