#include "import/import.h"

#include "base/files/path.h"
#include "import/formats.h"

static const struct format {
    const char *extensions;
    format_reader *read;
    enum axis up;     /* unless the file says */
    const char *unit; /* optional: that of the lengths which its reader gives */
} formats[] = {
    {".gltf .glb .vrm", gltf_import, AXIS_Y, "m"},
    {".obj", obj_import, AXIS_Y},
    {".stl", stl_import, AXIS_Z},
    {".ply", ply_import, AXIS_Y},
    {".3mf", threemf_import, AXIS_Z, "mm"},
    {".fbx", fbx_import, AXIS_Y},
    {".dae .zae", collada_import, AXIS_Y, "m"},
    {".off", off_import, AXIS_Y},
    {".dxf", dxf_import, AXIS_Z},
    {".step .stp .stpz .iges .igs", cad_import, AXIS_Z, "mm"},
    {".3ds .amf .ifc", assimp_import, AXIS_Z},
    {".x3d .ms3d", assimp_import, AXIS_Y},
};

static const struct format *format_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extensions))
            return &formats[i];
    return NULL;
}

bool import_reads(const char *path)
{
    return format_of(path) != NULL;
}

const char *import_extensions(struct arena *arena)
{
    const char *list = formats[0].extensions;
    for (size_t i = 1; i < COUNT_OF(formats); i++)
        list = text_format(arena, "%s %s", list, formats[i].extensions);
    return list;
}

/* Exporters give a textured material to loose edges, and to the odd mesh that was never unwrapped. Those take the texel
 * at (0, 0), as in other viewers. A map is left out if no mesh can place it. */
static void check_texcoords(struct importer *importer)
{
    struct map placed = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < importer->model->part_count * MAP_COUNT; i++) {
            const struct surface *surface = importer->model->parts[i / MAP_COUNT].surface;
            const struct map_use *use = surface->material ? &surface->material->maps[i % MAP_COUNT] : NULL;
            if (!use || !use->texture)
                continue;
            void **slot = map_slot(&placed, &(uintptr_t){(uintptr_t)use}, sizeof(uintptr_t));
            if (attributes_find(&surface->mesh.vertices, mesh_texcoord_names[use->uv_set]))
                *slot = importer;
            else if (pass && mesh_has_surface(&surface->mesh))
                importer_warn(importer, *slot ? WARNING_APPROXIMATED : WARNING_MAP_LEFT_OUT,
                              "export it with its UV maps",
                              "a mesh has a texture, but not the coordinates that would place it");
        }
    }
    map_finish(&placed, NULL);
}

/* Reads the file, and checks what must hold for a model of any format. */
static bool read_model(struct importer *importer, const struct format *format)
{
    if (!importer->file.size)
        return error_at(importer->err, IN_FILE(importer->path), "the file is empty");
    if (!format->read(importer))
        return false;
    size_t vertices = 0;
    for (size_t i = 0; i < importer->model->part_count; i++)
        vertices += importer->model->parts[i].surface->mesh.vertices.rows;
    check_texcoords(importer);
    if (vertices > MESH_MAX_VERTICES)
        return error_at(importer->err, IN_FILE(importer->path), "%zu vertices are past the limit of %d", vertices,
                        MESH_MAX_VERTICES);
    if (!vertices)
        return importer_refuse(importer, "export it again, with its meshes", "the model has nothing to draw");
    import_settle_opacity(importer);
    import_settle_origin(importer);
    return true;
}

const struct model *import_model(const struct import_context *context, const char *path, struct place place,
                                 struct error *err)
{
    const struct format *format = format_of(path);
    if (!format) {
        error_at(err, place, "glshot does not read %s models", path_extension(path));
        error_hint(err, "export it as one of: %s", import_extensions(context->arena));
        return NULL;
    }
    struct model blank = {.path = path, .up = format->up, .unit = format->unit};
    struct inputs *inputs = &context->assets->inputs;
    struct importer importer = {.path = path,
                                .reach.options = inputs->reach.options,
                                .model = ARENA_CLONE(context->arena, blank),
                                .arena = context->arena,
                                .assets = context->assets,
                                .warnings = context->warnings,
                                .err = err,
                                .keep_coordinates = context->keep_coordinates};
    reach_add_model(&importer.reach, path);
    bool ok = inputs_load(inputs, path, IMPORT_MAX_FILE_SIZE, place, &importer.file, err) &&
              (read_model(&importer, format) || error_relocate(err, place));
    import_end_search(&importer);
    reach_finish(&importer.reach);
    buffer_finish(&importer.file);
    arena_finish(&importer.scratch);
    return ok ? importer.model : NULL;
}
