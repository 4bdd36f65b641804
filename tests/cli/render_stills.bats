load helpers

@test "it renders with no display and no home, says nothing, and repeats its bytes" {
    env -u DISPLAY -u XDG_CACHE_HOME HOME=/proc/none glshot render globe -r 200x100 -o - >a.png 2>errors
    [ ! -s errors ]
    glshot render globe -r 200,100 -o new/folder/b.png
    cmp a.png new/folder/b.png
    gives 0 '200 x 100 image, 24-bit RGB*glshot:scene*globe*--resolution 200x100*glshot:renderer*llvmpipe' pngcheck -vt a.png
    draw globe -r 200x100 --compression small
    same a.png out.png
    [ "$(stat -c%s out.png)" -lt "$(stat -c%s a.png)" ]
}

@test "without EGL it falls back to OSMesa, unless EGL was asked for" {
    draw hammer -r 90 --background transparent
    without_egl glshot render hammer -r 90 --background transparent -o osmesa.png
    same out.png osmesa.png
    gives 3 'EGL: the library found no driver' without_egl glshot render hammer --backend egl
    gives 3 'no device 99' glshot render hammer --device 99
    gives 0 'egl: not available*osmesa: llvmpipe*limits' without_egl glshot info
    [ ! -e hammer.png ]
}

@test "with no GL it gives each reason and what to install, and compare still works" {
    draw globe -r 16
    gives 3 'EGL: *OSMesa: *apt install' without_gl glshot render globe
    gives 3 'not available' without_gl glshot info
    gives 0 match without_gl glshot compare out.png out.png
}

@test "a driver with fewer samples gets a warning" {
    GALLIUM_DRIVER=softpipe gives 0 '4 samples are wanted, but the driver offers 1' glshot render mvp-cube -r 32
    gives 2 '64 samples' glshot render mvp-cube -r 32 --samples 64 --strict
}

@test "the cube map shows its six colours" {
    for view in '0 0 0,0,0' '-90 0 255,0,0' '90 0 0,255,0' '0 90 0,0,255' '0 -90 255,255,0' '180 0 255,0,255'; do
        read -r angle elevation colour <<<"$view"
        draw cubemap-sphere -r 33 -a "$angle" -e "$elevation"
        pixel_is out.png 16 16 "$colour,255" 0
    done
}

@test "the torus has four reds and its background, and nothing else" {
    draw toon-torus -r 200x150 --samples 1
    [ "$(convert out.png -unique-colors txt:- | grep -o '#[0-9A-F]\{6\}' | sort | xargs)" = '#064040 #200000 #400000 #800000 #FF0000' ]
}

@test "a cube's corner lands where it is projected, and zoom doubles it" {
    put a.yaml 'camera: {position: [0, 0, 3], fov: 60}' 'objects: [{mesh: cube}]'
    draw a.yaml -r 320x240 --samples 1 --background transparent
    [ "$(bounds out.png)" = '118 78 84 84' ] # 120 × cot 30° × 0.5 / 2.5 = 41.6 each way
    draw a.yaml -r 320x240 --samples 1 --background transparent --zoom 2
    [ "$(bounds out.png)" = '77 37 166 166' ]
}

@test "pictures and textures are upright and not sheared" {
    frag y.frag 'vec4(gl_FragCoord.y / u_resolution.y, 0, 0, 1)' 'uniform vec2 u_resolution;'
    draw y.frag -r 2x128
    pixel_is out.png 0 0 254,0,0,255
    frag t.frag 'texelFetch(t, ivec2(gl_FragCoord.xy), 0)' 'uniform sampler2D t;'
    convert -size 3x5 -seed 1 plasma: -depth 8 -type TrueColor t.png
    for format in png bmp tga; do
        convert t.png -flip -orient BottomLeft -auto-orient -orient TopLeft "u.$format"
        draw t.frag -r 3x5 --texture "t=u.$format"
        same out.png t.png
    done
}

@test "filters, mipmaps and wrap modes do as they say" {
    frag t.frag 'textureLod(t, vec2(u, 0.5), level)' 'uniform sampler2D t; uniform float u, level;'
    for case in '0.5 0 128 filter: linear' '0.45 0 0 filter: nearest' '1.25 0 0 wrap: repeat' '1.25 0 255 wrap: clamp' \
        '1.75 0 0 wrap: mirror' '0.25 1 128 mipmaps: true' '0.25 1 0 mipmaps: false'; do
        read -r u level red key <<<"$case"
        put a.yaml "objects: [{mesh: fullscreen, shader: t.frag, textures: {t: {pixels: [['#000', '#f00']], $key}}}]"
        draw a.yaml -r 1 --set "u=$u" --set "level=$level"
        pixel_is out.png 0 0 "$red,0,0,255"
    done
}

