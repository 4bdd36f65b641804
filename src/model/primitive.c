#include "model/primitive.h"

#include "base/text.h"

enum { MOST_STEPS = 4096 };

struct mesh_builder {
    struct arena *arena;
    struct mesh *mesh;
    float *positions, *normals, *texcoords;
    uint32_t *indices;
};

static void reserve(struct mesh_builder *builder, size_t vertices, size_t indices)
{
    struct mesh *mesh = builder->mesh;
    mesh->points = builder->positions = arena_zeroed(builder->arena, vertices * 3, sizeof(float));
    builder->normals = arena_zeroed(builder->arena, vertices * 3, sizeof(float));
    builder->texcoords = arena_zeroed(builder->arena, vertices * 2, sizeof(float));
    attributes_put(&mesh->vertices, ATTRIBUTE_POSITION, 3, builder->positions);
    attributes_put(&mesh->vertices, ATTRIBUTE_NORMAL, 3, builder->normals);
    attributes_put(&mesh->vertices, ATTRIBUTE_TEXCOORD, 2, builder->texcoords);
    if (indices) {
        mesh->indices = builder->indices = arena_zeroed(builder->arena, indices, sizeof(uint32_t));
        mesh->ranges[mesh->range_count++] = (struct draw_range){DRAW_TRIANGLES, 0, indices};
    }
}

static vec3s vector(double x, double y, double z)
{
    return (vec3s){{(float)x, (float)y, (float)z}};
}

static void add_vertex(struct mesh_builder *builder, vec3s position, vec3s normal, double u, double v)
{
    size_t index = builder->mesh->vertices.rows++;
    vec3_store(builder->positions, index, position);
    vec3_store(builder->normals, index, normal);
    builder->texcoords[index * 2] = (float)u;
    builder->texcoords[index * 2 + 1] = (float)v;
}

/* Step i of n round a circle. The last step is exactly the first, so that seams close. */
static double turn(int i, int n)
{
    return i == n ? 0 : 2 * M_PI * i / n;
}

static void reserve_grid(struct mesh_builder *builder, int rows, int columns)
{
    reserve(builder, (size_t)(rows + 1) * (size_t)(columns + 1), (size_t)rows * (size_t)columns * 6);
}

/* Joins the latest (rows + 1) x (columns + 1) vertices. Seen from the front, rows run down and columns right. */
static void join_grid(struct mesh_builder *builder, int rows, int columns)
{
    uint32_t stride = (uint32_t)columns + 1;
    uint32_t first = (uint32_t)builder->mesh->vertices.rows - ((uint32_t)rows + 1) * stride;
    for (uint32_t i = 0; i < (uint32_t)rows; i++) {
        for (uint32_t j = 0; j < (uint32_t)columns; j++) {
            uint32_t at = first + i * stride + j;
            const uint32_t cell[] = {at, at + stride, at + stride + 1, at, at + stride + 1, at + 1};
            for (size_t c = 0; c < COUNT_OF(cell); c++)
                builder->indices[builder->mesh->index_count++] = cell[c];
        }
    }
}

/* A flat grid that faces along right × up, `depth` sizes out from the origin. */
static void add_face(struct mesh_builder *builder, vec3s size, const vec3s right_and_up[2], float depth, int steps)
{
    vec3s normal = glms_vec3_cross(right_and_up[0], right_and_up[1]);
    for (int i = 0; i <= steps; i++) {
        for (int j = 0; j <= steps; j++) {
            float u = (float)j / (float)steps, v = 1 - (float)i / (float)steps;
            vec3s point = glms_vec3_scale(normal, depth);
            point = glms_vec3_muladds(right_and_up[0], u - 0.5F, point);
            point = glms_vec3_muladds(right_and_up[1], v - 0.5F, point);
            add_vertex(builder, glms_vec3_mul(point, size), normal, u, v);
        }
    }
    join_grid(builder, steps, steps);
}

