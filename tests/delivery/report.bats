load ../cli/helpers

ODD="a/#1 <img src=x onerror=document.title=1>%: it's.png"

# A report of 5,000 tests. page.js knows what is in it.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir -p 'my golden'/{a,many} out/{a,many}
    convert -size 32x32 xc:green PNG24:plain.png
    tee {'my golden',out}/many/0990.png <plain.png >/dev/null
    convert -size 8x8 'xc:#c8643201' "PNG32:clear.png"
    convert -size 8x8 'xc:#0a285a' "PNG32:solid.png"
    mv clear.png "my golden/$ODD"
    mv solid.png "out/$ODD"
    convert -size 1920x1080 'xc:#102030' 'PNG24:my golden/big.png'
    convert 'my golden/big.png' -fill red -draw 'rectangle 1500,200 1502,201' PNG24:out/big.png
    convert -size 16x24 xc:blue out/resized.png
    tee 'my golden'/{resized,lost}.png out/pointer.png <plain.png >/dev/null
    cp out/resized.png out/lost.png
    put 'my golden/pointer.png' 'version https://git-lfs.github.com/spec/v1'
    gives 1 '1 passed, 5 failed' glshot test -q --images out --golden 'my golden' --report report
    # Later runs keep these, as they would any results of another golden folder's.
    jq '.tests += [range(1; 4996) | select(. != 990) | {name: ("many/" + ("000\(.)" | .[-4:])), status: "passed", golden: "other"}]' \
        report/results.json >more.json
    mv more.json report/results.json
    glshot test --images out --golden 'my golden' --report report --only many/0990
    rm report/images/lost.*
    { cat report/index.html && echo '<script>' && cat "$BATS_TEST_DIRNAME/page.js" && echo '</script>'; } >report/driven.html
}

# Runs page.js, and prints the command that the page then offers.
review() {
    local title flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
        --disable-sync "--user-data-dir=$BATS_TEST_TMPDIR/profile" '--window-size=1400,900' --virtual-time-budget=300000)
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    title=$(timeout 120 chromium "${flags[@]}" --dump-dom "$1" 2>/dev/null | sed -n 's|^<title>\(.*\)</title>|\1|p')
    gives 0 'all is well' echo "$title" >&2 || return
    title=${title#*: }
    printf '%b' "${title//%/\\x}"
}

teardown() {
    [ -z "${server:-}" ] || kill "$server"
}

@test "the report works in a browser from disk, and its command accepts just what was chosen" {
    command=$(review "file://$BATS_FILE_TMPDIR/report/driven.html")
    gives 2 'not the project' eval "$command"
    cp -r "$BATS_FILE_TMPDIR/my golden" . # as in a clone, which has no pictures of its own
    eval "$command"
    [ "$({ diff -rq 'my golden' "$BATS_FILE_TMPDIR/my golden" || true; } | wc -l)" = 2 ]
    cmp "my golden/$ODD" "$BATS_FILE_TMPDIR/out/$ODD"
    cmp 'my golden/resized.png' "$BATS_FILE_TMPDIR/out/resized.png"
}

@test "the report works from a static server, and on a phone" {
    /usr/bin/python3 -u -m http.server --bind 127.0.0.1 --directory "$BATS_FILE_TMPDIR/report" 0 >log 2>&1 3>&- &
    server=$!
    eventually grep -q port log
    command=$(review "http://127.0.0.1:$(grep -m1 -oP 'port \K\d+' log)/driven.html")
    [[ $command == "glshot accept report --golden 'my golden' --only "*' --only resized' ]]
}
