#include "app/export/worker/surface_points.h"

#include <stdlib.h>
#include <string.h>

#include "app/export/worker/prepare.h"
#include "base/digest.h"

enum { LONGEST_SIDE = 256 };

/* A view, drawn small. Its camera and depths are in the written coordinates. */
struct small_view {
    size_t frame;
    struct sized_camera camera;
    struct texel {
        double depth; /* 0 for nothing */
        uint8_t colour[4];
    } * texels;
};

static struct sized_camera shrink(struct sized_camera camera)
{
    double factor = fmin(1, LONGEST_SIDE / fmax(camera.size.width, camera.size.height));
    struct size size = {(int)ceil(camera.size.width * factor), (int)ceil(camera.size.height * factor)};
    return file_camera_settle(&(struct file_camera){camera.pinhole, .size = camera.size}, size, true);
}

static bool draw_small_view(struct render_worker *worker, const struct item *item, size_t frame,
                            struct small_view *view, struct error *err)
{
    struct request request;
    if (!prepare_request(item, worker, &request, err))
        return false;
    *view = (struct small_view){frame, shrink(item_camera(item, frame))};
    timeline_look(&item->timeline, view->camera, &request.settings);
    /* A backdrop would tint the outline. */
    request.settings.background = (struct background){0};
    request.settings.given |= VIEW_BIT(background);
    request.outputs = (struct frame_outputs){CHANNEL_BIT(CHANNEL_COLOR) | CHANNEL_BIT(CHANNEL_DEPTH), IMAGE_8_BIT};
    struct warnings as_the_frames_give = {0};
    bool ok = renderer_draw(worker->renderer, &request, &worker->frame, &as_the_frames_give, err);
    warnings_finish(&as_the_frames_give);
    if (!ok)
        return false;
    const struct image *colour = &worker->frame.images[CHANNEL_COLOR], *depth = &worker->frame.images[CHANNEL_DEPTH];
    if (!size_equal(view->camera.size, (struct size){colour->width, colour->height}) ||
        image_area(depth) != image_area(colour)) {
        error_at(err, NOWHERE, "the picture is not of the camera's size, so no points can be taken from it");
        return error_hint(err, "leave out --pass, or write --camera-format nerf");
    }
    view->texels = memory_zeroed(image_area(depth), sizeof *view->texels);
    for (size_t i = 0; i < image_area(depth); i++) {
        view->texels[i].depth = depth->floats[i * 4] * item->timeline.rig.scale;
        memcpy(view->texels[i].colour, colour->pixels + i * 4, 4);
    }
    return true;
}

static struct texel texel_at(const struct small_view *view, int x, int y)
{
    struct size size = view->camera.size;
    return x < 0 || y < 0 || x >= size.width || y >= size.height ? (struct texel){0} : view->texels[y * size.width + x];
}

/* Not on an outline, where the picture has only a part of the surface's colour. A thin line has no better pixel. */
static bool is_candidate(const struct small_view *view, int x, int y)
{
    enum { ALPHA_SLACK = 24 };
    struct texel own = texel_at(view, x, y);
    bool good = own.depth > 0 && isfinite(own.depth) && own.colour[3];
    for (int i = 0; good && i < 9; i++) {
        struct texel next = texel_at(view, x + i % 3 - 1, y + i / 3 - 1);
        good = next.depth == 0 || next.colour[3] <= own.colour[3] + ALPHA_SLACK;
    }
    return good;
}

/* Whether the four pixels round the point are one surface, which passes through it. In doubt, it does not show. */
static bool shows(const struct small_view *view, const double position[3])
{
    const double steepest = 6, slack = 0.25; /* in widths of a pixel */
    const struct pinhole *lens = &view->camera.pinhole;
    struct projected seen = rig_project(lens, position);
    double x = seen.x - 0.5, y = seen.y - 0.5;
    if (!(seen.depth > 0 && x >= 0 && y >= 0 && x < view->camera.size.width && y < view->camera.size.height))
        return false;
    double nearest = INFINITY, farthest = 0, between = 0;
    for (int i = 0; i < 4; i++) {
        int column = (int)x + i % 2, row = (int)y + i / 2;
        double depth = texel_at(view, column, row).depth;
        nearest = fmin(nearest, depth);
        farthest = fmax(farthest, depth);
        between += depth * (1 - fabs(x - column)) * (1 - fabs(y - row));
    }
    double pixel = (lens->orthographic ? 1 : seen.depth) / lens->fl_x;
    return nearest > 0 && farthest - nearest < steepest * pixel && fabs(between - seen.depth) < slack * pixel;
}

static void add_point(const struct small_view *drawn, size_t count, size_t own, int pixel, struct buffer *out)
{
    const struct small_view *view = &drawn[own];
    int x = pixel % view->camera.size.width, y = pixel / view->camera.size.width;
    struct texel texel = view->texels[pixel];
    struct surface_point point = {.track = {(uint32_t)view->frame}, .track_length = 1};
    rig_unproject(&view->camera.pinhole, (struct projected){x + 0.5, y + 0.5, texel.depth}, point.position);
    memcpy(point.colour, texel.colour, sizeof point.colour);
    for (size_t i = 1; i < count && point.track_length < POINTS_LONGEST_TRACK; i++) {
        const struct small_view *other = &drawn[(own + i) % count];
        if (shows(other, point.position))
            point.track[point.track_length++] = (uint32_t)other->frame;
    }
    buffer_append(out, &point, sizeof point);
}

/* One from each of so many equal runs of candidates, at a place that looks random, so that they form no stripes. */
static void sample(const struct small_view *drawn, size_t count, size_t own, size_t quota, struct buffer *out)
{
    const struct small_view *view = &drawn[own];
    int width = view->camera.size.width, area = width * view->camera.size.height;
    int *candidates = memory_zeroed((size_t)area, sizeof *candidates);
    size_t found = 0;
    for (int pixel = 0; pixel < area; pixel++)
        if (is_candidate(view, pixel % width, pixel / width))
            candidates[found++] = pixel;
    size_t runs = found < quota ? found : quota;
    for (size_t run = 0; run < runs; run++) {
        size_t first = run * found / runs, length = (run + 1) * found / runs - first;
        const uint64_t seed[] = {view->frame, run};
        add_point(drawn, count, own, candidates[first + digest_of(seed, sizeof seed).hash % length], out);
    }
    free(candidates);
}

bool surface_points_find(struct render_worker *worker, const struct item *item, size_t group, struct buffer *out,
                         struct error *err)
{
    struct point_group views = points_group(item, group);
    struct small_view drawn[POINTS_GROUP_VIEWS] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < views.count; i++)
        ok = draw_small_view(worker, item, views.frames[i], &drawn[i], err);
    for (size_t i = 0; ok && i < views.count; i++)
        sample(drawn, views.count, i, views.quota, out);
    for (size_t i = 0; i < views.count; i++)
        free(drawn[i].texels);
    return ok;
}
