# check --portable: each kind of finding with its line, and the clean shaders that are nearest to each.
# shellcheck disable=SC2016 # the backticks are those of messages
load helpers

# FILE LINE...: an ES 3.00 shader whose main has these lines, from line 6 on. x runs from 0 to 1. PRECISION and BEFORE are optional.
body() {
    put "$1" '#version 300 es' "precision ${PRECISION:-highp} float;" "uniform vec2 u_resolution; uniform float u_time; ${BEFORE:-}" \
        'out vec4 colour;' 'void main() { float x = gl_FragCoord.x / u_resolution.x;' "${@:2}" '}'
}

# STATUS FINDINGS ARGUMENT...: the findings are just these, as KIND:FILE:LINE, and every shader was tried.
finds() {
    local code=0 got
    glshot check --portable --json -j 1 -r 32x8 "${@:3}" >found.json || code=$?
    got=$(jq -r '[.results[].findings[] | "\(.kind):\(.file | sub(".*/"; "")):\(.line // "")"] | join(" ")' found.json)
    if [ "$code" != "$1" ] || [ "$got" != "$(xargs <<<"$2")" ] || grep -q -e --portable found.json; then
        printf 'wanted exit %s and: %s\ngot exit %s and: %s\n' "$1" "$2" "$code" "$got"
        cat found.json
        return 1
    fi
}

@test "16 bits break a hash, a clock, a length and an integer, and leave a gradient and an edge, on any CPU" {
    PRECISION=mediump
    body clean.frag 'colour = vec4(x, step(0.3, x), 0.5 + 0.5 * sin(u_time), 1);'
    body hash.frag 'float y = x * 2.0;' 'y = fract(sin(y) * 43758.5453);' 'colour = vec4(y, x, 0, 1);'
    body clock.frag 'colour = vec4(0, 0, 0, 1);' 'colour.r += fract(x + u_time * 30.0);'
    body length.frag 'colour = vec4(vec3(length(vec2(x * 400.0)) / 600.0), 1);'
    body kept.frag 'highp float y = gl_FragCoord.x;' 'colour = vec4(vec3(fract(sin(y) * 43758.5453)), 1);'
    PRECISION=highp
    body int.frag 'uint n = uint(gl_FragCoord.x);' 'colour = vec4(float(n * 2654435761u >> 24) / 255.0, 0, 0, 1);'
    BEFORE='precision highp int;' body wide.frag 'colour = vec4(float(uint(gl_FragCoord.x) * 2654435761u >> 24) / 255.0, 0, 0, 1);'
    finds 1 'precision:clock.frag:7 precision:hash.frag:7 precision:int.frag:7 precision:length.frag:6' .
    json_holds '.results[1].findings[0] | .time == 100.25 and .pixels > 100 and .diff == "portable-diffs/clock-precision.png"' <found.json
    with_sse2 finds 1 precision:clock.frag:7 clock.frag clean.frag --diff sse2
    same sse2/clock-precision.png portable-diffs/clock-precision.png
    finds 0 '' clock.frag --time 0
}

@test "a mediump float is rounded just as packHalf2x16 does, at every exponent" {
    value='highp uint n = uint(gl_FragCoord.x + 32.0 * gl_FragCoord.y) * 2654435761u;
        highp float exact = uintBitsToFloat(n & 0x807ff800u | (100u + (n >> 4) % 46u) << 23); mediump float low = exact;
        highp float wanted = unpackHalf2x16(packHalf2x16(vec2(exact))).x;'
    # The first is white unless some value is wrong, and the second shows that values do change.
    body right.frag "$value" 'colour = vec4(low == exact || low == wanted);'
    body changed.frag "$value" 'colour = vec4(low == exact);'
    finds 1 precision:changed.frag:7 right.frag changed.frag
}

@test "a loop that never ends at 16 bits is a finding, and no hang" {
    PRECISION=mediump body a.frag 'float sum = 2048.0;' 'while (sum < 2050.0 + x) sum += 0.5;' 'colour = vec4(sum > 2049.0);'
    finds 1 precision:a.frag:7 a.frag --timeout 60
}

