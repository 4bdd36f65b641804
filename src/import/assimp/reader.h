/* What the parts of the Assimp reader share. */
#pragma once

#include <assimp/scene.h>

#include "base/files/path.h"
#include "import/derived_maps.h"

#define ASSIMP_VERSION(major, minor, patch) ((major)*10000 + (minor)*100 + (patch))

struct assimp_reader {
    struct importer *importer;
    struct model_node *nodes;
    struct material *materials;
    const struct texture **embedded; /* for each of Assimp's textures; NULL until it is used */
    struct derived_maps derived;
    struct map nodes_by_name; /* to the node, under the name that Assimp knows it by */
    const struct aiScene *source;
    const char *missing; /* where the last file that Assimp did not find should have been */
};

/* Whether the file has one of a list of extensions. */
static inline bool assimp_reads(const struct assimp_reader *reader, const char *extensions)
{
    return path_has_extension(reader->importer->path, extensions);
}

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

/* Warns that the file holds this, and that it is not drawn. The picture is then incomplete. */
void losses_warn(struct assimp_reader *reader, const char *what);

/* Before Assimp reads the file. It may change the file, so that Assimp does not misread it. */
bool losses_check_file(struct assimp_reader *reader);
void losses_take_log(struct assimp_reader *reader, const char *message);

/* Parts of those checks. The last is for when the model is made. */
bool x3d_repair(struct assimp_reader *reader);
void gltf1_check(struct assimp_reader *reader);
void keyframer_check(struct assimp_reader *reader);

/* The file that Assimp means by a texture's name, after x3d_repair. */
const char *x3d_texture_name(struct arena *arena, const char *given);

/* -1 if there is none. */
int find_node(struct assimp_reader *reader, const char *name);

bool import_surface(struct assimp_reader *reader, const struct aiMesh *source, struct surface *surface,
                    const struct skin **skin);
void import_materials(struct assimp_reader *reader);
void import_clips(struct assimp_reader *reader);
