#include "import/fbx/objects.h"

#include <stdlib.h>

enum { FIRST_WITH_OBJECTS = 6000, OLDEST = 3000, NEWEST = 7999 };

/* The text form has "Class::name", and the binary one "name\0\1Class". */
static struct word split_name(struct word full, struct word *class)
{
    const char *end = full.text + full.length, *mark = memmem(full.text, full.length, "\0\1", 2);
    if (mark) {
        *class = (struct word){mark + 2, (size_t)(end - mark - 2)};
        return (struct word){full.text, (size_t)(mark - full.text)};
    }
    if (!(mark = memmem(full.text, full.length, "::", 2)))
        return full;
    *class = (struct word){full.text, (size_t)(mark - full.text)};
    return (struct word){mark + 2, (size_t)(end - mark - 2)};
}

static struct digest key_of(struct word class, struct fbx_value id)
{
    if (id.type != FBX_STRING)
        return digest_of(&id.integer, sizeof id.integer);
    struct word name = split_name(id.text, &class);
    return digest_add(digest_of(class.text, class.length), name.text, name.length);
}

struct fbx_object *fbx_find_object(const struct fbx_scene *scene, struct word class, struct fbx_value id)
{
    struct digest key = key_of(class, id);
    return id.type ? map_get(&scene->by_id, &key, sizeof key) : NULL;
}

struct fbx_object *fbx_add_object(struct fbx_scene *scene, const struct fbx_record *record, struct word class)
{
    struct fbx_values values = fbx_values(&scene->file, record);
    struct fbx_value id = fbx_next(&values), name = id.type == FBX_NUMBER ? fbx_next(&values) : id;
    struct fbx_object *object = arena_zeroed(&scene->arena, 1, sizeof *object);
    *object = (struct fbx_object){record, class, fbx_next(&values).text, split_name(name.text, &(struct word){0}),
                                  .node = -1};
    struct digest key = key_of(class, id);
    void **slot = map_slot(&scene->by_id, &key, sizeof key);
    *slot = *slot ? *slot : object;
    return POINTER_PUSH(scene->objects, scene->object_count) = object;
}

void fbx_connect(struct fbx_scene *scene, struct fbx_object *source, struct fbx_object *destination,
                 struct word property)
{
    if (source && destination)
        *ARRAY_PUSH(scene->connections, scene->connection_count) =
            (struct fbx_connection){source, destination, property};
}

/* The kind is "OO", "OP", "PO" or "PP": each end is an object, or one of its properties. */
static void read_connections(struct fbx_scene *scene, const struct fbx_record *list)
{
    FBX_EACH_CHILD (record, list) {
        struct fbx_values values = fbx_values(&scene->file, record);
        struct word kind = fbx_next(&values).text;
        struct fbx_object *source = fbx_find_object(scene, fbx_word("Model"), fbx_next(&values));
        struct fbx_object *destination = fbx_find_object(scene, fbx_word("Model"), fbx_next(&values));
        if (word_in(kind, "oo op"))
            fbx_connect(scene, source, destination, word_is(kind, "OP") ? fbx_next(&values).text : fbx_word(""));
    }
}

static void link_connections(struct fbx_scene *scene)
{
    for (size_t i = scene->connection_count; i-- > 0;) {
        struct fbx_connection *link = &scene->connections[i];
        link->next_source = link->destination->sources;
        link->next_destination = link->source->destinations;
        link->destination->sources = link->source->destinations = link;
    }
}

/* A file has one template for each class, even where its subclasses have other properties. */
static void read_templates(struct fbx_scene *scene)
{
    const struct fbx_record *definitions = fbx_child(scene->file.records, "Definitions");
    FBX_EACH_CHILD (record, definitions) {
        struct word class = fbx_first(&scene->file, record).text;
        struct fbx_object template = {fbx_child(record, "PropertyTemplate"), .node = -1};
        if (template.record)
            *map_slot(&scene->templates, class.text, class.length) = ARENA_CLONE(&scene->arena, template);
    }
}

bool fbx_scene_read(struct fbx_scene *scene)
{
    struct fbx_file *file = &scene->file;
    if (!fbx_file_read(file))
        return false;
    const struct fbx_record *root = file->records, *objects = fbx_child(root, "Objects");
    const struct fbx_record *connections = fbx_child(root, "Connections");
    if (!file->version && !objects && !fbx_child(root, "Model"))
        return importer_refuse(file->importer, "check that the file is whole, or export it again",
                               "this is no FBX file");
    if (file->version && (file->version < OLDEST || file->version > NEWEST))
        return importer_refuse(file->importer, "export it as FBX 2020 or earlier, or as glTF",
                               "glshot does not read version %g of FBX", file->version / 1000.0);
    if ((objects || file->version >= FIRST_WITH_OBJECTS) && !(objects && connections))
        return fbx_damaged(file, file->importer->file.data + file->importer->file.size, "it ends before its `%s`",
                           objects ? "Connections" : "Objects");
    scene->settings.record = fbx_child(fbx_child(root, "GlobalSettings") ? root : objects, "GlobalSettings");
    read_templates(scene);
    FBX_EACH_CHILD (record, objects)
        fbx_add_object(scene, record, record->name);
    read_connections(scene, connections);
    scene->is_legacy = !objects;
    if (scene->is_legacy)
        fbx_legacy_read(scene);
    link_connections(scene);
    return !file->failed;
}

void fbx_scene_finish(struct fbx_scene *scene)
{
    fbx_file_finish(&scene->file);
    arena_finish(&scene->arena);
    free((void *)scene->objects);
    free(scene->connections);
    map_finish(&scene->by_id, NULL);
    map_finish(&scene->templates, NULL);
}

const struct fbx_connection *fbx_sources(const struct fbx_connection *link, const char *class)
{
    while (link && class && !word_is(link->source->class, class))
        link = link->next_source;
    return link;
}

const struct fbx_connection *fbx_destinations(const struct fbx_connection *link, const char *class)
{
    while (link && class && !word_is(link->destination->class, class))
        link = link->next_destination;
    return link;
}

struct fbx_object *fbx_source(const struct fbx_object *object, const char *class)
{
    const struct fbx_connection *link = fbx_sources(object->sources, class);
    return link ? link->source : NULL;
}
