load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    /usr/bin/python3 "$BATS_TEST_DIRNAME/test_evidence.py"
    gives 1 '12 failed' glshot test -q --images out --report report
}

# NAME FILTER [REPORT]
result() {
    jq -cr --arg name "$1" ".tests[] | select(.name == \$name) | $2" "${3:-$BATS_FILE_TMPDIR/report}/results.json"
}

# PICTURE X,Y [REPORT]
colour() {
    convert "${3:-$BATS_FILE_TMPDIR/report}/images/$1.png" -alpha off -depth 8 -format "%[hex:p{$2}]" info:
}

# The JSON in a test's pixels script.
frames() {
    sed -n '2s/);$//p' "$1.actual.pixels.js"
}

@test "every frame of each kind of animation is compared, and the worst is shown" {
    for kind in png gif webp tif; do
        [ "$(result "black-$kind" '[.differing_frames, .comparison.frame]')" = '[[2,3,4,5,6],6]' ]
        gives 0 'frames 2-6 differ; the worst is frame 6: ' result "black-$kind" .message
        [ "$(colour "black-$kind.combined" 2,40) $(colour "black-$kind.combined" 74,40)" = '6478C8 000000' ]
    done
    run -1 glshot compare --json "$BATS_FILE_TMPDIR"/{golden,out}/black-png.png
    [ "$(jq -c .differing_frames <<<"$output")" = '[2,3,4,5,6]' ]
    gives 0 'expected 3 frames, got 5: frames 3-4 are new; the worst is frame 4, against frame 2' result longer .message
    gives 0 'frames 3-4 are missing' result shorter .message
    gives 1 'got 8: frames 3-7 are new, and frame 2 differs' glshot compare "$BATS_FILE_TMPDIR"/{golden/longer,out/black-png}.png
    gives 0 'the new picture has 4 frames' result fresh .message
}

@test "an animation that passed with a change shows the frame that changed" {
    convert -size 8x8 xc:'#202020' xc:'#404040' xc:'#606060' -depth 8 a.tif
    convert -size 8x8 xc:'#202020' xc:'#414141' xc:'#606060' -depth 8 b.tif
    glshot compare a.tif b.tif --report report
    [ "$(result a .differing_frames report) $(colour a.expected 1,1 report) $(colour a.actual 1,1 report)" = '[1] 404040 414141' ]
}

@test "pictures of floats and 16 bits are shown in a range that fits both" {
    [ "$(colour light.expected 12,12) $(colour light.actual 12,12)" = 'B2B2B2 FFFFFF' ]
    [ "$(colour light.actual 11,31) $(colour light.actual 21,31) $(colour light.actual 31,31)" = 'FF00FF 00FFFF FFA000' ]
    for name in depth millimetres; do
        (($((0x$(colour $name.actual 32,24))) - $((0x$(colour $name.expected 32,24))) > 0x600000))
        [ "$(result $name '[.status, .change.kind]')" = '["failed","local"]' ]
    done
    (($((0x$(colour sun.actual 63,47))) > 0xc00000))
    [ "$(colour bits.expected 32,2)" = "$(colour bits.actual 32,2)" ]
}

@test "merging keeps frames and values, and none of a shard's own code" {
    cp -r "$BATS_FILE_TMPDIR/report" shard
    echo 'alert(1)' >>shard/images/light.actual.pixels.js
    run -1 glshot report shard -o merged
    for name in light black-gif; do
        [ "$(frames merged/images/$name | jq -c .)" = "$(frames shard/images/$name | jq -c .)" ]
    done
    run -1 grep -q 'alert(' merged/images/light.actual.pixels.js
    truncate -s 200 shard/images/light.actual.pixels.js
    gives 2 'damaged' glshot report shard -o merged
}

@test "a long animation is kept whole within the limit, and a speck survives in a shrunk diff" {
    /usr/bin/python3 - <<'PYTHON'
import numpy as np
frames = np.random.default_rng(1).integers(0, 256, (60, 400, 400, 3), np.uint8)
for name in "a", "b":
    open(f"{name}.ppm", "wb").write(b"".join(b"P6 400 400 255\n" + frame.tobytes() for frame in frames))
    frames[:, 101, 101] ^= 128
PYTHON
    run -1 glshot compare a.ppm b.ppm --exact --report report
    (($(stat -c %s report/images/a.actual.pixels.js) < 34 << 20))
    frames report/images/a | jq -r '"\(.frames | length) \(.frames[.worst].step) \(.frames[1].step) \(.pictures[.frames[1].diff][0])"' >found
    read -r count worst other diff <found
    [ "$count $worst $other" = '60 1 2' ]
    base64 -d <<<"$diff" >report/images/shrunk.png
    [ "$(colour shrunk 50,50 report)" = E6141E ]
}

@test "a digest follows every frame, and failures have thumbnails" {
    [ "$(result longer .digest)" != "$(result shorter .digest)" ]
    [ "$(jq '[.tests[].images.thumbnail] | all' "$BATS_FILE_TMPDIR/report/results.json")" = true ]
    mkdir out
    cp "$BATS_FILE_TMPDIR/out/longer.png" out
    run -1 glshot test --images out --report report
    [ "$(result longer .digest report)" = "$(result longer .digest)" ]
}

@test "failed probes are marked, and a new golden is kept whole" {
    put scenes/p.yaml 'resolution: 240x60' 'objects: [{mesh: cube}]' 'shots:' '  plain: {}' \
        '  alone: {golden: false, probes: [{at: [40, 10], color: "#ff0000"}, {at: [9, 9], color: "#333333"}]}'
    gives 1 '1 failed' glshot test --update --report report
    [ "$(result p/alone .failed_probe_areas report) $(colour p/alone.combined 44,10 report)" = '[[40,10,1,1]] FFFF00' ]
    gives 2 'no new picture' glshot accept report --only p/alone
    glshot compare --exact report/images/p/plain.actual.png golden/p/plain.png
}
