#include "app/export/worker/prepare.h"

#include <stdlib.h>
#include <string.h>

#include "app/files/notes.h"
#include "app/jobs/oom.h"
#include "app/jobs/worker.h"
#include "base/files/embedded.h"
#include "base/files/path.h"
#include "base/json.h"

static const char *text_or_null(const struct take *take, enum take_text text)
{
    return *take->texts[text] ? take->texts[text] : NULL;
}

static void aim(struct survey *survey, struct take *take, const struct destination *destination,
                const struct source *source)
{
    take->target = destination_target(destination, source, text_or_null(take, TAKE_SHOT),
                                      text_or_null(take, TAKE_VARIANT), &survey->arena);
}

static struct take *add_take(struct survey *survey)
{
    struct take *take = ARRAY_PUSH(survey->takes, survey->count);
    for (size_t i = 0; i < TAKE_TEXTS; i++)
        take->texts[i] = "";
    return take;
}

static void list_variants(const struct scene *scene, struct strings *names)
{
    for (size_t i = 0; i < scene->objects.count; i++) {
        const struct model *model = scene->objects.items[i].model;
        for (size_t j = 0; model && j < model->variant_count && names->count <= SURVEY_MAX_TAKES; j++)
            if (*model->variants[j] && !strings_contain(names, model->variants[j]))
                strings_add(names, model->variants[j]);
    }
}

static bool list_takes(struct survey *survey, const struct scene *scene, const struct export_options *options,
                       struct error *err)
{
    struct strings variants = {0};
    if (options->all_variants)
        list_variants(scene, &variants);
    if (!variants.count)
        strings_add(&variants, options->view.variant ? options->view.variant : "");
    size_t shots = options->all_shots ? scene->shot_count : 1, count = shots * variants.count;
    for (size_t i = 0; count <= SURVEY_MAX_TAKES && i < count; i++) {
        const char *shot = options->all_shots ? scene->shots[i / variants.count].name : options->shot;
        struct take *take = add_take(survey);
        take->texts[TAKE_SHOT] = arena_strdup(&survey->arena, shot ? shot : "");
        take->texts[TAKE_VARIANT] = arena_strdup(&survey->arena, variants.items[i % variants.count]);
    }
    strings_finish(&variants);
    return survey->count || error_at(err, NOWHERE, "more shots and variants than the limit of %d", SURVEY_MAX_TAKES);
}

static bool has_resolution(const struct scene *scene, const char *shot)
{
    struct error found_again_when_opened;
    const struct shot *found = shot ? scene_find_shot(scene, shot, &found_again_when_opened) : NULL;
    return VIEW_GIVES(&scene->view, resolution) || (found && VIEW_GIVES(&found->view, resolution));
}

bool survey_open_take(const struct take *take, struct render_worker *worker, const struct destination *destination,
                      const struct source *source, struct request *request, struct error *err)
{
    const struct export_options *options = destination->options;
    struct view flags = options->view;
    if (source->image) {
        if (!render_worker_load(worker, source->path, err))
            return false;
        flags.textures = source->textures;
        flags.resolution = VIEW_GIVES(&flags, resolution) ? flags.resolution : (struct size){0};
        flags.given |= has_resolution(&worker->scene, text_or_null(take, TAKE_SHOT)) ? 0 : VIEW_BIT(resolution);
    }
    if (!render_worker_open(worker, source->path, text_or_null(take, TAKE_SHOT), &flags, request, err))
        return false;
    request->outputs = channels_outputs(&destination->encoding);
    request->more_frames = options->motion.kind != MOTION_STILL || options->all_variants ||
                           (options->all_shots && worker->scene.shot_count > 1);
    if (text_or_null(take, TAKE_VARIANT)) {
        request->settings.variant = take->texts[TAKE_VARIANT];
        request->settings.given |= VIEW_BIT(variant);
    }
    motion_add_defaults(&options->motion, &worker->scene, &request->settings);
    return true;
}

static bool choose_frames(struct take *take, const struct destination *destination, struct error *err)
{
    const struct frame_range *range = &destination->options->range;
    size_t total = take->timeline.count;
    if (range->given && range->last >= total)
        return error_at(err, NOWHERE, "--range ends at frame %zu, but the frames run from 0 to %zu", range->last,
                        total - 1);
    take->first = range->given ? range->first : 0;
    take->count = range->given ? range->last - range->first + 1 : total;
    if (!destination->many && destination->options->motion.kind != MOTION_STILL)
        shard_narrow(destination->options->shard, &take->first, &take->count);
    return true;
}

