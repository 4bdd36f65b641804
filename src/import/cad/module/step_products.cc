/* From a STEP file's products and their usages to parts and instances. */
#include <algorithm>
#include <set>

#include <StepBasic_Product.hxx>
#include <StepBasic_ProductDefinition.hxx>
#include <StepBasic_ProductDefinitionFormation.hxx>
#include <StepRepr_MappedItem.hxx>
#include <StepRepr_NextAssemblyUsageOccurrence.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>
#include <StepRepr_RepresentationMap.hxx>
#include <StepRepr_RepresentationRelationshipWithTransformation.hxx>
#include <StepRepr_ShapeAspect.hxx>
#include <StepShape_ContextDependentShapeRepresentation.hxx>
#include <StepShape_ShapeDefinitionRepresentation.hxx>
#include <StepShape_ShapeRepresentation.hxx>

#include "import/cad/module/step_file.h"

namespace
{
using Definition = Handle(StepBasic_ProductDefinition);
using Representation = Handle(StepRepr_Representation);
using Usage = Handle(StepRepr_NextAssemblyUsageOccurrence);

/* Most exporters name an instance after its part, or give it a number. */
std::string own_name(const std::string &name, const std::string &part)
{
    for (const std::string &start : {part, std::string("NAUO"), std::string("Next assembly"), std::string("=>")})
        if (!start.empty() && strncasecmp(name.c_str(), start.c_str(), start.size()) == 0)
            return "";
    return name.find_first_not_of("0123456789") == name.npos || name == "NONE" ? "" : name;
}

class Products
{
  public:
    Products(Assembly &of, const cad_file &source) : assembly(of), file(of, source), styles(file)
    {
    }

    void read(Part &root)
    {
        std::vector<Definition> definitions = file.all<StepBasic_ProductDefinition>();
        std::set<Key> children;
        for (const Usage &usage : file.all<StepRepr_NextAssemblyUsageOccurrence>()) {
            file.check(usage);
            children.insert(file.key(usage->RelatedProductDefinition()));
        }
        /* All are read, so that a circle with no root shows. */
        for (const Definition &definition : definitions) {
            const Part &part = product(definition);
            if (!children.count(file.key(definition)) && !(part.bodies.empty() && part.instances.empty()))
                root.instances.push_back({"", &part, {}, {}, file.key(definition)});
        }
        auto is_mapped = [&](const Instance &instance) { return mapped.count(instance.part); };
        root.instances.erase(std::remove_if(root.instances.begin(), root.instances.end(), is_mapped),
                             root.instances.end());
        if (root.instances.size() == 1)
            root = Part(*root.instances[0].part);
        else if (root.instances.empty())
            fill(root, loose_representations());
    }

  private:
    Assembly &assembly;
    StepFile file;
    StepStyles styles;
    std::map<Key, Part *> parts;
    std::set<const Part *> mapped;
    std::string unread; /* the type of the last representation that Open CASCADE did not know */

    /* For a file that has no products. */
    std::vector<Representation> loose_representations() const
    {
        std::vector<Representation> found;
        for (const auto &representation : file.all<StepShape_ShapeRepresentation>())
            if (file.users<StepRepr_RepresentationMap>(representation).empty())
                found.push_back(representation);
        return found;
    }

    std::vector<Representation> representations_of(const Entity &owner)
    {
        std::vector<Representation> found;
        for (const auto &property : file.users<StepRepr_PropertyDefinition>(owner))
            for (const auto &link : file.users<StepShape_ShapeDefinitionRepresentation>(property))
                if (as<StepRepr_ShapeAspect>(owner) || as<StepRepr_ProductDefinitionShape>(property))
                    if (auto representation = representation_in(link->UsedRepresentation()))
                        found.push_back(representation);
        return found;
    }

    Representation representation_in(const Entity &entity)
    {
        if (std::string type = unknown_type(entity); !type.empty())
            unread = type;
        return as<StepShape_ShapeRepresentation>(entity);
    }

    /* Adds those that are tied to them with no transformation: a product's own often holds only its axes. */
    std::vector<Representation> with_related(std::vector<Representation> found)
    {
        std::set<Key> seen;
        for (const Representation &representation : found)
            seen.insert(file.key(representation));
        for (size_t i = 0, own = found.size(); i < found.size(); i++) {
            if (i >= own && file.owner_of(found[i]))
                continue;
            for (const auto &link : file.users<StepRepr_ShapeRepresentationRelationship>(found[i])) {
                if (as<StepRepr_RepresentationRelationshipWithTransformation>(link) ||
                    !file.users<StepShape_ContextDependentShapeRepresentation>(link).empty())
                    continue;
                Representation other = representation_in(link->Rep1() == found[i] ? link->Rep2() : link->Rep1());
                if (other && (i < own || !file.owner_of(other)) && seen.insert(file.key(other)).second)
                    found.push_back(other);
            }
        }
        return found;
    }

    /* Makes an entity's part once. */
    template <class Fill> const Part &part_for(const Entity &entity, const std::string &name, Fill fill_part)
    {
        Part *&part = parts[file.key(entity)];
        if (part && !part->finished)
            file.damaged(entity, "is a part of itself");
        if (!part) {
            Level level(assembly, file.path);
            part = &assembly.add_part(name);
            fill_part(*part);
            part->finished = true;
        }
        return *part;
    }

