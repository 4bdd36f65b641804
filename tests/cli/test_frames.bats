# Shots and rules that cover several frames.
load helpers

# FILE: the middle pixel's red in each frame, as Pillow reads it.
reds() {
    /usr/bin/python3 -c 'import sys; from PIL import Image, ImageSequence as S
print(*(f.convert("RGBA").getpixel((f.width // 2, f.height // 2))[0] for f in S.Iterator(Image.open(sys.argv[1]))))' "$1"
}

# EXPRESSION SHOTS: a scene of 8x8 pixels, with that as its red.
clock_scene() {
    toy scenes/a.frag "$1, uv"
    put scenes/a.yaml 'resolution: 8' 'objects: [{mesh: fullscreen, shader: a.frag}]' "shots: $2"
}

@test "a shot's frames see what a still does not, and are accepted whole" {
    clock_scene 'iTime / 5.' '{still: {}, film: {time: 1, frames: 4, duration: 4}}'
    gives 1 'no golden at golden/a/film.png*has 4 frames' glshot test
    glshot accept glshot-report
    [ "$(reds golden/a/film.png)" = '51 102 153 204' ]
    glshot test --update --golden other --report other-report
    cmp golden/a/film.png other/a/film.png

    toy scenes/a.frag 'abs(iTime - 3.) < .1 ? 1. : iTime / 5., uv'
    run -1 glshot test
    [[ $output == *'ok      a/still'*'FAIL    a/film'*'frame 2: '*'inputs that changed: scenes/a.frag'* ]]
    json_holds '.tests[1] | .differing_frames == [2] and .origin == "same" and .comparison.mode == "rounding"' <glshot-report/results.json
    grep -q '"worst":2,' glshot-report/images/a/film.actual.pixels.js
    eval "$(sed -n 's/.*to repeat: //p' <<<"$output") -o repeated.apng"
    cp -r glshot-report earlier

    # The worst frame is the same, and another is not.
    toy scenes/a.frag 'abs(iTime - 3.) < .1 ? 1. : iTime > 3.5 ? .6 : iTime / 5., uv'
    glshot test --shard 1/2 --report one
    gives 1 'frames 2-3 differ; the worst is frame 2' glshot test --shard 2/2 --report two
    same {earlier,two}/images/a/film.actual.png
    [ "$(jq -r '.tests[].digest // empty' {earlier,two}/results.json | sort -u | wc -l)" = 2 ]
    gives 2 'a.frag*has changed' glshot accept earlier
    glshot compare --exact repeated.apng earlier/images/a/film.source.png
    run -1 glshot report one two -o merged
    cp earlier/images/a/film.source.png two/images/a/
    gives 2 'film.source.png*not the file that was tested' glshot accept two
    glshot accept merged --alternate other
    [ "$(reds golden/a/film.alternates/other.png)" = '51 102 255 153' ]
    glshot test --json | json_holds '.tests[1].alternate == "other"'
}

@test "a change of one level in a late frame is counted, and an ignored area is ignored in every frame" {
    clock_scene 'iTime / 5.' '{film: {frames: 3, duration: 3, tolerance: {ignore: [0, 0, 2, 8]}}}'
    glshot test --update
    toy scenes/a.frag 'p.x < 2. ? sin(iTime) : iTime / 5. + step(1.5, iTime) / 255., uv'
    glshot test --json | json_holds '.tests[0] | .changed and .differing_frames == [2] and .comparison.differing_pixels == 48'
}

@test "a still and an animation never stand for each other, even with equal frames" {
    clock_scene .5 '{a: {}, b: {frames: 2, duration: 1}, c: {frames: 2, duration: 1}}'
    gives 0 'b.png*all 2 frames are the same' glshot test --update
    clock_scene .5 '{a: {frames: 2, duration: 1}, b: {}, c: {frames: 3, duration: 1}}'
    # shellcheck disable=SC2016 # those are quotation marks
    gives 1 'a/a*golden is a still, and the test now has `frames`*a/b*golden is an animation*a/c*expected 2 frames, got 3' glshot test --leniency 4
    json_holds '.tests[2].changed_inputs == ["scenes/a.yaml", "frames"]' <glshot-report/results.json
    glshot accept glshot-report
    glshot test
}

@test "the frames are those of turntable, animate and render, with feedback and with a preset's camera" {
    toy scenes/sum.frag 'texture(iChannel0, uv).r + .02, uv'
    put scenes/sum.yaml 'resolution: 8' 'fps: 10' 'passes: {p: {shader: sum.frag, textures: {iChannel0: {pass: p}}}}' \
        'shots: {s: {frames: 3, duration: 1.5}}'
    put scenes/box.yaml 'resolution: 24' 'preset: product' 'shadow: false' 'occlusion: false' 'background: transparent' \
        'objects: [{mesh: {cube: {size: [3, 1, 1]}}, rotate: {axis: [1, 0, 0], speed: 40}}]' \
        'shots: {s: {frames: 3, sweep: -200, duration: 2}}'
    glshot test --update
    [ "$(reds golden/sum/s.png)" = '5 31 56' ] # the sums of 1, 6 and 11 steps
    glshot turntable box -n 3 --sweep -200 --duration 2 -o typed/box/s.apng
    glshot turntable sum -n 3 --sweep 0 --duration 1.5 -o typed/sum/s.apng
    glshot animate box sum --shot s -o 'animate/{name}/s.apng'
    glshot turntable box --shot s -o turned.apng
    for file in {typed,animate}/{box,sum}/s; do
        glshot compare --exact "golden/${file#*/}.png" "$file.apng"
    done
    glshot compare --exact golden/box/s.png turned.apng
    glshot render box --shot s -o first.png
    same first.png golden/box/s.png
    [ "$(/usr/bin/python3 -c 'from PIL import Image; print(Image.open("animate/sum/s.apng").info["duration"])')" = 500.0 ]
    gives 0 '6 frames drawn' glshot animate sum --shot s --fps 4 -o more/
    gives 0 '2 frames drawn' glshot turntable sum --shot s -n 2 -o fewer/
}

@test "rules give frames key by key, and the command that repeats a failure has them" {
    toy a.frag 'iTime / 5., uv'
    cp a.frag b.frag
    cp a.frag c.frag
    put glshot.yaml 'tests: ["*.frag"]' 'rules: [{match: "*", resolution: 8}]'
    gives 0 'a/default and 2 more move with time, and are tested at time 0 alone' glshot test --update
    put glshot.yaml 'tests: ["*.frag"]' 'rules:' '- {match: "*", resolution: 8, frames: 2, duration: 2}' \
        '- {match: b, duration: 4}' '- {match: c, frames: 1}'
    run -1 glshot test
    [[ $output == *'inputs that changed: glshot.yaml, duration, frames'*'ok      c/default'* && $output != *'time 0 alone'* ]]
    eval "$(sed -n 's/.*to repeat: //p' <<<"$output" | tail -n 1) -o b.apng"
    [ "$(reds b.apng)" = '0 102' ]
    cp glshot.yaml kept
    sed -i 's/duration: 4/duration: 3/' glshot.yaml
    gives 2 'glshot.yaml*has changed' glshot accept glshot-report
    mv kept glshot.yaml
    glshot accept glshot-report
    glshot compare --exact b.apng golden/b/default.png
}

@test "probes hold for the first frame, NaN for none, and a shot is blank only if every frame is" {
    toy scenes/a.frag 'iTime / 5., uv'
    frag scenes/b.frag 'vec4(1, 0, gl_FragCoord.x / 8., 1) * step(1., u_time) * step(u_time, 1.5)' 'uniform float u_time;'
    frag scenes/c.frag 'vec4(1. / (u_time - 1.))' 'uniform float u_time;'
    put scenes/a.yaml 'resolution: 1' 'objects: [{mesh: fullscreen, shader: a.frag}]' 'shots:' \
        '  first: {frames: 2, duration: 2, probes: {at: [0, 0], color: "#008080"}}' \
        '  later: {frames: 2, duration: 2, probes: {at: [0, 0], color: "#338080"}, golden: false}'
    put scenes/b.yaml 'resolution: 8' 'objects: [{mesh: fullscreen, shader: b.frag}]' \
        'shots: {some: {frames: 3, duration: 3}, none: {frames: 2, duration: 1}}'
    put scenes/c.yaml 'resolution: 2' 'passes: {p: {shader: c.frag, format: rgba32f}}' 'shots: {s: {frames: 3, duration: 3}}'
    gives 1 'updated a/first*FAIL    a/later*and got #008080*updated b/some*FAIL    b/none*every frame is blank*FAIL    c/s*in frame 1' \
        glshot test --update
    [ "$(find golden -type f | sort | xargs)" = 'golden/a/first.png golden/b/some.png' ]
}

@test "a revision's frames stand in for the golden" {
    git_identity
    clock_scene 'iTime / 5.' '{still: {}, film: {frames: 2, duration: 2}}'
    git init -q . && git add scenes && git commit -qm First
    toy scenes/a.frag 'iTime * .2, uv'
    glshot test --against HEAD
    toy scenes/a.frag '0., uv'
    gives 1 'ok      a/still*FAIL    a/film*frame 1: ' glshot test --against HEAD
}

@test "frames that cannot be meant, or are too many, are refused" {
    while IFS='|' read -r keys message; do
        clock_scene iTime "{s: {$keys}}"
        gives 2 "a.yaml:3:*$message" glshot info a
        put glshot.yaml "rules: [{match: a, $keys}]"
        gives 2 "glshot.yaml:1:*$message" glshot test
    done <<'END'
frames: 4|needs a ?duration? or a ?sweep
frames: 4, sweep: 0|needs a ?duration? or a ?sweep
sweep: 90|sweep? needs ?frames
frames: 10001, duration: 1|from 1 to 10000
frames: 2, duration: -1|from 0 to
END
    clock_scene iTime '{few: {}, huge: {frames: 5000, duration: 1, resolution: 1000}}'
    put glshot.yaml 'rules: [{match: a/few, duration: 1}, {match: a/huge, frames: 2}]'
    gives 1 'glshot.yaml:1:*duration? needs ?frames*limit of 4 gigapixels' glshot test
    put glshot.yaml 'rules: [{match: typo, frames: 2, duration: 1}]'
    gives 2 'no test matches the rule' glshot test
}