@test "anti-aliased edges on a transparent background have no dark fringe" {
    put a.yaml 'objects: [{mesh: {positions: [0, 0, 0, 3, 1, 0, 1, 2, 0]}, material: {unlit: true, color: white}}]'
    draw a.yaml -r 64 --background transparent
    [ "$(convert out.png -unique-colors txt:- | grep -o '#[0-9A-F]\{8\}' | grep -v '00$' | cut -c2-7 | uniq -c | xargs)" = '4 FFFFFF' ]
}

@test "shaders write straight alpha, in each blend mode" {
    frag a.frag 'vec4(0.4, 0, 0, 0.5)'
    for case in 'alpha transparent 102,0,0,128' 'alpha white 179,128,128,255' 'add #200040 83,0,64,255' \
        'none transparent 102,0,0,255' 'none white 102,0,0,255' 'alpha #0000ff80 68,0,85,192'; do
        read -r blend background colour <<<"$case"
        put a.yaml "objects: [{mesh: cube, cull: back, shader: a.frag, blend: $blend}]"
        draw a.yaml -r 16 --background "$background"
        pixel_is out.png 8 8 "$colour" 2
    done
}

@test "depth and culling follow their keys" {
    for case in '255,0,0 depth: true' '0,255,0 depth: false' '255,0,0 depth: false, cull: front'; do
        read -r colour keys <<<"$case"
        put a.yaml 'objects:' '- {mesh: plane, material: {unlit: true, color: "#f00"}}' \
            "- {mesh: plane, translate: [0, 0, -1], material: {unlit: true, color: '#0f0'}, $keys}"
        draw a.yaml -r 32
        pixel_is out.png 16 16 "$colour,255"
    done
}

@test "a flag beats a shot, which beats an object, which beats the scene" {
    frag a.frag 'vec4(r, g, b, a)' 'uniform float r, g, b, a;'
    put a.yaml 'uniforms: {r: 0, g: 0, b: 0, a: 0.8}' 'background: transparent' \
        'objects: [{mesh: fullscreen, shader: a.frag, uniforms: {r: 0, g: 0, b: 0.6}}]' 'shots: {s: {uniforms: {r: 0, g: 0.4}}}'
    draw a.yaml -r 1 --shot s --set r=0.2
    pixel_is out.png 0 0 51,102,153,204
}

@test "large pictures, which skip their background, equal those that cannot" {
    frag a.frag 'vec4(1, 0.5, 0, 0.5)'
    frag none.frag 'vec4(0)'
    objects='{mesh: torus, translate: [1.5, 1, 0]}, {mesh: {positions: [-1, 0, 0, 0, 2, 1], mode: lines}, shader: a.frag}'
    for camera in 6 0.5; do
        put a.yaml "camera: {position: [0, 0, $camera], fov: 100}" "objects: [$objects]"
        put b.yaml "camera: {position: [0, 0, $camera], fov: 100}" "objects: [$objects, {mesh: fullscreen, shader: none.frag}]"
        glshot render a.yaml b.yaml -r 900x700 --background '#40608080' --allow-incomplete
        same a.png b.png
    done
}

@test "init writes a copy of each built-in scene that draws the same, and replaces nothing" {
    names='cairn cubemap-sphere deferred globe hammer ink mirror-ball mvp-cube particles toon-torus'
    [ "$(glshot list --json | jq -r '.scenes[].name' | xargs)" = "$names" ]
    [ "$(glshot list | cut -d' ' -f1 | xargs)" = "$names" ]
    for name in $names; do
        glshot init "$name" "my-$name"
        glshot render "my-$name/scenes/$name.yaml" -r 48 -t 0.2 -o copy.png
        draw "$name" -r 48 -t 0.2
        cmp out.png copy.png
    done
    put my-globe/shaders/globe.frag mine
    gives 2 'exists with other contents' glshot init globe my-globe
    [ "$(cat my-globe/shaders/globe.frag)" = mine ]
}

@test "a scene under scenes/ beats a built-in one, and a batch goes on past a failure" {
    put scenes/globe.yaml 'background: "#123456"' 'objects: [{mesh: cube}]'
    run -2 --separate-stderr glshot render nothing globe hammer -r 32 -o all/ --json
    [ "$(jq -c '[.results[] | .output]' <<<"$output")" = '[null,"all/globe.png","all/hammer.png"]' ]
    pixel_is all/globe.png 0 0 18,52,86,255 0
}

@test "watch draws again after each change, and outlives an error" {
    put lib.glsl 'const vec4 c = vec4(1, 0, 0, 1);'
    frag a.frag c '#include "lib.glsl"'
    glshot render a.frag -r 4 --watch 2>log 3>&- &
    watcher=$!
    eventually pixel_is a.png 0 0 255,0,0,255
    put lib.glsl broken words
    eventually grep -q 'lib.glsl:[12]' log
    put new.glsl 'const vec4 c = vec4(0, 1, 0, 1);'
    mv new.glsl lib.glsl
    eventually pixel_is a.png 0 0 0,255,0,255
    kill $watcher
}
