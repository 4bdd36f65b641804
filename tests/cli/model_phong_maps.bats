load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    convert -size 16x256 gradient:white-black -depth 8 -resize '256x256!' top.png
    convert top.png -rotate 90 right.png
    convert right.png -resize 512x512 large.png
    convert -size 4x4 xc:'rgb(204,128,230)' leaning.png
    for grey in black white gray50; do
        convert -size 4x4 "xc:$grey" -depth 8 $grey.png
    done
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/* .
}

face_on() {
    glshot render -q -r 32 -e 0 --fit view -o out/ "$@"
}

# The ramps rise by 1% of their side, so -bm 75 is a slope of 3 in 4, and a normal of (-0.6, 0, 0.8).
@test "a height map's normals lean away from white, as far at any resolution, times -bm" {
    square right 'map_Bump -bm 75 right.png'
    square large 'bump large.png -bm 75'
    square top 'bump -bm 75 top.png'
    square sunk 'bump -bm -25 -mm 0 3 top.png'
    square channel 'bump -imfchan m -bm 75 top.png'
    face_on --strict --shading normals ./*.obj
    pixel_is out/right.png 16 16 51,128,230,255 6
    pixel_is out/large.png 16 16 51,128,230,255 12
    pixel_is out/top.png 16 16 128,51,230,255 6
    pixel_is out/sunk.png 16 16 128,204,230,255 6
    pixel_is out/channel.png 16 16 128,128,255,255
}

@test "a normal map is one under any key, and heights add to it" {
    for key in norm bump map_Bump map_Disp; do
        square $key "$key leaning.png"
    done
    square twice 'norm leaning.png' 'bump leaning.png'
    square both 'norm leaning.png' 'bump -bm 75 right.png'
    face_on --strict --shading normals ./*.obj
    for name in norm bump map_Bump map_Disp twice; do
        pixel_is out/$name.png 16 16 204,128,230,255 2
    done
    pixel_is out/both.png 16 16 128,128,255,255 8
}

@test "displacement is shaded as bumps, with a warning" {
    square moved 'disp -bm 75 right.png'
    gives 0 'warning: *moves no vertex' glshot info moved.obj
    face_on --shading normals moved.obj
    pixel_is out/moved.png 16 16 51,128,230,255 6
}

@test "a specular map scales the highlight" {
    square dull 'Kd 0 0 0' 'map_Ks black.png'
    square plain 'Kd 0 0 0'
    square bright 'Kd 0 0 0' 'map_Ks white.png'
    face_on --strict ./*.obj
    read -r dull plain bright < <(convert out/{dull,plain,bright}.png -format '%[fx:int(255*p{16,16}.g)] ' info: && echo)
    ((dull < plain && plain < bright))
}

@test "map_Ns multiplies Ns, but in Blender's files it is roughness, and refl is metalness" {
    square halved 'Ns 200' 'map_Ns gray50.png'
    square half 'Ns 100'
    HEADER='# Blender 4.1.0 MTL File' square blender 'Ns 200' 'map_Ns gray50.png' 'map_refl white.png'
    square metal 'Pr 0.498' 'Pm 1'
    face_on --strict ./*.obj
    glshot compare out/blender.png out/metal.png
    glshot compare out/halved.png out/half.png
    differ out/half.png out/metal.png
}

@test "a bump map that does not decode is named, and the rest is drawn" {
    square broken 'bump broken.jpg'
    convert right.png whole.jpg
    { head -c 400 whole.jpg && printf '\377\331'; } >broken.jpg
    run glshot render -r 8 broken.obj -o out.png
    [[ $output == *incomplete:*broken.jpg* && -s out.png ]]
}
