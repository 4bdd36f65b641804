#include "app/jobs/worker.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/files/output.h"
#include "app/process/interrupt.h"
#include "app/process/oom.h"
#include "base/system/machine.h"
#include "gpu/gpu.h"

/* Followed by the warnings, the info and the data. */
struct reply {
    struct error error;
    size_t warning_count, info_size, data_size;
    size_t partial, wants_all_jobs, message;
    double progress;
    size_t pictures;
};

static int socket_to_parent = -1;
static double last_word; /* when the task came, or progress was last sent */

static bool receive(int socket, void *data, size_t size)
{
    for (char *rest = data; size > 0;) {
        ssize_t got = recv(socket, rest, size, MSG_WAITALL);
        if (got <= 0)
            return false;
        rest += got;
        size -= (size_t)got;
    }
    return true;
}

static bool send_result(struct job_result *result, bool partial)
{
    int socket = socket_to_parent;
    struct reply reply = {result->error,     partial ? 0 : result->warnings.count,
                          result->info.size, result->data.size,
                          partial,           result->wants_all_jobs};
    bool ok = output_write_fd(socket, &reply, sizeof reply) &&
              output_write_fd(socket, result->warnings.items, reply.warning_count * sizeof(struct error)) &&
              output_write_fd(socket, result->info.data, reply.info_size) &&
              output_write_fd(socket, result->data.data, reply.data_size);
    /* The buffers are kept, since fresh memory for each frame costs more than filling it. */
    buffer_truncate(&result->info, 0);
    buffer_truncate(&result->data, 0);
    return ok;
}

void worker_send_part(struct job_result *result)
{
    send_result(result, true); /* if the parent is gone, the task's last result fails too */
}

void worker_send_notice(const struct error *warning)
{
    if (socket_to_parent >= 0)
        output_write_fd(socket_to_parent, &(struct reply){*warning, .message = WORKER_NOTICE}, sizeof(struct reply));
}

void worker_send_progress(double share)
{
    if (socket_to_parent < 0 || machine_seconds() - last_word < 0.25)
        return;
    last_word = machine_seconds();
    output_write_fd(socket_to_parent, &(struct reply){.message = WORKER_PROGRESS, share}, sizeof(struct reply));
}

void worker_renew_timeout(size_t pictures)
{
    if (socket_to_parent >= 0)
        output_write_fd(socket_to_parent, &(struct reply){.message = WORKER_RENEWAL, .pictures = pictures},
                        sizeof(struct reply));
}

static void serve(int socket, const struct runner_desc *desc)
{
    struct job_result result = {0};
    struct task task;
    socket_to_parent = socket;
    for (bool ok = true; ok && receive(socket, &task, sizeof task);) {
        last_word = machine_seconds();
        result.error = (struct error){0};
        warnings_finish(&result.warnings);
        if (task.subjob)
            desc->subjobs->run(desc->user, task, &result);
        else
            desc->run(desc->user, task.job, &result);
        oom_locate(&result.error);
        ok = send_result(&result, false);
        oom_note(OOM_UNKNOWN, "");
    }
    job_result_finish(&result);
    if (desc->finish)
        desc->finish(desc->kept);
}

static _Noreturn void become_worker(pid_t parent, int socket, int log, const struct runner_desc *desc)
{
    interrupt_reset();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent || interrupt_pending())
        _exit(0);
    /* Drivers and importers print as they please, and standard output may be carrying a PNG. */
    if (!desc->options.verbose)
        dup2(log, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    serve(socket, desc);
    gpu_shut_down();
    exit(0);
}

