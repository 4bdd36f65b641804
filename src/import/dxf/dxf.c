/* A DXF is read twice: for its layers and blocks, and then for its entities. Each insert reads its block again. */
#include <ctype.h>

#include "import/dxf/reader.h"
#include "import/formats.h"

enum { FROZEN = 1, EXTERNAL = 4 }; /* a layer's flag, and a block's */
enum { MAX_DEPTH = 64, MAX_MILLIONS_INSERTED = 50 };

static void **slot_of(struct map *map, struct word name)
{
    char key[256]; /* as long as AutoCAD allows */
    size_t length = name.length < sizeof key ? name.length : sizeof key;
    for (size_t i = 0; i < length; i++)
        key[i] = (char)tolower((unsigned char)name.text[i]);
    return map_slot(map, key, length);
}

static struct dxf_layer *layer_of(struct dxf_reader *reader, struct word name)
{
    void **slot = slot_of(&reader->layers, name);
    struct dxf_layer layer = {name, DXF_PLAIN};
    return *slot = *slot ? *slot : ARENA_CLONE(&reader->builder.importer->scratch, layer);
}

/* The limit is on what blocks add to the file's own entities. */
static bool check_work(struct dxf_reader *reader, size_t to_come)
{
    struct importer *importer = reader->builder.importer;
    return reader->work + to_come <= importer->file.size * 4 + MAX_MILLIONS_INSERTED * 1000000UL ||
           importer_refuse(importer, "split the drawing, or convert it to glTF",
                           "its blocks repeat past the limit of %d million values", MAX_MILLIONS_INSERTED);
}

static bool read_entities(struct dxf_reader *reader, const struct dxf_pen *outer, int depth);

/* An insert may repeat its block in columns and rows. */
static bool insert(struct dxf_reader *reader, const struct dxf_record *record, struct dxf_pen pen, int depth)
{
    struct importer *importer = reader->builder.importer;
    const struct dxf_record *block = *slot_of(&reader->blocks, record->name);
    if (!block || block->flags & EXTERNAL) {
        importer_warn(importer, WARNING_PART_LEFT_OUT, "bind it into the drawing",
                      "the block `%.*s` is not in the file", WORD_SHOWN(record->name));
        return true;
    }
    if (depth == MAX_DEPTH)
        return dxf_damaged(reader, "blocks nest more than %d deep", MAX_DEPTH);
    const double *values = record->values, *scale = &values[DXF_SCALE], *base = block->values;
    double c = cos(values[DXF_ANGLE] * M_PI / 180), s = sin(values[DXF_ANGLE] * M_PI / 180);
    struct dxf_space plane = dxf_plane(&pen.space, record);
    plane = dxf_nest(&plane,
                     &(struct dxf_space){{{c, s}, {-s, c}, {0, 0, 1}, {values[DXF_X], values[DXF_Y], values[DXF_Z]}}});
    struct scanner after = reader->scanner;
    size_t columns = (size_t)fmin(fmax(values[DXF_FLAGS], 1), INT16_MAX);
    size_t rows = (size_t)fmin(fmax(values[DXF_COUNTS], 1), INT16_MAX);
    for (size_t i = 0; i < columns * rows; i++) {
        size_t column = i % columns, row = i / columns;
        double x = (double)column * values[DXF_SPACING], y = (double)row * values[DXF_SPACING + 1];
        pen.space = dxf_nest(&plane, &(struct dxf_space){{{scale[0]},
                                                          {0, scale[1]},
                                                          {0, 0, scale[2]},
                                                          {x - base[DXF_X] * scale[0], y - base[DXF_Y] * scale[1],
                                                           -base[DXF_Z] * scale[2]}}});
        reader->scanner = block->pairs;
        size_t before = reader->work;
        if (!read_entities(reader, &pen, depth + 1) ||
            !check_work(reader, (reader->work - before) * (columns * rows - 1 - i)))
            return false;
    }
    reader->scanner = after;
    return true;
}

/* In a block, layer 0 stands for the layer of the insert. */
static bool read_entities(struct dxf_reader *reader, const struct dxf_pen *outer, int depth)
{
    for (struct dxf_record record; dxf_read_record(reader, &record);) {
        if (!check_work(reader, 0))
            return false;
        if (word_in(record.kind, "endsec endblk eof"))
            return true;
        struct dxf_pen pen = *outer;
        pen.layer = depth && word_is(record.layer, "0") ? pen.layer : layer_of(reader, record.layer);
        pen.colour = dxf_colour(&record, pen.layer->colour, outer->colour);
        if (pen.layer->frozen || record.values[DXF_INVISIBLE] != 0 ||
            (!depth && (record.values[DXF_PAPER_SPACE] != 0) != reader->paper_space))
            continue;
        if (!(word_is(record.kind, "INSERT") ? insert(reader, &record, pen, depth) : dxf_draw(reader, &record, pen)))
            return false;
    }
    return false;
}

static bool read_sections(struct dxf_reader *reader)
{
    struct scanner entities = {0};
    for (struct dxf_record record;;) {
        if (!dxf_read_record(reader, &record))
            return false;
        if (word_is(record.kind, "EOF"))
            break;
        if (word_is(record.kind, "SECTION") && word_is(record.name, "ENTITIES")) {
            entities = reader->scanner;
        } else if (word_is(record.kind, "BLOCK")) {
            *slot_of(&reader->blocks, record.name) = ARENA_CLONE(&reader->builder.importer->scratch, record);
        } else if (word_is(record.kind, "LAYER")) {
            *layer_of(reader, record.name) = (struct dxf_layer){record.name, dxf_colour(&record, DXF_PLAIN, DXF_PLAIN),
                                                                record.values[DXF_COLOUR] < 0, record.flags & FROZEN};
        }
    }
    /* Sheets that SolidWorks saves have nothing in model space. */
    for (int pass = 0; entities.at && pass < 2 && !reader->builder.draft_count && !reader->undrawn.text; pass++) {
        reader->scanner = entities;
        reader->paper_space = pass;
        if (!read_entities(reader, &(struct dxf_pen){{{{1}, {0, 1}, {0, 0, 1}}}, NULL, DXF_PLAIN}, 0))
            return false;
    }
    return reader->builder.draft_count || !reader->undrawn.text ||
           importer_refuse(reader->builder.importer, DXF_CONVERT,
                           "the model has nothing to draw, only such as %.*s entities", WORD_SHOWN(reader->undrawn));
}

bool dxf_import(struct importer *importer)
{
    if (text_starts_with(importer->file.data, "AutoCAD Binary DXF"))
        return importer_refuse(importer, "save it as an ASCII DXF", "glshot does not read a binary DXF");
    if (!importer_decode_text(importer))
        return false;
    struct dxf_reader reader = {{importer}, scanner_start(importer->file.data, importer->file.size)};
    bool ok = read_sections(&reader);
    if (ok)
        drafts_recentre(reader.builder.drafts, reader.builder.draft_count, importer);
    ok = ok && builder_make_model(&reader.builder);
    map_finish(&reader.layers, NULL);
    map_finish(&reader.blocks, NULL);
    buffer_finish(&reader.knots);
    builder_finish(&reader.builder);
    return ok;
}
