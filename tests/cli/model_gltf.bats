load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 -B "$ROOT/tests/cli/model_gltf.py"
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp -r "$BATS_FILE_TMPDIR"/. .
}

# Each model in alike/ whose name begins with one of the arguments draws, with no warning, as its twin in plain/ does.
look_alike() {
    local start folder model models
    for folder in alike plain; do
        models=()
        for start; do models+=("$folder/$start"*.gltf); done
        glshot render -q --strict "${models[@]}" -r 64 -a 10 --time 0.5 --background transparent -o "out/$folder/"
    done
    for model in out/plain/*.png; do
        glshot compare "$model" "${model/plain/alike}"
    done
}

@test "strips, fans and loops become lists" {
    look_alike strip fan loop line-strip
}

@test "framing ignores vertices that nothing draws" {
    look_alike stray
}

@test "accessors may be sparse or empty, and JSON may be odd" {
    look_alike sparse no-position reals extras unpadded
}

@test "a model that its node carries far away keeps its shape and its place" {
    look_alike far
    gives 0 'bounds: 3999999.6, 4999999.8, 0 to' glshot info alike/far.gltf
}

@test "the default scene's visible nodes are drawn" {
    look_alike default-scene hidden two-parents
}

@test "skins belong to nodes, and may be unbound, mirrored, stretched or have many weights" {
    look_alike skin
}

@test "every attribute morphs" {
    look_alike morph
}

@test "instances look like nodes" {
    look_alike instances
    glshot info alike/instances-300.gltf --json | jq -e '.results[0] | .meshes == 300 and .triangles == 300'
}

@test "meshopt and Draco are decoded" {
    look_alike meshopt draco
    gives 2 "version 15*no fallback*gltfpack*-i 'too new.gltf' -o converted.glb" glshot info 'too new.gltf'
}

@test "textures take the best image that can be decoded, on any UV set" {
    look_alike webp basis uv-set unused-image escaped-name
    gives 1 'a texture is left out: image 1: damaged KTX2' glshot render basis.gltf -r 8
}

@test "a vertex alpha of 0 is clear" {
    gives 1 'the picture is blank' glshot render clear.gltf -r 8 --background transparent
}

@test "a pointer to a node is played, and any other is named" {
    look_alike pointer
    gives 0 'warning*/materials/0/emissiveFactor' glshot info pointer.gltf
}

@test "an extension that is not drawn is named" {
    gives 0 'warning*VRMC_materials_mtoon' glshot info toon.gltf
    gives 2 'requires ACME_voxels' glshot info required.gltf
}

@test "info lists cameras, lights, variants and materials' extensions" {
    gives 0 'transmission map, KHR_materials_transmission*camera 1 "plan"*light "lamp": spot, 20 candela*variant "night"' \
        glshot info contents.vrm
    run -1 grep warning <(glshot info contents.vrm 2>&1)
    glshot info contents.vrm --json | jq -e '.results[0] |
        .cameras == [{name: "hero", type: "perspective", fov: 45}, {name: "plan", type: "orthographic", height: 3}] and
        .lights == [{name: "lamp", type: "spot", candela: 20}] and .variants == ["day", "night"] and
        .materials[0].extensions == ["KHR_materials_transmission", "KHR_materials_ior"] and .materials[1].roughness == 0.25'
}

@test "a damaged file is refused, with the place" {
    while read -r name message; do
        gives 2 "$name.gltf: *$message" glshot info "damaged/$name.gltf"
    done <<'CASES'
index meshes?0?: an index names vertex 4, but there are 4
accessor accessors?0?: it ends at byte 84 of bufferViews?0?, which has 72
view bufferViews?0?: it ends at byte 76 of buffers?0?, which has 72
fraction accessors?0?: `count` is not a whole number
short meshes?0?: NORMAL has 5 values for 6 vertices
material meshes?0?: it names materials?3?, which is not there
circle nodes?0?: its ancestors form a circle
joint nodes?0?: its mesh names joint 1, but its skin has 1
sparse accessors?0?: `sparse` changes value 6 of 6
draco meshes?0?: its Draco data cannot be decoded
vast accessors?0? takes the model past the limit
CASES
}
