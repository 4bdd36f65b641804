#include "shape/picture/tint.h"

#include <stdlib.h>

#include "base/system/parallel.h"

/* The report's page has the same in its legend. */
static const double colours[][3] = {[TINT_ADDED] = {20, 175, 70}, [TINT_REMOVED] = {240, 40, 35}};

/* How much of its colour a change has behind the new surface, and removed material in front of it. */
#define THROUGH_SURFACE 0.45
#define IN_FRONT 0.88

/* What lies along one line of sight. Depths grow towards the camera. */
struct sight {
    const struct changes *changes;
    struct point point, back;
    int side; /* that is being visited */
    struct hit {
        double depth;
        uint32_t element;
        int side;
    } front, changed[2]; /* the new shape's nearest, and each side's nearest change */
    int winding;         /* how often that side encloses the point */
};

static bool is_nearer(struct hit hit, struct hit other)
{
    return hit.depth > other.depth || (hit.depth == other.depth && hit.element < other.element);
}

/* The tree's floats are too coarse for a tolerance, so the point is put back on its triangle's plane. */
static struct point point_hit(const struct sight *sight, uint32_t element, double depth)
{
    const struct shape *shape = &sight->changes->difference->shapes[sight->side];
    struct point normal = point_unit(shape_normal(shape, element)), at = point_along(sight->point, sight->back, depth);
    return point_along(at, normal, point_dot(normal, point_sub(shape_corner(shape, element, 0), at)));
}

static void note_hit(void *user, uint32_t element, double depth)
{
    struct sight *sight = user;
    struct hit hit = {depth, element, sight->side};
    if (sight->side == SHAPE_NEW && is_nearer(hit, sight->front))
        sight->front = hit;
    if (!sight->changes->changed[sight->side][element] || !is_nearer(hit, sight->changed[sight->side]))
        return;
    if (changes_include(sight->changes, sight->side, element, point_hit(sight, element, depth)))
        sight->changed[sight->side] = hit;
}

static void note_winding(void *user, uint32_t element, double depth)
{
    struct sight *sight = user;
    if (depth > 0)
        sight->winding +=
            point_dot(shape_normal(&sight->changes->difference->shapes[sight->side], element), sight->back) > 0 ? 1
                                                                                                                : -1;
}

enum tint tint_kind_at(const struct changes *changes, const struct outlook *outlook, int side, struct point point)
{
    struct sight sight = {changes, point, outlook->back, !side};
    if (changes->difference->shapes[!side].volume > 0)
        locator_visit_line(&changes->difference->locators[!side], point, outlook->back, note_winding, &sight);
    return changes_kind(changes, side, sight.winding != 0);
}

/* What one sample shows. */
struct shown {
    uint8_t change; /* an enum tint */
    uint8_t layer;  /* an enum layer */
    uint8_t light;  /* on the change, up to 255 */
};

enum layer { LAYER_ON_NEW, LAYER_BEFORE_NEW, LAYER_BEHIND_NEW };

struct tinting {
    const struct changes *changes;
    const struct outlook *outlook;
    const struct image *drawn;
    struct shown *middles; /* of each pixel */
    struct image *out;
    uint8_t *marks;
};

/* For a face that no picture shows. It comes from above and the left, as the studio's does. */
static uint8_t light_on(const struct outlook *outlook, struct point normal)
{
    struct point to_light =
        point_along(point_along(point_scale(outlook->back, 0.6), outlook->up, 0.7), outlook->right, -0.35);
    double cosine = point_dot(normal, to_light) * (point_dot(normal, outlook->back) < 0 ? -1 : 1);
    return (uint8_t)(fmax(cosine, 0) * UINT8_MAX);
}

static struct shown look(const struct tinting *tinting, double x, double y)
{
    const struct difference *difference = tinting->changes->difference;
    const struct hit none = {-INFINITY};
    struct sight sight = {tinting->changes, outlook_unproject(tinting->outlook, x, y), tinting->outlook->back, 0, none,
                          {none, none}};
    for (; sight.side < 2; sight.side++)
        locator_visit_line(&difference->locators[sight.side], sight.point, sight.back, note_hit, &sight);
    struct hit hit = sight.changed[sight.changed[SHAPE_NEW].depth >= sight.changed[SHAPE_OLD].depth];
    if (hit.depth == -INFINITY)
        return (struct shown){TINT_NONE};
    struct point normal = point_unit(shape_normal(&difference->shapes[hit.side], hit.element));
    return (struct shown){
        tint_kind_at(tinting->changes, tinting->outlook, hit.side, point_along(sight.point, sight.back, hit.depth)),
        hit.depth < sight.front.depth ? LAYER_BEHIND_NEW
        : hit.side == SHAPE_NEW       ? LAYER_ON_NEW
                                      : LAYER_BEFORE_NEW,
        light_on(tinting->outlook, normal)};
}

/* A colour under the light that gave this grey. Lines stay coloured, since a thin change may be nothing else. */
static double lit(double colour, double grey)
{
    return fmin(colour * (0.35 + 0.75 * grey / UINT8_MAX), UINT8_MAX);
}

