# Where a fitted camera puts the objects, and what any camera can tell apart.
load helpers

# How far the middle of what shows is from that of a picture so many pixels square, in half pixels: "ACROSS DOWN".
off_centre() {
    local left top width height
    read -r left top width height < <(bounds "$1")
    echo $((2 * left + width - $2)) $((2 * top + height - $2)) | tr -d -
}

@test "the product preset centres each product on one line, in a batch as alone" {
    put in/tall.yaml 'objects: [{mesh: {cube: {size: [1, 6, 2]}}}]'
    put in/flat.yaml 'objects: [{mesh: {cube: {size: [6, 0.3, 3]}}}]'
    put in/ball.yaml 'objects: [{mesh: sphere, translate: [5, 9, 0]}]'
    local flags=(-r 100 --preset product --supersample 1 --channels mask) name top height across down
    for lens in --fov=22 --ortho; do
        glshot render -q in/*.yaml "${flags[@]}" "$lens" -o out/
        for name in tall flat ball; do
            convert "out/$name".*png -alpha copy mask.png
            read -r _ top _ height < <(bounds mask.png)
            read -r across down < <(off_centre mask.png 100)
            ((top + height >= 92 && top + height <= 93 && across <= 1))
            [ $name = flat ] || ((down <= 2))
        done
    done
    glshot render -q in/flat.yaml "${flags[@]}" --ortho -o alone/
    same alone/flat.*png out/flat.*png
}

@test "a shadow does not move the objects off centre, and ends before the picture does" {
    put a.yaml 'objects: [{mesh: {cube: {size: [6, 0.3, 3]}}}, {mesh: sphere, translate: [2, 1, -1]}]'
    local flags across down left top width height
    for flags in '--preset product --align center' '--shadow --fit view -e 40 -a 20' '--shadow --fit view -e 60 --ortho --padding 0.02'; do
        # shellcheck disable=SC2086 # several flags
        draw a.yaml -r 100 $flags --background transparent --shadow-strength 4 --channels color,mask
        convert out.mask.png -alpha copy mask.png
        read -r across down < <(off_centre mask.png 100)
        ((across <= 2 && down <= 2))
        [ "$(bounds out.png)" != "$(bounds mask.png)" ]
        read -r left top width height < <(bounds out.png)
        ((left > 0 && top > 0 && left + width < 100 && top + height < 100))
    done
}

# FILE "X Y Z"...: an OBJ or a text STL of a lopsided tetrahedron, whose corners are these.
tetrahedron() {
    local corners=("${@:2}") face
    [[ $1 == *.obj ]] && put "$1" "${corners[@]/#/v }" 's off' 'f 1 3 2' 'f 1 2 4' 'f 2 3 4' 'f 3 1 4' && return
    put "$1" solid
    for face in 021 013 123 203; do
        printf 'facet normal 0 0 0\nouter loop\nvertex %s\nvertex %s\nvertex %s\nendloop\nendfacet\n' \
            "${corners[${face:0:1}]}" "${corners[${face:1:1}]}" "${corners[${face:2:1}]}" >>"$1"
    done
    echo endsolid >>"$1"
}

@test "a model stands upright in a scene of any up, in the same light, in stills and in views" {
    tetrahedron z.stl '0 0 0' '2 0 0' '0 1 0' '0.5 0.25 3'
    tetrahedron y.obj '0 0 0' '2 0 0' '0 0 -1' '0.5 3 -0.25'
    local model name look='material: {color: "#c84", metallic: 0, roughness: 0.5}'
    for model in z.stl y.obj; do
        put "in/y-${model#*.}.yaml" "objects: [{mesh: ../$model, $look}]"
        put "in/z-${model#*.}.yaml" 'camera: {up: [0, 0, 1]}' "objects: [{mesh: ../$model, $look}]"
        put "in/x-${model#*.}.yaml" 'camera: {up: [1, 0, 0]}' "objects: [{mesh: ../$model, $look}]"
    done
    put glshot.yaml '{}'
    glshot render -q in/*.yaml -r 48 -a 30 -e 20 --shadow --background white -o out/
    glshot views -q in/*.yaml -r 32 -n 2 --shadow --background white -o views/
    for name in z-stl x-stl y-obj z-obj x-obj; do
        glshot compare -q --leniency 1 out/y-stl.png "out/$name.png"
        glshot compare -q --leniency 1 views/y-stl/0000.png "views/$name/0000.png"
    done
}

@test "with Z up an STL keeps its coordinates, in every shot" {
    tetrahedron z.stl '0 0 0' '2 0 0' '0 1 0' '0.5 0.25 3'
    local place='rotate: {axis: [1, 0, 0], degrees: 40}, translate: [0, 1, 0]' shot
    local shots='shots: {side: {camera: {position: [3, -9, 4]}}, top: {camera: {position: [0, 0, 12], up: [0, 1, 0]}}}'
    put file.yaml 'camera: {up: [0, 0, 1]}' "objects: [{mesh: z.stl, $place}]" "$shots"
    put inline.yaml "objects: [{mesh: {positions: [0,0,0, 2,0,0, 0,1,0, 0.5,0.25,3], indices: [0,2,1, 0,1,3, 1,2,3, 2,0,3]}, $place}]" \
        "${shots/4]/4], up: [0, 0, 1]}"
    glshot render -q file.yaml inline.yaml --all-shots -r 48 --channels mask -o out/
    for shot in side top; do
        same out/file-$shot.*png out/inline-$shot.*png
    done
}

@test "far from the origin, a shot is the same whichever was drawn before it" {
    tetrahedron far.obj '4000000 0 0' '4000002.1 0 0' '4000000 0 -1' '4000000.53 3 -0.25'
    put a.yaml 'objects: [{mesh: far.obj}]' 'shots:' '  a: {camera: {position: [3990000, 0, 0], target: [4000000, 0, 0], fov: 0.1}}' \
        '  b: {camera: {position: [4000003, 2, 7], target: [4000000, 1, 0]}}'
    glshot render -q a.yaml --all-shots -j 1 -r 48 --channels depth:npy -o out/
    glshot render -q a.yaml --shot b -r 48 --channels depth:npy -o alone/
    cmp alone/a.*npy out/a-b.*npy
}

camera_models() {
    /usr/bin/python3 "$ROOT/tests/cli/render_camera.py"
}

@test "what cannot be seen moves neither the camera, the turn's centre, the shadow nor the occlusion" {
    camera_models
    glshot render -q cone.glb unseen/*.glb -j 1 -r 40 -a 50 --shadow --background white -o out/
    local file
    for file in out/*.png; do
        [ "$file" = out/faint.png ] || same out/cone.png "$file"
    done
    glshot compare -q out/cone.png out/faint.png # it is drawn, one level deep
    glshot render -q cone.glb unseen/{factor,speck}.glb -j 1 -r 40 --occlusion -o shaded/
    same shaded/cone.png shaded/factor.png
    same shaded/cone.png shaded/speck.png
}

@test "a small patch of a clear map is framed, and so is glass; a model that is all clear is still refused" {
    camera_models
    glshot render -q patch/*.glb glass.glb -j 1 -r 40 -e 0 --fit view --samples 1 --background transparent -o out/
    local file
    for file in out/*.png; do
        [ "$(bounds "$file")" = '2 2 36 36' ]
    done
    put a.yaml 'objects: [{mesh: cube, material: {color: [1, 1, 1, 0]}}]'
    gives 1 'incomplete' glshot render a.yaml -r 8 --shadow
}

# FILE GEOMETRY: no pixel there is more red than green.
is_green() {
    convert "$1" -crop "$2" -depth 8 rgb:- | od -An -v -tu1 -w3 | awk '$1 >= $2 { red++ } END { exit red || !NR }'
}

@test "under a tiny near plane or a distant far one, a label stays whole, and the planes clip as they are given" {
    camera_models
    local flags file
    for flags in --samples=4 --forward --supersample=2; do
        glshot render -q rooms/*.glb short.glb -j 1 -r 48 -t 1 --model-camera 0 "$flags" --channels color,albedo,depth:npy -o out/
        for file in out/{endless,floor,speck,clipped,glass,moving,flat}.png out/speck.albedo.png; do
            is_green "$file" 16x10+16+16
        done
        pixel_is out/speck.png 3 3 0,0,241,255 16
        same out/clipped.png out/floor.png
        is_green out/short.png 6x10+17+16
        pixel_is out/short.png 26 20 51,51,51,255
    done
    /usr/bin/python3 -c 'import numpy; assert abs(numpy.load("out/speck.depth.npy")[20, 23:25].mean() - 49.9949) < 1e-3'
}

@test "a scene's camera keeps a label whole under a plain shader, and a shader that reads depth gets the given planes" {
    frag green.frag 'vec4(0.0, 1.0, 0.0, 1.0)'
    frag depth.frag 'vec4(vec3(gl_FragCoord.z), 1.0)'
    local turn='rotate: {degrees: 10}'
    put a.yaml 'camera: {position: [0, 0, 50], near: 0.0001, far: 1000}' \
        "objects: [{mesh: plane, scale: 20, shader: green.frag, $turn, translate: [0, 0, 0.005]}," \
        "  {mesh: plane, scale: 30, $turn, material: {color: '#f00', unlit: true}}]"
    draw a.yaml -r 32 --channels color,depth:npy
    is_green out.png 12x12+10+10
    /usr/bin/python3 -c 'import numpy; assert abs(numpy.load("out.depth.npy")[16, 15:17].mean() - 49.995) < 1e-3'
    put b.yaml 'camera: {position: [0, 0, 2], near: 1, far: 1000}' 'objects: [{mesh: plane, shader: depth.frag}]'
    draw b.yaml -r 8
    pixel_is out.png 4 4 128,128,128,255
}
