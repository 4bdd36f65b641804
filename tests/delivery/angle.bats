# ANGLE on SwiftShader is a driver that shares nothing with Mesa. `make delivery` says where it is.
load ../cli/helpers

setup_file() {
    cc -shared -fPIC -o "$BATS_FILE_TMPDIR/libEGL.so.1" "$ROOT/tests/drivers/angle.c"
    export ANGLE=${ANGLE:-$ROOT/build/angle/libEGL.so}
}

on_angle() {
    LD_LIBRARY_PATH=$BATS_FILE_TMPDIR "$@"
}

@test "every built-in golden passes on ANGLE, with no warning" {
    cp -r "$ROOT"/{scenes,shaders,golden} .
    on_angle glshot test --strict --json >results.json
    json_holds '.tests | length >= 30 and all(.renderer | startswith("ANGLE"))' <results.json
}

@test "the built-in material feeds every attribute that ANGLE keeps" {
    convert -size 8x8 gradient:red-blue map.png
    put a.yaml 'objects:' '- {mesh: torus}' '- {mesh: cube, translate: [2, 0, 0], material: {color_map: map.png}}'
    draw a.yaml -r 64
    on_angle glshot render -q --strict a.yaml -r 64 -o angle.png
    glshot compare out.png angle.png
    on_angle glshot render -q --strict a.yaml -r 32 --channels color,depth,normal,albedo,id -o channels/
}
