# Golden tests of another program's pictures, and masks.
load helpers

# FILE COLOUR [DRAWING]
picture() {
    mkdir -p "$(dirname "$1")"
    convert -size 40x30 "xc:$2" -fill white -draw "${3:-point 0,0}" "$1"
}

@test "images are missing, updated, passed, failed and accepted, byte for byte and with no GL" {
    gives 2 'out: no such folder' glshot test --images out
    picture out/car/wheel.jpg red
    picture out/car/wheel/front.png red
    gives 1 'no golden at golden/car/wheel.jpg*0 passed, 2 failed' without_gl glshot test --images out
    without_gl glshot test --images out --update
    diff -r out golden
    gives 0 '2 passed' without_gl glshot test --images out --exact
    picture out/car/wheel.jpg blue
    picture out/car/wheel/front.png blue
    gives 1 'to repeat: glshot test --images out --golden golden --only car/wheel*0 passed, 2 failed' glshot test --images out
    mv out expected
    without_gl glshot accept glshot-report --only car/wheel --strict
    cmp expected/car/wheel.jpg golden/car/wheel.jpg
    differ {expected,golden}/car/wheel/front.png
    picture golden/car/wheel.jpg green
    gives 2 'wheel.jpg: this golden has changed' glshot accept glshot-report
    cp expected/car/wheel.jpg golden/car/
    gives 2 'no test ?car?' glshot accept glshot-report --only car
    echo >>glshot-report/images/car/wheel/front.source.png
    gives 2 'not the file that was tested' glshot accept glshot-report
    gives 2 'would match itself' glshot test --images golden
}

@test "a golden with no image fails, and only a whole run with some image prunes it" {
    picture out/a.png red
    picture out/b.webp red
    picture scenes/unused.png red
    put scenes/s.yaml 'resolution: 8' 'objects: [{mesh: cube}]'
    glshot test --update
    glshot test --images out --update
    rm out/b.webp
    gives 1 'FAIL    b*no image at out/b.webp*1 passed, 1 failed' glshot test --images out --update
    gives 1 'never prunes' glshot test --images out --prune --only b
    mkdir empty
    gives 1 '0 passed, 2 failed' glshot test --images empty
    gives 2 'would delete every golden' glshot test --images empty --prune
    gives 2 'holds more than goldens' glshot test --images out --golden . --prune
    gives 0 'pruned  golden/b.webp*1 passed, 0 failed' glshot test --images out --prune
    [ "$(find golden scenes -type f -name '*.png' | sort | xargs)" = 'golden/a.png golden/s/default.png scenes/unused.png' ]
    json_holds '[.tests[].name] == ["a", "s/default"]' <glshot-report/results.json
}

@test "no image passes unseen: later frames, low bits, other kinds, damage and LFS pointers" {
    mkdir out golden
    convert -size 8x8 xc:red xc:red golden/moving.gif
    convert -size 8x8 xc:red xc:blue out/moving.gif
    convert -size 8x8 'xc:#800080008000' PNG48:golden/deep.png
    convert -size 8x8 'xc:#800180008000' PNG48:out/deep.png
    picture golden/deep.sgi red
    picture out/deep.sgi blue
    picture golden/cut.png red
    head -c 100 golden/cut.png >out/cut.png
    picture out/pointer.png red
    put golden/pointer.png 'version https://git-lfs.github.com/spec/v1' 'oid sha256:00' 'size 1'
    gives 1 'cut.png: damaged*FAIL    deep.png*FAIL    deep.sgi*bytes differ*frame 1: *git lfs pull*--only deep.png --only deep.sgi --only moving?0 passed, 5 failed' \
        glshot test --images out --exact
    gives 2 'replaced unseen*Git LFS' glshot accept glshot-report --only pointer --strict
    gives 1 '3 passed, 2 failed' glshot test --images out --exact --update
    pngcheck -q golden/cut.png
    grep -q sha256 golden/pointer.png
    cmp {out,golden}/moving.gif
    cmp {out,golden}/deep.sgi
    json_holds '.tests[] | select(.name == "moving") | .status == "updated" and .images.expected and .images.actual' <glshot-report/results.json
}

@test "goldens, reports and masks inside the folder are no tests, and shards of images merge" {
    picture a.png red
    picture images/b.png red
    convert -size 40x30 xc:black -fill white -draw 'point 1,1' mask.png
    glshot test --images . --mask mask.png --update
    picture images/b.png blue
    run -1 glshot test --images . --mask mask.png
    [ "$(glshot test --images . --mask mask.png --list | xargs)" = 'a images/b' ]
    glshot test --images . --mask mask.png --shard 1/2 --report .one
    run -1 glshot test --images . --mask mask.png --shard 2/2 --report .two
    gives 1 '1 passed, 1 failed' glshot report .one .two -o .all
    [ "$(xmllint --xpath 'count(//failure)' .all/junit.xml)" = 1 ]
    glshot accept .all --strict
    cmp {.,golden}/images/b.png
    jq '.tests[1].file = "Makefile"' .all/results.json >.two/results.json
    gives 2 'cannot be the golden' glshot accept .two
    picture images/images/b.png red
    gives 2 'would lie among the images' glshot test --images images --golden . --update
}

