#include "app/suite/models/judge.h"

#include "app/files/access.h"
#include "app/process/oom.h"
#include "base/files/path.h"
#include "shape/describe.h"

/* The formats whose specifications fix the unit so. */
#define IN_METRES ".gltf .glb .vrm"

static bool has_only_surface(const struct model *model)
{
    bool only = !model->clip_count && !model->light_count && !model->camera_count;
    for (const struct part *part = model->parts; only && part < model->parts + model->part_count; part++)
        only = part->surface->flat && !part->surface->material &&
               !attributes_find(&part->surface->mesh.vertices, ATTRIBUTE_COLOR);
    return only;
}

static bool is_of_looks(const struct error *warning)
{
    return warning->warning == WARNING_MAP_LEFT_OUT || warning->warning == WARNING_TEXTURE_MISSING ||
           warning->warning == WARNING_MATERIAL_LEFT_OUT;
}

bool model_pair_take(struct model_pair *pair, int side, const struct scene *scene, struct error *err)
{
    const struct model *model = scene->objects.items->model;
    for (size_t i = 0; i < scene->warnings.count; i++)
        pair->incomplete[side] |=
            scene->warnings.items[i].kind == ERROR_OMISSION && !is_of_looks(&scene->warnings.items[i]);
    pair->only_surface[side] = has_only_surface(model);
    pair->difference.conventions[side] = (struct convention){model->up, path_has_extension(scene->path, IN_METRES)};
    oom_note(OOM_COMPARING, scene->path);
    return shape_from_model(&pair->difference.shapes[side], model, err);
}

bool model_pair_read(struct model_pair *pair, int side, struct model_file file, struct warnings *warnings,
                     struct error *err)
{
    struct scene scene = {.found_in = file.found_in, .assets = {.inputs.reach.options = file.reach, .lazy = true}};
    oom_note(OOM_LOADING, file.path);
    bool ok = scene_load(&scene, file.path, err) && model_pair_take(pair, side, &scene, err);
    access_note_inputs(&scene.assets.inputs.paths);
    for (size_t i = 0; i < scene.warnings.count; i++) {
        struct error *warning = &scene.warnings.items[i];
        warning->kind = is_of_looks(warning) ? ERROR_WARNING : warning->kind;
        warnings_add(warnings, warning);
    }
    scene_finish(&scene);
    return ok;
}

static struct reals copy_point(struct point point, struct arena *arena)
{
    return (struct reals){arena_copy(arena, (double[]){point.x, point.y, point.z}, 3, sizeof(double)), 3};
}

static const double *copy_if(bool applies, double value, struct arena *arena)
{
    return applies ? ARENA_CLONE(arena, value) : NULL;
}

static const struct conversion_figures *copy_conversion(const struct conversion *conversion, struct arena *arena)
{
    static const char *const axes[] = {"x", "y", "z"};
    bool turns = conversion->from != conversion->to, moves = point_magnitude(conversion->shift) > 0;
    struct conversion_figures figures = {
        conversion->scale, turns ? axes[conversion->to] : NULL, turns ? axes[conversion->from] : NULL,
        moves ? copy_point(point_sub((struct point){0}, conversion->shift), arena) : (struct reals){0}};
    return turns || moves || conversion->scale != 1 ? ARENA_CLONE(arena, figures) : NULL;
}

static struct surface_figures figures_of_surfaces(const struct difference *difference, struct arena *arena)
{
    const struct shape *old = &difference->shapes[SHAPE_OLD], *new = &difference->shapes[SHAPE_NEW];
    bool has_place = difference->greatest.distance > 0;
    return (struct surface_figures){
        .match = difference->match,
        .distance = difference->greatest.distance,
        .tolerance = difference->tolerance,
        .at = has_place ? copy_point(difference->greatest.point, arena) : (struct reals){0},
        .on = !has_place                               ? ""
              : difference->greatest_side == SHAPE_OLD ? "expected"
                                                       : "actual",
        .expected_size = copy_point(box_size(old->box), arena),
        .actual_size = copy_point(box_size(new->box), arena),
        .size_change = copy_point(point_sub(box_size(new->box), box_size(old->box)), arena),
        .expected_volume = copy_if(old->volume > 0, old->volume, arena),
        .actual_volume = copy_if(new->volume > 0, new->volume, arena),
        .volume_change = copy_if(old->volume > 0 && new->volume > 0, new->volume - old->volume, arena),
        .chordal_error = old->chordal_error + new->chordal_error,
        .converted = copy_conversion(&difference->applied, arena),
        .only_difference = difference->is_explained ? copy_conversion(&difference->explanation, arena) : NULL,
    };
}

bool model_pair_judge(struct model_pair *pair, const struct render_worker *worker, const double *tolerance,
                      struct test_result *result, struct buffer *message, struct error *err)
{
    pair->difference.wanted_tolerance = tolerance;
    pair->difference.threads = worker->cores;
    if (!difference_judge(&pair->difference, err))
        return false;
    struct surface_figures figures = figures_of_surfaces(&pair->difference, result->arena);
    result->incomplete |= pair->incomplete[SHAPE_OLD] || pair->incomplete[SHAPE_NEW];
    if (figures.match && result->incomplete && !worker->options.allow_incomplete) {
        figures.match = false;
        buffer_printf(message,
                      "a part of %s could not be read, so they cannot match without --allow-incomplete\n"
                      "in the rest, ",
                      !pair->incomplete[SHAPE_NEW]   ? "the old model"
                      : !pair->incomplete[SHAPE_OLD] ? "the new model"
                                                     : "each model");
    }
    difference_describe(&pair->difference, message);
    result->surfaces = ARENA_CLONE(result->arena, figures);
    return true;
}

void model_pair_finish(struct model_pair *pair)
{
    difference_finish(&pair->difference);
}
