/* What the parts of the COLLADA reader share.
 *
 * The first fault fills the importer's error and sets `failed`. After one, reading gives empty results, so a caller
 * need check only where it would loop. */
#pragma once

#include "import/collada/document.h"
#include "import/collada/motion.h"
#include "import/corners.h"
#include "import/derived_maps.h"
#include "import/package.h"

/* A model's node, and where it came from. Those of the scene are in the order of the file, with instances expanded. */
struct placed {
    struct element *element; /* NULL for one that the reader adds */
    int end;                 /* the first node after it that is not under it */
    int scope;               /* the nearest node at or above it that an <instance_node> made, or the root */
    bool morphs;
};

/* An <instance_geometry>, <instance_controller>, <instance_camera> or <instance_light>. */
struct use {
    struct element *instance;
    int node;
};

/* What lengths and axes mean in a part of a file. */
struct frame {
    double meter;
    enum axis up;
};

struct collada_reader {
    struct importer *importer;
    struct arena *arena, *scratch; /* the importer's */
    bool failed;
    size_t effort, allowance; /* steps and bytes, so that what is used many times cannot grow without bound */

    struct package package; /* with no archive, unless the model is a ZAE */
    struct map documents;   /* by their names */
    size_t bytes_read;
    struct element *root; /* of the model's own document */

    struct model_node *nodes;
    struct placed *placed;
    size_t node_count;
    struct use *uses;
    size_t use_count;
    struct map joints; /* from a sid, an id or a name to the nodes that have it */
    struct map morphs; /* from a geometry to the morph of it, where that is implied */

    struct part *parts;
    size_t part_count;
    struct material *materials; /* each with the UV sets that an instance binds its maps to */
    size_t material_count;
    struct bound_surface *surfaces;
    size_t surface_count;
    struct map bound_materials, bound_surfaces;
    struct derived_maps derived;
};

/* collada.c */

/* Gives false. */
__attribute__((format(printf, 3, 4))) bool collada_damaged(struct collada_reader *reader, const struct element *at,
                                                           const char *format, ...);

#define collada_warn(reader, at, kind, hint, ...)                                                             \
    warnings_note((reader)->importer->warnings, kind, (struct place){(at)->document->path, (at)->line}, hint, \
                  __VA_ARGS__)

/* Fails if the reading, with this many more steps or bytes, is out of all proportion to the file. */
bool collada_afford(struct collada_reader *reader, size_t more);

/* Whether the authoring tool of the element's file has this in its name. Gives what follows that, or NULL. */
const char *collada_tool(const struct element *element, const char *name);

/* references.c */

/* The root of the document in `file`, which it frees; or NULL. `name` is as collada_file_name gives it. */
struct element *collada_open(struct collada_reader *reader, const char *name, const char *path, struct buffer *file);

/* The file that a URI means, from the model's folder or the archive's root. */
const char *collada_file_name(struct collada_reader *reader, const struct element *from, const char *uri);

/* Reads a part of the archive. False if it is not there, or the reader has failed. */
bool collada_unzip(struct collada_reader *reader, const char *name, struct buffer *out);

/* The element of this kind that a URL names, in this file or another; or NULL. */
struct element *collada_resolve(struct collada_reader *reader, const struct element *from, const char *url,
                                const char *kind);

/* The same for the URL in an attribute. */
struct element *collada_follow(struct collada_reader *reader, const struct element *from, const char *attribute,
                               const char *kind);

/* sources.c */

/* A <source>, as its accessor reads it. */
struct source {
    const double *numbers;
    const char *const *names; /* in place of numbers */
    size_t count, stride;
    size_t length;          /* of its array, from where it starts */
    size_t width;           /* of a row */
    const size_t *columns;  /* optional: where each of a row's values is, if some are passed over */
    const float *floats[5]; /* what source_floats has made, by size */
    struct element *element, *array;
};

/* The source of an <input>. It is empty for NULL, and after a fault. */
const struct source *collada_source(struct collada_reader *reader, const struct element *input);

/* The same, but NULL if it names none that is there. */
struct source *collada_optional_source(struct collada_reader *reader, const struct element *input);

/* 0 for a value that the row does not have. */
static inline double source_at(const struct source *source, size_t row, size_t column)
{
    return source->numbers && column < source->width
               ? source->numbers[row * source->stride + (source->columns ? source->columns[column] : column)]
               : 0;
}

const char *source_name(const struct source *source, size_t row);

/* Its rows with `size` values each. With a size of 4 they are colours, from 0 to 1. */
const float *source_floats(struct collada_reader *reader, struct source *source, size_t size);

/* In place of an index of -1. */
#define NO_INDEX UINT32_MAX

/* Appends the element's whole numbers, as uint32_t, and returns how many it has. */
size_t collada_indices(struct collada_reader *reader, const struct element *element, struct buffer *out);

/* An attribute that is a count or an offset. */
size_t collada_count(struct collada_reader *reader, const struct element *element, const char *name, size_t fallback);

