/* From a mesh's primitives to surfaces. */
#include <stdio.h>

#include "import/gltf/reader.h"

enum mode { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

/* How an accessor's values become an attribute's. An offset is a morph target's. */
enum form { POSITION, NORMAL, TANGENT, COLOUR, TEXCOORD, OFFSET, COLOUR_OFFSET, TEXCOORD_OFFSET, JOINTS_OR_WEIGHTS };

static const struct {
    size_t least, most;
} sizes[] = {[POSITION] = {3, 3},      [NORMAL] = {3, 3},          [TANGENT] = {3, 4},
             [COLOUR] = {3, 4},        [TEXCOORD] = {2, 2},        [OFFSET] = {3, 4},
             [COLOUR_OFFSET] = {3, 4}, [TEXCOORD_OFFSET] = {2, 2}, [JOINTS_OR_WEIGHTS] = {1, 4}};

struct builder {
    struct gltf_reader *reader;
    struct gltf_item primitive;
    struct draco_geometry *draco; /* optional */
    struct gltf_primitive *out;
    struct mesh *mesh;    /* that of `out` */
    struct arena scratch; /* for this primitive */
};

struct name {
    char text[32];
};

static struct name numbered(const char *stem, size_t number)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "%s_%zu", stem, number);
    return name;
}

static void resize_rows(struct gltf_floats *floats, size_t size, float filler, struct arena *arena)
{
    if (floats->size == size)
        return;
    float *values = arena_zeroed(arena, floats->count * size, sizeof *values);
    for (size_t i = 0; i < floats->count; i++)
        for (size_t c = 0; c < size; c++)
            values[i * size + c] = c < floats->size ? floats->values[i * floats->size + c] : filler;
    *floats = (struct gltf_floats){values, floats->count, size};
}

static void convert(struct gltf_floats *floats, enum form form, struct arena *arena)
{
    if (form == TANGENT || form == COLOUR)
        resize_rows(floats, 4, 1, arena);
    if (form == OFFSET)
        resize_rows(floats, 3, 0, arena);
    for (size_t i = 0; form == TANGENT && i < floats->count; i++)
        floats->values[i * 4 + 3] = floats->values[i * 4 + 3] < 0 ? -1 : 1;
    /* Users' shaders have v running upwards, whatever the format. */
    for (size_t i = 0; (form == TEXCOORD || form == TEXCOORD_OFFSET) && i < floats->count; i++)
        floats->values[i * 2 + 1] = (form == TEXCOORD ? 1.0F : 0.0F) - floats->values[i * 2 + 1];
}

static struct gltf_floats decode(struct builder *builder, struct gltf_item accessor, const struct gltf_rows *decoded,
                                 enum form form, struct arena *arena)
{
    struct gltf_floats floats = {0};
    if (!gltf_read_floats(builder->reader, accessor, decoded, sizes[form].least, sizes[form].most, arena, &floats))
        return floats;
    if (form == POSITION && !gltf_floats_bounded(&floats))
        gltf_damaged(builder->reader, accessor, "a vertex is NaN, infinite, or past the limit of 1e15");
    convert(&floats, form, arena);
    return floats;
}

/* An attribute of the primitive, or of `target` if there is one. It has no values if it is not there. What goes into
 * the model's arena is shared by all primitives that name the accessor, and must not be changed. */
static struct gltf_floats read_attribute(struct builder *builder, const struct gltf_item *target, const char *name,
                                         enum form form, struct arena *arena)
{
    struct gltf_reader *reader = builder->reader;
    struct gltf_item owner = target ? *target : gltf_member(builder->primitive, "attributes");
    struct gltf_item accessor = gltf_follow(reader, owner, name, "accessors");
    struct gltf_rows decoded = {0};
    struct gltf_floats floats = {0};
    if (!accessor.json || reader->failed ||
        (builder->draco && !target &&
         !gltf_draco_rows(reader, builder->draco, gltf_extension(builder->primitive, GLTF_DRACO), name, &decoded)))
        return floats;
    const size_t key[] = {accessor.index, form};
    void **known = arena == reader->arena && !decoded.data ? map_slot(&reader->attributes, key, sizeof key) : NULL;
    floats = known && *known ? *(struct gltf_floats *)*known : decode(builder, accessor, &decoded, form, arena);
    if (known && !*known)
        *known = ARENA_CLONE(reader->scratch, floats);
    size_t rows = builder->mesh->vertices.rows;
    if (builder->mesh->points && floats.count < rows)
        gltf_damaged(reader, owner, "%s has %zu values for %zu vertices", name, floats.count, rows);
    return reader->failed ? (struct gltf_floats){0} : floats;
}

