# --edges, --section and the wireframe. tests/unit has their geometry.
load helpers

# NAME X Y Z [FACES]: an OBJ of a box about the origin, with these half-sizes.
box() {
    put "$1.obj" "v "{-,}"$2 "{-,}"$3 "{-,}"$4" "f 1 2 4 3" "f 5 7 8 6" "f 1 5 6 2" "f 3 4 8 7" "f 1 3 7 5" "${5-f 2 6 8 4}"
}

# FILE CROP: how many pixels' worth of line there are, on white.
ink() {
    convert "$1" -crop "$2" +repage -colorspace gray -negate -format '%[fx:round(10*mean*w*h/0.94)/10]' info:
}

white() {
    put white.yaml 'background: "#ffffff"' 'tone_map: none' 'ortho: true' 'fit: view' 'padding: 0.1' \
        "objects: [{mesh: $1, material: {color: '#ffffff', unlit: true}}]"
}

cap_area() {
    convert "$1" -depth 8 rgb:- | od -An -v -tu1 -w3 | awk '$1 > 2 * $2 && $1 > 76 { count++ } END { print int(100 * count / NR + 0.5) }'
}

@test "a flat face has a line round it and none across, however it is divided" {
    # A T-junction, a crack that no vertex closes, triangles that overlap, faces back to back, and two meshes.
    local corners=('v 0 0 0' 'v 4 0 0' 'v 4 4 0' 'v 0 4 0')
    put junction.obj "${corners[@]}" 'v 1 1 0' 'f 1 2 3' 'f 1 5 4' 'f 5 3 4'
    put crack.obj "${corners[@]}" 'v 0 0.000001 0' 'v 4 4.000001 0' 'f 1 2 3' 'f 5 6 4'
    put overlap.obj "${corners[@]}" 'f 1 2 3' 'f 2 3 4' 'f 3 4 1'
    put backed.obj "${corners[@]}" 'f 1 2 3 4' 'f 4 3 2 1'
    put split.obj "${corners[@]}" 'o a' 'f 1 2 3' 'o b' 'f 1 3 4'
    for name in junction crack overlap backed split; do
        white $name.obj
        draw white.yaml --edges -r 100
        [ "$(ink out.png 70x70+15+15)" = 0 ]
        [[ $(ink out.png 20x10+0+45) == 12.[45] ]]
    done
}

@test "lines are as wide at every slope and size of sample, and wider in a large picture, which is drawn in tiles" {
    put slopes.obj 'v 0 0 0' 'v 4 0 0' 'v 4 4 0' 'v 2 4 0' 'f 1 2 3 4'
    white slopes.obj
    for flags in '--samples 1' '--supersample 3' --forward; do
        # shellcheck disable=SC2086 # it is two words
        draw white.yaml --edges -r 100 $flags
        [[ $(ink out.png 60x10+0+45) == 1[34].* ]] # 1.25 pixels wide, and 11.2 long
    done
    draw white.yaml --edges -r 1800 --supersample 2
    [[ $(ink out.png 40x1000+1600+400) == @(199|200)?* ]]
}

@test "a pocket shows from straight above, its hidden side does not, and a smooth shape has only its outline" {
    put pocket.yaml 'background: "#ffffff"' 'tone_map: none' 'ortho: true' 'fit: view' 'padding: 0.1' 'edges: true' 'objects:' \
        '- {mesh: cube, material: &white {color: "#ffffff", unlit: true}, scale: [1, 1, 0.01]}' \
        '- {mesh: sphere, material: *white, scale: 0.5, translate: [0, 0, 0.3]}'
    draw pocket.yaml -r 100
    [ "$(ink out.png 20x20+40+40)" = 0 ]
    [[ $(ink out.png 20x2+20+49) == 2.[4-7] ]]
    draw pocket.yaml -r 100 -a 180
    [ "$(ink out.png 70x70+15+15)" = 0 ]
}