/* The number of indices that each corner has: one more than the greatest offset among the inputs. */
size_t collada_stride(struct collada_reader *reader, const struct element *parent);

/* Reads up to `most` numbers, and returns how many. It stops at one that is not within MAX_COORDINATE. */
size_t collada_floats(const struct element *element, float *out, size_t most);

/* One number or truth value. */
double collada_number(const struct element *element, double fallback);

/* An attribute that is a number within MAX_COORDINATE. */
double collada_real(const struct element *element, const char *name, double fallback);

/* nodes.c */

/* That of the nearest <asset>s. */
struct frame collada_frame(const struct element *element);

/* That of what an instance names. Within one file, it is `outer` unless the target has an <asset> of its own. */
struct frame collada_instance_frame(const struct element *target, const struct element *instance, struct frame outer);

/* Returns its number. After a fault, that of the root. */
int collada_add_node(struct collada_reader *reader, struct model_node node);

/* `parent`; or if the instance's target has another unit or axis than it has, a new child that converts them. */
int collada_convert(struct collada_reader *reader, int parent, struct frame outer, struct frame inner);

void collada_read_nodes(struct collada_reader *reader);

/* primitives.c */

/* The surface of one <triangles>, <polylist> or the like. */
struct piece {
    struct surface *surface;
    const char *symbol;
    size_t material; /* that its first instance gives it, as parts.c numbers them; 0 until then */
    size_t sets[MESH_MAX_UV_SETS + 1], set_count; /* the file's number for each UV set, and for the first left out */
};

/* A geometry, with what its controllers do to it. */
struct shape {
    struct {
        struct piece *items;
        size_t count;
    } pieces;
    const mat4s *instance;
    struct variable *weights;    /* optional: its morph's */
    const struct source *joints; /* optional: its skin's names */
    mat4s *inverse_binds;        /* one for each of those, and then the bind shape's matrix */
    bool *weighted;              /* whether each moves anything */
};

/* The source of a <mesh>'s positions. */
const struct source *collada_positions(struct collada_reader *reader, const struct element *mesh);
void collada_read_primitives(struct collada_reader *reader, const struct element *mesh, struct control_points *points,
                             struct shape *shape);

/* shapes.c */

/* The <geometry> or <controller> that an attribute names. NULL, with a warning, if it is not there. */
struct element *collada_find_shape(struct collada_reader *reader, const struct element *from, const char *attribute);

/* Of a <geometry> or a <controller>. */
const struct shape *collada_shape(struct collada_reader *reader, struct element *element);

/* skins.c */

/* Gives the points their influences, which the caller frees. */
void collada_read_skin(struct collada_reader *reader, const struct element *skin, struct control_points *points,
                       struct shape *shape);
const struct skin *collada_bind_skin(struct collada_reader *reader, const struct shape *shape, struct use use);

/* parts.c */

void collada_read_parts(struct collada_reader *reader);

/* parameters.c */

/* Where a material's parameters are looked for. */
struct effect {
    struct element *instance; /* the <instance_effect> */
    struct element *technique;
    struct element *shader; /* <constant>, <lambert>, <phong> or <blinn> */
    /* The names that its textures have for their coordinates. Until it is bound, a map's `uv_set` is one of these. */
    const char *texcoords[MAP_COUNT];
    int texcoord_count;
};

/* Reads a <color>, a <float> or a <param> in `holder`. Returns how many numbers there were. */
size_t effect_floats(const struct effect *effect, const struct element *holder, float *out, size_t most);

/* The <image> that the <texture> in `holder` leads to, or NULL. */
struct element *effect_image(struct collada_reader *reader, const struct effect *effect, const struct element *holder);

/* The map for the <texture> in `holder`. It has no texture if there is none, or with a warning, if that is missing. */
struct map_use effect_map(struct collada_reader *reader, struct effect *effect, const struct element *holder);

/* images.c */

/* NULL, with a warning, if it cannot be read. */
const struct texture *collada_image(struct collada_reader *reader, struct element *image);

/* Lists the files of the images that are not drawn. */
void collada_note_images(struct collada_reader *reader);

/* materials.c */

struct unbound_material {
    struct material material;
    struct effect effect;
};

/* NULL, with a warning, if it cannot be read. */
const struct unbound_material *collada_material(struct collada_reader *reader, struct element *material);

/* samplers.c */

/* Fills the channel's keys, and its count if that is more than the sampler has. False, with a warning, if it cannot
 * be played. */
bool collada_read_sampler(struct collada_reader *reader, const struct element *sampler, struct channel *channel);

/* clips.c */

/* Lets channels drive `count` of a variable's values through the element. */
void collada_expose(struct collada_reader *reader, struct element *element, struct member member);
void collada_read_clips(struct collada_reader *reader);

/* fixtures.c */

void collada_read_fixtures(struct collada_reader *reader);
