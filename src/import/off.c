/* Geomview's OFF, as text: a header, the vertices, and then faces that may end in a colour. */
#include "import/builder.h"
#include "import/formats.h"

/* The first has the file's vertices, and the others copy theirs. */
enum { SHARED, PAINTED, LINES, POINTS, DRAFT_COUNT };

struct off_reader {
    struct builder builder;
    struct scanner scanner;
    bool texcoords, colours, normals, homogeneous;
    bool by_lines; /* no two vertices share a line */
    size_t dimensions, vertex_count, face_count;
    struct buffer corners;
};

#define damaged(reader, ...) importer_damaged((reader)->builder.importer, scanner_line(&(reader)->scanner), __VA_ARGS__)

static void blank_comments(char *text)
{
    for (size_t length; (text = strchr(text, '#')); text += length)
        memset(text, ' ', length = strcspn(text, "\n"));
}

static bool read_number(struct off_reader *reader, double *out)
{
    if (!scanner_in_text(&reader->scanner))
        return damaged(reader, "it is cut short");
    if (scanner_number(&reader->scanner, out))
        return true;
    struct word word = scanner_word(&reader->scanner);
    return damaged(reader, "`%.*s` is not a number", WORD_SHOWN(word));
}

/* Each thing counted takes at least a byte. */
static bool read_count(struct off_reader *reader, const char *things, size_t *out)
{
    double count;
    if (!read_number(reader, &count))
        return false;
    if (!(count >= 0) || count != floor(count))
        return damaged(reader, "%g is not a count of %s", count, things);
    if (count > (double)reader->builder.importer->file.size)
        return damaged(reader, "it is cut short, with no room for %.15g %s", count, things);
    *out = (size_t)count;
    return true;
}

/* The keyword is [ST][C][N][4][n]OFF. It may be left out, and ModelNet's counts follow it with no space. */
static bool read_header(struct off_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    scanner_in_text(scanner);
    const char *first = scanner->at;
    size_t length = strspn(first, "STCN4nc");
    length = strncasecmp(first + length, "OFF", strlen("OFF")) == 0 ? length + strlen("OFF") : 0;
    scanner->at += length;
    reader->texcoords = memchr(first, 'T', length);
    reader->colours = memchr(first, 'C', length) || memchr(first, 'c', length);
    reader->normals = memchr(first, 'N', length);
    reader->homogeneous = memchr(first, '4', length);
    if (!length && !scanner_number(&(struct scanner){first, first}, &(double){0}))
        return damaged(reader, "it does not begin with `OFF`");
    if (memchr(first, 'n', length) && !read_count(reader, "dimensions", &reader->dimensions))
        return false;
    if (reader->dimensions != 2 && reader->dimensions != 3)
        return importer_refuse(reader->builder.importer, "project it to 3", "the model has %zu dimensions",
                               reader->dimensions);
    if (!read_count(reader, "vertices", &reader->vertex_count) || !read_count(reader, "faces", &reader->face_count))
        return false;
    scanner_word(scanner); /* the edges */
    size_t lines = 0;
    for (struct scanner rest = *scanner; scanner_in_text(&rest); scanner_skip_line(&rest))
        lines++;
    reader->by_lines = lines >= reader->vertex_count + reader->face_count;
    return builder_check_count(&reader->builder, reader->vertex_count, 0);
}

/* NULL unless there are three or four values. Alpha is scaled here, since only some colours may have it. */
static const float *to_colour(struct off_reader *reader, const double *values, size_t count, float colour[4])
{
    if (count == 1 || count == 2)
        importer_warn(reader->builder.importer, WARNING_MATERIAL_LEFT_OUT, "give each as red, green and blue",
                      "colours that are numbers in a colour map are not drawn");
    if (count < 3)
        return NULL;
    for (size_t c = 0; c < 3; c++)
        colour[c] = (float)values[c];
    colour[3] = count == 3 ? 1 : (float)(values[3] > 1 ? values[3] / 255 : values[3]);
    return colour;
}

static bool read_vertex(struct off_reader *reader)
{
    double point[4] = {0}, normal[3] = {0}, rest[6] = {0};
    for (size_t c = 0; c < reader->dimensions + reader->homogeneous; c++)
        if (!read_number(reader, &point[c < reader->dimensions ? c : 3]))
            return false;
    for (size_t c = 0; c < 3; c++) {
        point[c] /= reader->homogeneous ? point[3] : 1;
        if (!isfinite(point[c]))
            return damaged(reader, "a vertex is NaN or infinite");
        if (reader->normals && !read_number(reader, &normal[c]))
            return false;
    }
    size_t pair = reader->texcoords ? 2 : 0;
    size_t count = scanner_numbers(&reader->scanner, rest, pair + (reader->colours || reader->by_lines ? 4 : 0));
    if (count < pair)
        return damaged(reader, "a vertex has no texture coordinates");
    count -= pair;
    if (reader->by_lines && scanner_in_line(&reader->scanner))
        return damaged(reader, "a vertex has more values than the header declares");
    const float direction[] = {(float)normal[0], (float)normal[1], (float)normal[2]};
    const float texcoord[] = {(float)rest[count], (float)rest[count + 1]};
    draft_add_precise(&reader->builder.drafts[SHARED], point,
                      (struct vertex){NULL, reader->normals ? direction : NULL, pair ? texcoord : NULL,
                                      to_colour(reader, rest, count, (float[4]){0})});
    return true;
}

