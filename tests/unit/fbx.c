/* Where an FBX's vertices end up. Each scene has one triangle, whose corners lie one unit along each axis. */
#include "import/formats.h"
#include "model/pose.h"
#include "unit.h"

#define P(name, ...) "P: \"" name "\", \"\", \"\", \"\", " #__VA_ARGS__ "\n"
#define WITH(properties) "Properties70: {\n" properties "}\n"
#define OBJECT(class, id, subclass, body) #class ": " #id ", \"" #class "::n" #id "\", \"" subclass "\" {\n" body "}\n"
#define MODEL(id, properties) OBJECT(Model, id, "Mesh", WITH(properties))
#define C(source, destination) "C: \"OO\", " #source ", " #destination "\n"
#define CP(source, destination, property) "C: \"OP\", " #source ", " #destination ", \"" property "\"\n"
#define ACTIVE P("RotationActive", 1)
#define SECOND "46186158000"
#define TWO_SECONDS "92372316000"
#define IDENTITY "1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1"
#define BY_MAYA "SceneInfo: {\n" WITH(P("Original|ApplicationName", "Maya")) "}\n"

/* Stack 20 has layer 21, in which curve node 22 has curve 23. */
#define CLIP(keys)                   \
    OBJECT(AnimationStack, 20, "", ) \
    OBJECT(AnimationLayer, 21, "", ) OBJECT(AnimationCurveNode, 22, "", ) OBJECT(AnimationCurve, 23, "", keys)
#define KEYED(object, property, axis) C(21, 20) C(22, 21) CP(22, object, property) CP(23, 22, axis)
#define LINEAR(from, to) "KeyTime: 0," SECOND "\nKeyValueFloat: " #from "," #to "\n"

struct sample {
    const char *objects, *connections, *header, *settings;
    double time; /* below 0 for the rest pose */
};

struct posed {
    struct arena arena;
    struct model model;
    struct pose pose;
};

static void pose_text(struct posed *posed, const char *text, double time)
{
    struct assets assets = {0};
    struct warnings warnings = {0};
    struct error err = {0};
    posed->model = (struct model){.path = "a.fbx"};
    struct importer importer = {"a.fbx",           .model = &posed->model, .arena = &posed->arena,
                                .assets = &assets, .warnings = &warnings,  .err = &err};
    buffer_puts(&importer.file, text);
    if (!fbx_import(&importer))
        fail_msg("%s", err.message);
    buffer_finish(&importer.file);
    arena_finish(&importer.scratch);
    warnings_finish(&warnings);
    assets_finish(&assets);
    posed->pose =
        pose_model(&posed->model, time < 0 ? NULL : posed->model.clips, time, glms_mat4_identity(), &posed->arena);
}

/* Geometry 1 is on Model 2. */
static void pose_sample(struct posed *posed, struct sample sample)
{
    pose_text(
        posed,
        text_format(
            &posed->arena,
            "FBXHeaderExtension: {\nFBXVersion: 7400\n%s}\nGlobalSettings: {\n" WITH("%s") "}\nObjects: {\n" OBJECT(
                Geometry, 1, "Mesh",
                "Vertices: 1,0,0, 0,1,0, 0,0,1\nPolygonVertexIndex: 0,1,-3\n") "%s}\nConnections: {\n" C(1, 2) "%s}\n",
            sample.header ? sample.header : "", sample.settings ? sample.settings : "", sample.objects,
            sample.connections ? sample.connections : ""),
        sample.time);
}

static vec3s corner_of(const struct posed *posed, size_t corner)
{
    const struct posed_part *part = posed->pose.parts;
    return glms_mat4_mulv3(part->transform, vec3_at(part->mesh->points, part->mesh->indices[corner]), 1);
}

static void assert_vector(vec3s got, vec3s wanted)
{
    for (int c = 0; c < 3; c++)
        assert_float_equal(got.raw[c], wanted.raw[c], 2e-3);
}

