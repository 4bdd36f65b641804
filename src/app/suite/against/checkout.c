#include "app/suite/against/checkout.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/files/output.h"
#include "app/process/interrupt.h"
#include "app/suite/against/git.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/map.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define MODE_SUBMODULE "160000"
#define MODE_LINK "120000"

/* One repository: the project's, or a submodule. */
struct tree {
    const char *from, *to; /* its working tree, and the copy */
    const char *commit;
    struct map changed; /* the paths at which the working tree may differ from the commit */
};

/* What git prints, without the newline. NULL on failure. */
static const char *ask(struct arena *arena, const char *folder, const char *const *words, struct error *err)
{
    struct buffer out = {0};
    bool ok = git_run(&(struct git_call){folder, words}, &out, err);
    buffer_truncate(&out, out.size - text_ends_with(buffer_text(&out), "\n"));
    const char *answer = arena_adopt(arena, buffer_take(&out));
    return ok ? answer : NULL;
}

static bool list(const char *folder, const char *const *words, struct strings *lines, struct error *err)
{
    struct buffer out = {0};
    bool ok = git_run(&(struct git_call){folder, words}, &out, err);
    if (ok)
        strings_unpack(lines, buffer_text(&out), out.size);
    buffer_finish(&out);
    return ok;
}

static const char *find_commit(struct arena *arena, const char *folder, const char *revision, struct error *err)
{
    return ask(
        arena, folder,
        WORDS("rev-parse", "--quiet", "--verify", "--end-of-options", text_format(arena, "%s^{commit}", revision)),
        err);
}

static bool refuse_revision(struct checkout *checkout, struct error *err)
{
    struct arena *arena = &checkout->arena;
    const char *revision = checkout->revision,
               *shallow = ask(arena, ".", WORDS("rev-parse", "--is-shallow-repository"), err);
    const char *branch = revision + (text_starts_with(revision, "origin/") ? strlen("origin/") : 0);
    branch = arena_strndup(arena, branch, strcspn(branch, "~^"));
    bool fetched = find_commit(arena, ".", text_format(arena, "origin/%s", revision), err) != NULL;
    bool is_shallow = shallow && text_equal(shallow, "true");
    error_at(err, NOWHERE, "git knows no revision `%s` in this %s", revision,
             is_shallow ? "shallow clone" : "repository");
    if (fetched)
        return error_hint(err, "it has been fetched, but is no local branch: give --against origin/%s", revision);
    if (text_equal(branch, "HEAD"))
        return error_hint(err, is_shallow ? "run `git fetch --unshallow`; with actions/checkout, set `fetch-depth: 0`"
                                          : "the history is not that long; `git fetch` may bring more of it");
    return error_hint(err, "check its spelling; or run `git fetch %sorigin %s`, and give --against FETCH_HEAD%s",
                      is_shallow && strpbrk(revision, "~^") ? "--unshallow " : "", branch,
                      is_shallow ? "; with actions/checkout, set `fetch-depth: 0`" : "");
}

/* git does not look at a file that is marked assume-unchanged or skip-worktree, so those count as changed. */
static bool find_changes(struct tree *tree, struct arena *arena, struct error *err)
{
    struct strings differing = {0}, tracked = {0};
    bool ok = list(tree->from, WORDS("diff-index", "-z", "--name-only", "--ignore-submodules=all", tree->commit, "--"),
                   &differing, err) &&
              list(tree->from, WORDS("ls-files", "-z", "-v"), &tracked, err);
    for (size_t i = 0; i < differing.count; i++)
        *map_slot(&tree->changed, differing.items[i], strlen(differing.items[i])) = tree;
    for (size_t i = 0; i < tracked.count; i++) {
        const char *path = tracked.items[i] + strlen("H ");
        if (*tracked.items[i] != 'H' && file_exists(path_join(arena, tree->from, path)))
            *map_slot(&tree->changed, path, strlen(path)) = tree;
    }
    strings_finish(&differing);
    strings_finish(&tracked);
    return ok;
}

/* What a sparse checkout leaves out is left out here too. */
static bool link_file(const char *from, const char *to, struct arena *arena, struct error *err)
{
    if (!file_exists(from))
        return true;
    if (!output_make_folder(path_folder(arena, to), err))
        return false;
    if (symlink(from, to) == 0)
        return true;
    error_fill(err, ERROR_MACHINE, IN_FILE(to), "cannot make a link: %s", strerror(errno));
    return error_hint(err, "set TMPDIR to a folder with more room");
}

