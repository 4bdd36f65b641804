#include "scene/nodes/match.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"

struct named {
    const struct object *object;
    bool has_own_name;
};

static size_t name_count(struct named named)
{
    return named.has_own_name + (named.object->model->path ? named.object->model->node_count : 0);
}

static struct name name_at(struct named named, size_t i)
{
    return named.has_own_name && i == 0 ? name_of_object(named.object)
                                        : name_of_node(named.object->model, i - named.has_own_name);
}

/* Sets `matched` for each name that some pattern spells out, and `exact` for those patterns. */
static void match_exactly(struct named named, const struct entries *patterns, bool *exact, bool *matched)
{
    struct map by_text = {0};
    for (size_t p = patterns->count; p-- > 0;)
        *map_slot(&by_text, patterns->items[p].name, strlen(patterns->items[p].name)) = &exact[p];
    struct buffer printed = {0}, numbered = {0};
    for (size_t i = 0; i < name_count(named); i++) {
        struct name name = name_at(named, i);
        const char *const spellings[] = {name.own, name_as_printed(name, &printed), name_by_number(name, &numbered)};
        for (size_t s = 0; s < COUNT_OF(spellings); s++) {
            bool *pattern = map_get(&by_text, spellings[s], strlen(spellings[s]));
            if (pattern)
                *pattern = matched[i] = true;
        }
    }
    for (size_t p = 0; p < patterns->count; p++) /* one may be repeated */
        exact[p] = *(bool *)map_get(&by_text, patterns->items[p].name, strlen(patterns->items[p].name));
    buffer_finish(&printed);
    buffer_finish(&numbered);
    map_finish(&by_text, NULL);
}

/* Some formats' root is named after the file. `wheel*` is not meant for all of a bare wheels.obj. */
static bool is_named_after_file(struct named named, size_t i)
{
    return !named.has_own_name && i == 0 && text_equal(name_at(named, i).own, path_name(named.object->model->path));
}

/* Nor are `n*` and `*1` meant for an unnamed root, which is printed as "node 1". `node 1?` is meant for such names. */
static bool match_wildcards(struct named named, const char *pattern, bool *matched)
{
    struct buffer printed = {0};
    bool any = false, by_number = text_starts_with(pattern, "node ") || text_starts_with(pattern, "object ");
    for (size_t i = 0; i < name_count(named); i++) {
        struct name name = name_at(named, i);
        bool has_text = *name.own ? !is_named_after_file(named, i) : by_number;
        if (fnmatch(pattern, has_text ? name_as_printed(name, &printed) : "", 0) == 0)
            any = matched[i] = true;
    }
    buffer_finish(&printed);
    return any;
}

void match_patterns(const struct scene *scene, const struct object *object, const struct entries *patterns, bool *used,
                    bool *nodes)
{
    if (!patterns->count)
        return;
    const struct named named = {object, !scene->is_model};
    const struct model *model = object->model;
    bool *found = memory_zeroed(patterns->count, sizeof *found);
    bool *matched = memory_zeroed(1 + model->node_count, sizeof *matched);
    match_exactly(named, patterns, found, matched);
    for (size_t p = 0; p < patterns->count; p++) {
        if (!found[p] && strpbrk(patterns->items[p].name, "*?[\\"))
            found[p] = match_wildcards(named, patterns->items[p].name, matched);
        if (used)
            used[p] |= found[p];
    }
    for (size_t i = 0; nodes && i < model->node_count; i++) {
        int parent = model->nodes[i].parent;
        nodes[i] |= matched[named.has_own_name + i] || (parent < 0 ? named.has_own_name && matched[0] : nodes[parent]);
    }
    free(found);
    free(matched);
}

enum { LONGEST_COMPARED = 100 };

/* How many edits take the word to some piece of the name, in any letter case; then, how long the name is. */
static size_t remoteness(const char *word, const char *name)
{
    size_t length = strnlen(name, LONGEST_COMPARED), row[LONGEST_COMPARED + 1] = {0};
    for (size_t w = 0; word[w] && w < LONGEST_COMPARED; w++) {
        if (word[w] == '*')
            continue;
        size_t diagonal = row[0]++;
        for (size_t n = 1; n <= length; n++) {
            size_t changed = diagonal + (tolower((unsigned char)word[w]) != tolower((unsigned char)name[n - 1]));
            size_t skipped = 1 + (row[n] < row[n - 1] ? row[n] : row[n - 1]);
            diagonal = row[n];
            row[n] = changed < skipped ? changed : skipped;
        }
    }
    size_t least = row[0];
    for (size_t n = 1; n <= length; n++)
        least = row[n] < least ? row[n] : least;
    return least * (LONGEST_COMPARED + 1) + length;
}

static void offer(struct near_names *near, struct near_name offered)
{
    for (size_t i = 0; *offered.name.own && i < near->count; i++)
        if (text_equal(near->items[i].name.own, offered.name.own))
            return;
    size_t place = near->count;
    for (; place > 0 && near->items[place - 1].remoteness > offered.remoteness; place--)
        near->items[place] = near->items[place - 1];
    near->items[place] = offered;
    near->count += near->count < MATCH_MOST_NEAR;
}

void match_offer_names(const struct scene *scene, const struct object *object, struct near_names *near)
{
    const struct named named = {object, !scene->is_model};
    for (size_t i = 0; i < name_count(named); i++) {
        struct name name = name_at(named, i);
        if (*name.own || name.number)
            offer(near, (struct near_name){name, *name.own ? remoteness(near->pattern, name.own) : SIZE_MAX});
    }
}

void match_list_near(const struct near_names *near, struct error *err)
{
    struct buffer printed = {0};
    for (size_t i = 0; i < near->count; i++)
        error_add_detail(err, "\"%.200s\"", name_as_printed(near->items[i].name, &printed));
    buffer_finish(&printed);
}
