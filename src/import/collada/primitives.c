/* From a mesh's <triangles>, <polylist>s and the like to surfaces. */
#include <stdlib.h>

#include "import/collada/reader.h"

struct primitive {
    struct collada_reader *reader;
    const struct element *element;
    const struct primitive_kind *kind;
    struct control_points *points;
    size_t stride, count;  /* indices in a corner, and corners */
    struct buffer indices; /* uint32_t */
    struct ring {
        size_t count; /* of corners */
        bool hole;    /* in the last ring that is none */
    } * rings;
    size_t ring_count;
    struct corners corners;
    struct buffer elements; /* uint32_t: the corners of each triangle or line */
    struct arena arena;
};

static void add_element(struct primitive *primitive, size_t a, size_t b, size_t c, size_t count)
{
    buffer_append(&primitive->elements, (uint32_t[]){(uint32_t)a, (uint32_t)b, (uint32_t)c}, count * sizeof(uint32_t));
}

static void join_list(struct primitive *primitive, size_t first, const struct ring *ring)
{
    uint32_t *elements = buffer_extend(&primitive->elements, ring->count * sizeof *elements);
    for (size_t i = 0; i < ring->count; i++)
        elements[i] = (uint32_t)(first + i);
}

static void join_line_strip(struct primitive *primitive, size_t first, const struct ring *ring)
{
    for (size_t i = first; i + 1 < first + ring->count; i++)
        add_element(primitive, i, i + 1, 0, 2);
}

static void join_strip(struct primitive *primitive, size_t first, const struct ring *ring)
{
    for (size_t i = 0; i + 2 < ring->count; i++)
        add_element(primitive, first + i + i % 2, first + i + 1 - i % 2, first + i + 2, 3);
}

static void join_fan(struct primitive *primitive, size_t first, const struct ring *ring)
{
    for (size_t i = first + 1; i + 1 < first + ring->count; i++)
        add_element(primitive, first, i, i + 1, 3);
}

static void join_polygon(struct primitive *primitive, size_t first, const struct ring *ring)
{
    if (ring->hole || ring->count < 3)
        return;
    size_t *starts = NULL, holes = 0, count = ring->count;
    for (ring++; ring < primitive->rings + primitive->ring_count && ring->hole; count += ring++->count)
        *ARRAY_PUSH(starts, holes) = count;
    corners_triangulate(primitive->points, &primitive->corners, first, count, starts, holes, &primitive->elements);
    free(starts);
}

static const struct primitive_kind {
    const char *name;
    enum draw_mode mode;
    size_t each; /* corners for each of its `count`, where that is fixed */
    void (*join)(struct primitive *primitive, size_t first, const struct ring *ring);
} kinds[] = {
    {"triangles", DRAW_TRIANGLES, 3, join_list},    {"lines", DRAW_LINES, 2, join_list},
    {"polylist", DRAW_TRIANGLES, 0, join_polygon},  {"polygons", DRAW_TRIANGLES, 0, join_polygon},
    {"tristrips", DRAW_TRIANGLES, 0, join_strip},   {"trifans", DRAW_TRIANGLES, 0, join_fan},
    {"linestrips", DRAW_LINES, 0, join_line_strip},
};

static void read_ring(struct primitive *primitive, const struct element *list, bool hole)
{
    size_t count = collada_indices(primitive->reader, list, &primitive->indices), corners = count / primitive->stride;
    size_t each = primitive->stride * (primitive->kind->each ? primitive->kind->each : 1);
    if (count % each)
        collada_damaged(primitive->reader, list, "<%s> has %zu indices, which is no multiple of %zu", list->name, count,
                        each);
    if (hole && corners < 3) {
        buffer_truncate(&primitive->indices, primitive->count * primitive->stride * sizeof(uint32_t));
        return;
    }
    *ARRAY_PUSH(primitive->rings, primitive->ring_count) = (struct ring){corners, hole};
    primitive->count += corners;
}

/* A <polylist>'s one ring is divided by its <vcount>. */
static void divide_ring(struct primitive *primitive)
{
    struct buffer sizes = {0};
    size_t count = collada_indices(primitive->reader, element_child(primitive->element, "vcount"), &sizes), total = 0;
    primitive->rings = memory_resize(primitive->rings, count, sizeof *primitive->rings);
    primitive->ring_count = count;
    for (size_t i = 0; i < count; i++) {
        primitive->rings[i] = (struct ring){((const uint32_t *)sizes.data)[i]};
        total += primitive->rings[i].count;
    }
    if (total != primitive->count)
        collada_damaged(primitive->reader, primitive->element,
                        "a <polylist> has %zu corners, and its <vcount> says %zu", primitive->count, total);
    buffer_finish(&sizes);
}

static void read_rings(struct primitive *primitive)
{
    struct collada_reader *reader = primitive->reader;
    const struct element *element = primitive->element;
    for (const struct element *child = element->child; child && collada_afford(reader, 1); child = child->next) {
        if (element_is(child, "p"))
            read_ring(primitive, child, false);
        if (!element_is(child, "ph") || primitive->kind->join != join_polygon)
            continue;
        read_ring(primitive, element_child(child, "p"), false);
        EACH_CHILD (hole, child, "h")
            read_ring(primitive, hole, true);
    }
    if (element_is(element, "polylist"))
        divide_ring(primitive);
    /* Some exporters count corners there, and SketchUp miscounts its lines. */
    size_t claimed = element_is(element, "triangles") ? collada_count(reader, element, "count", 0) : 0;
    if (claimed * 3 > primitive->count && claimed != primitive->count)
        collada_damaged(reader, element, "<triangles> has %zu of its %zu triangles", primitive->count / 3, claimed);
}

