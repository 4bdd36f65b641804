/* An object's `material` key. */
#pragma once

#include "config/field.h"
#include "model/material.h"

/* A zeroed one changes nothing. */
struct material_settings {
    field_mask given;
    struct material values;
};

extern const struct field material_fields[];

field_reader field_material;      /* struct material_settings */
field_reader field_map;           /* struct map_use */
field_reader field_linear_colour; /* float[4], from a colour written as sRGB */

/* `base` may be NULL for the default. `coloured` says whether the vertices have colours. The result is a `stand_in`
 * only if nothing gives it a colour. */
struct material material_resolve(const struct material *base, const struct material_settings *settings, bool coloured);
