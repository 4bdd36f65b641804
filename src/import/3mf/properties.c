/* What property groups mean: the references between them, and their colours. */
#include "image/colour.h"
#include "import/3mf/reader.h"

static bool append(void *buffer, const char *data, size_t size)
{
    buffer_append(buffer, data, size);
    return true;
}

static bool load_texture(struct threemf *reader, struct texture_2d *source)
{
    struct importer *importer = reader->importer;
    struct entry *entry = source->entry;
    source->loaded = true;
    if (!entry) {
        importer_warn(importer, WARNING_MAP_LEFT_OUT, "export it again, with its textures",
                      "a texture is missing: the archive has no %s", source->path);
        return true;
    }
    if (!entry->bitmap) {
        struct buffer bytes = {0};
        bool ok = package_stream(&reader->package, entry, append, &bytes);
        size_t size = bytes.size;
        struct bitmap bitmap = bitmap_from_bytes(arena_adopt(importer->arena, buffer_take(&bytes)), size, source->path);
        if (!ok)
            return false;
        entry->bitmap = ARENA_CLONE(&importer->scratch, bitmap);
    }
    struct texture *texture = import_texture(importer, *entry->bitmap);
    if (texture)
        texture->sampling = source->sampling;
    source->texture = texture;
    return true;
}

static bool is_index(double value, size_t count)
{
    return value >= 0 && value < (double)count;
}

static uint32_t id_of(double number)
{
    return is_index(number, XML_ABSENT) ? (uint32_t)number : XML_ABSENT;
}

static struct group *group_of(const struct model_part *part, double number)
{
    uint32_t id = id_of(number);
    struct group *group = map_get(&part->groups, &id, sizeof id);
    return group ? group : map_get(&part->foreign, &id, sizeof id);
}

static bool check_coordinates(struct model_part *part, struct group *group)
{
    group->texture = map_get(&part->textures, &group->source_id, sizeof group->source_id);
    if (!group->texture)
        return model_part_damaged(part, group->line, "there is no texture with the id %u", group->source_id);
    bool ok = group->texture->loaded || load_texture(part->reader, group->texture);
    group->textured = group->texture->texture != NULL;
    return ok;
}

/* Gives each composite the mean of its base materials' colours, weighted by their shares. */
static bool mix_composites(struct model_part *part, struct group *group)
{
    const struct group *bases = group_of(part, group->source_id);
    if (!bases || bases->kind != GROUP_BASE)
        return model_part_damaged(part, group->line, "there are no base materials with the id %u", group->source_id);
    vec4s even = GLMS_VEC4_ZERO_INIT;
    for (size_t k = 0; k < group->list_count; k++) {
        if (!is_index(group->list[k], bases->count))
            return model_part_damaged(part, group->line, "a composite names material %g of %zu", group->list[k],
                                      bases->count);
        even = glms_vec4_muladds(bases->items[(size_t)group->list[k]].value, 1 / (float)group->list_count, even);
    }
    for (struct property *item = group->items; item && item < group->items + group->count; item++) {
        float total = 0;
        for (size_t k = 0; k < item->list_count && k < group->list_count; k++) {
            float share = glm_clamp_zo((float)item->list[k]);
            item->value = glms_vec4_muladds(bases->items[(size_t)group->list[k]].value, share, item->value);
            total += share;
        }
        item->value = total > 0 ? glms_vec4_divs(item->value, total) : even;
    }
    return true;
}

static bool check_group(struct model_part *part, struct group *group);

static bool check_layers(struct model_part *part, struct group *group)
{
    /* Files from before the extension was published name a texture as a layer, with no coordinates for it. */
    for (size_t k = 0; k < group->list_count; k++) {
        if (!group_of(part, group->list[k]) &&
            map_get(&part->textures, &(uint32_t){id_of(group->list[k])}, sizeof(uint32_t))) {
            threemf_undrawn(part->reader, WARNING_MAP_LEFT_OUT, "layers that have a texture and no coordinates");
            group->kind = GROUP_FOREIGN;
            return true;
        }
    }
    group->layers = arena_zeroed(&part->reader->importer->scratch, group->list_count, sizeof(void *));
    for (size_t k = 0; k < group->list_count; k++) {
        struct group *layer = group_of(part, group->list[k]);
        if (!layer || layer->kind == GROUP_LAYERS)
            return model_part_damaged(part, group->line, "the id %g is not that of a group which can be a layer",
                                      group->list[k]);
        if (!check_group(part, layer))
            return false;
        group->layers[k] = layer;
        group->textured |= layer->textured;
        for (size_t i = 0; layer->kind != GROUP_FOREIGN && i < group->count; i++) {
            double index = k < group->items[i].list_count ? group->items[i].list[k] : 0;
            if (!is_index(index, layer->count))
                return model_part_damaged(part, group->line, "a <multi> names property %g of %zu", index, layer->count);
        }
    }
    return true;
}

static bool check_group(struct model_part *part, struct group *group)
{
    if (group->checked)
        return true;
    group->checked = true;
    if (group->display_properties)
        threemf_undrawn(part->reader, WARNING_APPROXIMATED, "display properties (metallic, specular or translucent)");
    if (group->kind == GROUP_FOREIGN)
        threemf_undrawn(part->reader, WARNING_APPROXIMATED,
                        text_format(&part->reader->importer->scratch, "<%s> properties", group->element));
    if (group->kind == GROUP_COORDINATES)
        return check_coordinates(part, group);
    if (group->kind == GROUP_COMPOSITES)
        return mix_composites(part, group);
    return group->kind != GROUP_LAYERS || check_layers(part, group);
}

