# A user's own shaders: dialects, includes, uniforms, samplers and passes.
load helpers

ORANGE=255,128,0,255

@test "each dialect compiles as it is, in one batch, on both back ends" {
    body='void main() { gl_FragColor = vec4(1.0, 0.5, 0.0, 1.0); }'
    put plain.frag '#ifdef GL_ES' 'precision mediump float;' '#endif' "$body"
    put bare.fs 'void main() { gl_FragColor = vec4(1, 0.5, 0, 1) * 1; }'
    for version in 100 110 120; do
        put "v$version.fp" "#version $version" "$body"
    done
    for version in '300 es' '310 es' '320 es' 130 150 '330 core' 420 460; do
        put "v${version// /}.glsl" "#version $version" 'out vec4 c;' "${body/gl_FragColor/c}"
    done
    for backend in egl osmesa; do
        glshot render --strict -j 1 -r 2 --backend $backend -o $backend/ ./*.*
        [ "$(find $backend -name '*.png' | wc -l)" = 13 ]
        [ "$(convert $backend/*.png -append -unique-colors -format '%w %[hex:p{0,0}]' info:)" = '1 FF8000' ]
    done
}

@test "old desktop GLSL gets its fixed attributes, matrices and 1D textures" {
    put a.vert 'varying float lit;' 'void main() { lit = (gl_NormalMatrix * gl_Normal).z; gl_FrontColor = gl_Color;' \
        'gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; }'
    put a.frag 'uniform sampler1D ramp; varying float lit;' 'void main() { gl_FragColor = texture1D(ramp, lit * 0.9) * gl_Color; }'
    put a.yaml 'objects: [{mesh: cube, shader: {vertex: a.vert, fragment: a.frag}, attributes: {a_color: [1, 0.5, 0, 1]},' \
        '  textures: {ramp: {pixels: [["#000", "#fff"]], filter: nearest}}}]'
    draw a.yaml -r 32
    pixel_is out.png 16 16 $ORANGE
    pixel_is out.png 0 0 51,51,51,255
}

@test "a vertex shader beside a bare one is used" {
    put a.vert '#version 330 core' 'layout (location = 0) in vec3 aPos; layout (location = 1) in vec2 aTexCoord; out vec2 uv;' \
        'void main() { uv = aTexCoord; gl_Position = vec4(aPos * 0.5, 1); }'
    put a.frag '#version 330 core' 'in vec2 uv; out vec4 c; uniform float blue = 0.2; void main() { c = vec4(step(0.5, uv), blue, 1); }'
    draw a.frag -r 8
    pixel_is out.png 5 2 255,255,51,255
    pixel_is out.png 0 0 0,0,0,255
}

@test "a Shadertoy shader gets its inputs from the clock and from --set, and is opaque" {
    convert -size 5x3 'xc:#000040' t.png
    put a.glsl 'void mainImage(out vec4 c, in vec2 p) {' \
        'if (p.x < 1.) c = vec4(iTime / 10., iFrame % 2, texture(iChannel0, p).b, 0);' \
        'else if (p.x < 2.) c.rgb = vec3(iResolution.x, iFrameRate, 1. / iTimeDelta) / 255.;' \
        'else if (p.x < 3.) c.rgb = vec3(iChannelResolution[0].xy, iChannelTime[1]) / 255.;' \
        'else c.rgb = vec3(iMouse.y, iDate.x - 1990., iDate.w) / 255.; }'
    draw a.glsl -r 4x1 -t 3 --fps 25 --texture iChannel0=t.png --set iMouse=1,77 --background transparent
    pixel_is out.png 0 0 77,255,64,255
    pixel_is out.png 1 0 4,25,25,255 0
    pixel_is out.png 2 0 5,3,0,255 0
    pixel_is out.png 3 0 77,10,3,255 0
}

@test "includes are found beside the file and then by -I, and -D reaches them" {
    put lib/near.glsl '#pragma once' '#include "far.glsl"' 'const float R = 1.0;'
    put more/far.glsl 'const float G = HALF;'
    frag a.frag 'vec4(R, G, 0, ONE)' $'#include "lib/near.glsl"\n#include "lib/near.glsl"\n#if 0\n#include "absent.glsl"\n#endif'
    draw a.frag -r 1 -I more -D HALF=0.5 -D ONE
    pixel_is out.png 0 0 $ORANGE
    gives 2 'lib/near.glsl:2*far.glsl' glshot render a.frag
    put more/far.glsl '#include "loop.glsl"'
    put more/loop.glsl '#include "far.glsl"'
    gives 2 'cycle' glshot render a.frag -I more
}

@test "compile and link errors show the user's own file and line" {
    frag a.frag 'vec4(f())' '#include "lib.glsl"'
    put lib.glsl '// one' 'float f() {' '    return 1.0 +* 2.0;' '}'
    gives 2 'lib.glsl:3:*syntax error*3 |     return 1.0 +' glshot render a.frag
    put lib.glsl '// one' 'float f() {' '    vec2 v = vec3(1.0); return 1.0;' '}'
    gives 2 'lib.glsl:3:*vec2 v = vec3' glshot render a.frag
    frag b.frag 'fog' 'in vec4 fog;'
    put b.vert '#version 300 es' 'out vec3 fog;' 'void main() { fog = vec3(1); gl_Position = vec4(1); }'
    gives 2 'b.frag:3:*cannot link*in vec4 fog;' glshot render b.frag
    for version in '300 es' 330; do
        put c.frag "#version $version" 'in vec3 unused;' 'in vec3 Normal;' 'out vec4 c;' 'void main() { c = vec4(Normal, 1); }'
        gives 2 'c.frag:5:*no vertex shader feeds the input ?Normal*Normal: v_normal' glshot render c.frag
    done
    [ ! -e a.png ]
}

@test "uniforms of every type, in arrays, structs and blocks, arrive as written" {
    put a.frag '#version 300 es' 'struct Light { vec3 colour; bool on; };' \
        'uniform Light lights[2]; uniform ivec3 i; uniform uint u; uniform bvec2 b; uniform float list[3];' \
        'uniform mat2x3 m; uniform vec2 pairs[2];' \
        'layout (std140) uniform Block { float f; vec3 v[2]; layout (row_major) mat2 turn; } block;' \
        'uniform Loose { int n; float u_time; };' 'out vec4 c;' \
        'void main() { c = vec4(lights[1].colour, 1) * float(lights[1].on && i.z == -3 && u == 4000000000u && !b.x && b.y &&' \
        'list[2] == 0.5 && m[1][0] == 4.0 && pairs[1].x == 9.0 && block.f == 2.0 && block.v[1].y == 5.0 &&' \
        'block.turn[1][0] == 3.0 && n == 7 && u_time == 1.5); }'
    put a.yaml 'objects: [{mesh: fullscreen, shader: a.frag}]' \
        'uniforms: {lights: [{colour: [0, 0, 0], on: false}, {colour: "#ff8000", on: true}], i: [1, 2, -3], u: 4000000000,' \
        '  b: [false, true], list: [0, 0, 0.5], m: [1, 2, 3, 4, 5, 6], pairs: [[1, 2], [3, 4]], n: 7,' \
        '  Block: {f: 2}, block: {v: [[1, 2, 3], [4, 5, 6]]}, turn: [1, 2, 3, 4]}'
    for backend in egl osmesa; do
        draw a.yaml -r 1 -t 1.5 --set 'pairs[1]=9,9' --backend $backend
        pixel_is out.png 0 0 $ORANGE
    done
    put b.yaml "$(sed 's/^objects: .*/objects: [{mesh: fullscreen, shader: a.frag, bind: {block.f: u_frame}}]/; s/Block: {f: 2}, //' a.yaml)"
    draw b.yaml -r 1 -t 1.5 --fps 1.4 --set 'pairs[1]=9,9'
    pixel_is out.png 0 0 $ORANGE
    gives 2 'ivec3, which takes 3 numbers, not 2' glshot render a.yaml --set i=1,2
    gives 2 'cannot hold 0.5' glshot render a.yaml --set n=0.5
}

