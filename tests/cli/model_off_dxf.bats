load helpers

# Draws each model from +Z, unlit, to out/NAME.albedo.png.
face_on() {
    glshot render -q -j 1 -r 40 -e 0 --fit view --up y --channels albedo -o out/ "$@"
}

# NAME X R,G,B
shows() {
    pixel_is "out/$1.albedo.png" "$2" 20 "$3,255"
}

# NAME HEADER VERTEX_ENDING FACE...: two squares side by side. The ending follows each vertex.
off() {
    put "$1.off" "$2" {0,1,2}" 0 0 $3" {0,1,2}" 2 0 $3" "${@:4}"
}

# NAME PAIRS [SECTIONS]
dxf() {
    tr -s ' ' '\n' <<<"999 note ${3:-} 0 SECTION 2 ENTITIES $2 0 ENDSEC 0 EOF" >"$1.dxf"
}

# PAIRS BOUNDS [SECTIONS]
lies_in() {
    dxf a "$1" "${3:-}"
    glshot info --json --strict a.dxf | json_holds "[.. | .bounds? // empty][0] | [.. | numbers | . * 1000 | round / 1000 + 0] == [$2]"
}

SQUARE='11 1 12 1 22 1 13 0 23 1 10 0'

@test "an OFF has its vertices' colours or its faces', in any of the forms that are written" {
    left='4 0 1 4 3' right='4 1 2 5 4'
    off levels 'COFF 6 2 0' '0 0 255 255' "$left" "$right"
    off shares $'# a note\nCOFF\n\n6 2 0 # counts' '0 0 1.0' "$left # a face" "$right"
    off normals 'CNOFF 6 2 0' '0 0 1 0 0 255' "$left" "$right"
    off undeclared 'OFF6 2 0' '0 0 255' "$left" "$right"
    off faces '6 2 0' '' "$left 255 0 0" "$right 0 0 255 255"
    off filled 'COFF 6 2 0' '9 9 9 255' "$left 1 0 0" "$right 0 0 1"
    off projective '4OFF 6 2 0' 2 "$left" "$right 0 0 1"
    put shared.off OFF '4 1 0' '0 0 0 2 0 0' '2 2 0 0 2 0' '4 0 1 2 3 0 0 1'
    put graded.off 'COFF 4 1 0' {'0 0','0 2'}' 0 0 0 0' {'2 2','2 0'}' 0 0 0 1' '4 0 1 2 3 1 0 0'
    face_on --strict ./*.off
    for name in levels shares normals undeclared faces filled projective shared; do
        shows $name 21 0,0,255
    done
    shows faces 18 255,0,0
    shows filled 18 255,0,0
    pixel_is out/graded.albedo.png 37 20 0,0,255,255 8
    gives 0 'bounds: 0, 0, 0 to 1, 1, 0' glshot info projective.off
}

@test "an OFF may have many corners to a face, lines, or only points" {
    put ring.off 'OFF 12 1 0' {0..5}' 0 0' {5..0}' 1 0' "12 $(echo {0..11})"
    gives 0 'triangles: 10' glshot info ring.off
    off line 'OFF 6 1 0' '' '2 0 1'
    gives 0 'bounds: 0, 0, 0 to 1, 0, 0' glshot info line.off
    off cloud 'OFF 6 0 0' ''
    gives 0 'vertices: 6' glshot info cloud.off
}

@test "what an OFF has that is not drawn makes it incomplete, and damage is an error with its line" {
    off a 'OFF 6 1 0' '' '3 0 1 4 7'
    gives 1 'incomplete: *colour map' glshot check a.off
    off a 'OFF 6 1 0' '0 0 1' '3 0 1 4'
    gives 1 'incomplete: *NOFF' glshot check a.off
    off a 'OFF 6 1 0' '' '3 0 1 4' '3 1 2 5'
    gives 1 'a.off:9: incomplete: *more than the header' glshot check a.off
    off a 'OFF 6 1 0' '' '3 0 1 6'
    gives 2 'a.off:8: *no vertex 6 among 6' glshot info a.off
    off a 'OFF 6 2 0' '' '3 0 1 2'
    gives 2 'a.off:8: *cut short' glshot info a.off
    put a.off '<COLLADA>'
    gives 2 'a.off:1: *does not begin with ?OFF' glshot info a.off
}

@test "a DXF's colours come from the entity, its layer or its insert" {
    tables='0 SECTION 2 TABLES 0 LAYER 2 Sea 62 4 0 LAYER 2 off 62 -1 0 LAYER 2 ice 62 1 70 1 0 ENDSEC'
    blocks="0 SECTION 2 BLOCKS 0 BLOCK 2 b 0 3DFACE 62 0 $SQUARE 0 ENDBLK 0 BLOCK 2 l 0 3DFACE 8 0 $SQUARE 0 TEXT 60 1 0 ENDBLK 0 ENDSEC"
    cases=("255,255,0 3DFACE 62 2" "255,127,0 3DFACE 62 30" "76,153,114 3DFACE 62 115" "1,2,3 3DFACE 62 1 420 66051"
        "0,255,255 3DFACE 8 SEA" "0,0,255 INSERT 2 b 62 5" "0,255,255 INSERT 2 L 8 sea 62 5")
    hidden=$(printf "0 3DFACE %s $SQUARE 30 1 31 1 32 1 33 1 " '8 off' '8 ice' '60 1' '67 1')
    for i in "${!cases[@]}"; do
        dxf "$i" "0 ${cases[i]#* } $SQUARE $hidden" "$tables $blocks"
    done
    dxf faces "0 POLYLINE 70 64 62 1 $(printf '0 VERTEX 70 192 10 %s 20 %s ' 0 0 1 0 1 1 0 1) 0 VERTEX 70 128 62 3 71 1 72 -2 73 3 74 4 0 SEQEND"
    face_on --strict ./*.dxf
    for i in "${!cases[@]}"; do
        shows "$i" 20 "${cases[i]%% *}"
    done
    shows faces 20 0,255,0
}

@test "a DXF's entities and blocks lie where its coordinates say" {
    blocks="0 SECTION 2 BLOCKS 0 BLOCK 2 in 10 1 0 3DFACE $SQUARE 0 ENDBLK 0 BLOCK 2 out 0 INSERT 2 in 30 5 0 ENDBLK 0 ENDSEC"
    lies_in '0 INSERT 2 in 10 10 41 2 50 90' '9, -2, 0, 10, 0, 0' "$blocks"
    lies_in '0 INSERT 2 out 43 2 70 3 44 4 71 2 45 7' '-1, 0, 10, 8, 8, 10' "$blocks"
    lies_in '0 CIRCLE 10 3 30 2 40 1 230 -1' '-4, -1, -2, -2, 1, -2'
    lies_in '0 ARC 40 2 50 270 51 0' '0, -2, 0, 2, 0, 0'
    lies_in '0 LWPOLYLINE 38 4 10 0 20 0 42 1 10 2 20 0' '0, -1, 4, 2, 0, 4'
    lies_in '0 POLYLINE 70 1 0 VERTEX 0 VERTEX 10 2 42 1 0 SEQEND' '0, 0, 0, 2, 1, 0'
    lies_in '0 LINE 67 1 10 0 11 1 31 3' '0, 0, 0, 1, 0, 3'
    dxf a "0 SOLID 10 0 11 1 12 0 22 1 13 1 23 1 0 POLYLINE 70 17 71 3 72 2 $(printf '0 VERTEX 10 %s 30 %s ' 0 1 0 2 1 1 1 2 2 1 2 2) 0 SEQEND"
    gives 0 'triangles: 8' glshot info a.dxf
}

@test "what a DXF has that is not drawn makes it incomplete, and damage is an error with its line" {
    for case in 'SPLINE:SPLINE entities' 'INSERT 2 lost:block ?lost' 'LINE 10 0 11 1 39 2:thickness'; do
        dxf a "0 3DFACE $SQUARE 0 ${case%:*}"
        gives 1 "incomplete: *${case#*:}" glshot check a.dxf
    done
    head -n -2 a.dxf >cut.dxf
    gives 2 'cut.dxf:*ends before its EOF' glshot info cut.dxf
    dxf a '0 3DSOLID'
    gives 2 'nothing to draw*3DSOLID' glshot info a.dxf
    dxf a '0 LINE 10 x'
    gives 2 'a.dxf:10: *group 10 is not a number' glshot info a.dxf
    dxf a '0 POLYLINE 70 64 0 VERTEX 71 1'
    gives 2 'no vertex 1 among 0' glshot info a.dxf
    dxf a '0 INSERT 2 b' '0 SECTION 2 BLOCKS 0 BLOCK 2 b 0 INSERT 2 b 0 ENDBLK 0 ENDSEC'
    gives 2 'blocks nest more than 64 deep' glshot info a.dxf
    dxf a '0 INSERT 2 b 70 30000 71 30000' '0 SECTION 2 BLOCKS 0 BLOCK 2 b 0 ENDBLK 0 ENDSEC'
    gives 2 'blocks repeat past the limit' glshot info a.dxf
}
