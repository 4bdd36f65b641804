#include "import/obj/mtl.h"

#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"

#define MTL_MAX_FILE_SIZE (64 * MEBIBYTE)

enum { MOST_WORDS = 32 }; /* in a file's name */

static const char *const keys[MTL_KEY_COUNT] = {
    [MTL_KD] = "kd", [MTL_KE] = "ke",   [MTL_TF] = "tf kt",    [MTL_PS] = "ps",         [MTL_NS] = "ns",
    [MTL_NI] = "ni", [MTL_D] = "d",     [MTL_TR] = "tr",       [MTL_PR] = "pr",         [MTL_PM] = "pm",
    [MTL_PC] = "pc", [MTL_PCR] = "pcr", [MTL_ANISO] = "aniso", [MTL_ANISOR] = "anisor",
};

static const char *const maps[MTL_MAP_UNKNOWN] = {
    [MTL_MAP_KD] = "map_kd",           [MTL_MAP_KE] = "map_ke map_emissive",
    [MTL_MAP_D] = "map_d map_opacity", [MTL_MAP_NORMAL] = "norm map_kn map_norm map_normal",
    [MTL_MAP_PR] = "map_pr",           [MTL_MAP_PM] = "map_pm",
    [MTL_MAP_KA] = "map_ka",           [MTL_MAP_KS] = "map_ks",
    [MTL_MAP_NS] = "map_ns",           [MTL_MAP_PS] = "map_ps",
    [MTL_MAP_TR] = "map_tr map_tf",    [MTL_MAP_BUMP] = "bump map_bump",
    [MTL_MAP_DISP] = "disp map_disp",  [MTL_MAP_DECAL] = "decal map_decal",
    [MTL_MAP_REFL] = "refl map_refl",  [MTL_MAP_PC] = "map_pc",
    [MTL_MAP_PCR] = "map_pcr",         [MTL_MAP_AO] = "map_ao",
};

/* Reads one option of a map, if one comes next. */
static bool read_option(struct scanner *scanner, struct mtl_texture *texture)
{
    struct scanner ahead = *scanner;
    struct word option = scanner_word(&ahead);
    double numbers[3] = {0, 1, 0};
    if (word_is(option, "-o")) {
        scanner_numbers(&ahead, texture->offset, 3);
    } else if (word_is(option, "-s")) {
        scanner_numbers(&ahead, texture->scale, 3);
    } else if (word_is(option, "-bm")) {
        scanner_number(&ahead, &texture->bump_scale);
    } else if (word_is(option, "-clamp")) {
        texture->clamp = word_is(scanner_word(&ahead), "on");
    } else if (word_is(option, "-imfchan")) {
        texture->channel = (char)(*scanner_word(&ahead).text | ' ');
    } else if (word_is(option, "-mm")) {
        scanner_numbers(&ahead, numbers, 2);
        texture->base = numbers[0];
        texture->gain = numbers[1];
    } else if (word_is(option, "-t")) {
        size_t count = scanner_numbers(&ahead, numbers, 3);
        if (numbers[0] != 0 || (count > 1 && numbers[1] != 0))
            texture->not_drawn = option;
    } else if (word_in(option, "-blendu -blendv -cc -boost -texres -type -colorspace")) {
        scanner_word(&ahead);
    } else {
        return false;
    }
    *scanner = ahead;
    return true;
}

/* Options may come before the name or after it, and the name may have spaces. NULL if there is no name. */
static const struct mtl_texture *read_texture(struct mtl_set *set, struct scanner *scanner, struct word keyword,
                                              const char *folder)
{
    struct arena *scratch = &set->importer->scratch;
    struct mtl_texture texture = {keyword, .scale = {1, 1, 1}, .bump_scale = 1, .gain = 1};
    struct word name = {0};
    for (bool ended = false; scanner_in_line(scanner);) {
        if (read_option(scanner, &texture)) {
            ended = name.text;
            continue;
        }
        struct word word = scanner_word(scanner);
        if (ended || (word_is(word, "#") && (!name.text || memchr(name.text, '.', name.length))))
            break;
        name.text = name.text ? name.text : word.text;
        name.length = (size_t)(scanner->at - name.text);
    }
    name = word_unquoted(name);
    /* Blender wrote a lone dot for a texture with no image. */
    if (!name.length || word_is(name, "."))
        return NULL;
    texture.name = path_join(scratch, folder, arena_strndup(scratch, name.text, name.length));
    return ARENA_CLONE(scratch, texture);
}

