# Each test starts in an empty folder, with the binary under test on the PATH.
bats_require_minimum_version 1.7.0
# Without this, only the last command of a pipeline could fail a test.
set -o pipefail

ROOT=$(realpath "$BATS_TEST_DIRNAME/../..")
GLSHOT=${GLSHOT:-$ROOT/build/glshot}
PATH=${GLSHOT%/*}:$PATH
export ROOT PKG_CONFIG_PATH=${GLSHOT%/*}

# A process that is killed leaves its copy of a shader cut short, so no test shares its copies with another.
if [ -n "${SHADER_DUMPS:-}" ] && [ -n "${BATS_SUITE_TEST_NUMBER:-}" ]; then
    export MESA_SHADER_DUMP_PATH=$SHADER_DUMPS/$BATS_SUITE_TEST_NUMBER
    mkdir -p "$MESA_SHADER_DUMP_PATH"
fi

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# A test that fails must leave nothing running.
teardown() {
    [ -z "$(jobs -p)" ] || pkill -x -P $$ glshot || true
}

# Writes the remaining arguments to a file, as lines.
put() {
    [[ $1 != ?*/* || -d ${1%/*} ]] || mkdir -p "${1%/*}"
    printf '%s\n' "${@:2}" >"$1"
}

# An ES 3.00 fragment shader: FILE EXPRESSION [DECLARATIONS]
frag() {
    put "$1" '#version 300 es' 'precision highp float;' "${3:-}" 'out vec4 colour;' "void main() { colour = $2; }"
}

# NAME LINE...: a square that faces the camera, with a material of these lines.
square() {
    put "$1.obj" "mtllib $1.mtl" 'usemtl m' 'v -1 -1 0' 'v 1 -1 0' 'v 1 1 0' 'v -1 1 0' 'vt 0 0' 'vt 1 0' 'vt 1 1' 'vt 0 1' \
        'f 1/1 2/2 3/3 4/4'
    put "$1.mtl" "${HEADER:-}" 'newmtl m' "${@:2}"
}

# Renders to out.png, and fails on any warning.
draw() {
    glshot render -q --strict -o out.png "$@"
}

# FILE X Y R,G,B,A [WITHIN], as ImageMagick reads it.
pixel_is() {
    local got wanted c
    read -ra got < <(convert "$1" -crop "1x1+$2+$3" -depth 8 rgba:- | od -An -tu1)
    IFS=, read -ra wanted <<<"$4"
    for c in 0 1 2 3; do
        if ((got[c] - wanted[c] > ${5:-1} || wanted[c] - got[c] > ${5:-1} || ${#got[@]} != 4)); then
            echo "$1 at $2,$3 is ${got[*]}, not $4"
            return 1
        fi
    done
}

# A checksum of an image's size and pixels, as ImageMagick reads them. It fails if the image is missing or damaged.
pixel_sum() {
    convert -regard-warnings "$1" -depth 8 -alpha set pam:- | sha256sum
}

# Both of these fail unless both images can be read.
same() {
    local first second
    first=$(pixel_sum "$1") && second=$(pixel_sum "$2") && [ "$first" = "$second" ]
}

differ() {
    local first second
    first=$(pixel_sum "$1") && second=$(pixel_sum "$2") && [ "$first" != "$second" ]
}

# Whether the JSON on standard input makes a jq expression true. `jq -e` alone passes on no input.
json_holds() {
    jq -en "input | $1"
}

# "PATH TYPE" for each value of the JSON on standard input. The items of a list share a path.
json_shape() {
    jq -r 'paths as $path | ($path | map(if type == "number" then "[]" else "." + . end) | add) + " " + (getpath($path) | type)' | sort -u
}

# One checksum of the names and bytes of a release's files, which are the current folder's.
release_sum() {
    find . -type f ! -name README.md | LC_ALL=C sort | xargs -d '\n' sha256sum | sha256sum
}

# VERSION: lays the goldens that now stand for that release's lit ones over the copy of its project, which is the current folder.
use_relit_goldens() {
    cp -r "$ROOT/tests/relit/$1"/* .
}

# COUNT REPORT...: the reports have so many failures, and each one's picture is now its golden.
holds_accepted_pictures() {
    local report name picture count=0
    for report in "${@:2}"; do
        while IFS=$'\t' read -r name picture; do
            same "golden/$name.png" "$report/$picture" || return
            count=$((count + 1))
        done < <(jq -r '.tests[] | select(.images.actual) | [.name, .images.actual] | @tsv' "$report/results.json")
    done
    [ "$count" = "$1" ]
}

# STATUS PATTERN COMMAND...: the command exits so, and what it prints matches the shell pattern somewhere.
gives() {
    local text code=0
    text=$("${@:3}" 2>&1) || code=$?
    # shellcheck disable=SC2053 # a pattern is meant
    if [ "$code" != "$1" ] || [[ $text != *$2* ]]; then
        printf 'wanted exit %s and: %s\ngot exit %s and: %s\n' "$1" "$2" "$code" "$text"
        return 1
    fi
}

# "LEFT TOP WIDTH HEIGHT" of what is not transparent.
bounds() {
    convert "$1" -alpha extract -threshold 0 -bordercolor black -border 1 -trim -format '%[fx:page.x-1] %[fx:page.y-1] %w %h\n' info:
}

# Waits up to a minute for a command to succeed.
eventually() {
    for _ in $(seq 1200); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.05
    done
    "$@"
}

is_sanitised() {
    grep -q __asan_init "$GLSHOT"
}

without_egl() {
    __EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent "$@"
}

# The loader takes the first file of a name, even if it is no library.
without_gl() {
    put "$BATS_TEST_TMPDIR/.no-gl/libEGL.so.1" broken
    put "$BATS_TEST_TMPDIR/.no-gl/libOSMesa.so.8" broken
    LD_LIBRARY_PATH=$BATS_TEST_TMPDIR/.no-gl "$@"
}

with_sse2() {
    GALLIUM_OVERRIDE_CPU_CAPS=sse2 LP_NATIVE_VECTOR_WIDTH=128 "$@"
}

# As on a full disk, no file can grow past so many KiB.
with_room_for() (
    ulimit -f "$1"
    unset MESA_SHADER_DUMP_PATH # the copies would be cut short
    MESA_SHADER_CACHE_DISABLE=true "${@:2}"
)

# A shader that would take hours.
endless() {
    frag "$1" 'vec4(spin(gl_FragCoord.x))' \
        'float spin(float x) { while (x < 1e9) { x = sin(x) + cos(x * 3.0) + tan(x * 0.1); } return x; }'
}

# git then commits, whatever this machine's settings are.
git_identity() {
    export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/.gitconfig GIT_CONFIG_NOSYSTEM=1
    put "$GIT_CONFIG_GLOBAL" '[user]' 'name = Tests' 'email = tests@example.org' '[init]' 'defaultBranch = main' \
        '[protocol "file"]' 'allow = always'
}

# A Shadertoy shader of one vec3 expression in p, the pixel, and uv: FILE EXPRESSION [DECLARATIONS]
toy() {
    put "$1" "${3:-}" "void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy; c = vec4($2, 1.); }"
}

# As if the package under test were installed for Debian's Python, which `pytest` then runs.
use_python_package() {
    export PYTHONPATH=$ROOT/python GLSHOT_BUILD=${GLSHOT%/*} PYTEST_PLUGINS=pytest_glshot PYTHONDONTWRITEBYTECODE=1
    put "$BATS_TEST_TMPDIR/.bin/pytest" '#!/bin/sh' 'exec /usr/bin/python3 -m pytest "$@"'
    chmod +x "$BATS_TEST_TMPDIR/.bin/pytest"
    PATH=$BATS_TEST_TMPDIR/.bin:$PATH
}

make_models() {
    /usr/bin/python3 "$ROOT/tests/cli/sample_models.py"
}
