load helpers

RED=255,0,0,255 GREEN=0,255,0,255 BLUE=0,0,255,255 WHITE=255,255,255,255 BLACK=0,0,0,255

# FILE EXPRESSION [DECLARATIONS]: both stages. `uv` is TexCoord.
stages() {
    put "$1" 'varying vec2 uv;' '#if defined(VERTEX)' 'attribute vec4 VertexCoord, TexCoord; uniform mat4 MVPMatrix;' \
        'void main() { gl_Position = MVPMatrix * VertexCoord; uv = TexCoord.xy; }' '#elif defined(FRAGMENT)' \
        'uniform sampler2D Texture; uniform vec2 TextureSize, InputSize, OutputSize; uniform int FrameCount;' \
        "${3:-}" "void main() { gl_FragColor = $2; }" '#endif'
}

# Red and green above blue and white, and a shader that copies its input.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    convert \( xc:red xc:lime +append \) \( xc:blue xc:white +append \) -append PNG24:source.png
    stages copy.glsl 'texture2D(Texture, uv)'
}

# PRESET... [FLAGS]: each to out/NAME.png.
filter() {
    glshot render -q --strict --texture Texture=source.png -o out/ "$@"
}

size_is() {
    [ "$(identify -format %wx%h "$1")" = "$2" ]
}

