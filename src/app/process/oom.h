/* Running out of memory: how a process ends then, and which file and limit its error names. */
#pragma once

#include <sys/resource.h>

#include "base/error.h"

enum oom_stage { OOM_UNKNOWN, OOM_LOADING, OOM_DRAWING, OOM_COMPARING };

/* What a process is at. A worker's is in memory that it shares with its parent, since it may get no last word. */
struct oom_watch {
    enum oom_stage stage;
    char file[1024];
    long kills; /* how many processes the system had killed for memory when this one began */
};

/* From now on, an abort or a crash that follows a failed allocation ends this process, or a fork of it, with a message
 * and exit 3. */
void oom_catch(void);

/* Says what this process is about to do. */
void oom_note(enum oom_stage stage, const char *file);

/* If the error is that memory ran out, adds what this process was at. */
void oom_locate(struct error *err);

/* Make it before the fork. The worker then adopts it, and the parent destroys it. */
struct oom_watch *oom_watch_create(void);
void oom_watch_adopt(struct oom_watch *watch);
void oom_watch_destroy(struct oom_watch *watch);

/* Takes what wait4 gave for a worker, and the end of what it printed. Fills the error if it died for lack of memory. */
bool oom_explain(const struct oom_watch *watch, int status, const struct rusage *usage, const char *last_words,
                 struct error *err);
