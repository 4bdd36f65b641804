# Where a fitted camera puts the objects, and what any camera can tell apart.
load helpers

# How far the middle of what shows is from that of a picture so many pixels square, in half pixels: "ACROSS DOWN".
off_centre() {
    local left top width height
    read -r left top width height < <(bounds "$1")
    echo $((2 * left + width - $2)) $((2 * top + height - $2)) | tr -d -
}

@test "the product preset centres each product on one line, in a batch as alone" {
    put in/tall.yaml 'objects: [{mesh: {cube: {size: [1, 6, 2]}}}]'
    put in/flat.yaml 'objects: [{mesh: {cube: {size: [6, 0.3, 3]}}}]'
    put in/ball.yaml 'objects: [{mesh: sphere, translate: [5, 9, 0]}]'
    local flags=(-r 100 --preset product --supersample 1 --channels mask) name top height across down
    for lens in --fov=22 --ortho; do
        glshot render -q in/*.yaml "${flags[@]}" "$lens" -o out/
        for name in tall flat ball; do
            convert "out/$name".*png -alpha copy mask.png
            read -r _ top _ height < <(bounds mask.png)
            read -r across down < <(off_centre mask.png 100)
            ((top + height >= 89 && top + height <= 90 && across <= 1))
            [ $name = flat ] || ((down <= 2))
        done
    done
    glshot render -q in/flat.yaml "${flags[@]}" --ortho -o alone/
    same alone/flat.*png out/flat.*png
}

@test "a shadow does not move the objects off centre, and ends before the picture does" {
    put a.yaml 'objects: [{mesh: {cube: {size: [6, 0.3, 3]}}}, {mesh: sphere, translate: [2, 1, -1]}]'
    local flags across down
    for flags in '--preset product --align center' '--shadow --fit view -e 40 -a 20' '--shadow --fit view -e 60 --ortho --padding 0.02'; do
        # shellcheck disable=SC2086 # several flags
        draw a.yaml -r 100 $flags --background transparent --shadow-strength 4 --channels color,mask
        convert out.mask.png -alpha copy mask.png
        read -r across down < <(off_centre mask.png 100)
        ((across <= 2 && down <= 2))
        [ "$(bounds out.png)" != "$(bounds mask.png)" ]
        [ "$(convert out.png -alpha extract -fill black -draw 'rectangle 1,1 98,98' -format '%[fx:maxima]' info:)" = 0 ]
    done
}
