/* Assimp's readers leave things out and still succeed. This finds what they lose, in the file's
 * text and in Assimp's log, so that it can be named. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"
#include "import/assimp/reader.h"

#define BLANKS " \t\r"

void losses_warn(struct assimp_reader *reader, enum warning kind, const char *what)
{
    importer_warn(reader->importer, kind, "convert it to glTF", "the model is drawn without its %s", what);
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

/* Whether the text begins with a word that is in a list such as "a b c". */
static bool begins_with_one_of(const char *text, const char *ends, const char *list)
{
    size_t length = strcspn(text, ends);
    for (const char *word = list; *word; word += strspn(word, " ")) {
        size_t size = strcspn(word, " ");
        if (size == length && strncmp(word, text, length) == 0)
            return true;
        word += size;
    }
    return false;
}

static void warn_until(struct assimp_reader *reader, int major, int minor, const char *what)
{
    if (assimp_version() < ASSIMP_VERSION(major, minor, 0))
        importer_warn(reader->importer, WARNING_APPROXIMATED, "convert it to glTF", "Assimp before %d.%d %s", major,
                      minor, what);
}

static void warn_of_kind(struct assimp_reader *reader, const char *name, const char *ends, const char *noun)
{
    char what[64];
    snprintf(what, sizeof what, "%.*s %s", (int)fmin((double)strcspn(name, ends), 40), name, noun);
    losses_warn(reader, WARNING_PART_LEFT_OUT, what);
}

/* A DXF is pairs of lines: a code and its value. */
enum { KIND = 0, NAME = 2, LAYER = 8, COLOUR = 62, TRUE_COLOUR = 420 };
enum { WHITE = 7, BY_LAYER = 256 };

static const char *dxf_value(const char *line)
{
    return next_line(line) + strspn(next_line(line), BLANKS);
}

/* An entity with no colour has its layer's, which Assimp does not read. A negative colour turns the layer off. */
static void check_dxf_layers(struct assimp_reader *reader, const char *text)
{
    struct map colours = {0};
    const char *kind = "", *layer = "";
    long colour = BY_LAYER;
    for (const char *line = text; *line; line = next_line(next_line(line))) {
        long code = strtol(line, NULL, 10);
        bool table = begins_with_one_of(kind, "\r\n", "LAYER");
        layer = code == (table ? NAME : LAYER) ? dxf_value(line) : layer;
        colour = code == COLOUR ? strtol(dxf_value(line), NULL, 10) : colour;
        if (code == COLOUR && table && colour != WHITE)
            *map_slot(&colours, layer, strcspn(layer, "\r\n")) = (void *)dxf_value(line);
        if (code != KIND)
            continue;
        const char *given = map_get(&colours, layer, strcspn(layer, "\r\n"));
        if (given && begins_with_one_of(kind, BLANKS "\n", "3DFACE LINE 3DLINE POLYLINE INSERT")) {
            if (*given == '-')
                importer_warn(reader->importer, WARNING_APPROXIMATED, "delete them before exporting",
                              "layers that are off are drawn");
            else if (colour == BY_LAYER)
                losses_warn(reader, WARNING_APPROXIMATED, "layers' colours");
        }
        kind = dxf_value(line);
        layer = "";
        colour = BY_LAYER;
    }
    map_finish(&colours, NULL);
}

static bool check_dxf(struct assimp_reader *reader, const char *text)
{
    check_dxf_layers(reader, text);
    const char *ends = BLANKS "\n", *kind = "";
    bool drawing = false, blocks = false;
    for (const char *line = text; *line; line = next_line(next_line(line))) {
        long code = strtol(line, NULL, 10);
        const char *value = dxf_value(line);
        kind = code == KIND ? value : kind;
        if (code == KIND && begins_with_one_of(value, ends, "EOF"))
            return true;
        if (code == NAME && begins_with_one_of(kind, ends, "SECTION")) {
            blocks = begins_with_one_of(value, ends, "BLOCKS");
            drawing = blocks || begins_with_one_of(value, ends, "ENTITIES");
        }
        if (!drawing)
            continue;
        long colour = code == COLOUR ? strtol(value, NULL, 10) : 0;
        if (code == KIND && blocks && begins_with_one_of(value, ends, "INSERT"))
            losses_warn(reader, WARNING_PART_LEFT_OUT, "blocks within blocks");
        else if (code == KIND &&
                 !begins_with_one_of(
                     value, ends,
                     "3DFACE LINE 3DLINE POLYLINE VERTEX SEQEND INSERT BLOCK ENDBLK SECTION ENDSEC VIEWPORT"))
            warn_of_kind(reader, value, ends, "entities");
        else if (code == TRUE_COLOUR)
            losses_warn(reader, WARNING_APPROXIMATED, "true colours");
        else if (colour > WHITE && colour < BY_LAYER)
            warn_until(reader, 5, 4, "misreads colour numbers past 7");
    }
    /* Assimp refuses a binary one by name. */
    return text_starts_with(text, "AutoCAD Binary") || importer_damaged(reader->importer, 0, "it ends before its EOF");
}

