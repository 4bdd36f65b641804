#include <endian.h>
#include <string.h>

#include "import/ply/file.h"

static const size_t sizes[PLY_NO_TYPE] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};

bool ply_damaged(struct ply_file *file, const char *what)
{
    int line = file->encoding == PLY_TEXT ? scanner_line(&file->scanner) : 0;
    return importer_damaged(file->importer, line, "%s, in %s %zu of %zu", what, file->element->name, file->record,
                            file->element->count);
}

static inline double decode(const char *bytes, enum ply_type type, bool big_endian)
{
    union {
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } value;
    switch (type) {
    case PLY_I8:
        return (int8_t)*bytes;
    case PLY_U8:
        return (uint8_t)*bytes;
    case PLY_I16:
    case PLY_U16:
        memcpy(&value.u16, bytes, sizeof value.u16);
        value.u16 = big_endian ? be16toh(value.u16) : le16toh(value.u16);
        return type == PLY_I16 ? (int16_t)value.u16 : value.u16;
    case PLY_I32:
    case PLY_U32:
    case PLY_F32:
        memcpy(&value.u32, bytes, sizeof value.u32);
        value.u32 = big_endian ? be32toh(value.u32) : le32toh(value.u32);
        return type == PLY_F32 ? value.f32 : type == PLY_I32 ? (double)(int32_t)value.u32 : (double)value.u32;
    default:
        memcpy(&value.u64, bytes, sizeof value.u64);
        value.u64 = big_endian ? be64toh(value.u64) : le64toh(value.u64);
        return type == PLY_F64 ? value.f64 : type == PLY_I64 ? (double)(int64_t)value.u64 : (double)value.u64;
    }
}

static bool read_word(struct ply_file *file, double *out)
{
    bool more = file->by_lines ? scanner_in_line(&file->scanner) : scanner_in_text(&file->scanner);
    if (more && scanner_number(&file->scanner, out))
        return true;
    struct word word = scanner_word(&file->scanner);
    if (!scanner_in_text(&(struct scanner){word.text, file->scanner.at}))
        return ply_damaged(file, "it is cut short");
    return ply_damaged(file, more ? text_format(&file->importer->scratch, "`%.*s` is not a number", WORD_SHOWN(word))
                                  : "a line has too few values");
}

static inline bool read_value(struct ply_file *file, enum ply_type type, double *out)
{
    if (file->encoding == PLY_TEXT)
        return read_word(file, out);
    if ((size_t)(file->end - file->scanner.at) < sizes[type])
        return ply_damaged(file, "it is cut short");
    *out = decode(file->scanner.at, type, file->encoding == PLY_BIG_ENDIAN);
    file->scanner.at += sizes[type];
    return true;
}

static bool read_list(struct ply_file *file, const struct ply_property *property)
{
    struct ply_list *list = &file->lists[property->role];
    double count = 0;
    if (!read_value(file, property->count_type, &count))
        return false;
    size_t room = (size_t)(file->end - file->scanner.at), each = file->encoding == PLY_TEXT ? 2 : sizes[property->type];
    if (count * (double)each > (double)room)
        return ply_damaged(file, "it is cut short");
    if (!(count >= 0 && count <= MESH_MAX_VERTICES) || count != (double)(size_t)count)
        return ply_damaged(file, "a list has an impossible length");
    list->count = (size_t)count;
    if (list->count > list->capacity)
        list->items = memory_resize(list->items, list->capacity = list->count, sizeof *list->items);
    for (size_t i = 0; i < list->count; i++)
        if (!read_value(file, property->type, &list->items[i]))
            return false;
    return true;
}

bool ply_read_record(struct ply_file *file)
{
    struct ply_element *element = file->element;
    file->record++;
    if (file->by_lines)
        scanner_in_text(&file->scanner);
    for (size_t i = 0; i < element->property_count; i++) {
        const struct ply_property *property = &element->properties[i];
        /* Some writers declare a property at the end that they never write. */
        bool needed = property->role && (property->role < PLY_CORNERS || element->kind != PLY_VERTEX);
        if (file->by_lines && !needed && !scanner_in_line(&file->scanner) && *file->scanner.at)
            continue;
        if (!(property->count_type == PLY_NO_TYPE ? read_value(file, property->type, &file->values[property->role])
                                                  : read_list(file, property)))
            return false;
    }
    if (file->by_lines)
        scanner_skip_line(&file->scanner);
    else if (file->encoding == PLY_TEXT && !file->share_lines && scanner_in_line(&file->scanner))
        return ply_damaged(file, "the values do not match the header");
    if (file->record == element->count)
        element[1].start = file->scanner.at;
    return true;
}

