#include "scene/cameras/pinhole.h"

#include <math.h>

/* How far a matrix may be from a rotation: files are often rounded to a few digits. */
#define SLACK 0.01

bool pinhole_make_rigid(double to_world[4][4])
{
    double scale = hypot(hypot(to_world[0][2], to_world[1][2]), to_world[2][2]), axes[3][3];
    for (int i = 0; i < 9; i++)
        axes[i / 3][i % 3] = to_world[i % 3][i / 3] / scale;
    bool rigid = to_world[3][0] == 0 && to_world[3][1] == 0 && to_world[3][2] == 0 && fabs(to_world[3][3] - 1) < SLACK;
    for (int i = 0; i < 9; i++) {
        const double *next = axes[(i / 3 + 1) % 3], *last = axes[(i / 3 + 2) % 3];
        double cross = next[(i + 1) % 3] * last[(i + 2) % 3] - next[(i + 2) % 3] * last[(i + 1) % 3];
        rigid &= fabs(cross - axes[i / 3][i % 3]) < SLACK;
        if (fabs(scale - 1) > 1e-9)
            to_world[i % 3][i / 3] = axes[i / 3][i % 3];
    }
    return rigid;
}