/* Of the first corner. */
static void assert_at(struct sample sample, float x, float y, float z)
{
    struct posed posed = {0};
    pose_sample(&posed, sample);
    assert_vector(corner_of(&posed, 0), (vec3s){{x, y, z}});
    arena_finish(&posed.arena);
}

static vec3s random_vector(float most)
{
    vec3s v;
    for (int c = 0; c < 3; c++)
        v.raw[c] = most * ((float)unit_random(2001) / 1000 - 1);
    return v;
}

static mat4s turn_of(vec3s degrees, const char *order)
{
    mat4s turn = glms_mat4_identity();
    for (; *order; order++)
        turn = glms_mat4_mul(
            matrix_rotation(glms_vec3(glms_mat4_identity().col[*order - 'X']), degrees.raw[*order - 'X']), turn);
    return turn;
}

TEST(an_fbx_node_is_the_product_of_all_its_transforms)
{
    static const char *const orders[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    static const char *const names[] = {"Lcl Translation",      "RotationOffset",    "RotationPivot",
                                        "PreRotation",          "Lcl Rotation",      "PostRotation",
                                        "ScalingOffset",        "ScalingPivot",      "Lcl Scaling",
                                        "GeometricTranslation", "GeometricRotation", "GeometricScaling"};
    for (uint32_t round = 0; round < 60; round++) {
        struct posed posed = {0};
        vec3s v[COUNT_OF(names)];
        const char *text = text_format(&posed.arena, ACTIVE "P: \"RotationOrder\",\"\",\"\",\"\",%u\n", round % 6);
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            v[i] = random_vector(text_ends_with(names[i], "Rotation") ? 180 : 2);
            text = text_format(&posed.arena, "%sP: \"%s\",\"\",\"\",\"\",%.9g,%.9g,%.9g\n", text, names[i], v[i].x,
                               v[i].y, v[i].z);
        }
        const mat4s factors[] = {glms_translate_make(v[0]),
                                 glms_translate_make(v[1]),
                                 glms_translate_make(v[2]),
                                 turn_of(v[3], "XYZ"),
                                 turn_of(v[4], orders[round % 6]),
                                 glms_mat4_inv(turn_of(v[5], "XYZ")),
                                 glms_translate_make(glms_vec3_negate(v[2])),
                                 glms_translate_make(v[6]),
                                 glms_translate_make(v[7]),
                                 glms_scale_make(v[8]),
                                 glms_translate_make(glms_vec3_negate(v[7])),
                                 glms_translate_make(v[9]),
                                 turn_of(v[10], "XYZ"),
                                 glms_scale_make(v[11])};
        pose_sample(&posed, (struct sample){text_format(&posed.arena, MODEL(2, "%s"), text)});
        for (size_t corner = 0; corner < 3; corner++) {
            vec3s point = glms_vec3(glms_mat4_identity().col[corner]);
            for (size_t i = COUNT_OF(factors); i-- > 0;)
                point = glms_mat4_mulv3(factors[i], point, 1);
            assert_vector(corner_of(&posed, corner), point);
        }
        arena_finish(&posed.arena);
    }
}

TEST(an_fbx_nodes_order_and_pre_rotation_count_only_if_they_are_active)
{
#define TURNED P("RotationOrder", 5) P("Lcl Rotation", 90, 0, 90) P("PreRotation", 0, 90, 0)
    assert_at((struct sample){MODEL(2, TURNED ACTIVE)}, 1, 0, 0);
    assert_at((struct sample){MODEL(2, TURNED)}, 0, 1, 0);
    assert_at((struct sample){MODEL(2, TURNED ACTIVE P("RotationSpaceForLimitOnly", 1))}, 0, 1, 0);
}

