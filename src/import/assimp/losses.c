/* Assimp's readers leave things out and still succeed. This finds what they lose, in the file and in Assimp's log, so
 * that the picture is incomplete. */
#include <stdlib.h>
#include <string.h>

#include "import/assimp/reader.h"
#include "import/scanner.h"

void losses_warn(struct assimp_reader *reader, const char *what)
{
    importer_warn(reader->importer, WARNING_PART_LEFT_OUT, "convert it to glTF", "the model is drawn without its %s",
                  what);
}

static bool has_ending(struct assimp_reader *reader, const char *ending)
{
    return strstr(reader->importer->file.data, ending) ||
           importer_damaged(reader->importer, 0, "it ends before its %s", ending);
}

static bool check_x3d(struct assimp_reader *reader)
{
    return has_ending(reader, "</X3D") && x3d_repair(reader);
}

/* Assimp cuts openings in extruded solids alone, and mostly leaves their sides out. */
static bool check_ifc(struct assimp_reader *reader)
{
    if (strcasestr(reader->importer->file.data, "IFCRELVOIDSELEMENT"))
        losses_warn(reader, "openings' true shapes");
    return has_ending(reader, "END-ISO-10303-21");
}

/* Assimp takes the rotation of an instance for its position, and reads past the end of a texture. So these elements
 * get names that it passes over. */
static bool check_amf(struct assimp_reader *reader)
{
    static const struct {
        const char *names, *what;
        double harmless; /* the value that changes nothing */
    } lost[] = {{"rx ry rz", "instances' rotations", 0},
                {"scale scalex scaley scalez mirrorx mirrory mirrorz", "instances' scales", 1},
                {"texmap map texture", "textures", NAN},
                {"edge normal", "curved triangles", NAN},
                {"composite", "composite materials", NAN}};
    for (char *tag = reader->importer->file.data; (tag = strchr(tag, '<'));) {
        bool closes = *++tag == '/';
        char *name = tag + closes;
        struct word word = {name, strcspn(name, " \t\r\n/><")};
        for (size_t i = 0; word.length && i < COUNT_OF(lost); i++) {
            if (!word_in(word, lost[i].names))
                continue;
            *name = '_';
            if (!closes && strtod(name + word.length + (name[word.length] != '\0'), NULL) != lost[i].harmless)
                losses_warn(reader, lost[i].what);
        }
    }
    return true;
}

/* Where Assimp has no reader for an extension, or several, it goes by what the file holds. */
static bool check_disguise(struct assimp_reader *reader)
{
    enum { HEAD = 1024 };
    static const struct {
        const char *mark, *extension;
    } others[] = {{"Kaydara FBX Binary", ".fbx"}, {"FBXHeaderExtension", ".fbx"}, {"<COLLADA", ".dae"}};
    struct importer *importer = reader->importer;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (memmem(importer->file.data, importer->file.size < HEAD ? importer->file.size : HEAD, others[i].mark,
                   strlen(others[i].mark)))
            return importer_refuse(importer,
                                   text_format(&importer->scratch, "rename it to end in %s", others[i].extension),
                                   "the file holds another format than its name says");
    return true;
}

bool losses_check_file(struct assimp_reader *reader)
{
    struct importer *importer = reader->importer;
    if (assimp_reads(reader, ".amf") && text_starts_with(importer->file.data, "PK"))
        return importer_refuse(importer, "unzip it, and give the .amf file that is inside",
                               "glshot does not read a zipped AMF");
    if (!check_disguise(reader))
        return false;
    if (assimp_reads(reader, ".3ds .ms3d"))
        return true;
    if (!assimp_reads(reader, ".x3d .amf .ifc")) {
        gltf1_check(reader);
        return true;
    }
    if (!importer_decode_text(importer))
        return false;
    buffer_puts(&importer->file, "\n"); /* some readers lose a last line that has no ending */
    return (assimp_reads(reader, ".x3d") ? check_x3d : assimp_reads(reader, ".amf") ? check_amf : check_ifc)(reader);
}

static void warn_of_kind(struct assimp_reader *reader, struct word name, const char *noun)
{
    losses_warn(reader, text_format(&reader->importer->scratch, "%.*s %s", WORD_SHOWN(name), noun));
}

/* As in other formats, cameras, lights and backdrops are glshot's own. The rest of these draw nothing. */
static bool x3d_node_matters(struct word name)
{
    return !memmem(name.text, name.length, "Sensor", strlen("Sensor")) &&
           !word_in(name, "viewpoint orthoviewpoint viewpointgroup navigationinfo background texturebackground fog "
                          "localfog worldinfo route protodeclare externprotodeclare import export sound audioclip "
                          "lineproperties textureproperties booleanfilter booleantoggle booleantrigger timetrigger");
}

void losses_take_log(struct assimp_reader *reader, const char *message)
{
    /* Each is part of a warning or an error of Assimp's. */
    static const struct {
        const char *sign, *what;
    } signs[] = {{"skipping mapped entity", "mapped entities"},
                 {"half space", "clipping"},
                 {"halfspace", "clipping"},
                 {"clipping operand", "clipping"},
                 {"boolean operator", "unions and intersections"},
                 {"curve", "curves"},
                 {"opening", "openings' true shapes"},
                 {"index overflow", "faces' true indices"},
                 {"Unknown material", "materials"},
                 {"vertices were dropped", "last vertices"}};
    const char *node = strstr(message, "Skipping node \""), *type = strstr(message, "type is ");
    bool fault = text_starts_with(message, "Error") || text_starts_with(message, "Warn");
    if (node && assimp_reads(reader, ".x3d")) {
        node += strlen("Skipping node \"");
        struct word name = {node, strcspn(node, "\"")};
        if (x3d_node_matters(name))
            warn_of_kind(reader, name, "nodes");
    } else if (type && strstr(message, "IFC: skipping unknown")) {
        /* An item that is a curve is a wall's axis or the like, which no viewer draws. */
        struct word name = {type + strlen("type is "), strcspn(type + strlen("type is "), " \n")};
        if (!strstr(message, "RepresentationItem") || !(strcasestr(type, "curve") || strstr(type, "Polyline")))
            warn_of_kind(reader, name, "entities");
    } else if (fault && !strstr(message, "not parallel")) {
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (strstr(message, signs[i].sign))
                losses_warn(reader, signs[i].what);
    }
}