bool worker_start(struct worker *worker, const struct runner_desc *desc, const struct worker *siblings, size_t count,
                  struct error *err)
{
    int pair[2] = {-1, -1};
    int log = memfd_create("glshot-worker", MFD_CLOEXEC);
    pid_t parent = getpid(), pid = -1;
    struct oom_watch *watch = oom_watch_create();
    fflush(NULL);
    if (log >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0)
        pid = fork();
    if (pid == 0) {
        for (size_t i = 0; i < count; i++) {
            if (siblings[i].pid) {
                close(siblings[i].socket);
                close(siblings[i].log);
            }
        }
        close(pair[0]);
        oom_watch_adopt(watch);
        become_worker(parent, pair[1], log, desc);
    }
    int code = errno;
    close(pair[1]);
    if (pid < 0) {
        close(pair[0]);
        close(log);
        oom_watch_destroy(watch);
        error_machine(err, "cannot start a worker process: %s", strerror(code));
        return error_hint(err, "lower --jobs");
    }
    *worker = (struct worker){.pid = pid, .socket = pair[0], .log = log, .watch = watch};
    return true;
}

void worker_send(struct worker *worker, struct task task)
{
    send(worker->socket, &task, sizeof task, MSG_NOSIGNAL);
}

/* Whether a process brings this signal on itself. */
static bool is_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE || number == SIGABRT ||
           number == SIGTRAP || number == SIGSYS;
}

/* Returns its wait status. */
static int wait_for_end(const struct worker *worker, int signal_number, struct rusage *usage)
{
    if (signal_number)
        kill(worker->pid, signal_number);
    int status = 0;
    while (wait4(worker->pid, &status, 0, usage) < 0 && errno == EINTR)
        kill(worker->pid, SIGKILL);
    return status;
}

static void release(struct worker *worker)
{
    close(worker->socket);
    close(worker->log);
    oom_watch_destroy(worker->watch);
    *worker = (struct worker){0};
}

static void explain_death(struct worker *worker, struct error *err)
{
    char last_words[600] = "";
    off_t size = lseek(worker->log, 0, SEEK_END), room = sizeof last_words - 1;
    if (pread(worker->log, last_words, (size_t)room, size > room ? size - room : 0) < 0)
        *last_words = '\0';

    struct rusage usage = {0};
    int status = wait_for_end(worker, interrupt_pending() ? SIGTERM : 0, &usage);
    if (oom_explain(worker->watch, status, &usage, last_words, err))
        return;
    if (WIFSIGNALED(status) && !is_fault(WTERMSIG(status))) {
        error_machine(err, "the worker process was stopped from outside (%s)", strsignal(WTERMSIG(status)));
        error_hint(err, "look for what sent the signal, such as a job scheduler or a limit on CPU time");
    } else {
        error_at(err, NOWHERE, "crashed while loading or drawing (%s)",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the worker process quit");
        error_add_detail(err, "%s", last_words);
        error_hint(err, "a model may be damaged, or the driver may fail on a shader; -v shows all that they print");
    }
}

enum worker_message worker_receive(struct worker *worker, struct job_result *result)
{
    struct reply reply;
    bool ok = receive(worker->socket, &reply, sizeof reply);
    for (size_t i = 0; ok && i < reply.warning_count; i++)
        ok = receive(worker->socket, ARRAY_PUSH(result->warnings.items, result->warnings.count), sizeof(struct error));
    ok = ok && receive(worker->socket, buffer_extend(&result->info, reply.info_size), reply.info_size) &&
         receive(worker->socket, buffer_extend(&result->data, reply.data_size), reply.data_size);
    if (ok) {
        result->error = reply.error;
        result->partial = reply.partial;
        result->wants_all_jobs = reply.wants_all_jobs;
        worker->progress =
            reply.message == WORKER_PROGRESS || reply.partial ? fmax(reply.progress, worker->progress) : 0;
        worker->pictures = reply.pictures;
        return (enum worker_message)reply.message;
    }
    job_result_finish(result);
    explain_death(worker, &result->error);
    release(worker);
    return WORKER_RESULT;
}

void worker_dismiss(struct worker *worker)
{
    shutdown(worker->socket, SHUT_RDWR);
}

void worker_reap(struct worker *worker, int signal_number)
{
    wait_for_end(worker, signal_number, NULL);
    release(worker);
}
