// The twelve bins of src/render/occlusion/blocked.h, in the scene's own space.
#pragma once

uniform mat4 glshot_occlusionMatrix; // to the cells of the volume

// Its columns are the four directions of one slab.
mat4x3 bin_directions(int slab)
{
    vec3 first = slab == 0 ? vec3(0.00000, 1.00000, 0.00000) : slab == 1 ? vec3(-0.72361, 0.44721, 0.52573) : vec3(0.27639, 0.44721, -0.85065);
    vec3 second = slab == 0 ? vec3(0.27639, 0.44721, 0.85065) : slab == 1 ? vec3(-0.72361, 0.44721, -0.52573) : vec3(0.89443, 0.44721, 0.00000);
    return mat4x3(first, -first, second, -second);
}

// For directions, from the space in which the scene is lit.
mat3 to_bins()
{
    return mat3(glshot_occlusionMatrix) / length(glshot_occlusionMatrix[0].xyz);
}
