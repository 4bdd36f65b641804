/* STL, as text or binary. It describes facets, so the normals that it claims are not read. */
#include <stdlib.h>
#include <string.h>

#include "import/builder.h"
#include "import/formats.h"

enum {
    TITLE = 80,
    HEADER = 84,
    FACET = 50,
    NORMAL = 12,
    COLOUR_FLAG = 0x8000,
    COLOUR_BITS = 0x7fff,
    GREY_STEP = 0x421
};

static unsigned attribute_of(const struct buffer *file, size_t facet)
{
    const uint8_t *end = (const uint8_t *)file->data + HEADER + (facet + 1) * FACET;
    return end[-2] | (unsigned)end[-1] << 8;
}

/* What a facet's last two bytes mean. VisCAM sets the flag for a colour. Materialise has COLOR= in the title, clears
 * the flag for a colour, and puts red where VisCAM has blue. */
struct palette {
    bool materialise;
    uint8_t overall[3]; /* Materialise's colour for the other facets */
    unsigned flag;      /* that a facet with a colour has */
    bool facets;        /* whether any may have */
};

static struct palette palette_of(const struct buffer *file, size_t count)
{
    const char *mark = memmem(file->data, TITLE - 4, "COLOR=", strlen("COLOR="));
    if (!mark)
        return (struct palette){.flag = COLOUR_FLAG, .facets = true};
    bool all_flagged = true, all_zero = true, any_colour = false;
    for (size_t i = 0; i < count; i++) {
        unsigned attribute = attribute_of(file, i), bits = attribute & COLOUR_BITS;
        all_flagged &= attribute >= COLOUR_FLAG;
        all_zero &= !attribute;
        any_colour |= (bits && bits != COLOUR_BITS) || attribute != attribute_of(file, 0);
    }
    /* MeshLab writes Materialise's title and order with VisCAM's flag. */
    struct palette palette = {true, .flag = all_flagged && any_colour ? COLOUR_FLAG : 0, .facets = !all_zero};
    memcpy(palette.overall, mark + strlen("COLOR="), sizeof palette.overall);
    /* Fusion gives a part that was never painted a grey of 160 throughout. */
    const uint8_t *overall = palette.overall;
    bool grey = overall[0] == overall[1] && overall[1] == overall[2] && overall[0] >= 127;
    for (size_t i = 0; grey && palette.facets && i < count; i++) {
        unsigned attribute = attribute_of(file, i), level = attribute & 31;
        grey = (attribute & COLOUR_FLAG) != palette.flag ||
               ((attribute & COLOUR_BITS) == level * GREY_STEP && abs((int)level - overall[0] / 8) <= 1);
    }
    return grey ? (struct palette){0} : palette;
}

/* False if the facet has no colour. */
static bool colour_of(const struct palette *palette, unsigned attribute, float colour[4])
{
    bool own = palette->facets && (attribute & COLOUR_FLAG) == palette->flag;
    if (!own && !palette->materialise)
        return false;
    for (int c = 0; c < 3; c++)
        colour[c] = own ? (float)(attribute >> 5 * (palette->materialise ? c : 2 - c) & 31) / 31
                        : (float)palette->overall[c] / 255;
    colour[3] = 1;
    return true;
}

/* Whether the file only repeats one byte from here on. */
static bool is_padding(const struct buffer *file, size_t start)
{
    return memcmp(file->data + start, file->data + start + 1, file->size - start - 1) == 0;
}

static bool read_binary(struct builder *builder)
{
    struct importer *importer = builder->importer;
    const struct buffer *file = &importer->file;
    if (file->size < HEADER)
        return importer_damaged(importer, 0, "it is cut short inside its header");
    size_t count = import_uint32_at(file->data + TITLE), held = (file->size - HEADER) / FACET;
    /* A program that streams its output may never go back to write the count. */
    count = count ? count : held + (held && (file->size - HEADER) % FACET);
    if (count > held)
        return importer_damaged(importer, 0, "it is cut short in facet %zu of %zu", held + 1, count);
    if (count < held && (file->size - HEADER) % FACET == 0 && !is_padding(file, HEADER + count * FACET))
        importer_warn(importer, WARNING_PART_LEFT_OUT, "export it again",
                      "the header declares %zu facets, and the %zu after them are not drawn", count, held - count);
    if (!builder_check_count(builder, count * 3, 0))
        return false;
    struct palette palette = palette_of(file, count);
    int node = builder_add_node(builder, (struct word){"", 0});
    struct draft *draft = builder_add_draft(builder, (struct draft){.node = node, .flat = true});
    /* The points move down within the file's own memory, which the draft then takes. */
    for (size_t i = 0; i < count; i++) {
        float points[9], colour[4];
        if (colour_of(&palette, attribute_of(file, i), colour))
            for (size_t k = 0; k < 3; k++)
                draft_set_colour(draft, i * 3 + k, colour);
        bool finite = true;
        for (size_t k = 0; k < COUNT_OF(points); k++) {
            memcpy(&points[k], &(uint32_t){import_uint32_at(file->data + HEADER + i * FACET + NORMAL + k * 4)}, 4);
            finite &= isfinite(points[k]) != 0;
        }
        if (!finite)
            return importer_damaged(importer, 0, "a vertex of facet %zu is NaN or infinite", i + 1);
        memcpy(file->data + i * sizeof points, points, sizeof points);
    }
    draft->rows = count * 3;
    draft->points = importer->file;
    draft->points.size = draft->rows * 3 * sizeof(float);
    importer->file = (struct buffer){0};
    return true;
}

struct text_reader {
    struct builder *builder;
    struct scanner scanner;
    struct draft *solid; /* NULL between solids */
    bool in_facet;
    size_t corners;
};