    std::string name_of(const Definition &definition) const
    {
        for (const auto &formation : file.used<StepBasic_ProductDefinitionFormation>(definition))
            for (const auto &product : file.used<StepBasic_Product>(formation))
                return text_of(text_of(product->Name()).empty() ? product->Id() : product->Name());
        return "";
    }

    const Part &product(const Definition &definition)
    {
        return part_for(definition, name_of(definition), [&](Part &part) {
            unread.clear();
            std::vector<Representation> representations = with_related(representations_of(definition));
            std::string lacking = unread;
            bool has_shape = fill(part, representations);
            std::set<const Part *> placed;
            for (const Instance &instance : part.instances)
                placed.insert(instance.part);
            bool has_bodies = !part.bodies.empty();
            for (const Usage &usage : file.users<StepRepr_NextAssemblyUsageOccurrence>(definition))
                if (usage->RelatingProductDefinition() == definition)
                    add_usage(part, usage, placed, has_bodies);
            if (!has_shape && !lacking.empty())
                assembly.left_out(file.path, "a shape of the type " + lacking);
            if (!has_shape && part.instances.empty())
                fill_from_elsewhere(part, definition);
        });
    }

    /* A product with no shape of its own may have it in other files, or in its aspects, which are otherwise datums. */
    void fill_from_elsewhere(Part &part, const Definition &definition)
    {
        std::vector<std::string> names = step_external_files(file, definition);
        for (const std::string &name : names) {
            if (is_cad_name(name))
                assembly.include(part, file.path, name);
            else if (std::none_of(names.begin(), names.end(), is_cad_name))
                assembly.left_out(file.path, "the part in " + name + ", which is neither STEP nor IGES");
        }
        std::vector<Representation> aspects;
        for (const auto &shape : file.users<StepRepr_ProductDefinitionShape>(definition))
            for (const auto &aspect : file.users<StepRepr_ShapeAspect>(shape))
                for (const Representation &representation : representations_of(aspect))
                    aspects.push_back(representation);
        if (names.empty())
            fill(part, aspects);
    }

    void add_usage(Part &part, const Usage &usage, const std::set<const Part *> &placed, bool has_bodies)
    {
        const Part &child = product(usage->RelatedProductDefinition());
        Instance instance = {own_name(text_of(usage->Name()), child.name), &child, {}, {}, file.key(usage)};
        size_t before = part.instances.size();
        for (const auto &shape : file.users<StepRepr_ProductDefinitionShape>(usage)) {
            for (const auto &link : file.users<StepShape_ContextDependentShapeRepresentation>(shape)) {
                instance.matrix = step_placement(file, link, {});
                if (part.instances.size() == before)
                    part.instances.push_back(instance);
            }
        }
        if (part.instances.size() > before || placed.count(&child))
            return;
        fill(part, representations_of(usage));
        /* With no placement, a child is where its own coordinates put it, unless its parent's shape includes it. */
        if (part.instances.size() == before && !has_bodies)
            part.instances.push_back(instance);
    }

    void add_mapped(Part &part, const Handle(StepRepr_MappedItem) & item, const Representation &parent)
    {
        file.check(item);
        file.check(item->MappingSource());
        Representation source = representation_in(item->MappingSource()->MappedRepresentation());
        if (!source)
            return assembly.left_out(file.path, "an instance of something other than a shape");
        Definition owner = as<StepBasic_ProductDefinition>(file.owner_of(source));
        const Part &child =
            owner ? product(owner)
                  : part_for(source, text_of(source->Name()), [&](Part &made) { fill(made, with_related({source})); });
        mapped.insert(&child);
        part.instances.push_back({own_name(text_of(item->Name()), child.name), &child,
                                  step_placement(file, item, parent), styles.of(item), file.key(item)});
    }

    /* Gives whether they hold any geometry, be it hidden. */
    bool fill(Part &part, const std::vector<Representation> &representations)
    {
        Bodies bodies(assembly, file.path);
        std::vector<std::pair<Entity, Representation>> tessellated;
        std::set<Key> seen;
        bool any = false;
        for (const Representation &representation : representations) {
            Style style = styles.of(representation);
            part.colour = part.colour ? part.colour : style.colour;
            for (const Entity &item : file.used<Standard_Transient>(representation)) {
                if (item == representation->ContextOfItems() || !seen.insert(file.key(item)).second)
                    continue;
                if (assembly.hides(style.hidden))
                    any = true;
                else if (auto instance = as<StepRepr_MappedItem>(item))
                    add_mapped(part, instance, representation);
                else if (step_is_tessellated(item))
                    tessellated.push_back({item, representation});
                else
                    any |= step_add_exact(file, styles, item, representation, bodies);
            }
        }
        /* Beside exact faces, they are the same shape again. */
        for (size_t i = 0; !bodies.has_faces() && i < tessellated.size(); i++)
            step_add_tessellated(file, styles, tessellated[i].first, tessellated[i].second, part);
        bodies.finish(part);
        return any || !tessellated.empty();
    }
};
} // namespace

void step_read(Assembly &assembly, const cad_file &file, Part &root)
{
    Products(assembly, file).read(root);
}
