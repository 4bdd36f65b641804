/* A mesh's layer elements: values for each control point, corner or polygon, listed directly or through indices. */
#include "import/fbx/reader.h"

#define ABSENT UINT32_MAX

enum mapping { BY_CORNER, BY_POINT, BY_POLYGON, ALL_SAME };

/* Where the element does not say, its number of rows does. */
static enum mapping mapping_of(struct fbx_reader *reader, const struct fbx_polygons *polygons,
                               const struct fbx_record *element, size_t rows)
{
    struct word name = fbx_string(&reader->scene.file, element, "MappingInformationType");
    bool legacy = word_is(element->name, "GeometryUVInfo"); /* whose "ByPolygon" is by corner */
    size_t corners = polygons->starts[polygons->count];
    if (word_is(name, "ByPolygonVertex"))
        return BY_CORNER;
    if (word_in(name, "byvertice byvertex bycontrolpoint"))
        return BY_POINT;
    if (word_is(name, "ByPolygon") && !legacy)
        return BY_POLYGON;
    return word_is(name, "AllSame")        ? ALL_SAME
           : rows == corners               ? BY_CORNER
           : rows == polygons->point_count ? BY_POINT
           : rows == polygons->count       ? BY_POLYGON
                                           : ALL_SAME;
}

/* NULL if each corner has its own row. `given` has no data if the values are listed directly. */
static const uint32_t *index_corners(const struct fbx_polygons *polygons, enum mapping mapping, struct fbx_array given)
{
    size_t corners = polygons->starts[polygons->count];
    if (mapping == BY_CORNER && (!given.data || given.count >= corners))
        return given.data;
    if (mapping == BY_POINT && !given.data)
        return polygons->points;
    uint32_t *indices = arena_zeroed(polygons->arena, corners, sizeof *indices);
    for (uint32_t polygon = 0; polygon < polygons->count; polygon++) {
        for (uint32_t corner = polygons->starts[polygon]; corner < polygons->starts[polygon + 1]; corner++) {
            const uint32_t rows[] = {
                [BY_CORNER] = corner, [BY_POINT] = polygons->points[corner], [BY_POLYGON] = polygon, [ALL_SAME] = 0};
            uint32_t row = rows[mapping];
            indices[corner] = !given.data ? row : row < given.count ? (uint32_t)given.int32s[row] : ABSENT;
        }
    }
    return indices;
}

struct element_kind {
    const char *values, *indices;
    int size;
};

/* It has no values if the element has none. */
static struct corner_attribute read_attribute(struct fbx_reader *reader, const struct fbx_polygons *polygons,
                                              const struct fbx_record *element, struct element_kind kind)
{
    struct fbx_file *file = &reader->scene.file;
    struct fbx_array values = fbx_array(file, element, kind.values, FBX_FLOAT, polygons->arena), indices = {0};
    struct corner_attribute attribute = {.size = kind.size, .count = values.count / (size_t)kind.size};
    if (!attribute.count)
        return attribute;
    if (!word_is(fbx_string(file, element, "ReferenceInformationType"), "Direct"))
        indices = fbx_array(file, element, kind.indices, FBX_INT32, polygons->arena);
    attribute.values = values.floats;
    attribute.indices = index_corners(
        polygons, mapping_of(reader, polygons, element, indices.data ? indices.count : attribute.count), indices);
    size_t corners = polygons->starts[polygons->count];
    bool lacking = !attribute.indices && attribute.count < corners;
    for (size_t i = 0; attribute.indices && i < corners; i++)
        lacking |= attribute.indices[i] >= attribute.count && attribute.indices[i] != ABSENT;
    if (lacking && kind.size != 3) /* normals are made anew */
        importer_warn(reader->importer, WARNING_PART_LEFT_OUT, "export it again",
                      "a mesh has fewer `%s` than its corners name", kind.values);
    return attribute;
}

static void add_attribute(struct corners *corners, const char *name, struct corner_attribute attribute)
{
    attribute.name = name;
    if (attribute.values)
        corners->attributes[corners->attribute_count++] = attribute;
}

/* The element of one kind that has this number. */
static const struct fbx_record *find_element(struct fbx_file *file, const struct fbx_record *mesh, const char *name,
                                             int64_t number)
{
    FBX_EACH_CHILD (element, mesh)
        if (word_is(element->name, name) && fbx_first(file, element).integer == number)
            return element;
    return number ? NULL : fbx_child(mesh, name);
}

