/* The other files that a STEP file names. */
#include <cstring>

#include <StepAP214_AppliedDocumentReference.hxx>
#include <StepAP214_AppliedExternalIdentificationAssignment.hxx>
#include <StepBasic_DocumentFile.hxx>
#include <StepBasic_DocumentProductAssociation.hxx>
#include <StepBasic_ExternalSource.hxx>
#include <StepBasic_ProductDefinitionFormation.hxx>
#include <StepBasic_ProductDefinitionWithAssociatedDocuments.hxx>
#include <StepData_SelectMember.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>

#include "import/cad/module/step_file.h"

namespace
{
using Document = Handle(StepBasic_Document);

/* A product's paperwork is named in the same way as its shape. */
bool is_paperwork(const std::string &name)
{
    const char *dot = strrchr(name.c_str(), '.');
    for (const char *extension :
         {".pdf", ".txt", ".doc", ".docx", ".xls", ".xlsx", ".htm", ".html", ".png", ".jpg", ".tif"})
        if (dot && strcasecmp(dot, extension) == 0)
            return true;
    return name.empty();
}

/* Exporters put it in any of four places. An assignment's source may also be the folder. */
std::string name_of(const StepFile &file, const Document &document)
{
    std::vector<std::string> names;
    for (const auto &assignment : file.users<StepAP214_AppliedExternalIdentificationAssignment>(document)) {
        std::string name = text_of(assignment->AssignedId()), source;
        for (const auto &from : file.used<StepBasic_ExternalSource>(assignment))
            if (auto member = as<StepData_SelectMember>(from->SourceId().Value()))
                source = member->String();
        bool is_folder = source.find_first_not_of(' ') != source.npos && !is_cad_name(source) &&
                         name.find_first_of("/\\") == name.npos;
        names.push_back(is_folder && !name.empty() ? source + "/" + name : name);
        names.push_back(is_cad_name(source) ? source : "");
    }
    names.push_back(text_of(document->Id()));
    names.push_back(text_of(document->Name()));
    for (const std::string &name : names)
        if (is_cad_name(name))
            return name;
    for (const std::string &name : names)
        if (as<StepBasic_DocumentFile>(document) && !name.empty())
            return name;
    return "";
}
} // namespace

std::vector<std::string> step_external_files(const StepFile &file, const Entity &definition)
{
    std::vector<Document> documents;
    /* One with no shape is itself the record of a document. */
    if (!file.users<StepRepr_ProductDefinitionShape>(definition).empty())
        documents = file.used<StepBasic_Document>(definition);
    for (const auto &reference : file.users<StepAP214_AppliedDocumentReference>(definition)) {
        for (const Document &document : file.used<StepBasic_Document>(reference)) {
            documents.push_back(document);
            for (const auto &same : file.users<StepBasic_DocumentProductAssociation>(document))
                for (const auto &formation : file.used<StepBasic_ProductDefinitionFormation>(same))
                    for (const auto &record : file.users<StepBasic_ProductDefinitionWithAssociatedDocuments>(formation))
                        for (const Document &held : file.used<StepBasic_Document>(record))
                            documents.push_back(held);
        }
    }
    std::vector<std::string> names;
    for (const Document &document : documents)
        if (std::string name = name_of(file, document);
            !is_paperwork(name) && std::find(names.begin(), names.end(), name) == names.end())
            names.push_back(name);
    return names;
}
