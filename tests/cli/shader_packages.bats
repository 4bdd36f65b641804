load helpers

ORANGE=255,128,0,255

# TYPE OUTPUT_ID CODE [INPUTS]: one pass of a Shadertoy export.
tab() {
    jq -n --arg type "$1" --arg id "$2" --arg code "$3" "{\$type, \$code, outputs: [{\$id}], inputs: [${4:-}]}"
}

shades() {
    echo "void mainImage(out vec4 o, vec2 u) { $1 }"
}

@test "a Shadertoy export has its Common, buffers, media and samplers, and test takes it" {
    convert 'xc:#004000' 'xc:#008000' -append photo.png
    media='{channel: 0, type: "texture", filepath: "/media/a/photo.png", sampler: {filter: "nearest", vflip: "false"}}'
    a='type: "buffer", id: "4dXGR8"'
    mkdir scenes
    {
        tab image 4dfGRr "$(shades 'o = texture(iChannel0, u) + texture(iChannel1, u);')" \
            '{channel: 0, type: "buffer", id: "XsXGR8"}, {channel: 1, type: "keyboard"}'
        tab buffer XsXGR8 "$(shades 'o = texture(iChannel1, u) + texture(iChannel0, vec2(.9));')" "$media, {channel: 1, $a}"
        tab buffer 4dXGR8 "$(shades 'o = texture(iChannel0, u) + vec4(STEP, 0, 0, 0);')" "{channel: 0, $a}"
        tab common '' 'const float STEP = .25;'
    } | jq -s '{renderpass: .}' >scenes/toy.json
    gives 1 'toy.json#Buffer B: incomplete*no file scenes/photo.png*--texture bufferB.iChannel0=' glshot render toy -r 1
    gives 1 'no file scenes/photo.png' glshot test --update
    draw toy -r 1 -t 0.1 --texture iChannel0=photo.png
    pixel_is out.png 0 0 $ORANGE
    draw toy -r 1 -t 0.1 --texture bufferB.iChannel0=photo.png --sampler bufferB.iChannel0=linear,no-mipmap
    pixel_is out.png 0 0 255,109,0,255
    mv photo.png scenes
    glshot test -q --update
    pixel_is golden/toy/default.png 0 0 64,128,0,255
    jq '{Shader: .} | (.. | objects | select(has("channel"))) |= {channel, id, sampler, ctype: .type, src: .filepath}' \
        scenes/toy.json >scenes/api.json
    draw api -r 1 -t 0.1
    pixel_is out.png 0 0 $ORANGE
    iconv -t utf-16 scenes/api.json >scenes/wide.json
    draw wide -r 1 -t 0.1
    pixel_is out.png 0 0 $ORANGE
    cp scenes/api.json api.yaml
    gives 2 'from Shadertoy*ends in .json' glshot check api.yaml
    sed -i 's/= .25;/= 1.;\\n\\nfloat x = nothing;/' scenes/toy.json
    gives 2 'toy.json#Common:3:*3 | float x = nothing' glshot render toy
}

@test "Shadertoy's cube maps and volumes are found, and a path cannot lead elsewhere" {
    mkdir -p in/media/a
    convert xc:black in/media/a/sky.png
    for i in 1 2 3 4 5; do convert "xc:#0${i}0" "in/media/a/sky_$i.png"; done
    printf 'BIN\0\1\0\0\0\1\0\0\0\2\0\0\0\1\0\0\0\20\100' >in/fog.bin
    {
        tab image '' "$(shades 'o = texture(iChannel0, vec3(0, -1, 0)) + texture(iChannel1, vec3(.75)) + texture(iChannel2, vec3(0, 0, 1));')" \
            '{channel: 0, type: "cubemap", filepath: "/media/a/sky.png"}, {channel: 1, type: "volume", filepath: "/media/a/fog.bin"},
             {channel: 2, type: "cubemap", id: "4dX3Rr"}'
        tab cubemap 4dX3Rr 'void mainCubemap(out vec4 o, vec2 u, vec3 from, vec3 way) { o = vec4(0, 0, way.z, 0); }'
    } | jq -s '[{renderpass: .}]' >in/a.json
    draw in/a.json -r 1
    pixel_is out.png 0 0 64,51,255,255
    truncate -s 21 in/fog.bin
    gives 2 'fog.bin: this is not a volume' glshot check in/a.json
    for path in ../out.png "$PWD/out.png" https://example.invalid/out.png; do
        tab image '' "$(shades 'o = texture(iChannel0, u);')" "{channel: 0, type: \"texture\", filepath: \"$path\"}" |
            jq '{renderpass: [.]}' >in/b.json
        gives 2 'no file in/out.png' glshot check --strict in/b.json
    done
}

