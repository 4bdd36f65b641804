# What a file may name, and the search for a model's lost files.
load helpers

# PATH COLOUR
picture() {
    mkdir -p "$(dirname "$1")"
    convert -size 4x4 "xc:$2" "PNG24:$1"
}

# A square that fills the middle of the picture, unlit but for its texture: PATH TEXTURE
square() {
    put "${1%.obj}.mtl" 'newmtl m' 'Kd 0 0 0' 'Ke 1 1 1' "map_Ke $2"
    put "$1" "mtllib $(basename "${1%.obj}").mtl" 'v 0 0 0' 'v 1 0 0' 'v 1 1 0' 'v 0 1 0' 'vt 0 0' 'usemtl m' 'f 1/1 2/1 3/1 4/1'
}

# COLOUR ARGUMENT...: the picture is whole, and its middle has that colour.
shows() {
    glshot render "${@:2}" -r 16 --environment none --tone-map none -o out.png
    pixel_is out.png 8 8 "$1,255" 3
}

# STATUS ARGUMENT...: the private folder is refused, nothing of it is shown, and the hint works.
refuses() {
    rm -f out.png
    run "-$1" glshot render "${@:2}" -r 16 --tone-map none -o out.png
    [[ $output == *"--allow-read $PWD/private"* && $output != *the-secret* ]]
    [ ! -e out.png ] || ! pixel_is out.png 8 8 255,0,0,255 100
    run glshot render "${@:2}" -r 16 -o out.png --allow-read private
    [[ $output != *--allow-read* ]]
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    picture private/p.png red
    put private/notes.txt 'the-secret line'
    square private/m.obj p.png
}

@test "a model cannot show a private picture, by any way of naming it" {
    mkdir -p up/load
    ln -s ../../private/p.png up/load/link.png
    ln -s ../../private up/load/folder
    ln -s ../private up/textures
    for name in ../../private/p.png "$PWD/private/p.png" "file://$PWD/private/p.png" '..\..\private\p.png' link.png folder/p.png ../textures/p.png; do
        square up/load/a.obj "$name"
        refuses 1 up/load/a.obj
    done
    for name in p.png ../../PRIVATE/P.PNG C:/x/folder/p.png; do
        square up/load/a.obj "$name"
        gives 1 'texture is missing' glshot render up/load/a.obj -r 8 -o out.png
    done
    shows 255,0,0 up/load/a.obj --allow-read private
    put up/load/b.obj 'mtllib ../../private/m.mtl' 'v 0 0 0' 'v 1 0 0' 'v 1 1 0' 'usemtl m' 'f 1 2 3'
    refuses 2 up/load/b.obj
    put up/load/c.gltf '{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],' \
        '"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}], "bufferViews": [{"buffer": 0, "byteLength": 12}],' \
        '"accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],' \
        '"buffers": [{"byteLength": 12, "uri": "%2e%2e/../private/notes.txt"}]}'
    refuses 2 up/load/c.gltf
    put up/load/d.ply ply 'format ascii 1.0' 'comment TextureFile ../../private/p.png' 'element vertex 3' 'property float '{x,y,z,s,t} \
        'element face 1' 'property list uchar int vertex_indices' end_header '0 0 0 0 0' '1 0 0 0 0' '0 1 0 0 0' '3 0 1 2'
    refuses 1 up/load/d.ply
    put up/load/e.x3d '<X3D><Scene><Shape><Appearance><Material/>' "<ImageTexture url='\"../../private/p.png\"'/>" \
        '</Appearance><Box/></Shape></Scene></X3D>'
    refuses 1 up/load/e.x3d
}

@test "scenes, shaders, packages and rules cannot read private files" {
    put up/a.frag '#include "../private/notes.txt"' 'void main() {}'
    refuses 2 up/a.frag
    toy up/b.frag 'texture(iChannel0, uv).rgb' '#iChannel0 "file://../private/p.png"'
    refuses 2 up/b.frag
    put up/c.fs '/*{"IMPORTED": {"t": {"PATH": "../private/p.png"}}}*/' 'void main() { gl_FragColor = IMG_THIS_PIXEL(t); }'
    refuses 2 up/c.fs
    toy up/d.frag 'uv, 0' '#include "notes.txt"'
    for scene in 'objects: [{mesh: ../private/m.obj}]' 'objects: [{mesh: fullscreen, shader: ../private/notes.txt}]' \
        '{environment: ../private/p.png, objects: [{mesh: cube}]}' '{include: ../private, objects: [{mesh: fullscreen, shader: d.frag}]}' \
        '{buffers: {b: {file: ../private/notes.txt}}, objects: [{mesh: cube}]}'; do
        put up/s.yaml "$scene"
        refuses 2 up/s.yaml
    done
    cd up
    put s.yaml 'resolution: 4' 'tolerance: {mask: ../private/p.png}' 'objects: [{mesh: cube}]'
    gives 1 --allow-read glshot test s.yaml --update
    put glshot.yaml 'rules: [{match: "*", prelude: ../private/notes.txt}]'
    gives 2 'glshot.yaml:1:*--allow-read' glshot test d.frag
    rm glshot.yaml
    mkdir scenes
    ln -s ../../private/notes.txt scenes/a.yaml
    run -1 glshot test
    [[ $output == *--allow-read* && $output != *the-secret* ]]
    run -1 grep -r the-secret glshot-report
    mkdir shots
    ln -s ../../private/p.png shots/a.png
    gives 1 --allow-read glshot test --images shots --update
    [ ! -e golden/a.png ]
    mv shots golden
    picture shots/a.png blue
    gives 1 --allow-read glshot test --images shots
    [ -z "$(find glshot-report -name '*.png' ! -name overview.png)" ] # which is made from the others
}

