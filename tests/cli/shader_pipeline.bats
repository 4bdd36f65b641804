# Compute, buffers, outputs, GL state and probes. The scenes in pipeline/ hold values worked out by hand.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$ROOT"/tests/cli/pipeline/* .
}

# FILE EXPRESSION: the expression holds of the NumPy array `a`.
array_holds() {
    /usr/bin/python3 -c "import numpy, sys; a = numpy.load(sys.argv[1]); assert $2, a" "$1"
}

# STATUS PATTERN LINE...: a scene of these lines is refused.
refuses() {
    put bad.yaml "${@:3}"
    gives "$1" "$2" glshot render bad.yaml -r 4 -o bad.png
}

@test "every scene has its values on EGL and on OSMesa, with no golden" {
    for backend in egl osmesa; do
        glshot test --strict --backend $backend --json . | json_holds '.tests | length > 15 and all(.status == "passed")'
    done
    [ ! -e golden ]
}

@test "a failed probe shows what it found, and --update cannot fix it" {
    sed -i 's/floats: \[1, 2, 3\], within: 0/floats: [1, 2.5, 4], within: 0.25/' buffers.yaml
    gives 1 'buffer ?Before? at byte 4 expected 2.5 within 0.25, and got 2; 2 of its 3' glshot test --update buffers.yaml
    sed -i 's/4000000001/4000000002/; s/value: \[-2.5, 1000.5\]/value: [-2.5, 1002], relative: 0.001/' outputs.yaml
    gives 1 'expected 4000000002, and got 4000000001; 8 pixels are wrong' glshot test outputs.yaml
    gives 1 'pass ?g.pair? at 0,0 expected \[-2.5, 1002\] within 1, and got \[-2.5, 1000.5\]' glshot test outputs.yaml
}

@test "frame k of a simulation is the same in a still, a sequence, a shard and tiles" {
    glshot animate -q --strict buffers.yaml --fps 10 --duration 0.6 -j 2 -o all/%d.png
    glshot animate -q --strict buffers.yaml --fps 10 --duration 0.6 --shard 2/2 -o part/%d.png
    draw buffers.yaml --fps 10 --time 0.5
    pixel_is out.png 0 0 64,7,0,255 0
    same out.png all/5.png
    same out.png part/5.png
    draw buffers.yaml --fps 10 --time 0.5 -r 9000x2
    pixel_is out.png 8999 0 64,7,0,255 0
}

@test "tessellation and geometry shaders draw the same through windows" {
    draw stages.yaml -r 8200x8
    pixel_is out.png 2000 2 0,255,0,255
    pixel_is out.png 2000 6 0,0,0,255
    pixel_is out.png 6000 2 0,0,0,255
    pixel_is out.png 6000 6 0,255,0,255
}

@test "--pass writes a pass at its own size, with its own channels" {
    glshot render -q --strict outputs.yaml --pass g.pair -o pair.npy
    array_holds pair.npy 'a.shape == (2, 4, 2) and (a == [-2.5, 1000.5]).all()'
    glshot render -q --strict images.yaml --pass ramp -o ramp.npy
    array_holds ramp.npy 'a.shape == (3, 10) and a[0, 9] == 29 and a[2, 0] == 0'
    glshot render -q --strict outputs.yaml --pass g.raw -o raw.exr
    [ "$(ffmpeg -v error -i raw.exr -f rawvideo -pix_fmt gbrapf32le - | od -An -tf4 -w32 | awk '{ printf "%s ", $1 }')" = "2 3 -1 0.25 " ]
    draw outputs.yaml --pass g.colour
    pixel_is out.png 3 1 188,0,255,255
    draw images.yaml --pass visits --time 0.1
    pixel_is out.png 0 0 4,4,4,255 0
    gives 1 'integers that this kind of file cannot hold' glshot render outputs.yaml --pass g.id -o id.png
    gives 2 'did you mean ?pair?' glshot render outputs.yaml --pass g.pear
    glshot animate -q --strict images.yaml --pass visits --duration 0.1 -o visits.apng
    [ "$(ffprobe -v error -show_entries stream=width,height -of csv=p=0 visits.apng)" = 2,2 ]
}

