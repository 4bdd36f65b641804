/* One process of a pool, and the messages between it and its parent. */
#pragma once

#include <sys/types.h>

#include "app/jobs/task.h"

struct worker {
    pid_t pid;  /* 0 when there is no process */
    int socket; /* readable when a result has come, or the process has died */
    int log;    /* what the process has printed */
    struct oom_watch *watch;
    double progress; /* the share of its task that it last said was done */
    size_t pictures; /* of a WORKER_RENEWAL */
};

/* Forks. The child closes the descriptors of its `count` siblings, among which `worker` may be. */
bool worker_start(struct worker *worker, const struct runner_desc *desc, const struct worker *siblings, size_t count,
                  struct error *err);

/* In a worker: sends the info and the data so far as a partial result, and empties them. */
void worker_send_part(struct job_result *result);

/* In a worker: tells the parent at once why the task will be slow. Elsewhere it does nothing. */
void worker_send_notice(const struct error *warning);

/* In a worker: tells the parent how far a slow task has come, a few times a second. Elsewhere it does nothing. */
void worker_send_progress(double share);

/* In a worker: starts the task's time-out again, with the time for so many pictures. Elsewhere it does nothing. */
void worker_renew_timeout(size_t pictures);

/* A failure to send shows in worker_receive. */
void worker_send(struct worker *worker, struct task task);

enum worker_message {
    WORKER_RESULT,
    WORKER_NOTICE, /* it is in the result's error */
    WORKER_PROGRESS,
    WORKER_RENEWAL,
};

/* If the process has died, this reaps it, and the result's error says how it ended. */
enum worker_message worker_receive(struct worker *worker, struct job_result *result);

/* Tells the process that there are no more tasks. */
void worker_dismiss(struct worker *worker);

/* Sends a signal, unless it is 0, and waits for the process to end. */
void worker_reap(struct worker *worker, int signal_number);
