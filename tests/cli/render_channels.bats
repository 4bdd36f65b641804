# The one pass that finds depth, normal, albedo, mask and id, and the settings of the normal channel.
load helpers

ALL=depth:npy,normal:npy,albedo:npy,mask:npy,id:npy

holds() {
    /usr/bin/python3 "$ROOT/tests/cli/render_channels.py" "$@"
}

@test "normals are in the world's frame or the camera's, with their maps or without" {
    # It faces +X, so its tangent is -Z. In tangent space, the map's normal is (153, -51, 255) / 255.
    convert -size 4x4 'xc:rgb(204,102,255)' PNG24:tilt.png
    wall='{mesh: plane, rotate: {axis: [0, 1, 0], degrees: 90}, material: {normal_map: tilt.png}'
    frag own.frag 'vec4(1)'
    put plain.yaml "objects: [$wall}]"
    put own.yaml "objects: [$wall, shader: own.frag}]"
    put keys.yaml 'normal_frame: camera' 'normal_maps: false' "objects: [$wall}]"
    put flat.stl 'solid' 'facet normal 1 0 0' 'outer loop' 'vertex 0 0 0' 'vertex 0 1 0' 'vertex 0 0 1' 'endloop' 'endfacet' 'endsolid'
    for way in --forward --strict; do
        views=(glshot views -q -j 1 -r 32 -n 2 -e 25 -a 55 --channels "normal:npy,mask:npy" "$way" --resume -o out/)
        "${views[@]}" plain.yaml keys.yaml
        holds normals out/plain world 255 -51 -153
        holds normals out/keys camera 1 0 0
        "${views[@]}" plain.yaml own.yaml flat.stl --normal-frame camera
        holds normals out/plain camera 255 -51 -153
        holds normals out/own camera 255 -51 -153
        holds normals out/flat camera 1 0 0
        "${views[@]}" plain.yaml own.yaml --normal-frame camera --normal-maps false
        holds normals out/plain camera 1 0 0
        holds normals out/own camera 1 0 0
    done
    glshot render -q plain.yaml -r 32 -a -60 -o usual.png
    draw plain.yaml -r 32 -a -60 --normal-frame camera --normal-maps false
    same usual.png out.png
}

@test "a channel is the same alone, with the others, on either back end, and beside a shader" {
    convert -seed 1 -size 8x8 xc: -channel RGBA -alpha set -fx 'rand()' -resize 32x32 -depth 8 blots.png
    convert blots.png PNG64:wide.png
    frag own.frag 'vec4(1)'
    convert blots.png -alpha off -colorspace gray PNG24:grey.png
    put net.mtl 'newmtl net' 'Kd 0.1 0.5 1' 'map_Kd blots.png' 'map_d grey.png'
    put net.obj 'mtllib net.mtl' 'usemtl net' 'v 0 -1 0.6' 'v 1 -1 0.6' 'v 1 1 0.6' 'vt 0 0' 'vt 1 0' 'vt 1 1' 'f 1/1 2/2 3/3'
    triangle='{positions: [[-1, -1, 0], [1, -1, 0], [0, 1, 0.5]], colors: [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 0]]}'
    for map in blots wide; do
        put $map.yaml 'resolution: 61x47' 'camera: {position: [0.5, 0.5, 3]}' 'objects:' \
            "- {mesh: sphere, translate: [-0.6, 0, 0], material: {color_map: $map.png, alpha: mask, normal_map: blots.png}}" \
            '- {mesh: torus, scale: [-1, 1, 1], material: {color: "#f80", normal_map: blots.png, normal_scale: 0.4}}' \
            '- {mesh: net.obj}' \
            '- {mesh: cube, translate: [0.6, 0.4, -1], material: {transmission: 1}}' "- {mesh: $triangle}"
    done
    render=(glshot render -q -j 1 blots.yaml wide.yaml)
    "${render[@]}" --channels $ALL -o together/
    "${render[@]}" --channels $ALL --forward -o forward/
    holds close together forward 0.02 0.005
    "${render[@]}" --channels $ALL --supersample 2 -o windows/
    holds close together windows 1e-4 0.001
    for channel in ${ALL//,/ }; do
        "${render[@]}" --channels "$channel" -o alone/
    done
    holds close together alone 1e-5 0 # the driver draws the wide map, with another shader for each channel
    for file in together/blots*; do cmp "$file" "alone/${file#*/}"; done
    echo '- {mesh: cube, translate: [0, 0, 9], shader: own.frag}' | tee -a blots.yaml >>wide.yaml
    "${render[@]}" --channels $ALL -o beside/
    holds close forward beside 1e-5 0.001
}

@test "the visibility buffer needs no shader for channels" {
    convert -size 4x4 xc:orange PNG24:map.png
    put a.yaml 'environment: none' 'objects: [{mesh: torus, material: {color_map: map.png, normal_map: map.png}}]'
    for way in forward strict; do
        mkdir $way
        MESA_SHADER_CACHE_DISABLE=true MESA_SHADER_DUMP_PATH=$way glshot render -q a.yaml -r 16 --channels $ALL --$way -o out/
    done
    [ -n "$(ls forward)" ]
    [ -z "$(ls strict)" ]
}

@test "compare takes no change of an id, a depth or a mask for rounding or drift" {
    camera='camera: {position: [0, 0, 9], target: [0, 0, 0], ortho: 5}'
    left='{mesh: plane, translate: [-1, 0, 0]}' right='{mesh: plane, translate: [1, 0, 0]}'
    put a/s.yaml "$camera" "objects: [$left, $right]"
    put b/s.yaml "${camera/9/9.004}" "objects: [$right, $left]"
    for each in a b; do
        draw $each/s.yaml -r 32 --channels color,depth:exr,id:png -o $each/s.png
        draw $each/s.yaml -r 32 --channels depth:npy,id:npy,mask:npy -o $each/s.png
    done
    glshot compare a/s.png b/s.png
    # One pixel of the mask's edge flips.
    /usr/bin/python3 -c 'import numpy; a = numpy.load("a/s.mask.npy"); a[16, a[16].argmax()] = 0; numpy.save("b/s.mask.npy", a)'
    for file in s.id.{png,npy} s.depth.{exr,npy} s.mask.npy; do
        glshot compare "a/$file" "a/$file"
        glshot compare "a/$file" "b/$file" --leniency 1
        gives 1 'differ' glshot compare "a/$file" "b/$file"
    done
    /usr/bin/python3 -c 'import numpy; numpy.save("rounded.npy", numpy.load("a/s.depth.npy") * 1.00001)'
    glshot compare a/s.depth.npy rounded.npy
    draw a/s.yaml -r 32 --channels id:exr,mask:exr -o a/s.png
    for file in s.id.{png,npy} s.mask.npy s.depth.npy; do
        glshot compare "a/$file" "a/${file%.*}.exr"
        gives 1 'differ' glshot compare "a/${file%.*}.exr" "b/$file"
    done
}
