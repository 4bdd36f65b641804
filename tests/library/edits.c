/* Scenes that change between frames. */
#include <math.h>
#include <string.h>

#include "api/renderer.h"
#include "api/scene.h"
#include "helpers.h"

enum {
    SIDE = 4,
    VERTICES = SIDE * SIDE,
    FACES = 2 * (SIDE - 1) * (SIDE - 1),
    MESHES = 2,
    MOST_OBJECTS = 4,
    LOOKS = 6,
    VIEWS = 5
};

struct sheet {
    float positions[VERTICES][3], colours[VERTICES][4], texcoords[VERTICES][2];
    uint32_t faces[FACES][3];
    int corners;
    bool coloured;
};

static double between(double least, double most)
{
    return least + (most - least) * unit_random(10000) / 10000;
}

static void crumple(struct sheet *sheet)
{
    double size = between(0.2, 0.6), depth = unit_random(3) ? 0.3 : 0;
    for (int i = 0; i < VERTICES; i++) {
        int column = i % SIDE, row = i / SIDE;
        sheet->positions[i][0] = (float)((column - 1.5) * size);
        sheet->positions[i][1] = (float)((row - 1.5) * size);
        sheet->positions[i][2] = (float)between(-depth, depth);
    }
}

static void make_sheet(struct sheet *sheet)
{
    *sheet = (struct sheet){.corners = unit_random(6) ? 3 : 1, .coloured = unit_random(2)};
    crumple(sheet);
    for (uint32_t i = 0, face = 0; i < VERTICES; i++) {
        uint32_t column = i % SIDE, row = i / SIDE;
        memcpy(sheet->colours[i], (float[]){(float)between(0, 1), 0.5F, (float)between(0, 1), 1},
               sizeof *sheet->colours);
        memcpy(sheet->texcoords[i], (float[]){(float)column / 3, (float)row / 3}, sizeof *sheet->texcoords);
        if (column == SIDE - 1 || row == SIDE - 1)
            continue;
        memcpy(sheet->faces[face], (uint32_t[]){i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE},
               2 * sizeof *sheet->faces);
        face += 2;
    }
}

static struct glshot_mesh_desc desc_of(const struct sheet *sheet)
{
    return (struct glshot_mesh_desc){sizeof(struct glshot_mesh_desc),
                                     VERTICES,
                                     *sheet->positions,
                                     .colors = sheet->coloured ? *sheet->colours : NULL,
                                     *sheet->texcoords,
                                     *sheet->faces,
                                     (size_t)FACES * 3 / (size_t)sheet->corners,
                                     sheet->corners};
}

struct thing {
    struct glshot_object *object;
    uint32_t mesh, look; /* MESHES stands for a primitive */
    double matrix[16];
    bool placed;
};

static void choose_place(struct thing *thing, double far)
{
    double angle = between(-1, 1), c = cos(angle), s = sin(angle);
    const double matrix[] = {c,  0, s, far + between(-1, 1), 0, 1, 0, between(-1, 1),
                             -s, 0, c, between(-1, 1),       0, 0, 0, 1};
    memcpy(thing->matrix, matrix, sizeof matrix);
    thing->placed = true;
}

static struct glshot_object *add_thing(struct glshot_scene *scene, const struct thing *thing,
                                       struct glshot_mesh **meshes)
{
    static const char *const looks[LOOKS][2] = {{"name", "plain"},
                                                {"material/roughness", "0.2"},
                                                {"material/color", "#ff800080"},
                                                {"material/normal_map", "#c080c0"},
                                                {"material/transmission", "1"},
                                                {"material/color_map/pixels/0/0", "#00ff0000"}};
    struct glshot_error *error = NULL;
    struct glshot_settings *settings = with(looks[thing->look][0], looks[thing->look][1], NULL);
    if (thing->look == 5)
        glshot_settings_set(settings, "material/color_map/pixels/0/1", "#00ff00");
    if (thing->placed)
        glshot_settings_set_numbers(settings, "matrix", thing->matrix, 16);
    if (thing->mesh == MESHES)
        glshot_settings_set(settings, "mesh/torus/segments", "8");
    struct glshot_object *object =
        glshot_scene_add(scene, thing->mesh < MESHES ? meshes[thing->mesh] : NULL, settings, &error);
    assert_no_error(error);
    return object;
}

