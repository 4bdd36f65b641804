#include "scene/passes/pass.h"

#include <string.h>

#include "glsl/parse/expression.h"
#include "scene/objects/read_state.h"

enum { DEFAULT_CUBE_SIDE = 256 };

/* A list of names, or a map of names to formats. */
static bool read_outputs(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    struct pass_outputs *outputs = out;
    if (!node->count || node->count > MAX_OUTPUTS)
        return reader_expected(reader, node, "1 to %d names, as a list or as a map to their formats", MAX_OUTPUTS);
    for (; (size_t)outputs->count < node->count; outputs->count++) {
        int i = outputs->count;
        bool formatted = node->kind == NODE_MAP && node->items[i]->kind != NODE_EMPTY;
        if (!field_text(reader, field, (node->kind == NODE_MAP ? node->keys : node->items)[i], &outputs->names[i]) ||
            (formatted && !field_format(reader, field, node->items[i], &outputs->formats[i])))
            return false;
        outputs->given |= (unsigned)formatted << i;
        for (int earlier = 0; earlier < i; earlier++)
            if (text_equal(outputs->names[earlier], outputs->names[i]))
                return error_at(reader->err, node->place, "two outputs are called `%s`", outputs->names[i]);
    }
    return true;
}

static bool read_groups(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    int *groups = out;
    groups[1] = groups[2] = 1;
    if (node_item_count(node) < 1 || node_item_count(node) > 3)
        return reader_expected(reader, node, "the number of work groups, as [X, Y, Z]");
    for (size_t axis = 0; axis < node_item_count(node); axis++)
        if (!field_whole(reader, field, node_item(node, axis), &groups[axis]))
            return false;
    return true;
}

static const struct field pass_fields[] = {
    [PASS_RESOLUTION] = {"resolution", field_resolution, MEMBER(pass, resolution)},
    [PASS_FORMAT] = {"format", field_format, MEMBER(pass, format)},
    [PASS_CAMERA] = {"camera", field_camera, MEMBER(pass, camera)},
    [PASS_CUBE] = {"cube", field_floats, MEMBER(pass, cube)},
    [PASS_BACKGROUND] = {"background", field_colour, MEMBER(pass, background)},
    [PASS_OUTPUTS] = {"outputs", read_outputs, MEMBER(pass, outputs)},
    [PASS_DISPATCH] = {"dispatch", read_groups, MEMBER(pass, groups), 1, INT32_MAX},
    [PASS_CLEAR_DEPTH] = {"clear_depth", field_number, MEMBER(pass, clear_depth), 0, 1},
    {"compute", field_path, MEMBER(pass, compute)},
    {"finite", field_bool, MEMBER(pass, finite)},
    {"scale", field_number, MEMBER(pass, scale), 0.001, 16},
    {"samples", field_whole, MEMBER(pass, samples), 1, 64},
    {0},
};

struct object_list {
    struct object *items;
    size_t count;
};

/* An item is an object written out, the name of one of the scene's, or `all`. */
static bool add_objects(struct reader *reader, const struct node *item, struct objects known, struct object_list *list)
{
    if (item->kind != NODE_TEXT)
        return object_read(reader, item, ARRAY_PUSH(list->items, list->count));
    size_t before = list->count;
    const char *names = "all";
    for (size_t i = 0; i < known.count; i++) {
        const char *name = known.items[i].name;
        if (text_equal(item->text, "all") || (name && text_equal(item->text, name)))
            *ARRAY_PUSH(list->items, list->count) = known.items[i];
        else if (name && i < 100)
            names = text_format(reader->arena, "%s|%s", names, name);
    }
    return list->count > before || reader_unknown(reader, item, "object", names);
}

/* What a pass says about shaders and state beats what its objects say. */
static void impose(const struct object *style, struct object *object, struct arena *arena)
{
    fields_copy(object_fields, style->given, object, style);
    if (style->given & FIELD_BIT(OBJECT_BLEND)) {
        object->blend = style->blend;
        object->state.blending = style->state.blending;
    }
    object->given |= style->given;
    view_overlay(&object->view, &style->view, arena);
}

static bool read_contents(struct reader *reader, const struct node *node, struct objects known, struct object *style,
                          struct pass *pass)
{
    struct object_list list = {0};
    bool ok = true;
    for (size_t i = 0; ok && node && i < node_item_count(node); i++) {
        ok = add_objects(reader, node_item(node, i), known, &list);
        if (list.count > NODE_MAX_KEYS)
            ok = error_at(reader->err, node->place, "more objects than the limit of %d", NODE_MAX_KEYS);
    }
    for (size_t i = 0; ok && i < list.count; i++)
        impose(style, &list.items[i], reader->arena);
    pass->covers = !node;
    if (pass->covers) {
        object_make_fullscreen(style, reader->arena);
        *ARRAY_PUSH(list.items, list.count) = *style;
    }
    for (size_t i = 0; ok && pass_holds_numbers(pass) && i < list.count; i++) {
        struct object *object = &list.items[i];
        object->blend = object->given & FIELD_BIT(OBJECT_BLEND) ? object->blend : BLEND_REPLACE;
        object->given |= FIELD_BIT(OBJECT_BLEND);
    }
    pass->objects = (struct objects){arena_adopt(reader->arena, list.items), list.count};
    return ok;
}

