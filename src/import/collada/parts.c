/* From the instances of geometries and controllers to parts, each with the materials that it binds. */
#include <stdlib.h>

#include "import/collada/reader.h"

enum { MAX_PARTS = 2000000 };

/* While their list still grows, materials go by numbers. Its first has FIRST_MATERIAL. */
enum { NO_MATERIAL = 1, FIRST_MATERIAL };

struct bound_surface {
    struct surface *surface;
    size_t material;
};

/* The file's number for the UV set that a texture's coordinates are bound to, or SIZE_MAX. */
static size_t bound_set(struct collada_reader *reader, const struct element *binding, const char *texcoord)
{
    static const char *const numbered[] = {"CHANNEL", "TEXCOORD"};
    const struct element *input = element_by_key(binding, "bind_vertex_input", texcoord);
    const char *number = element_attribute(input, "input_set");
    for (size_t i = 0; !input && i < COUNT_OF(numbered); i++)
        number = text_starts_with(texcoord, numbered[i]) ? texcoord + strlen(numbered[i]) : number;
    char *end;
    unsigned long set = strtoul(number, &end, 10);
    reader->effort += (size_t)(end - number);
    return end > number ? set : SIZE_MAX;
}

/* Which of the piece's UV sets that is. Exporters often bind a set that the mesh lacks, and mean its first. */
static int uv_set(const struct piece *piece, size_t number)
{
    for (size_t i = 0; i < piece->set_count; i++)
        if (piece->sets[i] == number)
            return (int)i;
    return piece->set_count > MESH_MAX_UV_SETS && number > piece->sets[MESH_MAX_UV_SETS] && number != SIZE_MAX
               ? MESH_MAX_UV_SETS
               : 0;
}

static size_t bind_material(struct collada_reader *reader, const struct unbound_material *unbound,
                            const struct element *binding, const struct piece *piece)
{
    uintptr_t key[1 + MAP_COUNT] = {(uintptr_t)unbound}, *sets = key + 1;
    for (int i = 0; i < unbound->effect.texcoord_count; i++)
        sets[i] = (uintptr_t)uv_set(piece, bound_set(reader, binding, unbound->effect.texcoords[i]));
    void **slot = map_slot(&reader->bound_materials, key, (1 + (size_t)unbound->effect.texcoord_count) * sizeof *key);
    if (*slot)
        return *(const size_t *)*slot;
    size_t number = FIRST_MATERIAL + reader->material_count;
    *slot = ARENA_CLONE(reader->scratch, number);
    struct material *material = ARRAY_PUSH(reader->materials, reader->material_count);
    *material = unbound->material;
    for (struct map_use *map = material->maps; map < material->maps + MAP_COUNT; map++) {
        map->uv_set = map->texture ? (int)sets[map->uv_set] : 0;
        if (map->uv_set < MESH_MAX_UV_SETS)
            continue;
        collada_warn(reader, unbound->effect.shader, WARNING_MAP_LEFT_OUT, "export it with fewer UV maps",
                     "a texture is left out, since it is not placed by one of its mesh's first %d UV sets",
                     MESH_MAX_UV_SETS);
        *map = (struct map_use){0};
    }
    collada_afford(reader, sizeof *material);
    return number;
}

/* Exporters that bind nothing use the material's id as the symbol, and some that bind one material misname it. */
static size_t material_of(struct collada_reader *reader, const struct element *instance, const struct piece *piece)
{
    const struct element *bindings = element_child(instance, "bind_material/technique_common");
    const struct element *binding = element_by_key(bindings, "instance_material", piece->symbol);
    struct element *material = binding || !*piece->symbol ? NULL : element_by_id(instance, "material", piece->symbol);
    if (!binding && !material && !element_next(element_child(bindings, "instance_material")))
        binding = element_child(bindings, "instance_material");
    if (binding && !(material = collada_follow(reader, binding, "target", "material")))
        collada_warn(reader, binding, WARNING_MATERIAL_LEFT_OUT, "export it with its materials",
                     "the material `%.80s` is not there", element_attribute(binding, "target"));
    const struct unbound_material *unbound = material ? collada_material(reader, material) : NULL;
    return unbound ? bind_material(reader, unbound, binding, piece) : NO_MATERIAL;
}