@test "ISF has its inputs, imports, passes and vertex shader" {
    convert -size 4x2 'xc:#000040' in.png
    convert 'xc:#000020' 'my mark.png'
    # shellcheck disable=SC2016 # the dollars are ISF's
    put a.fs '/*{ "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "rise", "TYPE": "float", "DEFAULT": 100},' \
        '{"NAME": "parts", "TYPE": "long", "VALUES": [2, 4]}, {"NAME": "unread", "TYPE": "color"},],' \
        '"IMPORTED": {"mark": {"PATH": "my mark.png"}},' \
        '"PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true, "WIDTH": "floor($WIDTH / $parts)"}, {}] }*/' \
        'varying float shift;' 'void main() {' 'if (PASSINDEX == 0) gl_FragColor = IMG_THIS_PIXEL(sum) + rise;' \
        'else gl_FragColor = vec4(IMG_PIXEL(sum, vec2(0)).r / 1000.0, (IMG_SIZE(sum).x + shift) / 255.0, 0, 0) +' \
        '    IMG_NORM_PIXEL(inputImage, isf_FragNormCoord) + IMG_THIS_PIXEL(mark); }'
    put a.vs 'varying float shift;' 'void main() { isf_vertShaderInit(); shift = RENDERSIZE.y * 10.0; }'
    draw a.fs -r source --texture inputImage=in.png -t 0.1
    pixel_is out.png 0 0 102,22,96,255
    put a.yaml 'objects: [{mesh: fullscreen, shader: a.fs}]' 'textures: {inputImage: in.png}' 'uniforms: {parts: 4, rise: 200}'
    draw a.yaml -r 4x2
    pixel_is out.png 0 0 51,21,96,255
    gives 1 'a.fs:1: incomplete: ?inputImage*--texture inputImage=FILE' glshot render a.fs -r 2
    glshot check --strict a.fs
    rm 'my mark.png'
    gives 2 'no file my mark.png' glshot check --strict a.fs
    put b.fs '/*{"PASSES": [{"TARGET": "t"}, {"TARGET": "t"}]}*/' 'void main() { gl_FragColor = IMG_THIS_PIXEL(t) + vec4(.5, .25, 0, 1); }'
    draw b.fs -r 2 -t 1
    pixel_is out.png 0 0 $ORANGE
    sed -i 's/"long"/"short"/' a.fs
    gives 2 'a.fs:2:*TYPE ?short' glshot check a.fs
    sed -i 's/"IMPORTED":/"IMPORTED"/' a.fs
    gives 2 'a.fs:3: the ISF header is not JSON' glshot check a.fs
    put c.fs '/*{"INPUTS": [{"NAME": "x; float y", "TYPE": "float"}]}*/' 'void main() {}'
    gives 2 'cannot name an input' glshot check c.fs
}

@test "a transition has its defaults, and its progress is the time" {
    convert xc:red from.png
    convert xc:lime to.png
    put a.glsl 'uniform vec2 a /* = vec2(0.1) */, b; // = vec2(0.0, -0.1); // both' 'uniform bool on; // = true' \
        'vec4 transition(vec2 uv) { vec4 c = mix(getFromColor(uv), getToColor(uv), progress);' \
        'return vec4(c.rg, on ? (a.y - b.y) * ratio : 0., 1); }'
    images=(--texture from=from.png --texture to=to.png -r 2x1)
    draw a.glsl "${images[@]}" -t 0.25
    pixel_is out.png 0 0 191,64,102,255
    draw a.glsl "${images[@]}" -t 7 --set on=false
    pixel_is out.png 0 0 0,255,0,255
    glshot check --strict a.glsl
    gives 0 '4 frames drawn' glshot animate a.glsl "${images[@]}" --fps 4
    put b.frag 'uniform float progress; void main() { gl_FragColor = vec4(progress); }'
    gives 0 'nothing sets uniform ?progress' glshot check b.frag
}

@test "VS Code's directives give channels, passes, uniforms and a keyboard" {
    convert xc:black 'xc:#000040' +append 'a lut.png'
    put lib/count.glsl '#iChannel0 "self"' '#iUniform float rise = 0.125 in { 0, 1 } step 0.1' \
        'void main() { gl_FragColor = texture2D(iChannel0, vec2(0)) + vec4(0, rise, 0, 0); }'
    put a.glsl '#iChannel0 "file://lib/count.glsl"' '#iChannel5 "file://a lut.png"' '#iChannel5::MagFilter "Nearest"' \
        '#iChannel5::WrapMode "Clamp"' '#iUniform color3 tint = color3(1, 0, 0)' '#iKeyboard' \
        "$(shades 'o.rgb = tint + texture(iChannel0, u).rgb + texture(iChannel5, vec2(1.1)).rgb + float(isKeyDown(Key_A));')"
    draw a.glsl -r 1 -t 0.1
    pixel_is out.png 0 0 255,128,64,255
    put b.glsl '#iChannel0 "https://example.invalid/far.png?x=1"' "$(shades 'o = texture(iChannel0, u);')"
    gives 0 'b.glsl:1: warning*nothing is downloaded*far.png' glshot check b.glsl
    put c.glsl '// one' '#iChannel0::WrapMode "Tile"' "$(shades '')"
    gives 2 'c.glsl:2:*no setting WrapMode' glshot check c.glsl
}
