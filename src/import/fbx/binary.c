/* The binary form. A record is the offset of its end, the count and size of its values, its name, the values, and then
 * its children. A record of zeros ends each list. */
#include "import/fbx/records.h"

enum { BYTE_ORDER_AT = 22, VERSION_AT = 23, HEADER_SIZE = 27, FIRST_WIDE_VERSION = 7500, ARRAY_HEADER_SIZE = 12 };

uint64_t fbx_binary_unsigned(const struct fbx_file *file, const char *at, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (uint8_t)at[file->big_endian ? i : size - 1 - i];
    return value;
}

/* Returns false at the end of a list, or on damage. `limit` is where the parent ends, and *end gets where it does. */
static bool read_record(struct fbx_file *file, size_t *at, size_t limit, size_t *end)
{
    const char *start = file->importer->file.data, *header = start + *at;
    size_t width = file->version >= FIRST_WIDE_VERSION ? 8 : 4, header_size = 3 * width + 1;
    if (limit - *at < header_size)
        return fbx_damaged(file, header, "it is cut short");
    uint64_t values_size = fbx_binary_unsigned(file, header + 2 * width, width);
    *end = fbx_binary_unsigned(file, header, width);
    if (!*end)
        return false;
    size_t name_length = (uint8_t)header[3 * width], values = *at + header_size + name_length;
    if (*end > file->importer->file.size)
        return fbx_damaged(file, header, "a record runs past the end of the file, which may be cut short");
    if (*end > limit || values > *end || values_size > *end - values)
        return fbx_damaged(file, header, "a record does not fit its place");
    *at = values + values_size;
    *ARRAY_PUSH(file->records, file->record_count) =
        (struct fbx_record){{header + header_size, name_length}, start + values, start + *at};
    return true;
}

bool fbx_binary_read(struct fbx_file *file)
{
    const struct buffer *bytes = &file->importer->file;
    if (bytes->size < HEADER_SIZE)
        return fbx_damaged(file, bytes->data + bytes->size, "it is cut short");
    file->big_endian = bytes->data[BYTE_ORDER_AT];
    file->version = (int)(fbx_binary_unsigned(file, bytes->data + VERSION_AT, 4) & INT32_MAX);
    struct {
        size_t record, end;
    } open[FBX_MAX_DEPTH] = {{0, bytes->size}};
    size_t depth = 0, at = HEADER_SIZE, end = 0;
    while (!file->failed) {
        if ((!depth || at < open[depth].end) && read_record(file, &at, open[depth].end, &end)) {
            if (++depth == FBX_MAX_DEPTH)
                return fbx_damaged(file, bytes->data + at, "records lie more than %d deep", FBX_MAX_DEPTH);
            open[depth].record = file->record_count - 1;
            open[depth].end = end;
        } else if (depth) {
            file->records[open[depth].record].descendants = file->record_count - 1 - open[depth].record;
            at = open[depth--].end;
        } else {
            break;
        }
    }
    return !file->failed;
}

size_t fbx_binary_size(char letter)
{
    static const uint8_t sizes['z' + 1] = {
        ['b'] = 1, ['c'] = 1, ['z'] = 1, ['y'] = 2, ['i'] = 4, ['f'] = 4, ['l'] = 8, ['d'] = 8};
    return letter >= 'A' && letter <= 'z' && (letter | ' ') <= 'z' ? sizes[letter | ' '] : 0;
}

struct fbx_value fbx_binary_number(const struct fbx_file *file, char letter, const char *at)
{
    size_t size = fbx_binary_size(letter);
    union {
        uint64_t bits;
        double number;
    } wide = {fbx_binary_unsigned(file, at, size)};
    union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)wide.bits};
    if ((letter | ' ') == 'd' || (letter | ' ') == 'f')
        return fbx_real(size == sizeof(double) ? wide.number : narrow.number);
    int64_t integer = size == 2 ? (int16_t)wide.bits : size == 4 ? (int32_t)wide.bits : (int64_t)wide.bits;
    return (struct fbx_value){letter == 'C' ? FBX_LETTER : FBX_NUMBER, (double)integer, integer};
}

struct fbx_value fbx_binary_next(struct fbx_values *values)
{
    struct fbx_file *file = values->file;
    const char *start = values->at, *data = start + 1;
    char letter = *start;
    bool bytes = letter == 'S' || letter == 'R', array = letter >= 'a';
    size_t room = (size_t)(values->end - data), size = bytes ? 4 : array ? ARRAY_HEADER_SIZE : fbx_binary_size(letter);
    if (!bytes && !fbx_binary_size(letter)) {
        fbx_damaged(file, start, "a value is of no known type");
        return (struct fbx_value){0};
    }
    if ((bytes || array) && size <= room)
        size += fbx_binary_unsigned(file, data + size - 4, 4);
    if (size > room) {
        fbx_damaged(file, start, "a value runs past the end of its record");
        return (struct fbx_value){0};
    }
    values->at = data + size;
    return bytes   ? (struct fbx_value){letter == 'S' ? FBX_STRING : FBX_BYTES, .text = {data + 4, size - 4}}
           : array ? (struct fbx_value){FBX_ARRAY, .text = {start, size + 1}}
                   : fbx_binary_number(file, letter, data);
}
