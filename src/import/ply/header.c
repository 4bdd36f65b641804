#include <stdlib.h>
#include <string.h>

#include "import/ply/file.h"

static const char *const encodings[] = {"ascii", "binary_little_endian", "binary_big_endian"};

static const char *const kinds[PLY_KIND_COUNT] = {
    [PLY_MATERIAL] = "material",
    [PLY_VERTEX] = "vertex vertices",
    [PLY_FACE] = "face faces polygon",
    [PLY_STRIPS] = "tristrips",
    [PLY_EDGE] = "edge",
};

static const char *const types[PLY_NO_TYPE] = {
    "char int8",   "uchar uint8", "short int16", "ushort uint16", "int int32",
    "uint uint32", "int64",       "uint64",      "float float32", "double float64",
};

static const char *const roles[PLY_ROLE_COUNT] = {
    [PLY_X] = "x",
    [PLY_Y] = "y",
    [PLY_Z] = "z",
    [PLY_NX] = "nx normal_x normalx",
    [PLY_NY] = "ny normal_y normaly",
    [PLY_NZ] = "nz normal_z normalz",
    [PLY_U] = "u s tx texture_u texture_s",
    [PLY_V] = "v t ty texture_v texture_t",
    [PLY_RED] = "red r diffuse_red",
    [PLY_GREEN] = "green g diffuse_green",
    [PLY_BLUE] = "blue b diffuse_blue",
    [PLY_ALPHA] = "alpha diffuse_alpha",
    [PLY_PACKED_COLOUR] = "rgb rgba",
    [PLY_SPLAT_RED] = "f_dc_0",
    [PLY_SPLAT_GREEN] = "f_dc_1",
    [PLY_SPLAT_BLUE] = "f_dc_2",
    [PLY_PACKED_POSITION] = "packed_position",
    [PLY_FROM] = "vertex1",
    [PLY_TO] = "vertex2",
    [PLY_TEXTURE] = "texnumber",
    [PLY_MATERIAL_INDEX] = "material_index",
    [PLY_CORNERS] = "vertex_indices vertex_index",
    [PLY_TEXCOORDS] = "texcoord",
    [PLY_CORNER_COLOURS] = "color",
};

/* The row whose names include the word, or `none`. */
static size_t find(struct word word, const char *const *names, size_t count, size_t none)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && word_in(word, names[i]))
            return i;
    return none;
}

#define damaged(file, ...) importer_damaged((file)->importer, scanner_line(&(file)->scanner), __VA_ARGS__)

static bool read_format(struct ply_file *file)
{
    struct word word = scanner_word(&file->scanner);
    size_t encoding = find(word, encodings, COUNT_OF(encodings), SIZE_MAX);
    if (encoding == SIZE_MAX)
        return damaged(file, "`%.*s` is not a PLY format", WORD_SHOWN(word));
    file->encoding = (int)encoding;
    return true;
}

static bool read_element(struct ply_file *file)
{
    struct word name = scanner_word(&file->scanner);
    double count;
    if (!scanner_number(&file->scanner, &count) || !(count >= 0 && count < 0x1p53) || count != floor(count))
        return damaged(file, "an element needs a name and a count");
    *ARRAY_PUSH(file->elements, file->element_count) =
        (struct ply_element){arena_strndup(&file->importer->scratch, name.text, name.length),
                             (enum ply_kind)find(name, kinds, COUNT_OF(kinds), PLY_OTHER), (size_t)count};
    return true;
}

static bool read_type(struct ply_file *file, struct word word, enum ply_type *type)
{
    *type = (enum ply_type)find(word, types, COUNT_OF(types), PLY_NO_TYPE);
    return *type != PLY_NO_TYPE || damaged(file, "`%.*s` is not a PLY type", WORD_SHOWN(word));
}

