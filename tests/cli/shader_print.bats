# --print: a pixel's floats.
# shellcheck disable=SC2016 # the backticks are those of messages
load helpers

@test "the picture's values are printed as the shader wrote them, and the file is the same as without" {
    frag a.frag 'gl_FragCoord.y < 1.0 ? vec4(-0.1, gl_FragCoord.x, 1.0 / 3.0, 0.25) : vec4(sqrt(z - 1.0), 1.0 / z, -1e-20, 0)' 'uniform float z;'
    set -- a.frag -r 4x2 --set z=0
    glshot render -q "$@" -o plain.png
    [ "$(glshot render "$@" --print 3,1 --print 0,0)" = $'a.png\n3,1: -0.1 3.5 0.33333334 0.25\n0,0: nan inf -1e-20 0' ]
    cmp a.png plain.png
    glshot render "$@" --print 0,0 --print 3,1 --supersample 2 --show-nan --resume --json |
        json_holds '.results[0].pixels == [{x: 0, y: 0, values: ["nan", "inf", -1e-20, 0]}, {x: 3, y: 1, values: [-0.1, 3.5, 0.33333334, 0.25]}]'
    put toy.frag 'void mainImage(out vec4 c, vec2 p) { c = vec4(p, 7, -2); }'
    [ "$(glshot render -q toy.frag -r 9000x1 --print 8999,0 -o /dev/null)" = '8999,0: 8999.5 0.5 7 -2' ]
}

@test "on a mesh it is what lies at the pixel's centre, and a sum stays a sum" {
    frag a.frag 'vec4(2, -1, 0.5, 0.5)'
    quad='{mesh: {plane: {size: 1.1}}, shader: a.frag'
    put a.yaml 'resolution: 4' 'background: [0, 0, 1]' 'camera: {position: [0, 0, 9], ortho: 2}' "objects: [$quad}]"
    put sum.yaml 'resolution: 4' 'background: black' "objects: [$quad, blend: add, depth: false}, $quad, blend: add, depth: false}]"
    run -0 glshot render -q a.yaml sum.yaml --print 1,1 --print 0,1
    [ "${lines[*]:0:3}" = 'a.png: 1,1: 2 -1 0.5 0.5 a.png: 0,1: 0 0 1 1 sum.png: 1,1: 2 -1 0.5 2' ]
}

@test "the built-in material's values are those of its picture, before they are rounded" {
    put a.yaml 'resolution: 8' 'objects: [{mesh: sphere, material: {color: "#c84"}}]'
    levels=$(glshot render a.yaml --print 4,4 --json | jq -r '.results[0].pixels[0].values | select(.[0] * 255 | . != round) | map(. * 255 | round) | join(",")')
    pixel_is a.png 4 4 "${levels:?}"
}

@test "a pass gives its own channels, as floats or as integers" {
    put a.frag '#version 300 es' 'layout(location = 0) out vec2 f; layout(location = 1) out uvec4 u; layout(location = 2) out int i;' \
        'void main() { f = -gl_FragCoord.xy; u = uvec4(4294967295u, 16777217, 0, 1); i = -5; }'
    put a.yaml 'passes: {p: {shader: a.frag, resolution: [2, 3], outputs: {f: rg16f, u: rgba32ui, i: r8i}}}'
    [ "$(glshot render -q a.yaml --print 1,0)" = '1,0: -1.5 -2.5' ]
    [ "$(glshot render -q a.yaml --print 1,0 --pass p.i --allow-incomplete)" = '1,0: -5' ]
    glshot render a.yaml --print 1,0 --pass p.u --allow-incomplete --json | json_holds '.results[0].pixels[0].values == [4294967295, 16777217, 0, 1]'
    gives 2 '--print 2,0 lies outside the pass of 2x3*0,0 at the top left to 1,2' glshot render a.yaml --print 2,0
}

@test "a sequence prints each frame in order, with feedback, and also when it resumes" {
    frag count.frag 'texelFetch(last, ivec2(0), 0) + vec4(1, 10, 0, 1)' 'uniform sampler2D last;'
    put a.yaml 'resolution: 2' 'passes: {p: {shader: count.frag, textures: {last: {pass: p}}}}' \
        'objects: [{mesh: fullscreen, shader: count.frag, textures: {last: {pass: p}}}]'
    for _ in 1 2; do
        [ "$(glshot animate -q a.yaml --duration 0.1 -j 2 --print 0,1 --resume)" = $'frame 0: 0,1: 2 20 0 2\nframe 1: 0,1: 3 30 0 3\nframe 2: 0,1: 4 40 0 4' ]
    done
    glshot animate a.yaml --duration 0.1 --print 0,1 --pass p -o a.apng --json | json_holds '.pixels | map([.frame, .values[1]]) == [[0, 10], [1, 20], [2, 30]]'
}

@test "a place that is no pixel of the picture is refused, and nothing is written" {
    frag a.frag 'vec4(1)'
    gives 2 '--print 0,4 lies outside the picture of 4x4' glshot render a.frag -r 4 --print 0,4
    for place in -1,0 0.5,0 1 1,2,3 a,b; do
        gives 2 '--print` must be X,Y in whole pixels' glshot render a.frag --print "$place"
    done
    gives 2 'cannot both go to standard output' glshot render a.frag --print 0,0 -o -
    [ ! -e a.png ]
}
