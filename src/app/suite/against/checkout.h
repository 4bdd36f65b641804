/* A git revision's files, in a temporary folder. The repository, its index and its working tree are only read.
 *
 * A file that has not changed is a link to the working tree's. So a large repository costs little, and Git LFS fetches
 * only what differs. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct checkout {
    const char *revision; /* as it was typed */
    const char *top;      /* of the working tree */
    const char *scratch;  /* holds the copy, and has room for other things */
    const char *here;     /* the copy of the current folder */
    const char *copy;     /* of the top */
    struct warnings warnings;
    struct arena arena;
};

/* Fills a zeroed one. checkout_finish is due in any case, and deletes the folder. */
bool checkout_make(struct checkout *checkout, const char *revision, struct error *err);
void checkout_finish(struct checkout *checkout);

/* Fails for a path on the revision's side that leads, as an absolute one may, to the working tree's own version. */
bool checkout_check_copy(const struct checkout *checkout, const char *path, struct arena *arena, struct error *err);

/* Fails if git ignores one of the paths, or if one lies outside the repository. No revision will ever have those. */
bool checkout_check_paths(struct checkout *checkout, const struct strings *paths, struct error *err);