TEST(an_fbx_node_inherits_its_parents_scale_in_three_ways)
{
#define CHILD(type)                     \
    MODEL(3, P("Lcl Scaling", 2, 3, 1)) \
    MODEL(2, P("InheritType", type) P("Lcl Translation", 1, 0, 0) P("Lcl Rotation", 0, 0, 90))
    assert_at((struct sample){CHILD(0), C(2, 3)}, 2, 2, 0);
    assert_at((struct sample){CHILD(1), C(2, 3)}, 2, 3, 0);
    assert_at((struct sample){CHILD(2), C(2, 3)}, 2, 1, 0);
    assert_at((struct sample){CHILD(2) MODEL(4, P("Lcl Scaling", 1, 5, 1)), C(2, 3) C(3, 4)}, 2, 5, 0);
}

TEST(an_fbx_keeps_its_coordinates_and_says_how_it_faces)
{
    struct posed posed = {0};
#define AXES(up, front, sign, right) \
    P("UpAxis", up) P("FrontAxis", front) P("FrontAxisSign", sign) P("CoordAxis", right)
    pose_sample(&posed, (struct sample){MODEL(2, ), .settings = AXES(2, 1, -1, 0)});
    assert_int_equal(posed.model.up, AXIS_Z);
    assert_null(posed.model.turn);
    pose_sample(&posed, (struct sample){MODEL(2, ), .settings = AXES(2, 0, 1, 1)});
    assert_vector(corner_of(&posed, 0), GLMS_XUP);
    assert_vector(glms_mat4_mulv3(*posed.model.turn, GLMS_XUP, 0), (vec3s){{0, -1, 0}});
    assert_at((struct sample){MODEL(2, ), .settings = AXES(1, 2, -1, 0)}, -1, 0, 0);
    arena_finish(&posed.arena);
}

TEST(an_fbx_curve_follows_its_keys_flags)
{
    /* Through 0, 4 and 5 at whole seconds. Floats in the data are written as their bits: these are 6 and -2. */
#define KEYS(flags, data)                                                                                         \
    CLIP("KeyTime: 0," SECOND "," TWO_SECONDS "\nKeyValueFloat: 0,4,5\nKeyAttrRefCount: 3\nKeyAttrFlags: " #flags \
         "\nKeyAttrDataFloat: " data "\n")
    const struct {
        const char *clip;
        float halfway;
    } rows[] = {
        {KEYS(2, "0,0,0,0"), 0},
        {KEYS(258, "0,0,0,0"), 4},
        {KEYS(4, "0,0,0,0"), 2},
        {KEYS(1032, "1086324736,-1073741824,0,0"), 2 + (6 + 2) / 8.0F},
        {KEYS(8456, "0,0,0,0"), 2 + (4 - 2.5F) / 8},                        /* a spline */
        {KEYS(24840, "0,0,0,0"), 2 - 2.5F / 8},                             /* and flat at its ends */
        {KEYS(520, "1065353216,0,0,0"), 2},                                 /* with full tension */
        {KEYS(50332680, "1086324736,0,327685000,0"), 2 + 6 * 0.5F * 3 / 8}, /* handles that reach halfway */
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct arena arena = {0};
        assert_at((struct sample){text_format(&arena, MODEL(2, ) "%s", rows[i].clip),
                                  KEYED(2, "Lcl Translation", "d|Y"), .time = 0.5},
                  1, rows[i].halfway, 0);
        arena_finish(&arena);
    }
    assert_at((struct sample){MODEL(2, ) CLIP(LINEAR(0, 2) "Post-Extrapolation: {\nType: A\nRepetition: -1\n}\n"),
                              KEYED(2, "Lcl Translation", "d|Y"), .time = 2.25},
              1, 4.5F, 0);
    assert_at((struct sample){MODEL(2, ) CLIP(LINEAR(0, 720)), KEYED(2, "Lcl Rotation", "d|Z"), .time = 0.125}, 0, 1,
              0);
}

