#include "scene/objects/object.h"

#include "model/primitive.h"
#include "scene/objects/read_mesh.h"
#include "scene/objects/read_state.h"

static bool read_shader(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const struct field fields[] = {
        {"vertex", field_path, MEMBER(shader, stages[STAGE_VERTEX])},
        {"tess_control", field_path, MEMBER(shader, stages[STAGE_TESS_CONTROL])},
        {"tess_evaluation", field_path, MEMBER(shader, stages[STAGE_TESS_EVALUATION])},
        {"geometry", field_path, MEMBER(shader, stages[STAGE_GEOMETRY])},
        {"fragment", field_path, MEMBER(shader, stages[STAGE_FRAGMENT])},
        {"common", field_path, MEMBER(shader, common)},
        {0},
    };
    struct shader *shader = out;
    shader->place = node->place;
    if (node->kind != NODE_MAP)
        return field_path(reader, field, node, &shader->stages[STAGE_FRAGMENT]);
    if (!fields_read_table(reader, node, "a shader", fields, shader, NULL))
        return false;
    if (!shader->stages[STAGE_FRAGMENT])
        return error_at(reader->err, node->place, "a shader needs `fragment`");
    if (shader->stages[STAGE_GEOMETRY] && !shader->stages[STAGE_VERTEX])
        return error_at(reader->err, node->place, "a shader with `geometry` needs `vertex` too");
    if ((shader->stages[STAGE_TESS_CONTROL] || shader->stages[STAGE_TESS_EVALUATION]) &&
        !(shader->stages[STAGE_VERTEX] && shader->stages[STAGE_TESS_EVALUATION]))
        return error_at(reader->err, node->place, "a shader that tessellates needs `vertex` and `tess_evaluation`");
    return true;
}

static bool read_scale(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    double factors[3];
    size_t count = reader_tuple(node, 1, 3, factors);
    if (count != 1 && count != 3)
        return reader_expected(reader, node, "one number, or three");
    for (size_t c = 0; c < 3; c++)
        ((vec3s *)out)->raw[c] = (float)factors[c % count];
    return true;
}

static bool read_rotations(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const struct field fields[] = {
        {"axis", field_floats, MEMBER(rotation, axis)},
        {"degrees", field_number, MEMBER(rotation, degrees), -FIELD_HUGE, FIELD_HUGE},
        {"speed", field_number, MEMBER(rotation, speed), -FIELD_HUGE, FIELD_HUGE},
        {0},
    };
    (void)field;
    struct rotations *rotations = out;
    for (size_t i = 0; i < node_item_count(node); i++) {
        const struct node *item = node_item(node, i);
        if (i == MAX_ROTATIONS || item->kind != NODE_MAP)
            return reader_expected(reader, node, "{axis: [X, Y, Z], degrees: N}, or a list of up to %d", MAX_ROTATIONS);
        struct rotation *rotation = &rotations->items[rotations->count++];
        *rotation = (struct rotation){.axis = {{0, 1, 0}}};
        if (!fields_read_table(reader, item, "a rotation", fields, rotation, NULL))
            return false;
        if (glms_vec3_eq(rotation->axis, 0))
            return error_at(reader->err, item->place, "a rotation's axis cannot be zero");
    }
    return true;
}

static bool read_instances(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct attributes *instances = out;
    if (node->kind == NODE_MAP)
        return attributes_read_map(reader, node, instances);
    int count = 0;
    bool ok = field_whole(reader, field, node, &count);
    instances->rows = (size_t)count;
    return ok;
}

static bool read_depth(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    bool on;
    if (!reader_truth(node->text, &on))
        return field_choice(reader, field, node, out);
    *(enum depth *)out = on ? DEPTH_ON : DEPTH_OFF;
    return true;
}

static bool read_blend(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct object *object = out;
    object->blend = BLEND_CUSTOM;
    return node->kind == NODE_MAP ? field_blending(reader, field, node, &object->state.blending)
                                  : field_choice(reader, field, node, &object->blend);
}

