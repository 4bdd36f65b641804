# shellcheck disable=SC2154 # `serve` sets $site
load ../cli/helpers
load browser

ODD="a/#1 <img src=x onerror=document.title=1>%: it's.png"

# `report` has 1,000 tests, of which most pass, and `failures` has 5,000. page.js knows what is in them.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir -p {'my golden',out}/{a,lit,many}
    convert -size 32x32 xc:green PNG24:plain.png
    tee {'my golden',out}/many/0990.png <plain.png >/dev/null
    convert -size 8x8 'xc:#c8643201' "PNG32:my golden/${ODD//%/%%}"
    convert -size 8x8 'xc:#0a285a' "PNG32:out/${ODD//%/%%}"
    convert -size 1920x1080 'xc:#102030' 'PNG24:my golden/big.png'
    convert 'my golden/big.png' -fill red -draw 'rectangle 1500,200 1502,201' PNG24:out/big.png
    convert -size 16x24 xc:blue out/resized.png
    convert -size 32x32 'gradient:#203040-#a09080' -depth 8 PNG24:- | tee 'my golden'/lit/{10..49}.png >/dev/null
    convert 'my golden/lit/10.png' -evaluate add 15% PNG24:- | tee out/lit/{10..49}.png >/dev/null
    convert plain.png -fill '#008100' -draw 'point 3,3' PNG24:out/within.png
    tee 'my golden'/{resized,lost,within}.png out/pointer.png <plain.png >/dev/null
    cp out/resized.png out/lost.png
    put 'my golden/pointer.png' 'version https://git-lfs.github.com/spec/v1'
    gives 1 '2 passed, 45 failed' glshot test -q --images out --golden 'my golden' --report report
    mkdir failures
    jq '(.tests[] | select(.name == "lit/10") | del(.file) | .images |= {actual}) as $one | .tests = [range(1; 5000) |
        $one + {name: "t\(.)", golden: "other", cause: [if . % 2 == 1 then "driver" else "inputs" end],
                changed_inputs: [if . % 4 == 0 then "<b>.glsl" else empty end]}]' report/results.json >failures/results.json
    run -1 glshot test --images out --golden 'my golden' --report failures --only lit/10
    # Later runs keep these, as they would any results of another golden folder's.
    jq '.tests += [range(1; 954) | {name: ("many/" + ("000\(.)" | .[-4:])), status: "passed", golden: "other"}]' \
        report/results.json >more.json
    mv more.json report/results.json
    glshot test --images out --golden 'my golden' --report report --only many/0990
    rm report/images/lost.*
}

# As in a clone, which has no pictures of its own.
clone() {
    rm -rf 'my golden'
    cp -r "$BATS_FILE_TMPDIR/my golden" .
}

# COUNT NAME...: so many goldens were replaced, and these among them.
accepted() {
    [ "$({ diff -rq 'my golden' "$BATS_FILE_TMPDIR/my golden" || true; } | wc -l)" = "$1" ]
    for name in "${@:2}"; do
        cmp "my golden/$name" "$BATS_FILE_TMPDIR/out/$name"
    done
}

# BROWSER FOLDER_URL STEP...: takes the steps, chooses tests in two ways, and runs the commands that the page gave.
review() {
    browse "$1" "$2/index.html" page.js "${@:3}" "$2/index.html" choosing groups 'reloaded#test=big&at=1501_201_16' >commands
    [[ $(head -1 commands) == *' --only resized' ]]
    gives 2 'not the project' eval "$(head -1 commands)"
    clone
    eval "$(head -1 commands)"
    accepted 2 "$ODD" resized.png
    clone
    eval "$(tail -1 commands)"
    accepted 40 "$ODD" lit/{10,11,13,49}.png
}

@test "the report works in Chromium from disk, also when downloaded or with 5,000 failures" {
    cp -r "$BATS_FILE_TMPDIR/report" download
    review chromium "file://$BATS_FILE_TMPDIR/report" listing 'farLink#test=many/0800' 'goneLink#test=lit/1' keyboard zooming sizes \
        contrast "file://$BATS_FILE_TMPDIR/failures/index.html" thousands "file://$PWD/download/index.html" downloaded
}

@test "the report works in Chromium from a static server, and on a phone" {
    cp -r "$BATS_FILE_TMPDIR/report" .
    serve report
    review chromium "$site" listing phone
}

@test "the report works in Firefox" {
    review firefox "file://$BATS_FILE_TMPDIR/report" 'farLink#test=many/0800' keyboard
}

@test "an open page notices a rerun, and accepts no picture that was replaced under it" {
    mkdir out golden
    convert -size 8x8 xc:blue -write out/a.png out/b.png
    run -1 glshot test --images out --report report
    serve report
    browse chromium "file://$PWD/report/index.html" page.js rerun "$site/index.html" rerun >commands
    for line in 1 3; do
        gives 2 'not the pictures' eval "$(sed -n ${line}p commands)"
        [ -z "$(ls golden)" ]
        gives 0 'accepted golden/b.png' eval "$(sed -n $((line + 1))p commands)"
        rm golden/b.png
    done
}
