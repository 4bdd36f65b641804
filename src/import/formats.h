/* The reader of each format. It fills the importer's model from its file, or else its error. */
#pragma once

#include "import/importer.h"

typedef bool format_reader(struct importer *importer);

format_reader gltf_import, obj_import, stl_import, ply_import, threemf_import, fbx_import, assimp_import;
format_reader collada_import, off_import, dxf_import, cad_import;

/* gltf_import passes glTF 1 on to Assimp. This takes another reader for it. */
bool gltf_import_or(struct importer *importer, format_reader *read_version_1);
