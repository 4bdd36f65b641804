/* Beam lattices: their XML, and their beams and balls as surfaces of revolution. */
#include <stdlib.h>
#include <string.h>

#include "import/3mf/reader.h"

enum { MAX_SIDES = 24, MAX_VERTICES = 20000000 };

static const char *const cap_names[] = {
    [CAP_SPHERE] = "sphere", [CAP_HEMISPHERE] = "hemisphere", [CAP_BUTT] = "butt", NULL};

static struct object *current(const struct xml *xml)
{
    return ((struct model_part *)xml->context)->object;
}

static bool read_length(struct xml *xml, const char *name, enum xml_need need, float *out)
{
    float length = NAN;
    if (!xml_numbers(xml, name, need, &length, 1))
        return false;
    *out = isnan(length) ? *out : length * current(xml)->part->unit;
    return (*out >= 0 && *out <= MAX_COORDINATE) || xml_damaged(xml, "%s is negative, or past 1e15 mm", name);
}

static bool read_end(struct xml *xml, const char *name, uint32_t *out)
{
    size_t count = current(xml)->vertex_count;
    return xml_index(xml, name, XML_REQUIRED, out) &&
           (*out < count || xml_damaged(xml, "a %s names vertex %u of %zu", xml->name, *out, count));
}

static bool start_lattice(struct xml *xml)
{
    static const char *const ball_modes[] = {[BALLS_NONE] = "none", [BALLS_MIXED] = "mixed", [BALLS_ALL] = "all", NULL};
    struct lattice *lattice = &current(xml)->lattice;
    const char *clipping = xml_text(xml, "clippingmode");
    lattice->clipped = *clipping && !text_equal(clipping, "none");
    return read_length(xml, "radius", XML_REQUIRED, lattice->defaults.radii) &&
           read_length(xml, "minlength", XML_OPTIONAL, &lattice->min_length) &&
           read_length(xml, "ballradius", XML_OPTIONAL, &lattice->ball_radius) &&
           xml_word(xml, "cap", cap_names, lattice->defaults.caps) &&
           xml_word(xml, "ballmode", ball_modes, &lattice->ball_mode) &&
           model_part_paint(xml, (const char *[]){"pindex"}, 1, current(xml)->paint, &lattice->defaults.paint);
}

static bool start_beam(struct xml *xml)
{
    struct lattice *lattice = &current(xml)->lattice;
    struct beam *beam = ARRAY_PUSH(lattice->beams, lattice->beam_count);
    *beam = lattice->defaults;
    if (!read_length(xml, "r1", XML_OPTIONAL, &beam->radii[0]))
        return false;
    beam->radii[1] = beam->radii[0];
    beam->caps[1] = beam->caps[0];
    return read_end(xml, "v1", &beam->ends[0]) && read_end(xml, "v2", &beam->ends[1]) &&
           read_length(xml, "r2", XML_OPTIONAL, &beam->radii[1]) && xml_word(xml, "cap1", cap_names, &beam->caps[0]) &&
           xml_word(xml, "cap2", cap_names, &beam->caps[1]) &&
           model_part_paint(xml, (const char *[]){"p1", "p2"}, 2, lattice->defaults.paint, &beam->paint);
}

static bool start_ball(struct xml *xml)
{
    struct lattice *lattice = &current(xml)->lattice;
    struct beam *ball = ARRAY_PUSH(lattice->balls, lattice->ball_count);
    ball->radii[0] = lattice->ball_radius;
    return read_end(xml, "vindex", ball->ends) && read_length(xml, "r", XML_OPTIONAL, ball->radii) &&
           model_part_paint(xml, (const char *[]){"p"}, 1, lattice->defaults.paint, &ball->paint);
}

const struct xml_element lattice_elements[] = {
    {"mesh", "beamlattice", start_lattice}, {"beamlattice", "beams"},
    {"beams", "beam", start_beam},          {"beamlattice", "balls"},
    {"balls", "ball", start_ball},          {0},
};

/* A ball, or a beam's end. */
struct sphere {
    float radius;
    vec4s colour;
};

