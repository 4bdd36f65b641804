# The visibility buffer, against llvmpipe's own rasteriser and samplers.
load helpers

# The two ways of drawing agree in every file that they write: ARGUMENTS
agree() {
    rm -rf forward visibility
    glshot render -q --strict "$@" --forward -o forward/
    glshot render -q --strict "$@" -o visibility/
    glshot compare forward visibility --max-delta 2 --max-pixels 0.2%
}

# NAME SIZE: colours and alpha that change all over
blots() {
    convert -seed 1 -size 12x12 xc: -channel RGBA -alpha set -fx 'rand()' -resize "$2!" -depth 8 "$1"
}

QUAD='mode: strip, positions: [[-1, -1, 0], [1, -1, 0], [-1, 1, -6], [1, 1, -6]], texcoords: [[-1, -1], [2, -1], [-1, 5], [2, 5]]'

@test "triangles are clipped, culled and hidden as the driver does it" {
    white='material: {unlit: true, color: white}' red='material: {unlit: true, color: "#f00"}'
    ground='{mode: fan, positions: [[-9000, -1, 90], [9000, -1, 90], [9000, -1, -90], [-9000, -1, -90]]}'
    put a.yaml 'resolution: 97x61' 'camera: {position: [0, 0.3, 3], near: 2.4, far: 9}' 'objects:' \
        "- {mesh: $ground, $red}" "- {mesh: torus, $white, scale: [-2, 2, 2], rotate: {axis: [1, 0, 0], degrees: 60}, cull: back}" \
        "- {mesh: cube, material: {unlit: true, color: '#0f0'}, cull: front, translate: [0.9, -0.7, 0]}" \
        "- {mesh: plane, material: {unlit: true, alpha: mask}}" "- {mesh: plane, $white}" "- {mesh: plane, $red}" \
        'shots: {four: {angle: 20}, one: {angle: 50, samples: 1}, windows: {angle: 10, supersample: 2, background: transparent}}'
    agree a.yaml --all-shots
}

@test "smooth glass is as clear in a small picture, whose shader serves rough glass too" {
    put a.yaml 'resolution: 64' 'objects:' '- {mesh: sphere, scale: 0.3, material: {transmission: 1, roughness: 0, thickness: 1, color: white}}' \
        '- {mesh: plane, scale: 3, translate: [0, 0, -1], material: {unlit: true, color_map: {pixels: [[black, white]], filter: nearest}}}'
    agree a.yaml
}

@test "a floor that is millions of pixels across is lit smoothly" {
    put a.yaml 'resolution: 800x600' 'camera: {position: [0, 0.3, 1], near: 0.05, far: 100}' \
        'objects: [{mesh: {plane: {size: 20000}}, material: {color: "#c84", roughness: 0.3}, rotate: {axis: [1, 0, 0], degrees: -90}}]'
    agree a.yaml
}

