# What a command reads is never replaced or deleted, and it deletes only what it wrote.
load helpers

cube() {
    put "$1" 'resolution: 8' 'objects: [{mesh: cube}]' "${@:2}"
}

# FILE IMAGE
textured() {
    put "$1" 'resolution: 8' "objects: [{mesh: cube, material: {color_map: $2}}]"
}

# FILE IMAGE
textured_obj() {
    put "$1" "mtllib $(basename "$1").mtl" 'usemtl m' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'f 1/1 2/1 3/1'
    put "$1.mtl" 'newmtl m' "map_Kd $2"
}

paint() {
    mkdir -p "$(dirname "$1")"
    convert -size 8x8 "xc:$2" "$1"
}

@test "a batch keeps its own earlier picture if a scene that it has loaded reads it" {
    cube z.yaml
    glshot render z.yaml
    cp z.png kept.png
    ln -s z.png soft.png
    ln z.png hard.png
    textured soft.yaml soft.png
    textured hard.yaml hard.png
    textured_obj model.obj z.png
    put toy.glsl '#iChannel0 "file://z.png"' 'void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }'
    for reader in hard.yaml soft.yaml model.obj toy.glsl; do
        cp $reader "a$reader"
        gives 2 'z.png: this file is one of the inputs' glshot render "a$reader" z.yaml -r 8 -a 30 -j 1 --overwrite
    done
    cmp z.png kept.png

    # Likewise for a frame, a channel and a sheet.
    textured_obj one.obj kept.png
    for case in 'out/one/0001.png turntable -n 2' 'out/one.mask.png render --channels mask' 'out/one.png turntable -n 2 --sheet 2'; do
        read -r file command <<<"$case"
        textured_obj two.obj "$file"
        # shellcheck disable=SC2086 # several words
        glshot $command one.obj -r 8 -o 'out/{name}'"$([[ $file == */0001.png ]] && echo / || echo .png)"
        cp "$file" before.png
        # shellcheck disable=SC2086 # several words
        gives 2 "$file: this file is one of the inputs" glshot $command two.obj one.obj -r 9 -j 1 -o out/
        cmp "$file" before.png
    done
}

@test "what a flag or another shard names is an input too" {
    frag a.frag 'texture(image, vec2(0))' 'uniform sampler2D image;'
    paint in/a.png red
    paint in/x/a.png blue
    gives 2 'one of the inputs' glshot render a.frag -r 8 --each image=in -o in/x/ --shard 1/2
    pixel_is in/x/a.png 0 0 0,0,255,255
    gives 2 'one of the inputs' glshot render a.frag -r 8 --texture image=in/a.png --texture image=in/x/a.png -o in/a.png
    gives 2 'one of the inputs' bash -c 'glshot render a.frag -r 8 --texture image=in/a.png -o - >>in/a.png'
    put list a.frag
    # shellcheck disable=SC2094 # the mistake that is tested
    gives 2 'one of the inputs' glshot render --files-from - -r 8 -o list <list
    pngcheck -q in/a.png
}

@test "two outputs never share a file" {
    cube a.yaml
    cube a.mask.yaml
    gives 2 'a.mask.png: two outputs' glshot render a.yaml a.mask.yaml --channels color,mask -j 1
    cube a1.yaml
    gives 2 'a10.png: two outputs' glshot turntable a.yaml a1.yaml -n 11 -j 1 -o 'out/{name}%d.png'
    ln -s a out/a1
    gives 2 'two outputs' glshot turntable a.yaml a1.yaml -n 1 -j 1 -o out/
}

@test "--update, accept and --prune keep a golden that is read as a texture or a mask" {
    cube scenes/a.yaml 'shots: {x: {}, old: {}}'
    glshot test -q --update
    cp -r golden kept
    put scenes/a.yaml 'resolution: 8' 'objects: [{mesh: torus}]' 'shots: {x: {}}'
    textured scenes/z.yaml ../golden/a/x.png
    textured scenes/y.yaml ../golden/a/old.png
    gives 1 'a/x*golden/a/x.png: this file is one of the inputs*2 passed, 1 failed' glshot test --update --prune -j 1
    gives 1 'one of the inputs' glshot test --update --only a/x
    run -1 glshot test
    gives 2 'one of the inputs' glshot accept glshot-report
    glshot accept glshot-report --alternate other
    textured scenes/z.yaml ../golden/a/x.alternates/other.png
    gives 2 'one of the inputs' glshot accept glshot-report --alternate other
    rm -r scenes/z.yaml golden/a/x.alternates
    put glshot.yaml 'rules: [{match: y, mask: golden/a/x.png}]'
    gives 2 'one of the inputs' glshot accept glshot-report
    gives 1 'one of the inputs' glshot test --update --only a/x
    diff -r golden/a kept/a
}