static const vec3s cube_faces[CUBE_FACES][2] = {
    {{{1, 0, 0}}, {{0, 1, 0}}}, {{{0, 0, -1}}, {{0, 1, 0}}}, {{{-1, 0, 0}}, {{0, 1, 0}}},
    {{{0, 0, 1}}, {{0, 1, 0}}}, {{{1, 0, 0}}, {{0, 0, -1}}}, {{{1, 0, 0}}, {{0, 0, 1}}},
};

static void build_cube(struct mesh_builder *builder, const struct shape *shape)
{
    reserve(builder, 24, 36);
    for (int face = 0; face < CUBE_FACES; face++)
        add_face(builder, shape->size, cube_faces[face], 0.5F, 1);
}

static void build_plane(struct mesh_builder *builder, const struct shape *shape)
{
    reserve_grid(builder, shape->segments, shape->segments);
    add_face(builder, shape->size, cube_faces[0], 0, shape->segments);
}

/* The sine of step i of n from pole to pole, which is exactly 0 at both. */
static double ring_radius(int i, int n)
{
    return sin(M_PI * (i % n) / n);
}

static void build_sphere(struct mesh_builder *builder, const struct shape *shape)
{
    int slices = shape->slices, parallels = (slices + 1) / 2;
    reserve_grid(builder, parallels, slices);
    for (int i = 0; i <= parallels; i++) {
        for (int j = 0; j <= slices; j++) {
            double ring = ring_radius(i, parallels);
            vec3s normal = vector(ring * sin(turn(j, slices)), cos(M_PI * i / parallels), ring * cos(turn(j, slices)));
            add_vertex(builder, glms_vec3_scale(normal, (float)shape->radius), normal, (double)j / slices,
                       1 - (double)i / parallels);
        }
    }
    join_grid(builder, parallels, slices);
}

static void build_torus(struct mesh_builder *builder, const struct shape *shape)
{
    reserve_grid(builder, shape->segments, shape->sides);
    for (int i = 0; i <= shape->segments; i++) {
        for (int j = 0; j <= shape->sides; j++) {
            double around = turn(i, shape->segments), across = turn(j, shape->sides);
            vec3s normal = vector(cos(around) * cos(across), sin(around) * cos(across), sin(across));
            vec3s centre = vector(shape->radius * cos(around), shape->radius * sin(around), 0);
            add_vertex(builder, glms_vec3_muladds(normal, (float)shape->tube, centre), normal,
                       (double)i / shape->segments, (double)j / shape->sides);
        }
    }
    join_grid(builder, shape->segments, shape->sides);
}

static void end_range(struct mesh_builder *builder, enum draw_mode mode, size_t count)
{
    struct mesh *mesh = builder->mesh;
    mesh->ranges[mesh->range_count++] = (struct draw_range){mode, mesh->vertices.rows - count, count};
}

static void build_cylinder(struct mesh_builder *builder, const struct shape *shape)
{
    int sides = shape->sides;
    double radius = shape->radius, half = shape->height / 2;
    reserve(builder, (size_t)sides * 4 + 6, 0);
    for (int sign = 1; sign >= -1; sign -= 2) {
        add_vertex(builder, vector(0, sign * half, 0), vector(0, sign, 0), 0.5, 0.5);
        /* Rising angles run clockwise when seen from above, so the top cap takes them backwards. */
        for (int i = 0; i <= sides; i++) {
            double a = turn(sign > 0 ? sides - i : i, sides);
            add_vertex(builder, vector(radius * cos(a), sign * half, radius * sin(a)), vector(0, sign, 0),
                       (1 + cos(a)) / 2, (1 - sign * sin(a)) / 2);
        }
        end_range(builder, DRAW_FAN, (size_t)sides + 2);
    }
    for (int i = 0; i <= sides; i++) {
        double a = turn(i, sides);
        for (int top = 0; top <= 1; top++)
            add_vertex(builder, vector(radius * cos(a), top ? half : -half, radius * sin(a)), vector(cos(a), 0, sin(a)),
                       1 - (double)i / sides, top);
    }
    end_range(builder, DRAW_STRIP, (size_t)sides * 2 + 2);
}