@test "lines are light on black, opaque on a clear background, and in no other channel" {
    box a 1 1 1
    draw a.obj --edges -r 50 --ortho --fit view --padding 0.11 -e 0 --background transparent --color '#000000'
    pixel_is out.png 5 25 128,128,128,255
    glshot render a.obj -r 50 -q --channels color,depth,mask -o plain/
    glshot render a.obj -r 50 -q --channels color,depth,mask -o lines/ --edges
    [ "$(glshot compare plain lines --exact --json | jq -c '[.. | .match? | booleans] | map(select(.)) | length')" = 2 ]
    gives 1 'incomplete: an object places its own vertices' glshot render toon-torus --edges -r 16
}

@test "a crease counts as it is scaled, and only what shows has lines or hides them" {
    put ridge.obj 'v -1 -1 0' 'v -1 1 0' 'v 0 -1 0.1' 'v 0 1 0.1' 'v 1 -1 0' 'v 1 1 0' 'f 1 3 4 2' 'f 3 5 6 4'
    white ridge.obj
    draw white.yaml --edges -r 100
    [ "$(ink out.png 20x10+40+45)" = 0 ]
    white 'ridge.obj, scale: [1, 1, 10]'
    draw white.yaml --edges -r 100
    [[ $(ink out.png 20x10+40+45) == 12.[45] ]]
    cp out.png alone.png
    for other in 'color_mask: none, depth: false' 'shading: wireframe, color_mask: none'; do
        sed "s/}\]\$/}, {mesh: cube, translate: [0, 0, 2], $other}]/" white.yaml >both.yaml
        draw both.yaml --edges -r 100
        same out.png alone.png
    done
    sed -i 's/shading: wireframe, color_mask: none/depth: false/' both.yaml
    gives 1 'incomplete: an object has its own depth or stencil test' glshot render both.yaml --edges -r 16
}

@test "a wireframe hides its far side, and no solid" {
    box a 1 1 1
    put a.yaml 'background: transparent' 'camera: {position: [0, 0, 5], fov: 40}' 'objects:' '- {mesh: a.obj, shading: wireframe}'
    draw a.yaml -r 100
    # The far face's lower side would pass here.
    [ "$(convert out.png -crop 6x12+47+67 -alpha extract -format '%[max]' info:)" = 0 ]
    [ "$(convert out.png -crop 6x12+47+78 -alpha extract -format '%[max]' info:)" != 0 ]
    for alpha in ff 80; do
        echo "- {mesh: cube, material: {color: '#ff0000$alpha', unlit: true}, cull: back}" | cat a.yaml - >b.yaml
        draw b.yaml -r 100 --tone-map none
        pixel_is out.png 50 42 "255,0,0,$((16#$alpha))"
    done
}

@test "a section is in the file's own coordinates, and its cap is in each channel, on either back end" {
    box a 1 2 3
    for flag in --samples=4 --forward; do
        glshot views a.obj -q --strict --up z --section z=1.5 --layout axes --ortho -r 40 --channels color,depth,normal,id $flag -o "v$flag/"
    done
    glshot compare v--samples=4 v--forward
    put a.yaml 'camera: {position: [0, 0, 10]}' 'objects: [{mesh: a.obj, material: {color: "#00ff00"}, section: {z: 1.5}}]'
    for flag in --samples=4 --forward; do
        glshot render a.yaml -q --strict -r 21 --channels color,depth:npy,normal:npy $flag -o out.png
        /usr/bin/python3 -c 'import glob, numpy
depth, normal = (numpy.load(*glob.glob(f"out*{name}*.npy"))[10, 10] for name in ("depth", "normal"))
assert abs(depth - 8.5) < 1e-4 and numpy.allclose(normal[:3], [0, 0, 1], atol=1e-4)'
        (($(cap_area out.png) > 20))
    done
    draw a.obj -r 21 --section z --color '#e07000' --ortho -e 0
    [ "$(cap_area out.png)" = 0 ]
    [ "$(convert out.png -format '%[fx:p{10,10}.b > 2 * p{10,10}.r]' info:)" = 1 ]
    draw a.yaml -r 21 --section -z
    [ "$(cap_area out.png)" = 0 ]
    draw a.yaml -r 21 --section none
    [ "$(cap_area out.png)" = 0 ]
}

