/* From a PLY's records to drafts. Faces share the file's vertices, unless they bring values of their own. */
#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"
#include "import/builder.h"
#include "import/formats.h"
#include "import/ply/file.h"

/* The builder's drafts. After them comes one for each texture, whose faces have their own vertices. */
enum { SHARED, POINTS, LINES, UNTEXTURED, FIRST_TEXTURED };

struct ply_reader {
    struct ply_file file;
    struct builder builder;
    struct material *materials; /* one for each texture */
    struct draft palette;       /* a colour for each record of `material` */
    uint32_t *corners;          /* of the primitive being read */
    size_t corner_count, corner_capacity;
    bool face_colours;   /* they are drawn in place of the vertices' */
    bool hidden_colours; /* they are not, and have been alike so far */
    bool joined;         /* some record has joined vertices */
};

static const float *floats_of(const struct ply_file *file, enum ply_role first, size_t count, float *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (float)file->values[first + i];
    return file->element->has[first] ? out : NULL;
}

/* Red, green and blue are the three low bytes of a whole number, or else of a float's bits. */
static const float *unpack_colour(double value, float out[4])
{
    uint32_t bits = 0;
    if (fabs(value) < 1 && value != 0)
        memcpy(&bits, &(float){(float)value}, sizeof bits);
    else if (fabs(value) <= UINT32_MAX)
        bits = (uint32_t)(int64_t)value;
    for (int c = 0; c < 3; c++)
        out[c] = (float)(bits >> (16 - 8 * c) & 255) / 255;
    out[3] = 1;
    return out;
}

static const float *colour_of(const struct ply_reader *reader, float out[4])
{
    const struct ply_file *file = &reader->file;
    if (file->element->has[PLY_RED])
        return floats_of(file, PLY_RED, 4, out);
    if (file->element->has[PLY_PACKED_COLOUR])
        return unpack_colour(file->values[PLY_PACKED_COLOUR], out);
    if (file->element->has[PLY_SPLAT_RED]) {
        /* The constant term of spherical harmonics, about mid-grey. */
        for (size_t c = 0; c < 3; c++)
            out[c] = glm_clamp_zo((float)(0.5 + 0.28209479177387814 * file->values[PLY_SPLAT_RED + c]));
        out[3] = 1;
        return out;
    }
    double index = file->element->has[PLY_MATERIAL_INDEX] ? file->values[PLY_MATERIAL_INDEX] : -1;
    return index >= 0 && index < (double)reader->palette.rows ? draft_vertex(&reader->palette, (size_t)index).colour
                                                              : NULL;
}

static bool has_whole_colours(const struct ply_element *element)
{
    return element->has[PLY_RED] && element->types[PLY_RED] < PLY_F32;
}

static bool read_materials(struct ply_reader *reader, const struct ply_element *element)
{
    for (size_t i = 0; element->has[PLY_RED] && i < element->count; i++) {
        float point[3] = {0}, colour[4];
        if (!ply_read_record(&reader->file))
            return false;
        draft_add_vertex(&reader->palette, (struct vertex){point, .colour = colour_of(reader, colour)});
    }
    draft_scale_colours(&reader->palette, has_whole_colours(element));
    return true;
}

static bool read_vertices(struct ply_reader *reader, const struct ply_element *element)
{
    struct ply_file *file = &reader->file;
    struct importer *importer = file->importer;
    struct draft *shared = &reader->builder.drafts[SHARED];
    if (element->has[PLY_PACKED_POSITION])
        return importer_refuse(importer, "export it as a PLY without compression",
                               "glshot does not read compressed Gaussian splats");
    if (!element->has[PLY_X] || !element->has[PLY_Y] || shared->rows)
        return importer_damaged(importer, 0, "it needs one `vertex` element, with x, y and z");
    if (!builder_check_count(&reader->builder, element->count, 0))
        return false;
    bool splats = element->has[PLY_SPLAT_RED];
    if (splats)
        importer_warn(reader->file.importer, WARNING_APPROXIMATED, NULL,
                      "Gaussian splats are drawn as coloured points, without their shapes or opacity");
    for (size_t i = 0; i < element->count; i++) {
        float normal[3], texcoord[2], colour[4];
        if (!ply_read_record(file))
            return false;
        draft_add_precise(shared, &file->values[PLY_X],
                          (struct vertex){.normal = splats ? NULL : floats_of(file, PLY_NX, 3, normal),
                                          .texcoord = floats_of(file, PLY_U, 2, texcoord),
                                          .colour = colour_of(reader, colour)});
    }
    draft_scale_colours(shared, has_whole_colours(element));
    if (file->encoding == PLY_TEXT || element->types[PLY_X] != PLY_F32)
        drafts_recentre(shared, 1, importer);
    return true;
}

