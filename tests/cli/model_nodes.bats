load helpers

models() {
    /usr/bin/python3 "$ROOT/tests/cli/model_nodes.py" "$@"
}

# FILE: a box of two groups, on a large floor.
box() {
    put "$1" 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'v 1 1 0' 'v -9 0 -9' 'v 9 0 -9' 'v 0 0 9' 'vt 0 0' "${@:2}" \
        'o box' 'g base' 'f 1 2 3' 'g lid' 'f 2 4 3' 'o floor' "${FLOOR:-}" 'f 5/1 6/1 7/1'
}

# The ids that show in a picture.
ids_in() {
    convert "$1" -depth 16 -endian LSB gray:- | od -An -v -tu2 -w2 | sort -nu | xargs
}

@test "any choice of nodes draws what a model without the others does, with its framing, shadow and depth" {
    models random
    options=(-q --strict -j 1 -r 48 -e 30 --shadow --occlusion --channels 'color,depth:png')
    glshot render all.yaml --all-shots "${options[@]}" -o 'chosen/{shot}.png'
    glshot render [0-5].yaml "${options[@]}" -o written/
    for file in {0..5}{,.depth}.png; do
        same "chosen/$file" "written/$file"
    done
}

@test "a name matches as info prints it, and ids keep their numbers" {
    models formats
    gives 0 '"a%1B\[2J%0Ab" (node 4): 1 triangle' glshot info odd.gltf
    for case in 'pin[1]=0 2' 'pin[0-9]=0 3' 'a%1B[2J%0Ab=0 4' 'node 5=0 5' 'node 3=0 3' '*1=0 3'; do
        draw odd.gltf -r 48 --channels id --isolate "${case%=*}"
        [ "$(ids_in out.id.png)" = "${case#*=}" ]
    done
}

@test "each format names its nodes, and info lists them as a tree" {
    models formats
    box box.obj
    glshot info --json box.obj mesh.gltf slicer.3mf geometry.dae | json_holds '[.results[] | [.tree[] | "\(.depth) \(.name)"]] == [
        ["0 box.obj", "1 box", "2 base", "2 lid", "1 floor"], ["0 node 1", "1 lid"], ["0 node 1", "1 box", "2 lid"], ["0 scene", "1 lid"]]'
    put a.yaml 'objects: [{mesh: cube}, {name: left, mesh: box.obj}, {mesh: box.obj}]'
    glshot info --json a.yaml | json_holds '.results[0].tree | length == 8 and .[0].name == "object 1" and .[1].triangles == 3 and
        .[3] == {name: "box", node: 2, parent: 2, depth: 2, meshes: 2, triangles: 2} and .[7].same_as == 2'
}