static bool place_views(struct take *take, struct render_worker *worker, const struct destination *destination,
                        const struct request *request, struct pool_result *result)
{
    const struct motion *motion = &destination->options->motion;
    struct world_bounds bounds;
    if (!renderer_measure(worker->renderer, request, &bounds, &result->error))
        return false;
    rig_set_bounds(&take->timeline.rig, &bounds, motion->views.normalize);
    take->footage.size = timeline_camera(&take->timeline, motion, 0).size;
    double farthest = 0;
    for (size_t frame = 0; frame < take->timeline.count; frame++) {
        struct sized_camera sized = timeline_camera(&take->timeline, motion, frame);
        struct pinhole camera = sized.pinhole;
        if (!channels_check_size(&destination->encoding, sized.size, &result->error))
            return false;
        farthest = fmax(farthest, rig_farthest(&take->timeline.rig.bounds, &camera));
        if (camera.orthographic && destination->options->camera_format == CAMERAS_COLMAP) {
            error_at(&result->error, NOWHERE, "COLMAP has no orthographic camera");
            return error_hint(&result->error, "leave out --ortho, or write --camera-format nerf");
        }
    }
    take->depth_scale = depth_has_levels(&destination->encoding) ? depth_scale_for(farthest) : 0;
    return true;
}

static const char *name_ids(const struct setup *setup, struct arena *arena)
{
    struct arena scratch = {0};
    struct buffer text = {0};
    json_t *names = json_object();
    for (size_t id = 1; id <= setup_id_count(setup); id++)
        json_object_set_new(names, text_format(&scratch, "%zu", id), json_text(setup_id_name(setup, id, &scratch)));
    json_append_to(&text, names, 0);
    json_decref(names);
    arena_finish(&scratch);
    return arena_adopt(arena, buffer_take(&text));
}

static bool prepare_take(struct survey *survey, struct take *take, struct render_worker *worker,
                         const struct destination *destination, const struct source *source, struct pool_result *result)
{
    const struct motion *motion = &destination->options->motion;
    struct request request;
    struct error *err = &result->error;
    if (!survey_open_take(take, worker, destination, source, &request, err) ||
        !timeline_make(motion, &worker->scene, &request.settings, &take->timeline, err) ||
        !choose_frames(take, destination, err))
        return false;
    vary_apply(&motion->vary, 0, take->timeline.count, &request.settings, &worker->arena);
    struct view view = scene_view(&worker->scene, NULL, &request.settings, &worker->arena);
    if (!channels_check_size(&destination->encoding, view.resolution, err))
        return false;
    if (!render_worker_prepare(worker, &request, result))
        return false;
    take->own_camera = VIEW_GIVES(&request.settings, camera);
    const struct frame_info *info = &worker->frame.info;
    take->footage = (struct footage){.size = info->size, .count = take->count, .fps = view.fps};
    for (int c = 0; c < 4; c++)
        take->footage.background[c] = (uint8_t)lroundf(view.background.colour[c] * 255);
    take->footage.opaque = info->pass_channels ? info->pass_channels < 4 : take->footage.background[3] == UINT8_MAX;
    take->texts[TAKE_RENDERER] = arena_strdup(&survey->arena, info->gpu.renderer);
    const struct setup *setup = renderer_setup(worker->renderer, &request, err);
    if (!setup)
        return false;
    if (destination->encoding.kinds[CHANNEL_ID])
        take->texts[TAKE_IDS] = name_ids(setup, &survey->arena);
    if (motion->kind == MOTION_VIEWS && !place_views(take, worker, destination, &request, result))
        return false;
    struct view last = view;
    if (take->count)
        timeline_seek(&take->timeline, motion, take->first + take->count - 1, &last);
    if (!renderer_check_time(worker->renderer, &request, last.time, err))
        return false;
    timeline_seek(&take->timeline, motion, 0, &request.settings);
    struct encode_options notes = {0};
    notes_describe(&notes, &request, info, &worker->arena);
    for (size_t i = 0; TAKE_SCENE_NOTE + i <= TAKE_ORIGIN_NOTE; i++)
        take->texts[TAKE_SCENE_NOTE + i] = arena_strdup(&survey->arena, notes.notes[i].text);
    return true;
}

const char *survey_inputs_note(const struct survey *survey, const struct take *take,
                               const struct encode_options *options, struct digest more, struct arena *arena)
{
    const int settings[] = {(int)options->compression, options->quality};
    more = digest_add(digest_add(more, &survey->checksum, sizeof survey->checksum), settings, sizeof settings);
    /* A shot's camera is in no note. */
    more = digest_add_text(more, take->own_camera ? take->texts[TAKE_SHOT] : "");
    for (size_t i = 0; i < COUNT_OF(options->notes); i++)
        more = digest_add_text(more, options->notes[i].text);
    return text_format(arena, "%016llx glshot " GLSHOT_VERSION, (unsigned long long)more.crc);
}

struct encode_options take_notes(const struct take *take, const struct encoding *encoding)
{
    const char *const *texts = take->texts;
    return (struct encode_options){encoding->compression,
                                   {{NOTE_SCENE, texts[TAKE_SCENE_NOTE]},
                                    {NOTE_VIEW, texts[TAKE_VIEW_NOTE]},
                                    {NOTE_RENDERER, texts[TAKE_RENDERER_NOTE]},
                                    {NOTE_ORIGIN, texts[TAKE_ORIGIN_NOTE]},
                                    {NOTE_INPUTS, texts[TAKE_INPUTS_NOTE]}},
                                   .quality = encoding->quality};
}

