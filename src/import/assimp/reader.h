/* What the parts of the Assimp reader share. */
#pragma once

#include <assimp/scene.h>

#include "import/derived_maps.h"
#include "import/polygon.h"

#define ASSIMP_VERSION(major, minor, patch) ((major)*10000 + (minor)*100 + (patch))

struct assimp_reader {
    struct importer *importer;
    struct model_node *nodes;
    struct material *materials;
    const struct texture **embedded; /* for each of Assimp's textures; NULL until it is used */
    struct derived_maps derived;
    struct map nodes_by_name; /* to the node, under the name that Assimp knows it by */

    const struct aiScene *source;
    const char *complaint; /* from Assimp's log: why what it gave is not the whole model */
    bool fbx;
    bool by_blender; /* whose FBX has its roughness map in place of shininess */
    bool has_holes;  /* see holes_mark */
};

/* Fills `source` from the importer's file, and from others beside it. */
bool assimp_read(struct assimp_reader *reader);
void assimp_release(struct assimp_reader *reader);

/* A material's property, or false if it has none. */
bool assimp_floats(const struct aiMaterial *material, const char *key, unsigned type, float *out, unsigned most);
const char *assimp_text(struct assimp_reader *reader, const struct aiMaterial *material, const char *key,
                        unsigned type);

/* Of the library that was opened, as ASSIMP_VERSION gives it. */
int assimp_version(void);

/* Rotation keys differ in size between libraries of one soname. */
const struct aiQuatKey *assimp_rotation_key(const struct aiNodeAnim *channel, size_t index);

mat4s assimp_matrix(const struct aiMatrix4x4 *matrix);

/* Sets the model's up axis, and gives the root's matrix. */
mat4s fbx_root(struct assimp_reader *reader);

/* Whether a node is one of those that Assimp adds to hold a step of another's transform. */
bool fbx_is_pivot(const char *name, const char *owner);

/* What each bone's offset is to be multiplied by, for a mesh on this node. */
mat4s fbx_bind_correction(const struct aiNode *carrier);

/* Warns that the file holds this, and that it is not drawn. */
void losses_warn(struct assimp_reader *reader, enum warning kind, const char *what);
bool losses_check_text(struct assimp_reader *reader, const char *text);
void losses_take_log(struct assimp_reader *reader, const char *message);

/* Makes the importer's file one that Assimp reads rightly. */
bool repair_file(struct assimp_reader *reader);
bool x3d_repair(struct importer *importer);

/* The file that Assimp means by a texture's name, after x3d_repair. */
const char *x3d_texture_name(struct arena *arena, const char *given);

enum { HOLE_MARK = 4 };

/* Replaces a COLLADA file that has polygons with holes, and says whether it had any. holes_find takes the marks out of
 * a polygon that Assimp then gives. */
bool holes_mark(struct buffer *file);
void holes_find(struct polygon *polygon, struct arena *arena);

/* -1 if there is none. */
int find_node(struct assimp_reader *reader, const char *name);

/* `carrier` is the first node that has the mesh. */
bool import_surface(struct assimp_reader *reader, const struct aiMesh *source, const struct aiNode *carrier,
                    struct surface *surface, const struct skin **skin);
void import_materials(struct assimp_reader *reader);
void import_clips(struct assimp_reader *reader);
