load helpers

check() {
    /usr/bin/python3 -B "$ROOT/tests/cli/lighting_environment.py" "$GLSHOT" "$1"
}

# The red of a pixel: FILE X Y
level() {
    convert "$1" -format "%[fx:round(255 * p{$2,$3}.r)]" info:
}

@test "matte, metal, gloss and sheen reflect what a sum over the environment gives" {
    check lobes
}

@test "an anisotropic reflection has no steps" {
    check streak
}

@test "there is one way of lighting: a full turn and 1.1.0's key change nothing" {
    convert -size 64x32 xc:#222 -fill white -draw 'point 9,9' sky.png
    put a.yaml 'environment: sky.png' 'exposure: 3' 'resolution: 24' 'objects: [{mesh: sphere}]' \
        'shots: {plain: {}, turned: {environment_rotation: 360}, classic: {lighting: classic}, accurate: {lighting: accurate}}'
    glshot render -q --strict a.yaml --all-shots -o '{shot}.png'
    glshot compare plain.png turned.png --max-delta 1
    same plain.png classic.png
    same plain.png accurate.png
    gives 2 'leave it out' glshot render a.yaml --lighting accurate
}

@test "each picture of a batch is lit by its own environment, which may be a pass of the same frame" {
    ball='{mesh: sphere, material: {color: white, roughness: 1, specular: 0}}'
    for case in 'a "#f00"' 'b "#0f0"' 'c "#f00"'; do
        put "${case% *}.yaml" "environment: ${case#* }" "objects: [$ball]"
    done
    frag sky.frag 'vec4(0, 0, 1.0 - u_time, 1)' 'uniform float u_time;'
    put d.yaml 'passes: {sky: {cube: [0, 0, 0], resolution: 4, shader: sky.frag}}' 'environment: {pass: sky}' "objects: [$ball]"
    glshot render -q --strict {a,b,c,d}.yaml -j 1 -r 8 --tone-map none -o ./
    pixel_is a.png 4 4 255,0,0,255
    pixel_is b.png 4 4 0,255,0,255
    same a.png c.png
    pixel_is d.png 4 4 0,0,255,255
    # A pass that is lit by itself has the last frame's light.
    put e.yaml 'environment: {pass: sky}' "objects: [$ball]" 'passes: {sky: {cube: [0, 0, 0], resolution: 4, objects: [{mesh: sphere,' \
        '  scale: 9, cull: none, material: {color: white, roughness: 1, specular: 0, emissive: [0, 0, 0.4845]}}]}}'
    glshot animate -q --strict e.yaml -j 1 --duration 2 --fps 1 -r 8 --tone-map none -o e/
    (($(convert e/000[01].png -format '%[fx:round(255 * (v.p{4,4}.b - u.p{4,4}.b))] ' info: | cut -d' ' -f1) > 20))
}

@test "the studio shows every side of a part, each in a shade of its own" {
    put a.yaml 'light_frame: world' 'resolution: 4' 'objects: [{mesh: cube}]' 'shots:' \
        '  x+: {camera: {position: [2, 0, 0]}}' '  x-: {camera: {position: [-2, 0, 0]}}' '  y+: {camera: {position: [0, 2, 0]}}' \
        '  y-: {camera: {position: [0, -2, 0]}}' '  z+: {camera: {position: [0, 0, 2]}}' '  z-: {camera: {position: [0, 0, -2]}}'
    glshot render -q --strict a.yaml --all-shots -o '{shot}.png'
    declare -A shades
    for side in {x,y,z}{+,-}; do
        shades[$side]=$(level "$side.png" 2 2)
        ((shades[$side] > 115 && shades[$side] < 230))
    done
    for pair in x{+,-}{y,z}{+,-} y{+,-}z{+,-}; do
        (((shades[${pair:0:2}] - shades[${pair:2}]) ** 2 >= 8 ** 2))
    done
}

@test "chrome in the studio has black and white in it, and blurs with each step of roughness" {
    for roughness in 05 15 25 35; do
        put $roughness.yaml "objects: [{mesh: sphere, material: {color: white, metallic: 1, roughness: 0.$roughness}}]"
    done
    glshot render -q --strict {05,15,25,35}.yaml -j 1 -r 128 --background '#888' -o ./
    [ "$(convert 05.png -format '%[fx:minima.r < 0.2 && maxima.r > 0.95]' info:)" = 1 ]
    # How steep its edges are: the mean square of the step from one pixel to the next.
    /usr/bin/python3 -c 'import numpy; from PIL import Image
steps = [(numpy.diff(numpy.array(Image.open(name + ".png"), float)[24:104, 24:104, 0]) ** 2).mean() for name in ("05", "15", "25", "35")]
assert all(next < 0.8 * this for this, next in zip(steps, steps[1:])), steps'
}

@test "a highlight that is smaller than a pixel keeps its light as it moves" {
    put a.yaml 'background: black' 'light_frame: world' 'lights: {direction: [0, -0.3, -1]}' 'camera: {position: [0, 0, 5], ortho: 1}' \
        'objects: [{mesh: sphere, material: {color: black, roughness: 0.05}}]'
    glshot turntable -q --strict a.yaml -j 1 -r 24 -n 12 --sweep 24 -o '%d.npy'
    /usr/bin/python3 -c 'import glob, numpy
sums = [numpy.load(name)[..., 0].sum() for name in glob.glob("*.npy")]
assert len(sums) == 12 and 0 < max(sums) < 2.5 * min(sums), sums'
}

@test "curved glass keeps its outline on white, and a flat pane does not darken" {
    for case in 'solid sphere 1' 'thin sphere 0' 'pane plane 0'; do
        read -r name mesh thickness <<<"$case"
        put "$name.yaml" "objects: [{mesh: $mesh, material: {color: white, roughness: 0, transmission: 1, thickness: $thickness}}]"
    done
    glshot render -q --strict {solid,thin,pane}.yaml -j 1 -r 96 -a 66 --background white -o ./
    for name in solid thin; do
        [ "$(convert $name.png -threshold 85% -format '%[fx:(1 - mean) * w * h > 250]' info:)" = 1 ]
        (($(level $name.png 48 48) > 245))
    done
    (($(level pane.png 48 48) > 235))
}

@test "a glTF map with GL's initial filter is smooth when it is shrunk, unless it is blocky when it is enlarged" {
    convert -size 2x1 pattern:gray50 -scale 48x24 -write mpr:tile +delete -size 192x192 tile:mpr:tile stripes.png
    /usr/bin/python3 -c 'import base64, json, struct
data = struct.pack("15f", -1, -1, 0, 1, -1, 0, -1, 1, 0, 0, 0, 1, 0, 0, 1)
for name, filters in {"initial": (9729, 9986), "smooth": (9729, 9987), "blocky": (9728, 9986)}.items():
    json.dump({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "images": [{"uri": "stripes.png"}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": filters[0], "minFilter": filters[1]}],
        "accessors": [{"bufferView": 0, "byteOffset": at, "componentType": 5126, "count": 3, "type": kind} for at, kind in ((0, "VEC3"), (36, "VEC2"))],
        "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "buffers": [{"byteLength": 60, "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]}, open(name + ".gltf", "w"))'
    glshot render -q {initial,smooth,blocky}.gltf -j 1 -r 40 -o ./
    same initial.png smooth.png
    differ blocky.png smooth.png
}
