/* The most rounds that a shader's loops can run, where its text shows that. */
#pragma once

#include "glsl/parse/source.h"

/* llvmpipe counts the rounds of all the loops in one run of a shader together, and past this ends each after one. */
enum { LOOPS_LLVMPIPE_CAP = 65535 };

struct loops {
    double rounds; /* at most, as llvmpipe counts them, in all that `main` reaches; infinite if there is no telling */
    struct place place; /* of the loop that may have most, with those inside it */
};

/* Takes a whole stage. */
struct loops loops_count(const struct source *source);