static bool add_corner(struct ply_reader *reader, double index)
{
    size_t rows = reader->builder.drafts[SHARED].rows;
    if (!(index >= 0 && index < (double)rows) || index != (uint32_t)index)
        return ply_damaged(&reader->file, text_format(&reader->file.importer->scratch,
                                                      "there is no vertex %.15g among %zu", index, rows));
    if (reader->corner_count == reader->corner_capacity)
        reader->corners = memory_resize(reader->corners, reader->corner_capacity += reader->corner_count + 4,
                                        sizeof *reader->corners);
    reader->corners[reader->corner_count++] = (uint32_t)index;
    return reader->joined = true;
}

/* A copy of one corner's vertex, with what the record says of that corner. */
static void copy_corner(struct ply_reader *reader, struct draft *draft, size_t corner)
{
    const struct ply_list *texcoords = &reader->file.lists[PLY_TEXCOORDS];
    const struct ply_list *colours = &reader->file.lists[PLY_CORNER_COLOURS];
    size_t count = reader->corner_count, channels = colours->count / count;
    struct vertex vertex = draft_vertex(&reader->builder.drafts[SHARED], reader->corners[corner]);
    float texcoord[2], colour[4] = {0};
    if (texcoords->count >= count * 2) {
        for (size_t c = 0; c < 2; c++)
            texcoord[c] = (float)texcoords->items[corner * 2 + c];
        vertex.texcoord = texcoord;
    }
    if (reader->face_colours && (channels == 3 || channels == 4)) {
        for (size_t c = 0; c < channels; c++)
            colour[c] = (float)colours->items[corner * channels + c];
        vertex.colour = colour;
    } else if (reader->face_colours) {
        vertex.colour = colour_of(reader, colour);
    }
    draft_add_vertex(draft, vertex);
}

static struct draft *draft_for_face(struct ply_reader *reader)
{
    const struct ply_file *file = &reader->file;
    const bool *has = file->element->has;
    double texture = file->values[PLY_TEXTURE];
    if (!reader->face_colours && !has[PLY_TEXCOORDS] && !has[PLY_TEXTURE])
        return &reader->builder.drafts[SHARED];
    bool mapped = file->lists[PLY_TEXCOORDS].count || reader->builder.drafts[SHARED].texcoords.size;
    if (mapped && texture >= 0 && texture < (double)file->textures.count)
        return &reader->builder.drafts[FIRST_TEXTURED + (size_t)texture];
    if (mapped && texture > 0 && file->textures.count)
        importer_warn(reader->file.importer, WARNING_MAP_LEFT_OUT, "name each image in a `comment TextureFile` line",
                      "a `texnumber` has no texture");
    return &reader->builder.drafts[UNTEXTURED];
}

/* Adds what the corners make: a point, a line or a polygon. */
static bool add_primitive(struct ply_reader *reader)
{
    size_t count = reader->corner_count;
    struct draft *drafts = reader->builder.drafts;
    struct draft *draft = count > 2 ? draft_for_face(reader) : &drafts[count == 2 ? LINES : POINTS];
    for (size_t i = 0; draft != &drafts[SHARED] && i < count; i++)
        copy_corner(reader, draft, i);
    if (count > 2)
        draft_add_polygon(draft, draft == &drafts[SHARED] ? reader->corners : NULL, count);
    reader->corner_count = 0;
    return builder_check_count(&reader->builder, draft->rows, draft->indices.size / sizeof(uint32_t));
}

