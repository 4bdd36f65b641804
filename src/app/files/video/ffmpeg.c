#include "app/files/video/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The file is standard input, which is opened again so that each process has a position of its own. Its demuxer is
 * named, and is the only one allowed, so the contents cannot choose one that opens other files. MOV's follows no
 * external references unless it is asked to. */
#define INPUT "-hide_banner -loglevel error -protocol_whitelist file -format_whitelist %s -f %s -i file:/proc/self/fd/0"

static int spawn(struct ffmpeg *ffmpeg, char *line, const int fds[4])
{
    enum { MOST_WORDS = 80 };
    char *words[MOST_WORDS] = {0};
    for (size_t count = 0; line; count++)
        words[count] = strsep(&line, " ");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 4; i++)
        posix_spawn_file_actions_adddup2(&actions, fds[i], i);
    int code = posix_spawnp(&ffmpeg->pid, *words, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static FILE *open_stream(int fd)
{
    FILE *stream = fdopen(fd, "r");
    if (!stream)
        memory_exhausted();
    return stream;
}

bool ffmpeg_start(struct ffmpeg *ffmpeg, const struct video_file *file, const char *before, const char *after,
                  struct error *err)
{
    struct buffer line = {0};
    buffer_printf(&line, "%s " INPUT " %s", before, file->container->demuxer, file->container->demuxer, after);
    int output[2] = {-1, -1}, side[2] = {-1, -1}, log = memfd_create("glshot-ffmpeg", MFD_CLOEXEC);
    int code = log < 0 || pipe2(output, O_CLOEXEC) != 0 || pipe2(side, O_CLOEXEC) != 0
                   ? errno
                   : spawn(ffmpeg, line.data, (int[]){file->fd, output[1], log, side[1]});
    buffer_finish(&line);
    close(output[1]);
    close(side[1]);
    if (!code) {
        *ffmpeg = (struct ffmpeg){ffmpeg->pid, open_stream(output[0]), open_stream(side[0]), log};
        return true;
    }
    close(output[0]);
    close(side[0]);
    close(log);
    *ffmpeg = (struct ffmpeg){0};
    error_fill(err, ERROR_MACHINE, IN_FILE(file->path), "cannot run %.*s, which reads videos: %s",
               (int)strcspn(before, " "), before, strerror(code));
    return error_hint(err,
                      "install FFmpeg (apt install ffmpeg); a GIF, an APNG, a WebP or numbered frames need nothing");
}

static bool reap(struct ffmpeg *ffmpeg)
{
    int status = 0;
    while (waitpid(ffmpeg->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    fclose(ffmpeg->output);
    fclose(ffmpeg->side);
    return status == 0;
}

bool ffmpeg_wait(struct ffmpeg *ffmpeg, struct buffer *log)
{
    bool ok = reap(ffmpeg);
    lseek(ffmpeg->log, 0, SEEK_SET);
    ok &= file_read_open(ffmpeg->log, "", 16 * MEBIBYTE, log, &(struct error){0});
    close(ffmpeg->log);
    *ffmpeg = (struct ffmpeg){0};
    return ok;
}

void ffmpeg_finish(struct ffmpeg *ffmpeg)
{
    if (!ffmpeg->pid)
        return;
    kill(ffmpeg->pid, SIGKILL);
    reap(ffmpeg);
    close(ffmpeg->log);
    *ffmpeg = (struct ffmpeg){0};
}

bool ffmpeg_refuse(const struct video_file *file, const char *reason, const struct buffer *log, struct error *err)
{
    enum { MOST_SHOWN = 600 };
    error_at(err, IN_FILE(file->path), "the video cannot be played: %s", reason);
    const char *shown = buffer_text(log);
    for (const char *next; log->size - (size_t)(shown - buffer_text(log)) > MOST_SHOWN && (next = strchr(shown, '\n'));)
        shown = next + 1;
    if (*shown)
        error_add_detail(err, "%s", shown);
    return error_hint(err, "save or download it again; `ffmpeg -i VIDEO new.mp4` keeps what can be decoded");
}
