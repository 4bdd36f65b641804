load helpers

# FILE [HEIGHT]: a triangle.
model() {
    put "$1" 'v 0 0 0' 'v 1 0 0' "v 0 ${2:-1} 0.5" 'f 1 2 3'
}

files_in() {
    (cd "$1" && find . -type f | cut -c3- | LC_ALL=C sort | xargs)
}

# FILE NAME...: a glTF triangle with these variants, of which the first is red and the others green.
with_variants() {
    jq -n '{asset: {version: "2.0"}, scenes: [{nodes: [0]}], nodes: [{mesh: 0, name: "sail"}],
        extensionsUsed: ["KHR_materials_variants"], extensions: {KHR_materials_variants: {variants: $ARGS.positional | map({name: .})}},
        materials: [[1, 0, 0, 1], [0, 1, 0, 1]] | map({pbrMetallicRoughness: {baseColorFactor: .}, extensions: {KHR_materials_unlit: {}}}),
        meshes: [{primitives: [{attributes: {POSITION: 0}, material: 1, extensions: {KHR_materials_variants: {mappings: [{material: 0, variants: [0]}]}}}]}],
        accessors: [{bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [-1, -1, 0], max: [1, 1, 0]}],
        bufferViews: [{buffer: 0, byteLength: 36}],
        buffers: [{byteLength: 36, uri: "data:;base64,AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAA"}]}' --args "${@:2}" >"$1"
}

@test "a folder stands for its models, equal names stay apart, and a broken one stops nothing" {
    model in/a/x.obj 1
    model in/b/x.obj 2
    model in/top.obj
    put in/b/broken.glb 'not a model'
    put in/notes.json '{}'
    run -2 --separate-stderr glshot render in -r 16 -o stills/ --json
    [ "$(jq -c '[.results[] | .output // .error.file]' <<<"$output")" = '["stills/a/x.png","in/b/broken.glb","stills/b/x.png","stills/top.png"]' ]
    glshot render in/b/x.obj -r 16 -o alone.png
    cmp alone.png stills/b/x.png
    rm in/b/broken.glb
    glshot turntable in -r 16 -n 2 -j 5 -o turns/
    [ "$(files_in turns)" = 'a/x/0000.png a/x/0001.png b/x/0000.png b/x/0001.png top/0000.png top/0001.png' ]
    glshot turntable in/b/x.obj -r 16 -n 2 -j 1 -o alone/
    diff -r alone turns/b/x
    glshot animate in -r 16 --duration 0.2 -o 'films/{dir}/{name}.{ext}.apng'
    [ "$(files_in films)" = 'a/x.obj.apng b/x.obj.apng top.obj.apng' ]
    gives 2 'both in/a/x.obj and in/b/x.obj*{dir}' glshot render in -o 'flat/{name}.png'
    gives 2 'holds no model' glshot render stills
}

@test "--files-from takes a list as it is really saved, from a file or a pipe" {
    model 'in/a b/x.obj'
    model in/c/x.obj
    printf '\xef\xbb\xbfin/a b/x.obj\r\n\r\n%s' "$PWD/in/c/x.obj" >list
    glshot render --files-from list -r 8 -o 'out/{dir}/{name}.jpg'
    [ "$(files_in out)" = 'in/a b/x.jpg in/c/x.jpg' ]
    [ "$(printf 'in/c\nglobe\n' | glshot turntable --files-from - -r 8 -n 2 -o piped/ --json | jq -c '[.results[].output]')" = '["piped/x/","piped/globe/"]' ]
    printf '%s\n' 'in/c/x.obj  ' $'\t"in/a b/x.obj"\t' ' ' >spaced
    glshot render --files-from spaced -r 8 -o 'trimmed/{dir}/{name}.jpg'
    diff -r out trimmed
    iconv -t utf-16 list >wide
    glshot render --files-from wide -r 8 -o 'converted/{dir}/{name}.jpg'
    diff -r out converted
    gives 2 'byte 11 is zero*print0' glshot render --files-from <(printf '%s\0' in/c/x.obj globe)
    gives 2 'names no scene' glshot render --files-from /dev/null
}

@test "no name from a file leads outside the output folder" {
    mkdir -p deep/er
    with_variants deep/v.gltf ../../up /root .. '%d'
    model deep/...obj
    cd deep/er
    glshot turntable ../v.gltf -r 8 -n 1 --all-variants -o 'out/{dir}/{variant}/%d.png'
    [ "$(files_in out)" = '__/%d/0.png __/.._.._up/0.png __/__/0.png __/_root/0.png' ]
    glshot views ../...obj -r 8 -n 1 -o views/
    [ "$(files_in views)" = '__/0000.png __/transforms.json' ]
    [ "$(find "$BATS_TEST_TMPDIR" -type f | wc -l)" = 8 ]
}

