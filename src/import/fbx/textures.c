/* Textures: their files or embedded bytes, how they are placed, and their layers. */
#include <resolv.h>
#include <stdlib.h>

#include "base/files/path.h"
#include "import/fbx/reader.h"

#define BAKE "bake it to an image, and export the model again"

enum { MAPPING_UV = 6 };

/* The first of FBX's blend modes, by their numbers. */
static const struct {
    const char *names;
    enum layer_blend blend;
} blend_modes[] = {{"translucent", LAYER_OVER},         {"add additive", LAYER_ADD}, {"modulate", LAYER_MULTIPLY},
                   {"modulate2", LAYER_MULTIPLY_TWICE}, {"over", LAYER_OVER},        {"normal", LAYER_OVER}};

int fbx_blend_mode(struct word name)
{
    int mode = 0;
    while (name.length && (size_t)mode < COUNT_OF(blend_modes) && !word_in(name, blend_modes[mode].names))
        mode++;
    return mode;
}

void fbx_add_texture_layer(struct fbx_texture_layers *layers, struct fbx_texture_layer layer)
{
    for (size_t i = 0; i < layers->count && i < FBX_MOST_LAYERS; i++)
        if (layers->items[i].texture == layer.texture)
            return;
    if (layers->count++ < FBX_MOST_LAYERS)
        layers->items[layers->count - 1] = layer;
}

void fbx_add_texture_layers(struct fbx_reader *reader, struct fbx_texture_layers *layers, struct fbx_object *object)
{
    if (word_is(object->class, "Texture"))
        fbx_add_texture_layer(layers, (struct fbx_texture_layer){object, .alpha = 1});
    if (!word_is(object->class, "LayeredTexture") || !fbx_afford_record(&reader->scene.file, object->record))
        return;
    struct fbx_scene *scene = &reader->scene;
    struct fbx_array modes = fbx_array(&scene->file, object->record, "BlendModes", FBX_INT32, &scene->arena);
    struct fbx_array alphas = fbx_array(&scene->file, object->record, "Alphas", FBX_FLOAT, &scene->arena);
    size_t i = 0;
    FBX_EACH_SOURCE (link, object, NULL) {
        if (!word_in(link->source->class, "texture layeredtexture") ||
            !fbx_afford_record(&scene->file, link->source->record))
            continue;
        fbx_add_texture_layer(layers,
                              (struct fbx_texture_layer){link->source, i < modes.count ? modes.int32s[i] : 0,
                                                         i < alphas.count ? fminf(fmaxf(alphas.floats[i], 0), 1) : 1});
        i++;
    }
}

static const char *last_part(const char *name)
{
    const char *backslash = strrchr(path_name(name), '\\');
    return backslash ? backslash + 1 : path_name(name);
}

static const char *file_of(struct fbx_reader *reader, const struct fbx_object *object)
{
    struct fbx_file *file = &reader->scene.file;
    struct word name = fbx_string(file, object->record, "RelativeFilename");
    return fbx_copy_string(file, name.length ? name : fbx_string(file, object->record, "FileName"),
                           &reader->scene.arena);
}

static const char *own_file(struct fbx_reader *reader, struct fbx_object *texture)
{
    const struct fbx_object *video = fbx_source(texture, "Video");
    const char *name = file_of(reader, texture);
    name = !*name && video ? file_of(reader, video) : name;
    /* 3ds Max's OSL bitmaps. */
    struct fbx_properties all = fbx_own_properties(&reader->scene, texture);
    for (size_t i = 0; !*name && i < all.count; i++)
        if (word_is(fbx_member_name(all.items[i].name), "Filename"))
            name = fbx_copy_string(&reader->scene.file, all.items[i].text, &reader->scene.arena);
    return name;
}

static bool has_content(struct fbx_reader *reader, const struct fbx_object *video)
{
    return video && fbx_string(&reader->scene.file, video->record, "Content").length;
}

/* Of several Videos of one file, only one holds its bytes. */
void fbx_list_embedded_files(struct fbx_reader *reader)
{
    for (size_t i = 0; i < reader->scene.object_count; i++) {
        struct fbx_object *video = reader->scene.objects[i];
        if (word_is(video->class, "Video") && has_content(reader, video)) {
            const char *name = file_of(reader, video);
            *map_slot(&reader->embedded_files, name, strlen(name)) = video;
        }
    }
}

