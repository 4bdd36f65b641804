load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 "$ROOT/tests/cli/image_textures.py"
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp -r "$BATS_FILE_TMPDIR"/* .
}

@test "DDS, TIFF, TGA and BMP files give their pixels to the bit, however they are laid out" {
    gives 0 "$(find got -type f | wc -l) passed, 0 failed" without_gl glshot compare --exact wanted got
}

@test "one that is cut short, past a limit or of an unread kind is refused by name" {
    run -2 glshot compare damaged damaged
    [[ $output == *$'\n0 passed, '* ]]
    for file in damaged/*; do
        [[ $output == *"$file: "* ]]
    done
    gives 2 'format YUY2 is not read*save it as BC1 to BC7' glshot compare damaged/video.dds rgb.tif
    gives 2 'unpack to 768 MiB, which is past the limit' glshot compare damaged/vast-tiles.tif rgb.tif
}

@test "every page and layer is compared, and what is left unread is named" {
    gives 1 'frame 2: ' glshot compare pages.tif other-pages.tif
    gives 1 'expected 3 frames, got 1' glshot compare pages.tif rgb.tif
    gives 1 'frame 4: ' glshot compare array.dds other-array.dds
    gives 1 differ glshot compare ids.tif other-ids.tif
    gives 0 'other channels, which are not compared' glshot compare unspecified.tif rgb.tif
    gives 0 'finer values' glshot compare rgb-32.tif rgb.tif
    gives 2 'reduced copies' glshot compare --exact thumbnail.tif rgb.tif
    mkdir out golden
    cp pages.tif golden/scan.tif
    cp other-pages.tif out/scan.tif
    gives 1 'frame 2: ' glshot test --images out
    glshot accept glshot-report
    cmp {out,golden}/scan.tif
}

@test "a DDS gives a shader its faces, layers, slices and levels" {
    frag all.frag 'vec4[](textureLod(cube, vec3(0, -1, 0), 1.0), textureLod(dx10, vec3(0, 0, -1), 2.0),
        texelFetch(array, ivec3(0, 0, 4), 1), texelFetch(volume, ivec3(0, 0, 1), 1))[int(gl_FragCoord.x)]' \
        'uniform samplerCube cube, dx10; uniform highp sampler2DArray array; uniform highp sampler3D volume;'
    draw all.frag -r 4x1 --texture cube=cube.dds --texture dx10=cube-dx10.dds --texture array=array.dds --texture volume=volume.dds
    pixel_is out.png 0 0 120,100,0,255
    pixel_is out.png 1 0 200,200,0,255
    pixel_is out.png 2 0 160,100,0,255
    pixel_is out.png 3 0 40,100,0,255
}

@test "VS Code's host does not turn a DDS over" {
    put toy.glsl '#iChannel0 "file://rows.dds"' 'void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(0, 1), 0); }'
    draw toy.glsl -r 2
    pixel_is out.png 0 0 240,0,0,255
}

@test "a normal map of two channels shades as one of three, under any key and in glTF" {
    cd normals
    for map in *.dds; do
        for key in norm bump; do
            square "$key-${map%.dds}" "$key $map"
        done
    done
    square added 'norm bc5.dds' 'bump -bm 0 whole.dds'
    /usr/bin/python3 - <<'PYTHON'
import json, struct
open("a.bin", "wb").write(struct.pack("<15f", -1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 1, 1, 1, 0.5, 0))
json.dump({"asset": {"version": "2.0"}, "extensionsRequired": ["MSFT_texture_dds"], "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
           "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
           "accessors": [{"bufferView": 0, "byteOffset": at, "componentType": 5126, "count": 3, "type": kind} for at, kind in [(0, "VEC3"), (36, "VEC2")]],
           "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "a.bin", "byteLength": 60}],
           "materials": [{"normalTexture": {"index": 0}}], "textures": [{"extensions": {"MSFT_texture_dds": {"source": 0}}}],
           "images": [{"uri": "bc5.dds"}]}, open("a.gltf", "w"))
PYTHON
    glshot render -q --strict -r 16 -e 0 --fit view --shading normals -o out/ ./*.obj a.gltf
    for picture in out/*; do
        pixel_is "$picture" 8 8 204,128,230,255 3
    done
}
