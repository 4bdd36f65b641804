# A green test means that the picture did not change: origins, causes, orphans, unused rules and stale results.
load helpers

# Two scenes whose shaders share an include.
project() {
    put lib/tint.glsl 'const float tint = .5;'
    for name in a b; do
        toy $name.frag 'uv, tint' '#include "lib/tint.glsl"'
        put scenes/$name.yaml 'resolution: 32' "objects: [{mesh: fullscreen, shader: ../$name.frag}]" 'shots: {x: {}}'
    done
    glshot test -q --update
}

# EXPRESSION ARGUMENT...: it holds for the first result of `glshot test`.
first_holds() {
    { glshot test --json "${@:2}" || [ $? = 1 ]; } | tee printed.json | json_holds ".tests[0] | $1"
}

@test "with one origin only rounding passes, in test and in compare, and any tolerance beats that" {
    project
    glshot render -q scenes/a.yaml -o before.png
    put lib/tint.glsl 'const float tint = .504;'
    gives 0 'changed a/x*2 passed with differing pixels*report: *2 passed, 0 failed' glshot test
    json_holds '.changed == 2 and (.tests[0] | .changed and .images.diff and .comparison.mode == "rounding")' <glshot-report/results.json
    grep -q '| a/x | changed |' glshot-report/summary.md
    grep -q 'ATTACHMENT.*x.diff.png' glshot-report/junit.xml
    gives 0 'no new picture' glshot accept glshot-report
    put lib/tint.glsl 'const float tint = .51;'
    gives 1 'more than rounding*inputs that changed: lib/tint.glsl' glshot test
    first_holds '.status == "passed" and .comparison.mode == "drift"' --leniency 1
    first_holds '.status == "passed" and .comparison.mode == "limits"' --max-delta 3
    for kind in png webp exr; do
        glshot render -q scenes/a.yaml --quality 100 -o "after.$kind"
        glshot compare "after.$kind" "after.$kind" --json | json_holds '.mode == "rounding"'
    done
    gives 1 'more than rounding' glshot compare before.png after.png
    glshot compare before.png after.png --leniency 1 --report pair
    json_holds '.changed == 1 and .tests[0].images.diff' <pair/results.json
    convert after.png -strip stripped.png
    glshot compare before.png stripped.png --json | json_holds '.mode == "drift"'
}

@test "whatever changes a driver's pixels changes the origin, and threads and the shader cache do not" {
    convert -seed 1 -size 64x64 plasma: noise.png
    toy a.frag 'fract(sin(dot(uv, vec2(12.9, 78.2))) * 43758.5), texture(iChannel0, p * p.yx / 300.).gb'
    put glshot.yaml 'tests: [a.frag]' 'rules: [{match: a, resolution: 64, textures: {iChannel0: noise.png}}]'
    glshot test -q --update
    for variable in GALLIVM_PERF=rho_approx LP_PERF=no_mipmap GALLIUM_OVERRIDE_CPU_CAPS=sse2 LP_NATIVE_VECTOR_WIDTH=128 GALLIUM_DRIVER=softpipe; do
        (export "${variable?}" && first_holds '.origin == "different" and (.cause // ["driver"]) == ["driver"]')
    done
    first_holds '.origin == "different"' --backend osmesa
    for variable in LP_NUM_THREADS=3 MESA_SHADER_CACHE_DISABLE=true GALLIUM_DRIVER=llvmpipe; do
        (export "${variable?}" && first_holds '.origin == "same" and .comparison.differing_pixels == 0')
    done
}

