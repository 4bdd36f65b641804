#include "scene/scene.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files/embedded.h"
#include "base/files/path.h"
#include "scene/objects/read_mesh.h"
#include "scene/objects/vertex_shader.h"
#include "scene/packages/packages.h"

/* The top level, with what must be read in a set order kept for later. */
struct document {
    int version;
    const struct node *description, *objects, *passes, *buffers, *shots, *schema;
};

static bool read_version(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    if (!field_whole(reader, field, node, out))
        return false;
    if (*(int *)out <= SCENE_VERSION)
        return true;
    error_at(reader->err, node->place, "this scene is version %d, and this glshot reads up to version %d", *(int *)out,
             SCENE_VERSION);
    return error_hint(reader->err, "install a newer glshot");
}

static const struct field document_fields[] = {
    {"version", read_version, MEMBER(document, version), 1, 1000000},
    {"description", field_node, .offset = offsetof(struct document, description)},
    {"objects", field_node, .offset = offsetof(struct document, objects)},
    {"passes", field_node, .offset = offsetof(struct document, passes)},
    {"buffers", field_node, .offset = offsetof(struct document, buffers)},
    {"shots", field_node, .offset = offsetof(struct document, shots)},
    {"$schema", field_node, .offset = offsetof(struct document, schema)},
    {0},
};

static const struct field scene_fields[] = {
    {"lights", field_lights, MEMBER(scene, lights)},
    {"tolerance", field_tolerance, MEMBER(scene, tolerance)},
    {0},
};

static const struct field shot_fields[] = {
    {"tolerance", field_tolerance, MEMBER(shot, tolerance)},
    {0},
};

static bool can_name_a_file(const char *name)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (*c == '/' || *c == '\\' || iscntrl(*c) || (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0))
            return false;
    return *name && *name != '.';
}

/* A scene of passes alone is there for its numbers. */
static bool read_shot(struct reader *reader, const struct node *node, const struct scene *scene, struct shot *shot)
{
    struct checks {
        const struct node *probes;
        bool golden;
    } checks = {.golden = scene->objects.count || !node_get(node, "probes")};
    static const struct field check_fields[] = {
        {"probes", field_node, .offset = offsetof(struct checks, probes)},
        {"golden", field_bool, MEMBER(checks, golden)},
        {0},
    };
    const struct field_set sets[] = {{view_fields, &shot->view, &shot->view.given, 0},
                                     {shot_motion_fields, &shot->motion, &shot->motion.given, 0},
                                     {check_fields, &checks},
                                     {shot_fields, shot},
                                     {0}};
    if (!fields_read(reader, node, "a shot", sets) || !shot_motion_check(&shot->motion, node->place, reader->err) ||
        (checks.probes && !probes_read(reader, checks.probes, &scene->passes, &scene->buffers, &shot->probes)))
        return false;
    shot->probes_only = !checks.golden;
    return checks.golden || shot->probes.count ||
           error_at(reader->err, node->place, "shot `%s` has neither a golden nor probes, so it would check nothing",
                    shot->name);
}

static bool read_shots(struct reader *reader, const struct node *map, bool names_only, struct scene *scene)
{
    enum { LONGEST_NAME = 200 }; /* bytes, which leaves room in a file's name */
    reader->label = "shots";
    if (map && map->kind != NODE_MAP && map->kind != NODE_EMPTY)
        return reader_expected(reader, map, "a map of names to settings, such as {front: {}, side: {angle: 90}}");
    if (!map || !map->count)
        return true;
    struct shot *shots = arena_zeroed(reader->arena, map->count, sizeof *shots);
    for (size_t i = 0; i < map->count; i++) {
        struct shot *shot = &shots[i];
        shot->name = map->keys[i]->text;
        if (!can_name_a_file(shot->name) || strlen(shot->name) > LONGEST_NAME) {
            error_at(reader->err, map->keys[i]->place, "`%.80s` cannot name a shot, since it must also name a file",
                     shot->name);
            return error_hint(reader->err,
                              "use up to %d bytes, with no leading dot, slash, backslash or control "
                              "character",
                              LONGEST_NAME);
        }
        shot->node = map->items[i];
        shot->named.first = reader->named->count;
        if (!names_only && !read_shot(reader, shot->node, scene, shot))
            return false;
        shot->named.end = reader->named->count;
    }
    scene->named_by_shots = (struct path_range){shots->named.first, reader->named->count};
    scene->shots = shots;
    scene->shot_count = map->count;
    return true;
}

