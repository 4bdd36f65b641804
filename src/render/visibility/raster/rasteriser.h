/* Finds the samples that triangles cover, by GL's rules with 8 bits below the pixel, and tests their depth. */
#pragma once

#include "render/visibility/raster/draw.h"

struct screen_vertex;

/* Set the first four members, and zero the rest. */
struct rasteriser {
    struct framebuffer *framebuffer;
    const struct framebuffer *front; /* of one sample; needed by draws that peel */
    struct viewport viewport;
    struct rect scissor; /* from the bottom left; whole quads are drawn */

    struct screen_vertex *vertices;
    size_t vertex_room;
    struct fragment *fragments; /* the caller takes them, and resets the count */
    size_t fragment_count, fragment_room;
};

/* Comes before the two calls below. */
void rasteriser_place(struct rasteriser *rasteriser, const struct raster_draw *draw);

/* Leaves each sample with its nearest triangle. The draw's are numbered from `first_id`. */
void rasteriser_find_nearest(struct rasteriser *rasteriser, const struct raster_draw *draw, uint32_t first_id);

/* Lists what passes the depth test, from triangle `first` on, until there are `enough` fragments. Returns the next
 * triangle. A draw that discards does not write its depth here. */
size_t rasteriser_list_fragments(struct rasteriser *rasteriser, const struct raster_draw *draw, size_t first,
                                 size_t enough);

/* Lists what rasteriser_find_nearest left, with each quad's largest fragment first, and takes it out of the tiles. */
void rasteriser_list_nearest(struct rasteriser *rasteriser);

void rasteriser_finish(struct rasteriser *rasteriser);
