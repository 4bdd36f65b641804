#include "import/cad/module/step_file.h"

#include <algorithm>
#include <cstring>
#include <sstream>
#include <unordered_map>

#include <Interface_Check.hxx>
#include <Interface_ReportEntity.hxx>
#include <STEPConstruct_UnitContext.hxx>
#include <STEPControl_Controller.hxx>
#include <Standard_Version.hxx>
#include <StepAP214.hxx>
#include <StepAP214_Protocol.hxx>
#include <StepBasic_ProductDefinitionRelationship.hxx>
#include <StepFile_Read.hxx>
#include <StepGeom_GeomRepContextAndGlobUnitAssCtxAndGlobUncertaintyAssCtx.hxx>
#include <StepGeom_GeometricRepresentationContextAndGlobalUnitAssignedContext.hxx>
#include <StepRepr_GlobalUnitAssignedContext.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>
#include <StepRepr_RepresentationRelationship.hxx>
#include <StepShape_ContextDependentShapeRepresentation.hxx>
#include <StepShape_ShapeDefinitionRepresentation.hxx>
#include <StepShape_ShapeRepresentation.hxx>
#if OCC_VERSION_HEX >= 0x070800
#include <StepData_Factors.hxx>
#endif

namespace
{
const int MAX_NESTING = 100;

/* Open CASCADE 7.6 has no types for AP242's triangles, and 7.8 has. Under these names, both leave their parameters as
 * they are written, and take their representation for a plain one. */
void rename_tessellated(std::string &text)
{
    static const std::pair<std::string_view, std::string_view> names[] = {
        {"TESSELLATED_SHAPE_REPRESENTATION", "            SHAPE_REPRESENTATION"},
        {"TESSELLATED_SOLID", "TESSELLATED_SOLI_"},
        {"TESSELLATED_SHELL", "TESSELLATED_SHEL_"},
        {"TRIANGULATED_FACE", "TRIANGULATED_FAC_"},
        {"TRIANGULATED_SURFACE_SET", "TRIANGULATED_SURFACE_SE_"}};
    if (text.find("COORDINATES_LIST") == text.npos)
        return;
    for (auto [from, to] : names) {
        for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += from.size()) {
            size_t next = text.find_first_not_of(" \r\n", at + from.size());
            if (next != text.npos && text[next] == '(')
                text.replace(at, from.size(), to);
        }
    }
}

struct Reading : std::streambuf {
    explicit Reading(std::string &text)
    {
        setg(text.data(), text.data(), text.data() + text.size());
    }
};

int line_at(std::string_view text, size_t offset)
{
    return 1 + int(std::count(text.begin(), text.begin() + offset, '\n'));
}

/* Where `#number=` is, or npos. */
size_t definition_of(std::string_view text, int number)
{
    std::string name = "#" + std::to_string(number);
    size_t at = 0;
    for (; (at = text.find(name, at)) != text.npos; at++) {
        size_t next = text.find_first_not_of(" \t\r\n", at + name.size());
        if (next != text.npos && text[next] == '=')
            break;
    }
    return at;
}

/* Exporters leave out names and descriptions. An entity that Open CASCADE does not know is judged where it is used. */
bool is_harmless(const char *fault)
{
    for (const char *word : {"name)", "(description)", "(id)", "reference_designator)"})
        if (strstr(fault, word))
            return true;
    return false;
}
} // namespace

std::string text_of(const Handle(TCollection_HAsciiString) & text)
{
    std::string all = text.IsNull() ? "" : text->ToCString();
    all.erase(all.find_last_not_of(' ') + 1);
    return all.erase(0, all.find_first_not_of(' '));
}

std::string unknown_type(const Entity &entity)
{
    auto unknown = as<StepData_UndefinedEntity>(entity);
    return unknown ? unknown->StepType() : "";
}

StepFile::StepFile(Assembly &of, const cad_file &file)
    : assembly(of), path(file.path), text(file.text, file.size), first_key(Key(of.files.size()) << 32)
{
    size_t end = text.rfind("END-ISO-10303-21");
    if (end == text.npos)
        throw Refusal{CAD_DAMAGED, path, "it is cut short, before END-ISO-10303-21", line_at(text, text.size() - 1)};
    STEPControl_Controller::Init();
    model = new StepData_StepModel;
    model->SetLocalLengthUnit(1);
    std::string copy = std::string(text.substr(0, end)) + "END-ISO-10303-21;\n";
    rename_tessellated(copy);
    Reading reading(copy);
    std::istream stream(&reading);
    if (StepFile_Read("", &stream, model, StepAP214::Protocol()) != 0)
        throw Refusal{CAD_DAMAGED, path, "its syntax is not STEP's"};
    const Handle(Interface_Check) &faults = model->GlobalCheck();
    for (int i = 1; i <= faults->NbFails(); i++) {
        if (getenv("CADDEBUG"))
            fprintf(stderr, "global %s\n", faults->CFail(i));
        const char *place = strstr(faults->CFail(i), "Line ");
        int line = place ? atoi(place + strlen("Line ")) : 0;
        if (place && line >= line_at(text, std::min(text.find("ENDSEC"), text.size())))
            throw Refusal{CAD_DAMAGED, path, "its syntax is not STEP's", line};
    }
    graph = new Interface_HGraph(model, false);
    check_references();
}

