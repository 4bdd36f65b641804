#include "scene/packages/retroarch/names.h"

#include <sys/param.h>

#include "base/files/path.h"

struct entry_list {
    struct entry *items;
    size_t count;
};

struct feeder {
    struct package *package;
    const struct retroarch_preset *preset;
    struct outline outline;
    struct object *object;
    struct entry_list bind, uniforms; /* they go under the object's own */
};

/* Every name has these two forms. */
static const char *const prefixes[] = {"", "ruby"};

const char *names_pass(struct arena *arena, int pass)
{
    return text_format(arena, "pass%d", pass);
}

const char *names_earlier_source(struct arena *arena, int age)
{
    return age ? text_format(arena, NAMES_SOURCE "-%d", age) : NAMES_SOURCE;
}

/* Adds the entry under each form of the name that the shader has. Returns whether it has any. */
static bool offer(struct feeder *feeder, struct entry_list *list, const char *base, const char *suffix,
                  struct entry entry)
{
    bool named = false;
    entry.place = feeder->object->shader.place;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        entry.name = text_format(feeder->package->arena, "%s%s%s", prefixes[i], base, suffix);
        if (!outline_has(&feeder->outline, entry.name, WORD_ANYWHERE))
            continue;
        named = true;
        *ARENA_PUSH(feeder->package->arena, *list) = entry;
    }
    return named;
}

static bool offer_meaning(struct feeder *feeder, const char *base, const char *suffix, const char *meaning)
{
    return offer(feeder, &feeder->bind, base, suffix, (struct entry){.text = meaning});
}

static void feed_values(struct feeder *feeder)
{
    static const char *const meanings[][2] = {
        {"VertexCoord", NAMES_CORNER},
        {"LUTTexCoord", ATTRIBUTE_TEXCOORD},
        {"Color", ATTRIBUTE_COLOR},
        {"COLOR", ATTRIBUTE_COLOR},
        {"OutputSize", "u_resolution"},
        {"FinalViewportSize", "glshot_pictureSize"},
        {"FrameCount", "u_frame"},
        {"FrameTimeDelta", "glshot_deltaMicroseconds"},
        {"OriginalFPS", "glshot_frameRate"},
        {"OriginalAspect", "glshot_sourceAspect"},
        {"OriginalAspectRotated", "glshot_sourceAspect"},
        {"Rotation", "glshot_zero"},
    };
    static const double forwards = 1, to_clip_space[] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, 0, -1, -1, 0, 1};
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        offer_meaning(feeder, "", meanings[i][0], meanings[i][1]);
    struct entry_list *uniforms = &feeder->uniforms;
    offer(feeder, uniforms, "", "FrameDirection", (struct entry){.numbers = {&forwards, 1}});
    offer(feeder, uniforms, "", "MVPMatrix", (struct entry){.numbers = {to_clip_space, COUNT_OF(to_clip_space)}});
}

/* Offers a texture as BASETexture, with its sizes and coordinates. `reader` is the pass whose input it is, and whose
 * sampling it therefore has. Returns whether the shader names it, or its size. */
static bool feed_texture(struct feeder *feeder, const char *base, const char *pass, int reader)
{
    struct package *package = feeder->package;
    const char *name = text_format(package->arena, "%sTexture", base);
    const char *size = text_format(package->arena, "%sResolution", name);
    offer_meaning(feeder, base, "TexCoord", ATTRIBUTE_TEXCOORD);
    bool named = offer_meaning(feeder, base, "Texture", name);
    named |= offer_meaning(feeder, base, "TextureSize", size);
    named |= offer_meaning(feeder, base, "InputSize", size);
    struct entry input = package_pass_input(package, name, pass, preset_sampling(feeder->preset, reader));
    input.shows_source = reader == 0;
    if ((named || !*base) && !entries_find(&feeder->object->inputs, name))
        package_add_entry(package, &feeder->object->inputs, input);
    return named;
}

/* The input of a pass is the source, or what the one before it drew. */
static void feed_input_of(struct feeder *feeder, const char *base, int reader)
{
    feed_texture(feeder, base, reader ? names_pass(feeder->package->arena, reader - 1) : NAMES_SOURCE, reader);
}

static void feed_passes(struct feeder *feeder, int pass)
{
    struct arena *arena = feeder->package->arena;
    feed_input_of(feeder, "", pass);
    feed_input_of(feeder, "Orig", 0);
    for (int reader = 0; reader <= pass; reader++) {
        feed_input_of(feeder, text_format(arena, "PassPrev%d", pass - reader + 1), reader);
        if (reader)
            feed_input_of(feeder, text_format(arena, "Pass%d", reader), reader);
        if (reader && feeder->preset->passes[reader - 1].alias)
            feed_input_of(feeder, feeder->preset->passes[reader - 1].alias, reader);
    }
}