/* One index of each corner. With `optional`, a corner may have none. */
static const uint32_t *column(struct primitive *primitive, const struct element *input, size_t offset, size_t rows,
                              bool optional)
{
    uint32_t *indices = arena_zeroed(&primitive->arena, primitive->count, sizeof *indices);
    const uint32_t *given = (const uint32_t *)primitive->indices.data + offset;
    for (size_t i = 0; i < primitive->count; i++) {
        indices[i] = given[i * primitive->stride];
        if (indices[i] >= rows && !(optional && indices[i] == NO_INDEX)) {
            collada_damaged(primitive->reader, primitive->element,
                            "<%s> has the index %d for %.20s, of which there are %zu", primitive->element->name,
                            (int)indices[i], element_attribute(input, "semantic"), rows);
            break;
        }
    }
    return indices;
}

/* The name of the attribute for an input, or NULL if it is not drawn. */
static const char *attribute_name(struct primitive *primitive, const struct element *input, struct piece *piece)
{
    const char *semantic = element_attribute(input, "semantic");
    if (text_equal(semantic, "TEXCOORD") || text_equal(semantic, "UV")) {
        size_t place = piece->set_count;
        /* FBX COLLADA writes a set of -1. */
        bool numbered = *element_attribute(input, "set") != '-';
        if (place <= MESH_MAX_UV_SETS)
            piece->sets[piece->set_count++] = numbered ? collada_count(primitive->reader, input, "set", place) : place;
        return place < MESH_MAX_UV_SETS ? mesh_texcoord_names[place] : NULL;
    }
    const char *name = text_equal(semantic, "NORMAL")  ? ATTRIBUTE_NORMAL
                       : text_equal(semantic, "COLOR") ? ATTRIBUTE_COLOR
                                                       : NULL;
    for (size_t i = 0; name && i < primitive->corners.attribute_count; i++)
        name = text_equal(name, primitive->corners.attributes[i].name) ? NULL : name;
    return name;
}

static void add_attribute(struct primitive *primitive, const struct element *input, size_t offset, struct piece *piece)
{
    struct collada_reader *reader = primitive->reader;
    size_t sets = piece->set_count;
    const char *name = attribute_name(primitive, input, piece);
    /* Exporters list inputs that they have no data for. */
    struct source *source = name ? collada_optional_source(reader, input) : NULL;
    if (!source || !source->count) {
        piece->set_count = name ? sets : piece->set_count;
        return;
    }
    int size = text_equal(name, ATTRIBUTE_NORMAL) ? 3 : text_equal(name, ATTRIBUTE_COLOR) ? 4 : 2;
    primitive->corners.attributes[primitive->corners.attribute_count++] =
        (struct corner_attribute){name, size, source_floats(reader, source, (size_t)size), source->count,
                                  column(primitive, input, offset, source->count, true)};
}

static void read_inputs(struct primitive *primitive, struct piece *piece)
{
    struct collada_reader *reader = primitive->reader;
    const struct element *element = primitive->element, *vertex = element_input(element, "VERTEX");
    if (!vertex) {
        collada_damaged(reader, element, "<%s> has no <input> for VERTEX", element->name);
        return;
    }
    size_t offset = collada_count(reader, vertex, "offset", 0);
    primitive->corners.points = column(primitive, vertex, offset, primitive->points->count, false);
    EACH_CHILD (input, element, "input")
        add_attribute(primitive, input, collada_count(reader, input, "offset", 0), piece);
    EACH_CHILD (input, element_child(element->parent, "vertices"), "input")
        add_attribute(primitive, input, offset, piece);
}

static void make_surface(struct primitive *primitive, struct piece *piece)
{
    struct collada_reader *reader = primitive->reader;
    for (size_t i = 0, first = 0; i < primitive->ring_count; first += primitive->rings[i++].count)
        primitive->kind->join(primitive, first, &primitive->rings[i]);
    reader->failed = !corners_make_surface(primitive->points, &primitive->corners, primitive->kind->mode,
                                           (const uint32_t *)primitive->elements.data,
                                           primitive->elements.size / sizeof(uint32_t), &piece->surface);
    const struct surface *surface = piece->surface;
    size_t deformations = surface ? surface->influence_count + surface->target_count : 0;
    for (size_t i = 0; surface && i < surface->target_count; i++)
        deformations += surface->targets[i].displacement_count;
    collada_afford(reader, deformations * sizeof(struct displacement) + sizeof *surface);
}

static void read_primitive(struct primitive *primitive, struct shape *shape)
{
    struct collada_reader *reader = primitive->reader;
    struct piece piece = {.symbol = element_attribute(primitive->element, "material")};
    primitive->stride = collada_stride(reader, primitive->element);
    read_rings(primitive);
    if (primitive->count && !reader->failed)
        read_inputs(primitive, &piece);
    buffer_finish(&primitive->indices);
    if (primitive->count && !reader->failed)
        make_surface(primitive, &piece);
    if (piece.surface)
        *ARENA_PUSH(reader->scratch, shape->pieces) = piece;
    free(primitive->rings);
    buffer_finish(&primitive->elements);
    arena_finish(&primitive->arena);
}

const struct source *collada_positions(struct collada_reader *reader, const struct element *mesh)
{
    return collada_source(reader, element_input(element_child(mesh, "vertices"), "POSITION"));
}

void collada_read_primitives(struct collada_reader *reader, const struct element *mesh, struct control_points *points,
                             struct shape *shape)
{
    for (const struct element *child = mesh->child; child && collada_afford(reader, 1); child = child->next)
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            if (element_is(child, kinds[i].name))
                read_primitive(&(struct primitive){reader, child, &kinds[i], points}, shape);
}