@test "a RetroArch shader filters its source upright, opaque and enlarged" {
    stages clear.glsl 'vec4(texture2D(Texture, uv).rgb, 0)'
    sed -E 's/\b(VertexCoord|TexCoord|MVPMatrix|Texture)\b/ruby\1/g' copy.glsl >ruby.glsl
    sed 's/\bTexture\b/decal/g' copy.glsl >decal.glsl
    put modern.glsl '#version 130' '#ifdef VERTEX' 'in vec4 VertexCoord, COLOR; in vec2 LUTTexCoord; out vec4 tint; out vec2 uv;' \
        'void main() { gl_Position = vec4(VertexCoord.xy * 2. - 1., 0, 1); uv = LUTTexCoord; tint = COLOR; }' '#else' \
        '#extension GL_ARB_shader_bit_encoding : require' 'in vec4 tint; in vec2 uv; out vec4 colour; uniform sampler2D Texture;' \
        'float iTime = uintBitsToFloat(0x3f800000u); void mainImage(out vec4 o) { o = iTime * tint * texture(Texture, uv); }' \
        'void main() { mainImage(colour); }' '#endif'
    put three.glslp 'shaders = 3' shader{0,1,2}' = copy.glsl'
    put stretched.glslp 'shaders = 1' 'shader0 = clear.glsl' 'scale_type0 = source'
    put double.glslp 'shaders = 1' 'shader0 = copy.glsl' 'scale_type0 = source' 'scale0 = 2'
    filter ./*.glsl ./*.glslp
    convert source.png -filter point -resize 8x8 wanted.png
    for name in copy clear ruby decal modern three stretched; do same wanted.png "out/$name.png"; done
    size_is out/double.png 4x4
    filter copy.glsl stretched.glslp -r 8 --supersample 2 --background transparent
    same wanted.png out/copy.png
    same wanted.png out/stretched.png
    draw three.glslp --texture Texture=source.png --pass pass1
    same source.png out.png
    gives 2 'last pass*leave out --pass' draw three.glslp --texture Texture=source.png --pass pass2
    draw copy.glsl --texture Texture=source.png -r 4 --sampler Texture=linear,clamp
    pixel_is out.png 1 0 191,64,0,255

    mkdir in
    cp source.png in/small.png
    convert -size 961x2 'xc:#ff000080' in/wide.png
    glshot render -q --strict three.glslp --each Texture=in -o all/
    same wanted.png all/small.png
    size_is all/wide.png 961x2
    pixel_is all/wide.png 0 0 128,0,0,255
    glshot render -q --strict three.glslp --each Texture=in -r source -o plain/
    same source.png plain/small.png
}

@test "a preset's passes have their sizes, formats, sampling and orientation" {
    stages sizes.glsl 'vec4(InputSize, OutputSize.x + FinalViewportSize.y, 255) / 255.' 'uniform vec2 FinalViewportSize;'
    two=('shaders = 2' 'shader0 = copy.glsl' 'shader1 = sizes.glsl')
    put axes.glslp "${two[@]}" 'scale_type_x0 = absolute' 'scale_x0 = 50' 'scale_type_y0 = viewport' 'scale_y0 = 2.7'
    put untyped.glslp "${two[@]}" 'scale0 = 3'
    put chained.glslp 'shaders = 3' shader{0,1}' = copy.glsl' 'shader2 = sizes.glsl' scale_type{0,1,2}' = source' \
        'scale0 = 1.8' 'scale_x0 = 9' 'scale_x1 = 10' 'scale2 = 2'
    stages dim.glsl 'vec4(.002, 2, 0, 1)'
    stages gain.glsl 'texture2D(Texture, uv) * vec4(100, .25, 0, 1)'
    for kind in float srgb no; do put $kind.glslp 'shaders = 2' 'shader0 = dim.glsl' 'shader1 = gain.glsl' "${kind}_framebuffer0 = true"; done
    stages outside.glsl 'texture2D(Texture, vec2(1.25, -.25))'
    for mode in '' clamp_to_edge repeat; do put "wrap$mode.glslp" 'shaders = 1' 'shader0 = outside.glsl' "wrap_mode0 = $mode"; done
    stages level.glsl 'texture2D(Texture, uv, 20.)'
    put mipmaps.glslp 'shaders = 2' 'shader0 = copy.glsl' 'shader1 = level.glsl' 'mipmap_input1 = true'
    stages rows.glsl 'vec4(gl_FragCoord.y < 1.)'
    put to-texture.glslp 'shaders = 1' 'shader0 = rows.glsl' 'scale_type0 = viewport'
    stages edge.glsl 'vec4(uv.y + .5 / OutputSize.y > 1. / OutputSize.y)'
    filter ./*.glslp rows.glsl edge.glsl -r 6x4
    pixel_is out/edge.png 0 0 $WHITE
    pixel_is out/axes.png 0 0 50,10,10,255 0
    pixel_is out/untyped.png 0 0 2,2,10,255 0
    pixel_is out/chained.png 0 0 30,3,64,255 0
    pixel_is out/float.png 0 0 51,128,0,255
    pixel_is out/srgb.png 0 0 54,64,0,255 4
    pixel_is out/no.png 0 0 100,64,0,255
    pixel_is out/wrap.png 0 0 $BLACK
    pixel_is out/wrapclamp_to_edge.png 0 0 $GREEN
    pixel_is out/wraprepeat.png 0 0 $BLUE
    pixel_is out/mipmaps.png 0 0 128,128,128,255
    pixel_is out/to-texture.png 0 0 $WHITE
    pixel_is out/rows.png 0 0 $BLACK
    pixel_is out/rows.png 0 3 $WHITE
}

@test "any chain of copies at whole multiples gives the source back" {
    convert -seed 1 -size 5x3 xc: +noise Random PNG24:source.png
    RANDOM=1 types=(source viewport) wraps=(repeat clamp_to_edge clamp_to_border mirrored_repeat)
    for n in {1..12}; do
        count=$((1 + RANDOM % 5))
        put "$n.glslp" "shaders = $count"
        for ((i = 0; i < count; i++)); do
            printf '%s\n' "shader$i = copy.glsl" "wrap_mode$i = ${wraps[RANDOM % 4]}" "float_framebuffer$i = $((RANDOM % 2))"
            for axis in x y; do
                ((RANDOM % 2)) || printf '%s\n' "scale_type_$axis$i = ${types[RANDOM % 2]}" "scale_$axis$i = $((1 + RANDOM % 3))"
            done
        done >>"$n.glslp"
    done
    filter ./*.glslp -r source
    for n in {1..12}; do same source.png "out/$n.png"; done
}

@test "a pass reads the source, earlier passes and lookup textures by RetroArch's names" {
    stages half.glsl 'texture2D(Texture, uv) * .5'
    stages names.glsl 'pick()' "$(
        echo 'uniform sampler2D OrigTexture, PassPrev3Texture, Pass1Texture, PassPrev2Texture, FIRSTTexture, PassPrev1Texture, LUT;'
        echo 'uniform vec2 OrigInputSize, FIRSTTextureSize; vec4 pick() { vec2 p = vec2(.1); int x = int(gl_FragCoord.x);'
        x=0
        for name in Orig PassPrev3 Pass1 PassPrev2 FIRST PassPrev1; do echo "if (x == $((x++))) return texture2D(${name}Texture, p);"; done
        printf '%s\n' 'if (x == 6) return texture2D(LUT, vec2(.5, .25));' '#ifdef FIRST_ALIAS' \
            'return vec4(OrigInputSize, FIRSTTextureSize.x, 1) / 255.;' '#endif' '}'
    )"
    put names.glslp 'shaders = 3' shader{0,1}' = half.glsl' 'shader2 = names.glsl' 'alias0 = FIRST' 'scale_type0 = source' 'scale0 = 3' \
        'textures = LUT' 'LUT = lut.png'
    gives 1 'names.glslp:9*LUT*no file lut.png' glshot render names.glslp --texture Texture=source.png -r 8x1
    stages alone.glsl 'texture2D(LUT, uv) + texture2D(Texture, uv)' 'uniform sampler2D LUT;'
    gives 1 'nothing sets uniform ?LUT?' glshot render alone.glsl --texture Texture=source.png
    cp source.png lut.png
    draw names.glslp --texture Texture=source.png -r 8x1
    x=0
    for wanted in $RED $RED 128,0,0,255{,,} 64,0,0,255 128,128,0,255; do pixel_is out.png $((x++)) 0 "$wanted"; done
    pixel_is out.png 7 0 2,2,6,255 0
}

@test "earlier frames of a still source are that source, and only feedback replays from frame 0" {
    stages blur.glsl '(texture2D(PrevTexture, uv) + texture2D(Prev6Texture, uv)) / 2.' 'uniform sampler2D PrevTexture, Prev6Texture;'
    stages count.glsl 'vec4(FrameCount, FrameDirection, 0, 0) / 255.' 'uniform int FrameDirection;'
    put period.glslp 'shaders = 1' 'shader0 = count.glsl' 'frame_count_mod0 = 7'
    stages add.glsl 'texture2D(FeedbackTexture, uv) + vec4(.2, 0, 0, 0)' 'uniform sampler2D FeedbackTexture;'
    stages both.glsl 'vec4(texture2D(Texture, uv).r, texture2D(FeedbackTexture, uv).r, 0, 1)' 'uniform sampler2D FeedbackTexture;'
    put feedback.glslp 'shaders = 2' 'shader0 = add.glsl' 'shader1 = both.glsl' 'feedback_pass = 0'
    filter blur.glsl feedback.glslp -r source
    same source.png out/blur.png
    pixel_is out/feedback.png 0 0 51,0,0,255
    filter feedback.glslp count.glsl -r source -t 0.1
    pixel_is out/feedback.png 0 0 204,153,0,255
    pixel_is out/count.png 0 0 3,1,0,255 0
    filter blur.glsl period.glslp -r source -t 100000
    same source.png out/blur.png
    pixel_is out/period.png 0 0 $((3000000 % 7)),1,0,255 0
    gives 2 'past the limit*feedback' filter feedback.glslp -t 100000
}

@test "passes that only delay each other give the same frame in a still and in a sequence" {
    frag clock.frag 'vec4(mod(u_frame, 100.) + 1.) / 255.' 'uniform float u_frame;'
    frag read.frag 'vec4(texture(from, vec2(.5)).rgb, 1)' 'uniform sampler2D from;'
    put delay.yaml 'passes:' '  c: {shader: read.frag, textures: {from: {pass: b}}}' '  b: {shader: read.frag, textures: {from: {pass: a}}}' \
        '  a: {shader: clock.frag}' 'objects: [{mesh: fullscreen, shader: read.frag, textures: {from: {pass: c}}}]'
    glshot animate -q delay.yaml -r 1 --duration 0.2 -o %d.png
    pixel_is 1.png 0 0 $BLACK 0
    pixel_is 5.png 0 0 4,4,4,255 0
    draw delay.yaml -r 1 --fps 1 -t 2000005
    pixel_is out.png 0 0 4,4,4,255 0
}

@test "parameters come from the shader, then each preset in turn, then --set, however the preset was saved" {
    stages shaders/tint.glsl 'vec4(R, G, B, 1)' "$(printf '%s\n' '#pragma parameter R "Red // \\"0.2 0 1' \
        '/*' '#pragma parameter TITLE "-" 0 0 1' '#pragma parameter G "Green" 0.2 0 1 .1' '*/' '#pragma parameter B "Blue" 0.2 0 1' \
        '#ifdef PARAMETER_UNIFORM' 'uniform float R, G, B;' '#endif')"
    mkdir presets
    printf '\xef\xbb\xbfshaders = "1" # one\r\n\r\n// note\r\n#G = 1\r\n\tshader0="..\\shaders\\tint.glsl"\r\nG = 0.4\r\nG = 1\r\nB = "0.4"' >presets/base.glslp
    put more.txt 'B = 0.6'
    put top.glslp '#reference "presets/base.glslp"' '#include more.txt'
    put set.glslp '#reference top.glslp' 'R = 1'
    gives 2 "base.glslp:5*outside the folders*--allow-read $(pwd -P);*.git" filter presets/base.glslp
    mkdir .git
    filter presets/base.glslp top.glslp -r 1
    pixel_is out/base.png 0 0 51,102,102,255
    pixel_is out/top.png 0 0 51,102,153,255
    draw set.glslp --texture Texture=source.png --set R=0.8 -r 1
    pixel_is out.png 0 0 204,102,153,255
}

