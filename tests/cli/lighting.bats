load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 -B "$ROOT/tests/cli/materials.py"
}

MATTE='material: {color: white, roughness: 1, specular: 0}'

# The red of a pixel of out.png: X Y
level() {
    convert out.png -format "%[fx:round(255 * p{$1,$2}.r)]" info:
}

@test "each tone map takes middle grey where its formula does" {
    put a.yaml 'environment: none' 'objects: [{mesh: plane, material: {color: black, emissive: white}}]' 'exposure: -2.4739'
    for case in 'none 118' 'neutral 105' 'aces 127' 'agx 128'; do
        draw a.yaml -r 4 --tone-map "${case% *}"
        pixel_is out.png 2 2 "${case#* },${case#* },${case#* },255"
    done
}

@test "a panorama's centre lies towards -Z, turns as the angle does, and stays with the scene in the world's frame" {
    convert \( -size 1x4 xc:blue \) \( -size 2x4 xc:white \) \( -size 2x4 xc:red \) \( -size 2x4 xc:lime \) \( -size 1x4 xc:blue \) +append -scale 800% sky.png
    put a.yaml 'environment: sky.png' 'background: environment' 'tone_map: none' 'camera: {position: [-5, 0, 0], fov: 5}' \
        'objects: [{mesh: cube, translate: [0, 9, 0]}]'
    backdrop() { glshot render -q a.yaml -r 4 --allow-incomplete -o out.png "$@"; } # the cube is out of view
    backdrop
    pixel_is out.png 2 2 255,0,0,255
    backdrop --light-frame world
    pixel_is out.png 2 2 0,255,0,255
    backdrop --light-frame world --environment-rotation -90
    pixel_is out.png 2 2 255,0,0,255
    objects='objects: [{mesh: torus, material: {metallic: 1}}, {mesh: sphere, translate: [1, 0, 0]}]'
    put a.yaml 'environment: sky.png' 'background: environment' 'light_frame: world' 'lights: {position: [2, 2, 2], intensity: 9}' "$objects" \
        'shots: {turned: {camera: {position: [0, 0, 5]}, angle: 90}, walked: {camera: {position: [-5, 0, 0]}}}'
    glshot render -q --strict a.yaml -r 48 --all-shots -o '{shot}.png'
    glshot compare turned.png walked.png
}

@test "a small sun keeps its energy, however bright" {
    put a.yaml 'camera: {position: [0, 0, 5], ortho: 1}' "objects: [{mesh: sphere, $MATTE}]"
    for case in 'sun.hdr 0' 'bright-sun.hdr -6'; do
        draw a.yaml -r 65 --environment "$BATS_FILE_TMPDIR/${case% *}" --exposure "${case#* }"
        pixel_is out.png 32 32 181,181,181,255 # 0.5, less the tone map's 0.04
        pixel_is out.png 58 32 140,140,140,255 2 # and 0.6 of that light
    done
}

@test "white things vanish in a white furnace, whatever their lobes" {
    balls=
    lobes=('roughness: 0.1' 'roughness: 1' 'metallic: 1, roughness: 0.5' 'ior: 2' 'clearcoat: 1' 'metallic: 1, anisotropy: 1' 'diffuse_transmission: 0.5' 'transmission: 1'
        'metallic: 0.5' 'sheen_color: white, sheen_roughness: 0.6')
    for i in "${!lobes[@]}"; do
        balls+="{mesh: sphere, translate: [$i, 0, 0], material: {color: white, ${lobes[i]}}},"
    done
    put a.yaml 'resolution: 160x16' 'fit: view' 'environment: "#808080"' 'background: environment' 'tone_map: none' "objects: [$balls]"
    draw a.yaml
    convert -size 160x16 'xc:#808080' even.png
    glshot compare even.png out.png --max-delta 1
    draw a.yaml --background black
    pixel_is out.png 15 8 128,128,128,255 # the balls are there
}

