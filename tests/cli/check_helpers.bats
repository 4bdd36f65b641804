# The checks that other tests rely on can fail.
# The other tests are only as good as these checks, so each must be able to fail.
load helpers

@test "same and differ tell pictures apart, and pass on nothing that cannot be read" {
    convert -size 64x64 -seed 1 plasma: -depth 8 PNG24:a.png
    convert a.png PNG32:copy.png
    convert a.png -fill white -draw 'point 63,63' other.png
    same a.png copy.png
    differ a.png other.png
    run ! same a.png other.png
    run ! differ a.png copy.png
    put text.png 'not a picture'
    head -c 2000 a.png >cut.png
    touch empty.png
    for bad in text.png cut.png empty.png missing.png; do
        for check in same differ; do
            run ! $check $bad $bad
            run ! $check a.png $bad
            run ! $check $bad a.png
        done
    done
}

@test "pixel_is fails on another colour, outside the picture and on a missing file" {
    convert -size 2x2 xc:none PNG32:a.png
    pixel_is a.png 1 1 0,0,0,0
    run ! pixel_is a.png 1 1 0,0,0,2
    run ! pixel_is a.png 2 2 0,0,0,0 255
    run ! pixel_is missing.png 0 0 0,0,0,0 255
}

@test "json_holds fails on no JSON" {
    json_holds '.a == 1' <<<'{"a": 1}'
    run ! json_holds '.a == 2' <<<'{"a": 1}'
    run ! json_holds '.a == 1' </dev/null
}

# Makes src/image/b.c of these lines, and checks the layers of the tree here.
layers_with() {
    put src/image/b.c "$@"
    cc -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 -Isrc -c src/image/b.c -o build/src/image/b.o
    "$ROOT/tests/layers" build
}

@test "the check of the layers refuses an include that goes upwards, a circle, and an engine that touches the process" {
    # shellcheck disable=SC2016
    put docs/architecture.md '| `src/` | Its job | May include |' '| `image` | | |' '| `gpu` | | image |'
    put src/gpu/gpu.h ''
    put src/image/a.h '#include "image/b.h"'
    put src/image/b.h ''
    mkdir -p build/src/image src/app/cli
    gives 1 'src/app/cli/: *no row' layers_with 'const int a = 1;'
    # shellcheck disable=SC2016
    echo '| `app/cli` | | |' >>docs/architecture.md
    layers_with 'const char *const names[] = {"a"};'
    gives 1 'in a circle*image/b' layers_with '#include "image/a.h"'
    gives 1 'b.c:1:*gpu/gpu.h' layers_with '#include "gpu/gpu.h"'
    gives 1 'b.c has the mutable global count' layers_with 'int next(void) { static int count; return count++; }'
    gives 1 'b.c has the mutable global size' layers_with 'int size = 1;'
    for call in 'fork()' '_exit(n)' 'signal(n, SIG_IGN)' 'setenv("a", "b", n)' 'chdir("a")' 'dprintf(n, "%d", n)' \
        'pwrite(n, "a", 1, 0)' 'unlink("a")'; do
        gives 1 "b.c must not use *${call%%(*}" layers_with '#include <'{signal,stdio,stdlib,unistd}'.h>' "void f(int n) { $call; }"
    done
    gives 1 O_WRONLY layers_with '#include <fcntl.h>' 'int f(void) { return open("a", O_WRONLY); }'
    layers_with 'const int a = 1;'
    rm build/src/image/b.o
    gives 1 'b.o*No such file' "$ROOT/tests/layers" build
    rm -r src/app/cli
    gives 1 'row for src/app/cli/' layers_with 'const int a = 1;'
}
