/* An input that begins as a zip archive is read as it is. Any other is the XML of several parts, divided by form feeds,
 * and is put in an archive with the right checksums, so that changes to it reach the XML's reader. */
#include <isa-l/crc.h>
#include <string.h>

#include "fuzz.h"
#include "import/formats.h"

struct archive {
    struct buffer files, directory;
    size_t count;
};

static void put(struct buffer *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buffer_append(out, &(uint8_t){i < sizeof value ? (uint8_t)(value >> 8 * i) : 0}, 1);
}

/* What a file's header and its entry in the directory have in common. */
static void put_facts(struct buffer *out, const char *name, const uint8_t *data, size_t size)
{
    put(out, 10, 10); /* the version, then no flags, compression or date */
    put(out, crc32_gzip_refl(0, data, size), 4);
    put(out, size, 4);
    put(out, size, 4);
    put(out, strlen(name), 4);
}

static void add_file(struct archive *archive, const char *name, const uint8_t *data, size_t size)
{
    buffer_puts(&archive->directory, "PK\1\2");
    put(&archive->directory, 10, 2);
    put_facts(&archive->directory, name, data, size);
    put(&archive->directory, 0, 10);
    put(&archive->directory, archive->files.size, 4);
    buffer_puts(&archive->directory, name);
    buffer_puts(&archive->files, "PK\3\4");
    put_facts(&archive->files, name, data, size);
    buffer_puts(&archive->files, name);
    buffer_append(&archive->files, data, size);
    archive->count++;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"3D/3dmodel.model", "3D/b.model", "Metadata/model_settings.config",
                                        "_rels/.rels"};
    /* A PNG of two pixels. */
    static const char image[] = "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x02"
                                "\x00\x00\x00\x01\x08\x06\x00\x00\x00\xf4\x22\x7f\x8a\x00\x00\x00\x0e\x49\x44\x41"
                                "\x54\x78\x9c\x63\xf8\xcf\xc0\x00\x42\x0d\x00\x0f\x7a\x03\x7e\x77\xe9\x7f\x97\x00"
                                "\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82";
    if (!size || *data == 'P')
        return fuzz_model(threemf_import, data, size);
    struct archive archive = {0};
    add_file(&archive, "t.png", (const uint8_t *)image, sizeof image - 1);
    for (size_t i = 0, at = 0; i < COUNT_OF(names) && at < size; i++) {
        const uint8_t *end = memchr(data + at, '\f', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        add_file(&archive, names[i], data + at, length);
        at += length + 1;
    }
    size_t start = archive.files.size;
    buffer_append(&archive.files, archive.directory.data, archive.directory.size);
    put(&archive.files, 0x06054b50, 8);
    put(&archive.files, archive.count, 2);
    put(&archive.files, archive.count, 2);
    put(&archive.files, archive.directory.size, 4);
    put(&archive.files, start, 6);
    fuzz_model(threemf_import, (const uint8_t *)archive.files.data, archive.files.size);
    buffer_finish(&archive.files);
    buffer_finish(&archive.directory);
    return 0;
}
