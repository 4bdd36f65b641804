#version 300 es
// Only the depths of a translucent surface: those that may be the next layer, or with no layer behind, those that
// hide all that is further.
#include "layers.glsl"
#include "base.glsl"
#include "nearest_glass.glsl"

void main()
{
    float alpha = base_colour().a;
    bool before_glass = is_before_glass();
    if (!select_layer() || before_glass)
        discard;
#ifdef TRANSLUCENT
    if (glshot_layerTest.x == 0.0 ? alpha < 1.0 : alpha <= 0.0)
        discard;
#endif
    cut_out(alpha);
}
