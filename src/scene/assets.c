#include "scene/assets.h"

#include <isa-l/crc64.h>
#include <stdlib.h>
#include <string.h>

#include "image/decode.h"

static void destroy_file(void *file)
{
    buffer_finish(file);
    free(file);
}

static void destroy_image(void *image)
{
    image_finish(image);
    free(image);
}

void assets_note_missing(struct assets *assets, const char *path)
{
    if (!strings_contain(&assets->paths, path))
        strings_add(&assets->paths, path);
}

const struct buffer *assets_read(struct assets *assets, const char *path, size_t limit, struct place place,
                                 struct error *err)
{
    void **slot = map_slot(&assets->files, path, strlen(path));
    if (*slot)
        return *slot;
    struct buffer *file = memory_zeroed(1, sizeof *file);
    if (!file_read(path, limit, file, err)) {
        destroy_file(file);
        assets_note_missing(assets, path);
        if (place.file && !file_exists(path))
            error_hint(err, "a path counts from the folder of the file that it is written in");
        error_relocate(err, place);
        return NULL;
    }
    strings_add(&assets->paths, path);
    assets->checksum = crc64_ecma_refl(assets->checksum + file->size, (const unsigned char *)file->data, file->size);
    return *slot = file;
}

const struct image *assets_image(struct assets *assets, const struct picture *picture, struct place place,
                                 struct error *err)
{
    if (picture->pixels.pixels)
        return &picture->pixels;
    const void *data = picture->data;
    size_t size = picture->size;
    if (!data) {
        const struct buffer *file = assets_read(assets, picture->path, IMAGE_MAX_FILE_SIZE, place, err);
        if (!file)
            return NULL;
        data = file->data;
        size = file->size;
    }
    void **slot = map_slot(&assets->images, &data, sizeof data);
    if (*slot)
        return *slot;
    struct image *image = memory_zeroed(1, sizeof *image);
    if (image_decode(picture->path, data, size, image, err))
        return *slot = image;
    free(image);
    error_relocate(err, place);
    return NULL;
}

bool assets_load_texture(struct assets *assets, const struct texture *texture, struct error *err)
{
    const struct image *first = NULL;
    for (size_t i = 0; i < texture->picture_count; i++) {
        const struct image *image = assets_image(assets, &texture->pictures[i], texture->place, err);
        if (!image)
            return false;
        first = first ? first : image;
        if (texture->cube && image->width != image->height)
            return error_at(err, texture->place, "a cube map's faces must be square, but face %zu is %dx%d", i + 1,
                            image->width, image->height);
        if (image->width != first->width || image->height != first->height)
            return error_at(err, texture->place, "image %zu is %dx%d, but the first is %dx%d; all must be one size",
                            i + 1, image->width, image->height, first->width, first->height);
        if (!image->radiance != !first->radiance)
            return error_at(err, texture->place, "either all of a texture's images are HDR, or none");
    }
    return true;
}

void assets_finish(struct assets *assets)
{
    strings_finish(&assets->paths);
    map_finish(&assets->files, destroy_file);
    map_finish(&assets->images, destroy_image);
}
