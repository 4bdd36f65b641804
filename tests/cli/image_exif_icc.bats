load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && mkdir exact near wanted damaged && /usr/bin/python3 "$ROOT/tests/cli/image_exif_icc.py"
    frag copy.frag 'texelFetch(photo, ivec2(gl_FragCoord.xy), 0)' 'uniform sampler2D photo;'
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp -r "$BATS_FILE_TMPDIR"/* .
}

# FOLDER LEVELS: each of its photos comes out within so many levels of what is wanted.
copies_within() {
    glshot render -q --strict copy.frag --each "photo=$1" -o out/
    /usr/bin/python3 - "$@" <<'PYTHON'
import pathlib, sys
import numpy as np
from PIL import Image
for photo in pathlib.Path(sys.argv[1]).iterdir():
    got, wanted = (np.array(Image.open(f"{folder}/{photo.stem}.png").convert("RGB"), int) for folder in ["out", "wanted"])
    assert got.shape == wanted.shape and abs(got - wanted).max() <= int(sys.argv[2]), photo
PYTHON
}

@test "a photo is turned upright, and an sRGB profile or one for other pixels changes no bit" {
    copies_within exact 0
}

@test "Display P3, Adobe RGB, linear, grey and CMYK profiles are converted to sRGB" {
    copies_within near 2
}

@test "a profile is heeded in 16 bits, and leaves alpha alone" {
    for file in wide wide-grey; do
        draw copy.frag --texture photo=$file.png -r 4
        pixel_is out.png 1 1 188,188,188,255
    done
    frag alpha.frag 'vec4(texture(photo, vec2(0.5)).rga, 1.0)' 'uniform sampler2D photo;'
    draw alpha.frag --texture photo=clear.png -r 4
    pixel_is out.png 1 1 188,188,77,255
}

@test "--texture and a scene's textures heed both, and no-profile keeps the stored values" {
    draw copy.frag --texture photo=exact/png6.png -r source
    same out.png wanted/png6.png
    put scene.yaml 'resolution: source' 'objects: [{mesh: fullscreen, shader: copy.frag, textures: {photo: exact/png7.png}}]'
    draw scene.yaml
    same out.png wanted/png7.png
    draw copy.frag --texture photo=both.png -r source
    differ out.png wanted/png8.png
    draw copy.frag --texture photo=both.png -r source --sampler photo=no-profile
    same out.png wanted/png8.png
}

@test "a material's maps and compare take the values as stored" {
    glshot compare --exact both.png plain.png
    for name in both plain; do
        put $name.yaml "objects: [{mesh: cube, material: {color_map: $name.png}}]"
    done
    glshot render -q -r 32 both.yaml plain.yaml -o out/
    same out/both.png out/plain.png
}

@test "a damaged tag or profile is passed over" {
    frag faint.frag 'vec4(gl_FragCoord.x / 64.0, texture(photo, vec2(0.5)).gb, 1.0)' 'uniform sampler2D photo;'
    glshot render -q faint.frag --each photo=damaged -o out/
    [ "$(find out -name '*.png' | wc -l)" = 60 ]
}