TEST(an_fbx_stack_of_single_keys_is_a_pose)
{
    struct posed posed = {0};
    pose_sample(&posed, (struct sample){MODEL(2, ) OBJECT(AnimationStack, 20, "", WITH(P("LocalStop", 46186158000)))
                                            OBJECT(AnimationLayer, 21, "", ) OBJECT(AnimationCurveNode, 22, "", )
                                                OBJECT(AnimationCurve, 23, "", "KeyTime: 0\nKeyValueFloat: 3\n"),
                                        KEYED(2, "Lcl Translation", "d|Y")});
    assert_vector(corner_of(&posed, 0), (vec3s){{1, 3, 0}});
    assert_float_equal(posed.model.clips->duration, 0, 0);
    arena_finish(&posed.arena);
}

TEST(an_fbx_layer_adds_to_or_overrides_those_under_it)
{
#define LAYERED(property, from, to, properties)                                                              \
    (struct sample){MODEL(2, ) CLIP(LINEAR(from, from)) OBJECT(AnimationLayer, 31, "", WITH(properties))     \
                        OBJECT(AnimationCurveNode, 32, "", ) OBJECT(AnimationCurve, 33, "", LINEAR(to, to)), \
                    KEYED(2, property, "d|X") C(31, 20) C(32, 31) CP(32, 2, property) CP(33, 32, "d|X")}
    assert_at(LAYERED("Lcl Translation", 2, 8, P("Weight", 50)), 1 + 2 + 4, 0, 0);
    assert_at(LAYERED("Lcl Translation", 2, 8, P("Weight", 50) P("BlendMode", 2)), 1 + 5, 0, 0);
    assert_at(LAYERED("Lcl Translation", 2, 8, P("Mute", 1)), 1 + 2, 0, 0);
    assert_at(LAYERED("Lcl Scaling", 2, 9, P("Weight", 50)), 2 * 3, 0, 0);
    assert_at(LAYERED("Lcl Scaling", 2, 9, P("ScaleAccumulationMode", 1)), 2 + 9, 0, 0);
}

TEST(an_fbx_take_from_version_6_plays)
{
    static const char text[] =
        "FBXHeaderExtension: {\nFBXVersion: 6100\n}\nObjects: {\nModel: \"Model::a\", \"Mesh\" {\nProperties60: {\n"
        "Property: \"Lcl Translation\", \"Lcl Translation\", \"A\",0,0,7\nProperty: \"up\", \"Number\", \"A\",0\n}\n"
        "Vertices: 1,0,0,0,1,0\n,0,0,1\nPolygonVertexIndex: 0,1,-3\nShape: \"up\" {\nIndexes: 0\nVertices: "
        "10,0,0\n}\n}\n}\n"
        "Connections: {\nConnect: \"OO\", \"Model::a\", \"Model::Scene\"\n}\nTakes: {\nTake: \"t\" {\n"
        "LocalTime: " SECOND "," TWO_SECONDS
        "\nModel: \"Model::a\" {\nChannel: \"Transform\" {\nChannel: \"T\" {\nChannel: \"Y\" {\n"
        "Key: 0,9,C,s," SECOND ",0,U,s,6,-2,n," TWO_SECONDS ",4,L\n}\n}\n}\n"
        "Channel: \"up\" {\nKey: " SECOND ",0,L," TWO_SECONDS ",100,L\n}\n}\n}\n}\n";
    struct posed posed = {0};
    pose_text(&posed, text, 0.5);
    assert_float_equal(posed.model.clips->duration, 1, 1e-9);
    assert_vector(corner_of(&posed, 0), (vec3s){{6, 3, 7}});
    arena_finish(&posed.arena);
}

