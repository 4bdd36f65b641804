# The life of a golden under `test` and `accept`: names, filters, shards, orphans and tolerances.
load helpers

# NAME MESH [SHOTS]
scene() {
    put "scenes/$1.yaml" 'resolution: 32' "objects: [{mesh: $2}]" "shots: {${3:-}}"
}

@test "a golden is missing, written, passed, failed and accepted" {
    gives 2 'no test found' glshot test
    scene a/b torus 'front: {}, side: {angle: 80}'
    gives 1 'no golden at golden/a/b/front.png*0 passed, 2 failed' glshot test
    gives 0 'updated a/b/front' glshot test --update
    run -0 glshot test
    [ "${lines[-1]}" = '2 passed, 0 failed' ]
    scene a/b sphere 'front: {}, side: {angle: 80}'
    run -1 glshot test
    repeat=$(sed -n 's/.*to repeat: //p' <<<"$output" | tail -n 1)
    [ "$repeat" = 'glshot render scenes/a/b.yaml --shot side --device software' ]
    $repeat
    same b.png glshot-report/images/a/b/side.actual.png
    mv glshot-report downloaded
    gives 2 'did you mean ?a/b/side' glshot accept downloaded a/b/sied
    without_gl glshot accept downloaded a/b/side
    gives 1 '1 passed, 1 failed' glshot test
    [ "$(glshot accept downloaded --strict)" = 'accepted golden/a/b/front.png' ]
    glshot test --update --golden fresh
    diff -r golden fresh
}

@test "update leaves passing goldens alone, and replaces failing and damaged ones" {
    scene a torus 'drifted: {}, wrong: {}, cut: {}'
    glshot test --update
    glshot render -q scenes/a.yaml --background '#343434' -o golden/a/drifted.png
    cp golden/a/drifted.png kept.png
    convert golden/a/wrong.png -negate golden/a/wrong.png
    truncate -s 300 golden/a/cut.png
    gives 0 'changed a/drifted*updated a/wrong*updated a/cut' glshot test --update
    cmp kept.png golden/a/drifted.png
    gives 1 '2 passed, 1 failed' glshot test --exact
}

@test "names are the same by any path, and shaders and models are tests when named" {
    scene a/b cube
    frag fx/glow.frag 'vec4(1)'
    put m.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    for path in scenes ./scenes/a "$PWD/scenes/a/b.yaml" .; do
        [ "$(glshot test --list "$path")" = a/b/default ]
    done
    [ "$(glshot test --list scenes scenes/a/b.yaml fx/glow.frag m.obj | xargs)" = 'a/b/default fx/glow/default m/default' ]
    gives 0 'picture is blank' glshot test fx/glow.frag m.obj --update
    [ "$(cd scenes/a && glshot test --list b.yaml)" = a/b/default ]
    cp scenes/a/b.y{a,}ml
    gives 2 'two tests are named' glshot test
}

@test "filters and shards choose tests, and shards merge only when all are there" {
    scene a cube 'x: {}, y: {}, z: {}'
    scene b cube 'x: {}, y: {}'
    [ "$(glshot test --list --filter '*/x' --filter a/z | xargs)" = 'a/x a/z b/x' ]
    gives 2 'no test matches' glshot test --filter nothing
    glshot test --update --filter a/
    glshot test --shard 1/2 --report one
    run -1 glshot test --shard 2/2 --report two
    gives 2 'shard 1/2 is missing' glshot report two -o all
    gives 2 'given twice' glshot report one one two -o all
    gives 2 'one of the inputs' glshot report one two -o one
    gives 1 '3 passed, 2 failed' glshot report one two -o all
    glshot accept all
    gives 0 '5 passed' glshot test
}

