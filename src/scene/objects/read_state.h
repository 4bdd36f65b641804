/* An object's keys for fixed-function state. GL's names are taken in either case, with or without GL_. */
#pragma once

#include "config/field.h"

field_reader field_depth_test;  /* struct depth_test */
field_reader field_stencil;     /* struct stencil */
field_reader field_colour_mask; /* unsigned, as in struct draw_state */
field_reader field_blending;    /* struct blending */
field_reader field_format;      /* enum pixel_format */
