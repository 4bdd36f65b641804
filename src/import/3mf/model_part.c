/* The core of a model part's XML: objects, meshes, components and the build. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "import/3mf/reader.h"

#define MICROSOFT "http://schemas.microsoft.com/3dmanufacturing/"

/* The first three leave a mesh that is meant for viewers, so a file may require them. */
static const char *const namespaces[] = {
    MICROSOFT "slice/2015/07",       MICROSOFT "trianglesets/2021/07",      MICROSOFT "production/alternatives/2021/04",
    MICROSOFT "core/2015/02",        MICROSOFT "material/2015/02",          MICROSOFT "production/2015/06",
    MICROSOFT "beamlattice/2017/02", MICROSOFT "beamlattice/balls/2020/07", NULL};

void threemf_undrawn(struct threemf *reader, enum warning kind, const char *what)
{
    importer_warn(reader->importer, kind, NULL, "the model is drawn without its %s", what);
}

static bool check_required(struct xml *xml)
{
    struct importer *importer = xml->package->importer;
    char *rest = arena_strdup(&importer->scratch, xml_text(xml, "requiredextensions"));
    for (const char *prefix; (prefix = strsep(&rest, " "));) {
        const char *uri = xml_namespace(xml, prefix, strlen(prefix));
        bool known = !*prefix;
        for (size_t i = 0; uri && namespaces[i]; i++)
            known |= text_equal(uri, namespaces[i]);
        if (!known)
            return importer_refuse(importer, "export it as plain meshes, without that extension",
                                   "the model requires the extension %s, which glshot does not support",
                                   uri ? uri : prefix);
    }
    return true;
}

static bool start_model(struct xml *xml)
{
    static const char *const units[] = {"millimeter", "micron", "centimeter", "inch", "foot", "meter", NULL};
    static const float millimetres[] = {1, 0.001F, 10, 25.4F, 304.8F, 1000};
    struct model_part *part = xml->context;
    int unit = 0;
    bool ok = xml_word(xml, "unit", units, &unit) && check_required(xml);
    part->unit = millimetres[unit];
    return ok;
}

bool model_part_add(struct xml *xml, struct map *map, void *resource, uint32_t *id)
{
    if (!xml_index(xml, "id", XML_REQUIRED, id))
        return false;
    void **slot = map_slot(map, id, sizeof *id);
    if (*slot)
        return xml_damaged(xml, "two resources have the id %u", *id);
    *slot = resource;
    return true;
}

bool model_part_paint(struct xml *xml, const char *const *names, size_t count, struct paint defaults, struct paint *out)
{
    *out = (struct paint){defaults.group, {XML_ABSENT}};
    if (!xml_index(xml, "pid", XML_OPTIONAL, &out->group) || !xml_index(xml, names[0], XML_OPTIONAL, out->indices))
        return false;
    if (out->indices[0] == XML_ABSENT) {
        *out = defaults.group == XML_ABSENT ? (struct paint){out->group} : defaults;
        return true;
    }
    out->indices[1] = out->indices[2] = out->indices[0];
    for (size_t i = 1; i < count; i++)
        if (!xml_index(xml, names[i], XML_OPTIONAL, &out->indices[i]))
            return false;
    return true;
}

static bool start_object(struct xml *xml)
{
    struct model_part *part = xml->context;
    struct importer *importer = xml->package->importer;
    struct object *object = part->object = arena_zeroed(&importer->scratch, 1, sizeof *object);
    *object = (struct object){.part = part,
                              .line = xml_line(xml),
                              .name = arena_strdup(importer->arena, xml_text(xml, "name")),
                              .other = text_equal(xml_text(xml, "type"), "other")};
    /* Otherwise the mesh is what the slices were cut from. */
    if (*xml_text(xml, "slicestackid") && text_equal(xml_text(xml, "meshresolution"), "lowres"))
        object->undrawn = "slices, for which its mesh only stands in";
    return model_part_add(xml, &part->objects, object, &object->id) &&
           model_part_paint(xml, (const char *[]){"pindex"}, 1, (struct paint){XML_ABSENT}, &object->paint);
}

static bool start_vertex(struct xml *xml)
{
    struct model_part *part = xml->context;
    vec3s point;
    if (!xml_numbers(xml, "x", XML_REQUIRED, &point.x, 1) || !xml_numbers(xml, "y", XML_REQUIRED, &point.y, 1) ||
        !xml_numbers(xml, "z", XML_REQUIRED, &point.z, 1))
        return false;
    point = glms_vec3_scale(point, part->unit);
    *ARRAY_PUSH(part->object->vertices, part->object->vertex_count) = point;
    return glms_vec3_max(glms_vec3_abs(point)) <= MAX_COORDINATE ||
           xml_damaged(xml, "a vertex is past the limit of 1e15 mm");
}

