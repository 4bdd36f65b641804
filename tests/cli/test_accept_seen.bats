load helpers

# The value of --seen for these tests, or with none for all that failed. It is worked out here apart from the page.
seen() {
    /usr/bin/python3 - "$@" <<'END'
import json, lzma, sys
report = json.load(open("report/results.json"))
chosen = [test for test in report["tests"] if (test["name"] in sys.argv[1:] if sys.argv[1:] else test["status"] != "passed")]
packed = lzma.compress("".join(f"{test['name']}\0{report['golden']}\0{test['digest']}\0" for test in chosen).encode())
index = len(packed) - 12 - (int.from_bytes(packed[-8:-4], "little") + 1) * 4  # an .xz block ends with its CRC-64
print(packed[index - 8:index][::-1].hex())
END
}

# NAME RED
scene() {
    frag "scenes/$1.frag" "vec4($2, 0.5, 0.5, 1.0)"
    put "scenes/$1.yaml" 'resolution: [8, 8]' "objects: [{mesh: fullscreen, shader: $1.frag}]"
}

failing() {
    run -1 glshot test --report report
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    for name in a b c d; do scene $name 0.0; done
    glshot test -q --update --report report
    cp -r golden before
    scene b 0.3
    scene c 0.6
    scene d 0.9
    failing
}

refuses() {
    gives 2 "$1" glshot accept report "${@:2}"
    diff -r golden before
}

@test "--seen accepts the pictures that it was made for, also after a run that draws them again" {
    code=$(seen b/default) runs=$(seen c/default d/default)
    failing
    gives 0 '' glshot accept report --seen "$code" --only b/default
    [ "$(diff -rq golden before | wc -l)" = 1 ]
    glshot accept report --seen "$runs.S" # 010 010: pass over one, and take two
    glshot test --report report
}

@test "--seen refuses other pictures, other tests and more failures" {
    two=$(seen b/default c/default) every=$(seen)
    refuses 'not the pictures' --seen "$two"
    refuses 'not the pictures' --seen "$two" --only b/default --only d/default
    refuses 'not the pictures' --seen "$two.S"
    for bad in '' abc "$two." "$two.+" "${two}0"; do refuses '--seen' --seen "$bad"; done
    refuses 'not the pictures' --seen "$two.AAAAAAAAAAAAAAAA_"
    scene a 1.0
    failing
    refuses 'not the pictures' --seen "$every"
    refuses 'not the pictures' --seen "$two.o" # 1 010: the first two, which are now a and b
    scene c 0.7
    failing
    refuses 'not the pictures' --seen "$two" --only b/default --only c/default
    gives 0 'accepted golden/a/default.png' glshot accept report
}

@test "a picture that was swapped in the report is refused, and then nothing is written" {
    cp report/images/d/default.actual.png old.png
    scene d 1.0
    failing
    # It keeps the notes of the right one, so only its pixels give it away.
    /usr/bin/python3 - <<'END'
from PIL import Image, PngImagePlugin
path = "report/images/d/default.actual.png"
notes = PngImagePlugin.PngInfo()
for key, value in Image.open(path).text.items():
    notes.add_text(key, value)
Image.open("old.png").save(path, pnginfo=notes)
END
    refuses 'd/default.actual.png*not the picture' --seen "$(seen)"
    refuses 'd/default.actual.png*not the picture'
}