struct world {
    struct sheet sheets[MESHES];
    struct glshot_mesh *meshes[MESHES];
    struct thing things[MOST_OBJECTS];
    size_t count;
    struct glshot_scene *scene;
};

/* A new scene and new meshes, as the description stands. */
static void build(struct world *world)
{
    world->scene = glshot_scene_create(NULL, NULL);
    for (int i = 0; i < MESHES; i++)
        world->meshes[i] = glshot_mesh_create((struct glshot_mesh_desc[]){desc_of(&world->sheets[i])}, NULL);
    for (size_t i = 0; i < world->count; i++)
        world->things[i].object = add_thing(world->scene, &world->things[i], world->meshes);
}

static void demolish(struct world *world)
{
    for (int i = 0; i < MESHES; i++)
        glshot_mesh_destroy(world->meshes[i]);
    glshot_scene_destroy(world->scene);
}

enum edit { ADD, REMOVE, REPLACE, DEFORM, MOVE, EDITS };

static void edit(struct world *world, enum edit kind, uint32_t mesh)
{
    struct glshot_error *error = NULL;
    struct thing *thing = &world->things[world->count ? unit_random((uint32_t)world->count) : 0];
    if (!world->count || (kind == ADD && world->count < MOST_OBJECTS)) {
        thing = &world->things[world->count++];
        *thing = (struct thing){.mesh = unit_random(MESHES + 1), .look = unit_random(LOOKS)};
        if (unit_random(2))
            choose_place(thing, 0);
        thing->object = add_thing(world->scene, thing, world->meshes);
    } else if (kind == REMOVE) {
        glshot_object_remove(thing->object, &error);
        memmove(thing, thing + 1, (size_t)(world->things + --world->count - thing) * sizeof *thing);
    } else if (kind == REPLACE) {
        make_sheet(&world->sheets[mesh]);
        glshot_mesh_replace(world->meshes[mesh], (struct glshot_mesh_desc[]){desc_of(&world->sheets[mesh])}, &error);
    } else if (kind == DEFORM) {
        crumple(&world->sheets[mesh]);
        glshot_mesh_set_positions(world->meshes[mesh], *world->sheets[mesh].positions, NULL, VERTICES, &error);
    } else {
        choose_place(thing, world->count == 1 && !unit_random(5) ? 1e6 : 0);
        glshot_object_set_matrix(thing->object, thing->matrix, &error);
    }
    assert_no_error(error);
}

static struct glshot_settings *view_settings(int view)
{
    struct glshot_settings *settings = with("resolution", "40x32", "allow_incomplete", "true", "angle", "20", NULL);
    glshot_settings_set(settings, "forward", view % 2 ? "true" : "false");
    glshot_settings_set(settings, "channels", view < 2 ? "color,depth,normal" : "color");
    glshot_settings_set(settings, "shadow", view == 2 ? "true" : "false");
    glshot_settings_set(settings, "occlusion", view == 4 ? "true" : "false");
    if (view == 3) {
        glshot_settings_set(settings, "lights/0/direction", "1,-1,-2");
        glshot_settings_set(settings, "lights/0/shadows", "true");
    }
    return settings;
}

/* The first renderer has drawn this scene before, and the second never. */
static bool is_as_new(struct world *world, struct glshot_renderer *renderers[2], int view)
{
    struct world fresh = *world;
    build(&fresh);
    struct glshot_frame *edited = draw(renderers[0], world->scene, NULL, view_settings(view));
    struct glshot_frame *wanted = draw(renderers[1], fresh.scene, NULL, view_settings(view));
    bool same = same_frames(edited, wanted);
    glshot_frame_destroy(edited);
    glshot_frame_destroy(wanted);
    demolish(&fresh);
    return same;
}

/* Each look is deformed and moved by itself under each view, since one that needs a new plan would hide the others. The
 * last round is of bare points. */