static bool take_compute(const struct pass *pass, const struct node *contents, struct object *style, struct error *err)
{
    if (!pass->compute)
        return !pass_gives(pass, PASS_DISPATCH) || error_at(err, pass->place, "`dispatch` needs a `compute` shader");
    if (contents || style->given & ~FIELD_BIT(OBJECT_BIND) || pass_gives(pass, PASS_CUBE) || pass->samples > 1) {
        error_at(err, pass->place, "pass `%s` has `compute`, so it takes none of the keys for drawing", pass->name);
        return error_hint(err, "move `shader`, `objects`, `blend`, `cube` and the like to a pass of their own");
    }
    style->shader = (struct shader){pass->place, .stages[STAGE_COMPUTE] = pass->compute};
    return true;
}

static bool settle_formats(struct pass *pass, struct error *err)
{
    struct pass_outputs *outputs = &pass->outputs;
    if ((pass->covers || outputs->count) && !pass_gives(pass, PASS_FORMAT))
        pass->format = FORMAT_RGBA32F;
    for (int i = 0; i < outputs->count; i++)
        outputs->formats[i] = outputs->given >> i & 1 ? outputs->formats[i] : pass->format;
    outputs->given = pass_gives(pass, PASS_FORMAT) ? ~0U : outputs->given;
    pass->format = outputs->count ? outputs->formats[0] : pass->format;
    bool whole = number_is_whole(format_facts[pass->format].kind);
    if (outputs->count > 1 && (pass->samples > 1 || pass_gives(pass, PASS_CUBE)))
        return error_at(err, pass->place, "a pass with several `outputs` takes neither `samples` nor `cube`");
    if (whole && (pass->samples > 1 || pass_gives(pass, PASS_BACKGROUND)))
        return error_at(err, pass->place,
                        "a pass of integers starts as zeros, and takes neither `samples` nor `background`");
    return true;
}

static bool settle(struct pass *pass, struct error *err)
{
    if (pass->covers && !pass->compute && !pass->objects.items->shader.stages[STAGE_FRAGMENT])
        return error_at(err, pass->place, "pass `%s` needs a `shader`, or `objects` to draw", pass->name);
    if (pass_gives(pass, PASS_CAMERA) && !(pass->camera.given & FIELD_BIT(CAMERA_POSITION)))
        return error_at(err, pass->camera.place, "a pass's camera needs a `position`");
    if (pass_gives(pass, PASS_CAMERA) && pass_gives(pass, PASS_CUBE))
        return error_at(err, pass->place, "a pass takes `camera` or `cube`, not both");
    if (pass_gives(pass, PASS_CUBE) && !pass_gives(pass, PASS_RESOLUTION)) {
        pass->resolution = (struct size){DEFAULT_CUBE_SIDE, DEFAULT_CUBE_SIDE};
        pass->given |= FIELD_BIT(PASS_RESOLUTION);
    }
    if (pass_gives(pass, PASS_CUBE) && pass->resolution.width != pass->resolution.height)
        return error_at(err, pass->place, "a cube map's faces are square, so its `resolution` is one number");
    return settle_formats(pass, err);
}

static bool read_pass(struct reader *reader, const struct node *node, struct objects known, struct pass *pass)
{
    static const struct field contents_fields[] = {{"objects", field_node, .offset = 0}, {0}};
    const struct node *contents = NULL;
    struct object style = object_blank(node->place);
    const struct field_set sets[] = {
        {pass_fields, pass, &pass->given, 0},
        {contents_fields, &contents, NULL, 0},
        {object_fields, &style, &style.given, ~(FIELD_BIT(OBJECT_OWN_KEYS) - 1)},
        {view_fields, &style.view, &style.view.given, ~view_rows(VIEW_PER_OBJECT)},
        {0},
    };
    return fields_read(reader, node, "a pass", sets) && take_compute(pass, contents, &style, reader->err) &&
           read_contents(reader, contents, known, &style, pass) && settle(pass, reader->err);
}

bool passes_read(struct reader *reader, const struct node *map, struct objects scene_objects, struct passes *out)
{
    reader->label = "passes";
    if (map->kind != NODE_MAP || map->count > MAX_PASSES)
        return reader_expected(reader, map, "a map of up to %d names to passes, in the order of drawing", MAX_PASSES);
    struct pass *passes = arena_zeroed(reader->arena, map->count, sizeof *passes);
    *out = (struct passes){passes, map->count};
    for (size_t i = 0; i < map->count; i++) {
        passes[i] = (struct pass){
            .name = map->keys[i]->text, .place = map->keys[i]->place, .scale = 1, .samples = 1, .finite = true};
        if (!read_pass(reader, map->items[i], scene_objects, &passes[i]))
            return false;
    }
    return true;
}

