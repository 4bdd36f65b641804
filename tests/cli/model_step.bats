# STEP and IGES. tests/unit/cad.c checks their meshes.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 -B "$ROOT/tests/cli/model_step.py"
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.* .
}

@test "one cube gives one picture, however its file holds it" {
    sed 's/$/\r/' box.step >crlf.stp
    cp box.igs iges.igs
    cp box.stpZ gzip.stpZ
    printf 'v %s\n' {0,10}\ {0,10}\ {0,10} >cube.obj
    printf 'f %s\n' '1 5 6 2' '3 4 8 7' '1 2 4 3' '5 7 8 6' '1 3 7 5' '2 6 8 4' >>cube.obj
    glshot render -q --strict cube.obj --up z -r 48 -a 30 -o wanted.png
    glshot render -q --strict {box,far,mirrored,mapped,tessellated,layer}.step crlf.stp gzip.stpZ iges.igs -r 48 -a 30 -o out/ >said 2>&1
    [ ! -s said ]
    for name in box far mirrored mapped tessellated layer crlf gzip iges; do
        glshot compare -q --leniency 1 wanted.png "out/$name.png"
    done
}

@test "lengths become millimetres, each by its own part's unit, and instances are placed" {
    gives 0 'bounds: 5, 0, 0 to 30.4, 50.8, 76.2*bounds: 0, 0, 0 to 254, 254, 254*bounds: 0, 0, 0 to 10, 10, 10*bounds: 0, 0, 0 to 10, 10, 10' \
        glshot info units.step inch.IGES mirrored.step reversed.step
}

@test "faces, solids and instances have their colours, and hidden ones are not drawn" {
    glshot render -q --strict row.step tessellated-green.step -r 100x40 --ortho --elevation 0 --fit view --channels albedo -o out/
    for place in 14,255,0,0,255 32,0,255,0,255 50,255,0,0,255 68,0,0,0,255 86,0,0,255,255; do
        pixel_is out/row.albedo.png "${place%%,*}" 20 "${place#*,}"
    done
    pixel_is out/tessellated-green.albedo.png 50 20 0,255,0,255
    glshot render -q --strict row.igs -r 100x40 --ortho --elevation 0 --fit view --channels albedo -o iges/
    for place in 20,255,0,0,255 50,0,255,0,255 80,0,0,255,255; do
        pixel_is iges/row.albedo.png "${place%%,*}" 20 "${place#*,}"
    done
    glshot info --json inherited.step | json_holds '.results[0].materials | map([.name, .alpha]) == [["#33669980", "blend"]]'
    gives 0 'all of it is hidden*size: 20 x 10 x 10' glshot info all-hidden.step
}

@test "a file of curves is drawn as lines, and a shape that cannot be built makes the picture incomplete" {
    glshot info --json curves.step | json_holds '.results[0] | .lines > 50 and .triangles == 0'
    gives 1 'csg.step*left out #*a kind of shape' glshot render csg.step -r 8
    sed -E '0,/(CYLINDRICAL_SURFACE.*,)([0-9])/s//\1-\2/' plate.STP >face.step
    gives 1 'left out 1 face' glshot render face.step -r 8
}

@test "parts in other files are inputs, and are read only where a model may name them" {
    mkdir -p parts/sub
    mv outer.step beyond.step parts/
    mv inner.step parts/sub/
    gives 1 'inner.step*a part is missing: looked for parts/sub/BOX.step' glshot render parts/outer.step -r 8
    cp box.step parts/sub/
    gives 0 'size: 30 x 10 x 10' glshot info parts/outer.step
    glshot test -q --update parts/outer.step
    cp plate.STP parts/sub/box.step
    glshot test --json parts/outer.step >result.json || true
    json_holds '.tests[0].changed_inputs | any(test("sub/box.step"))' <result.json
    gives 2 'outside the folders*--allow-read' glshot info parts/beyond.step
    gives 0 'size: 20 x 10 x 10' glshot info parts/beyond.step --allow-read .
    gives 2 'names itself' glshot info circle.step
}

