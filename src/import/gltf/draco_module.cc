#include "import/gltf/draco_module.h"

#include <draco/compression/decode.h>

struct draco_geometry {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *mesh; /* the same object, if it has faces */
    std::vector<uint8_t> rows;
};

draco_geometry *draco_module_decode(const void *data, size_t size, size_t *triangles)
try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(data), size);
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok())
        return nullptr;
    auto *geometry = new draco_geometry{std::move(decoded).value(), nullptr, {}};
    geometry->mesh = dynamic_cast<const draco::Mesh *>(geometry->points.get());
    *triangles = geometry->mesh ? geometry->mesh->num_faces() : 0;
    return geometry;
} catch (const std::exception &) {
    return nullptr;
}

void draco_module_indices(const draco_geometry *geometry, uint32_t *out)
{
    for (draco::FaceIndex face(0); face < geometry->mesh->num_faces(); ++face)
        for (draco::PointIndex corner : geometry->mesh->face(face))
            *out++ = corner.value();
}

static int component_of(draco::DataType type)
{
    static const std::pair<draco::DataType, int> components[] = {{draco::DT_INT8, 5120},   {draco::DT_UINT8, 5121},
                                                                 {draco::DT_INT16, 5122},  {draco::DT_UINT16, 5123},
                                                                 {draco::DT_UINT32, 5125}, {draco::DT_FLOAT32, 5126}};
    for (auto [given, component] : components)
        if (given == type)
            return component;
    return 0;
}

bool draco_module_attribute(draco_geometry *geometry, uint32_t id, draco_attribute *out)
try {
    const draco::PointAttribute *attribute = geometry->points->GetAttributeByUniqueId(id);
    size_t count = geometry->points->num_points();
    if (!attribute || !component_of(attribute->data_type()) || !attribute->buffer() ||
        (!attribute->is_mapping_identity() && attribute->indices_map_size() < count))
        return false;
    size_t size = attribute->num_components(), stride = size * draco::DataTypeLength(attribute->data_type());
    geometry->rows.resize(count * stride + 1);
    for (uint32_t i = 0; i < count; i++) {
        draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(i));
        if (attribute->GetBytePos(value) + stride > attribute->buffer()->data_size())
            return false;
        memcpy(&geometry->rows[i * stride], attribute->GetAddress(value), stride);
    }
    *out = {geometry->rows.data(), count, size, stride, component_of(attribute->data_type())};
    return true;
} catch (const std::exception &) {
    return false;
}

void draco_module_destroy(draco_geometry *geometry)
{
    delete geometry;
}
