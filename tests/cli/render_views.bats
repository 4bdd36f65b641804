load helpers

dataset() {
    /usr/bin/python3 "$ROOT/tests/cli/render_views.py" "$@"
}

@test "depth, unprojected with the written cameras, lands on the model, whether Y or Z is up" {
    dataset box y.obj
    dataset box z.stl
    views=(glshot views y.obj z.stl -q --strict -j 1 -r 64x48 -n 5)
    "${views[@]}" --channels depth:npy,normal:npy -o plain/
    "${views[@]}" --channels depth:npy --normalize -o unit/
    "${views[@]}" --channels depth:npy --ortho --normalize -o flat/
    for name in y z; do
        dataset surface plain/$name
        dataset surface unit/$name normalized
        dataset surface flat/$name normalized
    done
    for kind in exr png; do
        glshot views z.stl -q -r 64x48 -n 1 --channels depth:$kind -o $kind/
        dataset surface $kind/z
    done
    glshot render y.obj z.stl -r 64x48 -a 50 -e 25 --zoom 1.2 --channels depth:png --json | dataset still
}

@test "an NPY file has nothing but the three keys, spaces and its values" {
    glshot render globe -r 3x2 --channels depth:npy
    /usr/bin/python3 - <<'END'
import re
data = open("globe.depth.npy", "rb").read()
start = 10 + int.from_bytes(data[8:10], "little")
assert re.fullmatch(rb"{'descr': '<f4', 'fortran_order': False, 'shape': \(2, 3\), } *\n", data[10:start])
assert start % 64 == 0 and len(data) == start + 24
END
}

@test "each layout stands its cameras where it says, upright and at one distance, and a seed shifts them" {
    dataset box z.stl
    heights() {
        rm -rf z
        glshot views z.stl -q -r 8 -j 1 "$@" && dataset heights z z
    }
    [ "$(heights -n 4)" = '49 14 -14 -49' ]
    [ "$(heights -n 2 --layout hemisphere)" = '49 14' ]
    [ "$(heights -n 2 --layout ring)" = '20 20' ]
    [ "$(heights -n 2 -e -10 -e 60)" = '-10 -10 60 60' ]
    [ "$(heights --layout axes)" = '0 0 0 0 90 -90' ]
    seeded=$(heights -n 4 --seed 1)
    [ "$seeded" = "$(heights -n 4 --seed 1)" ]
    [ "$seeded" != "$(heights -n 4 --seed 2)" ]
    gives 2 'needs --layout ring' glshot views z.stl --layout sphere -e 10
    gives 2 'COLMAP has no orthographic' glshot views z.stl --ortho --camera-format colmap
}

@test "by default there are 24 clear views of 512 pixels, which hold the whole model" {
    dataset box y.obj
    glshot views y.obj --range 0:0 -o out/
    json_holds '[.w, .h, .cx, (.frames | length), .frames[23].file_path] == [512, 512, 256, 24, "0023.png"]' <out/y/transforms.json
    pixel_is out/y/0000.png 0 0 0,0,0,0
    glshot views y.obj -r 40x64
    convert y/*.png -background none -flatten all.png
    read -r left top width height < <(bounds all.png)
    ((left > 0 && top > 0 && left + width < 40 && top + height < 64 && width > 32))
}

@test "--cameras draws the same views again, and heeds each frame's own lens" {
    dataset box z.stl
    glshot views z.stl -r 48 -n 3 --normalize -o first/
    glshot views z.stl --cameras first/z/transforms.json -o again/
    diff -r first again
    gives 2 'one of the inputs' glshot views z.stl --cameras first/z/transforms.json -o first/
    jq '.cx = 15 | .frames[1] += {cy: 40.5, fl_y: 50, w: 50, h: 70, file_path: "../../x"}' first/z/transforms.json >moved.json
    glshot views z.stl --cameras moved.json --channels depth:npy -o moved/
    json_holds '.frames[1] | [.cx, .cy, .fl_y, .h] == [15, 40.5, 50, 70]' <moved/z/transforms.json
    dataset surface moved/z normalized
    jq '{camera_angle_x, frames}' first/z/transforms.json >nerf.json
    glshot views z.stl --cameras nerf.json --normalize -r 48 -o nerf/
    same first/z/0002.png nerf/z/0002.png
}

@test "a malformed camera file gets its line and key" {
    matrix='"transform_matrix": [[1,0,0,0], [0,1,0,0], [0,0,1,5], [0,0,0,1]]'
    refused() {
        put c.json '{"camera_angle_x": 0.7, "frames": [' "{$matrix}," "$2" ']}'
        gives 2 "c.json:3:*$1" glshot views globe --cameras c.json
    }
    refused 'no ?transform_matrix' '{"file_path": "a"}'
    refused 'fl_x* must be a number' "{$matrix, \"fl_x\": \"wide\"}"
    refused 'each row of ?transform_matrix' "{${matrix/1,5/1}}"
    refused 'transform_matrix* mirrors' "{${matrix/\[1,/[-1,}}"
    refused 'only one of ?w' "{$matrix, \"w\": 8}"
    refused 'camera_model' "{$matrix, \"camera_model\": \"OPENCV_FISHEYE\"}"
    put c.json "{\"camera_angle_x\": 0.7, \"k1\": 0.1, \"frames\": [{$matrix}]}"
    gives 0 'c.json:1:*distortion' glshot views globe --cameras c.json -r 8
}