/* Some writers give colours, or normals, under a plain OFF. */
static void check_undeclared(struct off_reader *reader, struct draft *draft)
{
    bool units = true;
    for (size_t i = 0; units && i < draft->colours.size / sizeof(vec4s); i++)
        units = fabsf(glms_vec3_norm(vec3_at((const float *)draft->colours.data + i * 4, 0)) - 1) < 0.01F;
    if (reader->colours || !draft->colours.size || !units)
        return;
    buffer_finish(&draft->colours);
    importer_warn(reader->builder.importer, WARNING_MATERIAL_LEFT_OUT,
                  "begin the file with COFF if they are colours, or NOFF if they are normals",
                  "the vertices have more values than the header declares, and those are not drawn");
}

static bool read_corners(struct off_reader *reader, size_t *count)
{
    if (!read_count(reader, "corners", count))
        return false;
    reader->corners.size = 0;
    for (size_t i = 0; i < *count; i++) {
        double index;
        if (!read_number(reader, &index))
            return false;
        if (!(index >= 0 && index < (double)reader->vertex_count) || index != floor(index))
            return damaged(reader, "there is no vertex %.15g among %zu, counting from 0", index, reader->vertex_count);
        buffer_append(&reader->corners, &(uint32_t){(uint32_t)index}, sizeof(uint32_t));
    }
    return true;
}

/* `own_colours` is whether the face's colour counts. */
static bool read_face(struct off_reader *reader, bool own_colours)
{
    size_t count;
    if (!read_corners(reader, &count))
        return false;
    const uint32_t *corners = (const uint32_t *)reader->corners.data;
    double values[4];
    float room[4];
    size_t given = scanner_numbers(&reader->scanner, values, COUNT_OF(values));
    if (scanner_in_line(&reader->scanner))
        return damaged(reader, "a face has more than its corners and a colour");
    const float *colour = own_colours ? to_colour(reader, values, given, room) : NULL;
    struct draft *shared = &reader->builder.drafts[SHARED];
    struct draft *draft = shared + (count < 2 ? POINTS : count == 2 ? LINES : colour ? PAINTED : SHARED);
    for (size_t i = 0; draft != shared && i < count; i++) {
        struct vertex vertex = draft_vertex(shared, corners[i]);
        vertex.colour = colour ? colour : vertex.colour;
        draft_add_vertex(draft, vertex);
    }
    if (count > 2)
        draft_add_polygon(draft, draft == shared ? corners : NULL, count);
    return builder_check_count(&reader->builder, draft->rows, draft->indices.size / sizeof(uint32_t));
}

static bool read_model(struct off_reader *reader)
{
    struct importer *importer = reader->builder.importer;
    if (memmem(importer->file.data, strnlen(importer->file.data, 256), "OFF BINARY", strlen("OFF BINARY")))
        return importer_refuse(importer, "save it as text", "glshot does not read a binary OFF");
    if (!importer_decode_text(importer))
        return false;
    reader->scanner = scanner_start(importer->file.data, importer->file.size);
    blank_comments(importer->file.data);
    if (!read_header(reader))
        return false;
    for (int i = 0; i < DRAFT_COUNT; i++)
        builder_add_draft(&reader->builder, (struct draft){i == POINTS  ? DRAW_POINTS
                                                           : i == LINES ? DRAW_LINES
                                                                        : DRAW_TRIANGLES});
    struct draft *drafts = reader->builder.drafts;
    for (size_t i = 0; i < reader->vertex_count; i++)
        if (!read_vertex(reader))
            return false;
    check_undeclared(reader, drafts);
    drafts_recentre(drafts, 1, importer);
    bool own_colours = !draft_colours_vary(drafts);
    for (size_t i = 0; i < reader->face_count; i++)
        if (!read_face(reader, own_colours))
            return false;
    if (scanner_in_text(&reader->scanner) && scanner_number(&reader->scanner, &(double){0}))
        warnings_note(importer->warnings, WARNING_PART_LEFT_OUT,
                      (struct place){importer->path, scanner_line(&reader->scanner), 0}, "export it again",
                      "the values from here on are more than the header declares, and are not drawn");
    for (int i = 0; i < DRAFT_COUNT; i++)
        draft_scale_colours(&drafts[i], false);
    if (!reader->face_count)
        drafts[SHARED].mode = DRAW_POINTS;
    else if (!drafts[SHARED].indices.size)
        drafts[SHARED].rows = 0;
    return builder_make_model(&reader->builder);
}

bool off_import(struct importer *importer)
{
    struct off_reader reader = {{importer}, .dimensions = 3};
    bool ok = read_model(&reader);
    buffer_finish(&reader.corners);
    builder_finish(&reader.builder);
    return ok;
}