struct builder {
    struct object *object;
    int sides; /* a multiple of 4 */
    bool coloured;
    struct sphere *caps, *balls; /* at each of the object's vertices; of the caps, the largest */
    struct buffer points, normals, colours, indices;
    uint32_t rows;
};

/* A circle about an axis. Its normal leans along the axis by the angle `lean`. */
struct ring {
    vec3s centre, axis;
    float radius, lean;
    vec4s colour;
};

/* With `joined`, a band of triangles leads to it from the last ring, which lies further back along the axis. */
static void add_ring(struct builder *builder, struct ring ring, bool joined)
{
    vec3s least = fabsf(ring.axis.x) < 0.7F ? GLMS_XUP : GLMS_YUP;
    vec3s u = vec3_unit(glms_vec3_cross(ring.axis, least)), v = glms_vec3_cross(ring.axis, u);
    uint32_t sides = (uint32_t)builder->sides, first = builder->rows;
    for (uint32_t i = 0; i < sides; i++) {
        float angle = 2 * GLM_PIf * (float)i / (float)sides;
        vec3s out = glms_vec3_muladds(v, sinf(angle), glms_vec3_scale(u, cosf(angle)));
        vec3s point = glms_vec3_muladds(out, ring.radius, ring.centre);
        vec3s normal = glms_vec3_muladds(ring.axis, sinf(ring.lean), glms_vec3_scale(out, cosf(ring.lean)));
        buffer_append(&builder->points, point.raw, sizeof point.raw);
        buffer_append(&builder->normals, normal.raw, sizeof normal.raw);
        buffer_append(&builder->colours, ring.colour.raw, sizeof ring.colour.raw);
        uint32_t a = first + i, b = first + (i + 1) % sides, quad[] = {a - sides, b - sides, b, a - sides, b, a};
        if (joined)
            buffer_append(&builder->indices, quad, sizeof quad);
    }
    builder->rows += sides;
}

/* The zone of a sphere between two latitudes, in quarter turns. `equator` is its largest ring. */
static void add_zone(struct builder *builder, struct ring equator, int from, int to)
{
    int quarter = builder->sides / 4;
    for (int step = from * quarter; step <= to * quarter; step++) {
        struct ring ring = equator;
        ring.lean = GLM_PI_2f * (float)step / (float)quarter;
        ring.centre = glms_vec3_muladds(ring.axis, equator.radius * sinf(ring.lean), equator.centre);
        ring.radius *= cosf(ring.lean);
        add_ring(builder, ring, step > from * quarter);
    }
}

static void add_disc(struct builder *builder, struct ring rim, bool forward)
{
    rim.lean = forward ? GLM_PI_2f : -GLM_PI_2f;
    struct ring centre = rim;
    centre.radius = 0;
    add_ring(builder, forward ? rim : centre, false);
    add_ring(builder, forward ? centre : rim, true);
}

static bool colour_at(struct builder *builder, const struct paint *paint, int end, vec4s *out)
{
    struct group *group;
    if (!properties_find(builder->object, paint, &group) ||
        (group && !properties_prepare(builder->object->part->reader, group)))
        return false;
    builder->coloured |= group != NULL;
    if (group)
        *out = properties_colour(group, paint->indices, end ? GLMS_YUP : GLMS_XUP);
    else
        memcpy(out->raw, material_default(false).color, sizeof out->raw);
    return true;
}

static bool check_size(const struct builder *builder)
{
    const struct threemf *reader = builder->object->part->reader;
    if (reader->lattice_vertices + builder->rows <= MAX_VERTICES)
        return true;
    return importer_refuse(reader->importer, "export it with fewer beams",
                           "its beam lattices are past the limit of %d vertices", MAX_VERTICES);
}

