/* A geometry, under the morph and the skin that its controllers give it. */
#include <stdlib.h>

#include "import/collada/reader.h"

/* From a controller down to its geometry. */
struct chain {
    struct element *skin, *morph, *mesh;
};

struct element *collada_find_shape(struct collada_reader *reader, const struct element *from, const char *attribute)
{
    static const char *const kinds[] = {"geometry", "controller"};
    bool controls = element_is(from, "instance_controller");
    struct element *found = collada_follow(reader, from, attribute, kinds[controls]);
    found = found ? found : collada_follow(reader, from, attribute, kinds[!controls]);
    if (!found)
        collada_warn(reader, from, WARNING_PART_LEFT_OUT, "export it again",
                     "the %s `%.80s` is left out, since it is not there", kinds[controls],
                     element_attribute(from, attribute));
    return found;
}

static struct chain chain_of(struct collada_reader *reader, struct element *element)
{
    enum { DEEPEST = 16 };
    struct chain chain = {0};
    for (int depth = 0; element_is(element, "controller"); depth++) {
        struct element *skin = element_child(element, "skin"),
                       *deformer = skin ? skin : element_child(element, "morph");
        if (!deformer || depth == DEEPEST) {
            collada_damaged(reader, element, "a <controller> leads to no geometry");
            return chain;
        }
        if (chain.morph || (skin && chain.skin))
            collada_warn(reader, deformer, WARNING_PART_LEFT_OUT, "export it with one morph, under one skin",
                         "a <%s> is left out, since it lies under another controller", deformer->name);
        else
            *(skin ? &chain.skin : &chain.morph) = deformer;
        element = collada_find_shape(reader, deformer, "source");
    }
    chain.mesh = element_child(element, "mesh");
    if (element && !chain.mesh)
        collada_warn(reader, element, WARNING_PART_LEFT_OUT, "convert it to polygons before exporting",
                     "a geometry that is %s is left out",
                     element_child(element, "spline") ? "a <spline>"
                     : element_child(element, "brep") ? "a <brep>"
                                                      : "no <mesh>");
    return chain;
}

/* Whether a target would change more than positions and normals. */
static bool morphs_more(struct collada_reader *reader, const struct element *base, const struct element *target)
{
    static const char *const semantics[] = {"COLOR", "TEXCOORD"};
    bool differs = false;
    for (size_t i = 0; i < COUNT_OF(semantics); i++) {
        const struct element *input = element_input(element_child(target, "vertices"), semantics[i]);
        if (!input)
            continue;
        const struct source *to = collada_source(reader, input);
        const struct source *from =
            collada_source(reader, element_input(element_child(base, "vertices"), semantics[i]));
        for (size_t k = 0; to->count == from->count && k < to->count * 3; k++)
            differs |= source_at(to, k / 3, k % 3) != source_at(from, k / 3, k % 3);
        reader->effort += to->count;
    }
    return differs;
}

static void read_target(struct collada_reader *reader, struct chain chain, const char *id,
                        const struct control_points *points, struct morph_target *target)
{
    const struct element *mesh = element_child(collada_resolve(reader, chain.morph, id, "geometry"), "mesh");
    const struct source *given = collada_positions(reader, mesh);
    if (!mesh || given->count != points->count) {
        collada_warn(reader, chain.morph, WARNING_PART_LEFT_OUT, "export it again",
                     "the morph target `%.80s` is left out, since it %s", id,
                     mesh ? "does not fit its mesh" : "is not there");
        return;
    }
    if (morphs_more(reader, chain.mesh, mesh))
        collada_warn(reader, chain.morph, WARNING_APPROXIMATED, NULL,
                     "a morph changes colours or texture coordinates, and is drawn without that");
    bool relative = text_equal(element_attribute(chain.morph, "method"), "RELATIVE");
    struct displacement *list = NULL;
    for (size_t i = 0; i < points->count; i++) {
        vec3s offset;
        for (size_t c = 0; c < 3; c++)
            offset.raw[c] = (float)(source_at(given, i, c) - (relative ? 0 : points->coordinates[i * 3 + c]));
        float length = glms_vec3_norm(offset);
        if (length > 0 && length <= MAX_COORDINATE)
            *ARRAY_PUSH(list, target->displacement_count) = (struct displacement){(uint32_t)i, offset};
    }
    target->displacements = arena_adopt(reader->scratch, list);
    collada_afford(reader, points->count + target->displacement_count * sizeof *list);
}

static void read_morph(struct collada_reader *reader, struct chain chain, struct control_points *points,
                       struct shape *shape)
{
    const struct element *inputs = element_child(chain.morph, "targets");
    const struct source *names = collada_source(reader, element_input(inputs, "MORPH_TARGET"));
    const struct source *given = collada_source(reader, element_input(inputs, "MORPH_WEIGHT"));
    if (!collada_afford(reader, names->count * sizeof(struct morph_target)))
        return;
    struct morph_target *targets = arena_zeroed(reader->scratch, names->count, sizeof *targets);
    float *weights = arena_zeroed(reader->arena, names->count, sizeof *weights);
    for (size_t i = 0; i < names->count && !reader->failed; i++) {
        double weight = i < given->count ? source_at(given, i, 0) : 0;
        targets[i].weight = weights[i] = fabs(weight) <= MAX_COORDINATE ? (float)weight : 0;
        read_target(reader, chain, source_name(names, i), points, &targets[i]);
    }
    points->targets = targets;
    points->target_count = names->count;
    if (!given->element)
        return;
    /* Several skins may lie over one morph. */
    if (!given->element->member || given->element->member->count != names->count) {
        struct variable variable = {VARIABLE_WEIGHTS, weights, names->count};
        struct member member = {ARENA_CLONE(reader->arena, variable), 0, names->count};
        collada_expose(reader, given->element, member);
        collada_expose(reader, given->array, member);
    }
    shape->weights = given->element->member->variable;
}

static void read_shape(struct collada_reader *reader, struct chain chain, struct shape *shape)
{
    const struct source *positions = collada_positions(reader, chain.mesh);
    struct control_points points = {reader->importer, positions->numbers, positions->count};
    if (!collada_afford(reader, points.count * sizeof(vec3s)))
        return;
    double *packed = NULL;
    if (positions->stride != 3 || positions->columns || !positions->numbers) {
        points.coordinates = packed = memory_zeroed(points.count, 3 * sizeof *packed);
        for (size_t i = 0; i < points.count * 3; i++)
            packed[i] = source_at(positions, i / 3, i % 3);
    }
    if (chain.morph)
        read_morph(reader, chain, &points, shape);
    if (chain.skin)
        collada_read_skin(reader, chain.skin, &points, shape);
    reader->failed = reader->failed || !control_points_start(&points);
    collada_read_primitives(reader, chain.mesh, &points, shape);
    shape->instance = points.instance;
    control_points_finish(&points);
    free((void *)points.influences);
    free(packed);
}

const struct shape *collada_shape(struct collada_reader *reader, struct element *element)
{
    if (element->made)
        return element->made;
    struct shape *shape = element->made = arena_zeroed(reader->scratch, 1, sizeof *shape);
    struct chain chain = chain_of(reader, element);
    if (chain.mesh)
        read_shape(reader, chain, shape);
    return shape;
}
