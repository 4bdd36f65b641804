/* Where a STEP assembly puts its children. */
#include <StepBasic_ProductDefinition.hxx>
#include <StepBasic_ProductDefinitionRelationship.hxx>
#include <StepGeom_Axis2Placement3d.hxx>
#include <StepGeom_CartesianPoint.hxx>
#include <StepGeom_CartesianTransformationOperator3d.hxx>
#include <StepGeom_Direction.hxx>
#include <StepRepr_ItemDefinedTransformation.hxx>
#include <StepRepr_MappedItem.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>
#include <StepRepr_RepresentationMap.hxx>
#include <StepRepr_RepresentationRelationshipWithTransformation.hxx>
#include <StepShape_ContextDependentShapeRepresentation.hxx>

#include "import/cad/module/step_file.h"

namespace
{
using Vector = NCollection_Vec3<double>;
using Representation = Handle(StepRepr_Representation);

Vector direction_or(const Handle(StepGeom_Direction) & given, const Vector &otherwise)
{
    Vector vector;
    for (int c = 0; given && c < std::min(3, given->NbDirectionRatios()); c++)
        vector[c] = given->DirectionRatiosValue(c + 1);
    return vector.Modulus() > 0 ? vector.Normalized() : otherwise;
}

/* The axes that ISO 10303-42 derives. A `y` that opposes the other two mirrors them. */
Matrix frame(const Handle(StepGeom_CartesianPoint) & origin, const Handle(StepGeom_Direction) & x_hint,
             const Handle(StepGeom_Direction) & y_hint, const Vector &z, double scale, double unit)
{
    Vector x;
    for (const Vector &hint : {direction_or(x_hint, Vector::DX()), Vector::DX(), Vector::DY()})
        if (x.Modulus() < 1e-9)
            x = hint - z * hint.Dot(z);
    x.Normalize();
    Vector y = Vector::Cross(z, x), at;
    y *= direction_or(y_hint, y).Dot(y) < 0 ? -1 : 1;
    for (int c = 0; c < std::min(3, origin->NbCoordinates()); c++)
        at[c] = origin->CoordinatesValue(c + 1) * unit;
    Matrix matrix;
    matrix.SetColumn(0, x * scale);
    matrix.SetColumn(1, y * scale);
    matrix.SetColumn(2, z * scale);
    matrix.SetColumn(3, at);
    return matrix;
}

Matrix frame_of(const StepFile &file, const Entity &item, const Representation &representation)
{
    file.check_all(item);
    double unit = file.millimetres(representation);
    if (auto axes = as<StepGeom_Axis2Placement3d>(item))
        return frame(axes->Location(), axes->RefDirection(), {}, direction_or(axes->Axis(), Vector::DZ()), 1, unit);
    auto change = as<StepGeom_CartesianTransformationOperator3d>(item);
    double scale = change && change->HasScale() ? change->Scale() : 1;
    if (!change || !(scale > 1e-12 && scale < 1e12))
        file.damaged(item, "is no placement");
    Vector across = Vector::Cross(direction_or(change->Axis1(), {}), direction_or(change->Axis2(), {}));
    Vector z =
        direction_or(change->Axis3(), fabs(across.z()) < across.Modulus() * 0.999 ? across.Normalized() : Vector::DZ());
    return frame(change->LocalOrigin(), change->Axis1(), change->Axis2(), z, scale, unit);
}

/* Some exporters put the parent first. */
bool is_reversed(const StepFile &file, const Entity &link, const Handle(StepRepr_RepresentationRelationship) & relation)
{
    for (const auto &shape : file.used<StepRepr_ProductDefinitionShape>(link))
        for (const auto &usage : file.used<StepBasic_ProductDefinitionRelationship>(shape))
            return file.owner_of(relation->Rep1()) == usage->RelatingProductDefinition() &&
                   file.owner_of(relation->Rep2()) == usage->RelatedProductDefinition();
    return false;
}

/* From the coordinates of the relationship's first representation to those of its second. */
Matrix relate(const StepFile &file, const Handle(StepRepr_RepresentationRelationshipWithTransformation) & relation)
{
    Representation first = relation->Rep1(), second = relation->Rep2();
    Entity change = relation->TransformationOperator().Value();
    auto pair = as<StepRepr_ItemDefinedTransformation>(change);
    if (!change)
        file.damaged(relation, "has no transformation");
    if (!pair)
        return frame_of(file, change, second);
    file.check(pair);
    Entity from = pair->TransformItem1(), to = pair->TransformItem2();
    /* Some exporters write them the other way round. */
    if (!(file.holds(first, from) && file.holds(second, to)) && file.holds(first, to) && file.holds(second, from))
        std::swap(from, to);
    return frame_of(file, to, second) * frame_of(file, from, first).Inverted();
}
} // namespace

Matrix step_placement(const StepFile &file, const Entity &usage, const Representation &parent)
{
    if (auto item = as<StepRepr_MappedItem>(usage)) {
        Handle(StepRepr_RepresentationMap) map = item->MappingSource();
        return frame_of(file, item->MappingTarget(), parent) *
               frame_of(file, map->MappingOrigin(), map->MappedRepresentation()).Inverted();
    }
    auto link = as<StepShape_ContextDependentShapeRepresentation>(usage);
    file.check(link);
    file.check(link->RepresentationRelation());
    auto relation = as<StepRepr_RepresentationRelationshipWithTransformation>(link->RepresentationRelation());
    if (!relation)
        return {};
    Matrix matrix = relate(file, relation);
    return is_reversed(file, link, relation) ? matrix.Inverted() : matrix;
}
