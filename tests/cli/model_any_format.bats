# What holds for models of every format: framing, textures, materials, animation and damage.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && make_models
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.* .
}

textured_obj() {
    put 'in/a b.obj' 'mtllib b c.mtl' 'v 0 0 0' 'v 1 0 0' 'v 1 1 0' 'v 0 1 0' 'vt 0 0' 'usemtl m' 'f 1/1 2/1 3/1 4/1'
    put 'in/b c.mtl' 'newmtl m' 'Kd 0 0 1' "map_Kd $1"
}

# The strongest channel in the middle of out.png: r, g or b.
hue() {
    convert out.png -gravity center -crop 1x1+0+0 -format '%[fx:r > max(g, b) + 0.3 ? 0 : g > max(r, b) + 0.3 ? 1 : b > max(r, g) + 0.3 ? 2 : 3]' info: | tr 0123 rgb-
}

@test "the models match their goldens" {
    put scenes/looks.yaml 'resolution: 160' 'elevation: 20' 'objects: [{mesh: ../cone.ply}]' \
        'shots: {lit: {}, normals: {shading: normals}, wireframe: {shading: wireframe}, clay: {shading: clay},' \
        '  shadow: {shadow: true, background: white}, bright: {exposure: 1.5, background: environment}}'
    put scenes/maps.yaml 'resolution: 160' 'objects: [{mesh: ../maps.glb}]' 'shots: {front: {angle: 15}, back: {angle: 165}}'
    balls=
    for i in 0 1 2 3 4 5; do
        balls+="{mesh: sphere, translate: [$((i % 3)), $((i / 3)), 0], material: {metallic: $((i / 3)), roughness: 0.$((i % 3 * 3 + 1))}},"
    done
    put scenes/balls.yaml 'resolution: 240x160' 'fit: view' "objects: [$balls]" 'shots: {studio: {},' \
        '  room: {background: environment, environment: {cube: ["#f84", "#48f", "#fff", "#222", "#888", "#8a8"]}}}'
    cp -r "$ROOT/tests/golden" .
    gives 0 '11 passed, 0 failed' glshot test scenes cone.stl --strict ${UPDATE:+--update --exact}
    [ -z "${UPDATE:-}" ] || cp -r golden "$ROOT/tests/"
}

@test "a cone stands upright and framed in every format and at every scale, and --up lays it down" {
    draw cone.glb -r 96 --background transparent
    convert out.png -alpha extract outline.png
    read -r _ top _ height < <(bounds out.png)
    ((top > 0 && top + height < 96 && height > 80))
    pixel_is out.png 25 15 0,0,0,0
    for model in cone.{stl,3mf,dae,fbx,ply} text.stl tiny.glb huge.glb; do
        draw "$model" -r 96 --background transparent
        convert out.png -alpha extract other.png
        glshot compare outline.png other.png
        [ "$(identify -format %k out.png)" -gt 10 ] # shaded
    done
    draw cone.dae -r 96 --background transparent --up z # as the file says
    convert out.png -alpha extract other.png
    glshot compare outline.png other.png
    draw cone.stl -r 96 --background transparent --up y
    convert out.png -alpha extract other.png
    gives 1 differ glshot compare outline.png other.png
}

@test "an OBJ finds its texture by a Windows path, another machine's, or in another case" {
    mkdir -p in/tex
    convert -size 2x2 xc:red 'in/tex/d e.png'
    convert -size 2x2 xc:red in/beside.png
    for path in 'tex\d e.png' 'TEX/D E.PNG' 'C:\Users\someone\Beside.png' /home/someone/tex/beside.png; do
        textured_obj "$path"
        glshot render 'in/a b.obj' -r 16 -o out.png
        [ "$(hue)" = r ]
    done
}

@test "a missing texture or library makes the picture incomplete, and is an error under test or --strict" {
    textured_obj 'tex\d e.png'
    gives 1 'incomplete*in/tex/d e.png' glshot render 'in/a b.obj' -r 16 -o out.png
    [ "$(hue)" = b ]
    gives 2 'in/tex/d e.png' glshot render 'in/a b.obj' --strict
    gives 1 'in/tex/d e.png' glshot test 'in/a b.obj' --update
    rm 'in/b c.mtl'
    gives 1 'incomplete*in/b c.mtl' glshot render 'in/a b.obj' -r 16
}