@test "what nobody sets, and what no shader has, get warnings" {
    frag a.frag 'u_tint + texture(u_map, vec2(0))' 'uniform vec4 u_tint; uniform sampler2D u_map;'
    gives 1 'a.frag:3:14: warning: nothing sets uniform ?u_tint*incomplete*u_map' glshot render a.frag -r 1
    gives 0 'no shader has it*did you mean ?u_tint' glshot render a.frag -r 1 --allow-incomplete --set u_tnit=1
    gives 2 '--texture u_map=FILE' glshot render a.frag -r 1 --set u_tint=0,0,0,0 --strict -o strict.png
    [ ! -e strict.png ]
}

@test "bind, instances and extra attributes feed a vertex shader" {
    put a.vert '#version 300 es' 'in vec4 vVertex; in mat4 place; in int green; in float red; uniform mat4 mvp; out vec4 tint;' \
        'void main() { tint = vec4(red, float(green) / 255.0, gl_InstanceID, 1); gl_Position = mvp * place * vVertex; }'
    frag a.frag tint 'in vec4 tint;'
    put a.yaml 'camera: {position: [0, 0, 1], ortho: 2}' 'objects:' \
        '- mesh: {positions: [[-1, -1], [0, -1], [-1, 1], [0, 1]], mode: strip, attributes: {red: [1, 1, 1, 1]}}' \
        '  shader: {vertex: a.vert, fragment: a.frag}' '  bind: {vVertex: a_position, mvp: u_modelViewProjectionMatrix}' \
        '  instances: {green: [128, 7], place: [[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], [1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1]]}'
    draw a.yaml -r 8
    pixel_is out.png 1 4 $ORANGE 0
    pixel_is out.png 6 4 255,7,255,255 0
    sed -i 's/: a_position/: a_positon/' a.yaml
    gives 2 'a.yaml:5:*did you mean ?a_position' glshot render a.yaml
}