static bool read_objects(struct reader *reader, const struct node *root, const struct node *list, struct scene *scene)
{
    const struct node *passes = node_get(root, "passes");
    if (!list && passes && passes->kind == NODE_MAP && passes->count) {
        scene->defaults = (struct view){VIEW_BIT(pass), .pass = passes->keys[passes->count - 1]->text};
        return true;
    }
    if (!list) {
        error_at(reader->err, root->place, "a scene needs `objects`");
        return error_hint(reader->err, "the shortest scene is `objects: [{mesh: cube}]`");
    }
    reader->label = "objects";
    if (list->kind != NODE_LIST || !list->count || list->count > NODE_MAX_KEYS)
        return reader_expected(reader, list, "a list of 1 to %d objects, each beginning `- mesh:`", NODE_MAX_KEYS);
    struct object *objects = arena_zeroed(reader->arena, list->count, sizeof *objects);
    for (size_t i = 0; i < list->count; i++) {
        if (!object_read(reader, list->items[i], &objects[i]))
            return false;
        objects[i].id = (uint32_t)i + 1; /* so that its copies in passes have it too */
    }
    scene->objects = (struct objects){objects, list->count};
    return true;
}

static bool is_one_shader(const struct scene *scene)
{
    const struct object *object = scene->objects.items;
    return scene->objects.count == 1 && !scene->passes.count && object_is_fullscreen(object);
}

static bool unpack(struct scene *scene, struct error *err)
{
    struct package_scene package = {*scene->objects.items};
    bool ok = packages_unpack(&(struct import_context){&scene->arena, &scene->assets, &scene->warnings}, &package, err);
    scene->objects.items = ARENA_CLONE(&scene->arena, package.object);
    scene->passes = package.passes;
    scene->defaults.uniforms = package.uniforms;
    scene->duration = package.duration;
    scene->chain = package.chain;
    if (package.chain) { /* its vertex shader makes no edges */
        scene->defaults.samples = 1;
        scene->defaults.given |= VIEW_BIT(samples);
    }
    return ok;
}

static bool has_own_shaders(const struct node *objects, const struct node *passes)
{
    for (size_t i = 0; objects && objects->kind == NODE_LIST && i < objects->count; i++)
        if (node_get(objects->items[i], "shader"))
            return true;
    return passes != NULL;
}

/* A shot that has an `up` of its own, as one from above must, turns no model. */
static enum axis find_up(const struct scene *scene)
{
    if (camera_gives(&scene->view.camera, CAMERA_UP))
        return camera_up_axis(&scene->view.camera);
    enum axis up = camera_up_axis(&scene->shots->view.camera);
    for (size_t i = 1; i < scene->shot_count; i++)
        up = camera_up_axis(&scene->shots[i].view.camera) == up ? up : AXIS_Y;
    return up;
}

static bool read_scene_file(struct scene *scene, struct model_files *models, bool outline, struct error *err)
{
    const struct buffer *text = inputs_read_text(&scene->assets.inputs, scene->path, SCENE_MAX_FILE_SIZE, NOWHERE, err);
    const struct node *root =
        text ? node_parse_yaml(&scene->arena, scene->path, text, "the shortest scene is `objects: [{mesh: cube}]`", err)
             : NULL;
    if (!root)
        return false;
    struct reader reader = {.arena = &scene->arena,
                            .err = err,
                            .label = "version",
                            .context = models,
                            .named = &scene->assets.inputs.paths};
    struct document document = {0};
    /* A newer version's keys would otherwise be reported as mistakes. */
    const struct node *version = node_get(root, "version"), *description = node_get(root, "description");
    if (version && !read_version(&reader, &document_fields[0], version, &document.version))
        return false;
    scene->description = description ? description->text : "";
    scene->root = root;
    scene->digest = node_digest((struct digest){0}, root,
                                (const char *const[]){"shots", "tolerance", "description", "$schema", NULL});
    if (outline)
        return read_shots(&reader, node_get(root, "shots"), true, scene);

    const struct field_set sets[] = {
        {document_fields, &document, NULL, 0},
        {scene_fields, scene, NULL, 0},
        {view_fields, &scene->view, &scene->view.given, 0},
        {0},
    };
    const struct node *stray =
        node_get(root, "shader") || node_get(root, "objects") ? node_get(root, "shader") : node_get(root, "mesh");
    if (node_get(root, "renderpass") || node_get(root, "Shader") || node_get(root, "Error")) {
        error_at(err, root->place, "this seems to come from Shadertoy, but it is not a shader's JSON");
        return error_hint(err, "export the shader again, and save it in a file that ends in .json");
    }
    if (stray) {
        error_at(err, stray->place, "`mesh` and `shader` are keys of an object, not of the scene");
        return error_hint(err, "write `objects: [{mesh: fullscreen, shader: FILE}]`, or name another mesh");
    }
    if (!fields_read(&reader, root, "a scene", sets))
        return false;
    if (scene->lights.count && !VIEW_GIVES(&scene->view, environment)) {
        scene->view.environment.kind = ENVIRONMENT_NONE;
        scene->view.given |= VIEW_BIT(environment);
    }
    /* A user's shader may count on the files' own coordinates. */
    models->import.keep_coordinates = has_own_shaders(document.objects, document.passes);
    return read_objects(&reader, root, document.objects, scene) &&
           (!document.buffers || buffers_read(&reader, document.buffers, &scene->assets.inputs, &scene->buffers)) &&
           (!document.passes || passes_read(&reader, document.passes, scene->objects, &scene->passes)) &&
           read_shots(&reader, document.shots, false, scene) && (!is_one_shader(scene) || unpack(scene, err));
}

