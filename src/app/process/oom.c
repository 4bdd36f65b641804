#include "app/process/oom.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files/file.h"

enum { EXIT_STATUS = 3 };

static const struct {
    const char *doing, *hint;
} stages[] = {
    [OOM_UNKNOWN] = {"", "allow more memory, or lower --jobs"},
    [OOM_LOADING] = {" while loading it", "allow more memory, lower --jobs, or make its models and textures smaller"},
    [OOM_DRAWING] = {" while drawing it", "allow more memory, lower --jobs, --resolution or --samples, or make its "
                                          "models and textures smaller"},
    [OOM_COMPARING] = {" while comparing it", "allow more memory, or lower --jobs"},
};

static struct oom_watch first_process, *own = &first_process;
static struct sigaction before[NSIG];

/* memory_exhausted aborts with ENOMEM, and so does C++. Drivers may go on to use the null pointer. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    bool is_fault = info->si_code > 0;
    if (errno == ENOMEM && (is_fault || info->si_pid == getpid())) {
        const char *parts[] = {"glshot: ",
                               own->file,
                               *own->file ? ": " : "",
                               ERROR_OUT_OF_MEMORY,
                               stages[own->stage].doing,
                               "\n  hint: ",
                               stages[own->stage].hint,
                               "\n"};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
                break;
        _exit(EXIT_STATUS);
    }
    sigaction(number, &before[number], NULL); /* a sanitiser's, perhaps */
    if (!is_fault)                            /* a fault comes again by itself */
        raise(number);
}

static void *allocate(size_t size)
{
    return memory_resize(NULL, size, 1);
}

void oom_catch(void)
{
    json_set_alloc_funcs(allocate, free); /* Jansson would call the text damaged, or leave a value out */
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGABRT, &action, &before[SIGABRT]);
    sigaction(SIGSEGV, &action, &before[SIGSEGV]);
}

void oom_note(enum oom_stage stage, const char *file)
{
    own->stage = stage;
    snprintf(own->file, sizeof own->file, "%s", file);
}

static void add_limit(struct error *err, int resource, const char *name)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        error_add_detail(err, "`%s` allows each process %zu MiB", name, (size_t)limit.rlim_cur / MEBIBYTE);
}

static void locate(const struct oom_watch *watch, struct error *err)
{
    error_relocate(err, IN_FILE(*watch->file && !*err->file ? watch->file : NULL));
    add_limit(err, RLIMIT_AS, "ulimit -v");
    add_limit(err, RLIMIT_DATA, "ulimit -d");
    if (!*err->hint)
        error_fill_hint(err, "%s", stages[watch->stage].hint);
}

void oom_locate(struct error *err)
{
    if (err->kind == ERROR_MACHINE && strstr(err->message, ERROR_OUT_OF_MEMORY))
        locate(own, err);
}

/* For the machine's memory, or for a container's limit. 0 if the system does not say. */
static long count_kills(void)
{
    static const char key[] = "\noom_kill ";
    struct buffer text = {0};
    file_read("/proc/vmstat", MEBIBYTE, &text, &(struct error){0});
    const char *line = strstr(buffer_text(&text), key);
    long kills = line ? strtol(line + strlen(key), NULL, 10) : 0;
    buffer_finish(&text);
    return kills;
}

struct oom_watch *oom_watch_create(void)
{
    struct oom_watch *watch = mmap(NULL, sizeof *watch, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (watch == MAP_FAILED)
        memory_exhausted();
    watch->kills = count_kills();
    return watch;
}

void oom_watch_adopt(struct oom_watch *watch)
{
    own = watch;
}

void oom_watch_destroy(struct oom_watch *watch)
{
    munmap(watch, sizeof *watch);
}

bool oom_explain(const struct oom_watch *watch, int status, const struct rusage *usage, const char *last_words,
                 struct error *err)
{
    bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    if (killed && count_kills() <= watch->kills)
        error_machine(err, "the worker process was killed from outside, perhaps because memory ran out");
    else if (killed || (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_STATUS) || strstr(last_words, "bad_alloc") ||
             strstr(last_words, "out of memory"))
        error_machine(err, ERROR_OUT_OF_MEMORY "%s", stages[watch->stage].doing);
    else
        return false;
    if (killed)
        error_add_detail(err, "the worker was killed, and had held up to %ld MiB", usage->ru_maxrss / 1024);
    locate(watch, err);
    return true;
}
