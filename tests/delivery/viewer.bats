load ../cli/helpers
load browser

# The report is moved, so it has no goldens beside it.
setup_file() {
    mkdir -p "$BATS_FILE_TMPDIR/project"
    cd "$BATS_FILE_TMPDIR/project" || return
    /usr/bin/python3 "$BATS_TEST_DIRNAME/../cli/test_evidence.py"
    put scenes/p.yaml 'resolution: 240x60' 'objects: [{mesh: cube}]' 'shots:' '  plain: {}' \
        '  both: {probes: [{at: [40, 10], color: "#ff0000"}]}' '  alone: {golden: false, probes: [{at: [40, 10], color: "#ff0000"}]}'
    gives 1 '12 failed' glshot test -q --images out
    gives 1 '2 failed' glshot test -q --update --golden drawn
    mv glshot-report ../report
}

@test "values, frames and probes show in Chromium from disk, and a phone scrolls past a zoomed pane" {
    browse chromium "file://$BATS_FILE_TMPDIR/report/index.html" viewer.js floats animations probes swipes
}

@test "values and frames show from a static server" {
    serve "$BATS_FILE_TMPDIR/report"
    browse chromium "${site:?}/index.html" viewer.js floats animations
}

@test "values and frames show in Firefox" {
    browse firefox "file://$BATS_FILE_TMPDIR/report/index.html" viewer.js floats animations
}
