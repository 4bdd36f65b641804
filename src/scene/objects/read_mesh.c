#include "scene/objects/read_mesh.h"

#include <string.h>

#include "base/files/path.h"
#include "model/primitive.h"

/* Room for the normals and tangents that are made when left out. */
enum { MOST_GIVEN = MESH_MAX_ATTRIBUTES - 2, LARGEST_ROW = 16 };

static size_t flat_count(const struct node *node)
{
    size_t count = node->kind == NODE_LIST ? 0 : *node->text == '#' ? 4 : 1;
    for (size_t i = 0; node->kind == NODE_LIST && i < node->count; i++)
        count += flat_count(node->items[i]);
    return count;
}

/* Reads the values of one attribute: a list of rows, or a flat list. The first attribute fixes the number of rows,
 * and if it is flat, it has `size` numbers in each. */
static bool attributes_read(struct reader *reader, const struct node *node, const char *name, int size,
                            struct attributes *attributes)
{
    struct numbers numbers;
    if (node->kind != NODE_LIST)
        return reader_expected(reader, node, "a list with a value for each vertex or instance");
    if (!reader_numbers(reader, node, &numbers))
        return false;
    size_t row = flat_count(node->items[0]);
    for (size_t i = 1; i < node->count; i++)
        if (flat_count(node->items[i]) != row)
            return reader_expected(reader, node->items[i], "%zu number%s in each row", row, text_plural(row));
    if (row == 1)
        row = attributes->rows ? numbers.count / attributes->rows : (size_t)size;
    if (!attributes->rows && row)
        attributes->rows = numbers.count / row;
    if (row < 1 || row > LARGEST_ROW || row * attributes->rows != numbers.count)
        return reader_expected(reader, node, "%zu rows of equal length", attributes->rows ? attributes->rows : 1);
    if (attributes->count >= MOST_GIVEN)
        return error_at(reader->err, node->place, "more attributes than the limit of %d", MOST_GIVEN);
    float *values = arena_zeroed(reader->arena, numbers.count, sizeof *values);
    for (size_t i = 0; i < numbers.count; i++)
        values[i] = (float)numbers.items[i];
    attributes_put(attributes, name, (int)row, values);
    return true;
}

bool attributes_read_map(struct reader *reader, const struct node *map, struct attributes *attributes)
{
    if (map->kind != NODE_MAP)
        return reader_expected(reader, map, "a map of attribute names to lists");
    for (size_t i = 0; i < map->count; i++) {
        reader->label = map->keys[i]->text;
        if (!attributes_read(reader, map->items[i], reader->label, 1, attributes))
            return false;
    }
    return true;
}

/* The keys of the standard attributes come first, in the order of `standard`. */
struct written {
    const struct node *standard[5], *attributes, *indices;
    enum draw_mode mode;
    int count;
};

static const struct attribute standard[] = {
    {ATTRIBUTE_POSITION, 3, NULL}, {ATTRIBUTE_NORMAL, 3, NULL},  {ATTRIBUTE_TEXCOORD, 2, NULL},
    {ATTRIBUTE_COLOR, 4, NULL},    {ATTRIBUTE_TANGENT, 4, NULL},
};

static const struct field fields[] = {
    {"positions", field_node, .offset = offsetof(struct written, standard[0])},
    {"normals", field_node, .offset = offsetof(struct written, standard[1])},
    {"texcoords", field_node, .offset = offsetof(struct written, standard[2])},
    {"colors", field_node, .offset = offsetof(struct written, standard[3])},
    {"tangents", field_node, .offset = offsetof(struct written, standard[4])},
    {"attributes", field_node, .offset = offsetof(struct written, attributes)},
    {"indices", field_node, .offset = offsetof(struct written, indices)},
    {"mode", field_choice, MEMBER(written, mode), .choices = "triangles|strip|fan|lines|points"},
    {"count", field_whole, MEMBER(written, count), 1, MESH_MAX_VERTICES},
    {0},
};

static bool read_indices(struct reader *reader, const struct node *node, struct mesh *mesh)
{
    struct numbers numbers;
    reader->label = "indices";
    if (!reader_numbers(reader, node, &numbers))
        return false;
    uint32_t *indices = arena_zeroed(reader->arena, numbers.count, sizeof *indices);
    for (size_t i = 0; i < numbers.count; i++) {
        double index = numbers.items[i];
        if (index < 0 || index >= (double)mesh->vertices.rows || index != floor(index))
            return error_at(reader->err, node->place, "index %g names no vertex: they run from 0 to %zu", index,
                            mesh->vertices.rows - 1);
        indices[i] = (uint32_t)index;
    }
    mesh->indices = indices;
    mesh->index_count = numbers.count;
    return true;
}

static bool set_range(struct reader *reader, const struct node *node, enum draw_mode mode, struct mesh *mesh)
{
    size_t count = mesh->indices ? mesh->index_count : mesh->vertices.rows;
    mode = ((const struct model_files *)reader->context)->patches && mode == DRAW_TRIANGLES && count % 3 ? DRAW_POINTS
                                                                                                         : mode;
    size_t multiple = mode == DRAW_TRIANGLES ? 3 : mode == DRAW_LINES ? 2 : 1;
    if (count % multiple != 0 || (mode <= DRAW_FAN && count < 3)) {
        error_at(reader->err, node->place, "%zu %s cannot make whole %s", count, mesh->indices ? "indices" : "vertices",
                 mode == DRAW_LINES ? "lines" : "triangles");
        return error_hint(reader->err, "add the missing ones, or set `mode` to strip, fan, lines or points");
    }
    mesh->ranges[mesh->range_count++] = (struct draw_range){mode, 0, count};
    return true;
}

