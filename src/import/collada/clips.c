/* From animations to clips: what each channel targets, and which channels play together. */
#include <stdlib.h>

#include "import/collada/reader.h"

/* A <channel>'s `made`. It has no curves if it drives nothing. */
struct read_channel {
    struct channel channel;
    double end; /* the time of its last key */
};

struct channel_list {
    const struct read_channel **items;
    size_t count;
};

struct clip_list {
    struct clip *items;
    size_t count;
    const bool *hidden; /* as a motion has it, once one needs it */
};

void collada_expose(struct collada_reader *reader, struct element *element, struct member member)
{
    element->member = ARENA_CLONE(reader->scratch, member);
}

/* The nearest below `scope`. Other nodes' transforms have the same sids, so only a node is looked for within those. */
static struct element *by_sid(struct collada_reader *reader, const struct element *scope, const char *sid, bool last)
{
    for (struct element *child = scope->child; child; child = child->next, reader->effort++)
        if (text_equal(element_attribute(child, "sid"), sid))
            return child;
    struct element *found = NULL;
    for (struct element *child = scope->child; child && !found; child = child->next)
        found = last && element_is(child, "node") ? NULL : by_sid(reader, child, sid, last);
    return found;
}

/* Follows "id/sid/sid". */
static struct element *by_path(struct collada_reader *reader, const struct element *from, char *path)
{
    const char *id = strsep(&path, "/");
    struct element *found = element_by_id(from, "node", id);
    found = found ? found : element_by_id(from, "", id);
    for (const char *sid; found && collada_afford(reader, 0) && (sid = strsep(&path, "/"));)
        found = by_sid(reader, found, sid, !path);
    return found;
}

/* Cuts ".X", "(3)" or "(3)(0)" off a target, and gives the place of the value that it selects, or SIZE_MAX for all. */
static size_t cut_selection(char *target)
{
    static const char *const names[] = {".X", ".Y", ".Z", ".ANGLE", ".R", ".G", ".B", ".A"};
    char *name = strrchr(target, '.'), *bracket = strchr(strrchr(target, '/') ? strrchr(target, '/') : target, '(');
    if (bracket && text_ends_with(bracket, ")")) {
        char *end;
        size_t first = strtoul(bracket + 1, &end, 10) & UINT32_MAX;
        *bracket = '\0';
        /* Exporters write a matrix's column, and then its row. */
        return text_starts_with(end, ")(") ? first + 4 * (strtoul(end + 2, NULL, 10) & UINT32_MAX) : first;
    }
    for (size_t i = 0; name && i < COUNT_OF(names); i++) {
        if (text_equal(name, names[i])) {
            *name = '\0';
            return i % 4;
        }
    }
    return SIZE_MAX;
}

static void warn_of_target(struct collada_reader *reader, const struct element *channel, const struct element *target)
{
    static const char *const libraries[][2] = {{"library_effects", "materials"},
                                               {"library_materials", "materials"},
                                               {"library_lights", "lights"},
                                               {"library_cameras", "lenses"},
                                               {"library_geometries", "vertices"}};
    if (!target)
        collada_warn(reader, channel->document->root, WARNING_DATA_IGNORED, NULL,
                     "some channels of its animation target what is not in the file");
    for (; target; target = target->parent)
        for (size_t i = 0; i < COUNT_OF(libraries); i++)
            if (element_is(target, libraries[i][0]))
                collada_warn(reader, target, WARNING_APPROXIMATED, NULL,
                             "the model animates its %s, and is drawn without that", libraries[i][1]);
}

/* It has no variable if the target is not one that plays, or is not in the scene. */
static struct member target_of(struct collada_reader *reader, const struct element *channel)
{
    char *path = memory_strdup(element_attribute(channel, "target"));
    size_t place = cut_selection(path);
    const struct element *target = by_path(reader, channel, path);
    free(path);
    struct member member = target && target->member ? *target->member : (struct member){0};
    if (!member.variable || (place != SIZE_MAX && place >= member.count)) {
        warn_of_target(reader, channel, member.variable ? NULL : target);
        return (struct member){0};
    }
    return place == SIZE_MAX ? member : (struct member){member.variable, member.first + place, 1};
}

static const struct read_channel *read_channel(struct collada_reader *reader, struct element *element)
{
    if (element->made)
        return element->made;
    struct read_channel *read = element->made = arena_zeroed(reader->scratch, 1, sizeof *read);
    const struct element *sampler = collada_follow(reader, element, "source", "sampler");
    read->channel.member = target_of(reader, element);
    if (!read->channel.member.variable)
        return read;
    if (!sampler)
        collada_warn(reader, element, WARNING_PART_LEFT_OUT, "export it again",
                     "a channel is left out, since its sampler is not there");
    else if (collada_read_sampler(reader, sampler, &read->channel))
        read->end = read->channel.curves->keys[read->channel.curves->key_count - 1].time;
    return read;
}

static void gather(struct collada_reader *reader, const struct element *animation, struct channel_list *list)
{
    for (struct element *child = animation ? animation->child : NULL; child && collada_afford(reader, sizeof(void *));
         child = child->next) {
        const struct read_channel *read = element_is(child, "channel") ? read_channel(reader, child) : NULL;
        if (read && read->channel.curves && !reader->failed)
            POINTER_PUSH(list->items, list->count) = read;
        if (element_is(child, "animation"))
            gather(reader, child, list);
    }
}