/* The text form has strings of base64, each complete in itself. */
static struct bitmap read_content(struct fbx_reader *reader, const struct fbx_object *video, const char *name)
{
    struct fbx_file *file = &reader->scene.file;
    struct fbx_values values = fbx_values(file, fbx_child(video->record, "Content"));
    uint8_t *bytes = arena_zeroed(reader->importer->arena, (size_t)(values.end - values.at), 1);
    size_t size = 0;
    for (struct fbx_value part; (part = fbx_next(&values)).type;) {
        if (file->binary) {
            memcpy(bytes + size, part.text.text, part.text.length);
            size += part.text.length;
            continue;
        }
        char *text = memcpy(memory_zeroed(part.text.length + 1, 1), part.text.text, part.text.length);
        int added = b64_pton(text, bytes + size, part.text.length);
        free(text);
        if (added < 0)
            break;
        size += (size_t)added;
    }
    return bitmap_from_bytes(bytes, size, arena_strdup(reader->importer->arena, last_part(name)));
}

/* The FBX SDK unpacks embedded files into a folder named after the model, and people pass that on. */
static struct texture *read_file(struct fbx_reader *reader, const struct fbx_object *texture, const char *name)
{
    struct importer *importer = reader->importer;
    struct arena *arena = &reader->scene.arena;
    const char *others[] = {
        fbx_copy_string(&reader->scene.file, fbx_string(&reader->scene.file, texture->record, "FileName"), arena),
        text_format(arena, "%s.fbm/%s", path_without_extension(arena, path_name(importer->path)), last_part(name))};
    const char *path;
    bool found = import_find_file(importer, name, &path);
    for (size_t i = 0; !found && i < COUNT_OF(others); i++)
        found = *others[i] && !text_equal(others[i], name) && import_find_file(importer, others[i], &path);
    return found ? import_texture(importer, (struct bitmap){.path = path}) : import_texture_file(importer, name);
}

/* It is shared, and NULL if it is left out. */
static const struct texture *read_image(struct fbx_reader *reader, struct fbx_object *texture, const char *name)
{
    struct fbx_object *video = fbx_source(texture, "Video");
    video = has_content(reader, video) ? video : *name ? map_get(&reader->embedded_files, name, strlen(name)) : NULL;
    struct fbx_object *owner = video ? video : texture;
    reader->importer->missing_textures += owner->read && !owner->made;
    if (owner->read)
        return owner->made;
    owner->read = true;
    if (video || *name)
        return owner->made = video ? import_texture(reader->importer, read_content(reader, video, name))
                                   : read_file(reader, texture, name);
    importer_warn(reader->importer, WARNING_MAP_LEFT_OUT, BAKE, "a texture is missing: `%.*s` names no file",
                  WORD_SHOWN(texture->name));
    return NULL;
}

/* 3ds Max puts nodes between a bitmap and the material. *lost gets one that does more than pass it on. */
static struct fbx_object *find_bitmap(struct fbx_reader *reader, struct fbx_object *texture, struct fbx_object **lost)
{
    enum { DEEPEST = 16 };
    for (int depth = 0; depth < DEEPEST && !*own_file(reader, texture); depth++) {
        const struct fbx_connection *input = fbx_sources(texture->sources, "Texture");
        if (!input)
            break;
        if (fbx_sources(input->next_source, "Texture") ||
            !word_in(fbx_member_name(input->property),
                     "sourcemap normal_map bump_map.shader input.shader normal.shader"))
            *lost = texture;
        texture = input->source;
    }
    return texture;
}

const char *fbx_texture_file(struct fbx_reader *reader, struct fbx_object *texture)
{
    return own_file(reader, find_bitmap(reader, texture, &(struct fbx_object *){0}));
}

static mat4s about(mat4s matrix, vec3s pivot)
{
    return glms_translate(glms_mat4_mul(glms_translate_make(pivot), matrix), glms_vec3_negate(pivot));
}

/* Old writers have only a record in place of the property. */
static vec3s read_placement(struct fbx_scene *scene, struct fbx_object *texture, const char *name, const char *record,
                            float otherwise)
{
    struct fbx_property old = {0};
    fbx_read_numbers(fbx_values(&scene->file, fbx_child(texture->record, record)), &old);
    vec3s given = {{(float)old.numbers[0], (float)old.numbers[1], otherwise}};
    bool usable = old.count == 2 && isfinite(given.x + given.y);
    return usable && !fbx_own_property(scene, texture, fbx_word(name)) ? given
                                                                       : fbx_vector(scene, texture, name, otherwise);
}

