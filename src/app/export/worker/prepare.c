#include "app/export/worker/prepare.h"

#include "app/export/fingerprint.h"
#include "app/export/worker/fit_views.h"
#include "app/export/worker/place_views.h"
#include "app/files/notes.h"
#include "app/process/oom.h"
#include "base/json.h"

enum { MOST_ITEMS = 10000 };

static void list_variants(const struct scene *scene, struct strings *names)
{
    for (size_t i = 0; i < scene->objects.count; i++) {
        const struct model *model = scene->objects.items[i].model;
        for (size_t j = 0; model && j < model->variant_count && names->count <= MOST_ITEMS; j++)
            if (*model->variants[j] && !strings_contain(names, model->variants[j]))
                strings_add(names, model->variants[j]);
    }
}

static bool list_items(struct item_list *list, const struct scene *scene, const struct destination *destination,
                       const struct source *source, struct error *err)
{
    const struct export_options *options = destination->options;
    struct strings variants = {0};
    if (options->all_variants)
        list_variants(scene, &variants);
    if (!variants.count)
        strings_add(&variants, options->view.variant ? options->view.variant : "");
    size_t shots = options->all_shots ? scene->shot_count : 1, count = shots * variants.count;
    for (size_t i = 0; count <= MOST_ITEMS && i < count; i++) {
        const char *shot = options->all_shots ? scene->shots[i / variants.count].name : options->shot;
        item_list_add(list, destination, source, shot ? shot : "", variants.items[i % variants.count]);
    }
    strings_finish(&variants);
    return list->count || error_at(err, NOWHERE, "more shots and variants than the limit of %d", MOST_ITEMS);
}

/* An item with no shot has an empty one. */
static const struct shot *shot_of(const struct item *item, const struct scene *scene)
{
    static const struct shot none;
    struct error found_again_when_opened;
    const char *name = item_text(item, ITEM_SHOT);
    const struct shot *found = name ? scene_find_shot(scene, name, &found_again_when_opened) : NULL;
    return found ? found : &none;
}

static bool has_resolution(const struct item *item, const struct scene *scene)
{
    return scene->chain || VIEW_GIVES(&scene->view, resolution) || VIEW_GIVES(&shot_of(item, scene)->view, resolution);
}

bool prepare_request(const struct item *item, struct render_worker *worker, struct request *request, struct error *err)
{
    const struct source *source = item->source;
    const struct destination *destination = item->destination;
    const struct export_options *options = destination->options;
    struct view flags = options->view;
    if (source->image) {
        if (!render_worker_load(worker, source->path, err))
            return false;
        flags.textures = source->textures;
        flags.resolution = VIEW_GIVES(&flags, resolution) ? flags.resolution : (struct size){0};
        flags.given |= has_resolution(item, &worker->scene) ? 0 : VIEW_BIT(resolution);
    }
    if (!render_worker_open(worker, source->path, item_text(item, ITEM_SHOT), &flags, request, err))
        return false;
    request->outputs = channels_outputs(&destination->encoding);
    request->more_frames = options->motion.kind != MOTION_STILL || options->all_variants ||
                           (options->all_shots && worker->scene.shot_count > 1);
    if (item_text(item, ITEM_VARIANT)) {
        request->settings.variant = item->texts[ITEM_VARIANT];
        request->settings.given |= VIEW_BIT(variant);
    }
    motion_add_defaults(&options->motion, &shot_of(item, &worker->scene)->motion, &worker->scene, &request->settings,
                        &worker->arena);
    return true;
}

static bool choose_frames(struct item *item, struct error *err)
{
    const struct destination *destination = item->destination;
    const struct frame_range *range = &destination->options->range;
    size_t total = item->timeline.count;
    if (range->given && range->last >= total)
        return error_at(err, NOWHERE, "--range ends at frame %zu, but the frames run from 0 to %zu", range->last,
                        total - 1);
    item->first = range->given ? range->first : 0;
    item->count = range->given ? range->last - range->first + 1 : total;
    if (!destination->many && destination->options->motion.kind != MOTION_STILL)
        shard_narrow(destination->options->shard, &item->first, &item->count);
    return true;
}

static const char *name_ids(const struct setup *setup, struct arena *arena)
{
    struct arena scratch = {0};
    struct buffer text = {0};
    json_t *names = json_object();
    const char **listed = setup_id_names(setup, &scratch);
    for (size_t id = 1, count = setup_id_count(setup); id <= count; id++)
        json_object_set_new(names, text_format(&scratch, "%zu", id), json_text(listed[id]));
    json_append_to(&text, names, 0);
    json_decref(names);
    arena_finish(&scratch);
    return arena_adopt(arena, buffer_take(&text));
}

static uint64_t find_unmatched(const struct setup *setup, const struct entries *flags)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < setup->unmatched.count; i++)
        bits |= UINT64_C(1) << (entries_find(flags, setup->unmatched.items[i]) - flags->items);
    return bits;
}

