#include "scene/glslviewer/environment.h"

#include <math.h>

#include "image/cubemap.h"

enum { HARMONICS = 9, SAMPLES_ACROSS = 64 };

/* The real basis with the Condon-Shortley phase, each band times its share of the cosine lobe (Ramamoorthi and
 * Hanrahan, An Efficient Representation for Irradiance Environment Maps). */
static void add_sample(double sums[HARMONICS][3], vec3s unit, const float colour[4], double weight)
{
    const double x = unit.x, y = unit.y, z = unit.z, first = sqrt(3) * 2 / 3, second = sqrt(15) / 4;
    const double basis[HARMONICS] = {1,
                                     -first * y,
                                     first * z,
                                     -first * x,
                                     second * x * y,
                                     -second * y * z,
                                     second * (3 * z * z - 1) / sqrt(12),
                                     -second * x * z,
                                     second * (x * x - y * y) / 2};
    for (int i = 0; i < HARMONICS; i++)
        for (int c = 0; c < 3; c++)
            sums[i][c] += isfinite(colour[c]) ? colour[c] * basis[i] * weight / sqrt(4 * M_PI) : 0;
}

/* Shaders are tuned to glslViewer's weights, which are not solid angles: each is 32 times the cube of the texel's
 * distance, over the number of samples. An even light comes out about 5.6 times as bright. */
static void project(const struct image faces[CUBE_FACES], double sums[HARMONICS][3])
{
    const int side = faces->width, cells = SAMPLES_ACROSS;
    for (int face = 0; face < CUBE_FACES; face++) {
        for (int i = 0; i < cells * cells; i++) {
            int x = i % cells, y = i / cells;
            vec3s direction;
            float colour[4];
            cubemap_direction(face, cells, x, y, direction.raw);
            image_get(&faces[face], (2 * x + 1) * side / (2 * cells), (2 * y + 1) * side / (2 * cells), colour);
            add_sample(sums, vec3_unit(direction), colour,
                       32 * pow(glms_vec3_norm(direction), 3) / (CUBE_FACES * cells * cells));
        }
    }
}

static bool find_harmonics(struct assets *assets, const struct texture *texture, double sums[HARMONICS][3],
                           struct error *err)
{
    struct arena arena = {0};
    struct image images[CUBE_FACES] = {0}, faces[CUBE_FACES];
    bool ok = true;
    for (size_t i = 0; ok && i < texture->bitmap_count; i++)
        ok = assets_levels(assets, &texture->bitmaps[i], texture->place,
                           (struct image_levels){images + i, 1, CUBE_FACES}, &arena, err);
    bool cube = assets_texture_stack(assets, texture).cube;
    if (ok && !cube)
        cubemap_from_image(images, faces, &arena);
    if (ok)
        project(cube ? images : faces, sums);
    arena_finish(&arena);
    return ok;
}

static bool declares_harmonics(const struct viewer_shader *shader)
{
    for (size_t i = 0; i < shader->whole.declaration_count; i++) {
        const struct declaration *each = &shader->whole.declarations[i];
        if (token_is(each->name, "u_SH") && token_is(each->type, "vec3") && each->array)
            return true;
    }
    return false;
}

bool viewer_add_environment(struct viewer_builder *builder, struct error *err)
{
    const struct entry *named = entries_find(&builder->first->view.textures, "u_cubeMap");
    const struct texture *given = named ? named->texture : builder->setup->view->environment.texture;
    if (!given || given->pass)
        return true;
    struct texture *texture = texture_heeding(builder->arena, given, PHOTO_ALL);
    texture->sampling = (struct sampling){.mipmaps = true};
    if (viewer_shader_declares(builder->shader, "u_cubeMap")) {
        viewer_put(builder, &builder->inputs, viewer_input(builder, "u_cubeMap", *texture));
        viewer_offer_macro(builder, "SCENE_CUBEMAP", "u_cubeMap");
    }
    if (!declares_harmonics(builder->shader))
        return true;
    struct assets *assets = &builder->setup->scene->assets;
    if (!assets_check_texture(assets, texture, err))
        return false;
    struct stack stack = assets_texture_stack(assets, texture);
    if (stack.count != (stack.cube ? CUBE_FACES : 1))
        return true; /* it is refused as an environment or as a cube map */
    double(*sums)[3] = arena_zeroed(builder->arena, HARMONICS, sizeof *sums);
    viewer_put(builder, &builder->uniforms,
               (struct entry){"u_SH", texture->place, .numbers = {*sums, (size_t)HARMONICS * 3}});
    viewer_offer_macro(builder, "SCENE_SH_ARRAY", "u_SH");
    return find_harmonics(assets, texture, sums, err);
}
