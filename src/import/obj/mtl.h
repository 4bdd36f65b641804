/* The materials of an OBJ: what its MTL files define, and which definition a name stands for. */
#pragma once

#include "import/derived_maps.h"
#include "import/scanner.h"

enum mtl_key {
    MTL_KD,
    MTL_KE,
    MTL_TF,
    MTL_PS,
    MTL_NS,
    MTL_NI,
    MTL_D,
    MTL_TR,
    MTL_PR,
    MTL_PM,
    MTL_PC,
    MTL_PCR,
    MTL_ANISO,
    MTL_ANISOR,
    MTL_KEY_COUNT
};

enum mtl_map {
    MTL_MAP_KD,
    MTL_MAP_KE,
    MTL_MAP_D,
    MTL_MAP_NORMAL,
    MTL_MAP_PR,
    MTL_MAP_PM,
    MTL_MAP_KS,
    MTL_MAP_NS,
    MTL_MAP_PS,
    MTL_MAP_PC,
    MTL_MAP_PCR,
    MTL_MAP_AO,
    MTL_MAP_BUMP,
    MTL_MAP_DISP,
    MTL_MAP_KA, /* not drawn, from here on */
    MTL_MAP_REFL,
    MTL_MAP_TR,
    MTL_MAP_DECAL,
    MTL_MAP_UNKNOWN,
    MTL_MAP_COUNT
};

struct mtl_texture {
    struct word keyword;
    const char *name; /* from the model's folder */
    double offset[3], scale[3], bump_scale;
    double base, gain; /* of `-mm` */
    bool clamp;
    char channel;          /* one of "rgbmlz", or 0 */
    struct word not_drawn; /* an option that would change the picture */
};

struct mtl_library {
    const char *path;
    bool by_blender;
    size_t named_at; /* how many `mtllib` lines had been met when it was last named */
};

struct mtl_definition {
    const char *name;
    struct mtl_library *library;     /* NULL for a name that no library defines */
    struct mtl_definition *namesake; /* the next definition of this name */
    bool has[MTL_KEY_COUNT];
    double values[MTL_KEY_COUNT][3];
    const struct mtl_texture *maps[MTL_MAP_COUNT];
    struct word not_drawn; /* a statement that could not be read */
    size_t index;          /* in the model's materials */
};

/* Set `importer`, also in `derived`, and zero the rest. What it points to is in the importer's scratch arena. */
struct mtl_set {
    struct importer *importer;
    struct mtl_definition **definitions;
    size_t count;
    struct map by_name, by_path, by_line;
    struct derived_maps derived;
    size_t lines_met;
    bool missing; /* some library is */
};

/* Reads the libraries that the rest of an `mtllib` line names, unless it has before. Their names now hide others'. */
bool mtl_name_libraries(struct mtl_set *set, struct word names);

/* What `usemtl` means by a name. One that is unknown gets a plain definition, and a warning if some library
 * should have had it. */
struct mtl_definition *mtl_find(struct mtl_set *set, struct word name);

void mtl_finish(struct mtl_set *set);

/* The nearest metallic-roughness material. It loads the textures, and warns of what is not drawn. */
struct material mtl_material(struct mtl_set *set, const struct mtl_definition *definition);
