#include "app/export/write/replace.h"

#include <sys/stat.h>

#include "app/export/write/dataset_files.h"
#include "app/files/access.h"
#include "image/maker.h"

static enum maker owner_of(const char *path)
{
    struct stat status;
    bool holds_nothing = stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size;
    return holds_nothing || dataset_file_is_own(path) ? MAKER_EXPORT : maker_of(path);
}

bool replace_check(const char *path, bool overwrite, struct error *err)
{
    if (!file_exists(path))
        return true;
    if (!access_check(path, err))
        return false;
    /* Twice, since another shard may delete an earlier run's file just as it is read. */
    enum maker maker = overwrite || owner_of(path) == MAKER_EXPORT ? MAKER_EXPORT : owner_of(path);
    if (maker == MAKER_EXPORT)
        return true;
    error_at(err, IN_FILE(path), "%s, so it is not overwritten",
             maker == MAKER_TEST ? "this is a golden or a report's picture" : "glshot did not write this file");
    return error_hint(err, "write somewhere else, move the file away, or give --overwrite");
}
