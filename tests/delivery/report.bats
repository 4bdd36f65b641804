load ../cli/helpers

@test "the report works in a browser, from disk, with 2,000 tests" {
    put scenes/many.yaml 'resolution: 8' 'objects: [{mesh: cube}]' "shots: {$(printf '%d: {}, ' {0..1997})}"
    put scenes/z.yaml 'resolution: 32' 'background: "#102030"' 'objects: [{mesh: torus}]' \
        'shots: {"#1 <img src=x onerror=document.title=1>%": {}, second: {}}'
    glshot test -q --update
    sed -i 's/#102030/#402030/' scenes/z.yaml
    gives 1 '1998 passed, 2 failed' glshot test -q
    { cat glshot-report/index.html && echo '<script>' && cat "$BATS_TEST_DIRNAME/page.js" && echo '</script>'; } >glshot-report/driven.html
    flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
        --disable-sync "--user-data-dir=$PWD/profile" '--window-size=1400,900' --virtual-time-budget=120000)
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    title=$(timeout 120 chromium "${flags[@]}" --dump-dom "file://$PWD/glshot-report/driven.html" 2>/dev/null | grep '^<title>')
    gives 0 'all is well' echo "$title"
}