/* For a take that goes into one file. */
static void note_whole_take(struct survey *survey, struct take *take, const struct destination *destination)
{
    const struct export_options *options = destination->options;
    const struct motion *motion = &options->motion;
    const double numbers[] = {motion->kind,        motion->sweep,
                              motion->duration,    (double)take->first,
                              (double)take->count, (double)take->timeline.count,
                              options->columns,    destination->encoding.wide};
    struct digest more = digest_add(digest_of(numbers, sizeof numbers), motion->rings.items,
                                    motion->rings.count * sizeof *motion->rings.items);
    for (const struct variation *varied = motion->vary.items; varied < motion->vary.items + motion->vary.count;
         varied++)
        more = digest_add(digest_add(more, varied->to, sizeof varied->to), &varied->steps, sizeof varied->steps);
    struct encode_options notes = take_notes(take, &destination->encoding);
    const char *note = take->texts[TAKE_INPUTS_NOTE] = survey_inputs_note(survey, take, &notes, more, &survey->arena);
    take->done = options->resume && destination->sink->is_done(take->target.path, note, take->omission.kind);
}

/* Whatever the order in which a driver's plan reads them, and whichever of glshot's own shaders it takes. */
static uint64_t digest_files(const struct inputs *inputs)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < inputs->paths.count; i++) {
        const struct digest *digest = inputs_digest(inputs, inputs->paths.items[i]);
        if (digest && !text_starts_with(inputs->paths.items[i], EMBEDDED_ROOT "shaders/glshot/"))
            sum += digest_add_text(*digest, path_name(inputs->paths.items[i])).crc;
    }
    return sum;
}

bool survey_make(struct survey *survey, struct render_worker *worker, const struct destination *destination,
                 const struct source *source, struct pool_result *result)
{
    worker->found_in = source->root;
    bool ok = render_worker_load(worker, source->path, &result->error) &&
              list_takes(survey, &worker->scene, destination->options, &result->error);
    for (struct take *take = survey->takes; ok && take < survey->takes + survey->count; take++) {
        struct pool_result own = {0};
        aim(survey, take, destination, source);
        prepare_take(survey, take, worker, destination, source, &own);
        oom_locate(&own.error);
        take->error = own.error;
        result->wants_all_jobs |= own.wants_all_jobs;
        if (survey->count == 1) /* otherwise each take's frames give its own */
            warnings_add_all(&result->warnings, &own.warnings);
        for (size_t i = own.warnings.count; i-- > 0;)
            if (own.warnings.items[i].kind == ERROR_OMISSION)
                take->omission = own.warnings.items[i];
        worker_result_finish(&own);
    }
    /* Taken once every take has read its files, so that it is the same in every worker. */
    const struct inputs *inputs = &worker->scene.assets.inputs;
    survey->checksum = inputs->checksum;
    for (size_t i = 0; i < inputs->paths.count; i++)
        strings_add(&survey->inputs, inputs->paths.items[i]);
    uint64_t files = digest_files(inputs);
    for (struct take *take = survey->takes; take < survey->takes + survey->count; take++) {
        struct digest digest = digest_add_text(digest_of(&files, sizeof files), take->texts[TAKE_VIEW_NOTE]);
        take->subject = digest_add_text(digest, take->own_camera ? take->texts[TAKE_SHOT] : "").crc;
    }
    for (size_t i = 0; destination->sink && i < survey->count; i++)
        if (!survey->takes[i].error.kind)
            note_whole_take(survey, &survey->takes[i], destination);
    return ok;
}

/* The info is the takes; the data is their texts, and then the inputs. */
void survey_pack(const struct survey *survey, struct pool_result *result)
{
    for (size_t i = 0; i < survey->count; i++) {
        buffer_append(&result->info, &survey->takes[i], sizeof *survey->takes);
        strings_pack(&(struct strings){(char **)survey->takes[i].texts, TAKE_TEXTS}, &result->data);
    }
    strings_pack(&survey->inputs, &result->data);
}

void survey_unpack(struct survey *survey, const struct destination *destination, const struct source *source,
                   const struct pool_result *result)
{
    const char *text = buffer_text(&result->data), *end = text + result->data.size;
    for (size_t i = 0; i < result->info.size / sizeof *survey->takes; i++) {
        struct take *take = add_take(survey);
        memcpy(take, result->info.data + i * sizeof *take, sizeof *take);
        for (size_t j = 0; j < TAKE_TEXTS; j++, text += strlen(text) + 1)
            take->texts[j] = arena_strdup(&survey->arena, text);
        aim(survey, take, destination, source);
    }
    strings_unpack(&survey->inputs, text, (size_t)(end - text));
    if (!survey->count)
        add_take(survey)->error = result->error;
}

void survey_finish(struct survey *survey)
{
    free(survey->takes);
    strings_finish(&survey->inputs);
    arena_finish(&survey->arena);
    *survey = (struct survey){0};
}
