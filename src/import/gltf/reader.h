/* What the parts of the glTF reader share.
 *
 * The first fault fills the importer's error and sets `failed`. After one, the functions that read JSON give their
 * defaults, so a caller need check only before it uses bytes. */
#pragma once

#include "base/json.h"
#include "import/uri.h"

#define GLTF_DRACO "KHR_draco_mesh_compression"

/* A JSON value, and the entry of one of the document's lists that it lies in, for messages. */
struct gltf_item {
    const json_t *json; /* NULL if the file has none */
    const char *list;   /* NULL for the document itself */
    size_t index;
};

enum gltf_component {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT
};

/* Numbers as they are stored. */
struct gltf_rows {
    const uint8_t *data; /* NULL for zeros */
    size_t count, size;  /* of rows, and of the numbers in one */
    size_t stride;
    enum gltf_component component;
    bool normalised;
};

struct gltf_floats {
    float *values;
    size_t count, size;
};

/* One of a mesh's primitives that draws something. */
struct gltf_primitive {
    struct surface surface;
    size_t joints_needed;
};

struct gltf_mesh {
    struct gltf_primitive *primitives; /* NULL until it is read */
    size_t count;
};

/* Where one of the model's nodes came from. */
struct gltf_placed {
    struct gltf_item item;
    int earlier; /* another copy of it, where the file gives it two parents; or -1 */
    bool in_scene, visible;
};

struct gltf_image;
struct draco_geometry;

struct gltf_reader {
    struct importer *importer;
    struct arena *arena, *scratch; /* the importer's */
    bool failed;
    struct gltf_item document;
    struct bytes chunk; /* a GLB's own buffer */
    size_t bytes_read, bytes_made;

    /* One for each entry of the document's list. Most are filled when first needed. */
    struct bytes *buffers, *views;
    struct gltf_image *images;
    struct texture *textures;
    struct material *materials;
    struct gltf_mesh *meshes;
    struct skin *skins;
    int *node_numbers; /* in the model, or -1 */

    struct gltf_placed *placed;       /* one for each of the model's nodes */
    struct map attributes;            /* values that several primitives may share */
    size_t uv_sets[MESH_MAX_UV_SETS]; /* the file's number for each of a mesh's sets */
};

/* items.c */

__attribute__((format(printf, 3, 4))) void gltf_fill_damaged(struct gltf_reader *reader, struct gltf_item item,
                                                             const char *format, ...);
#define gltf_damaged(reader, item, ...) (gltf_fill_damaged(reader, item, __VA_ARGS__), error_failed())

/* Refuses a sound file. Gives false. */
bool gltf_fill_refusal(struct gltf_reader *reader, const char *hint, const char *message);
#define gltf_refuse(reader, hint, ...) gltf_fill_refusal(reader, hint, text_format((reader)->scratch, __VA_ARGS__))
#define gltf_warn(reader, ...) importer_warn((reader)->importer, __VA_ARGS__)

/* Whether that many more bytes may be made. A few bytes of a file can ask for any number. */
bool gltf_afford(struct gltf_reader *reader, struct gltf_item item, size_t count, size_t size);

/* A null counts as no value. */
struct gltf_item gltf_member(struct gltf_item object, const char *key);
struct gltf_item gltf_extension(struct gltf_item object, const char *name);

/* An array's length and its elements. Those of the document's own lists are named after themselves. */
size_t gltf_count(struct gltf_reader *reader, struct gltf_item object, const char *key);
struct gltf_item gltf_element(struct gltf_item object, const char *key, size_t index);

/* The element of `owner`'s array `list` that an index names. With no index, there is none. */
struct gltf_item gltf_lookup(struct gltf_reader *reader, struct gltf_item index, struct gltf_item owner,
                             const char *list);

