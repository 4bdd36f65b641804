#include "shape/picture/outlook.h"

/* The share of the picture that the shapes may fill. */
#define FILL 0.88

enum { SAMPLES = 512, BEARINGS = 8 };

/* A point of the change, which stands for a share of all of it. */
struct sample {
    struct point point, normal;
    double weight;
};

struct samples {
    struct sample items[2 * SAMPLES + 3];
    size_t count;
};

static void add_sample(struct samples *samples, const struct shape *shape, struct spot spot, double weight)
{
    samples->items[samples->count++] =
        (struct sample){spot.point, point_unit(shape_normal(shape, spot.element)), weight};
}

/* Evenly by area over the changed triangles, of which a large one may be changed only in part. */
static void sample_side(const struct changes *changes, int side, struct samples *samples)
{
    const struct difference *difference = changes->difference;
    const struct shape *shape = &difference->shapes[side];
    double area = 0, passed = 0, reach = fmax(LOCATOR_FAR / difference->locators[!side].scale, difference->limit);
    for (size_t i = 0; i < changes->counts[side]; i++)
        area += point_length(shape_normal(shape, changes->spots[side][i].element));
    for (size_t i = 0, taken = 0; i < changes->counts[side]; i++) {
        struct spot spot = changes->spots[side][i];
        passed += point_length(shape_normal(shape, spot.element));
        for (; taken < SAMPLES && ((double)taken + 0.5) / SAMPLES * area < passed; taken++) {
            struct point across = point_mix(shape_corner(shape, spot.element, 1), shape_corner(shape, spot.element, 2),
                                            fmod(0.5 + (double)taken * 0.7548776662, 1));
            spot.point = point_mix(shape_corner(shape, spot.element, 0), across,
                                   sqrt(fmod(0.5 + (double)taken * 0.5698402910, 1)));
            double distance = locator_nearest(&difference->locators[!side], spot.point, 0, reach).distance;
            if (distance > difference->limit)
                add_sample(samples, shape, spot, area / SAMPLES * fmin(distance, reach));
        }
    }
}

/* Each counts for the material that it stands for, and the greatest distance for half as much as all. */
static void take_samples(const struct changes *changes, struct samples *samples)
{
    const struct difference *difference = changes->difference;
    double total = 0;
    for (int side = 0; side < 2; side++)
        sample_side(changes, side, samples);
    for (size_t i = 0; i < samples->count; i++)
        total += samples->items[i].weight;
    add_sample(samples, &difference->shapes[difference->greatest_side], difference->greatest,
               total > 0 ? total / 2 : 1);
}

struct cover {
    const struct changes *changes;
    int side;
    struct point point, back;
    bool hides;
};

static void note_cover(void *user, uint32_t element, double distance)
{
    struct cover *cover = user;
    cover->hides = cover->hides || (distance > cover->changes->difference->rounding &&
                                    !changes_include(cover->changes, cover->side, element,
                                                     point_along(cover->point, cover->back, distance)));
}

/* A sample that lies behind an unchanged surface still shows through it, but counts for little. */
static double score(const struct changes *changes, const struct samples *samples, struct point back)
{
    double sum = 0;
    for (const struct sample *sample = samples->items; sample < samples->items + samples->count; sample++) {
        struct cover cover = {changes, SHAPE_NEW, sample->point, back};
        locator_visit_line(&changes->difference->locators[SHAPE_NEW], sample->point, back, note_cover, &cover);
        sum += sample->weight * (cover.hides ? 0.1 : 1) * (0.5 + fabs(point_dot(sample->normal, back)));
    }
    return sum;
}

/* No bearing or elevation is along an axis, so that a part's faces show as they do in a drawing. */
static struct outlook face(enum axis up, int bearing, double elevation)
{
    const struct conversion to_shape = {AXIS_Y, up, 1};
    double angle = radians(45 * bearing + (bearing % 2 ? 17 : 28)), rise = radians(elevation);
    struct outlook outlook = {
        .right = conversion_apply(&to_shape, (struct point){cos(angle), 0, -sin(angle)}),
        .back = conversion_apply(&to_shape, (struct point){sin(angle) * cos(rise), sin(rise), cos(angle) * cos(rise)}),
    };
    outlook.up = point_cross(outlook.back, outlook.right);
    return outlook;
}

/* A later one must be clearly better, so that the picture is from the front and above unless that hides something. */
static struct outlook turn_towards(const struct changes *changes)
{
    static const double elevations[] = {27, 58, -27, -58};
    enum axis up = changes->difference->conventions[SHAPE_OLD].up;
    struct outlook best = face(up, 0, elevations[0]);
    if (changes->difference->match)
        return best;
    struct samples samples = {0};
    take_samples(changes, &samples);
    double most = 0;
    for (size_t i = 0; i < BEARINGS * COUNT_OF(elevations); i++) {
        struct outlook outlook = face(up, (int)(i % BEARINGS), elevations[i / BEARINGS]);
        double shown = score(changes, &samples, outlook.back);
        if (shown > most * 1.08) {
            most = shown;
            best = outlook;
        }
    }
    return best;
}

struct outlook outlook_choose(const struct changes *changes, struct size size)
{
    const struct shape *shapes = changes->difference->shapes;
    struct outlook outlook = turn_towards(changes);
    outlook.centre = box_centre(shapes[SHAPE_OLD].box);
    outlook.scale = 1;
    struct box seen = BOX_EMPTY;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < shapes[side].point_count; i++)
            box_widen(&seen, outlook_project(&outlook, shapes[side].points[i]));
    struct point middle = box_centre(seen), extent = box_size(seen);
    double share = fmax(extent.x / size.width, extent.y / size.height);
    outlook.centre = point_along(outlook_unproject(&outlook, middle.x, middle.y), outlook.back, middle.z);
    outlook.scale = share > 0 ? FILL / share : 1;
    outlook.size = size;
    return outlook;
}

struct point outlook_project(const struct outlook *outlook, struct point point)
{
    point = point_sub(point, outlook->centre);
    return (struct point){outlook->size.width / 2.0 + point_dot(point, outlook->right) * outlook->scale,
                          outlook->size.height / 2.0 - point_dot(point, outlook->up) * outlook->scale,
                          point_dot(point, outlook->back)};
}

struct point outlook_unproject(const struct outlook *outlook, double x, double y)
{
    return point_along(point_along(outlook->centre, outlook->right, (x - outlook->size.width / 2.0) / outlook->scale),
                       outlook->up, (outlook->size.height / 2.0 - y) / outlook->scale);
}
