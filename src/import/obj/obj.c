/* The text is read twice: first for what can be referred to, since a face may come before it; then for the faces. Each
 * corner of a face becomes a vertex. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "import/builder.h"
#include "import/formats.h"
#include "import/obj/gloss.h"
#include "import/obj/mtl.h"

enum pool { POINTS, TEXCOORDS, NORMALS, POOL_COUNT };

struct obj_reader {
    struct importer *importer;
    struct scanner scanner;
    struct word keyword; /* of the line being read */
    enum pool pool;      /* that it adds to, or POOL_COUNT */
    struct builder builder;
    struct mtl_set mtl;

    struct draft points; /* with their colours */
    struct buffer texcoords, normals, painted;
    size_t totals[POOL_COUNT], so_far[POOL_COUNT];
    bool has_usemtl, has_polygon, has_stray_line;

    struct word object, group; /* a group lies within an object */
    int object_node, node;     /* each is 0 until it draws something */
    struct mtl_definition *material;
    size_t open[DRAW_POINTS + 1]; /* for each mode, 1 more than the draft being filled */
    const struct mtl_definition **draft_materials;
    bool *alpha_in_doubt;  /* for each material; see gloss.h */
    double smoothing;      /* the group: 0 for none, and NaN until the file says */
    struct buffer corners; /* of the line being read, as struct vertex */
    uint32_t (*quads)[4];  /* for each point, hashes of the last quads whose diagonals have it as their lower end */
};

#define damaged(reader, ...) importer_damaged((reader)->importer, scanner_line(&(reader)->scanner), __VA_ARGS__)

static bool at_line_end(struct obj_reader *reader)
{
    return !scanner_in_line(&reader->scanner) || *reader->scanner.at == '#';
}

/* Gives the count, or 0 after an error. Numbers past `most` are passed over. */
static size_t read_numbers(struct obj_reader *reader, double *out, size_t least, size_t most)
{
    size_t count = scanner_numbers(&reader->scanner, out, most);
    if (count < most && !at_line_end(reader)) {
        /* A comment may follow a number with no space between. */
        struct word word = scanner_word(&reader->scanner);
        const char *text = arena_strndup(&reader->importer->scratch, word.text, word.length), *mark = strchr(text, '#');
        text = mark ? arena_strndup(&reader->importer->scratch, text, (size_t)(mark - text)) : text;
        if (!mark || !scanner_number(&(struct scanner){text, text}, &out[count++]))
            return damaged(reader, "`%.*s` is not a number", WORD_SHOWN(word));
    }
    if (count >= least)
        return count;
    if (!*reader->scanner.at)
        return damaged(reader, "it is cut short");
    return damaged(reader, "`%.*s` needs %zu number%s", WORD_SHOWN(reader->keyword), least, text_plural(least));
}

/* After x, y and z may come a weight, or a colour with or without alpha. */
static bool read_point(struct obj_reader *reader)
{
    double values[7] = {0};
    size_t count = read_numbers(reader, values, 3, COUNT_OF(values));
    float colour[] = {(float)values[3], (float)values[4], (float)values[5], (float)values[6]};
    for (int c = 0; count == 4 && values[3] != 0 && c < 3; c++)
        values[c] /= values[3];
    draft_add_precise(&reader->points, values, (struct vertex){.colour = count >= 6 ? colour : NULL});
    return count && builder_check_count(&reader->builder, ++reader->totals[POINTS], 0);
}

static bool read_vector(struct obj_reader *reader)
{
    enum pool pool = reader->pool;
    double values[3] = {0};
    size_t size = pool == NORMALS ? 3 : 2;
    if (!read_numbers(reader, values, pool == NORMALS ? 3 : 1, size))
        return false;
    float *out = buffer_extend(pool == NORMALS ? &reader->normals : &reader->texcoords, size * sizeof *out);
    for (size_t c = 0; c < size; c++)
        out[c] = (float)values[c];
    reader->totals[pool]++;
    return true;
}

