# tests/unit/fbx.c has transforms, curves, skins and shapes.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 "$ROOT/tests/cli/model_fbx.py"
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.* .
}

# MODEL SQUARES: their own colours, 20 pixels to a square.
albedo() {
    draw "$1" -r "$(($2 * 20))x20" -e 0 --ortho --fit view --padding 0 --channels albedo
    mv out*albedo.png out.png
}

@test "an FBX is the same as text and in each binary form, with each node's own materials" {
    albedo text.fbx 3
    pixel_is out.png 15 15 255,0,0,255
    pixel_is out.png 5 5 0,255,0,255
    pixel_is out.png 25 5 0,0,255,255
    pixel_is out.png 45 10 255,0,0,255
    pixel_is out.png 55 10 0,0,255,255
    mv out.png wanted.png
    sed 's/$/\r/' text.fbx | iconv -t UTF-16 >windows.fbx
    for model in narrow wide big-endian windows; do
        albedo "$model.fbx" 3
        same wanted.png out.png
    done
}

@test "an FBX from before version 7 has its textures by face, and one from before 6 its children by name" {
    mesh=('Vertices: 0,0,0,1,0,0,1,1,0,0,1,0' 'PolygonVertexIndex: 0,1,-3,0,2,-4')
    put six.fbx 'FBXHeaderExtension: { FBXVersion: 6100 }' 'Objects: { Model: "Model::a", "Mesh" {' "${mesh[@]}" \
        'LayerElementUV: 0 { UV: 0,0,1,0,1,1,0,1 }' 'LayerElementTexture: 0 { MappingInformationType: "ByPolygon" TextureId: 1,0 } }' \
        'Texture: "Texture::c", "" { FileName: "cyan.png" } Texture: "Texture::m", "" { FileName: "magenta.png" } }' \
        'Connections: { Connect: "OO", "Texture::c", "Model::a" Connect: "OO", "Texture::m", "Model::a" }'
    albedo six.fbx 1
    pixel_is out.png 15 15 255,0,255,255
    pixel_is out.png 5 5 0,255,255,255
    put five.fbx 'FBXHeaderExtension: { FBXVersion: 5000 }' 'Model: "a" {' "${mesh[@]}" '}' \
        'Model: "top" { Children: "a" Channel: "Transform" { Channel: "T" { Channel: "X" { Default: 4 } } } }'
    gives 0 'bounds: 4, 0, 0 to 5, 1, 0' glshot info five.fbx
}

@test "an FBX's hidden nodes, coarser levels and holes are not drawn" {
    gives 0 'triangles: 5*bounds: 0, 0, 0 to 3, 1, 0' glshot info --strict hiding.fbx
    gives 1 'every mesh in the file is hidden' glshot render -r 8 hidden.fbx -o out.png
}

@test "each program's shader gives its own values and maps" {
    glshot info --strict --json {blender,phong,arnold,stingray,physical}.fbx | json_holds '
        [.results[].materials[0] | [.metallic, (.roughness * 100 | round), .alpha, .maps]] | sort == [
            [0, 50, "opaque", ["normal", "specular_color"]], [0, 75, "mask", ["opacity"]], [0, 75, "opaque", ["occlusion"]],
            [0.5, 25, "opaque", ["clearcoat"]], [0.75, 30, "blend", []]]'
    albedo arnold.fbx 1
    pixel_is out.png 10 10 0,255,0,255
    gives 0 'metallic 1,' glshot info template.fbx
    albedo template.fbx 1
    pixel_is out.png 5 5 0,0,255,255 20
    gives 0 'opaque, color map' glshot info gloss.fbx
    gives 0 'color map, opacity map' glshot info --strict nodes.fbx
}

@test "an FBX's textures are moved, scaled, turned, clamped, layered, and on the UV set that they name" {
    albedo textures.fbx 7
    for square in 0 1 2 3 4 5 6; do
        pixel_is out.png $((square * 20 + 5)) 5 0,0,255,255 20
    done
    mkdir textures.fbm
    mv cyan.png textures.fbm/
    glshot info --strict textures.fbx
}