static void build_latlong(struct mesh_builder *builder, const struct shape *shape)
{
    int rows = (int)lround(180 / shape->step), columns = rows * 2;
    reserve_grid(builder, rows, columns);
    float *angles = arena_zeroed(builder->arena, (size_t)(rows + 1) * (size_t)(columns + 1) * 3, sizeof(float));
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            double ring = ring_radius(i, rows);
            vec3s normal = vector(ring * cos(turn(j, columns)), ring * sin(turn(j, columns)), cos(M_PI * i / rows));
            vec3_store(angles, builder->mesh->vertices.rows,
                       vector(360.0 * j / columns, 180.0 * i / rows, shape->radius));
            add_vertex(builder, glms_vec3_scale(normal, (float)shape->radius), normal, (double)j / columns,
                       1 - (double)i / rows);
        }
    }
    join_grid(builder, rows, columns);
    attributes_put(&builder->mesh->vertices, ATTRIBUTE_POSITION, 3, angles);
    builder->mesh->kind = MESH_LATLONG;
}

static void build_fullscreen(struct mesh_builder *builder, const struct shape *shape)
{
    (void)shape;
    reserve(builder, 4, 0);
    for (int v = 0; v <= 1; v++)
        for (int u = 0; u <= 1; u++)
            add_vertex(builder, vector(u * 2 - 1, v * 2 - 1, 0), vector(0, 0, 1), u, v);
    end_range(builder, DRAW_STRIP, 4);
    builder->mesh->kind = MESH_FULLSCREEN;
}

#define PARAMETER(member, kind, least, most) #member, kind, offsetof(struct shape, member), least, most
#define LENGTH(member) PARAMETER(member, PARAMETER_NUMBER, 1e-15, MAX_COORDINATE)
#define STEPS(member, least) PARAMETER(member, PARAMETER_WHOLE, least, MOST_STEPS)
#define SIZE(axes) PARAMETER(size, PARAMETER_SIZE, 0, axes)

static const struct primitive primitives[] = {
    {"cube", build_cube, {.size = {{1, 1, 1}}}, {{SIZE(3)}}},
    {"sphere", build_sphere, {.radius = 0.5, .slices = 64}, {{LENGTH(radius)}, {STEPS(slices, 3)}}},
    {"torus",
     build_torus,
     {.radius = 0.35, .tube = 0.15, .segments = 64, .sides = 32},
     {{LENGTH(radius)}, {LENGTH(tube)}, {STEPS(segments, 3)}, {STEPS(sides, 3)}}},
    {"cylinder",
     build_cylinder,
     {.radius = 0.5, .height = 1, .sides = 64},
     {{LENGTH(radius)}, {LENGTH(height)}, {STEPS(sides, 3)}}},
    {"plane", build_plane, {.size = {{1, 1, 1}}, .segments = 1}, {{SIZE(2)}, {STEPS(segments, 1)}}},
    {"latlong",
     build_latlong,
     {.radius = 0.5, .step = 10},
     {{LENGTH(radius)}, {PARAMETER(step, PARAMETER_NUMBER, 0.1, 90)}}},
    {"fullscreen", build_fullscreen, {.radius = 0}, {{0}}},
};

const struct primitive *primitive_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (text_equal(primitives[i].name, name))
            return &primitives[i];
    return NULL;
}

char *primitive_names(struct arena *arena)
{
    struct buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        buffer_printf(&names, "%s%s", i ? "|" : "", primitives[i].name);
    return arena_adopt(arena, buffer_take(&names));
}

struct mesh primitive_build(const struct primitive *primitive, const struct shape *shape, struct arena *arena)
{
    struct mesh mesh = {0};
    primitive->build(&(struct mesh_builder){.arena = arena, .mesh = &mesh}, shape);
    if (mesh.kind == MESH_FULLSCREEN)
        mesh.points = NULL;
    return mesh;
}
