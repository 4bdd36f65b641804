#include "app/suite/judge/figures.h"

const struct figures *figures_of(const struct pair *pair, struct arena *arena)
{
    const struct comparison *comparison = &pair->comparison;
    struct figures figures = {pair->match};
    if (pair->compared)
        figures = (struct figures){
            .match = pair->match,
            .mode = tolerance_mode_names[comparison->tolerance.mode],
            .score = comparison->score,
            .psnr = comparison->psnr,
            .expected_size = {comparison->sizes[0][0], comparison->sizes[0][1]},
            .actual_size = {comparison->sizes[1][0], comparison->sizes[1][1]},
            .check = comparison->reason,
            .looks = change_name(comparison->change),
            .differing_pixels = comparison->differing,
            .max_delta = comparison->max_delta,
            .worst = comparison->differing ? ARENA_CLONE(arena, comparison->worst) : NULL,
            .frame = pair->frame,
            .expected_frames = side_frame_count(&pair->sides[0]),
            .actual_frames = side_frame_count(&pair->sides[1]),
        };
    return ARENA_CLONE(arena, figures);
}

void figures_list_frames(const struct pair *pair, struct test_result *result)
{
    if (!pair->compared || (side_frame_count(&pair->sides[0]) == 1 && side_frame_count(&pair->sides[1]) == 1))
        return;
    result->differing_frames.items = arena_zeroed(result->arena, 0, 1);
    for (size_t i = 0; i < pair->differing.count; i++)
        *ARENA_PUSH(result->arena, result->differing_frames) = pair->differing.items[i];
}
