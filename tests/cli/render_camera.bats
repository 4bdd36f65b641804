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
            ((top + height >= 89 && top + height <= 90 && across <= 1))
            [ $name = flat ] || ((down <= 2))
        done
    done
    glshot render -q in/flat.yaml "${flags[@]}" --ortho -o alone/
    same alone/flat.*png out/flat.*png
}

@test "a shadow does not move the objects off centre, and ends before the picture does" {
    put a.yaml 'objects: [{mesh: {cube: {size: [6, 0.3, 3]}}}, {mesh: sphere, translate: [2, 1, -1]}]'
    local flags across down
    for flags in '--preset product --align center' '--shadow --fit view -e 40 -a 20' '--shadow --fit view -e 60 --ortho --padding 0.02'; do
        # shellcheck disable=SC2086 # several flags
        draw a.yaml -r 100 $flags --background transparent --shadow-strength 4 --channels color,mask
        convert out.mask.png -alpha copy mask.png
        read -r across down < <(off_centre mask.png 100)
        ((across <= 2 && down <= 2))
        [ "$(bounds out.png)" != "$(bounds mask.png)" ]
        [ "$(convert out.png -alpha extract -fill black -draw 'rectangle 1,1 98,98' -format '%[fx:maxima]' info:)" = 0 ]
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
