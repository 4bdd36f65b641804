/* The meshes that STEP files become. */
#include <math.h>
#include <string.h>

#include "base/system/parallel.h"
#include "import/import.h"
#include "unit.h"

struct cone {
    double bottom, top, height; /* two radii */
    int threads;
    struct arena arena;
    const struct model *model;
};

/* Its side has two loops and no seam, as many exporters write it. */
static void write_cone(const struct cone *cone, struct buffer *out)
{
    buffer_puts(out, "ISO-10303-21;HEADER;ENDSEC;DATA;\n#1=DIRECTION('',(0.,0.,1.));#2=DIRECTION('',(-1.,0.,0.));\n");
    for (int end = 1; end <= 2; end++) {
        double radius = end == 1 ? cone->bottom : cone->top, z = end == 1 ? 0 : cone->height;
        char up = end == 1 ? 'F' : 'T', down = end == 1 ? 'T' : 'F';
        const char *lines[] = {"CARTESIAN_POINT('',(0.,0.,z))",
                               "AXIS2_PLACEMENT_3D('',@0,#1,#2)",
                               "CIRCLE('',@1,r)",
                               "CARTESIAN_POINT('',(r,0.,z))",
                               "VERTEX_POINT('',@3)",
                               "EDGE_CURVE('',@4,@4,@2,.T.)",
                               "ORIENTED_EDGE('',*,*,@5,.T.)",
                               "EDGE_LOOP('',(@6))",
                               "FACE_BOUND('',@7,.u.)",
                               "FACE_BOUND('',@7,.d.)",
                               "PLANE('',@1)",
                               "ADVANCED_FACE('',(@8),@10,.u.)"};
        for (size_t i = 0; i < COUNT_OF(lines); i++) {
            buffer_printf(out, "#%d0%zu=", end, i);
            for (const char *c = lines[i]; *c; c++) {
                if (*c == 'r' || *c == 'z')
                    buffer_printf(out, "%.15E", *c == 'r' ? radius : z);
                else if (*c == '@')
                    buffer_printf(out, "#%d0", end);
                else
                    buffer_printf(out, "%c", *c == 'u' ? up : *c == 'd' ? down : *c);
            }
            buffer_puts(out, ";\n");
        }
    }
    buffer_printf(out, "#3=CONICAL_SURFACE('',#101,%.15E,%.15E);\n", cone->bottom,
                  atan2(cone->top - cone->bottom, cone->height));
    buffer_puts(out,
                "#4=ADVANCED_FACE('',(#109,#209),#3,.T.);#5=CLOSED_SHELL('',(#4,#1011,#2011));\n"
                "#6=MANIFOLD_SOLID_BREP('',#5);#7=GEOMETRIC_REPRESENTATION_CONTEXT('','',3);\n"
                "#8=SHAPE_REPRESENTATION('',(#6),#7);#9=APPLICATION_CONTEXT('');#10=PRODUCT_CONTEXT('',#9,'');\n"
                "#11=PRODUCT('','Tr\\X2\\00E4\\X0\\ger''s','',(#10));#12=PRODUCT_DEFINITION_FORMATION('','',#11);\n"
                "#13=PRODUCT_DEFINITION_CONTEXT('',#9,'');#14=PRODUCT_DEFINITION('','',#12,#13);\n"
                "#15=PRODUCT_DEFINITION_SHAPE('','',#14);#16=SHAPE_DEFINITION_REPRESENTATION(#15,#8);\n"
                "ENDSEC;END-ISO-10303-21;\n");
}

/* It leaves `model` NULL if there is so much as a warning. */
static void load_cone(void *cones, size_t index)
{
    struct cone *cone = (struct cone *)cones + index;
    struct buffer text = {0};
    struct assets assets = {.threads = cone->threads};
    struct warnings warnings = {0};
    struct error err;
    write_cone(cone, &text);
    inputs_provide(&assets.inputs, "cone.step", text.data, text.size);
    cone->model = import_model(&(struct import_context){&cone->arena, &assets, &warnings}, "cone.step", NOWHERE, &err);
    cone->model = warnings.count ? NULL : cone->model;
    warnings_finish(&warnings);
    assets_finish(&assets);
    buffer_finish(&text);
}