static bool check_x3d(struct assimp_reader *reader, const char *text)
{
    static const char unread[] =
        "Text ProtoInstance Billboard LOD Anchor Collision Inline PixelTexture MovieTexture MultiTexture "
        "PhysicalMaterial UnlitMaterial TwoSidedMaterial QuadSet IndexedQuadSet CADAssembly "
        "CADPart CADFace HAnimHumanoid NurbsCurve NurbsPatchSurface NurbsTrimmedSurface GeoElevationGrid";
    const char *ends = BLANKS "\n/>";
    for (const char *tag = text; (tag = strchr(tag, '<'));) {
        if (begins_with_one_of(++tag, ends, unread))
            warn_of_kind(reader, tag, ends, "nodes");
        else if (begins_with_one_of(tag, ends, "ROUTE"))
            losses_warn(reader, WARNING_APPROXIMATED, "ROUTE nodes");
        else if (begins_with_one_of(tag, ends, "IndexedLineSet LineSet"))
            warn_until(reader, 5, 4, "fills line sets in, as if they were faces");
    }
    bool coloured = strstr(text, "<Color");
    if (coloured && (strstr(text, "colorPerVertex='false'") || strstr(text, "colorPerVertex=\"false\"")))
        losses_warn(reader, WARNING_APPROXIMATED, "sharp edges between face colours");
    return strstr(text, "</X3D") || importer_damaged(reader->importer, 0, "it ends before its </X3D>");
}

static bool check_fbx(struct assimp_reader *reader, const char *text)
{
    reader->by_blender = memmem(text, reader->importer->file.size, "Blender (stable", strlen("Blender (stable"));
    if (memmem(text, reader->importer->file.size, "KnotVector", strlen("KnotVector")))
        losses_warn(reader, WARNING_PART_LEFT_OUT, "NURBS");
    return true;
}

static bool check_ifc(struct assimp_reader *reader, const char *text)
{
    return strstr(text, "END-ISO-10303-21") ||
           importer_damaged(reader->importer, 0, "it ends before its END-ISO-10303-21");
}

/* After repair_file, the last line is a face's. It has a colour if numbers follow its corners. */
static bool check_off(struct assimp_reader *reader, const char *text)
{
    const char *last = "";
    for (const char *line = text; *line; line = next_line(line))
        last = line;
    size_t words = 0, corners = strtoul(last, NULL, 10);
    for (const char *at = last; !strchr("\n", *(at += strspn(at, BLANKS))); at += strcspn(at, BLANKS "\n"))
        words++;
    if (words > corners + 3)
        losses_warn(reader, WARNING_APPROXIMATED, "face colours");
    return true;
}

static bool check_amf(struct assimp_reader *reader, const char *text)
{
    if (text_starts_with(text, "PK"))
        return importer_refuse(reader->importer, "unzip it, and give the .amf file that is inside",
                               "glshot does not read a zipped AMF");
    if (strstr(text, "<edge>") || strstr(text, "<normal>"))
        losses_warn(reader, WARNING_APPROXIMATED, "curved triangles");
    if (strstr(text, "<composite"))
        losses_warn(reader, WARNING_APPROXIMATED, "composite materials");
    return true;
}

bool losses_check_text(struct assimp_reader *reader, const char *text)
{
    static const struct {
        const char *extension;
        bool (*check)(struct assimp_reader *reader, const char *text);
    } checks[] = {{".dxf", check_dxf}, {".x3d", check_x3d}, {".off", check_off},
                  {".amf", check_amf}, {".ifc", check_ifc}, {".fbx", check_fbx}};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (path_has_extension(reader->importer->path, checks[i].extension))
            return checks[i].check(reader, text);
    return true;
}

void losses_take_log(struct assimp_reader *reader, const char *message)
{
    struct importer *importer = reader->importer;
    const char *start = strstr(message, ": "), *type = strstr(message, "type is ");
    bool error = text_starts_with(message, "Error");
    if (error && start && !reader->complaint && path_has_extension(importer->path, ".off"))
        reader->complaint = strstr(start, "zero indices")
                                ? "a face has no corners, or more than the 9 that Assimp reads"
                                : arena_strndup(&importer->scratch, start + 2, strcspn(start + 2, "\n"));

    /* Curves are a wall's axis and the like, which no viewer draws. */
    if (strstr(message, "IFC: skipping unknown") && type && !strcasestr(type, "curve") && !strstr(type, "Polyline"))
        warn_of_kind(reader, type + strlen("type is "), " \n", "entities");
}