static struct object *add_only_object(struct scene *scene)
{
    struct object blank = object_blank(IN_FILE(scene->path));
    struct object *object = ARENA_CLONE(&scene->arena, blank);
    object->id = 1;
    scene->objects = (struct objects){object, 1};
    return object;
}

static bool wrap_shader(struct scene *scene, struct error *err)
{
    struct object *object = add_only_object(scene);
    object_make_fullscreen(object, &scene->arena);
    const char **stages = object->shader.stages;
    stages[STAGE_FRAGMENT] = scene->path;
    stages[STAGE_VERTEX] = vertex_shader_find(scene->path, &scene->assets.inputs, &scene->arena);
    if (!stages[STAGE_VERTEX])
        stages[STAGE_VERTEX] = vertex_shader_find_hosted(scene->path, &scene->assets.inputs, &scene->arena);
    scene->view.background = (struct background){.colour = {0, 0, 0, 1}};
    scene->view.samples = 1; /* with no edges, more would change nothing */
    scene->view.given = VIEW_BIT(background) | (stages[STAGE_VERTEX] ? 0 : VIEW_BIT(samples));
    scene->is_shader = true;
    return unpack(scene, err);
}

static bool is_package(struct scene *scene)
{
    struct error found_again_as_a_scene;
    const struct buffer *text = path_has_extension(scene->path, SCENE_JSON_EXTENSION)
                                    ? inputs_read_text(&scene->assets.inputs, scene->path, SCENE_MAX_FILE_SIZE, NOWHERE,
                                                       &found_again_as_a_scene)
                                    : NULL;
    return text && packages_has_json(buffer_text(text));
}

static bool wrap_model(struct scene *scene, const struct import_context *import, struct error *err)
{
    scene->defaults = (struct view){.given = VIEW_BIT(elevation), .elevation = 20};
    return (add_only_object(scene)->model = import_model(import, scene->path, NOWHERE, err)) != NULL;
}

static void set_path(struct scene *scene, const char *path)
{
    static const struct shot only_shot = {.name = DEFAULT_SHOT};
    scene->path = arena_strdup(&scene->arena, path);
    scene->name = path_without_extension(&scene->arena, path_name(path));
    scene->description = "";
    scene->shots = &only_shot;
    scene->shot_count = 1;
    scene->up = AXIS_Y;
}

static bool load(struct scene *scene, const char *path, bool outline, struct error *err)
{
    set_path(scene, path);
    struct inputs *inputs = &scene->assets.inputs;
    if (scene->found_in && !reach_check_found(inputs->reach.options, scene->found_in, path, err))
        return false;
    inputs_permit(inputs, scene->path);
    if (!import_reads(path))
        reach_add_scene(&inputs->reach, path);
    if (scene->found_in)
        reach_add(&inputs->reach, scene->found_in);
    if (path_has_extension(path, SHADER_EXTENSIONS) || is_package(scene))
        return outline || wrap_shader(scene, err);
    struct model_files models = {{&scene->arena, &scene->assets, &scene->warnings}};
    scene->is_model = import_reads(path);
    if (scene->is_model)
        return outline || wrap_model(scene, &models.import, err);
    if (path_has_extension(path, SCENE_EXTENSIONS " " SCENE_JSON_EXTENSION) || !*path_extension(path)) {
        bool ok = read_scene_file(scene, &models, outline, err);
        map_finish(&models.made, NULL);
        scene->up = find_up(scene);
        return ok;
    }
    if (!shader_check_language(path, NOWHERE, err))
        return false;
    error_at(err, IN_FILE(path), "glshot does not draw %s files", path_extension(path));
    if (scene->found_in)
        return error_hint(
            err, "export it as glTF; to pass it over, move it, or name the other files in place of the folder");
    return error_hint(err,
                      "give a scene (" SCENE_EXTENSIONS " " SCENE_JSON_EXTENSION
                      "), a fragment shader (" SHADER_EXTENSIONS ") or a model (%s)",
                      import_extensions(&scene->arena));
}