@test "a golden with no origin is said to be so once, and an update gives it one" {
    project
    mogrify -strip golden/*/x.png
    run -0 glshot test --strict
    [ "$(grep -c 'no origin' <<<"$output")" = 1 ]
    first_holds '.origin == "unknown" and .comparison.mode == "drift"'
    gives 0 'updated a/x*updated b/x' glshot test --update
    first_holds '.origin == "same"'
    gives 0 'ok      a/x*another driver' with_sse2 glshot test --update
    gives 0 'updated a/x' with_sse2 glshot test --update --exact
    with_sse2 first_holds '.origin == "same"'
}

@test "another driver's golden does not excuse a change from this driver's alternate" {
    project
    put lib/tint.glsl 'const float tint = .51;'
    with_sse2 glshot test -q --update --exact
    put lib/tint.glsl 'const float tint = .52;'
    run -1 glshot test --exact
    glshot accept glshot-report --alternate here
    first_holds '.alternate == "here"'
    put lib/tint.glsl 'const float tint = .5;'
    first_holds '.status == "failed"'
}

@test "a failure names the files and settings that changed, and no others" {
    put m/a.obj 'mtllib a.mtl' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'usemtl m' 'f 1/1 2/1 3/1'
    put m/a.mtl 'newmtl m' 'map_Kd é %.png'
    convert -size 4x4 xc:red PNG24:'m/é %.png'
    for name in one two; do convert -size 8x4 xc:white "PNG24:$name.png"; done
    put scenes/a.yaml 'objects: [{mesh: ../m/a.obj}]' 'shots: {x: {environment: ../one.png}, y: {environment: ../two.png}}'
    put glshot.yaml 'rules: [{match: a, resolution: 32, angle: 10}]'
    glshot test -q --update
    convert -size 4x4 xc:blue PNG24:'m/é %.png'
    convert -size 8x4 xc:gray PNG24:two.png
    put scenes/a.yaml '# A comment' 'tolerance: exact' 'objects:' '  - mesh: ../m/a.obj' \
        'shots: {x: {environment: ../one.png}, y: {environment: ../two.png, zoom: 2}}'
    first_holds '.cause == ["inputs"] and .changed_inputs == ["m/é %.png"]' "$PWD/scenes"
    json_holds '.tests[1].changed_inputs == ["scenes/a.yaml", "m/é %.png", "two.png", "zoom"]' <printed.json
    glshot test -q --update
    put glshot.yaml 'rules: [{match: a, resolution: 32, angle: 40}]'
    first_holds '.changed_inputs == ["glshot.yaml", "angle"]'
    with_sse2 first_holds '.cause == ["inputs", "driver"]'
}

@test "after an upgrade, a failure says that only glshot differs" {
    project
    /usr/bin/python3 - <<'END'
from PIL import Image, ImageOps, PngImagePlugin
golden, notes = Image.open("golden/a/x.png"), PngImagePlugin.PngInfo()
for key, text in golden.text.items():
    notes.add_text(key, "0.9" + text[text.index(" "):] if key == "glshot:origin" else text)
ImageOps.flip(golden).save("golden/a/x.png", pnginfo=notes)
END
    first_holds '.cause == ["glshot"] and .comparison.mode == "drift" and (.message | test("no file or setting.*\\n.*glshot 0.9"))'
}

@test "a shader that no longer compiles as OpenGL ES fails, until that is accepted" {
    toy a.frag 'uv * 2., 0.'
    glshot test -q a.frag --update
    toy a.frag 'uv * 2, 0.'
    gives 1 'a.frag compiled as OpenGL ES before*--glsl 300es*glshot accept' glshot test a.frag
    gives 2 'a.frag:2' glshot render a.frag --glsl 300es
    glshot accept glshot-report
    glshot test a.frag
    toy a.frag 'uv * 2., 0.'
    glshot test a.frag
    put scenes/s.yaml 'resolution: 8' 'objects: [{mesh: fullscreen, shader: ../a.frag}]'
    glshot test -q --update
    toy renamed.frag 'uv * 2, 0.'
    sed -i s/a.frag/renamed.frag/ scenes/s.yaml
    gives 1 'renamed.frag compiled as OpenGL ES before' glshot test
}

@test "a golden whose scene is gone fails whole runs, the first shard and runners, and the advice is true" {
    project
    rm scenes/b.yaml
    convert rose: golden/notes.png
    gives 1 'FAIL    b/x*--prune? deletes it*notes.png: kept*1 passed, 1 failed' glshot test --update
    [ "$(xmllint --xpath 'count(//failure)' glshot-report/junit.xml)" = 1 ]
    gives 1 'FAIL    b/x' glshot test --shard 1/2
    glshot test --shard 2/2
    [ "$(glshot test --list | xargs)" = 'a/x b/x' ]
    gives 2 '--prune' glshot test --only b/x
    cp -r golden stripped
    mogrify -strip stripped/*/x.png
    gives 1 'FAIL    b/x*delete it yourself' glshot test --golden stripped --prune
    gives 0 'pruned  golden/b/x.png*1 passed, 0 failed' glshot test --prune
    ls golden/notes.png stripped/b/x.png
}

