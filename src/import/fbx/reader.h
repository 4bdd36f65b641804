/* What the parts of the FBX reader share. Each that finds damage sets the file's `failed`. */
#pragma once

#include "import/corners.h"
#include "import/derived_maps.h"
#include "import/fbx/objects.h"
#include "import/fbx/pose.h"

/* Programs whose files mean something of their own. */
enum fbx_writer { FBX_BY_OTHER, FBX_BY_BLENDER, FBX_BY_MAYA };

struct fbx_reader {
    struct importer *importer;
    struct fbx_scene scene;
    enum fbx_writer writer;
    double blender_version; /* 0 for another writer */
    double ticks_per_second;

    struct model_node *nodes;
    struct fbx_object **models; /* for each node; NULL for one that the file does not have */
    struct fbx_rest_pose *rest;
    struct map values; /* the others among the pose's, by object and name */
    bool *keyed;       /* for each of the values that there were once the clips were read */
    size_t keyed_count;
    bool has_unplayed_keys;

    size_t quads; /* that subdivision has made */

    struct material *materials;
    struct map materials_by_use, surfaces_by_material, embedded_files;
    struct derived_maps derived;
};

/* nodes.c */

/* The tree, with the root first, and a node for each camera and each light that aims at a target. */
void fbx_read_nodes(struct fbx_reader *reader);

/* The place of a property among the pose's values. One that is no node's own is added when it is first asked for. */
size_t fbx_value_index(struct fbx_reader *reader, struct fbx_object *object, struct word property);

/* What has a Model's camera, light or group. Before version 7, that is the Model itself. */
struct fbx_object *fbx_attribute_of(struct fbx_object *model);

/* What places a node's geometry, and not its children. */
mat4s fbx_geometric_transform(struct fbx_reader *reader, struct fbx_object *model);

/* visibility.c */
void fbx_read_visibility(struct fbx_reader *reader);

/* For each node, whether it shows at rest or might in a clip. If no mesh would, all are made to. */
const bool *fbx_find_shown(struct fbx_reader *reader);

/* fixtures.c */
void fbx_read_fixtures(struct fbx_reader *reader, const bool *shown);

/* curves.c: each is NULL if it has no keys. */
const struct curve *fbx_read_curve(struct fbx_reader *reader, struct fbx_object *curve);
const struct curve *fbx_read_take_curve(struct fbx_reader *reader, const struct fbx_record *channel);

/* clips.c */
void fbx_read_clips(struct fbx_reader *reader);

/* Once the nodes have their morphs. */
void fbx_list_tracks(struct fbx_reader *reader);

/* geometry.c */

enum { FBX_MOST_FACE_TEXTURES = 16 };

/* Faces that choose the same of a node's materials and, before version 7, of its textures. */
struct fbx_choice {
    int32_t material, textures[FBX_MOST_FACE_TEXTURES];
};

struct fbx_geometry {
    struct fbx_face_set {
        struct fbx_choice choice;
        struct surface *surface;
    } * items;
    size_t count;
    const struct fbx_record *texture_elements[FBX_MOST_FACE_TEXTURES]; /* what each of a choice's textures is for */
    size_t texture_count;
    struct word uv_sets[MESH_MAX_UV_SETS + 1]; /* their names; the last is of any that is not read */
    const mat4s *instance;                     /* optional: as control_points has it */
    const struct fbx_morph *morph;             /* optional */
    struct joint *joints;                      /* from the geometry's space; the last is for the node that carries it */
    size_t joint_count;
    mat4s bound_at; /* where its node was when it was bound; zero if that is not known */
};

/* Of a mesh or a line, made when it is first asked for. */
const struct fbx_geometry *fbx_read_geometry(struct fbx_reader *reader, struct fbx_object *object);

/* elements.c */

struct fbx_polygons {
    const struct fbx_record *record;
    const uint32_t *points; /* of each corner */
    const uint32_t *starts; /* the first corner of each polygon, and then the number of corners */
    size_t count, point_count;
    struct arena *arena;
};

/* Normals, colours, UV sets and smoothing groups. */
void fbx_read_attributes(struct fbx_reader *reader, const struct fbx_polygons *polygons, struct corners *corners,
                         struct fbx_geometry *geometry);

/* A layer element's whole number for each polygon, or NULL if it has none. */
const int32_t *fbx_read_by_polygon(struct fbx_reader *reader, const struct fbx_polygons *polygons,
                                   const struct fbx_record *element, const char *name);

/* smooth_mesh.c: replaces all three, if the mesh is to be subdivided, and gives the polygon that each new one comes
 * from. Otherwise it gives NULL. */
const uint32_t *fbx_subdivide(struct fbx_reader *reader, struct fbx_polygons *polygons, struct control_points *points,
                              struct corners *corners);

/* deformers.c: they fill the points' influences or targets, in the arena. */
void fbx_read_skins(struct fbx_reader *reader, struct fbx_object *object, struct control_points *points,
                    struct fbx_geometry *geometry, struct arena *arena);
void fbx_read_shapes(struct fbx_reader *reader, struct fbx_object *object, struct control_points *points,
                     struct fbx_geometry *geometry, struct arena *arena);

/* parts.c */
void fbx_read_parts(struct fbx_reader *reader, const bool *shown);

/* textures.c */

enum { FBX_MOST_LAYERS = 8 };

/* What is connected to one of a material's properties: the lowest layer first. */
struct fbx_texture_layers {
    struct fbx_texture_layer {
        struct fbx_object *texture;
        int blend_mode;
        float alpha;
    } items[FBX_MOST_LAYERS];
    size_t count; /* it goes on past FBX_MOST_LAYERS */
};

/* Of a blend mode's name. */
int fbx_blend_mode(struct word name);
void fbx_add_texture_layer(struct fbx_texture_layers *layers, struct fbx_texture_layer layer);

/* Adds a Texture, or each of a LayeredTexture's. */
void fbx_add_texture_layers(struct fbx_reader *reader, struct fbx_texture_layers *layers, struct fbx_object *object);

/* It has no texture if it is left out, which is then noted. */
struct map_use fbx_read_map(struct fbx_reader *reader, const struct fbx_texture_layers *layers,
                            const struct fbx_geometry *geometry);

/* The name of its file, or of the bitmap that it passes on; "" if there is none. */
const char *fbx_texture_file(struct fbx_reader *reader, struct fbx_object *texture);
void fbx_list_embedded_files(struct fbx_reader *reader);

/* materials.c */

/* A material as a face set has it. */
struct fbx_material_use {
    struct fbx_object *material;                         /* NULL if it has only textures */
    struct fbx_object *textures[FBX_MOST_FACE_TEXTURES]; /* each may be NULL */
    const struct fbx_geometry *geometry;
};

struct material fbx_read_material(struct fbx_reader *reader, const struct fbx_material_use *use);
