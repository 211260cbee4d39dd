/* A build is made to start again by taking away its products.  The tree may be a home directory, in
   which others write at the same time, so being new does not make a file a product.  These are:

   - the compiler's outputs, which the journal names, and the copies that were seen to run.  They
   are removed;
   - libtool's NAME.lo, which is what its makefiles ask for in place of NAME.o.  Likewise;
   - a directory that appeared during the build and holds an output.  That makes "mkdir build && cd
     build && cmake .." work again.  What is left of it is moved to the workspace. */
#include "optimize/tree.h"

#include "optimize/job.h"

#include <elf.h>
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The facts. */
#define TREE "tree"               /* in which the last build ran; written as that began */
#define OLD_FOLDERS "old-folders" /* those that were there before it, until it has ended */
#define NEW_FOLDERS "new-folders"
#define COPIES "copies"

#define SET_ASIDE "earlier-builds"
#define EDITED_SUFFIXES                                                                            \
    HL_SOURCE_SUFFIXES ".h .hh .hpp .hxx .inc .inl .tcc .def .S .mk .cmake .am .ac "

/* New directories are looked for only this deep, which bounds the cost in a huge tree. */
enum { FOLDER_DEPTH = 3, ANY_DEPTH = SHRT_MAX };

/* Calls `visit` for each entry until that returns true, and then returns the entry's path. */
static const char *walk(struct hl_workspace *workspace, int depth,
                        bool (*visit)(const FTSENT *entry, void *data), void *data)
{
    FTS *tree = fts_open((char *[]){(char *)workspace->tree, NULL},
                         FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    const char *found = NULL;
    for (FTSENT *entry; tree && !found && (entry = fts_read(tree));) {
        bool is_passed_over =
            !strcmp(entry->fts_path, workspace->path) || !strcmp(entry->fts_name, ".git");
        if (is_passed_over || entry->fts_level >= depth)
            fts_set(tree, entry, FTS_SKIP);
        if (!is_passed_over && visit(entry, data))
            found = hl_workspace_text(workspace, "%s", entry->fts_path);
    }
    if (tree)
        fts_close(tree);
    return found;
}

/* ---- Times ---- */

static struct timespec time_of(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return status.st_mtim;
}

static int compare_times(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? HL_COMPARE(a.tv_sec, b.tv_sec) : HL_COMPARE(a.tv_nsec, b.tv_nsec);
}

static struct timespec start_of_build(struct hl_workspace *workspace)
{
    return time_of(hl_workspace_file(workspace, "work/" TREE));
}

bool hl_is_from_build(struct hl_workspace *workspace, const char *path)
{
    return compare_times(time_of(path), start_of_build(workspace)) >= 0;
}

static bool is_new_code(const FTSENT *entry, void *start)
{
    return entry->fts_info == FTS_F &&
           compare_times(entry->fts_statp->st_mtim, *(struct timespec *)start) >= 0 &&
           hl_elf_type(entry->fts_path);
}

const char *hl_find_new_code(struct hl_workspace *workspace)
{
    struct timespec start = start_of_build(workspace);
    return walk(workspace, ANY_DEPTH, is_new_code, &start);
}

static bool is_edited(const FTSENT *entry, void *since)
{
    static const char *const build_files[] = {"Makefile", "makefile", "GNUmakefile",
                                              "CMakeLists.txt", "meson.build"};
    bool is_source = hl_has_suffix(entry->fts_name, EDITED_SUFFIXES);
    for (size_t i = 0; i < HL_LENGTH(build_files); i++)
        is_source |= !strcmp(entry->fts_name, build_files[i]);
    return is_source && entry->fts_info == FTS_F &&
           compare_times(entry->fts_statp->st_mtim, *(struct timespec *)since) > 0;
}

/* The sources may lie outside the tree, if that is a build directory. */
const char *hl_find_edited_source(struct hl_workspace *workspace)
{
    struct timespec since = time_of(hl_workspace_file(workspace, "log"));
    const char *edited = walk(workspace, ANY_DEPTH, is_edited, &since);
    struct hl_journal journal = hl_read_journal(workspace);
    HL_EACH(source, journal.sources)
        if (!edited && compare_times(time_of(*source), since) > 0)
            edited = *source;
    hl_journal_free(&journal);
    return edited;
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
    walk(workspace, FOLDER_DEPTH, list_folder, &folders);
    return folders;
}

static bool holds_output(const struct hl_journal *journal, const char *folder)
{
    HL_EACH(call, *journal)
        if (call->output && hl_is_within(call->output, folder))
            return true;
    return false;
}

/* A directory is listed before those in it, and takes them along. */
static hl_paths find_new_folders(struct hl_workspace *workspace, hl_paths old)
{
    struct hl_journal journal = hl_read_journal(workspace);
    struct hl_names known = {0};
    HL_EACH(folder, old)
        hl_names_add(&known, hl_text_of(*folder));
    hl_paths all = list_folders(workspace), new = {0};
    HL_EACH(folder, all)
        if (!hl_names_find(&known, hl_text_of(*folder)) &&
            !(new.count &&hl_is_within(*folder, new.items[new.count - 1])) &&
            holds_output(&journal, *folder))
            hl_paths_include(&new, *folder);
    hl_paths_free(&all);
    hl_names_free(&known);
    hl_journal_free(&journal);
    return new;
}

bool hl_end_build(struct hl_workspace *workspace, struct hl_error *error)
{
    hl_paths old = hl_load_fact(workspace, OLD_FOLDERS);
    hl_paths new = old.count ? find_new_folders(workspace, old) : (hl_paths){0};
    bool ok = !old.count || (hl_store_fact(workspace, NEW_FOLDERS, new, error) &&
                             hl_store_word(workspace, OLD_FOLDERS, NULL, error));
    hl_paths_free(&new);
    hl_paths_free(&old);
    return ok;
}

/* The workspace may be on another file system, so this is left to mv. */
static bool set_aside(struct hl_workspace *workspace, const char *folder, struct hl_error *error)
{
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
    return access(folder, F_OK) != 0 || hl_job_run(workspace, &job) ||
           hl_job_fail(workspace, &job, "mv", error);
}

/* ---- Outputs ---- */

static bool remove_file(const char *path, struct hl_error *error)
{
    return unlink(path) == 0 || errno == ENOENT ||
           hl_fail_errno(error, "%s: cannot remove it, to have it built again", path);
}

static bool remove_libtool_object(const char *object, struct hl_error *error)
{
    const char *name = basename(object);
    int folder = (int)(name - object), hidden = (int)strlen(".libs/");
    if (folder > hidden && !strncmp(name - hidden - 1, "/.libs/", hidden + 1))
        folder -= hidden;
    char *path = hl_format("%.*s%.*slo", folder, object, (int)strlen(name) - 1, name);
    bool ok = remove_file(path, error);
    free(path);
    return ok;
}

static bool remove_objects(struct hl_workspace *workspace, struct hl_error *error)
{
    struct hl_journal journal = hl_read_journal(workspace);
    bool ok = true;
    HL_EACH(call, journal)
        if (ok && call->output)
            ok = remove_file(call->output, error) && (!hl_has_suffix(call->output, ".o ") ||
                                                      remove_libtool_object(call->output, error));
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

hl_paths hl_built_programs(struct hl_workspace *workspace)
{
    hl_paths programs = {0}, copies = hl_load_fact(workspace, COPIES);
    struct hl_journal journal = hl_read_journal(workspace);
    HL_EACH(call, journal)
        if (call->makes_program)
            hl_paths_include(&programs, call->output);
    HL_EACH(copy, copies)
        if (hl_elf_type(*copy) && hl_is_from_build(workspace, *copy))
            hl_paths_include(&programs, *copy);
    hl_paths_free(&copies);
    hl_journal_free(&journal);
    return programs;
}

/* A program that is installed outside the tree may be in use. */
bool hl_begin_relink(struct hl_workspace *workspace, struct hl_error *error)
{
    hl_paths programs = hl_built_programs(workspace), copies = hl_load_fact(workspace, COPIES);
    bool ok = true;
    HL_EACH(program, programs)
        if (hl_is_within(*program, workspace->tree) || !hl_paths_have(copies, *program))
            ok = ok && remove_file(*program, error);
    hl_paths_free(&copies);
    hl_paths_free(&programs);
    return ok;
}

/* The last build may have been killed before its end was noted. */
static bool take_products_away(struct hl_workspace *workspace, struct hl_error *error)
{
    bool ok = hl_end_build(workspace, error) && hl_begin_relink(workspace, error) &&
              remove_objects(workspace, error);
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
    if (is_same_tree ? !take_products_away(workspace, error)
                     : !hl_store_word(workspace, COPIES, NULL, error))
        return false;
    hl_paths folders = list_folders(workspace);
    bool ok = hl_store_word(workspace, NEW_FOLDERS, NULL, error) &&
              hl_workspace_new_folder(workspace, HL_JOURNAL, error) &&
              hl_store_fact(workspace, OLD_FOLDERS, folders, error) &&
              hl_store_word(workspace, TREE, workspace->tree, error);
    hl_paths_free(&folders);
    return ok;
}
