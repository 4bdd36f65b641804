load helpers

frames_in() {
    ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 "$1"
}

@test "a turntable's frames are the stills at even angles, however many jobs draw them" {
    glshot turntable hammer -r 48 -n 4 -a 10 -j 1
    glshot turntable hammer -r 48 -n 4 -a 10 -j 3 -o 'three/f%d.png'
    [ "$(echo hammer/*)" = 'hammer/0000.png hammer/0001.png hammer/0002.png hammer/0003.png' ]
    for k in 0 1 2 3; do
        draw hammer -r 48 -a $((10 + 90 * k))
        same out.png hammer/000$k.png
        cmp hammer/000$k.png three/f$k.png
    done
}

@test "large frames, which are assumed to be opaque, equal their stills whether or not they are" {
    frag a.frag 'vec4(v_normal, u_time < 0.5 ? 1.0 : 0.99)' 'in vec3 v_normal; uniform float u_time;'
    put a.yaml 'resolution: 700' 'objects: [{mesh: torus, shader: a.frag}]'
    glshot turntable a.yaml -n 4 --duration 1 -j 1
    for k in 1 2 3; do
        draw a.yaml -a $((90 * k)) -t "0.$((25 * k))"
        same out.png a/000$k.png
    done
}

@test "sweep, duration and rings choose the right views" {
    glshot turntable toon-torus -r 48 -n 2 --sweep -90 --duration 4 -t 1 -e 0 -e 30 -o t/
    draw toon-torus -r 48 -a -45 -t 3 -e 30
    same out.png t/0003.png
    frag a.frag 'vec4(u_time, u_frame / 255.0, 0, 1)' 'uniform float u_time, u_frame;'
    glshot turntable a.frag -r 1 -t 0.2
    pixel_is a/0035.png 0 0 51,6,0,255 0
    [ "$(glshot animate a.frag -r 1 --duration 2 --fps 24 -o b/ --json | jq .frames)" = 48 ]
    [ "$(glshot animate a.frag -r 1 --duration 1 --fps 60 -o c/ --json | jq .drawn)" = 60 ]
    pixel_is c/0012.png 0 0 51,12,0,255 0
    gives 2 'give --duration' glshot animate globe
}