static bool has_colour(const struct group *group)
{
    return group->kind != GROUP_FOREIGN && (group->kind != GROUP_COORDINATES || group->textured);
}

bool properties_find(struct object *object, const struct paint *paint, struct group **out)
{
    *out = NULL;
    if (paint->group == XML_ABSENT)
        return true;
    struct group *group = group_of(object->part, paint->group);
    if (!group)
        return model_part_damaged(object->part, object->line, "object %u names property group %u, which is not there",
                                  object->id, paint->group);
    if (!check_group(object->part, group))
        return false;
    for (size_t i = 0; group->kind != GROUP_FOREIGN && i < 3; i++)
        if (paint->indices[i] >= group->count)
            return model_part_damaged(object->part, object->line, "object %u names property %u of the %zu in group %u",
                                      object->id, paint->indices[i], group->count, paint->group);
    *out = has_colour(group) ? group : NULL;
    return true;
}

bool properties_prepare(struct threemf *reader, const struct group *group)
{
    struct importer *importer = reader->importer;
    for (size_t k = 0; group->textured && group->layers && k < group->list_count; k++)
        if (!properties_prepare(reader, group->layers[k]))
            return false;
    struct texture_2d *source = group->textured ? group->texture : NULL;
    if (source && !source->image)
        source->image =
            assets_image(importer->assets, source->texture->bitmaps, IN_FILE(importer->path), importer->err);
    return !source || source->image;
}

static int wrap_texel(double at, int size, enum wrap wrap)
{
    if (wrap == WRAP_CLAMP || (at >= 0 && at < size))
        return (int)fmin(fmax(at, 0), size - 1);
    int period = wrap == WRAP_MIRROR ? 2 * size : size, texel = ((int)fmod(at, period) + period) % period;
    return texel < size ? texel : period - 1 - texel;
}

static vec4s texel_at(const struct texture_2d *texture, double x, double y)
{
    const struct image *image = texture->image;
    vec4s texel;
    image_get(image, wrap_texel(x, image->width, texture->sampling.wrap[0]),
              image->height - 1 - wrap_texel(y, image->height, texture->sampling.wrap[1]), texel.raw);
    return texel;
}

static vec4s sample(const struct texture_2d *texture, vec4s uv)
{
    double x = (double)uv.x * texture->image->width, y = (double)uv.y * texture->image->height;
    vec4s colour;
    if (texture->sampling.magnify == FILTER_NEAREST) {
        colour = texel_at(texture, floor(x), floor(y));
    } else {
        double left = floor(x - 0.5), bottom = floor(y - 0.5);
        vec4s rows[2];
        for (int i = 0; i < 2; i++)
            rows[i] = glms_vec4_lerp(texel_at(texture, left, bottom + i), texel_at(texture, left + 1, bottom + i),
                                     (float)(x - 0.5 - left));
        colour = glms_vec4_lerp(rows[0], rows[1], (float)(y - 0.5 - bottom));
    }
    for (int i = 0; i < 2; i++)
        if (texture->clear_outside[i] && fabsf(uv.raw[i] - 0.5F) > 0.50001F)
            colour.w = 0;
    return colour;
}

/* Linear, with its alpha. */
static vec4s layer_colour(const struct group *group, const uint32_t indices[3], vec3s weights)
{
    vec4s value = GLMS_VEC4_ZERO_INIT;
    for (int i = 0; i < 3; i++)
        value = glms_vec4_muladds(group->items[indices[i]].value, weights.raw[i], value);
    value = group->texture ? sample(group->texture, value) : value;
    for (int c = 0; c < 3; c++)
        value.raw[c] = colour_to_linear(value.raw[c]);
    return value;
}

uint32_t properties_layer_index(const struct group *group, uint32_t index, size_t layer)
{
    const struct property *item = &group->items[index];
    return layer < item->list_count ? (uint32_t)item->list[layer] : 0;
}

static vec4s blend(vec4s under, vec4s over, bool multiply)
{
    if (multiply)
        return glms_vec4_mul(under, over);
    return glms_vec4_lerp(under, glms_vec4(glms_vec3(over), 1), over.w);
}

/* The layers over a material are blended with each other first, and the result is laid on it. */
static vec4s blend_layers(const struct group *group, const uint32_t indices[3], vec3s weights)
{
    vec4s material = GLMS_VEC4_ONE_INIT, sum = GLMS_VEC4_ZERO_INIT;
    size_t first = group->layers[0]->kind == GROUP_BASE || group->layers[0]->kind == GROUP_COMPOSITES;
    for (size_t k = 0; k < group->list_count; k++) {
        if (!has_colour(group->layers[k]))
            continue;
        uint32_t own[3];
        for (int i = 0; i < 3; i++)
            own[i] = properties_layer_index(group, indices[i], k);
        vec4s colour = layer_colour(group->layers[k], own, weights);
        colour.w = k ? colour.w : 1;
        if (k < first)
            material = colour;
        else
            sum = k == first ? colour : blend(sum, colour, group->multiplies >> k & 1);
    }
    return blend(material, sum, false);
}

vec4s properties_colour(const struct group *group, const uint32_t indices[3], vec3s weights)
{
    vec4s colour = group->layers ? blend_layers(group, indices, weights) : layer_colour(group, indices, weights);
    colour.w = 1;
    return colour;
}
