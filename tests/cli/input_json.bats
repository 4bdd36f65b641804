load helpers

POSE='"transform_matrix": [[1,0,0,0], [0,1,0,0], [0,0,1,5], [0,0,0,1]]'

# KEYS: a camera file with these at its top.
views_with() {
    put c.json "{$1, \"fl_x\": 10, \"w\": 8, \"h\": 8, \"frames\": [{$POSE}]}"
    rm -rf out && glshot views globe --cameras c.json -o out/
}

@test "a scene names the same file however JSON spells it" {
    /usr/bin/python3 - <<'PYTHON'
import json, random
chance = random.Random(1)
for i in range(12):
    name = "".join(chance.choices("a \t\x7f\x85\xa0\xe9\u2028\ufeff\ufffe\uffff\U0001f600\U0010ffff\"#:", k=12)) + ".obj"
    open(name.encode(), "w").write("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    text = json.dumps({"objects": [{"mesh": "./" + name}]}, ensure_ascii=i % 2, indent=[None, "\t", 0][i % 3], separators=("\t,", "\n\t:\t"))
    open(f"{i}.json", "w", encoding=["utf-8", "utf-8-sig"][i // 6], newline=["\n", "\r\n", "\r", "\n"][i % 4]).write("\t" + text.replace("/", "\\/") + "\n\t")
PYTHON
    glshot render -q --strict -r 8 ./*.json -o out/
    [ "$(find out -name '*.png' | wc -l)" = 12 ]
}

@test "a camera file may hold any key and string, and what Python writes" {
    views_with "\"$(printf %02000d 0)\": [\"\\ud83d\\ude00\", \"\\udcff\\u0000\\ud83d\", NaN, -Infinity, -1E+2, null, {}, []], \"\": true"
}

@test "JSON with YAML's liberties is still read" {
    put scene.json '{ # a comment' "objects: [{\"mesh\": 'cube'},], }"
    draw -r 8 scene.json
}

@test "an error in JSON has its line and column, also after what YAML would refuse" {
    put key.json '{"objects": [{"mesh": "cube"}],' $'\t"animation": "é\\ud83d\\ude00", "nonsense": 1}'
    gives 2 'key.json:2:32:*nonsense' glshot render key.json
    put comma.json '{"a": "\ud83d\ude00",' ' "b": [1 "c"]}'
    gives 2 'comma.json:2:10:*not valid JSON: ?,? or' glshot render comma.json
    printf '{"a": "\\ud83d\\ude00", "b": "\\u12' >cut.json
    gives 2 'cut.json:1:29:*not valid JSON' glshot render cut.json
    put twice.json '{"a": "\ud83d\ude00",' '"a": 1}'
    gives 2 'twice.json:2:1:*duplicate key' glshot render twice.json
    printf '[%.0s' {1..100} >deep.json
    gives 2 'deep.json:1:65:*limit of 64' glshot render deep.json
}

@test "a lens that is no pinhole is refused, however it is named" {
    for keys in '"camera_model": "'{OPENCV_FISHEYE,EQUIRECTANGULAR,FOV}'"' '"camera_type": "fisheye"' \
        '"'{is_fisheye,latlong,equirectangular}'": true' '"ftheta_p1": 0.001' '"fisheye_crop_radius": 700'; do
        gives 2 'c.json:1:*not a pinhole*undistort' views_with "$keys"
    done
    put c.json "{\"fl_x\": 10, \"frames\": [{$POSE}, {$POSE, \"is_fisheye\": true}]}"
    gives 2 'not a pinhole' glshot views globe --cameras c.json -o out/
}

@test "a pinhole is drawn, and its distortion is named" {
    views_with '"is_fisheye": false, "camera_type": "perspective", "distortion_params": [0, 0]'
    gives 0 'warning: lens distortion*k5' views_with '"camera_model": "FULL_OPENCV", "k5": 0.1'
    gives 0 'warning: lens distortion' views_with '"distortion_params": [0, 0.1]'
}
