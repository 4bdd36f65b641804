#include "import/formats.h"
#include "import/gltf/reader.h"

static void *one_for_each(struct gltf_reader *reader, struct arena *arena, const char *list, size_t size)
{
    return arena_zeroed(arena, gltf_count(reader, reader->document, list), size);
}

static bool read_document(struct gltf_reader *reader)
{
    static void (*const stages[])(struct gltf_reader *) = {gltf_prepare_images, gltf_read_materials, gltf_read_nodes,
                                                           gltf_read_parts,     gltf_read_cameras,   gltf_read_lights,
                                                           gltf_read_clips};
    reader->buffers = one_for_each(reader, reader->scratch, "buffers", sizeof *reader->buffers);
    reader->views = one_for_each(reader, reader->scratch, "bufferViews", sizeof *reader->views);
    reader->meshes = one_for_each(reader, reader->scratch, "meshes", sizeof *reader->meshes);
    reader->node_numbers = one_for_each(reader, reader->scratch, "nodes", sizeof *reader->node_numbers);
    reader->textures = one_for_each(reader, reader->arena, "textures", sizeof *reader->textures);
    reader->materials = one_for_each(reader, reader->arena, "materials", sizeof *reader->materials);
    reader->skins = one_for_each(reader, reader->arena, "skins", sizeof *reader->skins);
    for (size_t i = 0; i < COUNT_OF(stages) && !reader->failed; i++)
        stages[i](reader);
    return !reader->failed;
}

bool gltf_import_or(struct importer *importer, format_reader *read_version_1)
{
    struct gltf_reader reader = {importer, importer->arena, &importer->scratch, .bytes_read = importer->file.size};
    bool ok = gltf_parse(&reader);
    if (ok && !reader.document.json)
        return read_version_1(importer);
    ok = ok && gltf_check_extensions(&reader) && read_document(&reader);
    json_decref((json_t *)reader.document.json);
    map_finish(&reader.attributes, NULL);
    return ok;
}

bool gltf_import(struct importer *importer)
{
    return gltf_import_or(importer, assimp_import);
}
