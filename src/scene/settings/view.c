#include "scene/settings/view.h"

#include <math.h>
#include <string.h>

#include "base/files/path.h"
#include "glsl/dialect.h"
#include "glsl/parse/version.h"
#include "image/colour.h"
#include "model/primitive.h"

bool field_resolution(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    struct node pair = *node;
    char *text = arena_strdup(reader->arena, node->text), *times = strpbrk(text, "xX");
    if (times)
        *times = ',';
    pair.text = text;
    double sides[2] = {0};
    size_t count = reader_tuple(&pair, 1, 2, sides);
    sides[1] = count == 1 ? sides[0] : sides[1];
    if (!count || sides[0] < 1 || sides[1] < 1 || sides[0] != floor(sides[0]) || sides[1] != floor(sides[1]))
        return reader_expected(reader, node, "WIDTHxHEIGHT in whole pixels, such as 800x600");
    if (!image_check_size((int64_t)fmin(sides[0], INT32_MAX), (int64_t)fmin(sides[1], INT32_MAX), reader->err))
        return error_relocate(reader->err, node->place);
    *(struct size *)out = (struct size){(int)sides[0], (int)sides[1]};
    return true;
}

/* `source` is a size of zero. */
static bool read_picture_size(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    *(struct size *)out = (struct size){0};
    return text_equal(node->text, "source") || field_resolution(reader, field, node, out);
}

static bool read_glsl(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)field;
    *(const char **)out = version_from_name(reader->arena, node->text);
    return *(const char **)out ||
           reader_expected(reader, node, "100, 300es to 320es, or a desktop version from 110 to 460");
}

static bool read_host(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    return field_text(reader, field, node, out) &&
           (dialect_of_host(node->text) || reader_unknown(reader, node, "host", dialect_host_names(reader->arena)));
}

static bool read_mesh_name(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    if (*path_extension(node->text))
        return field_path(reader, field, node, out);
    return field_text(reader, field, node, out) &&
           (primitive_find(node->text) || reader_unknown(reader, node, "mesh", primitive_names(reader->arena)));
}

static bool holds_text(const struct field *field)
{
    return field->read == field_text || field->read == field_path || field->read == read_glsl ||
           field->read == read_host || field->read == read_mesh_name;
}

static bool read_background(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct background *background = out;
    *background = (struct background){{0, 0, 0, 1}, text_equal(node->text, "environment")};
    return background->environment || field_colour(reader, field, node, background->colour);
}

static bool read_environment(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct environment *environment = out;
    *environment = (struct environment){.kind = text_equal(node->text, "studio") ? ENVIRONMENT_STUDIO
                                                : text_equal(node->text, "none") ? ENVIRONMENT_NONE
                                                                                 : ENVIRONMENT_IMAGE};
    if (environment->kind != ENVIRONMENT_IMAGE)
        return true;
    if (!field_texture(reader, field, node, &environment->texture))
        return false;
    environment->texture = texture_heeding(reader->arena, environment->texture, PHOTO_ALL | PHOTO_TRANSFER);
    return environment->texture->cube || environment->texture->bitmap_count == 1 ||
           reader_expected(reader, node, "studio, none, an image file, or {cube: [six faces]}");
}

const struct field view_fields[] = {
#define VIEW_SETTING(type, name, value, traits, reader, ...) {#name, reader, MEMBER(view, name), __VA_ARGS__},
#include "scene/settings/view_settings.def"
#undef VIEW_SETTING
    {0},
};

_Static_assert(VIEW_ROW_COUNT <= 64, "a field_mask has a bit for each row");

const struct view view_defaults = {
#define UNWRAP(...) __VA_ARGS__
#define VIEW_SETTING(type, name, value, ...) .name = UNWRAP value,
#include "scene/settings/view_settings.def"
#undef VIEW_SETTING
};

