# Textures that play. Each frame of these files shows its number as ten bars, the lowest bit first.
load helpers

movies() {
    /usr/bin/python3 "$ROOT/tests/cli/image_movies.py" "$1"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" && movies write
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp -r "$BATS_FILE_TMPDIR"/* .
    toy a.frag 'textureLod(iChannel0, uv, 0.).rgb'
}

# Prints the number in each of these pictures.
numbers() {
    convert "$@" -sample '10x1!' -flop -threshold 50% -depth 8 gray:- | tr '\0\377' 01 | fold -w10 |
        while read -r bits || [ -n "$bits" ]; do echo $((2#$bits)); done | xargs
}

@test "each frame of a GIF, an APNG, a WebP and numbered files shows for its own time, at any time" {
    movies timing
}

@test "a GIF's frames are laid over each other as browsers do" {
    movies compositing
}

@test "a video at its own rate gives each frame once, in any container and after any number of loops" {
    movies videos
}

@test "a frame that is sought is the one that playing reaches" {
    movies seeking
}

@test "a video is upright, with square pixels, its alpha, and its matrix and range" {
    movies colours
}

@test "a texture gives its size and length to a sequence, in shards and through --each" {
    glshot animate a.frag --texture 'iChannel0=f/%04d.png' -r source --shard 2/2 -o 'half/%02d.png'
    [ "$(numbers half/*)" = '6 7 8 9 10 11' ]
    [ "$(identify -format %wx%h half/06.png)" = 80x16 ]
    mkdir in && cp a.gif in/ && cp a.mp4 in/b.mp4
    glshot animate a.frag --each iChannel0=in --fps 5 -j 1 -o 'out/{name}%d.png'
    [ "$(numbers out/*)" = '0 2 4 6 8 10 0 2 4 6 8 10' ]
    cp f/0001.png in/still.png
    gives 2 'no texture that plays*for in/still.png' glshot animate a.frag --each iChannel0=in --fps 1 -o 'all/{name}%d.png'
}

@test "feedback sees each earlier frame, and the picture its own" {
    toy sum.frag 'texture(iChannel1, uv).rgb + texture(iChannel0, uv).rgb / 255.'
    toy show.frag 'vec3(texture(iChannel1, uv).r, texture(iChannel0, uv).r, iChannelTime[0] + iChannelTime[1])'
    put s.yaml 'fps: 10' 'resolution: [10, 1]' 'textures: {iChannel0: {file: a.gif, filter: nearest}, iChannel1: {pass: sum}}' \
        'passes: {sum: {shader: sum.frag}}' 'objects: [{mesh: fullscreen, shader: show.frag}]'
    draw s.yaml -t 1.56 # frames 0 to 11 and 0 to 4 are summed, and 3 shows
    pixel_is out.png 0 0 8,255,92,255 0
    pixel_is out.png 2 0 5,0,92,255 0
    glshot animate s.yaml -t 0.06 --duration 1.6 -o '%02d.png'
    same out.png 15.png
}

@test "sampler settings hold for every frame, and layers play too" {
    convert -delay 10 -size 2x2 xc:black \( xc:black -fill '#808080' -draw 'line 0,0 1,0' \) b.gif
    put s.frag 'uniform mediump sampler2DArray layers;' 'void mainImage(out vec4 c, vec2 p) { vec2 at = vec2(.25);' \
        'c = vec4(texture(iChannel0, at).r, textureLod(iChannel1, at, 1.).r, texture(layers, vec3(.25, .75, 1)).r, 1); }'
    put s.yaml 'objects: [{mesh: fullscreen, shader: s.frag}]' 'sampler: {iChannel0: "top-down,srgb"}' \
        'textures: {iChannel0: b.gif, iChannel1: b.gif, layers: {layers: [b.gif, b.gif]}}'
    glshot animate s.yaml --fps 10 -r 1 -j 1 -o %d.png
    pixel_is 0.png 0 0 0,0,0,255
    pixel_is 1.png 0 0 55,64,128,255
}

@test "a scene's maps and environment play, and a model's own map says that it does not" {
    convert -delay 10 -size 8x4 xc:red xc:blue b.gif
    put s.yaml 'background: environment' 'environment: b.gif' 'objects: [{mesh: cube, material: {unlit: true, color_map: b.gif}}]'
    glshot animate s.yaml --fps 10 -r 16 -j 1 -o %d.png
    convert 0.png -separate -swap 0,2 -combine swapped.png
    glshot compare 1.png swapped.png
    pixel_is 1.png 8 8 0,0,255,255
    square m 'map_Kd b.gif'
    gives 0 'only the first frame of b.gif shows' glshot check m.obj
}

@test "Shadertoy's and VS Code's video inputs take the file beside them" {
    jq -n '{renderpass: [{type: "image", code: $code, inputs: [{channel: 0, ctype: "video", src: "/media/a/a.ogv"}]}]}' \
        --arg code "$(cat a.frag)" >toy.json
    put code.glsl '#iChannel0 "file://a.webp"' "$(cat a.frag)"
    glshot render --strict toy.json code.glsl -t 0.7 -r source -j 1 -o out/
    [ "$(numbers out/*)" = '7 7' ]
}

@test "a change to any numbered file, or one more, is a changed input" {
    put scenes/s.yaml 'resolution: [10, 1]' 'time: 0.4' 'objects: [{mesh: fullscreen, shader: ../a.frag}]' 'textures: {iChannel0: ../f/%04d.png}'
    glshot test --update
    glshot render scenes/s.yaml -o s.png
    cp f/0004.png f/0013.png
    cp f/0004.png f/0009.png
    glshot render scenes/s.yaml -o s.png --resume
    [ "$(numbers s.png)" = 3 ]
    run -1 glshot test --json
    json_holds '.tests[0].changed_inputs == ["f/0009.png", "f/0013.png"]' <glshot-report/results.json
    gives 2 'one of the inputs' glshot animate scenes/s.yaml --overwrite --range 2:2 -o f/%04d.png
}

@test "watch sees a frame that is added" {
    glshot render a.frag --texture iChannel0=f/%04d.png -t 0.4 -r 10x1 --watch 2>log 3>&- &
    watcher=$!
    eventually grep -q watching log
    cp f/0002.png f/0013.png
    eventually pixel_is a.png 0 0 255,255,255,255 9 # frame 12, in place of frame 0
    kill $watcher
}

@test "gaps, mixed sizes, and files that are cut short or are no videos are refused at any time" {
    mkdir bad
    for kind in gif apng webp mp4 mkv avi ogv flv wmv mts; do
        head -c -$(($(stat -c %s a.$kind) / 9)) a.$kind >bad/$kind.$kind
    done
    put bad/list.mp4 'ffconcat version 1.0' 'file a.mp4'
    put bad/stream.mkv '#EXTM3U' '#EXT-X-TARGETDURATION:1' '#EXTINF:1,' a.mp4 '#EXT-X-ENDLIST'
    cp a.mp4 bad/
    run -2 glshot render a.frag --each iChannel0=bad -j 1 -o out/
    [ "$(ls out)" = a.png ]
    [ "$(grep -c 'cut short' <<<"$output")" = 10 ]
    [ "$(grep -c 'playlist is not followed' <<<"$output")" = 2 ]
    convert f/0009.png -resize 50% f/0009.png
    gives 2 'f/0009.png: this frame is 40x8, but f/0001.png is 80x16' draw a.frag --texture iChannel0=f/%04d.png
    rm f/0005.png
    gives 2 'from 1 to 12, but f/0005.png is missing' draw a.frag --texture iChannel0=f/%04d.png
    gives 2 'no file has such a name, as f/000.png' draw a.frag --texture iChannel0=f/%03d.png
}

@test "damage inside a video is an error, and no frozen frame" {
    /usr/bin/python3 -c 'd = open("a.avi", "rb").read(); at = d.rindex(b"\xff\xda") + 20
open("b.avi", "wb").write(d[:at] + b"\xff\0" * 8 + d[at + 16:])'
    gives 2 'cannot decode it as far as frame 11' draw a.frag --texture iChannel0=b.avi -t 1.1 -r 8
}

@test "numbered files keep to the rule on what a file may name" {
    put inner/s.yaml 'objects: [{mesh: fullscreen, shader: a.frag}]' 'textures: {iChannel0: "%d.png"}'
    cp a.frag inner/ && cp f/0001.png inner/0.png && ln -s ../f/0002.png inner/1.png
    gives 2 'inner/1.png*outside the folders' draw inner/s.yaml
}

@test "a video's name is never ffmpeg's argument, and without ffmpeg the error says what to install" {
    mkdir in && cp a.mp4 in/-x.mp4 && cp a.mp4 in/concat:a.mp4
    for program in ffmpeg ffprobe; do
        put bin/$program '#!/bin/sh' "echo \"\$*\" >>$PWD/calls" "exec $(command -v $program) \"\$@\""
    done
    chmod +x bin/*
    toy in/b.frag 'textureLod(iChannel0, uv, 0.).rgb * textureLod(iChannel1, uv, 0.).rgb'
    (cd in && PATH=$OLDPWD/bin:$PATH glshot animate b.frag --texture iChannel0=-x.mp4 --texture iChannel1=concat:a.mp4 --fps 10 -r 10x1 -j 1 \
        --duration 3 -o '../out/%02d.png')
    [ "$(numbers out/2*)" = '8 9 10 11 0 1 2 3 4 5' ]
    [ "$(grep -c -- '-protocol_whitelist file -format_whitelist mov -f mov -i file:/proc/self/fd/0 ' calls)" = 4 ]
    [ "$(wc -l <calls)" = 4 ]
    gives 3 'a.mp4: cannot run ffprobe*apt install ffmpeg' env PATH=/nowhere "$GLSHOT" render a.frag --texture iChannel0=a.mp4
}
