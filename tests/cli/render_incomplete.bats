# A picture that lacks something is written, and the command exits 1.
load helpers

# FILE IMAGE
triangle() {
    put "$1" "mtllib $1.mtl" 'usemtl m' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'f 1/1 2/1 3/1'
    put "$1.mtl" 'newmtl m' "map_Kd $2"
}

looking_away() {
    put "$1" 'resolution: 16' 'camera: {position: [0, 0, 3], target: [0, 40, 0]}' 'objects: [{mesh: cube}]'
}

@test "a missing texture is named even with -q, and is exit 1 unless allowed, or 2 under --strict" {
    triangle a.obj gone.png
    gives 1 'incomplete*gone.png' glshot render a.obj -r 8 -q
    pngcheck -q a.png
    gives 1 'gone.png' glshot views a.obj -r 8 -n 2 -q -j 1
    gives 1 'gone.png' glshot check a.obj -q
    [ -z "$(glshot render a.obj -r 8 -q --allow-incomplete 2>&1)" ]
    glshot check a.obj --allow-incomplete
    frag a.frag 'texture(image, vec2(0))' 'uniform sampler2D image;'
    glshot check a.frag
    gives 1 'image*reads as black' glshot render a.frag -r 1 -q
    gives 2 'gone.png' glshot render a.obj -r 8 --strict --allow-incomplete
    glshot render a.obj globe -r 8 -j 1 --json --allow-incomplete |
        json_holds '[.incomplete, .results[].incomplete] == [true, true, null]'
    glshot turntable a.obj -r 8 -n 2 -j 1 --json --allow-incomplete -o t/ | json_holds .incomplete
}

@test "--resume skips an incomplete picture or video, says why, and draws it once the file has come" {
    triangle a.obj gone.png
    for output in a.png 't/%d.npy' a.gif a.apng; do
        command=(glshot turntable -n 1 a.obj -r 8 -j 1 --resume -o "$output")
        [ "$output" != a.png ] || command+=(--sheet 1)
        rm -f gone.png
        run -1 "${command[@]}"
        gives 1 'gone.png*0 frames drawn, 1 skipped' "${command[@]}"
        convert -size 2x2 xc:red gone.png
        gives 0 '1 frame drawn' "${command[@]}"
    done
}

@test "--resume remembers what only drawing finds, in every kind of file" {
    looking_away a.yaml
    for output in '%d.png' '%d.jpg' '%d.webp' '%d.exr' '%d.npy' a.apng a.mp4; do
        for _ in 1 2; do
            gives 1 'every frame is blank' glshot turntable a.yaml -n 2 -j 1 -q --resume -o "o/$output"
        done
    done
    pngcheck -q o/0.png o/a.apng
}

@test "nothing shows over an environment, beside a shadow, in other channels, in views or in strips" {
    looking_away a.yaml
    convert -size 8x4 gradient:red-blue sky.png
    gives 1 'picture is blank' glshot render a.yaml --environment sky.png --background environment
    gives 1 'picture is blank' glshot render a.yaml --channels depth,mask
    gives 1 'picture is blank' glshot render a.yaml --format exr
    gives 1 'picture is blank' glshot render a.yaml -r 600 --supersample 4 --samples 1
    put ground.yaml 'resolution: 16' 'shadow: true' 'objects: [{mesh: sphere}]' \
        'camera: {position: [0.4, -0.4, 0], target: [0.6, -3, 0.01], fov: 40}'
    gives 1 'picture is blank' glshot render ground.yaml
    [ "$(identify -format %k ground.png)" -gt 1 ]
    put clear.yaml 'objects: [{mesh: cube, material: {color: "#ff000000"}}]'
    gives 1 'every frame is blank' glshot views clear.yaml -r 16 -n 3 -j 1
    frag none.frag 'vec4(0)'
    gives 1 'picture is blank' glshot render none.frag -r 4
}

@test "one colour, even the background's, is something drawn" {
    frag grey.frag 'vec4(0.2, 0.2, 0.2, 1)'
    draw grey.frag -r 4
    pixel_is out.png 0 0 51,51,51,255 0
    glshot render grey.frag -r 4 --channels mask
    frag faint.frag 'vec4(0.001)'
    draw faint.frag -r 4
    put a.yaml 'objects: [{mesh: cube, shader: grey.frag}]'
    draw a.yaml -r 16
    [ "$(identify -format %k out.png)" = 1 ]
    put b.yaml 'objects: [{mesh: cube}]'
    glshot render b.yaml -r 8 --zoom 20 --channels mask -q --strict
    convert -size 8x4 gradient:red-blue sky.png
    draw a.yaml -r 16 --environment sky.png --background environment
}

@test "a sequence is empty only if every frame is, whichever of them a run draws" {
    frag late.frag 'vec4(u_time > 0.45 && u_time < 0.55)' 'uniform float u_time;'
    film=(glshot animate late.frag -r 2 --fps 10 -j 1 -q --resume)
    "${film[@]}" --duration 1 --shard 1/2
    "${film[@]}" --duration 1 --range 9:9
    "${film[@]}" --duration 1
    gives 1 'every frame is blank' "${film[@]}" --duration 0.4 --shard 2/2 -o short/
}

@test "a picture of nothing but NaN is blank, and one of true black is not" {
    frag a.frag 'vec4(vec3(sqrt(min(u_time * 10. + gl_FragCoord.x - u_edge, 0.))), 1)' 'uniform float u_time, u_edge;'
    gives 1 'incomplete*draw is NaN*--show-nan' glshot render a.frag -r 8 --set u_edge=9
    draw a.frag -r 8 --set u_edge=4
    draw a.frag -r 8 --set u_edge=0
    film=(glshot animate a.frag -r 8 --fps 2 --duration 1 -j 1 -q)
    "${film[@]}" --set u_edge=9 -o late/
    gives 1 'every frame is blank*NaN' "${film[@]}" --set u_edge=99 -o never/
    put scenes/a.yaml 'resolution: 32' 'objects: [{mesh: sphere, shader: ../a.frag, uniforms: {u_edge: 99}}]'
    gives 1 'draw is NaN' glshot render scenes/a.yaml --background transparent
    gives 1 'draw is NaN' glshot test --update
}

@test "a folder's models of kinds that are not read fail as if typed, and other files are passed over" {
    put parts/a.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    for file in a.SLDPRT b.blend notes.txt boot.asm; do
        put "parts/$file" text
    done
    gives 2 'a.SLDPRT: glshot does not draw*b.blend: glshot does not draw*1 drawn, 0 skipped, 2 failed' \
        glshot render parts -r 8 -j 1 -o o/
    [ "$(ls o)" = a.png ]
    gives 2 'a.SLDPRT*3 checked, 2 failed' glshot check parts -j 1
}

@test "a scene's map that no coordinates place is left out, unless it is one colour" {
    triangle='positions: [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]'
    put lost.yaml "objects: [{mesh: {$triangle}, material: {color_map: {pixels: [[black, white]]}}}]"
    put plain.yaml "objects: [{mesh: {$triangle}, material: {color_map: '#f00'}}]"
    gives 1 'lost.yaml:1:*incomplete: *no coordinates' glshot render lost.yaml -r 16
    draw plain.yaml -r 16
}
