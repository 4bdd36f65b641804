load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    convert -size 4x1 xc:red xc:blue +append halves.png
    convert -size 2x2 'xc:rgba(255,0,0,0.251)' PNG32:clear.png
    convert -size 2x2 'xc:rgb(64,64,64)' PNG24:grey.png
    /usr/bin/python3 "$ROOT/tests/cli/model_collada.py"
}

setup() {
    cd "$BATS_FILE_TMPDIR" && OUT=$BATS_TEST_TMPDIR/out.png
}

# MODEL COLUMNS ROWS FLAGS...: at 4 pixels a unit, with the square from (0, 0) to (1, 1) at the top left.
flat() {
    local x y
    read -r x y < <(awk "BEGIN { print $2 / 2, 1 - $3 / 2 }")
    put "$1.yaml" "camera: {position: [$x, $y, 20], target: [$x, $y, 0], ortho: $3}" "objects: [{mesh: $1}]"
    glshot render -q "$1.yaml" -r "$(($2 * 4))x$(($3 * 4))" --background transparent --tone-map none -o "$OUT" "${@:4}"
}

# NAME [MODEL]: each square of its row has the colour that NAME.wanted lists.
has_colours() {
    local i colours
    mapfile -t colours <"$1.wanted"
    flat "${2:-$1.dae}" "${#colours[@]}" 1
    for i in "${!colours[@]}"; do
        pixel_is "$OUT" $((i * 4 + 2)) 2 "${colours[i]}" 2
    done
}

# The first opaque pixel in the middle of each row of squares, or -1.
left_edges() {
    convert "$OUT" -alpha extract -threshold 50% -depth 8 gray:- | od -An -v -tu1 -w40 |
        awk 'NR % 4 == 2 { for (i = 1; i <= NF && !$i; i++); print (i > NF ? -1 : i - 1) }'
}

@test "primitives, transforms, units, instances, morphs and skins put a COLLADA's vertices where it says" {
    while read -r model wanted; do
        gives 0 "$wanted" glshot info "$model"
        [[ $(glshot info "$model" 2>&1) != *glshot:* ]]
    done <shapes.wanted
}

@test "a COLLADA polygon has its holes, and a texture on UV set 1" {
    glshot render holes.dae -o "$OUT" -r 50 --elevation 0 --fit view --background transparent --strict
    pixel_is "$OUT" 16 34 0,0,0,0
    pixel_is "$OUT" 34 16 0,0,0,0
    for place in 25,25 16,16 34,34 6,44 44,6; do
        [ "$(convert "$OUT" -format "%[fx:p{$place}.b > p{$place}.r + 0.3 && p{$place}.a == 1]" info:)" = 1 ]
    done
}

@test "a COLLADA's colours follow its parameters, bound UV sets, samplers, placements and images" {
    has_colours colours
    has_colours windows
    has_colours windows packed.zae
    gives 0 'roughness 0.5, opaque, color map, normal map, emissive map, specular_color map' glshot info lit.dae
}

@test "a COLLADA's opacity is the specification's, or what its authoring tool meant" {
    for name in opacity old-sketchup sketchup autodesk; do
        has_colours "$name"
    done
}

@test "a COLLADA's channels play as they are keyed" {
    flat moving.dae 10 "$(wc -l <moving.wanted)" -t 1 --strict
    diff moving.wanted <(left_edges)
}

@test "a COLLADA's clips are its own, or else one for each animation of the same values" {
    gives 0 'clip 0 "animation": 4 s*clip 1 "animation 2": 8 s' glshot info takes.dae
    gives 0 'clip 0 "late": 3 s' glshot info clips.dae
    flat clips.dae 10 1 -t 1
    [ "$(left_edges)" = 24 ]
}

@test "what a COLLADA names and lacks makes the picture incomplete" {
    while read -r model message; do
        gives 0 "$model.dae:*incomplete: $message" glshot info "$model.dae"
    done <<'END'
no-file a texture is missing: the image `empty` names no file
no-image a texture is missing: `other` leads to no <image>
no-shader the material `m0` is left out
no-material the material `#m` is not there
no-geometry the geometry `#h` is left out
no-document a file that the model refers to is missing: looked for lost.dae
no-joint the joint `bone` is not in the scene
spline a geometry that is a <spline> is left out
parts/outside *--allow-read
END
    gives 0 'triangles: 4' glshot info parts/outside.dae --allow-read .
}

@test "a damaged COLLADA is refused, with its line" {
    head -c 300 matrix.dae >cut.dae
    put entity.dae '<!DOCTYPE COLLADA [<!ENTITY a "b">]><COLLADA/>'
    put default.dae '<!DOCTYPE COLLADA [<!ATTLIST node name CDATA "b">]><COLLADA/>'
    put other.dae '<svg/>'
    while read -r model message; do
        gives 2 "$model.dae$message" glshot info "$model.dae"
    done <<'END'
index :2: the model is damaged: <triangles> has the index 4 for VERTEX, of which there are 4
late :14: the model is damaged
short :2:*4 indices, which is no multiple of 3
word :2:*`x`, which is not an index
cycle :3:*the node `n` holds an instance of itself
doubling :*past the limit of 1000000 nodes
controllers :2:*leads to no geometry
only-brep :2:*nothing to draw: a geometry that is a <brep>*convert it to polygons
cut :2:*it ends before its </COLLADA>
entity :1:*declares the entity a
default :1:*declares a default for name
other :1:*its root is <svg>
END
}
