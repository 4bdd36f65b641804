/* How near a pair came to the limits for drift. */
#pragma once

enum drift_check {
    DRIFT_TONE,
    DRIFT_GRAIN,
    DRIFT_DETAIL,
    DRIFT_HUE,
    DRIFT_EDGES,
    DRIFT_SHAPE,
    DRIFT_PLACE,
    DRIFT_OUTLIER
};

enum { DRIFT_RADIUS = 4 }; /* how far the checks look from a pixel */

struct drift {
    double score; /* the largest share of an allowance that was used */
    enum drift_check check;
    int x, y; /* a pixel that differs, where the score is highest */
};
