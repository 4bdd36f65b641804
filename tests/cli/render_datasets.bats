load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    loads box a.gltf
    views=(glshot views -q -r 48x40 -n 5 --tone-map none)
}

loads() {
    /usr/bin/python3 -B "$ROOT/tests/cli/render_datasets.py" "$@"
}

# FILTER: writes c.json, which is five cameras round a.gltf, changed by jq.
cameras() {
    [ -e plain ] || "${views[@]}" a.gltf -o plain/
    jq "$1" plain/a/transforms.json >c.json
}

@test "each format is read right by its loaders, for a model that is tiny, huge or far from the origin" {
    placings=('0.001 0' '300 0' '1 1000000')
    for i in 0 1 2; do
        # shellcheck disable=SC2086 # two words
        loads box $i.gltf ${placings[i]}
    done
    for format in blender nerfstudio colmap; do
        "${views[@]}" {0,1,2}.gltf --strict --camera-format $format --channels color,depth -o $format/
        for i in 0 1 2; do
            # shellcheck disable=SC2086
            loads $format $format/$i ${placings[i]}
        done
    done
}

@test "Instant NGP finds its depth, and the model within its cube" {
    "${views[@]}" a.gltf -n 2 --channels color,depth:png
    loads ngp a
    "${views[@]}" a.gltf -n 2 --channels color,depth:png --ortho
    loads ngp a
    json_holds '.camera_model == "ORTHOGRAPHIC"' <a/transforms.json
    "${views[@]}" a.gltf -n 1 --channels color,depth:exr
    json_holds '.frames[0] | has("depth_path") | not' <a/transforms.json
}

@test "nerfstudio gets orthographic sets, and millimetres in a PNG where they fit" {
    "${views[@]}" a.gltf --camera-format nerfstudio --channels color,depth --ortho --layout hemisphere
    loads nerfstudio a
    for format in nerfstudio colmap; do
        "${views[@]}" a.gltf --camera-format $format --channels color,depth:png
        loads $format a
    done
    loads box big.gltf 10
    loads box small.gltf 0.01
    gives 2 'ends at 65.535*depth:npy' "${views[@]}" big.gltf --camera-format nerfstudio --channels color,depth:png
    gives 2 'too small*depth:npy' "${views[@]}" small.gltf --camera-format nerfstudio --channels color,depth:png
    [ ! -e big ]
    [ ! -e small ]
}

@test "blender's splits take every view once, and its pictures always have alpha" {
    [ "$("${views[@]}" a.gltf --camera-format blender --background black --fov 50 --normalize && loads blender a)" = '3 1 1' ]
    for count in 3 9 14 15 24 100 257; do
        glshot views a.gltf -q -r 4 -n $count --range 0:0 --camera-format blender -o $count/
        cat $count/a/transforms_{train,val,test}.json | jq -s 'map([.frames[].file_path[-4:] | tonumber])' |
            json_holds "(add | sort) == [range($count)] and (map(length) | .[1] == .[2] and .[1] == ([$count / 10 | round, 1] | max))"
    done
}

@test "a camera or a kind of file that a loader would misread is refused, or is written so that it cannot be" {
    refused() {
        gives 2 "$1" glshot views a.gltf --camera-format "${@:2}"
        [ ! -e a ]
    }
    refused 'needs 3 views' blender -n 2
    refused 'is orthographic*nerfstudio' blender --ortho
    refused 'depths of 2 and 6*lower --fov' blender --fov 120
    refused 'cannot read ?color? as JPEG*use png' blender --format jpg
    refused 'cannot read ?color' colmap --format exr
    refused 'cannot read ?depth*use npy, png' nerfstudio --channels color,depth:exr
    refused 'cannot read ?mask' nerfstudio --channels color,mask:webp
    refused 'need colour' colmap --channels depth
    refused '8 bits' blender --bits 16
    cameras '.fl_y *= 1.1'
    refused 'not square' blender --cameras c.json
    cameras '.frames[2].fl_x = 50'
    refused 'camera 2 has another lens' blender --cameras c.json
    cameras '.frames[1].orthographic = true'
    refused 'in one set' nerfstudio --cameras c.json
    cameras '.frames[1].cx = 20'
    refused 'camera 1 is off centre' blender --cameras c.json
    glshot views a.gltf -q --tone-map none --cameras c.json --camera-format colmap
    [ "$(loads colmap a)" = OPENCV ]
    glshot views a.gltf -q --tone-map none --cameras c.json --camera-format nerfstudio --channels color,depth
    loads nerfstudio a
}

