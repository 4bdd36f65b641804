/* Prints the median seconds and the bytes of each PNG compression for one image: fast, then libpng's defaults. */
#include <stdio.h>
#include <stdlib.h>

#include "base/system/machine.h"
#include "image/decode.h"
#include "image/encode.h"

enum { ROUNDS = 11 };

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    struct buffer png = {0};
    struct image image = {0};
    struct error err;
    if (argc != 2 || !file_read(argv[1], IMAGE_MAX_FILE_SIZE, &png, &err) ||
        !image_decode_still(argv[1], &png, &image, &err))
        return 2;
    for (enum compression compression = COMPRESSION_FAST; compression <= COMPRESSION_SMALL; compression++) {
        double seconds[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            buffer_truncate(&png, 0);
            double start = machine_seconds();
            image_encode(&image, &(struct encode_options){compression}, &png, &err);
            seconds[round] = machine_seconds() - start;
        }
        qsort(seconds, ROUNDS, sizeof *seconds, ascending);
        printf("%f %zu\n", seconds[ROUNDS / 2], png.size);
    }
    buffer_finish(&png);
    image_finish(&image);
    return 0;
}
