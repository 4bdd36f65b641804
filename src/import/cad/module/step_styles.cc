/* A STEP file's colours, and what it hides. */
#include <set>

#include <Quantity_Color.hxx>
#include <StepRepr_MappedItem.hxx>
#include <StepRepr_NextAssemblyUsageOccurrence.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>
#include <StepRepr_RepresentationRelationship.hxx>
#include <StepRepr_SpecifiedHigherUsageOccurrence.hxx>
#include <StepShape_ContextDependentShapeRepresentation.hxx>
#include <StepShape_Face.hxx>
#include <StepShape_ManifoldSolidBrep.hxx>
#include <StepShape_ShapeDefinitionRepresentation.hxx>
#include <StepShape_ShellBasedSurfaceModel.hxx>
#include <StepVisual_Colour.hxx>
#include <StepVisual_ColourRgb.hxx>
#include <StepVisual_ContextDependentInvisibility.hxx>
#include <StepVisual_ContextDependentOverRidingStyledItem.hxx>
#include <StepVisual_CurveStyle.hxx>
#include <StepVisual_FillAreaStyle.hxx>
#include <StepVisual_FillAreaStyleColour.hxx>
#include <StepVisual_PresentationLayerAssignment.hxx>
#include <StepVisual_PresentationStyleByContext.hxx>
#include <StepVisual_SurfaceSideStyle.hxx>
#include <StepVisual_SurfaceStyleFillArea.hxx>
#include <StepVisual_SurfaceStyleRendering.hxx>
#include <StepVisual_SurfaceStyleTransparent.hxx>
#include <StepVisual_SurfaceStyleUsage.hxx>

#include "import/cad/module/step_file.h"

/* In 7.8, it lacks an include of its own. */
#include <STEPConstruct_Styles.hxx>

namespace
{
/* The first colour that an entity refers to. Files' colours are sRGB. */
Colour colour_in(const StepFile &file, const Entity &user)
{
    for (const auto &colour : file.used<StepVisual_Colour>(user)) {
        file.check(colour);
        if (auto rgb = as<StepVisual_ColourRgb>(colour); rgb && std::min({rgb->Red(), rgb->Green(), rgb->Blue()}) < 0)
            continue;
        if (Quantity_Color linear; STEPConstruct_Styles::DecodeColor(colour, linear))
            return {{float(linear.Red()), float(linear.Green()), float(linear.Blue()), 1}};
    }
    return {};
}

Colour colour_of_side(const StepFile &file, const Entity &side)
{
    Colour colour;
    for (const auto &fill : file.used<StepVisual_SurfaceStyleFillArea>(side))
        for (const auto &area : file.used<StepVisual_FillAreaStyle>(fill))
            for (const auto &paint : file.used<StepVisual_FillAreaStyleColour>(area))
                colour = colour_in(file, paint);
    for (const auto &rendering : file.used<StepVisual_SurfaceStyleRendering>(side)) {
        colour = colour ? colour : colour_in(file, rendering);
        for (const auto &clear : file.used<StepVisual_SurfaceStyleTransparent>(rendering))
            if (colour)
                (*colour)[3] = float(1 - std::clamp(clear->Transparency(), 0.0, 1.0));
    }
    return colour;
}

/* A curve's colour counts only for curves: on a solid, it is that of the edges. */
Colour colour_of(const StepFile &file, const Entity &assignment, bool has_faces)
{
    Colour colour;
    for (const auto &usage : file.used<StepVisual_SurfaceStyleUsage>(assignment))
        for (const auto &side : file.used<StepVisual_SurfaceSideStyle>(usage))
            if (Colour found = colour_of_side(file, side); found && (!colour || usage->Side() != StepVisual_ssNegative))
                colour = found;
    for (const auto &curve : file.used<StepVisual_CurveStyle>(assignment))
        if (!colour && !has_faces)
            colour = colour_in(file, curve);
    return colour;
}

void add_usages(const StepFile &file, const Entity &relation, std::vector<Key> &instances, int depth = 0)
{
    if (as<StepRepr_NextAssemblyUsageOccurrence>(relation))
        instances.push_back(file.key(relation));
    else if (depth < CAD_MAX_DEPTH && as<StepRepr_SpecifiedHigherUsageOccurrence>(relation)) {
        auto higher = as<StepRepr_SpecifiedHigherUsageOccurrence>(relation);
        add_usages(file, higher->UpperUsage(), instances, depth + 1);
        add_usages(file, as<StepRepr_NextAssemblyUsageOccurrence>(higher->NextUsage()), instances);
    }
}

/* Adds the instances that a style's context stands for, if any. */
void add_context(const StepFile &file, const Entity &context, std::vector<Key> &instances)
{
    std::vector<Entity> links;
    if (as<StepRepr_MappedItem>(context))
        instances.push_back(file.key(context));
    for (const auto &link : file.users<StepShape_ContextDependentShapeRepresentation>(context))
        links.push_back(link);
    for (const auto &link : file.users<StepShape_ShapeDefinitionRepresentation>(context))
        links.push_back(link);
    for (const Entity &link : links)
        for (const auto &shape : file.used<StepRepr_ProductDefinitionShape>(link))
            for (const auto &usage : file.used<StepRepr_AssemblyComponentUsage>(shape))
                add_usages(file, usage, instances);
    add_usages(file, context, instances);
}

/* Invisibility that holds in only one saved view is passed over. So is a hidden layer, for what is on a shown one too.
 */
std::set<Key> find_hidden(const StepFile &file)
{
    std::set<Key> hidden, on_hidden_layers;
    for (const auto &invisibility : file.all<StepVisual_Invisibility>())
        if (!as<StepVisual_ContextDependentInvisibility>(invisibility))
            for (const Entity &item : file.used<Standard_Transient>(invisibility))
                hidden.insert(file.key(item));
    if (hidden.empty())
        return hidden;
    for (bool shown : {false, true})
        for (const auto &layer : file.all<StepVisual_PresentationLayerAssignment>())
            if (shown != bool(hidden.count(file.key(layer))))
                for (const Entity &item : file.used<Standard_Transient>(layer))
                    shown ? void(on_hidden_layers.erase(file.key(item)))
                          : void(on_hidden_layers.insert(file.key(item)));
    hidden.merge(on_hidden_layers);
    return hidden;
}

bool has_faces(const Entity &item)
{
    return as<StepShape_ManifoldSolidBrep>(item) || as<StepShape_ShellBasedSurfaceModel>(item) ||
           as<StepShape_Face>(item) || step_is_tessellated(item);
}
} // namespace

