#include "app/files/video/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_TIME INT64_MIN
#define ENTRIES                                                                                          \
    "packet=pts,dts,duration,size,flags:stream=codec_name,width,height,sample_aspect_ratio,color_space," \
    "color_transfer,r_frame_rate,time_base:stream_tags=alpha_mode:stream_side_data=rotation"

struct packet {
    int64_t pts, dts, duration, size;
    bool key, discarded; /* by an edit list */
};

struct listing {
    struct packet *packets, next;
    size_t count;
    struct map values; /* of the stream's entries */
    struct arena arena;
};

static int64_t read_time(const char *text)
{
    char *end;
    int64_t time = strtoll(text, &end, 10);
    return end == text || time < INT64_MIN / 4 || time > INT64_MAX / 4 ? NO_TIME : time;
}

/* A packet's flags come last. An empty one repeats the frame before. */
static void read_entry(struct listing *listing, const char *key, const char *value)
{
    struct packet *packet = &listing->next;
    int64_t *time = text_equal(key, "pts")        ? &packet->pts
                    : text_equal(key, "dts")      ? &packet->dts
                    : text_equal(key, "duration") ? &packet->duration
                    : text_equal(key, "size")     ? &packet->size
                                                  : NULL;
    if (time) {
        *time = read_time(value);
    } else if (text_equal(key, "flags")) {
        packet->key = strchr(value, 'K');
        packet->discarded = strchr(value, 'D');
        if (packet->size > 0)
            *ARRAY_PUSH(listing->packets, listing->count) = *packet;
    } else {
        *map_slot(&listing->values, key, strlen(key)) = arena_strdup(&listing->arena, value);
    }
}

static const char *value_of(const struct listing *listing, const char *key)
{
    const char *value = map_get(&listing->values, key, strlen(key));
    return value ? value : "";
}

/* A number, or a ratio of two. 0 if it is unknown. */
static double number_of(const struct listing *listing, const char *key)
{
    char *end;
    double number = strtod(value_of(listing, key), &end);
    number /= *end == '/' || *end == ':' ? strtod(end + 1, NULL) : 1;
    return isfinite(number) ? number : 0;
}

/* A demuxer that has lost its way says so, and goes on from where it can. Decoders' words on the first packets, and any
 * on chapters, are no sign of that. */
static bool demuxer_complains(const struct video *video, const struct buffer *log)
{
    struct arena arena = {0};
    const char *name = video->file.container->demuxer;
    const char *alone = text_format(&arena, "[%s @", name), *listed = text_format(&arena, "[%s,", name);
    bool complains = false;
    for (char *rest = arena_strdup(&arena, buffer_text(log)), *line; (line = strsep(&rest, "\n"));)
        complains |= (strstr(line, alone) || strstr(line, listed)) && !strcasestr(line, "chapter");
    arena_finish(&arena);
    return complains;
}

static bool list_packets(const struct video *video, struct movie *movie, struct listing *listing, struct error *err)
{
    struct ffmpeg ffprobe;
    if (!ffmpeg_start(&ffprobe, &video->file, "ffprobe",
                      "-select_streams V:0 -of default=noprint_wrappers=1:nokey=0 -show_entries " ENTRIES, err))
        return false;
    for (char line[256]; listing->count <= MOVIE_MAX_FRAMES && fgets(line, sizeof line, ffprobe.output);) {
        char *value = line, *key = strsep(&value, "=");
        if (value)
            read_entry(listing, key, strsep(&value, "\n"));
    }
    movie->count = listing->count;
    struct buffer log = {0};
    bool ok = movie_check_count(movie, err) && ((ffmpeg_wait(&ffprobe, &log) && !demuxer_complains(video, &log)) ||
                                                ffmpeg_refuse(&video->file, "it is damaged or cut short", &log, err));
    ffmpeg_finish(&ffprobe);
    buffer_finish(&log);
    return ok;
}

static int earlier_first(const void *a, const void *b)
{
    int64_t first = ((const struct packet *)a)->pts, second = ((const struct packet *)b)->pts;
    return (first > second) - (first < second);
}

/* Leaves the packets that are shown, in that order, each with a `pts`. A clock that is missing or starts again gives
 * way to the stream's rate. */