static void add_attribute(struct builder *builder, const char *name, enum form form, const char *as)
{
    struct gltf_floats floats = read_attribute(builder, NULL, name, form, builder->reader->arena);
    if (!floats.values)
        return;
    bool given = form != NORMAL;
    /* Some exporters write zeros for no normals. */
    for (size_t i = 0; !given && i < floats.count * floats.size; i++)
        given = floats.values[i] != 0;
    if (given)
        attributes_put(&builder->mesh->vertices, as, (int)floats.size, floats.values);
}

static void add_attributes(struct builder *builder)
{
    for (size_t i = 0; i < MESH_MAX_UV_SETS; i++)
        add_attribute(builder, numbered("TEXCOORD", builder->reader->uv_sets[i]).text, TEXCOORD,
                      mesh_texcoord_names[i]);
    add_attribute(builder, "COLOR_0", COLOUR, ATTRIBUTE_COLOR);
    add_attribute(builder, "NORMAL", NORMAL, ATTRIBUTE_NORMAL);
    if (attributes_find(&builder->mesh->vertices, ATTRIBUTE_NORMAL)) {
        add_attribute(builder, "TANGENT", TANGENT, ATTRIBUTE_TANGENT);
    } else if (mesh_has_surface(builder->mesh) &&
               gltf_afford(builder->reader, builder->primitive, builder->mesh->vertices.rows, sizeof(vec3s))) {
        builder->out->surface.flat = true;
        mesh_make_normals(builder->mesh, builder->reader->arena);
    }
}

static void list_lines(struct mesh *mesh, bool closed, struct arena *arena)
{
    size_t corners = mesh->ranges[0].count, count = corners < 2 ? 0 : 2 * (corners - !closed);
    uint32_t *ends = arena_zeroed(arena, count, sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        size_t corner = (i + 1) / 2 % corners;
        ends[i] = mesh->indices ? mesh->indices[corner] : (uint32_t)corner;
    }
    mesh->indices = ends;
    mesh->ranges[0].count = count;
}

/* Leaves a list of points, lines or triangles, which may be empty. */
static bool add_elements(struct builder *builder)
{
    static const enum draw_mode modes[] = {DRAW_POINTS,    DRAW_LINES, DRAW_LINES, DRAW_LINES,
                                           DRAW_TRIANGLES, DRAW_STRIP, DRAW_FAN};
    struct gltf_reader *reader = builder->reader;
    struct mesh *mesh = builder->mesh;
    size_t mode = gltf_whole(reader, builder->primitive, "mode", TRIANGLES);
    struct gltf_item indices = gltf_follow(reader, builder->primitive, "indices", "accessors");
    if (mode > TRIANGLE_FAN)
        return gltf_damaged(reader, builder->primitive, "`mode` is %zu, which is not one of glTF's", mode);
    if (mesh->indices) /* from Draco, which gives a strip back as a list */
        mode = mode == TRIANGLE_STRIP ? TRIANGLES : mode;
    else if (indices.json && !gltf_read_indices(reader, indices, mesh))
        return false;
    uint32_t highest = 0;
    for (size_t i = 0; mesh->indices && i < mesh->index_count; i++)
        highest = mesh->indices[i] > highest ? mesh->indices[i] : highest;
    if (highest >= mesh->vertices.rows)
        return gltf_damaged(reader, builder->primitive, "an index names vertex %u, but there are %zu", highest,
                            mesh->vertices.rows);
    struct draw_range *range = &mesh->ranges[mesh->range_count++];
    *range = (struct draw_range){modes[mode], 0, mesh->indices ? mesh->index_count : mesh->vertices.rows};
    if (mode != POINTS && mode != LINES && mode != TRIANGLES &&
        !gltf_afford(reader, builder->primitive, range->count, 3 * sizeof *mesh->indices))
        return false;
    if (mode == LINE_LOOP || mode == LINE_STRIP)
        list_lines(mesh, mode == LINE_LOOP, reader->arena);
    if (mode > TRIANGLES) {
        const uint32_t *corners;
        *range = (struct draw_range){DRAW_TRIANGLES, 0, 3 * mesh_triangles(mesh, reader->arena, &corners)};
        mesh->indices = corners;
    }
    range->count -= range->count % (mode == POINTS ? 1 : mode < TRIANGLES ? 2 : 3);
    mesh->index_count = mesh->indices ? range->count : 0;
    return range->count > 0;
}

