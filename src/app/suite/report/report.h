/* The results of a run, or of all that share a folder. Every file of a report follows from them, but its images. */
#pragma once

#include "app/suite/report/result.h"

struct report {
    struct arena *arena; /* holds its lists, and the results that are added or read */
    const char *golden;  /* the folder, or git:REF. Another run's result may have another. */
    struct report_shard {
        int index, count; /* 0 unless it is a shard's */
        size_t tests_in_all;
    } shard;
    struct texts orphans;
    LIST_OF(struct test_result *) tests;
    const char *stored;        /* optional: the results.json that was written for it */
    const struct report *left; /* optional: what this run left in its folder when it began */
};

/* Adds a result that is an error until it gets a verdict. The text must last as long as the report. */
struct test_result *report_add(struct report *report, const char *name, const char *scene);

size_t report_count(const struct report *report, bool (*holds)(const struct test_result *result));