@test "3D, array and integer samplers take images too" {
    frag a.frag 'vec4(texture(volume, vec3(0.75)).r, texture(stack, vec3(0, 0, 1)).g, float(texture(whole, vec2(0)).b - 9u), 1)' \
        'uniform sampler3D volume; uniform sampler2DArray stack; uniform highp usampler2D whole;'
    put a.yaml 'objects: [{mesh: fullscreen, shader: a.frag}]' \
        'textures: {volume: &two {layers: ["#000", "#ff8000"]}, stack: *two, whole: "#000009"}'
    draw a.yaml -r 1
    pixel_is out.png 0 0 $ORANGE
}

@test "a feedback pass counts the same frames in a still, a shard, a resumed run and any order of shots" {
    frag add.frag 'texture(t, vec2(0.5)) + 1.0 / 255.0' 'uniform sampler2D t;'
    frag show.frag 'vec4(texture(t, vec2(0.5)).rgb, 1)' 'uniform sampler2D t;'
    for format in rgba8 rgba16f rgba32f; do
        put scenes/a.yaml 'resolution: 2' 'fps: 10' "passes: {sum: {shader: ../add.frag, format: $format}}" 'textures: {t: {pass: sum}}' \
            'objects: [{mesh: fullscreen, shader: ../show.frag}]' 'shots: {late: {time: 2}, early: {time: 1}, again: {time: 1}}'
        draw a -t 1
        pixel_is out.png 0 0 11,11,11,255 0
    done
    glshot animate a --duration 1.2 --shard 3/3
    same a/0010.png out.png
    rm a/0010.png
    glshot animate a --duration 1.2 --resume
    same a/0010.png out.png
    glshot test -q --update -j 1
    same golden/a/early.png out.png
    same golden/a/again.png out.png
}

@test "a pass gets this frame of earlier passes and the last frame of later ones" {
    frag copy.frag 'texture(t, vec2(0.5))' 'uniform sampler2D t;'
    frag count.frag 'vec4(u_frame * 1000.0)' 'uniform float u_frame;'
    frag show.frag 'vec4(vec2(texture(a, vec2(0)).r, texture(c, vec2(0)).r) / 255000.0, cResolution.x / 255.0, 1)' \
        'uniform sampler2D a, c; uniform vec2 cResolution;'
    put a.yaml 'passes:' '  a: {shader: copy.frag, textures: {t: {pass: b}}}' '  b: {shader: count.frag}' \
        '  c: {shader: copy.frag, textures: {t: {pass: b}}, scale: 0.5}' \
        'objects: [{mesh: fullscreen, shader: show.frag, textures: {a: {pass: a}, c: {pass: c}}}]'
    draw a.yaml -r 8 -t 1
    pixel_is out.png 0 0 29,30,4,255 0
}

@test "a cube pass sees each direction the right way round" {
    frag look.frag 'texture(around, way)' 'uniform samplerCube around; uniform vec3 way;'
    spots=('3,1,2' '-3,1,2' '1,3,2' '1,-3,2' '1,2,3' '1,2,-3')
    balls=
    for i in 0 1 2 3 4 5; do
        balls+="{mesh: sphere, cull: back, translate: [${spots[i]}], material: {unlit: true, color: '#${i}00'}},"
    done
    put a.yaml 'background: white' "passes: {p: {cube: [0, 0, 0], resolution: 64, objects: [$balls]}}" \
        'objects: [{mesh: fullscreen, shader: look.frag, textures: {around: {pass: p}}}]'
    for i in 0 1 2 3 4 5; do
        draw a.yaml -r 1 --set "way=${spots[i]}"
        pixel_is out.png 0 0 $((i * 17)),0,0,255
    done
}

@test "a pass's depth and camera make a shadow map" {
    put depth.frag '#version 300 es' 'void main() {}'
    frag lit.frag 'vec4(vec3(texture(map, (u_sunMatrix * v_position).xyz * 0.5 + vec3(0.5, 0.5, 0.49))), 1)' \
        'in vec4 v_position; uniform mat4 u_sunMatrix; uniform sampler2DShadow map;'
    put a.yaml 'camera: {position: [0, 0, 5], ortho: 4}' \
        'passes: {sun: {camera: {position: [3, 0, 3], ortho: 6, near: 1, far: 9}, objects: all, shader: depth.frag}}' \
        'objects: [{mesh: sphere, translate: [0, 0, 1.2]},' \
        '  {mesh: {plane: {size: 4}}, shader: lit.frag, textures: {map: {pass: sun, depth: true}}}]'
    draw a.yaml -r 80
    pixel_is out.png 16 40 0,0,0,255
    pixel_is out.png 64 40 255,255,255,255
}
