#include "api/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "model/crease.h"

struct glshot_mesh *mesh_allocate(void)
{
    struct glshot_mesh *mesh = memory_zeroed(1, sizeof *mesh);
    *mesh = (struct glshot_mesh){1, PTHREAD_RWLOCK_INITIALIZER};
    return mesh;
}

void mesh_release(struct glshot_mesh *mesh)
{
    if (!mesh || --mesh->references)
        return;
    warnings_finish(&mesh->warnings);
    arena_finish(&mesh->arena);
    free(mesh);
}

void glshot_mesh_destroy(struct glshot_mesh *mesh)
{
    mesh_release(mesh);
}

/* NULL values pass. */
static bool check_values(const float *values, size_t rows, size_t size, bool are_colours, const char *name,
                         struct error *err)
{
    float least = are_colours ? 0 : (float)-MAX_COORDINATE, most = are_colours ? 1.001F : (float)MAX_COORDINATE;
    for (size_t i = 0; values && i < rows * size; i++) {
        if (values[i] >= least && values[i] <= most)
            continue;
        error_at(err, NOWHERE, "the %s of vertex %zu holds %g", name, i / size, values[i]);
        return error_hint(err, are_colours ? "give numbers from 0 to 1: divide levels by 255"
                                           : "give finite numbers, no further from 0 than 1e15");
    }
    return true;
}

static bool check_faces(const struct glshot_mesh_desc *desc, size_t corners, struct error *err)
{
    if (corners > 3)
        return error_at(err, NOWHERE, "a face has 3, 2 or 1 corners, not %d", desc->corners);
    if (!desc->faces && desc->face_count)
        return call_require(NULL, "faces", err);
    if (!desc->faces && desc->vertex_count % corners) {
        error_at(err, NOWHERE, "%zu vertices cannot make whole faces of %zu corners", desc->vertex_count, corners);
        return error_hint(err, "give the faces; for points, each has 1 corner");
    }
    if (desc->faces && (!desc->face_count || desc->face_count > 2 * (size_t)MESH_MAX_VERTICES))
        return error_at(err, NOWHERE, "a mesh takes 1 to %d faces, not %zu", 2 * MESH_MAX_VERTICES, desc->face_count);
    for (size_t i = 0; i < desc->face_count * corners; i++)
        if (desc->faces[i] >= desc->vertex_count)
            return error_at(err, NOWHERE, "face %zu names vertex %u, but they run from 0 to %zu", i / corners,
                            desc->faces[i], desc->vertex_count - 1);
    return true;
}

static bool read_mesh(const struct glshot_mesh_desc *desc, struct mesh *mesh, struct arena *arena, struct error *err)
{
    const struct {
        struct attribute attribute;
        const char *noun;
    } given[] = {{{ATTRIBUTE_POSITION, 3, desc->positions}, "position"},
                 {{ATTRIBUTE_NORMAL, 3, desc->normals}, "normal"},
                 {{ATTRIBUTE_TEXCOORD, 2, desc->texcoords}, "texcoord"},
                 {{ATTRIBUTE_COLOR, 4, desc->colors}, "color"}};
    size_t rows = desc->vertex_count, corners = desc->corners ? (size_t)desc->corners : 3;
    if (!rows || rows > MESH_MAX_VERTICES)
        return error_at(err, NOWHERE, "a mesh takes 1 to %d vertices, not %zu", MESH_MAX_VERTICES, rows);
    if (!call_require(desc->positions, "positions", err) || !check_faces(desc, corners, err))
        return false;
    if (!(fabs(desc->origin[0]) + fabs(desc->origin[1]) + fabs(desc->origin[2]) <= MAX_COORDINATE))
        return error_at(err, NOWHERE, "a mesh's origin must be finite, and no further from 0 than %g", MAX_COORDINATE);
    *mesh = (struct mesh){.vertices.rows = rows, .index_count = desc->face_count * corners, .range_count = 1};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        const struct attribute *own = &given[i].attribute;
        if (!check_values(own->values, rows, (size_t)own->size, own->size == 4, given[i].noun, err))
            return false;
        if (own->values)
            attributes_put(&mesh->vertices, own->name, own->size,
                           arena_copy(arena, own->values, rows * (size_t)own->size, sizeof(float)));
    }
    mesh->points = mesh->vertices.items->values;
    mesh->indices = desc->faces ? arena_copy(arena, desc->faces, mesh->index_count, sizeof *desc->faces) : NULL;
    enum draw_mode mode = corners == 3 ? DRAW_TRIANGLES : corners == 2 ? DRAW_LINES : DRAW_POINTS;
    mesh->ranges[0] = (struct draw_range){mode, 0, desc->faces ? mesh->index_count : rows};
    if (corners == 3 && !desc->normals && desc->creases)
        crease_make_normals(mesh, NULL, arena);
    else if (corners == 3 && !desc->normals)
        mesh_make_normals(mesh, arena);
    return true;
}

