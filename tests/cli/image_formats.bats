load helpers

# FILE FFMPEG_OPTION...: four frames in which a square moves, and in which EXTRA may draw more.
film() {
    ffmpeg -v error -y -f lavfi -i "color=navy:s=32x24:r=4:d=1,format=rgba[a];color=red:s=6x6:r=4,format=rgba[b];
        [a][b]overlay=x=t*24:y=4:shortest=1:format=rgb${EXTRA:-}" "${@:2}" "$1"
}

@test "one picture is the same in every lossless kind that is read" {
    convert rose: a.png
    convert a.png -define webp:lossless=true a.webp
    convert a.png a.ppm
    convert a.png -compress none text.ppm
    convert a.png -depth 16 wide.ppm
    convert a.png PNG48:wide.png
    for file in a.webp ./*.ppm wide.png; do
        glshot compare --exact a.png "$file"
    done
}

@test "--exact sees the lowest of 16 bits, in a PNG or a PPM" {
    put a.ppm P3 '2 1' 65535 '300 0 0 40000 0 0'
    put b.ppm P3 '2 1' 65535 '300 0 0 40001 0 0'
    convert a.ppm PNG48:a.png
    convert b.ppm PNG48:b.png
    glshot compare --exact a.ppm a.png
    gives 1 '1 differing pixel' glshot compare --exact a.png b.png --diff diff.png
    pixel_is diff.png 1 0 230,20,30,255
    gives 0 '1 differing pixel' glshot compare a.png b.png
}

@test "every frame of an animation is compared, however it is stored" {
    film a.apng
    film a.webp -lossless 1
    film a.gif
    film short.apng -frames:v 3
    glshot compare --exact a.apng a.webp
    gives 1 'expected 4 frames, got 3' glshot compare a.apng short.apng
    export EXTRA=",drawbox=0:16:8:8:white:fill:enable='eq(n,2)'"
    film b.apng
    film b.webp -lossless 1
    film b.gif
    for kind in apng webp gif; do
        gives 1 'differ: frame 2: ' glshot compare a.$kind b.$kind
    done
    head -c -60 a.apng >cut.apng
    gives 2 'damaged' glshot compare a.apng cut.apng
}

@test "folders compare every kind of image, and name one that cannot be read" {
    mkdir a b
    for kind in ppm webp hdr tif dds pcx; do
        convert rose: a/x.$kind
    done
    cp a/* b/
    gives 0 '6 passed, 0 failed' glshot compare a b
    for kind in ppm webp hdr tif dds pcx; do
        convert rose: -flop b/x.$kind
    done
    gives 2 'x.pcx: not a PNG*0 passed, 6 failed' glshot compare a b
}

@test "a JPEG that lacks pixels is an error, and one with harmless oddities is read" {
    convert rose: a.jpg
    convert rose: -interlace JPEG scans.jpg
    for file in a scans; do
        # JFIF version 9, and stray bytes after its segment.
        { head -c 11 $file.jpg && printf '\x09' && tail -c +13 $file.jpg | head -c 8 && printf odd && tail -c +21 $file.jpg; } >odd.jpg
        glshot compare --exact $file.jpg odd.jpg
        head -c -300 odd.jpg >cut.jpg
        gives 2 'damaged JPEG image: the file ends early' glshot compare cut.jpg cut.jpg
    done
}

@test "EXR files of each compression and type light a texture alike" {
    frag a.frag 'vec4(texture(t, gl_FragCoord.xy / vec2(70, 46)).rgb, 1)' 'uniform sampler2D t;'
    convert rose: rose.png
    for how in 'none half' 'rle float' 'zip1 half' 'zip16 float'; do
        ffmpeg -v error -y -i rose.png -sws_flags accurate_rnd+full_chroma_int -compression "${how% *}" -format "${how#* }" a.exr
        draw a.frag -r 70x46 --texture t=a.exr
        glshot compare --max-delta 1 rose.png out.png
    done
    head -c -100 a.exr >cut.exr
    gives 2 'cut.exr: damaged EXR' glshot render a.frag --texture t=cut.exr
}

@test "a 16-bit texture keeps its bits, is filtered, and draws as an 8-bit one of the same values" {
    put t.ppm P3 '2 1' 65535 '32900 0 0 33100 0 0'
    convert t.ppm PNG48:t.png
    frag a.frag 'vec4(texture(t, vec2(0.5)).r * 65535.0 - 32896.0, texelFetch(u, ivec2(1, 0), 0).r - 33000u, 0, 255) / 255.0' \
        'uniform sampler2D t; uniform highp usampler2D u;'
    draw a.frag -r 1 --texture t=t.png --texture u=t.png
    pixel_is out.png 0 0 104,100,0,255
    convert -size 4x4 xc:'#804020' PNG24:8.png
    convert 8.png PNG48:16.png
    for bits in 8 16; do
        put $bits.yaml "environment: {cube: [8.png, $bits.png, 8.png, $bits.png, $bits.png, 8.png]}" 'background: environment' \
            "objects: [{mesh: cube, material: {color_map: $bits.png}}]"
    done
    glshot render -q --strict 8.yaml 16.yaml -r 32 -a 30 -o out/
    glshot compare --max-delta 1 out/8.png out/16.png
}

@test "each kind is written as its usual reader expects" {
    frag a.frag 'vec4(0.2, 0.4001, 3.0, 0.5)'
    for kind in webp exr npy; do
        glshot render a.frag -q --strict -r 20x18 --background transparent -o a.$kind
    done
    pixel_is a.webp 3 3 51,102,255,128 3
    /usr/bin/python3 -c 'import numpy; a = numpy.load("a.npy"); assert a.shape == (18, 20, 4) and abs(a - [0.2, 0.4001, 3, 0.5]).max() < 1e-5'
    # Premultiplied, and in planes of green, blue, red and alpha.
    [ "$(ffmpeg -v error -i a.exr -f rawvideo - | od -An -v -tf4 -w4 | xargs printf '%.3f\n' | uniq | xargs)" = '0.200 1.500 0.100 0.500' ]
    gives 0 'JPEG has no alpha*flattened on white' glshot render a.frag -r 16 --background transparent -o a.jpg
    pixel_is a.jpg 3 3 153,178,255,255 2
    frag b.frag 'vec4(1000.0 / 65535.0, 0, 0, 1)'
    draw b.frag -r 1 --bits 16
    [ "$(convert out.png -format '%[fx:round(r*65535)]' info:)" = 1000 ]
}

@test "--format picks the kind for a folder or a pipe, and --quality how lossy it is" {
    draw globe -r 64
    glshot render globe -r 64 --format webp --quality 100 -o - >exact.webp
    same out.png exact.webp
    glshot turntable globe -r 64 -n 1 --format jpg --quality 30 -o low/
    [ "$(identify -format '%m %Q' low/0000.jpg)" = 'JPEG 30' ]
    gives 2 "is video*-o 'DIR/{name}.mp4'" glshot turntable globe --format mp4 -o films/
    gives 2 'both as PNG and as JPEG' glshot render globe --format jpg -o a.png
    gives 0 '--quality changes nothing' glshot render globe -r 8 --quality 50
    gives 2 "WebP's limit of 16383" glshot render globe -r 16384x1 -o a.webp
}