StepStyles::StepStyles(const StepFile &of) : file(of)
{
    std::set<Key> hidden = find_hidden(file);
    for (Key key : hidden)
        styles[key].hidden = true;
    auto items = file.all<StepVisual_StyledItem>();
    std::stable_partition(items.begin(), items.end(),
                          [](const Entity &one) { return !as<StepVisual_OverRidingStyledItem>(one); });
    for (const auto &styled : items) {
        Entity item = styled->ItemAP242().Value();
        std::vector<Key> context;
        bool has_context = !as<StepVisual_ContextDependentOverRidingStyledItem>(styled).IsNull();
        /* Open CASCADE drops an item or a context of a type that it does not expect. */
        for (const Entity &one : !item || has_context ? file.written_in(styled) : std::vector<Entity>()) {
            item = !item && step_is_tessellated(one) ? one : item;
            if (one != item && has_context)
                add_context(file, one, context);
        }
        for (const auto &assignment : file.used<StepVisual_PresentationStyleAssignment>(styled)) {
            bool is_whole = as<StepRepr_Representation>(item) || as<StepRepr_MappedItem>(item);
            Override over = {
                context,
                has_faces(item) ? file.key(item) : 0,
                {colour_of(file, assignment, has_faces(item) || is_whole), bool(hidden.count(file.key(styled)))}};
            if (as<StepVisual_PresentationStyleByContext>(assignment))
                for (const Entity &one : file.used<Standard_Transient>(assignment))
                    add_context(file, one, over.instances);
            for (Key instance : over.instances)
                file.assembly.overrides.insert({instance, over});
            if (over.instances.empty() && item) {
                Style &style = styles[file.key(item)];
                style = {over.style.colour ? over.style.colour : style.colour, over.style.hidden || style.hidden};
            }
        }
    }
}

Style StepStyles::of(const Entity &entity) const
{
    auto found = styles.find(file.key(entity));
    return found == styles.end() ? Style{} : found->second;
}