@test "projects, batches and what is typed widen the reach, and hidden files stay out of it" {
    picture p/art/t.png lime
    picture p/.cache/t.png lime
    square p/models/a.obj ../art/t.png
    toy p/fx/a.frag tint '#include "../lib/tint.glsl"'
    put p/lib/tint.glsl '#include "../green.glsl"'
    put p/green.glsl 'const vec3 tint = vec3(0, 1, 0);'
    put p/scenes/deep/model.yaml 'objects: [{mesh: ../../models/a.obj}]'
    put p/scenes/shader.yaml 'objects: [{mesh: fullscreen, shader: ../fx/a.frag}]'
    shows 0,255,0 p/scenes/deep/model.yaml
    shows 0,255,0 p/scenes/shader.yaml
    gives 2 --allow-read glshot render p/fx/a.frag
    shows 0,255,0 p/fx/a.frag -I p
    glshot check p
    mkdir p/.git
    shows 0,255,0 p/fx/a.frag
    gives 1 --allow-read glshot render p/models/a.obj -r 8 -o out.png
    glshot render p/models/a.obj -r 8 -o out.png --allow-read p/art/t.png
    rm -r p/scenes
    glshot render p -r 8 -o batch/
    touch p/glshot.yaml
    shows 0,255,0 p/models/a.obj
    square p/models/a.obj ../.cache/t.png
    gives 1 hidden glshot render p/models/a.obj -r 8 -o out.png
    shows 0,255,0 p/models/a.obj --allow-read p/.cache
    mv p .hidden
    shows 0,255,0 .hidden/fx/a.frag
    toy .hidden/fx/b.frag 'texture(iChannel0, uv).rgb'
    shows 255,0,0 .hidden/fx/b.frag --texture iChannel0=private/p.png
    glshot render .hidden/fx/b.frag --each iChannel0=private -o filtered/
    mkdir uploads
    ln -s ../private/m.obj uploads/m.obj
    gives 2 'leads to*--allow-read' glshot render uploads -r 8 -o batch/
    gives 2 'a folder or a file that exists' glshot render globe --allow-read nowhere
}

@test "a lost texture is looked for in the usual folders, and one found by its name alone is named" {
    for folder in meshes meshes/Textures meshes/materials/textures Textures materials/textures; do
        rm -rf arm
        picture "arm/$folder/T.png" lime
        square arm/meshes/a.obj 'model://arm/art/t.png'
        gives 0 "T.png stands in for ?model://arm/art/t.png" shows 0,255,0 arm/meshes/a.obj
    done
    picture arm/meshes/art/t.png blue
    shows 0,0,255 arm/meshes/a.obj --strict
    # The path exists, but may not be read.
    square arm/meshes/a.obj "$PWD/private/p.png"
    picture arm/meshes/p.png lime
    shows 0,255,0 arm/meshes/a.obj
}

@test "the search never takes a picture that glshot wrote, and reads each folder once" {
    square chair.obj 'C:\art\chair.png'
    gives 1 missing glshot render chair.obj -r 8
    gives 1 missing glshot render chair.obj -r 8 -o again.png
    square stool.obj stool.png
    for _ in 1 2; do gives 1 missing glshot render stool.obj -r 8; done
    square stool-far.obj stool.png
    gives 1 'stool.png is an incomplete picture' glshot render stool-far.obj -r 8
    toy blue.frag '0, 0, 1'
    glshot render blue.frag -r 4 -o baked/a.png
    square baked/z.obj a.png
    shows 0,0,255 baked/z.obj
    put baked/a.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    gives 2 'baked/a.png: this ' glshot render baked -j 1 -r 8 -o baked/
    picture many/t.png lime
    for i in 1 2 3 4 5 6; do square many/$i.obj "C:\\art$i\\T.PNG"; done
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 strace -f -o trace -e trace=openat glshot render many -q -j 1 -r 8 -o out/
    grep '"many", .*O_DIRECTORY' trace
    [ "$(grep -c '"many", .*O_DIRECTORY' trace)" -lt 6 ]
}
