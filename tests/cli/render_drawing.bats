load helpers

# FILE: a wedge of 40 x 20 x 10, whose right angles are at its least X, Y and Z; and a stand.
wedge() {
    put "$1" 'v 100 0 0' 'v 140 0 0' 'v 100 20 0' 'v 100 0 10' 'v 0 0 0' 'g wedge' 'f 1 3 2' 'f 1 2 4' 'f 1 4 3' 'f 2 3 4' 'g stand' 'f 5 1 3'
}

# FILE: for each view of 200x100, the width and height of its red in tens of units, and the corner that this fills.
red_in() {
    /usr/bin/python3 - "$@" <<'END'
import sys, numpy as np
from PIL import Image
sheet = np.asarray(Image.open(sys.argv[1]).convert("RGB")).astype(int)
for index in range(6):
    top, left = index // 3 * 120, index % 3 * 200
    view = sheet[top:top + 100, left:left + 200]
    y, x = np.nonzero(view[..., 0] - view[..., 1] > 60)
    corner = ("top" if y.mean() < (y.min() + y.max()) / 2 else "bottom") + ("-left" if x.mean() < (x.min() + x.max()) / 2 else "-right")
    print(round(np.ptp(x) / 29), round(np.ptp(y) / 29), corner)
END
}

@test "a drawing has six views at one scale, as large as its dimension lines allow, and none is mirrored" {
    wedge a.obj
    glshot views a.obj --up z --hide stand --layout axes --ortho --sheet 3 -r 200x100 --color '#f00' --strict --json |
        json_holds '.results[0] | .output == "a.png" and .size == [40, 20, 10] and .unit == null and (.pixels_per_unit * 20 | round) == 58'
    [ "$(identify -format %wx%h a.png)" = 600x260 ]
    [ "$(red_in a.png | xargs)" = '4 1 bottom-left 2 1 bottom-left 4 1 bottom-right 2 1 bottom-right 4 2 bottom-left 4 2 top-left' ]
    [ ! -e a ]
}

@test "its sizes are written in the model's own units, in an ink that shows on the background" {
    wedge a.obj
    sed 's/v 140/v 141/' a.obj >b.obj
    sheet=(glshot views -q --strict -j 1 --layout axes --ortho --sheet 3 -r 100)
    foot() { convert "$1" -crop 300x20+0+240 +repage "${@:2}"; }
    for case in white=16 black=245 transparent=122; do
        "${sheet[@]}" a.obj --background "${case%=*}" -o a.png
        foot a.png -depth 8 txt:- | grep -cE "\(${case#*=},${case#*=},${case#*=}(,255)?\)"
    done
    "${sheet[@]}" a.obj b.obj -o plain/
    "${sheet[@]}" a.obj --normalize -o normalized.png
    for name in plain/a plain/b normalized; do
        foot $name.png $name-foot.png
    done
    same plain/a-foot.png normalized-foot.png
    differ plain/a-foot.png plain/b-foot.png
    "${sheet[@]}" "$ROOT"/tests/release-1.0.0/models/{3mf.3mf,dae.dae} --json -o units/ | json_holds '[.results[].unit] == ["mm", "m"]'
}

@test "--fit view brings any layout as close as its tightest view allows, with one lens" {
    wedge a.obj
    for layout in '--layout axes --ortho' '--layout ring -n 5' '--layout sphere -n 5 --normalize'; do
        read -ra flags <<<"$layout"
        glshot views a.obj -q -j 1 --hide stand -r 200 --fit view --padding 0.1 "${flags[@]}" -o out/
        json_holds 'has("fl_x")' <out/a/transforms.json
        least=$(for view in out/a/*.png; do bounds "$view"; done | awk '{print $1; print $2; print 200 - $1 - $3; print 200 - $2 - $4}' | sort -n | sed -n 1p)
        ((least >= 19 && least <= 22))
    done
    gives 2 'leave out*--fit' glshot views a.obj --cameras out/a/transforms.json --fit view
}

@test "a sheet of views resumes only with the same cameras, and has no camera files" {
    wedge a.obj
    for case in 1=2 1=0 2=2; do
        glshot views a.obj -n 2 --sheet 2 -r 16 --seed "${case%=*}" --resume --json | json_holds ".results[0].drawn == ${case#*=}"
    done
    [ "$(identify -format %wx%h a.png)" = 32x16 ]
    gives 2 'cannot take --camera-format' glshot views a.obj --sheet 3 --camera-format colmap
    gives 2 'needs a file for each frame' glshot views a.obj --sheet 3 --channels color,depth
}
