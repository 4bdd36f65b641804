#include "app/suite/groups/groups.h"

#include <stdlib.h>
#include <string.h>

#include "app/suite/groups/describe.h"
#include "app/suite/groups/likeness.h"
#include "base/map.h"

/* So many scenes whose own files changed, and whose pictures changed alike, are taken to have had one edit. */
enum { ONE_EDIT = 4 };

struct found {
    struct members members;
    size_t peers; /* tests with the same cause */
    double size;  /* of its largest change */
};

struct grouping {
    struct arena arena;
    LIST_OF(struct found) found;
};

static int compare_members(const void *first, const void *second)
{
    const struct member *a = first, *b = second;
    int order = strcmp(a->key, b->key);
    if (!order && a->cluster != b->cluster)
        return a->cluster < b->cluster ? -1 : 1;
    order = order ? order : strcmp(a->result->name, b->result->name);
    return order ? order : strcmp(a->result->golden, b->result->golden);
}

static void sort_members(struct members members)
{
    if (members.count)
        qsort(members.items, members.count, sizeof *members.items, compare_members);
}

/* Takes the leading members that have one key and one cluster. */
static struct members take_run(struct members *rest)
{
    struct members run = {rest->items};
    while (run.count < rest->count && rest->items[run.count].cluster == run.items->cluster &&
           text_equal(rest->items[run.count].key, run.items->key))
        run.count++;
    *rest = (struct members){rest->items + run.count, rest->count - run.count};
    return run;
}

static void split_inputs(struct members members, struct arena *arena)
{
    static char several;
    struct map scenes = {0};
    for (struct member *member = members.items; member < members.items + members.count; member++) {
        const struct texts *inputs = &member->result->changed_inputs;
        for (size_t i = 0; i < inputs->count; i++) {
            void **scene = map_slot(&scenes, inputs->items[i], strlen(inputs->items[i]));
            bool is_alone = !*scene || (*scene != &several && text_equal(*scene, member->result->scene));
            *scene = is_alone ? (void *)member->result->scene : &several;
        }
    }
    for (struct member *member = members.items; member < members.items + members.count; member++) {
        const struct texts *inputs = &member->result->changed_inputs;
        for (size_t i = 0; i < inputs->count; i++) {
            bool is_shared = map_get(&scenes, inputs->items[i], strlen(inputs->items[i])) == &several;
            struct texts *list = is_shared ? &member->shared : &member->own;
            *ARENA_PUSH(arena, *list) = inputs->items[i];
        }
    }
    map_finish(&scenes, NULL);
}

static void append_texts(struct buffer *key, const struct texts *texts)
{
    buffer_puts(key, "|");
    for (size_t i = 0; i < texts->count; i++)
        buffer_printf(key, "%zu:%s", strlen(texts->items[i]), texts->items[i]);
}

/* All but the look of the change, and the names of a scene's own files. */
static const char *key_of(const struct member *member, struct arena *arena)
{
    const struct test_result *result = member->result;
    struct buffer key = {0};
    buffer_printf(&key, "%d%s\n", result->status, describe_outcome(result, arena));
    if (result->status != RESULT_ERROR) {
        append_texts(&key, &result->cause);
        append_texts(&key, &member->shared);
        buffer_printf(&key, "|%d%d%d", result->change != NULL, result->cause.items != NULL, member->own.count > 0);
    }
    return arena_adopt(arena, buffer_take(&key));
}

static void add_group(struct grouping *grouping, struct members members, size_t peers)
{
    struct found *found = ARENA_PUSH(&grouping->arena, grouping->found);
    *found = (struct found){members, peers};
    for (size_t i = 0; i < members.count; i++) {
        const struct change_figures *change = members.items[i].result->change;
        found->size = change && change->size > found->size ? change->size : found->size;
    }
}

static void add_by_own_inputs(struct grouping *grouping, struct members alike, size_t peers)
{
    size_t causes = 0;
    for (size_t i = 0; i < alike.count; i++) {
        struct buffer key = {0};
        append_texts(&key, &alike.items[i].own);
        alike.items[i].key = arena_adopt(&grouping->arena, buffer_take(&key));
    }
    sort_members(alike);
    for (struct members rest = alike; rest.count; take_run(&rest))
        causes++;
    if (causes >= ONE_EDIT || !alike.items->own.count || alike.items->result->status == RESULT_ERROR) {
        add_group(grouping, alike, peers);
        return;
    }
    while (alike.count) {
        struct members run = take_run(&alike);
        add_group(grouping, run, run.count);
    }
}

