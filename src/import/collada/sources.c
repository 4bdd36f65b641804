/* Numbers from text, and arrays as their accessors read them. */
#include <stdlib.h>

#include "import/collada/reader.h"
#include "import/scanner.h"

/* No row of any use has more values: the tangents of a matrix have 32. */
enum { MAX_STRIDE = 1024 };

static struct scanner scan(const struct element *element)
{
    return (struct scanner){element_text(element), element_text(element)};
}

static bool not_a_number(struct collada_reader *reader, const struct element *element, const char *text,
                         const char *wanted)
{
    struct word word = {text, strcspn(text, SPACES)};
    return collada_damaged(reader, element, "<%s> holds `%.*s`, which is not %s", element->name, WORD_SHOWN(word),
                           wanted);
}

size_t collada_floats(const struct element *element, float *out, size_t most)
{
    struct scanner scanner = scan(element);
    size_t count = 0;
    for (double value; count < most && scanner_in_text(&scanner) && scanner_number(&scanner, &value) &&
                       fabs(value) <= MAX_COORDINATE;)
        out[count++] = (float)value;
    if (element)
        *element->document->effort += (size_t)(scanner.at - scanner.start) / 8;
    return count;
}

double collada_number(const struct element *element, double fallback)
{
    const char *text = element_text(element);
    float value;
    if (collada_floats(element, &value, 1))
        return value;
    return strcasecmp(text, "true") == 0 ? 1 : strcasecmp(text, "false") == 0 ? 0 : fallback;
}

double collada_real(const struct element *element, const char *name, double fallback)
{
    const char *text = element_attribute(element, name);
    struct scanner scanner = {text, text};
    double value;
    return scanner_number(&scanner, &value) && fabs(value) <= MAX_COORDINATE ? value : fallback;
}

size_t collada_indices(struct collada_reader *reader, const struct element *element, struct buffer *out)
{
    size_t before = out->size, length = strlen(element_text(element)), count = 0;
    if (!collada_afford(reader, length))
        return 0;
    /* Only the pages that are filled cost memory. */
    uint32_t *indices = buffer_extend(out, (length + 1) / 2 * sizeof *indices);
    for (struct scanner scanner = scan(element); scanner_in_text(&scanner); count++) {
        const char *at = scanner.at;
        uint64_t value = 0;
        while (*at >= '0' && *at <= '9' && value < NO_INDEX)
            value = value * 10 + (uint64_t)(*at++ - '0');
        double other = 0;
        if (scanner_is_space(*at) && value <= NO_INDEX) {
            indices[count] = (uint32_t)value;
            scanner.at = at;
        } else if (at = scanner.at,
                   scanner_number(&scanner, &other) && other >= -1 && other < NO_INDEX && other == floor(other)) {
            indices[count] = other < 0 ? NO_INDEX : (uint32_t)other;
        } else {
            not_a_number(reader, element, at, "an index");
            break;
        }
    }
    buffer_truncate(out, before + count * sizeof *indices);
    return count;
}

size_t collada_count(struct collada_reader *reader, const struct element *element, const char *name, size_t fallback)
{
    const char *text = element_attribute(element, name);
    char *end;
    long long value = strtoll(text, &end, 10);
    reader->effort += (size_t)(end - text);
    if (!*text)
        return fallback;
    if (end > text && scanner_is_space(*end) && value >= 0 && value < NO_INDEX)
        return (size_t)value;
    collada_damaged(reader, element, "<%s> has %s=\"%.40s\", which is not a count", element->name, name, text);
    return 0;
}

size_t collada_stride(struct collada_reader *reader, const struct element *parent)
{
    size_t stride = 1;
    EACH_CHILD (input, parent, "input") {
        size_t offset = collada_count(reader, input, "offset", 0);
        stride = offset >= stride ? offset + 1 : stride;
    }
    return stride;
}

static bool holds_names(const struct element *array)
{
    return !element_is(array, "float_array") && !element_is(array, "int_array");
}

