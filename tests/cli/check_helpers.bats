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

@test "the check of the layers refuses an include that goes upwards, and a circle" {
    mkdir docs && cp "$ROOT/docs/architecture.md" docs/
    put src/gpu/gpu.h ''
    put src/image/a.h '#include "image/b.h"'
    put src/image/b.c '#include "base/text.h"'
    "$ROOT/tests/layers" .
    put src/image/b.c '#include "image/a.h"'
    gives 1 'in a circle*image/b' "$ROOT/tests/layers" .
    put src/image/b.c '#include "scene/view.h"'
    gives 1 'b.c:1:*scene/view.h' "$ROOT/tests/layers" .
}