@test "a fitted camera holds an off-centre box closely, inside the border, in every frame" {
    put a.yaml 'objects: [{mesh: {cube: {size: [10, 1, 1]}}, translate: [7, 3, -2]}]'
    for size in 64x256 256x64; do
        glshot turntable a.yaml -r $size -n 24 --background transparent -o $size/
        convert $size/*.png -background none -flatten all.png
        read -r left top width height < <(bounds all.png)
        ((left > 0 && top > 0 && left + width < ${size%x*} && top + height < ${size#*x}))
        ((width * 10 > ${size%x*} * 8 || height * 10 > ${size#*x} * 8))
    done
    draw a.yaml -r 256x64 -a 75 --background transparent
    same out.png 256x64/0005.png
}

@test "APNG, a stream and a sheet hold exactly the frames" {
    turn=(glshot turntable hammer -r 31x40 -n 5 --background transparent --fps 12.5)
    "${turn[@]}" -o f/
    "${turn[@]}" -o a.apng
    "${turn[@]}" -o - | cmp - <(cat f/*.png)
    "${turn[@]}" --sheet 3
    ffmpeg -v error -i a.apng -vsync passthrough -f rawvideo -pix_fmt rgba - | cmp - <(convert f/*.png rgba:-)
    [ "$(ffprobe -v error -show_entries stream=r_frame_rate -of csv=p=0 a.apng)" = 25/2 ]
    convert hammer.png -crop 31x40+31+40 +repage cell.png
    same cell.png f/0004.png
    [ "$(identify -format %wx%h hammer.png)" = 93x80 ]
    pixel_is hammer.png 80 60 0,0,0,0
}

@test "videos have every frame and the right colours, at an odd size and under any name" {
    for format in mp4 webm gif; do
        name="-a: \$(b) 'c'.$format"
        glshot turntable hammer -r 63x47 -n 6 --zoom 0.5 --background '#d04020' -o "$name"
        mv -- "$name" a.$format
        [ "$(frames_in a.$format)" = 6 ]
        ffmpeg -v error -y -i a.$format -frames:v 1 -sws_flags accurate_rnd+full_chroma_int first.png
        pixel_is first.png 62 46 208,64,32,255 3
    done
    [ "$(ffprobe -v error -show_entries stream=width,height,pix_fmt -of csv=p=0 a.mp4)" = 64,48,yuv420p ]
    for video in a.mp4 a.webm; do
        gives 0 tv,bt709,iec61966-2-1,bt709 \
            ffprobe -v error -show_entries stream=color_range,color_space,color_transfer,color_primaries -of csv=p=0 $video
    done
    glshot turntable hammer -r 64 -n 6 --background '#d04020' -o a.webp
    [ "$(grep -ao ANMF a.webp | wc -l)" = 6 ]
    pixel_is 'a.webp[0]' 2 2 208,64,32,255 3
}

@test "a GIF and a WebP last as long as they should, with no delay that players would stretch" {
    frag a.frag 'vec4(fract(u_time * 37.0), u_time, 0, 1)' 'uniform float u_time;'
    for case in 'gif 24 20' 'gif 60 20' 'gif 240 20' 'webp 60 11' 'webp 240 11'; do
        read -r kind fps least <<<"$case"
        glshot animate a.frag -r 4 -j 1 --duration 1 --fps "$fps" --quality 100 -o "a.$kind"
        /usr/bin/python3 - "a.$kind" "$least" <<'END'
import sys
from PIL import Image, ImageSequence
delays = [frame.load() and frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(sys.argv[1]))]
assert min(delays) >= int(sys.argv[2]) and abs(sum(delays) - 1000) <= 20, delays
END
    done
}

@test "the manual's command for joining shards keeps the colours" {
    glshot turntable globe -r 32 -n 2 --zoom 0.5 --background '#20c040' -o globe/
    bash -c "$(sed -n '/^ffmpeg.*globe/,/joined.mp4/p' "$ROOT/docs/sequences.md")"
    gives 0 tv,bt709,iec61966-2-1,bt709 \
        ffprobe -v error -show_entries stream=color_range,color_space,color_transfer,color_primaries -of csv=p=0 joined.mp4
    ffmpeg -v error -i joined.mp4 -frames:v 1 -sws_flags accurate_rnd+full_chroma_int first.png
    pixel_is first.png 1 1 32,192,64,255 3
}

@test "WebM keeps alpha, and MP4 says that it cannot" {
    glshot turntable globe -r 64 -n 2 --background transparent -o a.webm
    ffmpeg -v error -c:v libvpx-vp9 -i a.webm -frames:v 1 first.png
    [ "$(convert first.png -format '%[fx:round(p{0,0}.a)] %[fx:round(p{32,32}.a)]' info:)" = '0 1' ]
    gives 0 'MP4 has no alpha' glshot turntable globe -r 64 -n 2 --background transparent -o a.mp4
}

@test "a missing or failing ffmpeg, or a wrong output, is explained and leaves no file" {
    gives 3 'cannot run ffmpeg*apt install' env PATH=/nonexistent "$GLSHOT" turntable globe -r 16 -o out/a.mp4
    put bin/ffmpeg '#!/bin/sh' 'echo no such encoder >&2' 'exit 1'
    chmod +x bin/ffmpeg
    gives 3 'ffmpeg failed*no such encoder' env PATH="$PWD/bin" "$GLSHOT" turntable globe -r 16 -o out/a.mp4
    gives 2 'cannot hold a sequence' glshot turntable globe -o out/a.png
    gives 2 'not a frame number' glshot turntable globe -o 'out/%s%d.png'
    gives 2 'a file for each frame' glshot turntable globe --shard 1/2 -o out/a.mp4
    gives 2 'from 0 to 35' glshot turntable globe --range 30:36 -o out/
    [ -z "$(ls -A out)" ]
}

@test "shards under GNU parallel, and ranges, are disjoint and add up to the whole" {
    glshot turntable globe -r 24 -n 10 -o whole/
    parallel --will-cite glshot turntable globe -r 24 -n 10 --shard '{}/3' -o 'shard{}/' ::: 1 2 3
    glshot turntable globe -r 24 -n 10 --range 0:6 -o range1/
    glshot turntable globe -r 24 -n 10 --range 7:9 -o range2/
    cmp <(cat whole/*) <(cat shard?/*)
    cmp <(cat whole/*) <(cat range?/*)
    [ -e range2/0007.png ]
}

@test "resume keeps what is right, and redraws what is missing, damaged or stale" {
    glshot init toon-torus
    turn=(glshot turntable toon-torus -r 24 -n 6 --resume -o f/)
    gives 0 '6 frames drawn, 0 skipped' "${turn[@]}"
    cp -r f first
    rm f/0001.png
    truncate -s -20 f/0002.png
    cp f/0004.png f/0003.png
    gives 0 '3 frames drawn, 3 skipped' "${turn[@]}"
    diff -r f first
    gives 0 '6 frames drawn' "${turn[@]}" --zoom 2
    sed -i 's/0.5/0.4/' shaders/toon-torus.frag
    gives 0 '6 frames drawn' "${turn[@]}" --zoom 2
    gives 0 '0 frames drawn, 6 skipped' "${turn[@]}" --zoom 2
}

@test "a terminal gets a progress bar, and a log gets no control characters" {
    gives 0 '####*8/8 frames, * frames/s, 0:00 left' script -qec 'glshot turntable globe -r 16 -n 8' /dev/null
    glshot turntable globe -r 16 -n 8 >log 2>&1
    grep -q '8 frames' log
    run -1 grep -q '[[:cntrl:]]' log
}

@test "with no -n, a turn that is played lasts some seconds at any rate, and numbered frames stay 36" {
    frag a.frag 'vec4(1.0)'
    frames() {
        glshot turntable a.frag -r 2 -j 1 --range 0:1 --json "$@" | jq .frames
    }
    [ "$(frames -o a.mp4)" = 180 ]
    [ "$(frames -o a.apng --fps 60 -e 0 -e 30)" = 720 ]
    [ "$(frames -o a.apng --fps 2)" = 36 ]
    [ "$(frames -o a.apng --duration 4)" = 120 ]
    [ "$(frames -o a.apng --sweep -180)" = 90 ]
    [ "$(frames -o a.apng -n 5)" = 5 ]
    [ "$(frames -o frames/)" = 36 ]
}
