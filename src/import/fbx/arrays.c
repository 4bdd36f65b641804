/* Lists of numbers: a record's own values, as before version 7; a child `a`, in text; or one packed value. */
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "import/fbx/records.h"

static const struct {
    char letter;
    size_t size;
} elements[] = {[FBX_INT32] = {'i', 4}, [FBX_INT64] = {'l', 8}, [FBX_FLOAT] = {'f', 4}, [FBX_DOUBLE] = {'d', 8}};

/* Deflate cannot shrink data further. */
enum { BEST_RATIO = 1032 };

static void store(struct fbx_array array, size_t index, enum fbx_element element, struct fbx_value value)
{
    if (element == FBX_INT32)
        array.int32s[index] = (int32_t)(uint32_t)value.integer;
    else if (element == FBX_INT64)
        array.int64s[index] = value.integer;
    else if (element == FBX_FLOAT)
        array.floats[index] = (float)value.number;
    else
        array.doubles[index] = value.number;
}

static bool inflate_all(struct word packed, char *out, size_t size)
{
    struct inflate_state *state = memory_resize(NULL, 1, sizeof *state);
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = (uint8_t *)packed.text;
    state->avail_in = (uint32_t)packed.length;
    state->next_out = (uint8_t *)out;
    state->avail_out = (uint32_t)size;
    bool ok = isal_inflate_stateless(state) == ISAL_DECOMP_OK && state->total_out == size;
    free(state);
    return ok;
}

/* The elements as the file has them, for the caller to free; or NULL. */
static char *unpack(struct fbx_file *file, const char *start, struct word packed, bool deflated, size_t size)
{
    if (deflated ? size / BEST_RATIO > packed.length : size > packed.length) {
        fbx_damaged(file, start, "an array has no room for the values that it counts");
        return NULL;
    }
    if (deflated && !fbx_afford(file, start, size > IMPORT_MAX_FILE_SIZE ? SIZE_MAX : size))
        return NULL;
    char *data = memory_resize(NULL, size + 1, 1);
    if (!deflated)
        return memcpy(data, packed.text, size);
    if (inflate_all(packed, data, size))
        return data;
    free(data);
    fbx_damaged(file, start, "a compressed array does not decode");
    return NULL;
}

/* The letter of its type, its count, whether it is deflated, and the size of what follows. */
static struct fbx_array read_packed(struct fbx_file *file, struct word value, enum fbx_element element)
{
    enum { COUNT_AT = 1, ENCODING_AT = 5, DATA_AT = 13 };
    char letter = *value.text;
    size_t count = fbx_binary_unsigned(file, value.text + COUNT_AT, 4), each = fbx_binary_size(letter);
    bool deflated = fbx_binary_unsigned(file, value.text + ENCODING_AT, 4);
    struct word packed = {value.text + DATA_AT, value.length - DATA_AT};
    struct fbx_array given = {.data = count ? unpack(file, value.text, packed, deflated, count * each) : NULL};
    given.count = given.data ? count : 0;
    bool native = file->big_endian == (BYTE_ORDER == BIG_ENDIAN);
    if (!given.count || (native && letter == elements[element].letter))
        return given;
    struct fbx_array array = {count, .data = memory_resize(NULL, count, elements[element].size)};
    if (native && letter == 'd' && element == FBX_FLOAT)
        for (size_t i = 0; i < count; i++)
            array.floats[i] = (float)given.doubles[i];
    else
        for (size_t i = 0; i < count; i++)
            store(array, i, element, fbx_binary_number(file, letter, (const char *)given.data + i * each));
    free(given.data);
    return array;
}

static struct fbx_array read_listed(struct fbx_values values, enum fbx_element element)
{
    struct fbx_array array = {0};
    for (struct fbx_value value; (value = fbx_next(&values)).type;) {
        if (value.type > FBX_LETTER || (value.type == FBX_LETTER && !values.file->binary)) {
            fbx_damaged(values.file, values.at - 1, "a list of numbers holds something else");
            break;
        }
        array.data = memory_grow(array.data, array.count, elements[element].size);
        store(array, array.count++, element, value);
    }
    return array;
}

struct fbx_array fbx_array(struct fbx_file *file, const struct fbx_record *parent, const char *name,
                           enum fbx_element element, struct arena *arena)
{
    const struct fbx_record *record = fbx_child(parent, name);
    struct fbx_values values = fbx_values(file, record), rest = values;
    struct fbx_value first = fbx_next(&rest);
    bool counted = !file->binary && first.text.length && *first.text.text == '*';
    struct fbx_array array = first.type == FBX_ARRAY ? read_packed(file, first.text, element)
                             : counted               ? read_listed(fbx_values(file, fbx_child(record, "a")), element)
                                                     : read_listed(values, element);
    arena_adopt(arena, array.data);
    if (counted && array.count < strtoull(first.text.text + 1, NULL, 10))
        fbx_damaged(file, record->name.text, "`%s` has %zu values, not %.*s", name, array.count,
                    WORD_SHOWN(first.text));
    return array;
}
