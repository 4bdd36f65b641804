#include "scene/packages/shadertoy_media.h"

#include <endian.h>
#include <string.h>

#include "base/files/path.h"

/* By its name alone, by the site's whole path, or in a folder of media. Nothing leads out of the JSON's folder. */
static const char *find(struct package *package, const char *site_path)
{
    struct arena *arena = package->arena;
    const char *name = path_name(site_path);
    const char *tried[] = {name, strstr(site_path, "..") ? name : site_path + strspn(site_path, "/"),
                           path_join(arena, "media", name)};
    for (size_t i = 0; *name && i < COUNT_OF(tried); i++) {
        const char *path = path_beside(arena, package->path, tried[i]);
        if (package_finds(package, path))
            return path;
    }
    return NULL;
}

static bool stand_in(struct package *package, const struct media *media, const char *missing, struct entry *out)
{
    const char *reason = text_format(package->arena, "reads as black, since there is no file %s",
                                     path_beside(package->arena, package->path, path_name(missing)));
    *out = package_stand_in(package, media->channel, media->place, STAND_IN_BLACK, reason);
    return true;
}

bool shadertoy_read_image(struct package *package, const struct media *media, struct entry *out)
{
    struct bitmap bitmap = {.path = find(package, media->path)};
    if (!bitmap.path)
        return stand_in(package, media, media->path, out);
    const struct image *image =
        media->red_only ? assets_image(package->assets, &bitmap, media->place, package->err) : NULL;
    if (image && image->format == IMAGE_8_BIT) {
        struct image red = *image;
        red.pixels = arena_copy(package->arena, image->pixels, image_area(image), 4);
        for (size_t i = 0; i < image_area(image); i++)
            memcpy(red.pixels + i * 4 + 1, (uint8_t[]){0, 0, 255}, 3);
        bitmap = bitmap_from_pixels(red);
    }
    *out = package_bitmap_input(package, media->channel, media->place, &bitmap, 1);
    return image || !media->red_only;
}

/* The faces after the first have _1 to _5 before the extension. */
bool shadertoy_read_cube(struct package *package, const struct media *media, struct entry *out)
{
    struct bitmap faces[CUBE_FACES] = {0};
    for (int i = 0; i < CUBE_FACES; i++) {
        const char *name =
            i ? text_format(package->arena, "%s_%d%s", path_without_extension(package->arena, media->path), i,
                            path_extension(media->path))
              : media->path;
        faces[i].path = find(package, name);
        if (!faces[i].path)
            return stand_in(package, media, name, out);
    }
    *out = package_bitmap_input(package, media->channel, media->place, faces, CUBE_FACES);
    ((struct texture *)out->texture)->cube = true;
    return true;
}

static struct bitmap read_layer(struct package *package, struct size size, size_t channels, const uint8_t *bytes)
{
    struct image image = {.width = size.width, .height = size.height};
    image.pixels = arena_zeroed(package->arena, image_area(&image), 4);
    for (size_t i = 0; i < image_area(&image); i++) {
        image.pixels[i * 4 + 3] = UINT8_MAX;
        memcpy(image.pixels + i * 4, bytes + i * channels, channels);
    }
    return bitmap_from_pixels(image);
}

/* BIN and a zero; three sides of 32 bits; the channels and a layout, of 8; a format, of 16; then the voxels. */
bool shadertoy_read_volume(struct package *package, const struct media *media, struct entry *out)
{
    enum { HEADER = 20, LONGEST_SIDE = 256 };
    const char *path = find(package, media->path);
    if (!path)
        return stand_in(package, media, media->path, out);
    const struct buffer *file =
        inputs_read(&package->assets->inputs, path, PACKAGE_MAX_FILE_SIZE, media->place, package->err);
    if (!file)
        return false;
    const uint8_t *bytes = (const uint8_t *)file->data;
    size_t sides[3] = {0}, channels = file->size >= HEADER && !bytes[18] ? bytes[16] : 0, size = channels;
    for (size_t i = 0; channels && i < COUNT_OF(sides); i++) {
        uint32_t side;
        memcpy(&side, bytes + 4 + 4 * i, sizeof side);
        sides[i] = le32toh(side);
        size *= sides[i] <= LONGEST_SIDE ? sides[i] : 0;
    }
    if (!size || channels > 4 || size > file->size - HEADER || memcmp(bytes, "BIN", 3) != 0) {
        error_at(package->err, IN_FILE(path), "this is not a volume of bytes, with sides of up to %d", LONGEST_SIDE);
        return error_hint(package->err, "save the site's file again, or remove this one");
    }
    struct bitmap layers[LONGEST_SIDE];
    for (size_t z = 0; z < sides[2]; z++)
        layers[z] = read_layer(package, (struct size){(int)sides[0], (int)sides[1]}, channels,
                               bytes + HEADER + z * (size / sides[2]));
    *out = package_bitmap_input(package, media->channel, media->place, layers, sides[2]);
    return true;
}