static void read_transform(struct fbx_reader *reader, struct fbx_object *texture, struct map_use *use)
{
    struct fbx_scene *scene = &reader->scene;
    vec3s scaling = read_placement(scene, texture, "Scaling", "ModelUVScaling", 1);
    scaling = isnormal(scaling.x * scaling.y) ? scaling : glms_vec3_one();
    vec3s angles = fbx_vector(scene, texture, "Rotation", 0);
    if (reader->blender_version >= 2.8) { /* it writes the inverses of its mapping's, in radians */
        scaling = (vec3s){{1 / scaling.x, 1 / scaling.y, 1}};
        angles = glms_vec3_divs(angles, (float)-radians(1));
    }
    mat4s m = glms_mat4_mul(about(fbx_rotation(angles, 0), fbx_vector(scene, texture, "TextureRotationPivot", 0)),
                            about(glms_scale_make(scaling), fbx_vector(scene, texture, "TextureScalingPivot", 0)));
    vec3s moved =
        glms_vec3_add(glms_vec3(m.col[3]), read_placement(scene, texture, "Translation", "ModelUVTranslation", 0));
    int u = fbx_scalar(scene, texture, "UVSwap", 0) != 0, v = !u;
    use->transform = (mat3s){{{m.raw[u][0], m.raw[u][1], 0}, {m.raw[v][0], m.raw[v][1], 0}, {moved.x, moved.y, 1}}};
    for (int i = 0; i < 9; i++)
        use->transformed |= use->transform.raw[i / 3][i % 3] != (float)(i / 3 == i % 3);
}

static struct map_use read_use(struct fbx_reader *reader, struct fbx_object *given, const struct fbx_geometry *geometry)
{
    struct fbx_scene *scene = &reader->scene;
    struct fbx_object *lost = NULL, *object = find_bitmap(reader, given, &lost);
    const struct fbx_property *kind = lost ? fbx_property(scene, lost, "3dsMax|MaxTexture") : NULL;
    if (lost)
        importer_warn(reader->importer, WARNING_MAP_LEFT_OUT, BAKE, "a map is drawn without its `%.*s` node",
                      WORD_SHOWN(kind ? kind->text : lost->name));
    int mapping = fbx_enum(scene, object, "CurrentMappingType", INT32_MAX, 0);
    if (mapping && mapping != MAPPING_UV)
        importer_warn(reader->importer, WARNING_MAP_LEFT_OUT, BAKE, "a projected texture is placed by the mesh's UVs");
    const struct texture *image = read_image(reader, object, own_file(reader, object));
    if (!image)
        return (struct map_use){0};
    struct texture *texture = ARENA_CLONE(reader->importer->arena, *image);
    struct map_use use = {texture};
    texture->sampling.wrap[0] = fbx_scalar(scene, object, "WrapModeU", 0) != 0 ? WRAP_CLAMP : WRAP_REPEAT;
    texture->sampling.wrap[1] = fbx_scalar(scene, object, "WrapModeV", 0) != 0 ? WRAP_CLAMP : WRAP_REPEAT;
    read_transform(reader, object, &use);
    const struct fbx_property *set = fbx_property(scene, object, "UVSet");
    for (int i = MESH_MAX_UV_SETS; set && set->text.length && i >= 0; i--)
        if (geometry->uv_sets[i].length == set->text.length &&
            memcmp(geometry->uv_sets[i].text, set->text.text, set->text.length) == 0)
            use.uv_set = i;
    if (use.uv_set < MESH_MAX_UV_SETS)
        return use;
    importer_warn(reader->importer, WARNING_MAP_LEFT_OUT, "delete the UV sets that it does not use",
                  "a texture is left out: it uses a UV set past the first %d", MESH_MAX_UV_SETS);
    return (struct map_use){0};
}

struct map_use fbx_read_map(struct fbx_reader *reader, const struct fbx_texture_layers *layers,
                            const struct fbx_geometry *geometry)
{
    struct map_layer known[FBX_MOST_LAYERS];
    size_t count = 0;
    for (size_t i = 0; i < layers->count; i++) {
        const struct fbx_texture_layer *layer = i < FBX_MOST_LAYERS ? &layers->items[i] : NULL;
        if (!layer || !word_is(layer->texture->class, "Texture") ||
            (count && (unsigned)layer->blend_mode >= COUNT_OF(blend_modes))) {
            importer_warn(
                reader->importer, WARNING_MAP_LEFT_OUT, "bake its layers into one image",
                "a layer of a texture is left out: it has layers itself, or a rare blend mode, or is past the first %d",
                FBX_MOST_LAYERS);
            continue;
        }
        struct map_use use = read_use(reader, layer->texture, geometry);
        if (use.texture)
            known[count] = (struct map_layer){use, blend_modes[count ? layer->blend_mode : 0].blend, layer->alpha};
        count += use.texture != NULL;
    }
    return count > 1 ? derived_maps_blend(&reader->derived, known, count) : count ? known->use : (struct map_use){0};
}
