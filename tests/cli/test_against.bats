# test --against: the working tree against a git revision.
load helpers

setup() {
    mkdir "$BATS_TEST_TMPDIR"/{repository,scratch}
    cd "$BATS_TEST_TMPDIR/repository" || return
    export TMPDIR=$BATS_TEST_TMPDIR/scratch
    git_identity
    git init -q
    put .gitignore glshot-report/
}

commit() {
    git add -A
    git commit -qm Change
}

# NAME OBJECT [MORE]
scene() {
    put "scenes/$1.yaml" 'resolution: 32' "objects: [{$2}]" "${3:-}"
}

# "NAME:OUTCOME ..." of the last run.
outcomes() {
    jq -r '[.tests[] | .name + ":" + if .new then "new" elif .removed then "removed" elif .drawn == false then "same" else .status end] | join(" ")' \
        glshot-report/results.json
}

@test "changed, equal, new and removed tests, with the repository left as it was" {
    put lib.glsl 'const float tint = .5;'
    toy a.frag 'uv, tint' '#include "lib.glsl"'
    scene a 'mesh: fullscreen, shader: ../a.frag'
    scene b 'mesh: cube' 'shots: {kept: {}, gone: {angle: 9}, turned: {}}'
    scene c 'mesh: torus'
    commit
    gives 0 '5 passed, 0 failed' without_gl glshot test --against main
    put lib.glsl 'const float tint = .51;'
    scene b 'mesh: cube' 'shots: {kept: {}, turned: {angle: 360}, added: {}}'
    git add lib.glsl
    rm scenes/c.yaml
    state() { find . ! -path './glshot-report*' -type f -printf '%p %s %T@\n' | sort; }
    before=$(state)
    gives 1 'FAIL    a/default*inputs that changed: lib.glsl*new     b/added*FAIL    b/gone*removed*3 passed, 3 failed' glshot test --against HEAD
    [ "$(outcomes)" = 'a/default:failed b/kept:same b/turned:passed b/added:new b/gone:removed c/default:removed' ]
    [ "$(state)" = "$before" ]
    [ -z "$(ls -A "$TMPDIR")" ]
    ls glshot-report/images/{a/default.diff,b/added.actual,c/default.expected}.png
    gives 2 'no goldens to replace' glshot accept glshot-report
    gives 0 '1 passed' glshot test --against HEAD --only b/added
    gives 1 '0 passed, 1 failed' glshot test --against HEAD "$PWD/scenes/a.yaml"
    gives 2 'takes no --update' glshot test --against HEAD --update
    for shard in 1 2; do run -1 glshot test --against HEAD --shard $shard/2 --report "../shard-$shard"; done
    gives 1 '3 passed, 3 failed' glshot report ../shard-? -o ../merged
}

@test "every kind of input counts, from a sub-folder too" {
    mkdir 'sub folder'
    put shared/a.obj 'mtllib a.mtl' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'usemtl m' 'f 1/1 2/1 3/1'
    put shared/a.mtl 'newmtl m' 'map_Kd map.png'
    put shared/prelude.glsl '#define TINT .5'
    put shared/target.glsl '#define TINT .5'
    ln -s target.glsl shared/link.glsl
    for name in map texture rule; do convert -size 4x4 xc:red "PNG24:shared/$name.png"; done
    cd 'sub folder'
    toy ruled.frag 'texture(iChannel0, uv).rgb + uv.xyx'
    toy timed.frag 'uv, iTime'
    toy tint.frag 'uv, TINT'
    toy linked.frag 'uv, TINT' '#include "link.glsl"'
    toy paired.frag 'uv, 0'
    put glshot.yaml 'tests: [ruled.frag, timed.frag, paired.frag]' 'rules:' '- {match: "*", resolution: 16}' \
        '- {match: ruled, textures: {iChannel0: ../shared/rule.png}}' '- {match: timed, time: 0.5}'
    scene model 'mesh: ../../shared/a.obj'
    scene map 'mesh: cube, material: {color_map: ../../shared/texture.png}'
    scene prelude 'mesh: fullscreen, shader: ../tint.frag' 'shots: {x: {prelude: ../../shared/prelude.glsl}}'
    scene linked 'mesh: fullscreen, shader: ../linked.frag' 'include: ../../shared'
    commit
    glshot test --against HEAD --allow-read ../shared
    [[ $(outcomes) =~ ^([a-z/]+:same ?){7}$ ]]
    for name in map texture rule; do convert -size 4x4 xc:blue "PNG24:../shared/$name.png"; done
    git update-index --assume-unchanged ../shared/prelude.glsl
    sed -i 's/\.5/.6/' ../shared/{prelude,target}.glsl glshot.yaml
    put paired.vert 'in vec4 a_position; void main() { gl_Position = vec4(a_position.xy * .5, 0, 1); }'
    gives 1 '0 passed, 7 failed' glshot test --against HEAD --allow-read ../shared
    [[ $(outcomes) =~ ^([a-z/]+:failed ?){7}$ ]]
}