/* Through an index of our own, so that git applies the revision's filters, those of LFS among them. */
static bool extract(struct checkout *checkout, const struct tree *tree, const struct buffer *paths, struct error *err)
{
    const char *prefix = text_format(&checkout->arena, "--prefix=%s/", tree->to),
               *index = path_join(&checkout->arena, checkout->scratch, "index");
    bool ok = git_run(&(struct git_call){tree->from, WORDS("read-tree", tree->commit), index}, NULL, err) &&
              git_run(&(struct git_call){tree->from, WORDS("checkout-index", "-z", "--stdin", prefix), index, paths},
                      NULL, err);
    unlink(index);
    return ok || error_hint(err, "a partial clone needs its remote for the files of %s", checkout->revision);
}

static bool copy_tree(struct checkout *checkout, struct tree *tree, struct error *err);

/* Where git keeps a submodule that has been moved or removed since; NULL if this clone never had it. */
static const char *find_old_module(const struct tree *parent, const char *path, struct arena *arena)
{
    struct strings keys = {0};
    struct error none;
    const char *folder = NULL, *blob = text_format(arena, "%s:.gitmodules", parent->commit);
    list(parent->from, WORDS("config", "-z", "--blob", blob, "--get-regexp", "^submodule[.].*[.]path$"), &keys, &none);
    for (size_t i = 0; !folder && i < keys.count; i++) {
        char *value = keys.items[i], *key = strsep(&value, "\n"),
             *name = path_without_extension(arena, key + strlen("submodule."));
        if (value && text_equal(value, path) && !strstr(name, ".."))
            folder =
                ask(arena, parent->from, WORDS("rev-parse", "--git-path", path_join(arena, "modules", name)), &none);
    }
    strings_finish(&keys);
    folder = folder ? path_join(arena, parent->from, folder) : NULL;
    return folder && file_is_folder(folder) ? folder : NULL;
}

static bool copy_old_module(struct checkout *checkout, const struct tree *module, const char *git_folder,
                            struct arena *arena, struct error *err)
{
    const char *index = path_join(arena, checkout->scratch, "index"),
               *from = text_format(arena, "--git-dir=%s", git_folder);
    bool ok =
        output_make_folder(module->to, err) &&
        git_run(&(struct git_call){module->to,
                                   WORDS(from, "--work-tree=.", "read-tree", "--reset", "-u", module->commit), index},
                NULL, err);
    unlink(index);
    return ok || error_hint(err, "run `git fetch origin %s` in %s", module->commit, git_folder);
}

static bool copy_submodule(struct checkout *checkout, const struct tree *parent, const char *path, struct tree *module,
                           struct arena *arena, struct error *err)
{
    const char *shown = path_relative(arena, "", module->from);
    if (access(path_join(arena, module->from, ".git"), F_OK) == 0) {
        if (find_commit(arena, module->from, module->commit, err))
            return copy_tree(checkout, module, err);
        error_at(err, IN_FILE(shown), "this submodule lacks commit %s, which it has at %s", module->commit,
                 checkout->revision);
        return error_hint(err, "run `git fetch origin %s` in %s", module->commit, shown);
    }
    /* One that is only not checked out has no files in the working tree either. */
    const char *staged = ask(arena, parent->from, WORDS("--literal-pathspecs", "ls-files", "--stage", "--", path), err);
    if (!staged || text_starts_with(staged, MODE_SUBMODULE))
        return staged != NULL;
    const char *git_folder = find_old_module(parent, path, arena);
    if (!git_folder)
        warnings_note(&checkout->warnings, WARNING_WEAK_TEST, IN_FILE(shown),
                      "check that revision out once, with `git submodule update --init`",
                      "%s has a submodule here that this clone lacks, so its files and tests are not compared",
                      checkout->revision);
    return !git_folder || copy_old_module(checkout, module, git_folder, arena, err);
}

static bool copy_tree(struct checkout *checkout, struct tree *tree, struct error *err)
{
    struct strings entries = {0};
    struct buffer extracted = {0};
    bool ok = find_changes(tree, &checkout->arena, err) &&
              list(tree->from, WORDS("ls-tree", "-r", "-z", tree->commit), &entries, err);
    for (size_t i = 0; ok && i < entries.count; i++) {
        struct arena arena = {0};
        char *path = entries.items[i], *facts = strsep(&path, "\t"); /* MODE TYPE OBJECT */
        struct tree entry = {path_join(&arena, tree->from, path), path_join(&arena, tree->to, path),
                             strrchr(facts, ' ') + 1};
        /* git itself refuses to check such a path out. */
        if (!text_equal(path, path_normalise(&arena, path)) || text_starts_with(path, "../") || *path == '/')
            ok = error_at(err, NOWHERE, "%s holds a path that leads out of the repository: %s", checkout->revision,
                          path);
        else if (text_starts_with(facts, MODE_SUBMODULE))
            ok = copy_submodule(checkout, tree, path, &entry, &arena, err);
        else if (text_starts_with(facts, MODE_LINK) || map_get(&tree->changed, path, strlen(path)))
            buffer_append(&extracted, path, strlen(path) + 1);
        else
            ok = link_file(entry.from, entry.to, &arena, err);
        arena_finish(&arena);
    }
    ok = ok && !interrupt_pending() && (!extracted.size || extract(checkout, tree, &extracted, err));
    buffer_finish(&extracted);
    strings_finish(&entries);
    map_finish(&tree->changed, NULL);
    return ok;
}

