# compare on two models, and test --against on bare models.
load helpers

setup_file() {
    mkdir "$BATS_FILE_TMPDIR/parts" && cd "$BATS_FILE_TMPDIR/parts" || return
    /usr/bin/python3 -B "$BATS_TEST_DIRNAME/compare_models.py"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/parts/* .
}

# OLD NEW EXPRESSION [FLAG...]: they differ, and their JSON holds so.
differs() {
    run -1 --separate-stderr glshot compare "$1" "$2" --json "${@:4}"
    json_holds "def near(\$x): (. - \$x | fabs) <= (\$x | fabs) * 2e-4; .match == false and ($3)" <<<"$output"
}

# FILE r|g: how many pixels are of that colour.
tinted() {
    convert "$1" -depth 8 rgb:- | od -An -v -tu1 -w3 | awk -v red="${2/g/}" '{ count += (red ? $1 - $2 : $2 - $1) > 25 } END { print count }'
}

@test "order, triangulation, instances, printed digits and the format do not count" {
    gives 0 'match: the surfaces are identical*size: 100 x 100 x 10, unchanged*volume: 96223.1, unchanged' glshot compare seat.stl shuffled.stl
    for pair in block.stl:fine.stl two.stl:two.glb on_bed.stl:on_bed_text.stl far.obj:far_fine.obj \
        seat.stl:{text.stl,decimals.stl,seat.obj,seat.3mf,kept.glb}; do
        glshot compare --strict "${pair%:*}" "${pair#*:}"
    done
    glshot compare --exact block.stl fine.stl
    gives 1 differ glshot compare --exact seat.stl text.stl
}

@test "a change is found where there is no vertex, with its distance, its place and its volume" {
    differs block.stl pinhole.stl '(.distance | near(5)) and .on == "actual" and (.at[2] | near(5)) and (.volume_change | near(-0.012486))'
    differs seat.stl block.stl '(.distance | near(10.94703)) and (.at[0] | fabs) < 0.01 and .size_change == [0, 0, 0]'
    differs cavity.stl block.stl '(.distance | near(5)) and .on == "expected" and .expected_volume == 99600 and .volume_change == 400'
    differs block.stl open.stl '.expected_volume == 100000 and .actual_volume == null and .volume_change == null'
    differs far.obj far_taller.obj '(.distance | near(0.01)) and .at[0] > 4499950 and (.size_change[2] | near(0.01))'
    gives 1 'differ: the surfaces are up to 0.1 apart, at *a change of -68.98' glshot compare seat.stl recut.stl
    gives 0 'match: the surfaces are up to 0.1 apart' glshot compare seat.stl recut.stl --tolerance 0.1
    differs seat.stl recut.stl '.tolerance == 0.0999' --tolerance 0.0999
}

@test "a format's own up axis and unit are converted, and any other is named" {
    gives 0 'after converting the up axis (Z in the old model, Y in the new)' glshot compare seat.stl y_up.obj
    gives 0 'the unit (a factor of 1000, as for metres in the old model and millimetres in the new)' glshot compare seat.glb seat.stl
    differs seat.stl recut.glb '(.distance | near(0.1)) and .converted == {scale: 1000, expected_up: "z", actual_up: "y"}'
    gives 1 'the only difference is the unit (a factor of 25.4' glshot compare seat.stl inches.stl
    gives 1 'the only difference is the up axis' glshot compare seat.stl turned.stl
    differs seat.stl moved.stl '.only_difference.moved == [3, 0, -1]'
    differs block.stl moved.stl 'has("only_difference") | not'
}

@test "lines and points count" {
    put line.obj 'v 0 0 0' 'v 10 0 0' 'l 1 2'
    put halves.obj 'v 0 0 0' 'v 4 0 0' 'v 10 0 0' 'l 3 2 1'
    put gap.obj 'v 0 0 0' 'v 4 0 0' 'v 5 0 0' 'v 10 0 0' 'l 1 2' 'l 3 4'
    put dot.obj 'v 0 0 0' 'v 10 0 0' 'v 5 0 2' 'l 1 2' 'p 3'
    glshot compare line.obj halves.obj
    differs line.obj gap.obj '(.distance | near(0.5)) and (.at[0] | near(4.5))' --diff gap.png -r 160
    differs line.obj dot.obj '.distance == 2' --diff dot.png -r 160
    (($(tinted gap.png r) > 20 && $(tinted gap.png g) == 0 && $(tinted dot.png g) > 20 && $(tinted dot.png r) == 0))
}

@test "the diff shows removed material in red and added in green, even inside or tiny, on any number of threads" {
    for change in block:seat:r seat:block:g block:cavity:r recut:seat:g block:pinhole:r; do
        IFS=: read -r old new colour <<<"$change"
        gives 1 differ glshot compare "$old.stl" "$new.stl" --diff diff.png -r 200x150
        (($(tinted diff.png "$colour") > 60 && $(tinted diff.png "$(tr rg gr <<<"$colour")") == 0))
    done
    run -1 taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" glshot compare block.stl pinhole.stl --diff one.png -r 200x150
    same diff.png one.png
    glshot compare block.stl fine.stl --diff diff.png -r 200x150
    (($(tinted diff.png r) + $(tinted diff.png g) == 0))
}

@test "a model that lacks a part does not match, but one that lacks a material or a map does" {
    { cat block.stl; tail -c 50 seat.stl; } >longer.stl
    gives 1 'a part of the new model could not be read' glshot compare block.stl longer.stl
    differs longer.stl longer.stl .incomplete
    glshot compare block.stl longer.stl --allow-incomplete
    { echo 'mtllib lost.mtl'; echo 'usemtl steel'; cat seat.obj; } >lost.obj
    gives 0 'lost.mtl*match' glshot compare seat.obj lost.obj
    square mapped 'map_Kd lost.png'
    gives 0 'warning: a texture is missing*match' glshot compare mapped.obj mapped.obj
}

@test "what cannot be compared is refused" {
    convert -size 4x4 xc:red a.png
    gives 2 'seat.stl is a model, and a.png is not' glshot compare a.png seat.stl
    gives 2 '--max-delta is for images' glshot compare seat.stl seat.obj --max-delta 2
    gives 2 '--tolerance is for models' glshot compare a.png a.png --tolerance 1
    gives 2 'only --against' glshot test seat.stl --tolerance 1
    gives 2 'absent.stl' glshot compare seat.stl absent.stl
    square mapped 'map_Kd a.png'
    gives 2 'a.png' glshot compare mapped.obj mapped.obj --diff a.png -r 16
    pixel_is a.png 0 0 255,0,0,255
    put broken/libembree3.so.3 broken
    put broken/libembree4.so.4 broken
    LD_LIBRARY_PATH=broken gives 3 'apt install libembree' glshot compare seat.stl recut.stl
    without_gl gives 1 differ glshot compare seat.stl recut.stl
}

@test "folders hold models beside images, and their report offers no model to accept" {
    mkdir old new pictures
    cp seat.stl block.stl cavity.stl old
    cp recut.stl new/seat.stl
    cp fine.stl new/block.stl
    convert -size 4x4 xc:red old/map.png
    convert -size 4x4 xc:blue new/map.png
    differs old new '[.results[] | [.name, .match]] == [["block.stl", true], ["cavity.stl", false], ["map.png", false], ["seat.stl", false]]' \
        --diff diffs --report report -r 64
    [ "$(echo diffs/*)" = 'diffs/map.png diffs/seat.stl.png' ]
    json_holds '[.tests[].images | keys | length] == [1, 2, 6, 5] and (.tests[3] | .surfaces.on == "actual" and .regions != [])' <report/results.json
    same diffs/seat.stl.png report/images/seat.diff.png
    glshot accept report
    cmp seat.stl old/seat.stl
    same old/map.png new/map.png
    cp old/map.png pictures
    gives 0 'only the images are compared' glshot compare pictures old
}

@test "against a revision, a hidden change and a new colour fail, and another export of the part passes" {
    mkdir repository && cd repository
    git_identity
    git init -q
    put glshot.yaml "tests: ['*.stl', '*.obj']" "rules: [{match: '*', resolution: 96}]"
    cp ../block.stl ../seat.stl .
    square painted 'Kd 1 0 0'
    git add -A && git commit -qm Parts
    cp ../cavity.stl block.stl
    cp ../decimals.stl seat.stl
    square painted 'Kd 0 0 1'
    gives 1 'FAIL    block/default*the surfaces are up to 5 apart*repeat: glshot test block.stl --against*FAIL    painted/default*1 passed, 2 failed' glshot test --against HEAD
    (($(tinted glshot-report/images/block/default.diff.png r) > 20))
    json_holds '[.tests[].surfaces.match] == [false, true, true]' <glshot-report/results.json
    gives 1 '2 passed, 1 failed' glshot test --against HEAD --tolerance 5
    sed -i 's/resolution: 96/&, angle: 30/' glshot.yaml
    gives 1 'FAIL    seat/default' glshot test --against HEAD --only seat/default
}

@test "against a revision, an equal surface does not excuse what else the picture shows" {
    mkdir repository && cd repository
    git_identity
    git init -q
    put glshot.yaml "tests: ['*.stl']" rules: "- {match: '*', resolution: 96, angle: 25}" "- {match: 'clear*', color: '#ff000060'}" \
        "- {match: 'drawing*', edges: true, section: x}" "- {match: 'hidden*', hide: part}" "- {match: 'lit*', environment: sky.png}" \
        "- {match: 'wire*', shading: wireframe}"
    for name in clear drawing lit wire; do cp ../block.stl $name.stl; done
    cat ../text.stl <(sed s/part/other/ ../block_text.stl) >hidden.stl
    convert -size 8x4 xc:white sky.png
    git add -A && git commit -qm Parts
    cp ../doubled.stl clear.stl
    cp ../fine.stl drawing.stl
    cp ../fine.stl wire.stl
    cat ../block_text.stl <(sed s/part/other/ ../text.stl) >hidden.stl
    convert -size 8x4 xc:red sky.png
    gives 1 'FAIL    clear/*FAIL    hidden/*FAIL    lit/*FAIL    wire/*1 passed, 4 failed' glshot test --against HEAD
    json_holds 'all(.tests[]; .surfaces.match)' <glshot-report/results.json
}