@test "what was never set is found, unless the host zeroes it" {
    BEFORE='struct S { float a[2]; bool b; };' body parts.frag 'S s;' 'float sum, unused, set; set = x;' 'vec2 pair[2];' \
        'sum += set; s.a[0] = 0.0; pair[0] = pair[1] = vec2(0);' 'colour = vec4(sum, s.a[1], pair[1].x, 1);'
    BEFORE='float global; void f(out float y, float x) { if (x > 0.5) y = 1.0; }' body out.frag 'float y; f(y, x);' 'colour = vec4(y, global, 0, 1);'
    body output.frag 'colour.rgb = vec3(x);'
    toy toy.frag 'sum' 'vec3 sum;'
    toy ends.frag 'f(uv.x), 0, 0' 'float f(float x) { if (x > 0.5) return 1.0; }'
    finds 1 'unset:ends.frag:1 unset:out.frag:3 unset:out.frag:3 unset:output.frag:4 unset:parts.frag:6 unset:parts.frag:7' .
    json_holds '[.results[].findings[].message | capture("`(?<n>[a-z]+)` (is|can)").n] == ["f", "global", "y", "colour", "s", "sum"]' <found.json
}

@test "each undefined result is found on its line, but only if it shows" {
    # Each call has a column of the picture to itself, and min keeps NaN out of that.
    show() { echo "if (int(gl_FragCoord.x) == $1) colour.r = min(float($2) * 0.1 + 0.3, 1.0);"; }
    lines() {
        local column=0 call
        for call; do show $((column++)) "$call"; done
    }
    start='float z = u_time, n = z - 2.0; int i = int(n); float a[2]; a[0] = 1.0; a[1] = 2.0; colour = vec4(0, 0, 0, 1);'
    body a.frag "$start" "$(lines 'pow(n, 2.0)' 'pow(z, z)' 'smoothstep(1.0, 0.0, x)' 'smoothstep(z, z, x)' 'clamp(vec2(x), 1.0, z)' \
        'sqrt(n)' 'inversesqrt(n)' 'log(n)' 'log2(vec3(n))' 'asin(n)')"
    body b.frag "$start" "$(lines 'acos(n)' 'acosh(n)' 'atanh(n)' 'atan(z, z)' 'mod(x, z)' 'normalize(vec2(z))' 'round(z + 0.5)' 'i % 3' \
        '5 / (i + 2)' 'a[-i]')"
    BEFORE='uniform highp sampler2D t;' body c.frag "$start" "$(lines '8u >> i + 34' 'uint(n)' 'texelFetch(t, ivec2(i), 0).r')"
    body clean.frag "$start" "$(lines 'pow(abs(n), 2.0)' '(n > 0.0 ? sqrt(n) : 0.0)' 'max(log(z), -1.0)' 'round(z + 0.4)' '-i % 3' \
        'smoothstep(0.5 - fwidth(z), 0.5 + fwidth(z), x)')"
    finds 1 "$(printf 'undefined:a.frag:%s ' {7..16}; printf 'undefined:b.frag:%s ' {7..16}; printf 'undefined:c.frag:%s ' 7 8 9)" . --time 0
}

@test "a line is found through an include, a macro, a vertex shader, a pass and a shot" {
    put lib.glsl '#define FALL(x) smoothstep(1.0, 0.0, x)' 'float fall(float x) {' 'return FALL(x); }'
    put pass.frag '#version 300 es' 'precision highp float;' '#include "lib.glsl"' 'out vec4 c;' 'void main() { c = vec4(fall(0.3)); }'
    put a.vert '#version 300 es' 'in vec4 a_position; uniform mat4 u_modelViewProjectionMatrix; out float v;' 'void main() {' \
        'gl_Position = u_modelViewProjectionMatrix * a_position; v = 1.0;' '#ifdef BAD' 'v = pow(a_position.x, 2.0);' '#endif' '}'
    frag a.frag 'vec4(v, texture(t, vec2(0.5)).r, 0, 1)' 'in float v; uniform sampler2D t;'
    put a.yaml 'passes: {p: {shader: pass.frag}}' 'shots: {good: {}, bad: {defines: {BAD: 1}}}' \
        'objects: [{mesh: cube, shader: {vertex: a.vert, fragment: a.frag}, textures: {t: {pass: p}}}]'
    finds 1 'undefined:lib.glsl:3 undefined:a.vert:6' a.yaml --supersample 2
    json_holds '[.results[0].findings[].shot] == ["good", "bad"]' <found.json
}