@test "orphans are listed, and pruned only by a whole run" {
    scene a cube 'old: {}'
    scene broken cube
    scene gone cube
    put m.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    glshot test --update scenes m.obj
    scene a cube 'new: {}'
    put scenes/broken.yaml '{{{'
    rm scenes/gone.yaml
    gives 1 'FAIL    a/old*no test owns golden/a/old.png*1 passed, 3 failed' glshot test --update
    gives 0 'never prunes' glshot test --prune --filter new
    gives 1 'never prunes*FAIL    a/old' glshot test --prune --shard 1/2
    [ -e golden/a/old.png ]
    (cd .. && gives 1 pruned glshot test "$OLDPWD/scenes" --golden "$OLDPWD/golden" --report "$OLDPWD/r" --prune)
    [ "$(find golden -type f | sort | xargs)" = 'golden/a/new.png golden/broken/default.png golden/m/default.png' ]
}

@test "broken and hanging scenes fail, and the rest still run" {
    put scenes/a.yaml 'objects: ['
    put scenes/b.yaml 'objects: [{mesh: fullscreen, shader: b.frag}]'
    endless scenes/b.frag
    frag scenes/c.frag 'vec4(1)'
    put scenes/c.yaml 'resolution: 1' 'objects: [{mesh: fullscreen, shader: c.frag}]'
    gives 1 'FAIL    a*a.yaml:*FAIL    b/default*timed out*updated c/default*1 passed, 2 failed' glshot test --update -j 1 --timeout 4
    gives 3 'cannot open an OpenGL context' without_gl glshot test scenes/c.yaml
}

