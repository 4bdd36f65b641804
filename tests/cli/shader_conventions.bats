# Shaders for three.js, p5.js, raylib and Flutter. The values for the first two are what they drew in Chromium.
load helpers

RED=255,0,0,255 GREEN=0,255,0,255 BLUE=0,0,255,255 YELLOW=255,255,0,255 BLACK=0,0,0,255

# t.png is red above green. half.png is white at half alpha.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    convert -size 8x4 xc:red xc:lime -append png32:t.png
    convert -size 2x2 'xc:#ffffff80' png32:half.png
}

# FILE, and the colours near the top left and the bottom right of a picture of 16 by 16.
corners() {
    pixel_is "$1" 3 3 "$2" && pixel_is "$1" 12 12 "$3"
}

# Draws each into a file of its name, and fails on any warning.
draw_all() {
    glshot render -q --strict -r 16 -o '{name}.png' "$@"
}

# NAME VERTEX_STATEMENTS COLOUR [DECLARATIONS]
p5() {
    put "$1.vert" 'attribute vec3 aPosition, aNormal;' 'attribute vec2 aTexCoord;' 'varying vec2 at;' 'varying vec3 where;' \
        'uniform mat4 uModelViewMatrix, uProjectionMatrix;' "void main() { at = aTexCoord; where = aPosition; $2; }"
    put "$1.frag" 'precision mediump float;' 'varying vec2 at;' 'varying vec3 where;' "${4:-}" "void main() { gl_FragColor = $3; }"
}
STRETCHED='vec4 p = vec4(aPosition, 1.0); p.xy = p.xy * 2.0 - 1.0; gl_Position = p'
PROJECTED='gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1.0)'

# NAME COLOUR [DECLARATIONS]
raylib() {
    put "$1.fs" '#version 330' 'in vec2 fragTexCoord;' 'in vec4 fragColor;' 'uniform vec4 colDiffuse;' 'uniform sampler2D texture0;' \
        "${3:-}" 'out vec4 finalColor;' "void main() { finalColor = fragColor * colDiffuse * $2; }"
}

flutter() {
    put "$1.frag" '#version 460 core' '#include <flutter/runtime_effect.glsl>' 'uniform vec2 uSize;' "${3:-}" 'out vec4 colour;' \
        "void main() { vec2 at = FlutterFragCoord() / uSize; colour = $2; }"
}

@test "p5.js's rectangle covers the picture, with v up when stretched and down through its matrices" {
    p5 stretched "$STRETCHED" 'vec4(step(0.5, at), 0, 1)'
    p5 plane 'gl_Position = vec4(aPosition.xy * 2.0, 0.0, 1.0)' 'vec4(step(0.5, at), 0, 1)'
    p5 projected "$PROJECTED" 'vec4(step(0.5, where.x), step(0.5, where.y) * step(0.5, at.y), 0, 1)'
    p5 premultiplied "$STRETCHED" 'vec4(0.5, 0, 0, 0.5) * uMaterialColor' 'uniform vec4 uMaterialColor;'
    mkdir shared
    p5 shared/base "$STRETCHED" 'vec4(1)'
    mv shared/base.frag shared/other.frag
    sed -i 's/vec4(1)/vec4(step(0.5, where.xy), 0, 1)/' shared/other.frag
    draw_all stretched.frag plane.frag projected.frag premultiplied.frag shared/other.frag
    for name in stretched plane other; do corners $name.png $GREEN $RED; done
    corners projected.png $BLACK $YELLOW
    pixel_is premultiplied.png 8 8 128,0,0,255
}

@test "p5.js's images start at the top, are clamped and are premultiplied, and a filter needs no vertex shader" {
    local sampler='uniform sampler2D tex0;'
    p5 flipped "$STRETCHED" 'texture2D(tex0, vec2(0, 1.0 - at.y) * 3.0 - 1.0)' "$sampler"
    p5 projected "$PROJECTED" 'texture2D(tex0, at)' "$sampler"
    put filter.frag 'precision highp float;' 'varying vec2 vTexCoord;' "$sampler" 'uniform vec2 texelSize, canvasSize;' \
        'void main() { gl_FragColor = texture2D(tex0, vTexCoord * texelSize * canvasSize) + vec4(0, 0, step(0.5, vTexCoord.y), 0); }'
    draw_all flipped.frag projected.frag filter.frag --texture tex0=t.png
    corners flipped.png $RED $GREEN
    corners projected.png $RED $GREEN
    corners filter.png $RED 0,255,255,255
    draw projected.frag -r 4 --texture tex0=half.png --background '#00f'
    pixel_is out.png 1 1 128,128,255,255
}