const struct view *view_preset(enum preset preset)
{
    static const struct view presets[] = {
        [PRESET_PRODUCT] =
            {
                .given = VIEW_BIT(angle) | VIEW_BIT(elevation) | VIEW_BIT(fit) | VIEW_BIT(padding) | VIEW_BIT(align) |
                         VIEW_BIT(fov) | VIEW_BIT(supersample) | VIEW_BIT(background) | VIEW_BIT(exposure) |
                         VIEW_BIT(occlusion) | VIEW_BIT(shadow) | VIEW_BIT(shadow_strength),
                .angle = -30,
                .elevation = 18,
                .fit = FIT_VIEW,
                .padding = 0.075,
                .align = ALIGN_BASELINE,
                .fov = 22,
                .supersample = 2,
                .background.colour = {1, 1, 1, 1},
                .exposure = 0.15,
                .occlusion = true,
                .shadow = true,
                .shadow_strength = 0.8,
            },
        [PRESET_DRAFT] = {.given = VIEW_BIT(coarse), .coarse = true},
    };
    return &presets[preset];
}

static const unsigned row_traits[] = {
#define VIEW_SETTING(type, name, value, traits, ...) traits,
#include "scene/settings/view_settings.def"
#undef VIEW_SETTING
};

field_mask view_rows(enum view_trait trait)
{
    field_mask rows = 0;
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++)
        rows |= row_traits[row] & trait ? FIELD_BIT(row) : 0;
    return rows;
}

static bool holds_entries(size_t row)
{
    return row_traits[row] & VIEW_BY_NAME || view_fields[row].read == field_patterns;
}

static const void *member_of(const struct view *view, size_t row)
{
    return (const char *)view + view_fields[row].offset;
}

void view_overlay(struct view *view, const struct view *over, struct arena *arena)
{
    fields_copy(view_fields, over->given & ~view_rows(VIEW_BY_NAME), view, over);
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++) {
        struct entries *entries = (void *)member_of(view, row);
        if (row_traits[row] & VIEW_BY_NAME)
            *entries = entries_merge(arena, *(const struct entries *)member_of(over, row), *entries);
    }
    view->given |= over->given;
}

struct view view_copy(const struct view *view, struct arena *arena)
{
    struct view copy = *view;
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++) {
        void *member = (void *)member_of(&copy, row);
        if (holds_entries(row))
            *(struct entries *)member = entries_copy(member, arena);
        else if (holds_text(&view_fields[row]))
            *(const char **)member = arena_strdup_optional(arena, *(const char **)member);
    }
    copy.camera.place.file = arena_strdup_optional(arena, view->camera.place.file);
    copy.environment.texture = texture_copy(arena, view->environment.texture);
    return copy;
}

static struct digest add_value(struct digest digest, const struct field *field, const void *value)
{
    if (holds_text(field))
        return digest_add_text(digest, *(const char *const *)value);
    if (field->read == read_environment) {
        const struct environment *environment = value;
        digest = digest_add(digest, &environment->kind, sizeof environment->kind);
        return environment->texture ? texture_digest(digest, environment->texture) : digest;
    }
    if (field->read == read_background) {
        const struct background *background = value;
        return digest_add(digest_add(digest, background->colour, sizeof background->colour), &background->environment,
                          1);
    }
    return digest_add(digest, value, field->size); /* any other holds no pointer and no padding */
}

struct digest view_digest(const struct view *view, bool places)
{
    field_mask rows = view->given & ~view_rows(VIEW_PER_FRAME);
    struct digest digest = digest_of(&rows, sizeof rows);
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++) {
        if (holds_entries(row))
            digest = entries_digest(digest, member_of(view, row), places);
        else if (rows & FIELD_BIT(row))
            digest = add_value(digest, &view_fields[row], member_of(view, row));
    }
    return digest;
}

static bool same_rows(const struct view *a, const struct view *b, enum view_trait trait)
{
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++)
        if (row_traits[row] & trait && memcmp(member_of(a, row), member_of(b, row), view_fields[row].size) != 0)
            return false;
    return true;
}

