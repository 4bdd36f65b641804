# The order of translucent surfaces, and faces that are written back to back. tests/unit/translucency.c has exact answers.
load helpers

VIEW=(-r 48 -a 25 -e 20)

# FILE ALPHA FACE...: red and green are the two sides of one pane, and blue crosses it
panes() {
    put "${1%.obj}.mtl" 'newmtl red' 'Kd 1 0 0' "d $2" 'newmtl green' 'Kd 0 1 0' "d $2" 'newmtl blue' 'Kd 0 0 1' 'd 0.6'
    put "$1" "mtllib $(basename "$1" .obj).mtl" 'v -1 -1 0' 'v 1 -1 0' 'v 1 1 0' 'v -1 1 0' 'v -1 -0.5 -0.6' 'v 1 -0.5 0.6' 'v 1 0.5 0.6' \
        'v -1 0.5 -0.6' "${@:3}"
}
RED=$'usemtl red\nf 1 2 3 4' GREEN=$'usemtl green\nf 4 3 2 1' BLUE=$'usemtl blue\nf 5 6 7 8'

@test "panes that cross are drawn alike in either order, in windows, in floats, behind glass and among lines" {
    panes a.obj 0.6 "$RED" "$BLUE"
    panes b.obj 0.6 "$BLUE" "$RED"
    for name in a b; do
        mkdir $name
        glass='{mesh: plane, scale: 4, material: {transmission: 1, roughness: 0, color: "#fc8"}, translate: [0, 0,'
        put $name/plain.yaml "objects: [{mesh: ../$name.obj}]"
        put $name/windows.yaml 'supersample: 2' 'background: transparent' "objects: [{mesh: ../$name.obj}]"
        put $name/glass.yaml "objects: [{mesh: ../$name.obj}, $glass 1]}, $glass 0.8]}, $glass -0.8]}]"
        put $name/lines.yaml "objects: [{mesh: ../$name.obj}, {mesh: {sphere: {slices: 150, radius: 0.4}}},
            {mesh: {mode: lines, positions: [[0.8, 0.2, -1], [0.5, -0.2, 1]]}, material: {color: '#ffffff80'}}]"
    done
    touch glshot.yaml
    for format in png exr; do
        glshot render -q --strict "${VIEW[@]}" a/*.yaml -o "default/{name}.$format"
        glshot render -q --strict "${VIEW[@]}" b/*.yaml --forward -o "forward/{name}.$format"
    done
    glshot compare default forward --max-delta 2 --max-pixels 0.5%
}

@test "beside a shader of your own, many layers are ordered as the driver would, and end where it hides them" {
    frag solid.frag 'vec4(1, 0.5, 0, 1)'
    put a.yaml 'objects:' '- {mesh: cube, scale: 0.6, translate: [0.3, 0, 0], shader: solid.frag}' \
        "- {mesh: {sphere: {slices: 12}}, material: {color: '#0080ff80'}}" "- {mesh: {torus: {segments: 12, sides: 6}}, material: {color: '#ff000060'}}" \
        'shots: {plain: {}, one: {samples: 1, background: transparent}, windows: {supersample: 2}}'
    glshot render -q --strict "${VIEW[@]}" a.yaml --all-shots -o 'default/{shot}.png'
    glshot render -q --strict "${VIEW[@]}" a.yaml --all-shots --forward -o 'forward/{shot}.png'
    gives 0 'visibility' grep -ao visibility default/plain.png
    glshot compare default forward --max-delta 3 --max-pixels 0.3%
}

@test "an object with a blend of its own goes between the translucent ones, and behind a cut-out, wherever it is listed" {
    convert -size 4x4 xc:lime -alpha set -channel A -fx 'i + j > 0' leaf.png
    for case in 'color: [0, 1, 0, 0.9]=25,230,0' 'color_map: leaf.png, alpha: mask=0,255,0'; do
        put a.yaml 'background: black' 'camera: {position: [0, 0, 4]}' 'objects:' \
            '- {mesh: plane, material: {unlit: true, color: [1, 0, 0, 1], alpha: blend}, blend: add}' \
            "- {mesh: plane, translate: [0, 0, 1], material: {unlit: true, ${case%=*}}}" \
            '- {mesh: cube, translate: [0, 0, -2], material: {unlit: true, color: [0, 0, 0, 0.5]}}'
        draw a.yaml -r 16
        pixel_is out.png 8 8 "${case#*=},255" 1
    done
}

@test "lines that are too many to order at a pixel are each still blended once" {
    positions=
    for i in $(seq 40); do
        positions+="[-1, 0.06, ${i}e-2], [1, 0.06, -${i}e-2],"
    done
    put a.yaml 'resolution: 8' 'samples: 1' 'background: black' 'camera: {position: [0, 0, 5], ortho: 1}' \
        "objects: [{mesh: {mode: lines, positions: [$positions]}, material: {color: [1, 1, 1, 0.05]}}]"
    glshot render -q --strict a.yaml -o a.npy
    /usr/bin/python3 -c 'import numpy; row = numpy.load("a.npy")[3, :, 0]; assert abs(row - (1 - 0.95 ** 40)).max() < 0.002, row'
}

@test "a blended mesh that is wholly opaque looks as its opaque twin does" {
    for alpha in opaque blend; do
        mkdir $alpha
        put $alpha/a.yaml 'objects:' "- {mesh: torus, material: {alpha: $alpha, color: '#f80'}}" \
            "- {mesh: torus, rotate: {axis: [0, 1, 0], degrees: 70}, material: {alpha: $alpha}}"
    done
    for way in --quiet --forward; do
        draw opaque/a.yaml "${VIEW[@]}" $way
        glshot render -q --strict blend/a.yaml "${VIEW[@]}" $way -o blend.png
        glshot compare out.png blend.png --max-delta 1 --max-pixels 1
    done
}

@test "translucent points are ordered with a pane, and a decal shows on what is opaque" {
    put a.yaml 'resolution: 16' 'camera: {position: [0, 0, 5], ortho: 1}' 'point_size: 6' 'background: black' 'objects:' \
        "- {mesh: {mode: points, positions: [[0, 0, 1], [0, 0, -1]]}, material: {unlit: true, color: '#ff000080'}}" \
        "- {mesh: plane, material: {unlit: true, color: '#00ff0080'}}"
    draw a.yaml
    pixel_is out.png 8 8 160,64,0,255 2
    put b.yaml 'resolution: 32' 'camera: {position: [1, 0.7, 2], fov: 4}' 'objects:' \
        "- {mesh: plane, scale: 0.7, rotate: {axis: [0, 0, 1], degrees: 20}, material: {unlit: true, color: '#ff000080'}}" \
        "- {mesh: plane, scale: 3, material: {unlit: true, color: '#00f'}}"
    for way in --quiet --forward; do
        draw b.yaml $way
        [ "$(identify -format %k out.png)" = 1 ]
        pixel_is out.png 8 8 128,0,127,255 1
    done
}

@test "a map with alpha keeps its place in the list before an overlay" {
    convert -size 4x4 xc:'#ff000080' half.png
    frag over.frag 'vec4(0, 1, 0, 0.5)'
    put a.yaml 'resolution: 16' 'background: black' 'objects:' \
        '- {mesh: plane, material: {unlit: true, color_map: half.png}}' '- {mesh: fullscreen, shader: over.frag}'
    draw a.yaml
    pixel_is out.png 8 8 64,128,0,255 1
}

@test "OBJ's maps blend where they are mostly translucent" {
    convert -size 4x4 xc:'#ff000040' faint.png
    convert -size 4x4 xc:'#404040' grey.png
    for map in 'map_Kd faint.png' 'map_d grey.png'; do
        put a.mtl 'newmtl a' "$map"
        put a.obj 'mtllib a.mtl' 'usemtl a' 'v -1 -1 0' 'v 1 -1 0' 'v 0 1 0' 'vt 0 0' 'f 1/1 2/1 3/1'
        draw a.obj -r 16 -a 0 -e 0 --background transparent
        [ "$(convert out.png -format '%[fx:round(255 * p{8,8}.a)]' info:)" = 64 ]
    done
}

@test "without sample masks, layers are ordered with one sample, and a warning says so" {
    panes a.obj 0.6 "$RED" "$BLUE"
    draw a.obj "${VIEW[@]}" --samples 1
    MESA_GLES_VERSION_OVERRIDE=3.0 gives 0 '4 samples are wanted' glshot render a.obj "${VIEW[@]}" --forward -o old.png
    glshot compare out.png old.png --max-delta 2 --max-pixels 3
}

@test "a face that is written back to back is drawn as its near side alone, in every channel, with one shadow" {
    mkdir both front back
    for alpha in 1 0.5; do
        panes both/$alpha.obj $alpha "$RED" "$GREEN"
        panes front/$alpha.obj $alpha "$RED"
        panes back/$alpha.obj $alpha "$GREEN"
    done
    for side in front:25 back:205; do
        for way in --quiet --forward; do
            rm -rf got wanted
            flags=(-q --strict -r 48 -e 20 -a "${side#*:}" --shadow --channels "color,albedo,normal:png" "$way")
            glshot render "${flags[@]}" both/*.obj -o got/
            glshot render "${flags[@]}" "${side%:*}"/*.obj -o wanted/
            glshot compare wanted got --max-delta 1
        done
    done
}

@test "a side that its node turns or mirrors is matched, and one that a clip moves away is still seen from behind" {
    /usr/bin/python3 - <<'PY'
import base64, json, struct
data = struct.pack("20f", -1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 0.5, 0, 0, 0, 9, 0, 0)
model = {
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
    "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
    "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    "accessors": [{"bufferView": 0, "byteOffset": at, "componentType": 5126, "count": count, "type": kind}
                  for at, count, kind in ((0, 4, "VEC3"), (48, 2, "SCALAR"), (56, 2, "VEC3"))],
    "materials": [{"doubleSided": True, "pbrMetallicRoughness": {"baseColorFactor": colour}} for colour in ([1, 0, 0, 1], [0, 1, 0, 1])],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": i}]} for i in (0, 1)]}
clip = {"samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}
for name, place, more in (("turned", {"rotation": [0, 1, 0, 0]}, {}), ("mirrored", {"scale": [1, 1, -1]}, {}),
                          ("moved", {"rotation": [0, 1, 0, 0]}, {"animations": [clip]})):
    with open(f"{name}.gltf", "w") as file:
        json.dump({**model, "nodes": [{"mesh": 0}, {"mesh": 1, **place}], **more}, file)
PY
    for shown in turned:0:255,0,0 mirrored:0:255,0,0 moved:0.4:0,255,0; do
        IFS=: read -r name time colour <<<"$shown"
        put a.yaml 'resolution: 8' 'camera: {position: [0, 0, 5], ortho: 1}' \
            "objects: [{mesh: $name.gltf, material: {unlit: true}}]"
        draw a.yaml --time "$time"
        pixel_is out.png 4 4 "$colour,255"
    done
}

# FILE ANGLE: whether red is the only colour that a model shows from there.
is_all_red() {
    draw "$1" -r 48 -e 0 -a "$2" --background black --channels albedo
    [ "$(convert out.albedo.png -format '%[fx:maxima.r > 0.9 && maxima.g == 0]' info:)" = 1 ]
}

@test "sides that a morph or a joint parts are seen from behind, and those that it moves together are matched" {
    /usr/bin/python3 - <<'PY'
import base64, json, struct
square = [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0]
data = struct.pack("12f12f2f2f6f16f16B16B4B", *square, *[9, 0, 0] * 4, 0, 1, 0, 1, 0, 0, 0, 9, 0, 0, *[1, 0, 0, 0] * 4,
                   *[0] * 16, *[1, 0, 0, 0] * 4, 1, 0, 3, 2)
rows = ((0, 5126, 4, "VEC3"), (48, 5126, 4, "VEC3"), (96, 5126, 2, "SCALAR"), (104, 5126, 2, "SCALAR"), (112, 5126, 2, "VEC3"),
        (136, 5126, 4, "VEC4"), (200, 5121, 4, "VEC4"), (216, 5121, 4, "VEC4"), (232, 5121, 4, "SCALAR"))
model = {
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2, 3]}], "skins": [{"joints": [2, 3]}],
    "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
    "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    "accessors": [{"bufferView": 0, "byteOffset": at, "componentType": of, "count": count, "type": kind} for at, of, count, kind in rows],
    "materials": [{"doubleSided": True, "pbrMetallicRoughness": {"baseColorFactor": colour}} for colour in ([0, 1, 0, 1], [1, 0, 0, 1])]}
for name in "morph-parted", "morph-together", "skin-parted", "skin-together":
    skin, together = "skin" in name, "together" in name
    sides = [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0, "indices": 8}, {"attributes": {"POSITION": 0}, "mode": 5, "material": 1}]
    for i, side in enumerate(sides):
        if skin:
            side["attributes"].update(WEIGHTS_0=5, JOINTS_0=7 if i or together else 6)
        else:
            side["targets"] = [{"POSITION": 1}]
    targets = [{"node": 3, "path": "translation"}] if skin else [{"node": node, "path": "weights"} for node in range(not together, 2)]
    clip = {"samplers": [{"input": 2, "output": 4 if skin else 3}], "channels": [{"sampler": 0, "target": each} for each in targets]}
    nodes = [{"mesh": i, **({"skin": 0} if skin else {})} for i in (0, 1)] + [{}, {}]
    with open(f"{name}.gltf", "w") as file:
        json.dump({**model, "nodes": nodes, "meshes": [{"primitives": [side]} for side in sides], "animations": [clip]}, file)
PY
    for shown in {morph,skin}-parted:0.5:0,255,0 {morph,skin}-together:0.01:255,0,0; do
        IFS=: read -r name time colour <<<"$shown"
        for z in 5 -5; do
            put a.yaml 'resolution: 8' "camera: {position: [0, 0, $z], ortho: 1}" "objects: [{mesh: $name.gltf, material: {unlit: true}}]"
            draw a.yaml --time "$time"
            pixel_is out.png 4 4 "$colour,255"
            colour=0,255,0
        done
    done
}

@test "discs whose sides are cut differently are matched, though their coordinates are rounded" {
    panes a.obj 1
    /usr/bin/python3 - >a.obj <<'PY'
import math, random
random.seed(1)
print("mtllib a.mtl")
for disc in range(36):
    across, up = random.uniform(-0.8, 0.8), random.uniform(-0.8, 0.8)
    for i in range(24):
        x, y = math.cos(i * math.pi / 12), math.sin(i * math.pi / 12)
        print(f"v {x + disc % 6 * 2:.3f} {y + disc // 6 * 2:.3f} {across * x + up * y:.3f}")
    for name, ring in ("red", range(24)), ("green", range(31, 7, -1)):
        print("usemtl", name)
        for i in range(1, 23):
            print("f", *(ring[c] % 24 - 24 for c in (0, i, i + 1)))
PY
    is_all_red a.obj 0
}

@test "an OBJ's bent quad is matched with its reverse, from any first corner" {
    for back in '9 3 2 1' '3 2 1 9' '2 1 9 3' '1 9 3 2'; do
        panes a.obj 1 'v -1 1 -0.5' 'usemtl red' 'f 1 2 3 9' 'usemtl green' "f $back"
        is_all_red a.obj 0
        panes a.obj 1 'v -1 1 0.5' 'usemtl green' "f $back" 'usemtl red' 'f 1 2 3 9'
        is_all_red a.obj 0
    done
}

@test "an opacity map that has alpha counts by that alone" {
    convert -size 4x4 xc:'#004000' -alpha set -fill none -draw 'color 0,0 point' PNG32:leaf.png
    put a.mtl 'newmtl a' 'map_d leaf.png'
    put a.obj 'mtllib a.mtl' 'usemtl a' 'v -1 -1 0' 'v 1 -1 0' 'v 0 1 0' 'vt 0.6 0.4' 'f 1/1 2/1 3/1'
    draw a.obj -r 16 -a 0 -e 0 --background transparent
    [ "$(convert out.png -format '%[fx:p{8,8}.a]' info:)" = 1 ]
}

@test "an opacity of 0 is clear among opaque materials, and a mistake where it prevails or has a map" {
    convert -size 4x4 xc:'#0f0' green.png
    # What the materials of a triangle, a second one and a cover before both have; and whether the cover is clear.
    for case in ',,d 0,1' ',,Tr 1,1' ',d 0.5,d 0\nTr 1,1' ',,d 0\nTr 0,0' ',,d 1\nTr 1,0' ',d 0,d 0,0' 'd 0.5,d 0.5,d 0,0' \
        'map_d green.png,map_d green.png,d 0,0' ',,Tr 1\nmap_Kd green.png,0'; do
        IFS=, read -r first second cover clear <<<"$case"
        printf 'newmtl %s\nKd %s\n%b\n' a '1 0 0' "$first" b '1 0 0' "$second" c '0 1 0' "$cover" >a.mtl
        put a.obj 'mtllib a.mtl' 'v -1 -1 0' 'v 1 -1 0' 'v 0 1 0' 'v 2 1 0' 'v -9 -9 1' 'v 9 -9 1' 'v 0 9 1' 'vt 0 0' \
            'usemtl a' 'f 1/1 2/1 3/1' 'usemtl b' 'f 2/1 4/1 3/1' 'usemtl c' 'f 5/1 6/1 7/1'
        draw a.obj -r 16 -a 0 -e 0
        echo "$case"
        [ "$(convert out.png -format '%[fx:p{8,8}.r > p{8,8}.g]' info:)" = "$clear" ]
    done
}