@test "occlusion leaves a convex thing alone, and halves the light at the foot of a wall" {
    put ball.yaml 'objects: [{mesh: sphere}, {mesh: cube, translate: [0, 0, -30]}]' 'camera: {position: [0, 0, 2]}'
    glshot render -q ball.yaml -r 32 -o plain.png
    draw ball.yaml -r 32 --occlusion
    glshot compare plain.png out.png --max-delta 1
    # Dark, so that little bounces. At d from a long wall of height h, it hides (1 - d / sqrt(d^2 + h^2)) / 2 of the light.
    dark='material: {color: [0.2, 0.2, 0.2], roughness: 1, specular: 0}'
    put a.yaml 'environment: "#fff"' 'tone_map: none' 'exposure: 4.917' 'camera: {position: [0, 0, 9], ortho: 2}' 'occlusion: true' \
        "objects: [{mesh: {plane: {size: [4, 8]}}, $dark}, {mesh: {cube: {size: [0.2, 8, 1]}}, translate: [-1.1, 0, 0.5], $dark}]"
    draw a.yaml -r 20
    pixel_is out.png 1 10 199,199,199,255 6  # 0.574
    pixel_is out.png 10 10 239,239,239,255 4 # 0.862
    glshot render -q a.yaml -r 20 -o again.png
    cmp out.png again.png
}

@test "occlusion turns with the scene, and passes through cut-outs and culled faces" {
    put a.yaml 'environment: "#fff"' 'occlusion: true' 'camera: {position: [0, 9, 0], ortho: 2}' \
        'objects: [{mesh: {cube: {size: [2, 0.1, 2]}}}, {mesh: {cube: {size: 0.5}}, translate: [0.3, 0.3, 0]}]'
    glshot turntable -q a.yaml -r 32 -n 4 -o turn/
    convert turn/0000.png -rotate -90 first.png
    glshot compare first.png turn/0001.png --max-delta 1
    for case in 'opaque 0 150' 'mask 250 255'; do
        read -r alpha least most <<<"$case"
        put a.yaml 'environment: "#fff"' 'tone_map: none' 'occlusion: true' 'camera: {position: [0, 0, 0.1], near: 0.01}' \
            "objects: [{mesh: plane, $MATTE}, {mesh: {plane: {size: 3}}, translate: [0, 0, 0.2], material: {alpha: $alpha, color_map: '#00000000'}}]"
        draw a.yaml -r 4
        (($(level 2 2) >= least && $(level 2 2) <= most))
    done
}

@test "lights cast shadows when asked, from afar and from among the objects" {
    for light in 'direction: [1, 0, -1]' 'position: [-20, 0, 20], intensity: 800' 'position: [-1, 0, 2], intensity: 4'; do
        for shadows in false true; do
            put a.yaml 'camera: {position: [0, 0, 9], ortho: 4}' "lights: [{$light, shadows: $shadows}]" \
                "objects: [{mesh: {plane: {size: 4}}, $MATTE}, {mesh: {sphere: {radius: 0.3}}, translate: [0, 0, 1]}]"
            glshot render -q --strict a.yaml -r 32 -o $shadows.png
        done
        pixel_is true.png 24 16 0,0,0,255
        gives 1 differ glshot compare false.png true.png
        glshot compare false.png true.png --max-delta 1 --ignore 12,8,20,16
    done
}

@test "the ground's shadow heeds alpha and its strength" {
    darkest() {
        put a.yaml 'elevation: 30' 'shadow: true' "objects: [{mesh: sphere, material: {unlit: true, color: [1, 1, 1, $1]}}]"
        draw a.yaml -r 64 --background white "${@:2}"
        convert out.png -format '%[fx:round(255 * (1 - minima.r))]' info:
    }
    solid=$(darkest 1)
    ((solid > 60 && $(darkest 0.02) < 12 && $(darkest 1 --shadow-strength 0) == 0))
    half=$(darkest 1 --shadow-strength 0.5)
    ((half * 2 >= solid - 2 && half * 2 <= solid + 2))
}

@test "supersampling shades each pixel many times, at the picture's scale" {
    frag a.frag 'vec4(step(0.75, fract(gl_FragCoord.x)), gl_FragCoord.y / u_resolution.y, u_resolution.x / 255.0, 1)' 'uniform vec2 u_resolution;'
    draw a.frag -r 8x2 --supersample 4
    pixel_is out.png 3 0 64,191,8,255
    put a.yaml 'objects: [{mesh: torus, material: {unlit: true, color: white}}]'
    draw a.yaml -r 32 --supersample 3 --background transparent
    [ "$(convert out.png -background white -flatten -format '%k' info:)" = 1 ]
    [ "$(convert out.png -alpha extract -format '%k' info:)" -gt 10 ]
}

