/* A DXF's records, and what their common codes mean. */
#include "import/dxf/reader.h"

enum { BY_BLOCK = 0, BY_LAYER = 256 };

static bool next_line(struct scanner *scanner)
{
    scanner_skip_line(scanner);
    scanner->at += *scanner->at != '\0';
    return *scanner->at;
}

bool dxf_read_pair(struct dxf_reader *reader, int *code, struct word *value, double *number)
{
    struct scanner *scanner = &reader->scanner;
    reader->work++;
    bool any = scanner_in_text(scanner);
    if (any && (!scanner_number(scanner, number) || !(fabs(*number) < 1e4)))
        return dxf_damaged(reader, "a group code is not a number");
    if (!any || !next_line(scanner))
        return dxf_damaged(reader, "it ends before its EOF");
    *code = (int)*number;
    bool numeric =
        (*code >= DXF_X && *code < 80) || (*code >= DXF_EXTRUSION && *code <= 230) || *code == DXF_TRUE_COLOUR;
    *number = 0;
    if (numeric && scanner_in_line(scanner) && !scanner_number(scanner, number))
        return dxf_damaged(reader, "the value of group %d is not a number", *code);
    *value = scanner_rest(scanner);
    return true;
}

/* `number` may be anything, and the result is within 24 bits. */
static int whole(double number)
{
    return fabs(number) <= UINT32_MAX ? (int)((int64_t)fabs(number) & 0xffffff) : 0;
}

static void take_pair(struct dxf_record *record, int code, struct word value, double number)
{
    if (code == DXF_NAME)
        record->name = value;
    else if (code == DXF_LAYER)
        record->layer = value;
    else if (code == DXF_TRUE_COLOUR)
        record->true_colour = whole(number);
    else if (code == DXF_EXTRUSION || code == DXF_EXTRUSION + 10 || code == DXF_EXTRUSION + 20)
        record->extrusion[(code - DXF_EXTRUSION) / 10] = number;
    else if (code >= DXF_X && code < (int)COUNT_OF(record->values))
        record->values[code] = number;
    if (code >= DXF_X && code < DXF_Y)
        record->points |= 1U << (code - DXF_X);
}

bool dxf_read_record(struct dxf_reader *reader, struct dxf_record *out)
{
    *out = (struct dxf_record){
        .name.text = "", .layer = {"0", 1}, .values[DXF_COLOUR] = BY_LAYER, .extrusion[2] = 1, .true_colour = -1};
    int code;
    double number;
    do {
        if (!dxf_read_pair(reader, &code, &out->kind, &number))
            return false;
    } while (code != DXF_KIND);
    for (int c = 0; c < 3 && word_is(out->kind, "INSERT"); c++)
        out->values[DXF_SCALE + c] = 1;
    out->pairs = reader->scanner;
    for (struct word value; !word_is(out->kind, "EOF"); take_pair(out, code, value, number)) {
        struct scanner before = reader->scanner;
        if (!dxf_read_pair(reader, &code, &value, &number))
            return false;
        if (code == DXF_KIND) {
            reader->scanner = before;
            break;
        }
    }
    out->flags = (unsigned)whole(out->values[DXF_FLAGS]);
    return true;
}

/* From 10 to 249, AutoCAD's colour index has 24 hues, each in five shades that are full and then pale. */
static int indexed_colour(int index)
{
    static const int first[] = {0, 0xff0000, 0xffff00, 0xff00, 0xffff, 0xff, 0xff00ff, DXF_PLAIN, 0x808080, 0xc0c0c0};
    static const int greys[] = {51, 91, 132, 173, 214, 255}, shades[] = {255, 204, 153, 127, 76};
    if (index < 10 || index >= 250)
        return index < 10 ? first[index] : greys[index - 250] * 0x10101;
    int colour = 0, hue = index / 10 - 1, shade = shades[index % 10 / 2];
    for (int c = 0; c < 3; c++) {
        double away = fabs(remainder(hue - 8 * c, 24)), share = glm_clamp_zo((float)(2 - away / 4));
        colour = colour << 8 | (int)(shade * (index % 2 ? (1 + share) / 2 : share));
    }
    return colour;
}

int dxf_colour(const struct dxf_record *record, int by_layer, int by_block)
{
    int index = whole(record->values[DXF_COLOUR]);
    if (record->true_colour >= 0)
        return (int)record->true_colour;
    return index == BY_BLOCK ? by_block : index >= BY_LAYER ? by_layer : indexed_colour(index);
}

void dxf_place(const struct dxf_space *space, const double point[3], double out[3])
{
    const double(*columns)[3] = space->columns;
    for (int c = 0; c < 3; c++)
        out[c] = columns[0][c] * point[0] + columns[1][c] * point[1] + columns[2][c] * point[2] + columns[3][c];
}

struct dxf_space dxf_nest(const struct dxf_space *outer, const struct dxf_space *inner)
{
    struct dxf_space nested, axes = *outer;
    memset(axes.columns[3], 0, sizeof axes.columns[3]);
    for (int i = 0; i < 4; i++)
        dxf_place(i < 3 ? &axes : outer, inner->columns[i], nested.columns[i]);
    return nested;
}

/* The specification's arbitrary axis algorithm. */
struct dxf_space dxf_plane(const struct dxf_space *outer, const struct dxf_record *record)
{
    const double *given = record->extrusion;
    vec3s z = glms_vec3_normalize((vec3s){{(float)given[0], (float)given[1], (float)given[2]}});
    z = glms_vec3_eq(z, 0) ? GLMS_ZUP : z;
    vec3s x = glms_vec3_crossn(fabsf(z.x) < 1.0F / 64 && fabsf(z.y) < 1.0F / 64 ? GLMS_YUP : GLMS_ZUP, z);
    vec3s y = glms_vec3_cross(z, x);
    return dxf_nest(outer, &(struct dxf_space){{{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}}});
}
