#include "export/replace.h"

#include <sys/stat.h>

#include "base/access.h"
#include "export/cameras.h"
#include "image/maker.h"

bool replace_check(const char *path, bool overwrite, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    if (!access_check(path, err))
        return false;
    enum maker maker = overwrite || !status.st_size || camera_file_is_own(path) ? MAKER_EXPORT : maker_of(path);
    if (maker == MAKER_EXPORT)
        return true;
    error_at(err, IN_FILE(path), "%s, so it is not overwritten",
             maker == MAKER_TEST ? "this is a golden or a report's picture" : "glshot did not write this file");
    return error_hint(err, "write somewhere else, move the file away, or give --overwrite");
}