void ply_take_triangles(struct ply_file *file, size_t rows, struct buffer *indices)
{
    enum { RECORD = 1 + 3 * sizeof(uint32_t), MOST_AT_ONCE = 4096 };
    const struct ply_property *list = file->element->properties;
    if (file->encoding != PLY_LITTLE_ENDIAN || file->element->property_count != 1 || list->count_type > PLY_U8 ||
        (list->type != PLY_I32 && list->type != PLY_U32))
        return;
    uint32_t taken[MOST_AT_ONCE][3];
    const char *at = file->scanner.at;
    size_t count = 0, left = file->element->count - file->record - 1;
    for (; count < MOST_AT_ONCE && count < left && file->end - at >= RECORD && *at == 3; count++, at += RECORD) {
        uint32_t *corners = taken[count];
        for (size_t c = 0; c < 3; c++)
            corners[c] = import_uint32_at(at + 1 + c * sizeof *corners);
        if (corners[0] >= rows || corners[1] >= rows || corners[2] >= rows)
            break;
    }
    buffer_append(indices, taken, count * sizeof *taken);
    file->scanner.at = at;
    file->record += count;
}

static void enter(struct ply_file *file, struct ply_element *element)
{
    file->element = element;
    file->record = 0;
    file->scanner.at = element->start;
    for (size_t i = 0; i < PLY_ROLE_COUNT; i++) {
        file->values[i] = 0;
        file->lists[i].count = 0;
    }
}

bool ply_seek(struct ply_file *file, struct ply_element *element)
{
    struct ply_element *known = element;
    while (!known->start)
        known--;
    for (; known < element; known++) {
        enter(file, known);
        while (known->property_count && file->record < known->count)
            if (!ply_read_record(file))
                return false;
        known[1].start = file->scanner.at;
    }
    enter(file, element);
    return true;
}

bool ply_start_body(struct ply_file *file)
{
    struct importer *importer = file->importer;
    const char *body = file->elements->start;
    file->end = importer->file.data + importer->file.size;
    double records = 0;
    for (const struct ply_element *element = file->elements; element < file->elements + file->element_count;
         element++) {
        records += element->property_count ? (double)element->count : 0;
        if (records > (double)(file->end - body))
            return importer_damaged(importer, 0, "it is cut short, with no room for %zu of element `%s`",
                                    element->count, element->name);
    }
    if (file->encoding != PLY_TEXT)
        return true;
    file->scanner = scanner_start(importer->file.data, importer->file.size);
    double lines = 0;
    for (struct scanner rest = {body, body}; scanner_in_text(&rest); scanner_skip_line(&rest))
        lines++;
    file->by_lines = lines == records;
    file->share_lines = lines < records;
    return true;
}

bool ply_check_rest(struct ply_file *file)
{
    double number;
    if (!ply_seek(file, &file->elements[file->element_count - 1]))
        return false;
    if (file->encoding == PLY_TEXT && scanner_in_text(&file->scanner) && scanner_number(&file->scanner, &number))
        warnings_note(file->importer->warnings, WARNING_PART_LEFT_OUT,
                      (struct place){file->importer->path, scanner_line(&file->scanner), 0}, "export it again",
                      "the values from here on are more than the header declares, and are not drawn");
    /* Writers add a line ending, or pad with zeros. */
    const char *rest = file->scanner.at;
    while (file->encoding != PLY_TEXT && rest < file->end && (!*rest || strchr(" \r\n", *rest)))
        rest++;
    enum { LEAST_RECORD = 12 }; /* three floats, or three indices */
    if (file->encoding != PLY_TEXT && rest < file->end)
        importer_warn(file->importer,
                      file->end - file->scanner.at < LEAST_RECORD ? WARNING_DATA_IGNORED : WARNING_PART_LEFT_OUT,
                      "export it again", "the last %td bytes are more than the header declares, and are not drawn",
                      file->end - file->scanner.at);
    return true;
}
