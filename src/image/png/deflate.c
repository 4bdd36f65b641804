#include "image/png/deflate.h"

#include <stdlib.h>

void deflate_begin(struct isal_zstream *stream, bool zlib, struct arena *arena)
{
    isal_deflate_init(stream);
    stream->gzip_flag = zlib ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream->level = 1;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->level_buf = arena_zeroed(arena, stream->level_buf_size, 1);
}

static void consume(struct isal_zstream *stream, uint8_t *data, size_t size, enum deflate_end end, struct buffer *out)
{
    enum { ROOM = 256 * 1024 };
    stream->next_in = data;
    stream->avail_in = (uint32_t)size;
    stream->flush = end == DEFLATE_FLUSH ? SYNC_FLUSH : NO_FLUSH;
    stream->end_of_stream = end == DEFLATE_FINISH;
    do {
        stream->next_out = buffer_extend(out, stream->avail_out = ROOM);
        if (isal_deflate(stream) != COMP_OK)
            abort();
        buffer_truncate(out, out->size - stream->avail_out);
    } while (stream->internal_state.state != ZSTATE_END && (stream->avail_out == 0 || stream->avail_in > 0));
}

/* If its main loop gets a stream's first byte, ISA-L 2.30 to 2.32 for x86-64 hashes the stream's address in place of
 * the data, which changes about one file in a thousand from run to run. A few bytes that are flushed alone take another
 * path. */
void deflate_append(struct isal_zstream *stream, uint8_t *data, size_t size, enum deflate_end end, struct buffer *out)
{
    enum { HEAD_BYTES = 8 };
    size_t head = stream->total_in == 0 && size > HEAD_BYTES ? HEAD_BYTES : 0;
    if (head)
        consume(stream, data, head, DEFLATE_FLUSH, out);
    consume(stream, data + head, size - head, end, out);
}
