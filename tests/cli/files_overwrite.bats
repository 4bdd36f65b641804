# A name that glshot chose replaces only a file that glshot wrote, and a folder never holds two runs.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    put a.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'v 0 0 1' 'f 1 3 2' 'f 1 2 4' 'f 1 4 3' 'f 2 3 4'
    views=(glshot views a.obj -r 8 -j 1 -q)
}

# FILE COMMAND...: another's file under that name is kept, and the command's own is replaced.
keeps() {
    cp "$1" kept
    gives 2 "$1: glshot did not write this file*--overwrite" "${@:2}"
    cmp "$1" kept
    "${@:2}" --overwrite
    "${@:2}"
}

@test "pictures of every kind, sheets and videos replace only glshot's own" {
    for kind in png jpg webp; do
        convert -size 2x2 xc:red a.$kind
    done
    put a.exr mine
    /usr/bin/python3 -c 'import numpy; numpy.save("a.npy", numpy.zeros((20, 20), "f4"))'
    for kind in png jpg webp exr npy; do
        keeps a.$kind glshot render a.obj -r 8 --format $kind
    done
    for kind in apng gif mp4; do
        put a.$kind mine
        keeps a.$kind glshot turntable a.obj -r 8 -n 2 -j 1 -o "{name}.$kind"
    done
    put a.png mine
    keeps a.png glshot turntable a.obj -r 8 -n 2 -j 1 --sheet 2
}

@test "a refusal comes before drawing, the rest of a batch goes on, and a golden is kept" {
    endless slow.frag
    put slow.png mine
    gives 2 'slow.png: glshot did not write' glshot render slow.frag a.obj -r 400 -j 1 --timeout 20
    [ -e a.png ]
    put turn/0003.png mine
    gives 2 'turn/0003.png: glshot did not write' glshot turntable a.obj -r 8 -n 4 -o turn/
    [ "$(ls turn)" = 0003.png ]
    glshot test a.obj -q --update
    cp "$(find golden -name '*.png')" a.png
    gives 2 'a.png: this is a golden' glshot render a.obj -r 8
}

@test "camera files that another program wrote or edited are kept" {
    put a/transforms.json '{"camera_angle_x": 0.7, "frames": []}'
    keeps a/transforms.json "${views[@]}" -n 1
    sed -i 's/"aabb_scale": 1/"aabb_scale": 4/' a/transforms.json
    keeps a/transforms.json "${views[@]}" -n 1
    put a/sparse/0/cameras.txt '# Camera list with one line of data per camera:'
    keeps a/sparse/0/cameras.txt "${views[@]}" -n 1 --camera-format colmap
}

@test "a folder of diffs keeps another's picture" {
    mkdir e n d
    convert -size 8x8 xc:red e/x.png
    convert -size 8x8 xc:blue n/x.png
    cp n/x.png d/x.png
    gives 2 'd/x.png: glshot did not write' glshot compare e n --diff d
    cmp n/x.png d/x.png
    run -1 glshot compare e n --diff d --overwrite
    run -1 glshot compare e n --diff d
}

@test "after any earlier run, shards in any order leave just what a whole run does" {
    settings=('-n 4 --channels color,depth:npy' '-n 4 --seed 5' '-n 6 --channels depth:npy,mask' '-n 3 -r 12 --format jpg'
        '-n 4 --camera-format colmap' '-n 5 --camera-format blender --channels color,mask'
        '-n 4 --camera-format nerfstudio --channels color,depth' '-n 4 --seed 1 --channels depth:npy')
    RANDOM=7
    for flags in "${settings[@]}"; do
        read -ra words <<<"$flags"
        "${views[@]}" "${words[@]}" -o whole/
        first=$((RANDOM % 2 + 1))
        "${views[@]}" "${words[@]}" -o d/ --shard $first/2
        while read -r file; do
            cmp "$file" "whole/${file#d/}"
        done < <(find d -type f)
        "${views[@]}" "${words[@]}" -o d/ --shard $((3 - first))/2 --resume
        diff -r whole d
        rm -r whole
    done
}

@test "shards at once, and on two drivers, add up over an earlier run" {
    "${views[@]}" -n 12 --channels color,mask -o d/
    parallel --will-cite "${views[@]}" -n 6 --seed 2 --shard '{}/3' -o d/ ::: 1 2 3
    "${views[@]}" -n 6 --seed 2 -o whole/
    diff -r whole d
    GALLIUM_DRIVER=softpipe "${views[@]}" -n 6 --seed 2 --shard 1/3 -o d/
    [ "$(ls d/a)" = "$(ls whole/a)" ]
}

@test "a run that is killed leaves no picture or camera of the one before" {
    "${views[@]}" -n 3 -o d/
    cp -r d old
    "${views[@]}" -n 5000 --seed 1 -o d/ 3>&- &
    eventually test -e d/a/0004.png
    kill -KILL $!
    wait $! || true
    [ ! -e d/a/transforms.json ]
    run -1 cmp {old,d}/a/0002.png
}

@test "a turntable deletes only glshot's frames of another run, and only once it has drawn one" {
    turn=(glshot turntable a.obj -r 8 -j 1 -o t/)
    "${turn[@]}" -n 6
    put t/notes.txt mine
    put t/0002.mask.png mine
    glshot render a.obj -r 8 -o t/0009.png
    endless slow.frag
    run -2 glshot turntable slow.frag -r 400 -n 2 -j 1 --timeout 0.3 -o t/
    [ -e t/0005.png ]
    gives 0 'deleted 4 files of an earlier' "${turn[@]}" -n 2
    "${turn[@]}" -n 2 --channels depth
    [ "$(echo t/*)" = 't/0000.depth.exr t/0000.png t/0001.depth.exr t/0001.png t/0002.mask.png t/0009.png t/notes.txt' ]
    "${turn[@]}" -n 2 --zoom 2 --range 1:1
    [ "$(echo t/*)" = 't/0001.png t/0002.mask.png t/0009.png t/notes.txt' ]
}

@test "NPY files that have lost their attributes are still glshot's, and are not mixed" {
    "${views[@]}" -n 4 --channels depth:npy -o first/
    cp -r first d
    "${views[@]}" -n 4 --channels depth:npy --shard 1/2 -o d/
    diff -r first d
    "${views[@]}" -n 4 --channels depth:npy --shard 1/2 --seed 1 -o d/
    [ "$(cd d/a && echo *)" = '0000.depth.npy 0001.depth.npy transforms.json' ]
}