/* Whether each node is hidden of itself. */
static const bool *hidden_at_rest(struct collada_reader *reader)
{
    bool *hidden = arena_zeroed(reader->arena, reader->node_count, sizeof *hidden);
    for (size_t i = 0; i < reader->node_count && collada_afford(reader, 0); i++)
        hidden[i] = collada_number(element_extra(reader->placed[i].element, "visibility"), 1) <= 0;
    return hidden;
}

static void list_tracks(struct collada_reader *reader, const struct motion *motion, struct clip *clip)
{
    struct track *tracks = NULL;
    for (size_t i = 0; i < motion->driven.count; i++) {
        const struct variable *variable = motion->driven.items[i].variable;
        bool weights = variable->role == VARIABLE_WEIGHTS;
        for (size_t k = 0; k < variable->nodes.count && collada_afford(reader, sizeof *tracks); k++)
            *ARRAY_PUSH(tracks, clip->track_count) =
                (struct track){variable->nodes.items[k], weights ? TRACK_WEIGHTS : TRACK_TRANSLATION,
                               .size = weights ? variable->size : 3};
    }
    clip->tracks = arena_adopt(reader->arena, tracks);
}

/* With an `end` that is not after `start`, it lasts until its last key. It frees the list. */
static void add_clip(struct collada_reader *reader, struct clip_list *clips, const char *name, double start, double end,
                     struct channel_list list)
{
    struct motion *motion = arena_zeroed(reader->arena, 1, sizeof *motion);
    *motion = (struct motion){start, .node_count = reader->node_count};
    double last = start;
    for (size_t i = 0; i < list.count && collada_afford(reader, sizeof(struct channel)); i++) {
        struct variable *variable = list.items[i]->channel.member.variable;
        if (variable->clip != clips->count + 1) {
            variable->clip = clips->count + 1;
            variable->place = motion->driven.count;
            ARENA_PUSH(reader->arena, motion->driven)->variable = variable;
        }
        *ARENA_PUSH(reader->arena, motion->driven.items[variable->place].channels) = list.items[i]->channel;
        if (variable->role == VARIABLE_VISIBILITY)
            motion->hidden = clips->hidden = clips->hidden ? clips->hidden : hidden_at_rest(reader);
        last = fmax(last, list.items[i]->end);
    }
    struct clip clip = {arena_strdup(reader->arena, name), (end > start ? end : last) - start,
                        .evaluate = motion_evaluate, .data = motion};
    list_tracks(reader, motion, &clip);
    if (list.count)
        *ARRAY_PUSH(clips->items, clips->count) = clip;
    free(list.items);
}

static void add_named_clips(struct collada_reader *reader, struct clip_list *clips)
{
    EACH_CHILD (library, reader->root, "library_animation_clips") {
        EACH_CHILD (clip, library, "animation_clip") {
            struct channel_list list = {0};
            EACH_CHILD (instance, clip, "instance_animation")
                gather(reader, collada_follow(reader, instance, "url", "animation"), &list);
            add_clip(reader, clips, element_label(clip), collada_real(clip, "start", 0), collada_real(clip, "end", 0),
                     list);
        }
    }
}

/* Channels that play together, in a file that has no clips. */
struct take {
    struct channel_list list;
    const char *name;
};

/* The first take in which nothing drives the same values. `taken` has the number that do, for each value. */
static size_t free_take(struct map *taken, struct channel_list list, struct arena *scratch)
{
    size_t take = 0;
    for (int marks = 0; marks < 2; marks++) {
        for (size_t i = 0; i < list.count; i++) {
            const struct member *member = &list.items[i]->channel.member;
            void **slot = map_slot(taken, member, sizeof *member);
            size_t *count = *slot = *slot ? *slot : arena_zeroed(scratch, 1, sizeof *count);
            take = !marks && *count > take ? *count : take;
            *count = marks ? take + 1 : *count;
        }
    }
    return take;
}

/* All the animations play at once, unless they drive the same values: those are different actions. */
static void add_takes(struct collada_reader *reader, struct clip_list *clips)
{
    struct take *takes = NULL;
    size_t count = 0;
    struct map taken = {0};
    EACH_CHILD (library, reader->root, "library_animations") {
        EACH_CHILD (animation, library, "animation") {
            struct channel_list list = {0};
            gather(reader, animation, &list);
            size_t place = free_take(&taken, list, reader->scratch);
            if (list.count && place == count)
                ARRAY_PUSH(takes, count)->name = element_attribute(animation, "name");
            else if (list.count && !text_equal(takes[place].name, element_attribute(animation, "name")))
                takes[place].name = "";
            for (size_t i = 0; i < list.count; i++)
                POINTER_PUSH(takes[place].list.items, takes[place].list.count) = list.items[i];
            free(list.items);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const char *numbered = i ? text_format(reader->scratch, "animation %zu", i + 1) : "animation";
        add_clip(reader, clips, *takes[i].name ? takes[i].name : numbered, 0, 0, takes[i].list);
    }
    map_finish(&taken, NULL);
    free(takes);
}

void collada_read_clips(struct collada_reader *reader)
{
    struct clip_list clips = {0};
    add_named_clips(reader, &clips);
    if (!clips.count)
        add_takes(reader, &clips);
    reader->importer->model->clips = arena_adopt(reader->arena, clips.items);
    reader->importer->model->clip_count = clips.count;
}