static void derive_the_rest(struct mesh *mesh, struct arena *arena)
{
    const struct attribute *positions = attributes_find(&mesh->vertices, ATTRIBUTE_POSITION);
    if (!positions)
        return;
    float *points = arena_zeroed(arena, mesh->vertices.rows * 3, sizeof *points);
    size_t size = (size_t)positions->size;
    for (size_t i = 0; i < mesh->vertices.rows; i++)
        for (size_t c = 0; c < 3 && c < size; c++)
            points[i * 3 + c] = positions->values[i * size + c];
    mesh->points = points;
    if (mesh_has_surface(mesh) && !attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL))
        mesh_make_normals(mesh, arena);
}

static bool read_inline(struct reader *reader, const struct node *node, struct mesh *mesh)
{
    struct written written = {0};
    if (!fields_read_table(reader, node, "a mesh", fields, &written, NULL))
        return false;
    *mesh = (struct mesh){.vertices.rows = (size_t)written.count};
    for (size_t i = 0; i < COUNT_OF(standard); i++) {
        reader->label = fields[i].key;
        if (written.standard[i] &&
            !attributes_read(reader, written.standard[i], standard[i].name, standard[i].size, &mesh->vertices))
            return false;
    }
    reader->label = "attributes";
    if (written.attributes && !attributes_read_map(reader, written.attributes, &mesh->vertices))
        return false;
    if (!mesh->vertices.rows)
        return error_at(reader->err, node->place, "a mesh needs `positions`, or a `count` of vertices");
    if ((written.indices && !read_indices(reader, written.indices, mesh)) ||
        !set_range(reader, node, written.mode, mesh))
        return false;
    derive_the_rest(mesh, reader->arena);
    return true;
}

/* One number, or one for each of `field->max` axes. */
static bool read_size(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    double sides[3] = {1, 1, 1};
    size_t axes = (size_t)field->max, count = reader_tuple(node, 1, node->kind == NODE_LIST ? axes : 1, sides);
    if ((count != 1 && count != axes) || sides[0] <= 0 || sides[1] <= 0 || sides[2] <= 0)
        return reader_expected(reader, node, "one number above 0, or a list of %zu", axes);
    for (size_t c = 0; c < 3; c++)
        ((vec3s *)out)->raw[c] = (float)sides[count == 1 ? 0 : c];
    return true;
}

/* `parameters` is a map, or NULL for the defaults. */
static bool read_primitive(struct reader *reader, const struct primitive *primitive, const struct node *parameters,
                           const struct model **out)
{
    static field_reader *const readers[] = {
        [PARAMETER_NUMBER] = field_number, [PARAMETER_WHOLE] = field_whole, [PARAMETER_SIZE] = read_size};
    struct field table[PRIMITIVE_MAX_PARAMETERS + 1] = {0};
    for (size_t i = 0; i < PRIMITIVE_MAX_PARAMETERS && primitive->parameters[i].name; i++) {
        const struct primitive_parameter *given = &primitive->parameters[i];
        table[i] =
            (struct field){given->name, readers[given->kind], given->offset, .min = given->min, .max = given->max};
    }
    struct shape shape = primitive->defaults;
    const char *what = text_format(reader->arena, "a %s", primitive->name);
    if (parameters && !fields_read_table(reader, parameters, what, table, &shape, NULL))
        return false;
    const double key[] = {shape.size.x, shape.size.y, shape.size.z, shape.radius,   shape.tube,
                          shape.height, shape.step,   shape.slices, shape.segments, shape.sides};
    struct digest digest = digest_add_text(digest_of(key, sizeof key), primitive->name);
    void **made = map_slot(&((struct model_files *)reader->context)->made, &digest, sizeof digest);
    if (!*made) {
        struct mesh mesh = primitive_build(primitive, &shape, reader->arena);
        *made = (void *)model_from_mesh(reader->arena, &mesh);
    }
    *out = *made;
    return true;
}

static bool read_model_file(struct reader *reader, const struct node *node, const struct model **out)
{
    const char *path;
    if (!field_path(reader, NULL, node, &path))
        return false;
    if (!*path_extension(node->text)) {
        reader_unknown(reader, node, "mesh", primitive_names(reader->arena));
        return false;
    }
    struct model_files *files = reader->context;
    void **loaded = map_slot(&files->made, path, strlen(path));
    if (!*loaded)
        *loaded = (void *)import_model(&files->import, path, node->place, reader->err);
    *out = *loaded;
    return *loaded != NULL;
}

bool field_mesh(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    bool one_key = node->kind == NODE_MAP && node->count == 1;
    const struct primitive *primitive = primitive_find(one_key ? node->keys[0]->text : node->text);
    if (primitive)
        return read_primitive(reader, primitive, one_key ? node->items[0] : NULL, out);
    if (node->kind == NODE_TEXT)
        return read_model_file(reader, node, out);
    if (one_key && node->items[0]->kind == NODE_MAP && !node_get(node, "attributes"))
        return reader_unknown(reader, node->keys[0], "mesh", primitive_names(reader->arena));
    if (node->kind != NODE_MAP)
        return reader_expected(reader, node, "a primitive, a model file, or a map with `positions`");
    struct mesh mesh;
    if (!read_inline(reader, node, &mesh))
        return false;
    *(const struct model **)out = model_from_mesh(reader->arena, &mesh);
    return true;
}
