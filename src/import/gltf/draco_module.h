/* A C interface to Draco's decoder. It is a shared object of its own, which glshot embeds and opens when first needed,
 * so that other runs load neither Draco nor the C++ library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct draco_geometry;

struct draco_attribute {
    const uint8_t *data;        /* a row for each vertex; it lasts until the next call */
    size_t count, size, stride; /* of rows, and of the numbers and bytes in one */
    int component;              /* glTF's componentType */
};

/* NULL if the bytes cannot be decoded. */
struct draco_geometry *draco_module_decode(const void *data, size_t size, size_t *triangles);

/* Writes three for each triangle. */
void draco_module_indices(const struct draco_geometry *geometry, uint32_t *out);

/* False if there is none with that id, or it is of a type that glTF lacks. */
bool draco_module_attribute(struct draco_geometry *geometry, uint32_t id, struct draco_attribute *out);
void draco_module_destroy(struct draco_geometry *geometry);

#ifdef __cplusplus
}
#endif