@test "a preset serves for check, for test and as a scene's shader" {
    put pack/tv.glslp 'shaders = 1' 'shader0 = ../copy.glsl'
    put glshot.yaml 'tests: [pack, scenes]' 'rules: [{match: pack, textures: {Texture: source.png}}]'
    put scenes/shown.yaml 'objects: [{mesh: fullscreen, shader: ../pack/tv.glslp}]' 'textures: {Texture: ../source.png}'
    gives 0 '1 checked, 0 failed' glshot check --strict pack
    gives 1 'incomplete*--texture Texture=FILE' glshot render pack/tv.glslp -r 2
    glshot test -q --update
    convert source.png -filter point -resize 8x8 wanted.png
    same wanted.png golden/shown/default.png
    same wanted.png golden/pack/tv/default.png
    stages copy.glsl 'texture2D(Texture, uv).bgra'
    gives 1 'copy.glsl' glshot test
}

@test "faults in a preset are named, with their lines" {
    bad() {
        put bad.glslp "${@:2}"
        gives 2 "$1" glshot check bad.glslp
    }
    one=('shaders = 1' 'shader0 = copy.glsl')
    bad 'does not say how many passes' 'shader0 = copy.glsl'
    bad 'bad.glslp:1*no ?shader1?' 'shaders = 2' 'shader0 = copy.glsl'
    bad 'from 1 to 55' 'shaders = 1000000000000'
    bad 'bad.glslp:2*lost.glsl*cannot read' 'shaders = 1' 'shader0 = lost.glsl'
    bad 'bad.glslp:2*slang' 'shaders = 1' 'shader0 = copy.slang'
    bad 'bad.glslp:3*no scale type' "${one[@]}" 'scale_type0 = screen'
    bad 'bad.glslp:4*not a number' "${one[@]}" 'scale_type0 = source' 'scale0 = 1,5'
    bad 'add ?scale_x0' "${one[@]}" 'scale_type0 = absolute'
    bad 'nothing gives its file' "${one[@]}" 'textures = LUT'
    bad 'bad.glslp:4*outside the folders' "${one[@]}" 'textures = LUT' 'LUT = ../elsewhere.png'
    bad 'bad.glslp:1*outside the folders' '#include ../elsewhere.txt'
    bad "RetroArch's own folder" '#reference ":/shaders/a.glslp"'
    bad 'leads back to its own file' '#reference bad.glslp'
    stages broken.glsl 'nothing'
    bad 'broken.glsl:8*nothing' 'shaders = 1' 'shader0 = broken.glsl'
    put good.glslp "${one[@]}"
    put extra.glslp '#reference good.glslp' "${one[@]}"
    gives 1 'extra.glslp:2*passes are left out' glshot render extra.glslp --texture Texture=source.png
    touch a.slangp
    gives 2 'does not read slang*.glslp' glshot render a.slangp
    gives 2 'cannot go on a mesh' glshot render good.glslp --mesh cube
    put cube.yaml 'objects: [{mesh: cube, shader: good.glslp}]'
    gives 2 'cube.yaml:1*a scene of its own' glshot render cube.yaml
}
