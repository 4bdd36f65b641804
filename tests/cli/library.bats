# libglshot, as programs link it.
load helpers

@test "the library's own tests pass" {
    mkdir locales
    localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8
    LOCPATH=$PWD/locales "${GLSHOT%/*}/tests/library_tests"
}

@test "the libraries export the header's functions and nothing else, under a soname" {
    ! is_sanitised || skip 'there are no libraries'
    grep -oP '^\w.*\K\bglshot_\w+(?=\()' "$ROOT/include/glshot.h" | sort >declared
    nm -D --defined-only "${GLSHOT%/*}/libglshot.so" | grep -oP ' [^A] \K[^@]+' | sort | diff declared -
    nm -g --defined-only "${GLSHOT%/*}/libglshot.a" | grep -oP ' . \K.+' | sort | diff declared -
    gives 0 'SONAME *libglshot.so.1' objdump -p "${GLSHOT%/*}/libglshot.so"
}

@test "a C++ program with the static library draws the command line's bytes, and compares with no GL" {
    ! is_sanitised || skip 'there are no libraries'
    read -ra flags < <(pkg-config --static --cflags --libs glshot | sed 's/-lglshot/-l:libglshot.a/')
    g++ -std=c++11 -Wall -Wextra -pedantic -Werror "$ROOT/tests/library/client.cc" "${flags[@]}" -o client
    make_models
    put unset.frag 'void main() { float x; for (int i = 0; i < 3; i++) x += 0.2; gl_FragColor = vec4(x, gl_FragCoord.xy / 64.0, 1); }'
    for scene in maps.glb cone.stl layers.glb mirror-ball unset.frag; do
        ./client draw $scene ours.png resolution 64x48 angle 25
        glshot render -q $scene -r 64x48 -a 25 -o theirs.png
        same ours.png theirs.png
        gives 0 'rounding: no pixel differs' without_gl ./client compare ours.png theirs.png
    done
    convert ours.png -flop flopped.png
    gives 1 'drift: ' without_gl ./client compare flopped.png theirs.png
    gives 3 'cannot open an OpenGL context' without_gl ./client draw cone.stl ours.png
}

@test "an object's matrix stands for scale, rotate and translate" {
    scene() { put "$1.yaml" 'resolution: 64' 'camera: {position: [0, 0, 9]}' "objects: [{mesh: torus, $2}]"; }
    scene keys 'scale: [-2, 1, 1], rotate: {axis: [0, 0, 1], degrees: 90}, translate: [1, 0.5, 0]'
    scene rows 'matrix: [[0, -1, 0, 1], [-2, 0, 0, 0.5], [0, 0, 1, 0], [0, 0, 0, 1]]'
    scene flat 'matrix: [0, -1, 0, 1, -2, 0, 0, 0.5, 0, 0, 1, 0, 0, 0, 0, 1]'
    glshot render -q --strict ./*.yaml -o .
    same rows.png flat.png
    glshot compare keys.png rows.png
    scene columns 'matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]'
    scene short 'matrix: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]'
    scene both 'scale: 2, matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]'
    gives 2 'columns.yaml:3:*last row*transposed' glshot render columns.yaml
    gives 2 '16 numbers in rows' glshot render short.yaml
    gives 2 'stands in place of' glshot render both.yaml
}