static bool make_scratch(struct checkout *checkout, struct error *err)
{
    const char *parent = getenv("TMPDIR");
    char *name = path_absolute(&checkout->arena,
                               path_join(&checkout->arena, parent && *parent ? parent : P_tmpdir, "glshot-XXXXXX"));
    if ((checkout->scratch = mkdtemp(name)))
        return true;
    error_machine(err, "cannot make a temporary folder for %s: %s", checkout->revision, strerror(errno));
    return error_hint(err, "set TMPDIR to a folder that can be written");
}

bool checkout_make(struct checkout *checkout, const char *revision, struct error *err)
{
    struct arena *arena = &checkout->arena;
    checkout->revision = revision;
    checkout->top = ask(arena, ".", WORDS("rev-parse", "--show-toplevel"), err);
    if (!checkout->top)
        return err->kind == ERROR_INPUT && error_hint(err, "run --against in a git working tree");
    struct tree tree = {checkout->top, .commit = find_commit(arena, ".", revision, err)};
    if (!tree.commit)
        return refuse_revision(checkout, err);
    if (!make_scratch(checkout, err))
        return false;
    tree.to = checkout->copy = path_join(arena, arena_adopt(arena, realpath(checkout->scratch, NULL)), "tree");
    checkout->here = path_normalise(arena, path_join(arena, tree.to, path_relative(arena, checkout->top, "")));
    return copy_tree(checkout, &tree, err) && output_make_folder(checkout->here, err);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    remove(path);
    return 0;
}

void checkout_finish(struct checkout *checkout)
{
    enum { OPEN_FOLDERS = 16 };
    if (checkout->scratch)
        nftw(checkout->scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    warnings_finish(&checkout->warnings);
    arena_finish(&checkout->arena);
}

bool checkout_check_copy(const struct checkout *checkout, const char *path, struct arena *arena, struct error *err)
{
    const char *real = arena_adopt(arena, realpath(path, NULL));
    const char *inner = real && !file_is_inside(checkout->scratch, real) && file_is_inside(checkout->top, real)
                            ? path_relative(arena, checkout->top, real)
                            : NULL;
    if (!inner || file_same(real, path_join(arena, checkout->copy, inner)))
        return true;
    error_at(err, IN_FILE(real), "an absolute path leads to the working tree's version of this file");
    return error_hint(err, "name it by a relative path");
}

/* git refuses to be asked about a submodule's files, so each folder is asked about its own. */
static bool check_ignored(const char *folder, const struct buffer *names, struct arena *arena, struct error *err)
{
    struct buffer ignored = {0};
    bool ok =
        git_run(&(struct git_call){*folder ? folder : ".", WORDS("check-ignore", "-z", "--stdin"), NULL, names, true},
                &ignored, err);
    if (ok && ignored.size) {
        error_at(err, IN_FILE(path_normalise(arena, path_join(arena, folder, ignored.data))),
                 "git ignores this file, so no revision has a picture to compare it with");
        ok = error_hint(err, "commit it, or test it against goldens");
    }
    buffer_finish(&ignored);
    return ok;
}

bool checkout_check_paths(struct checkout *checkout, const struct strings *paths, struct error *err)
{
    struct buffer names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        const char *path = paths->items[i], *folder = path_folder(&checkout->arena, path);
        if (!file_is_inside(checkout->top, path)) {
            error_at(err, IN_FILE(path),
                     "this file is not in the repository, so no revision has a picture to compare it with");
            ok = error_hint(err, "copy it into %s and commit it, or test it against goldens", checkout->top);
        }
        buffer_printf(&names, "./%s%c", path_name(path), '\0');
        if (ok && (i + 1 == paths->count || !text_equal(folder, path_folder(&checkout->arena, paths->items[i + 1])))) {
            ok = check_ignored(folder, &names, &checkout->arena, err);
            buffer_truncate(&names, 0);
        }
    }
    buffer_finish(&names);
    return ok;
}
