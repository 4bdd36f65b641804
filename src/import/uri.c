#include "import/uri.h"

#include <resolv.h>
#include <stdlib.h>

struct bytes uri_decode_data(const char *uri, struct arena *arena)
{
    static const char mark[] = ";base64,";
    const char *comma = strchr(uri, ','), *base64 = strstr(uri, mark);
    if (!comma)
        return (struct bytes){0};
    if (!base64 || base64 > comma) {
        char *plain = arena_strdup(arena, comma + 1);
        return (struct bytes){(const uint8_t *)plain, text_unescape(plain)};
    }
    size_t room = strlen(comma) / 4 * 3 + 4;
    uint8_t *bytes = arena_zeroed(arena, room, 1);
    int size = b64_pton(comma + 1, bytes, room);
    if (size < 0) {
        /* Browsers also take it escaped, or without its padding. */
        char *text = memory_zeroed(strlen(comma) + 2, 1);
        size_t length = text_unescape(memcpy(text, comma + 1, strlen(comma)));
        for (size_t pads = 0; size < 0 && pads <= 2; pads++) {
            memset(text + length, '=', pads);
            text[length + pads] = '\0';
            size = b64_pton(text, bytes, room);
        }
        free(text);
    }
    return size < 0 ? (struct bytes){0} : (struct bytes){bytes, (size_t)size};
}

const char *uri_file(struct importer *importer, const char *uri)
{
    char *plain = arena_strdup(&importer->scratch, uri);
    const char *path;
    /* Some exporters write a name as it is, even with a percent sign in it. */
    if (text_unescape(plain) != strlen(uri) && !import_find_file(importer, plain, &path) &&
        import_find_file(importer, uri, &path))
        return uri;
    return plain;
}
