# What release 1.1.0 wrote still opens. If a test here fails, fix the program: see the folder's README.
load helpers

setup() {
    cp -r "$ROOT/tests/release-1.1.0" "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
}

@test "1.1.0's files are as it wrote them" {
    [ "$(release_sum)" = '808bdc44fba63e041479bb0ca13727c5c4aa49b40d51cc3abba78d77972970ef  -' ]
}

# OLD NEW: the second JSON file has every key of the first, with its type.
keeps_keys() {
    json_shape <"$1" >"$BATS_TEST_TMPDIR/old.txt"
    json_shape <"$2" >"$BATS_TEST_TMPDIR/new.txt"
    [ -s "$BATS_TEST_TMPDIR/old.txt" ]
    run -1 grep -vxFf "$BATS_TEST_TMPDIR"/{new,old}.txt
}

@test "1.1.0's glshot.yaml gives the same tests, and its goldens, mask and alternate pass" {
    use_relit_goldens 1.1.0
    cd suite
    gives 0 '6 passed, 0 failed' glshot test --strict
    json_holds '.tests[] | select(.name == "ring/either") | .alternate == "other"' <glshot-report/results.json
    rm -r golden/ring/either.alternates
    sed -i '/mask:/d' glshot.yaml
    gives 1 'FAIL*ring/either*FAIL*clock/default*4 passed, 2 failed' glshot test -j 1
}

@test "1.1.0's shard reports merge, and the merged one is accepted" {
    cd review
    gives 1 '1 passed, 3 failed' without_gl glshot report shard-1 shard-2 -o merged
    for kind in expected actual diff combined; do
        same "shard-1/images/ring/changed.$kind.png" "merged/$(jq -r ".tests[] | select(.name == \"ring/changed\") | .images.$kind" merged/results.json)"
    done
    without_gl glshot accept merged --strict
    holds_accepted_pictures 3 shard-?
}

@test "1.1.0's shard reports are accepted as they are, and a new run in their folder has their keys" {
    cd review
    cp shard-1/results.json old.json
    cp -r shard-1 again
    glshot test --update --only ring/kept # it is lit, and the new run needs a pass for all the keys
    gives 1 '1 passed, 1 failed' glshot test --shard 1/2 --report again
    keeps_keys old.json again/results.json
    glshot accept shard-1 --strict
    glshot accept shard-2 --strict
    holds_accepted_pictures 3 shard-?
}

@test "1.1.0's report of another program's images is accepted byte for byte, into each golden folder" {
    cd images
    glshot accept report --golden second --only png-file --strict
    cmp {out,second}/png-file.png
    run -1 cmp {out,golden}/png-file.png
    glshot accept report --golden golden --strict
    diff -r out golden
}

@test "the checksums in 1.1.0's report still tell that a golden or a picture has changed" {
    cd images
    printf x >>golden/png-file.png
    gives 2 'png-file.png*changed' glshot accept report --golden golden --only png-file --strict
    cp {golden/jpg-file,report/images/jpg-file.source}.jpg
    gives 2 'jpg-file' glshot accept report --golden golden --only jpg-file
}

@test "a new run replaces its own results in 1.1.0's report, and keeps the others" {
    cd images
    cp report/results.json old.json
    run -1 glshot test --images out --golden second --report report --only png-file
    json_holds '.tests | length == 5' <report/results.json
    keeps_keys old.json report/results.json
    glshot accept report --golden golden --strict
    diff -r out golden
}

@test "1.1.0's camera files draw the views that came with them" {
    cd cameras
    glshot views wedge.obj --strict --cameras perspective/wedge/transforms.json --channels color,depth:png,mask -o new-perspective/
    glshot views wedge.obj --strict --cameras ortho/wedge/transforms.json --up z -o new-ortho/
    for kind in perspective ortho; do
        # The light is not 1.1.0's, so only the outlines, the depths and the masks are compared.
        mogrify -alpha extract {,new-}$kind/wedge/000?.png
        glshot compare $kind new-$kind
        keeps_keys {,new-}$kind/wedge/transforms.json
    done
}

@test "1.1.0's datasets are glshot's own to write again, with the same cameras" {
    cp -r cameras old
    cd cameras
    glshot views wedge.obj --strict -n 2 -r 32x24 --normalize --seed 3 --channels color,depth:png,mask -o perspective/
    glshot views wedge.obj --strict -n 2 -r 32x24 --camera-format colmap -o colmap/
    [ "$(echo colmap/wedge/*)" = 'colmap/wedge/images colmap/wedge/sparse' ]
    numbers() {
        grep -oP '(?<![\w."])-?\d[\d.e-]*(?![\w."])' | awk '{printf "%.5f\n", $1 + 100}'
    }
    numbers <../old/perspective/wedge/transforms.json >old.txt
    jq 'del(.comment, .scale, .offset, .aabb_scale)' perspective/wedge/transforms.json | numbers | diff old.txt -
    grep -hE 'PINHOLE|png$' ../old/colmap/wedge/{cameras,images}.txt | numbers >old.txt
    grep -hE 'PINHOLE|png$' colmap/wedge/sparse/0/{cameras,images}.txt | numbers | diff old.txt -
}
