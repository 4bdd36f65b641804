#include "scene/objects/read_state.h"

#include <string.h>
#include <strings.h>

#include "base/graphics/drawing.h"

static bool read_gl_name(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct node bare = *node;
    bare.text += strncasecmp(node->text, "GL_", 3) == 0 ? 3 : 0;
    return field_choice(reader, field, &bare, out);
}

bool field_format(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const char names[] =
#define PIXEL_FORMAT(id, name, ...) "|" name
#include "base/graphics/pixel_formats.def"
#undef PIXEL_FORMAT
        ;
    (void)field;
    return read_gl_name(reader, &(struct field){.choices = names + 1}, node, out);
}

bool field_depth_test(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct depth_test *depth = out;
    depth->given = true;
    return read_gl_name(reader, &(struct field){.choices = TEST_NAMES}, node, &depth->test);
}

bool field_stencil(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const struct field fields[] = {
        {"func", read_gl_name, MEMBER(stencil, test), .choices = TEST_NAMES},
        {"ref", field_whole, MEMBER(stencil, reference), 0, STENCIL_MAX},
        {"mask", field_whole, MEMBER(stencil, read_mask), 0, UINT8_MAX},
        {"write_mask", field_whole, MEMBER(stencil, write_mask), 0, UINT8_MAX},
        {"fail", read_gl_name, MEMBER(stencil, on_fail), .choices = STENCIL_ACTION_NAMES},
        {"depth_fail", read_gl_name, MEMBER(stencil, on_depth_fail), .choices = STENCIL_ACTION_NAMES},
        {"pass", read_gl_name, MEMBER(stencil, on_pass), .choices = STENCIL_ACTION_NAMES},
        {0},
    };
    (void)field;
    *(struct stencil *)out = (struct stencil){true, .read_mask = UINT8_MAX, .write_mask = UINT8_MAX};
    return fields_read_table(reader, node, "a stencil", fields, out, NULL);
}

bool field_colour_mask(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const char letters[] = "rgba";
    (void)field;
    unsigned *hidden = out;
    *hidden = ALL_HIDDEN;
    if (text_equal(node->text, "none"))
        return true;
    for (unsigned c = 0; letters[c]; c++)
        *hidden &= ~((unsigned)(strchr(node->text, letters[c]) != NULL) << c);
    return (*node->text && !node->text[strspn(node->text, letters)]) ||
           reader_expected(reader, node, "the channels to write, such as rgb or a, or none");
}

/* One name for colour and alpha, or a list of one for each. */
static bool read_pair(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    int *pair = out;
    bool two = node->kind == NODE_LIST && node->count == 2;
    return read_gl_name(reader, field, two ? node->items[0] : node, &pair[0]) &&
           read_gl_name(reader, field, two ? node->items[1] : node, &pair[1]);
}

bool field_blending(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const struct field fields[] = {
        {"src", read_pair, MEMBER(blending, source), .choices = BLEND_FACTOR_NAMES},
        {"dst", read_pair, MEMBER(blending, destination), .choices = BLEND_FACTOR_NAMES},
        {"equation", read_pair, MEMBER(blending, equation), .choices = BLEND_EQUATION_NAMES},
        {"color", field_colour, MEMBER(blending, constant)},
        {0},
    };
    (void)field;
    *(struct blending *)out = (struct blending){.source = {1, 1}}; /* as GL starts: one and zero */
    return fields_read_table(reader, node, "a blend", fields, out, NULL);
}