/* ZBrush lists the colours of the points in comments, as a mask, red, green and blue in hexadecimal. */
static bool read_paint(struct obj_reader *reader)
{
    struct word digits = scanner_word(&reader->scanner);
    for (size_t i = 0; i + 8 <= digits.length; i += 8) {
        char one[9] = {0};
        unsigned long value = strtoul(memcpy(one, digits.text + i, 8), NULL, 16);
        const float colour[4] = {(float)(value >> 16 & 255) / 255, (float)(value >> 8 & 255) / 255,
                                 (float)(value & 255) / 255, 1};
        buffer_append(&reader->painted, colour, sizeof colour);
    }
    return true;
}

static bool read_libraries(struct obj_reader *reader)
{
    return mtl_name_libraries(&reader->mtl, scanner_rest(&reader->scanner));
}

static bool note_usemtl(struct obj_reader *reader)
{
    reader->has_usemtl |= scanner_in_line(&reader->scanner);
    return true;
}

static bool note_face(struct obj_reader *reader)
{
    for (int corners = 1; !reader->has_polygon && scanner_word(&reader->scanner).length; corners++)
        reader->has_polygon = corners == 3;
    return true;
}

static bool warn_of_statement(struct obj_reader *reader)
{
    bool surface = word_is(reader->keyword, "surf"), curve = word_is(reader->keyword, "curv");
    importer_warn(reader->importer,
                  surface || curve || word_is(reader->keyword, "call") ? WARNING_PART_LEFT_OUT : WARNING_DATA_IGNORED,
                  "convert it to a mesh before exporting", "%s`%.*s` is not drawn",
                  surface ? "the free-form surface "
                  : curve ? "the free-form curve "
                          : "",
                  WORD_SHOWN(reader->keyword));
    return true;
}