@test "text models draw the same with a BOM, CRLF, no last newline and an upper-case name, and as UTF-16" {
    convert -size 2x2 xc:red red.png
    textured_obj red.png
    mv in/* .
    mkdir é
    cp red.png é/
    for file in 'b c.mtl' 'a b.obj' text.stl cone.{ply,dae,fbx} quantised.gltf; do
        saved=é/${file^^}
        { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$file" | sed -z 's/\r\n\?$//'; } >"$saved"
        [[ $file != *.mtl ]] || continue
        draw "$file" -r 32
        glshot render "$saved" -r 32 --strict -o saved.png
        same out.png saved.png
        { printf '\xfe\xff' && iconv -t utf-16be "$file"; } >"$saved"
        glshot render "$saved" -r 32 --strict -o saved.png
        same out.png saved.png
        truncate -s -1 "$saved"
        gives 2 'saved as UTF-16' glshot render "$saved"
    done
}

@test "a text model may end in zeros, with blanks or lines after them" {
    put a.mtl 'newmtl m' 'Kd 1 0 0'
    put a.obj 'mtllib a.mtl' 'usemtl m' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    put a.ply ply 'format ascii 1.0' 'element vertex 3' 'property float '{x,y,z} 'element face 1' \
        'property list uchar int vertex_indices' end_header '0 0 0' '1 0 0' '0 1 0' '3 0 1 2'
    put a.stl solid 'facet normal 0 0 1' 'outer loop' 'vertex '{'0 0 0','1 0 0','0 1 0'} endloop endfacet endsolid
    for ending in '\0' '\0\r\n' '\0\0\0 \n\0\n' '\0\n\x1a' '\0\n# a note\n'; do
        mkdir -p narrow wide
        for file in a.*; do
            { cat "$file" && printf '%b' "$ending"; } | tee "narrow/$file" | iconv -t utf-16 >"wide/$file"
        done
        for model in {narrow,wide}/a.{obj,ply,stl}; do
            [ "$(glshot info --json "$model" 2>&1 | sed 's,narrow/\|wide/,,')" = "$(glshot info --json "${model#*/}")" ]
        done
    done
    # A hole in a file is damage.
    printf '\0\0\nf 3 2 1\n' >>a.obj
    gives 2 'byte 55 is zero' glshot info a.obj
}

@test "quantised, mirrored and point models fill their picture" {
    for case in 'quantised.gltf 255,255,255' 'mirrored.glb 255,0,0' 'cloud.ply 255,128,0'; do
        draw "${case% *}" -r 40 -e 0 --fit view
        pixel_is out.png 6 20 "${case#* },255"
        pixel_is out.png 33 20 "${case#* },255"
    done
    gives 1 'the picture is blank' glshot render mirrored.glb -r 40 -a 180 # one-sided
}

@test "a texture transform turns the second UV set as the extension says" {
    draw transformed.glb -r 40 -e 0 --fit view # (u, v) becomes (v, 1 - u)
    pixel_is out.png 10 10 0,0,255,255
    pixel_is out.png 30 10 255,0,0,255
    pixel_is out.png 30 30 0,255,0,255
}

@test "blended layers are sorted, a mask cuts, and opaque ignores alpha" {
    draw layers.glb -r 40 -e 0
    pixel_is out.png 20 20 128,64,64,255
}

@test "a normal map tilts the right way, with tangents and without" {
    for model in tilted.glb tilted-tangents.glb; do
        draw $model -r 16 -e 0 --shading normals
        pixel_is out.png 8 8 170,212,212,255 2
    done
}