/* All of an array, as a source of one value to a row. */
static const struct source *read_array(struct collada_reader *reader, struct element *array)
{
    if (array->made)
        return array->made;
    struct source *all = array->made = arena_zeroed(reader->scratch, 1, sizeof *all);
    if (holds_names(array)) {
        const char **names = NULL;
        char *rest = arena_strdup(reader->scratch, element_text(array));
        for (const char *name; (name = strsep(&rest, SPACES));)
            if (*name)
                POINTER_PUSH(names, all->count) = name;
        all->names = arena_adopt(reader->scratch, names);
        return all;
    }
    double *numbers = memory_resize(NULL, strlen(element_text(array)) / 2 + 1, sizeof *numbers);
    for (struct scanner scanner = scan(array); scanner_in_text(&scanner); all->count++)
        if (!scanner_number(&scanner, &numbers[all->count]) && !not_a_number(reader, array, scanner.at, "a number"))
            break;
    all->numbers = arena_adopt(reader->scratch, memory_resize(numbers, all->count, sizeof *numbers));
    element_drop_text(array);
    return all;
}

static bool is_array(const struct element *element)
{
    return element && text_ends_with(element->name, "_array");
}

/* A <param> with no name is passed over, unless none has one. One alone may stand for a whole matrix. */
static void read_columns(struct collada_reader *reader, const struct element *accessor, struct source *source)
{
    size_t columns[MAX_STRIDE], count = 0, named = 0;
    for (struct element *param = element_child(accessor, "param"); param && count < MAX_STRIDE;
         param = element_next(param), count++)
        if (*element_attribute(param, "name"))
            columns[named++] = count;
    source->stride = collada_count(reader, accessor, "stride", 0);
    source->stride = source->stride ? source->stride : count ? count : 1;
    if (source->stride > MAX_STRIDE) {
        collada_damaged(reader, accessor, "an <accessor> has a stride of %zu", source->stride);
        source->stride = 1;
    }
    source->width = source->stride;
    if (named && named < count && count <= source->stride) {
        source->columns = arena_copy(reader->scratch, columns, named, sizeof *columns);
        source->width = named;
    }
}

static void read_source(struct collada_reader *reader, struct element *element, struct source *source)
{
    const struct element *accessor = element_child(element, "technique_common/accessor");
    struct element *array = element->child;
    while (array && !is_array(array))
        array = array->next;
    const char *url = element_attribute(accessor, "source");
    if (!array || !text_equal(url + (*url == '#'), element_attribute(array, "id"))) {
        struct element *named = collada_follow(reader, accessor, "source", "");
        array = is_array(named) ? named : array;
    }
    if (!array || !accessor) {
        collada_damaged(reader, element, "a <source> has no %s", array ? "<accessor>" : "array");
        return;
    }
    const struct source *all = read_array(reader, array);
    *source = (struct source){.element = element, .array = array};
    read_columns(reader, accessor, source);
    /* Exporters miscount, so it is an index past the data that is a fault. */
    size_t offset = collada_count(reader, accessor, "offset", 0),
           count = collada_count(reader, accessor, "count", SIZE_MAX);
    size_t used = source->columns ? source->columns[source->width - 1] + 1 : source->width;
    if (reader->failed || offset + used > all->count)
        return;
    size_t rows = (all->count - offset - used) / source->stride + 1;
    source->length = all->count - offset;
    source->count = count < rows ? count : rows;
    source->numbers = all->numbers ? all->numbers + offset : NULL;
    source->names = all->names ? all->names + offset : NULL;
}

struct source *collada_optional_source(struct collada_reader *reader, const struct element *input)
{
    struct element *element = collada_follow(reader, input, "source", "source");
    if (element && !element->made)
        read_source(reader, element, element->made = arena_zeroed(reader->scratch, 1, sizeof(struct source)));
    return element ? element->made : NULL;
}

const struct source *collada_source(struct collada_reader *reader, const struct element *input)
{
    static const struct source empty;
    const struct source *source = collada_optional_source(reader, input);
    if (input && !source)
        collada_damaged(reader, input, "an <input> names the source `%.80s`, which is not there",
                        element_attribute(input, "source"));
    return source ? source : &empty;
}

const char *source_name(const struct source *source, size_t row)
{
    return source->names && row < source->count ? source->names[row * source->stride] : "";
}

const float *source_floats(struct collada_reader *reader, struct source *source, size_t size)
{
    if (source->floats[size] || !collada_afford(reader, source->count * size * sizeof(float)))
        return source->floats[size];
    float *values = arena_zeroed(reader->scratch, source->count, size * sizeof *values);
    for (size_t row = 0; row < source->count; row++)
        for (size_t c = 0; c < size; c++)
            values[row * size + c] = c == 3 && source->width < 4 ? 1 : (float)source_at(source, row, c);
    if (size == 4)
        import_scale_colours((vec4s *)values, source->count, false);
    return source->floats[size] = values;
}
