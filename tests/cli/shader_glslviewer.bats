load helpers

GREEN=0,255,0,255

# FILE DECLARATIONS CONDITION...: green if all hold. Otherwise red is the number of the last that does not.
asserting() {
    local lines=() i
    for ((i = 3; i <= $#; i++)); do
        lines+=("if (!(${!i})) gl_FragColor = vec4($((i - 2)). / 255., 0, 0, 1);")
    done
    put "$1" '#define IS(a, b) (distance(a, b) < .002)' "$2" 'void main() { gl_FragColor = vec4(0, 1, 0, 1);' "${lines[@]}" '}'
}

@test "glslViewer's buffers need no scene file" {
    put a.frag 'uniform sampler2D u_buffer0; // 3x5' 'uniform sampler2D u_doubleBuffer0; uniform vec2 u_resolution;' 'void main() {' \
        '#if defined(BUFFER_0)' 'gl_FragColor = vec4(0, u_resolution / 255., 0);' '#elif defined(DOUBLE_BUFFER_0)' \
        'gl_FragColor = texture2D(u_doubleBuffer0, vec2(0)) + vec4(.1, 0, 0, 1);' '#else' \
        'gl_FragColor = texture2D(u_buffer0, vec2(0)) + min(texture2D(u_doubleBuffer0, vec2(0)), 1.);' '#endif' '}'
    draw a.frag -r 2 -t 0.1
    pixel_is out.png 0 0 102,3,5,255
}

@test "a background, a floor and post-processing are drawn, for a bare shader and for a scene that names it" {
    put a.frag 'uniform sampler2D u_scene; uniform vec2 u_resolution;' 'void main() {' \
        '#ifdef BACKGROUND' 'gl_FragColor = vec4(.2, 0, 0, 1);' \
        '#elif defined( POSTPROCESSING )' 'gl_FragColor = vec4(texture2D(u_scene, gl_FragCoord.xy / u_resolution).gbr, 0);' \
        '#elif defined(FLOOR)' 'gl_FragColor = vec4(0, FLOOR_AREA / 10., -FLOOR_HEIGHT, 1);' \
        '#else' 'gl_FragColor = vec4(1, .5, 0, 1);' '#endif' '}'
    draw a.frag -r 32 --mesh cube
    pixel_is out.png 0 0 0,0,51,255
    pixel_is out.png 16 16 128,0,255,255
    pixel_is out.png 0 31 221,128,0,255
    put a.yaml 'objects: [{mesh: cube, shader: a.frag}]' 'shots: {all: {}, bare: {hide: floor}}'
    glshot render --strict a.yaml -r 32 --all-shots -o '{shot}.png'
    same all.png out.png
    put up.yaml 'objects: [{mesh: cube, shader: a.frag}]' 'camera: {up: [0, 0, 1]}'
    draw up.yaml -r 32
    same all.png out.png
    pixel_is bare.png 0 31 0,0,51,255
    # With no model there is neither a background nor a floor.
    draw a.frag -r 4
    pixel_is out.png 0 3 128,0,255,255
    # A macro that is given asks for that pass alone.
    draw a.frag -r 32 --mesh cube -D BACKGROUND
    pixel_is out.png 0 0 0,0,0,255
    pixel_is out.png 16 16 51,0,0,255
    put own.yaml 'passes: {scene: {objects: [{mesh: fullscreen, shader: a.frag, defines: {BACKGROUND: 1}}, {mesh: cube, shader: a.frag}]}}' \
        'objects: [{mesh: fullscreen, shader: a.frag, blend: none, defines: {POSTPROCESSING: 1}, textures: {u_scene: {pass: scene}}}]'
    draw own.yaml -r 32
    pixel_is out.png 0 31 0,0,51,255
    pixel_is out.png 16 16 128,0,255,255
}

@test "macros that are a shader's own switches make no passes" {
    put likely.frag 'uniform vec2 u_resolution;' 'void main() { gl_FragColor = vec4(0, u_resolution.x, 0, 1);' \
        '#if defined(BACKGROUND)' 'gl_FragColor.r = 1.;' '#endif' '#ifdef POSTPROCESSING' 'gl_FragColor.b = 1.;' '#endif' '}'
    sed 's/u_resolution/resolution/' likely.frag >other.frag
    sed '1i // #define BACKGROUND' likely.frag >comment.frag
    sed '1i #define BACKGROUND' likely.frag >own.frag
    put shot.yaml 'objects: [{mesh: cube, shader: likely.frag}]' 'background: "#000"' 'shots: {off: {}, on: {defines: {BACKGROUND: 1}}}'
    glshot render --strict likely.frag other.frag comment.frag own.frag --mesh cube -r 16 -o out/
    pixel_is out/likely.png 0 0 255,255,0,255
    pixel_is out/likely.png 8 8 "$GREEN"
    pixel_is out/other.png 0 0 0,0,0,255
    same out/comment.png out/other.png
    pixel_is out/own.png 0 0 0,0,0,255
    draw shot.yaml --shot off -r 16
    same out.png out/other.png
}

@test "the light and the camera are glslViewer's, unless they are given" {
    local light='uniform vec3 u_light, u_lightColor, u_lightDirection, u_camera, u_cameraTarget, u_model;
        uniform float u_lightIntensity, u_lightFalloff, u_area, u_cameraDistance, u_cameraNearClip, u_cameraFarClip;
        uniform float u_cameraExposure, u_iblLuminance, u_cameraFov; uniform vec3 u_ssaoSamples[8];
        uniform mat4 u_inverseViewMatrix, u_inverseProjectionMatrix, u_projectionMatrix, u_lightMatrix;'
    asserting flat.frag "$light" 'IS(u_light, vec3(0, 1000, 1000))' 'IS(u_camera, vec3(0, 0, 2))' 'IS(u_cameraDistance, 2.)' \
        'IS(u_cameraNearClip, .01) && IS(u_cameraFarClip, 1000.)' 'IS(u_iblLuminance, .78125)' 'IS(u_cameraExposure * 38400., 1.)' \
        'IS(u_lightColor * u_lightIntensity, vec3(1)) && u_lightFalloff == 0.' 'IS(tan(u_cameraFov / 2.), .5579)' \
        'u_model == vec3(1) && GLSLVIEWER > 300' 'u_ssaoSamples[7].z > 0. && IS(length(u_ssaoSamples[0]), .1)'
    asserting model.frag "$light" 'IS(u_area, sqrt(3.))' 'IS(u_light, vec3(0, 10, 10) * u_area)' 'u_model == vec3(0)' \
        'IS(u_inverseViewMatrix[3].xyz, u_camera)' 'IS(u_inverseProjectionMatrix * u_projectionMatrix * vec4(1), vec4(1))' \
        'IS(u_cameraDistance, 2. * u_area) && u_cameraTarget == vec3(0)' 'IS(u_lightDirection, -normalize(u_light))' \
        'IS((u_lightMatrix * vec4(u_area, 0, 0, 1)).xyz, vec3(.75, .5, 1. / 3. + 1. / (12. * u_area)))'
    put model.yaml 'objects: [{mesh: cube, scale: 2, shader: model.frag}]' 'elevation: 20'
    asserting lamp.frag "$light" 'u_light == vec3(1, 2, 3)' 'u_lightColor == vec3(1, 0, 0)' 'u_lightIntensity == 5.' \
        'IS(u_cameraNearClip, .5)' 'u_camera == vec3(0, 0, 7)'
    put lamp.yaml 'objects: [{mesh: cube, shader: lamp.frag}]' 'uniforms: {u_lightIntensity: 5}' 'camera: {position: [0, 0, 7], near: 0.5}' \
        'lights: [{position: [1, 2, 3], color: "#ff0000"}]'
    asserting own.frag 'uniform vec3 u_light = vec3(4);' 'u_light == vec3(4)'
    glshot render --strict flat.frag model.yaml lamp.yaml own.frag -r 16 -o out/
    for name in flat model lamp own; do
        pixel_is "out/$name.png" 8 8 "$GREEN"
    done
}

@test "the shadow map follows the light" {
    put a.frag '#ifdef LIGHT_SHADOWMAP' 'uniform sampler2D u_lightShadowMap; varying vec4 v_lightCoord;' '#endif' \
        'uniform vec3 u_light;' 'void main() { gl_FragColor = vec4(0, 0, 1, 1);' '#ifdef FLOOR' \
        'gl_FragColor.g = step(v_lightCoord.z, texture2D(LIGHT_SHADOWMAP, v_lightCoord.xy).r) * LIGHT_SHADOWMAP_SIZE / 2048.;' '#endif' '}'
    put a.yaml 'objects: [{mesh: cube, shader: a.frag}]' 'camera: {position: [0, 9, 0.01], ortho: 4}' \
        'shots: {usual: {}, side: {uniforms: {u_light: [5, 5, 0]}}}'
    glshot render --strict a.yaml -r 16 --all-shots -o '{shot}.png'
    pixel_is usual.png 8 4 0,0,255,255
    pixel_is usual.png 4 8 0,255,255,255
    pixel_is side.png 8 4 0,255,255,255
    pixel_is side.png 4 8 0,0,255,255
}

@test "depth, normal, position and a scene buffer agree at every pixel, at any size, with or without a vertex shader" {
    put a.frag '#version 300 es' 'uniform sampler2D u_scene, u_sceneDepth, u_sceneNormal, u_scenePosition, u_sceneBuffer0;' \
        'uniform mat4 u_inverseViewMatrix; uniform mat3 u_normalMatrix; uniform vec2 u_resolution;' \
        'uniform float u_cameraNearClip, u_cameraFarClip, u_area; in vec4 v_position; out vec4 colour;' \
        '#define AT(name) texture(name, gl_FragCoord.xy / u_resolution)' 'void main() {' '#ifdef POSTPROCESSING' \
        'float n = u_cameraNearClip, f = u_cameraFarClip, z = n * f / (f - AT(u_sceneDepth).r * (f - n));' \
        'vec3 world = AT(u_sceneBuffer0).xyz; vec4 eye = AT(u_scenePosition);' \
        'bool agree = abs(z + eye.z) < .01 * z && distance((u_inverseViewMatrix * eye).xyz, world) < .002 * u_area &&' \
        '    distance(u_normalMatrix * normalize(world), AT(u_sceneNormal).xyz) < .05;' \
        'colour = eye.a != AT(u_scene).a || (eye.a == 1. && !agree) ? vec4(1) : vec4(0, eye.a, 0, 1);' \
        '#elif defined(SCENE_BUFFER_0)' 'colour = v_position;' '#else' 'colour = vec4(1);' '#endif' '}'
    put b.vert '#version 300 es' 'in vec4 a_position; in vec3 a_normal; out vec4 v_position; out vec3 v_normal;' \
        'uniform mat4 u_modelMatrix, u_viewProjectionMatrix;' 'void main() { v_position = u_modelMatrix * a_position;' \
        'v_normal = mat3(u_modelMatrix) * a_normal; gl_Position = u_viewProjectionMatrix * v_position; }'
    put small.yaml 'objects: [{mesh: sphere, scale: 0.001, shader: a.frag}]'
    put large.yaml 'objects: [{mesh: sphere, scale: 5000, shader: {fragment: a.frag, vertex: b.vert}}]'
    glshot render --strict small.yaml large.yaml -r 24x16 -a 70 -e 30 -o out/
    for name in small large; do
        pixel_is "out/$name.png" 12 8 "$GREEN"
        [ "$(convert "out/$name.png" -format '%[fx:maxima.r]' info:)" = 0 ]
    done
    draw small.yaml -r 16 --channels mask
    pixel_is out.mask.png 8 8 255,255,255,255
}

@test "a buffer has the scene of the frame before, and in the first frame that of time 0" {
    put a.frag 'uniform sampler2D u_scene, u_buffer0; uniform float u_time;' 'void main() {' \
        '#ifdef BUFFER_0' 'gl_FragColor = texture2D(u_scene, vec2(.5));' '#elif defined(POSTPROCESSING)' \
        'gl_FragColor = vec4(texture2D(u_scene, vec2(.5)).r, texture2D(u_buffer0, vec2(.5)).r, 0, 1);' \
        '#else' 'gl_FragColor = vec4(.2 + u_time * .2, 0, 0, 1);' '#endif' '}'
    put a.yaml 'objects: [{mesh: fullscreen, shader: a.frag}]' 'fps: 1' 'shots: {late: {time: 2}, first: {}}'
    glshot render --strict a.yaml -r 2 --all-shots -o '{shot}.png'
    pixel_is first.png 0 0 51,51,0,255
    pixel_is late.png 0 0 153,102,0,255
}

@test "a pyramid fills the gaps between what is known, at any size" {
    # Any two pixels of one colour must spread it everywhere. Two edges of different colours make a ramp.
    put a.frag 'uniform sampler2D u_pyramid0, u_pyramid1; uniform vec2 u_resolution; uniform vec4 seeds;' 'void main() {' \
        'vec2 at = floor(gl_FragCoord.xy), uv = gl_FragCoord.xy / u_resolution;' '#if defined(PYRAMID_0)' \
        'gl_FragColor = vec4(at == seeds.xy || at == seeds.zw) * vec4(.4, 0, 0, 1);' '#elif defined(PYRAMID_1)' \
        'gl_FragColor = vec4(0, uv.x > .5, 0, 1) * float(abs(uv.x - .5) > .4);' '#else' \
        'gl_FragColor = max(texture2D(u_pyramid0, uv), texture2D(u_pyramid1, uv));' '#endif' '}'
    put a.yaml 'objects: [{mesh: fullscreen, shader: a.frag}]' 'shots:' \
        '  ramp: {resolution: [64, 64], uniforms: {seeds: [9, 9, 50, 50]}}' '  tiny: {resolution: [5, 5], uniforms: {seeds: [2, 2, 3, 3]}}'
    RANDOM=1
    for i in 1 2 3 4 5 6; do
        side=$((16 + RANDOM % 80))
        echo "  s$i: {resolution: $side, uniforms: {seeds: [$((RANDOM % side)), $((RANDOM % side)), $((side / 2)), $((side / 2))]}}"
    done >>a.yaml
    glshot render --strict a.yaml --all-shots -o '{shot}.png'
    [ "$(convert ./*.png -format '%[fx:round(255*minima.r)] %[fx:round(255*maxima.r)]\n' info: | sort -u)" = '102 102' ]
    read -ra row < <(convert ramp.png -crop 64x1+0+32 +repage -channel G -separate -scale 8x1! -depth 8 gray:- | od -An -tu1)
    for i in 1 2 3 4 5 6 7; do
        ((row[i] > row[i - 1]))
    done
    ((row[0] < 40 && row[7] > 215))
}

@test "PYRAMID_ALGORITHM and FLOOD_ALGORITHM get their levels and rounds" {
    put a.frag 'uniform sampler2D u_pyramid0; // 32x16' 'uniform sampler2D u_flood0; // 0.5' 'uniform vec2 u_resolution, u_pixel;' \
        'uniform sampler2D u_pyramidTex0, u_pyramidTex1, u_floodSrc; uniform bool u_pyramidUpscaling;' \
        'uniform int u_pyramidDepth, u_pyramidTotalDepth, u_floodIndex, u_floodTotal;' '#define AT(name) texture2D(name, vec2(.5))' \
        'void main() {' '#if defined(PYRAMID_0) || defined(FLOOD_0)' 'gl_FragColor = vec4(0, 0, 0, 1);' \
        '#elif defined(PYRAMID_ALGORITHM)' 'if (u_pyramidUpscaling) gl_FragColor = AT(u_pyramidTex1) + vec4(0, AT(u_pyramidTex0).r, 0, 0);' \
        'else gl_FragColor = AT(u_pyramidTex0) + vec4(u_resolution.x * u_resolution.y * u_pixel.y + float(u_pyramidDepth * u_pyramidTotalDepth), 0, 0, 0);' \
        '#elif defined(FLOOD_ALGORITHM)' 'gl_FragColor = AT(u_floodSrc) + vec4(0, 0, u_floodIndex * u_floodTotal, 0);' \
        '#else' 'gl_FragColor = vec4((AT(u_pyramid0) + AT(u_flood0)).rgb / 255., 1);' '#endif' '}'
    # Three levels down give 16, 27 and 37. A flood of 16 pixels has five rounds.
    draw a.frag -r 32
    pixel_is out.png 0 0 37,43,50,255 0
}

@test "a flood finds each pixel's nearest seed" {
    put a.frag 'uniform sampler2D u_flood0; uniform vec2 u_resolution, seeds[3];' 'void main() {' \
        'vec2 uv = gl_FragCoord.xy / u_resolution; float least = 9.;' \
        'for (int i = 0; i < 3; i++) least = min(least, distance(uv, (seeds[i] + .5) / u_resolution));' '#ifdef FLOOD_0' \
        'gl_FragColor = vec4(uv * float(least < .001), 0, 1);' '#else' \
        'gl_FragColor = vec4(0, abs(distance(texture2D(u_flood0, uv).xy, uv) - least) < .001, 0, 1);' '#endif' '}'
    draw a.frag -r 37x21 --set seeds=0,0,30,4,11,19
    [ "$(convert out.png -format '%[fx:minima.g]' info:)" = 1 ]
}

@test "an environment is the cube map, and gives the harmonics" {
    convert -size 32x8 xc:red -size 32x8 xc:blue -append sky.png
    # An even light of 1 has 32 * 0.282 times the mean cube of a face's distances, which is 2.2.
    asserting a.frag 'uniform samplerCube u_cubeMap; uniform vec3 u_SH[9];' \
        'IS(textureCube(SCENE_CUBEMAP, vec3(0, 1, 0)).rgb, vec3(1, 0, 0))' 'abs(SCENE_SH_ARRAY[0].r + u_SH[0].b - 19.9) < .3' \
        'u_SH[1].r < -5. && IS(u_SH[1].r, -u_SH[1].b)' 'length(u_SH[2]) + length(u_SH[3]) + length(u_SH[8]) < .01'
    draw a.frag -r 2 --environment sky.png
    pixel_is out.png 0 0 "$GREEN"
    draw a.frag -r 2 --texture u_cubeMap=sky.png
    pixel_is out.png 0 0 "$GREEN"
    gives 2 SCENE_CUBEMAP glshot check a.frag
}

@test "what glslViewer draws and glshot does not makes the picture incomplete" {
    square red 'Kd 1 0 0' 'map_Kd lost.png'
    put plain.frag 'uniform vec3 u_light;' 'void main() { gl_FragColor = vec4(u_light, 1); }'
    draw plain.frag --mesh red.obj -r 4
    put a.frag 'void main() { gl_FragColor = vec4(GLSLVIEWER);' '#if defined(DEVLOOK_SPHERE_0)' '#elif defined(MATERIAL_BASECOLOR)' '#endif' '}'
    gives 1 "a.frag:2: incomplete: glslViewer's DEVLOOK_SPHERE_0*red.obj: incomplete:*materials" glshot render a.frag --mesh red.obj -r 4
}
