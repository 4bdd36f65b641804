// Goes before a RetroArch shader's fragment stage. The vertex stage is the same file, with VERTEX defined.
#undef VERTEX
#define FRAGMENT 1