/* A lost entity in the tree of products would take a part with it, unseen. */
void StepFile::check_references() const
{
    for (int i = 1; i <= model->NbEntities(); i++) {
        const Entity &entity = model->Value(i);
        if (!model->IsErrorEntity(i))
            continue;
        if (getenv("CADDEBUG"))
            fprintf(stderr, "fault %s %s\n", entity->DynamicType()->Name(), model->Check(i, true)->CFail(1));
        if (!as<StepShape_ShapeRepresentation>(entity) && !as<StepShape_ShapeDefinitionRepresentation>(entity) &&
            !as<StepRepr_RepresentationRelationship>(entity) && !as<StepRepr_ProductDefinitionShape>(entity) &&
            !as<StepShape_ContextDependentShapeRepresentation>(entity) &&
            !as<StepBasic_ProductDefinitionRelationship>(entity))
            continue;
        const Handle(Interface_Check) &faults = model->Check(i, true);
        for (int k = 1; k <= faults->NbFails(); k++)
            if (strstr(faults->CFail(k), "nresolved") || strstr(faults->CFail(k), "Count of Parameters"))
                check(entity);
    }
}

Key StepFile::key(const Entity &entity) const
{
    int number = entity.IsNull() ? 0 : model->Number(entity);
    return number ? first_key + number : 0;
}

void StepFile::damaged(const Entity &entity, const std::string &why) const
{
    int number = model->IdentLabel(entity);
    size_t at = definition_of(text, number);
    throw Refusal{CAD_DAMAGED, path, "#" + std::to_string(number) + " " + why, at == text.npos ? 0 : line_at(text, at)};
}

void StepFile::check(const Entity &entity) const
{
    int number = model->Number(entity);
    if (!number || !model->IsErrorEntity(number))
        return;
    const Handle(Interface_Check) &faults = model->Check(number, true);
    for (int i = 1; i <= faults->NbFails(); i++)
        if (strstr(faults->CFail(i), "nresolved"))
            damaged(entity, "refers to an entity that is not there");
    for (int i = 1; i <= faults->NbFails(); i++)
        if (!is_harmless(faults->CFail(i)))
            damaged(entity, std::string("cannot be read: ") + faults->CFail(i));
}

std::vector<Entity> StepFile::check_all(const Entity &entity) const
{
    std::vector<Entity> found;
    std::unordered_map<const void *, bool> finished;
    auto visit = [&](const Entity &one, int depth, auto &again) -> void {
        auto [at, added] = finished.insert({one.get(), false});
        if (!added && !at->second)
            damaged(one, "refers to itself");
        if (depth > MAX_NESTING)
            damaged(one, "is nested too deeply");
        if (!added)
            return;
        check(one);
        for (const Entity &next : used<Standard_Transient>(one))
            again(next, depth + 1, again);
        finished[one.get()] = true;
        found.push_back(one);
    };
    visit(entity, 0, visit);
    return found;
}

double StepFile::millimetres(const Handle(StepRepr_Representation) & representation) const
{
    Entity context = representation->ContextOfItems();
    auto units = as<StepRepr_GlobalUnitAssignedContext>(context);
    if (auto plain = as<StepGeom_GeometricRepresentationContextAndGlobalUnitAssignedContext>(context))
        units = plain->GlobalUnitAssignedContext();
    if (auto full = as<StepGeom_GeomRepContextAndGlobUnitAssCtxAndGlobUncertaintyAssCtx>(context))
        units = full->GlobalUnitAssignedContext();
    if (!units)
        return 1;
    for (int i = 1; i <= units->NbUnits(); i++) {
        if (!key(units->UnitsValue(i)))
            damaged(context, "refers to a unit that is not there");
        for (const Entity &part : used<Standard_Transient>(units->UnitsValue(i)))
            check(part);
    }
    STEPConstruct_UnitContext factors;
#if OCC_VERSION_HEX >= 0x070800
    factors.ComputeFactors(units, StepData_Factors());
#else
    factors.ComputeFactors(units);
#endif
    return factors.LengthFactor();
}