#define damaged(reader, ...) \
    importer_damaged((reader)->builder->importer, scanner_line(&(reader)->scanner), __VA_ARGS__)

/* A name ends with its line, unless the whole file is one line. */
static struct word read_name(struct scanner *scanner)
{
    scanner_in_line(scanner);
    struct word name = {scanner->at, 0};
    for (struct scanner ahead = *scanner; scanner_in_line(&ahead); *scanner = ahead) {
        struct word word = scanner_word(&ahead);
        if (word_is(word, "facet") && word_is(scanner_word(&(struct scanner){ahead.start, ahead.at}), "normal"))
            break;
        name.length = (size_t)(ahead.at - name.text);
    }
    return name;
}

static void begin_solid(struct text_reader *reader, struct word name)
{
    int node = builder_add_node(reader->builder, name);
    reader->solid = builder_add_draft(reader->builder, (struct draft){.node = node, .flat = true});
}

static bool read_vertex(struct text_reader *reader)
{
    double point[3];
    for (int c = 0; c < 3; c++) {
        if (!scanner_in_text(&reader->scanner))
            return damaged(reader, "it is cut short inside a facet");
        if (!scanner_number(&reader->scanner, &point[c]) || !isfinite((float)point[c]))
            return damaged(reader, "a vertex needs three finite numbers");
    }
    draft_add_precise(reader->solid, point, (struct vertex){0});
    reader->corners++;
    return true;
}

static bool end_facet(struct text_reader *reader)
{
    if (reader->corners < 3)
        return damaged(reader, "a facet has %zu of its 3 vertices", reader->corners);
    draft_add_polygon(reader->solid, NULL, reader->corners);
    reader->in_facet = false;
    return builder_check_count(reader->builder, reader->solid->rows, 0);
}

static bool read_in_facet(struct text_reader *reader, struct word word)
{
    double ignored[3];
    if (word_is(word, "vertex"))
        return read_vertex(reader);
    if (word_is(word, "outer") || word_is(word, "loop") || word_is(word, "endloop"))
        return true;
    if (word_is(word, "normal")) {
        scanner_numbers(&reader->scanner, ignored, COUNT_OF(ignored));
        return true;
    }
    if (word_is(word, "endfacet"))
        return end_facet(reader);
    if (word_is(word, "end"))
        return !word_is(scanner_word(&reader->scanner), "facet") || end_facet(reader);
    if (!reader->corners &&
        (strchr("+-.0123456789", *word.text) || scanner_number(&(struct scanner){word.text, word.text}, ignored)))
        return true;
    if (!scanner_in_text(&(struct scanner){word.text, reader->scanner.at}))
        return damaged(reader, "it is cut short inside a facet");
    return damaged(reader, "`%.*s` has no place in a facet", WORD_SHOWN(word));
}

static bool read_between_facets(struct text_reader *reader, struct word word)
{
    struct importer *importer = reader->builder->importer;
    if (word_is(word, "facet")) {
        if (!reader->solid)
            begin_solid(reader, (struct word){"", 0});
        reader->in_facet = true;
        reader->corners = 0;
    } else if (strncasecmp(word.text, "solid", strlen("solid")) == 0) {
        begin_solid(reader, read_name(&reader->scanner));
    } else if (word_is(word, "end") || strncasecmp(word.text, "endsolid", strlen("endsolid")) == 0) {
        read_name(&reader->scanner);
        reader->solid = NULL;
    } else if (word_is(word, "color")) {
        importer_warn(importer, WARNING_APPROXIMATED, NULL, "`color` is not drawn");
        scanner_skip_line(&reader->scanner);
    } else if (!reader->solid && reader->builder->draft_count) {
        scanner_skip_line(&reader->scanner); /* a note after the model */
    } else {
        return damaged(reader, "expected `%s`, not `%.*s`", reader->solid ? "facet` or `endsolid" : "solid",
                       WORD_SHOWN(word));
    }
    return true;
}

static bool read_text(struct builder *builder)
{
    struct importer *importer = builder->importer;
    struct buffer *file = &importer->file;
    size_t length = strlen(file->data);
    if (!textfile_is_utf16(file) && !memmem(file->data + length, file->size - length, "facet", strlen("facet")))
        buffer_truncate(file, length); /* padding may be more than zeros */
    if (!importer_decode_text(importer))
        return false;
    struct text_reader reader = {builder, scanner_start(file->data, file->size)};
    while (scanner_in_text(&reader.scanner))
        if (!(reader.in_facet ? read_in_facet : read_between_facets)(&reader, scanner_word(&reader.scanner)))
            return false;
    if (reader.in_facet)
        return damaged(&reader, "it is cut short inside a facet");
    if (reader.solid) {
        importer_damaged(importer, scanner_line(&reader.scanner), "it is cut short before `endsolid`");
        return error_hint(importer->err, "export it again; or, if it is whole, add a last line `endsolid`");
    }
    drafts_recentre(builder->drafts, builder->draft_count, importer);
    return true;
}

/* A binary file's title may begin with "solid", and a text may be padded with zeros. */
static bool is_binary(const struct buffer *file)
{
    if (file->size > HEADER && file->size == HEADER + (size_t)import_uint32_at(file->data + TITLE) * FACET)
        return true;
    return memchr(file->data, '\0', file->size) && !strcasestr(file->data, "endfacet") && !textfile_is_utf16(file);
}

bool stl_import(struct importer *importer)
{
    struct builder builder = {importer};
    bool ok = (is_binary(&importer->file) ? read_binary : read_text)(&builder) && builder_make_model(&builder);
    builder_finish(&builder);
    return ok;
}
