#include "scene/objects/object.h"

#include <string.h>

#include "base/files/path.h"
#include "model/primitive.h"
#include "scene/objects/read_mesh.h"
#include "scene/objects/read_state.h"
#include "scene/objects/vertex_shader.h"

bool shader_check_language(const char *path, struct place named_at, struct error *err)
{
    if (!path_has_extension(path, ".slang .slangp .cg .cgp"))
        return true;
    error_at(err, IN_FILE(path), "glshot does not read %s",
             path_has_extension(path, ".cg .cgp") ? "Cg shaders or their presets" : "slang shaders or their presets");
    error_fill_hint(err, "of RetroArch's, it reads .glsl and .glslp; libretro's glsl-shaders has most in that form");
    return error_relocate(err, named_at);
}

/* A host's fragment shader is not the same without its vertex shader. Many objects may name it. */
static const char *find_vertex_shader(const struct reader *reader, const char *fragment)
{
    struct model_files *files = reader->context;
    if (!files->import.assets)
        return NULL;
    const char *key = text_format(reader->arena, "vertex shader of %s", fragment);
    void **known = map_slot(&files->made, key, strlen(key));
    if (!*known) {
        const char *found = vertex_shader_find_hosted(fragment, &files->import.assets->inputs, reader->arena);
        *known = (void *)(found ? found : "");
    }
    return *(const char *)*known ? *known : NULL;
}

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
    if (node->kind != NODE_MAP) {
        if (!field_path(reader, field, node, &shader->stages[STAGE_FRAGMENT]))
            return false;
        shader->stages[STAGE_VERTEX] = find_vertex_shader(reader, shader->stages[STAGE_FRAGMENT]);
        return true;
    }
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

bool object_check_matrix(const struct rows *matrix, struct place place, struct error *err)
{
    const double slack = 1e-5, *last = matrix->at[3]; /* an inverse in floats is seldom exact */
    for (int i = 0; i < 16; i++)
        if (!(fabs(matrix->at[i / 4][i % 4]) <= FIELD_HUGE))
            return error_at(err, place, "a matrix's numbers must be finite, and no further from 0 than %g", FIELD_HUGE);
    if (fabs(last[0]) + fabs(last[1]) + fabs(last[2]) + fabs(last[3] - 1) < slack)
        return true;
    error_at(err, place, "a matrix's last row must be 0, 0, 0, 1, not %g, %g, %g, %g", last[0], last[1], last[2],
             last[3]);
    return error_hint(
        err, "write it in rows, with the translation in the last column; glTF's and OpenGL's must be transposed");
}

static bool read_matrix(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct rows *matrix = arena_zeroed(reader->arena, 1, sizeof *matrix);
    double numbers[16];
    bool ok = node->kind == NODE_LIST && node->count == 4;
    for (size_t row = 0; ok && row < 4; row++)
        ok = reader_tuple(node->items[row], 4, 4, numbers + 4 * row);
    if (!ok && !reader_tuple(node, 16, 16, numbers))
        return reader_expected(reader, node, "16 numbers in rows, or four rows of four");
    memcpy(matrix, numbers, sizeof numbers);
    *(const struct rows **)out = matrix;
    return object_check_matrix(matrix, node->place, reader->err);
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
    {"matrix", read_matrix, .offset = offsetof(struct object, matrix)},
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
    return object->model->part_count && object->model->parts[0].surface->mesh.kind == MESH_FULLSCREEN;
}

bool object_read(struct reader *reader, const struct node *node, struct object *object)
{
    *object = object_blank(node->place);
    object->model = ((struct model_files *)reader->context)->given;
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
    if (object->matrix && (node_get(node, "scale") || node_get(node, "rotate") || node_get(node, "translate"))) {
        error_at(reader->err, node->place, "`matrix` stands in place of `scale`, `rotate` and `translate`");
        return error_hint(reader->err, "multiply them into it, or leave it out");
    }
    if (object_is_fullscreen(object) && !object->shader.stages[STAGE_FRAGMENT])
        return error_at(reader->err, node->place, "a fullscreen object needs a `shader`");
    return true;
}
