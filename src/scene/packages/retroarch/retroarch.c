/* RetroArch's GLSL shaders and presets: a chain of passes that filters a source picture.
 *
 * As there, every texture has the top of the picture in its first row, and only the draw to the picture turns it over.
 * So gl_FragCoord counts down the picture in a pass that has a texture, and up it in one that has none. */
#include <string.h>
#include <sys/param.h>

#include "base/files/path.h"
#include "glsl/parse/include.h"
#include "scene/packages/retroarch/names.h"
#include "scene/packages/retroarch/parameters.h"

struct chain {
    struct package *package;
    struct config config;
    struct retroarch_preset preset;
    struct object objects[PRESET_MAX_PASSES];
    struct history history;
    size_t size;                  /* of the shaders so far, with their includes */
    const struct model *quads[2]; /* for a texture, and for the picture */
};

/* A scene that names other stages has put the shader together by itself. */
static bool recognise(const struct package *package)
{
    const struct outline *outline = &package->outline;
    const struct shader *shader = &package->base.shader;
    return path_has_extension(package->path, PRESET_EXTENSION) ||
           (outline_has_any(outline, "VERTEX FRAGMENT") && outline_has_any(outline, "VertexCoord rubyVertexCoord") &&
            !shader->stages[STAGE_VERTEX] && !shader->common);
}

/* Some shaders move by half a pixel and then test for a texel's edge. RetroArch's padding takes them past it, and
 * without that, rounding would decide each row. This is a few steps of a float, and too little to show in filtering. */
static const float NUDGE = 0x1p-21F;

static const struct model *make_quad(struct package *package, bool turned_over)
{
    static const float corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    float *coordinates = arena_zeroed(package->arena, COUNT_OF(corners), sizeof *coordinates);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        coordinates[i] = (turned_over && i % 2 ? 1 - corners[i] : corners[i]) + NUDGE;
    struct mesh mesh = package->base.model->parts->surface->mesh;
    attributes_put(&mesh.vertices, NAMES_CORNER, 2, corners);
    attributes_put(&mesh.vertices, ATTRIBUTE_TEXCOORD, 2, coordinates);
    return model_from_mesh(package->arena, &mesh);
}

static void define(struct package *package, struct object *object, const char *macro)
{
    package_add_entry(package, &object->view.defines, (struct entry){macro, .text = "1"});
}

/* Both stages get VERTEX, and the text that goes before the fragment shader exchanges it. */
static struct object object_for(const struct chain *chain, int index)
{
    struct package *package = chain->package;
    const struct preset_pass *pass = &chain->preset.passes[index];
    struct object object = package->base;
    object.model = chain->quads[!preset_has_target(&chain->preset, index)];
    object.part = names_pass(package->arena, index);
    object.frame_period = pass->frame_period;
    object.shader = (struct shader){pass->place,
                                    {[STAGE_VERTEX] = pass->path, [STAGE_FRAGMENT] = pass->path},
                                    GLSL_OWN_SHADERS "hosts/retroarch_fragment.glsl",
                                    .host = "retroarch"};
    define(package, &object, "VERTEX");
    define(package, &object, "PARAMETER_UNIFORM");
    for (int i = 0; i < chain->preset.pass_count; i++)
        if (chain->preset.passes[i].alias)
            define(package, &object, text_format(package->arena, "%s_ALIAS", chain->preset.passes[i].alias));
    return object;
}

static bool read_shader(struct chain *chain, int index)
{
    struct package *package = chain->package;
    const struct preset_pass *pass = &chain->preset.passes[index];
    struct inputs *inputs = &package->assets->inputs;
    const struct buffer *text = shader_check_language(pass->path, pass->place, package->err)
                                    ? inputs_read_text(inputs, pass->path, INCLUDE_MAX_SIZE, pass->place, package->err)
                                    : NULL;
    if (!text)
        return false;
    struct source source = {0};
    package_read_lines(package, pass->path, &source);
    const char *code = source_join(&source, package->arena);
    chain->size += MAX(strlen(code), text->size);
    bool ok = (chain->size <= PACKAGE_MAX_FILE_SIZE ||
               error_at(package->err, pass->place, "together, the passes' shaders are past the limit of %zu MiB",
                        PACKAGE_MAX_FILE_SIZE / MEBIBYTE)) &&
              parameters_read(&chain->config, pass->path, buffer_text(text), &source);
    chain->objects[index] = object_for(chain, index);
    if (ok)
        names_feed(package, &chain->preset, index, code, &chain->objects[index], &chain->history);
    source_finish(&source);
    return ok;
}

