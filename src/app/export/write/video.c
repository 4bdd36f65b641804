/* The sink that pipes raw frames to ffmpeg. No shell is involved. */
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/export/write/sink.h"
#include "app/process/interrupt.h"
#include "base/files/path.h"
#include "image/maker.h"

/* Left to itself, ffmpeg converts with BT.601 and says nothing, and players then guess BT.709. */
#define TO_BT709 "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp," TAG_FRAMES
/* ffmpeg 7 takes these two from the frames, and earlier releases from the options. */
#define TAG_FRAMES "setparams=color_primaries=bt709:color_trc=iec61966-2-1"
#define TAG_BT709 " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

enum { OUTPUT_FD = 3, HEAD_SIZE = 128 };

/* Each kind has a way to end a file with bytes that players pass over. The note goes there, since ffmpeg cannot put
 * one into all of them, and since a file that is cut short then loses it. */

static bool end_mp4(int fd, const struct buffer *note)
{
    return dprintf(fd, "%c%c%c%cfree%s", 0, 0, 0, (int)note->size + 8, note->data) > 0;
}

/* EBML's Void, as the last element of the Segment. ffmpeg gives that a size of a marker and seven bytes. */
static bool end_webm(int fd, const struct buffer *note)
{
    static const char segment[] = "\x18\x53\x80\x67\x01";
    char head[HEAD_SIZE] = "";
    const char *found =
        pread(fd, head, sizeof head, 0) > 0 ? memmem(head, sizeof head, segment, strlen(segment)) : NULL;
    if (dprintf(fd, "\xec%c%s", 0x80 | (int)note->size, note->data) < 0)
        return false;
    off_t at = found ? found - head + 4 : 0;
    uint64_t size = htobe64((uint64_t)1 << 56 | (uint64_t)(lseek(fd, 0, SEEK_END) - at - 8));
    return !found || pwrite(fd, &size, sizeof size, at) == sizeof size;
}

static bool end_gif(int fd, const struct buffer *note)
{
    /* A comment, in place of the trailer and before a new one. */
    return lseek(fd, -1, SEEK_END) > 0 && dprintf(fd, "!\xfe%c%s%c;", (int)note->size, note->data, 0) > 0;
}

static bool end_webp(int fd, const struct buffer *note)
{
    struct buffer chunk = {0};
    buffer_printf(&chunk, "note%c%c%c%c%s", (int)note->size, 0, 0, 0, note->data);
    bool ok = output_write_fd(fd, chunk.data, chunk.size + chunk.size % 2);
    buffer_finish(&chunk);
    return ok && pwrite(fd, &(uint32_t){htole32((uint32_t)lseek(fd, 0, SEEK_END) - 8)}, 4, 4) == 4;
}

static const struct format {
    const char *extension;
    const char *filters[2]; /* for opaque frames, and for those with alpha */
    const char *arguments;
    bool (*end)(int fd, const struct buffer *note);
    const char *quality_flag;
    int worst, usual; /* its values for a quality of 0, and for the default */
    bool needs_even_size;
    double most_fps; /* optional: players take a shorter delay for a tenth of a second */
} formats[] = {
    {".mp4",
     {TO_BT709 ",format=yuv420p", "premultiply=inplace=1," TO_BT709 ",format=yuv420p"},
     "-c:v libx264 -movflags +faststart" TAG_BT709 " -f mp4",
     end_mp4,
     "-crf",
     51,
     18,
     true},
    {".webm",
     {TO_BT709 ",format=yuv420p", TO_BT709 ",format=yuva420p"},
     "-c:v libvpx-vp9 -b:v 0 -row-mt 1 -cpu-used 4" TAG_BT709 " -f webm",
     end_webm,
     "-crf",
     63,
     24},
    /* A palette for each frame, since one for all would keep every frame in memory. */
    {".gif",
     {"split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=5"},
     "-loop 0 -f gif",
     end_gif,
     .most_fps = 50},
    {".webp",
     {"format=bgra"},
     "-c:v libwebp_anim -loop 0 -f webp",
     end_webp,
     "-quality",
     0,
     QUALITY_DEFAULT,
     .most_fps = 90},
};

static const struct format *format_of(const struct sink *sink)
{
    const struct format *format = formats;
    while (!path_has_extension(sink->path, format->extension))
        format++;
    return format;
}

static double played_fps(const struct sink *sink)
{
    double most = format_of(sink)->most_fps;
    return most ? fmin(most, sink->frames.fps) : sink->frames.fps;
}

static const char *quality_words(const struct sink *sink, struct arena *arena)
{
    const struct format *format = format_of(sink);
    int quality = sink->encoding.quality ? sink->encoding.quality : QUALITY_DEFAULT;
    if (quality == QUALITY_BEST && format->end == end_webp)
        return " -lossless 1";
    return format->quality_flag
               ? text_format(arena, " %s %d", format->quality_flag,
                             format->worst + (format->usual - format->worst) * quality / QUALITY_DEFAULT)
               : "";
}

