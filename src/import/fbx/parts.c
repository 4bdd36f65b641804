/* Puts each geometry on its nodes, with each node's own materials. */
#include <stdlib.h>

#include "import/fbx/reader.h"

/* A node may carry a geometry of many materials, and a file many such nodes. */
enum { MOST_PARTS = 10000000 };

#define NURBS_HINT "convert them to polygons, and export it again"

struct objects {
    struct fbx_object **items;
    size_t count;
};

/* Its material is known by number until the list of them stops moving. */
struct bound_surface {
    struct surface surface;
    size_t material;
};

struct parts {
    struct fbx_reader *reader;
    struct part *items;
    struct bound_surface **bound;
    size_t bound_count, deformers;
    struct map skinned; /* Models, by the name of their geometry */
    bool has_meshes, has_nurbs;
};

static struct objects list_sources(const struct fbx_object *model, const char *class)
{
    struct objects list = {0};
    FBX_EACH_SOURCE (link, model, class)
        if (!link->property.length)
            POINTER_PUSH(list.items, list.count) = link->source;
    return list;
}

static size_t material_number(struct fbx_reader *reader, const struct fbx_material_use *use)
{
    const struct fbx_geometry *geometry = use->geometry;
    struct digest key = digest_of(use, offsetof(struct fbx_material_use, geometry));
    for (size_t i = 0; geometry->uv_sets[1].text && i < COUNT_OF(geometry->uv_sets); i++)
        key = digest_add(digest_add(key, &i, sizeof i), geometry->uv_sets[i].text, geometry->uv_sets[i].length);
    for (size_t i = 0; i < geometry->texture_count; i++)
        key = digest_add(key, geometry->texture_elements[i]->name.text, geometry->texture_elements[i]->name.length);
    void **slot = map_slot(&reader->materials_by_use, &key, sizeof key);
    size_t *count = &reader->importer->model->material_count;
    if (!*slot) {
        struct material material = fbx_read_material(reader, use);
        *slot = ARENA_CLONE(&reader->scene.arena, *count);
        *ARRAY_PUSH(reader->materials, *count) = material;
    }
    return *(const size_t *)*slot;
}

/* The programs that write FBX show a colour map in place of vertex colours, which games then use for other data. */
static void drop_colours(struct attributes *vertices)
{
    const struct attribute *colours = attributes_find(vertices, ATTRIBUTE_COLOR);
    if (colours)
        vertices->items[colours - vertices->items] = vertices->items[--vertices->count];
}

static const struct surface *bind(struct parts *parts, const struct surface *surface, size_t material)
{
    struct fbx_reader *reader = parts->reader;
    const uintptr_t key[] = {(uintptr_t)surface, material};
    void **slot = map_slot(&reader->surfaces_by_material, key, sizeof key);
    if (!*slot) {
        struct bound_surface bound = {*surface, material};
        if (reader->materials[material].maps[MAP_COLOR].texture)
            drop_colours(&bound.surface.mesh.vertices);
        POINTER_PUSH(parts->bound, parts->bound_count) = *slot = ARENA_CLONE(reader->importer->arena, bound);
    }
    return *slot;
}

static const struct surface *choose_material(struct parts *parts, const struct fbx_geometry *geometry,
                                             const struct fbx_face_set *set, struct objects materials,
                                             struct objects textures)
{
    struct fbx_material_use use = {.geometry = geometry};
    int32_t wanted = set->choice.material;
    /* Exporters leave out empty slots, and the programs then show the first. */
    if (materials.count && wanted >= 0)
        use.material = materials.items[(size_t)wanted < materials.count ? wanted : 0];
    bool any = use.material;
    for (size_t i = 0; i < geometry->texture_count; i++) {
        use.textures[i] =
            (uint32_t)set->choice.textures[i] < textures.count ? textures.items[set->choice.textures[i]] : NULL;
        any |= use.textures[i] != NULL;
    }
    return any ? bind(parts, set->surface, material_number(parts->reader, &use)) : set->surface;
}

/* Other programs put a skin where its bones are. Maya also moves it as its own node has moved since it was bound. That
 * can be told from a scene that was turned or scaled on export only if neither was done, and the node is a root. */
static bool follows_node(struct fbx_reader *reader, const struct fbx_geometry *geometry, int node)
{
    struct fbx_scene *scene = &reader->scene;
    return reader->writer == FBX_BY_MAYA && reader->nodes[node].parent == 0 &&
           matrix_determinant(geometry->bound_at) != 0 &&
           fbx_scalar(scene, &scene->settings, "OriginalUpAxis", -1) == reader->rest->up &&
           fbx_scalar(scene, &scene->settings, "OriginalUnitScaleFactor", 0) ==
               fbx_scalar(scene, &scene->settings, "UnitScaleFactor", 1);
}