static int compare_found(const void *first, const void *second)
{
    const struct found *a = first, *b = second;
    const struct test_result *one = a->members.items->result, *other = b->members.items->result;
    if (result_is_failure(one) != result_is_failure(other))
        return result_is_failure(one) ? -1 : 1;
    if (a->members.count != b->members.count)
        return a->members.count < b->members.count ? -1 : 1;
    if (a->peers != b->peers)
        return a->peers < b->peers ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->members.items < b->members.items ? -1 : 1;
}

void groups_assign(const struct report *report)
{
    struct grouping grouping = {0};
    struct members rest = {0};
    for (size_t i = 0; i < report->tests.count; i++) {
        struct test_result *result = report->tests.items[i];
        result->group = 0;
        result->group_description = NULL;
        if (result_is_failure(result) || result_is_changed(result))
            *ARENA_PUSH(&grouping.arena, rest) = (struct member){result};
    }
    split_inputs(rest, &grouping.arena);
    for (size_t i = 0; i < rest.count; i++)
        rest.items[i].key = key_of(&rest.items[i], &grouping.arena);
    sort_members(rest);
    while (rest.count) {
        struct members peers = take_run(&rest);
        const struct member *first = peers.items;
        if (first->result->change && first->result->status != RESULT_ERROR)
            likeness_cluster(peers, first->shared.count || (first->result->cause.count && !first->own.count));
        sort_members(peers);
        for (size_t count = peers.count; peers.count;)
            add_by_own_inputs(&grouping, take_run(&peers), count);
    }
    if (grouping.found.count)
        qsort(grouping.found.items, grouping.found.count, sizeof(struct found), compare_found);
    for (size_t i = 0; i < grouping.found.count; i++) {
        struct members members = grouping.found.items[i].members;
        const char *description = describe_group(members, report->arena);
        for (size_t m = 0; m < members.count; m++) {
            members.items[m].result->group = i + 1;
            members.items[m].result->group_description = description;
        }
    }
    arena_finish(&grouping.arena);
}

struct groups groups_list(const struct report *report)
{
    size_t last = 0;
    for (size_t i = 0; i < report->tests.count; i++)
        if (report->tests.items[i]->group_description && report->tests.items[i]->group > last)
            last = report->tests.items[i]->group;
    struct groups groups = {arena_zeroed(report->arena, last + 1, sizeof *groups.items)};
    for (size_t i = 0; i < report->tests.count; i++) {
        const struct test_result *result = report->tests.items[i];
        if (!result->group_description)
            continue;
        struct group *group = &groups.items[result->group - 1];
        group->number = result->group;
        group->description = result->group_description;
        *ARENA_PUSH(report->arena, group->tests) = result;
    }
    for (size_t i = 0; i < last; i++)
        if (groups.items[i].number)
            groups.items[groups.count++] = groups.items[i];
    return groups;
}

static double size_of(const struct test_result *result)
{
    return result->change ? result->change->size : 0;
}

static int compare_sizes(const void *first, const void *second)
{
    const struct test_result *a = *(const struct test_result *const *)first,
                             *b = *(const struct test_result *const *)second;
    return size_of(a) != size_of(b) ? size_of(a) < size_of(b) ? -1 : 1 : strcmp(b->name, a->name);
}

const struct test_result *group_example(const struct group *group)
{
    const struct test_result **shown = memory_zeroed(group->tests.count, sizeof(void *));
    size_t count = 0;
    for (size_t i = 0; i < group->tests.count; i++)
        if (group->tests.items[i]->images[REPORT_ACTUAL] || group->tests.items[i]->images[REPORT_EXPECTED])
            shown[count++] = group->tests.items[i];
    qsort(shown, count, sizeof(void *), compare_sizes);
    const struct test_result *example = count ? shown[count / 2] : group->tests.items[0];
    free(shown);
    return example;
}

bool groups_show(const struct groups *groups, size_t index, size_t room)
{
    size_t failing = groups->count, largest = room / 4;
    if (failing <= room)
        return true;
    for (size_t low = 0; low < failing;) {
        size_t middle = (low + failing) / 2;
        if (result_is_failure(groups->items[middle].tests.items[0]))
            low = middle + 1;
        else
            failing = middle;
    }
    size_t end = failing > room ? failing : groups->count;
    if (failing <= room && failing > room - largest)
        return index < room;
    return index < room - largest || (index >= end - largest && index < end);
}