static bool start_triangle(struct xml *xml)
{
    static const char *const corners[] = {"v1", "v2", "v3"}, *const properties[] = {"p1", "p2", "p3"};
    struct object *object = ((struct model_part *)xml->context)->object;
    struct triangle triangle = {.paint = object->paint};
    for (size_t i = 0; i < 3; i++) {
        if (!xml_index(xml, corners[i], XML_REQUIRED, &triangle.corners[i]))
            return false;
        if (triangle.corners[i] >= object->vertex_count)
            return xml_damaged(xml, "a triangle names vertex %u of %zu", triangle.corners[i], object->vertex_count);
    }
    bool more = xml->attributes[6] != NULL;
    for (const char **pair = xml->attributes; more && *pair; pair += 2)
        if (*pair[1] && (text_equal(*pair, "paint_color") || text_ends_with(*pair, "mmu_segmentation")))
            object->painted = true;
    if (more && !model_part_paint(xml, properties, 3, object->paint, &triangle.paint))
        return false;
    *ARRAY_PUSH(object->triangles, object->triangle_count) = triangle;
    return true;
}

/* Or an item, which is a component of the build. */
static bool start_component(struct xml *xml)
{
    struct model_part *part = xml->context;
    struct object *object = text_equal(xml->name, "item") ? &part->build : part->object;
    const char *path = xml_text(xml, "path");
    struct component component = {.line = xml_line(xml),
                                  .path = *path ? arena_strdup(&xml->package->importer->scratch, path) : NULL,
                                  .matrix = GLMS_MAT4_IDENTITY_INIT};
    float columns[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    if (!xml_index(xml, "objectid", XML_REQUIRED, &component.id) ||
        !xml_numbers(xml, "transform", XML_OPTIONAL, columns, COUNT_OF(columns)))
        return false;
    for (size_t i = 0; i < 4; i++)
        vec3_store(component.matrix.raw[i], 0, glms_vec3_scale(vec3_at(columns, i), i == 3 ? part->unit : 1));
    *ARRAY_PUSH(object->components, object->component_count) = component;
    return true;
}

/* Cura marks the meshes that are not printed. */
static bool start_setting(struct xml *xml)
{
    const char *name = xml_text(xml, "name");
    ((struct model_part *)xml->context)->setting_hides = text_equal(name, "cura:anti_overhang_mesh") ||
                                                         text_equal(name, "cura:cutting_mesh") ||
                                                         text_equal(name, "cura:infill_mesh");
    return true;
}

static bool end_setting(struct xml *xml)
{
    struct model_part *part = xml->context;
    part->object->hidden |= part->setting_hides && strcasecmp(xml->text, "true") == 0;
    return true;
}

static bool start_other_shape(struct xml *xml)
{
    static const struct {
        const char *element, *what;
    } shapes[] = {{"booleanshape", "boolean shapes"},
                  {"displacementmesh", "displacement meshes"},
                  {"levelset", "level sets"},
                  {"alternatives", "alternative meshes"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (text_equal(xml->name, shapes[i].element))
            ((struct model_part *)xml->context)->object->undrawn = shapes[i].what;
    return true;
}

static bool start_other_root(struct xml *xml)
{
    return xml_damaged(xml, "the part holds <%s>, not <model>", xml->name);
}

/* The most frequent come first. */
static const struct xml_element core_elements[] = {
    {"triangles", "triangle", start_triangle},
    {"vertices", "vertex", start_vertex},
    {"", "model", start_model},
    {"", "*", start_other_root},
    {"model", "resources"},
    {"resources", "object", start_object},
    {"object", "mesh"},
    {"mesh", "vertices"},
    {"mesh", "triangles"},
    {"object", "components"},
    {"components", "component", start_component},
    {"object", "metadatagroup"},
    {"metadatagroup", "metadata", start_setting, end_setting},
    {"object", "*", start_other_shape},
    {"model", "build"},
    {"build", "item", start_component},
    {0},
};

struct model_part *model_part_read(struct threemf *reader, struct entry *entry)
{
    static const struct xml_element *const tables[] = {core_elements, group_elements, lattice_elements, NULL};
    for (size_t i = 0; i < reader->part_count; i++)
        if (reader->parts[i]->entry == entry)
            return reader->parts[i];
    struct model_part *part = arena_zeroed(&reader->importer->scratch, 1, sizeof *part);
    *part = (struct model_part){reader, entry, .build = {.part = part, .name = ""}};
    POINTER_PUSH(reader->parts, reader->part_count) = part;
    return xml_read(&reader->package, entry, &(struct xml_grammar){tables, namespaces}, part) ? part : NULL;
}

static void finish_object(void *value)
{
    struct object *object = value;
    free(object->vertices);
    free(object->triangles);
    free(object->components);
    free(object->lattice.beams);
    free(object->lattice.balls);
}

static void finish_group(void *group)
{
    free(((struct group *)group)->items);
}

void model_part_finish(struct model_part *part)
{
    finish_object(&part->build);
    map_finish(&part->objects, finish_object);
    map_finish(&part->groups, finish_group);
    map_finish(&part->textures, NULL);
    map_finish(&part->foreign, NULL);
}
