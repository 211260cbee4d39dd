/* A build is made to start again by taking away its products.  The tree may be a home directory, in
   which others write at the same time, so being new does not make a file a product.  These are:

   - the outputs that the journal names, if they were written during the build, and the copies of
     them that were seen to run.  They are removed;
   - libtool's NAME.lo, which is what its makefiles ask for in place of NAME.o.  Likewise;
   - the archives that the build wrote and linked.  They may hold other members, so they are only
     made to look old;
   - a directory that appeared during the build and holds an output.  That makes "mkdir build && cd
     build && cmake .." work again.  What is left of it is moved to the workspace.

   Each file is noted with its time, and is the user's once that has changed.  So is a directory
   once anything in it has. */
#include "optimize/tree.h"

#include "optimize/job.h"
#include "optimize/walk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The facts.  Those of products have each path, and then its time. */
#define TREE "tree"               /* in which the last build ran; written as that began */
#define OLD_FOLDERS "old-folders" /* those that were there before it, until it has ended */
#define NEW_FOLDERS "new-folders"
#define PROGRAMS "linked"
#define OBJECTS "compiled"
#define COPIES "copies" /* only their paths, which hold for every build */

#define SET_ASIDE "earlier-builds"

/* ---- Times ---- */

/* In nanoseconds; 0 unless it is a regular file. */
static int64_t time_in(const struct stat *status)
{
    return S_ISREG(status->st_mode) ? status->st_mtim.tv_sec * 1000000000L + status->st_mtim.tv_nsec
                                    : 0;
}

static int64_t time_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? time_in(&status) : 0;
}

static int64_t time_of_fact(struct hl_workspace *workspace, const char *name)
{
    return time_of(hl_workspace_text(workspace, "%s/work/%s", workspace->path, name));
}

bool hl_is_from_build(struct hl_workspace *workspace, const char *path)
{
    return time_of(path) >= time_of_fact(workspace, TREE);
}

static bool is_newer(const FTSENT *entry, void *time)
{
    return entry->fts_info == FTS_F && time_in(entry->fts_statp) > *(int64_t *)time;
}

static bool is_newer_code(const FTSENT *entry, void *time)
{
    return is_newer(entry, time) && hl_elf_type(entry->fts_path);
}

const char *hl_find_new_code(struct hl_workspace *workspace)
{
    int64_t start = time_of_fact(workspace, TREE) - 1;
    return hl_walk(workspace, workspace->tree, HL_ANY_DEPTH, is_newer_code, &start);
}

/* ---- New directories ---- */

static bool list_folder(const FTSENT *entry, void *data)
{
    hl_paths *folders = data;
    if (entry->fts_info == FTS_D)
        *HL_PUSH(*folders) = hl_format("%s", entry->fts_path);
    return false;
}

static hl_paths list_folders(struct hl_workspace *workspace)
{
    hl_paths folders = {0};
    hl_walk(workspace, workspace->tree, HL_NEAR_DEPTH, list_folder, &folders);
    return folders;
}

/* A checkout that the build has made is a place to work in. */
static bool is_for_outputs(struct hl_workspace *workspace, const struct hl_journal *journal,
                           const char *folder)
{
    HL_EACH(call, *journal)
        if (call->output && hl_is_within(call->output, folder))
            return access(hl_workspace_text(workspace, "%s/.git", folder), F_OK) != 0;
    return false;
}

/* A directory is listed before those in it, and takes them along. */
static bool note_new_folders(struct hl_workspace *workspace, const struct hl_journal *journal,
                             struct hl_error *error)
{
    hl_paths old = hl_load_fact(workspace, OLD_FOLDERS);
    if (!old.count)
        return true;
    struct hl_names known = {0};
    HL_EACH(folder, old)
        hl_names_add(&known, hl_text_of(*folder));
    hl_paths all = list_folders(workspace), new = {0};
    HL_EACH(folder, all)
        if (!hl_names_find(&known, hl_text_of(*folder)) &&
            !(new.count &&hl_is_within(*folder, new.items[new.count - 1])) &&
            is_for_outputs(workspace, journal, *folder))
            *HL_PUSH(new) = hl_format("%s", *folder);
    bool ok = hl_store_fact(workspace, NEW_FOLDERS, new, error) &&
              hl_store_word(workspace, OLD_FOLDERS, NULL, error);
    hl_paths_free(&new);
    hl_paths_free(&all);
    hl_paths_free(&old);
    hl_names_free(&known);
    return ok;
}

