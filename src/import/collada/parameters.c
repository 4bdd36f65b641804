/* An effect's values and textures, through its parameters. */
#include "import/collada/reader.h"

static struct element *declared(const struct effect *effect, const char *sid)
{
    struct element *found = NULL;
    for (const struct element *scope = effect->technique; !found && scope; scope = scope->parent)
        found = element_by_key(scope, "newparam", sid);
    return found;
}

/* The value of this kind that the material sets, or else that the effect declares. */
static struct element *parameter(const struct effect *effect, const char *sid, const char *kind)
{
    struct element *set = element_child(element_by_key(effect->instance, "setparam", sid), kind);
    return set ? set : element_child(declared(effect, sid), kind);
}

size_t effect_floats(const struct effect *effect, const struct element *holder, float *out, size_t most)
{
    static const char *const kinds[] = {"color", "float", "float4", "float3"};
    const char *sid = element_attribute(element_child(holder, "param"), "ref");
    const struct element *scopes[] = {holder, *sid ? element_by_key(effect->instance, "setparam", sid) : NULL,
                                      *sid ? declared(effect, sid) : NULL};
    for (size_t i = 0; i < COUNT_OF(scopes) * COUNT_OF(kinds); i++) {
        const struct element *value = element_child(scopes[i / COUNT_OF(kinds)], kinds[i % COUNT_OF(kinds)]);
        if (value)
            return collada_floats(value, out, most);
    }
    return 0;
}

/* In 1.5 a sampler names its image, and in 1.4 a surface that does. Exporters also leave either step out. */
struct element *effect_image(struct collada_reader *reader, const struct effect *effect, const struct element *holder)
{
    const struct element *texture = element_child(holder, "texture");
    const char *name = element_attribute(texture, "texture");
    const struct element *sampler = parameter(effect, name, "sampler2D");
    const struct element *instance = parameter(effect, name, "sampler_image");
    instance = instance ? instance : element_child(sampler, "instance_image");
    if (instance || !texture)
        return collada_follow(reader, instance, "url", "image");
    name = sampler ? element_text(element_child(sampler, "source")) : name;
    const struct element *surface = parameter(effect, name, "surface"), *from = element_child(surface, "init_from");
    if (surface && !from)
        return collada_follow(reader, element_child(surface, "init_planar/all"), "ref", "image");
    return collada_resolve(reader, from ? from : texture, from ? element_text(from) : name, "image");
}

/* The specification's NONE is a border, but exporters write it for "not given". */
static enum wrap wrap_of(const char *mode, const struct element *wraps, const struct element *mirrors)
{
    if (text_equal(mode, "MIRROR") || text_equal(mode, "MIRROR_ONCE") || collada_number(mirrors, 0) != 0)
        return WRAP_MIRROR;
    return text_equal(mode, "CLAMP") || text_equal(mode, "BORDER") || collada_number(wraps, 1) == 0 ? WRAP_CLAMP
                                                                                                    : WRAP_REPEAT;
}

static const char *sampler_state(const struct effect *effect, const struct element *texture, const char *state)
{
    const char *name = element_attribute(texture, "texture");
    const struct element *set = element_child(parameter(effect, name, "sampler_states"), state);
    return element_text(set ? set : element_child(parameter(effect, name, "sampler2D"), state));
}

static void read_sampling(const struct effect *effect, const struct element *texture, struct sampling *sampling)
{
    sampling->wrap[0] = wrap_of(sampler_state(effect, texture, "wrap_s"), element_extra(texture, "wrapU"),
                                element_extra(texture, "mirrorU"));
    sampling->wrap[1] = wrap_of(sampler_state(effect, texture, "wrap_t"), element_extra(texture, "wrapV"),
                                element_extra(texture, "mirrorV"));
    if (text_equal(sampler_state(effect, texture, "magfilter"), "NEAREST"))
        sampling->magnify = FILTER_NEAREST;
}

/* Maya's placement, which other exporters write too: coordinates turn about the middle, and are then scaled and moved.
 */
static void read_placement(const struct element *texture, struct map_use *use)
{
    static const char *const names[2][4] = {{"repeatU", "offsetU", "coverageU", "translateFrameU"},
                                            {"repeatV", "offsetV", "coverageV", "translateFrameV"}};
    double angle = radians(collada_number(element_extra(texture, "rotateUV"), 0));
    const double turn[2][2] = {{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}};
    use->transform = glms_mat3_identity();
    for (int c = 0; c < 2; c++) {
        double repeat = collada_number(element_extra(texture, names[c][0]), 1);
        double coverage = collada_number(element_extra(texture, names[c][2]), 1);
        double scale = (repeat != 0 ? repeat : 1) / (fabs(coverage) > 1e-6 ? coverage : 1);
        double start = (1 - turn[c][0] - turn[c][1]) / 2 - collada_number(element_extra(texture, names[c][3]), 0);
        use->transform.raw[0][c] = (float)(scale * turn[c][0]);
        use->transform.raw[1][c] = (float)(scale * turn[c][1]);
        use->transform.raw[2][c] = (float)(scale * start + collada_number(element_extra(texture, names[c][1]), 0));
        use->transformed |= angle != 0 || scale != 1 || use->transform.raw[2][c] != 0;
    }
}

struct map_use effect_map(struct collada_reader *reader, struct effect *effect, const struct element *holder)
{
    const struct element *element = element_child(holder, "texture");
    if (!element)
        return (struct map_use){0};
    struct element *image = effect_image(reader, effect, holder);
    if (!image)
        collada_warn(reader, element, WARNING_MAP_LEFT_OUT, "export it with its textures",
                     "a texture is missing: `%.80s` leads to no <image>", element_attribute(element, "texture"));
    const struct texture *shared = image ? collada_image(reader, image) : NULL;
    if (!shared)
        return (struct map_use){0};
    if (element_next(element))
        collada_warn(reader, element, WARNING_MAP_LEFT_OUT, "bake the layers into one image",
                     "<%s> has layers of textures, and only the first is drawn", holder->name);
    struct texture *texture = ARENA_CLONE(reader->arena, *shared);
    struct map_use use = {texture, effect->texcoord_count};
    effect->texcoords[effect->texcoord_count++] = element_attribute(element, "texcoord");
    read_sampling(effect, element, &texture->sampling);
    read_placement(element, &use);
    return use;
}
