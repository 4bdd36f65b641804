/* From an <image> to a texture: a file, a part of the archive, or bytes in the text. */
#include <ctype.h>

#include "base/files/path.h"
#include "import/collada/reader.h"
#include "import/uri.h"

/* An <image>'s `made`. */
struct image_facts {
    const struct texture *texture;
};

/* What holds its <ref> or <hex> in 1.5, and its URI in 1.4. */
static const struct element *origin_of(const struct element *image)
{
    const struct element *from = element_child(image, "init_from");
    return from ? from : element_child(image, "create_2d/init_from");
}

static const char *uri_of(const struct element *image)
{
    const struct element *from = origin_of(image), *ref = element_child(from, "ref");
    return element_text(ref ? ref : from);
}

static struct bytes decode_hex(const char *text, struct arena *arena)
{
    uint8_t *bytes = arena_zeroed(arena, strlen(text) / 2 + 1, 1);
    size_t digits = 0;
    for (; *text; text++) {
        int digit = tolower((unsigned char)*text);
        if (isxdigit(digit)) {
            bytes[digits / 2] = (uint8_t)(bytes[digits / 2] << 4 | (isdigit(digit) ? digit - '0' : digit - 'a' + 10));
            digits++;
        }
    }
    return (struct bytes){bytes, digits / 2};
}

/* An archive's files often keep the paths that they had before they were packed. */
static const struct texture *from_archive(struct collada_reader *reader, const struct element *image, const char *name)
{
    struct entry *entry = package_find(&reader->package, name);
    for (const char *tail = name; !entry && (tail = strpbrk(tail, "/\\")) && collada_afford(reader, strlen(tail));)
        entry = package_find(&reader->package, path_join(reader->scratch, image->document->folder, ++tail));
    struct buffer file = {0};
    if (entry && !entry->bitmap && collada_unzip(reader, entry->name, &file)) {
        size_t size = file.size;
        struct bitmap bitmap = bitmap_from_bytes(arena_adopt(reader->arena, buffer_take(&file)), size,
                                                 arena_strdup(reader->arena, entry->name));
        entry->bitmap = ARENA_CLONE(reader->scratch, bitmap);
    }
    buffer_finish(&file);
    return entry && entry->bitmap ? import_texture(reader->importer, *entry->bitmap)
                                  : import_texture_file(reader->importer, uri_file(reader->importer, name));
}

static const struct texture *read_image(struct collada_reader *reader, const struct element *image)
{
    const struct element *hex = element_child(origin_of(image), "hex");
    const char *uri = uri_of(image), *digits = element_text(hex ? hex : element_child(image, "data"));
    struct bytes bytes = {0};
    if (*digits)
        bytes = decode_hex(digits, reader->arena);
    else if (text_starts_with(uri, "data:"))
        bytes = uri_decode_data(uri, reader->arena);
    else if (*uri && reader->package.archive)
        return from_archive(reader, image, collada_file_name(reader, image, uri));
    else if (*uri)
        return import_texture_file(reader->importer, collada_file_name(reader, image, uri));
    if (bytes.size)
        return import_texture(reader->importer, bitmap_from_bytes(bytes.data, bytes.size,
                                                                  arena_strdup(reader->arena, element_label(image))));
    collada_warn(reader, image, WARNING_MAP_LEFT_OUT, "save the image to a file, and export the model again",
                 "a texture is missing: the image `%.80s` names no file", element_label(image));
    return NULL;
}

const struct texture *collada_image(struct collada_reader *reader, struct element *image)
{
    if (!image->made) {
        struct image_facts facts = {read_image(reader, image)};
        image->made = ARENA_CLONE(reader->scratch, facts);
    }
    const struct texture *texture = ((const struct image_facts *)image->made)->texture;
    reader->importer->missing_textures += !texture;
    return texture;
}

void collada_note_images(struct collada_reader *reader)
{
    EACH_CHILD (library, reader->package.archive ? NULL : reader->root, "library_images")
        EACH_CHILD (image, library, "image")
            if (!image->made && *uri_of(image) && !text_starts_with(uri_of(image), "data:"))
                import_note_file(reader->importer, collada_file_name(reader, image, uri_of(image)));
}
