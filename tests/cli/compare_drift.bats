load helpers

@test "a mismatch says what it looks like" {
    glshot render -q hammer -r 160x130 -a 25 -o a.png
    while IFS='|' read -r edit name words; do
        read -ra options <<<"$edit"
        convert a.png "${options[@]}" PNG32:b.png
        gives 1 "; it looks $words" glshot compare a.png b.png
        run -1 glshot compare b.png a.png --json
        json_holds ".looks == \"$name\"" <<<"$output"
    done <<'EDITS'
-roll +1+0|shifted|shifted 1 pixel right
-roll -1-2|shifted|shifted 1 pixel left and 2 pixels up
-flip|flipped|flipped upside down
-flop|mirrored|mirrored left to right
-rotate 180|turned|turned by 180 degrees
-alpha off -separate -swap 0,2 -combine|red_blue_swapped|as if red and blue were swapped
-alpha set -channel A -evaluate set 0|alpha|as if only alpha changed
-alpha set -channel A -evaluate set 80%|alpha|as if only alpha changed
-channel RGB -evaluate add 5%|darker|brighter overall
-gamma 0.8|brighter|darker overall
EDITS
    glshot render -q hammer -r 160x130 -a 25 --samples 1 -o b.png
    gives 1 'it looks as if only anti-aliasing or filtering changed: edges are harder' glshot compare --exact a.png b.png
    glshot render -q hammer -r 160x130 -a 35 -o turned.png
    convert a.png -channel B -evaluate add 10% tinted.png
    for file in turned tinted; do
        run -1 glshot compare a.png $file.png --json
        json_holds 'has("looks") | not' <<<"$output"
    done
}

@test "faults in wires, points, blending and materials fail, where another driver passes" {
    cat >right.yaml <<'SCENE'
resolution: 200x150
samples: 1
camera: {position: [0.4, 0.3, 3]}
objects:
  - mesh: {plane: {size: 4}}
    translate: [0, 0, -1]
    material: {unlit: true, color_map: {pixels: [["#222", "#ccc"], ["#ccc", "#222"]], filter: nearest}}
  - mesh: {mode: lines, positions: [[-1, 0.8, 0], [1, 0.8, 0], [-1, 0.7, 0], [1, 0.7, 0]]}
    material: {unlit: true, color: "#ffffff"}
  - mesh: {mode: points, positions: [[-0.9, -0.7, 0], [0.9, -0.7, 0]]}
    material: {unlit: true, color: "#ff8000"}
  - {mesh: {plane: {size: 0.3}}, translate: [0, -0.7, 0], material: {unlit: true, color: "#0060ff80"}}
  - {mesh: {sphere: {radius: 0.3}}, translate: [-0.7, 0, 0], material: {color: "#902020", clearcoat: 1}}
  - {mesh: {sphere: {radius: 0.3}}, material: {color: "#202060", sheen_color: "#ffffff", sheen_roughness: 0.4}}
  - {mesh: {sphere: {radius: 0.3}}, translate: [0.7, 0, 0], material: {roughness: 0.1, transmission: 1}}
SCENE
    faults=(
        's/, .-1, 0.7, 0., .1, 0.7, 0.//'
        's/ color: "#ffffff"/ color: "#ffffc0"/'
        's/, .0.9, -0.7, 0.//'
        's/#0060ff80/#0060ff98/'
        's/clearcoat: 1/clearcoat: 0.5/'
        's/sheen_roughness: 0.4/sheen_roughness: 0.6/'
        's/transmission: 1/transmission: 0.85/'
    )
    for i in "${!faults[@]}"; do
        sed "${faults[i]}" right.yaml >"fault$i.yaml"
    done
    draw right.yaml
    with_sse2 glshot render -q --strict -j1 right.yaml fault?.yaml -o sse2/
    gives 0 match glshot compare out.png sse2/right.png
    for i in "${!faults[@]}"; do
        gives 1 differ glshot compare out.png "sse2/fault$i.png"
    done
}

@test "a panel that moved by a pixel fails, even if the rest rounds otherwise" {
    glshot render -q globe -r 200x150 -o globe.png
    convert globe.png -fill '#e6b428' +antialias -draw 'rectangle 4,10 15,40' a.png
    convert globe.png -fill '#e6b428' +antialias -draw 'rectangle 5,10 16,40' b.png
    gives 1 'one place changed' glshot compare a.png b.png --diff diff.png
    [ "$(convert diff.png -format '%[hex:p{4,20}]' info: | cut -c1-6)" = E6141E ]
    run -1 glshot compare b.png a.png --json
    json_holds '.check == "place"' <<<"$output"
    gives 0 match glshot compare a.png b.png --leniency 50
    convert b.png -channel G -evaluate add 0.5% rounded.png
    run -1 glshot compare a.png rounded.png --json
    json_holds '.check == "outlier"' <<<"$output"
    gives 0 match glshot compare b.png rounded.png
}

@test "another program's 16-bit depths are judged within their own range, wherever that lies" {
    /usr/bin/python3 - <<'END'
import os
import numpy as np
chance, (y, x) = np.random.default_rng(16), np.mgrid[:48, :64]
for case in range(12):
    span = int(chance.integers(100, 4000))
    depths = int(chance.integers(2, 60000)) + span * (x + y) // 110
    block = (abs(x - 30) < 6) & (abs(y - 20) < 6)
    for folder, values in ("old", depths), ("rounded", depths + chance.integers(0, 2, x.shape)), ("moved", depths + block * span // 5):
        os.makedirs(folder, exist_ok=True)
        with open(f"{folder}/{case}.pgm", "wb") as file:
            file.write(b"P5 64 48 65535\n" + np.where(x < 8, 65535 * (case % 2), values).astype(">u2").tobytes())
END
    glshot compare old rounded
    for case in {0..11}; do gives 1 differ glshot compare "old/$case.pgm" "moved/$case.pgm"; done
}
