load helpers

# PATTERN LINE...: a scene of these lines is refused so, and leaves no picture.
refused() {
    put a.yaml "${@:2}"
    gives 2 "$1" glshot render a.yaml -r 8
    [ ! -e a.png ]
}

@test "wrong commands and flags say what to do" {
    gives 2 'did you mean ?render' glshot rendr globe
    gives 2 'did you mean --resolution' glshot render globe --resol 8
    gives 2 'needs a value' glshot render globe -r
    gives 2 'WIDTHxHEIGHT' glshot render globe -r 8x
    gives 2 'decimal comma' glshot render globe -t 1,5
    gives 2 'needs SCENE' glshot render
    gives 2 'did you mean ?globe' glshot render glob
    gives 2 'has no shot*pacific' glshot render globe --shot x
    gives 2 'put ?angle? in a shot' glshot test -a 30
    gives 2 'writes PNG' glshot render globe -o a.tif
    gives 2 'cannot all go' glshot render globe hammer -o a.png
    gives 2 'both globe and globe' glshot render globe globe
    gives 2 '"error"*"message"' glshot render globe --nope --json
    [ -z "$(ls)" ]
}

@test "mistakes in a scene name their line and cause" {
    refused 'a.yaml:2:1: unknown key*did you mean ?background' 'objects: [{mesh: cube}]' 'backgrond: red'
    refused 'a.yaml:2:9:*did you mean ?sphere' 'objects:' '- mesh: spere'
    refused 'a.yaml:1:*position is the same as its target' 'camera: {position: [0, 0, 0]}' 'objects: [{mesh: cube}]'
    refused 'a.yaml:2:*tab' 'objects:' $'\t- mesh: cube'
    refused 'a.yaml:1:*quot' 'background: #ff0000' 'objects: [{mesh: cube}]'
    refused 'a.yaml:1:*decimal comma' 'zoom: 1,5' 'objects: [{mesh: cube}]'
    refused 'decimal comma' 'objects: [{mesh: cube, translate: [0,5, 0, 0]}]'
    refused 'a.yaml:2:*duplicate key*line 1' 'angle: 1' 'angle: 2' 'objects: [{mesh: cube}]'
    refused 'no-break space' $'zoom:\xc2\xa02' 'objects: [{mesh: cube}]'
    refused 'starts with #' '// mine' '{"objects": [{"mesh": "cube"}]}'
    refused 'newer glshot' 'version: 2' 'things: []'
    refused 'a.yaml:1:*no.png' 'objects: [{mesh: cube, material: {color_map: no.png}}]'
    refused 'a.yaml:1:*no.frag' 'objects: [{mesh: cube, shader: no.frag}]'
    refused 'names no vertex' 'objects: [{mesh: {positions: [0, 0, 0], indices: [0, 0, 1]}}]'
    refused 'cannot name a shot' 'objects: [{mesh: cube}]' 'shots: {../x: {}}'
    put bad.png 'not a picture'
    refused 'a.yaml:1:*bad.png: not a PNG' 'objects: [{mesh: cube, material: {color_map: bad.png}}]'
}

@test "NaN and infinity are refused" {
    for value in nan inf -inf 1e999 .nan .inf; do
        gives 2 'must be a number' glshot render globe -a "$value"
        gives 2 'must be a number' glshot render globe --set "x=$value"
        refused 'a.yaml:1:*number' "objects: [{mesh: {positions: [$value, 0, 0], mode: points}}]"
    done
}