static void read_values(struct mtl_definition *definition, enum mtl_key key, struct scanner *scanner)
{
    double values[3];
    struct scanner start = *scanner;
    if (!scanner_in_line(scanner))
        return;
    size_t count = scanner_numbers(scanner, values, 3);
    if (!count) {
        /* With `xyz` or `-halo`, the numbers that follow are the nearest thing. */
        scanner_word(scanner);
        count = scanner_numbers(scanner, values, 3);
        while (start.at > start.start && !scanner_is_space(start.at[-1]))
            start.at--;
        definition->not_drawn = scanner_rest(&start);
    }
    if (!count)
        return;
    for (size_t c = 0; c < 3; c++)
        definition->values[key][c] = fmin(fmax(values[c < count ? c : 0], 0), MAX_COORDINATE);
    definition->has[key] = true;
    definition->has[MTL_TR] &= key != MTL_D; /* even a `d` of 1 overrules an earlier `Tr` */
}

/* The place for the first definition of a name, however its words are spaced. */
static void **slot_for(struct mtl_set *set, struct word name)
{
    struct buffer key = {0};
    for (size_t i = 0; i < name.length; i++)
        if (!scanner_is_space(name.text[i]) || (i && !scanner_is_space(name.text[i - 1])))
            buffer_append(&key, scanner_is_space(name.text[i]) ? " " : &name.text[i], 1);
    void **slot = map_slot(&set->by_name, buffer_text(&key), key.size);
    buffer_finish(&key);
    return slot;
}

static struct mtl_definition *define(struct mtl_set *set, struct word name, struct mtl_library *library)
{
    void **slot = slot_for(set, name);
    struct mtl_definition *latest = *slot;
    if (latest && latest->library == library)
        return latest;
    struct mtl_definition added = {arena_strndup(set->importer->arena, name.text, name.length), library, latest,
                                   .index = set->count};
    return *slot = POINTER_PUSH(set->definitions, set->count) = ARENA_CLONE(&set->importer->scratch, added);
}

/* MTL_MAP_COUNT if it is no map's. `map_aat` is a switch. */
static enum mtl_map map_named(struct word keyword)
{
    for (enum mtl_map map = 0; map < MTL_MAP_UNKNOWN; map++)
        if (word_in(keyword, maps[map]))
            return map;
    bool is_map = keyword.length > strlen("map_") && strncasecmp(keyword.text, "map_", strlen("map_")) == 0;
    return is_map && !word_is(keyword, "map_aat") ? MTL_MAP_UNKNOWN : MTL_MAP_COUNT;
}

static void read_statements(struct mtl_set *set, struct mtl_library *library, struct scanner scanner)
{
    struct arena *scratch = &set->importer->scratch;
    const char *folder =
        path_folder(scratch, path_relative(scratch, path_folder(scratch, set->importer->path), library->path));
    for (struct mtl_definition *definition = NULL; scanner_in_text(&scanner); scanner_skip_line(&scanner)) {
        struct word keyword = scanner_word(&scanner);
        if (word_is(keyword, "newmtl"))
            definition = define(set, word_unquoted(scanner_rest(&scanner)), library);
        for (enum mtl_key key = 0; definition && key < MTL_KEY_COUNT; key++)
            if (word_in(keyword, keys[key]))
                read_values(definition, key, &scanner);
        enum mtl_map map = map_named(keyword);
        if (definition && map < MTL_MAP_COUNT)
            definition->maps[map] = read_texture(set, &scanner, keyword, folder);
    }
}

static struct mtl_library *load(struct mtl_set *set, const char *path)
{
    struct importer *importer = set->importer;
    void **slot = map_slot(&set->by_path, path, strlen(path));
    if (*slot)
        return *slot;
    struct buffer file = {0};
    bool ok = inputs_load(&importer->assets->inputs, path, MTL_MAX_FILE_SIZE, NOWHERE, &file, importer->err) &&
              textfile_decode(&file, path, importer->err);
    size_t size = file.size;
    char *text = arena_adopt(&importer->scratch, buffer_take(&file));
    if (!ok)
        return NULL;
    struct mtl_library library = {path, text_starts_with(text, "# Blender")};
    *slot = ARENA_CLONE(&importer->scratch, library);
    read_statements(set, *slot, scanner_start(text, size));
    return *slot;
}

