/* From a 3MF's build to a model: a node for each item and component. */
#include <stdlib.h>

#include "import/3mf/reader.h"
#include "import/formats.h"

enum { MAX_DEPTH = 256, MAX_INSTANCES = 1000000 };

static bool start_relationship(struct xml *xml)
{
    struct entry **root = xml->context;
    const char *target = xml_text(xml, "Target");
    if (*root || !text_ends_with(xml_text(xml, "Type"), "/3dmodel"))
        return true;
    *root = package_find(xml->package, target);
    return *root || xml_damaged(xml, "the archive has no %s", target);
}

static struct model_part *read_root(struct threemf *reader)
{
    static const struct xml_element elements[] = {
        {"", "Relationships"}, {"Relationships", "Relationship", start_relationship}, {0}};
    static const struct xml_element *const tables[] = {elements, NULL};

    struct entry *relationships = package_find(&reader->package, "_rels/.rels"), *root = NULL;
    if (relationships && !xml_read(&reader->package, relationships, &(struct xml_grammar){tables}, &root))
        return NULL;
    root = root ? root : package_find(&reader->package, "3D/3dmodel.model");
    if (!root)
        importer_damaged(reader->importer, 0, "the archive has no 3D model part");
    return root ? model_part_read(reader, root) : NULL;
}

static bool look_up(struct model_part *from, struct component *component)
{
    struct model_part *part = from;
    if (component->path) {
        struct entry *entry = package_find(&from->reader->package, component->path);
        if (!entry)
            return model_part_damaged(from, component->line, "the archive has no %s", component->path);
        if (!(part = model_part_read(from->reader, entry)))
            return false;
    }
    component->object = map_get(&part->objects, &component->id, sizeof component->id);
    return component->object || model_part_damaged(from, component->line, "there is no object %u", component->id);
}

/* Makes the surfaces of an object and of all that it uses, once each, and counts what an instance of it will need. */
static bool visit(struct object *object, int depth)
{
    static const char hint[] = "merge them, and export it again";
    struct threemf *reader = object->part->reader;
    if (object->visiting)
        return model_part_damaged(object->part, object->line, "object %u is a component of itself", object->id);
    if (depth + object->height > MAX_DEPTH)
        return importer_refuse(reader->importer, hint, "its components are past the limit of %d levels", MAX_DEPTH);
    if (object->weight)
        return true;
    if (object->painted)
        threemf_undrawn(reader, WARNING_APPROXIMATED, "colours painted in a slicer");
    if (object->undrawn)
        threemf_undrawn(reader, WARNING_PART_LEFT_OUT, object->undrawn);
    object->first_surface = reader->surface_count;
    if (!surfaces_from_triangles(object) || !surfaces_from_lattice(object))
        return false;
    object->surface_count = reader->surface_count - object->first_surface;
    object->weight = 1 + object->surface_count;
    object->visiting = true;
    for (size_t i = 0; i < object->component_count; i++) {
        struct component *component = &object->components[i];
        if (!look_up(object->part, component))
            return false;
        struct object *child = component->object;
        component->hidden |= child->hidden || (depth && child->other);
        if (component->hidden)
            continue;
        if (!visit(child, depth + 1))
            return false;
        object->height = child->height >= object->height ? child->height + 1 : object->height;
        if ((object->weight += child->weight) > MAX_INSTANCES)
            return importer_refuse(reader->importer, hint, "its components are past the limit of %d nodes and meshes",
                                   MAX_INSTANCES);
    }
    object->visiting = false;
    return true;
}

struct tree {
    const struct surface *surfaces;
    struct model_node *nodes;
    struct part *parts;
    size_t node_count, part_count;
};

static void place(struct tree *tree, const struct component *component, int parent)
{
    const struct object *object = component->object;
    int index = (int)tree->node_count;
    struct model_node *node = ARRAY_PUSH(tree->nodes, tree->node_count);
    *node = model_node_identity(component->name ? component->name : object->name, parent);
    node->matrix = component->matrix;
    for (size_t i = 0; i < object->surface_count; i++)
        *ARRAY_PUSH(tree->parts, tree->part_count) = (struct part){index, &tree->surfaces[object->first_surface + i]};
    for (size_t i = 0; i < object->component_count; i++)
        if (!object->components[i].hidden)
            place(tree, &object->components[i], index);
}

static bool read_build(struct threemf *reader)
{
    struct model_part *root = read_root(reader);
    if (!root)
        return false;
    slicer_read(reader, root);
    if (!visit(&root->build, 0))
        return false;
    for (size_t i = 0; i < reader->surface_count; i++)
        if (reader->surface_materials[i] != THREEMF_NO_MATERIAL)
            reader->surfaces[i].material = &reader->materials[reader->surface_materials[i]];
    struct tree tree = {reader->surfaces};
    place(&tree, &(struct component){.matrix = glms_mat4_identity(), .object = &root->build}, -1);
    struct model *model = reader->importer->model;
    model->nodes = arena_adopt(reader->importer->arena, tree.nodes);
    model->node_count = tree.node_count;
    model->parts = arena_adopt(reader->importer->arena, tree.parts);
    model->part_count = tree.part_count;
    model->materials = reader->materials;
    model->material_count = reader->material_count;
    return true;
}

bool threemf_import(struct importer *importer)
{
    struct threemf reader = {importer, {importer}};
    bool ok = package_open(&reader.package) && read_build(&reader);
    arena_adopt(importer->arena, reader.materials);
    arena_adopt(importer->arena, reader.surfaces);
    for (size_t i = 0; i < reader.part_count; i++)
        model_part_finish(reader.parts[i]);
    free(reader.parts);
    free(reader.surface_materials);
    package_close(&reader.package);
    return ok;
}