@test "a rule that no test of the project matches is an error if it has a view, and otherwise a warning" {
    project
    toy c.frag 'uv, 0'
    put glshot.yaml 'rules: [{match: B/x, time: 1}]'
    gives 2 'glshot.yaml:1:*no test matches the rule for ?B/x' glshot test --update
    gives 2 'no test matches the rule' glshot test scenes/a.yaml --only a/x
    put glshot.yaml 'rules: [{match: B/x, tolerance: exact}]'
    gives 0 'warning: no test matches the rule' glshot test
    put glshot.yaml 'rules: [{match: b/x, time: 1}, {match: c, resolution: 8}]'
    glshot test --strict scenes/a.yaml
    glshot test --strict c.frag --update
    glshot test --strict
    put scenes/b.yaml '{{{'
    gives 1 'FAIL    b' glshot test --golden elsewhere scenes
}

@test "accept refuses a result whose include, rule, shot or golden has changed, and takes it once they are back" {
    project
    put lib/tint.glsl 'const float tint = .9;'
    run -1 glshot test
    cp -r golden before
    refuses_after() {
        cp "$1" saved 2>/dev/null || rm -f saved
        "${@:2}"
        gives 2 "$1: this * has changed since ?*/x? was tested" glshot accept glshot-report
        mv saved "$1" 2>/dev/null || rm "$1"
        diff -r golden before
    }
    refuses_after lib/tint.glsl put lib/tint.glsl 'const float tint = .5;'
    refuses_after glshot.yaml put glshot.yaml 'rules: [{match: b, time: 1}]'
    refuses_after scenes/b.yaml sed -i 's/x: {}/x: {time: 1}/' scenes/b.yaml
    refuses_after golden/b/x.png mogrify -negate golden/b/x.png
    toy c.frag 'uv, 0'
    run -1 glshot test c.frag --report bare
    touch c.vert
    gives 2 'c.vert: this file has changed' glshot accept bare
    sed -i 's/x: {}/x: {tolerance: exact}, y: {}/' scenes/b.yaml
    glshot accept glshot-report --strict
    glshot test --filter /x
}

@test "accept refuses a folder that is not the project, and makes nothing there" {
    mkdir project elsewhere
    cd project
    put scenes/a.yaml 'resolution: 8' 'objects: [{mesh: cube}]'
    glshot render -q scenes/a.yaml -o shots/b.png
    run -1 glshot test
    run -1 glshot test --images shots --report images-report
    cd ../elsewhere
    for report in glshot-report images-report; do
        gives 2 'not the project' glshot accept ../project/$report
        gives 2 'not the project' glshot accept ../project/$report --golden golden
    done
    [ -z "$(ls)" ]
    echo 'angle: 30' >>../project/scenes/a.yaml
    gives 2 'a.yaml: this file has changed' glshot accept ../project/glshot-report --golden ../project/golden
    cp -r ../project ../clone
    glshot render -q globe -r 8 -o ../project/shots/b.png
    glshot render -q globe -r 8 -o ../clone/shots/b.png
    (cd ../project && gives 2 'b.png: this image has changed' glshot accept images-report)
    (cd ../clone && glshot accept images-report)
}

@test "an incomplete or empty picture becomes a golden only where that is allowed" {
    toy a.frag 'texture(iChannel0, uv).rgb + uv.xyx'
    put scenes/unfed.yaml 'resolution: 8' 'objects: [{mesh: fullscreen, shader: ../a.frag}]'
    put scenes/empty.yaml 'resolution: 8' 'camera: {position: [0, 0, 3], target: [0, 40, 0]}' 'objects: [{mesh: cube}]'
    gives 1 'nothing shows*--allow-incomplete*iChannel0*0 passed, 2 failed' glshot test -q --update
    json_holds '[.tests[].incomplete] == [true, true]' <glshot-report/results.json
    gives 0 'no new picture' glshot accept glshot-report
    [ ! -e golden ]
    glshot test --update --allow-incomplete
    gives 0 '2 passed' glshot test --allow-incomplete
    gives 1 '2 failed' glshot test
}