@test "maps are wrapped, filtered and reduced as the driver does it" {
    blots odd.png 75x33
    blots even.jpg 64x128
    convert odd.png PNG64:wide.png
    count=0
    for map in '{file: odd.png}' '{file: even.jpg, wrap: [mirror, clamp], top_down: true}' \
        '{file: odd.png, filter: nearest, mipmaps: true}' '{file: even.jpg, mipmaps: false, wrap: clamp}' wide.png; do
        put "$((count += 1)).yaml" 'resolution: 96' 'camera: {position: [0, -0.5, 1.2]}' \
            "objects: [{mesh: {$QUAD}, material: {unlit: true, alpha: opaque, color_map: $map}}]"
    done
    put 6.yaml 'resolution: 96' "objects: [{mesh: torus, material: {metallic: 1, roughness: 1, metallic_roughness_map: odd.png,
        occlusion_map: odd.png, normal_map: even.jpg, normal_scale: 0.2}}]"
    agree ./*.yaml
}

@test "cut-outs and translucent objects keep their order, in every channel" {
    blots holes.png 16x16
    put a.yaml 'resolution: 80' 'background: "#20406080"' 'angle: 25' 'objects:' \
        '- {mesh: plane, translate: [0.3, 0, 0.4], material: {unlit: true, color_map: holes.png}}' \
        '- {mesh: sphere, material: {unlit: true, color_map: holes.png, alpha: mask}}' \
        '- {mesh: cube, scale: 0.4, material: {unlit: true, color: "#f80"}}' \
        '- {mesh: cube, translate: [-0.4, 0.3, 0], material: {unlit: true, color: "#0000ff80"}}'
    agree a.yaml --channels color,normal,albedo,mask,id,depth:png
}

@test "a large model keeps the buffer beside a shader, unless something may lie on its surface" {
    frag own.frag 'vec4(1, 0.5, 0, 0.5)'
    ball='{sphere: {slices: 110}}'
    put beside.yaml 'resolution: 70x50' "objects: [{mesh: cube, translate: [1, 0, 0], shader: own.frag}, {mesh: $ball}]" \
        'shots: {plain: {}, tiles: {supersample: 2}, desktop: {glsl: "330"}}'
    agree beside.yaml --all-shots --channels color,id,normal
    agree beside.yaml --bits 16
    grep -q ' visibility ' visibility/beside.png
    awk 'BEGIN { for (i = 0; i < 6400; i++) print "v", i % 80 / 80 + 0.1, int(i / 80) / 80 + 0.1, sin(i) / 99 + 0.1
        for (i = 1; i < 6320; i++) if (i % 80) print "f", i, i + 1, i + 81, i + 80 }' | tee hill.obj >copy.obj
    put over.yaml 'resolution: 64' 'objects: [{mesh: hill.obj}, {mesh: torus, shader: own.frag}]'
    draw over.yaml
    grep -q ' visibility ' out.png
    # These would fight for their depths, and each is a model of its own.
    for over in 'mesh: copy.obj, shader: own.frag' 'mesh: cube, shader: own.frag, depth_func: equal'; do
        put over.yaml 'resolution: 64' 'angle: 20' "objects: [{mesh: hill.obj}, {$over}, {mesh: torus, shader: own.frag}]"
        draw over.yaml
        grep -q ' forward ' out.png
    done
    # What is translucent has a margin of depth, so it may lie on what the driver drew.
    put over.yaml 'resolution: 64' 'angle: 20' \
        'objects: [{mesh: hill.obj}, {mesh: copy.obj, material: {color: "#ff000080"}}, {mesh: torus, shader: own.frag}]'
    agree over.yaml
}

@test "small pictures share a shader among materials, and it gives what each one's own does" {
    /usr/bin/python3 -B "$ROOT/tests/cli/materials.py"
    agree flask.glb -r 100 --background transparent
    agree flask.glb -r 400 --background transparent

    blots a.png 8x8
    count=0
    for material in '' 'color_map: a.png' 'normal_map: a.png, alpha: mask' 'emissive_map: a.png, color: "#ffffff80"'; do
        put "$((count += 1)).yaml" "objects: [{mesh: sphere, material: {$material}}]"
    done
    mkdir dump
    MESA_SHADER_DUMP_PATH=dump glshot render -q --strict ./?.yaml -r 32 -o out/
    [ "$(grep -l find_surface dump/FS_* | wc -l)" = 1 ]
}

@test "a still, which keeps only the texels that it reaches, equals the same frame of a sequence" {
    blots colour.jpg 1024x1024
    blots holes.png 600x500
    put a.yaml 'resolution: 64' 'camera: {position: [0, -0.5, 1.2]}' 'objects:' \
        "- {mesh: {$QUAD}, material: {color_map: colour.jpg, normal_map: holes.png}}" \
        '- {mesh: sphere, scale: 0.3, material: {color_map: holes.png, alpha: mask}}' \
        '- {mesh: cube, scale: 0.2, translate: [0.3, -0.3, 0], material: {transmission: 1, thickness: 1, roughness: 0}}'
    glshot turntable -q --strict a.yaml -n 2 --sweep 20 -j1 -o turn/
    for jobs in 1 2; do
        MALLOC_PERTURB_=165 draw a.yaml -j$jobs
        same out.png turn/0000.png
    done
}

@test "a model's texture that is damaged past its header is left out with a warning, when it comes to be drawn" {
    blots a.jpg 64x64
    put a.mtl 'newmtl a' 'Kd 1 1 1' 'map_Ke a.jpg' 'Ke 0 0 0.5'
    put a.obj 'mtllib a.mtl' 'usemtl a' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'vt 1 0' 'vt 0 1' 'f 1/1 2/2 3/3'
    glshot render -q --strict a.obj -r 16 -o whole.png
    truncate -s 1000 a.jpg
    printf '\xff\xd9' >>a.jpg
    draw a.obj -r 16 --shading clay
    for way in -j1 --forward; do
        gives 1 'a.obj: incomplete: a texture is left out: a.jpg: *JPEG' glshot render a.obj -r 16 $way -o left.png
        differ whole.png left.png
    done
    gives 2 'a texture is left out' glshot render a.obj -r 16 --strict
    gives 1 'a texture is left out' glshot test a.obj --update
    gives 1 'a texture is left out' glshot check a.obj
    put a.mtl 'newmtl a' 'Kd 1 1 1'
    draw a.obj -r 16
    put a.mtl 'newmtl a' 'Kd 1 1 1' 'norm a.jpg' 'map_Kd a.jpg' 'map_d a.jpg'
    for way in -j1 --forward; do
        gives 1 'a texture is left out' glshot render a.obj -r 16 $way -o left.png
        glshot compare out.png left.png --max-delta 1
    done
    put a.yaml 'objects: [{mesh: cube, material: {normal_map: a.jpg}}]'
    gives 2 'a.jpg: damaged JPEG' glshot render a.yaml -r 16
}

@test "a golden is tried against one picture, and only a back end that was asked for is another origin" {
    blots a.png 64x64
    put scenes/a.yaml 'resolution: 64' 'objects: [{mesh: torus, material: {color_map: ../a.png}}]'
    glshot render -q scenes/a.yaml --forward -o golden/a/default.png
    gives 1 '1 failed' glshot test --exact
    glshot test --json | json_holds '.tests[0] | .changed and .comparison.mode == "drift" and .cause == ["glshot"]'
    glshot test --update
    # A shader of the scene's own sends it forward, which must not excuse the exposure.
    frag a.frag 'vec4(0)'
    put scenes/a.yaml 'resolution: 64' 'exposure: 0.03' \
        'objects: [{mesh: torus, material: {color_map: ../a.png}}, {mesh: cube, scale: 0.001, shader: ../a.frag}]'
    run -1 glshot test --json
    json_holds '.tests[0] | .comparison.mode == "rounding" and .cause == ["inputs"]' <<<"$output"
}

@test "the draft preset gives another picture, close to the default" {
    blots a.png 256x256
    put a.yaml 'resolution: 96' 'objects: [{mesh: {sphere: {slices: 200}}, material: {color_map: a.png, alpha: opaque}}]'
    glshot render -q --strict a.yaml -o default.png
    draw a.yaml --preset draft
    differ default.png out.png
    glshot compare default.png out.png --max-delta 12 --max-pixels 1%
}

@test "a stack of panes is left to the driver, unless one crosses the others or moves" {
    for name in stacked crossed moving; do
        {
            printf '%s\n' 'resolution: 32' 'objects:'
            for i in $(seq 10); do echo "- {mesh: plane, translate: [0, 0, 0.$i], material: {color: '#ff000040'}}"; done
        } >$name.yaml
    done
    echo "- {mesh: plane, rotate: {degrees: 60}, material: {color: '#0000ff40'}}" >>crossed.yaml
    echo "- {mesh: plane, rotate: {speed: 60}, material: {color: '#0000ff40'}}" >>moving.yaml
    glshot render -q ./*.yaml -o out/
    grep -q ' forward ' out/stacked.png
    grep -q ' visibility ' out/crossed.png
    grep -q ' visibility ' out/moving.png
}
