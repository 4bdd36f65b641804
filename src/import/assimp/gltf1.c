/* What Assimp loses of a glTF 1, as its JSON tells. */
#include "base/json.h"
#include "import/assimp/reader.h"
#include "import/scanner.h"

enum { JSON_AT = 20 }; /* in a binary file */

static bool is_in(const char *name, const char *list)
{
    return word_in((struct word){name, strlen(name)}, list);
}

/* A value that is a string names a texture. */
static void check_values(struct assimp_reader *reader, json_t *values)
{
    const char *name;
    json_t *value;
    json_object_foreach(values, name, value)
    {
        if (json_is_string(value) && !is_in(name, "ambient diffuse specular"))
            losses_warn(reader, text_format(&reader->importer->scratch, "`%.40s` maps", name));
        for (size_t c = 0; text_equal(name, "emission") && c < 3; c++)
            if (json_number_value(json_array_get(value, c)) > 0)
                losses_warn(reader, "emission");
    }
}

static void check_document(struct assimp_reader *reader, json_t *document)
{
    if (json_object_size(json_object_get(document, "animations")))
        losses_warn(reader, "animations");
    if (json_object_size(json_object_get(document, "skins")))
        losses_warn(reader, "skins");
    const char *name;
    json_t *each, *primitive;
    size_t i;
    json_array_foreach(json_object_get(document, "extensionsUsed"), i, each)
    {
        if (json_is_string(each) && !is_in(json_string_value(each), "khr_binary_gltf khr_materials_common cesium_rtc"))
            losses_warn(reader, text_format(&reader->importer->scratch, "extension %.40s", json_string_value(each)));
    }
    json_object_foreach(json_object_get(document, "materials"), name, each)
    {
        json_t *common = json_object_get(json_object_get(each, "extensions"), "KHR_materials_common");
        check_values(reader, json_object_get(common ? common : each, "values"));
    }
    json_object_foreach(json_object_get(document, "meshes"), name, each)
    {
        json_array_foreach(json_object_get(each, "primitives"), i, primitive)
        {
            const json_t *attributes = json_object_get(primitive, "attributes");
            if (json_object_get(attributes, "COLOR") || json_object_get(attributes, "COLOR_0"))
                losses_warn(reader, "vertex colours");
        }
    }
}

void gltf1_check(struct assimp_reader *reader)
{
    const struct buffer *file = &reader->importer->file;
    size_t start = file->size > JSON_AT && text_starts_with(file->data, "glTF") ? JSON_AT : 0;
    json_t *document = json_loadb(file->data + start, file->size - start,
                                  JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
    if (document)
        check_document(reader, document);
    else
        importer_warn(reader->importer, WARNING_PART_LEFT_OUT, "convert it to glTF 2.0",
                      "its JSON is damaged, so parts of it may be lost");
    json_decref(document);
}
