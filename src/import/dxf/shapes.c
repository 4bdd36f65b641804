/* The DXF entities that are drawn: faces, meshes of them, lines, arcs and points. */
#include "import/dxf/reader.h"

enum { CLOSED = 1, SPATIAL = 8, GRID = 16, CLOSED_ACROSS = 32, POLYFACE = 64 }; /* a polyline's flags */
enum { CONTROL_POINT = 16 };                                                    /* a vertex's */
enum { SEGMENTS_IN_A_CIRCLE = 96 };

/* A polyline's vertex. Its bulge is the tangent of a quarter of the arc to the next. */
struct knot {
    double point[3], bulge;
};

static struct knot knot_of(const struct dxf_record *record, int i)
{
    const double *values = record->values;
    return (struct knot){{values[DXF_X + i], values[DXF_Y + i], values[DXF_Z + i]}, values[DXF_BULGE]};
}

/* A point, a line or a polygon. A corner that repeats the one before is left out. */
static void add(struct dxf_reader *reader, const struct dxf_pen *pen, struct knot *corners, size_t given)
{
    size_t count = 1;
    for (size_t i = 1; i < given; i++) {
        const double *point = corners[i].point, *last = corners[count - 1].point;
        if (point[0] != last[0] || point[1] != last[1] || point[2] != last[2])
            corners[count++] = corners[i];
    }
    struct dxf_layer *layer = pen->layer;
    enum draw_mode mode = given > 2 ? DRAW_TRIANGLES : given == 2 ? DRAW_LINES : DRAW_POINTS;
    if (layer->off || count < (given > 2 ? 3 : given))
        return;
    if (!layer->drafts[mode]) {
        layer->node = layer->node ? layer->node : builder_add_node(&reader->builder, layer->name);
        builder_add_draft(&reader->builder, (struct draft){mode, layer->node});
        layer->drafts[mode] = reader->builder.draft_count;
    }
    struct draft *draft = &reader->builder.drafts[layer->drafts[mode] - 1];
    const float colour[] = {(float)(pen->colour >> 16 & 255) / 255, (float)(pen->colour >> 8 & 255) / 255,
                            (float)(pen->colour & 255) / 255, 1};
    for (size_t i = 0; i < count; i++) {
        double point[3];
        dxf_place(&pen->space, corners[i].point, point);
        draft_add_precise(draft, point, (struct vertex){.colour = pen->colour == DXF_PLAIN ? NULL : colour});
    }
    if (mode == DRAW_TRIANGLES)
        draft_add_polygon(draft, NULL, count);
    reader->work += count;
}

/* Swings a point round a centre, by radians. */
static void add_arc(struct dxf_reader *reader, const struct dxf_pen *pen, struct knot from, struct knot centre,
                    double turn)
{
    int steps = (int)fmin(ceil(fabs(turn) / (2 * M_PI) * SEGMENTS_IN_A_CIRCLE), SEGMENTS_IN_A_CIRCLE);
    double x = from.point[0] - centre.point[0], y = from.point[1] - centre.point[1];
    for (int i = 1; i <= steps; i++) {
        double c = cos(turn * i / steps), s = sin(turn * i / steps);
        struct knot to = {{centre.point[0] + x * c - y * s, centre.point[1] + x * s + y * c, from.point[2]}};
        add(reader, pen, (struct knot[]){from, to}, 2);
        from = to;
    }
}

static void add_chain(struct dxf_reader *reader, const struct dxf_pen *pen, bool closed)
{
    const struct knot *knots = (const struct knot *)reader->knots.data;
    size_t count = reader->knots.size / sizeof *knots;
    for (size_t i = 0; i + !closed < count; i++) {
        struct knot from = knots[i], to = knots[(i + 1) % count];
        if (!(fabs(from.bulge) > 1e-6)) {
            add(reader, pen, (struct knot[]){from, to}, 2);
            continue;
        }
        double x = to.point[0] - from.point[0], y = to.point[1] - from.point[1];
        double aside = (1 / from.bulge - from.bulge) / 4;
        add_arc(reader, pen, from,
                (struct knot){{from.point[0] + x / 2 - y * aside, from.point[1] + y / 2 + x * aside}},
                4 * atan(from.bulge));
    }
}

static bool add_grid(struct dxf_reader *reader, const struct dxf_record *record, const struct dxf_pen *pen)
{
    const struct knot *knots = (const struct knot *)reader->knots.data;
    const double *sides = &record->values[DXF_COUNTS + (record->values[DXF_COUNTS + 4] != 0 ? 2 : 0)]; /* if smoothed */
    size_t count = reader->knots.size / sizeof *knots;
    if (!(sides[0] >= 1 && sides[1] >= 1 && sides[0] * sides[1] == (double)count))
        return dxf_damaged(reader, "a mesh of %g by %g has %zu vertices", sides[0], sides[1], count);
    size_t m = (size_t)sides[0], n = (size_t)sides[1];
    for (size_t i = 0; i + !(record->flags & CLOSED) < m; i++) {
        const struct knot *row = knots + i * n, *next = knots + (i + 1) % m * n;
        for (size_t k = 0; k + !(record->flags & CLOSED_ACROSS) < n; k++)
            add(reader, pen, (struct knot[]){row[k], next[k], next[(k + 1) % n], row[(k + 1) % n]}, 4);
    }
    return true;
}

