/* Running git, with no shell. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct git_call {
    const char *folder;         /* that it runs in */
    const char *const *words;   /* after `git`; ended by NULL */
    const char *index;          /* optional: a file to use in place of the repository's index */
    const struct buffer *input; /* optional */
    bool may_exit_1;            /* that status is an answer, and no failure */
};

/* Replaces `out`, which may be NULL, with what git prints. If git fails, the error has its words as the detail. */
bool git_run(const struct git_call *call, struct buffer *out, struct error *err);