TEST(an_fbx_channel_passes_through_its_shapes_and_turns_the_normals)
{
#define SHAPE(id, offset) OBJECT(Geometry, id, "Shape", "Indexes: 0\nVertices: " offset "\n")
#define SHAPES(percent)                                                                            \
    MODEL(2, )                                                                                     \
    OBJECT(Deformer, 5, "BlendShape", )                                                            \
    OBJECT(Deformer, 6, "BlendShapeChannel", "DeformPercent: " #percent "\nFullWeights: 25,100\n") \
    SHAPE(7, "0,0,4") SHAPE(8, "3,0,0")
#define LINKS C(5, 1) C(6, 5) C(7, 6) C(8, 6)
    assert_at((struct sample){SHAPES(12.5), LINKS}, 1, 0, 2);
    assert_at((struct sample){SHAPES(50), LINKS}, 2, 0, 8.0F / 3);
    assert_at(
        (struct sample){SHAPES(0) CLIP(LINEAR(0, 50)), LINKS KEYED(6, "DeformPercent", "d|DeformPercent"), .time = 0.5},
        1, 0, 4);
    struct posed posed = {0};
    pose_sample(&posed, (struct sample){SHAPES(100), LINKS});
    const struct attribute *normals = attributes_find(&posed.pose.parts->mesh->vertices, ATTRIBUTE_NORMAL);
    assert_vector(vec3_at(normals->values, 0), vec3_unit((vec3s){{1, 4, 4}}));
    arena_finish(&posed.arena);
}

#define CLUSTER(id, weight)         \
    OBJECT(Deformer, id, "Cluster", \
           "Indexes: 0\nWeights: " #weight "\nTransform: " IDENTITY "\nTransformLink: " IDENTITY "\n")

/* Half of the first corner follows a bone that has made a quarter turn. */
#define SKINNED(node, skin)               \
    MODEL(2, node)                        \
    MODEL(3, )                            \
    MODEL(4, P("Lcl Rotation", 0, 0, 90)) \
    OBJECT(Deformer, 5, "Skin", skin) CLUSTER(6, 2) CLUSTER(7, 2), C(5, 1) C(6, 5) C(7, 5) C(3, 6) C(4, 7)

TEST(an_fbx_skin_is_linear_or_keeps_its_volume)
{
    const float round = (float)M_SQRT1_2, mixed = 0.5F + (round - 0.5F) / 4;
    assert_at((struct sample){SKINNED(, )}, 0.5F, 0.5F, 0);
    assert_at((struct sample){SKINNED(, "SkinningType: \"DualQuaternion\"\n")}, round, round, 0);
    assert_at((struct sample){SKINNED(, "SkinningType: \"Blend\"\nIndexes: 0\nBlendWeights: 0.25\n")}, mixed, mixed, 0);
    assert_at((struct sample){SKINNED(P("GeometricScaling", 4, 1, 1), )}, 2, 2, 0);
}

TEST(only_in_maya_does_a_skin_follow_its_own_node_too)
{
#define MOVED P("Lcl Translation", 0, 0, 9)
#define AS_IT_WAS P("OriginalUpAxis", 1) P("OriginalUnitScaleFactor", 1)
    assert_at((struct sample){SKINNED(MOVED, ), BY_MAYA, AS_IT_WAS}, 0.5F, 0.5F, 9);
    assert_at((struct sample){SKINNED(MOVED, ), BY_MAYA, AS_IT_WAS P("UnitScaleFactor", 100)}, 0.5F, 0.5F, 0);
    struct posed posed = {0};
    pose_sample(&posed, (struct sample){SKINNED(MOVED, ), .settings = AS_IT_WAS});
    assert_vector(corner_of(&posed, 0), (vec3s){{0.5F, 0.5F, 0}});
    assert_vector(corner_of(&posed, 1), (vec3s){{0, 1, 9}}); /* no bone moves it */
    arena_finish(&posed.arena);
}

TEST(an_fbx_node_shows_when_its_parents_keys_say)
{
#define BLINKING \
    MODEL(2, )   \
    MODEL(3, P("Visibility", 0)) CLIP(LINEAR(0, 1) "KeyAttrFlags: 2\n"), C(2, 3) KEYED(3, "Visibility", "d|Visibility")
    assert_at((struct sample){BLINKING, .time = -1}, 0, 0, 0);
    assert_at((struct sample){BLINKING, .time = 0.9}, 0, 0, 0);
    assert_at((struct sample){BLINKING, .time = 1}, 1, 0, 0);
}
