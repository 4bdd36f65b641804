/* An object's properties, which are read when the first is asked for. */
#include <stdlib.h>

#include "import/fbx/objects.h"

void fbx_read_numbers(struct fbx_values values, struct fbx_property *property)
{
    struct fbx_value value = fbx_next(&values);
    property->text = value.type == FBX_STRING ? value.text : fbx_word("");
    for (; value.type == FBX_NUMBER || value.type == FBX_LETTER; value = fbx_next(&values)) {
        /* A boolean may be a letter: Y, T, N or F. */
        bool letter = value.type == FBX_LETTER && value.integer > 1;
        if (property->count < COUNT_OF(property->numbers))
            property->numbers[property->count++] = letter ? value.integer == 'Y' || value.integer == 'T' : value.number;
    }
}

void fbx_add_property(struct fbx_scene *scene, struct fbx_object *object, struct fbx_property property)
{
    property.text = property.text.text ? property.text : fbx_word("");
    *ARENA_PUSH(&scene->arena, object->properties) = property;
}

static int by_name(const void *a, const void *b)
{
    struct word first = ((const struct fbx_property *)a)->name, second = ((const struct fbx_property *)b)->name;
    return first.length != second.length ? first.length < second.length ? -1 : 1
                                         : memcmp(first.text, second.text, first.length);
}

/* Of two with one name, the later counts, and so comes first. */
static int by_name_then_last(const void *a, const void *b)
{
    int order = by_name(a, b);
    return order                                                                                       ? order
           : ((const struct fbx_property *)a)->name.text > ((const struct fbx_property *)b)->name.text ? -1
                                                                                                       : 1;
}

/* A name, a type, from version 7 a label, flags, and the value. */
static void read_list(struct fbx_scene *scene, const struct fbx_record *list, struct fbx_properties *properties)
{
    properties->items = arena_zeroed(&scene->arena, list->descendants, sizeof *properties->items);
    properties->count = 0;
    FBX_EACH_CHILD (record, list) {
        struct fbx_values values = fbx_values(&scene->file, record);
        struct fbx_property *property = &properties->items[properties->count++];
        property->name = fbx_next(&values).text;
        for (int skipped = word_is(record->name, "P") ? 3 : 2; skipped > 0; skipped--)
            fbx_next(&values);
        fbx_read_numbers(values, property);
    }
}

struct fbx_properties fbx_own_properties(struct fbx_scene *scene, struct fbx_object *object)
{
    struct fbx_properties *properties = &object->properties;
    if (object->properties_read)
        return *properties;
    object->properties_read = true;
    const struct fbx_record *list = fbx_child(object->record, "Properties70");
    if (list || (list = fbx_child(object->record, "Properties60")))
        read_list(scene, list, properties);
    if (properties->count)
        qsort(properties->items, properties->count, sizeof *properties->items, by_name_then_last);
    size_t kept = 0;
    for (size_t i = 0; i < properties->count; i++)
        if (!kept || by_name(&properties->items[kept - 1], &properties->items[i]))
            properties->items[kept++] = properties->items[i];
    properties->count = kept;
    return *properties;
}

const struct fbx_property *fbx_own_property(struct fbx_scene *scene, struct fbx_object *object, struct word name)
{
    struct fbx_properties all = fbx_own_properties(scene, object);
    return all.count ? bsearch(&(struct fbx_property){name}, all.items, all.count, sizeof *all.items, by_name) : NULL;
}

const struct fbx_property *fbx_property(struct fbx_scene *scene, struct fbx_object *object, const char *name)
{
    const struct fbx_property *own = fbx_own_property(scene, object, fbx_word(name));
    struct fbx_object *template =
        own || !object->class.length ? NULL : map_get(&scene->templates, object->class.text, object->class.length);
    return template ? fbx_own_property(scene, template, fbx_word(name)) : own;
}

double fbx_scalar(struct fbx_scene *scene, struct fbx_object *object, const char *name, double otherwise)
{
    const struct fbx_property *property = fbx_property(scene, object, name);
    return property && property->count && isfinite((float)property->numbers[0]) ? property->numbers[0] : otherwise;
}

vec3s fbx_vector(struct fbx_scene *scene, struct fbx_object *object, const char *name, float otherwise)
{
    const struct fbx_property *property = fbx_property(scene, object, name);
    vec3s vector = glms_vec3_fill(otherwise);
    for (size_t c = 0; property && c < 3 && c < property->count; c++)
        vector.raw[c] = isfinite((float)property->numbers[c]) ? (float)property->numbers[c] : otherwise;
    return vector;
}

int fbx_enum(struct fbx_scene *scene, struct fbx_object *object, const char *name, int count, int otherwise)
{
    double value = fbx_scalar(scene, object, name, otherwise);
    return value >= 0 && value < count ? (int)value : otherwise;
}

struct word fbx_member_name(struct word name)
{
    const char *bar = memrchr(name.text, '|', name.length);
    return bar ? (struct word){bar + 1, (size_t)(name.text + name.length - bar - 1)} : name;
}