bool passes_find(const struct passes *passes, const struct texture *texture, size_t *index, struct error *err)
{
    for (*index = 0; *index < passes->count; ++*index) {
        const struct pass *pass = &passes->items[*index];
        if (!text_equal(pass->name, texture->pass))
            continue;
        if (texture->depth && pass_gives(pass, PASS_CUBE))
            return error_at(err, texture->place, "the depth of a cube pass cannot be read");
        if (texture->straight && pass_gives(pass, PASS_CUBE))
            return error_at(err, texture->place, "a cube pass cannot be read with `straight`");
        return true;
    }
    struct arena arena = {0};
    const char *names = "";
    for (size_t i = 0; i < passes->count; i++)
        names = text_format(&arena, "%s%s%s", names, i ? "|" : "", passes->items[i].name);
    struct node name = {.kind = NODE_TEXT, .place = texture->place, .text = texture->pass};
    reader_unknown(&(struct reader){.arena = &arena, .err = err}, &name, "pass", names);
    arena_finish(&arena);
    return false;
}

bool passes_find_output(const struct passes *passes, const char *name, const char *output, struct place place,
                        struct pass_output *out, struct error *err)
{
    struct arena arena = {0};
    const char *dot = output ? NULL : strrchr(name, '.'), *names = "";
    for (size_t i = 0; i < passes->count; i++)
        dot = text_equal(passes->items[i].name, name) ? NULL : dot;
    output = dot ? dot + 1 : output;
    struct texture wanted = {place, dot ? arena_strndup(&arena, name, (size_t)(dot - name)) : name};
    size_t index;
    bool ok = passes_find(passes, &wanted, &index, err);
    *out = (struct pass_output){ok ? &passes->items[index] : NULL, output ? -1 : 0};
    for (int i = 0; ok && output && i < out->pass->outputs.count; i++) {
        out->index = text_equal(out->pass->outputs.names[i], output) ? i : out->index;
        names = text_format(&arena, "%s%s%s", names, i ? "|" : "", out->pass->outputs.names[i]);
    }
    if (ok && out->index < 0)
        ok = reader_unknown(&(struct reader){&arena, err}, &(struct node){NODE_TEXT, .place = place, .text = output},
                            "output", names);
    arena_finish(&arena);
    return ok;
}

const char *pass_output_name(struct pass_output output, struct arena *arena)
{
    const struct pass *pass = output.pass;
    return pass->outputs.count ? text_format(arena, "%s.%s", pass->name, pass->outputs.names[output.index])
                               : pass->name;
}

struct formula_names {
    struct size picture;
    const struct entries *uniforms;
};

static double value_of(struct expression_scope *scope, struct token name)
{
    const struct formula_names *names = scope->user;
    if (token_is(name, "WIDTH") || token_is(name, "HEIGHT"))
        return token_is(name, "WIDTH") ? names->picture.width : names->picture.height;
    for (size_t i = 0; i < names->uniforms->count; i++)
        if (token_is(name, names->uniforms->items[i].name) && names->uniforms->items[i].numbers.count)
            return names->uniforms->items[i].numbers.items[0];
    return NAN;
}

double pass_work_out(const char *formula, struct size picture, const struct entries *uniforms)
{
    struct tokenizer tokenizer = {.at = formula};
    struct formula_names names = {picture, uniforms};
    double value = expression_read(&tokenizer, &(struct expression_scope){value_of, .user = &names});
    return token_next(&tokenizer).kind ? NAN : value;
}

struct size pass_size(const struct pass *pass, struct size picture, const struct entries *uniforms)
{
    int sides[] = {picture.width, picture.height};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (pass->formulas[i])
            sides[i] = (int)fmin(fmax(pass_work_out(pass->formulas[i], picture, uniforms), 1), IMAGE_MAX_SIDE);
    return (struct size){sides[0], sides[1]};
}

/* Each product is of 32-bit floats, and is rounded down, as in RetroArch. */
struct size pass_size_in_chain(const struct passes *passes, const struct pass *pass, struct size source,
                               struct size picture)
{
    struct size input =
        pass->input < 0 ? source : pass_size_in_chain(passes, &passes->items[pass->input], source, picture);
    int sides[2];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        enum scale_type type = pass->scales[i].type;
        struct size unit = type == SCALE_OF_INPUT ? input : type == SCALE_OF_PICTURE ? picture : (struct size){1, 1};
        sides[i] = (int)fminf(fmaxf(pass->scales[i].factor * (float)(i ? unit.height : unit.width), 1), IMAGE_MAX_SIDE);
    }
    return (struct size){sides[0], sides[1]};
}