@test "in p5.js y points down, in eye space and in its own shapes, and a model stays upright" {
    square tile 'Kd 1 1 1'
    p5 up "$PROJECTED; where.x = (uModelViewMatrix * vec4(aPosition, 1.0)).y" \
        'vec4(step(0.0, where.xy), step(0.5, at.y), 1) * float(gl_FrontFacing)'
    draw up.frag -r 16 --mesh plane --host p5
    corners out.png $BLACK 255,255,255,255
    draw up.frag -r 16 --mesh tile.obj
    corners out.png 255,255,255,255 $BLACK # other WebGL has the same names
    sed -i 's/at = aTexCoord;/vec4 positionVec4; &/' up.vert
    draw up.frag -r 16 --mesh tile.obj
    corners out.png $GREEN 255,0,255,255
}

@test "a ShaderMaterial gets three.js's declarations, is opaque, and finds its vertex shader by name" {
    local place='gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);'
    put a/vertex.glsl 'varying vec2 vUv;' 'varying vec3 vNormal;' "void main() { vUv = uv; vNormal = normal; $place }"
    put a/fragment.glsl 'varying vec2 vUv;' 'varying vec3 vNormal;' 'void main() { gl_FragColor = vec4(step(0.5, vUv), 0, 0.25); }'
    put a/glsl3_vs.glsl 'out vec3 tint;' 'void main() {' '  tint = color.rgb * tangent.xyz + vec3(uv1, 0);' \
        '  gl_Position = instanceMatrix * vec4(position, 1.0);' '}'
    put a/glsl3_fs.glsl 'in vec3 tint;' 'out vec4 own;' 'float luminance(vec3 c) { return c.r; }' \
        'void main() { own = vec4(luminance(tint), 0, 0, 1); }'
    put a/encoded.frag 'void main() {' '  gl_FragColor = LinearTransferOETF(vec4(0.5, luminance(vec3(1, 0, 0)), 0, 1));' \
        '  gl_FragColor.b = sRGBTransferOETF(sRGBTransferEOTF(vec4(0.25))).b / 12.92 / 8.0;' \
        '  #include <tonemapping_fragment>' '  #include <encodings_fragment>' '}'
    draw_all a/fragment.glsl a/glsl3_fs.glsl a/encoded.frag
    corners fragment.png $GREEN $RED
    corners glsl3_fs.png $RED $RED
    pixel_is encoded.png 8 8 188,127,8,255
    glshot check --strict a/glsl3_fs.glsl -D USE_COLOR_ALPHA
    glshot check --strict a --json | json_holds '[.. | strings | select(test("vertex|_vs"))] == []'
    gives 2 'if this is a vertex shader' glshot render a/vertex.glsl
}

@test "three.js's chunks come from its package, by any folder of that" {
    local chunks=node_modules/three/src/renderers/shaders/ShaderChunk
    # shellcheck disable=SC2016
    put $chunks/common.glsl.js 'export default /* glsl */`' '#define LEVEL 1.0' 'float broken() { return OOPS; }' '`;'
    put a.vert 'void main() { gl_Position = vec4(position, 1.0); }'
    put a.frag '#include <common>' 'void main() { gl_FragColor = vec4(0, 0, LEVEL, 1); }'
    gives 2 '-I node_modules/three' glshot render a.frag
    gives 2 'common.glsl.js:3:*OOPS' glshot check a.frag -I node_modules
    glshot check --strict a.frag -I $chunks -D OOPS=0.0
    draw a.frag -r 4 -I node_modules/three -D OOPS=0.0
    pixel_is out.png 1 1 $BLUE
}

@test "a ShaderMaterial for WebGL 1 may use the names that WebGL 2 has taken" {
    put old.vert 'varying vec2 vUv;' 'void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }'
    put old.frag 'uniform sampler2D texture;' 'varying vec2 vUv;' 'float round(float x) { return floor(x); }' \
        'void main() { gl_FragColor = texture2D(texture, vUv) * round(1.75); }'
    draw_all old.frag --texture texture=t.png
    corners old.png $RED $GREEN
    glshot check --portable old.frag
    echo 'float broken() { return nothing; }' >>old.frag
    gives 2 'old.frag:5:*nothing' glshot check old.frag
}