static bool choose_id(struct scene *scene, struct error *err)
{
    return getentropy(&scene->id, sizeof scene->id) == 0 ||
           error_machine(err, "the system gives no random numbers: %s", strerror(errno));
}

bool scene_init_empty(struct scene *scene, const char *name, struct error *err)
{
    set_path(scene, name);
    return choose_id(scene, err);
}

bool scene_load(struct scene *scene, const char *path, struct error *err)
{
    bool ok = choose_id(scene, err) && load(scene, path, false, err);
    scene->loaded.end = scene->assets.inputs.paths.count;
    return ok;
}

bool scene_outline(struct scene *scene, const char *path, struct error *err)
{
    return load(scene, path, true, err);
}

static void finish_mesh(void *mesh)
{
    strings_finish(&((struct named_mesh *)mesh)->files);
}

void scene_finish(struct scene *scene)
{
    warnings_finish(&scene->warnings);
    assets_finish(&scene->assets);
    map_finish(&scene->meshes, finish_mesh);
    arena_finish(&scene->arena);
    *scene = (struct scene){0};
}

bool scene_check_edits(const struct scene *scene, struct error *err)
{
    if (!scene->passes.count && !scene->is_shader)
        return true;
    error_at(err, IN_FILE(scene->path), "the objects of %s cannot be changed",
             scene->is_shader ? "a bare shader" : "a scene with passes");
    return error_hint(err, "start from an empty scene, and give its objects a `shader`");
}

void scene_edit_list(struct scene *scene)
{
    scene->up = scene->is_model ? scene->objects.items->model->up : scene->up;
    scene->is_model = false;
    scene->edits.lists++;
}

struct scene_edits scene_count_edits(const struct scene *scene)
{
    struct scene_edits edits = scene->edits;
    for (size_t i = 0; edits.lists && i < scene->objects.count; i++) {
        edits.deformations += scene->objects.items[i].model->deformations;
        edits.replacements += scene->objects.items[i].model->replacements;
    }
    return edits;
}

const char *scene_builtin_path(struct arena *arena, const char *name)
{
    const char *path = text_format(arena, EMBEDDED_ROOT SCENES_FOLDER "/%s.yaml", name);
    return embedded_find(path) ? path : NULL;
}

const struct shot *scene_find_shot(const struct scene *scene, const char *name, struct error *err)
{
    for (size_t i = 0; i < scene->shot_count; i++)
        if (text_equal(scene->shots[i].name, name))
            return &scene->shots[i];
    struct buffer names = {0};
    for (size_t i = 0; i < scene->shot_count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", scene->shots[i].name);
    error_at(err, IN_FILE(scene->path), "the scene has no shot `%s`", name);
    error_hint(err, "use one of: %s", buffer_text(&names));
    buffer_finish(&names);
    return NULL;
}

struct digest scene_shot_digest(const struct scene *scene, const struct shot *shot)
{
    static const struct node unwritten = {.text = ""};
    return node_digest(scene->digest, shot->node ? shot->node : &unwritten, (const char *const[]){"tolerance", NULL});
}

void scene_hold_camera(const struct scene *scene, struct view *settings)
{
    enum preset preset = VIEW_GIVES(settings, preset) ? settings->preset : scene->view.preset;
    if (preset == PRESET_NONE || VIEW_GIVES(settings, fit) || VIEW_GIVES(&scene->view, fit))
        return;
    settings->given |= VIEW_BIT(fit);
    settings->fit = FIT_TURN;
}

struct view scene_view(const struct scene *scene, const struct object *object, const struct view *request,
                       struct arena *arena)
{
    struct view view = view_defaults;
    view_overlay(&view, &scene->defaults, arena);
    const struct view *preset = view_preset(VIEW_GIVES(request, preset) ? request->preset : scene->view.preset);
    fields_copy(view_fields, preset->given, &view, preset);
    view.given &= ~preset->given;
    view_overlay(&view, &scene->view, arena);
    if (object)
        view_overlay(&view, &object->view, arena);
    if (scene->is_shader && request->mesh)
        view.samples = view_defaults.samples;
    view_overlay(&view, request, arena);
    if (view.trace && !VIEW_GIVES(&view, supersample)) /* paths already cover each pixel */
        view.supersample = 1;
    for (int c = 0; !camera_gives(&view.camera, CAMERA_UP) && c < 3; c++)
        view.camera.up.raw[c] = c == (int)scene->up ? 1.0F : 0.0F;
    return view;
}