/* A negative index only hides an edge. */
static bool add_polyface(struct dxf_reader *reader, const struct dxf_record *face, struct dxf_pen pen)
{
    struct knot corners[4];
    size_t count = 0, known = reader->knots.size / sizeof *corners;
    for (double index; count < 4 && (index = fabs(face->values[DXF_COUNTS + count])) != 0; count++) {
        if (!(index >= 1 && index <= (double)known))
            return dxf_damaged(reader, "there is no vertex %g among %zu, counting from 1", index, known);
        corners[count] = ((const struct knot *)reader->knots.data)[(size_t)index - 1];
    }
    pen.colour = dxf_colour(face, pen.colour, pen.colour);
    add(reader, &pen, corners, count);
    return true;
}

static bool draw_polyline(struct dxf_reader *reader, const struct dxf_record *record, struct dxf_pen pen)
{
    bool flat = !(record->flags & (SPATIAL | GRID | POLYFACE));
    pen.space = flat ? dxf_plane(&pen.space, record) : pen.space;
    for (struct dxf_record vertex;;) {
        struct scanner before = reader->scanner;
        if (!dxf_read_record(reader, &vertex))
            return false;
        if (!word_is(vertex.kind, "VERTEX")) {
            reader->scanner = before;
            break;
        }
        struct knot knot = knot_of(&vertex, 0);
        knot.point[2] = flat && knot.point[2] == 0 ? record->values[DXF_Z] : knot.point[2];
        bool face = record->flags & POLYFACE && vertex.values[DXF_COUNTS] != 0;
        if (face && !add_polyface(reader, &vertex, pen))
            return false;
        if (!face && !(vertex.flags & CONTROL_POINT))
            buffer_append(&reader->knots, &knot, sizeof knot);
    }
    if (!(record->flags & (GRID | POLYFACE)))
        add_chain(reader, &pen, record->flags & CLOSED);
    return !(record->flags & GRID) || add_grid(reader, record, &pen);
}

/* Its codes repeat for each vertex, so they are read again. */
static bool draw_light_polyline(struct dxf_reader *reader, const struct dxf_record *record, struct dxf_pen pen)
{
    struct scanner after = reader->scanner;
    struct knot *last = NULL;
    int code;
    double number;
    for (reader->scanner = record->pairs;
         reader->scanner.at < after.at && dxf_read_pair(reader, &code, &(struct word){0}, &number);) {
        if (code == DXF_X)
            *(last = buffer_extend(&reader->knots, sizeof *last)) =
                (struct knot){{number, 0, record->values[DXF_ELEVATION]}};
        else if (last && (code == DXF_Y || code == DXF_BULGE))
            *(code == DXF_Y ? &last->point[1] : &last->bulge) = number;
    }
    pen.space = dxf_plane(&pen.space, record);
    add_chain(reader, &pen, record->flags & CLOSED);
    return true;
}

/* A circle has no angles, and so ends where it starts. */
static bool draw_arc(struct dxf_reader *reader, const struct dxf_record *record, struct dxf_pen pen)
{
    const double *degrees = &record->values[DXF_ANGLE];
    double turn = fmod(degrees[1] - degrees[0], 360), radius = record->values[DXF_RADIUS];
    struct knot centre = knot_of(record, 0), from = centre;
    from.point[0] += radius * cos(degrees[0] * M_PI / 180);
    from.point[1] += radius * sin(degrees[0] * M_PI / 180);
    pen.space = dxf_plane(&pen.space, record);
    add_arc(reader, &pen, from, centre, (turn > 0 ? turn : turn + 360) * M_PI / 180);
    return true;
}

/* Of as many corners as it gives. A solid's last two are swapped. */
static bool draw_corners(struct dxf_reader *reader, const struct dxf_record *record, struct dxf_pen pen)
{
    bool solid = word_in(record->kind, "solid trace");
    size_t count = record->points & 8 ? 4 : record->points & 4 ? 3 : record->points & 2 ? 2 : 1;
    struct knot corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = knot_of(record, solid && count == 4 && i > 1 ? 5 - i : i);
    pen.space = solid ? dxf_plane(&pen.space, record) : pen.space;
    add(reader, &pen, corners, count);
    return true;
}

bool dxf_draw(struct dxf_reader *reader, const struct dxf_record *record, struct dxf_pen pen)
{
    static const struct {
        const char *kinds;
        bool (*draw)(struct dxf_reader *reader, const struct dxf_record *record, struct dxf_pen pen);
    } shapes[] = {{"3dface line 3dline point solid trace", draw_corners},
                  {"polyline", draw_polyline},
                  {"lwpolyline", draw_light_polyline},
                  {"arc circle", draw_arc}};
    struct importer *importer = reader->builder.importer;
    reader->knots.size = 0;
    if (record->values[DXF_THICKNESS] != 0 && !pen.layer->off)
        importer_warn(importer, WARNING_PART_LEFT_OUT, "convert them to meshes",
                      "the model is drawn without its entities' thickness");
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (word_in(record->kind, shapes[i].kinds))
            return shapes[i].draw(reader, record, pen);
    if (pen.layer->off || word_in(record->kind, "vertex seqend attdef viewport light sun"))
        return true;
    reader->undrawn = record->kind;
    importer_warn(importer, WARNING_PART_LEFT_OUT, DXF_CONVERT, "the model is drawn without its %.*s entities",
                  WORD_SHOWN(record->kind));
    return true;
}
