# Maps with holes, when they are shrunk.
load helpers

# Green lines, two texels in every eight, on clear black.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    convert -size 8x8 'xc:#0000' -fill '#0f0' -draw 'rectangle 0,0 1,7' -write mpr:tile +delete \
        -size 512x512 xc:none -tile mpr:tile -draw 'color 0,0 reset' PNG32:net.png
}

# A square that fills the picture: MATERIAL [MORE OBJECTS]
net() {
    put a.yaml 'resolution: 37' 'background: transparent' 'camera: {position: [0, 0, 5], ortho: 1}' \
        "objects: [{mesh: plane, material: {unlit: true, $1}}, ${2:-}]"
}

# FILE CHANNEL PERCENT: its mean, within 2.
mean_is() {
    local mean
    mean=$(convert "$1" -channel "${2^}" -separate -format "%[fx:round(100 * mean)]" info:)
    echo "the mean is $mean, and should be $3"
    ((mean >= $3 - 2 && mean <= $3 + 2))
}

@test "a shrunken net keeps its colour and its coverage, for any cutoff and factor" {
    # A line's edges are ramps one texel wide, so its width is three texels less twice the cutoff.
    for case in 'mask 0.5 1 64' 'mask 0.1 1 89' 'mask 0.45 0.5 38' 'blend 0.5 1 64'; do
        read -r mode cutoff factor alpha <<<"$case"
        net "color_map: net.png, alpha: $mode, alpha_cutoff: $cutoff, color: [1, 1, 1, $factor]"
        for way in '' --forward; do
            draw a.yaml $way
            pixel_is out.png 18 18 0,255,0,"$alpha" 4
        done
    done
}

@test "an opacity map of its own does the same, with a colour map or without" {
    convert net.png -alpha off colour.png
    convert net.png -alpha extract opacity.png
    put a.obj 'mtllib a.mtl' 'v 0 0 0' 'v 1 0 0' 'v 1 1 0' 'v 0 1 0' 'vt 0 0' 'vt 1 0' 'vt 1 1' 'vt 0 1' 'usemtl m' 'f 1/1 2/2 3/3 4/4'
    for colour in 'Kd 0 1 0' $'Kd 1 1 1\nmap_Kd colour.png'; do
        put a.mtl 'newmtl m' "$colour" 'map_d opacity.png'
        for way in '' --forward; do
            draw a.obj -r 37 -e 0 --padding 0 --fit view --background transparent --channels color,albedo $way
            convert out.png -alpha extract alpha.png
            mean_is alpha.png r 25
            [ "$(convert out.albedo.png -format '%[fx:int(maxima.g * 255 + 2) >= 255]' info:)" = 1 ]
        done
    done
}

@test "channels and shadows see a shrunken net's share" {
    for mode in mask blend; do
        net "color_map: net.png, alpha: $mode"
        draw a.yaml --channels color,mask
        mean_is out.mask.png r 25
    done
    put a.yaml 'resolution: 16' 'camera: {position: [0, 0, 5], ortho: 0.5}' 'tone_map: none' \
        'lights: {direction: [1, 0, -1], intensity: 1.414, shadows: true}' 'objects:' \
        '- {mesh: {plane: {size: 40}}, material: {color: white, roughness: 1, specular: 0}}' \
        '- {mesh: plane, translate: [-2, 0, 2], material: {color_map: net.png, alpha: mask}}'
    draw a.yaml
    mean_is out.png r 88 # three quarters of the light
}

@test "nets hide what is behind them by their coverage, in any order, and let a later shader blend over them" {
    net 'color_map: net.png, alpha: mask' '{mesh: plane, translate: [0, 0, -1], material: {unlit: true, color: "#f00"}}'
    draw a.yaml
    pixel_is out.png 18 18 191,64,0,255 3
    frag a.frag 'vec4(0, 0, 1, 0.5)'
    net 'color_map: net.png, alpha: mask' '{mesh: plane, translate: [0, 0, 1], shader: a.frag}'
    draw a.yaml --background black
    mean_is out.png g 12
}

@test "an opaque material and a shader of your own get a map's texels as they are" {
    net 'color_map: net.png, alpha: opaque'
    draw a.yaml
    pixel_is out.png 18 18 0,137,0,255 3
    frag a.frag 'texture(u_map, v_texcoord)' 'in vec2 v_texcoord; uniform sampler2D u_map;'
    net 'color_map: net.png, alpha: mask' '{mesh: plane, shader: a.frag, textures: {u_map: net.png}, blend: none}'
    draw a.yaml
    pixel_is out.png 18 18 0,64,0,255 3
}

@test "clear texels do not darken a shrunken net's emission" {
    convert net.png -alpha off glow.png
    for way in '' --forward; do
        put a.yaml 'resolution: 37' 'background: transparent' 'tone_map: none' 'camera: {position: [0, 0, 5], ortho: 1}' \
            'objects: [{mesh: plane, material: {color: black, specular: 0, color_map: net.png, alpha: mask,' \
            '  emissive: white, emissive_map: glow.png}}]'
        draw a.yaml $way
        pixel_is out.png 18 18 0,255,0,64 4
    done
}

@test "an OBJ's colour map holds gloss in its alpha if that would cut away painted triangles of a solid" {
    convert -size 64x64 -seed 1 xc:gray +noise Random paint.png
    convert paint.png \( -size 64x64 xc:white -fill black -draw 'rectangle 0,0 31,63' \) -alpha off -compose CopyOpacity -composite halves.png
    convert paint.png \( -size 64x64 gradient:gray20-gray80 \) -alpha off -compose CopyOpacity -composite uneven.png
    convert paint.png -alpha set -channel A -evaluate set 40% even.png
    convert halves.png -background black -alpha background unpainted.png
    # NAME SECOND_FACE LINE...: each face has one half of the map
    two_faces() {
        put "$1.obj" "mtllib $1.mtl" 'usemtl m' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'v 0 0 -0.1' 'v 1 0 -0.1' 'v 0 1 -0.1' \
            'vt 0.1 0' 'vt 0.4 0' 'vt 0.1 1' 'vt 0.6 0' 'vt 0.9 0' 'vt 0.6 1' 'f 1/1 2/2 3/3' "f $2"
        put "$1.mtl" 'newmtl m' "${@:3}"
    }
    back='4/4 6/6 5/5'
    two_faces gloss "$back" 'map_Kd halves.png'
    two_faces smooth-gloss "$back" 'map_Kd uneven.png'
    two_faces asked "$back" 'map_Kd halves.png' 'map_d halves.png'
    two_faces holes "$back" 'map_Kd unpainted.png'
    two_faces fence '4/4 5/5 6/6' 'map_Kd halves.png'
    two_faces glass "$back" 'map_Kd even.png'
    glshot info --json {gloss,smooth-gloss,asked,holes,fence,glass}.obj |
        json_holds '[.results[].materials[0].alpha] == ["opaque", "opaque", "mask", "mask", "mask", "blend"]'
}
