/* Meshes that their program shows subdivided: Maya's smooth mesh, and Blender's subdivision surface. */
#include "import/fbx/reader.h"
#include "import/subdivision.h"

enum { SMOOTHNESS_MEDIUM = 2, CREASE_EDGES_ONLY = 2, MOST_LEVELS = 6 };

/* In one file. A cage that would give more is fine enough to look smooth with fewer levels. */
enum { MOST_QUADS = 1000000 };

/* The file has a tenth of each. `places` is optional, and says where each goes. */
static const float *read_sharpness(struct fbx_file *file, const struct fbx_polygons *polygons, const char *element,
                                   const char *name, const struct fbx_array *places, size_t count)
{
    struct fbx_array given = fbx_array(file, fbx_child(polygons->record, element), name, FBX_FLOAT, polygons->arena);
    float *sharpness = arena_zeroed(polygons->arena, count, sizeof *sharpness);
    for (size_t i = 0; i < given.count && (!places || i < places->count); i++) {
        size_t place = places ? (uint32_t)places->int32s[i] : i;
        if (place < count)
            sharpness[place] = fminf(fmaxf(given.floats[i] * 10, 0), 10);
    }
    return sharpness;
}

/* ZBrush asks for levels on every mesh, and means nothing by it. */
static int levels_asked(struct fbx_reader *reader, const struct fbx_polygons *polygons)
{
    struct fbx_file *file = &reader->scene.file;
    if (reader->writer == FBX_BY_OTHER || fbx_number(file, polygons->record, "Smoothness", 0) < SMOOTHNESS_MEDIUM)
        return 0;
    for (size_t i = 0; i < polygons->count; i++)
        if (polygons->starts[i + 1] - polygons->starts[i] < 3)
            return 0;
    return (int)fmin(fmax(fbx_number(file, polygons->record, "RenderDivisionLevels", 0), 0), MOST_LEVELS);
}

const uint32_t *fbx_subdivide(struct fbx_reader *reader, struct fbx_polygons *polygons, struct control_points *points,
                              struct corners *corners)
{
    struct fbx_file *file = &reader->scene.file;
    size_t corner_count = polygons->starts[polygons->count];
    int asked = levels_asked(reader, polygons), levels = points->influence_count || points->target_count ? 0 : asked;
    while (levels && reader->quads + (corner_count << 2 * (levels - 1)) > MOST_QUADS)
        levels--;
    if (levels < asked)
        importer_warn(reader->importer, WARNING_APPROXIMATED, "apply its subdivision, and export it again",
                      "a mesh that deforms, or is very fine, is subdivided less than it asks");
    if (!levels || !corner_count)
        return NULL;
    reader->quads += corner_count << 2 * (levels - 1);
    struct fbx_array edges = fbx_array(file, polygons->record, "Edges", FBX_INT32, polygons->arena);
    struct cage cage = {points->coordinates,
                        points->count,
                        *corners,
                        polygons->starts,
                        polygons->count,
                        read_sharpness(file, polygons, "LayerElementEdgeCrease", "EdgeCrease", &edges, corner_count),
                        read_sharpness(file, polygons, "LayerElementVertexCrease", "VertexCrease", NULL, points->count),
                        .border = fbx_number(file, polygons->record, "PreserveBorders", 0) != 0 ? BORDER_STAYS
                                  : fbx_number(file, polygons->record, "BoundaryRule", 0) == CREASE_EDGES_ONLY
                                      ? BORDER_SMOOTH
                                      : BORDER_KEEPS_CORNERS};
    cage_subdivide(&cage, levels, polygons->arena);
    points->coordinates = cage.coordinates;
    points->count = cage.point_count;
    *corners = cage.corners;
    *polygons = (struct fbx_polygons){polygons->record,   corners->points,  cage.starts,
                                      cage.polygon_count, cage.point_count, polygons->arena};
    return cage.origins;
}