/* The workspace may be on another file system, so this is left to mv. */
static bool set_aside(struct hl_workspace *workspace, const char *folder, struct hl_error *error)
{
    int64_t noted = time_of_fact(workspace, OBJECTS);
    if (access(folder, F_OK) != 0 || hl_walk(workspace, folder, HL_ANY_DEPTH, is_newer, &noted))
        return true;
    const char *place;
    unsigned number = 0;
    mkdir(hl_workspace_file(workspace, SET_ASIDE), ACCESSPERMS);
    do {
        place = hl_workspace_text(workspace, "%s/" SET_ASIDE "/%s-%u", workspace->path,
                                  basename(folder) + (*basename(folder) == '.'), ++number);
    } while (access(place, F_OK) == 0);
    struct hl_job job = {.activity = "setting the last build aside",
                         .command = hl_workspace_text(workspace, "mv %s %s",
                                                      hl_workspace_quote(workspace, folder),
                                                      hl_workspace_quote(workspace, place))};
    return hl_job_run(workspace, &job) || hl_job_fail(workspace, &job, "mv", error);
}

/* ---- Noting files ---- */

static void add_product(struct hl_workspace *workspace, struct hl_names *products, const char *path)
{
    if (hl_is_from_build(workspace, path))
        hl_names_add(products, hl_text_of(path));
}

static const char *libtool_object_for(struct hl_workspace *workspace, const char *object)
{
    const char *name = basename(object);
    int folder = (int)(name - object), hidden = (int)strlen(".libs/");
    if (folder > hidden && !strncmp(name - hidden - 1, "/.libs/", hidden + 1))
        folder -= hidden;
    return hl_workspace_text(workspace, "%.*s%.*slo", folder, object, (int)strlen(name) - 1, name);
}

/* Releases the table. */
static bool store_products(struct hl_workspace *workspace, const char *fact,
                           struct hl_names *products, struct hl_error *error)
{
    hl_paths words = {0};
    HL_EACH(path, *products) {
        *HL_PUSH(words) = hl_format("%s", *path);
        *HL_PUSH(words) = hl_format("%jd", (intmax_t)time_of(*path));
    }
    bool ok = hl_store_fact(workspace, fact, words, error);
    hl_paths_free(&words);
    hl_names_free(products);
    return ok;
}

bool hl_note_products(struct hl_workspace *workspace, struct hl_error *error)
{
    struct hl_journal journal = hl_read_journal(workspace);
    struct hl_names programs = {0}, objects = {0};
    HL_EACH(call, journal) {
        if (call->output)
            add_product(workspace, call->makes_program ? &programs : &objects, call->output);
        if (call->output && hl_has_suffix(call->output, ".o "))
            add_product(workspace, &objects, libtool_object_for(workspace, call->output));
    }
    HL_EACH(input, journal.linked)
        if (hl_has_suffix(*input, ".a "))
            add_product(workspace, &objects, *input);
    hl_paths copies = hl_load_fact(workspace, COPIES);
    HL_EACH(copy, copies)
        add_product(workspace, &programs, *copy);
    hl_paths_free(&copies);
    bool ok = store_products(workspace, PROGRAMS, &programs, error);
    ok = store_products(workspace, OBJECTS, &objects, error) && ok &&
         note_new_folders(workspace, &journal, error);
    hl_journal_free(&journal);
    return ok;
}

