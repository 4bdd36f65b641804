# Choosing a GPU, and what one may do or lack. tests/drivers/mock.c stands in for the GPUs.
load helpers

setup_file() {
    cc -shared -fPIC -o "$BATS_FILE_TMPDIR/libEGL.so.1" "$ROOT/tests/drivers/mock.c"
    MESA=$(cc -print-file-name=libEGL.so.1)
    export MESA
}

# KINDS COMMAND...
with_gpus() {
    MOCK_GPUS=$1 LD_LIBRARY_PATH=$BATS_FILE_TMPDIR "${@:2}"
}

# KINDS RENDERER [FLAG...]
chooses() {
    toy a.frag 'uv, 0.'
    with_gpus "$1" draw a.frag -r 2 "${@:3}"
    gives 0 "$2" identify -format '%[glshot:renderer]' out.png
}

hide_extension() {
    export MESA_EXTENSION_OVERRIDE=-$1
}

# FILE VALUE...: the first pixel's floats.
starts_with() {
    /usr/bin/python3 -c 'import sys, numpy as n; got = n.load(sys.argv[1])[0, 0]
n.testing.assert_allclose(got[:len(sys.argv) - 2], n.float32(sys.argv[2:]), rtol=1e-6)' "$@"
}

@test "CUDA_VISIBLE_DEVICES picks by ordinal or UUID, and can hide every GPU" {
    unset CUDA_VISIBLE_DEVICES
    chooses 201 'GPU 0'
    CUDA_VISIBLE_DEVICES=1 chooses 201 'GPU 2'
    CUDA_VISIBLE_DEVICES=2 chooses hh0 'GPU 2'
    CUDA_VISIBLE_DEVICES=GPU-a1a1a1a1-a1 chooses 201 'GPU 1'
    CUDA_VISIBLE_DEVICES='' chooses 01 llvmpipe
    CUDA_VISIBLE_DEVICES=-1 chooses hg 'GPU 1'
    CUDA_VISIBLE_DEVICES=-1 chooses 01 'GPU 1' --device 1
    CUDA_VISIBLE_DEVICES=-1 gives 3 'CUDA_VISIBLE_DEVICES leaves no GPU' with_gpus 01 draw a.frag --device gpu
}

@test "--device gpu never draws in software, and auto says when it has to" {
    chooses xsg 'GPU 2' --device gpu
    gives 3 'on a GPU*no driver lists a GPU' with_gpus '' draw a.frag --device gpu
    gives 3 'does not start*draws in software' with_gpus xs draw a.frag --device gpu
    gives 3 'on a GPU' with_gpus g draw a.frag --device gpu --backend osmesa
    gives 3 'no such device' with_gpus s glshot info --device gpu
    gives 0 'has a GPU, but its driver did not load*device 0: the driver does not start' with_gpus x glshot render a.frag -r 2
    chooses x llvmpipe --device software
}

@test "a reset loses one picture, with exit 3, and the batch goes on" {
    toy a.frag 'uv, 0.'
    toy b.frag '1, 0, 0'
    MOCK_RESET=1 gives 3 'GPU was reset' with_gpus g glshot render a.frag b.frag -r 2 -j 1 -o out/
    [ ! -e out/a.png ]
    pixel_is out/b.png 0 0 255,0,0,255 0
    put old.frag '#version 120' 'void main() { gl_FragColor = vec4(1); }'
    MOCK_RESET=1 gives 3 'GPU was reset' with_gpus g draw old.frag -r 2
    MOCK_NO_NOTICE=1 chooses g 'GPU 0'
}

@test "a picture past the driver's limit is drawn in tiles" {
    toy a.frag 'fract(p / 7.), 0.'
    glshot render -q a.frag -r 4200x3 -o whole.png
    MOCK_SIZE=4096 with_gpus g draw a.frag -r 4200x3
    same whole.png out.png
}

@test "floats keep 32 bits, or are refused, where the driver cannot blend them" {
    hide_extension GL_EXT_float_blend
    frag opaque.frag 'vec4(100000, 1234.567, 0, 1)'
    frag half.frag 'vec4(100000, 1234.567, 0, .5)'
    for flag in --samples=4 --supersample=2 --background=transparent; do
        glshot render -q --strict opaque.frag -r 4 "$flag" -o out.npy
        starts_with out.npy 100000 1234.567
    done
    glshot render -q half.frag -r 4 --background transparent -o out.npy
    starts_with out.npy 100000 1234.567 0 .5
    gives 3 EXT_float_blend glshot render half.frag -r 4 -o half.npy
    gives 3 EXT_float_blend glshot render half.frag -r 4 --mesh sphere --background transparent -o half.npy
    [ ! -e half.npy ]
}

@test "float textures keep 32 bits, and are refused where they cannot be filtered" {
    frag data.frag 'vec4(100000, 1234.567, 0, 1)'
    glshot render -q data.frag -r 2 -o data.exr
    frag read.frag 'texture(t, vec2(.5))' 'uniform sampler2D t;'
    frag fetch.frag 'texelFetch(t, ivec2(0), 0)' 'uniform sampler2D t;'
    put a.yaml 'passes: {p: {shader: data.frag}}' 'objects: [{mesh: fullscreen, shader: read.frag, textures: {t: {pass: p}}}]'
    sed s/read.frag/fetch.frag/ a.yaml >b.yaml
    glshot render -q --strict read.frag --texture t=data.exr -r 2 -o out.npy
    starts_with out.npy 100000 1234.567
    hide_extension GL_OES_texture_float_linear
    gives 3 OES_texture_float_linear draw a.yaml
    gives 3 OES_texture_float_linear draw read.frag --texture t=data.exr
    glshot render -q --strict a.yaml --sampler t=nearest -r 2 -o a.npy
    glshot render -q --strict b.yaml -r 2 -o b.npy
    starts_with a.npy 100000 1234.567
    starts_with b.npy 100000 1234.567
}