static bool read_property(struct ply_file *file)
{
    if (!file->element_count)
        return damaged(file, "a property comes before any element");
    struct ply_element *element = &file->elements[file->element_count - 1];
    struct ply_property property = {.count_type = PLY_NO_TYPE};
    struct word word = scanner_word(&file->scanner);
    bool list = word_is(word, "list");
    if ((list && !read_type(file, scanner_word(&file->scanner), &property.count_type)) ||
        !read_type(file, list ? scanner_word(&file->scanner) : word, &property.type))
        return false;
    enum ply_role role = (enum ply_role)find(scanner_word(&file->scanner), roles, COUNT_OF(roles), PLY_UNUSED);
    if (role && list == (role >= PLY_CORNERS) && !element->has[role]) {
        /* No colour is negative: a `char` there is meant as a byte. */
        property.type = role >= PLY_RED && role <= PLY_ALPHA && property.type == PLY_I8 ? PLY_U8 : property.type;
        /* The Point Cloud Library declares its packed bytes a float. */
        if (role == PLY_PACKED_COLOUR && property.type == PLY_F32 && file->encoding != PLY_TEXT)
            property.type = PLY_U32;
        property.role = role;
        element->has[role] = true;
        element->types[role] = property.type;
    }
    *ARRAY_PUSH(element->properties, element->property_count) = property;
    return true;
}

static bool read_comment(struct ply_file *file)
{
    if (word_is(scanner_word(&file->scanner), "texturefile")) {
        struct word name = word_unquoted(scanner_rest(&file->scanner));
        strings_add(&file->textures, arena_strndup(&file->importer->scratch, name.text, name.length));
    }
    return true;
}

/* The size of the header with its last line ending, or 0. A binary body may itself begin with a line feed. */
static size_t header_size(const struct buffer *bytes)
{
    bool lone_returns = !memchr(bytes->data, '\n', bytes->size < 8 ? bytes->size : 8);
    for (const char *line = bytes->data; *line; line += strspn(line, "\r\n")) {
        struct word word = scanner_word(&(struct scanner){line, line + strspn(line, " \t")});
        line += strcspn(line, "\r\n");
        if (word.text < line && word_is(word, "end_header"))
            return (size_t)(line - bytes->data) + (text_starts_with(line, "\r\n") && !lone_returns ? 2 : *line != 0);
    }
    return 0;
}

bool ply_read_header(struct ply_file *file)
{
    static const struct {
        const char *keyword;
        bool (*read)(struct ply_file *file);
    } statements[] = {
        {"format", read_format}, {"element", read_element}, {"property", read_property}, {"comment", read_comment}};
    struct importer *importer = file->importer;
    if (textfile_is_utf16(&importer->file) && !importer_decode_text(importer))
        return false;
    size_t size = header_size(&importer->file);
    struct buffer header = {0};
    buffer_append(&header, importer->file.data, size ? size : strnlen(importer->file.data, 64));
    textfile_decode(&header, importer->path, importer->err); /* it holds no zero */
    file->scanner = scanner_start(arena_adopt(&importer->scratch, header.data), header.size);
    scanner_in_text(&file->scanner);
    if (!word_is(scanner_word(&file->scanner), "ply"))
        return damaged(file, "it does not begin with `ply`");
    if (!size)
        return importer_damaged(importer, 0, "it is cut short before `end_header`");
    /* Some writers put notes in the header without marking them as comments. */
    for (; scanner_in_text(&file->scanner); scanner_skip_line(&file->scanner)) {
        struct word keyword = scanner_word(&file->scanner);
        for (size_t i = 0; i < COUNT_OF(statements); i++)
            if (word_in(keyword, statements[i].keyword) && !statements[i].read(file))
                return false;
    }
    *ARRAY_PUSH(file->elements, file->element_count) = (struct ply_element){.name = ""};
    file->elements->start = importer->file.data + size;
    return true;
}

void ply_finish(struct ply_file *file)
{
    for (size_t i = 0; i < file->element_count; i++)
        free(file->elements[i].properties);
    free(file->elements);
    for (size_t i = 0; i < COUNT_OF(file->lists); i++)
        free(file->lists[i].items);
    strings_finish(&file->textures);
}
