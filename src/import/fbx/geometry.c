/* From a mesh or a line to surfaces, one for each set of faces that choose alike. */
#include <stdlib.h>

#include "import/fbx/reader.h"

/* The last index of each polygon or line is stored as its complement. */
static struct fbx_polygons read_polygons(struct fbx_file *file, const struct fbx_record *record, const char *name,
                                         size_t point_count, struct arena *arena)
{
    struct fbx_array given = fbx_array(file, record, name, FBX_INT32, arena);
    size_t count = 0;
    for (size_t i = 0; i < given.count; i++)
        count += given.int32s[i] < 0 || i + 1 == given.count;
    uint32_t *starts = arena_zeroed(arena, count + 1, sizeof *starts), *next = starts + 1;
    for (size_t i = 0; i < given.count; i++) {
        int32_t *index = &given.int32s[i];
        if (*index < 0 || i + 1 == given.count)
            *next++ = (uint32_t)i + 1;
        *index = *index < 0 ? ~*index : *index;
        if ((size_t)*index >= point_count)
            fbx_damaged(file, fbx_child(record, name)->name.text, "a face names vertex %d, and there are %zu", *index,
                        point_count);
    }
    return (struct fbx_polygons){record, given.data, starts, count, point_count, arena};
}

/* A face set while its polygons are gathered. */
struct gathered {
    struct fbx_choice choice;
    struct buffer elements[3]; /* by the number of corners, less one */
};

struct gatherer {
    struct gathered **items;
    size_t count;
    struct map by_choice;
    const int32_t *holes, *materials, *textures[FBX_MOST_FACE_TEXTURES]; /* optional: for each of the file's polygons */
    const uint32_t *origins; /* optional: which of those each polygon comes from */
    size_t texture_count;
    struct gathered *last;
};

static struct gathered *set_of(struct gatherer *gatherer, size_t polygon, struct arena *arena)
{
    int32_t key[1 + FBX_MOST_FACE_TEXTURES] = {gatherer->materials ? gatherer->materials[polygon] : 0};
    for (size_t i = 0; i < gatherer->texture_count; i++)
        key[1 + i] = gatherer->textures[i][polygon];
    size_t size = (1 + gatherer->texture_count) * sizeof *key;
    if (gatherer->last && memcmp(&gatherer->last->choice, key, size) == 0)
        return gatherer->last;
    void **slot = map_slot(&gatherer->by_choice, key, size);
    if (!*slot) {
        struct gathered *added = *slot = arena_zeroed(arena, 1, sizeof *added);
        memcpy(&added->choice, key, size);
        POINTER_PUSH(gatherer->items, gatherer->count) = added;
    }
    return gatherer->last = *slot;
}

static void read_choices(struct fbx_reader *reader, const struct fbx_polygons *polygons, struct gatherer *gatherer,
                         struct fbx_geometry *geometry)
{
    const struct fbx_record *materials = fbx_child(polygons->record, "LayerElementMaterial");
    gatherer->materials = fbx_read_by_polygon(reader, polygons, materials ? materials : polygons->record, "Materials");
    gatherer->holes = fbx_read_by_polygon(reader, polygons, fbx_child(polygons->record, "LayerElementHole"), "Hole");
    FBX_EACH_CHILD (element, polygons->record) {
        const int32_t *ids = geometry->texture_count < FBX_MOST_FACE_TEXTURES
                                 ? fbx_read_by_polygon(reader, polygons, element, "TextureId")
                                 : NULL;
        if (ids) {
            gatherer->textures[gatherer->texture_count++] = ids;
            geometry->texture_elements[geometry->texture_count++] = element;
        }
    }
}

static void add_segments(struct buffer *elements, uint32_t first, uint32_t end)
{
    for (uint32_t corner = first; corner + 1 < end; corner++)
        buffer_append(elements, (uint32_t[]){corner, corner + 1}, 2 * sizeof corner);
}

