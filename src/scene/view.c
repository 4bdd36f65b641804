#include "scene/view.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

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
    return environment->texture->cube || environment->texture->picture_count == 1 ||
           reader_expected(reader, node, "studio, none, an image file, or {cube: [six faces]}");
}

const struct field view_fields[] = {
    [VIEW_RESOLUTION] = {"resolution", field_resolution, MEMBER(view, resolution),
                         .flag = {"resolution", 'r', "WxH", "size in pixels; also W,H, or N for a square (800x600)"}},
    [VIEW_ANGLE] = {"angle", field_number, MEMBER(view, angle), -FIELD_HUGE, FIELD_HUGE,
                    .flag = {"angle", 'a', "DEG", "turn the scene; positive moves its near side to the right"}},
    [VIEW_ELEVATION] = {"elevation", field_number, MEMBER(view, elevation), -FIELD_HUGE, FIELD_HUGE,
                        .flag = {"elevation", 'e', "DEG", "raise the camera about its target"}},
    [VIEW_ZOOM] = {"zoom", field_number, MEMBER(view, zoom), 1e-4, 1e4,
                   .flag = {"zoom", 0, "FACTOR", "2 shows things twice as large"}},
    [VIEW_FIT] = {"fit", field_choice, MEMBER(view, fit), .choices = "turn|view",
                  .flag = {"fit", 0, "turn|view", "fit the camera to a full turn (default), or to this picture"}},
    [VIEW_TIME] = {"time", field_number, MEMBER(view, time), -1e9, 1e9,
                   .flag = {"time", 't', "SEC", "the scene's clock (0)"}},
    [VIEW_FPS] = {"fps", field_number, MEMBER(view, fps), 0.001, 10000,
                  .flag = {"fps", 0, "N", "frames a second (30)"}},
    [VIEW_SAMPLES] = {"samples", field_whole, MEMBER(view, samples), 1, 64,
                      .flag = {"samples", 0, "N", "anti-aliasing; 1 is none (4)"}},
    [VIEW_BACKGROUND] = {"background", read_background, MEMBER(view, background),
                         .flag = {"background", 0, "COLOUR", "#rrggbb[aa], R,G,B[,A], transparent or environment"}},
    [VIEW_ENVIRONMENT] = {"environment", read_environment, MEMBER(view, environment),
                          .flag = {"environment", 0, "FILE", "light from a panorama or cube map; or studio, none"}},
    [VIEW_EXPOSURE] = {"exposure", field_number, MEMBER(view, exposure), -20, 20,
                       .flag = {"exposure", 0, "STOPS", "brighten the built-in material; 1 doubles the light (0)"}},
    [VIEW_SHADOW] = {"shadow", field_bool, MEMBER(view, shadow),
                     .flag = {"shadow", 0, NULL, "add a soft shadow on the ground"}},
    [VIEW_SHADING] = {"shading", field_choice, MEMBER(view, shading), .choices = "lit|normals|wireframe|clay",
                      .flag = {"shading", 0, "lit|normals|wireframe|clay", "how the built-in material draws"}},
    [VIEW_MODEL_UP] = {"model_up", field_choice, MEMBER(view, model_up), .choices = "x|y|z",
                       .flag = {"up", 0, "x|y|z", "a model file's up axis (z for STL and 3MF, otherwise y)"}},
    [VIEW_ANIMATION] = {"animation", field_text, MEMBER(view, animation),
                        .flag = {"animation", 0, "NAME|INDEX", "the model's clip to play (0), or none"}},
    [VIEW_UNIFORMS] = {"uniforms", field_uniforms, MEMBER(view, uniforms),
                       .flag = {"set", 0, "NAME=VALUE", "set a uniform; commas separate its components"}},
    [VIEW_TEXTURES] = {"textures", field_textures, MEMBER(view, textures),
                       .flag = {"texture", 0, "NAME=FILE", "give a sampler an image"}},
    [VIEW_DEFINES] = {"defines", field_defines, MEMBER(view, defines),
                      .flag = {"define", 'D', "NAME[=VALUE]", "define a macro in shaders"}},
    [VIEW_INCLUDE] = {"include", field_folders, MEMBER(view, include),
                      .flag = {"include", 'I', "DIR", "look here for a shader's #include files"}},
    {0},
};

const struct view view_defaults = {
    .resolution = {800, 600},
    .zoom = 1,
    .fps = 30,
    .samples = 4,
    .background.colour = {0.2F, 0.2F, 0.2F, 1},
    .model_up = AXIS_Y,
};

void view_overlay(struct view *view, const struct view *over, struct arena *arena)
{
    fields_copy(view_fields, over->given & (FIELD_BIT(VIEW_UNIFORMS) - 1), view, over);
    view->uniforms = entries_merge(arena, over->uniforms, view->uniforms);
    view->textures = entries_merge(arena, over->textures, view->textures);
    view->defines = entries_merge(arena, over->defines, view->defines);
    view->include = entries_merge(arena, over->include, view->include);
    view->given |= over->given;
}

double view_frame(const struct view *view)
{
    return round(view->time * view->fps);
}

static const char *texture_name(const struct texture *texture)
{
    return texture->picture_count == 1 && texture->pictures->path ? texture->pictures->path : "(in the scene)";
}

static void describe_value(const struct field *field, const void *value, struct arena *arena, struct buffer *out)
{
    if (field->read == field_number) {
        text_append_number(out, *(const double *)value);
    } else if (field->read == field_whole) {
        buffer_printf(out, "%d", *(const int *)value);
    } else if (field->read == field_choice) {
        buffer_puts(out, field_choice_name(arena, field->choices, *(const int *)value));
    } else if (field->read == field_text) {
        buffer_puts(out, *(const char *const *)value);
    } else if (field->read == field_resolution) {
        const struct size *size = value;
        buffer_printf(out, "%dx%d", size->width, size->height);
    } else if (field->read == read_environment) {
        const struct environment *environment = value;
        buffer_puts(out, environment->texture ? texture_name(environment->texture)
                                              : field_choice_name(arena, "studio|none", (int)environment->kind));
    } else if (field->read == read_background) {
        const struct background *background = value;
        buffer_puts(out, background->environment ? "environment" : "#");
        for (int c = 0; c < 4 && !background->environment; c++)
            buffer_printf(out, "%02lx", (unsigned long)lroundf(background->colour[c] * 255));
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
    for (enum view_setting row = 0; row < VIEW_SETTING_COUNT; row++) {
        const struct field *field = &view_fields[row];
        const void *member = (const char *)view + field->offset;
        if (row >= VIEW_UNIFORMS) {
            const struct entries *entries = member;
            for (size_t i = 0; i < entries->count; i++) {
                describe_entry(&entries->items[i], &value);
                append_flag(field, &value, out);
            }
        } else if (view_gives(view, row) && (field->read != field_bool || *(const bool *)member)) {
            describe_value(field, member, &arena, &value);
            append_flag(field, &value, out);
        }
    }
    buffer_finish(&value);
    arena_finish(&arena);
}
