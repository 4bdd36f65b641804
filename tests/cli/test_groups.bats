load helpers

make_pictures() {
    /usr/bin/python3 "$ROOT/tests/cli/test_groups.py" "$@"
}

# "NAMES: DESCRIPTION" for each group of the report on standard input, with a count in place of many names.
groups() {
    jq -r '.tests as $tests | .groups[] | .group as $group | [$tests[] | select(.group == $group) | .name] as $names
        | if .tests != ($names | length) then error else "\(if .tests > 3 then .tests else $names | join(" ") end): \(.description)" end'
}

# Four shots of each of two shaders share an include. The shader `own` has that too, and `apart` does not.
project() {
    put glshot.yaml 'rules: [{match: "*", resolution: 48x32}]'
    put grade.glsl 'vec3 grade(vec3 c) { return c; }'
    toy a.frag 'grade(vec3(uv, .1 + iTime / 9.) * .7)' '#include "grade.glsl"'
    toy b.frag 'grade(vec3(.4 + .3 * sin(p.x / 3. + iTime), 0, 0))' '#include "grade.glsl"'
    toy own.frag 'grade(vec3(.3 + .4 * uv.yx, .5))' '#include "grade.glsl"'
    toy apart.frag 'vec3(uv, 1)'
    for name in a b own apart; do
        put "scenes/$name.yaml" "objects: [{mesh: fullscreen, shader: ../$name.frag}]"
    done
    echo 'shots: {s1: {time: 1}, s2: {time: 2}, s3: {time: 3}, s4: {time: 4}}' | tee -a scenes/a.yaml >>scenes/b.yaml
    glshot test -q --update
    put grade.glsl 'vec3 grade(vec3 c) { return c * 1.2; }'
    toy own.frag 'grade(vec3(.3 + .4 * uv.yx, .5)) * float(p.x > 8. || p.y < 24.)' '#include "grade.glsl"'
    toy apart.frag 'vec3(0)'
}

