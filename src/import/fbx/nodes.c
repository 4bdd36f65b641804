/* The tree of Models, and the values that place each. */
#include <stdlib.h>

#include "base/files/path.h"
#include "import/fbx/reader.h"

static const struct {
    const char *name;
    float otherwise;
} node_values[FBX_NODE_VALUES] = {
    [FBX_TRANSLATION] = {"Lcl Translation"},    [FBX_ROTATION] = {"Lcl Rotation"},
    [FBX_SCALING] = {"Lcl Scaling", 1},         [FBX_VISIBILITY] = {"Visibility", 1},
    [FBX_PRE_ROTATION] = {"PreRotation"},       [FBX_POST_ROTATION] = {"PostRotation"},
    [FBX_ROTATION_OFFSET] = {"RotationOffset"}, [FBX_ROTATION_PIVOT] = {"RotationPivot"},
    [FBX_SCALING_OFFSET] = {"ScalingOffset"},   [FBX_SCALING_PIVOT] = {"ScalingPivot"},
};

size_t fbx_value_index(struct fbx_reader *reader, struct fbx_object *object, struct word property)
{
    for (size_t i = 0; object->node >= 0 && i < FBX_NODE_VALUES; i++)
        if (word_is(property, node_values[i].name))
            return (size_t)object->node * FBX_NODE_VALUES + i;
    struct digest key = digest_add(digest_of((const void *)&object, sizeof(void *)), property.text, property.length);
    void **slot = map_slot(&reader->values, &key, sizeof key);
    if (!*slot) {
        const char *name = arena_strndup(&reader->scene.arena, property.text, property.length);
        *slot = ARENA_CLONE(&reader->scene.arena, reader->rest->value_count);
        double saved =
            word_is(object->class, "Deformer") ? fbx_number(&reader->scene.file, object->record, name, 0) : 0;
        *ARRAY_PUSH(reader->rest->values, reader->rest->value_count) =
            fbx_vector(&reader->scene, object, name, (float)saved);
    }
    return *(const size_t *)*slot;
}

struct fbx_object *fbx_attribute_of(struct fbx_object *model)
{
    struct fbx_object *attribute = fbx_source(model, "NodeAttribute");
    return attribute ? attribute : model;
}

mat4s fbx_geometric_transform(struct fbx_reader *reader, struct fbx_object *model)
{
    struct fbx_scene *scene = &reader->scene;
    mat4s matrix = glms_scale(fbx_rotation(fbx_vector(scene, model, "GeometricRotation", 0), 0),
                              fbx_vector(scene, model, "GeometricScaling", 1));
    matrix.col[3] = glms_vec4(fbx_vector(scene, model, "GeometricTranslation", 0), 1);
    return matrix;
}

/* `model` is NULL for a fixed node. */
static int add_node(struct fbx_reader *reader, struct fbx_object *model, const char *name, int parent)
{
    struct fbx_scene *scene = &reader->scene;
    struct fbx_rest_pose *rest = reader->rest;
    size_t index = rest->node_count;
    *ARRAY_PUSH(reader->nodes, reader->importer->model->node_count) = model_node_identity(name, parent);
    reader->models = memory_grow((void *)reader->models, index, sizeof(void *));
    reader->models[index] = model;
    struct fbx_node *node = ARRAY_PUSH(rest->nodes, rest->node_count);
    *node = (struct fbx_node){.fixed = !model, .inherits_visibility = true};
    /* The order, and the turns before and after, count only under RotationActive, unless they are just for its limits.
     */
    bool active = model && fbx_scalar(scene, model, "RotationActive", 0) != 0 &&
                  fbx_scalar(scene, model, "RotationSpaceForLimitOnly", 0) == 0;
    for (size_t i = 0; i < FBX_NODE_VALUES; i++) {
        bool given = model && (active || (i != FBX_PRE_ROTATION && i != FBX_POST_ROTATION));
        *ARRAY_PUSH(rest->values, rest->value_count) =
            given ? fbx_vector(scene, model, node_values[i].name, node_values[i].otherwise)
                  : glms_vec3_fill(node_values[i].otherwise);
    }
    if (!model)
        return (int)index;
    node->rotation_order = active ? fbx_enum(scene, model, "RotationOrder", FBX_ROTATION_ORDERS, 0) : 0;
    /* Blender only multiplies matrices, whatever its old exporter wrote. */
    node->inherit =
        reader->writer == FBX_BY_BLENDER
            ? FBX_INHERIT_RSRS
            : (enum fbx_inherit)fbx_enum(scene, model, "InheritType", FBX_INHERIT_RRS + 1, FBX_INHERIT_RRSS);
    return model->node = (int)index;
}

static void add_model(struct fbx_reader *reader, struct fbx_object *model, int parent)
{
    add_node(reader, model, fbx_copy_string(&reader->scene.file, model->name, reader->importer->arena), parent);
}

