#include "app/export/fingerprint.h"

#include "base/files/path.h"

#define NOT_NUMBERED "none"

/* Whatever the order in which a driver's plan reads them, and whichever of glshot's own shaders it takes. */
uint64_t fingerprint_inputs(const struct inputs *inputs)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < inputs->paths.count; i++) {
        const struct digest *digest = inputs_digest(inputs, inputs->paths.items[i]);
        if (digest && !text_starts_with(inputs->paths.items[i], EMBEDDED_ROOT "shaders/glshot/"))
            sum += digest_add_text(*digest, path_name(inputs->paths.items[i])).hash;
    }
    return sum;
}

uint64_t fingerprint_subject(const struct item *item, uint64_t inputs)
{
    struct digest digest = digest_add_text(digest_of(&inputs, sizeof inputs), item->texts[ITEM_VIEW_NOTE]);
    return digest_add_text(digest, item->own_camera ? item->texts[ITEM_SHOT] : "").hash;
}

/* Machines differ in the last digits of a sine, and their shards must agree. */
static struct digest add_camera(struct digest digest, const struct sized_camera *camera)
{
    enum { ROTATION_BITS = 20, POSITION_BITS = 30 };
    const struct pinhole *lens = &camera->pinhole;
    int exponent;
    frexpf((float)hypot(hypot(lens->to_world[0][3], lens->to_world[1][3]), lens->to_world[2][3]), &exponent);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 4; x++) {
            double steps = rint(ldexp(lens->to_world[y][x], x < 3 ? ROTATION_BITS : POSITION_BITS - exponent)) + 0.0;
            digest = digest_add(digest, &steps, sizeof steps);
        }
    }
    const float numbers[] = {
        (float)lens->fl_x,         (float)lens->fl_y,          (float)lens->cx,    (float)lens->cy,
        (float)camera->size.width, (float)camera->size.height, lens->orthographic, (float)exponent};
    return digest_add(digest, numbers, sizeof numbers);
}

static struct digest digest_view(const struct item *item, size_t frame, struct arena *arena)
{
    struct digest digest = digest_of(&item->subject, sizeof item->subject);
    const struct motion *motion = &item->destination->options->motion;
    struct view view = {0};
    if (motion->kind == MOTION_VIEWS) {
        struct sized_camera camera = item_camera(item, frame);
        const float form[] = {(float)item->timeline.rig.side, (float)item->destination->options->camera_format};
        digest = digest_add(add_camera(digest, &camera), form, sizeof form);
    } else {
        timeline_seek(&item->timeline, motion, frame, &view);
    }
    vary_apply(&motion->vary, frame, item->timeline.count, &view, arena);
    struct buffer flags = {0};
    view_describe(&view, &flags);
    return digest_add_text(digest, arena_adopt(arena, buffer_take(&flags)));
}

/* "NUMBER VIEW VALUES". The last is for how this channel's values are stored. */
const char *fingerprint_frame(const struct item *item, size_t frame, enum channel channel, struct arena *arena)
{
    if (item->destination->options->motion.kind == MOTION_STILL)
        return NOT_NUMBERED;
    const struct encoding *encoding = &item->destination->encoding;
    const double values[] = {channel, encoding->wide, encoding->quality,
                             channel == CHANNEL_DEPTH ? item->depth_scale : 0};
    return text_format(arena, "%zu %016llx %08x%s", frame, (unsigned long long)digest_view(item, frame, arena).hash,
                       (unsigned)digest_of(values, sizeof values).hash,
                       dataset_is_project(item->destination->options->camera_format) ? FINGERPRINT_IN_PROJECT : "");
}

uint64_t fingerprint_points(const struct item *item)
{
    struct digest digest = digest_add_text((struct digest){0}, GLSHOT_VERSION);
    for (size_t frame = 0; frame < item->timeline.count; frame++) {
        struct arena arena = {0};
        uint64_t view = digest_view(item, frame, &arena).hash;
        digest =
            digest_add_text(digest_add(digest, &view, sizeof view), item_view_name(item, frame, CHANNEL_COLOR, &arena));
        arena_finish(&arena);
    }
    return digest.hash;
}

static const char *resume_note(const struct item *item, const struct encode_options *options, struct digest more,
                               struct arena *arena)
{
    const int settings[] = {(int)options->compression, options->quality};
    more = digest_add(digest_add(more, &item->contents, sizeof item->contents), settings, sizeof settings);
    /* A shot's camera is in no note. */
    more = digest_add_text(more, item->own_camera ? item->texts[ITEM_SHOT] : "");
    for (size_t i = 0; i < COUNT_OF(options->notes); i++)
        more = digest_add_text(more, options->notes[i].text);
    return text_format(arena, "%016llx glshot " GLSHOT_VERSION, (unsigned long long)more.hash);
}

const char *fingerprint_file(const struct item *item, size_t frame, enum channel channel,
                             const struct encode_options *options, struct arena *arena)
{
    const struct motion *motion = &item->destination->options->motion;
    struct digest more = {0};
    if (motion->kind == MOTION_VIEWS) {
        struct pinhole camera = item_camera(item, frame).pinhole;
        const double numbers[] = {camera.fl_x,
                                  camera.fl_y,
                                  camera.cx,
                                  camera.cy,
                                  camera.orthographic,
                                  item->depth_scale,
                                  item->timeline.rig.scale,
                                  motion->views.normalize};
        more = digest_add(digest_of(numbers, sizeof numbers), camera.to_world, sizeof camera.to_world);
    }
    more = digest_add(more, (int[]){(int)channel, item->destination->encoding.wide}, 2 * sizeof(int));
    return resume_note(item, options, more, arena);
}

const char *fingerprint_item(const struct item *item, struct arena *arena)
{
    const struct export_options *options = item->destination->options;
    const struct motion *motion = &options->motion;
    const double numbers[] = {motion->kind,
                              item->timeline.ring.sweep,
                              item->timeline.ring.duration,
                              (double)item->first,
                              (double)item->count,
                              (double)item->timeline.count,
                              options->columns,
                              item->destination->encoding.wide};
    struct digest more = digest_add(digest_of(numbers, sizeof numbers), motion->rings.items,
                                    motion->rings.count * sizeof *motion->rings.items);
    for (const struct variation *varied = motion->vary.items; varied < motion->vary.items + motion->vary.count;
         varied++)
        more = digest_add(digest_add(more, varied->to, sizeof varied->to), &varied->steps, sizeof varied->steps);
    if (motion->kind == MOTION_VIEWS)
        more = digest_add(more, (uint64_t[]){motion->views.layout, fingerprint_points(item)}, 2 * sizeof(uint64_t));
    struct encode_options notes = item_encode_options(item);
    return resume_note(item, &notes, more, arena);
}
