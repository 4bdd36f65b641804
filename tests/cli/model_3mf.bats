load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 -B "$ROOT/tests/cli/model_3mf.py"
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.3mf .
}

# Draws each model from the front, to out/.
front() {
    glshot render -q --strict -r 40 --elevation 0 --fit view --background black -o out/ "$@"
}

# NAME X,Y...: the strongest channel at each place, as r, g, b or -.
hues() {
    local format='' place
    for place in "${@:2}"; do
        format+="%[fx:p{$place}.r > p{$place}.g + p{$place}.b ? 0 : p{$place}.g > p{$place}.r + p{$place}.b ? 1 : p{$place}.b > p{$place}.r + p{$place}.g ? 2 : 3]"
    done
    convert "out/$1.png" -format "$format" info: | tr 0123 rgb-
}

@test "a 3MF gives one picture however it is spelled, and without a slicer's modifiers" {
    front plain.3mf same-*.3mf
    [ "$(hues plain 20,20)" = - ]
    [ "$(convert out/plain.png -format '%[fx:p{5,20}.g > 0.3]' info:)" = 1 ] # the stray vertex does not count
    for file in same-*.3mf; do
        glshot compare out/plain.png "out/${file%.3mf}.png"
    done
}

@test "a 3MF's units become millimetres, and its transforms apply from the inside out" {
    gives 0 'bounds: 0, 0, 25.4 to 0, 50.8, 76.2' glshot info inch.3mf
}

@test "a 3MF is coloured by object, triangle and corner" {
    front bases.3mf colours.3mf corners.3mf mixed.3mf
    [ "$(hues bases 10,10 30,30)" = rb ]
    [ "$(hues colours 10,10 30,30)" = gb ]
    [ "$(hues corners 10,10 36,36 6,36)" = grg ]
    [ "$(hues mixed 10,10 30,30)" = rb ]
}

@test "a 3MF's textures are upright, tiled and layered as it says" {
    front texture.3mf wrap.3mf mirror.3mf clamp.3mf layers.3mf multiply.3mf
    [ "$(hues texture 18,18 22,18 18,22 22,22)" = rgbr ]
    top=('6,10' '15,10' '24,10' '33,10')
    [ "$(hues wrap "${top[@]}")" = rgrg ]
    [ "$(hues mirror "${top[@]}")" = rggr ]
    [ "$(hues clamp "${top[@]}")" = rggg ]
    [ "$(hues layers "${top[@]}" 6,30 15,30)" = rgbbbr ]
    [ "$(hues multiply 20,8 20,32)" = gb ]
    gives 2 'a texture is missing: the archive has no /gone.png' front missing.3mf
}

@test "a beam lattice has its radii, caps and balls, and no beam under the least length" {
    gives 0 'size: 2 x 2 x 10' glshot info butt.3mf
    gives 0 'size: 4 x 4 x 13' glshot info round.3mf
    gives 0 'size: 10 x 10 x 18' glshot info balls.3mf
    gives 1 "without its beam lattice's clipping" glshot render clipped.3mf -r 40 -o out/
    [ "$(hues clipped 20,20)" = b ]
}

@test "what a 3MF holds and is not drawn is named" {
    gives 0 'without its negative volumes*triangles: 2' glshot info negative.3mf
    gives 0 'without its filament colours' glshot info filaments.3mf
    gives 0 'warning: *without its colours painted in a slicer' glshot info painted.3mf
    gives 0 'incomplete: *without its slices' glshot info sliced.3mf
    draw -r 8 sliced-whole.3mf
    gives 0 'without its display properties' glshot info shiny.3mf
    gives 2 'requires the extension urn:other' glshot info required.3mf
}

@test "a damaged 3MF is refused with its place, and one past a limit with the limit" {
    gives 2 '3D/3dmodel.model:2: a triangle names vertex 5 of 5' glshot info vertex.3mf
    gives 2 '3D/3dmodel.model:2: <vertex> has x="1,5"' glshot info comma.3mf
    gives 2 'object 9 names property 2 of the 2 in group 1' glshot info property.3mf
    gives 2 '3D/3dmodel.model:3: there is no object 4' glshot info object.3mf
    gives 2 'damaged: 3D/3dmodel.model:3: ' glshot info short.3mf
    gives 2 'declares the entity a' glshot info entity.3mf
    gives 2 'object 9 is a component of itself' glshot info cycle.3mf
    gives 2 'limit of 1000000 nodes and meshes' glshot info doubling.3mf
    gives 2 'limit of 256 levels' glshot info deep.3mf
    gives 2 'inflates past the limit of 2048 MiB' glshot info huge.3mf
    gives 2 'damaged: 3D/3dmodel.model' glshot info understated.3mf
    head -c 300 plain.3mf >cut.3mf
    gives 2 'not a whole zip archive' glshot info cut.3mf
}
