#include "app/suite/portable/portable.h"

#include <stdio.h>

#include "app/suite/portable/experiment.h"
#include "image/encode.h"

enum { MOST_OF_A_KIND = 10 };

struct checker {
    struct renderer *renderer;
    struct request request;
    const char *shot;
    struct job_result *result;
    struct inventory text; /* of the shaders as they are */
    double time;
    struct arena arena;
};

static struct finding make_finding(const struct checker *checker, enum finding_kind kind, struct portable_note note)
{
    enum { WIDEST = 200 };
    struct finding finding = {kind, .time = checker->time};
    error_fill(&finding.what, ERROR_INPUT, note.place.file ? note.place : IN_FILE(checker->request.scene->path), "%s",
               note.message);
    if (note.code && note.place.line)
        error_add_detail(&finding.what, "%4d | %.*s", note.place.line, WIDEST, note.code);
    if (note.hint)
        error_fill_hint(&finding.what, "%s", note.hint);
    snprintf(finding.shot, sizeof finding.shot, "%s", checker->shot);
    return finding;
}

/* With an experiment, it gets the diff of that one's last picture. */
static void report(struct checker *checker, enum finding_kind kind, struct portable_note note,
                   const struct experiment *experiment)
{
    struct job_result *result = checker->result;
    struct finding finding = make_finding(checker, kind, note);
    if (findings_have(result, &finding) || (experiment && experiment->err->kind))
        return;
    struct image diff = {0};
    struct buffer png = {0};
    if (!experiment ||
        (experiment_draw_diff(experiment, &diff) &&
         image_encode(&diff, &(struct encode_options){COMPRESSION_FAST, {{NOTE_PLACE, ""}}}, &png, experiment->err))) {
        finding.pixels = experiment ? experiment->faults : 0;
        finding.diff_size = png.size;
        buffer_append(&result->info, &finding, sizeof finding);
        buffer_append(&result->data, buffer_text(&png), png.size);
    }
    buffer_finish(&png);
    image_finish(&diff);
}

static void report_all(struct checker *checker, enum finding_kind kind, struct portable_notes notes)
{
    for (size_t i = 0; i < notes.count && i < MOST_OF_A_KIND; i++)
        report(checker, kind, notes.items[i], NULL);
}

/* The shaders compile as they are written, so a refusal of them with sites is glshot's failure and not the user's. */
static bool list_sites(struct checker *checker, struct request *request, enum glsl_way way, struct inventory *inventory)
{
    struct error err = {0};
    request->instrumentation.way = way;
    if (renderer_inventory(checker->renderer, request, inventory, &err))
        return true;
    if (err.kind == ERROR_MACHINE) {
        checker->result->error = err;
        return false;
    }
    warnings_note(&checker->result->warnings, WARNING_NOT_TRIED, ((struct place){err.file, err.line}),
                  "write this line more plainly, or give --allow-incomplete",
                  "--portable could not try this shader in every way: %s", err.message);
    return false;
}

static bool has_sites(const struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->shaders.count; i++)
        if (inventory->shaders.items[i].sites.count)
            return true;
    return false;
}

/* More than any shader has, and few enough for a float to count. */
enum { ALL_SITES = 1 << 24 };

/* A float that falls apart spoils all that follows it, so only the worst line is named. */
static void blame_precision(struct checker *checker, struct experiment *experiment)
{
    const struct inventory *inventory = experiment->inventory;
    const struct inventory_shader *worst = NULL;
    double most = -1;
    for (size_t i = 0; i < inventory->shaders.count; i++) {
        const struct inventory_shader *shader = &inventory->shaders.items[i];
        if (!shader->sites.count)
            continue;
        if (inventory->shaders.count > 1)
            experiment_changes(experiment, shader, 0, ALL_SITES);
        worst = experiment->amount > most ? shader : worst;
        most = fmax(most, experiment->amount);
    }
    if (!worst)
        return;
    size_t site = experiment_find_worst(experiment, worst);
    if (experiment_changes(experiment, NULL, 0, ALL_SITES) && experiment_holds_with_stand_ins(experiment))
        report(checker, FINDING_PRECISION, worst->sites.items[site], experiment);
}

/* Returns whether any one shader changes the picture. */
static bool blame_each(struct checker *checker, struct experiment *experiment, enum finding_kind kind)
{
    const struct inventory *inventory = experiment->inventory;
    size_t found = 0;
    for (const struct inventory_shader *shader = inventory->shaders.items;
         shader < inventory->shaders.items + inventory->shaders.count; shader++) {
        for (size_t first = 0;
             found < MOST_OF_A_KIND && experiment_changes(experiment, shader, first, shader->sites.count); found++) {
            size_t site = experiment_find_first(experiment, shader, first);
            if ((experiment_changes(experiment, shader, site, site + 1) ||
                 experiment_changes(experiment, shader, first, site + 1)) &&
                (kind == FINDING_UNSET || experiment_holds_with_stand_ins(experiment)))
                report(checker, kind, shader->sites.items[site], experiment);
            first = site + 1;
        }
    }
    return found > 0;
}

static void try_way(struct checker *checker, enum glsl_way way, enum finding_kind kind)
{
    struct inventory inventory = {0};
    struct experiment experiment = {checker->renderer, checker->request, &inventory, &checker->result->error};
    if (list_sites(checker, &experiment.request, way, &inventory) && has_sites(&inventory)) {
        experiment_start(&experiment);
        bool changes = experiment_changes(&experiment, NULL, 0, ALL_SITES);
        if (changes && way == WAY_HALF)
            blame_precision(checker, &experiment);
        else if (changes && !blame_each(checker, &experiment, kind) &&
                 experiment_changes(&experiment, NULL, 0, ALL_SITES))
            report(checker, kind,
                   (struct portable_note){.message =
                                              "several shaders together use values that another device may not give",
                                          .hint = "look at each pass alone, with --pass"},
                   &experiment);
    }
    experiment_finish(&experiment);
    inventory_finish(&inventory);
}

