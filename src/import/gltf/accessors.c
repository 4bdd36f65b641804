/* Accessors to floats and indices. */
#include <string.h>

#include "import/gltf/reader.h"

/* An accessor whose every byte is known to be there. */
struct accessor {
    struct gltf_rows rows;
    struct gltf_rows places, changes; /* of a sparse one */
};

static size_t width_of(enum gltf_component component)
{
    return component <= GLTF_UNSIGNED_BYTE ? 1 : component <= GLTF_UNSIGNED_SHORT ? 2 : 4;
}

static inline double number_at(const struct gltf_rows *rows, size_t row, size_t column)
{
    const uint8_t *at = rows->data + row * rows->stride + column * width_of(rows->component);
    union {
        int16_t i16;
        uint16_t u16;
        uint32_t u32;
        float single;
    } value;
    switch (rows->component) {
    case GLTF_BYTE:
        return rows->normalised ? fmax((int8_t)*at / 127.0, -1) : (int8_t)*at;
    case GLTF_UNSIGNED_BYTE:
        return rows->normalised ? *at / 255.0 : *at;
    case GLTF_SHORT:
        memcpy(&value, at, 2);
        return rows->normalised ? fmax(value.i16 / 32767.0, -1) : value.i16;
    case GLTF_UNSIGNED_SHORT:
        memcpy(&value, at, 2);
        return rows->normalised ? value.u16 / 65535.0 : value.u16;
    default:
        memcpy(&value, at, 4);
        return rows->component == GLTF_FLOAT ? (double)value.single : (double)value.u32;
    }
}

static bool read_component(struct gltf_reader *reader, struct gltf_item item, struct gltf_rows *rows)
{
    size_t component = gltf_whole(reader, item, "componentType", 0);
    if (component < GLTF_BYTE || component > GLTF_FLOAT || component == GLTF_UNSIGNED_SHORT + 1)
        return gltf_damaged(reader, item, "`componentType` is %zu, which is not one of glTF's", component);
    rows->component = (enum gltf_component)component;
    return true;
}

/* MAT2 and MAT3, whose columns may be padded, hold nothing that is drawn. */
static bool read_type(struct gltf_reader *reader, struct gltf_item item, size_t least, size_t most, size_t *size)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    const char *type = json_text_at(item.json, "type");
    for (*size = least; *size <= most; ++*size)
        if (types[*size] && text_equal(type, types[*size]))
            return true;
    return gltf_damaged(reader, item, "`type` is \"%s\" where %s is needed", type, types[most]);
}

/* Points rows of a known shape at the bytes that the item's `bufferView` and `byteOffset` name. */
static bool locate(struct gltf_reader *reader, struct gltf_item item, struct gltf_rows *rows)
{
    struct gltf_item view = gltf_require(reader, item, "bufferView", "bufferViews");
    size_t length = rows->size * width_of(rows->component), offset = gltf_whole(reader, item, "byteOffset", 0);
    size_t stride = gltf_whole(reader, view, "byteStride", 0);
    struct bytes bytes;
    if (!gltf_view_bytes(reader, view, &bytes))
        return false;
    rows->stride = stride ? stride : length;
    if (rows->stride < length)
        return gltf_damaged(reader, item, "a value has %zu bytes, but `byteStride` is %zu", length, stride);
    size_t end = offset + (rows->count - 1) * rows->stride + length;
    if (end > bytes.size)
        return gltf_damaged(reader, item, "it ends at byte %zu of bufferViews[%zu], which has %zu", end, view.index,
                            bytes.size);
    rows->data = bytes.data + offset;
    return true;
}

static bool open_sparse(struct gltf_reader *reader, struct gltf_item sparse, struct accessor *accessor)
{
    size_t count = gltf_whole(reader, sparse, "count", 0);
    if (!count)
        return !reader->failed;
    if (count > accessor->rows.count)
        return gltf_damaged(reader, sparse, "`sparse` changes %zu of %zu values", count, accessor->rows.count);
    struct gltf_item indices = gltf_member(sparse, "indices");
    accessor->places = (struct gltf_rows){.count = count, .size = 1};
    accessor->changes = accessor->rows;
    accessor->changes.count = count;
    if (!read_component(reader, indices, &accessor->places) || !locate(reader, indices, &accessor->places) ||
        !locate(reader, gltf_member(sparse, "values"), &accessor->changes))
        return false;
    for (size_t i = 0; i < count; i++) {
        double place = number_at(&accessor->places, i, 0);
        if (!(place >= 0 && place < (double)accessor->rows.count))
            return gltf_damaged(reader, sparse, "`sparse` changes value %.0f of %zu", place, accessor->rows.count);
    }
    return true;
}

