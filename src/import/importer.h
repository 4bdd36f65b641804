/* What the reader of each format is given, and the help that all of them need. */
#pragma once

#include <endian.h>
#include <string.h>

#include "base/files/textfile.h"
#include "model/assets.h"
#include "model/model.h"

#define IMPORT_MAX_FILE_SIZE (2048 * MEBIBYTE)

struct importer {
    const char *path;
    struct buffer file;  /* not empty. A reader may change it, or finish it early to save memory. */
    struct model *model; /* to be filled; `path` and `up` are set */
    struct arena *arena; /* for what the model points to */
    struct arena scratch;
    struct assets *assets;
    struct reach reach; /* the model's own, beside that of the assets */
    struct warnings *warnings;
    struct error *err;
    bool keep_coordinates;      /* the model's origin must stay zero */
    size_t missing_textures;    /* how often one was asked for and not given; a reader's own cache counts too */
    struct material *unsettled; /* optional: the model's materials, for import_settle_opacity */
};

/* Each fills the error, and gives false. The first is for a file that breaks its format's rules, where `line` is 0 if
 * it has no meaning. The second is for any other refusal. */
#define importer_damaged(importer, line, ...)                                                                   \
    (error_at((importer)->err, ((struct place){(importer)->path, line}), "the model is damaged: " __VA_ARGS__), \
     error_hint((importer)->err, "check that the file is whole, or export it again"))
#define importer_refuse(importer, hint, ...) \
    (error_at((importer)->err, IN_FILE((importer)->path), __VA_ARGS__), error_hint((importer)->err, "%s", hint))

/* For a library that has run out of memory. Gives false. */
bool importer_out_of_memory(struct importer *importer);

/* A warning about the whole file. The hint may be NULL. */
#define importer_warn(importer, kind, hint, ...) \
    warnings_note((importer)->warnings, kind, IN_FILE((importer)->path), hint, __VA_ARGS__)

/* A little-endian number, at any alignment. */
static inline uint32_t import_uint32_at(const char *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

/* The roughness whose lobe is as wide as that of Phong's exponent. */
double import_roughness(double shininess);

/* Brings colours to the range 0 to 1. They may be from 0 to 255, and if `whole` numbers, from 0 to 65535. */
void import_scale_colours(vec4s *colours, size_t count, bool whole);

/* The default material's colour in sRGB, for the vertices with none in a mesh that has some. */
vec4s import_plain_colour(void);

/* For a format, or the form of one, that is text: see textfile_decode. */
bool importer_decode_text(struct importer *importer);

/* Finds a file that the model names, perhaps by another machine's path or in another letter case. If there is none,
 * returns false, and *path is where it should have been. One that the model may not name counts as found, and reading
 * it gives the refusal. */
bool import_find_file(struct importer *importer, const char *name, const char **path);

/* Lists such a file, if it is there, though it is not drawn. It is still the model's, and must not be overwritten. */
void import_note_file(struct importer *importer, const char *name);

/* Re-centres a model whose nodes carry it far away, and warns if its shape is still rounded. It must have a part. */
void import_settle_origin(struct importer *importer);

/* Forgets some listings, if there are many. */
void import_end_search(struct importer *importer);

/* A texture of a bitmap that has been checked to decode. Otherwise it notes an omission, and returns NULL. */
struct texture *import_texture(struct importer *importer, struct bitmap bitmap);
struct texture *import_texture_file(struct importer *importer, const char *name);

/* Decides whether the `unsettled` materials that have an opacity of 0 are clear or opaque. */
void import_settle_opacity(struct importer *importer);

/* For formats that do not say, by its colour and its maps. Those are textures that the two above gave. */
enum alpha_mode import_alpha_mode(struct importer *importer, const struct material *material);
