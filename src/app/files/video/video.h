/* Videos as movies, through ffmpeg. In a process of its own, a decoder's faults stay out of the worker, and glshot is
 * tied to no release of FFmpeg's libraries. */
#pragma once

#include "image/movie/movie.h"

movie_video_opener video_open;
