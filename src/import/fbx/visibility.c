/* Which nodes are drawn: by their own properties, their display layers, and their levels of detail. */
#include <stdlib.h>

#include "import/fbx/reader.h"

enum display_level { USE_LOD, SHOW, HIDE };

static enum display_level display_level(struct fbx_reader *reader, struct fbx_object *group, size_t level)
{
    const char *name = text_format(&reader->scene.arena, "DisplayLevels|Level%zu", level);
    return (enum display_level)fbx_enum(&reader->scene, group, name, HIDE + 1, USE_LOD);
}

/* The finest level that is to be shown, or else that is not hidden. The children are the levels, in order. */
static void choose_level(struct fbx_reader *reader, size_t first, size_t end, bool *excluded)
{
    struct fbx_object *group = fbx_attribute_of(reader->models[reader->nodes[first].parent]);
    size_t chosen = end;
    for (size_t i = first; i < end; i++) {
        enum display_level level = display_level(reader, group, i - first);
        chosen = level == SHOW || (level == USE_LOD && chosen == end) ? i : chosen;
        if (level == SHOW)
            break;
    }
    for (size_t i = first; i < end; i++)
        excluded[i] |= i != chosen;
    /* Maya saves or keys as invisible the levels that its own camera did not need. */
    if (chosen < end)
        reader->rest->nodes[chosen].always_visible = true;
}

/* The length of a name without an ending such as "_LOD2", whose number goes to *level; 0 if it has none. */
static size_t stem_length(const char *name, long *level)
{
    const char *ending = strrchr(name, '_');
    char *rest;
    if (!ending || strncasecmp(ending, "_LOD", strlen("_LOD")) != 0)
        return 0;
    *level = strtol(ending + strlen("_LOD"), &rest, 10);
    return *rest || rest == ending + strlen("_LOD") ? 0 : (size_t)(ending - name);
}

/* Game engines take siblings that are named so for levels of detail, though no group says it. */
static void choose_named_levels(struct fbx_reader *reader, size_t first, size_t end, bool *excluded)
{
    struct map finest = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = first; i < end; i++) {
            long level = 0;
            size_t length = stem_length(reader->nodes[i].name, &level);
            if (!length || !(reader->rest->values[i * FBX_NODE_VALUES + FBX_VISIBILITY].x > 0))
                continue;
            long **least = (long **)map_slot(&finest, reader->nodes[i].name, length);
            if (!*least || level < **least)
                *least = ARENA_CLONE(&reader->scene.arena, level);
            excluded[i] |= pass && level > **least;
        }
    }
    map_finish(&finest, NULL);
}

/* Unreal's names for the shapes that stand for a mesh in collisions. */
static bool is_collision_hull(const char *name)
{
    return text_starts_with(name, "UCX_") || text_starts_with(name, "UBX_") || text_starts_with(name, "USP_") ||
           text_starts_with(name, "UCP_");
}

void fbx_read_visibility(struct fbx_reader *reader)
{
    struct fbx_scene *scene = &reader->scene;
    size_t count = reader->rest->node_count;
    bool *excluded = arena_zeroed(&scene->arena, count, sizeof *excluded); /* with all that is under it */
    for (size_t first = 1, end = 1; first < count && reader->models[first]; first = end) {
        int parent = reader->nodes[first].parent;
        while (end < count && reader->models[end] && reader->nodes[end].parent == parent)
            end++;
        bool group = parent && word_is(reader->models[parent]->subclass, "LodGroup");
        (group ? choose_level : choose_named_levels)(reader, first, end, excluded);
    }
    bool has_others = false;
    for (size_t i = 1; i < count && reader->models[i]; i++)
        has_others |= word_is(reader->models[i]->subclass, "Mesh") && !is_collision_hull(reader->nodes[i].name);
    for (size_t i = 1; i < count && reader->models[i]; i++) {
        struct fbx_object *model = reader->models[i];
        FBX_EACH_DESTINATION (link, model, "CollectionExclusive")
            excluded[i] |= fbx_scalar(scene, link->destination, "Show", 1) == 0;
        excluded[i] |= excluded[reader->nodes[i].parent];
        reader->rest->nodes[i].never_shown = excluded[i] || fbx_scalar(scene, model, "Show", 1) == 0 ||
                                             (has_others && is_collision_hull(reader->nodes[i].name));
        /* In Blender, hiding an object leaves its children in view. */
        reader->rest->nodes[i].inherits_visibility =
            reader->writer != FBX_BY_BLENDER && fbx_scalar(scene, model, "Visibility Inheritance", 1) != 0;
    }
}

const bool *fbx_find_shown(struct fbx_reader *reader)
{
    const struct fbx_rest_pose *rest = reader->rest;
    bool *visible = arena_zeroed(&reader->scene.arena, rest->node_count, sizeof *visible);
    for (size_t i = 0; i < rest->node_count; i++) {
        size_t value = i * FBX_NODE_VALUES + FBX_VISIBILITY;
        visible[i] = (rest->values[value].x > 0 || reader->keyed[value] || rest->nodes[i].always_visible) &&
                     (!i || !rest->nodes[i].inherits_visibility || visible[reader->nodes[i].parent]);
    }
    bool meshes[2] = {0}; /* whether any is hidden, and any shows */
    for (size_t i = 0; i < rest->node_count; i++) {
        visible[i] &= !rest->nodes[i].never_shown;
        meshes[visible[i]] |= reader->models[i] && word_is(reader->models[i]->subclass, "Mesh");
    }
    if (!meshes[false] || meshes[true])
        return visible;
    importer_warn(reader->importer, WARNING_PART_LEFT_OUT, "show those that you want, and export it again",
                  "every mesh in the file is hidden, so all are drawn");
    for (size_t i = 0; i < rest->node_count; i++) {
        rest->nodes[i].never_shown = false;
        rest->nodes[i].always_visible = visible[i] = true;
    }
    return visible;
}
