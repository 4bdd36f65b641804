#include "shape/picture/rings.h"

#include <stdlib.h>

#include "shape/picture/tint.h"

/* In pixels. A change is small if it covers less than a fifth of its ring. */
enum { RADIUS = 18, CELL = 6, FEW = RADIUS * RADIUS * 3 / 5, MOST_RINGS = 32, MARGIN = 8, FRAME = 2 };

/* The marked pixels about a point: well inside a ring, and about its line. */
static void count_marks(const uint8_t *marks, struct size size, struct point at, int counts[2])
{
    counts[0] = counts[1] = 0;
    for (int y = (int)at.y - RADIUS; y <= (int)at.y + RADIUS; y++)
        for (int x = (int)at.x - RADIUS; x <= (int)at.x + RADIUS; x++)
            if (x >= 0 && y >= 0 && x < size.width && y < size.height &&
                marks[(size_t)y * (size_t)size.width + (size_t)x])
                counts[hypot(x + 0.5 - at.x, y + 0.5 - at.y) > RADIUS * 0.75]++;
}

static void draw_ring(struct image *image, struct point at, enum tint change)
{
    for (int y = (int)at.y - RADIUS - FRAME; y <= (int)at.y + RADIUS + FRAME; y++)
        for (int x = (int)at.x - RADIUS - FRAME; x <= (int)at.x + RADIUS + FRAME; x++)
            tint_pixel(image, x, y, change,
                       fmin(fmax((FRAME + 1) / 2.0 - fabs(hypot(x + 0.5 - at.x, y + 0.5 - at.y) - RADIUS), 0), 1));
}

static enum tint kind_of(const struct changes *changes, const struct outlook *outlook, int side, struct spot spot)
{
    return shape_is_triangle(&changes->difference->shapes[side], spot.element)
               ? tint_kind_at(changes, outlook, side, spot.point)
               : changes_kind(changes, side, false);
}

struct rings {
    const struct changes *changes;
    const struct outlook *outlook;
    struct image *image;
    uint8_t *marks;
    bool *tried; /* for each cell */
    struct point centres[MOST_RINGS];
    size_t count;
};

/* But for the greatest, a change must also stand alone, or a thin line would get a row of rings. */
static void try_ring(struct rings *rings, int side, struct spot spot, bool is_greatest)
{
    const struct size size = rings->outlook->size;
    struct point at = outlook_project(rings->outlook, spot.point);
    at.z = 0;
    if (rings->count == MOST_RINGS || !(at.x >= 0 && at.y >= 0 && at.x < size.width && at.y < size.height))
        return;
    bool *tried = &rings->tried[(size_t)(at.y / CELL) * (size_t)(size.width / CELL + 1) + (size_t)(at.x / CELL)];
    if (*tried)
        return;
    *tried = true;
    for (size_t i = 0; i < rings->count; i++)
        if (point_distance2(at, rings->centres[i]) < RADIUS * RADIUS * 2)
            return;
    int counts[2];
    count_marks(rings->marks, size, at, counts);
    if (counts[0] + counts[1] > FEW || (counts[1] && !is_greatest))
        return;
    enum tint change = kind_of(rings->changes, rings->outlook, side, spot);
    draw_ring(rings->image, at, change);
    tint_pixel(rings->image, (int)at.x, (int)at.y, change, 1);
    rings->marks[(size_t)at.y * (size_t)size.width + (size_t)at.x] = (uint8_t)change;
    rings->centres[rings->count++] = at;
}

bool rings_draw(const struct changes *changes, const struct outlook *outlook, struct image *image, uint8_t *marks)
{
    const struct difference *difference = changes->difference;
    if (difference->match)
        return false;
    size_t cells = (size_t)(image->width / CELL + 1) * (size_t)(image->height / CELL + 1);
    struct rings rings = {changes, outlook, image, .tried = memory_zeroed(cells, sizeof(bool))};
    rings.marks = marks;
    try_ring(&rings, difference->greatest_side, difference->greatest, true);
    bool is_small = rings.count > 0;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < changes->counts[side]; i++)
            try_ring(&rings, side, changes->spots[side][i], false);
    free(rings.tried);
    return is_small && image->width >= 8 * RADIUS && image->height >= 8 * RADIUS;
}

/* It holds the changes that lie within the ring. */
struct outlook rings_close_up(const struct changes *changes, const struct outlook *outlook)
{
    const struct spot *greatest = &changes->difference->greatest;
    double ring = RADIUS / outlook->scale, reach = fmin(2 * greatest->distance, ring);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < changes->counts[side]; i++) {
            double distance = sqrt(point_distance2(changes->spots[side][i].point, greatest->point));
            reach = distance < ring ? fmax(reach, distance) : reach;
        }
    }
    int side = (outlook->size.width < outlook->size.height ? outlook->size.width : outlook->size.height) / 3;
    return (struct outlook){outlook->right,  outlook->up,        outlook->back,
                            greatest->point, side / (3 * reach), {side, side}};
}

/* A changed pixel counts for more than all that are not, and the background, which the first pixel shows, for nothing.
 */
static double count_hidden(const struct image *image, const uint8_t *marks, struct rect area)
{
    double hidden = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            hidden += marks[(size_t)y * (size_t)image->width + (size_t)x] ? (double)image_area(image)
                                                                          : *image_at(image, x, y) != *image->pixels;
    return hidden;
}

void rings_paste_close_up(const struct changes *changes, const struct outlook *outlook, const struct image *close_up,
                          const uint8_t *marks, struct image *image)
{
    const struct difference *difference = changes->difference;
    int side = close_up->width + 2 * FRAME;
    struct rect best = {0};
    double least = INFINITY;
    for (int i = 0; i < 4; i++) {
        struct rect area = {i % 2 ? MARGIN : image->width - side - MARGIN,
                            i / 2 ? MARGIN : image->height - side - MARGIN, side, side};
        double hidden = count_hidden(image, marks, area);
        best = hidden < least ? area : best;
        least = fmin(least, hidden);
    }
    enum tint change = kind_of(changes, outlook, difference->greatest_side, difference->greatest);
    for (int i = 0; i < side * side; i++)
        tint_pixel(image, best.x + i % side, best.y + i / side, change, 1);
    image_paste(image, close_up, best.x + FRAME, best.y + FRAME);
}