@test "--all-shots and --all-variants draw each, and a repeated flag says that it does not" {
    with_variants v.gltf red green
    model plain.obj
    glshot render v.gltf plain.obj -r 16 --all-variants -o out/
    [ "$(files_in out)" = 'plain.png v-green.png v-red.png' ]
    pixel_is out/v-red.png 8 9 255,0,0,255
    pixel_is out/v-green.png 8 9 0,255,0,255
    with_variants same.gltf a/b a_b
    gives 2 'would be written here' glshot render same.gltf -r 8 --all-variants
    put s.yaml 'objects: [{mesh: cube}]' 'shots: {near: {zoom: 2, resolution: 8}, side: {angle: 30, resolution: 12}}'
    glshot render s.yaml --all-shots -o 'shots/{shot}.png'
    gives 2 '--shot is given more than once*near*--all-shots' glshot render s.yaml --strict --shot near --shot side
    [ ! -e s.png ]
    gives 0 '--shot is given more than once*near*--all-shots' glshot render s.yaml --shot near --shot side
    cmp s.png shots/side.png
    gives 0 '--angle is given more than once' glshot render s.yaml -r 8 -a 0 -a 90
    gives 2 'put {shot} in the name' glshot render s.yaml --all-shots -o a.png
}

@test "shards of a catalogue under GNU parallel are disjoint, and add up to the whole" {
    for i in 1 2 3 4 5; do
        model in/$i.obj $i
    done
    glshot views in -r 8 -n 2 -o whole/
    parallel --will-cite glshot views in -r 8 -n 2 -j 1 --shard '{}/3' -o 'shard{}/' ::: 1 2 3
    [ "$(echo shard?/*)" = 'shard1/1 shard2/2 shard2/3 shard3/4 shard3/5' ]
    cmp <(cat whole/*/*) <(cat shard?/*/*)
    [ "$(glshot render in --shard 1/9 --json | jq -c .)" = '{"results":[]}' ]
}

@test "a run that is killed and resumed gives the same files as a whole one" {
    for i in {10..29}; do
        model "in/$i.obj" "$i"
    done
    views=(glshot views in -q -r 24 -n 3 --channels 'color:jpg,depth,normal:npy,mask:webp')
    "${views[@]}" -o whole/
    "${views[@]}" -j 1 -o "$PWD/resumed/" 3>&- &
    until [ -e resumed/11/0000.jpg ] || ! kill -0 $!; do :; done
    kill -KILL $!
    wait $! || true
    [ ! -e resumed/29 ]
    truncate -s -30 resumed/10/0000.jpg resumed/10/0001.depth.exr
    "${views[@]}" --resume -o resumed/ --json >resumed.json
    [ "$(jq -c '.results[0] | [.drawn, .skipped]' resumed.json)" = '[2,1]' ]
    diff -r whole resumed
    model in/20.obj 3
    [ "$("${views[@]}" --resume -o resumed/ --json | jq -c '[.results[] | select(.drawn > 0) | .scene]')" = '["in/20.obj"]' ]
}

@test "--resume knows stills, videos and sheets, and their settings" {
    model in/a.obj
    model in/b.obj 2
    glshot render in -r 16 -o stills/
    gives 0 '0 drawn, 2 skipped' glshot render in -r 16 -o stills/ --resume
    [ "$(glshot render in -r 16 -o stills/ --resume --bits 16 --json | jq '[.results[].drawn] | add')" = 2 ]
    for kind in mp4 webm gif webp apng png; do
        turn=(glshot turntable in/a.obj -r 16 -n 2 -j 1 --resume -o "films/{name}.$kind")
        [ $kind != png ] || turn+=(--sheet 2)
        "${turn[@]}"
        gives 0 "a.$kind: 0 frames drawn, 2 skipped" "${turn[@]}"
    done
    gives 0 'a.png: 2 frames drawn' "${turn[@]}" --sweep 90
    [ -z "$(ffmpeg -v warning -i films/a.webm -f null - 2>&1)" ]
    truncate -s -9 films/a.mp4
    gives 0 '2 frames drawn' glshot turntable in/a.obj -r 16 -n 2 -j 1 --resume -o films/a.mp4
}

@test "progress counts models, and frames left by a longer run are deleted" {
    model in/a.obj
    model in/b.obj
    gives 0 '####*2/2 models, * models/s, 0:00 left' script -qec 'glshot turntable in -r 8 -n 5 -o out/' /dev/null
    gives 0 'out/a/: warning: deleted 2 files of an earlier' glshot turntable in/a.obj -r 8 -n 3 -o out/a/
    [ "$(files_in out/a)" = '0000.png 0001.png 0002.png' ]
}

@test "each channel has its file beside the picture, which is the same without them" {
    with_variants v.gltf red
    glshot render v.gltf -r 16 -e 0 -o a.png --channels color,depth,normal,albedo,mask,id --json >a.json
    [ "$(jq -c '.results[0] | [.channels.depth, .ids]' a.json)" = '["a.depth.exr",{"1":"sail"}]' ]
    glshot render v.gltf -r 16 -e 0 -o b.png
    cmp a.png b.png
    pixel_is a.normal.png 8 9 128,128,255,255
    pixel_is a.normal.png 0 0 0,0,0,255 0
    pixel_is a.albedo.png 8 9 0,255,0,255 0
    pixel_is a.mask.png 8 9 255,255,255,255 0
    gives 0 '8-bit grayscale*16-bit grayscale' pngcheck a.mask.png a.id.png
    [ "$(convert a.id.png -format '%[fx:round(p{8,9}*65535)] %[fx:p{0,0}]' info:)" = '1 0' ]
    glshot render v.gltf -r 16 -e 0 --channels mask -o - | cmp - a.mask.png
    gives 2 'JPEG cannot hold ?depth' glshot render v.gltf --channels depth:jpg
    gives 2 'not a channel' glshot render v.gltf --channels colour
    gives 2 '--channels needs a file for each frame' glshot turntable v.gltf --channels color,mask -o a.mp4
}