static const struct skin *make_skin(struct fbx_reader *reader, const struct fbx_geometry *geometry, int node,
                                    mat4s geometric)
{
    struct arena *arena = reader->importer->arena;
    struct joint *joints = arena_copy(arena, geometry->joints, geometry->joint_count, sizeof *joints);
    struct skin skin = {joints, geometry->joint_count};
    joints[skin.joint_count - 1].node = node;
    if (follows_node(reader, geometry, node)) {
        mat4s to_node = glms_mat4_inv(geometry->bound_at);
        skin.to_node = ARENA_CLONE(arena, to_node);
        joints[skin.joint_count - 1] = (struct joint){0, geometry->bound_at};
    }
    for (size_t i = 0; i < skin.joint_count; i++)
        joints[i].inverse_bind = glms_mat4_mul(joints[i].inverse_bind, geometric);
    return ARENA_CLONE(arena, skin);
}

static void add_parts(struct parts *parts, struct fbx_object *model, const struct fbx_geometry *geometry)
{
    struct fbx_reader *reader = parts->reader;
    struct importer *importer = reader->importer;
    if (!reader->scene.file.failed &&
        importer->model->part_count + geometry->count +
                (parts->deformers += geometry->joint_count + (geometry->morph ? geometry->morph->target_count : 0)) >
            MOST_PARTS)
        reader->scene.file.failed =
            !importer_refuse(importer, "simplify it, or split it",
                             "the model is past the limit of %d meshes, bones and shapes", MOST_PARTS);
    if (reader->scene.file.failed)
        return;
    mat4s geometric = fbx_geometric_transform(reader, model), identity = glms_mat4_identity();
    geometric = geometry->instance ? glms_mat4_mul(geometric, *geometry->instance) : geometric;
    struct part part = {model->node};
    bool moves = false;
    for (int c = 0; c < 4; c++)
        moves |= !glms_vec4_eqv(geometric.col[c], identity.col[c]);
    if (geometry->joint_count)
        part.skin = make_skin(reader, geometry, model->node, geometric);
    else if (moves)
        part.instance = ARENA_CLONE(importer->arena, geometric);
    reader->rest->nodes[model->node].morph = geometry->morph;
    struct objects materials = list_sources(model, "Material"), textures = list_sources(model, "Texture");
    for (size_t i = 0; i < geometry->count; i++) {
        part.surface = choose_material(parts, geometry, &geometry->items[i], materials, textures);
        *ARRAY_PUSH(parts->items, importer->model->part_count) = part;
    }
    free((void *)materials.items);
    free((void *)textures.items);
}

/* Before version 7, a Model is its own geometry. Each instance has a copy under one name, but only the first the skin.
 */
static struct fbx_object *original_of(struct parts *parts, struct fbx_object *model)
{
    struct word name = fbx_string(&parts->reader->scene.file, model->record, "NodeAttributeName");
    if (name.length && fbx_source(model, "Deformer"))
        return *map_slot(&parts->skinned, name.text, name.length) = model;
    struct fbx_object *original = name.length ? map_get(&parts->skinned, name.text, name.length) : NULL;
    return original ? original : model;
}

/* NULL if it has none that is drawn. */
static struct fbx_object *geometry_of(struct parts *parts, struct fbx_object *model)
{
    struct fbx_object *object = fbx_source(model, "Geometry");
    object = object ? object : original_of(parts, model);
    bool surface = word_in(object->subclass, "nurb nurbs nurbssurface trimnurbssurface patch subdiv");
    /* Curves are mostly a rig's handles, which their own programs do not render either. Maya writes straight ones as
     * lines. */
    bool curve = word_is(object->subclass, "NurbsCurve") ||
                 (word_is(object->subclass, "Line") && parts->reader->writer == FBX_BY_MAYA && parts->has_meshes);
    if (surface || curve) {
        importer_warn(parts->reader->importer, surface ? WARNING_PART_LEFT_OUT : WARNING_DATA_IGNORED, NURBS_HINT,
                      "the model is drawn without its NURBS %s", surface ? "surfaces" : "curves");
        parts->has_nurbs = true;
        return NULL;
    }
    return word_in(object->subclass, "mesh line") ? object : NULL;
}

void fbx_read_parts(struct fbx_reader *reader, const bool *shown)
{
    struct importer *importer = reader->importer;
    struct model *model = importer->model;
    struct parts parts = {reader};
    for (size_t i = 1; i < model->node_count && reader->models[i]; i++)
        parts.has_meshes |= word_is(reader->models[i]->subclass, "Mesh");
    for (size_t i = 1; i < model->node_count && reader->models[i] && !reader->scene.file.failed; i++) {
        struct fbx_object *object = shown[i] ? geometry_of(&parts, reader->models[i]) : NULL;
        if (object)
            add_parts(&parts, reader->models[i], fbx_read_geometry(reader, object));
    }
    model->parts = arena_adopt(importer->arena, parts.items);
    model->materials = importer->unsettled = arena_adopt(importer->arena, reader->materials);
    for (size_t i = 0; i < parts.bound_count; i++)
        parts.bound[i]->surface.material = &reader->materials[parts.bound[i]->material];
    free((void *)parts.bound);
    map_finish(&parts.skinned, NULL);
    if (model->part_count || reader->scene.file.failed || !(parts.has_nurbs || model->clip_count))
        return;
    reader->scene.file.failed = !importer_refuse(
        importer, parts.has_nurbs ? NURBS_HINT : "export it again with its meshes, which Mixamo calls its skin",
        "the model has nothing to draw: it has only %s", parts.has_nurbs ? "NURBS" : "nodes and their animation");
}