@test "NaN and infinity are counted, fail a test, and can be painted" {
    frag nan.frag 'vec4(gl_FragCoord.y > 1.0 ? 0.5 : gl_FragCoord.x < 1.0 ? 0.25 : (gl_FragCoord.x < 2.0 ? sqrt(u_time - 1.0) : 1.0 / u_time), 0, 0, 1)' 'uniform float u_time;'
    put nan.yaml 'passes: {p: {shader: nan.frag, resolution: 3x2}}' 'shots: {s: {probes: {pass: p, at: [1, 1], value: nan}}}'
    gives 0 'pass ?p? has NaN or infinity in 2 pixels; the first is NaN, at 1,1' glshot render nan.yaml -o out.png
    gives 1 'NaN or infinity in 2 pixels' glshot test nan.yaml
    sed -i 's/3x2/3x2, finite: false/' nan.yaml
    glshot test -q --strict nan.yaml
    gives 0 'the picture has NaN or infinity in 2 pixels' glshot render nan.frag -r 3x2 -o out.exr
    gives 0 'in 8999 pixels; the first is NaN, at 1,1' glshot render nan.frag -r 9000x2 --show-nan -o out.png
    pixel_is out.png 0 1 64,0,0,255
    pixel_is out.png 1 1 255,0,255,255
    pixel_is out.png 8999 1 0,255,255,255
    put nan.comp '#version 310 es' 'layout(local_size_x = 1) in;' 'layout(std430) buffer B { float b[]; };' 'void main() { b[2] = -1.0 / b[0]; }'
    put nan.yaml 'buffers: {B: {floats: [0, 0, 0]}}' 'passes: {p: {compute: nan.comp, dispatch: 1}}'
    gives 0 'buffer ?B? has NaN or infinity in 1 number; the first is -infinity, at byte 8' glshot render nan.yaml -o out.png
}

@test "a driver that lacks a feature gives exit 3 and its name" {
    old() { MESA_GLES_VERSION_OVERRIDE=3.0 MESA_EXTENSION_OVERRIDE=$1 glshot render --backend egl -o out.png "${@:2}"; }
    gives 3 'lacks compute shaders' old '' images.yaml
    gives 3 'lacks storage buffers' old '' vertices.yaml
    gives 3 'lacks tessellation shaders' old '-GL_OES_tessellation_shader -GL_EXT_tessellation_shader' stages.yaml
    gives 3 'EXT_float_blend' old -GL_EXT_float_blend state.yaml
    old -GL_EXT_float_blend outputs.yaml
}

@test "sizes past a limit, and buffers that are too small, are refused with the numbers" {
    pass='passes: {p: {compute: grow.comp, dispatch: 1}}'
    refuses 2 'buffer ?State? has 12 bytes, but its block needs 16' 'buffers: {State: {floats: [1, 2, 3]}}' "$pass"
    refuses 2 'past the limit of 1024 MiB' 'buffers: {State: {size: 1e12}}' "$pass"
    refuses 2 "of 1000000000 bytes, is past the driver's limit" 'buffers: {State: {size: 1e9}}' "$pass"
    refuses 2 'its contents take 8' 'buffers: {State: {ints: [1, 2], size: 4}}' "$pass"
    refuses 2 'not -1' 'buffers: {State: {uints: [-1]}}' "$pass"
    refuses 2 "70000 groups along y are past the driver's limit of 65535" "${pass/1/[1, 70000]}"
    refuses 2 'invocations is past the limit' "${pass/1/[60000, 60000]}"
    sed -i 's/count: 2,/count: 3,/' vertices.yaml
    gives 2 'buffer ?Points? has 32 bytes, but ?a_at? needs 44 for 3 vertices' glshot render vertices.yaml
}

@test "shaders that do not suit their passes are refused" {
    refuses 2 'declared as r32f, but pass ?ramp? is rgba8' 'passes: {ramp: {compute: ramp.comp, format: rgba8}}'
    refuses 2 'no pass feeds image ?ramp?' 'passes: {other: {compute: ramp.comp}}'
    refuses 2 'only that pass may write' 'passes: {ramp: {compute: ramp.comp}, other: {compute: ramp.comp}}'
    refuses 2 'output ?pair? has location 1, but is number 0' 'passes: {g: {shader: outputs.frag, outputs: [pair, x]}}'
    refuses 2 'output ?id? is of type uint, but pass ?g? holds it as rgba8' 'passes: {g: {shader: outputs.frag, outputs: [a, b, c], format: rgba8}}'
    refuses 2 '?patch? needs a shader with ?tess_evaluation?' 'objects: [{mesh: cube, patch: 3}]'
    refuses 2 'there are none' 'objects: [{mesh: cube}]' 'pass: lost'
    refuses 2 'neither a golden nor probes' 'objects: [{mesh: cube}]' 'shots: {s: {golden: false}}'
}

@test "a supersampled picture is whole when a channel of another size is drawn after it" {
    put cube.yaml 'objects: [{mesh: cube}]'
    draw cube.yaml -r 32 --supersample 2 --channels color,mask
    draw cube.yaml -r 32 --supersample 2 -o alone.png
    same out.png alone.png
}