@test "a damaged STEP or IGES file is refused, with its line" {
    head -n 100 box.step >short.step
    gives 2 'short.step:100: the model is damaged: it is cut short' glshot info short.step
    sed '/^#40=/s/(/((/' box.step >syntax.step
    gives 2 'syntax.step:47: the model is damaged' glshot info syntax.step
    sed '0,/=ADVANCED_FACE/{//d}' box.step >face.step
    gives 2 'face.step:*: the model is damaged: #* refers to an entity that is not there' glshot info face.step
    sed '0,/=NEXT_ASSEMBLY/{//d}' row.step >usage.step
    gives 2 'not there' glshot info usage.step
    sed -E 's/^(#[0-9]+)=ORIENTED_EDGE\((.*),#[0-9]+,/\1=ORIENTED_EDGE(\2,\1,/' box.step >loop.step
    # Open CASCADE counts references, so it cannot free an entity that holds itself.
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 gives 2 'refers to itself' glshot info loop.step
    sed 's/(1,3,4)/(1,3,9)/' tessellated.step >index.step
    gives 2 'out of range' glshot info index.step
    head -c 500 box.stpZ >short.stpz
    gives 2 'gzip' glshot info short.stpz
    head -n 60 box.igs >short.igs
    gives 2 'short.igs:60: the model is damaged: it is cut short' glshot info short.igs
    sed 60d box.igs >gap.igs
    gives 2 'section P lacks lines' glshot info gap.igs
    sed -E '60s/.P( +[0-9]+)$/0P\1/' box.igs >mixed.igs
    gives 2 'mixed.igs:*two entities are mixed' glshot info mixed.igs
    put text.stp hello
    gives 2 'neither STEP nor IGES' glshot info text.stp
    gives 2 'past the limit of 1000000 nodes' glshot info billion.step
}

@test "without Open CASCADE, STEP is exit 3 and other models are drawn" {
    put broken/libTKernel.so.7 broken
    cp broken/libTKernel.so.7 broken/libTKernel.so.7.8
    put a.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    LD_LIBRARY_PATH=broken gives 3 'STEP and IGES files need a library*apt install libocct-data-exchange-7.' glshot info box.step
    LD_LIBRARY_PATH=broken glshot info a.obj
}

@test "the library reads them on several threads at once, and quietly" {
    ! is_sanitised || skip 'there are no libraries'
    use_python_package
    put threads.py 'from concurrent.futures import ThreadPoolExecutor' 'import glshot' \
        'scenes = list(ThreadPoolExecutor(4).map(glshot.Scene, ["row.step", "row.igs"] * 2))' 'renderer = glshot.Renderer()' \
        'pictures = [renderer.render(scene, resolution=32).color.tobytes() for scene in scenes]' \
        'print(pictures[:2] == pictures[2:], pictures[0] == pictures[1])'
    [ "$(/usr/bin/python3 threads.py 2>&1)" = 'True False' ]
}

@test "faces that meet at a sphere's poles make their solid, and a drawing measures curved faces exactly" {
    glshot compare --strict bowl.step bowl.step --json | json_holds '(.expected_volume / 1022.06 - 1 | fabs) < 0.01'
    glshot views plate.STP bowl.step -q --layout axes --ortho --sheet 3 -r 16 --section=-z=3.1 -o out/ --json |
        json_holds '.results[1].size | [.[0] / 9.50737, .[1] / 19.01473, .[2] / 6.9] | all(. - 1 | fabs < 3e-5)'
}

@test "a small hole's change is not put down to a large one's mesh, and a part that lacked a face is still compared" {
    run -1 glshot compare hole.step wider.step
    [[ $output == *'up to 0.1'* && $output != *'may be no change'* ]]
    git_identity
    mkdir repo
    sed -E '0,/(CYLINDRICAL_SURFACE.*,)([0-9])/s//\1-\2/' plate.STP >repo/a.step
    cd repo
    git init -q && git add . && git commit -qm 'Add a part'
    cp ../box.step a.step
    gives 1 'the surfaces are up to' glshot test a.step --against HEAD
}