@test "what the revision cannot draw, or could never have, does not pass" {
    scene a 'mesh: cube, material: {color_map: ../made.png}'
    put scenes/b.yaml '{{{'
    convert rose: made.png
    echo made.png >>.gitignore
    commit
    scene b 'mesh: cube'
    gives 1 'FAIL    a/default*cannot be drawn as HEAD has it*made.png*new     b/default: it cannot be drawn*1 passed, 1 failed' glshot test --against HEAD
    rm made.png
    gives 1 'FAIL    a/default*made.png' glshot test --against HEAD --only a/default
    echo scenes/c.yaml >>.gitignore
    scene c 'mesh: cube'
    gives 2 'c.yaml: git ignores this file' glshot test --against HEAD
    toy ../outside.frag 'uv, 0'
    gives 2 'not in the repository' glshot test --against HEAD ../outside.frag
}

@test "an unknown revision, a shallow clone and no git each say what to do, and a revision stays text" {
    scene a 'mesh: cube'
    commit
    git branch base
    scene a 'mesh: torus'
    commit
    gives 2 'no revision ?mian*git fetch origin mian' glshot test --against mian
    # shellcheck disable=SC2016 # it must not be expanded
    gives 2 'no revision' glshot test --against '$(touch ran); touch ran'
    gives 2 'no revision' glshot test --against=--output=ran
    [ ! -e ran ]
    gives 3 'cannot run git*apt install git' env PATH=/nonexistent "$GLSHOT" test --against HEAD
    git clone -q . ../whole
    git clone -q --depth 1 "file://$PWD" ../shallow
    (cd ../whole && gives 2 '--against origin/base' glshot test --against base)
    cd ../shallow
    gives 2 'shallow clone*git fetch --unshallow' glshot test --against HEAD^
    gives 2 'git fetch origin base*FETCH_HEAD' glshot test --against origin/base
    git fetch -q origin base
    gives 1 '0 passed, 1 failed' glshot test --against FETCH_HEAD
    rm -rf .git
    GIT_CEILING_DIRECTORIES=$BATS_TEST_TMPDIR gives 2 'git working tree' glshot test --against HEAD
}

@test "files in Git LFS and in submodules are those of the revision" {
    git lfs install --local
    git lfs track '*.png'
    convert -size 4x4 xc:red PNG24:map.png
    git init -q ../library
    (cd ../library && toy a.frag 'uv, 0' && commit)
    git submodule -q add ../library library
    scene lfs 'mesh: cube, material: {color_map: ../map.png}'
    scene module 'mesh: fullscreen, shader: ../library/a.frag'
    commit
    git show HEAD:map.png | grep -q git-lfs
    glshot test --against HEAD
    convert -size 4x4 xc:blue PNG24:map.png
    (cd library && toy a.frag 'uv, 1' && commit)
    commit
    gives 1 'changed: map.png*changed: library/a.frag*0 passed, 2 failed' glshot test --against HEAD^
    rm -rf .git/lfs/objects
    gives 1 'LFS pointer*git lfs fetch origin HEAD^' glshot test --against HEAD^ --only lfs/default
    git update-index --cacheinfo 160000,1111111111111111111111111111111111111111,library
    git commit -qm 'Name a commit that is not here'
    gives 2 'library: this submodule lacks commit*git fetch origin 1111' glshot test --against HEAD
}

@test "with --images, pictures are compared with the same paths at the revision" {
    scene a 'mesh: cube' 'shots: {kept: {}, gone: {}, turned: {}}'
    glshot test -q --update
    commit
    scene a 'mesh: cube' 'shots: {kept: {}, turned: {angle: 1}, added: {}}'
    glshot test -q --update --prune
    rm -r glshot-report
    gives 1 '2 passed, 2 failed' without_gl glshot test --images golden --against main
    [ "$(outcomes)" = 'a/added:new a/gone:removed a/kept:same a/turned:failed' ]
    same glshot-report/images/a/turned.actual.png golden/a/turned.png
    gives 2 'no folder of the repository' glshot test --images .. --against main
}

@test "an absolute path, a link or a moved submodule does not hide a change" {
    toy lib/a.frag 'uv, 0'
    scene a "mesh: fullscreen, shader: $PWD/lib/a.frag"
    scene b 'mesh: fullscreen, shader: ../lib/a.frag'
    git init -q ../library
    (cd ../library && put s.yaml 'resolution: 8' 'objects: [{mesh: cube}]' && commit)
    git submodule -q add ../library scenes/old
    commit
    glshot test --against HEAD
    toy lib/a.frag 'uv, 1'
    git mv scenes/old scenes/moved
    gives 1 'FAIL    a/default*absolute path*FAIL    b/default*new     moved/s*FAIL    old/s' glshot test --against HEAD
    ln -s repository ../link
    for path in "$BATS_TEST_TMPDIR/link/scenes/b.yaml" ../repository/scenes/b.yaml; do
        gives 1 'FAIL    b/default*lib/a.frag' glshot test --against HEAD "$path"
    done
    rm scenes/b.yaml
    gives 1 'FAIL    b/default*removed' glshot test --against HEAD scenes/b.yaml
    commit
    git clone -q . ../clone
    cd ../clone
    gives 1 'scenes/old: warning: HEAD^ has a submodule here' glshot test --against HEAD^ --only b/default
}
