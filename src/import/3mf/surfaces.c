/* From an object's triangles to one surface for each way that they are coloured. */
#include <stdlib.h>
#include <string.h>

#include "import/3mf/reader.h"

/* Adds a white material, which vertex colours or a texture are to colour. Returns its index. */
static uint32_t add_material(struct threemf *reader, const char *name, const struct texture *texture)
{
    struct material *material = ARRAY_PUSH(reader->materials, reader->material_count);
    *material = material_default(true);
    material->name = name;
    material->stand_in = false;
    material->alpha = ALPHA_OPAQUE;
    material->linear_vertex_colours = true;
    material->maps[MAP_COLOR].texture = texture;
    return (uint32_t)reader->material_count - 1;
}

uint32_t surfaces_white(struct threemf *reader)
{
    if (!reader->white)
        reader->white = 1 + add_material(reader, "colours", NULL);
    return reader->white - 1;
}

void surfaces_add(struct threemf *reader, struct mesh mesh, bool flat, uint32_t material)
{
    attributes_put(&mesh.vertices, ATTRIBUTE_POSITION, 3, mesh.points);
    mesh.ranges[mesh.range_count++] = (struct draw_range){DRAW_TRIANGLES, 0, mesh.index_count};
    /* For users' shaders. */
    if (flat)
        mesh_make_normals(&mesh, reader->importer->arena);
    size_t count = reader->surface_count;
    *ARRAY_PUSH(reader->surface_materials, count) = material;
    *ARRAY_PUSH(reader->surfaces, reader->surface_count) = (struct surface){mesh, .flat = flat};
}

enum batch_kind { BATCH_PLAIN, BATCH_COLOURS, BATCH_TEXTURE, BATCH_ATLAS };

/* The triangles of one surface. */
struct batch {
    enum batch_kind kind;
    uint32_t material;
    uint32_t *triangles;
    size_t count;
};

static uint32_t base_material(struct threemf *reader, struct group *group, uint32_t index)
{
    struct property *base = &group->items[index];
    if (!base->material) {
        base->material = 1 + add_material(reader, base->name, NULL);
        struct material *material = &reader->materials[base->material - 1];
        vec4s colour = properties_colour(group, (uint32_t[]){index, index, index}, GLMS_XUP);
        /* Writers that mean no alpha give 0. */
        colour.w = base->value.w > 0 ? base->value.w : 1;
        memcpy(material->color, colour.raw, sizeof material->color);
        material->alpha = colour.w < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
    }
    return base->material - 1;
}

static struct batch batch_for(struct threemf *reader, struct group *group, const struct paint *paint)
{
    if (!group)
        return (struct batch){BATCH_PLAIN, THREEMF_NO_MATERIAL};
    if (group->kind == GROUP_BASE)
        return (struct batch){BATCH_PLAIN, base_material(reader, group, paint->indices[0])};
    if (!group->textured)
        return (struct batch){BATCH_COLOURS, surfaces_white(reader)};
    if (group->kind == GROUP_LAYERS)
        return (struct batch){BATCH_ATLAS};
    struct texture_2d *texture = group->texture;
    if (!texture->material)
        texture->material = 1 + add_material(reader, texture->path, texture->texture);
    return (struct batch){BATCH_TEXTURE, texture->material - 1};
}

/* Only the vertices that the batch uses. They are shared unless their corners have properties. `places` is zero for
 * each of the object's vertices, before and after. */
static struct mesh gather(const struct object *object, const struct batch *batch, uint32_t *places, struct arena *arena)
{
    size_t corners = batch->count * 3, rows = 0;
    bool shared = batch->kind == BATCH_PLAIN;
    uint32_t *indices = arena_zeroed(arena, corners, sizeof *indices);
    for (size_t i = 0; i < corners; i++) {
        uint32_t *place = &places[object->triangles[batch->triangles[i / 3]].corners[i % 3]];
        *place = shared && *place ? *place : (uint32_t)++rows;
        indices[i] = *place - 1;
    }
    float *points = arena_zeroed(arena, rows * 3, sizeof *points);
    for (size_t i = 0; i < corners; i++) {
        uint32_t vertex = object->triangles[batch->triangles[i / 3]].corners[i % 3];
        vec3_store(points, indices[i], object->vertices[vertex]);
        places[vertex] = 0;
    }
    return (struct mesh){.vertices.rows = rows, .points = points, .indices = indices, .index_count = corners};
}

static bool fill_corners(struct object *object, const struct batch *batch, size_t size, float *values)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct paint *paint = &object->triangles[batch->triangles[i]].paint;
        struct group *group;
        if (!properties_find(object, paint, &group))
            return false;
        for (size_t c = 0; c < 3; c++) {
            vec4s value = batch->kind == BATCH_TEXTURE
                              ? group->items[paint->indices[c]].value
                              : properties_colour(group, paint->indices, glms_mat3_identity().col[c]);
            memcpy(values + (i * 3 + c) * size, value.raw, size * sizeof *values);
        }
    }
    return true;
}

static bool add_batch(struct object *object, struct batch *batch, uint32_t *places)
{
    struct threemf *reader = object->part->reader;
    struct mesh mesh = gather(object, batch, places, reader->importer->arena);
    if (batch->kind != BATCH_PLAIN) {
        size_t size = batch->kind == BATCH_COLOURS ? 4 : 2;
        float *values = arena_zeroed(reader->importer->arena, mesh.vertices.rows * size, sizeof *values);
        attributes_put(&mesh.vertices, size == 4 ? ATTRIBUTE_COLOR : ATTRIBUTE_TEXCOORD, (int)size, values);
        if (batch->kind == BATCH_ATLAS) {
            const struct texture *atlas = atlas_bake(object, batch->triangles, batch->count, values);
            if (!atlas)
                return false;
            batch->material = add_material(reader, "layers", atlas);
        } else if (!fill_corners(object, batch, size, values)) {
            return false;
        }
    }
    surfaces_add(reader, mesh, true, batch->material);
    return true;
}

bool surfaces_from_triangles(struct object *object)
{
    struct threemf *reader = object->part->reader;
    struct map by_look = {0};
    struct batch **batches = NULL;
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; i < object->triangle_count; i++) {
        const struct triangle *triangle = &object->triangles[i];
        struct group *group;
        if (triangle->hidden)
            continue;
        if (!(ok = properties_find(object, &triangle->paint, &group)))
            break;
        struct batch look = batch_for(reader, group, &triangle->paint);
        void **slot = map_slot(&by_look, (uint32_t[]){look.kind, look.material}, 2 * sizeof(uint32_t));
        if (!*slot)
            POINTER_PUSH(batches, count) = *slot = ARENA_CLONE(&reader->importer->scratch, look);
        struct batch *batch = *slot;
        *ARRAY_PUSH(batch->triangles, batch->count) = (uint32_t)i;
    }
    uint32_t *places = memory_zeroed(object->vertex_count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        ok = ok && add_batch(object, batches[i], places);
        free(batches[i]->triangles);
    }
    free(places);
    free(batches);
    map_finish(&by_look, NULL);
    return ok;
}
