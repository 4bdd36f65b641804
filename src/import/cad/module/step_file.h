/* One STEP file's entities, as Open CASCADE parses them. Its own reader of assemblies is not used: that opens other
 * files by itself, drops mirrorings and instances' colours, and loads X11 and 40 more libraries. */
#pragma once

#include <set>
#include <unordered_map>

#include <Interface_EntityIterator.hxx>
#include <Interface_Graph.hxx>
#include <Interface_HGraph.hxx>
#include <StepData_StepModel.hxx>
#include <StepData_UndefinedEntity.hxx>
#include <StepRepr_Representation.hxx>
#include <StepRepr_RepresentationContext.hxx>
#include <StepRepr_RepresentationItem.hxx>
#include <TCollection_HAsciiString.hxx>

#include "import/cad/module/shapes.h"

/* Open CASCADE stores an entity that it does not know under any type of handle, so each is checked through this. */
template <class T> opencascade::handle<T> as(const Entity &entity)
{
    return !entity.IsNull() && entity->IsKind(STANDARD_TYPE(T)) ? static_cast<T *>(entity.get()) : nullptr;
}

/* Without the blanks around it. */
std::string text_of(const Handle(TCollection_HAsciiString) & text);

class StepFile
{
  public:
    Assembly &assembly;
    const std::string path;
    Handle(StepData_StepModel) model;
    Handle(Interface_HGraph) graph;

    /* Refuses a file that is cut short, or has a fault of syntax. */
    StepFile(Assembly &of, const cad_file &file);

    /* Those of a type that refer to an entity, and those that it refers to. */
    template <class T> std::vector<opencascade::handle<T>> users(const Entity &entity) const
    {
        return key(entity) ? only<T>(graph->Graph().Sharings(entity)) : std::vector<opencascade::handle<T>>();
    }
    template <class T> std::vector<opencascade::handle<T>> used(const Entity &entity) const
    {
        return key(entity) ? only<T>(graph->Graph().Shareds(entity)) : std::vector<opencascade::handle<T>>();
    }
    template <class T> std::vector<opencascade::handle<T>> all() const
    {
        return only<T>(model->Entities());
    }

    /* As `used`, but by the text, for a reference that Open CASCADE has dropped. */
    std::vector<Entity> written_in(const Entity &entity) const;

    Key key(const Entity &entity) const;
    [[noreturn]] void damaged(const Entity &entity, const std::string &why) const;

    /* Refuses an entity whose parameters are not those of its type. */
    void check(const Entity &entity) const;

    /* The same for all that it refers to, which must make no circle. Lists them with each after those that it uses. */
    std::vector<Entity> check_all(const Entity &entity) const;

    /* The product definition whose shape a representation is, if any. */
    Entity owner_of(const Entity &representation) const;
    bool holds(const Entity &representation, const Entity &item) const;

    /* In one of its units of length. */
    double millimetres(const Handle(StepRepr_Representation) & representation) const;

  private:
    std::string_view text;
    Key first_key;
    std::set<Key> dangling; /* entities that refer to one that is not there */

    struct Record {
        Entity entity;
        size_t offset;
    };
    mutable std::unordered_map<long, Record> records; /* by their numbers, once one is asked for */

    /* A representation may have thousands of users, which each ask. */
    mutable std::map<Key, Entity> owners;
    mutable std::map<Key, std::set<Entity>> items;

    const Record &record(long label) const;
    void check_references();

    template <class T> static std::vector<opencascade::handle<T>> only(const Interface_EntityIterator &entities)
    {
        std::vector<opencascade::handle<T>> found;
        for (entities.Start(); entities.More(); entities.Next())
            if (auto one = as<T>(entities.Value()))
                found.push_back(one);
        return found;
    }
};

/* The type of an entity that Open CASCADE does not know, or else "". */
std::string unknown_type(const Entity &entity);

/* Colours and visibility. Those that hold only for some instances go to the assembly's overrides. */
class StepStyles
{
  public:
    explicit StepStyles(const StepFile &of);
    Style of(const Entity &entity) const;

  private:
    const StepFile &file;
    std::map<Key, Style> styles;
};

/* Adds a solid, shell, face or curve. False if it is of a kind that is never drawn, such as an axis. */
bool step_add_exact(const StepFile &file, const StepStyles &styles, const Entity &item,
                    const Handle(StepRepr_Representation) & representation, Bodies &bodies);

/* AP242's triangles. */
bool step_is_tessellated(const Entity &item);
void step_add_tessellated(const StepFile &file, const StepStyles &styles, const Entity &item,
                          const Handle(StepRepr_Representation) & representation, Part &part);

/* From an assembly's child's coordinates to its own, by a context_dependent_shape_representation or a mapped_item. */
Matrix step_placement(const StepFile &file, const Entity &usage, const Handle(StepRepr_Representation) & parent);

/* Names of the files that hold a product definition's shape. */
std::vector<std::string> step_external_files(const StepFile &file, const Entity &definition);
