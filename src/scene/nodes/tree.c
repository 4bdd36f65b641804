#include "scene/nodes/tree.h"

#include <stdlib.h>
#include <sys/param.h>

#include "scene/nodes/names.h"

#define NONE SIZE_MAX

enum { LONGEST_WHOLE = 300, MOST_SHOWN = 100, MOST_SIBLINGS = 60, DEEPEST_INDENT = 24 };

/* An object or a node. The first row stands for the scene, and a parent comes before its children. */
struct row {
    struct name name;
    size_t parent, depth;
    size_t first_child, last_child, next; /* 0 for none */
    size_t meshes, triangles, rows;       /* with all that lies under it */
    size_t same_as;                       /* optional: the number of an earlier object, under which its nodes are */
    bool hidden, shown;
    size_t listed; /* its place in the JSON */
};

struct tree {
    struct row *rows;
    size_t count;
};

static struct row *add_row(struct tree *tree, struct name name, size_t parent)
{
    size_t index = tree->count;
    struct row *row = ARRAY_PUSH(tree->rows, tree->count), *above = &tree->rows[parent];
    *row = (struct row){name, parent, above->depth + 1, .rows = 1};
    *(above->last_child ? &tree->rows[above->last_child].next : &above->first_child) = index;
    above->last_child = index;
    return row;
}

static void count_part(struct row *row, const struct part *part)
{
    row->meshes++;
    row->triangles += mesh_triangle_count(&part->surface->mesh);
}

static void add_nodes(struct tree *tree, const struct model *model, size_t parent)
{
    size_t first = tree->count;
    for (size_t i = 0; i < model->node_count; i++) {
        const struct model_node *node = &model->nodes[i];
        add_row(tree, name_of_node(model, i), node->parent < 0 ? parent : first + (size_t)node->parent)->hidden =
            node->hidden;
    }
    for (size_t i = 0; i < model->part_count; i++)
        count_part(&tree->rows[first + (size_t)model->parts[i].node], &model->parts[i]);
}

/* `users` has the first object of each model. */
static void add_object(struct tree *tree, const struct object *object, struct map *users)
{
    const struct model *model = object->model;
    struct row *row = add_row(tree, name_of_object(object), 0);
    void **user = map_slot(users, (const void *)&model, sizeof(void *));
    if (model->path && !*user) {
        *user = (void *)object;
        add_nodes(tree, model, tree->count - 1);
        return;
    }
    row->same_as = *user ? name_of_object(*user).number : 0;
    for (size_t i = 0; i < model->part_count; i++)
        count_part(row, &model->parts[i]);
}

static struct tree make_tree(const struct scene *scene)
{
    struct tree tree = {0};
    ARRAY_PUSH(tree.rows, tree.count)->listed = NONE;
    struct map users = {0};
    if (scene->is_model)
        add_nodes(&tree, scene->objects.items->model, 0);
    for (size_t i = 0; !scene->is_model && i < scene->objects.count; i++)
        add_object(&tree, &scene->objects.items[i], &users);
    map_finish(&users, NULL);
    for (const struct row *row = tree.rows + tree.count - 1; row > tree.rows; row--) {
        struct row *above = &tree.rows[row->parent];
        above->meshes += row->meshes;
        above->triangles += row->triangles;
        above->rows += row->rows;
    }
    return tree;
}

/* Depth first. It gives 0 at the end. */
static size_t next_row(const struct tree *tree, size_t index)
{
    if (tree->rows[index].first_child)
        return tree->rows[index].first_child;
    while (index && !tree->rows[index].next)
        index = tree->rows[index].parent;
    return tree->rows[index].next;
}

/* Level by level from the top. No one long list takes all the room. */
static void choose_shown(struct tree *tree)
{
    size_t queue[1 + MOST_SHOWN] = {0}, count = 1;
    for (size_t i = 0; i < count; i++) {
        size_t end = MIN(count + MOST_SIBLINGS, COUNT_OF(queue));
        for (size_t child = tree->rows[queue[i]].first_child; child && count < end; child = tree->rows[child].next) {
            tree->rows[child].shown = true;
            queue[count++] = child;
        }
    }
}

static void start_line(size_t depth, struct buffer *text)
{
    buffer_printf(text, "\n  %*s", 2 * (int)MIN(depth, DEEPEST_INDENT), "");
    if (depth > DEEPEST_INDENT)
        buffer_printf(text, "(depth %zu) ", depth - 1);
}

static void append_row(const struct row *row, struct buffer *name, struct buffer *text)
{
    start_line(row->depth, text);
    buffer_printf(text, "\"%s\"", name_as_printed(row->name, name));
    if (*row->name.own)
        buffer_printf(text, " (%s)", name_by_number(row->name, name));
    if (row->triangles)
        buffer_printf(text, ": %zu triangle%s", row->triangles, text_plural(row->triangles));
    else if (row->meshes)
        buffer_puts(text, ": lines or points");
    if (row->same_as)
        buffer_printf(text, ", with the nodes of object %zu", row->same_as);
    buffer_puts(text, row->hidden ? ", hidden" : "");
}

void tree_append_text(const struct scene *scene, bool whole, struct buffer *text)
{
    struct tree tree = make_tree(scene);
    whole |= tree.rows->rows <= LONGEST_WHOLE;
    if (!whole)
        choose_shown(&tree);
    if (tree.rows->rows)
        buffer_puts(text, whole ? "\n  tree:" : "\n  tree, in part; --verbose or --json lists all of it:");
    struct buffer name = {0};
    for (size_t i = next_row(&tree, 0); i; i = next_row(&tree, i)) {
        if (whole || tree.rows[i].shown) {
            append_row(&tree.rows[i], &name, text);
            continue;
        }
        /* Nor are its later siblings shown. */
        size_t left = tree.rows[i].rows;
        while (tree.rows[i].next)
            left += tree.rows[i = tree.rows[i].next].rows;
        tree.rows[i].first_child = 0;
        start_line(tree.rows[i].depth, text);
        buffer_printf(text, "and %zu more", left);
    }
    buffer_finish(&name);
    free(tree.rows);
}

json_t *tree_to_json(const struct scene *scene)
{
    struct tree tree = make_tree(scene);
    struct buffer name = {0};
    json_t *list = json_array();
    for (size_t i = next_row(&tree, 0); i; i = next_row(&tree, i)) {
        struct row *row = &tree.rows[i];
        size_t parent = tree.rows[row->parent].listed;
        row->listed = json_array_size(list);
        json_t *entry = json_pack(
            "{s:o, s:I, s:o?, s:I, s:I, s:I}", "name", json_text(name_as_printed(row->name, &name)), row->name.kind,
            (json_int_t)row->name.number, "parent", parent == NONE ? NULL : json_integer((json_int_t)parent), "depth",
            (json_int_t)row->depth - 1, "meshes", (json_int_t)row->meshes, "triangles", (json_int_t)row->triangles);
        if (row->hidden)
            json_object_set_new(entry, "hidden", json_true());
        if (row->same_as)
            json_object_set_new(entry, "same_as", json_integer((json_int_t)row->same_as));
        json_array_append_new(list, entry);
    }
    buffer_finish(&name);
    free(tree.rows);
    return list;
}
