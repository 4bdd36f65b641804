/* From the module's nodes and meshes to a model. */
#include <stdlib.h>

#include "base/files/path.h"
#include "image/colour.h"
#include "import/cad/reader.h"
#include "model/crease.h"

#define NO_MATERIAL SIZE_MAX

/* The list of materials moves as it grows, so a surface gets its pointer last. */
struct cad_surface {
    struct surface *surface;
    size_t material;
};

void cad_add_node(void *user, const char *name, int parent, const double matrix[16])
{
    struct cad_reader *reader = user;
    struct importer *importer = reader->importer;
    name = *name ? arena_strdup(importer->arena, name) : parent < 0 ? path_name(importer->path) : NULL;
    struct model_node *node = ARRAY_PUSH(reader->nodes, reader->node_count);
    *node = model_node_identity(name, parent);
    for (int i = 0; i < 16; i++)
        node->matrix.raw[i / 4][i % 4] = (float)matrix[i];
    model_node_decompose(node);
}

void cad_add_mesh(void *user, const struct cad_mesh *mesh)
{
    struct cad_reader *reader = user;
    struct arena *arena = reader->importer->arena;
    struct surface *surface = ARRAY_PUSH(reader->meshes, reader->mesh_count);
    surface->mesh = (struct mesh){.vertices.rows = mesh->rows,
                                  .points = arena_copy(arena, mesh->points, mesh->rows, sizeof(vec3s)),
                                  .indices = arena_copy(arena, mesh->indices, mesh->index_count, sizeof(uint32_t)),
                                  .index_count = mesh->index_count,
                                  .ranges = {{mesh->lines ? DRAW_LINES : DRAW_TRIANGLES, 0, mesh->index_count}},
                                  .range_count = 1};
    attributes_put(&surface->mesh.vertices, ATTRIBUTE_POSITION, 3, surface->mesh.points);
    if (mesh->normals)
        attributes_put(&surface->mesh.vertices, ATTRIBUTE_NORMAL, 3,
                       arena_copy(arena, mesh->normals, mesh->rows, sizeof(vec3s)));
    if (mesh->edges) {
        struct model_edges edges = {arena_copy(arena, mesh->edges, mesh->edge_count, sizeof *edges.ends),
                                    mesh->edge_count};
        surface->edges = ARENA_CLONE(arena, edges);
    }
}

/* As in "#ff8000", with a fourth pair if it is translucent. */
static const char *name_of_colour(const float colour[4], struct arena *arena)
{
    const char *name = "#";
    for (int c = 0; c < (colour[3] < 1 ? 4 : 3); c++)
        name = text_format(arena, "%s%02lx", name, lroundf(255 * (c < 3 ? colour_from_linear(colour[c]) : colour[c])));
    return name;
}

/* With no colour, it is the white that vertices colour. */
static size_t material_for(struct cad_reader *reader, const float colour[4], bool translucent)
{
    float key[5] = {1, 1, 1, 1, colour ? 0 : 1 + (float)translucent};
    if (colour)
        memcpy(key, colour, 4 * sizeof *key);
    void **slot = map_slot(&reader->material_numbers, key, sizeof key);
    if (!*slot) {
        *slot = ARENA_CLONE(&reader->importer->scratch, reader->material_count);
        struct material *material = ARRAY_PUSH(reader->materials, reader->material_count);
        *material = material_default(true);
        memcpy(material->color, key, sizeof material->color);
        material->name = colour ? name_of_colour(colour, reader->importer->arena) : "face colours";
        material->stand_in = false;
        material->alpha = translucent ? ALPHA_BLEND : ALPHA_OPAQUE;
        material->linear_vertex_colours = true;
    }
    return *(size_t *)*slot;
}

/* A solid stays one mesh, and so a closed one, however its faces are coloured. Gives whether any is translucent. */
static bool colour_vertices(struct mesh *mesh, const struct cad_run *runs, size_t count, struct arena *arena)
{
    struct material plain = material_default(false);
    float *colours = arena_zeroed(arena, mesh->vertices.rows, sizeof plain.color);
    bool translucent = false;
    for (size_t i = 0, row = 0; i < count; i++) {
        const float *colour = runs[i].coloured ? runs[i].colour : plain.color;
        translucent |= colour[3] < 1;
        for (; row < runs[i].end; row++)
            memcpy(colours + row * 4, colour, sizeof plain.color);
    }
    attributes_put(&mesh->vertices, ATTRIBUTE_COLOR, 4, colours);
    return translucent;
}

/* A tessellated solid may have none. It has no edges either, which new vertices would spoil. */
static void complete_normals(struct surface *surface, struct arena *arena)
{
    const struct attribute *normals = attributes_find(&surface->mesh.vertices, ATTRIBUTE_NORMAL);
    for (size_t row = 0; normals && !surface->edges && row < surface->mesh.vertices.rows; row++) {
        if (glms_vec3_eq(vec3_at(normals->values, row), 0)) {
            crease_complete_normals(&surface->mesh, normals->values, NULL, arena);
            return;
        }
    }
}

void cad_add_surface(void *user, size_t mesh, const struct cad_run *runs, size_t count)
{
    struct cad_reader *reader = user;
    struct arena *arena = reader->importer->arena;
    struct cad_surface made = {ARENA_CLONE(arena, reader->meshes[mesh]), NO_MATERIAL};
    if (count > 1)
        made.material = material_for(reader, NULL, colour_vertices(&made.surface->mesh, runs, count, arena));
    else if (runs->coloured)
        made.material = material_for(reader, runs->colour, runs->colour[3] < 1);
    complete_normals(made.surface, arena);
    *ARRAY_PUSH(reader->surfaces, reader->surface_count) = made;
}

void cad_add_part(void *user, int node, size_t surface)
{
    struct cad_reader *reader = user;
    *ARRAY_PUSH(reader->parts, reader->part_count) = (struct part){node, reader->surfaces[surface].surface};
}

void cad_make_model(struct cad_reader *reader)
{
    struct model *model = reader->importer->model;
    struct arena *arena = reader->importer->arena;
    for (size_t i = 0; i < reader->surface_count; i++)
        if (reader->surfaces[i].material != NO_MATERIAL)
            reader->surfaces[i].surface->material = &reader->materials[reader->surfaces[i].material];
    model->nodes = arena_adopt(arena, reader->nodes);
    model->node_count = reader->node_count;
    model->parts = arena_adopt(arena, reader->parts);
    model->part_count = reader->part_count;
    model->materials = arena_adopt(arena, reader->materials);
    model->material_count = reader->material_count;
    free(reader->meshes);
    free(reader->surfaces);
    map_finish(&reader->material_numbers, NULL);
}
