/* The input is also the model's library of materials, so one text can hold the statements of both. */
#include "fuzz.h"
#include "import/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct buffer model = {0};
    buffer_printf(&model, "mtllib %s\n", fuzz_file(&arena, data, size));
    buffer_append(&model, data, size);
    fuzz_model(obj_import, (const uint8_t *)model.data, model.size);
    buffer_finish(&model);
    arena_finish(&arena);
    return 0;
}
