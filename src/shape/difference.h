/* The verdict on two shapes: the greatest distance from either to the other. All is in the old one's coordinates. */
#pragma once

#include "shape/conversion.h"
#include "shape/distance.h"

enum { SHAPE_OLD, SHAPE_NEW };

/* What a file's format says of its coordinates. */
struct convention {
    enum axis up;
    bool in_metres;
};

/* Start from a zeroed one. It must stay where it is. */
struct difference {
    /* To be given. It owns the shapes. */
    struct shape shapes[2];
    struct convention conventions[2];
    const double *wanted_tolerance; /* optional */
    int threads;

    /* The verdict. */
    bool match, identical; /* identical shapes have the same elements, in any order */
    double tolerance;
    double rounding;      /* the default tolerance. A distance below both is known only to be so. */
    struct spot greatest; /* with a distance of 0 if none was found */
    int greatest_side;
    struct conversion applied; /* to the new shape, since the formats' conventions differ so */
    bool is_explained;         /* they do not match, but would after this too: */
    struct conversion explanation;

    double limit; /* the tolerance, and what floats cannot tell from it */
    bool *shared[2];
    struct locator locators[2]; /* each is made when it is first needed */
};

bool difference_judge(struct difference *difference, struct error *err);

/* For a search from one side to the other, once it is judged. */
bool difference_prepare_search(struct difference *difference, int side, struct distance_desc *out, struct error *err);

void difference_finish(struct difference *difference);
