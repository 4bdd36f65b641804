#include "render/cache/texture_images.h"

#include "image/cubemap.h"

/* Whether a sampler of this shape has the levels that such a file does. */
static bool levels_suit(const struct stack *stack, enum gpu_shape shape)
{
    return shape != GPU_RECTANGLE && (shape != GPU_CUBE || stack->count == CUBE_FACES) &&
           (stack->count == 1 || stack->volume == (shape == GPU_3D));
}

bool texture_images_gather(struct assets *assets, const struct texture *texture, bool own_levels,
                           struct gpu_texture_desc *desc, struct arena *arena, struct error *err)
{
    struct stack stack = assets_texture_stack(assets, texture);
    desc->levels = own_levels && levels_suit(&stack, desc->shape) ? stack.levels : 1;
    desc->count = (size_t)stack.count;
    struct image *images = arena_zeroed(arena, (size_t)desc->levels * desc->count, sizeof *images);
    desc->images = images;
    for (size_t i = 0; i < texture->bitmap_count; i++)
        if (!assets_levels(assets, &texture->bitmaps[i], texture->place,
                           (struct image_levels){images + i, desc->levels, desc->count}, arena, err))
            return false;
    if (desc->shape == GPU_CUBE && desc->count == 1) {
        struct image *faces = arena_zeroed(arena, CUBE_FACES, sizeof *faces);
        cubemap_from_image(images, faces, arena);
        desc->images = faces;
        desc->count = CUBE_FACES;
    }
    return true;
}

bool texture_images_check_environment(struct assets *assets, const struct texture *texture, struct error *err)
{
    if (!assets_check_texture(assets, texture, err))
        return false;
    struct stack stack = assets_texture_stack(assets, texture);
    return stack.cube || stack.count == 1 ||
           error_at(err, texture->place, "an environment is one image or one cube map, but %s has %d layers",
                    texture->bitmaps->path, stack.count);
}

bool texture_images_panorama(struct assets *assets, const struct texture *texture, struct panorama *out,
                             struct arena *arena, struct error *err)
{
    struct gpu_texture_desc given = {GPU_ARRAY};
    if (!texture_images_check_environment(assets, texture, err) ||
        !texture_images_gather(assets, texture, false, &given, arena, err))
        return false;
    *out = panorama_from_images(given.images, given.count, arena);
    return true;
}