@test "NaN and infinity are found in the picture and in a pass, but not for a uniform that was left out" {
    body nan.frag 'float y = x / 2.0;' 'y /= floor(x * 2.0);' 'colour = vec4(y / 4.0, 0, 0, 1);'
    BEFORE='uniform float size, edge;' body unfed.frag 'colour = vec4(x / size, smoothstep(edge, size, x), 0, 1);'
    put alpha.frag 'void mainImage(out vec4 c, vec2 p) { c = vec4(1, 0, 0, 1.0 / floor(p.x)); }'
    put pass.yaml 'passes: {p: {shader: nan.frag}}'
    put meant.yaml 'passes: {p: {shader: nan.frag, finite: false}}'
    finds 1 'not-finite:nan.frag:7 not-finite:nan.frag:7' nan.frag unfed.frag alpha.frag meant.yaml pass.yaml
    json_holds '.results[4].findings[0] | .pixels == 128 and .message == "pass `p` has NaN or infinity, from a division here"' <found.json
    pixel_is portable-diffs/nan-not-finite.png 0 0 0,255,255,255
    put viewer.frag 'precision highp float;' 'uniform sampler2D u_buffer0;' 'void main() {' '#ifdef BUFFER_0' \
        '  gl_FragColor = vec4(1.0 / floor(gl_FragCoord.x));' '#else' \
        '  gl_FragColor = min(texture2D(u_buffer0, vec2(0.5)), 1.0);' '#endif' '}'
    finds 1 'not-finite:viewer.frag:5' viewer.frag
}

@test "text that ES refuses is found, and a host's own allowances are not" {
    white='void main() { gl_FragColor = vec4(1.0); }'
    put a.frag '#version 120' "$white"
    put b.frag "$white"
    put c.frag 'precision highp float;' 'void main() { gl_FragColor = vec4(1.0) * 1; }'
    put d.frag '#version 100' 'uniform float u_time;' "$white"
    put e.frag 'precision highp float; uniform float u_time;' '#extension GL_EXT_draw_buffers : enable' 'float t = u_time;' \
        'void f(int n) { vec2 v = vec2(0); for (int i = 0; i < 2; i++) v[i] = 1.0;' 'for (int i = 0; i < n; i++) v[0] = 1.0;' 'v[n] = 1.0;' \
        'v = fwidth(v); }' "$white"
    put f.vert 'attribute vec4 a_position; uniform float u_time;' 'void main() { gl_Position = a_position + u_time; }'
    put f.frag 'precision mediump float;' 'uniform float u_time;' 'void main() { gl_FragColor = vec4(u_time); }'
    toy g.frag 't, 0, 0' 'float t = iTime;'
    put h.glsl 'float library(float x) { return pow(x, 2.0); }'
    finds 1 'invalid:a.frag:1 invalid:b.frag: invalid:c.frag:2 invalid:d.frag:2 invalid:e.frag:3 invalid:e.frag:2 invalid:e.frag:7
        invalid:e.frag:5 invalid:e.frag:6 invalid:f.frag:2' . --time 0
    [ ! -e portable-diffs ]
}