static char **command_for(const struct sink *sink, struct arena *arena)
{
    enum { MOST_WORDS = 64 };
    const struct frames_desc *frames = &sink->frames;
    const struct format *format = format_of(sink);
    int width = frames->size.width, height = frames->size.height;
    const char *padding = format->needs_even_size && (width % 2 || height % 2)
                              ? text_format(arena, "pad=%d:%d,fillborders=right=%d:bottom=%d:mode=smear,",
                                            width + width % 2, height + height % 2, width % 2, height % 2)
                              : "";
    char *line =
        text_format(arena,
                    "ffmpeg -hide_banner -loglevel error -xerror -y -f rawvideo -pixel_format rgba -video_size %dx%d "
                    "-framerate %.10g -i pipe:0 -vf %s%s -fflags +bitexact%s %s",
                    width, height, played_fps(sink), padding, format->filters[!frames->opaque && format->filters[1]],
                    quality_words(sink, arena), format->arguments);
    char **words = (char **)arena_zeroed(arena, MOST_WORDS, sizeof *words);
    size_t count = 0;
    while (line)
        words[count++] = strsep(&line, " ");
    const struct output *output = &sink->output;
    words[count] = output->final && !output->temporary
                       ? text_format(arena, "file:/proc/self/fd/%d", OUTPUT_FD)
                       : text_format(arena, "file:%s", output->temporary ? output->temporary : sink->path);
    return words;
}

static int spawn(struct sink *sink, int input)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sink->ffmpeg_log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sink->ffmpeg_log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sink->output.fd, OUTPUT_FD);
    int code = posix_spawnp(&sink->ffmpeg, "ffmpeg", &actions, NULL, command_for(sink, &sink->output.arena), environ);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static bool open_video(struct sink *sink, struct warnings *warnings, struct error *err)
{
    if (!output_open(&sink->output, sink->path, sink->naming, err))
        return false;
    int ends[2] = {-1, -1};
    sink->ffmpeg_log = memfd_create("glshot-ffmpeg", MFD_CLOEXEC);
    /* Not a pipe, whose end ffmpeg would never see if a worker were forked while it is open. */
    int code = sink->ffmpeg_log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0
                   ? errno
                   : spawn(sink, ends[0]);
    close(ends[0]);
    sink->ffmpeg_input = ends[1];
    if (code) {
        close(ends[1]);
        close(sink->ffmpeg_log);
        output_discard(&sink->output);
        error_machine(err, "cannot run ffmpeg, which writes %s files: %s", path_extension(sink->path), strerror(code));
        return error_hint(err, "install it (apt install ffmpeg), or write .apng or PNG frames, which need nothing");
    }
    if (!sink->frames.opaque && path_has_extension(sink->path, ".mp4"))
        warnings_note(warnings, WARNING_ALPHA_DROPPED, IN_FILE(sink->path), "to keep it, write .webm, .webp or .apng",
                      "MP4 has no alpha, so what is transparent is black");
    if (played_fps(sink) < sink->frames.fps)
        warnings_note(
            warnings, WARNING_APPROXIMATED, IN_FILE(sink->path), "for even motion, lower --fps, or write .mp4",
            "players show a %s file at no more than %g frames a second, so some are left out to keep its length",
            path_extension(sink->path), played_fps(sink));
    return true;
}

/* Waits for ffmpeg to end. Fails with its last words unless it did well, and `fed` says it got every frame. */
static bool reap(struct sink *sink, bool fed, struct error *err)
{
    shutdown(sink->ffmpeg_input, SHUT_WR);
    close(sink->ffmpeg_input);
    int status = 0;
    while (waitpid(sink->ffmpeg, &status, 0) < 0 && errno == EINTR)
        kill(sink->ffmpeg, SIGKILL);
    sink->ffmpeg = 0;
    char words[1024] = "";
    ssize_t length = pread(sink->ffmpeg_log, words, sizeof words - 1, 0);
    close(sink->ffmpeg_log);
    /* Some releases exit with 0 after failing to write the end of a file. */
    bool wrote = !sink->output.final || lseek(sink->output.fd, 0, SEEK_END) > 0;
    if (fed && status == 0 && wrote && !(length > 0 && strstr(words, "Error")))
        return true;
    error_fill(err, ERROR_MACHINE, IN_FILE(sink->path), "ffmpeg failed");
    error_add_detail(err, "%s", words);
    return error_hint(
        err, "check the free space, and that this ffmpeg has the encoder; .apng and PNG frames need no ffmpeg");
}

static bool add_to_video(struct sink *sink, const struct buffer *pixels, struct error *err)
{
    /* A frame is sent if it is the one showing when the next that is played falls due. */
    if ((double)sink->sent * sink->frames.fps >= (double)++sink->added * played_fps(sink))
        return true;
    sink->sent++;
    if (output_write_fd(sink->ffmpeg_input, pixels->data, pixels->size))
        return true;
    return interrupt_pending() ? error_machine(err, "interrupted") : reap(sink, false, err);
}

static void close_video(struct sink *sink, bool keep, struct error *err)
{
    struct error ignored;
    if (!keep && sink->ffmpeg)
        kill(sink->ffmpeg, SIGKILL);
    if (!sink->ffmpeg || !reap(sink, keep, keep ? err : &ignored) || !sink->output.final)
        return;
    struct buffer note = {0};
    note_append(&note, (struct note){NOTE_INPUTS, note_get(&sink->encoding, NOTE_INPUTS)});
    buffer_puts(&note, sink->incomplete ? " " NOTE_INCOMPLETE : "");
    if (!format_of(sink)->end(sink->output.fd, &note))
        error_fill(err, ERROR_MACHINE, IN_FILE(sink->path), "cannot write: %s", strerror(errno));
    buffer_finish(&note);
}

static bool video_is_done(const char *path, const char *note, bool knows_omission)
{
    return maker_tail_holds(path, note) && (knows_omission || !maker_tail_holds(path, NOTE_INCOMPLETE));
}

const struct sink_kind sink_video = {true, open_video, add_to_video, close_video, video_is_done};