/* The next of several names: one in quotes, or the words up to one that ends in .mtl, or else one word. */
static struct word next_name(struct scanner *scanner)
{
    const char *quote = strchr("\"'", *scanner->at) ? strchr(scanner->at + 1, *scanner->at) : NULL;
    if (quote) {
        struct word name = {scanner->at + 1, (size_t)(quote - scanner->at - 1)};
        scanner->at = quote + 1;
        return name;
    }
    struct word first = scanner_word(scanner), word = first;
    struct scanner ahead = *scanner;
    for (int words = 0; word.length && words < MOST_WORDS; word = scanner_word(&ahead), words++) {
        if (word.length >= strlen(".mtl") &&
            word_is((struct word){ahead.at - strlen(".mtl"), strlen(".mtl")}, ".mtl")) {
            *scanner = ahead;
            return (struct word){first.text, (size_t)(ahead.at - first.text)};
        }
    }
    return first;
}

static bool add_library(struct mtl_set *set, const char *name, struct buffer *libraries)
{
    struct importer *importer = set->importer;
    const char *path, *own = text_format(&importer->scratch, "%s.mtl",
                                         path_without_extension(&importer->scratch, path_name(importer->path)));
    /* A model is often renamed with its library, and still has the old name inside. */
    if (!import_find_file(importer, name, &path) && !import_find_file(importer, own, &own)) {
        importer_warn(importer, WARNING_MATERIAL_LEFT_OUT, "put the file beside the model",
                      "its materials are missing: looked for %s", path);
        return set->missing = true;
    }
    void *library = load(set, file_exists(path) ? path : own);
    buffer_append(libraries, &library, sizeof library);
    return library;
}

/* A list that ends in NULL. A line is one name if there is such a file. */
static struct mtl_library **libraries_in(struct mtl_set *set, struct word names)
{
    struct arena *scratch = &set->importer->scratch;
    struct buffer libraries = {0};
    const char *line = arena_strndup(scratch, names.text, names.length);
    bool ok = true;
    if (file_exists(path_beside(scratch, set->importer->path, line))) {
        ok = add_library(set, line, &libraries);
    } else {
        for (struct scanner scanner = {line, line};
             ok && scanner_in_line(&scanner) && (scanner.at == line || *scanner.at != '#');) {
            struct word name = next_name(&scanner);
            ok = add_library(set, arena_strndup(scratch, name.text, name.length), &libraries);
        }
    }
    buffer_append(&libraries, &(void *){NULL}, sizeof(void *));
    void *list = arena_adopt(scratch, buffer_take(&libraries));
    return ok ? list : NULL;
}

bool mtl_name_libraries(struct mtl_set *set, struct word names)
{
    void **slot = map_slot(&set->by_line, names.text, names.length);
    *slot = *slot ? *slot : libraries_in(set, names);
    set->lines_met++;
    for (struct mtl_library **library = *slot; library && *library; library++)
        (*library)->named_at = set->lines_met;
    return *slot;
}

struct mtl_definition *mtl_find(struct mtl_set *set, struct word name)
{
    struct importer *importer = set->importer;
    name = word_unquoted(name);
    struct mtl_definition *best = *slot_for(set, name);
    /* Of libraries on one line, the first counts. */
    for (struct mtl_definition *other = best ? best->namesake : NULL; other; other = other->namesake)
        best = other->library->named_at >= best->library->named_at ? other : best;
    if (best)
        return best;
    /* Exporters write these names to mean none. Told to save no materials, they still write the names. */
    if (!set->missing && name.length && !word_in(name, "(null) null none default defaultmaterial _default_ off"))
        importer_warn(importer, set->lines_met ? WARNING_MATERIAL_LEFT_OUT : WARNING_DATA_IGNORED,
                      "define it with `newmtl`, in a file that `mtllib` names",
                      "material `%.*s` is not defined, and is drawn grey", WORD_SHOWN(name));
    return define(set, name, NULL);
}

void mtl_finish(struct mtl_set *set)
{
    free(set->definitions);
    derived_maps_finish(&set->derived);
    map_finish(&set->by_name, NULL);
    map_finish(&set->by_path, NULL);
    map_finish(&set->by_line, NULL);
}
