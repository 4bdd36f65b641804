# What shaders declare through macros and conditionals.
load helpers

@test "an input is fed however macros declare it" {
    for lines in '#define IN in|IN vec2 uv;' '#define V(type, name) in type name|V(vec2, uv);' \
        '#define V(a) in vec2 a##v;|V(u)' '#define uv v_texcoord|in vec2 uv;' '#define T vec2|in T uv;' \
        '#if __VERSION__ < 130|varying vec3 uv;|#else|in vec2 uv;|#endif' '#define BOTH in vec2 other, uv;|BOTH'; do
        put a.frag '#version 330' "${lines//|/$'\n'}" 'out vec4 c;' 'void main() { c = vec4(step(.5, uv), 0, 1); }'
        draw a.frag -r 2
        pixel_is out.png 1 0 255,255,0,255 0
        pixel_is out.png 1 1 255,0,0,255 0
    done
    frag b.frag 'vec4(abs(v_tangent.xyz), 1)' $'#define TANGENT(name) in vec4 name;\nTANGENT(v_tangent)'
    draw b.frag --mesh plane -r 8
    pixel_is out.png 4 4 255,0,0,255
}

@test "an input that nothing feeds is an error however it is declared" {
    for lines in '#define IN in|IN vec3 x;|#define X x.x' 'in vec2 x[2];|#define X x[1].x' 'in mat2x3 x;|#define X x[0].x' \
        'layout(location = 3) in vec3 x;|#define X x.x' 'struct S { float f; };|in S x;|#define X x.f' \
        'in vec3 x; float f() { return x.x; }|#define X f()'; do
        put a.frag '#version 410' "${lines//|/$'\n'}" 'out vec4 c;' 'void main() { c = vec4(X); }'
        gives 2 'no vertex shader feeds the input ?x?' draw a.frag -r 2
    done
    put b.vert '#version 330' 'in vec4 a_position;' 'void main() { vec4 x = a_position; gl_Position = x; }'
    put b.frag '#version 330' 'in vec4 x;' 'out vec4 c;' 'void main() { c = x;' 'c += x; }'
    gives 2 'no vertex shader feeds the input ?x?' draw b.frag -r 2
    [[ $(glshot check b.frag 2>&1) != *glshot_* ]]
    put c.vert '#version 120' 'void main() { gl_Position = gl_Vertex; }'
    put c.frag '#version 120' 'void main() { gl_FragColor = gl_Color; }'
    gives 2 'no vertex shader feeds the input ?gl_Color?' draw c.frag -r 2
}

@test "check fails a file whose code is all behind #if, and no other" {
    put other.glsl 'float other() { return 1.; }'
    put a.glsl '#include "other.glsl"' 'uniform float u;' '#ifdef FAST' 'float f() { return u; }' '#endif'
    gives 2 'a.glsl:4: all of this file*-D NAME' glshot check a.glsl
    glshot check a.glsl -D FAST
    put b.glsl '#ifdef GL_NV_unheard_of' 'const float X = 1.;' '#endif'
    gives 2 'b.glsl:2: all of this file' glshot check b.glsl
    put guarded.glsl '#ifndef G' '#define G' 'float f() { return 1.; }' '#ifdef MORE' 'float g() { }' '#endif' '#endif'
    put macros.glsl '#ifndef M' "#define M(x) { \\" 'x; }' '#endif'
    put includes.glsl '#include "guarded.glsl"'
    put early.glsl '#if __VERSION__ < 140' 'float inverse(float x) { return 1. / x; }' '#endif'
    glshot check --strict guarded.glsl macros.glsl includes.glsl early.glsl
}

@test "gl_FragCoord has full precision in ES 1.00" {
    put a.frag '#version 100' 'void main() { gl_FragColor = vec4(fract(gl_FragCoord.x), 0, 0, 1); }'
    draw a.frag -r 3000x1
    pixel_is out.png 2999 0 128,0,0,255
}

@test "a sampler, an image or a buffer that is never read leaves the picture whole" {
    put a.frag '#version 430' 'uniform sampler2D unused, pair[2]; layout(rgba8) uniform image2D spare;' \
        'layout(std430) buffer B { vec4 v; };' 'out vec4 c;' 'vec4 never() { return texture(unused, v.xy); }' \
        'void main() { c = texture(pair[1], vec2(0)); }'
    convert xc:red red.png
    draw a.frag -r 1 --texture 'pair[1]=red.png'
    toy b.frag 'vec3(iChannelResolution[0].x)' 'vec4 never() { return texture(iChannel1, vec2(0)); }'
    draw b.frag -r 1
}

@test "the built-in material declares each UV set that its maps use" {
    /usr/bin/python3 -B "$ROOT/tests/cli/model_gltf.py"
    draw plain/uv-set-3.gltf --forward -r 8
    mv out.png plain.png
    for set in 1 2 3; do
        sed -E "s/(TEXCOORD_|texCoord.: ?)3/\1$set/g" alike/uv-set-3.gltf >alike/a.gltf
        draw alike/a.gltf --forward -r 8
        same plain.png out.png
    done
}

@test "and the vertices' colours, if there are any" {
    put a.ply ply 'format ascii 1.0' 'element vertex 3' 'property float '{x,y,z} 'property uchar '{red,green,blue} \
        'element face 1' 'property list uchar int vertex_indices' end_header {'-1 -1','1 -1','0 1'}' 0 200 40 40' '3 0 1 2'
    draw a.ply -r 16 --forward
    glshot render -q a.ply -r 16 -o visibility.png
    glshot compare out.png visibility.png --leniency 1
}

@test "a shader's tangents are split where mirrored coordinates meet" {
    frag a.frag 'vec4(v_tangent.x * 0.5 + 0.5, v_tangent.w * 0.5 + 0.5, 0, 1)' 'in vec4 v_tangent;'
    put a.yaml 'camera: {position: [0, 0, 5], ortho: 2}' 'objects: [{shader: a.frag, mesh: {indices: [0, 1, 2, 0, 2, 3],' \
        '  positions: [0, -1, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0], texcoords: [0, -1, 1, 0, 0, 1, 1, 0]}}]'
    draw a.yaml -r 16
    pixel_is out.png 6 8 0,0,0,255
    pixel_is out.png 9 8 255,255,0,255
}

@test "a morphed mesh keeps its vertices' numbers under a shader of your own" {
    /usr/bin/python3 - >a.gltf <<'PY'
import base64, json, struct
data = struct.pack("12f8f6B", -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 1, 2, 0, 2, 3)
print(json.dumps({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
    "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    "accessors": [{"bufferView": 0, "byteOffset": at, "componentType": of, "count": count, "type": kind}
                  for at, of, count, kind in ((0, 5126, 4, "VEC3"), (48, 5126, 4, "VEC2"), (80, 5121, 6, "SCALAR"))],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "targets": [{"POSITION": 0}]}]}]}))
PY
    put a.vert '#version 300 es' 'in vec3 a_position; out float v_added;' \
        'void main() { v_added = float(gl_VertexID > 3); gl_Position = vec4(a_position, 1); }'
    frag a.frag 'vec4(v_added, 1, 0, 1)' 'in float v_added;'
    put a.yaml 'objects: [{mesh: a.gltf, shader: {vertex: a.vert, fragment: a.frag}}]'
    draw a.yaml -r 16
    pixel_is out.png 2 2 0,255,0,255
}
