# Several runs in one report folder, and the recipes for test runners.
load helpers

# NAME MESH [SHOTS]
scene() {
    put "scenes/$1.yaml" 'resolution: 16' "objects: [{mesh: $2}]" "shots: {${3:-}}"
}

# "NAME:STATUS ..." of the report.
held() {
    jq -r '[.tests[] | .name + ":" + .status] | join(" ")' glshot-report/results.json
}

# Writes a file of the manual's.
recipe() {
    sed -n "/^# $1\$/,/^\`\`\`/p" "$ROOT/docs/runners.md" | sed '$d' >"$1"
}

@test "eight failures under ctest -j4 leave eight results, and pytest runs each shot" {
    scene a torus "1: {}, 2: {}, 3: {}, 4: {}, 5: {}, 6: {}, '16:9': {}, 'two words': {}"
    glshot test -q --update
    scene a sphere "1: {}, 2: {}, 3: {}, 4: {}, 5: {}, 6: {}, '16:9': {}, 'two words': {}"
    rm -r glshot-report
    recipe CMakeLists.txt
    recipe goldens.cmake
    recipe test_goldens.py
    cmake -B build
    gives 8 '8 tests failed out of 8' ctest --test-dir build -j4
    [ "$(xmllint --xpath 'count(//failure)' glshot-report/junit.xml)" = 8 ]
    [ "$(find glshot-report/images -name '*.png' ! -name '*:*' | wc -l)" = 32 ]
    glshot accept glshot-report --strict
    scene a sphere "'16:9': {}, 'two words': {angle: 9, zoom: 2}"
    gives 1 'test_golden?a/1*--prune*7 failed, 1 passed' pytest-3 test_goldens.py
    rm golden/a/?.png
    gives 1 'test_golden?a/two words*to repeat*1 failed, 1 passed' pytest-3 test_goldens.py
    [ "$(held)" = 'a/16:9:passed a/two words:failed' ]
}

@test "a run replaces its own tests, drops those that are gone, and keeps the rest" {
    scene a cube 'x: {}, y: {}'
    scene b cube
    scene c cube
    gives 1 '0 passed, 2 failed' glshot test scenes/a.yaml
    gives 1 'with 2 failures of other runs*glshot-report --only b/default?0 passed, 1 failed' glshot test --only b/default --golden other
    gives 0 '1 passed, 0 failed' glshot test --update --filter c/
    [ "$(held)" = 'a/x:missing a/y:missing b/default:missing c/default:updated' ]
    gives 0 'golden/a/x.png*golden/a/y.png*other/b/default.png' glshot accept glshot-report --strict
    scene a cube 'x: {}'
    rm scenes/c.yaml
    gives 1 '1 passed, 3 failed' glshot test
    gives 1 '1 passed, 1 failed' glshot test --prune
    [ "$(held)" = 'a/x:passed b/default:missing b/default:missing' ]
    [ "$(cd glshot-report/images && echo a/* c*)" = 'a/x.thumbnail.jpg c*' ]
    scene a absent.obj 'x: {}'
    run -1 glshot test
    [ ! -e glshot-report/images/a/x.thumbnail.jpg ]
}

@test "a run that is killed leaves no old pass" {
    frag a.frag 'vec4(1)'
    scene b cube
    glshot test -q --update a.frag scenes
    endless a.frag
    glshot test a.frag 3>&- &
    eventually pgrep -P $!
    kill -KILL $!
    wait $! || true
    [ "$(held)" = 'a/default:error b/default:updated' ]
}

@test "shards may share a folder, and a merge takes only each one's own" {
    scene a cube 'x: {}, y: {}'
    glshot test -q --update
    glshot test --shard 1/2
    [ "$(held)" = a/x:passed ]
    cp -r glshot-report one
    glshot test --shard 2/2
    [ "$(held)" = 'a/x:passed a/y:passed' ]
    gives 2 'shard 1/2 is missing' glshot report glshot-report -o all
    gives 0 '2 passed' glshot report one glshot-report -o all
    jq '.tests = []' one/results.json >cut.json
    mv cut.json one/results.json
    gives 2 'only 1 of the run?s 2 tests' glshot report one glshot-report -o all
}

@test "a report neither replaces nor deletes what it did not write" {
    scene a cube
    run -1 glshot test
    cp glshot-report/images/a/{default,copy}.actual.png
    convert -size 1x1 xc:red glshot-report/images/a/default.actual.png
    gives 1 'default.actual.png: this file is not part of a glshot report' glshot test
    glshot test --update --report elsewhere
    glshot test
    pixel_is glshot-report/images/a/default.actual.png 0 0 255,0,0,255
    [ -e glshot-report/images/a/copy.actual.png ]
    gives 2 'keeps its own pictures' glshot test --golden r/images --report r
    scene a sphere
    run -1 glshot test --report golden/rep --prune
    glshot accept golden/rep
}

@test "any name gives files that can be uploaded, and a released report's are still found" {
    long=$(printf '[%%%.0s' {1..98})
    scene a cube "'16:9': {}, '\"<|>*?': {}, '${long}a': {}, '${long}b': {}"
    gives 1 '0 passed, 4 failed' glshot test
    [ -z "$(find glshot-report -name '*[":<>|*?]*')" ]
    rename=glshot-report/images/a/16
    mv $rename{%3A,:}9.actual.png
    gives 1 '0 passed, 1 failed' glshot test --only 'a/"<|>*?'
    json_holds '.tests[] | select(.name == "a/16:9") | .images.actual == "images/a/16:9.actual.png"' <glshot-report/results.json
    gives 1 '0 passed, 4 failed' glshot report glshot-report -o merged
    cmp $rename:9.actual.png merged/images/a/16%3A9.actual.png
    glshot accept glshot-report
    gives 0 '4 passed' glshot test
    [ ! -e $rename:9.actual.png ]
}

@test "runs of one test against two golden folders keep a result each, in turn or at once" {
    scene a cube
    run -1 glshot test --golden one
    scene a torus
    gives 1 'with 1 failure of other runs*glshot-report --golden two --only a/default' glshot test --golden two
    [ "$(xmllint --xpath 'count(//*[@name="a/default (one)" or @name="a/default (two)"])' glshot-report/junit.xml)" = 2 ]
    gives 2 'against both one and two' glshot accept glshot-report --golden three
    glshot report glshot-report -o merged || [ $? = 1 ]
    [ "$(glshot accept merged --golden two --only a/default)" = 'accepted two/a/default.png' ]
    gives 2 'scenes/a.yaml: this file has changed' glshot accept glshot-report
    scene a cube
    glshot accept glshot-report --golden one
    scene a torus
    glshot test --golden two
    [ "$(held)" = 'a/default:missing a/default:passed' ]
    run -1 glshot test --golden one
    mv one renamed
    run -1 glshot test --golden renamed
    [ "$(held)" = 'a/default:failed a/default:passed' ]

    # The first run waits for its second scene, with the picture of its first saved but not yet listed.
    rm -r glshot-report two
    mkfifo wait.frag
    glshot test scenes wait.frag -j 1 --golden one 3>&- &
    eventually test -e glshot-report/images/a/default.actual.png
    scene a cube
    run -1 glshot test --golden two
    echo 'void main() {}' >wait.frag
    wait $! || [ $? = 1 ]
    glshot accept glshot-report --only a/default --golden two
    scene a torus
    glshot accept glshot-report --only a/default --golden one
    differ {one,two}/a/default.png
}
