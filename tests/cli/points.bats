# Points with neither colours nor normals are shaded by depth.
load helpers

# FILE SCALE COUNT: points spread evenly over a sphere.
ball() {
    awk -v r="$2" -v n="$3" 'BEGIN { for (i = 0; i < n; i++) { y = 1 - (2 * i + 1) / n; s = sqrt(1 - y * y)
        print "v", r * s * cos(2.4 * i), r * y, r * s * sin(2.4 * i) } }' >"$1"
}

# The green of out.png at X Y.
green() {
    convert out.png -format "%[fx:int(255 * p{$1,$2}.g)]" info:
}

@test "a bare scan is lit like a solid, at any scale and from any side" {
    ball a.obj 1 20000
    draw a.obj -r 64 --color '#00c000'
    (($(green 24 22) > $(green 32 32) && $(green 32 32) > $(green 44 46) + 50))
    [ "$(convert out.png -format '%[fx:p{44,46}.r]' info:)" = 0 ]
    mv out.png plain.png
    for scale in 1e-9 1e9; do
        ball a.obj $scale 20000
        draw a.obj -r 64 --color '#00c000' -a 100
        for at in '24 22' '32 32' '44 46'; do
            # shellcheck disable=SC2086 # two words
            pixel_is out.png $at "0,$(convert plain.png -format "%[fx:int(255 * p{${at/ /,}}.g)]" info:),0,255" 10
        done
    done
    draw a.obj -r 64 --color black --background white
    (($(green 44 46) > $(green 32 32) + 30))
}

@test "a few bare points show near and far, and coloured ones keep their colours" {
    local points='mode: points, positions: [-1, 0, 1, 1, 0, -1]'
    put a.yaml 'camera: {position: [0, 0, 5], ortho: 4}' 'point_size: 4' 'objects:' "- {mesh: {$points}}" \
        "- {mesh: {$points, colors: [[0, 0.4, 1], [0, 0.4, 1]]}, translate: [0, 1, 0]}" \
        "- {mesh: {$points}, material: {color: '#ff6600'}, translate: [0, -1, 0]}"
    draw a.yaml -r 64
    (($(green 16 32) > $(green 48 32) + 50))
    for x in 16 48; do
        pixel_is out.png $x 16 0,102,255,255
        pixel_is out.png $x 48 255,102,0,255
    done
}

@test "a file's plain material colours the shading, and a scene's colour is flat" {
    ball ball.obj 1 20000
    put a.mtl 'newmtl a' 'Kd 0 0.8 0'
    { echo 'mtllib a.mtl' && cat ball.obj && echo "p $(seq -s ' ' 20000)"; } >a.obj
    draw ball.obj -r 64 --color '#00cc00'
    mv out.png bare.png
    draw a.obj -r 64
    glshot compare bare.png out.png --max-delta 1
    put a.yaml 'objects: [{mesh: a.obj, material: {color: "#00cc00"}}]'
    draw a.yaml -r 64
    pixel_is out.png 44 46 0,204,0,255
}