@test "--cameras reads back each transforms file, and carries cameras into blender's scale" {
    for flags in blender nerfstudio 'nerfstudio --ortho'; do
        read -ra words <<<"$flags"
        "${views[@]}" a.gltf --camera-format "${words[@]}" -o first/
        for file in first/a/transforms*.json; do
            glshot views a.gltf -q --tone-map none --cameras "$file" -o again/
            same again/a/0000.png "first/a/images/$(jq -r '.frames[0].file_path | scan("[0-9]+")' "$file").png"
            diff <(jq '.normalization, .frames[].transform_matrix' "$file") \
                <(jq '.normalization, .frames[].transform_matrix' again/a/transforms.json)
        done
    done
    glshot views a.gltf -q --tone-map none --cameras first/a/transforms.json --camera-format nerfstudio -o again/
    diff {first,again}/a/transforms.json
    cameras .
    glshot views a.gltf -q --tone-map none --cameras c.json --camera-format blender
    loads blender a
}

@test "points are bounded, and the same for any jobs, shards and resuming" {
    many=(glshot views a.gltf -q -r 300x100 -n 26 --zoom 2 --tone-map none --camera-format colmap)
    "${many[@]}" -j 1 -o whole/
    [ "$(grep -vc '^#' whole/a/sparse/0/points3D.txt)" = $((50000 / 26 * 26)) ]
    loads colmap whole/a
    "${many[@]}" -j 3 --shard 2/2 -o parts/
    diff -r {whole,parts}/a/sparse
    rm parts/a/sparse/0/images.txt
    "${many[@]}" -j 2 --resume -o parts/
    diff -r whole parts
    before=$(stat -c %i parts/a/sparse/0/points3D.txt)
    "${many[@]}" --resume -o parts/
    [ "$(stat -c %i parts/a/sparse/0/points3D.txt)" = "$before" ]
    "${many[@]}" --resume --range 0:0 --exposure -1 -o parts/
    run -1 cmp {whole,parts}/a/sparse/0/points3D.txt
}

@test "a project with no points is incomplete, also when it is resumed" {
    toy flat.frag 'vec3(uv, 0)'
    for _ in 1 2; do
        gives 1 'no points' glshot views flat.frag -r 8 -n 1 --camera-format colmap --resume
    done
}

@test "a project that is interrupted has nothing of the run before, and leaves nothing to the next" {
    "${views[@]}" a.gltf --camera-format colmap --channels color,mask
    "${views[@]}" a.gltf --camera-format blender -n 9000 -j 1 3>&- &
    eventually test -e a/images/0006.png
    kill -KILL $!
    wait $! || true
    [ "$(ls a)" = images ]
    "${views[@]}" a.gltf -n 1
    [ "$(echo a/*)" = 'a/0000.png a/transforms.json' ]
}

@test "others' files in a project are kept, and its own points are no model to draw" {
    glshot turntable a.gltf -q -r 8 -n 2 -o a/images/
    "${views[@]}" a.gltf
    [ -e a/images/0001.png ]
    put a/sparse/0/cameras.bin theirs
    gives 2 'cameras.bin*would prefer' "${views[@]}" a.gltf --camera-format colmap
    "${views[@]}" a.gltf --camera-format colmap --overwrite
    [ ! -e a/sparse/0/cameras.bin ]
    sed -i '$d' a/sparse/0/points3D.txt
    gives 2 'points3D.txt: glshot did not write' "${views[@]}" a.gltf --camera-format colmap
    rm -r a
    put a/images/0003.png theirs
    gives 2 'images/0003.png: glshot did not write' "${views[@]}" a.gltf --camera-format blender
    rm -r a
    for _ in 1 2; do
        "${views[@]}" . --camera-format blender --json | json_holds '.results | length == 1'
    done
}
