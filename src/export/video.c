/* The sink that pipes raw frames to ffmpeg. No shell is involved. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/path.h"
#include "export/sink.h"

/* Left to itself, ffmpeg converts with BT.601 and says nothing, and players then guess BT.709. */
#define TO_BT709 "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp"
#define TAG_BT709 " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

static const struct format {
    const char *extension;
    const char *filters[2]; /* for opaque frames, and for those with alpha */
    const char *arguments;
    bool needs_even_size;
} formats[] = {
    {".mp4",
     {TO_BT709 ",format=yuv420p", "premultiply=inplace=1," TO_BT709 ",format=yuv420p"},
     "-c:v libx264 -crf 18 -movflags +faststart" TAG_BT709 " -f mp4",
     true},
    {".webm",
     {TO_BT709 ",format=yuv420p", TO_BT709 ",format=yuva420p"},
     "-c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 4" TAG_BT709 " -f webm",
     false},
    /* A palette for each frame, since one for all would keep every frame in memory. */
    {".gif",
     {"split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=5"},
     "-loop 0 -f gif",
     false},
    {".webp", {"format=bgra"}, "-c:v libwebp_anim -quality 90 -loop 0 -f webp", false},
};

static const struct format *format_of(const struct sink *sink)
{
    const struct format *format = formats;
    while (!path_has_extension(sink->path, format->extension))
        format++;
    return format;
}

static char **command_for(const struct sink *sink, struct arena *arena)
{
    enum { MOST_WORDS = 64 };
    const struct footage *footage = &sink->footage;
    const struct format *format = format_of(sink);
    int width = footage->size.width, height = footage->size.height;
    const char *padding = format->needs_even_size && (width % 2 || height % 2)
                              ? text_format(arena, "pad=%d:%d,fillborders=right=%d:bottom=%d:mode=smear,",
                                            width + width % 2, height + height % 2, width % 2, height % 2)
                              : "";
    char *line =
        text_format(arena,
                    "ffmpeg -hide_banner -loglevel error -xerror -y -f rawvideo -pixel_format rgba -video_size %dx%d "
                    "-framerate %.10g -i pipe:0 -vf %s%s -fflags +bitexact %s",
                    width, height, footage->fps, padding, format->filters[!footage->opaque && format->filters[1]],
                    format->arguments);
    char **words = (char **)arena_zeroed(arena, MOST_WORDS, sizeof *words);
    size_t count = 0;
    while (line)
        words[count++] = strsep(&line, " ");
    words[count] = text_format(arena, "file:%s", sink->output.temporary ? sink->output.temporary : sink->path);
    return words;
}

static int spawn(struct sink *sink, int input)
{
    struct arena arena = {0};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sink->ffmpeg_log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sink->ffmpeg_log, STDERR_FILENO);
    int code = posix_spawnp(&sink->ffmpeg, "ffmpeg", &actions, NULL, command_for(sink, &arena), environ);
    posix_spawn_file_actions_destroy(&actions);
    arena_finish(&arena);
    return code;
}

static bool open_video(struct sink *sink, struct warnings *warnings, struct error *err)
{
    if (!output_open(&sink->output, sink->path, OUTPUT_FOLLOW_LINK, err))
        return false;
    int ends[2] = {-1, -1};
    sink->ffmpeg_log = memfd_create("glshot-ffmpeg", MFD_CLOEXEC);
    int code = sink->ffmpeg_log < 0 || pipe2(ends, O_CLOEXEC) != 0 ? errno : spawn(sink, ends[0]);
    close(ends[0]);
    sink->ffmpeg_input = ends[1];
    if (code) {
        close(ends[1]);
        close(sink->ffmpeg_log);
        output_discard(&sink->output);
        error_machine(err, "cannot run ffmpeg, which writes %s files: %s", path_extension(sink->path), strerror(code));
        return error_hint(err, "install it (apt install ffmpeg), or write .apng or PNG frames, which need nothing");
    }
    if (!sink->footage.opaque && path_has_extension(sink->path, ".mp4"))
        warnings_note(warnings, ERROR_WARNING, IN_FILE(sink->path), "to keep it, write .webm, .webp or .apng",
                      "MP4 has no alpha, so what is transparent is black");
    return true;
}

/* Waits for ffmpeg to end. Fails with its last words unless it did well, and `fed` says it got every frame. */
static bool reap(struct sink *sink, bool fed, struct error *err)
{
    close(sink->ffmpeg_input);
    int status = 0;
    while (waitpid(sink->ffmpeg, &status, 0) < 0 && errno == EINTR)
        kill(sink->ffmpeg, SIGKILL);
    sink->ffmpeg = 0;
    char words[1024] = "";
    ssize_t length = pread(sink->ffmpeg_log, words, sizeof words - 1, 0);
    close(sink->ffmpeg_log);
    /* Some releases exit with 0 after failing to write the end of a file. */
    bool wrote = !sink->output.temporary || lseek(sink->output.fd, 0, SEEK_END) > 0;
    if (fed && status == 0 && wrote && !(length > 0 && strstr(words, "Error")))
        return true;
    error_fill(err, ERROR_MACHINE, IN_FILE(sink->path), "ffmpeg failed");
    error_add_detail(err, "%s", words);
    return error_hint(
        err, "check the free space, and that this ffmpeg has the encoder; .apng and PNG frames need no ffmpeg");
}

static bool add_to_video(struct sink *sink, size_t frame, const struct buffer *pixels, struct error *err)
{
    (void)frame;
    return output_write_fd(sink->ffmpeg_input, pixels->data, pixels->size) ||
           (!interrupt_pending() && reap(sink, false, err));
}

static bool close_video(struct sink *sink, bool keep, struct error *err)
{
    struct error ignored;
    if (!keep && sink->ffmpeg)
        kill(sink->ffmpeg, SIGKILL);
    if (sink->ffmpeg && reap(sink, keep, keep ? err : &ignored))
        return output_commit(&sink->output, err);
    output_discard(&sink->output);
    return false;
}

const struct sink_kind sink_video = {true, open_video, add_to_video, close_video};
