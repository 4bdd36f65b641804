/* An attribute takes the first of: a buffer's values, the object's constant, its instances' values, the mesh's, a
 * default. */
#include <string.h>

#include "glsl/analyse/guess.h"
#include "render/graph/link/sources.h"

const char *const link_attribute_names[] = {ATTRIBUTE_POSITION,
                                            ATTRIBUTE_NORMAL,
                                            ATTRIBUTE_TEXCOORD,
                                            ATTRIBUTE_TEXCOORD "1",
                                            ATTRIBUTE_COLOR,
                                            ATTRIBUTE_TANGENT,
                                            NULL};

/* In the same order: old desktop GLSL's name for each, and its value in a mesh that lacks it. */
static const struct {
    const char *fixed_name;
    float value[4];
} standard[] = {
    {"gl_Vertex", {0, 0, 0, 1}}, {"gl_Normal", {0, 0, 1, 1}}, {"gl_MultiTexCoord0", {0, 0, 0, 1}},
    {"", {0, 0, 0, 1}},          {"gl_Color", {1, 1, 1, 1}},  {"", {1, 0, 0, 1}},
};

static const char *meaning_of(const struct graph_draw *draw, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (text_equal(name, standard[i].fixed_name))
            return link_attribute_names[i];
    const struct entry *bound = entries_find(&draw_object(draw)->bind, name);
    const char *meant = bound ? bound->text : name;
    if (bound || entries_find(&draw_object(draw)->attributes, name) ||
        attributes_find(&draw_object(draw)->instances, name) || attributes_find(&draw->mesh->vertices, name))
        return meant;
    const char *guess = dialect_find_input(draw->shader->glsl.dialect, name);
    guess = guess ? guess : guess_attribute(name);
    guess = guess || !draw->planned->in_clip_space ? guess : guess_attribute_loosely(name);
    return guess ? guess : name;
}

static bool check_size(const struct gpu_variable *attribute, size_t size, struct place place, struct error *err)
{
    size_t wanted = (size_t)attribute->rows * (size_t)attribute->columns;
    if (attribute->columns > 1 ? size == wanted : size <= 4)
        return true;
    return error_at(err, place, "attribute `%s` has type %s, which takes %zu number%s, not %zu", attribute->name,
                    attribute->type, wanted, text_plural(wanted), size);
}

static void use_default(struct graph *graph, const struct graph_draw *draw, const struct gpu_variable *attribute,
                        const char *name, struct gpu_feed *feed)
{
    for (size_t i = 0; i < COUNT_OF(standard); i++) {
        if (text_equal(name, link_attribute_names[i])) {
            memcpy(feed->constant, standard[i].value, sizeof standard[i].value);
            return;
        }
    }
    const char *guess = guess_attribute_loosely(name);
    const char *hint = guess ? text_format(&graph->arena, "add `bind: {%s: %s}` to the object", name, guess)
                             : "give it values under the object's `attributes`, or `bind` it to a built-in name";
    warnings_note(&graph->warnings, WARNING_LEFT_AT_ZERO, link_place(draw, attribute->name, &graph->arena), hint,
                  "nothing feeds attribute `%s`, so it is zero", attribute->name);
}

static bool link_attribute(struct graph *graph, struct graph_draw *draw, const struct gpu_variable *attribute,
                           struct attribute_source *found, struct error *err)
{
    const struct object *object = draw_object(draw);
    const char *name = meaning_of(draw, attribute->name);
    const struct entry *constant = entries_find(&object->attributes, attribute->name);
    constant = constant ? constant : entries_find(&object->attributes, name);
    struct gpu_feed *feed = &found->feed;
    feed->constant[3] = 1;
    if (constant) {
        if (!check_size(attribute, constant->numbers.count, constant->place, err))
            return false;
        for (size_t i = 0; i < constant->numbers.count; i++)
            feed->constant[i] = (float)constant->numbers.items[i];
        return true;
    }
    feed->per_instance = attributes_find(&object->instances, name) != NULL;
    const struct attributes *source = feed->per_instance ? &object->instances : &draw->mesh->vertices;
    const struct attribute *values = attributes_find(source, name);
    if (!values) {
        use_default(graph, draw, attribute, name, feed);
        return true;
    }
    found->name = feed->per_instance ? NULL : values->name;
    feed->size = values->size;
    feed->buffer = scene_cache_buffer(graph->plan->cache, values->values, source->rows * (size_t)values->size,
                                      attribute->scalar == GPU_INT || attribute->scalar == GPU_UINT);
    return check_size(attribute, (size_t)values->size, object->place, err);
}

/* It may add vertices, so it comes before any attribute is fed. What deforms has had its tangents since the plan. */
static void add_tangents(struct graph *graph, struct graph_draw *draw, const struct gpu_interface *interface)
{
    for (size_t i = 0; i < interface->attribute_count; i++)
        if (!attributes_find(&draw->mesh->vertices, ATTRIBUTE_TANGENT) &&
            text_equal(meaning_of(draw, interface->attributes[i].name), ATTRIBUTE_TANGENT))
            draw->mesh = scene_cache_mesh(graph->plan->cache, draw->mesh,
                                          object_counts_vertices(draw_object(draw)) ? MESH_SAME_VERTICES_WITH_TANGENTS
                                                                                    : MESH_WITH_TANGENTS);
}

bool link_attributes(struct graph *graph, struct graph_step *step, struct graph_draw *draw, struct error *err)
{
    const struct gpu_interface *interface = gpu_program_interface(draw->program);
    add_tangents(graph, draw, interface);
    draw->attribute_sources = arena_zeroed(&graph->arena, interface->attribute_count, sizeof *draw->attribute_sources);
    for (size_t i = 0; i < interface->attribute_count; i++) {
        struct attribute_source *source = &draw->attribute_sources[i];
        source->builtin = draw->instanced ? builtin_find(interface->attributes[i].name) : NULL;
        if (source->builtin)
            continue;
        if (!link_buffer_feed(graph, step, draw, &interface->attributes[i], &source->feed, err) ||
            (!source->feed.buffer && !link_attribute(graph, draw, &interface->attributes[i], source, err)))
            return false;
    }
    return true;
}
