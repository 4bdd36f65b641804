/* What an object draws: meshes on a tree of nodes, with materials and animation. A primitive is a model of one part. */
#pragma once

#include "model/clip.h"
#include "model/light.h"
#include "model/material.h"
#include "model/tangents/tangents.h"

/* A parent comes before its children. */
struct model_node {
    const char *name;
    int parent;  /* -1 for a root */
    bool hidden; /* its own parts are not drawn, until a clip shows them; its children have their own say */
    mat4s matrix;
    /* The same in parts, which tracks replace. */
    vec3s translation, scale;
    versors rotation;
    const float *weights; /* optional: morph weights in place of the targets' own */
    size_t weight_count;
};

struct joint {
    int node;
    mat4s inverse_bind; /* from the mesh's space to the node's */
};

struct skin {
    const struct joint *joints;
    size_t joint_count;
    const mat4s *to_node; /* optional: the skinned mesh is taken by this to its node's space, and moves with that */
};

/* How much a joint moves a vertex. A vertex may have any number, and their sum is scaled to 1. */
struct influence {
    uint32_t vertex, joint;
    float weight;
};

struct displacement {
    uint32_t vertex;
    vec3s offset;
};

struct morph_target {
    float weight;
    /* What is added to attributes of the mesh. One may be narrower than its attribute. */
    const struct attribute *offsets;
    size_t offset_count;
    /* Or what is added to the positions of some vertices. */
    const struct displacement *displacements;
    size_t displacement_count;
};

/* The edges between a solid's faces, as its file has them. Each piece of one is a side of a triangle. */
struct model_edges {
    const uint32_t (*ends)[2]; /* vertices of the mesh */
    size_t count;
};

/* A mesh with all that deforms and colours it. Several nodes may carry one. */
struct surface {
    struct mesh mesh;
    const struct material *material; /* NULL for the default */
    /* Optional: one for each of the model's variants, NULL where that keeps `material`. */
    const struct material *const *variant_materials;
    bool flat;                       /* shade each triangle by its own plane */
    const struct model_edges *edges; /* optional: in place of its creases */
    bool cap;                        /* it closes a section, and has that colour whatever the object's */
    const struct influence *influences;
    size_t influence_count;
    const float *dual_quaternion; /* optional: for each vertex, from 0 for linear skinning to 1 for that kind */
    const struct morph_target *targets;
    size_t target_count;
    /* Optional: its normals turn as morphs turn its faces. For each vertex, the first one that it is smooth with. */
    const uint32_t *normal_groups;
    const struct tangent_space *made_tangents; /* optional: what its tangents were made from, for morphs to do again */
    bool made_facets; /* it was flat, and now has its triangles' normals on vertices that they do not share */
};

struct part {
    int node;
    const struct surface *surface;
    const struct skin *skin; /* optional; it has every joint that the surface's influences name */
    const mat4s *instance;   /* optional: from the mesh's space to the node's */
};

/* It stands at its node's origin, and looks along -Z with +Y up. */
struct model_camera {
    const char *name;
    int node;
    bool orthographic;
    double fov;       /* vertical, in degrees */
    double height;    /* what an orthographic camera sees */
    double aspect;    /* 0 if the file leaves it to the picture */
    double near, far; /* `far` is 0 for no limit */
};

struct model_light {
    const char *name;
    int node;
    struct light light; /* in the node's space */
};

struct extension_list {
    const char *const *names;
    size_t count;
};

struct model {
    const char *path; /* NULL unless it came from a model file */
    enum axis up;
    const mat4s *turn; /* optional: what makes it face as others with that axis do, if its file says that it does not */
    /* Where the model's origin lies in the file's own coordinates. It is zero unless they are too large for floats. */
    double origin[3];
    const char *unit; /* optional: the symbol of its unit of length, such as "mm" */
    const struct model_node *nodes;
    size_t node_count;
    const struct part *parts;
    size_t part_count;
    /* One that no surface uses may have textures with no bitmaps. */
    const struct material *materials;
    size_t material_count;
    const struct extension_list *material_extensions; /* optional: for each material, those that its file gives it */
    const struct clip *clips;
    size_t clip_count;
    const struct model_camera *cameras;
    size_t camera_count;
    const struct model_light *lights;
    size_t light_count;
    const char *const *variants; /* names */
    size_t variant_count;

    /* How often its owner has changed it between frames: its positions and normals in place, or else all of it. */
    uint64_t deformations, replacements;
};

/* Scales, turns, and then moves. The rotation need not be of unit length. */
mat4s model_compose(vec3s translation, versors rotation, vec3s scale);

/* A node that moves nothing. */
struct model_node model_node_identity(const char *name, int parent);

/* Sets a node's parts from its matrix. */
void model_node_decompose(struct model_node *node);

const struct model *model_from_mesh(struct arena *arena, const struct mesh *mesh);

/* A copy whose mesh has tangents made for it. The vertices that this splits keep their joints and morphs. */
const struct surface *model_surface_with_tangents(const struct surface *surface, const struct tangent_space *space,
                                                  struct arena *arena);

/* The turn that takes this up axis to Y. */
mat4s model_upright(enum axis up);

bool model_is_recentred(const struct model *model);

/* Finds a clip by name or index; a NULL `wanted` means the first. *out is NULL if no clip is to play. */
bool model_find_clip(const struct model *model, const char *wanted, const struct clip **out, struct error *err);