@test "a mesh that is not closed is left open, and one that is closed by several nodes is capped" {
    box open 1 1 1 ''
    gives 0 'not closed, which is left open' glshot render open.obj --section x -a -90 -r 20 -o out.png
    [ "$(cap_area out.png)" = 0 ]
    box lidded 1 1 1 $'o lid\nf 2 6 8 4'
    draw lidded.obj --section x -a -90 -r 20
    (($(cap_area out.png) > 20))
}

@test "a cavity has no cap, in any node, and each cap has its node's id, whatever its shader" {
    box outer 2 2 2
    box inner 1 1 1
    # The same faces, for the next eight vertices, and the other way round.
    awk '/^f/ { print "f", $5 + 8, $4 + 8, $3 + 8, $2 + 8; next } 1' inner.obj >cavity
    { echo 'o outer' && cat outer.obj && echo 'o cavity' && cat cavity; } >hollow.obj
    draw hollow.obj --section z -r 40 -e 0 --ortho --fit view --padding 0
    [ "$(cap_area out.png)" = 75 ]
    # Inside out and apart, it is a solid of its own. A loose face leaves its node open, but not that solid.
    { echo 'o left' && cat outer.obj && echo 'o right' && awk '/^v/ { $2 += 5 } 1' cavity; } >two.obj
    printf '%s\n' 'v 4 1.5 -1' 'v 4 1.5 1' 'v 4 1.9 0' 'f -1 -2 -3' >>two.obj
    glshot render two.obj -q --section z -r 80x40 -e 0 --ortho --fit view --padding 0 --channels color,id:npy -o out.png
    /usr/bin/python3 -c 'import numpy; assert list(numpy.load("out.id.npy")[20, [20, 50, 70]]) == [2, 0, 3]'
    [ "$(cap_area out.png)" = 63 ]
    frag blue.frag 'vec4(0, 0, 1, 1)'
    put own.yaml 'objects: [{mesh: cube, shader: blue.frag, section: z}]'
    draw own.yaml -r 20
    (($(cap_area out.png) > 20))
}

@test "a scene's objects share one plane, which what moves passes through" {
    put a.yaml 'background: transparent' 'camera: {position: [0, 0, 10]}' 'section: x' \
        'objects: [{mesh: cube, translate: [-1, 0, 0]}, {mesh: cube, translate: [2, 0, 0]}]'
    draw a.yaml -r 60
    read -r left _ width _ < <(bounds out.png)
    ((left + width < 30 && width > 6))
    put b.yaml 'section: z=0' 'objects:' '- {mesh: cube, scale: [2, 1, 0.5], rotate: {axis: [0, 1, 0], speed: 90}}' '- {mesh: cube, scale: 0.01}'
    glshot animate b.yaml -q --strict -r 40 --fps 1 --duration 2 -j 1 -o frames/
    frames=(frames/*.png)
    draw b.yaml -r 40 -t 1
    same out.png "${frames[1]}"
    (($(cap_area "${frames[0]}") > 3 * $(cap_area "${frames[1]}")))
}

@test "a section that misses, or is not one, is refused" {
    box a 1 2 3
    gives 2 'z=4 cuts nothing away*between -3 and 3' glshot render a.obj --section z=4
    gives 2 'y=-2 leaves nothing*between -2 and 2' glshot render a.obj --section y=-2
    gives 2 'such as z, -y or x=12.5*not ?z=1,5' glshot render a.obj --section z=1,5
    put a.yaml 'objects: [{mesh: cube, section: z}, {mesh: cube, section: z=-5}]'
    gives 2 'z=-5 leaves nothing' glshot render a.yaml
    gives 2 'cannot cut this object' glshot render globe --section z
}