static bool same_name(struct word a, struct word b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static void start_group(struct obj_reader *reader, struct word name)
{
    reader->group = name;
    reader->node = 0;
    memset(reader->open, 0, sizeof reader->open);
}

static bool read_group(struct obj_reader *reader)
{
    struct word name = scanner_rest(&reader->scanner);
    if (!same_name(name, reader->group))
        start_group(reader, name);
    return true;
}

/* A group that has drawn nothing yet was named for this object. */
static bool read_object(struct obj_reader *reader)
{
    struct word name = scanner_rest(&reader->scanner);
    if (same_name(name, reader->object))
        return true;
    reader->object = name;
    reader->object_node = 0;
    start_group(reader, reader->node ? (struct word){"", 0} : reader->group);
    return true;
}

static int add_node(struct obj_reader *reader)
{
    if (!reader->object.length)
        return builder_add_node(&reader->builder, reader->group);
    if (!reader->object_node)
        reader->object_node = builder_add_node(&reader->builder, reader->object);
    if (!reader->group.length || same_name(reader->group, reader->object))
        return reader->object_node;
    return builder_add_child(&reader->builder, reader->group, reader->object_node);
}

static bool read_smoothing(struct obj_reader *reader)
{
    if (!scanner_number(&reader->scanner, &reader->smoothing))
        reader->smoothing = word_is(scanner_word(&reader->scanner), "on");
    return true;
}

static bool read_usemtl(struct obj_reader *reader)
{
    struct word name = scanner_rest(&reader->scanner);
    struct mtl_definition *material = name.length ? mtl_find(&reader->mtl, name) : reader->material;
    if (material != reader->material)
        memset(reader->open, 0, sizeof reader->open);
    reader->material = material;
    return true;
}

/* Reads one number of a corner. *row is SIZE_MAX if the corner has none for this pool. */
static bool read_index(struct obj_reader *reader, enum pool pool, size_t *row)
{
    static const char *const names[POOL_COUNT] = {"vertex", "texture coordinate", "normal"};
    const char *first = reader->scanner.at, *digits = first + (*first == '-' || *first == '+'), *c = digits;
    size_t number = 0;
    for (; *c >= '0' && *c <= '9'; c++)
        number = number < UINT32_MAX ? number * 10 + (size_t)(*c - '0') : number;
    if ((*c != '/' && *c != '#' && !scanner_is_space(*c)) || (c == digits && (pool == POINTS || c > first))) {
        struct word word = scanner_word(&reader->scanner);
        return damaged(reader, "`%.*s` is not the number of a %s", WORD_SHOWN(word), names[pool]);
    }
    reader->scanner.at = c;
    *row = SIZE_MAX;
    /* Some writers number what they never write, or write 0 for none. */
    if (pool != POINTS && (!number || !reader->totals[pool]))
        return true;
    size_t count = *first == '-' ? reader->so_far[pool] : reader->totals[pool];
    if (!number || number > count)
        return damaged(reader, "there is no %s %.*s among %zu, counting from 1", names[pool],
                       WORD_SHOWN(((struct word){first, (size_t)(c - first)})), count);
    *row = *first == '-' ? count - number : number - 1;
    return true;
}

static bool read_corner(struct obj_reader *reader, struct vertex *vertex)
{
    size_t rows[POOL_COUNT] = {0, SIZE_MAX, SIZE_MAX};
    for (enum pool pool = POINTS; pool < POOL_COUNT && (!pool || *reader->scanner.at == '/'); pool++) {
        reader->scanner.at += pool != POINTS;
        if (!read_index(reader, pool, &rows[pool]))
            return false;
    }
    *vertex = draft_vertex(&reader->points, rows[POINTS]);
    if (rows[TEXCOORDS] != SIZE_MAX)
        vertex->texcoord = (const float *)reader->texcoords.data + rows[TEXCOORDS] * 2;
    if (rows[NORMALS] != SIZE_MAX)
        vertex->normal = (const float *)reader->normals.data + rows[NORMALS] * 3;
    return (isfinite(vertex->point[0]) && isfinite(vertex->point[1]) && isfinite(vertex->point[2])) ||
           damaged(reader, "vertex %zu is NaN or infinite", rows[POINTS] + 1);
}

static struct draft *draft_for(struct obj_reader *reader, enum draw_mode mode)
{
    struct builder *builder = &reader->builder;
    if (!reader->open[mode]) {
        reader->node = reader->node ? reader->node : add_node(reader);
        size_t count = builder->draft_count;
        POINTER_PUSH(reader->draft_materials, count) = reader->material;
        builder_add_draft(builder, (struct draft){mode, reader->node});
        reader->open[mode] = count;
    }
    return &builder->drafts[reader->open[mode] - 1];
}

/* The same for any first corner on the diagonal from `start`, and either way round. It is never 0. */
static uint32_t hash_quad(const uint32_t rows[4], int start)
{
    uint32_t beside = rows[!start], other = rows[!start + 2];
    return (MAX(rows[start], rows[start + 2]) * 0x9e3779b1U + MIN(beside, other) * 0x85ebca6bU +
            MAX(beside, other) * 0xc2b2ae35U)
               << 1 |
           1;
}

/* A quad that repeats an earlier one, as its back does, starts on that one's diagonal. Otherwise the two would part
 * where they are bent. */
static void align_quad(struct obj_reader *reader, struct vertex corners[4])
{
    reader->quads = reader->quads ? reader->quads : memory_zeroed(reader->points.rows, sizeof *reader->quads);
    uint32_t rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = (uint32_t)((corners[i].point - (const float *)reader->points.points.data) / 3);
    const uint32_t *across = reader->quads[MIN(rows[1], rows[3])], turned = hash_quad(rows, 1);
    if (across[0] == turned || across[1] == turned || across[2] == turned || across[3] == turned) {
        memcpy(corners, (struct vertex[]){corners[1], corners[2], corners[3], corners[0]}, 4 * sizeof *corners);
        return;
    }
    uint32_t *own = reader->quads[MIN(rows[0], rows[2])];
    memcpy(own, (uint32_t[]){hash_quad(rows, 0), own[0], own[1], own[2]}, sizeof *reader->quads);
}

/* A face, a chain of lines or some points. Faces of too few corners have no area, unless the file has no others. */
static bool read_primitive(struct obj_reader *reader)
{
    size_t count = 0;
    for (reader->corners.size = 0; !at_line_end(reader); count++)
        if (!read_corner(reader, buffer_extend(&reader->corners, sizeof(struct vertex))))
            return false;
    struct vertex *corners = (struct vertex *)reader->corners.data;
    bool face = (*reader->keyword.text | ' ') == 'f';
    if (face && !*reader->scanner.at &&
        (count < 3 || !corners->normal != !corners[count - 1].normal ||
         !corners->texcoord != !corners[count - 1].texcoord))
        return damaged(reader, "it is cut short");
    if (!count || (face && count < 3 && reader->has_polygon))
        return true;
    enum draw_mode mode = face && count > 2                             ? DRAW_TRIANGLES
                          : count > 1 && !word_is(reader->keyword, "p") ? DRAW_LINES
                                                                        : DRAW_POINTS;
    if (face && count == 4 && reader->mtl.count)
        align_quad(reader, corners);
    struct draft *draft = draft_for(reader, mode);
    for (size_t i = 0; i < count; i++) {
        draft_add_vertex(draft, corners[i]);
        if (mode == DRAW_LINES && i > 0 && i + 1 < count)
            draft_add_vertex(draft, corners[i]);
    }
    if (mode == DRAW_TRIANGLES)
        draft_add_polygon(draft, NULL, count);
    if (mode == DRAW_TRIANGLES && !corners->normal && !isnan(reader->smoothing))
        draft_set_smoothing(draft, count, (float)fmin(fabs(reader->smoothing), MAX_COORDINATE));
    return builder_check_count(&reader->builder, draft->rows, 0);
}

enum pass { DEFINITIONS, PRIMITIVES };

static const struct statement {
    const char *keywords;
    bool (*read[2])(struct obj_reader *reader); /* for each pass */
    enum pool pool;
} statements[] = {
    {"f", {note_face, read_primitive}, POOL_COUNT},
    {"v", {read_point}, POINTS},
    {"vt", {read_vector}, TEXCOORDS},
    {"vn", {read_vector}, NORMALS},
    {"l p fo", {NULL, read_primitive}, POOL_COUNT},
    {"s", {NULL, read_smoothing}, POOL_COUNT},
    {"g", {NULL, read_group}, POOL_COUNT},
    {"o", {NULL, read_object}, POOL_COUNT},
    {"usemtl", {note_usemtl, read_usemtl}, POOL_COUNT},
    {"mtllib", {read_libraries, read_libraries}, POOL_COUNT},
    {"#mrgb", {read_paint}, POOL_COUNT},
    {"curv surf call usemap", {warn_of_statement}, POOL_COUNT},
    /* These add nothing to a picture by themselves. */
    {"vp cstype deg bmat step curv2 parm trim hole scrv sp end con mg bevel c_interp d_interp lod maplib shadow_obj "
     "trace_obj ctech stech csh",
     {NULL},
     POOL_COUNT},
};

static bool read_pass(struct obj_reader *reader, enum pass pass)
{
    struct scanner *scanner = &reader->scanner;
    for (scanner->at = scanner->start; scanner_in_text(scanner); scanner_skip_line(scanner)) {
        reader->keyword = scanner_word(scanner);
        const struct statement *statement = statements;
        while (statement < statements + COUNT_OF(statements) && !word_in(reader->keyword, statement->keywords))
            statement++;
        if (statement < statements + COUNT_OF(statements)) {
            reader->pool = statement->pool;
            if (statement->read[pass] && !statement->read[pass](reader))
                return false;
            if (pass == PRIMITIVES && statement->pool < POOL_COUNT)
                reader->so_far[statement->pool]++;
        } else if (reader->keyword.length && *reader->keyword.text != '#' && !reader->has_stray_line) {
            reader->has_stray_line = true;
            warnings_note(reader->importer->warnings, WARNING_DATA_IGNORED,
                          (struct place){reader->importer->path, scanner_line(scanner), 0}, NULL,
                          "`%.*s` is not an OBJ statement, and such lines are left out", WORD_SHOWN(reader->keyword));
        }
    }
    return true;
}

static void finish_points(struct obj_reader *reader)
{
    struct draft *points = &reader->points;
    drafts_recentre(points, 1, reader->importer);
    draft_scale_colours(points, false);
    if (reader->painted.size == points->rows * 4 * sizeof(float) && !points->colours.size && !reader->mtl.count) {
        points->colours = reader->painted;
        reader->painted = (struct buffer){0};
    } else if (reader->painted.size) {
        importer_warn(reader->importer, WARNING_APPROXIMATED, NULL, "the colours in `#MRGB` lines are not drawn");
    }
}

/* Vertices that nothing joins are a cloud. Normals belong to them if there are as many. */
static void add_cloud(struct obj_reader *reader)
{
    struct draft *cloud = builder_add_draft(&reader->builder, reader->points);
    reader->points = (struct draft){0};
    cloud->mode = DRAW_POINTS;
    if (reader->totals[NORMALS] == cloud->rows) {
        cloud->normals = reader->normals;
        reader->normals = (struct buffer){0};
    }
}

/* Blender writes one with no name for meshes that have none, and Assimp writes a grey one. */
static bool means_none(const struct mtl_definition *definition)
{
    const double *colour = definition->values[MTL_KD];
    bool grey = !definition->has[MTL_KD] || (colour[0] == colour[1] && colour[1] == colour[2]);
    return grey && !definition->maps[MTL_MAP_KD] &&
           (!*definition->name || text_equal(definition->name, "DefaultMaterial"));
}

static void add_materials(struct obj_reader *reader)
{
    struct model *model = reader->importer->model;
    struct material *materials = arena_zeroed(reader->importer->arena, reader->mtl.count, sizeof *materials);
    model->materials = reader->importer->unsettled = materials;
    model->material_count = reader->mtl.count;
    reader->alpha_in_doubt = arena_zeroed(&reader->importer->scratch, reader->mtl.count, sizeof(bool));
    for (size_t i = 0; i < reader->builder.draft_count; i++) {
        const struct mtl_definition *definition = reader->draft_materials[i];
        if (!definition || means_none(definition))
            continue;
        struct material *material = &materials[definition->index];
        if (!material->name)
            *material = mtl_material(&reader->mtl, definition);
        reader->builder.drafts[i].material = material;
        reader->alpha_in_doubt[definition->index] = material->alpha != ALPHA_OPAQUE && material->color[3] == 1 &&
                                                    !definition->maps[MTL_MAP_D] && !definition->maps[MTL_MAP_TR];
    }
}

static bool read_model(struct obj_reader *reader)
{
    struct importer *importer = reader->importer;
    if (!importer_decode_text(importer))
        return false;
    reader->scanner = scanner_start(importer->file.data, importer->file.size);
    scanner_join_continued(importer->file.data, importer->file.size);
    if (!read_pass(reader, DEFINITIONS))
        return false;
    finish_points(reader);
    /* Scanners name a library of one material, and never use it by name. */
    if (!reader->has_usemtl && reader->mtl.count)
        reader->material = reader->mtl.definitions[reader->mtl.count - 1];
    if (!read_pass(reader, PRIMITIVES))
        return false;
    add_materials(reader);
    if (!reader->builder.draft_count)
        add_cloud(reader);
    return true;
}

bool obj_import(struct importer *importer)
{
    struct obj_reader reader = {importer,
                                .builder.importer = importer,
                                .mtl = {importer, .derived.importer = importer},
                                .object.text = "",
                                .group.text = "",
                                .smoothing = NAN};
    bool ok = read_model(&reader);
    draft_finish(&reader.points);
    buffer_finish(&reader.texcoords);
    buffer_finish(&reader.normals);
    buffer_finish(&reader.painted);
    buffer_finish(&reader.corners);
    free(reader.quads);
    mtl_finish(&reader.mtl);
    ok = ok && builder_make_model(&reader.builder);
    if (ok)
        gloss_make_opaque(importer, importer->unsettled, reader.alpha_in_doubt);
    free(reader.draft_materials);
    builder_finish(&reader.builder);
    return ok;
}
