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
    for model in sail.{3ds,off,dxf,x3d,amf,ifc} z-up.fbx; do
        front "$model" out.png --strict
        glshot compare wanted.png out.png
    done
}

@test "sizes and --up speak of the file's own axes and unit" {
    for model in z-up.fbx sail.{3ds,dxf,ifc}; do
        gives 0 'size: 1 x * x 3' glshot info "$model"
    done
    front z-up.fbx wanted.png
    front z-up.fbx out.png --up z
    same wanted.png out.png
}

@test "a skinned FBX stays where its node puts it" {
    gives 0 'bounds: 10, 20, 0 to 11, 20, 3' glshot info skin.fbx
}

@test "an FBX's keys turn a node once, after its pre-rotation" {
    front turned.fbx wanted.png --up z
    front turning.fbx out.png --up z --time 0.5
    glshot compare wanted.png out.png
}

@test "an FBX's morph target moves its mesh by its weight" {
    put a.yaml 'camera: {position: [0, 0, 5], ortho: 2}' 'objects: [{mesh: morph.fbx}]'
    # At 8 pixels a unit, the sail starts 48 from the left, and moves 4 units in a second.
    # Assimp loses some of the blend shape, with a stack too short for leaks.txt to match.
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 draw a.yaml -r 96x16 --background transparent -t 0.5
    [[ $(bounds out.png) == '64 '* ]]
}

@test "an FBX's texture is scaled and moved, and its specular map is drawn" {
    front maps.fbx out.png --strict
    glshot info --json maps.fbx | json_holds 'tostring | contains("specular_color")'
    is_blue out.png 21 40
}

@test "a COLLADA polygon has its holes, and a texture on UV set 1" {
    front holes.dae out.png --strict
    pixel_is out.png 16 34 0,0,0,0
    pixel_is out.png 34 16 0,0,0,0
    for place in '25 25' '16 16' '34 34' '6 44' '44 6'; do
        is_blue out.png "${place% *}" "${place#* }"
    done
}

@test "an X3D has upright cones, its textures, and vertex colours in place of the material's" {
    front cone.x3d out.png --strict
    pixel_is out.png 14 12 0,0,0,0
    mv halves.png 'two halves.png'
    front texture.x3d out.png --strict
    is_blue out.png 38 25
    front colours.x3d out.png --strict
    is_blue out.png 25 25
}

@test "what Assimp would lose is kept, named or refused" {
    gives 0 'triangles: 3*size: 21 x 3 x 0' glshot info again.x3d
    gives 0 "without its instances' rotations*bounds: 7, 0, 0" glshot info placed.amf
    gives 0 'without its Text nodes' glshot info text.x3d
    gives 0 'without its CIRCLE entities' glshot info circle.dxf
    gives 0 "without its layers' colours*layers that are off" glshot info layer-{red,off}.dxf
    glshot render -q --strict -r 8 layer-{white,overruled}.dxf -o out/
    gives 0 'without its NURBS' glshot info nurbs.fbx
    gives 0 'without its face colours' glshot info coloured.off
    gives 2 'Vertex index is out of range' glshot info damaged.off
    gives 2 'past the limit of 64 MiB' glshot info doubling.x3d
    for kind in dxf ifc x3d; do
        head -c -12 "sail.$kind" >"cut.$kind"
        gives 2 'damaged: it ends before its' glshot info "cut.$kind"
    done
}

@test "an Assimp whose structs may differ is refused" {
    soname=$(grep -aom1 'libassimp\.so\.[0-9]*' "$GLSHOT" | head -1)
    grep -oE 'X\(ai[A-Za-z]+' "$ROOT/src/import/assimp/library.c" | sed 's/X(\(.*\)/int \1(void) { return 99; }/' >later.c
    cc -shared -fPIC -o "$soname" later.c
    LD_LIBRARY_PATH=$PWD gives 3 'cannot use the 99.99 that is installed*build glshot again' glshot info sail.off
}
