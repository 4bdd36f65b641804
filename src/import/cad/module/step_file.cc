#include "import/cad/module/step_file.h"

#include <algorithm>
#include <cstring>
#include <istream>
#include <unordered_map>

#include <Interface_Check.hxx>
#include <Interface_ReportEntity.hxx>
#include <STEPConstruct_UnitContext.hxx>
#include <STEPControl_Controller.hxx>
#include <Standard_Version.hxx>
#include <StepAP214.hxx>
#include <StepAP214_AppliedDocumentReference.hxx>
#include <StepAP214_Protocol.hxx>
#include <StepBasic_ProductDefinition.hxx>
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

/* Exporters leave out names and descriptions. */
bool is_harmless(const char *fault)
{
    for (const char *word : {"name)", "(description)", "(id)", "reference_designator)"})
        if (strstr(fault, word))
            return true;
    return false;
}

bool has_fault(const Handle(Interface_Check) & faults, const char *words)
{
    for (int i = 1; i <= faults->NbFails(); i++)
        if (strstr(faults->CFail(i), words))
            return true;

    return false;
}

bool is_structure(const Entity &entity)
{
    return as<StepShape_ShapeRepresentation>(entity) || as<StepShape_ShapeDefinitionRepresentation>(entity) ||
           as<StepRepr_RepresentationRelationship>(entity) || as<StepRepr_ProductDefinitionShape>(entity) ||
           as<StepShape_ContextDependentShapeRepresentation>(entity) ||
           as<StepBasic_ProductDefinitionRelationship>(entity) || as<StepAP214_AppliedDocumentReference>(entity);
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
        const char *place = strstr(faults->CFail(i), "Line ");
        int line = place ? atoi(place + strlen("Line ")) - 1 : 0; /* it counts from 2 */
        if (place && line >= line_at(text, std::min(text.find("ENDSEC"), text.size())))
            throw Refusal{CAD_DAMAGED, path, "its syntax is not STEP's", line};
    }
    graph = new Interface_HGraph(model, false);
    check_references();
}

/* A lost entity in the tree of products would take a part with it, unseen, and one in a style a colour. */
void StepFile::check_references()
{
    bool any = has_fault(model->GlobalCheck(), "Unresolved");
    for (int i = 1; i <= model->NbEntities(); i++) {
        const Entity &entity = model->Value(i);
        std::vector<Entity> written = any ? written_in(entity) : std::vector<Entity>();
        bool dangles = std::count(written.begin(), written.end(), Entity());
        if (dangles)
            dangling.insert(key(entity));
        if ((dangles || (model->IsErrorEntity(i) && has_fault(model->Check(i, true), "Count of Parameters"))) &&
            is_structure(entity))
            check(entity);
        if (dangles && strstr(entity->DynamicType()->Name(), "Style"))
            assembly.left_out(path, "a style that refers to an entity that is not there");
    }
}

Key StepFile::key(const Entity &entity) const
{
    int number = entity.IsNull() ? 0 : model->Number(entity);
    return number ? first_key + number : 0;
}

const StepFile::Record &StepFile::record(long label) const
{
    if (records.empty()) {
        for (int i = 1; i <= model->NbEntities(); i++)
            records[model->IdentLabel(model->Value(i))].entity = model->Value(i);
        for (size_t at = 0; (at = text.find('#', at)) != text.npos; at++) {
            size_t next = text.find_first_not_of("0123456789 \t\r\n", at + 1);
            if (next != text.npos && text[next] == '=')
                records[atol(&text[at + 1])].offset = next;
        }
    }
    return records[label];
}

std::vector<Entity> StepFile::written_in(const Entity &entity) const
{
    std::vector<Entity> found;
    bool quoted = false;
    for (size_t at = record(model->IdentLabel(entity)).offset; at < text.size() && (quoted || text[at] != ';'); at++) {
        quoted ^= text[at] == '\'';
        if (!quoted && text[at] == '#')
            found.push_back(record(atol(&text[at + 1])).entity);
    }
    return found;
}

void StepFile::damaged(const Entity &entity, const std::string &why) const
{
    int label = model->IdentLabel(entity);
    size_t at = record(label).offset;
    throw Refusal{CAD_DAMAGED, path, "#" + std::to_string(label) + " " + why, at ? line_at(text, at) : 0};
}

void StepFile::check(const Entity &entity) const
{
    if (dangling.count(key(entity)))
        damaged(entity, "refers to an entity that is not there");
    int number = model->Number(entity);
    if (!number || !model->IsErrorEntity(number))
        return;
    const Handle(Interface_Check) &faults = model->Check(number, true);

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

Entity StepFile::owner_of(const Entity &representation) const
{
    auto [at, added] = owners.insert({key(representation), {}});
    if (added)
        for (const auto &link : users<StepShape_ShapeDefinitionRepresentation>(representation))
            for (const auto &shape : used<StepRepr_ProductDefinitionShape>(link))
                for (const auto &definition : used<StepBasic_ProductDefinition>(shape))
                    at->second = at->second ? at->second : Entity(definition);
    return at->second;
}

bool StepFile::holds(const Entity &representation, const Entity &item) const
{
    auto [at, added] = items.insert({key(representation), {}});
    if (added)
        for (const Entity &one : used<Standard_Transient>(representation))
            at->second.insert(one);
    return at->second.count(item);
}

double StepFile::millimetres(const Handle(StepRepr_Representation) & representation) const
{
    Entity context = representation->ContextOfItems();
    auto units = as<StepRepr_GlobalUnitAssignedContext>(context);
    if (auto plain = as<StepGeom_GeometricRepresentationContextAndGlobalUnitAssignedContext>(context))
        units = plain->GlobalUnitAssignedContext();
    if (auto full = as<StepGeom_GeomRepContextAndGlobUnitAssCtxAndGlobUncertaintyAssCtx>(context))
        units = full->GlobalUnitAssignedContext();
    check(context);
    if (!units)
        return 1;
    for (int i = 1; i <= units->NbUnits(); i++) {
        check(units->UnitsValue(i));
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
