/* Assimp, opened at run time since loading it costs more than most commands take. It reads files through the model's
 * assets, so that they count as inputs. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/library.h"
#include "import/assimp/reader.h"

// clang-format off
#define ASSIMP_FUNCTIONS(X) \
    X(aiApplyPostProcessing) X(aiAttachLogStream) X(aiDetachAllLogStreams) X(aiGetErrorString) \
    X(aiGetMaterialFloatArray) X(aiGetMaterialString) X(aiGetVersionMajor) X(aiGetVersionMinor) X(aiGetVersionPatch) \
    X(aiImportFileEx) X(aiReleaseImport)
// clang-format on

LIBRARY_DEFINE(assimp, ASSIMP_FUNCTIONS);

int assimp_version(void)
{
    return (int)ASSIMP_VERSION(assimp.aiGetVersionMajor(), assimp.aiGetVersionMinor(), assimp.aiGetVersionPatch());
}

/* In these, the structs that are read differ only in the size of a rotation key. */
static bool layout_is_known(int version)
{
    return version >= ASSIMP_VERSION(5, 2, 0) && version < ASSIMP_VERSION(6, 1, 0);
}

const struct aiQuatKey *assimp_rotation_key(const struct aiNodeAnim *channel, size_t index)
{
    int version = assimp_version();
    size_t size = !layout_is_known(version) ? sizeof(struct aiQuatKey) : version < ASSIMP_VERSION(5, 4, 3) ? 24 : 32;
    return (const struct aiQuatKey *)((const char *)channel->mRotationKeys + index * size);
}

/* Assimp changes its structs without changing its soname. */
static bool check_version(struct error *err)
{
    char *rest;
    long major = strtol(VERSION_assimp, &rest, 10), minor = strtol(rest + (*rest == '.'), NULL, 10);
    int built = (int)ASSIMP_VERSION(major, minor, 0), found = assimp_version();
    if (built / 100 == found / 100 || (layout_is_known(built) && layout_is_known(found)))
        return true;
    error_machine(err, "this glshot was built for Assimp %ld.%ld, and cannot use the %u.%u that is installed", major,
                  minor, assimp.aiGetVersionMajor(), assimp.aiGetVersionMinor());
    return error_hint(err, "build glshot again on this machine, or install Assimp %ld.%ld", major, minor);
}

static bool load(struct error *err)
{
    return library_open(
               &(struct library){SONAME_assimp, "models of this format", "libassimp-dev", assimp_names, &assimp},
               err) &&
           check_version(err);
}

struct stream {
    struct aiFile file;
    struct buffer source; /* borrowed */
    size_t at;
};

struct disk {
    struct aiFileIO io;
    struct assimp_reader *reader;
};

static size_t on_read(struct aiFile *file, char *out, size_t size, size_t count)
{
    struct stream *stream = (struct stream *)file;
    size_t available = size ? (stream->source.size - stream->at) / size : 0;
    count = count < available ? count : available;
    if (count)
        memcpy(out, stream->source.data + stream->at, count * size);
    stream->at += count * size;
    return count;
}

static size_t on_tell(struct aiFile *file)
{
    return ((struct stream *)file)->at;
}

static size_t on_size(struct aiFile *file)
{
    return ((struct stream *)file)->source.size;
}

static enum aiReturn on_seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    struct stream *stream = (struct stream *)file;
    size_t to = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? stream->at : stream->source.size);
    if (to > stream->source.size)
        return aiReturn_FAILURE;
    stream->at = to;
    return aiReturn_SUCCESS;
}

static const struct buffer *find(struct assimp_reader *reader, const char *name)
{
    struct importer *importer = reader->importer;
    if (text_equal(path_name(importer->path), name + (text_starts_with(name, "./") ? 2 : 0)))
        return &importer->file;
    const char *path;
    struct error err;
    if (!import_find_file(importer, name, &path)) {
        reader->missing = path;
        return NULL;
    }
    const struct buffer *file = inputs_read(&importer->assets->inputs, path, IMPORT_MAX_FILE_SIZE, NOWHERE, &err);
    if (!file)
        importer_warn(importer, WARNING_PART_LEFT_OUT, *err.hint ? err.hint : NULL, "a file is left out: %s: %s", path,
                      err.message);
    return file;
}

static struct aiFile *on_open(struct aiFileIO *io, const char *name, const char *mode)
{
    struct disk *disk = (struct disk *)io;
    const struct buffer *source = *mode == 'r' ? find(disk->reader, name) : NULL;
    if (!source)
        return NULL;
    struct stream stream = {
        {.ReadProc = on_read, .TellProc = on_tell, .FileSizeProc = on_size, .SeekProc = on_seek}, *source, 0};
    return arena_copy(&disk->reader->importer->scratch, &stream, 1, sizeof stream);
}

static void on_close(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    (void)file;
}

/* JoinIdenticalVertices is never among these: it tears skins. Nor is Triangulate, which differs between versions. */
static unsigned steps_needed(const struct aiScene *source)
{
    unsigned steps = 0;
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        unsigned types = source->mMeshes[i]->mPrimitiveTypes;
        steps |=
            types & (aiPrimitiveType_POINT | aiPrimitiveType_LINE) && types & (types - 1) ? aiProcess_SortByPType : 0;
    }
    return steps;
}

static void on_log(const char *message, char *reader)
{
    losses_take_log((struct assimp_reader *)reader, message);
}

bool assimp_read(struct assimp_reader *reader)
{
    if (!load(reader->importer->err) || !losses_check_file(reader))
        return false;
    struct disk disk = {{.OpenProc = on_open, .CloseProc = on_close}, reader};
    assimp.aiAttachLogStream(&(struct aiLogStream){on_log, (char *)reader});
    reader->source = assimp.aiImportFileEx(path_name(reader->importer->path), 0, &disk.io);
    assimp.aiDetachAllLogStreams();
    if (reader->source && steps_needed(reader->source))
        reader->source = assimp.aiApplyPostProcessing(reader->source, steps_needed(reader->source));
    if (!reader->source && strstr(assimp.aiGetErrorString(), "bad_alloc"))
        return importer_out_of_memory(reader->importer);
    if (!reader->source && reader->missing)
        return importer_refuse(reader->importer, "put the file there, or beside the model",
                               "a file that the model names is missing: looked for %s", reader->missing);
    if (!reader->source || !reader->source->mRootNode)
        return importer_refuse(reader->importer, "check that the file is whole, or export it again",
                               "cannot import the model: %s", assimp.aiGetErrorString());
    return true;
}

void assimp_release(struct assimp_reader *reader)
{
    if (reader->source)
        assimp.aiReleaseImport(reader->source);
}

bool assimp_floats(const struct aiMaterial *material, const char *key, unsigned type, float *out, unsigned most)
{
    return assimp.aiGetMaterialFloatArray(material, key, type, 0, out, &most) == aiReturn_SUCCESS;
}

const char *assimp_text(struct assimp_reader *reader, const struct aiMaterial *material, const char *key, unsigned type)
{
    struct aiString text;
    bool found = assimp.aiGetMaterialString(material, key, type, 0, &text) == aiReturn_SUCCESS;
    return found ? arena_strdup(reader->importer->arena, text.data) : "";
}

mat4s assimp_matrix(const struct aiMatrix4x4 *matrix)
{
    mat4s rows;
    memcpy(rows.raw, matrix, sizeof rows.raw);
    return glms_mat4_transpose(rows);
}
