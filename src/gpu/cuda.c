#include "gpu/cuda.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* As CUDA does, it takes any start of the UUID. */
static bool has_uuid(const struct cuda_device *device, const char *entry)
{
    size_t digits = 0;
    for (; *entry && !strchr(", ", *entry); entry++) {
        if (*entry == '-')
            continue;
        if (digits == 2 * sizeof device->uuid ||
            tolower((unsigned char)*entry) != "0123456789abcdef"[device->uuid[digits / 2] >> (digits % 2 ? 0 : 4) & 15])
            return false;
        digits++;
    }
    return digits > 0;
}

/* NULL if the entry names none, or several. */
static struct cuda_device *find(struct cuda_device *devices, size_t count, const char *entry)
{
    struct cuda_device *found = NULL;
    for (size_t i = 0; i < count; i++) {
        if (isdigit((unsigned char)*entry) ? strtol(entry, NULL, 10) != devices[i].ordinal
                                           : !text_starts_with(entry, "GPU-") || !has_uuid(&devices[i], entry + 4))
            continue;
        if (found)
            return NULL;
        found = &devices[i];
    }
    return found;
}

/* NVIDIA's EGL asks CUDA, which has read the variable too: a hidden device then has no ordinal, and the others count
 * from 0 in the list's order. Only if more have one than the list names are they the machine's own numbers. */
void cuda_rank_devices(struct cuda_device *devices, size_t count, const char *visible)
{
    size_t numbered = 0;
    for (size_t i = 0; i < count; i++) {
        numbered += devices[i].ordinal >= 0;
        devices[i].rank = -1;
    }
    int listed = 0, found = 0;
    /* The list ends at the first entry that names nothing, such as -1. */
    for (const char *entry = visible + strspn(visible, " ");
         isdigit((unsigned char)*entry) || text_starts_with(entry, "GPU-") || text_starts_with(entry, "MIG-");
         listed++) {
        struct cuda_device *device = found == listed ? find(devices, count, entry) : NULL;
        if (device && device->rank < 0)
            device->rank = found++;
        entry += strcspn(entry, ",");
        entry += *entry == ',';
        entry += strspn(entry, " ");
    }
    bool renumbered = numbered && numbered <= (size_t)listed && (numbered < count || found == listed);
    for (size_t i = 0; renumbered && i < count; i++)
        devices[i].rank = devices[i].ordinal;
}
