/* What becomes of each extension that a file declares. */
#include <fnmatch.h>

#include "import/gltf/reader.h"

/* Patterns of names. */
static const char *const known[] = {
    /* Drawn as they ask. Where only a part can be, the code that reads them warns. */
    GLTF_DRACO, "KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing", "KHR_node_visibility", "KHR_animation_pointer", "KHR_lights_punctual",
    "KHR_texture_transform", "KHR_texture_basisu", "EXT_texture_webp", "MSFT_texture_dds", "KHR_materials_anisotropy",
    "KHR_materials_clearcoat", "KHR_materials_diffuse_transmission", "KHR_materials_dispersion",
    "KHR_materials_emissive_strength", "KHR_materials_ior", "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen", "KHR_materials_specular",
    "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_variants", "KHR_materials_volume",
    /* Another encoding of a texture, whose fallback is drawn. */
    "EXT_texture_avif",
    /* These ask nothing of the model's look. The core's nodes are the finest level of MSFT_lod. */
    "KHR_xmp*", "VRM", "VRMC_vrm", "VRMC_springBone*", "MSFT_lod", "MSFT_packing_*", "EXT_mesh_features",
    "EXT_instance_features", "EXT_structural_metadata", "EXT_mesh_manifold", "KHR_node_hoverability",
    "KHR_node_selectability", "KHR_physics_rigid_bodies", "KHR_implicit_shapes", "KHR_collision_shapes", "KHR_audio*",
    "MSFT_audio_emitter", "OMI_*", "AGI_stk_metadata", "FB_ngon_encoding"};

static bool is_known(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (fnmatch(known[i], name, 0) == 0)
            return true;
    return false;
}

/* VRM 0 keeps its shaders among its other data. */
static void check_vrm_shaders(struct gltf_reader *reader)
{
    const json_t *list = json_object_get(gltf_extension(reader->document, "VRM").json, "materialProperties");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (text_equal(json_text_at(json_array_get(list, i), "shader"), "VRM/MToon"))
            gltf_warn(reader, WARNING_APPROXIMATED, NULL, "the model uses VRM/MToon, and is drawn without it");
}

bool gltf_check_extensions(struct gltf_reader *reader)
{
    static const char *const lists[] = {"extensionsRequired", "extensionsUsed"};
    for (size_t l = 0; l < COUNT_OF(lists); l++) {
        for (size_t i = 0; i < gltf_count(reader, reader->document, lists[l]); i++) {
            const char *name = json_string_value(gltf_element(reader->document, lists[l], i).json);
            if (!name || is_known(name))
                continue;
            if (l == 0 && !text_starts_with(name, "KHR_materials_"))
                return gltf_refuse(reader, "export it without that extension",
                                   "the model requires %s, which glshot does not support", name);
            gltf_warn(reader, WARNING_APPROXIMATED, NULL, "the model uses %s, and is drawn without it", name);
        }
    }
    check_vrm_shaders(reader);
    return !reader->failed;
}

bool gltf_refuse_until_converted(struct gltf_reader *reader, const char *message, const char *before, const char *after)
{
    struct buffer hint = {0};
    buffer_printf(&hint, "convert it: npx %s ", before);
    text_append_shell_word(&hint, reader->importer->path);
    buffer_printf(&hint, " %s", after);
    gltf_fill_refusal(reader, hint.data, message);
    buffer_finish(&hint);
    return false;
}