static bool add_face(struct ply_reader *reader)
{
    const struct ply_list *list = &reader->file.lists[PLY_CORNERS];
    for (size_t i = 0; i < list->count; i++)
        if (!add_corner(reader, list->items[i]))
            return false;
    return add_primitive(reader);
}

/* An index of -1 starts a new strip. */
static bool add_strips(struct ply_reader *reader)
{
    const struct ply_list *list = &reader->file.lists[PLY_CORNERS];
    for (size_t i = 0, length = 0; i < list->count; i++) {
        const double *last = &list->items[i];
        length = *last == -1 || *last == UINT32_MAX ? 0 : length + 1;
        if (length < 3 || last[0] == last[-1] || last[0] == last[-2] || last[-1] == last[-2])
            continue;
        if (!add_corner(reader, last[length % 2 ? -2 : -1]) || !add_corner(reader, last[length % 2 ? -1 : -2]) ||
            !add_corner(reader, *last) || !add_primitive(reader))
            return false;
    }
    return true;
}

static bool add_edge(struct ply_reader *reader)
{
    const struct ply_file *file = &reader->file;
    const struct ply_list *list = &file->lists[PLY_CORNERS];
    bool pair = file->element->has[PLY_FROM];
    const double *ends = pair ? &file->values[PLY_FROM] : list->items;
    for (size_t i = 1; i < (pair ? 2 : list->count); i++)
        if (!add_corner(reader, ends[i - 1]) || !add_corner(reader, ends[i]) || !add_primitive(reader))
            return false;
    return true;
}

/* Editors fill in a plain colour for whichever of faces and vertices was not painted. */
static bool draws_own_colours(struct ply_reader *reader, const struct ply_element *element)
{
    const struct draft *shared = &reader->builder.drafts[SHARED];
    bool textured = reader->file.textures.count && (element->has[PLY_TEXCOORDS] || shared->texcoords.size);
    if (!element->has[PLY_RED] && !element->has[PLY_CORNER_COLOURS] &&
        !(element->has[PLY_MATERIAL_INDEX] && reader->palette.rows && !shared->colours.size))
        return false;
    reader->hidden_colours = element->kind != PLY_EDGE && (textured || draft_colours_vary(shared));
    return !reader->hidden_colours;
}

/* Face colours that are not drawn matter only if they differ. */
static void check_hidden_colour(struct ply_reader *reader, double first[3])
{
    const struct ply_list *list = &reader->file.lists[PLY_CORNER_COLOURS];
    const double *colour = list->count >= 3 ? list->items : &reader->file.values[PLY_RED];
    if (reader->file.record == 1)
        memcpy(first, colour, 3 * sizeof *first);
    reader->hidden_colours = colour[0] == first[0] && colour[1] == first[1] && colour[2] == first[2];
    if (!reader->hidden_colours)
        importer_warn(reader->file.importer, WARNING_APPROXIMATED, NULL,
                      "face colours are not drawn, since the model has a texture or vertex colours");
}

static bool read_primitives(struct ply_reader *reader, const struct ply_element *element)
{
    static bool (*const add[PLY_KIND_COUNT])(struct ply_reader *) = {
        [PLY_FACE] = add_face, [PLY_STRIPS] = add_strips, [PLY_EDGE] = add_edge};
    struct builder *builder = &reader->builder;
    if (!element->has[PLY_CORNERS] && element->kind != PLY_EDGE)
        return importer_damaged(builder->importer, 0, "element `%s` has no list `vertex_indices`", element->name);
    if (!element->has[PLY_CORNERS] && !element->has[PLY_FROM]) {
        importer_warn(reader->file.importer, WARNING_PART_LEFT_OUT, NULL,
                      "element `edge` is not drawn, since it has no `vertex1` and `vertex2`");
        return true;
    }
    reader->face_colours = draws_own_colours(reader, element);
    double first_colour[3] = {0};
    while (reader->file.record < element->count) {
        if (element->kind == PLY_FACE && reader->joined)
            ply_take_triangles(&reader->file, builder->drafts[SHARED].rows, &builder->drafts[SHARED].indices);
        if (!ply_read_record(&reader->file) || !add[element->kind](reader))
            return false;
        if (reader->hidden_colours)
            check_hidden_colour(reader, first_colour);
    }
    size_t first = element->kind == PLY_EDGE ? LINES : POINTS;
    size_t end = element->kind == PLY_EDGE ? LINES + 1 : builder->draft_count;
    for (size_t i = first; reader->face_colours && i < end; i++)
        draft_scale_colours(&builder->drafts[i], has_whole_colours(element));
    return true;
}