@test "diffs replace no input, are not taken for inputs, and go when their pair matches" {
    paint e/x.png red
    paint a/x.png blue
    paint e/sub/x.png green
    paint a/sub/x.png green
    gives 2 'e/sub/x.png: this file is one of the inputs' glshot compare e a --diff e/sub
    same e/sub/x.png a/sub/x.png
    rm e/sub/x.png
    gives 2 'one of the inputs' glshot compare e a --diff e/sub
    [ ! -e e/sub/x.png ]
    rm a/sub/x.png
    paint e/y.png red
    paint a/y.png red
    for _ in 1 2; do
        gives 1 '1 passed, 1 failed' glshot compare e a --diff a/diffs
    done
    mv a/diffs d
    cp d/x.png d/y.png
    cp e/x.png a/x.png
    glshot compare e a --diff d
    [ "$(ls d)" = y.png ]
}

@test "a report knows its files from copies of them, and from others under their names" {
    cube scenes/a.yaml 'shots: {x: {}, y: {}}'
    glshot test -q --update --only a/y
    run -1 glshot test
    cd glshot-report/images/a
    cp x.actual.png y.actual.png
    cp x.actual.pixels.js y.actual.pixels.js
    cp ../../../golden/a/y.png y.expected.png
    cd ../../..
    glshot test --update
    [ "$(cd glshot-report/images/a && echo *)" = 'x.actual.pixels.js x.actual.png x.thumbnail.jpg y.actual.pixels.js y.actual.png y.expected.png y.thumbnail.jpg' ]
    for file in index.html junit.xml summary.md; do
        put glshot-report/$file mine
        gives 2 "$file: this file is not part of a glshot report" glshot test
        [ "$(cat glshot-report/$file)" = mine ]
        rm glshot-report/$file
    done
}

@test "no text is mixed into an image, by whichever name they share a stream" {
    cube a.yaml
    paint a.png red
    gives 2 '--json and the image' glshot render a.yaml -o /dev/stdout --json
    gives 2 '--json and the image' glshot turntable a.yaml -o /dev/fd/1 --json
    gives 2 '--json and the image' bash -c 'glshot render a.yaml -o out.png --json >out.png'
    gives 2 'the verdict and the image' glshot compare a.png a.png --diff /dev/stdout
    put log first
    run -2 bash -c 'glshot render a.yaml -o /dev/stderr 2>>log'
    [ "$(head -n 1 log)" = first ]
    glshot render a.yaml -o /dev/null --json >/dev/null
    glshot turntable a.yaml -n 2 -o /dev/stdout | cmp - <(glshot turntable a.yaml -n 2 -o -)
}

@test "a link is followed if it is typed, even to nothing, and replaced if glshot chose its name" {
    cube a.yaml
    mkdir links
    ln -s ../store/b.png links/b.png
    ln -s links/b.png b.png
    ln -s store/film.apng film.apng
    ln -s store/diff.png diff.png
    ln -s store/frames frames
    glshot render a.yaml -o b.png
    glshot turntable a.yaml -n 2 -o film.apng
    glshot turntable a.yaml -n 1 -o frames/
    glshot compare b.png b.png --diff diff.png
    pngcheck -q store/{b.png,film.apng,diff.png,frames/0000.png}
    [ "$(find . -type l | wc -l)" = 5 ]
    ln -s loop.png loop.png
    gives 3 'symbolic links' glshot render a.yaml -o loop.png
    ln -s ../elsewhere.png links/a.png
    glshot render a.yaml -o links/
    [ ! -L links/a.png ]
    [ ! -e elsewhere.png ]
    mkdir scenes
    ln -s gone.yaml scenes/globe.yaml
    gives 2 'nothing was written' glshot init globe
}