@test "an FBX's cameras and lights point where it says" {
    for camera in turned aimed; do
        draw fixtures.fbx -r 40 --model-camera "$camera" --model-lights --background transparent
        [ "$(bounds out.png)" = '10 10 20 20' ]
        [ "$(convert out.png -format '%[fx:p{20,20}.b > 0.7 && p{20,20}.r < 0.3]' info:)" = 1 ]
    done
    draw fixtures.fbx -r 40 --model-camera turned --model-lights -t 1.5
    pixel_is out.png 20 20 0,0,0,255
}

@test "an FBX faces the camera by its own axes, and keeps its coordinates" {
    gives 0 'bounds: *, 0, 0 to *, 1, 1' glshot info facing-x.fbx
    albedo facing-x.fbx 1
    pixel_is out.png 5 10 255,0,0,255
    pixel_is out.png 15 10 0,0,255,255
    glshot views facing-x.fbx -q -r 8 -n 1 --layout ring -e 0 -o views/
    json_holds '.frames[0].transform_matrix | .[0][3] > 1 and (.[1][3] - 0.5 | fabs) < 0.01' <views/facing-x/transforms.json
}

@test "a smooth mesh is subdivided" {
    gives 0 'triangles: 48' glshot info --strict smooth.fbx
}

@test "what an FBX has that is not drawn makes the picture incomplete" {
    gives 1 'NURBS surfaces' glshot render -r 8 nurbs.fbx -o out.png
    gives 1 'vertex caches' glshot render -r 8 cache.fbx -o out.png
    gives 1 'a shader that glshot does not know' glshot render -r 8 unknown.fbx -o out.png
    gives 1 'names no file' glshot render -r 8 no-file.fbx -o out.png
    gives 0 'warning: *NURBS curves' glshot render -r 8 curve.fbx -o out.png
}

@test "a damaged FBX is refused, with its place" {
    head -c 600 narrow.fbx >cut.fbx
    gives 2 'at byte *cut short' glshot info cut.fbx
    gives 2 'at byte *no room for the values' glshot info bomb.fbx
    gives 2 'at byte *does not decode' glshot info garbled.fbx
    gives 2 'circle.fbx:*lies under itself' glshot info circle.fbx
    line=$(grep -n -m1 PolygonVertexIndex text.fbx | cut -d: -f1)
    sed 's/0,1,-3/0,9,-3/' text.fbx >index.fbx
    gives 2 "index.fbx:$line: *names vertex 9, and there are 4" glshot info index.fbx
    sed 's/0,1,-3,/0,1,/' text.fbx >short.fbx
    gives 2 "short.fbx:$line: *has 5 values" glshot info short.fbx
    sed '/^Connections/,$d' text.fbx >half.fbx
    gives 2 'ends before its ?Connections' glshot info half.fbx
    put commas.fbx 'Objects: { Model: "Model::a", "Mesh" { Vertices: 0,0,0,0,70710676908493,0,0,0,1,0,0,0 } } Connections: { }'
    gives 2 'decimal commas*binary FBX' glshot info commas.fbx
    put page.fbx '<html>Not found</html>'
    gives 2 'this is no FBX file' glshot info page.fbx
}

@test "an FBX whose parts are shared past all reason is refused" {
    {
        echo 'Objects: { AnimationStack: 1 { } AnimationLayer: 2 { } AnimationCurveNode: 3 { } Model: 4, "Model::a", "Null" { } }'
        echo 'Connections: { C: "OO",2,1'
        printf 'C: "OO",3,2 C: "OP",3,4,"Lcl Scaling"\n%.0s' {1..2000}
        echo '}'
    } >shared.fbx
    gives 2 'shared parts pass the limit' glshot info shared.fbx
}

@test "an FBX that is cut anywhere is refused" {
    for model in text wide; do
        size=$(stat -c %s "$model.fbx")
        for ((length = 1; length < size - 2; length += 37)); do
            head -c "$length" "$model.fbx" >"cut-$model-$length.fbx"
        done
    done
    run -2 glshot info --json cut-*.fbx
    [[ $output != *triangles* && $output != *crash* ]]
}
