#include "app/files/video/video.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/files/output.h"
#include "app/files/video/probe.h"

/* Damage ends the run, where it would be concealed. One thread finds it at the same frame each time, and the exact
 * arithmetic is the same on every CPU. */
#define DECODING "ffmpeg -nostdin -xerror -err_detect crccheck+explode -threads 1 -flags +bitexact -copyts"

/* Prints each frame's timestamp to the side pipe, before its pixels are written. */
#define STAMP "metadata=delete,metadata=add:key=k:value=1,metadata=print:direct=1:file='pipe\\:3',settb=1,setpts=N"
#define CONVERT "scale=%d:%d:in_color_matrix=%s:flags=bicubic+accurate_rnd+full_chroma_int+bitexact,format=rgba"

/* One run of ffmpeg. */
struct decoder {
    struct ffmpeg ffmpeg;
    size_t read;       /* frames */
    int64_t held;      /* the timestamp of the one in the reader's image */
    int64_t next;      /* and of the one whose pixels come next, */
    bool has_next;     /* if that has been read */
    bool ended_well;   /* once it has ended */
    struct buffer log; /* likewise */
};

static void stop(struct decoder *decoder)
{
    ffmpeg_finish(&decoder->ffmpeg);
    buffer_finish(&decoder->log);
    *decoder = (struct decoder){0};
}

static size_t key_before(const struct video *video, size_t frame)
{
    while (frame && !video->frames[frame].key)
        frame--;
    return frame;
}

/* For a frame after the first, it seeks, and gives that frame's key frame and then those from the frame on. */
static bool start(const struct movie *movie, struct decoder *decoder, size_t frame, struct error *err)
{
    const struct video *video = movie->source;
    size_t key = key_before(video, frame);
    struct buffer before = {0}, after = {0};
    /* FFmpeg's own decoders for these leave alpha out. */
    buffer_printf(&before, DECODING "%s",
                  video->vp9_alpha   ? " -c:v libvpx-vp9"
                  : video->vp8_alpha ? " -c:v libvpx"
                                     : "");
    if (key)
        buffer_printf(&before, " -seek_timestamp 1 -noaccurate_seek -ss %.0fus",
                      ceil((double)video->frames[key].pts * video->tick * 1e6));
    buffer_puts(&after, "-map 0:V:0 -filter_threads 1 -vf ");
    if (frame)
        buffer_printf(&after, "select='eq(pts,%" PRId64 ")+gte(pts,%" PRId64 ")',", video->frames[key].pts,
                      video->frames[frame].pts);
    buffer_printf(&after, STAMP "," CONVERT " -fps_mode passthrough -threads 1 -flush_packets 1 -f rawvideo pipe:1",
                  movie->size.width, movie->size.height, video->matrix);
    stop(decoder);
    bool ok = ffmpeg_start(&decoder->ffmpeg, &video->file, before.data, after.data, err);
    buffer_finish(&before);
    buffer_finish(&after);
    return ok;
}

/* False at the end. */
static bool peek(const struct video *video, struct decoder *decoder)
{
    for (char line[256]; !decoder->has_next && decoder->ffmpeg.pid;) {
        if (!fgets(line, sizeof line, decoder->ffmpeg.side)) {
            decoder->ended_well = ffmpeg_wait(&decoder->ffmpeg, &decoder->log);
        } else if (strstr(line, " pts:")) {
            char *end, *stamp = strstr(line, " pts:") + strlen(" pts:");
            decoder->next = video->counted ? (int64_t)decoder->read : strtoll(stamp, &end, 10);
            if (!video->counted && end == stamp) /* the last frames of some streams have none */
                decoder->next = decoder->held + 1;
            decoder->has_next = true;
        }
    }
    return decoder->has_next;
}

/* Reads on to the frame that shows at a timestamp. Not every packet gives a frame, and the one before then stays. */
static bool read_to(const struct video *video, struct decoder *decoder, int64_t wanted, struct image *image)
{
    while (!decoder->read || decoder->held < wanted) {
        if (!peek(video, decoder))
            return decoder->read && decoder->ended_well && !decoder->log.size;
        if (decoder->read && decoder->next > wanted)
            break;
        if (fread(image->pixels, image_bytes(image), 1, decoder->ffmpeg.output) != 1) {
            ffmpeg_wait(&decoder->ffmpeg, &decoder->log);
            return false;
        }
        decoder->held = decoder->next;
        decoder->has_next = false;
        decoder->read++;
    }
    return true;
}

/* Whether a run that has sought gives exactly the key frame, and then the frame. Some streams cannot be entered there.
 */
static bool lands(const struct video *video, struct decoder *decoder, size_t frame, struct image *image)
{
    int64_t key = video->frames[key_before(video, frame)].pts, wanted = video->frames[frame].pts;
    return read_to(video, decoder, key, image) && decoder->held == key && read_to(video, decoder, wanted, image) &&
           decoder->held == wanted;
}

/* Starting ffmpeg takes as long as converting about so many pixels. */
static bool is_far(const struct movie *movie, const struct movie_reader *reader, size_t frame)
{
    enum { MANY_PIXELS = 20000000, PIXELS_FOR_A_FRAME = 20000 };
    const struct video *video = movie->source;
    size_t skipped = !reader->state ? frame : key_before(video, frame);
    skipped = skipped > reader->done ? skipped - reader->done : 0;
    return !video->counted && skipped * (image_area(&reader->image) + PIXELS_FOR_A_FRAME) > MANY_PIXELS;
}

static bool advance(struct movie *movie, struct movie_reader *reader, size_t frame, struct error *err)
{
    const struct video *video = movie->source;
    if (!image_resize(&reader->image, movie->size.width, movie->size.height, err))
        return false;
    bool seeks = is_far(movie, reader, frame), is_new = !reader->state;
    struct decoder *decoder = reader->state = is_new ? memory_zeroed(1, sizeof *decoder) : reader->state;
    if (seeks && !start(movie, decoder, frame, err))
        return false;
    if (seeks && lands(video, decoder, frame, &reader->image))
        return true;
    if ((seeks || is_new) && !start(movie, decoder, 0, err))
        return false;
    if (read_to(video, decoder, video->counted ? (int64_t)frame : video->frames[frame].pts, &reader->image))
        return true;
    struct arena arena = {0};
    ffmpeg_refuse(&video->file, text_format(&arena, "ffmpeg cannot decode it as far as frame %zu", frame),
                  &decoder->log, err);
    arena_finish(&arena);
    return false;
}

static void free_state(void *decoder)
{
    stop(decoder);
    free(decoder);
}

static void free_source(void *video)
{
    close(((struct video *)video)->file.fd);
}

bool video_open(struct movie *movie, const struct container *container, const struct buffer *bytes, struct error *err)
{
    static const struct movie_kind kind = {advance, free_state, free_source};
    struct video *video = movie->source = arena_zeroed(&movie->arena, 1, sizeof *video);
    int fd = bytes ? memfd_create("glshot-video", MFD_CLOEXEC) : open(movie->path, O_RDONLY | O_CLOEXEC);
    video->file = (struct video_file){fd, movie->path, container};
    movie->kind = &kind;
    if (fd < 0 || (bytes && !output_write_fd(fd, bytes->data, bytes->size)))
        return file_unreadable(movie->path, errno, err);
    if (container->is_whole && !container->is_whole(fd))
        return ffmpeg_refuse(&video->file, "it is cut short", &(struct buffer){0}, err);
    return probe_video(video, movie, err);
}