@test "a mask leaves out what is painted, and nothing else" {
    picture a.png gray
    picture b.png gray 'point 0,0 rectangle 10,10 14,12'
    convert -size 40x30 'xc:#ffffff00' -fill '#000001' +antialias -draw 'rectangle 10,10 14,12' PNG32:whole.png
    convert -size 40x30 xc:black -fill white -draw 'rectangle 10,10 13,12' short.png
    gives 0 match glshot compare a.png b.png --exact --mask whole.png
    gives 1 '3 differing pixels' glshot compare a.png b.png --exact --mask short.png --diff d.png
    pixel_is d.png 14 11 230,20,30,255
    gives 0 match glshot compare a.png b.png --exact --mask short.png --ignore 14,0,1,30
    gives 2 'one of the inputs' glshot compare a.png b.png --mask short.png --diff short.png
    gives 2 'leaves no pixel' glshot compare a.png a.png --mask a.png
    gives 2 'cover the whole picture' glshot compare a.png b.png --ignore 0,0,40,20 --ignore 0,20,99,99 --strict
    convert -size 4x3 xc:black small.png
    gives 2 'the mask is 4x3, and the pictures are 40x30' glshot compare a.png a.png --mask small.png
    put scenes/a.yaml 'resolution: 40x30' 'objects: [{mesh: cube}]' 'tolerance: {exact: true, mask: ../whole.png}'
    glshot test --update
    mogrify -fill red -draw 'point 11,11' golden/a/default.png
    glshot test
    rm whole.png
    gives 1 'whole.png: cannot read' glshot test --update
}

@test "compare writes the same report, with the changed regions" {
    picture old/same.png red
    picture new/same.png red
    picture old/gone.png red
    picture new/added.ppm red
    picture old/moved.png black
    picture new/moved.png black 'point 0,0 rectangle 30,20 33,22 rectangle 5,2 6,2'
    gives 1 'glshot accept new/r?1 passed, 3 failed' without_gl glshot compare old new --exact --report new/r
    gives 1 '1 passed, 3 failed' glshot compare old new --exact --report new/r
    json_holds '[.tests[] | .name, .status] == ["added", "missing", "gone", "failed", "moved", "failed", "same", "passed"]
        and .tests[2].regions == [[30, 20, 4, 3], [5, 2, 2, 1]]' <new/r/results.json
    same new/moved.png new/r/images/moved.actual.png
    gives 1 'accept one --golden .' glshot compare old/moved.png new/moved.png --report one
    glshot accept one --golden . --strict
    cmp {old,new}/moved.png
    glshot accept new/r --only added
    cmp {old,new}/added.ppm
}

@test "a test passes if any alternate matches, and alternates go with their golden" {
    picture out/a.png red
    run -1 glshot test --images out
    gives 2 'no golden here' glshot accept glshot-report --alternate mali
    glshot accept glshot-report
    picture out/a.png blue
    run -1 glshot test --images out
    gives 2 'cannot label' glshot accept glshot-report --alternate ../x
    glshot accept glshot-report --alternate mali
    cmp out/a.png golden/a.alternates/mali.png
    gives 0 'against the alternate mali*1 passed' glshot test --images out -v --update --prune
    pixel_is golden/a.png 5 5 255,0,0,255
    picture out/a.png green
    gives 1 'no alternate matches either: mali' glshot test --images out
    gives 0 'mali.png: *still lets its old picture pass' glshot test --images out --update
    mv out/{a,b}.png
    glshot test --images out --update --prune
    [ "$(find golden -type f)" = golden/b.png ]
}

@test "files that differ only in what is not read never match in silence" {
    /usr/bin/python3 - <<'PYTHON'
import struct
def attribute(name, kind, value):
    return name + b"\0" + kind + b"\0" + struct.pack("<i", len(value)) + value
for name, last in ("a", 1), ("b", 1 + 1e-12):
    header = b"{'descr': '<f8', 'fortran_order': False, 'shape': (1, 1)}\n"
    open(name + ".npy", "wb").write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + struct.pack("<d", last))
for name, depth in ("a", 1), ("b", 2):
    channels = b"".join(c + b"\0" + struct.pack("<4i", 2, 0, 1, 1) for c in (b"B", b"G", b"R", b"Z")) + b"\0"
    header = b"v/1\1\2\0\0\0" + b"".join(attribute(*parts) for parts in (
        (b"channels", b"chlist", channels), (b"compression", b"compression", b"\0"), (b"dataWindow", b"box2i", bytes(16)),
        (b"displayWindow", b"box2i", bytes(16)), (b"lineOrder", b"lineOrder", b"\0"),
        (b"pixelAspectRatio", b"float", struct.pack("<f", 1)), (b"screenWindowCenter", b"v2f", bytes(8)),
        (b"screenWindowWidth", b"float", struct.pack("<f", 1)))) + b"\0"
    open(name + ".exr", "wb").write(header + struct.pack("<Q2i4f", len(header) + 8, 0, 16, 0.5, 0.5, 0.5, depth))
PYTHON
    for kind in exr npy; do
        glshot compare a.$kind a.$kind --exact --strict
        gives 0 'warning: the pictures match, but the files differ' glshot compare a.$kind b.$kind
        gives 2 'which are not compared' glshot compare a.$kind b.$kind --exact
    done
}

@test "every image of a PPM stream counts, and an HDR file that is cut short is an error" {
    convert -size 8x8 xc:red xc:red xc:red a.ppm
    convert -size 8x8 xc:red xc:red xc:blue b.ppm
    gives 1 'differ: frame 2' glshot compare a.ppm b.ppm
    convert -size 64x64 -seed 1 plasma: whole.hdr
    for size in 300 6000; do
        head -c $size whole.hdr >cut.hdr
        gives 2 'ends early' timeout 60 glshot compare whole.hdr cut.hdr
    done
}

@test "the size of a change is put in plain words" {
    convert -size 1000x1000 xc:gray50 PNG24:a.png
    convert a.png -fill white -draw 'point 9,9' PNG24:b.png
    gives 1 'fine detail changed [1-9]* times as much as is allowed; 1 differing pixel (under 0.01%)' glshot compare a.png b.png
}
