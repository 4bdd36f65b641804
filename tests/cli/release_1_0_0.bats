# What release 1.0.0 wrote and promised still works. If a test here fails, fix the program: see the folder's README.
load helpers

setup() {
    cp -r "$ROOT/tests/release-1.0.0" "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
}

@test "1.0.0's files are as it wrote them" {
    [ "$(release_sum)" = '441f7b6ab30d594765dc005467f3a4da5770caddf3f9c1795d81215f8ce8e37e  -' ]
}

@test "released scenes match their goldens, or else are only lit otherwise" {
    use_relit_goldens 1.0.0
    gives 0 $'\n49 passed, 0 failed' glshot test --strict
}

@test "released bare shaders match their goldens" {
    gives 0 $'\n8 passed, 0 failed' glshot test --strict shaders/*.{frag,fs,fp,glsl}
}

@test "released bare models match their goldens, or else are only lit otherwise" {
    use_relit_goldens 1.0.0
    gives 0 $'\n11 passed, 0 failed' glshot test --strict models/*.{gltf,glb,obj,ply,stl,3mf,dae,fbx}
}

@test "released goldens are pruned only when their source is gone" {
    use_relit_goldens 1.0.0
    find scenes -type f ! -name wireframe.yaml -delete
    [ -e golden/lights/alone.png ]
    glshot test -q --prune
    [ ! -e golden/lights/alone.png ]
    [ -e golden/wireframe/default.png ]
    [ -e golden/models/obj/default.png ]
}

@test "released reports merge, and the merged one is accepted" {
    cd review
    gives 1 '2 passed, 3 failed' without_gl glshot report shard-1 shard-2 -o merged
    diff <(jq -r '.tests[] | .name + " " + .status' shard-?/results.json | sort) <(jq -r '.tests[] | .name + " " + .status' merged/results.json | sort)
    for kind in expected actual diff combined; do
        same "shard-1/images/ring/changed.$kind.png" "merged/$(jq -r ".tests[] | select(.name == \"ring/changed\") | .images.$kind" merged/results.json)"
    done
    json_holds '.tests[] | select(.name == "ring/changed") | .regions == [[0, 0, 5, 5]]' <merged/results.json
    [ "$(xmllint --xpath 'count(//testcase)' merged/junit.xml)" = 5 ]
    without_gl glshot accept merged --strict
    holds_accepted_pictures 3 shard-?
}

@test "released reports are accepted as they are" {
    cd review
    glshot accept shard-1 ring/changed --strict
    same golden/ring/changed.png shard-1/images/ring/changed.actual.png
    glshot accept shard-2 --strict
    holds_accepted_pictures 3 shard-?
    # The upgrade step, since all five are lit.
    gives 1 'from an earlier glshot*0 passed, 5 failed' glshot test
    glshot accept glshot-report
    gives 0 '5 passed, 0 failed' glshot test --strict
}

@test "every released flag is accepted, and takes a value only if it did" {
    count=0
    while read -r command long letter values; do
        for flag in "$long" "$letter"; do
            [ "$flag" != . ] || continue
            if [ -z "$values" ]; then
                # Last on the line, a flag that wanted a value would be refused.
                glshot "$command" --help "$flag" >/dev/null
            else
                gives 2 "$flag" glshot "$command" --help "$flag"
                for value in $values; do
                    glshot "$command" --help "$flag" "$value" >/dev/null
                done
            fi
        done
        count=$((count + 1))
    done <interface/flags.txt
    [ $count = 179 ]
}

@test "JSON has every released key, with its type" {
    count=0
    while read -r name line; do
        echo "$name: $line"
        eval "$line" </dev/null >printed.json || true # the exit codes have a test of their own
        json_shape <printed.json >shape.txt
        run -1 grep -vxFf shape.txt "interface/json/$name.txt"
        count=$((count + 1))
    done <interface/json.txt
    [ $count = 25 ]
}

@test "exit codes are the released ones" {
    count=0
    while read -r code line; do
        echo "$line"
        gives "$code" '' eval "$line" </dev/null
        count=$((count + 1))
    done <interface/exits.txt
    [ $count = 61 ]
}
