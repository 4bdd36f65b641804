#include "scene/settings/shot_motion.h"

#include <math.h>

const struct field shot_motion_fields[] = {
    [SHOT_MOTION_FRAMES] = {"frames", field_whole, MEMBER(shot_motion, frames), 1, SHOT_MAX_FRAMES,
                            .flag.help = "how many frames the test covers; its golden is then an animated PNG"},
    [SHOT_MOTION_DURATION] = {"duration", field_number, MEMBER(shot_motion, duration), 0, 1e9,
                              .flag.help = "the seconds that the frames are spread over"},
    [SHOT_MOTION_SWEEP] = {"sweep", field_number, MEMBER(shot_motion, sweep), -1e9, 1e9,
                           .flag.help = "the degrees that the scene turns by over the frames"},
    {0},
};

void shot_motion_overlay(struct shot_motion *motion, const struct shot_motion *over)
{
    fields_copy(shot_motion_fields, over->given, motion, over);
    motion->given |= over->given;
}

bool shot_motion_check(const struct shot_motion *motion, struct place place, struct error *err)
{
    bool moves = motion->duration > 0 || motion->sweep != 0;
    if (moves && !motion->frames) {
        error_at(err, place, "`%s` needs `frames`", motion->duration > 0 ? "duration" : "sweep");
        return error_hint(err, "say how many frames to test, as in `frames: 8`");
    }
    if (moves || !shot_motion_has_frames(motion))
        return true;
    error_at(err, place, "`frames` needs a `duration` or a `sweep` other than 0, or every frame would be the same");
    return error_hint(err, "add `duration: 2` to let two seconds pass, or `sweep: 360` for a full turn");
}

void shot_motion_seek(const struct shot_motion *motion, double angle, double time, size_t frame, struct view *settings)
{
    settings->given |= VIEW_BIT(angle) | VIEW_BIT(time);
    settings->angle = angle + motion->sweep * (double)frame / motion->frames;
    settings->time = time + motion->duration * (double)frame / motion->frames;
}

double shot_motion_rate(const struct shot_motion *motion)
{
    enum { SWEEP_SECONDS = 6 };
    const struct field *fps = &view_fields[VIEW_ROW_fps];
    return fmin(fmax(motion->frames / (motion->duration > 0 ? motion->duration : SWEEP_SECONDS), fps->min), fps->max);
}