@test "what ES 3.0 does not guarantee is found" {
    convert -size 2049x1 xc:red wide.png
    put a.frag '#version 310 es' '#extension GL_EXT_gpu_shader5 : require' 'precision highp float; out vec4 c; void main() { c = vec4(1); }'
    frag b.frag 'v[224] + texture(t[16], vec2(0))' 'uniform vec4 v[225]; uniform sampler2D t[17];'
    frag fits.frag 'v[223] + texture(t, vec2(0))' 'uniform vec4 v[224]; uniform sampler2D t;'
    put c.vert '#version 300 es' 'in vec4 a_position; out mat4 m[4];' 'void main() { gl_Position = a_position; m[0] = m[1] = m[2] = m[3] = mat4(1); }'
    frag c.frag 'm[3][3]' 'const int N = 2; in mat4 m[2 * N];'
    put d.yaml 'passes:' '  p: {shader: fits.frag, outputs: [a, b, c, d, e], resolution: 1,' '      textures: {t: wide.png}}' \
        '  q: {shader: fits.frag, format: rgba16f, resolution: 1, textures: {t: "#f00"}}'
    finds 1 'needs:a.frag:1 needs:a.frag:2 needs:b.frag:3 needs:b.frag:3 needs:c.frag:3 needs:d.yaml:3 needs:d.yaml:2 needs:d.yaml:4' \
        a.frag b.frag c.frag d.yaml fits.frag
}

@test "a transition is tried midway, on two pictures" {
    put a.glsl 'vec4 transition(vec2 p) {' 'return mix(getFromColor(p), getToColor(p), pow(1.0 - 4.0 * progress, 2.0)); }'
    finds 1 undefined:a.glsl:2 a.glsl
}

@test "a diff replaces only glshot's own, and errors and shaders that cannot be followed are not passed" {
    toy a.frag 'smoothstep(1.0, 0.0, uv.x), 0, 0'
    check=(glshot check --portable -r 8 -j 1 a.frag)
    gives 1 'a.frag:2: `smoothstep` is undefined*hint:*seen in 64 pixels at time 0: portable-diffs/a-undefined.png*1 checked, 1 failed' "${check[@]}"
    gives 1 'a-undefined.png*a-undefined-2.png' "${check[@]}" a.frag
    gives 2 'a-undefined.png*input' "${check[@]}" --texture iChannel0=portable-diffs/a-undefined.png
    put mine/a-undefined.png mine
    gives 2 'smoothstep*glshot did not write this file' "${check[@]}" --diff mine
    [ "$(cat mine/a-undefined.png)" = mine ]
    gives 1 mine/a-undefined.png "${check[@]}" --diff mine --overwrite
    gives 0 '0 failed' glshot check a.frag
    gives 2 'only with --portable' glshot check a.frag --diff mine
    toy broken.frag nonsense
    gives 2 'smoothstep*nonsense' "${check[@]}" broken.frag
    toy odd.frag '1, 0, 0' $'#define F(x) x\n#if F(1)\n#endif'
    gives 1 'odd.frag:2: incomplete: --portable cannot follow this condition' glshot check --portable -r 8 odd.frag
}

@test "the built-in scenes need only what they are known to" {
    cp -r "$ROOT/scenes" "$ROOT/shaders" .
    sed -i '/^shots:/,$d; s/resolution: 384/resolution: 16/; s/count: 65536/count: 1024/' scenes/*.yaml # for speed
    finds 1 'needs:deferred.yaml:7 needs:ink.yaml:7 needs:particles-move.comp:1 needs:particles.yaml:14' scenes -r 24 --time 0.04
}

@test "the built-in material is clean, and is tried only when that is asked for" {
    put a.yaml 'lights: [{position: [2, 2, 2]}]' 'objects: [{mesh: sphere, material: {color: "#c84", roughness: 0.3}}]'
    mkdir plain tried
    MESA_SHADER_DUMP_PATH=$PWD/plain finds 0 '' a.yaml --trace --trace-samples 1
    MESA_SHADER_DUMP_PATH=$PWD/plain finds 0 '' a.yaml
    MESA_SHADER_DUMP_PATH=$PWD/tried finds 0 '' a.yaml -r 24 -D GLSHOT_CHECK_BUILT_IN
    run -1 grep -rq glshot_instrumentation plain
    grep -rq 'glshot_normalize (' tried
}

@test "--portable tries a shot's frames" {
    put a.frag 'precision highp float;' 'uniform float u_time;' 'void main() { gl_FragColor = vec4(sqrt(abs(u_time - 2.0) - 0.5)); }'
    put a.yaml 'resolution: 4' 'objects: [{mesh: fullscreen, shader: a.frag}]' 'shots: {all: {frames: 4, duration: 4}}'
    gives 1 'a.frag:3*at time 2' glshot check --portable a.yaml
}