TEST(an_edited_scene_draws_what_a_new_one_does)
{
    struct glshot_renderer *renderers[] = {software_renderer(), software_renderer()};
    for (int round = 0; round < VIEWS * (LOOKS + 1); round++) {
        int view = round / (LOOKS + 1), look = round % (LOOKS + 1);
        struct world world = {.things = {{.look = (uint32_t)look % LOOKS}}, .count = 1};
        for (int i = 0; i < MESHES; i++)
            make_sheet(&world.sheets[i]);
        world.sheets->corners = look < LOOKS ? 3 : 1;
        world.sheets->coloured &= look < LOOKS;
        choose_place(world.things, 0);
        build(&world);
        for (int step = 0; step < 6; step++) {
            if (step)
                edit(&world, step == 1 ? DEFORM : step == 2 ? MOVE : unit_random(EDITS), step > 2 && unit_random(2));
            if (!is_as_new(&world, renderers, view))
                fail_msg("view %d, look %d, step %d", view, look, step);
        }
        demolish(&world);
    }
    glshot_renderer_destroy(renderers[0]);
    glshot_renderer_destroy(renderers[1]);
}

struct counting {
    struct glshot_scene *scene;
    bool forward;
    size_t plans;
};

static bool count_plans(struct renderer *renderer, void *user, struct error *err)
{
    struct counting *counting = user;
    struct frame frame = {0};
    struct warnings warnings = {0};
    struct view view = {VIEW_BIT(resolution) | VIEW_BIT(forward), .resolution = {16, 16}, .forward = counting->forward};
    scene_begin_drawing(counting->scene);
    bool ok = renderer_draw(renderer, &(struct request){&counting->scene->scene, view}, &frame, &warnings, err);
    scene_end_drawing(counting->scene);
    counting->plans = frame.stats.plans_built;
    frame_finish(&frame);
    warnings_finish(&warnings);
    return ok;
}

TEST(moving_and_deforming_keep_the_plan)
{
    for (int round = 0; round < 4; round++) {
        struct glshot_renderer *renderer = software_renderer();
        bool forward = round % 2, needs_tangents = round / 2;
        struct world world = {.things = {{.mesh = 0, .look = needs_tangents ? 3 : 0}, {.mesh = 1, .look = 3}},
                              .count = 2};
        for (int i = 0; i < MESHES; i++) {
            make_sheet(&world.sheets[i]);
            world.sheets[i].corners = 3;
            choose_place(&world.things[i], 0);
        }
        build(&world);
        struct counting counting = {world.scene, forward};
        for (int step = 0; step < 4; step++) {
            assert_true(renderer_run(renderer, count_plans, &counting, &(struct error){0}));
            assert_int_equal(counting.plans, 1);
            crumple(world.sheets);
            choose_place(&world.things[1], 0);
            assert_true(glshot_mesh_set_positions(world.meshes[0], *world.sheets->positions, NULL, VERTICES, NULL));
            assert_true(glshot_object_set_matrix(world.things[1].object, world.things[1].matrix, NULL));
        }
        demolish(&world);
        glshot_renderer_destroy(renderer);
    }
}

TEST(an_object_keeps_its_id_when_others_go)
{
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_scene *scene = scene_of("sphere");
    struct glshot_object *box = glshot_scene_add(scene, NULL, with("mesh", "cube", "name", "box", NULL), NULL);
    assert_true(glshot_object_remove(glshot_scene_next_object(scene, NULL), NULL));
    assert_ptr_equal(glshot_scene_next_object(scene, NULL), box);
    assert_null(glshot_scene_next_object(scene, box));
    struct glshot_frame *frame = draw(renderer, scene, NULL, with("resolution", "9", "channels", "id", NULL));
    assert_null(frame->color);
    assert_int_equal(glshot_object_id(box), 2);
    assert_int_equal(((const uint16_t *)frame->id->data)[40], 2);
    assert_int_equal(frame->id_count, 3);
    assert_string_equal(frame->id_names[2], "box");
    glshot_scene_destroy(scene);
    glshot_renderer_destroy(renderer);
    glshot_frame_destroy(frame);
}
