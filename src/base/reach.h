/* Which files a path that is written in a file may lead to. */
#pragma once

#include "base/text.h"

/* What the command line allows. */
struct reach_options {
    struct strings folders; /* from --allow-read */
};
