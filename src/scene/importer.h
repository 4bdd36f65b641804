/* What the parts of the model importer share. */
#pragma once

#include <assimp/scene.h>
#include <jansson.h>

#include "scene/mend.h"
#include "scene/scene.h"

#define IMPORT_MAX_FILE_SIZE (2048 * MEBIBYTE)

struct importer {
    struct scene *scene;
    struct arena *arena; /* the scene's */
    struct arena scratch;
    const char *path;
    struct error *err;
    struct model *model;
    struct material *materials;
    struct map joints_by_name; /* to the joint, under the name that Assimp knows it by */

    struct served_file *served; /* the first is the model itself */
    size_t served_count;
    const struct aiScene *source;
    json_t *gltf; /* as the file has it; NULL for other formats */
};

/* Fills `source` from the served files, and from others beside the model. */
bool assimp_read(struct importer *importer);
void assimp_release(struct importer *importer);

/* A material's property, or false if it has none. */
bool assimp_floats(const struct aiMaterial *material, const char *key, float *out, unsigned most);
const char *assimp_text(struct importer *importer, const struct aiMaterial *material, const char *key, unsigned type);

/* Whether Assimp leaves it to its caller to stand an FBX upright. */
bool assimp_ignores_fbx_axes(void);

/* Finds a file that the model names, perhaps by another machine's path or in another letter case. If there is none,
 * returns false, and *path is where it should have been. */
bool import_find_file(struct importer *importer, const char *name, const char **path);

/* A texture of a picture that has been checked to decode. Otherwise it notes an omission, and returns NULL. */
struct texture *import_texture(struct importer *importer, struct picture picture);
struct texture *import_texture_file(struct importer *importer, const char *name);

/* -1 if there is none. */
int import_joint(struct importer *importer, const char *name);

bool import_surface(struct importer *importer, const struct aiMesh *source, struct surface *surface);
void import_materials(struct importer *importer);
void import_clips(struct importer *importer);

/* glshot reads a glTF's materials and animation itself, since Assimp gets texture transforms, STEP and CUBICSPLINE
 * wrong. Assimp is served a copy with geometry alone, in which nodes and materials are named by their index and
 * quantised attributes are floats. gltf_prepare leaves `gltf` NULL for glTF 1. */
bool gltf_prepare(struct importer *importer, const struct buffer *file);
void gltf_materials(struct importer *importer);
bool gltf_animation(struct importer *importer);

/* Item number `index`, a JSON integer, of one of the document's lists. NULL if there is none. */
json_t *gltf_item(const struct importer *importer, const char *list, const json_t *index);
double gltf_number(const json_t *object, const char *key, double otherwise);

/* Writes as many of the list's numbers as there are, up to `most`. */
void gltf_floats(const json_t *object, const char *key, float *out, size_t most);

/* The bytes of a data: URI, or false for any other. */
bool gltf_data_uri(struct importer *importer, const char *uri, struct served_file *out);
const char *gltf_unescape(struct importer *importer, const char *uri);
bool gltf_view(struct importer *importer, const json_t *index, struct served_file *out);

struct gltf_values {
    const float *items;
    size_t rows, size;
};

bool gltf_accessor(struct importer *importer, const json_t *index, struct arena *arena, struct gltf_values *out);