/* Up to the feedback pass, its texture still holds the last frame. Later passes need a copy. */
static void feed_history(struct feeder *feeder, int pass, struct history *history)
{
    struct arena *arena = feeder->package->arena;
    for (int age = 1; age <= PRESET_EARLIER_FRAMES; age++)
        if (feed_texture(feeder, age > 1 ? text_format(arena, "Prev%d", age - 1) : "Prev",
                         names_earlier_source(arena, age), 0))
            history->source_frames = MAX(history->source_frames, age);
    int feedback = feeder->preset->feedback_pass;
    if (feedback < 0)
        feed_input_of(feeder, "Feedback", 0);
    else if (pass <= feedback)
        feed_input_of(feeder, "Feedback", feedback + 1);
    else
        history->feedback |= feed_texture(feeder, "Feedback", NAMES_FEEDBACK, feedback + 1);
}

/* A table holds numbers, which a colour profile must not change. */
static void feed_lookup(struct feeder *feeder, const struct preset_texture *lookup)
{
    struct package *package = feeder->package;
    const char *reason = text_format(package->arena, "reads as black, since there is no file %s", lookup->path);
    struct entry input =
        package_finds(package, lookup->path)
            ? package_bitmap_input(package, lookup->name, lookup->place, &(struct bitmap){.path = lookup->path}, 1)
            : package_stand_in(package, lookup->name, lookup->place, STAND_IN_BLACK, reason);
    struct texture texture = *input.texture;
    texture.sampling = lookup->sampling;
    texture.top_down = true;
    input.texture = ARENA_CLONE(package->arena, texture);
    input.is_table = true;
    package_add_entry(package, &feeder->object->inputs, input);
}

/* Whether the shader names its input other than to declare it. */
static bool reads_input(const char *text)
{
    struct tokenizer tokenizer = {.at = text};
    for (struct token token, last = {0}; (token = token_next(&tokenizer)).kind; last = token)
        if (token_is_any(token, "Texture rubyTexture") && !token_is(last, "sampler2D"))
            return true;
    return false;
}

/* A sampler that RetroArch does not set stays on the first unit, which has the pass's input. Many shaders count on
 * that. */
static void feed_other_samplers(struct feeder *feeder, const char *text)
{
    enum { MOST_SAMPLERS = 256 }; /* far more than a driver links */
    struct arena *arena = feeder->package->arena;
    struct tokenizer tokenizer = {.at = text};
    bool uniform = false;
    int count = 0;
    for (struct token token; (token = token_next(&tokenizer)).kind;) {
        uniform = token_is(token, "uniform") || (uniform && !token_is(token, ";"));
        bool more = uniform && token_is(token, "sampler2D");
        for (; more && count++ < MOST_SAMPLERS; more = token_take(&tokenizer, ",")) {
            struct token word = token_next(&tokenizer);
            const char *name = arena_strndup(arena, word.text, word.length);
            if (!entries_find(&feeder->object->inputs, name))
                *ARENA_PUSH(arena, feeder->bind) = (struct entry){name, feeder->object->shader.place, SOURCE_SAMPLER};
        }
    }
}

static void add_under(struct arena *arena, struct entries *entries, struct entry_list list)
{
    *entries = entries_merge(arena, *entries, (struct entries){list.items, list.count});
}

void names_feed(struct package *package, const struct retroarch_preset *preset, int pass, const char *text,
                struct object *object, struct history *history)
{
    struct feeder feeder = {package, preset, .object = object};
    outline_init(&feeder.outline, text);
    feed_values(&feeder);
    feed_passes(&feeder, pass);
    feed_history(&feeder, pass, history);
    for (int i = 0; i < preset->texture_count; i++)
        if (outline_has(&feeder.outline, preset->textures[i].name, WORD_ANYWHERE))
            feed_lookup(&feeder, &preset->textures[i]);
    /* With no preset, a second sampler is likelier to be a lookup texture that is missing. */
    if (path_has_extension(package->path, PRESET_EXTENSION) || !reads_input(text))
        feed_other_samplers(&feeder, text);
    add_under(package->arena, &object->bind, feeder.bind);
    add_under(package->arena, &object->view.uniforms, feeder.uniforms);
    outline_finish(&feeder.outline);
}