bool view_same_camera(const struct view *a, const struct view *b)
{
    return same_rows(a, b, VIEW_MOVES_CAMERA);
}

bool view_same_frame(const struct view *a, const struct view *b)
{
    return a->given == b->given && same_rows(a, b, VIEW_PER_FRAME);
}

vec4s view_linear_background(const struct view *view)
{
    const float *colour = view->background.colour;
    return vec4_premultiplied(
        (float[]){colour_to_linear(colour[0]), colour_to_linear(colour[1]), colour_to_linear(colour[2]), colour[3]});
}

double view_frame(const struct view *view)
{
    return round(view->time * view->fps);
}

static const char *texture_name(const struct texture *texture)
{
    return texture->bitmap_count == 1 && texture->bitmaps->path ? texture->bitmaps->path : "(in the scene)";
}

static void describe_value(const struct field *field, const void *value, struct arena *arena, struct buffer *out)
{
    if (field->read == field_number) {
        text_append_number(out, *(const double *)value);
    } else if (field->read == field_whole) {
        buffer_printf(out, "%d", *(const int *)value);
    } else if (field->read == field_bool) {
        buffer_puts(out, *(const bool *)value ? "true" : "false");
    } else if (field->read == field_choice) {
        buffer_puts(out, field_choice_name(arena, field->choices, *(const int *)value));
    } else if (holds_text(field)) {
        buffer_puts(out, *(const char *const *)value);
    } else if (field->read == field_section) {
        section_describe(value, out);
    } else if (field->read == read_picture_size) {
        const struct size *size = value;
        buffer_puts(out, size->width ? text_format(arena, "%dx%d", size->width, size->height) : "source");
    } else if (field->read == read_environment) {
        const struct environment *environment = value;
        buffer_puts(out, environment->texture ? texture_name(environment->texture)
                                              : field_choice_name(arena, "studio|none", (int)environment->kind));
    } else if (field->read == read_background && ((const struct background *)value)->environment) {
        buffer_puts(out, "environment");
    } else if (field->read == read_background || field->read == field_colour) {
        const float *colour = value; /* a background begins with its colour */
        buffer_puts(out, "#");
        for (int c = 0; c < 4; c++)
            buffer_printf(out, "%02lx", (unsigned long)lroundf(colour[c] * 255));
    }
}

static void describe_entry(const struct entry *entry, struct buffer *out)
{
    buffer_puts(out, entry->name);
    if (entry->text || entry->texture)
        buffer_printf(out, "=%s", entry->text ? entry->text : texture_name(entry->texture));
    for (size_t i = 0; i < entry->numbers.count; i++) {
        buffer_puts(out, i ? "," : "=");
        text_append_number(out, entry->numbers.items[i]);
    }
}

static void append_flag(const struct field *field, struct buffer *value, struct buffer *out)
{
    buffer_printf(out, "%s--%s%s", out->size ? " " : "", field->flag.name, field->flag.argument ? " " : "");
    if (field->flag.argument)
        text_append_shell_word(out, buffer_text(value));
    buffer_truncate(value, 0);
}

void view_describe(const struct view *view, struct buffer *out)
{
    struct arena arena = {0};
    struct buffer value = {0};
    for (size_t row = 0; row < VIEW_ROW_COUNT; row++) {
        const struct field *field = &view_fields[row];
        const void *member = member_of(view, row);
        if (holds_entries(row)) {
            const struct entries *entries = member;
            for (size_t i = 0; i < entries->count; i++) {
                describe_entry(&entries->items[i], &value);
                append_flag(field, &value, out);
            }
        } else if (field->flag.name && view->given & FIELD_BIT(row) &&
                   (field->flag.argument || *(const bool *)member != field->flag.negates)) {
            describe_value(field, member, &arena, &value);
            append_flag(field, &value, out);
        }
    }
    buffer_finish(&value);
    arena_finish(&arena);
}
