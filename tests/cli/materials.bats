load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 -B "$ROOT/tests/cli/materials.py"
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp -r "$BATS_FILE_TMPDIR"/* .
}

# A scene seen head-on, 4 units high, with no tone map: OBJECTS [LINE...]
flat() {
    put a.yaml 'resolution: 32' 'camera: {position: [0, 0, 9], ortho: 4}' 'tone_map: none' "objects: [$1]" "${@:2}"
}

GLASS='roughness: 0, transmission: 1'

@test "each extension matches its golden" {
    put scenes/product.yaml 'preset: product' 'resolution: 160' 'objects: [{mesh: ../flask.glb}]'
    cp -r "$ROOT/tests/materials" golden
    gives 0 '12 passed, 0 failed' glshot test --strict ${UPDATE:+--update --exact}
    [ -z "${UPDATE:-}" ] || cp -r golden/* "$ROOT/tests/materials"
}

@test "each extension gives the value that its specification does" {
    glshot render -q --strict probes/*.json -o probes/
    count=0
    for wanted in probes/*.txt; do
        pixel_is "${wanted%.txt}.png" 127 0 "$(cat "$wanted")" "$([[ $wanted == *irid* ]] && echo 6 || echo 1)"
        count=$((count + 1))
    done
    [ $count = 11 ]
}

@test "a material with nineteen different maps draws as its factors do, within 16 samplers" {
    maps='' factors='ior: 1.5, thickness: 0.2, attenuation_distance: 1, attenuation_color: "#80ff80"' row=
    for map in color metallic_roughness occlusion emissive specular specular_color transmission thickness diffuse_transmission \
        diffuse_transmission_color sheen_roughness clearcoat clearcoat_roughness iridescence iridescence_thickness; do
        row+='"#fff",' # equal maps would share a sampler
        maps+="${map}_map: {wrap: clamp, pixels: [[$row]]}, "
    done
    maps+='sheen_color_map: "#800000", normal_map: "#8080ff", clearcoat_normal_map: {pixels: [["#8080ff", "#8080ff"]]}, anisotropy_map: "#ff80ff"'
    factors+=', color: "#c08040", metallic: 0.2, roughness: 0.4, emissive: "#200", transmission: 0.3, diffuse_transmission: 0.3'
    factors+=', sheen_roughness: 0.5, clearcoat: 0.5, clearcoat_roughness: 0.2, iridescence: 0.5, anisotropy: 0.5'
    flat "{mesh: {sphere: {radius: 2}}, material: {$factors, sheen_color: '#800000'}}"
    glshot render -q --strict a.yaml -o factors.png
    flat "{mesh: {sphere: {radius: 2}}, material: {$factors, $maps}}"
    MESA_GLSL=dump MESA_SHADER_CACHE_DISABLE=true glshot render -v --strict --forward a.yaml -o maps.png &>log
    glshot compare factors.png maps.png --max-delta 3 --max-pixels 1%
    [ "$(grep -Eo 'sampler2D(Array)? u_(map|prefiltered|behind)\w*' log | sort -u | wc -l)" = 16 ]
    glshot render -q --strict a.yaml -o maps.png
    glshot compare factors.png maps.png --max-delta 3 --max-pixels 1%
}

@test "glass shows light from before the tone map, other glass, a user's shader, and nothing that is in front" {
    pane="{mesh: {plane: {size: 2}}, material: {$GLASS, color: [0.5, 0.5, 0.5]}}" # lets 0.205 through
    flat "$pane, {mesh: {plane: {size: 4}}, translate: [0, 0, -1], material: {color: black, emissive: white}}" 'environment: none' 'exposure: 2'
    draw a.yaml
    pixel_is out.png 16 16 234,234,234,255
    flat "{mesh: plane, material: {$GLASS, color: '#ff0'}}, {mesh: plane, translate: [0, 0, -1], material: {$GLASS, color: '#0ff'}}" 'environment: none' 'background: white'
    draw a.yaml
    pixel_is out.png 16 16 0,246,0,255
    frag a.frag 'vec4(0, 0.5, 1, 1)'
    flat "{mesh: fullscreen, shader: a.frag}, {mesh: {plane: {size: 4}}, material: {roughness: 1, transmission: 1, color: white, specular: 0}},
        {mesh: plane, translate: [0, 0, 1], material: {unlit: true, color: '#f00'}}" 'environment: none'
    draw a.yaml
    pixel_is out.png 16 16 255,0,0,255
    pixel_is out.png 21 16 0,128,255,255 2
}

@test "roughness blurs what is behind glass" {
    for case in '0 255' '0.8 210'; do
        flat "{mesh: {plane: {size: 4}}, material: {color: white, specular: 0, transmission: 1, roughness: ${case% *}}},
            {mesh: {plane: {size: 4}}, translate: [-2, 0, -1], material: {unlit: true, color: white}}" 'environment: none' 'background: black'
        draw a.yaml
        pixel_is out.png 14 16 "${case#* },${case#* },${case#* },255" "$((${case#* } == 255 ? 1 : 20))"
    done
}

@test "on a transparent background glass is mostly clear, and over white it is as on white" {
    flat "{mesh: {sphere: {radius: 2}}, material: {$GLASS, thickness: 1, color: '#ffe0c0'}}"
    glshot render -q a.yaml --background white -o white.png
    draw a.yaml --background transparent
    convert out.png -background white -flatten -evaluate add 128 over.png # it rounds down otherwise
    glshot compare white.png over.png --max-delta 2
    alpha=$(convert out.png -format '%[fx:int(255 * p{16,16}.a)]' info:)
    ((alpha > 40 && alpha < 140))
}

@test "a model's variants, cameras and lights are used when asked for" {
    glshot render -q --strict own.glb -r 8 --all-variants -o '{variant}.png'
    pixel_is red.png 4 4 255,0,0,255
    pixel_is blue.png 4 4 0,0,255,255
    gives 2 'no variant*red*blue' glshot render own.glb --variant green
    draw own.glb -r 64 --background transparent --model-camera wide
    [ "$(bounds out.png)" = '24 24 16 16' ]
    draw own.glb -r 64 --background transparent --model-camera 1
    [ "$(bounds out.png)" = '0 16 32 32' ]
    gives 2 'no camera*0: wide' glshot render own.glb --model-camera 2
    # 2 pi candela from 2 away is half of the light that shows white. The cone ends at 0.51 from the middle.
    draw own.glb -r 65 --model-camera 1 --model-lights --tone-map none
    pixel_is out.png 16 32 188,188,188,255
    pixel_is out.png 26 32 0,0,0,255
    gives 0 'no lights of its own' glshot render flask.glb -r 8 --model-lights --shading clay
}
