/* Pipes that the command line names, which every worker has to be able to read. */
#pragma once

#include "base/files/file.h"

/* If the path is a pipe, this process and those forked from now on can each read all of it, and more than once. */
void pipes_share(const char *path);

/* As file_read, for a path that may have been shared. */
file_reader pipes_read;