@test "input past a limit is refused, within caps on memory and time" {
    # The sanitisers reserve more address space than any cap allows.
    is_sanitised || ulimit -d 1000000
    ulimit -t 20
    put wide.yaml 'objects: [{mesh: cube}]' 'passes: {p: {resolution: 20000x16, objects: all}}'
    gives 2 "driver's limit of" glshot render wide.yaml
    gives 2 'limit of 32768' glshot render globe -r 100000
    gives 2 'limit of 1000000' glshot animate globe --duration 1e9
    gives 2 'to 1000000' glshot turntable globe -n 1000001
    gives 2 'limit of 32768' glshot turntable globe --sheet 1 -n 100
    gives 2 'limit of 1000000' glshot render ink -t 1e6
    refused 'to 4096' 'objects: [{mesh: {sphere: {slices: 1000000}}}]'
    refused 'limit of 64' "objects: $(printf '[%.0s' {1..5000})"
    bomb=('a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]')
    for i in {1..12}; do
        bomb+=("a$i: &a$i [$(printf "*a$((i - 1)), %.0s" {1..8})]")
    done
    refused 'limit of 4000000' "${bomb[@]}"
    truncate -s 3G huge.yaml huge.stl
    gives 2 'limit of 64 MiB' glshot render huge.yaml
    gives 2 'limit of 2048 MiB' glshot render huge.stl
    printf 'BM%8b\x36\0\0\0\x28\0\0\0\0\0\1\0\0\0\1\0\1\0\x18\0%24b' '' '' | tr ' ' '\0' >huge.bmp
    gives 2 'limit of 32768' glshot compare huge.bmp huge.bmp
    for i in {0..70}; do
        put "deep$i.glsl" "#include \"deep$((i + 1)).glsl\""
        put "wide$i.glsl" "#include \"wide$((i + 1)).glsl\"" "#include \"wide$((i + 1)).glsl\""
    done
    put wide40.glsl 'float x;'
    gives 2 'limit of 64' glshot render deep0.glsl
    gives 2 'limit' glshot render wide0.glsl
}

@test "models, cameras, lists and animations past a limit are refused before the work" {
    is_sanitised || ulimit -d 400000
    ulimit -t 20
    jq -n '{asset: {version: "2.0"}, nodes: ([range(1; 23) | {children: [., .]}] + [{}])}' >a.gltf
    gives 2 'nodes are past the limit of 4000000' glshot render a.gltf
    put a.off OFF '2000000000 1 0' '0 0 0'
    gives 2 'no room for 2000000000 vertices' glshot render a.off
    for case in '32768 32768 268' '16384 8 16383'; do
        read -r w h limit <<<"$case"
        put a.json "{\"fl_x\": 9, \"w\": $w, \"h\": $h, \"transform_matrix\": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 3]]}"
        gives 2 "limit of*$limit" glshot views hammer --cameras a.json --format webp
    done
    { yes globe || true; } | head -n 10000001 >list
    gives 2 'limit of 10000000' glshot render --files-from list
    /usr/bin/python3 - <<'END'
import struct, zlib
def chunk(kind, data): return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
def control(number, side): return chunk(b"fcTL", struct.pack(">5I2H2B", number, side, side, 0, 0, 1, 1, 0, 0))
png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", 1000, 1000, 8, 0, 0, 0, 0))
png += chunk(b"acTL", struct.pack(">2I", 32001, 0)) + control(0, 1000) + chunk(b"IDAT", zlib.compress(bytes(1001000)))
png += b"".join(control(i, 1) + chunk(b"fdAT", struct.pack(">I", i + 1) + zlib.compress(bytes(2))) for i in range(1, 64000, 2))
open("a.apng", "wb").write(png + chunk(b"IEND", b""))
END
    gives 2 '32001 frames are together past the limit of 32 gigapixels' glshot compare a.apng a.apng
}