static void read_uv_sets(struct fbx_reader *reader, const struct fbx_polygons *polygons, struct corners *corners,
                         struct fbx_geometry *geometry)
{
    struct fbx_file *file = &reader->scene.file;
    const struct fbx_record *last = NULL, *legacy = fbx_child(polygons->record, "GeometryUVInfo");
    if (legacy)
        add_attribute(
            corners, ATTRIBUTE_TEXCOORD,
            read_attribute(reader, polygons, legacy, (struct element_kind){"TextureUV", "TextureUVVerticeIndex", 2}));
    for (int number = 0, set = 0; !legacy && set <= MESH_MAX_UV_SETS && number <= 2 * MESH_MAX_UV_SETS; number++) {
        const struct fbx_record *element = find_element(file, polygons->record, "LayerElementUV", number);
        if (!element || element == last)
            continue;
        last = element;
        struct corner_attribute uvs =
            read_attribute(reader, polygons, element, (struct element_kind){"UV", "UVIndex", 2});
        if (uvs.values && set < MESH_MAX_UV_SETS)
            add_attribute(corners, mesh_texcoord_names[set], uvs);
        if (uvs.values)
            geometry->uv_sets[set++] = fbx_string(file, element, "Name");
    }
}

/* Exporters write a set that was never painted as black. */
static bool is_painted(struct corner_attribute colours)
{
    for (size_t i = 0; i < colours.count * 4; i++)
        if (i % 4 < 3 && colours.values[i] > 0)
            return true;
    return false;
}

/* A group is a bit, and a face may be in several. Where one is, only the angles can tell which edges are sharp. */
static struct corner_attribute read_groups(struct fbx_reader *reader, const struct fbx_polygons *polygons,
                                           const struct fbx_record *element)
{
    struct corner_attribute groups =
        read_attribute(reader, polygons, element, (struct element_kind){"Smoothing", "SmoothingIndex", 1});
    bool several = false;
    for (size_t i = 0; i < groups.count; i++)
        several |= groups.values[i] != 0 && fabsf(frexpf(groups.values[i], &(int){0})) != 0.5F;
    for (size_t i = 0; several && i < groups.count; i++)
        ((float *)groups.values)[i] = (float)(groups.values[i] != 0);
    return groups;
}

/* By edge, a mesh with no soft edge is flat. */
static struct corner_attribute read_smoothing(struct fbx_reader *reader, const struct fbx_polygons *polygons)
{
    static const float flat = 0;
    struct fbx_file *file = &reader->scene.file;
    const struct fbx_record *element = fbx_child(polygons->record, "LayerElementSmoothing");
    if (!word_is(fbx_string(file, element, "MappingInformationType"), "ByEdge"))
        return read_groups(reader, polygons, element);
    struct fbx_array soft = fbx_array(file, element, "Smoothing", FBX_INT32, polygons->arena);
    for (size_t i = 0; i < soft.count; i++)
        if (soft.int32s[i])
            return (struct corner_attribute){0};
    return (struct corner_attribute){NULL, 1, &flat, 1, index_corners(polygons, ALL_SAME, (struct fbx_array){0})};
}

void fbx_read_attributes(struct fbx_reader *reader, const struct fbx_polygons *polygons, struct corners *corners,
                         struct fbx_geometry *geometry)
{
    struct fbx_file *file = &reader->scene.file;
    const struct fbx_record *element = find_element(file, polygons->record, "LayerElementNormal", 0);
    struct corner_attribute normals = read_attribute(reader, polygons, element ? element : polygons->record,
                                                     (struct element_kind){"Normals", "NormalsIndex", 3});
    add_attribute(corners, ATTRIBUTE_NORMAL, normals);
    if (!normals.values)
        corners->smoothing = read_smoothing(reader, polygons);
    read_uv_sets(reader, polygons, corners, geometry);
    element = find_element(file, polygons->record, "LayerElementColor", 0);
    struct corner_attribute colours =
        read_attribute(reader, polygons, element, (struct element_kind){"Colors", "ColorIndex", 4});
    if (is_painted(colours)) {
        import_scale_colours((vec4s *)colours.values, colours.count, false);
        add_attribute(corners, ATTRIBUTE_COLOR, colours);
    }
}

const int32_t *fbx_read_by_polygon(struct fbx_reader *reader, const struct fbx_polygons *polygons,
                                   const struct fbx_record *element, const char *name)
{
    struct fbx_array given = fbx_array(&reader->scene.file, element, name, FBX_INT32, polygons->arena);
    if (!given.count)
        return NULL;
    enum mapping mapping = mapping_of(reader, polygons, element, given.count);
    bool said = fbx_child(element, "MappingInformationType");
    if (given.count >= polygons->count && (mapping == BY_POLYGON || (!said && given.count == polygons->count)))
        return given.int32s;
    int32_t *values = arena_zeroed(polygons->arena, polygons->count, sizeof *values);
    for (size_t i = 0; i < polygons->count; i++) {
        uint32_t corner = polygons->starts[i];
        size_t row = mapping == BY_POLYGON  ? i
                     : mapping == BY_CORNER ? corner
                     : mapping == BY_POINT  ? polygons->points[corner]
                                            : 0;
        values[i] = given.int32s[row < given.count ? row : given.count - 1];
    }
    return values;
}