/* The same for the index under `key`, and one of the document's lists. gltf_require fails if there is no index. */
struct gltf_item gltf_follow(struct gltf_reader *reader, struct gltf_item object, const char *key, const char *list);
struct gltf_item gltf_require(struct gltf_reader *reader, struct gltf_item object, const char *key, const char *list);

double gltf_real(struct gltf_reader *reader, struct gltf_item object, const char *key, double otherwise);
size_t gltf_whole(struct gltf_reader *reader, struct gltf_item object, const char *key, size_t otherwise);

/* Leaves `out` alone, and gives false, if the key is not there. */
bool gltf_reals(struct gltf_reader *reader, struct gltf_item object, const char *key, float *out, size_t count);

/* A copy for the model; "" if there is none. */
const char *gltf_name(struct gltf_reader *reader, struct gltf_item object);

/* document.c. Leaves `document` empty for glTF 1. */
bool gltf_parse(struct gltf_reader *reader);

/* extensions.c */
bool gltf_check_extensions(struct gltf_reader *reader);

/* Refuses the model, with the command that converts it. The model's path goes between `before` and `after`. */
bool gltf_refuse_until_converted(struct gltf_reader *reader, const char *message, const char *before,
                                 const char *after);

/* buffers.c. Bytes last until the import ends. */

/* The bytes that `buffer`, `byteOffset` and `byteLength` name. */
bool gltf_buffer_range(struct gltf_reader *reader, struct gltf_item range, struct bytes *out);
bool gltf_view_bytes(struct gltf_reader *reader, struct gltf_item view, struct bytes *out);

/* meshopt.c */
bool gltf_meshopt_decode(struct gltf_reader *reader, struct gltf_item view, struct gltf_item packed, struct bytes *out);

/* accessors.c. Each row must have from `least` to `most` numbers. `decoded`, if it has data, stands in for the
 * accessor's buffer view. */
bool gltf_read_floats(struct gltf_reader *reader, struct gltf_item item, const struct gltf_rows *decoded, size_t least,
                      size_t most, struct arena *arena, struct gltf_floats *out);
bool gltf_read_indices(struct gltf_reader *reader, struct gltf_item item, struct mesh *mesh);

/* Whether none is NaN or past MAX_COORDINATE. */
bool gltf_floats_bounded(const struct gltf_floats *floats);

/* textures.c */

/* Its texture has no bitmap until gltf_load_map, which takes out one that cannot be drawn. */
struct map_use gltf_read_map(struct gltf_reader *reader, struct gltf_item info);
void gltf_load_map(struct gltf_reader *reader, struct map_use *map);
void gltf_prepare_images(struct gltf_reader *reader);

/* materials.c */
void gltf_read_materials(struct gltf_reader *reader);
void gltf_assign_materials(struct gltf_reader *reader, struct gltf_item primitive, struct surface *surface);

/* meshes.c */
const struct gltf_mesh *gltf_read_mesh(struct gltf_reader *reader, struct gltf_item item);

/* nodes.c, parts.c, fixtures.c and animation.c, in the order of their use */
void gltf_read_nodes(struct gltf_reader *reader);
void gltf_read_parts(struct gltf_reader *reader);
void gltf_read_cameras(struct gltf_reader *reader);
void gltf_read_lights(struct gltf_reader *reader);
void gltf_read_clips(struct gltf_reader *reader);

/* instances.c */
struct gltf_instances {
    const mat4s *matrices;
    size_t count; /* 0 for a node that is not instanced */
};

struct gltf_instances gltf_read_instances(struct gltf_reader *reader, struct gltf_item node);

/* draco.c. Decoding fills the mesh's indices. */
struct draco_geometry *gltf_draco_decode(struct gltf_reader *reader, struct gltf_item packed, struct mesh *mesh);
bool gltf_draco_rows(struct gltf_reader *reader, struct draco_geometry *draco, struct gltf_item packed,
                     const char *name, struct gltf_rows *out);
void gltf_draco_destroy(struct draco_geometry *draco);
