# What other hosts do for a shader, and the flags that stand in for a scene file.
load helpers

ORANGE=255,128,0,255

toy() {
    put "$1" "${3:-}" "void mainImage(out vec4 o, vec2 u) { $2 }"
}

@test "variables start at zero without the driver's help, and rewritten lines keep their places" {
    toy out.frag 'o += vec4(1, .5, 0, 0);'
    toy loop.frag 'o = vec4(1, 0, 0, 1); for (float j; j++ < u.x * 8.;) for (float i; i++ < 2.;) o.g += .0625;'
    toy time.frag 'o = vec4(1, iTime, 0, 1);' '#define iTime (iTime * 2.)'
    toy own.frag 'o = texture3D(vec3(1, .5, 0));' 'vec4 texture3D(vec3 p) { return vec4(p, 1); }'
    put wrap.frag 'void mainImage0(out vec4 o, vec2 u);' 'void mainImage(out vec4 o, vec2 u) { mainImage0(o, u); o.g *= .5; }' \
        '#define mainImage mainImage0' 'void mainImage(out vec4 o, vec2 u) { o = vec4(1, 1, 0, 1); }'
    put golf.frag '#define mainImage(o, u) o = vec4(1, .5, 0, 1)'
    put late.frag '#version 100' 'precision mediump float;' 'uniform float time;' '#extension GL_OES_standard_derivatives : enable' \
        'float a = time, b = a * 2.;' 'void main() { gl_FragColor = vec4(fwidth(gl_FragCoord.x), b, 0, 1); }'
    put model.frag 'void main() { gl_FragColor = vec4(1, .5, 0, 1);' '#ifdef MODEL_VERTEX_NORMAL' 'gl_FragColor.b = 1.;' '#endif' '}'
    put narrow.frag '#version 330' 'out vec3 c; void main() { c = vec3(1, .5, 0); }'
    put desktop.frag 'out vec4 c; void main() { float one = 1; c = vec4(one, .5, 0, 1); }'
    put newer.frag 'precision highp float;' 'void main() { gl_FragColor = vec4(1, inverse(mat2(2))[0][0], 0, 1); }'
    put lod.frag '#extension GL_EXT_shader_texture_lod : enable' 'precision highp float; uniform sampler2D t;' \
        'void main() { gl_FragColor = texture2DLodEXT(t, vec2(0), 0.); }'
    draw lod.frag -r 1 --texture 't=#ff8000'
    pixel_is out.png 0 0 $ORANGE
    rm lod.frag
    glsl_zero_init=false glshot render -q --strict -r 1 -t 0.25 --background transparent -o out/ ./*.frag
    [ "$(convert out/*.png -append -unique-colors -format '%w %[hex:p{0,0}]' info:)" = '1 FF8000FF' ]
    toy bad.frag 'float a, b; vec2 c; o = vec4(nothing);'
    gives 2 'bad.frag:2:67:*nothing' glshot render bad.frag
    put worse.frag 'out vec4 c;' 'float one = 1;' 'void main() { c = nothing; }'
    gives 2 'worse.frag:3:*nothing' glshot render worse.frag
}

@test "a channel's size has its depth, the keyboard is idle, and mainCubemap draws each face" {
    toy a.frag 'o = vec4(iChannelResolution[0].z, iChannelResolution[1].z, iChannelResolution[2].y, 255) / 255.;'
    put a.yaml 'objects: [{mesh: fullscreen, shader: a.frag, textures: {iChannel0: {layers: ["#000", "#000"]}, iChannel2: keyboard}}]'
    draw a.yaml -r 1
    pixel_is out.png 0 0 2,0,3,255 0
    put sky.frag 'void mainCubemap(out vec4 o, vec2 u, vec3 from, vec3 way) { o = vec4(way * .5 + .5, 1); }'
    toy look.frag 'o = texture(iChannel0, u.x < 1. ? vec3(2, -1, 2.001) : vec3(-1, 2.001, -2));'
    put b.yaml 'passes: {sky: {cube: [0, 0, 0], shader: sky.frag}}' \
        'objects: [{mesh: fullscreen, shader: look.frag, textures: {iChannel0: {pass: sky}}}]'
    draw b.yaml -r 2x1 -a 40
    pixel_is out.png 0 0 212,85,212,255 2
    pixel_is out.png 1 0 85,212,42,255 2
    draw sky.frag -r 3x1
    pixel_is out.png 1 0 128,128,0,255
}

@test "usual names of attributes and matrices work on a quad and in a scene" {
    put a.vert 'attribute vec4 aVertexPosition; void main() { gl_Position = aVertexPosition; }'
    put a.frag 'void main() { gl_FragColor = vec4(1, .5, 0, 1); }'
    draw a.frag -r 4
    pixel_is out.png 0 3 $ORANGE
    put b.vert '#version 330' 'in vec3 aPos, aNormal; uniform mat4 model, view, projection; out vec3 v_normal;' \
        'void main() { v_normal = mat3(model) * aNormal; gl_Position = projection * view * model * vec4(aPos, 1); }'
    # With .5, green would be 127.5, and the last bit of a normal would decide how it rounds.
    put b.frag '#version 330' 'in vec3 v_normal; out vec4 c; void main() { c = vec4(v_normal * .5 + .5005, 1); }'
    cp b.frag c.frag
    put b.yaml 'background: black' 'objects: [{mesh: cube, shader: {vertex: b.vert, fragment: b.frag}}]'
    draw b.yaml -r 32 -a 30
    pixel_is out.png 20 16 191,128,238,255
    glshot render --strict c.frag --mesh cube -r 32 -a 30
    same c.png out.png
    sed -i 's/aNormal/facing/g' b.vert
    draw b.frag --mesh cube --bind facing=a_normal -r 32 -a 30
    same c.png out.png
    gives 2 'did you mean ?cube' glshot render c.frag --mesh cub
    gives 0 'mesh? is for a shader that covers' glshot render b.yaml --mesh cube -r 1
}

@test "replace keeps a shader's values, and a pass can be read straight" {
    frag a.frag 'vec4(0.25, 0.5, 1, alpha)' 'uniform float alpha;'
    put a.yaml 'background: transparent' 'objects: [{mesh: fullscreen, shader: a.frag, blend: replace}]'
    draw a.yaml -r 8 --set alpha=0.02
    pixel_is out.png 4 4 64,128,255,5
    draw a.yaml -r 8 --set alpha=0.5 --mesh cube
    pixel_is out.png 4 4 64,128,255,128 2
    frag show.frag 'vec4(texture(t, vec2(0.5)).rgb, 1)' 'uniform sampler2D t;'
    put b.yaml 'passes: {p: {background: transparent, objects: [{mesh: plane, shader: a.frag, uniforms: {alpha: 0.5}}]}}' \
        'objects: [{mesh: fullscreen, shader: show.frag, textures: {t: {pass: p}}}]' \
        'shots: {straight: {textures: {t: {pass: p, straight: true}}}}'
    draw b.yaml -r 8
    pixel_is out.png 0 0 32,64,128,255
    draw b.yaml -r 8 --shot straight
    pixel_is out.png 0 0 64,128,255,255 2
}

@test "glslsandbox's surface is centred, and its backbuffer holds the last frame" {
    put a.frag 'varying vec2 surfacePosition; uniform sampler2D backbuffer;' \
        'void main() { gl_FragColor = vec4(surfacePosition * .5 + .5, texture2D(backbuffer, vec2(0)).b + .2, 1); }'
    draw a.frag -r 4x2 -t 1 --fps 2
    pixel_is out.png 0 0 32,159,153,255
}

@test "storage buffers and spare outputs get warnings" {
    put b.frag '#version 310 es' 'layout (std430, binding = 0) readonly buffer B { vec4 v[]; };' \
        'layout (location = 0) out vec4 c;' 'layout (location = 1) out vec4 glow;' 'void main() { c = glow = v[0]; }'
    gives 0 'b.frag:4:*nothing takes output ?glow*b.frag:2:*storage buffer ?B' glshot check b.frag
    put c.frag 'void main() { gl_FragData[0] = vec4(1);' 'gl_FragData[1] = vec4(1); }'
    gives 0 'c.frag:2: warning: nothing takes' glshot check c.frag
}

@test "--glsl, --prelude, --sampler and -r source need no scene file" {
    put a.frag '#version 100' 'void main() { RESULT = vec4(float(__VERSION__ - 300) / 255., 0, 0, 1); }'
    put first.glsl 'out vec4 RESULT;'
    draw a.frag -r 1 --glsl 330 --prelude first.glsl
    pixel_is out.png 0 0 30,0,0,255 0
    gives 2 '--glsl? must be 100, 300es' glshot render a.frag --glsl 200
    convert xc:black xc:white +append lut.png
    convert -size 5x3 xc:red wide.png
    toy b.frag 'o = texture(iChannel0, vec2(1.1, 0)) + 0. * texture(iChannel1, u);'
    draw b.frag --texture iChannel0=lut.png --texture iChannel1=wide.png -r source --sampler iChannel0=nearest,clamp
    [ "$(identify -format %wx%h out.png)" = 2x1 ]
    pixel_is out.png 0 0 255,255,255,255 0
    draw b.frag --texture iChannel1=wide.png --texture iChannel0=lut.png -r source --sampler iChannel0=nearest
    pixel_is out.png 4 2 0,0,0,255 0
    gives 2 'nearest*not*nerest' glshot render b.frag --sampler iChannel0=nerest
    gives 2 'no texture is given' glshot render b.frag -r source
}

@test "--each filters a folder, and goes on past a damaged photo" {
    toy a.frag 'o = 1. - texture(iChannel0, u / iResolution.xy);'
    mkdir -p photos/more
    convert -size 3x2 'xc:#007fff' photos/one.png
    convert -size 2x5 xc:black photos/more/two.jpg
    put photos/broken.png broken
    gives 2 'broken.png*2 drawn' glshot render a.frag --each iChannel0=photos -o out/
    pixel_is out/one.png 2 1 $ORANGE
    pixel_is out/more/two.png 1 4 255,255,255,255
    rm photos/broken.png
    gives 2 'input' glshot render a.frag --each iChannel0=photos -o photos/
    pixel_is photos/one.png 0 0 0,127,255,255
}

@test "--vary gives a frame for each value, a labelled sheet, or a run over a clip" {
    toy a.frag 'o = vec4(red, float(green) / 255., 0, 1);' 'uniform float red; uniform int green;'
    glshot render --strict a.frag -r 2 --vary red=0:1:3 --vary green=10:20:2 -o frames/
    pixel_is frames/0001.png 0 0 128,10,0,255
    pixel_is frames/0005.png 0 0 255,20,0,255
    draw a.frag -r 64x8 --vary red=0:1:3 --set green=0 --sheet 2
    [ "$(identify -format %wx%h out.png)" = 128x36 ]
    pixel_is out.png 70 4 128,0,0,255
    pixel_is out.png 0 20 255,0,0,255
    convert out.png -crop 64x10+0+8 +repage first.png
    convert out.png -crop 64x10+64+8 +repage second.png
    differ first.png second.png
    glshot animate --strict a.frag -r 2 --duration 1 --fps 5 --vary red=1:0 --set green=0 -o run/
    pixel_is run/0001.png 0 0 191,0,0,255
    pixel_is run/0004.png 0 0 0,0,0,255
    gives 2 'NAME=FROM:TO:STEPS' glshot render a.frag --vary red=0:1
    gives 2 'only with --vary' glshot render a.frag --sheet 2
}

@test "check compiles shaders, libraries and every shot, and writes nothing" {
    put lib/good.glsl 'float twice(float x) { return 2. * x; }'
    put lib/bad.glsl '// one' 'float f() { return nothing; }'
    frag a.frag 'vec4(VALUE)'
    put a.yaml 'objects: [{mesh: fullscreen, shader: a.frag}]' 'shots: {one: {defines: {VALUE: 1}}, two: {}}'
    gives 2 'bad.glsl:2:*2 checked, 1 failed' glshot check lib
    gives 2 'a.frag:5:*VALUE' glshot check a.yaml
    glshot check --json --strict lib/good.glsl a.yaml -D VALUE | json_holds '.results | length == 2 and all(has("error") | not)'
    [ -z "$(find . -name '*.png')" ]
}