static bool has_parent(const struct fbx_object *model)
{
    FBX_EACH_DESTINATION (link, model, "Model")
        if (!link->property.length)
            return true;
    return false;
}

/* Breadth first, so that depth costs no stack. */
static void add_models(struct fbx_reader *reader)
{
    struct fbx_scene *scene = &reader->scene;
    for (size_t i = 0; i < scene->object_count; i++)
        if (word_is(scene->objects[i]->class, "Model") && !has_parent(scene->objects[i]))
            add_model(reader, scene->objects[i], 0);
    for (size_t i = 1; i < reader->rest->node_count; i++)
        FBX_EACH_SOURCE (link, reader->models[i], "Model")
            if (!link->property.length && link->source->node < 0)
                add_model(reader, link->source, (int)i);
            else if (!link->property.length && reader->nodes[link->source->node].parent != (int)i)
                importer_warn(reader->importer, WARNING_PART_LEFT_OUT,
                              "convert its instances to objects, and export it again",
                              "a node has several parents, and is drawn under only one");
    for (size_t i = 0; i < scene->object_count; i++)
        if (word_is(scene->objects[i]->class, "Model") && scene->objects[i]->node < 0)
            fbx_damaged(&scene->file, scene->objects[i]->record->name.text, "the node `%.*s` lies under itself",
                        WORD_SHOWN(scene->objects[i]->name));
}

/* An FBX's cameras look along +X, and its lights along -Y. A model's look along -Z. */
static void add_fixture_nodes(struct fbx_reader *reader)
{
    for (size_t i = 1, count = reader->rest->node_count; i < count; i++) {
        struct fbx_object *model = reader->models[i];
        bool camera = word_is(model->subclass, "Camera");
        if (!camera && !word_is(model->subclass, "Light"))
            continue;
        int node = add_node(reader, NULL, reader->nodes[i].name, (int)i);
        reader->nodes[node].matrix =
            glms_mat4_mul(fbx_geometric_transform(reader, model), matrix_rotation(camera ? GLMS_YUP : GLMS_XUP, -90));
        FBX_EACH_SOURCE (link, model, "Model")
            if (word_is(link->property, "LookAtProperty"))
                reader->rest->nodes[node].aim = link->source->node;
    }
}

static vec3s axis_of(struct fbx_scene *scene, const char *name, const char *sign, int otherwise)
{
    vec3s axis = glms_vec3_zero();
    axis.raw[fbx_enum(scene, &scene->settings, name, 3, otherwise)] =
        fbx_scalar(scene, &scene->settings, sign, 1) < 0 ? -1 : 1;
    return axis;
}

/* NULL for one that has no common name. */
static const char *unit_of(struct fbx_scene *scene)
{
    static const struct {
        double centimetres;
        const char *symbol;
    } units[] = {{0.1, "mm"}, {1, "cm"}, {2.54, "in"}, {30.48, "ft"}, {100, "m"}, {100000, "km"}};
    double given = fbx_scalar(scene, &scene->settings, "UnitScaleFactor", 0);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (fabs(given / units[i].centimetres - 1) < 1e-5)
            return units[i].symbol;
    return NULL;
}

/* Coordinates stay the file's own. Only a left-handed file is mirrored, by its root. */
static void read_axes(struct fbx_reader *reader)
{
    struct fbx_scene *scene = &reader->scene;
    struct model *model = reader->importer->model;
    model->unit = unit_of(scene);
    model->up = reader->rest->up = (enum axis)fbx_enum(scene, &scene->settings, "UpAxis", 3, AXIS_Y);
    vec3s up = axis_of(scene, "UpAxis", "UpAxisSign", AXIS_Y),
          front = axis_of(scene, "FrontAxis", "FrontAxisSign", (int)model->up);
    vec3s right = axis_of(scene, "CoordAxis", "CoordAxisSign", (int)model->up);
    mat4s usual = model_upright(model->up);
    if (front.raw[model->up] != 0)
        front = glms_vec3(glms_mat4_transpose(usual).col[2]);
    else if (glms_vec3_dot(glms_vec3_cross(up, front), right) < 0)
        reader->nodes->matrix =
            glms_scale_make(glms_vec3_sub(glms_vec3_one(), glms_vec3_scale(glms_vec3_abs(right), 2)));
    mat4s axes = {
        .col = {glms_vec4(glms_vec3_cross(up, front), 0), glms_vec4(up, 0), glms_vec4(front, 0), usual.col[3]}};
    mat4s turn = glms_mat4_transpose(glms_mat4_mul(axes, usual));
    model->turn = glms_mat4_trace(turn) == 4 ? NULL : ARENA_CLONE(reader->importer->arena, turn);
}

void fbx_read_nodes(struct fbx_reader *reader)
{
    add_node(reader, NULL, path_name(reader->importer->path), -1);
    read_axes(reader);
    add_models(reader);
    if (!reader->scene.file.failed)
        add_fixture_nodes(reader);
}