static bool prepare_views(struct item *item, struct render_worker *worker, const struct request *request,
                          struct error *err)
{
    const struct export_options *options = item->destination->options;
    struct world_bounds bounds;
    if (!renderer_measure(worker->renderer, request, &bounds, err) ||
        (options->motion.views.fills && !fit_views(item, &bounds, worker->renderer, request, err)) ||
        !place_views(item, &bounds, err))
        return false;
    if (!motion_is_drawing(&options->motion))
        return true;
    const struct setup *setup = renderer_setup(worker->renderer, request, err);
    if (!setup)
        return false;
    const struct model *model = worker->scene.is_model ? setup->objects.items->object->model : NULL;
    item->drawing = drawing_plan(&item->timeline, &options->motion, model ? model->unit : NULL);
    const vec3s extra = setup_extra_size(setup);
    for (int c = 0; c < 3; c++)
        item->drawing.size[c] += item->drawing.size[c] > 0 ? extra.raw[c] : 0;
    return true;
}

static bool prepare_item(struct item_list *list, struct item *item, struct render_worker *worker,
                         struct job_result *result)
{
    const struct destination *destination = item->destination;
    const struct motion *motion = &destination->options->motion;
    struct request request;
    struct error *err = &result->error;
    if (!prepare_request(item, worker, &request, err) ||
        !timeline_make(motion, &shot_of(item, &worker->scene)->motion, &destination->options->view, &worker->scene,
                       &request.settings, &item->timeline, &worker->arena, err) ||
        !choose_frames(item, err))
        return false;
    vary_apply(&motion->vary, 0, item->timeline.count, &request.settings, &worker->arena);
    struct view view = scene_view(&worker->scene, NULL, &request.settings, &worker->arena);
    if (!channels_check_size(&destination->encoding, view.resolution, err))
        return false;
    if (!render_worker_prepare(worker, &request, result) ||
        !print_check_places(&destination->options->print, &worker->frame.info, err))
        return false;
    item->own_camera = VIEW_GIVES(&request.settings, camera);
    const struct frame_info *info = &worker->frame.info;
    item->frames = (struct frames_desc){.size = info->size, .count = item->count, .fps = item->timeline.rate};
    for (int c = 0; c < 4; c++)
        item->frames.background[c] = (uint8_t)lroundf(view.background.colour[c] * 255);
    item->frames.opaque = info->pass_channels ? info->pass_channels < 4 : item->frames.background[3] == UINT8_MAX;
    item->texts[ITEM_RENDERER] = arena_strdup(&list->arena, info->gpu.renderer);
    const struct setup *setup = renderer_setup(worker->renderer, &request, err);
    if (!setup)
        return false;
    if (destination->encoding.kinds[CHANNEL_ID])
        item->texts[ITEM_IDS] = name_ids(setup, &list->arena);
    item->unmatched = find_unmatched(setup, &destination->options->view.hide);
    if (motion->kind == MOTION_VIEWS && !prepare_views(item, worker, &request, err))
        return false;
    struct view last = view;
    if (item->count)
        timeline_seek(&item->timeline, motion, item->first + item->count - 1, &last);
    if (!renderer_check_time(worker->renderer, &request, last.time, err))
        return false;
    timeline_seek(&item->timeline, motion, 0, &request.settings);
    struct encode_options notes = {0};
    notes_describe(&notes, &request, info, &worker->arena);
    for (size_t i = 0; ITEM_SCENE_NOTE + i <= ITEM_ORIGIN_NOTE; i++)
        item->texts[ITEM_SCENE_NOTE + i] = arena_strdup(&list->arena, notes.notes[i].text);
    return true;
}

bool prepare_items(struct item_list *list, struct render_worker *worker, const struct destination *destination,
                   const struct source *source, struct job_result *result)
{
    worker->found_in = source->root;
    bool ok = render_worker_load(worker, source->path, &result->error) &&
              list_items(list, &worker->scene, destination, source, &result->error);
    for (struct item *item = list->items; ok && item < list->items + list->count; item++) {
        struct job_result own = {0};
        prepare_item(list, item, worker, &own);
        oom_locate(&own.error);
        item->error = own.error;
        result->wants_all_jobs |= own.wants_all_jobs;
        if (list->count == 1) /* otherwise each item's frames give its own */
            warnings_add_all(&result->warnings, &own.warnings);
        for (size_t i = own.warnings.count; i-- > 0;)
            if (own.warnings.items[i].kind == ERROR_OMISSION)
                item->omission = own.warnings.items[i];
        job_result_finish(&own);
    }
    /* Once every item has read its files, so that it is the same in every worker. */
    const struct inputs *inputs = &worker->scene.assets.inputs;
    for (size_t i = 0; i < inputs->paths.count; i++)
        strings_add(&list->inputs, inputs->paths.items[i]);
    uint64_t files = fingerprint_inputs(inputs);
    for (struct item *item = list->items; item < list->items + list->count; item++) {
        item->contents = inputs->digest.hash;
        item->subject = fingerprint_subject(item, files);
        if (!destination->sink || item->error.kind)
            continue;
        const char *note = item->texts[ITEM_INPUTS_NOTE] = fingerprint_item(item, &list->arena);
        item->done = destination->options->resume && !destination->options->print.count &&
                     destination->sink->is_done(item->target.path, note, item->omission.kind);
    }
    return ok;
}
