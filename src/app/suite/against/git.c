#include "app/suite/against/git.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/files/output.h"

/* These would make git write into the repository, or run its hooks, when it is given an index of ours. */
static const char *const settings[] = {"core.fsmonitor=false", "core.splitIndex=false", "core.sparseCheckout=false",
                                       "core.hooksPath=/dev/null", "index.sparse=false"};

/* A hook that runs glshot has these set for its own repository, which a submodule is not. */
static const char *const dropped[] = {"GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_PREFIX="};

static void make_command(const struct git_call *call, struct strings *words)
{
    strings_add(words, "git");
    strings_add(words, "-C");
    strings_add(words, call->folder);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        strings_add(words, "-c");
        strings_add(words, settings[i]);
    }
    for (const char *const *word = call->words; *word; word++)
        strings_add(words, *word);
    POINTER_PUSH(words->items, words->count) = NULL;
}

static void make_environment(const struct git_call *call, struct strings *variables)
{
    struct arena arena = {0};
    strings_add(variables, "GIT_OPTIONAL_LOCKS=0");
    /* An LFS file that cannot be fetched stays a pointer, which matters only if a test reads it. */
    strings_add(variables, "GIT_LFS_SKIP_DOWNLOAD_ERRORS=1");
    if (call->index)
        strings_add(variables, text_format(&arena, "GIT_INDEX_FILE=%s", call->index));
    for (char **variable = environ; *variable; variable++) {
        bool kept = true;
        for (size_t i = 0; i < COUNT_OF(dropped); i++)
            kept &= !text_starts_with(*variable, dropped[i]);
        if (kept)
            strings_add(variables, *variable);
    }
    POINTER_PUSH(variables->items, variables->count) = NULL;
    arena_finish(&arena);
}

/* Returns an errno, or 0. */
static int spawn_and_wait(const struct git_call *call, const int streams[3], int *status)
{
    struct strings words = {0}, variables = {0};
    make_command(call, &words);
    make_environment(call, &variables);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t pid;
    int code = posix_spawnp(&pid, "git", &actions, NULL, words.items, variables.items);
    while (!code && waitpid(pid, status, 0) < 0 && errno == EINTR)
        kill(pid, SIGTERM);
    posix_spawn_file_actions_destroy(&actions);
    strings_finish(&words);
    strings_finish(&variables);
    return code;
}

static void read_back(int fd, struct buffer *out)
{
    off_t size = lseek(fd, 0, SEEK_END);
    buffer_truncate(out, 0);
    ssize_t got = size > 0 ? pread(fd, buffer_extend(out, (size_t)size), (size_t)size, 0) : 0;
    buffer_truncate(out, got > 0 ? (size_t)got : 0);
}

bool git_run(const struct git_call *call, struct buffer *out, struct error *err)
{
    /* Files in memory, which unlike pipes cannot fill up while git waits. */
    int streams[3], code = 0, status = 0;
    for (int i = 0; i < 3; i++)
        if ((streams[i] = memfd_create("glshot-git", MFD_CLOEXEC)) < 0)
            code = errno;
    if (!code && call->input &&
        (!output_write_fd(streams[0], call->input->data, call->input->size) || lseek(streams[0], 0, SEEK_SET) != 0))
        code = errno;
    code = code ? code : spawn_and_wait(call, streams, &status);
    bool ok = !code && WIFEXITED(status) && WEXITSTATUS(status) <= call->may_exit_1;
    if (code) {
        error_machine(err, "cannot run git, which --against needs: %s", strerror(code));
        error_hint(err, "install it: apt install git");
    } else if (!ok) {
        struct buffer words = {0};
        read_back(streams[STDERR_FILENO], &words);
        error_at(err, NOWHERE, "`git %s` failed", call->words[0]);
        error_add_detail(err, "%s", buffer_text(&words));
        buffer_finish(&words);
    } else if (out) {
        read_back(streams[STDOUT_FILENO], out);
    }
    for (int i = 0; i < 3; i++)
        close(streams[i]);
    return ok;
}
