#include "render/trace/support.h"

#include "render/material/material.h"

#define OR_RASTERISE "or leave out `trace`"

static bool check_object(const struct setup_object *given, struct error *err)
{
    const struct object *object = given->object;
    if (object_has_own_shader(object)) {
        error_at(err, object->place,
                 "an object with its own shader cannot be traced, since only a GL driver can run that");
        return error_hint(err, "give it a `material` in place of the shader, " OR_RASTERISE);
    }
    if (!object_is_plain(object)) {
        error_at(err, object->place, "an object with its own GL state, attributes or buffers cannot be traced");
        return error_hint(err, "keep only its mesh, pose, `material` and `cull`, " OR_RASTERISE);
    }
    if (given->view.shading == SHADING_NORMALS || given->view.shading == SHADING_WIREFRAME) {
        error_at(err, object->place, "`shading: %s` has no light to trace",
                 given->view.shading == SHADING_NORMALS ? "normals" : "wireframe");
        return error_hint(err, "choose `lit` or `clay`, " OR_RASTERISE);
    }
    for (size_t i = 0; i < object->model->part_count; i++) {
        const struct mesh *mesh = &object->model->parts[i].surface->mesh;
        if (mesh->points && mesh->kind != MESH_FULLSCREEN)
            continue;
        error_at(err, object->place, "this mesh has no place in space, so it cannot be traced");
        return error_hint(err, "give the object another, " OR_RASTERISE);
    }
    return true;
}

/* "lines" or "points", if it has either; or NULL. */
static const char *find_surfaceless(const struct mesh *mesh)
{
    for (size_t i = 0; i < mesh->range_count; i++)
        if (mesh->ranges[i].mode > DRAW_FAN && mesh->ranges[i].count)
            return mesh->ranges[i].mode == DRAW_LINES ? "lines" : "points";
    return NULL;
}

/* Many models have a few stray lines, often in the same node as their faces. */
static bool check_surfaces(const struct setup *setup, struct warnings *warnings, struct error *err)
{
    const char *found = NULL;
    bool any = false;
    for (size_t i = 0; i < setup->objects.count; i++) {
        const struct object *object = setup->objects.items[i].object;
        for (const struct part *part = object->model->parts; part < object->model->parts + object->model->part_count;
             part++) {
            const char *kind = find_surfaceless(&part->surface->mesh);
            any |= mesh_triangle_count(&part->surface->mesh) > 0;
            found = kind ? kind : found;
            if (kind)
                warnings_note(warnings, WARNING_PART_LEFT_OUT,
                              object->model->path ? IN_FILE(object->model->path) : object->place,
                              "to do without them, give --allow-incomplete or --hide their nodes; " OR_RASTERISE,
                              "%s have no surface to trace, and are left out", kind);
        }
    }
    if (any || !found)
        return true;
    error_at(err, IN_FILE(setup->scene->path), "%s have no surface, so they cannot be traced", found);
    return error_hint(err, "make a mesh of them, " OR_RASTERISE);
}

bool support_check(const struct setup *setup, struct warnings *warnings, struct error *err)
{
    const struct passes *passes = &setup->passes;
    for (size_t i = 0; i < setup->objects.count; i++)
        if (!check_object(&setup->objects.items[i], err))
            return false;
    if (!passes->count)
        return check_surfaces(setup, warnings, err);
    error_at(err, passes->items->place, "a scene with passes cannot be traced, since only a GL driver can run those");
    return error_hint(err, "save what they draw with --pass, and give the files as maps, " OR_RASTERISE);
}

bool support_check_size(const struct setup *setup, const struct extent *extent, struct error *err)
{
    const double least = 1e-10, most = 1e10;
    if (extent->radius >= least && extent->radius <= most)
        return true;
    error_at(err, IN_FILE(setup->scene->path),
             "the objects reach %g from their middle, and only %g to %g can be traced", extent->radius, least, most);
    return error_hint(err, "give them a `scale`, " OR_RASTERISE);
}