@test "a ShaderMaterial that counts three.js's lights gets one from the camera, or asks for the values of its own" {
    put sun.vert 'varying vec3 n;' 'void main() {' '  n = normalMatrix * normal;' \
        '  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);' '}'
    put sun.frag 'varying vec3 n;' 'struct Light { vec3 direction, color; };' 'uniform Light directionalLights[NUM_DIR_LIGHTS];' \
        '#if NUM_POINT_LIGHTS > 0' '#error' '#endif' 'void main() {' '  gl_FragColor = vec4(0, 0, 1, 1);' '#if NUM_DIR_LIGHTS > 0' \
        '  for (int i = 0; i < NUM_DIR_LIGHTS; i++)' \
        '    gl_FragColor.rgb += directionalLights[i].color * step(0.9, dot(normalize(n), directionalLights[i].direction));' \
        '#endif' '}'
    draw_all sun.frag -a 70 -e 30
    pixel_is sun.png 8 8 255,255,255,255
    pixel_is sun.png 3 8 $BLUE
    pixel_is sun.png 0 0 $BLACK
    draw_all sun.frag -D NUM_DIR_LIGHTS=2 --set 'directionalLights[0].color=1,0,0' \
        --set 'directionalLights[1].color=0,0.2,0' --set 'directionalLights[1].direction=0,0,1'
    pixel_is sun.png 8 8 255,51,255,255
    cp sun.vert lamp.vert
    put lamp.frag 'struct Light { vec3 color; };' 'uniform Light pointLights[1];' 'void main() {' '  gl_FragColor = vec4(1);' \
        '#if NUM_POINT_LIGHTS > 0' '  gl_FragColor.r = luminance(pointLights[0].color);' '#endif' '}'
    gives 0 'nothing sets uniform ?pointLights?0?.color' glshot render lamp.frag
}

@test "a host's shader that needs normals gets a sphere, and one for points says so" {
    put lit.vert 'varying vec3 n;' 'void main() {' '  n = normalMatrix * normal;' \
        '  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);' '}'
    put lit.frag 'varying vec3 n;' 'void main() { gl_FragColor = vec4(step(0.0, n.xy), isOrthographic, 1); }'
    draw lit.frag -r 16 --ortho -a 90
    pixel_is out.png 5 5 0,255,255,255
    pixel_is out.png 10 10 255,0,255,255
    pixel_is out.png 0 0 $BLACK
    draw lit.frag -r 16 --mesh fullscreen
    pixel_is out.png 0 0 255,255,255,255
    put lit.frag 'void main() { gl_FragColor = vec4(gl_PointCoord, 1, 1); }'
    gives 1 'for points*--mesh' glshot render lit.frag -r 4
}

@test "raylib's textures start at the top, repeat unfiltered, and are a model's own or white" {
    raylib map 'texture(texture0, fragTexCoord + 1.0)'
    raylib down 'vec4(step(0.5, fragTexCoord), 0, 1)'
    raylib lit 'vec4(step(0.0, fragNormal.y), step(0.0, fragPosition.x), 0, 1) * texture(texture0, fragTexCoord)' \
        'in vec3 fragNormal, fragPosition;'
    draw map.fs -r 16 --texture texture0=t.png
    pixel_is out.png 3 7 $RED
    pixel_is out.png 3 8 $GREEN
    draw_all down.fs lit.fs
    corners down.png $BLACK $YELLOW
    pixel_is lit.png 5 5 $RED
    pixel_is lit.png 10 10 $GREEN
    gives 1 'texture0*white*--texture texture0=FILE' glshot render map.fs -r 4
    glshot check --strict map.fs
    square tile 'map_Kd t.png'
    draw map.fs -r 16 --mesh tile.obj
    corners out.png $RED $GREEN
}

