/* Which of NVIDIA's GPUs CUDA_VISIBLE_DEVICES leaves to this process. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct cuda_device {
    int ordinal; /* EGL_CUDA_DEVICE_NV; -1 if the driver gives none */
    uint8_t uuid[16];
    int rank; /* set below: its place among the visible ones, or -1 if it is hidden */
};

/* `visible` is the variable's value. */
void cuda_rank_devices(struct cuda_device *devices, size_t count, const char *visible);