@test "no result depends on what a worker drew before" {
    frag scenes/s.frag 'vec4(tint + texture(t, vec2(0)).rgb, 1)' 'uniform vec3 tint; uniform sampler2D t;'
    put scenes/old.frag '#version 120' 'void main() { gl_FragColor = gl_Color; }'
    put scenes/a.yaml 'resolution: 32' 'objects: [{mesh: cube, shader: s.frag, blend: none, cull: front}]' \
        'shots: {set: {uniforms: {tint: [1, 0, 0]}, textures: {t: "#0f0"}, background: transparent}, unset: {}}'
    put scenes/b.yaml 'resolution: 32' 'objects: [{mesh: torus, shader: old.frag}]'
    scene c 'torus, rotate: {speed: 50}' 'a: {shadow: true}, b: {shadow: true, time: 1}, c: {fit: view, angle: 60}, d: {zoom: 2}'
    put scenes/d.vert '#version 300 es' 'in vec4 a_position; uniform mat4 u_modelViewProjectionMatrix; uniform float u_frame;' \
        'void main() { gl_Position = u_modelViewProjectionMatrix * (a_position + vec4(u_frame / 200.0, 0, 0, 0)); }'
    frag scenes/d.frag 'vec4(K)'
    put scenes/d.yaml '{resolution: 32, shadow: true, elevation: 40, time: 1, background: "#88f", defines: {K: 1},' \
        'objects: [{mesh: cube, shader: {vertex: d.vert, fragment: d.frag}}],' \
        'shots: {a: {fps: 60}, b: {fps: 1}, c: {defines: {&k K: 0.5}}, d: {defines: {*k : 0.8}}}}'
    glshot test -q --update -j 1 --allow-incomplete # one shot leaves a sampler unfed
    mapfile -t names < <(glshot test --list)
    [ ${#names[@]} = 11 ]
    for name in "${names[@]}"; do
        glshot test -q --exact --allow-incomplete --filter "$name"
    done
    pixel_is golden/a/unset.png 16 16 0,0,0,255
}

@test "probes and tolerances come from the scene, the shot and flags" {
    scene a cube "p: {probes: [{at: [0, 0], color: '#343434', within: 1}, {at: [0, 1], color: '#f00'}]}"
    gives 1 'a.yaml:3: the probe at 0,1 expected #ff0000ff within 2, and got #333333ff' glshot test --update
    [ ! -e golden ]
    scene a cube 'strict: {}, loose: {tolerance: {max_delta: 1}}'
    glshot test --update
    printf '%s\n' 'background: "#343434"' 'tolerance: exact' >>scenes/a.yaml
    gives 1 'FAIL    a/strict*changed a/loose' glshot test
    gives 0 '2 passed' glshot test --leniency 1
}

@test "an LFS pointer and a golden from another driver are explained" {
    scene a torus
    with_sse2 glshot test --update
    scene a sphere
    gives 1 'golden was drawn by llvmpipe*128 bits*this picture was drawn by llvmpipe' glshot test
    put golden/a/default.png 'version https://git-lfs.github.com/spec/v1' 'oid sha256:00' 'size 1'
    gives 1 'Git LFS pointer*git lfs pull' glshot test --update
    grep -q sha256 golden/a/default.png
}

@test "names stay text in every report" {
    name='<img src=x onerror=a()> & "q" | ]] *é*'
    scene a cube "'$name': {}"
    glshot test --update
    scene a sphere "'$name': {}"
    run -1 glshot test
    cd glshot-report
    [ "$(jq -r '.version, .tests[0].name' results.json)" = $'1\n'"a/$name" ]
    [ "$(xmllint --xpath 'string(//testcase/@name)' junit.xml)" = "a/$name" ]
    first=$(xmllint --xpath 'string(//system-out)' junit.xml | sed -n 's/^\[\[ATTACHMENT|\(.*\)\]\]$/\1/p' | sed -n 1p)
    [[ $first == *.combined.png ]]
    pngcheck -q "../$first"
    run -1 grep -E '<img src=x|base64,\w' index.html summary.md
    [ "$(grep '^| a/' summary.md | tr -cd '|*')" = '|||||' ]
}

@test "a report cannot make accept read or write outside its folders" {
    scene a cube
    run -1 glshot test
    cp glshot-report/results.json honest.json
    jq '.tests[0].name = "../escaped"' honest.json >glshot-report/results.json
    gives 2 'leads outside' glshot accept glshot-report
    jq '.golden = "../elsewhere"' honest.json >glshot-report/results.json
    gives 2 'not inside the current folder' glshot accept glshot-report
    jq '.version = 2' honest.json >glshot-report/results.json
    gives 2 'newer glshot' glshot accept glshot-report
    cp honest.json glshot-report/results.json
    mv glshot-report/images/a/default.actual.png private.png
    ln -s "$PWD/private.png" glshot-report/images/a/default.actual.png
    gives 2 'leads outside' glshot accept glshot-report
    [ ! -e golden ]
}

@test "a scene that breaks never drops out of a run" {
    scene a cube 'front: {}'
    put scenes/a.json '{"data": 1}'
    put scenes/b.json '{"resolution": 8, "objects": [{"mesh": "cube"}], "shots": {"front": {}}}'
    gives 0 '2 passed' glshot test --update
    for text in '{"object": []}' '' '{"obj'; do
        put scenes/b.json "$text"
        gives 1 'FAIL    b*1 passed, 1 failed' glshot test --prune
    done
    sed -i s/shots/shost/ scenes/a.yaml
    gives 1 '0 passed, 2 failed' glshot test --prune
    scene a cube 'front: {}'
    mogrify -strip golden/*/front.png
    gives 1 '1 passed, 1 failed' glshot test
    gives 1 '1 passed, 1 failed' glshot test --filter '*/front'
    gives 1 '0 passed, 1 failed' glshot test --only b/front
}

@test "a name, a filter or a folder that chooses nothing is never passed over" {
    scene car cube 'wheel: {}'
    scene car/wheel cube 'front: {}'
    [ "$(glshot test --list --only car/wheel)" = car/wheel ]
    gives 2 'no test is named ?car/whel*did you mean ?car/wheel' glshot test --only car/wheel --only car/whel
    gives 2 'no test matches --filter bike' glshot test --filter car --filter bike --strict
    frag fx/a.frag 'vec4(1)'
    gives 0 'warning: no test found in fx' glshot test scenes fx --list
}

@test "a scene's alternates pass, and are pruned only with their shot" {
    scene a torus 'x: {}'
    glshot test --update
    scene a sphere 'x: {}'
    run -1 glshot test
    glshot accept glshot-report --alternate other --strict
    glshot test --prune
    [ -e golden/a/x.alternates/other.png ]
    scene a torus 'x: {probes: {at: [0, 0], color: white}, zoom: 2}'
    run -1 glshot test
    [[ $output != *'glshot accept'* ]]
    gives 2 'fails a probe' glshot accept glshot-report --strict
    scene a torus 'y: {}'
    glshot test --update --prune
    [ "$(find golden -type f)" = golden/a/y.png ]
}