@test "input at a limit is drawn, and a sequence that would pass one is refused before it starts" {
    frag a.frag 'vec4(1)'
    head -c $((16 * 1024 * 1024 - $(wc -c <a.frag) - 3)) /dev/zero | tr '\0' x | cat <(printf //) - <(echo) >comment
    cat comment >>a.frag
    draw a.frag -r 1
    echo >>a.frag
    gives 2 'limit of 16 MiB' glshot render a.frag
    ulimit -t 20
    gives 2 'frame 1000019 is past the limit' glshot animate ink -t 33333 --duration 1 -o frames/
    gives 2 'past the limit of 1000000' glshot turntable ink --duration 40000 -o frames/
    [ ! -e frames ]
}

@test "a message names the value that is wrong" {
    refused 'a.yaml:1:36: ?translate? must be 3 numbers, but it holds ?.nan' 'objects: [{mesh: cube, translate: [.nan, 0, 0]}]'
    refused 'but it holds ?.inf' 'objects: [{mesh: cube, scale: [1, .inf, 1]}]'
    refused 'but it holds this list of 1' 'objects: [{mesh: cube, translate: [[1], 2, 3]}]'
    refused 'up to 64 names*not this map of 65' 'objects: [{mesh: cube}]' "passes: {$(printf 'p%d: {}, ' {1..65})}"
    gives 2 '%d in it stands for a frame?s number' glshot turntable globe -o 50%done.apng
    gives 2 '%d stands for a frame?s number' glshot turntable globe --sheet 6 -o 50%done.png
}

@test "running out of memory names the file and the cause, and the rest of a batch is drawn" {
    ! is_sanitised || skip 'the sanitisers reserve more address space than any cap allows'
    # Neither takes room on the disk: 20 million triangles of zeros, and runs of black.
    { head -c 80 /dev/zero && printf '\x00\x2d\x31\x01'; } >big.stl
    truncate -s $((84 + 50 * 20000000)) big.stl
    { printf '\0\0\x0a\0\0\0\0\0\0\0\0\0\x40\x1f\x40\x1f\x18\0' && head -c 2000000 /dev/zero | tr '\0' '\377'; } >big.tga
    put scenes/a.yaml 'objects: [{mesh: ../big.stl}]'
    put b.yaml 'objects: [{mesh: {sphere: {slices: 4096}}}]'
    { printf '{"asset": {"version": "2.0"}, "nodes": [{}' && yes ',{}' | head -n 1000000 && echo ']}'; } >big.gltf
    # Draco's header for 300 million points.
    draco=$(printf 'DRACO\2\3\0\0\0\0\0\xa3\xe1\x11\1\1\0\x09\3\0\0\0' | base64)
    put draco.gltf '{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "bufferViews": [{"buffer": 0, "byteLength": 23}],' \
        '"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}}}]}],' \
        "\"buffers\": [{\"uri\": \"data:;base64,$draco\"}]}"
    ulimit -v 900000
    gives 3 'draco.gltf: out of memory while loading it*ulimit -v' glshot info draco.gltf
    gives 3 'big.stl: out of memory while loading it*ulimit -v*878 MiB' glshot render big.stl
    gives 3 'big.stl: out of memory*a.yaml: out of memory*1 drawn*2 failed' glshot render big.stl globe a -r 8 -j 1 -o out/
    [ "$(ls out)" = globe.png ]
    gives 3 'FAIL*a.yaml: out of memory while loading it' glshot test
    gives 3 'b.yaml: out of memory' glshot render b.yaml -r 8
    ulimit -v 100000
    gives 3 'globe.yaml: out of memory while starting the driver' glshot render globe
    gives 3 'big.gltf: out of memory' glshot info big.gltf
    gives 3 'big.tga: out of memory' glshot compare big.tga out/globe.png
}

@test "a scene or a texture from a pipe reaches every worker" {
    echo 'objects: [{mesh: cube}]' | glshot turntable /dev/stdin -j 2 -n 8 -r 8 -o frames/
    frag a.frag 'texture(image, vec2(0))' 'uniform sampler2D image;'
    glshot turntable a.frag --texture image=<(convert xc:red png:-) -j 2 -n 8 -r 8 -o frames/
    pixel_is frames/0007.png 0 0 255,0,0,255
    echo '{objects: [{mesh: cube}], resolution: 8, shots: {a: {}, b: {}}}' | glshot test /dev/stdin --update
    for side in old new; do mkdir $side && cp frames/000[01].png $side; done
    gives 0 '2 passed' glshot compare old new --mask <(convert -size 8x8 xc:black png:-)
}

@test "a timeout stops an endless shader in every command that draws" {
    endless a.frag
    gives 2 'a.frag: timed out' glshot render a.frag --timeout 0.5
    gives 2 'timed out' glshot turntable a.frag --timeout 0.5 -o a.apng
    gives 2 'timed out' glshot animate a.frag --duration 1 --timeout 0.5 -o a.mp4
    [ "$(ls -A)" = a.frag ]
    gives 1 'timed out*0 passed, 1 failed' glshot test a.frag --timeout 0.5
}

@test "scenes and shaders draw the same however they were saved, in any locale" {
    put a.yaml '# größe' 'zoom: 0.5' 'objects:' '- mesh: torus' '  shader: a.frag'
    put lib.glsl '// naïve — 球' "#define TINT \\" '    vec4(0.25, 0.5, 0.75, 1.0)'
    put a.frag '' '/* über */' '#version 300 es' '#include "lib.glsl"' 'out vec4 c;' 'void main() { c = TINT; } // end'
    draw a.yaml -r 32
    pixel_is out.png 11 16 64,128,191,255
    mkdir 'é ü'
    for file in a.yaml lib.glsl a.frag; do
        { printf '\xef\xbb\xbf' && sed 's/$/\r/; s/a.frag/A 球.FRAG/' $file | head -c -2; } >"é ü/$file"
    done
    mv 'é ü/a.frag' 'é ü/A 球.FRAG'
    mv 'é ü/a.yaml' 'é ü/B.YAML'
    # A locale that is not installed acts as C, so one with a decimal comma is built here.
    mkdir locales
    localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8
    [ "$(env LOCPATH="$PWD/locales" LC_ALL=de_DE.UTF-8 locale decimal_point)" = , ]
    for locale in C C.UTF-8 de_DE.UTF-8; do
        env LOCPATH="$PWD/locales:/usr/lib/locale" LC_ALL=$locale glshot render 'é ü/B.YAML' -r 32 --strict -o $locale.png
        same out.png $locale.png
    done
}

@test "a texture draws the same however it was saved" {
    frag t.frag 'texture(t, vec2(0.5))' 'uniform sampler2D t;'
    convert -size 13x7 'xc:#808080' -depth 8 PNG24:plain.png
    convert plain.png -set gamma 1 PNG24:gamma.png
    convert plain.png -depth 16 PNG48:deep.png
    convert plain.png PNG8:palette.png
    convert plain.png -type Grayscale grey.png
    convert plain.png -type Grayscale grey.jpg
    convert plain.png -type TrueColor -interlace JPEG progressive.JPG
    convert plain.png -colorspace CMYK -quality 100 cmyk.jpg
    for file in plain.png gamma.png deep.png palette.png grey.png grey.jpg progressive.JPG cmyk.jpg; do
        draw t.frag -r 1 --texture "t=$file"
        pixel_is out.png 0 0 128,128,128,255 "$([ $file = cmyk.jpg ] && echo 1 || echo 0)"
    done
}

@test "a draw that the driver refuses is reported in the driver's words" {
    put a.vert '#version 320 es' 'in vec4 a_position; void main() { gl_Position = a_position; }'
    put a.geom '#version 320 es' 'layout(points) in; layout(points, max_vertices = 1) out;' 'void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }'
    put a.frag '#version 320 es' 'out highp vec4 c; void main() { c = vec4(1); }'
    put a.yaml 'objects: [{mesh: cube, shader: {vertex: a.vert, geometry: a.geom, fragment: a.frag}}]'
    gives 2 'GL_INVALID_OPERATION in glDraw' glshot render a.yaml -r 8
}