static bool replace(struct glshot_mesh *mesh, const struct glshot_mesh_desc *given, struct call *call)
{
    struct glshot_mesh_desc desc;
    struct mesh made;
    if (!call_require(mesh, "mesh", &call->err) || !call_read_struct(given, &desc, sizeof desc, "desc", &call->err) ||
        !read_mesh(&desc, &made, &call->arena, &call->err))
        return false;
    struct model model = *model_from_mesh(&call->arena, &made);
    memcpy(model.origin, desc.origin, sizeof model.origin);
    pthread_rwlock_wrlock(&mesh->lock);
    model.deformations = mesh->model.deformations;
    model.replacements = mesh->model.replacements + (mesh->model.parts != NULL);
    mesh->model = model;
    mesh->creases = desc.creases && !desc.normals && mesh_has_surface(&made);
    struct arena old = mesh->arena;
    mesh->arena = call->arena;
    call->arena = old;
    pthread_rwlock_unlock(&mesh->lock);
    return true;
}

bool glshot_mesh_replace(struct glshot_mesh *mesh, const struct glshot_mesh_desc *desc, struct glshot_error **error)
{
    struct call call;
    call_begin(&call);
    return call_end(&call, replace(mesh, desc, &call), error);
}

struct glshot_mesh *glshot_mesh_create(const struct glshot_mesh_desc *desc, struct glshot_error **error)
{
    struct glshot_mesh *mesh = mesh_allocate();
    if (glshot_mesh_replace(mesh, desc, error))
        return mesh;
    mesh_release(mesh);
    return NULL;
}

static bool deform(struct glshot_mesh *mesh, const float *positions, const float *normals, size_t rows,
                   struct call *call)
{
    struct mesh moved = mesh->model.parts->surface->mesh;
    const struct attribute *own_normals = attributes_find(&mesh->model.parts->surface->mesh.vertices, ATTRIBUTE_NORMAL);
    if (mesh->creases || (normals && !own_normals)) {
        error_at(&call->err, NOWHERE,
                 mesh->creases ? "new positions may give this mesh other creases" : "this mesh has no normals");
        return error_hint(&call->err, "use glshot_mesh_replace");
    }
    if (own_normals && !normals && !mesh_has_surface(&moved))
        return error_at(&call->err, NOWHERE, "normals cannot be made for lines or points, so they must be given again");
    if (rows != moved.vertices.rows)
        return error_at(&call->err, NOWHERE, "the mesh has %zu vertices, not %zu", moved.vertices.rows, rows);
    if (!check_values(positions, rows, 3, false, "position", &call->err) ||
        !check_values(normals, rows, 3, false, "normal", &call->err))
        return false;
    memcpy((float *)moved.points, positions, rows * 3 * sizeof *positions);
    if (own_normals && !normals) {
        mesh_make_normals(&moved, &call->arena);
        normals = attributes_find(&moved.vertices, ATTRIBUTE_NORMAL)->values;
    }
    if (own_normals)
        memcpy((float *)own_normals->values, normals, rows * 3 * sizeof *normals);
    mesh->model.deformations++;
    return true;
}

bool glshot_mesh_set_positions(struct glshot_mesh *mesh, const float *positions, const float *normals,
                               size_t vertex_count, struct glshot_error **error)
{
    struct call call;
    call_begin(&call);
    if (!call_require(mesh, "mesh", &call.err) || !call_require(positions, "positions", &call.err))
        return call_end(&call, false, error);
    pthread_rwlock_wrlock(&mesh->lock);
    bool ok = deform(mesh, positions, normals, vertex_count, &call);
    pthread_rwlock_unlock(&mesh->lock);
    return call_end(&call, ok, error);
}