static void add_influences(struct builder *builder)
{
    struct influence *influences = NULL;
    struct gltf_primitive *out = builder->out;
    for (size_t set = 0;; set++) {
        struct gltf_floats joints =
            read_attribute(builder, NULL, numbered("JOINTS", set).text, JOINTS_OR_WEIGHTS, &builder->scratch);
        struct gltf_floats weights =
            read_attribute(builder, NULL, numbered("WEIGHTS", set).text, JOINTS_OR_WEIGHTS, &builder->scratch);
        if (!joints.values || !weights.values)
            break;
        if (joints.size != weights.size)
            gltf_damaged(builder->reader, builder->primitive, "JOINTS_%zu and its weights differ in type", set);
        for (size_t i = 0; !builder->reader->failed && i < builder->mesh->vertices.rows * joints.size; i++) {
            if (!(weights.values[i] > 0))
                continue;
            if (!(joints.values[i] >= 0 && joints.values[i] < (float)MESH_MAX_VERTICES)) {
                gltf_damaged(builder->reader, builder->primitive, "a vertex names joint %g", joints.values[i]);
                break;
            }
            uint32_t joint = (uint32_t)joints.values[i];
            out->joints_needed = joint < out->joints_needed ? out->joints_needed : joint + 1;
            *ARRAY_PUSH(influences, out->surface.influence_count) =
                (struct influence){(uint32_t)(i / joints.size), joint, weights.values[i]};
        }
    }
    out->surface.influences = arena_adopt(builder->reader->arena, influences);
}

static void add_offsets(struct builder *builder, struct gltf_item given, const char *name, enum form form,
                        const char *as, struct attributes *offsets)
{
    if (!attributes_find(&builder->mesh->vertices, as))
        return;
    struct gltf_floats floats = read_attribute(builder, &given, name, form, builder->reader->arena);
    if (floats.values)
        attributes_put(offsets, as, (int)floats.size, floats.values);
}

static void add_targets(struct builder *builder, struct gltf_item mesh)
{
    struct gltf_reader *reader = builder->reader;
    size_t count = gltf_count(reader, builder->primitive, "targets");
    struct morph_target *targets = arena_zeroed(reader->arena, count, sizeof *targets);
    for (size_t t = 0; t < count; t++) {
        struct gltf_item given = gltf_element(builder->primitive, "targets", t);
        struct attributes offsets = {0};
        add_offsets(builder, given, "POSITION", POSITION, ATTRIBUTE_POSITION, &offsets);
        add_offsets(builder, given, "NORMAL", OFFSET, ATTRIBUTE_NORMAL, &offsets);
        add_offsets(builder, given, "TANGENT", OFFSET, ATTRIBUTE_TANGENT, &offsets);
        add_offsets(builder, given, "COLOR_0", COLOUR_OFFSET, ATTRIBUTE_COLOR, &offsets);
        for (size_t i = 0; i < MESH_MAX_UV_SETS; i++)
            add_offsets(builder, given, numbered("TEXCOORD", reader->uv_sets[i]).text, TEXCOORD_OFFSET,
                        mesh_texcoord_names[i], &offsets);
        double weight = json_number_value(gltf_element(mesh, "weights", t).json);
        targets[t] = (struct morph_target){
            .weight = (float)fmin(fmax(weight, -MAX_COORDINATE), MAX_COORDINATE),
            .offsets = arena_copy(reader->arena, offsets.items, offsets.count, sizeof *offsets.items),
            .offset_count = offsets.count};
    }
    builder->out->surface.targets = targets;
    builder->out->surface.target_count = count;
}

/* False if it draws nothing. */
static bool build(struct builder *builder, struct gltf_item mesh)
{
    struct gltf_reader *reader = builder->reader;
    struct gltf_item attributes = gltf_member(builder->primitive, "attributes");
    struct gltf_item packed = gltf_extension(builder->primitive, GLTF_DRACO);
    if (!json_is_object(attributes.json))
        return gltf_damaged(reader, mesh, "a primitive has no `attributes`");
    if (!gltf_member(attributes, "POSITION").json ||
        (packed.json && !(builder->draco = gltf_draco_decode(reader, packed, builder->mesh))))
        return false;
    struct gltf_floats positions = read_attribute(builder, NULL, "POSITION", POSITION, reader->arena);
    if (!positions.count)
        return false;
    builder->mesh->vertices.rows = positions.count;
    attributes_put(&builder->mesh->vertices, ATTRIBUTE_POSITION, 3, builder->mesh->points = positions.values);
    if (!add_elements(builder))
        return false;
    add_attributes(builder);
    add_influences(builder);
    add_targets(builder, mesh);
    gltf_assign_materials(reader, builder->primitive, &builder->out->surface);
    return !reader->failed;
}

const struct gltf_mesh *gltf_read_mesh(struct gltf_reader *reader, struct gltf_item item)
{
    struct gltf_mesh *mesh = &reader->meshes[item.index];
    if (mesh->primitives)
        return mesh;
    size_t count = gltf_count(reader, item, "primitives");
    mesh->primitives = arena_zeroed(reader->arena, count, sizeof *mesh->primitives);
    for (size_t i = 0; i < count && !reader->failed; i++) {
        struct gltf_primitive made = {0};
        struct builder builder = {reader, gltf_element(item, "primitives", i), .out = &made, &made.surface.mesh};
        if (build(&builder, item))
            mesh->primitives[mesh->count++] = made;
        gltf_draco_destroy(builder.draco);
        arena_finish(&builder.scratch);
    }
    return mesh;
}