static size_t next_corner(size_t corner)
{
    return corner - corner % 3 + (corner + 1) % 3;
}

static void assert_closed(const struct mesh *mesh)
{
    struct map sides = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < mesh->index_count; i++) {
            vec3s ends[2];
            ends[pass] = vec3_at(mesh->points, mesh->indices[i]);
            ends[!pass] = vec3_at(mesh->points, mesh->indices[next_corner(i)]);
            void **slot = map_slot(&sides, ends, sizeof ends);
            assert_int_equal(*slot != NULL, pass);
            *slot = &sides;
        }
    }
    map_finish(&sides, NULL);
}

static void assert_true_normals(const struct cone *cone, const struct mesh *mesh)
{
    const float *normals = attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL)->values;
    double slope = atan2(cone->top - cone->bottom, cone->height);
    for (size_t row = 0; row < mesh->vertices.rows; row++) {
        vec3s point = vec3_at(mesh->points, row), normal = vec3_at(normals, row);
        bool is_end = fabsf(normal.z) > 0.99999F;
        double outward = is_end ? 0 : cos(slope) / hypotf(point.x, point.y);
        assert_float_equal(normal.x, point.x * outward, 1e-5);
        assert_float_equal(normal.y, point.y * outward, 1e-5);
        assert_float_equal(normal.z, is_end ? (point.z > 0 ? 1 : -1) : -sin(slope), 1e-5);
    }
}

/* They go once round each end and not along the seam, by sides of triangles that keep close to the circle. */
static void assert_edges(const struct cone *cone, const struct surface *surface)
{
    const struct mesh *mesh = &surface->mesh;
    double turn = 0, diagonal = hypot(cone->top * sqrt(8), cone->height);
    for (size_t e = 0; e < surface->edges->count; e++) {
        const uint32_t *ends = surface->edges->ends[e];
        bool is_side = false;
        for (size_t i = 0; i < mesh->index_count; i++)
            is_side |= (mesh->indices[i] == ends[0] && mesh->indices[next_corner(i)] == ends[1]) ||
                       (mesh->indices[i] == ends[1] && mesh->indices[next_corner(i)] == ends[0]);
        assert_true(is_side);
        vec3s a = vec3_at(mesh->points, ends[0]), b = vec3_at(mesh->points, ends[1]);
        assert_float_equal(a.z, b.z, 0);
        double radius = hypotf(a.x, a.y), angle = 2 * asin(glms_vec3_distance(a, b) / 2 / radius);
        assert_true(angle < 0.26 && radius * (1 - cos(angle / 2)) < diagonal / 4000);
        turn += angle;
    }
    assert_float_equal(turn, 4 * M_PI, 1e-3);
}

TEST(any_step_cone_is_closed_and_smooth_and_the_same_on_any_thread)
{
    for (int round = 0; round < 12; round++) {
        double scale = pow(10, (int)unit_random(5) - 2), bottom = (1 + unit_random(100)) * scale;
        struct cone cones[2] = {{bottom, bottom + (1 + unit_random(100)) * scale, (5 + unit_random(100)) * scale, 1}};
        cones[1] = cones[0];
        cones[1].threads = 3;
        parallel_for(2, 2, load_cone, cones);
        assert_true(cones[0].model && cones[1].model);
        assert_string_equal(cones[0].model->nodes->name, "Träger's");
        const struct mesh *mesh = &cones[0].model->parts->surface->mesh, *again = &cones[1].model->parts->surface->mesh;
        assert_closed(mesh);
        assert_true_normals(cones, mesh);
        assert_edges(cones, cones[0].model->parts->surface);
        assert_true(mesh->index_count == again->index_count && mesh->vertices.rows == again->vertices.rows);
        assert_memory_equal(mesh->indices, again->indices, mesh->index_count * sizeof *mesh->indices);
        assert_memory_equal(mesh->points, again->points, mesh->vertices.rows * sizeof(vec3s));
        arena_finish(&cones[0].arena);
        arena_finish(&cones[1].arena);
    }
}
