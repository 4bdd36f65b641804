/* The pictures of two models: each alone and then their changes, all through one camera. */
#pragma once

#include "app/jobs/render_worker.h"
#include "app/suite/judge/evidence.h"
#include "shape/difference.h"

/* Fills zeroed evidence for a difference that has been judged. evidence_finish is due in any case. */
bool model_pictures_draw(struct render_worker *worker, struct difference *difference, struct size size,
                         struct evidence *out, struct error *err);

/* For a model that has nothing to be compared with. It fills only that side's image. */
bool model_pictures_draw_one(struct render_worker *worker, const struct difference *difference, int side,
                             struct size size, struct evidence *out, struct error *err);