/* Instances that bind a piece alike share a surface. */
static const struct surface *surface_of(struct collada_reader *reader, struct piece *piece, size_t material)
{
    if (piece->material == material)
        return piece->surface;
    struct surface *surface = piece->surface;
    if (piece->material) {
        const uintptr_t key[] = {(uintptr_t)piece, material};
        void **slot = map_slot(&reader->bound_surfaces, key, sizeof key);
        if (*slot || !collada_afford(reader, sizeof *surface))
            return *slot;
        surface = *slot = ARENA_CLONE(reader->arena, *surface);
    } else {
        piece->material = material;
    }
    *ARRAY_PUSH(reader->surfaces, reader->surface_count) = (struct bound_surface){surface, material};
    return surface;
}

/* Blender writes a mesh's shape keys as a morph, and unless it is skinned, instances the geometry all the same. */
static void find_implied_morphs(struct collada_reader *reader)
{
    if (!collada_tool(reader->root, "Blender"))
        return;
    EACH_CHILD (controller, element_child(reader->root, "library_controllers"), "controller") {
        uintptr_t geometry =
            (uintptr_t)collada_follow(reader, element_child(controller, "morph"), "source", "geometry");
        if (geometry)
            *map_slot(&reader->morphs, &geometry, sizeof geometry) = controller;
    }
}

static struct element *target_of(struct collada_reader *reader, const struct element *instance)
{
    struct element *target = collada_find_shape(reader, instance, "url");
    struct element *morph = map_get(&reader->morphs, &(uintptr_t){(uintptr_t)target}, sizeof(uintptr_t));
    return morph ? morph : target;
}

/* A node has one list of weights. */
static int morphing_node(struct collada_reader *reader, int node, struct variable *weights)
{
    if (reader->placed[node].morphs)
        node = collada_add_node(reader, model_node_identity("", node));
    reader->placed[node].morphs = true;
    *ARENA_PUSH(reader->arena, weights->nodes) = node;
    return node;
}

static void add_parts(struct collada_reader *reader, struct use use)
{
    struct element *target = target_of(reader, use.instance);
    const struct shape *shape = target ? collada_shape(reader, target) : NULL;
    if (!shape || !shape->pieces.count || reader->failed)
        return;
    if (!*reader->nodes[use.node].name)
        reader->nodes[use.node].name = arena_strdup(reader->arena, element_label(target));
    const struct skin *skin = shape->joints ? collada_bind_skin(reader, shape, use) : NULL;
    struct frame frame = collada_frame(use.instance);
    int node = collada_convert(reader, use.node, frame, collada_instance_frame(target, use.instance, frame));
    node = shape->weights ? morphing_node(reader, node, shape->weights) : node;
    if (reader->part_count + shape->pieces.count > MAX_PARTS && !reader->failed)
        reader->failed = !importer_refuse(reader->importer, "export it again, with fewer instances",
                                          "the scene's instances are past the limit of %d meshes", MAX_PARTS);
    for (size_t i = 0; i < shape->pieces.count && collada_afford(reader, 1); i++) {
        struct piece *piece = &shape->pieces.items[i];
        const struct surface *surface = surface_of(reader, piece, material_of(reader, use.instance, piece));
        if (surface)
            *ARRAY_PUSH(reader->parts, reader->part_count) = (struct part){node, surface, skin, shape->instance};
    }
}

static void give_materials(struct collada_reader *reader)
{
    struct material *materials = arena_adopt(reader->arena, reader->materials);
    for (size_t i = 0; i < reader->surface_count; i++)
        if (reader->surfaces[i].material != NO_MATERIAL)
            reader->surfaces[i].surface->material = &materials[reader->surfaces[i].material - FIRST_MATERIAL];
    reader->importer->model->materials = reader->importer->unsettled = materials;
    reader->importer->model->material_count = reader->material_count;
}

void collada_read_parts(struct collada_reader *reader)
{
    bool animated = element_child(reader->root, "library_animations/animation");
    find_implied_morphs(reader);
    for (size_t i = 0; i < reader->use_count && collada_afford(reader, 0); i++) {
        struct use use = reader->uses[i];
        if ((element_is(use.instance, "instance_geometry") || element_is(use.instance, "instance_controller")) &&
            (animated || !reader->nodes[use.node].hidden))
            add_parts(reader, use);
    }
    give_materials(reader);
}