static bool open_accessor(struct gltf_reader *reader, struct gltf_item item, const struct gltf_rows *decoded,
                          size_t least, size_t most, struct accessor *out)
{
    struct gltf_rows *rows = &out->rows;
    *out = (struct accessor){.rows = {.count = gltf_whole(reader, item, "count", 0),
                                      .normalised = json_is_true(gltf_member(item, "normalized").json)}};
    if (reader->failed || !read_component(reader, item, rows) || !read_type(reader, item, least, most, &rows->size))
        return false;
    bool is_decoded = decoded && decoded->data;
    /* Draco may split vertices, and not every encoder counts them again. */
    rows->count = is_decoded ? decoded->count : rows->count;
    if (rows->count > 3 * (size_t)MESH_MAX_VERTICES)
        return gltf_damaged(reader, item, "%zu values are past the limit of %zu", rows->count,
                            3 * (size_t)MESH_MAX_VERTICES);
    if (!open_sparse(reader, gltf_member(item, "sparse"), out))
        return false;
    if (is_decoded && decoded->size != rows->size)
        return gltf_damaged(reader, item, "its `type` is not that of its Draco data");
    if (is_decoded)
        *rows = (struct gltf_rows){decoded->data,   rows->count,        rows->size,
                                   decoded->stride, decoded->component, rows->normalised};
    else if (rows->count && gltf_member(item, "bufferView").json && !locate(reader, item, rows))
        return false;
    return gltf_afford(reader, item, rows->count, rows->size * sizeof(float));
}

static void convert_row(const struct gltf_rows *rows, size_t row, float *out)
{
    for (size_t c = 0; c < rows->size; c++)
        out[c] = (float)number_at(rows, row, c);
}

bool gltf_read_floats(struct gltf_reader *reader, struct gltf_item item, const struct gltf_rows *decoded, size_t least,
                      size_t most, struct arena *arena, struct gltf_floats *out)
{
    struct accessor accessor;
    if (!open_accessor(reader, item, decoded, least, most, &accessor))
        return false;
    const struct gltf_rows rows = accessor.rows;
    float *values = arena_zeroed(arena, rows.count * rows.size, sizeof *values);
    if (rows.data && rows.component == GLTF_FLOAT && rows.stride == rows.size * sizeof *values)
        memcpy(values, rows.data, rows.count * rows.stride);
    else if (rows.data)
        for (size_t i = 0; i < rows.count; i++)
            convert_row(&rows, i, values + i * rows.size);
    for (size_t i = 0; i < accessor.places.count; i++)
        convert_row(&accessor.changes, i, values + (size_t)number_at(&accessor.places, i, 0) * rows.size);
    *out = (struct gltf_floats){values, rows.count, rows.size};
    return true;
}

/* One that is negative comes out too large for any mesh. */
static uint32_t index_at(const struct gltf_rows *rows, size_t row)
{
    return (uint32_t)(int64_t)number_at(rows, row, 0);
}

bool gltf_read_indices(struct gltf_reader *reader, struct gltf_item item, struct mesh *mesh)
{
    struct accessor accessor;
    if (!open_accessor(reader, item, NULL, 1, 1, &accessor))
        return false;
    if (accessor.rows.component == GLTF_FLOAT)
        return gltf_damaged(reader, item, "indices cannot be floats");
    accessor.rows.normalised = accessor.changes.normalised = false;
    const struct gltf_rows rows = accessor.rows;
    uint32_t *indices = arena_zeroed(reader->arena, rows.count, sizeof *indices);
    for (size_t i = 0; rows.data && i < rows.count; i++)
        indices[i] = index_at(&rows, i);
    for (size_t i = 0; i < accessor.places.count; i++)
        indices[index_at(&accessor.places, i)] = index_at(&accessor.changes, i);
    mesh->indices = indices;
    mesh->index_count = rows.count;
    return true;
}

bool gltf_floats_bounded(const struct gltf_floats *floats)
{
    bool bounded = true;
    for (size_t i = 0; i < floats->count * floats->size; i++)
        bounded &= fabsf(floats->values[i]) <= (float)MAX_COORDINATE;
    return bounded;
}
