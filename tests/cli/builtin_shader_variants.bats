# Variants of the built-in shaders that no other test compiles. tests/glslang.py names the lines that need one.
load helpers

# A scene seen head-on, in white light, with no tone map: OBJECTS
head_on() {
    put a.yaml 'resolution: 32' 'camera: {position: [0, 0, 9], ortho: 2}' 'tone_map: none' 'environment: "#fff"' "objects: [$1]"
}

@test "a latlong mesh is a sphere to the built-in material, and to a fragment shader that comes alone" {
    frag a.frag 'vec4(1)'
    for look in 'material: {}' 'shader: a.frag'; do
        head_on "{mesh: latlong, $look}"
        draw a.yaml --background transparent
        [ "$(bounds out.png)" = '8 8 16 16' ]
        pixel_is out.png 8 8 0,0,0,0
    done
}

@test "glass that is half there tints by half, in front of other glass or behind it" {
    glass='roughness: 0, transmission: 1, specular: 0'
    head_on "{mesh: {plane: {size: 2}}, translate: [0, 0, -1], material: {$glass, color: [1, 0, 0, 0.5], alpha: blend}},
        {mesh: plane, material: {$glass, color: white}}"
    for way in '' --forward; do
        draw a.yaml --background white $way
        pixel_is out.png 2 2 255,128,128,255 2   # the picture is blended in sRGB
        pixel_is out.png 16 16 255,188,188,255 2 # and what is behind glass in linear light
    done
}

@test "lines that have normals are lit" {
    head_on '{mesh: {mode: lines, positions: [[-1, 0.03125, 0], [1, 0.03125, 0]], normals: [[0, 0, 1], [0, 0, 1]]},
        material: {color: "#804020", roughness: 1, specular: 0}}'
    draw a.yaml --samples 1
    pixel_is out.png 16 15 128,64,32,255 2
    draw a.yaml --samples 1 --environment none
    pixel_is out.png 16 15 0,0,0,255
}

@test "an occlusion map still darkens where computed occlusion finds nothing" {
    head_on '{mesh: plane, material: {color: white, roughness: 1, specular: 0, occlusion_map: "#808080"}}'
    draw a.yaml --occlusion
    pixel_is out.png 16 16 188,188,188,255 2
}

@test "smooth glass needs no blur, and anisotropy no normal map, in shaders of their own" {
    head_on '{mesh: plane, material: {color: "#f00", roughness: 0, transmission: 1, specular: 0}},
        {mesh: plane, scale: 0.3, translate: [0.75, 0.75, 0], material: {color: white, metallic: 1, anisotropy: 1, anisotropy_map: "#ff80ff"}}'
    draw a.yaml --background white --forward
    pixel_is out.png 16 16 255,0,0,255 2
    pixel_is out.png 28 4 255,255,255,255 2
}

@test "the glslang check fails on a variant that does not compile, and on code that no variant has" {
    check=(/usr/bin/python3 "$ROOT/tests/glslang.py" .)
    MESA_SHADER_DUMP_PATH=$PWD glshot render -q mvp-cube -r 8 -o /dev/null
    "${check[@]}"
    gives 1 'shaders/glshot/material/*: no test compiles this' "${check[@]}" --complete
    sed -i '1a #define vec4 vec5' FS_*
    gives 1 'FS_*ERROR' "${check[@]}"
}
