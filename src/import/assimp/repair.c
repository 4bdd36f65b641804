/* Files as people have them that Assimp would misread without a word. */
#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"
#include "import/assimp/reader.h"

/* In a DXF's polyface mesh, a negative index hides an edge. Before 5.3, Assimp takes it for another vertex. */
static void drop_index_signs(char *text)
{
    enum { FIRST_INDEX = 71, LAST_INDEX = 74 };
    for (char *line = text, *value; line && *line && (value = strchr(line + 1, '\n')); line = strchr(value, '\n')) {
        long code = strtol(line, NULL, 10);
        value += 1 + strspn(value + 1, " ");
        if (code >= FIRST_INDEX && code <= LAST_INDEX && *value == '-')
            *value = ' ';
    }
}

/* Assimp allows an OFF's comments only in its header, and 6.0 never gets past one there. */
static void drop_comments(struct buffer *file)
{
    size_t size = 0;
    for (const char *at = file->data; *at;) {
        at += strspn(at, " \t\r\n");
        size_t length = strcspn(at, "#\r\n");
        const char *next = at + strcspn(at, "\n");
        next += *next != '\0';
        memmove(file->data + size, at, length);
        size += length;
        if (length)
            file->data[size++] = '\n';
        at = next;
    }
    buffer_truncate(file, size);
}

/* Assimp makes room for as many vertices and faces as an OFF's header claims. Each takes at least a byte. */
static bool check_off_counts(struct importer *importer)
{
    char *at = importer->file.data, *word = strstr(at, "OFF");
    at = word && word < at + strcspn(at, " \t\n") ? word + strlen("OFF") : at;
    for (int i = 0; i < 2; i++) {
        unsigned long long count = strtoull(at, &at, 10);
        if (count > importer->file.size)
            return importer_damaged(importer, 0, "it is cut short, with no room for %llu %s", count,
                                    i ? "faces" : "vertices");
    }
    return true;
}

/* Assimp takes the rotation of an AMF's instance for its position. The tags get names that it passes over. */
static void hide_rotations(struct assimp_reader *reader, char *text)
{
    for (char *tag = text; (tag = strchr(tag, '<'));) {
        bool closes = *++tag == '/';
        char *name = tag + closes;
        if (name[0] != 'r' || name[1] < 'x' || name[1] > 'z' || name[2] != '>')
            continue;
        *name = '_';
        if (!closes && strtod(name + 3, NULL) != 0)
            losses_warn(reader, WARNING_PART_LEFT_OUT, "instances' rotations");
    }
}

bool repair_file(struct assimp_reader *reader)
{
    struct buffer *file = &reader->importer->file;
    const char *path = reader->importer->path;
    if (memchr(file->data, '\0', file->size) && !textfile_is_utf16(file))
        return true;
    if (!importer_decode_text(reader->importer))
        return false;
    if (!file->size || file->data[file->size - 1] != '\n') /* some readers lose a last line that has no ending */
        buffer_puts(file, "\n");
    if (path_has_extension(path, ".dxf"))
        drop_index_signs(file->data);
    if (path_has_extension(path, ".off")) {
        drop_comments(file);
        if (!check_off_counts(reader->importer))
            return false;
    }
    if (path_has_extension(path, ".amf"))
        hide_rotations(reader, file->data);
    reader->has_holes = path_has_extension(path, ".dae") && holes_mark(file);
    return !path_has_extension(path, ".x3d") || x3d_repair(reader->importer);
}