/* Names the first operation without which some of it is gone, if there is one. */
static void blame_not_finite(struct checker *checker, const struct experiment *found, const char *what,
                             struct place place)
{
    struct inventory inventory = {0};
    struct experiment experiment = {checker->renderer, found->request, &inventory, found->err, found->pass};
    struct portable_note note = {place, NULL, text_format(&checker->arena, "%s has NaN or infinity", what),
                                 "devices show those differently; look for 0 / 0, and --print gives a pixel's values"};
    if (list_sites(checker, &experiment.request, WAY_FINITE, &inventory))
        experiment_start(&experiment);
    for (size_t i = 0; i < inventory.shaders.count; i++) {
        const struct inventory_shader *shader = &inventory.shaders.items[i];
        if (!experiment_changes(&experiment, shader, 0, shader->sites.count))
            continue;
        const struct portable_note *site = &shader->sites.items[experiment_find_first(&experiment, shader, 0)];
        note = (struct portable_note){site->place, site->code,
                                      text_format(&checker->arena, "%s, from %s here", note.message, site->message),
                                      note.hint};
        break;
    }
    report(checker, FINDING_NOT_FINITE, note, found);
    experiment_finish(&experiment);
    inventory_finish(&inventory);
}

/* With no pass, it is the picture. Returns whether it has any. */
static bool seek_not_finite(struct checker *checker, struct pass_output output)
{
    struct experiment experiment = {checker->renderer, checker->request, &checker->text, &checker->result->error,
                                    output};
    request_as_written(&experiment.request);
    experiment_start(&experiment);
    bool found = experiment.faults && experiment_holds_with_stand_ins(&experiment);
    if (found)
        blame_not_finite(checker, &experiment,
                         output.pass
                             ? text_format(&checker->arena, "pass `%s`", pass_output_name(output, &checker->arena))
                             : "the picture",
                         output.pass ? output.pass->place : NOWHERE);
    experiment_finish(&experiment);
    return found;
}

/* It spreads to whatever reads it, so only the first that has any is named. A package cannot say `finite: false`. */
static void try_finite(struct checker *checker)
{
    const struct scene *scene = checker->request.scene;
    for (size_t i = 0; i < checker->text.float_passes.count; i++) {
        struct pass_output output = checker->text.float_passes.items[i];
        if ((output.pass->finite || scene->is_shader) && seek_not_finite(checker, output))
            return;
    }
    if (!scene_view(scene, NULL, &checker->request.settings, &checker->arena).pass)
        seek_not_finite(checker, (struct pass_output){0});
}

static bool has_kind(const struct job_result *result, size_t since, enum finding_kind kind)
{
    for (size_t i = since; i < findings_count(result); i++)
        if (findings_of(result)[i].kind == kind)
            return true;
    return false;
}

/* Leaves out the kinds that were found from that finding on. */
static void try_ways(struct checker *checker, size_t since)
{
    struct job_result *result = checker->result;
    if (!result->error.kind && !has_kind(result, since, FINDING_UNSET))
        try_way(checker, WAY_UNSET, FINDING_UNSET);
    if (!result->error.kind)
        try_way(checker, WAY_UNDEFINED, FINDING_UNDEFINED);
    if (!result->error.kind && !has_kind(result, since, FINDING_NOT_FINITE))
        try_finite(checker);
    if (!result->error.kind && !has_kind(result, since, FINDING_PRECISION))
        try_way(checker, WAY_HALF, FINDING_PRECISION);
}

/* In seconds. Each is exact in 16 bits, so that only what a shader does with it can go wrong. Feedback has to draw
 * every frame before it. */
static double later_time(const struct checker *checker)
{
    double duration = checker->request.scene->duration;
    return duration > 0 ? duration * 0.40625 : checker->text.replays ? 0.40625 : 100.25;
}

static void check_drawn(struct checker *checker, const struct view *view)
{
    size_t since = findings_count(checker->result);
    try_ways(checker, since);
    if (VIEW_GIVES(view, time) || !(checker->text.reads_time || checker->text.replays))
        return;
    checker->request.settings.time = checker->time = later_time(checker);
    checker->request.settings.given |= VIEW_BIT(time);
    try_ways(checker, since);
}

bool portable_check(struct renderer *renderer, const struct request *request, const char *shot,
                    struct job_result *result)
{
    struct checker checker = {renderer, *request, shot, result};
    struct view view = scene_view(request->scene, NULL, &request->settings, &checker.arena);
    checker.time = view.time;
    checker.request.instrumentation =
        (struct instrumentation){.way = WAY_TEXT, .own_shaders = entries_find(&view.defines, PORTABLE_OWN_MACRO)};
    checker.request.more_frames = true;
    if (renderer_inventory(renderer, &checker.request, &checker.text, &result->error)) {
        result->error = (struct error){0};
        report_all(&checker, FINDING_INVALID, checker.text.invalid);
        report_all(&checker, FINDING_NEEDS, checker.text.needs);
        for (size_t i = 0; i < checker.text.unread.count; i++)
            warnings_note(&result->warnings, WARNING_NOT_TRIED, checker.text.unread.items[i].place,
                          "write it more plainly, or give --allow-incomplete",
                          "--portable cannot follow %s, so the stage is not tried",
                          checker.text.unread.items[i].message);
        if (checker.text.shaders.count)
            check_drawn(&checker, &view);
    }
    inventory_finish(&checker.text);
    arena_finish(&checker.arena);
    return !result->error.kind;
}