@test "skins and morphs move by each kind of key, and loop" {
    put a.yaml 'camera: {position: [0, 0, 5], ortho: 2}' 'objects: [{mesh: walker.glb}]'
    # At 8 pixels a unit, the square starts 40 from the left, and moves 4 units in a second.
    for case in 'linear 0.25 48' '0 2.25 48' 'step 0.9 40' 'step 1 72' 'cubic 0.25 45' 'morph 0.5 56' 'none 1 40'; do
        read -r clip time left <<<"$case"
        draw a.yaml -r 96x16 --background transparent --animation "$clip" -t "$time"
        [ "$(bounds out.png)" = "$left 0 16 16" ]
    done
    gives 2 'no animation*2: cubic' glshot render walker.glb --animation run
    [ "$(glshot animate walker.glb -r 64 --fps 4 --background transparent --json | jq .frames)" = 8 ]
    convert walker/*.png -background none -flatten all.png
    read -r left _ width _ < <(bounds all.png)
    ((left > 0 && left + width < 64 && width > 45))
}

@test "a white ball vanishes in a white furnace, whatever its finish" {
    for finish in '0, roughness: 0.1' '0, roughness: 1' '1, roughness: 0' '1, roughness: 0.5' '1, roughness: 1'; do
        put a.yaml 'environment: "#808080"' 'background: environment' "objects: [{mesh: sphere, material: {color: white, metallic: $finish}}]"
        draw a.yaml -r 32
        convert -size 32x32 'xc:rgb(116,116,116)' even.png # 0.216 in linear light, less the tone map's 0.04
        glshot compare even.png out.png --max-delta 1
    done
    draw a.yaml -r 32 --exposure 1
    pixel_is out.png 16 16 168,168,168,255
    # A ball that was never drawn would vanish too.
    sed -i 's/color: white/color: "#f00"/' a.yaml
    draw a.yaml -r 32 --exposure 1
    [ "$(hue)" = r ]
}

@test "an HDR environment lights from its own direction, and lamps follow the cosine and the square" {
    convert -size 32x8 xc:red -size 32x8 xc:blue -append sky.hdr
    put a.yaml 'objects: [{mesh: sphere}]'
    for case in '80 r' '-80 b'; do
        draw a.yaml -r 16 --environment sky.hdr -e "${case% *}"
        [ "$(hue)" = "${case#* }" ]
    done
    for light in 'direction: [0, 0, -1], intensity: 0.5' 'direction: [-1.732, 0, -1]' 'position: [0, 0, 2], intensity: 2'; do
        put a.yaml "lights: [{$light}]" 'objects: [{mesh: plane, material: {color: white, roughness: 1}}]'
        draw a.yaml -r 15
        pixel_is out.png 7 7 178,178,178,255 # half of the light, less the tone map's 0.04
    done
}

@test "the shadow is black and partly transparent, and stays inside the picture" {
    put a.yaml 'elevation: 30' 'objects: [{mesh: sphere, material: {unlit: true, color: white}}]'
    draw a.yaml -r 100 --shadow --background transparent
    convert out.png -crop 1x+50+0 txt:- | grep -E '#000000[3-9A-C].'
    read -r left top width height < <(bounds out.png)
    ((left > 0 && left + width < 100 && top + height < 100))
}

@test "a model takes the user's shader, and info lists what it holds" {
    frag a.frag 'vec4(v_normal, 1)' 'in vec3 v_normal;'
    put a.yaml 'objects: [{mesh: mirrored.glb, shader: a.frag, cull: back}]'
    draw a.yaml -r 32
    pixel_is out.png 10 16 0,0,255,255
    gives 0 'triangles: 48*bounds: -1, -1, 0 to 1, 1, 2' glshot info cone.stl
    glshot info walker.glb --json | json_holds '.results[0] | .vertices == 6 and .materials[0].unlit and .clips[3] == {name: "morph", duration: 2}'
}

@test "a damaged model is refused, and the batch goes on" {
    head -c 400 cone.glb >cut.glb
    head -c 400 cone.stl >short.stl
    head -c 400 cone.ply >brief.ply
    put nan.obj 'v nan 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    put empty.obj '# nothing at all'
    gives 2 'cut.glb: *short.stl: *brief.ply: *nan.obj:4: *empty.obj: ' glshot render cut.glb short.stl brief.ply nan.obj empty.obj cone.glb -r 8 -o out/
    [ "$(ls out)" = cone.png ]
}

@test "files that Assimp would misread are repaired or refused" {
    put dots.obj 'v 0 0 0' 'v .5 0 0' $'v 0 -.5\t.25' 'v 9 9 9' 'f 1 2 3'
    gives 0 'bounds: 0, -0.5, 0 to 0.5, 0, 0.25' glshot info dots.obj
    echo >>cone.stl
    gives 0 'triangles: 48' glshot info cone.stl
    for model in cone.stl cone.ply cloud.ply; do
        truncate -s -60 $model
        gives 2 'cut short' glshot info $model
    done
    put levels.obj 'v 0 0 0 200 0 0' 'v 1 0 0 200 0 0' 'v 0.5 1 0 200 0 0' 'f 1 2 3'
    put shares.obj 'v 0 0 0 0.7843 0 0' 'v 1 0 0 0.7843 0 0' 'v 0.5 1 0 0.7843 0 0' 'f 1 2 3'
    glshot render levels.obj shares.obj -r 16
    glshot compare levels.png shares.png
    draw shares.obj -r 16
    [ "$(hue)" = r ]
}
