/* Slicers keep volumes that are not printed among the meshes, and say which they are in a part of their own. In
 * PrusaSlicer's, a volume is a run of an object's triangles. In Bambu Studio's and OrcaSlicer's, it is a component. */
#include <stdlib.h>

#include "import/3mf/reader.h"

struct settings {
    struct model_part *root;
    struct object *object; /* NULL if the model has none of that id */
    size_t position;       /* of the next <part> in its object */
    struct component *component;
    uint32_t first, last; /* triangles */
    bool hidden;
    long object_filament, volume_filament, filament; /* from 1; the last is that of the volumes so far */
};

static bool start_object(struct xml *xml)
{
    struct settings *settings = xml->context;
    uint32_t id;
    if (!xml_index(xml, "id", XML_REQUIRED, &id))
        return false;
    *settings = (struct settings){settings->root, map_get(&settings->root->objects, &id, sizeof id),
                                  .object_filament = 1, .filament = settings->filament};
    return true;
}

static void read_filament(const struct xml *xml, long *out)
{
    long number = text_equal(xml_text(xml, "key"), "extruder") ? strtol(xml_text(xml, "value"), NULL, 10) : 0;
    *out = number > 0 ? number : *out;
}

static void read_name(const struct xml *xml, const char **out)
{
    if (text_equal(xml_text(xml, "key"), "name") && *xml_text(xml, "value"))
        *out = arena_strdup(xml->package->importer->arena, xml_text(xml, "value"));
}

static bool start_object_setting(struct xml *xml)
{
    struct settings *settings = xml->context;
    read_filament(xml, &settings->object_filament);
    if (settings->object)
        read_name(xml, &settings->object->name);
    return true;
}

static void take_type(struct settings *settings, const char *type)
{
    static const char *const unprinted[] = {"ParameterModifier", "SupportBlocker",  "SupportEnforcer",
                                            "modifier_part",     "support_blocker", "support_enforcer"};
    for (size_t i = 0; i < COUNT_OF(unprinted); i++)
        settings->hidden |= text_equal(type, unprinted[i]);
    if (text_equal(type, "NegativeVolume") || text_equal(type, "negative_part")) {
        settings->hidden = true;
        threemf_undrawn(settings->root->reader, WARNING_PART_LEFT_OUT, "negative volumes, so their holes are not cut");
    }
}

static bool start_volume(struct xml *xml)
{
    struct settings *settings = xml->context;
    settings->hidden = false;
    settings->volume_filament = settings->object_filament;
    settings->component = NULL;
    settings->first = XML_ABSENT;
    settings->last = 0;
    take_type(settings, xml_text(xml, "subtype"));
    return xml_index(xml, "firstid", XML_OPTIONAL, &settings->first) &&
           xml_index(xml, "lastid", XML_OPTIONAL, &settings->last);
}

/* Several components may share a mesh, and so an id. Then the order tells them apart. */
static bool start_part(struct xml *xml)
{
    struct settings *settings = xml->context;
    uint32_t id = XML_ABSENT;
    if (!start_volume(xml) || !xml_index(xml, "id", XML_OPTIONAL, &id))
        return false;
    size_t count = settings->object ? settings->object->component_count : 0;
    for (size_t i = 0; i < count && !settings->component; i++) {
        struct component *component = &settings->object->components[(settings->position + i) % count];
        settings->component = component->id == id ? component : NULL;
    }
    settings->position++;
    return true;
}

static bool start_volume_setting(struct xml *xml)
{
    struct settings *settings = xml->context;
    const char *key = xml_text(xml, "key"), *value = xml_text(xml, "value");
    read_filament(xml, &settings->volume_filament);
    if (settings->component)
        read_name(xml, &settings->component->name);
    settings->hidden |= text_equal(key, "modifier") && text_equal(value, "1");
    if (text_equal(key, "volume_type"))
        take_type(settings, value);
    return true;
}

static bool end_volume(struct xml *xml)
{
    struct settings *settings = xml->context;
    struct object *object = settings->object;
    if (!settings->hidden) {
        if (settings->filament && settings->filament != settings->volume_filament)
            threemf_undrawn(settings->root->reader, WARNING_APPROXIMATED,
                            "filament colours, which a slicer gives to its parts");
        settings->filament = settings->volume_filament;
        return true;
    }
    if (settings->component)
        settings->component->hidden = true;
    for (size_t i = settings->first; object && i <= settings->last && i < object->triangle_count; i++)
        object->triangles[i].hidden = true;
    return true;
}

void slicer_read(struct threemf *reader, struct model_part *root)
{
    static const struct xml_element elements[] = {
        {"", "config"},
        {"config", "object", start_object},
        {"object", "metadata", start_object_setting},
        {"object", "volume", start_volume, end_volume},
        {"object", "part", start_part, end_volume},
        {"volume", "metadata", start_volume_setting},
        {"part", "metadata", start_volume_setting},
        {0},
    };
    static const struct xml_element *const tables[] = {elements, NULL};
    static const char *const names[] = {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"};
    struct importer *importer = reader->importer;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct entry *entry = package_find(&reader->package, names[i]);
        /* Some slicers leave names unescaped. The model itself is whole. */
        if (entry && !xml_read(&reader->package, entry, &(struct xml_grammar){tables}, &(struct settings){root}))
            importer_warn(importer, WARNING_APPROXIMATED, "save it again in the slicer",
                          "its slicer's settings cannot be read, so modifiers may be drawn (%s)",
                          importer->err->message);
    }
}
