#include "image/movie/container.h"

#include <string.h>
#include <unistd.h>

#include "base/bytes.h"
#include "image/codec.h"

enum { TS_PACKET = 188, M2TS_PACKET = 192 };

static uint64_t size_of(int fd)
{
    return (uint64_t)lseek(fd, 0, SEEK_END);
}

/* Cameras append data of their own, so only the boxes that hold the video count. */
static bool mov_is_whole(int fd)
{
    uint8_t box[16] = {0};
    for (uint64_t at = 0, end = size_of(fd), size; pread(fd, box, sizeof box, (off_t)at) >= 8; at += size) {
        size = __builtin_bswap32(bytes_u32(box));
        size = size == 1 ? __builtin_bswap64(bytes_u64(box + 8)) : size;
        if (size < 8)
            break;
        if (size > end - at)
            return memcmp(box + 4, "mdat", 4) != 0 && memcmp(box + 4, "moo", 3) != 0;
    }
    return true;
}

/* A file that was written to a pipe has no sizes. */
static bool avi_is_whole(int fd)
{
    uint8_t chunk[8];
    uint64_t at = 0;
    while (pread(fd, chunk, sizeof chunk, (off_t)at) == sizeof chunk && memcmp(chunk, "RIFF", 4) == 0 &&
           bytes_u32(chunk + 4) != UINT32_MAX)
        at += sizeof chunk + bytes_u32(chunk + 4);
    return at <= size_of(fd);
}

/* Its pages follow each other with no gap, and the last ends a stream. */
static bool ogg_is_whole(int fd)
{
    enum { FLAGS_AT = 5, END_OF_STREAM = 4, HEADER_SIZE = 27 };
    uint8_t page[HEADER_SIZE + UINT8_MAX] = {0};
    uint64_t at = 0;
    bool ended = false;
    while (pread(fd, page, sizeof page, (off_t)at) >= HEADER_SIZE && memcmp(page, "OggS", 4) == 0) {
        ended = page[FLAGS_AT] & END_OF_STREAM;
        at += HEADER_SIZE;
        for (int i = 0; i < page[HEADER_SIZE - 1]; i++)
            at += 1U + page[HEADER_SIZE + i];
    }
    return ended && at <= size_of(fd);
}

/* It ends with the size of its last tag, whose header must agree. */
static bool flv_is_whole(int fd)
{
    enum { TAG_HEADER_SIZE = 11 };
    uint8_t last[4], tag[4];
    off_t end = (off_t)size_of(fd) - 4;
    if (pread(fd, last, sizeof last, end) != sizeof last)
        return false;
    uint32_t size = __builtin_bswap32(bytes_u32(last));
    return pread(fd, tag, sizeof tag, end - size) == sizeof tag &&
           (__builtin_bswap32(bytes_u32(tag)) & 0xffffff) + TAG_HEADER_SIZE == size;
}

/* The header object, and then the data's. Each has its size after its GUID. */
static bool asf_is_whole(int fd)
{
    enum { GUID_SIZE = 16 };
    uint8_t size[8];
    uint64_t at = 0;
    for (int i = 0; i < 2; i++) {
        if (pread(fd, size, sizeof size, (off_t)at + GUID_SIZE) != sizeof size || bytes_u64(size) > size_of(fd) - at)
            return false;
        at += bytes_u64(size);
    }
    return true;
}

/* A transport stream has no length, so only a cut inside a packet shows. */
static bool mpegts_is_whole(int fd)
{
    return size_of(fd) % TS_PACKET == 0 || size_of(fd) % M2TS_PACKET == 0;
}

static bool has_any(const struct buffer *head, size_t offset, const char *words)
{
    for (; *words; words += 4)
        if (head->size >= offset + 4 && memcmp(head->data + offset, words, 4) == 0)
            return true;
    return false;
}

/* Each packet has a sync byte. */
static bool is_transport_stream(const struct buffer *head, size_t first, size_t packet_size)
{
    return codec_has_bytes(head, first, "G") && codec_has_bytes(head, first + packet_size, "G") &&
           codec_has_bytes(head, first + 2 * packet_size, "G");
}

const struct container *container_of(const struct buffer *head)
{
    static const struct container mov = {"mov", mov_is_whole}, mpeg = {"mpeg"}, mpegts = {"mpegts", mpegts_is_whole};
    static const struct {
        size_t offset;
        const char *signature;
        struct container container;
    } rows[] = {
        {0, "\x1a\x45\xdf\xa3", {"matroska"}},
        {8, "AVI LIST", {"avi", avi_is_whole}},
        {0, "OggS", {"ogg", ogg_is_whole}},
        {0, "FLV\x01", {"flv", flv_is_whole}},
        {0, "\x30\x26\xb2\x75", {"asf", asf_is_whole}},
    };
    if (codec_of(head) != &codec_stb && codec_of(head) != &codec_tga)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (codec_has_bytes(head, rows[i].offset, rows[i].signature))
            return &rows[i].container;
    if (has_any(head, 4, "ftypmoovmdatwidefreeskippnot")) /* these brands are of photos */
        return has_any(head, 8, "avifavisheicheixmif1msf1crx ") ? NULL : &mov;
    if (head->size >= 4 && memcmp(head->data, "\0\0\1\xba", 4) == 0)
        return &mpeg;
    bool is_image = codec_of(head) == &codec_tga || codec_has_bytes(head, 0, "8BPS") || codec_has_bytes(head, 0, "#?");
    return !is_image && (is_transport_stream(head, 0, TS_PACKET) || is_transport_stream(head, 4, M2TS_PACKET)) ? &mpegts
                                                                                                               : NULL;
}
