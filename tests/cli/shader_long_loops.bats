# Shaders whose loops run past llvmpipe's cap.
load helpers

# It gives 1 only if all n * n rounds are run.
SUM='uniform int n; float sum() { float s = 0.; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) s++; return s / float(n * n); }'

drawn_by() {
    gives 0 "$2" identify -format '%[glshot:renderer] %[glshot:origin]' "$1"
}

# Debian 12's llvmpipe has one, and 13's none.
has_cap() {
    [[ $(glshot info) =~ Mesa\ ([0-9]+) ]] && ((BASH_REMATCH[1] < 25))
}

# SCENE [FLAG...]: it is white on both sides of the cap.
is_right() {
    draw "$@" -r 2 --set n=250
    pixel_is out.png 0 0 255,255,255,255 0
    drawn_by out.png 'llvmpipe*forward'
    if has_cap; then
        gives 0 'warning: *past llvmpipe*softpipe' glshot render "$@" -r 2 --set n=270 -o out.png
        drawn_by out.png 'softpipe* softpipe '
    else
        draw "$@" -r 2 --set n=270
    fi
    pixel_is out.png 0 0 255,255,255,255 0
}

@test "long loops are drawn right in every version, with early returns and discards" {
    put toy.frag "$SUM" 'void mainImage(out vec4 c, vec2 p) { c = vec4(sum()); if (p.x > 0.) return; c *= 0.; }'
    is_right toy.frag
    put old.frag 'precision mediump float; uniform float buffer; varying vec2 uv;' "$SUM" '#if __VERSION__ == 100' \
        'float round(float x) { return x * buffer; }' '#endif' 'void main() { gl_FragColor = vec4(round(sum())); }'
    is_right old.frag --set buffer=1
    for version in 120 '430 compatibility'; do
        put a.frag "#version $version" "$SUM" '#define DROP discard' \
            'void main() { if (sum() < 1.) DROP; else gl_FragColor = vec4(1); }'
        is_right a.frag
    done
}

@test "so are those of vertex, geometry and compute shaders" {
    put a.vert '#version 300 es' "$SUM" 'in vec4 a_position; out float v;' 'void main() { gl_Position = a_position; v = sum(); }'
    frag a.frag 'vec4(v)' 'in float v;'
    is_right a.frag
    put g.vert '#version 330' 'in vec4 a_position;' 'void main() { gl_Position = a_position; }'
    put g.geom '#version 330' "$SUM" 'layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; out float v;' \
        'void main() { float s = sum(); for (int i = 0; i < 3; i++) { v = s; gl_Position = gl_in[i].gl_Position; EmitVertex(); } }'
    put g.frag '#version 330' 'in float v; out vec4 c;' 'void main() { c = vec4(v); }'
    put g.yaml 'objects: [{mesh: fullscreen, shader: {vertex: g.vert, geometry: g.geom, fragment: g.frag}}]'
    is_right g.yaml
    for version in '310 es' 450; do
        put c.comp "#version $version" "$SUM" 'layout(local_size_x = 1) in;' \
            'layout(rgba32f, binding = 0) writeonly uniform highp image2D p;' \
            'void main() { barrier(); imageStore(p, ivec2(gl_GlobalInvocationID.xy), vec4(sum())); }'
        put c.yaml 'passes: {p: {compute: c.comp}}'
        is_right c.yaml
    done
}

@test "with no driver that can draw it, it is exit 3 and no picture" {
    has_cap || skip 'this driver has no cap'
    toy a.frag 'vec3(sum())' "$SUM"
    gives 3 'a.frag:1: *no other driver' without_egl glshot render a.frag -r 2 --set n=270 -o a.png
    put t.vert '#version 320 es' 'in vec4 a_position;' 'void main() { gl_Position = a_position; }'
    put t.tesc '#version 320 es' "$SUM" 'layout(vertices = 3) out;' \
        'void main() { gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; barrier();' \
        'gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = sum(); }'
    put t.tese '#version 320 es' 'layout(triangles) in;' \
        'void main() { gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; }'
    put t.frag '#version 320 es' 'out vec4 c;' 'void main() { c = vec4(1); }'
    put t.yaml 'objects: [{mesh: fullscreen, shader: {vertex: t.vert, tess_control: t.tesc, tess_evaluation: t.tese, fragment: t.frag}}]'
    draw t.yaml -r 2 --set n=250
    gives 3 'no other driver*tessellation' glshot render t.yaml -r 2 --set n=270 -o a.png
    [ ! -e a.png ]
}

@test "each frame gets its own driver, and feedback remembers a cut" {
    has_cap || skip 'this driver has no cap'
    toy a.frag 'vec3(sum())' "${SUM/uniform int n;/$'#define n (iFrame == 1 ? 270 : 2)\n'}"
    glshot animate -q a.frag -r 2 --duration 3 --fps 1 -j 1 -o 'plain/%d.png'
    drawn_by plain/0.png llvmpipe
    drawn_by plain/1.png softpipe
    drawn_by plain/2.png llvmpipe
    sed 's/vec3(sum())/texelFetch(iChannel0, ivec2(0), 0).rgb + .2 * sum()/' a.frag >b.frag
    put b.yaml 'passes: {p: {shader: b.frag, textures: {iChannel0: {pass: p}}}}'
    glshot animate -q b.yaml -r 2 --duration 3 --fps 1 -j 1 -o 'fed/%d.png'
    glshot render -q b.yaml -r 2 --fps 1 -t 2 -o still.png
    drawn_by fed/0.png llvmpipe
    drawn_by fed/2.png softpipe
    pixel_is fed/2.png 0 0 153,153,153,255 0
    same still.png fed/2.png
}

@test "a cut in the last tile alone sends the whole picture to softpipe" {
    has_cap || skip 'this driver has no cap'
    toy a.frag 'vec3(sum())' "${SUM/uniform int n;/$'#define n (gl_FragCoord.x > 8399. ? 270 : 1)\n'}"
    glshot render -q a.frag -r 8400x1 -o out.png --json | json_holds '[.. | .renderer? | strings] == ["softpipe"]'
    pixel_is out.png 0 0 255,255,255,255 0
    pixel_is out.png 8399 0 255,255,255,255 0
    drawn_by out.png softpipe
}

@test "an edit that passes the cap does not loosen its test" {
    has_cap || skip 'this driver has no cap'
    toy a.frag 'vec3(.5 + .01 * float(n > 260)) * sum()' "$SUM"
    put scenes/a.yaml 'resolution: 4' 'objects: [{mesh: fullscreen, shader: ../a.frag, uniforms: {n: 2}}]'
    glshot test -q scenes --update
    sed -i 's/n: 2/n: 270/' scenes/a.yaml
    run -1 --separate-stderr glshot test scenes --json
    json_holds '.tests[0] | .cause == ["inputs"] and (.renderer | startswith("softpipe"))' <<<"$output"
}

@test "the reason for the wait comes before the picture does" {
    has_cap || skip 'this driver has no cap'
    endless a.frag
    gives 2 'warning: *softpipe draws*timed out*softpipe draws' glshot render a.frag -r 1 --timeout 2
}
