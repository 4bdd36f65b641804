load helpers

@test "one picture saved in many ways is the same" {
    convert -size 9x7 -seed 3 plasma: -colors 12 -depth 8 PNG24:rgb.png
    convert rgb.png PNG8:palette.png
    convert rgb.png PNG32:rgba.png
    convert rgb.png -interlace PNG PNG24:interlaced.png
    convert rgb.png -depth 16 PNG64:deep.png
    for file in palette rgba interlaced deep; do
        gives 0 'match: no pixel differs' glshot compare --exact rgb.png $file.png
    done
}

@test "pixel budgets give what was measured and what is allowed" {
    convert -size 100x100 xc:black PNG24:a.png
    convert a.png -fill '#280000' -draw 'rectangle 20,30 29,34' PNG24:b.png
    gives 0 'match' glshot compare a.png b.png --max-pixels 0.5%
    gives 1 'differ: 50 pixels (0.5%) off by more than 0 levels, 49 pixels (0.49%) allowed*largest delta 40, PSNR 43.9 dB' \
        glshot compare a.png b.png --max-pixels 49
    gives 0 'match' glshot compare a.png b.png --max-delta 40
    gives 0 'match' glshot compare a.png b.png --ignore 20,30,5,5 --ignore 25,30,5,5
    gives 0 '% of the limit' glshot compare a.png b.png --leniency 20
    gives 2 'different ways' glshot compare a.png b.png --exact --max-delta 1
    run -1 glshot compare a.png b.png --json
    json_holds '.match == false and .differing_pixels == 50 and .score > 1 and .worst.x > 10 and .worst.x < 30' <<<"$output"
}

@test "the diff tells faults from drift, and sizes are named" {
    convert -size 60x40 xc:gray50 PNG24:a.png
    convert a.png -fill white -draw 'rectangle 5,5 9,9' -fill '#828282' -draw 'point 50,30' PNG24:b.png
    gives 1 differ glshot compare a.png b.png --diff d.png
    pixel_is d.png 7 7 230,20,30,255
    pixel_is d.png 50 30 70,140,255,255
    convert -size 50x45 xc:gray50 c.png
    gives 1 '60x40*50x45' glshot compare a.png c.png --diff d.png
    pixel_is d.png 55 5 230,20,30,255
    gives 2 'no.png: cannot read' glshot compare a.png no.png
}

@test "folders are compared file by file" {
    mkdir -p a/sub b/sub empty
    convert -size 4x4 xc:red a/same.png
    for file in b/same a/sub/other a/left b/right; do
        cp a/same.png $file.png
    done
    convert -size 4x4 xc:blue b/sub/other.png
    gives 1 'left.png: differ: missing from b*right.png: differ: missing from a*1 passed, 3 failed' glshot compare a b --diff d
    [ "$(find d -type f)" = d/sub/other.png ]
    gives 2 'neither folder' glshot compare empty empty
}

@test "any name can be compared, but no two diffs go to one file, and a report needs names that are safe" {
    mkdir a b
    convert -size 4x4 xc:red -write a/x.jpg -write a/x.jpg.png a/odd.png
    convert -size 4x4 xc:blue -write b/x.jpg b/x.jpg.png
    mv a/odd.png 'a/back\slash.png'
    cp a/back*.png b/
    gives 2 'slash.png: match*two outputs would be written here*1 passed, 2 failed' glshot compare a b --diff d
    gives 2 'cannot name a test' glshot compare a b --report r
}

@test "other drivers pass at other poses and sizes" {
    scenes=(cubemap-sphere globe hammer mvp-cube toon-torus cairn)
    for view in '-r 333x217 -a 47 -e 12 -t 1.3' '-r 150 -a 215 -e -30 -t 4'; do
        read -ra flags <<<"$view --samples 1"
        glshot render "${scenes[@]}" "${flags[@]}" -o llvmpipe/
        with_sse2 glshot render "${scenes[@]}" "${flags[@]}" -o sse2/
        GALLIUM_DRIVER=softpipe glshot render "${scenes[@]:0:5}" "${flags[@]}" -o softpipe/
        cp sse2/cairn.png softpipe/
        for driver in sse2 softpipe; do
            gives 0 '6 passed' glshot compare llvmpipe $driver
            gives 1 differ glshot compare --exact llvmpipe $driver
        done
    done
}

@test "faults seeded into scenes fail, on another driver too" {
    while read -r scene edit; do
        rm -rf scenes shaders
        glshot render "$scene" -r 240 -a 25 -o right.png
        glshot init -q "$scene"
        sed -i "$edit" scenes/*.yaml shaders/*
        with_sse2 draw "$scene" -r 240 -a 25
        gives 1 'differ: *drawn by*drawn by' glshot compare right.png out.png
    done <<'FAULTS'
hammer s/0.35 + 0.7/0.39 + 0.7/
hammer s/sides: 16/sides: 7/
hammer s/u_light: .1, 5/u_light: [2, 5/
globe s/mag: linear}/&, top_down: true/
globe s|/ 360.0|/ 359.0|
toon-torus s/#400000/#480000/
toon-torus s/tube: 0.25/tube: 0.26/
mvp-cube s/fov: 60/fov: 61/
cairn s/0.035 \* sin/0.06 * sin/
FAULTS
}
