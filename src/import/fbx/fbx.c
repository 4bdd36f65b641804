/* FBX, binary and text. */
#include <stdlib.h>

#include "import/fbx/reader.h"
#include "import/formats.h"

static bool mentions(struct word text, const char *name)
{
    return memmem(text.text, text.length, name, strlen(name));
}

static void read_header(struct fbx_reader *reader)
{
    enum { FIRST_WITH_TIME_UNIT = 1004, OLD_TIME_UNIT = 127 };
    struct fbx_file *file = &reader->scene.file;
    const struct fbx_record *header = fbx_child(file->records, "FBXHeaderExtension"),
                            *info = fbx_child(header, "SceneInfo");
    struct fbx_object about = {info ? info : fbx_child(fbx_child(file->records, "Objects"), "SceneInfo")};
    const struct fbx_property *program = fbx_property(&reader->scene, &about, "Original|ApplicationName");
    struct word creator = fbx_string(file, header, "Creator");
    creator = mentions(creator, "Blender") ? creator : fbx_string(file, file->records, "Creator");
    if (mentions(creator, "Blender")) {
        const char *text = fbx_copy_string(file, creator, &reader->scene.arena);
        reader->writer = FBX_BY_BLENDER;
        reader->blender_version = strtod(text + strcspn(text, "0123456789"), NULL);
    } else if (program && mentions(program->text, "Maya")) {
        reader->writer = FBX_BY_MAYA;
    }
    bool new_unit = fbx_number(file, header, "FBXHeaderVersion", 0) >= FIRST_WITH_TIME_UNIT &&
                    fbx_number(file, fbx_child(header, "OtherFlags"), "TCDefinition", OLD_TIME_UNIT) != OLD_TIME_UNIT;
    reader->ticks_per_second = new_unit ? 141120000 : 46186158000;
}

/* What they worked out is saved in the nodes, and in the keys if those were baked. */
static void note_constraints(struct fbx_reader *reader)
{
    for (size_t i = 0; reader->importer->model->clip_count && i < reader->scene.object_count; i++) {
        const struct fbx_object *object = reader->scene.objects[i];
        if (word_is(object->class, "Constraint") && !word_is(object->subclass, "Character"))
            importer_warn(reader->importer, WARNING_APPROXIMATED, "export it with its animation baked",
                          "constraints are not played");
    }
}

static void read_model(struct fbx_reader *reader)
{
    struct model *model = reader->importer->model;
    read_header(reader);
    fbx_read_nodes(reader);
    model->nodes = arena_adopt(reader->importer->arena, reader->nodes);
    if (reader->scene.file.failed)
        return;
    fbx_read_visibility(reader);
    fbx_read_clips(reader);
    note_constraints(reader);
    const bool *shown = fbx_find_shown(reader);
    fbx_list_embedded_files(reader);
    fbx_read_parts(reader, shown);
    if (reader->scene.file.failed)
        return;
    fbx_list_tracks(reader);
    fbx_pose(reader->rest, reader->rest->values, reader->nodes, reader->importer->arena);
    fbx_read_fixtures(reader, shown);
}

bool fbx_import(struct importer *importer)
{
    struct fbx_rest_pose *rest = arena_zeroed(importer->arena, 1, sizeof *rest);
    struct fbx_reader reader = {importer, .scene.file.importer = importer, .rest = rest, .derived.importer = importer};
    bool ok = fbx_scene_read(&reader.scene);
    if (ok)
        read_model(&reader);
    struct arena *owner = importer->model->clip_count ? importer->arena : &importer->scratch;
    arena_adopt(owner, rest->nodes);
    arena_adopt(owner, rest->values);
    free((void *)reader.models);
    struct map *maps[] = {&reader.values, &reader.materials_by_use, &reader.surfaces_by_material,
                          &reader.embedded_files};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_finish(maps[i], NULL);
    derived_maps_finish(&reader.derived);
    fbx_scene_finish(&reader.scene);
    return ok && !reader.scene.file.failed;
}