static void gather(const struct fbx_polygons *polygons, bool lines, const struct control_points *points,
                   const struct corners *corners, struct gatherer *gatherer)
{
    for (size_t i = 0; i < polygons->count; i++) {
        uint32_t first = polygons->starts[i], end = polygons->starts[i + 1];
        size_t origin = gatherer->origins ? gatherer->origins[i] : i;
        if (gatherer->holes && gatherer->holes[origin])
            continue;
        struct buffer *elements = set_of(gatherer, origin, polygons->arena)->elements;
        if (lines || end - first == 2)
            add_segments(&elements[1], first, end);
        else if (end - first == 1)
            buffer_append(&elements[0], &first, sizeof first);
        else
            corners_triangulate(points, corners, first, end - first, NULL, 0, &elements[2]);
    }
}

static void make_surfaces(struct fbx_reader *reader, struct control_points *points, const struct corners *corners,
                          struct gatherer *gatherer, struct fbx_geometry *geometry)
{
    static const enum draw_mode modes[] = {DRAW_POINTS, DRAW_LINES, DRAW_TRIANGLES};
    bool *failed = &reader->scene.file.failed;
    for (size_t i = 0; i < gatherer->count; i++) {
        for (size_t mode = COUNT_OF(modes); mode-- > 0;) {
            struct buffer *elements = &gatherer->items[i]->elements[mode];
            struct surface *surface = NULL;
            if (elements->size && !*failed)
                *failed = !corners_make_surface(points, corners, modes[mode], (const uint32_t *)elements->data,
                                                elements->size / sizeof(uint32_t), &surface);
            if (surface)
                *ARENA_PUSH(&reader->scene.arena, *geometry) =
                    (struct fbx_face_set){gatherer->items[i]->choice, surface};
            buffer_finish(elements);
        }
    }
    free((void *)gatherer->items);
    map_finish(&gatherer->by_choice, NULL);
}

/* A mesh with no faces is a cloud of points. */
static void list_points(struct fbx_polygons *polygons)
{
    uint32_t *numbers = arena_zeroed(polygons->arena, polygons->point_count + 1, sizeof *numbers);
    for (uint32_t i = 0; i <= polygons->point_count; i++)
        numbers[i] = i;
    polygons->points = polygons->starts = numbers;
    polygons->count = polygons->point_count;
}

const struct fbx_geometry *fbx_read_geometry(struct fbx_reader *reader, struct fbx_object *object)
{
    if (object->made)
        return object->made;
    struct fbx_file *file = &reader->scene.file;
    struct fbx_geometry *geometry = object->made = arena_zeroed(&reader->scene.arena, 1, sizeof *geometry);
    struct arena scratch = {0};
    bool lines = word_is(object->subclass, "Line");
    struct fbx_array coordinates = fbx_array(file, object->record, lines ? "Points" : "Vertices", FBX_DOUBLE, &scratch);
    if (coordinates.count % 3)
        fbx_damaged(file, object->record->name.text, "a mesh's last vertex is cut short");
    struct control_points points = {reader->importer, coordinates.doubles, coordinates.count / 3};
    struct fbx_polygons polygons =
        read_polygons(file, object->record, lines ? "PointsIndex" : "PolygonVertexIndex", points.count, &scratch);
    if (!polygons.count && !lines)
        list_points(&polygons);
    struct corners corners = {polygons.points};
    struct gatherer gatherer = {0};
    if (!file->failed) {
        fbx_read_attributes(reader, &polygons, &corners, geometry);
        read_choices(reader, &polygons, &gatherer, geometry);
        fbx_read_skins(reader, object, &points, geometry, &scratch);
        fbx_read_shapes(reader, object, &points, geometry, &scratch);
        gatherer.origins = fbx_subdivide(reader, &polygons, &points, &corners);
    }
    file->failed = file->failed || !control_points_start(&points);
    if (!file->failed)
        gather(&polygons, lines, &points, &corners, &gatherer);
    make_surfaces(reader, &points, &corners, &gatherer, geometry);
    geometry->instance = points.instance;
    control_points_finish(&points);
    arena_finish(&scratch);
    return geometry;
}
