/* Before version 6, a Model holds all that belongs to it, and names its children. This lists those as the objects,
 * properties and connections that later versions have. */
#include "import/fbx/objects.h"

struct word fbx_transform_property(struct word channel)
{
    return word_is(channel, "T")   ? fbx_word("Lcl Translation")
           : word_is(channel, "R") ? fbx_word("Lcl Rotation")
           : word_is(channel, "S") ? fbx_word("Lcl Scaling")
                                   : channel;
}

static void add_transform(struct fbx_scene *scene, struct fbx_object *model, const struct fbx_record *transform)
{
    FBX_EACH_CHILD (channel, transform) {
        struct fbx_property property = {fbx_transform_property(fbx_first(&scene->file, channel).text)};
        FBX_EACH_CHILD (axis, channel)
            if (word_is(axis->name, "Channel") && property.count < 3)
                property.numbers[property.count++] = fbx_number(&scene->file, axis, "Default", 0);
        fbx_add_property(scene, model, property);
    }
}

static void add_channels(struct fbx_scene *scene, struct fbx_object *model, const struct fbx_record *parent)
{
    FBX_EACH_CHILD (channel, parent) {
        if (!word_is(channel->name, "Channel"))
            continue;
        struct word name = fbx_first(&scene->file, channel).text;
        if (word_is(name, "Transform"))
            add_transform(scene, model, channel);
        else
            fbx_add_property(scene, model,
                             (struct fbx_property){name, {fbx_number(&scene->file, channel, "Default", 0)}, 1});
    }
}

static void add_material(struct fbx_scene *scene, struct fbx_object *model, const struct fbx_record *record)
{
    static const char *const names[][2] = {
        {"Diffuse", "DiffuseColor"}, {"Emissive", "EmissiveColor"}, {"Shininess", "Shininess"}, {"Alpha", "Opacity"}};
    struct fbx_object *material = fbx_add_object(scene, record, record->name);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct fbx_property property = {fbx_word(names[i][1])};
        fbx_read_numbers(fbx_values(&scene->file, fbx_child(record, names[i][0])), &property);
        fbx_add_property(scene, material, property);
    }
    fbx_connect(scene, material, model, fbx_word(""));
}

/* A link is a cluster, under the name of its bone. */
static void add_link(struct fbx_scene *scene, struct fbx_object *skin, const struct fbx_record *record)
{
    struct fbx_object *bone = fbx_find_object(scene, fbx_word("Model"), fbx_first(&scene->file, record));
    struct fbx_object *cluster = fbx_add_object(scene, record, fbx_word("Deformer"));
    cluster->subclass = fbx_word("Cluster");
    fbx_connect(scene, cluster, skin, fbx_word(""));
    fbx_connect(scene, bone, cluster, fbx_word(""));
}

static void add_members(struct fbx_scene *scene, struct fbx_object *model)
{
    struct fbx_object *skin = NULL;
    FBX_EACH_CHILD (record, model->record) {
        struct fbx_values values = fbx_values(&scene->file, record);
        if (word_is(record->name, "Children")) {
            for (struct fbx_value child; (child = fbx_next(&values)).type;)
                fbx_connect(scene, fbx_find_object(scene, model->class, child), model, fbx_word(""));
        } else if (word_is(record->name, "Material")) {
            add_material(scene, model, record);
        } else if (word_is(record->name, "Texture")) {
            fbx_connect(scene, fbx_add_object(scene, record, record->name), model, fbx_word(""));
        } else if (word_is(record->name, "Link")) {
            if (!skin) {
                skin = fbx_add_object(scene, NULL, fbx_word("Deformer"));
                skin->subclass = fbx_word("Skin");
                fbx_connect(scene, skin, model, fbx_word(""));
            }
            add_link(scene, skin, record);
        }
    }
    add_channels(scene, model, model->record);
}

void fbx_legacy_read(struct fbx_scene *scene)
{
    FBX_EACH_CHILD (record, scene->file.records) {
        if (word_is(record->name, "Model")) {
            struct fbx_object *model = fbx_add_object(scene, record, record->name);
            model->subclass =
                fbx_child(record, "Vertices") ? fbx_word("Mesh") : fbx_string(&scene->file, record, "Type");
        }
    }
    for (size_t i = 0, count = scene->object_count; i < count; i++)
        add_members(scene, scene->objects[i]);
    /* From version 5.8, only takes say where a Model is. */
    const struct fbx_record *take = fbx_child(fbx_child(scene->file.records, "Takes"), "Take");
    FBX_EACH_CHILD (record, take) {
        struct fbx_object *model = fbx_find_object(scene, record->name, fbx_first(&scene->file, record));
        if (model && !model->properties.count)
            add_channels(scene, model, record);
    }
}