const struct field object_fields[] = {
    [OBJECT_SHADER] = {"shader", read_shader, MEMBER(object, shader)},
    [OBJECT_BIND] = {"bind", field_names, MEMBER(object, bind)},
    [OBJECT_CULL] = {"cull", field_choice, MEMBER(object, cull), .choices = "none|back|front"},
    [OBJECT_DEPTH] = {"depth", read_depth, MEMBER(object, depth), .choices = "true|false|test|write"},
    [OBJECT_BLEND] = {"blend", read_blend, .choices = "alpha|add|none|replace"},
    [OBJECT_DEPTH_FUNC] = {"depth_func", field_depth_test, MEMBER(object, state.depth)},
    [OBJECT_STENCIL] = {"stencil", field_stencil, MEMBER(object, state.stencil)},
    [OBJECT_POLYGON_OFFSET] = {"polygon_offset", field_floats, MEMBER(object, state.polygon_offset)},
    [OBJECT_COLOR_MASK] = {"color_mask", field_colour_mask, MEMBER(object, state.hidden)},
    [OBJECT_PATCH] = {"patch", field_whole, MEMBER(object, patch), 1, 1024},
    [OBJECT_OWN_KEYS] = {"name", field_text, MEMBER(object, name)},
    {"mesh", field_mesh, .offset = offsetof(struct object, model)},
    {"scale", read_scale, MEMBER(object, scale)},
    {"rotate", read_rotations, MEMBER(object, rotate)},
    {"translate", field_floats, MEMBER(object, translate)},
    {"material", field_material, MEMBER(object, material)},
    {"attributes", field_uniforms, MEMBER(object, attributes)},
    {"instances", read_instances, MEMBER(object, instances), 1, MAX_INSTANCES},
    {"vertex_buffers", field_buffer_feeds, MEMBER(object, vertex_buffers)},
    {"instance_buffers", field_buffer_feeds, MEMBER(object, instance_buffers)},
    {0},
};

struct object object_blank(struct place place)
{
    return (struct object){.place = place, .scale = {{1, 1, 1}}};
}

void object_make_fullscreen(struct object *object, struct arena *arena)
{
    const struct primitive *fullscreen = primitive_find("fullscreen");
    struct mesh mesh = primitive_build(fullscreen, &fullscreen->defaults, arena);
    object->model = model_from_mesh(arena, &mesh);
}

bool object_is_plain(const struct object *object)
{
    const field_mask own_state = (FIELD_BIT(OBJECT_OWN_KEYS) - 1) & ~FIELD_BIT(OBJECT_CULL);
    return !object_has_own_shader(object) && !(object->given & own_state) && !object->bind.count &&
           !object->attributes.count && !object->instances.rows && !object->vertex_buffers.count &&
           !object->instance_buffers.count;
}

bool object_is_fullscreen(const struct object *object)
{
    return object->model->parts[0].surface->mesh.kind == MESH_FULLSCREEN;
}

bool object_read(struct reader *reader, const struct node *node, struct object *object)
{
    *object = object_blank(node->place);
    const struct field_set sets[] = {
        {object_fields, object, &object->given, 0},
        {view_fields, &object->view, &object->view.given, ~view_rows(VIEW_PER_OBJECT)},
        {0},
    };
    ((struct model_files *)reader->context)->patches = node_get(node, "patch") != NULL;
    if (!fields_read(reader, node, "an object", sets))
        return false;
    if (!object->model) {
        error_at(reader->err, node->place, "an object needs a `mesh`");
        return error_hint(reader->err, "add `mesh: cube`, or `mesh: fullscreen` for a shader that covers the picture");
    }
    if (object_is_fullscreen(object) && !object->shader.stages[STAGE_FRAGMENT])
        return error_at(reader->err, node->place, "a fullscreen object needs a `shader`");
    return true;
}
