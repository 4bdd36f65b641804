# The compressed formats' texels are checked in tests/unit/ktx2.c and tests/library/blocks.c.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 -B "$ROOT/tests/cli/image_ktx2.py"
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp -r "$BATS_FILE_TMPDIR"/* .
}

# SAMPLER FILE COLOURS: the lookups in `wanted`, each for one pixel, give those colours.
samples() {
    local x=0 colour
    frag look.frag "vec4[](${wanted:?})[int(gl_FragCoord.x)]" "uniform highp $1 t;"
    draw look.frag --texture "t=$2" -r "$(($# - 2))x1"
    for colour in "${@:3}"; do
        pixel_is out.png $((x++)) 0 "$colour,255"
    done
}

@test "plain formats, supercompression, orientations, swizzles and premultiplied alpha give their texels" {
    for file in texels/*.ktx2; do
        name=${file#*/}
        glshot compare --exact "wanted/${name%.*}.npy" "$file"
    done
}

@test "a shader gets a file's own mip levels, faces, layers and slices" {
    wanted='textureLod(t, vec2(0.5), 0.), textureLod(t, vec2(0.5), 1.5), textureLod(t, vec2(0.5), 9.)'
    samples sampler2D levels.ktx2 255,0,0 0,128,128 0,0,255
    wanted='textureLod(t, vec3(1, 0, 0), 0.), textureLod(t, vec3(0, -1, 0), 0.), textureLod(t, vec3(1, 0, 0), 1.)'
    samples samplerCube cube.ktx2 255,0,0 255,255,0 255,0,255
    wanted='textureLod(t, vec3(0.5, 0.5, 2), 0.), textureLod(t, vec3(0.5, 0.5, 1), 1.)'
    samples sampler2DArray layers.ktx2 0,0,255 0,255,255
    wanted='texelFetch(t, ivec3(0, 0, 3), 0), texelFetch(t, ivec3(0, 0, 1), 1), texelFetch(t, ivec3(0), 2)'
    samples sampler3D volume.ktx2 255,255,0 255,0,255 9,9,9
    wanted='vec4(texelFetch(t, ivec2(0), 1)) / 255.'
    samples usampler2D levels.ktx2 0,255,0
}

@test "a Shadertoy channel takes its kind from the file, and another kind of sampler is refused" {
    toy sky.glsl 'texture(iChannel0, vec3(0, 0, -1)).rgb'
    draw sky.glsl --texture iChannel0=cube.ktx2 -r 1
    pixel_is out.png 0 0 255,0,255,255
    frag flat.frag 'texture(t, vec2(0))' 'uniform sampler2D t;'
    gives 2 'needs one image, not a cube map' draw flat.frag --texture t=cube.ktx2
    gives 2 'needs one image, not layers' draw flat.frag --texture t=volume.ktx2
    gives 2 'one image or one cube map, but layers.ktx2 has 3 layers' draw globe --environment layers.ktx2
}

@test "a map draws as its PNG does on both back ends, whatever its transfer function, channels and levels" {
    for map in color.png normal.png maps/*; do
        name=${map#*/}
        put "scenes/${name%.*}.yaml" "objects: [{mesh: cube, material: {${name%%[-.]*}_map: ../$map}}]"
    done
    glshot render -q --strict scenes/*.yaml -r 16 -a 30 -o visibility/
    glshot render -q --strict scenes/*.yaml -r 16 -a 30 -o forward/ --forward
    for picture in {visibility,forward}/*-*.png; do
        glshot compare "${picture%%-*}.png" "$picture" --max-delta 3
    done
}

@test "a model's map of several images, or one that does not inflate, is left out" {
    put a.obj 'mtllib a.mtl' 'usemtl a' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'f 1/1 2/1 3/1'
    put a.mtl 'newmtl a' 'map_Kd cube.ktx2'
    gives 1 'cube.ktx2: it holds 6 faces or layers' glshot render a.obj -r 8
    put a.mtl 'newmtl a' 'map_Kd bad/checksum.ktx2'
    gives 1 'does not inflate' glshot render a.obj -r 8
}

@test "a cube map of floats lights a scene and stands behind it, as a strip of its faces does" {
    put ball.yaml 'objects: [{mesh: sphere}]' 'background: environment' 'resolution: 16'
    draw ball.yaml --environment light.npy
    mv out.png strip.png
    draw ball.yaml --environment light.ktx2
    same out.png strip.png
}

@test "compare looks at every face and level" {
    glshot compare cube.ktx2 cube.ktx2
    gives 1 '' glshot compare cube.ktx2 other-cube.ktx2
    glshot compare --strict --exact levels.ktx2 same-levels.ktx2
    gives 1 'mip level 2' glshot compare levels.ktx2 other-levels.ktx2 --diff diff.png --report report
    gives 1 'expected 3 mip levels, got 2' glshot compare levels.ktx2 fewer-levels.ktx2
}

@test "what cannot be decoded is named, with what to do" {
    while read -r name message; do
        gives 2 "bad/$name.ktx2*$message" glshot compare color.png "bad/$name.ktx2"
    done <<'CASES'
pvrtc PVRTC blocks (vkFormat 1000054001)*ktx create
xuastc colour model 169*XUASTC*ktx create
scheme supercompression scheme 9*zstd
old KTX 1*ktx2ktx2
rows length does not suit its size and format, at byte 80
levels more levels than its size allows
layers past the limit of 2048 images
faces six square faces
checksum does not inflate to its size, at byte 192
CASES
}
