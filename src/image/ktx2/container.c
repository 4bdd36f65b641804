#include "image/ktx2/container.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "image/codec.h"

#define IDENTIFIER "\xabKTX 20\xbb\r\n\x1a\n"

struct header {
    char identifier[12];
    uint32_t vk_format, type_size, width, height, depth, layer_count, face_count, level_count, scheme;
    uint32_t dfd_offset, dfd_length, kvd_offset, kvd_length;
    uint64_t sgd_offset, sgd_length;
};

struct level_entry {
    uint64_t offset, length, uncompressed_length;
};

void ktx2_fill_damage(const struct ktx2 *ktx, const void *at, const char *reason, struct error *err)
{
    char text[256];
    snprintf(text, sizeof text, "%s, at byte %td", reason, (const char *)at - ktx->file->data);
    codec_damaged("KTX2", text, err);
}

static struct ktx2_bytes whole_of(const struct ktx2 *ktx)
{
    return (struct ktx2_bytes){(const uint8_t *)ktx->file->data, ktx->file->size};
}

static bool cut_short(const struct ktx2 *ktx, struct error *err)
{
    return ktx2_damaged(ktx, ktx->file->data + ktx->file->size, "the file ends too soon", err);
}

size_t ktx2_level_size(const struct ktx2 *ktx, int level)
{
    return ktx2_image_size(&ktx->format, stack_size_at(&ktx->stack, level)) *
           (size_t)stack_count_at(&ktx->stack, level);
}

static int64_t at_least_one(uint32_t count)
{
    return count ? count : 1;
}

static bool read_sizes(struct ktx2 *ktx, const struct header *header, struct error *err)
{
    if (header->face_count != 1 && header->face_count != 6)
        return ktx2_damaged(ktx, ktx->file->data + offsetof(struct header, face_count), "it has neither 1 face nor 6",
                            err);
    if (header->depth > 1 && header->layer_count > 1) {
        error_at(err, NOWHERE, "this KTX2 image is an array of volumes, which no sampler takes");
        return error_hint(err, "save each volume as a file of its own");
    }
    ktx->stack.cube = header->face_count == 6;
    ktx->stack.volume = header->depth > 1;
    return stack_set_sizes(&ktx->stack, header->width, at_least_one(header->height),
                           at_least_one(header->depth) * at_least_one(header->layer_count) * header->face_count,
                           at_least_one(header->level_count), err);
}

static bool read_levels(struct ktx2 *ktx, struct error *err)
{
    enum { MOST_PADDING = 15 }; /* which some writers count; more means that the rows are not where they should be */
    for (int level = 0; level < ktx->stack.levels; level++) {
        struct level_entry entry;
        struct ktx2_bytes listed;
        if (!ktx2_part(whole_of(ktx), sizeof(struct header) + (size_t)level * sizeof entry, sizeof entry, &listed))
            return cut_short(ktx, err);
        memcpy(&entry, listed.data, sizeof entry);
        if (!ktx2_part(whole_of(ktx), entry.offset, entry.length, &ktx->levels[level]))
            return cut_short(ktx, err);
        if (ktx->scheme == KTX2_BASIS_LZ)
            continue;
        size_t size = ktx2_level_size(ktx, level);
        if (ktx->scheme == KTX2_PLAIN ? entry.length < size || entry.length > size + MOST_PADDING
                                      : entry.uncompressed_length != size)
            return ktx2_damaged(ktx, listed.data, "a level's length does not suit its size and format", err);
    }
    return true;
}

bool ktx2_open(const struct buffer *file, struct ktx2 *ktx, struct error *err)
{
    *ktx = (struct ktx2){file};
    if (codec_has_bytes(file, 1, "KTX 11")) {
        error_at(err, NOWHERE, "this is a KTX 1 image, and glshot reads only KTX2");
        return error_hint(err, "convert it with KTX-Software's ktx2ktx2");
    }
    struct header header;
    if (file->size < sizeof header)
        return cut_short(ktx, err);
    if (!codec_has_bytes(file, 0, IDENTIFIER))
        return ktx2_damaged(ktx, file->data, "its identifier is wrong, as after a transfer as text", err);
    memcpy(&header, file->data, sizeof header);
    struct ktx2_bytes descriptor, keys;
    if (!ktx2_part(whole_of(ktx), header.dfd_offset, header.dfd_length, &descriptor) ||
        !ktx2_part(whole_of(ktx), header.kvd_offset, header.kvd_length, &keys) ||
        !ktx2_part(whole_of(ktx), header.sgd_offset, header.sgd_length, &ktx->global_data))
        return cut_short(ktx, err);
    struct ktx2_description description;
    if (!ktx2_describe(descriptor.data, descriptor.size, keys.data, keys.size, &description))
        return ktx2_damaged(ktx, descriptor.data, "its data format descriptor is too short", err);
    if (!ktx2_find_format(header.vk_format, &description, &ktx->format, err))
        return false;
    if (header.scheme > KTX2_ZLIB) {
        error_at(err, NOWHERE, "this KTX2 image has supercompression scheme %u, which glshot does not read",
                 header.scheme);
        return error_hint(err, "save it with zstd, zlib, BasisLZ or none");
    }
    ktx->scheme = header.scheme;
    if ((ktx->scheme == KTX2_BASIS_LZ) != (ktx->format.kind == KTX2_ETC1S))
        return ktx2_damaged(ktx, descriptor.data, "it has only one of ETC1S and BasisLZ", err);
    if (!read_sizes(ktx, &header, err) || !read_levels(ktx, err))
        return false;
    ktx->meaning = ktx2_interpret(&description, &ktx->format, &ktx->stack);
    return true;
}
