/* What the machine allows this process. */
#pragma once

#include "base/digest.h"

/* Cores that the process may use: its affinity mask, cut down to any container's CPU quota. At least 1. */
int machine_cores(void);

/* The tightest CPU quota on a cgroup and its ancestors, in whole cores rounded up, or 0 if there is none.
 * `root` is where cgroups are mounted, and `membership` is the text of /proc/self/cgroup. */
int machine_cpu_quota(const char *root, const char *membership);

/* Whether a folder such as /dev has a GPU's device file. That does not mean that there is a GL driver for it. */
bool machine_has_gpu_file(const char *devices);

/* Adds the bits of some of libm's results. Cameras and meshes are made with them, and they differ between its releases
 * and between CPUs. */
struct digest machine_add_arithmetic(struct digest digest);

/* A steady clock in seconds, for time-outs and progress. It must never reach a picture. */
double machine_seconds(void);
