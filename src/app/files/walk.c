#include "app/files/walk.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

#include "base/files/file.h"
#include "base/files/path.h"

bool walk_folder(const char *folder, const char *extensions, struct strings *out, struct error *err)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return file_unreadable(folder, errno, err);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE;
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR) {
            ok = file_unreadable(entry->fts_path, entry->fts_errno, err);
        } else if (is_file && entry->fts_level > 0 && path_has_extension(entry->fts_name, extensions)) {
            const char *inside = entry->fts_path + strlen(folder);
            strings_add(out, inside + strspn(inside, "/"));
        }
    }
    fts_close(walk);
    strings_sort(out);
    return ok;
}
