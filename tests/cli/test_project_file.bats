# glshot.yaml.
load helpers

@test "patterns make bare shaders and models a suite" {
    frag fx/a.frag 'vec4(gl_FragCoord.xy / 8.0, 0, 1)'
    frag fx/lib/b.frag 'vec4(1)'
    put models/x/y/m.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    put scenes/s.yaml 'objects: [{mesh: cube}]'
    put glshot.yaml 'tests: ["fx/*.frag", "**/*.obj"]' 'rules: [{match: "*", resolution: 8}]'
    [ "$(glshot test --list | xargs)" = 's/default fx/a/default models/x/y/m/default' ]
    [ "$(glshot test --list . | xargs)" = 's/default fx/a/default models/x/y/m/default' ]
    [ "$(glshot test --list fx | xargs)" = fx/a/default ]
    glshot test --update
    [ "$(identify -format '%w ' golden/{s,fx/a}/default.png)" = '8 8 ' ]
    rm -r scenes fx/a.frag
    gives 2 'glshot.yaml:1:9: no shader, model or scene matches ?fx/' glshot test
    put glshot.yaml 'tests: fx'
    [ "$(glshot test --list | xargs)" = 'fx/lib/b/default fx/a/default s/default' ] # the last two are orphans
}

@test "later rules beat earlier ones, and scenes, shots and flags beat rules" {
    frag scenes/s.frag 'vec4(red, green, blue, 1)' 'uniform float red, green, blue;'
    frag clear.frag 'vec4(gl_FragCoord.x > 1.)'
    put scenes/a.yaml 'resolution: 4' 'objects: [{mesh: fullscreen, shader: s.frag, uniforms: {red: 0.2}}]' \
        'shots: {plain: {}, own: {uniforms: {blue: 0}, tolerance: exact}}'
    put glshot.yaml 'tests: [clear.frag]' 'rules:' \
        '- {match: a, resolution: 9, uniforms: {red: 1, green: 0.2, blue: 1}, tolerance: {max_delta: 5}}' \
        '- {match: scenes/*.yaml, uniforms: {green: 0.4}}' '- {match: clear/*, background: "#f00", resolution: 2}' \
        '- {match: typo, exact: true}'
    gives 0 'glshot.yaml:6:*no test matches the rule for ?typo*a/plain*glshot.yaml:3 applied: a*glshot.yaml:4 applied' glshot test --update -v
    [ "$(identify -format %w golden/a/plain.png)" = 4 ]
    pixel_is golden/a/plain.png 0 0 51,102,255,255
    pixel_is golden/a/own.png 0 0 51,102,0,255
    pixel_is golden/clear/default.png 0 0 255,0,0,255
    sed -i 's/0.4/0.41/' glshot.yaml
    gives 1 'changed a/plain*FAIL    a/own' glshot test
    run -1 glshot test --exact --only a/plain
    repeat=$(sed -n 's/.*to repeat: //p' <<<"$output")
    eval "$repeat"
    same a.png glshot-report/images/a/plain.actual.png
}

@test "a test is repeated with its rules even if no flag can give them" {
    put a.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    for setting in 'camera: {position: [2, 1, 3]}' 'background: [0.3, 0.3, 0.3]' 'preset: product, shadow: false'; do
        put glshot.yaml "rules: [{match: a, resolution: 8, $setting}]"
        gives 1 'to repeat: glshot test a.obj --golden other --only a/default' glshot test a.obj --golden other
    done
}

@test "rules give images their tolerances and masks" {
    mkdir -p out/ui golden/ui
    convert -size 8x8 xc:black golden/ui/a.png
    convert golden/ui/a.png -fill white -draw 'point 1,1' golden/clock.png
    cp golden/ui/a.png golden/b.png
    cp golden/clock.png out/ui/a.png
    cp golden/clock.png out/b.png
    printf '\xef\xbb\xbfrules:\r\n- {match: "*.png", tolerance: exact}\r\n- {match: ui, mask: golden\\clock.png}' >glshot.yaml
    gives 1 'FAIL    b*ok      ui/a*1 passed, 1 failed' glshot test --images out --prune
    [ -e golden/clock.png ]
}

@test "a mistake in glshot.yaml stops the run, and a scene may have that name" {
    put scenes/s.yaml 'objects: [{mesh: cube}]'
    while IFS='|' read -r text wanted; do
        put glshot.yaml "$text"
        gives 2 "glshot.yaml*$wanted" glshot test
    done <<'CASES'
|shortest glshot.yaml
test: [a]|did you mean ?tests
tests: [{a: 1}]|must be a pattern
rules: [{resolution: 8}]|needs ?match
rules: [{match: a, resolutoin: 8}]|did you mean ?resolution
rules: [{match: a, exact: true, leniency: 2}]|different ways
{version: 2, novelty: 1}|newer glshot
CASES
    cp scenes/s.yaml glshot.yaml
    [ "$(glshot test --list . | xargs)" = 'glshot/default s/default' ]
}
