load helpers

check() {
    /usr/bin/python3 -B "$ROOT/tests/cli/trace_light.py" "$GLSHOT" "$1"
}

@test "white things vanish in even light, whatever their lobes" {
    check furnace
}

@test "a slab of glass passes, absorbs and shifts light as Fresnel, Beer and Snell have it" {
    check slab
}

@test "a ball of glass is a lens, and bends blue light most" {
    check lens
}

@test "an emissive square lights the floor by its form factor" {
    check emitter
}

@test "lamps cast shadows unless they say not to, and less through what is translucent or glass" {
    check lamps
}

@test "the ground loses the light that a ball hides" {
    check ground
}

@test "no face shades itself, whatever its size, shape and place" {
    check acne
}

@test "a coarse mesh casts no facets of shadow on itself" {
    check coarse_mesh
}

@test "the tracer and the rasteriser agree on a convex object, for each lobe" {
    check convex
}

@test "they agree on each tone map, and on unlit colours" {
    check tone_maps
}

@test "glass on a clear background, put over white, is the picture on white" {
    check clear_background
}

@test "surfaces in one plane are met in a steady order" {
    check coincident
}

@test "solids that touch, are open, are in two meshes, are far away or hold the camera absorb what they should" {
    check media
}

@test "a lamp counts once in rough glass" {
    check frosted
}

@test "only planes that are given clip" {
    check planes
}

@test "a room that is seen through its culled walls is lit through them" {
    check cutaway
}

@test "a small sun makes no fireflies" {
    check fireflies
}

@test "the filter takes noise away and leaves a map sharp, and samples go where they are needed" {
    check denoising
}

@test "a turntable does not boil" {
    check steady
}

@test "instances that share a mesh are placed and lit as the rasteriser has them" {
    check instances
}
