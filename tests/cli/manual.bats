load helpers

manual() {
    /usr/bin/python3 "$ROOT/tests/cli/manual.py" "$@"
}

@test "every example in the manual runs" {
    # What the pages take the reader to have.
    mkdir -p own/models
    cd own
    make_models
    cp cone.stl part.stl
    cp cone.glb chair.glb
    put revised.stl solid 'facet normal 0 0 1' 'outer loop' 'vertex '{'0 0','1 0','0 1'}' 0' endloop endfacet endsolid
    cp maps.glb layers.glb models/
    convert -size 64x32 gradient:skyblue-green garden.hdr
    convert rose: photo.jpg
    PYTHONPATH=$ROOT/tests/cli /usr/bin/python3 -Bc 'import model_step; model_step.perforated("plate.step", 1)'
    PYTHONPATH=$ROOT/tests/cli /usr/bin/python3 -Bc 'import ktx2
open("studio-cube.ktx2", "wb").write(ktx2.file(ktx2.RGBA8_SRGB, (4, 4), [b"\xc0\xb0\xa0\xff" * 96], faces=6))'
    frag effect.frag 'vec4(gl_FragCoord.xy / 800.0, 0, 1)'
    git_identity
    use_python_package
    mapfile -t pages < <(grep -l '^```' "$ROOT"/README.md "$ROOT"/docs/*.md)
    ((${#pages[@]} >= 7))
    for page in "${pages[@]}"; do
        cp -r "$BATS_TEST_TMPDIR/own" "$BATS_TEST_TMPDIR/${page##*/}"
        cd "$BATS_TEST_TMPDIR/${page##*/}"
        manual examples "$page"
    done
}

@test "the manual's links lead somewhere" {
    manual links "$ROOT"/README.md "$ROOT"/docs/*.md
}

@test "the manual names every option, and no other" {
    manual options
}

@test "the schema and the manual have every scene key, and the schema no other" {
    manual keys
}
