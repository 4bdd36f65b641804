/* AutoCAD's DXF, as text. It is pairs of lines, a group code and its value, and code 0 starts each record. */
#pragma once

#include "import/builder.h"

enum dxf_code {
    DXF_KIND = 0,
    DXF_NAME = 2,
    DXF_LAYER = 8,
    DXF_X = 10, /* of the first point; the others follow */
    DXF_Y = 20,
    DXF_Z = 30,
    DXF_ELEVATION = 38,
    DXF_THICKNESS = 39,
    DXF_RADIUS = 40,
    DXF_SCALE = 41, /* and 42 and 43 */
    DXF_BULGE = 42,
    DXF_SPACING = 44, /* and 45 */
    DXF_ANGLE = 50,   /* an arc ends at 51 */
    DXF_INVISIBLE = 60,
    DXF_COLOUR = 62,
    DXF_PAPER_SPACE = 67,
    DXF_FLAGS = 70,
    DXF_COUNTS = 71, /* up to 75 */
    DXF_EXTRUSION = 210,
    DXF_TRUE_COLOUR = 420,
};

struct dxf_record {
    struct word kind, name, layer;
    struct scanner pairs;          /* after the kind */
    double values[DXF_COUNTS + 5]; /* the last of each code, or its default */
    double extrusion[3], true_colour;
    unsigned flags, points; /* the latter has a bit for each point that is given */
};

/* Red, green and blue in a byte each, or this: the colour that AutoCAD shows as white or black. */
enum { DXF_PLAIN = -1 };

struct dxf_layer {
    struct word name;
    int colour;
    bool off, frozen;
    int node;                       /* 0 until it draws something */
    size_t drafts[DRAW_POINTS + 1]; /* for each mode, 1 more than its draft */
};

/* Three axes and an origin, in the model's coordinates. */
struct dxf_space {
    double columns[4][3];
};

/* How an entity is drawn, and what a block's entities take from the one that inserts it. */
struct dxf_pen {
    struct dxf_space space;
    struct dxf_layer *layer;
    int colour;
};

struct dxf_reader {
    struct builder builder;
    struct scanner scanner;
    struct map layers, blocks; /* by name in lower case; a block is its first record */
    struct buffer knots;       /* of the polyline being read */
    size_t work;               /* pairs read and vertices made */
    bool paper_space;
    struct word undrawn; /* the kind of the last entity that could not be drawn */
};

#define DXF_CONVERT "convert them to polyface meshes or polylines"

#define dxf_damaged(reader, ...) \
    importer_damaged((reader)->builder.importer, scanner_line(&(reader)->scanner), __VA_ARGS__)

/* records.c. *number is set for the codes that have one. */
bool dxf_read_pair(struct dxf_reader *reader, int *code, struct word *value, double *number);
bool dxf_read_record(struct dxf_reader *reader, struct dxf_record *out);

/* `by_layer` and `by_block` are what the record may defer to. */
int dxf_colour(const struct dxf_record *record, int by_layer, int by_block);

/* A space that is given in another's coordinates. */
struct dxf_space dxf_nest(const struct dxf_space *outer, const struct dxf_space *inner);
void dxf_place(const struct dxf_space *space, const double point[3], double out[3]);

/* The object coordinate system of a flat entity. */
struct dxf_space dxf_plane(const struct dxf_space *outer, const struct dxf_record *record);

/* shapes.c. Draws an entity, with any vertices that follow it, or else warns of it. */
bool dxf_draw(struct dxf_reader *reader, const struct dxf_record *record, struct dxf_pen pen);
