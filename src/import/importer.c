#include "import/importer.h"

#include "image/colour.h"

bool importer_out_of_memory(struct importer *importer)
{
    error_fill(importer->err, ERROR_MACHINE, IN_FILE(importer->path), ERROR_OUT_OF_MEMORY " while loading it");
    return error_hint(importer->err, "allow more memory; but a damaged file may ask for any amount");
}

double import_roughness(double shininess)
{
    return fmin(pow(2 / (shininess + 2), 0.25), 0.7);
}

void import_scale_colours(vec4s *colours, size_t count, bool whole)
{
    float most = 0, most_alpha = 0, brightest = 0;
    for (size_t i = 0; i < count; i++) {
        most = fmaxf(most, glms_vec3_max(glms_vec3(colours[i])));
        most_alpha = fmaxf(most_alpha, colours[i].w);
        brightest = fmaxf(brightest, colours[i].x + colours[i].y + colours[i].z);
    }
    float full = whole && most > 255 ? 65535.0F : whole || brightest > 6 ? 255.0F : 1.0F;
    float full_alpha = most_alpha > 255 ? 65535.0F : most_alpha > 1 ? 255.0F : 1.0F;
    for (size_t i = 0; i < count; i++) {
        colours[i] = glms_vec4_div(colours[i], (vec4s){{full, full, full, full_alpha}});
        /* Scanners write an alpha of 0 to mean none. */
        colours[i].w = most_alpha > 0 ? colours[i].w : 1;
    }
}

vec4s import_plain_colour(void)
{
    vec4s plain = glms_vec4_one();
    for (int c = 0; c < 3; c++)
        plain.raw[c] = colour_from_linear(material_default(false).color[c]);
    return plain;
}

bool importer_decode_text(struct importer *importer)
{
    return textfile_decode(&importer->file, importer->path, importer->err);
}

struct texture *import_texture(struct importer *importer, struct bitmap bitmap)
{
    struct error err;
    const struct bitmap_facts *facts = assets_header(importer->assets, &bitmap, &err);
    if (facts && facts->stack.count > 1) {
        error_fill(&err, ERROR_INPUT, NOWHERE, "it holds %d faces or layers, and a map is one image",
                   facts->stack.count);
        error_fill_hint(&err, "save the map as a 2D texture");
    }
    if (!facts || facts->stack.count > 1) {
        importer->missing_textures++;
        importer_warn(importer, WARNING_TEXTURE_MISSING, *err.hint ? err.hint : NULL, "a texture is left out: %s: %s",
                      bitmap.path, err.message);
        return NULL;
    }
    if (facts->plays)
        importer_warn(importer, WARNING_APPROXIMATED, "to play it, name it in the `material` of a scene's object",
                      "a model's map is a still, so only the first frame of %s shows", bitmap.path);
    return texture_from_bitmap(importer->arena, bitmap, IN_FILE(importer->path));
}

struct texture *import_texture_file(struct importer *importer, const char *name)
{
    const char *path;
    if (import_find_file(importer, name, &path))
        return import_texture(importer, (struct bitmap){.path = path});
    importer->missing_textures++;
    importer_warn(importer, WARNING_TEXTURE_MISSING, "put the image there, or beside the model",
                  "a texture is missing: looked for %s", path);
    return NULL;
}

/* Some exporters confuse opacity with transparency. Their files have 0 for most materials, or for one with a map, and 1
 * only beside an opacity map or for lines. */
static bool zero_means_clear(const struct model *model, struct arena *scratch)
{
    bool *counted = arena_zeroed(scratch, model->material_count, sizeof *counted);
    size_t clear = 0, opaque = 0;
    for (const struct part *part = model->parts; part < model->parts + model->part_count; part++) {
        const struct material *material = part->surface->material;
        if (!material || material->stand_in || counted[material - model->materials] ||
            (material->color[3] > 0 && !mesh_has_surface(&part->surface->mesh)))
            continue;
        counted[material - model->materials] = true;
        for (size_t i = 0; material->color[3] == 0 && i < MAP_COUNT; i++)
            if (material->maps[i].texture)
                return false;
        clear += material->color[3] == 0;
        opaque += material->color[3] == 1 && !material->maps[MAP_OPACITY].texture;
    }
    return clear <= opaque;
}

void import_settle_opacity(struct importer *importer)
{
    if (!importer->unsettled)
        return;
    bool clear = zero_means_clear(importer->model, &importer->scratch);
    for (size_t i = 0; i < importer->model->material_count; i++) {
        struct material *material = &importer->unsettled[i];
        if (!material->name || material->color[3] > 0)
            continue;
        if (clear && material->transmission == 0)
            material->alpha = ALPHA_BLEND;
        else
            material->color[3] = 1;
    }
}

/* Whether most of what a map leaves is translucent, where a cut-out has that only along its edges. */
static bool is_mostly_translucent(struct importer *importer, const struct texture *texture, bool by_brightness)
{
    enum { ROWS = 61 };
    struct error told_when_drawn;
    const struct image *image = assets_image(importer->assets, texture->bitmaps, NOWHERE, &told_when_drawn);
    size_t translucent = 0, solid = 0;
    for (int y = 0; image && y < image->height; y += 1 + image->height / ROWS) {
        for (int x = 0; x < image->width; x++) {
            vec4s texel;
            image_get(image, x, y, texel.raw);
            float alpha = texel.w * (by_brightness ? glms_vec3_max(glms_vec3(texel)) : 1);
            translucent += alpha > 0.1F && alpha <= 0.9F;
            solid += alpha > 0.9F;
        }
    }
    return translucent > solid;
}

enum alpha_mode import_alpha_mode(struct importer *importer, const struct material *material)
{
    const struct texture *colour = material->maps[MAP_COLOR].texture, *opacity = material->maps[MAP_OPACITY].texture;
    struct error told_when_drawn;
    if (material->color[3] > 0 && material->color[3] < 1)
        return ALPHA_BLEND;
    const struct bitmap_facts *facts =
        colour ? assets_facts(importer->assets, colour->bitmaps, NOWHERE, &told_when_drawn) : NULL;
    bool has_alpha = facts && !facts->shape.opaque;
    if ((has_alpha && is_mostly_translucent(importer, colour, false)) ||
        (opacity && is_mostly_translucent(importer, opacity, true)))
        return ALPHA_BLEND;
    return has_alpha || opacity ? ALPHA_MASK : ALPHA_OPAQUE;
}