/* `like` gives its format and its scales, or is NULL for the source's. */
static void add_pass(struct package *package, const char *name, const struct object *object,
                     const struct preset_pass *like, int input)
{
    struct pass *pass = package_add_pass(package, name, object, like ? like->format : FORMAT_RGBA8);
    for (int axis = 0; axis < 2; axis++)
        pass->scales[axis] = like && like->scales->type ? like->scales[axis] : (struct pass_scale){SCALE_OF_INPUT, 1};
    pass->place = like && like->place.file ? like->place : pass->place;
    pass->input = input;
    pass->top_down = true;
}

/* The oldest comes first, so each reads the next before that is drawn again. */
static void add_source_frames(const struct chain *chain)
{
    struct package *package = chain->package;
    struct entry source = package_stand_in(package, SOURCE_SAMPLER, IN_FILE(package->path), STAND_IN_BLACK,
                                           "is the picture that a RetroArch shader filters, and reads as black");
    source.is_parameter = true;
    for (int age = chain->history.source_frames; age >= 0; age--) {
        struct object object = package_own_object(package, "retroarch_source.frag");
        package_add_entry(package, &object.inputs, source);
        package_add_entry(package, &object.inputs,
                          age ? package_pass_input(package, "glshot_later",
                                                   names_earlier_source(package->arena, age - 1), package_sampling)
                              : package_stand_in(package, "glshot_later", NOWHERE, STAND_IN_CLEAR, NULL));
        add_pass(package, names_earlier_source(package->arena, age), &object, NULL, -1);
    }
}

static struct object copy_of(const struct chain *chain, int index)
{
    return package_copy_object(chain->package, names_pass(chain->package->arena, index),
                               preset_sampling(&chain->preset, chain->preset.pass_count));
}

static void add_passes(const struct chain *chain)
{
    struct package *package = chain->package;
    const struct retroarch_preset *preset = &chain->preset;
    int last = preset->pass_count - 1;
    add_source_frames(chain);
    for (int i = 0; i <= last && preset_has_target(preset, i); i++) {
        int input = (int)package->pass_count - 1;
        if (i == preset->feedback_pass && chain->history.feedback) {
            struct object copy = copy_of(chain, i);
            add_pass(package, NAMES_FEEDBACK, &copy, &preset->passes[i], input);
        }
        add_pass(package, chain->objects[i].part, &chain->objects[i], &preset->passes[i], input);
    }
    package->picture = preset_has_target(preset, last) ? copy_of(chain, last) : chain->objects[last];
    package->picture.model = chain->quads[true];
    package->picture.blend = object_gives(&package->base, OBJECT_BLEND) ? package->base.blend : BLEND_NONE;
    package->picture.given |= FIELD_BIT(OBJECT_BLEND);
    package->chain = preset_has_target(preset, last) ? CHAIN_ENDS_IN_PASS : CHAIN_ENDS_IN_PICTURE;
}

static bool read_package(struct package *package)
{
    struct chain chain = {package, {package}, .quads = {make_quad(package, false), make_quad(package, true)}};
    bool ok = true;
    if (path_has_extension(package->path, PRESET_EXTENSION))
        ok = config_read(&chain.config) && preset_read(&chain.preset, &chain.config);
    else
        preset_of_shader(&chain.preset, package->path, package->base.shader.place);
    for (int i = 0; ok && i < chain.preset.pass_count; i++)
        ok = read_shader(&chain, i);
    if (ok)
        add_passes(&chain);
    config_finish(&chain.config);
    return ok;
}

const struct package_kind package_retroarch = {recognise, read_package};