@test "a large tree is cut down in the text, and whole with --verbose or --json" {
    models large
    for name in deep wide; do
        glshot info $name.gltf >text
        [ "$(wc -l <text)" -lt 120 ]
        [ "$(wc -L <text)" -lt 100 ]
        grep -qE 'and 49(01|40) more' text
        [ "$(glshot info -v $name.gltf | grep -c '^ .*"')" = 5001 ]
        glshot info --json $name.gltf | json_holds '.results[0].tree | length == 5001'
    done
    gives 2 'every mesh is hidden' draw deep.gltf --hide link7
}

@test "a pattern that matches nothing is an error with the nearest names, and so is hiding everything" {
    box box.obj
    gives 2 $'no node ?Flor? to hide; the nearest names are:\n  "floor"' draw box.obj --hide Flor
    gives 2 'no node ?box.o\*? to isolate' draw box.obj --isolate 'box.o*'
    gives 2 'nothing is left to draw' draw box.obj --isolate lid --hide box
    put a.yaml 'objects:' '- {mesh: box.obj}' '- {mesh: cube, hide: lid}'
    gives 2 'a.yaml:3:22: there is no object or node ?lid?' draw a.yaml
    put b.yaml 'objects: [{mesh: cube}]' 'hide: [[a]]'
    gives 2 'b.yaml:2:8: *a name or a pattern' draw b.yaml
    [ ! -e out.png ]
}

@test "in a batch, --hide need match in only one model, and --isolate in each" {
    box box.obj
    square other 'Kd 1 0 0'
    gives 0 'other.obj: warning: ?floor? matches no node' glshot render box.obj other.obj -r 16 --hide floor -o out/
    gives 2 'none of the models has a node ?flor?' glshot render box.obj other.obj -r 16 --hide floor --hide flor -o out/
    gives 2 'other.obj: there is no node ?lid?' glshot render box.obj other.obj -r 16 --isolate lid -o out/
}

@test "in a scene, objects' names match, in passes too; hide adds up, and the last isolate counts" {
    box box.obj
    frag show.frag 'texture(u_seen, gl_FragCoord.xy / 32.0)' 'uniform sampler2D u_seen;'
    put a.yaml 'resolution: 32' 'isolate: ball' 'objects:' '- {name: ball, mesh: sphere, translate: [-1, 0, 0]}' \
        '- {name: crate, mesh: box.obj, hide: floor}' '- {mesh: cube, translate: [2, 0, 0], material: {color_map: lost.png}}' \
        'shots: {ball: {}, others: {isolate: [crate, object 3], hide: object 3}}'
    glshot render a.yaml -q --strict --all-shots --channels id -o '{shot}.png'
    [ "$(ids_in ball.id.png)" = '0 1' ]
    [ "$(ids_in others.id.png)" = '0 2' ]
    glshot views a.yaml -q --shot others --layout axes --sheet 3 -r 16 --json | json_holds '.results[0].size == [1, 1, 0]'
    put b.yaml 'resolution: 32' 'camera: {position: [0, 0, 4]}' 'objects:' '- {mesh: sphere}' \
        '- {name: screen, mesh: fullscreen, shader: show.frag, depth: false, blend: replace, textures: {u_seen: {pass: seen}}}' \
        'passes: {seen: {objects: [{mesh: cube, name: block, material: {unlit: true, color: "#f00"}}]}}' 'shots: {with: {}, without: {hide: block}}'
    glshot render b.yaml -q --all-shots --isolate block --allow-incomplete -o '{shot}.png'
    pixel_is with.png 16 16 255,0,0,255
    pixel_is without.png 16 16 51,51,51,255
}

@test "a face shows from behind once its back is hidden, whatever was drawn before" {
    put a.mtl 'newmtl red' 'Ke 1 0 0' 'Kd 0 0 0' 'newmtl blue' 'Ke 0 0 1' 'Kd 0 0 0'
    put a.obj 'mtllib a.mtl' 'v -1 -1 0' 'v 1 -1 0' 'v 0 1 0' 'v 0 2 0' 'g front' 'usemtl red' 'f 1 2 3' 'g back' 'usemtl blue' 'f 3 2 1' \
        'g spike' 'f 2 4 3'
    put a.yaml 'objects: [{mesh: a.obj}]' 'angle: 180' 'shots: {a: {}, b: {hide: back}, c: {hide: spike}, d: {}}'
    glshot render a.yaml -q --strict -j 1 -r 32 --all-shots -o '{shot}.png'
    for shot in b c; do
        draw a.yaml -r 32 --shot $shot
        same out.png $shot.png
    done
    differ a.png b.png
    same a.png d.png
}

@test "a missing texture counts only for a part that shows" {
    put box.mtl 'newmtl plain' 'Kd 1 0 0' 'newmtl baked' 'map_Kd lost.png'
    FLOOR='usemtl baked' box box.obj 'mtllib box.mtl' 'usemtl plain'
    draw box.obj -r 16 --hide floor
    gives 1 'a texture is missing' glshot render box.obj -r 16 --hide lid
}

@test "the patterns are in a golden's record, in the command that repeats a test, and in what --resume compares" {
    box models/box.obj
    put glshot.yaml 'tests: [models]' 'rules: [{match: "*", resolution: 32, hide: floor}]'
    glshot test -q --update
    put glshot.yaml 'tests: [models]' 'rules: [{match: "*", resolution: 32, hide: [floor, "l*"]}]'
    run -1 glshot test --json -q
    json_holds '.tests[0] | (.changed_inputs | index("hide")) and (.command | contains("--hide floor --hide '"'l*'"'"))' <glshot-report/results.json
    for case in base=1 base=0 lid=1; do
        glshot render models/box.obj -r 16 --resume --isolate "${case%=*}" --json | json_holds ".results[0].drawn == ${case#*=}"
    done
}

@test "--up takes the other end of an axis, and mirrors nothing" {
    put y.obj 'v 0 0 0' 'v 2 0 0' 'v 0 3 1' 'f 1 2 3'
    put _x.obj 'v 0 0 0' 'v 0 2 0' 'v -3 0 1' 'f 1 2 3'
    put _y.obj 'v 0 0 0' 'v 2 0 0' 'v 0 -3 -1' 'f 1 2 3'
    put _z.obj 'v 0 0 0' 'v 2 0 0' 'v 0 1 -3' 'f 1 2 3'
    glshot render y.obj -q -r 32 -a 30
    for axis in x y z; do
        draw _$axis.obj -r 32 -a 30 --up -$axis
        same out.png y.png
    done
}
