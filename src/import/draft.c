#include "import/draft.h"

#include <stdlib.h>
#include <string.h>

#include "import/polygon.h"

static inline void put_row(struct buffer *column, size_t row, const float *values, size_t floats)
{
    if (!values)
        return;
    size_t size = floats * sizeof *values, gap = row * size - column->size;
    char *added = buffer_extend(column, gap + size);
    if (gap)
        memset(added, 0xff, gap); /* NaN */
    memcpy(added + gap, values, size);
}

static const float *get_row(const struct buffer *column, size_t row, size_t floats)
{
    const float *values = row * floats * sizeof(float) < column->size ? (float *)column->data + row * floats : NULL;
    return values && !isnan(*values) ? values : NULL;
}

void draft_add_vertex(struct draft *draft, struct vertex vertex)
{
    put_row(&draft->points, draft->rows, vertex.point, 3);
    put_row(&draft->normals, draft->rows, vertex.normal, 3);
    put_row(&draft->texcoords, draft->rows, vertex.texcoord, 2);
    put_row(&draft->colours, draft->rows, vertex.colour, 4);
    draft->rows++;
}

void draft_add_precise(struct draft *draft, const double point[3], struct vertex rest)
{
    float rounded[3], remainder[3];
    for (int c = 0; c < 3; c++) {
        volatile float nearest = (float)point[c]; /* GCC 12 drops the rounding when it vectorises this */
        rounded[c] = nearest;
        remainder[c] = (float)(point[c] - nearest);
    }
    /* Once two points are well apart, the draft will not be moved, and remainders are of no use. */
    if (draft->rows && !draft->near) {
        vec3s first = vec3_at((const float *)draft->points.data, 0);
        float apart = glms_vec3_distance2(first, vec3_at(rounded, 0));
        draft->near = isfinite(apart) && apart > glms_vec3_norm2(first) * 1e-4F;
    }
    if (!draft->near && (remainder[0] != 0 || remainder[1] != 0 || remainder[2] != 0))
        put_row(&draft->remainders, draft->rows, remainder, 3);
    rest.point = rounded;
    draft_add_vertex(draft, rest);
}

struct vertex draft_vertex(const struct draft *draft, size_t row)
{
    return (struct vertex){(const float *)draft->points.data + row * 3, get_row(&draft->normals, row, 3),
                           get_row(&draft->texcoords, row, 2), get_row(&draft->colours, row, 4)};
}

void draft_set_colour(struct draft *draft, size_t row, const float colour[4])
{
    put_row(&draft->colours, row, colour, 4);
}

void draft_set_smoothing(struct draft *draft, size_t count, float group)
{
    for (size_t row = draft->rows - count; row < draft->rows; row++)
        put_row(&draft->smoothing, row, &group, 1);
}

void draft_add_polygon(struct draft *draft, const uint32_t *corners, size_t count)
{
    if (count == 3 && corners) {
        memcpy(buffer_extend(&draft->indices, 3 * sizeof *corners), corners, 3 * sizeof *corners);
        return;
    }
    /* Triangles with their own vertices need no indices, until a larger polygon comes. */
    if (!corners && !draft->indices.size) {
        if (count == 3)
            return;
        uint32_t *earlier = buffer_extend(&draft->indices, (draft->rows - count) * sizeof *earlier);
        for (uint32_t i = 0; i < draft->rows - count; i++)
            earlier[i] = i;
    }
    uint32_t few[4] = {0}, *last = corners || count <= COUNT_OF(few) ? few : memory_zeroed(count, sizeof *last);
    for (size_t i = 0; !corners && i < count; i++)
        last[i] = (uint32_t)(draft->rows - count + i);
    struct polygon polygon = {(const float *)draft->points.data, corners ? corners : last, count};
    size_t total = polygon_triangle_count(&polygon) * 3;
    uint32_t *indices = buffer_extend(&draft->indices, total * sizeof *indices);
    if (count > 3)
        draft->too_intricate |= !polygon_triangulate(&polygon, indices);
    for (size_t i = 0; i < total; i++)
        indices[i] = polygon.corners[count > 3 ? indices[i] : i];
    if (last != few)
        free(last);
}

void draft_scale_colours(struct draft *draft, bool whole)
{
    import_scale_colours((vec4s *)draft->colours.data, draft->colours.size / sizeof(vec4s), whole);
}

bool draft_colours_vary(const struct draft *draft)
{
    size_t row = 4 * sizeof(float), size = draft->colours.size;
    return size > row && memcmp(draft->colours.data, draft->colours.data + row, size - row) != 0;
}

struct extent {
    double low[3], high[3], largest_remainder;
};

static void widen(struct extent *extent, const struct draft *draft)
{
    for (size_t row = 0; row < draft->rows; row++) {
        const float *point = (const float *)draft->points.data + row * 3;
        const float *remainder = get_row(&draft->remainders, row, 3);
        bool finite = isfinite(point[0] + point[1] + point[2]);
        for (int c = 0; finite && c < 3; c++) {
            double lost = remainder ? remainder[c] : 0, value = point[c] + lost;
            extent->low[c] = value < extent->low[c] ? value : extent->low[c];
            extent->high[c] = value > extent->high[c] ? value : extent->high[c];
            if (fabs(lost) > extent->largest_remainder)
                extent->largest_remainder = fabs(lost);
        }
    }
}

void drafts_recentre(struct draft *drafts, size_t count, struct importer *importer)
{
    double *origin = importer->model->origin;
    struct extent extent = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    bool near = importer->keep_coordinates;
    for (size_t i = 0; i < count; i++)
        near |= drafts[i].near;
    for (size_t i = 0; !near && i < count; i++)
        widen(&extent, &drafts[i]);
    double size = 0, distance = 0;
    for (int c = 0; c < 3; c++) {
        size = hypot(size, extent.high[c] - extent.low[c]);
        distance = hypot(distance, extent.low[c]);
    }
    bool far = !near && size > 0 && distance <= MAX_COORDINATE &&
               (size < distance * 1e-4 || extent.largest_remainder > size * 3e-5);
    for (int c = 0; far && c < 3; c++)
        origin[c] = (extent.low[c] + extent.high[c]) / 2;
    for (size_t i = 0; i < count; i++) {
        struct draft *draft = &drafts[i];
        for (size_t row = 0; far && row < draft->rows; row++) {
            float *point = (float *)draft->points.data + row * 3;
            const float *remainder = get_row(&draft->remainders, row, 3);
            for (int c = 0; c < 3; c++)
                point[c] = (float)(point[c] - origin[c] + (remainder ? remainder[c] : 0));
        }
        buffer_finish(&draft->remainders);
    }
}

void draft_finish(struct draft *draft)
{
    struct buffer *all[] = {&draft->points,     &draft->normals, &draft->texcoords, &draft->colours,
                            &draft->remainders, &draft->indices, &draft->smoothing};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        buffer_finish(all[i]);
}
