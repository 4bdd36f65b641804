/* What the parts of the 3MF reader share: a file's resources as it states them. All lengths are in millimetres. */
#pragma once

#include "import/3mf/xml.h"

enum { THREEMF_MAX_LAYERS = 64 };

/* A <texture2d>. */
struct texture_2d {
    struct entry *entry; /* NULL if the archive lacks it */
    const char *path;
    struct sampling sampling;
    bool clear_outside[2]; /* the tile style "none" */
    bool loaded;
    const struct texture *texture; /* NULL if it cannot be */
    const struct image *image;     /* for those that are sampled here */
    uint32_t material;             /* as in a property */
};

enum group_kind { GROUP_BASE, GROUP_COLOURS, GROUP_COORDINATES, GROUP_COMPOSITES, GROUP_LAYERS, GROUP_FOREIGN };

struct property {
    vec4s value;        /* an sRGB colour, or u and v */
    const char *name;   /* of a base material */
    const double *list; /* a composite's shares, or the index in each layer */
    size_t list_count;
    uint32_t material; /* of a base material: one more than its index in the model, once it is used */
};

/* A property group. The members after `checked` are set by properties_find. */
struct group {
    enum group_kind kind;
    int line;
    const char *element; /* of a foreign one */
    struct property *items;
    size_t count;
    uint32_t source_id; /* the texture, or the base materials that are mixed */
    const double *list; /* the base materials' indices, or the layers' ids */
    size_t list_count;
    uint64_t multiplies; /* a bit for each layer */
    bool display_properties;

    bool checked;
    struct texture_2d *texture;
    const struct group **layers;
    bool textured; /* it, or one of its layers, has a texture */
};

/* The properties at a triangle's corners, or at a beam's ends. */
struct paint {
    uint32_t group; /* an id, or XML_ABSENT for none */
    uint32_t indices[3];
};

struct triangle {
    uint32_t corners[3];
    struct paint paint;
    bool hidden;
};

enum cap { CAP_SPHERE, CAP_HEMISPHERE, CAP_BUTT };

/* A ball has one end. */
struct beam {
    uint32_t ends[2];
    float radii[2];
    int caps[2];
    struct paint paint;
};

enum ball_mode { BALLS_NONE, BALLS_MIXED, BALLS_ALL };

struct lattice {
    struct beam defaults;
    float min_length, ball_radius;
    int ball_mode;
    bool clipped;
    struct beam *beams, *balls;
    size_t beam_count, ball_count;
};

/* A component, or an item of the build. */
struct component {
    uint32_t id;
    int line;
    const char *path; /* of the object's part; NULL for the same one */
    const char *name; /* optional: a slicer's, in place of the object's */
    mat4s matrix;
    bool hidden;
    struct object *object; /* once it is looked up */
};

struct object {
    struct model_part *part;
    uint32_t id;
    int line;
    const char *name;
    struct paint paint;
    bool other;          /* of that type */
    bool hidden;         /* it only carries a slicer's settings */
    const char *undrawn; /* a shape that it holds, and that is not drawn */
    bool painted;        /* in a slicer */
    vec3s *vertices;
    struct triangle *triangles;
    struct component *components;
    size_t vertex_count, triangle_count, component_count;
    struct lattice lattice;

    /* Set when the build is found to use it. */
    bool visiting;
    int height;    /* levels of components under it */
    size_t weight; /* the nodes and parts of one instance; 0 until then */
    size_t first_surface, surface_count;
};

/* A part of the archive that holds a <model>. Each has ids of its own. */
struct model_part {
    struct threemf *reader;
    const struct entry *entry;
    float unit;
    struct map objects, groups, textures, foreign;
    struct object build;
    struct object *object; /* the one being read */
    struct group *group;   /* the same */
    bool setting_hides;    /* the <metadata> being read hides its object if it is true */
};

#define THREEMF_NO_MATERIAL UINT32_MAX

struct threemf {
    struct importer *importer;
    struct package package;
    struct model_part **parts;
    size_t part_count;
    struct material *materials;
    struct surface *surfaces;
    uint32_t *surface_materials; /* indices, since the materials move while they are added to */
    size_t material_count, surface_count;
    uint32_t white; /* for vertex colours: as a property's `material` */
    size_t baked_texels, lattice_vertices;
};

/* Reads a part, unless that has been done. NULL on failure. */
struct model_part *model_part_read(struct threemf *reader, struct entry *entry);
void model_part_finish(struct model_part *part);

#define model_part_damaged(part, line, format, ...) \
    importer_damaged((part)->reader->importer, 0, "%s:%d: " format, (part)->entry->name, line, __VA_ARGS__)

/* Reads the element's id, and files the resource under it. */
bool model_part_add(struct xml *xml, struct map *map, void *resource, uint32_t *id);

/* Reads "pid" and `count` attributes with indices. What the element leaves out comes from `defaults`. */
bool model_part_paint(struct xml *xml, const char *const *names, size_t count, struct paint defaults,
                      struct paint *out);

/* Warns that the file holds this, and that it is not drawn. */
void threemf_undrawn(struct threemf *reader, enum warning kind, const char *what);

extern const struct xml_element group_elements[], lattice_elements[];

/* Checks an object's paint, and gives its group. That is NULL if there is no colour to draw. */
bool properties_find(struct object *object, const struct paint *paint, struct group **out);

/* Decodes the group's textures, which properties_colour needs. */
bool properties_prepare(struct threemf *reader, const struct group *group);

/* The opaque linear colour at a point between three corners. */
vec4s properties_colour(const struct group *group, const uint32_t indices[3], vec3s weights);

/* The index of an entry of a group of layers in one of them. */
uint32_t properties_layer_index(const struct group *group, uint32_t index, size_t layer);

/* The index of the material that vertex colours are to colour. */
uint32_t surfaces_white(struct threemf *reader);
void surfaces_add(struct threemf *reader, struct mesh mesh, bool flat, uint32_t material);

/* Each adds the surfaces of an object. */
bool surfaces_from_triangles(struct object *object);
bool surfaces_from_lattice(struct object *object);

/* Blends the layers of these triangles into one texture, and writes the coordinates of their corners. */
const struct texture *atlas_bake(struct object *object, const uint32_t *triangles, size_t count, float *coordinates);

/* Hides the volumes that a slicer's project marks as settings, and warns of its colours. */
void slicer_read(struct threemf *reader, struct model_part *root);