static bool add_beam(struct builder *builder, const struct beam *beam)
{
    const struct lattice *lattice = &builder->object->lattice;
    const vec3s *vertices = builder->object->vertices;
    vec3s way = glms_vec3_sub(vertices[beam->ends[1]], vertices[beam->ends[0]]);
    float length = glms_vec3_norm(way);
    if (length < lattice->min_length || length == 0)
        return true;
    struct ring rings[2];
    for (int i = 0; i < 2; i++) {
        uint32_t vertex = beam->ends[i];
        rings[i] = (struct ring){vertices[vertex], vec3_unit(way), beam->radii[i],
                                 atan2f(beam->radii[0] - beam->radii[1], length)};
        if (!colour_at(builder, &beam->paint, i, &rings[i].colour))
            return false;
        if (beam->caps[i] == CAP_BUTT)
            add_disc(builder, rings[i], i);
        else if (beam->caps[i] == CAP_HEMISPHERE)
            add_zone(builder, rings[i], i - 1, i);
        else if (beam->radii[i] >= builder->caps[vertex].radius)
            builder->caps[vertex] = (struct sphere){beam->radii[i], rings[i].colour};
        if (lattice->ball_mode == BALLS_ALL) {
            builder->balls[vertex].radius = lattice->ball_radius;
            if (!colour_at(builder, &lattice->defaults.paint, 0, &builder->balls[vertex].colour))
                return false;
        }
    }
    add_ring(builder, rings[0], false);
    add_ring(builder, rings[1], true);
    return check_size(builder);
}

static bool add_all(struct builder *builder)
{
    const struct object *object = builder->object;
    const struct lattice *lattice = &object->lattice;
    for (size_t i = 0; i < lattice->beam_count; i++)
        if (!add_beam(builder, &lattice->beams[i]))
            return false;
    for (size_t i = 0; lattice->ball_mode != BALLS_NONE && i < lattice->ball_count; i++) {
        struct sphere *ball = &builder->balls[lattice->balls[i].ends[0]];
        ball->radius = lattice->balls[i].radii[0];
        if (!colour_at(builder, &lattice->balls[i].paint, 0, &ball->colour))
            return false;
    }
    for (size_t i = 0; i < object->vertex_count; i++) {
        struct sphere larger =
            builder->balls[i].radius > builder->caps[i].radius ? builder->balls[i] : builder->caps[i];
        if (larger.radius > 0)
            add_zone(builder, (struct ring){object->vertices[i], GLMS_ZUP, larger.radius, 0, larger.colour}, -1, 1);
        if (!check_size(builder))
            return false;
    }
    return true;
}

bool surfaces_from_lattice(struct object *object)
{
    struct threemf *reader = object->part->reader;
    struct arena *arena = reader->importer->arena;
    size_t beams = object->lattice.beam_count;
    if (!beams)
        return true;
    if (object->lattice.clipped)
        threemf_undrawn(reader, WARNING_PART_LEFT_OUT, "beam lattice's clipping");
    /* The more beams, the smaller each is in a picture. */
    struct builder builder = {object,
                              beams < 500      ? MAX_SIDES
                              : beams < 5000   ? 12
                              : beams < 100000 ? 8
                                               : 4,
                              .caps = memory_zeroed(object->vertex_count, sizeof(struct sphere)),
                              .balls = memory_zeroed(object->vertex_count, sizeof(struct sphere))};
    bool ok = add_all(&builder);
    reader->lattice_vertices += builder.rows;
    struct mesh mesh = {.vertices.rows = builder.rows,
                        .points = arena_adopt(arena, builder.points.data),
                        .indices = arena_adopt(arena, builder.indices.data),
                        .index_count = builder.indices.size / sizeof(uint32_t)};
    attributes_put(&mesh.vertices, ATTRIBUTE_NORMAL, 3, arena_adopt(arena, builder.normals.data));
    if (builder.coloured)
        attributes_put(&mesh.vertices, ATTRIBUTE_COLOR, 4, arena_adopt(arena, buffer_take(&builder.colours)));
    if (ok && builder.rows)
        surfaces_add(reader, mesh, false, builder.coloured ? surfaces_white(reader) : THREEMF_NO_MATERIAL);
    buffer_finish(&builder.colours);
    free(builder.caps);
    free(builder.balls);
    return ok;
}