static void order_packets(struct video *video, struct listing *listing, double rate)
{
    struct packet *packets = listing->packets;
    /* MPEG streams can be joined end to end. In Matroska, the time of decoding is only FFmpeg's guess. */
    bool may_be_joined = text_starts_with(video->file.container->demuxer, "mpeg"), has_clock = true;
    size_t first = 0, count = 0;
    while (first < listing->count && !packets[first].key)
        first++;
    first = first < listing->count ? first : 0;
    for (size_t i = first; i < listing->count; i++) {
        bool goes_back = i > first && packets[i].dts != NO_TIME && packets[i].dts < packets[i - 1].dts;
        has_clock &= packets[i].dts != NO_TIME && !goes_back;
        video->counted |= packets[i].pts == NO_TIME || (goes_back && may_be_joined);
    }
    /* What comes before the first key frame, in either order, cannot be decoded. */
    int64_t start = packets[first].pts;
    for (size_t i = first; i < listing->count; i++) {
        struct packet packet = packets[i];
        if (packet.discarded || (!video->counted && packet.pts < start))
            continue;
        if (video->counted)
            packet.pts = has_clock ? packet.dts : (int64_t)count;
        packet.duration = video->counted && !has_clock ? 1 : packet.duration;
        packets[count++] = packet;
    }
    video->tick = video->counted && !has_clock ? 1 / rate : video->tick;
    listing->count = count;
    qsort(packets, count, sizeof *packets, earlier_first);
}

static void set_times(struct video *video, struct movie *movie, const struct listing *listing, double rate)
{
    const struct packet *packets = listing->packets;
    size_t count = movie->count = listing->count;
    video->frames = arena_zeroed(&movie->arena, count, sizeof *video->frames);
    movie->starts = arena_zeroed(&movie->arena, count + 1, sizeof *movie->starts);
    for (size_t i = 0; i < count; i++) {
        video->frames[i] = (struct video_frame){packets[i].pts, packets[i].key && !video->counted};
        movie->starts[i] = (double)(packets[i].pts - packets->pts) * video->tick;
    }
    /* A packet's duration is not always that of its frame, but at a constant rate the others tell. */
    const struct packet *last = &packets[count - 1];
    double usual = count > 1 ? movie->starts[count - 1] / (double)(count - 1) : 0;
    double length = last->duration > 0 ? (double)last->duration * video->tick : 1 / rate;
    movie->starts[count] = movie->starts[count - 1] + (video->counted && usual > 0 ? usual : length);
    movie_unround(movie, rate, fmin(video->tick, 0.002));
}

/* As browsers show it: upright, with square pixels, and by BT.709 if it is large and does not say. */
static bool set_picture(struct video *video, struct movie *movie, const struct listing *listing, struct error *err)
{
    enum { HIGH_DEFINITION = 720 };
    double width = number_of(listing, "width"), height = number_of(listing, "height");
    const char *space = value_of(listing, "color_space"), *transfer = value_of(listing, "color_transfer");
    bool untagged = !*space || text_equal(space, "unknown") || text_equal(space, "reserved");
    video->matrix = !untagged ? "auto" : height >= HIGH_DEFINITION ? "bt709" : "bt601";
    bool alpha = number_of(listing, "TAG:alpha_mode") || number_of(listing, "TAG:ALPHA_MODE");
    video->vp8_alpha = alpha && text_equal(value_of(listing, "codec_name"), "vp8");
    video->vp9_alpha = alpha && text_equal(value_of(listing, "codec_name"), "vp9");
    if (text_equal(transfer, "smpte2084") || text_equal(transfer, "arib-std-b67"))
        movie->caveat = "an HDR video's values are given as they are stored, with no tone mapping";
    double aspect = number_of(listing, "sample_aspect_ratio");
    width = round(fmin(aspect > 1 ? width * aspect : width, INT32_MAX));
    height = round(fmin(aspect > 0 && aspect < 1 ? height / aspect : height, INT32_MAX));
    bool sideways = fabs(fabs(remainder(number_of(listing, "rotation"), 180)) - 90) < 1;
    if (width < 1 || height < 1)
        return ffmpeg_refuse(&video->file, "this ffmpeg finds no picture in it", &(struct buffer){0}, err);
    movie->size = (struct size){(int)(sideways ? height : width), (int)(sideways ? width : height)};
    return image_check_size(movie->size.width, movie->size.height, err) || error_relocate(err, IN_FILE(movie->path));
}

bool probe_video(struct video *video, struct movie *movie, struct error *err)
{
    enum { USUAL_RATE = 25 };
    struct listing listing = {0};
    bool ok = list_packets(video, movie, &listing, err);
    double rate = number_of(&listing, "r_frame_rate");
    rate = rate > 0 ? rate : USUAL_RATE;
    video->tick = number_of(&listing, "time_base");
    if (ok && listing.count)
        order_packets(video, &listing, rate);
    if (ok && (!listing.count || video->tick <= 0)) {
        error_at(err, IN_FILE(movie->path), "this file holds no frames of video");
        ok = error_hint(err, "sound is not read, and nor are the other files that it may refer to; name a whole video");
    }
    if ((ok = ok && set_picture(video, movie, &listing, err)))
        set_times(video, movie, &listing, rate);
    free(listing.packets);
    map_finish(&listing.values, NULL);
    arena_finish(&listing.arena);
    return ok;
}
