/* The kinds of video file. Each holds its own frames, so playlists and manifests are not among them. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

#define VIDEO_EXTENSIONS ".mp4 .m4v .mov .3gp .webm .mkv .avi .ogv .flv .wmv .mpg .mpeg .mts .m2ts"
#define PLAYLIST_EXTENSIONS ".m3u .m3u8 .mpd .ffconcat"

/* So many of a file's first bytes tell its kind. */
enum { CONTAINER_HEAD_SIZE = 512 };

struct container {
    const char *demuxer; /* FFmpeg's name */
    /* Optional: whether the file is as long as its structure says. Demuxers pass over some cuts in silence. */
    bool (*is_whole)(int fd);
};

/* NULL if it is no video. */
const struct container *container_of(const struct buffer *head);