/* Each kind is read after those that it refers to, in whatever order the file has them. */
static bool read_elements(struct ply_reader *reader)
{
    struct ply_file *file = &reader->file;
    for (enum ply_kind kind = PLY_MATERIAL; kind < PLY_KIND_COUNT; kind++) {
        for (struct ply_element *element = file->elements; element < file->elements + file->element_count; element++) {
            if (element->kind != kind || !element->count)
                continue;
            if (!ply_seek(file, element) || !(kind == PLY_MATERIAL ? read_materials
                                              : kind == PLY_VERTEX ? read_vertices
                                                                   : read_primitives)(reader, element))
                return false;
        }
    }
    return ply_check_rest(file);
}

static void apply_texture(struct ply_reader *reader, struct draft *draft, size_t index)
{
    struct importer *importer = reader->file.importer;
    struct material *material = &reader->materials[index];
    const char *name = reader->file.textures.items[index];
    /* MeshLab writes <this> for the model's own name. */
    if (text_starts_with(name, "<this>"))
        name =
            text_format(&importer->scratch, "%s%s",
                        path_without_extension(&importer->scratch, path_name(importer->path)), name + strlen("<this>"));
    if (!draft->rows || !draft->texcoords.size) {
        import_note_file(importer, name);
        if (draft->rows)
            importer_warn(reader->file.importer, WARNING_MAP_LEFT_OUT, NULL,
                          "the texture is not drawn, since the model has no texture coordinates");
        return;
    }
    const struct texture *texture = import_texture_file(importer, name);
    if (!texture)
        return;
    *material = material_default(true);
    material->stand_in = false;
    material->maps[MAP_COLOR].texture = texture;
    material->alpha = import_alpha_mode(importer, material);
    draft->material = material;
}

static bool read_model(struct ply_reader *reader)
{
    struct builder *builder = &reader->builder;
    struct model *model = builder->importer->model;
    size_t textures = reader->file.textures.count;
    for (size_t i = 0; i < FIRST_TEXTURED + textures; i++)
        builder_add_draft(builder, (struct draft){i == POINTS  ? DRAW_POINTS
                                                  : i == LINES ? DRAW_LINES
                                                               : DRAW_TRIANGLES});
    if (!read_elements(reader))
        return false;
    struct draft *shared = &builder->drafts[SHARED];
    if (!reader->joined)
        shared->mode = DRAW_POINTS;
    else if (!shared->indices.size) {
        draft_finish(shared);
        shared->rows = 0;
    }
    model->materials = reader->materials = arena_zeroed(builder->importer->arena, textures, sizeof *model->materials);
    model->material_count = textures;
    for (size_t i = 0; i < textures; i++)
        apply_texture(reader, i == 0 && shared->rows ? shared : &builder->drafts[FIRST_TEXTURED + i], i);
    return builder_make_model(builder);
}

bool ply_import(struct importer *importer)
{
    struct ply_reader reader = {.file.importer = importer, .builder.importer = importer};
    bool ok = ply_read_header(&reader.file) && ply_start_body(&reader.file) && read_model(&reader);
    ply_finish(&reader.file);
    builder_finish(&reader.builder);
    draft_finish(&reader.palette);
    free(reader.corners);
    return ok;
}