@test "tests that one include changed are a group, after the odd ones, in one run, in several, and from shards" {
    project
    run -1 glshot test
    [[ $output == *'group 1 (apart/default): blank, now black; apart.frag changed'*'group 3 (8 tests): brighter by'* ]]
    groups <glshot-report/results.json | tee whole
    [[ $(<whole) == 'apart/default: blank, now black; apart.frag changed
own/default: brighter by '??' levels, and also a black area at the top left; own.frag and grade.glsl changed
8: brighter by '*' levels; grade.glsl changed' ]]
    json_holds '.tests[] | select(.name == "own/default") | .regions == [[0, 0, 8, 8]] and .change.kind == "brighter"' <glshot-report/results.json
    json_holds '(.tests | max_by(.change.size).name) == "apart/default" and all(.tests[].change.size; . > 0 and . <= 1)' <glshot-report/results.json
    grep -q '^| 3 | 8 | brighter by .* grade.glsl changed | [ab]/s. |$' glshot-report/summary.md
    [ "$(grep -m1 '| failed |' glshot-report/summary.md | cut -d' ' -f2)" = apart/default ]

    run -1 glshot test --shard 1/2 --report one
    run -1 glshot test --shard 2/2 --report two
    gives 1 'group 3 (8 tests)' glshot report two one -o merged
    groups <merged/results.json | diff whole -
    cmp merged/overview.png glshot-report/overview.png

    run -1 glshot test scenes/{own,a}.yaml --report shared
    run -1 --separate-stderr glshot test scenes/{b,apart}.yaml --report shared --json
    json_holds '[.groups[] | [.group, .tests]] == [[1, 1], [3, 4]] and ([.tests[].group] | unique) == [1, 3]' <<<"$output"
    groups <shared/results.json | diff whole -

    put grade.glsl 'vec3 grade(vec3 c) { return missing; }'
    toy apart.frag 'vec3(uv, 254. / 255.)'
    cp scenes/apart.yaml scenes/fresh.yaml
    rm scenes/own.yaml
    run -1 glshot test
    groups <glshot-report/results.json | tee kinds
    grep -qx 'fresh/default: no golden yet' kinds
    grep -qx 'own/default: a golden that no test owns' kinds
    [[ $(tail -2 kinds) == '8: error: '*missing*'grade.glsl:1'*$'\napart/default: passed: '*'apart.frag changed' ]]
}

@test "with no cause to go by, varied pictures that changed alike are one group, and a fault among them is found" {
    for case in 'gain 18: brighter by' 'gamma 18: darker by' 'tint 18: other colours (less blue)' 'shift 18: moved 3 pixels right' \
        'vignette 1[5-8]: darker by'; do
        rm -rf old new
        make_pictures pictures "${case%% *}"
        run -1 glshot compare old new --exact --report report
        groups <report/results.json | tee found
        [[ $(tail -1 found) == ${case#* }* ]]
        grep -q '^block: .*, and also a black area in the middle$' found
        grep -q '^speck: .*, and also a #ff00ff area at the top left$' found
        json_holds '[.tests[] | select(.name == "block" or .name == "speck") | .regions] == [[[30, 20, 10, 8]], [[6, 5, 4, 4]]]' <report/results.json
    done
}

@test "floats past 1 and below 0 are described by their values" {
    make_pictures floats
    run -1 glshot compare old new --report report
    groups <report/results.json | tee found
    grep -q '^nan: brighter by .*, and also a non-finite area at the top left$' found
    grep -q '^negative: darker' found
}

@test "models on a new background are one group, and a camera that turned does not scatter them" {
    for mesh in cube sphere torus cylinder; do
        put "scenes/$mesh.yaml" "objects: [{mesh: $mesh}]" 'shots: {a: {elevation: 10}, b: {elevation: 35}, c: {elevation: 60}}'
    done
    put glshot.yaml 'rules: [{match: "*", resolution: 48, background: "#405060", angle: 20}]'
    glshot test -q --update
    sed -i 's/405060/604030/' glshot.yaml
    run -1 glshot test
    [ "$(groups <glshot-report/results.json)" = '12: another background, now #604030; glshot.yaml and background changed' ]
    sed -i 's/604030/405060/; s/angle: 20/angle: 30/' glshot.yaml
    run -1 glshot test
    json_holds '.failed >= 6 and ([.tests[] | select(.status == "failed") | .group] | unique | length) <= 3' <glshot-report/results.json
}

@test "overview.png shows before and after, goes when all is well, and is never taken for a test or written over another's" {
    mkdir old new
    convert -size 40x30 gradient:'#00c000-#00c010' old/a.png
    convert -size 30x30 gradient:'#0000c0-#1000c0' new/a.png
    gives 1 '0 passed, 1 failed' glshot compare old new --report new/r
    gives 1 '0 passed, 1 failed' glshot compare old new --report new/r
    [ "$(groups <new/r/results.json)" = 'a: resized from 40x30 to 30x30' ]
    pixel_is new/r/overview.png 120 220 0,192,8,255 8
    pixel_is new/r/overview.png 320 220 8,0,192,255 8
    glshot compare old old --report new/r
    [ ! -e new/r/overview.png ]
    cp old/a.png new/r/overview.png
    gives 2 'overview.png: this file is not part of a glshot report' glshot compare old old --report new/r
    cmp old/a.png new/r/overview.png
}

@test "5,000 unlike failures give a bounded overview, summary and console" {
    make_pictures many 5000
    run -1 timeout 60 glshot report many -o merged
    ((${#lines[@]} == 10))
    json_holds '(.groups | length) == 5000 and ([.tests[].group] | sort) == [range(1; 5001)]' <merged/results.json
    (($(identify -format %h merged/overview.png) < 2500))
    (($(sed '/^### Tests$/,$d' merged/summary.md | wc -c) < 60000))
}

@test "the manual's comment on a pull request is made, shows the overview, and is updated in place" {
    # shellcheck disable=SC2016 # Markdown's backquotes
    /usr/bin/python3 -c 'import re, sys, yaml
recipe = yaml.safe_load(re.search(r"(?s)### A comment.*?```yaml\n(.*?)```", open(sys.argv[1]).read())[1])
print(recipe["jobs"]["goldens"]["steps"][-1]["run"])' "$ROOT/docs/testing.md" >comment.sh
    # It stands in for GitHub, with the comments in a file.
    mkdir bin
    cat >bin/gh <<'END'
#!/bin/sh
edit() { jq --rawfile body comment.md "$1" comments >next && mv next comments; }
case $* in
'api --paginate repos/o/r/issues/7/comments -q '*) jq -r "$5" comments ;;
'api -X POST repos/o/r/issues/7/comments -F body=@comment.md') edit '. + [{id: 3, user: {login: "github-actions[bot]"}, $body}]' ;;
'api -X PATCH repos/o/r/issues/comments/3 -F body=@comment.md') edit '.[2].body = $body' ;;
*) exit 1 ;;
esac
END
    chmod +x bin/gh
    put comments '[{"id": 1, "user": {"login": "ann"}, "body": "## glshot: quoted"},' \
        '{"id": 2, "user": {"login": "github-actions[bot]"}, "body": "Coverage"}]'
    comment() {
        PATH=$PWD/bin:$PATH PR=7 GITHUB_SERVER_URL=https://github.example GITHUB_REPOSITORY=o/r GITHUB_RUN_ID=9 sh -e comment.sh
    }
    git_identity
    git init -q --bare origin.git
    git init -q
    git remote add origin origin.git
    mkdir golden shots
    convert -size 8x8 gradient: png:- >'golden/@ann [x](y).png'
    cp golden/* shots/
    glshot test --images shots
    comment
    json_holds 'length == 2' <comments
    for colour in red blue; do
        convert -size 8x8 "xc:$colour" png:- >'shots/@ann [x](y).png'
        run -1 glshot test --images shots
        comment
        commit=$(git -C origin.git rev-parse glshot-overview/7)
        git -C origin.git show "$commit:overview.png" | cmp - glshot-report/overview.png
        json_holds "length == 3 and (.[2].body | contains(\"(https://github.example/o/r/raw/$commit/overview.png)\")
            and contains(\"| 1 | 1 | blank\") and (test(\"@ann|### Tests\") | not))" <comments
    done
    cp golden/* shots/
    glshot test --images shots
    comment
    json_holds 'length == 3 and (.[2].body | startswith("## glshot: 1 passed, 0 failed") and (contains("overview") | not))' <comments
}
