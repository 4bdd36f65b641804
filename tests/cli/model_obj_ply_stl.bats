load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 "$ROOT/tests/cli/model_obj_ply_stl.py"
    convert -size 4x4 xc:red xc:blue +append pair.png
    convert -size 2x2 xc:blue blue.png
    put square 'v -1 -1 0' 'v 1 -1 0' 'v 1 1 0' 'v -1 1 0' 'vt 0 0' 'vt 1 0' 'vt 1 1' 'vt 0 1' 'vn 0 0 1'
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/* .
}

# Draws each model face on, to out/NAME.png.
face_on() {
    glshot render -r 40 -e 0 --fit view --up y --background transparent -o out/ "$@"
}

# NAME LINE...: an OBJ of the square's vertices and these lines.
obj() {
    put "$1.obj" "$(cat square)" "${@:2}"
}

# NAME LINE...: the square, with a material of these lines.
with_material() {
    obj "$1" "mtllib $1.mtl" 'usemtl m' 'f 1/1 2/2 3/3 4/4'
    put "$1.mtl" 'newmtl m' "${@:2}"
}

# NAME X,Y...: a letter for each place in out/NAME.png: r or b for a strong red or blue, . for nothing, and - otherwise.
hues() {
    local format='' at
    for at in "${@:2}"; do
        format+="%[fx:p{$at}.a < 0.5 ? 0 : p{$at}.r > p{$at}.b + 0.3 ? 1 : p{$at}.b > p{$at}.r + 0.3 ? 2 : 3]"
    done
    convert "out/$1.png" -alpha set -format "$format" info: | tr 0123 .rb-
}

# The hues of the square's two triangles: lower right, then upper left.
halves() {
    hues "$1" 30,30 10,10
}

all_like() {
    local other
    for other in "${@:2}"; do
        glshot compare "$1" "$other" --max-delta 1
    done
}

@test "a PLY draws the same in any encoding, order, type and spelling" {
    face_on --strict red.ply same-*.ply
    [ "$(halves red)" = rr ]
    all_like out/red.png out/same-*.png
}

@test "a PLY's faces have their own colours, coordinates and textures" {
    face_on --strict seam.ply atlases.ply two-colours.ply
    [ "$(halves seam) $(halves atlases) $(halves two-colours)" = 'rb rb rb' ]
    rm blue.png
    gives 1 'texture is missing*blue.png' glshot test atlases.ply --update
}

@test "a PLY's edges are lines, its splats are points, and its NaN points are counted" {
    gives 0 'lines: 3' glshot info edges.ply
    gives 0 'left out 2 points' face_on nan.ply plain.ply
    same out/nan.png out/plain.png
    gives 0 'Gaussian splats are drawn as coloured points' face_on splat.ply
    [[ $(convert out/splat.png txt:-) == *'#CC3333FF'* ]]
}

@test "a survey far from the origin keeps its shape" {
    for format in ply obj stl; do
        face_on --strict {near,far}.$format
        glshot compare out/near.png out/far.png
    done
    gives 0 'its shape is rounded' glshot info rounded.ply
    gives 0 'bounds: 511999, 5402999, 0 to 512001, 5403001, 0' glshot info far.ply
}

# NAME X Y: a scene of NAME.ply and its neighbour, with a light, and a shot whose camera is over X, Y.
tiles() {
    put "$1.yaml" "objects: [{mesh: $1.ply}, {mesh: $1-next.obj}, {mesh: cube, translate: [$2, $(($3 + 2)), 0]}]" \
        "lights: [{position: [$2, $3, 2], intensity: 4}]" 'resolution: 48' \
        "shots: {fitted: {}, placed: {camera: {position: [$2, $3, 14], target: [$2, $3, 0]}}}"
    glshot render -q --strict "$1.yaml" --shot fitted -o "$1/fitted.png"
    glshot render -q --strict "$1.yaml" --shot placed -o "$1/placed.png" --json >"$1.json"
}

@test "far models keep their places among a scene's objects, lights and camera" {
    tiles near 0 0
    tiles far 512000 5403000
    glshot compare near far
    gives 0 'bounds: 511999, 5402999, -0.5 to 512003.3*, 5403002.5, 0.5' glshot info far.yaml
    json_holds '[.results[0].camera.transform_matrix[][3]] == [512000, 5403000, 14, 1]' <far.json
    put back.yaml 'objects: [{mesh: far.ply, scale: 2, translate: [-1024000, -10806000, 0]}]'
    gives 0 'bounds: -2, -2, 0 to 2, 2, 0' glshot info back.yaml
}

@test "a scene's own shader gets a far model's coordinates as they are" {
    put a.vert 'attribute vec3 a_position; varying float x;' \
        'void main() { x = a_position.x / 1024000.0; gl_Position = vec4(a_position.xy - vec2(512000, 5403000), 0, 1); }'
    put a.frag 'precision highp float; varying float x;' 'void main() { gl_FragColor = vec4(x, 0, 0, 1); }'
    put a.yaml 'objects: [{mesh: far.ply, shader: {vertex: a.vert, fragment: a.frag}}]'
    gives 0 'its shape is rounded' glshot render a.yaml -r 16 -o out.png
    pixel_is out.png 8 8 128,0,0,255
}

@test "an OBJ's smoothing groups are sharp between them, and throughout when off" {
    bent=('v -1 1 0.5' 'f 1 2 3')
    obj unsaid "${bent[@]}" 'f 1 3 5'
    obj one 's 1' "${bent[@]}" 'f 1 3 5'
    obj two 's 1' "${bent[@]}" 's 2' 'f 1 3 5'
    obj off 's off' "${bent[@]}" 'f 1 3 5'
    obj flat 'vn 0.25 -0.25 1' 'v -1 1 0.5' 'f 1//1 2//1 3//1' 'f 1//2 3//2 5//2'
    face_on --strict --shading normals {unsaid,one,two,off,flat}.obj
    same out/unsaid.png out/one.png
    differ out/one.png out/flat.png
    all_like out/flat.png out/{two,off}.png
}

@test "an STL has VisCAM's, Materialise's or MeshLab's colours, and plain facets beside them" {
    face_on --strict {plain,uncounted,unpainted,painted,partly,viscam,materialise,meshlab}.stl
    [ "$(halves viscam) $(halves materialise) $(halves meshlab) $(halves partly)" = 'rb rb rb r-' ]
    same out/plain.png out/uncounted.png
    same out/plain.png out/unpainted.png
    [ "$(halves painted)" = rr ]
    convert out/{plain,partly}.png -crop 4x4+8+8 corner.png
    all_like corner-0.png corner-1.png
}

@test "a text STL may be in capitals, on one line, padded, or of several solids" {
    tr '[:lower:]' '[:upper:]' <near.stl >upper.stl
    tr '\n' ' ' <near.stl >line.stl
    tr '\n.' '\r,' <near.stl >commas.stl
    { cat near.stl && head -c 99 /dev/zero; } >padded.stl
    sed '8a endsolid one\nsolid two' near.stl >two.stl
    face_on --strict {near,upper,line,commas,padded,two}.stl
    all_like out/near.png out/{upper,line,commas,padded,two}.png
    gives 0 'meshes: 2' glshot info two.stl
}

@test "an OBJ draws the same however its faces and numbers are written" {
    obj plain 'f 1 2 3 4'
    obj same-negative 'f -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1' 'v 9 9 9'
    obj same-mixed 'f 1//1 2//1 3//1 # a note' 'f 1 3/3 4/4/' 'f 1 2'
    obj same-continued "# C:\\" "f 1 2 \\" '3 4'
    put same-numbers.obj 'f 1 2 3 4' 'v -1,0 -1. 0' $'v\t+1 -.1E1 0' 'v 2 2 0 2' ' v -1.00000000000000000000001 1 0#note'
    tr '\n' '\r' <plain.obj >same-cr.obj
    face_on --strict plain.obj same-*.obj
    [ "$(halves plain)" = -- ]
    all_like out/plain.png out/same-*.png
}

@test "an OBJ has concave polygons, lines, points and colours" {
    obj notched 'v 0 0 0' 'f 3 4 1 2 5'
    obj dart 'v 0.5 0 0' 'f 1 2 3 5'
    put painted.obj "$(cat square)" '#MRGB ffff0000ffff0000ffff0000ffff0000' 'f 1 2 3 4'
    put partly.obj 'v -1 -1 0' 'v 1 1 0' 'v -1 1 0' 'v -1 -1 0 1 0 0' 'v 1 -1 0 1 0 0' 'v 1 1 0 1 0 0' 'f 1 2 3' 'f 4 5 6'
    face_on --strict {notched,dart,painted,partly}.obj
    [ "$(hues notched 33,20 7,20) $(hues dart 23,20 33,30) $(halves painted) $(halves partly)" = '.- .- rr r-' ]
    obj mixed 'f 1 2 3' 'l 1 2 3 4' 'p 1 2'
    gives 0 'triangles: 1*lines: 3*points: 2' glshot info mixed.obj
    obj cloud
    gives 0 'points: 4' glshot info cloud.obj
}

@test "an OBJ finds its materials in several libraries, with quotes and spaces" {
    put one.mtl 'newmtl a  red ' 'Kd 1 0 0'
    put 'sub/t wo.mtl' '  newmtl b' '  map_Kd  "in sub.png" '
    cp blue.png 'sub/in sub.png'
    put again.mtl 'newmtl a red' 'Kd 0 0 1'
    faces=('usemtl "a red"' 'f 1 2 3' 'usemtl  b ' 'f 1/1 3/1 4/1')
    obj line 'mtllib one.mtl sub/t wo.mtl again.mtl' "${faces[@]}"
    obj quoted 'mtllib "sub\t wo.mtl"  "one.mtl" ' "${faces[@]}"
    obj late "${faces[@]}" 'mtllib one.mtl' 'mtllib sub/t wo.mtl'
    obj joined 'mtllib one.mtl' 'usemtl a red' 'f 1 2 3' 'mtllib again.mtl' 'usemtl a red' 'f 1 3 4'
    obj implied 'mtllib one.mtl' 'f 1 2 3 4'
    obj again 'mtllib renamed.mtl' 'usemtl a red' 'f 1 2 3 4'
    face_on --strict {line,quoted,late,joined,implied,again}.obj
    [ "$(for name in line quoted late joined implied again; do halves $name; done)" = rbrbrbrbrrbb ]
}

@test "a map is scaled, offset and clamped, whichever numbers its options have" {
    with_material plain 'map_Kd -blendu on -mm 0 1 -bm 1 -t 0 -texres 8 pair.png # a note'
    with_material scaled 'map_Kd -s 2 pair.png'
    with_material offset 'map_Kd pair.png -o 0.5 0'
    with_material clamped 'map_Kd -s 2 2 1 -clamp on pair.png'
    with_material masked 'Kd 1 0 0' 'map_d -imfchan b pair.png'
    face_on --strict {plain,scaled,offset,clamped,masked}.obj
    [ "$(for name in plain scaled offset clamped masked; do hues $name {6,15,24,33},20; echo; done | xargs)" = 'rrbb rbrb bbrr rbbb ..rr' ]
}

@test "an MTL's numbers and maps become a metallic-roughness material" {
    convert -size 2x2 'xc:gray(51)' rough.png
    convert -size 1x1 xc:white metal.png
    with_material keys 'Kd 0.8' 'Pr 0.2' 'Pm 1'
    with_material maps 'Kd 0.8 0.8 0.8' 'map_Pr rough.png' 'map_Pm metal.png'
    with_material phong 'Kd 0.8' 'Ns 30' 'Tr 0.25'
    with_material dissolved 'Kd 0.8' 'Ns 30' 'd 0.75' 'Tr 0.75'
    with_material solid 'Kd 0.8' 'Pr 0.2' 'Pm 1' 'Tr 0.5' 'd 1' 'Tf 1 1 1' 'Ni 1.5' 'illum 7'
    face_on --strict {keys,maps,phong,dissolved,solid}.obj
    same out/keys.png out/solid.png
    all_like out/keys.png out/maps.png
    same out/phong.png out/dissolved.png
    gives 0 'metallic 1, roughness 0.2, opaque*metallic 0, roughness 0.5, blend' glshot info keys.obj phong.obj
}

@test "an MTL's sheen, clearcoat, anisotropy and transmission are drawn" {
    base=('Kd 0.5 0.1 0.1' 'Pr 0.4' 'Pcr 0.1')
    with_material plain "${base[@]}"
    for key in Ps Pc aniso Tf; do
        with_material $key "${base[@]}" "$key 1"
    done
    face_on --strict {plain,Ps,Pc,aniso,Tf}.obj
    for key in Ps Pc aniso Tf; do
        differ out/plain.png out/$key.png
    done
}

@test "an approximation, or data that names no part, is a warning that leaves the picture whole" {
    with_material odd 'map_Kd -mm 0.5 1 pair.png' 'map_Ka blue.png' 'refl blue.png' 'Tf 0.5 0.2 0.2' 'map_aat on'
    obj labelled 'usemtl brass' 'f 1 2 3'
    obj none 'mtllib odd.mtl' 'usemtl None' 'f 1 2 3' 'usemtl' 'f 1 3 4'
    obj partly 'mtllib odd.mtl' 'usemtl m' 'f 1/1 2/2 3/3' 'l 1 2' 'o unwrapped' 'f 1 3 4'
    echo more | cat same-little.ply - >long.ply
    { head -c 80 /dev/zero && printf '\1\0\0\0' && head -c 26 /dev/zero && printf '\200\77' && head -c 14 /dev/zero &&
        printf '\200\77' && head -c 106 /dev/zero; } >padded.stl
    run -0 glshot info {odd,labelled,none,partly}.obj long.ply padded.stl
    [[ $output == *-mm*map_Ka*refl*Tf*brass*'not the coordinates'*'last 5 bytes'* && $output != *incomplete:* ]]
    glshot test --update {odd,labelled,none}.obj long.ply padded.stl
}

@test "a part, a material or a map that is left out makes the picture incomplete" {
    with_material decal 'decal pair.png'
    with_material unheard 'map_RMA pair.png'
    with_material bump 'bump lost.png'
    with_material specular 'map_Ks lost.png'
    with_material mapped 'map_Kd pair.png'
    obj undefined 'mtllib mapped.mtl' 'usemtl brass' 'f 1 2 3'
    obj unmapped 'mtllib mapped.mtl' 'f 1 2 3'
    obj curve 'f 1 2 3' 'curv 0 1 1 2 3 4'
    echo 'room for a vertex' | cat same-little.ply - >long.ply
    for file in {decal,unheard,bump,specular,undefined,unmapped,curve}.obj long.ply; do
        run glshot info "$file"
        [[ $output == *"$file: incomplete:"* ]]
    done
}

@test "a damaged mesh is refused with its place" {
    obj index 'f 1 2 5'
    obj normal 'f 1//2 2//1 3//1'
    obj word 'v 1 2 x'
    printf 'f 1/1 2/2 3' | cat square - >cut.obj
    sed 's/vertex 4/vertex 4000000000/' plain.ply >vast.ply
    sed 's/^1 1 0/1 one 0/' plain.ply >word.ply
    head -c -3 same-little.ply >cut.ply
    head -c -1 plain.stl >cut.stl
    head -12 near.stl >cut-text.stl
    sed 5d near.stl >two.stl
    head -c -1 uncounted.stl >cut-uncounted.stl
    gives 2 'cut short in facet 2' glshot info cut-uncounted.stl
    head -8 near.stl >between.stl
    gives 2 'between.stl:8: *cut short before*endsolid' glshot info between.stl
    head -c -14 same-run.ply >cut-run.ply
    gives 2 'cut short, in face 4999 of 5000*no vertex 4 among 4, in face 4500 of 5000' glshot info {cut,bad}-run.ply
    gives 2 'index.obj:10: *no vertex 5*normal.obj:10: *no normal 2*word.obj:10: *x*cut.obj:10: *cut short' glshot info {index,normal,word,cut}.obj
    gives 2 'bad-index.ply:14: *no vertex 4*no room*word.ply:12: *one*cut short, in face 1 of 1' glshot info {bad-index,vast,word,cut}.ply
    gives 2 'cut short in facet 2 of 2*cut-text.stl:12: *cut short*two.stl:7: *2 of its 3' glshot info {cut,cut-text,two}.stl
}