@test "a picture past the driver's limit is drawn in tiles, with its passes" {
    frag a.frag 'vec4(floor(gl_FragCoord.x / 256.0) / 255.0, mod(floor(gl_FragCoord.x), 256.0) / 255.0, gl_FragCoord.y / 4.0, 1)'
    draw a.frag -r 20000x2
    convert() { ffmpeg -v error -i "$1" -vf "crop=1:1:19999:0" -pix_fmt rgba -f rawvideo -; } # past ImageMagick's policy
    pixel_is out.png 19999 0 78,31,96,255 0
    frag ramp.frag 'vec4(gl_FragCoord.x / u_resolution.x, 0, 0, 1)' 'uniform vec2 u_resolution;'
    frag b.frag 'texture(ramp, v_texcoord * 0.5)' 'uniform sampler2D ramp; in vec2 v_texcoord;'
    put a.yaml 'passes: {ramp: {shader: ramp.frag}}' 'objects: [{mesh: fullscreen, shader: b.frag, textures: {ramp: {pass: ramp}}}]'
    gives 0 'pass ?ramp? is drawn at 16384x' glshot render a.yaml -r 20000x2 -o out.png
    pixel_is out.png 19999 0 128,0,0,255
}

@test "tiles leave no seam in glass, occlusion, shadows or points" {
    put a.yaml 'occlusion: true' 'shadow: true' 'samples: 1' 'camera: {position: [0, 1, 40], ortho: 0.004}' 'lights: {direction: [1, -1, -1], shadows: true}' \
        'environment: studio' 'objects: [{mesh: {cube: {size: [3, 1, 0.2]}}, translate: [0, 0, -1]}, {mesh: sphere, material: {transmission: 1, thickness: 1}},' \
        '  {mesh: {positions: [0.001, 0, 0.6], mode: points}, point_size: 40}]'
    # The second has the same pixels, and one more on each side, which takes it past the size that is drawn whole.
    glshot render -q a.yaml -r 8192x16 -o whole.png
    glshot render -q a.yaml -r 8194x16 -o tiled.png
    convert tiled.png -crop 8192x16+1+0 +repage cut.png
    glshot compare whole.png cut.png
    [ "$(identify -format %k cut.png)" -gt 20 ]
}

@test "a fitted camera takes a field of view, no perspective, and padding" {
    put a.yaml 'background: transparent' 'fit: view' 'objects: [{mesh: cube}]'
    draw a.yaml -r 100 --padding 0.2
    [ "$(bounds out.png)" = '20 20 60 60' ]
    glshot render a.yaml -r 100 --fov 90 --json | json_holds '.results[0].camera.fl_y | round == 50'
    draw a.yaml -r 100 --ortho --padding 0 -a 45 # a diagonal wide, and an edge high
    [ "$(bounds out.png)" = '0 14 100 72' ]
    gives 0 'for a fitted camera' glshot render mvp-cube -r 8 --fov 20
}

@test "--color paints only what has no colour, and --point-size sets how wide points are" {
    put a.yaml 'camera: {position: [0, 0, 5], ortho: 1}' 'background: transparent' \
        'objects: [{mesh: {positions: [-1, 0, 0], mode: points}}, {mesh: {positions: [1, 0, 0], mode: points}, material: {color: "#00f"}}]'
    draw a.yaml -r 48x16 --color '#f80' --point-size 6
    [ "$(bounds out.png)" = '5 5 38 6' ]
    pixel_is out.png 8 8 255,136,0,255
    pixel_is out.png 40 8 0,0,255,255
}

@test "the product preset is on white and well filled, gives way to any setting, and holds still in a turntable" {
    put a.yaml 'objects: [{mesh: {cube: {size: [2, 1, 1]}}}]'
    draw a.yaml -r 80 --preset product
    [ "$(convert out.png -fill white -draw 'rectangle 1,1 78,78' -format %k info:)" = 1 ]
    pixel_is out.png 0 0 255,255,255,255 0
    draw a.yaml -r 80 --preset product --background transparent --shadow-strength 0
    read -r _ _ width _ < <(bounds out.png)
    ((width > 60))
    glshot turntable -q a.yaml -r 32 -n 4 --preset product -o turn/
    draw a.yaml -r 32 --preset product --fit turn -a 60
    same out.png turn/0001.png
}
