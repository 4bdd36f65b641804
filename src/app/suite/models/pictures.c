#include "app/suite/models/pictures.h"

#include <stdlib.h>

#include "shape/picture/rings.h"
#include "shape/picture/tint.h"

/* How each shape is drawn, before its changes are coloured. */
static const struct view pale = {
    .given = VIEW_BIT(resolution) | VIEW_BIT(camera) | VIEW_BIT(background) | VIEW_BIT(color) | VIEW_BIT(edges),
    .edges = true,
    .background = {{1, 1, 1, 1}},
    .color = {{0.86F, 0.86F, 0.88F, 1}},
};

/* Triangles, lines and points have 3, 2 and 1 corners. */
static struct mesh list_elements(const struct shape *shape, int corners, struct mesh mesh, struct arena *arena)
{
    static const enum draw_mode modes[] = {[1] = DRAW_POINTS, DRAW_LINES, DRAW_TRIANGLES};
    uint32_t *indices = arena_zeroed(arena, shape->count * (size_t)corners, sizeof *indices);
    for (size_t i = 0; i < shape->count; i++)
        for (int c = 0; c < corners && shape_corner_count(shape, i) == corners; c++)
            indices[mesh.index_count++] = shape->elements[i][c];
    mesh.indices = indices;
    mesh.ranges[mesh.range_count++] = (struct draw_range){modes[corners], 0, mesh.index_count};
    return mesh;
}

/* The shape in the camera's own axes, and in its pixels, so that it is lit alike from any side. */
static const struct model *make_model(const struct shape *shape, const struct outlook *outlook, struct arena *arena)
{
    float *points = arena_zeroed(arena, shape->point_count, 3 * sizeof *points);
    for (size_t i = 0; i < shape->point_count; i++) {
        struct point at = outlook_project(outlook, shape->points[i]);
        vec3_store(points, i, (vec3s){{(float)at.x, (float)-at.y, (float)(at.z * outlook->scale)}});
    }
    struct mesh mesh = {.vertices.rows = shape->point_count, .points = points};
    attributes_put(&mesh.vertices, ATTRIBUTE_POSITION, 3, points);
    struct model model = *model_from_mesh(arena, &mesh);
    struct part *parts = arena_zeroed(arena, 3, sizeof *parts);
    model.parts = parts;
    model.part_count = 0;
    for (int corners = 3; corners > 0; corners--) {
        struct surface surface = {list_elements(shape, corners, mesh, arena), .flat = corners == 3};
        if (surface.flat)
            mesh_make_normals(&surface.mesh, arena);
        if (surface.mesh.index_count)
            parts[model.part_count++].surface = ARENA_CLONE(arena, surface);
    }
    return ARENA_CLONE(arena, model);
}

static struct camera make_camera(const struct shape *shape, const struct outlook *outlook)
{
    double width = outlook->size.width, height = outlook->size.height;
    double depth = outlook_project(outlook, box_centre(shape->box)).z + box_diagonal(shape->box);
    return camera_from_pinhole(&(struct pinhole){
        {{1, 0, 0, width / 2}, {0, 1, 0, -height / 2}, {0, 0, 1, depth * outlook->scale + width}, {0, 0, 0, 1}},
        1,
        1,
        width / 2,
        height / 2,
        .orthographic = true});
}

/* The user's files are not what is drawn, so its warnings are not theirs. */
static bool draw_shape(struct render_worker *worker, const struct shape *shape, const struct outlook *outlook,
                       struct image *out, struct error *err)
{
    struct scene scene = {0};
    struct frame frame = {0};
    struct warnings ignored = {0};
    struct request request = {&scene, pale};
    request.settings.resolution = outlook->size;
    request.settings.camera = make_camera(shape, outlook);
    render_worker_start(worker);
    struct object object = object_blank(NOWHERE);
    object.model = make_model(shape, outlook, &scene.arena);
    scene.objects = (struct objects){&object, 1};
    bool ok = scene_init_empty(&scene, "the picture of the changes", err) &&
              renderer_draw(worker->renderer, &request, &frame, &ignored, err) &&
              image_convert(&frame.images[CHANNEL_COLOR], IMAGE_8_BIT, out, err);
    renderer_trim(worker->renderer);
    warnings_finish(&ignored);
    frame_finish(&frame);
    scene_finish(&scene);
    return ok;
}

static bool draw_changes(struct render_worker *worker, const struct changes *changes, const struct outlook *outlook,
                         struct evidence *out, struct error *err)
{
    const struct shape *shapes = changes->difference->shapes;
    out->marks = memory_zeroed((size_t)outlook->size.width, (size_t)outlook->size.height);
    return draw_shape(worker, &shapes[SHAPE_NEW], outlook, &out->images[SHAPE_NEW], err) &&
           (changes->difference->match ||
            draw_shape(worker, &shapes[SHAPE_OLD], outlook, &out->images[SHAPE_OLD], err)) &&
           tint_changes(changes, outlook, out->images, &out->images[EVIDENCE_DIFF], out->marks, err);
}

bool model_pictures_draw(struct render_worker *worker, struct difference *difference, struct size size,
                         struct evidence *out, struct error *err)
{
    struct changes changes = {0};
    struct evidence enlarged = {0};
    struct image *diff = &out->images[EVIDENCE_DIFF];
    bool ok = changes_find(&changes, difference, err);
    const struct outlook outlook = ok ? outlook_choose(&changes, size) : (struct outlook){0};
    ok = ok && draw_changes(worker, &changes, &outlook, out, err);
    if (ok && rings_draw(&changes, &outlook, diff, out->marks)) {
        const struct outlook close_up = rings_close_up(&changes, &outlook);
        ok = draw_changes(worker, &changes, &close_up, &enlarged, err);
        if (ok)
            rings_paste_close_up(&changes, &outlook, &enlarged.images[EVIDENCE_DIFF], out->marks, diff);
    }
    for (size_t i = 0; ok && i < image_area(diff); i++)
        out->marks[i] = out->marks[i] ? MARK_FAULT : MARK_SAME;
    evidence_finish(&enlarged);
    changes_finish(&changes);
    return ok;
}

bool model_pictures_draw_one(struct render_worker *worker, const struct difference *difference, int side,
                             struct size size, struct evidence *out, struct error *err)
{
    const struct difference alone = {
        {difference->shapes[side], difference->shapes[side]}, {difference->conventions[side]}, .match = true};
    const struct outlook outlook = outlook_choose(&(struct changes){&alone}, size);
    return draw_shape(worker, &alone.shapes[side], &outlook, &out->images[side], err);
}
