load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    put scenes/a.yaml 'trace: true' 'shadow: true' 'elevation: 20' 'resolution: 32x24' \
        'objects: [{mesh: {sphere: {slices: 16}}, material: {transmission: 1, thickness: 1}}, {mesh: cube, translate: [1, 0, -1]}]'
}

@test "a traced picture needs no GL, and says what drew it" {
    draw a
    gives 0 'drawn by path tracer' without_gl glshot render -v a -o bare.png
    same out.png bare.png
    gives 3 '' without_gl glshot render a --channels color,depth -o both.png
}

@test "without Embree, tracing is exit 3 and names the package" {
    put no-embree/libembree3.so.3 broken
    put no-embree/libembree4.so.4 broken
    LD_LIBRARY_PATH=no-embree gives 3 'apt install libembree' glshot render a
}

@test "pixels are the same for any jobs or shard, and a turntable's frames are its stills" {
    glshot turntable -q a -n 4 -j 1 -o one/
    glshot turntable -q a -n 4 -j 2 --shard 2/2 -o part/
    frames=(part/*.png)
    [ "${#frames[@]}" = 2 ]
    for frame in "${frames[@]}"; do
        cmp "$frame" "one/${frame#part/}"
    done
    draw a -a 270
    same out.png "${frames[1]}"
    differ "${frames[@]}"
}

@test "a picture that is traced in tiles has no gaps" {
    put wide.yaml 'trace: true' 'trace_samples: 2' 'resolution: 8200x2' 'camera: {position: [0, 0, 5], ortho: 0.001}' \
        'objects: [{mesh: {sphere: {radius: 3}}, material: {unlit: true, color: "#ff8000"}}]'
    draw wide.yaml
    convert -size 8200x2 'xc:#ff8000' flat.png
    same out.png flat.png
}

@test "the other channels are the rasteriser's, and leave the colour as it is" {
    draw a
    glshot render -q --strict a --channels color,depth,normal,id -o 'traced.png'
    sed -i /^trace/d scenes/a.yaml
    glshot render -q --strict a --channels color,depth,normal,id -o 'plain.png'
    cmp out.png traced.png
    differ traced.png plain.png
    for file in traced.*.*; do
        glshot compare --exact "$file" "plain${file#traced}"
    done
}

@test "joints and morphs move a traced model as they do a rasterised one, frame by frame" {
    make_models
    view=(walker.glb -r 32 --background transparent --shading clay)
    glshot animate -q "${view[@]}" --trace --trace-samples 16 --fps 2 --duration 1 -j 1 -o traced/
    glshot animate -q "${view[@]}" --fps 2 --duration 1 -o plain/
    differ traced/*.png
    for frame in traced/*.png; do
        convert "$frame" -alpha extract traced.png
        convert "plain/${frame#traced/}" -alpha extract plain.png
        glshot compare traced.png plain.png --max-delta 100
    done
}

@test "every kind of file takes a traced picture, with edges and sections too" {
    draw a --trace-samples 4
    glshot render -q a --trace-samples 4 --bits 16 -o deep.png
    convert deep.png -depth 8 shallow.png
    glshot compare out.png shallow.png --max-delta 1
    glshot render -q a --trace-samples 4 -o light.exr
    glshot render -q a --trace-samples 4 -o light.npy
    glshot compare light.exr light.npy --max-delta 1
    glshot render -q --strict a --trace-samples 4 --edges -o edges.png
    glshot render -q --strict a --trace-samples 4 --section z -o cut.png
    differ out.png edges.png
    differ out.png cut.png
}

@test "a traced golden is held to rounding on any driver, and fails once it is rasterised" {
    glshot test -q --update
    GALLIUM_DRIVER=softpipe glshot test --json | json_holds '.tests[0] | .origin == "same" and .comparison.differing_pixels == 0'
    echo 'exposure: 0.05' >>scenes/a.yaml
    gives 1 'exposure' glshot test
    sed -i '/^trace/d; /^exposure/d' scenes/a.yaml
    { glshot test --json || true; } | json_holds '.tests[0] | .status == "failed" and .comparison.mode == "rounding" and .cause == ["inputs"]'
}

@test "what cannot be traced is an error that says why" {
    frag a.frag 'vec4(1)'
    put points.yaml 'objects: [{mesh: {positions: [[0, 0, 0]], mode: points}}]'
    put state.yaml 'objects: [{mesh: cube, blend: add}]'
    put passes.yaml 'passes: {first: {shader: a.frag}}' 'objects: [{mesh: cube}]'
    for case in 'a.frag own shader' 'points.yaml points have no surface' 'state.yaml GL state' 'passes.yaml with passes'; do
        gives 2 "${case#* }*leave out \`trace\`" glshot render --trace "${case%% *}" -o out.png
    done
    gives 2 'no light to trace' glshot render a --shading wireframe -o out.png
    put vast.yaml 'objects: [{mesh: cube, scale: 1e13}]'
    gives 2 'can be traced*scale' glshot render vast.yaml --trace -o out.png
    [ ! -e out.png ]
}

@test "lines beside surfaces are left out, and the picture is incomplete" {
    put both.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3' 'l 1 2'
    head -4 both.obj >face.obj
    gives 1 'lines have no surface' glshot render both.obj -r 16 --trace
    draw face.obj -r 16 --trace
    same out.png both.png
}

@test "a picture that no light reaches is incomplete" {
    put room.yaml 'camera: {position: [0, 0, 1]}' 'objects: [{mesh: {cube: {size: 4}}}]'
    gives 1 'no light reaches' glshot render room.yaml -r 8 --trace
    echo 'lights: [{position: [0, 1, 0]}]' >>room.yaml
    draw room.yaml -r 8 --trace
}

@test "the tracer's settings are recorded, and do nothing without it" {
    draw a --trace-samples 8
    glshot render -q a --trace-samples 8 --no-denoise -o raw.png
    differ out.png raw.png
    grep -qa -e '--trace --trace-samples 8 --no-denoise' raw.png
    sed -i /^trace/d scenes/a.yaml
    gives 0 'add --trace' glshot render a --no-denoise
}

@test "a long picture shows its progress, and a time-out says how far it came" {
    gives 2 '% traced*% was traced' script -qec "$GLSHOT render a -r 512 --trace-samples 512 --timeout 3" /dev/null
}
