/* The orthographic camera of a picture of changes. */
#pragma once

#include "image/image.h"
#include "shape/picture/changes.h"

struct outlook {
    struct point right, up, back; /* of unit length */
    struct point centre;          /* it shows in the middle */
    double scale;                 /* pixels to a unit */
    struct size size;
};

/* It holds both shapes, stands upright, and looks from where most of the change shows. */
struct outlook outlook_choose(const struct changes *changes, struct size size);

/* Pixels from the top left corner, and then units towards the camera. */
struct point outlook_project(const struct outlook *outlook, struct point point);

/* The point that shows there, as deep as the centre. */
struct point outlook_unproject(const struct outlook *outlook, double x, double y);