bool hl_add_copy(struct hl_workspace *workspace, const char *path, struct hl_error *error)
{
    hl_paths copies = hl_load_fact(workspace, COPIES);
    hl_paths_include(&copies, path);
    bool ok = hl_store_fact(workspace, COPIES, copies, error);
    hl_paths_free(&copies);
    return ok;
}

/* Those of a fact that are as they were noted, or else those that are not. */
static hl_paths load_products(struct hl_workspace *workspace, const char *fact, bool unchanged)
{
    hl_paths words = hl_load_fact(workspace, fact), products = {0};
    for (size_t i = 0; i + 1 < words.count; i += 2)
        if ((time_of(words.items[i]) == strtoll(words.items[i + 1], NULL, 10)) == unchanged)
            *HL_PUSH(products) = hl_format("%s", words.items[i]);
    hl_paths_free(&words);
    return products;
}

hl_paths hl_built_programs(struct hl_workspace *workspace)
{
    return load_products(workspace, PROGRAMS, true);
}

const char *hl_find_changed_program(struct hl_workspace *workspace)
{
    hl_paths changed = load_products(workspace, PROGRAMS, false);
    const char *first = changed.count ? hl_workspace_text(workspace, "%s", changed.items[0]) : NULL;
    hl_paths_free(&changed);
    return first;
}

/* ---- Taking them away ---- */

/* A program that is installed outside the tree may be in use. */
static bool take_files_away(struct hl_workspace *workspace, const char *fact,
                            struct hl_error *error)
{
    static const struct timespec long_ago[] = {{0, UTIME_OMIT}, {1, 0}};
    hl_paths products = load_products(workspace, fact, true);
    hl_paths copies = hl_load_fact(workspace, COPIES);
    bool ok = true;
    HL_EACH(path, products) {
        if (!ok || (!hl_is_within(*path, workspace->tree) && hl_paths_have(copies, *path)))
            continue;
        if (hl_has_suffix(*path, ".a ") ? utimensat(AT_FDCWD, *path, long_ago, 0) : unlink(*path))
            ok = hl_fail_errno(error, "%s: cannot have it built again", *path);
    }
    hl_paths_free(&copies);
    hl_paths_free(&products);
    return ok;
}

bool hl_begin_relink(struct hl_workspace *workspace, struct hl_error *error)
{
    return take_files_away(workspace, PROGRAMS, error) &&
           hl_store_word(workspace, PROGRAMS, NULL, error);
}

/* The last build may have been killed before its products were noted. */
static bool take_products_away(struct hl_workspace *workspace, struct hl_error *error)
{
    bool ok = (!hl_load_word(workspace, OLD_FOLDERS) || hl_note_products(workspace, error)) &&
              take_files_away(workspace, PROGRAMS, error) &&
              take_files_away(workspace, OBJECTS, error);
    hl_paths folders = hl_load_fact(workspace, NEW_FOLDERS);
    HL_EACH(folder, folders)
        ok = ok && set_aside(workspace, *folder, error);
    hl_paths_free(&folders);
    return ok;
}

/* A workspace that was copied along with its tree must leave the original alone. */
bool hl_begin_build(struct hl_workspace *workspace, struct hl_error *error)
{
    const char *last_tree = hl_load_word(workspace, TREE);
    bool is_same_tree = last_tree && !strcmp(last_tree, workspace->tree);
    bool ok = is_same_tree ? take_products_away(workspace, error)
                           : hl_store_word(workspace, COPIES, NULL, error);
    for (const char *const *fact = (const char *const[]){NEW_FOLDERS, PROGRAMS, OBJECTS, NULL};
         *fact; fact++)
        ok = ok && hl_store_word(workspace, *fact, NULL, error);
    hl_paths folders = list_folders(workspace);
    ok = ok && hl_workspace_new_folder(workspace, HL_JOURNAL, error) &&
         hl_store_fact(workspace, OLD_FOLDERS, folders, error) &&
         hl_store_word(workspace, TREE, workspace->tree, error);
    hl_paths_free(&folders);
    return ok;
}
