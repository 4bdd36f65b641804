/* The tests as a git revision has them. Their pictures stand in for goldens. */
#pragma once

#include "app/suite/against/checkout.h"
#include "app/suite/find/images.h"
#include "app/suite/settings.h"

/* A zeroed one is ready for checkout_make. */
struct baseline {
    struct checkout checkout;
    struct project project;
    struct tests tests;
    struct reach_options reach;
    const char *golden; /* the folder of its pictures, once its tests are found */
};

/* Fills an empty list with the tests under the paths, on both sides, and gives each its history. */
bool baseline_find_tests(struct baseline *baseline, const struct strings *paths, const struct project *project,
                         struct tests *tests, struct error *err);

/* The same for the pictures in folders->images. */
bool baseline_find_images(struct baseline *baseline, const struct image_folders *folders, struct tests *tests,
                          struct error *err);

/* Draws the revision's picture of each of the shard's tests, or marks the test as unchanged. An interrupt fills no
 * error. */
bool baseline_draw(struct baseline *baseline, const struct suite *suite, struct tests *tests, struct error *err);
void baseline_finish(struct baseline *baseline);