/* A change that is in view takes the light of its own shape's picture, with any lines that are drawn there. */
static void add_colour(const struct tinting *tinting, int x, int y, struct shown shown, double sum[3])
{
    const uint8_t *new = image_at(&tinting->drawn[SHAPE_NEW], x, y), *old = image_at(&tinting->drawn[SHAPE_OLD], x, y);
    for (int c = 0; c < 3; c++) {
        double colour = colours[shown.change][c], under = new[c];
        if (!shown.change)
            sum[c] += under;
        else if (shown.layer == LAYER_BEHIND_NEW)
            sum[c] += under + (colour * (0.62 + 0.38 * shown.light / UINT8_MAX) - under) * THROUGH_SURFACE;
        else if (shown.layer == LAYER_ON_NEW)
            sum[c] += lit(colour, under);
        else
            sum[c] += lit(colour, (old[c] + under) / 2) * IN_FRONT + under * (1 - IN_FRONT);
    }
}

static void look_at_row(void *user, size_t y)
{
    const struct tinting *tinting = user;
    for (size_t x = 0, width = (size_t)tinting->out->width; x < width; x++)
        tinting->middles[y * width + x] = look(tinting, (double)x + 0.5, (double)y + 0.5);
}

static bool is_on_border(const struct tinting *tinting, int x, int y)
{
    int width = tinting->out->width, height = tinting->out->height;
    const struct shown *own = &tinting->middles[(size_t)y * (size_t)width + (size_t)x];
    for (int i = 0; i < 9; i++) {
        int column = x + i % 3 - 1, row = y + i / 3 - 1;
        if (column < 0 || row < 0 || column >= width || row >= height)
            continue;
        const struct shown *other = &tinting->middles[(size_t)row * (size_t)width + (size_t)column];
        if (other->change != own->change || other->layer != own->layer)
            return true;
    }
    return false;
}

/* A pixel on a border has more samples, each in a row and a column of its own. */
static void colour_row(void *user, size_t row)
{
    enum { SAMPLES = 8, STRIDE = 3 };
    const struct tinting *tinting = user;
    for (int x = 0, y = (int)row; x < tinting->out->width; x++) {
        size_t at = row * (size_t)tinting->out->width + (size_t)x;
        int count = is_on_border(tinting, x, y) ? SAMPLES : 1;
        double sum[3] = {0};
        for (int i = 0; i < count; i++) {
            struct shown shown =
                count == 1 ? tinting->middles[at]
                           : look(tinting, x + (i + 0.5) / SAMPLES, y + (i * STRIDE % SAMPLES + 0.5) / SAMPLES);
            add_colour(tinting, x, y, shown, sum);
            tinting->marks[at] = shown.change ? shown.change : tinting->marks[at];
        }
        for (int c = 0; c < 3; c++)
            image_at(tinting->out, x, y)[c] = (uint8_t)(sum[c] / count + 0.5);
    }
}

void tint_pixel(struct image *image, int x, int y, enum tint change, double share)
{
    for (int c = 0; x >= 0 && y >= 0 && x < image->width && y < image->height && c < 3; c++) {
        uint8_t *level = image_at(image, x, y) + c;
        *level = (uint8_t)(*level + (colours[change][c] - *level) * share + 0.5);
    }
}

static void draw_dot(const struct tinting *tinting, struct point at, enum tint change)
{
    const struct size size = tinting->outlook->size;
    if (at.x < 1 || at.y < 1 || at.x >= size.width - 1 || at.y >= size.height - 1)
        return;
    for (int i = 0; i < 9; i++)
        tint_pixel(tinting->out, (int)at.x + i % 3 - 1, (int)at.y + i / 3 - 1, change, i % 2 || i == 4 ? 1 : 0.5);
    tinting->marks[(size_t)at.y * (size_t)size.width + (size_t)at.x] = (uint8_t)change;
}

/* No ray meets these, so they are drawn over all else, a pixel's length at a time. */
static void draw_line_or_point(const struct tinting *tinting, int side, struct spot spot)
{
    const struct outlook *outlook = tinting->outlook;
    const struct shape *shape = &tinting->changes->difference->shapes[side];
    enum tint change = changes_kind(tinting->changes, side, false);
    struct point from = shape_corner(shape, spot.element, 0), to = shape_corner(shape, spot.element, 1);
    double length = sqrt(point_distance2(from, to)),
           reach = (outlook->size.width + outlook->size.height) / outlook->scale;
    struct point direction = point_unit(point_sub(to, from));
    double middle = point_dot(point_sub(outlook->centre, from), direction), start = fmax(middle - reach, 0);
    double steps = (fmin(middle + reach, length) - start) * outlook->scale;
    draw_dot(tinting, outlook_project(outlook, spot.point), change);
    for (int i = 0; i < steps; i++) {
        struct point point = point_along(from, direction, start + i / outlook->scale);
        if (changes_include(tinting->changes, side, spot.element, point))
            draw_dot(tinting, outlook_project(outlook, point), change);
    }
}

bool tint_changes(const struct changes *changes, const struct outlook *outlook, const struct image drawn[2],
                  struct image *out, uint8_t *marks, struct error *err)
{
    const struct difference *difference = changes->difference;
    if (!image_convert(&drawn[SHAPE_NEW], IMAGE_8_BIT, out, err))
        return false;
    if (difference->match)
        return true;
    struct tinting tinting = {changes, outlook, drawn, memory_zeroed(image_area(out), sizeof(struct shown)), out};
    tinting.marks = marks;
    parallel_for((size_t)out->height, difference->threads, look_at_row, &tinting);
    parallel_for((size_t)out->height, difference->threads, colour_row, &tinting);
    free(tinting.middles);
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < changes->counts[side]; i++)
            if (!shape_is_triangle(&difference->shapes[side], changes->spots[side][i].element))
                draw_line_or_point(&tinting, side, changes->spots[side][i]);
    return true;
}
