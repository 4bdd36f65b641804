# Nothing is lost: each old file stays whole, and each new one is whole or absent.
load helpers

has_worker() {
    pgrep -P "$1"
}

# pgrep exits 1 when nothing matches, and higher when it could not look.
is_gone() {
    local code=0
    pgrep -f "$1" || code=$?
    [ $code = 1 ]
}

# Runs glshot over the goldens of before/, and kills it once the first is replaced. It fails if that came too late, when
# the last had been replaced too.
kill_midway() {
    local code=0
    ln -f before/a/* golden/a/ || return
    nice glshot "$@" -q 3>&- &
    while [ before/a/s100.png -ef golden/a/s100.png ] && kill -0 $!; do :; done
    kill -KILL $! || true
    wait $! || code=$?
    eventually is_gone "$PWD/golden" || exit
    [ $code = 137 ] && [ before/a/s160.png -ef golden/a/s160.png ]
}

@test "a full disk, a bad path or a closed pipe is exit 3, and leaves the old file" {
    put out.png old
    gives 3 'out.png: cannot write' with_room_for 8 glshot render globe -o out.png
    [ "$(cat out.png)" = old ]
    gives 3 'cannot write' with_room_for 8 glshot turntable globe -n 2 -o out.apng
    gives 3 'cannot write' with_room_for 8 glshot turntable globe -n 2 -o ./
    gives 3 'ffmpeg failed' with_room_for 8 glshot turntable globe -n 4 -o out.mp4
    gives 3 'No space left' glshot render globe -o /dev/full
    gives 3 'cannot make this folder' glshot render globe -o out.png/a.png
    gives 3 'standard output' bash -c 'glshot list >/dev/full'
    gives 3 'stopped early' bash -o pipefail -c 'glshot turntable globe -o - | head -c1 >/dev/null'
    [ "$(ls -A)" = out.png ]
}

@test "an input is never overwritten, even by another scene of the batch" {
    convert -size 2x2 xc:red a.png
    cp a.png kept.png
    put a.yaml 'objects: [{mesh: cube, material: {color_map: a.png}}]'
    put other/a.yaml 'objects: [{mesh: cube}]'
    cp a.yaml b.yaml
    ln -s a.png link.png
    gives 2 'one of the inputs' glshot render a.yaml -r 8
    gives 2 'one of the inputs' glshot render a.yaml -r 8 -o link.png
    gives 2 'a.png: *so it is not overwritten' glshot render other/a.yaml b.yaml -r 8
    gives 2 'one of the inputs' glshot turntable a.yaml -r 8 --sheet 6
    gives 2 'one of the inputs' glshot compare a.png kept.png --diff a.png
    gives 2 'one of the inputs' glshot render a.yaml -r 8 --shading normals
    put a.obj 'mtllib a.mtl' 'usemtl m' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    put a.mtl 'newmtl m' 'map_Bump a.png'
    gives 2 'one of the inputs' glshot render a.obj -r 8
    cmp a.png kept.png
}

@test "standard output is appended to under any name, and may be closed" {
    put log first
    glshot render globe -r 8 -o /dev/stdout >>log
    glshot render globe hammer -r 8 -j 1 -q <&- >&- 2>&-
    cmp log <(echo first && cat globe.png)
}

@test "a crashed or killed worker is reported, and the rest of the batch is drawn" {
    endless a.frag
    for case in 'ABRT 2 crashed' 'KILL 3 killed' 'TERM 3 outside'; do
        read -r signal wanted word <<<"$case"
        glshot render a.frag globe -r 400 -j 1 -o "$signal/" 2>log 3>&- &
        eventually has_worker $!
        pkill "-$signal" -P $!
        code=0
        wait $! || code=$?
        [ $code = "$wanted" ]
        grep "$word" log
        [ "$(ls -A "$signal")" = globe.png ]
    done
}

@test "Ctrl-C and SIGTERM leave only whole frames, no video and no process" {
    for signal in INT TERM; do
        # A background job would otherwise ignore SIGINT.
        env --default-signal=INT glshot turntable globe -r 64 -n 99999 -o "$PWD/$signal/" 3>&- &
        eventually test -e $signal/0003.png
        kill -$signal $!
        code=0
        wait $! || code=$?
        [ "$(kill -l $code)" = $signal ]
        find $signal -type f -exec pngcheck -q {} +
        is_gone "$PWD/$signal/"
    done
    glshot turntable globe -r 64 -n 99999 -o "$PWD/video/a.mp4" 3>&- &
    eventually pgrep -P $! ffmpeg
    kill $!
    code=0
    wait $! || code=$?
    [ "$(kill -l $code)" = TERM ]
    [ -z "$(ls -A video)" ]
    is_gone "$PWD/video/"
}

@test "SIGKILL during --update or accept leaves every golden whole, and no worker" {
    shots=$(printf 's%d: {}, ' {100..160})
    put scenes/a.yaml 'resolution: 200' 'objects: [{mesh: torus}]' "shots: {$shots}"
    glshot test -q --update
    cp -r golden before
    put scenes/a.yaml 'resolution: 200' 'objects: [{mesh: sphere}]' "shots: {$shots}"
    run -1 glshot test -q --report new
    for command in "test --update --golden $PWD/golden" "accept new --golden $PWD/golden"; do
        # The kill races the command, so it may take several tries to land.
        for try in {1..30}; do
            # shellcheck disable=SC2086 # several words
            kill_midway $command && break
            ((try < 30))
        done
        differ {before,golden}/a/s100.png
        pngcheck -q golden/a/*.png
        [ "$(find golden -name '*.png' | wc -l)" = 61 ]
    done
}

@test "two runs into one folder leave whole files, and do not both succeed if those are mixed" {
    local failed=0
    glshot turntable globe -r 96 -n 40 -o both/ 3>&- &
    glshot turntable hammer -r 96 -n 40 -o both/ || failed=$?
    wait $! || failed=$?
    find both -type f -exec pngcheck -q {} +
    [ "$(find both -type f | wc -l)" = 40 ]
    [ $failed = 2 ] || [ "$(grep -ahoE 'globe|hammer' both/* | sort -u | wc -l)" = 1 ]
}

@test "a run fails if a different one writes into its folder meanwhile, but not if the same one does" {
    # COMMAND OTHER_FLAG... The other run comes while this one is held, after its first frame.
    meanwhile() {
        local code=0 long=("$1" mvp-cube -q -r 16 -n 600 -o 'out/{name}/')
        rm -rf out
        nice glshot "${long[@]}" 3>&- &
        while [ ! -e out/mvp-cube/0000.png ] && kill -0 $!; do :; done
        kill -STOP $!
        glshot "${long[@]}" "${@:2}" || code=100
        kill -CONT $!
        wait $! || return
        return $code
    }
    gives 2 'a different run wrote this frame meanwhile*a folder of its own' meanwhile turntable --background black
    gives 2 '0600.png: a different run' meanwhile turntable -n 700 --range 600:601
    gives 2 'a different run' meanwhile views -n 3
    meanwhile turntable --range 0:9
}

@test "pruning and report clean-up delete only what glshot wrote" {
    put scenes/a.yaml 'resolution: 8' 'objects: [{mesh: cube}]'
    run -1 glshot test
    convert -size 1x1 xc:red glshot-report/images/mine.actual.png
    put glshot-report/notes.txt mine
    glshot test --update
    glshot test
    [ "$(cd glshot-report && find . -type f | sort | xargs)" = './images/a/default.thumbnail.jpg ./images/mine.actual.png ./index.html ./junit.xml ./notes.txt ./results.json ./summary.md' ]
    convert -size 1x1 xc:red golden/a/mine.png
    frag v1.2.frag 'vec4(1)'
    glshot render v1.2.frag -r 8 -o golden/rendered.png
    gives 0 'mine.png: kept*rendered.png: kept' glshot test --prune
    [ "$(find golden -type f | wc -l)" = 3 ]
    put site/index.html mine
    gives 2 'not part of a glshot report' glshot test --report site
    [ "$(cat site/*)" = mine ]
}
