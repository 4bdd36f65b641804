# `test --watch`.
load helpers

start() {
    rounds=0
    env --default-signal=INT glshot test --watch "$@" >log 2>&1 3>&- &
    watcher=$!
}

has_rounds() {
    [ "$(grep -c '^watching' log)" -ge "$1" ]
}

# VERDICTS TOTALS: the next round runs just these tests, in this order, and prints these totals, which the report has too.
round_is() {
    eventually has_rounds $((++rounds))
    said=$(awk -v round=$rounds '/^watching/ { n++; next } n == round - 1' log)
    echo "$said"
    [ "$(awk '/^(ok|changed|FAIL) / { print $1, $2 }' <<<"$said" | xargs)" = "$1" ]
    [ "$(tail -n 1 <<<"$said")" = "$2" ]
    [ "$(jq -r '"\(.passed) passed, \(.failed) failed"' glshot-report/results.json)" = "$2" ]
}

# FILE LINE...: as an editor does it, by renaming.
save() {
    put .saved "${@:2}"
    mv .saved "$1"
}

@test "only the tests whose inputs changed run again, and the report stays whole" {
    put lib.glsl 'const float red = .2;'
    toy a.frag 'red, uv' '#include "lib.glsl"'
    toy scenes/b.frag 'texture(iChannel0, uv).r, uv'
    put scenes/t.pgm P2 '1 1' 255 10
    put scenes/b.yaml 'objects: [{mesh: fullscreen, shader: b.frag, textures: {iChannel0: t.pgm}}]'
    put glshot.yaml 'tests: ["*.frag"]' 'rules: [{match: "*", resolution: 4}]'
    glshot test --update
    start
    round_is 'ok b/default ok a/default' '2 passed, 0 failed'
    touch scenes/*
    save lib.glsl 'broken words'
    round_is 'FAIL a/default' '1 passed, 1 failed'
    save lib.glsl '#include "new.glsl"'
    round_is 'FAIL a/default' '1 passed, 1 failed'
    save new.glsl 'const float red = .6;'
    round_is 'FAIL a/default' '1 passed, 1 failed'
    save scenes/t.pgm P2 '1 1' 255 200
    round_is 'FAIL b/default' '0 passed, 2 failed'
    glshot accept glshot-report --only a/default
    round_is 'ok a/default' '1 passed, 1 failed'

    save glshot.yaml 'tests: ['
    eventually has_rounds $((++rounds))
    save glshot.yaml 'tests: ["*.frag"]' 'rules: [{match: "*", resolution: 4}, {match: b, tolerance: {max_delta: 255}}]'
    round_is 'changed b/default:' '2 passed, 0 failed'
    mkdir scenes/more
    save scenes/more/c.yaml 'objects: [{mesh: fullscreen, shader: ../../a.frag}]'
    round_is 'FAIL more/c/default' '2 passed, 1 failed'
    rm scenes/more/c.yaml
    round_is '' '2 passed, 0 failed'
    mv scenes/b.yaml b.gone
    round_is 'FAIL b/default' '1 passed, 1 failed'
    [[ $said == *'no test owns'* ]]
    mv b.gone scenes/b.yaml
    round_is 'changed b/default:' '2 passed, 0 failed'
    kill -INT $watcher
    wait $watcher || [ $? = 130 ]
    [ "$(grep -c '^watching' log)" = $rounds ]
}

@test "a save during a run is not lost, even if that test times out" {
    put lib.glsl 'float f(float x) { while (x < 1e9) { x = sin(x) + cos(x * 3.0) + tan(x * 0.1); } return x; }'
    toy a.frag 'uv, 0'
    toy b.frag 'f(p.x), uv' '#include "lib.glsl"'
    put glshot.yaml 'tests: ["*.frag"]' 'rules: [{match: a, resolution: 4}]'
    start --timeout 2 -j 1
    eventually grep -q a/default log
    save lib.glsl 'float f(float x) { return x; }'
    eventually has_rounds 2
    jq -r '.tests[1].status' glshot-report/results.json | grep -x missing
    [ "$(grep -c '^FAIL    a/default' log)" = 1 ]
}

@test "after any burst of edits, the report comes to be that of a fresh run" {
    verdicts() { jq -c '[.tests[] | [.name, .status, .digest]] | sort' "$1/results.json"; }
    agrees() { [ "$(verdicts glshot-report)" = "$(verdicts fresh)" ]; }
    files=(fx/x/a.frag fx/x/b.frag fx/y/c.frag fx/lib.glsl)
    write() {
        case $1 in
        *.glsl) put "$1" "const float red = .$2;" ;;
        *) toy "$1" "red, uv * .$2" '#include "../lib.glsl"' ;;
        esac
    }
    for file in "${files[@]}" fx/z/kept.frag; do write "$file" 1; done
    put glshot.yaml 'tests: ["fx/*/*.frag"]' 'rules: [{match: "*", resolution: 2}]'
    glshot test --update
    start -j 1
    RANDOM=7
    for _ in 1 2 3; do
        for _ in {1..8}; do
            file=${files[RANDOM % 4]}
            case $((RANDOM % 5)) in
            0) rm -f "$file" ;;
            1) put "$file" broken ;;
            *) write "$file" $((RANDOM % 3)) ;;
            esac
            sleep "0.$((RANDOM % 2))$((RANDOM % 10))" # so that edits fall in every part of a round
        done
        rm -rf fresh
        glshot test -q --report fresh || [ $? = 1 ]
        eventually agrees
    done
}

@test "a texture that a model lacked is seen where it would be found" {
    square m 'map_Kd C:\art\t.pgm'
    mkdir textures
    put glshot.yaml 'rules: [{match: m, resolution: 4}]'
    start m.obj
    round_is 'FAIL m/default' '0 passed, 1 failed'
    [[ $said == *incomplete* ]]
    save textures/t.pgm P2 '1 1' 255 10
    round_is 'FAIL m/default' '0 passed, 1 failed'
    [[ $said == *'there is no golden'* ]]
}

@test "another program's pictures are watched, by what they hold" {
    put out/a.pgm P2 '1 1' 255 10
    put out/b.pgm P2 '1 1' 255 20
    glshot test --images out --update
    start --images out
    round_is 'ok a ok b' '2 passed, 0 failed'
    save out/a.pgm P2 '1 1' 255 10
    save out/b.pgm P2 '1 1' 255 200
    round_is 'FAIL b' '1 passed, 1 failed'
    rm -r glshot-report
    save out/c.pgm P2 '1 1' 255 30
    round_is 'ok a FAIL b FAIL c' '1 passed, 2 failed'
    rm out/a.pgm
    round_is 'FAIL a' '0 passed, 3 failed'
}

@test "flags that cannot be meant with --watch are refused, and so is a start with no tests" {
    for flag in --update --prune --list '--against HEAD' '--shard 1/2'; do
        # shellcheck disable=SC2086 # some have a value
        gives 2 "--watch takes no ${flag% *}" glshot test --watch $flag
    done
    gives 2 'no test found' glshot test --watch
}
