#include "fuzz.h"
#include "import/formats.h"

static bool refuse(struct importer *importer)
{
    return importer_damaged(importer, 0, "it is glTF 1");
}

/* Assimp's faults are not ours to fix, and would end the run. */
static bool read_without_assimp(struct importer *importer)
{
    return gltf_import_or(importer, refuse);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_model(read_without_assimp, data, size);
}
