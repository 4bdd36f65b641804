# Several of these can fail only with some versions of Assimp. LD_LIBRARY_PATH chooses another.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 "$ROOT/tests/cli/model_assimp.py" && convert halves.ppm halves.png
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.* .
}

# MODEL IMAGE FLAGS...
front() {
    glshot render "$1" -o "$2" -r 50 --elevation 0 --fit view --background transparent "${@:3}"
}

# FILE X Y
is_blue() {
    [ "$(convert "$1" -format "%[fx:p{$2,$3}.b > p{$2,$3}.r + 0.3 && p{$2,$3}.a == 1]" info:)" = 1 ]
}

@test "the rarer formats stand upright, in light grey if they give no colour" {
    front sail.stl wanted.png
    front sail.3ds '{name}.{ext}.png' sail.{x3d,amf,ifc} pair.3ds bare.x3d --strict -j 1
    for picture in sail.{3ds,x3d,amf,ifc}.png pair.3ds.png bare.x3d.png; do
        glshot compare wanted.png "$picture"
    done
}

@test "a file with Z up keeps its own coordinates" {
    for model in sail.{3ds,amf,ifc}; do
        gives 0 'bounds: 0, 0, 0 to 1, 0, 3' glshot info "$model"
    done
    front sail.3ds wanted.png
    front sail.3ds out.png --up z
    same wanted.png out.png
}

@test "a 3DS moves by its keys, and tiles its map about the middle" {
    put a.yaml 'camera: {position: [0, 0, 5], ortho: 2}' 'objects: [{mesh: moving.3ds}]'
    # At 8 pixels a unit, the sail starts 48 from the left, and moves 4 units in a second.
    draw a.yaml -r 96x16 --background transparent -t 0.5
    [[ $(bounds out.png) == '64 '* ]]
    front tiled.3ds out.png --strict
    is_blue out.png 21 40
}

@test "an X3D has upright cones, and faces that share points have their own colours and places in a map" {
    mv halves.png 'two halves.png'
    front cone.x3d out/ blue-*.x3d --strict -j 1
    pixel_is out/cone.png 14 12 0,0,0,0
    for name in seam clamped moved corners faces; do
        is_blue "out/blue-$name.png" 26 25
        run ! is_blue "out/blue-$name.png" 23 25
    done
}

@test "what Assimp would lose is kept, or makes the picture incomplete" {
    cp halves.png 'two halves.png'
    gives 0 'triangles: 3*size: 21 x 3 x 0' glshot info again.x3d
    gives 0 'bounds: 7, 0, 0' glshot info placed.amf
    glshot check --strict whole.gltf
    while read -r model lost; do
        gives 1 "incomplete: *$lost" glshot check "$model"
    done <<'EOF'
unlisted.3ds keyframer does not list
scattered.3ds may be out of place
offset.3ds textures' offsets
text.x3d Text nodes
moving.x3d PositionInterpolator nodes
centred.x3d textures' centres
placed.amf instances' rotations
textured.amf its textures
opening.ifc openings' true shapes
sphere.ifc IfcSphere entities
moving.gltf its animations
mapped.gltf `bump` maps
EOF
}

@test "a file that is cut short, too large or of another format is refused" {
    gives 2 'past the limit of 64 MiB' glshot info doubling.x3d
    gives 2 'missing: looked for lost.bin' glshot info parted.gltf
    for kind in ifc x3d; do
        head -c -12 "sail.$kind" >"cut.$kind"
        gives 2 'damaged: it ends before its' glshot info "cut.$kind"
    done
    make_models
    for kind in 3ds x3d amf ifc ms3d; do
        for other in fbx dae; do
            cp "cone.$other" "a.$kind"
            gives 2 "another format*rename it to end in .$other" glshot info "a.$kind"
        done
        # Past the part that glshot looks at, Assimp must not go by the contents either.
        sed "1a <!-- $(printf '%2000s' '') -->" cone.dae >"a.$kind"
        gives 2 "a.$kind: " glshot info "a.$kind"
    done
}

@test "an Assimp whose structs may differ is refused" {
    soname=$(grep -aom1 'libassimp\.so\.[0-9]*' "$GLSHOT" | head -1)
    grep -oE 'X\(ai[A-Za-z]+' "$ROOT/src/import/assimp/library.c" | sed 's/X(\(.*\)/int \1(void) { return 99; }/' >later.c
    cc -shared -fPIC -o "$soname" later.c
    LD_LIBRARY_PATH=$PWD gives 3 'cannot use the 99.99 that is installed*build glshot again' glshot info sail.3ds
}