@test "Flutter's y points down, in tiles too, and its colours are premultiplied" {
    flutter down 'vec4(step(0.5, at), step(0.0, -dFdy(gl_FragCoord.y)), 1)'
    flutter image 'texture(uTexture, at * vec2(1, uHeight / 16.0))' 'uniform sampler2D uTexture; uniform float uHeight;'
    draw down.frag -r 16 --supersample 2
    corners out.png $BLACK $YELLOW
    draw image.frag -r 16 --texture uTexture=t.png
    corners out.png $RED $GREEN
    draw image.frag -r 4 --texture uTexture=half.png --background transparent
    pixel_is out.png 1 1 255,255,255,128
    flutter radius 'vec4(size, 0, 0, 1)' 'uniform float size;'
    gives 0 'nothing sets uniform ?size?' glshot render radius.frag -r 4
}

@test "each host sees a pass the right way up, and a scene's own sampling beats the host's" {
    frag first.frag 'vec4(step(0.5, at.y), step(at.y, 0.5), 0, 1)' 'in vec2 at;'
    flutter flutter 'texture(texture0, at)' 'uniform sampler2D texture0;'
    p5 p5 "$PROJECTED" 'texture2D(texture0, at)' 'uniform sampler2D texture0;'
    raylib raylib 'texture(texture0, fragTexCoord)'
    local -A shaders=([flutter]=flutter.frag [p5]='{vertex: p5.vert, fragment: p5.frag}' [raylib]=raylib.fs)
    for name in flutter p5 raylib; do
        put $name.yaml 'passes: {first: {shader: first.frag}}' \
            "objects: [{mesh: fullscreen, shader: ${shaders[$name]}, textures: {texture0: {pass: first}}}]"
    done
    flutter beyond 'texture(texture0, at + 1.0)' 'uniform sampler2D texture0;'
    put repeat.yaml 'objects: [{mesh: fullscreen, shader: beyond.frag, textures: {texture0: {file: t.png, wrap: repeat}}}]'
    draw_all ./*.yaml
    for name in flutter p5 raylib repeat; do corners $name.png $RED $GREEN; done
}

@test "a shader that fits two hosts is refused until one is named, and a named host beats the text" {
    p5 both "$STRETCHED" 'colDiffuse' 'uniform vec4 colDiffuse;'
    gives 2 'p5.js or for raylib*--host p5 or --host raylib' glshot render both.frag
    draw both.frag -r 4 --host raylib
    pixel_is out.png 1 1 255,255,255,255
    gives 2 'did you mean ?three?' glshot render both.frag --host threejs
    frag plain.frag 'vec4(step(0.5, fragTexCoord), 0, 1)' 'in vec2 fragTexCoord;'
    put plain.yaml 'objects: [{mesh: fullscreen, shader: plain.frag, host: glsl}]'
    draw plain.yaml -r 16
    corners out.png $GREEN $RED
}

@test "a host's vertex shader is found for a scene and among a folder's, and never taken by a stranger" {
    p5 sketch/effect "$STRETCHED" 'texture2D(tex, vec2(at.x, 1.0 - at.y))' 'uniform sampler2D tex;'
    sed -i 's/\bat\b/vTexCoord/g' sketch/effect.*
    cp sketch/effect.frag sketch/second.frag
    put scene.yaml 'objects: [{mesh: fullscreen, shader: sketch/effect.frag}]'
    put alone.yaml 'objects: [{mesh: fullscreen, shader: {fragment: sketch/effect.frag}, bind: {where: v_position}}]'
    draw_all sketch/second.frag scene.yaml alone.yaml --texture tex=t.png
    corners second.png $RED $GREEN
    corners scene.png $RED $GREEN
    corners alone.png $GREEN $RED
    glshot info sketch/second.frag --json | json_holds '.results[0] | .dialect == "p5.js" and .vertex_shader == "sketch/effect.vert"'
    put app/glshot.yaml 'version: 1'
    put app/vertex/left.glsl 'void main() { gl_Position = vec4(position.x * 0.5 - 0.5, position.y, 0, 1); }'
    put app/fragment/left.glsl 'void main() { gl_FragColor = vec4(1, 0, 0, 1); }'
    cp app/vertex/left.glsl app/vertex.glsl
    for name in fragment.glsl stranger.frag; do cp app/fragment/left.glsl app/$name; done
    draw_all app/fragment/left.glsl app/stranger.frag
    corners left.png $RED $BLACK
    corners stranger.png $RED $RED
}
