/* The top of a checkout or of an Autotools package is certain.  Failing that, the root starts as
   the working directory.  A recursive make runs in subdirectories, so the root is then raised for
   as long as its parent has a build file.  With a Makefile in both /p and /p/lib, the flags are the
   same in either. */
#include "command/flags_root.h"

#include "support/memory.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const project_tops[] = {".git", ".hg", ".svn", "configure", NULL};
static const char *const build_files[] = {"Makefile",       "makefile",    "GNUmakefile",
                                          "CMakeLists.txt", "meson.build", NULL};
static const char *const configured[] = {"config.status", "CMakeCache.txt", NULL};

static size_t parent_length(const char *directory, size_t length)
{
    return (const char *)memrchr(directory, '/', length) - directory;
}

static bool holds_any(const char *directory, size_t length, const char *const *names)
{
    bool found = false;
    for (; *names && !found; names++) {
        char *path = hl_format("%.*s/%s", (int)length, directory, *names);
        found = access(path, F_OK) == 0;
        free(path);
    }
    return found;
}

static size_t root_length(const char *directory)
{
    for (size_t length = strlen(directory); length; length = parent_length(directory, length))
        if (holds_any(directory, length, project_tops))
            return length;
    size_t length = strlen(directory);
    while (length && holds_any(directory, parent_length(directory, length), build_files))
        length = parent_length(directory, length);
    return length;
}

/* Build systems may name sources through the links by which the shell came here, so that spelling
   is preferred if it leads to the same root. */
char *guess_source_root(const char *directory)
{
    size_t length = root_length(directory);
    char *root = hl_copy_text(directory, length ? length : 1), *spelled = get_current_dir_name();
    if (!spelled)
        return root;
    spelled[root_length(spelled)] = '\0';
    char *resolved = realpath(spelled, NULL);
    bool is_same = resolved && !strcmp(resolved, root);
    free(resolved);
    free(is_same ? root : spelled);
    return is_same ? spelled : root;
}

/* ---- Builds beside their sources ---- */

/* By its own files, and not those that a build beside the sources would have. */
static bool is_project(const char *directory)
{
    size_t length = strlen(directory);
    return holds_any(directory, length, project_tops) ||
           holds_any(directory, length, (const char *const[]){"CMakeLists.txt", NULL}) ||
           (holds_any(directory, length, build_files) && !holds_any(directory, length, configured));
}

static int may_hold_source(const struct dirent *entry)
{
    return entry->d_type == DT_REG ? !fnmatch("*.@(c|cc|cpp|cxx|C)", entry->d_name, FNM_EXTMATCH)
                                   : *entry->d_name != '.';
}

/* It has been configured for sources elsewhere, or has neither sources nor folders of its own. */
static bool is_build_directory(const char *directory)
{
    bool is = !is_project(directory);
    DIR *entries = holds_any(directory, strlen(directory), configured) ? NULL : opendir(directory);
    for (const struct dirent *entry; is && entries && (entry = readdir(entries));)
        is = !may_hold_source(entry);
    if (entries)
        closedir(entries);
    return is;
}

char *guess_root_of_build(const char *directory)
{
    char *root = guess_source_root(directory), *project = NULL;
    char *parent = hl_format("%.*s/", (int)parent_length(root, strlen(root)), root);
    DIR *siblings = is_build_directory(root) ? opendir(parent) : NULL;
    size_t projects = 0;
    for (const struct dirent *entry; siblings && (entry = readdir(siblings));) {
        char *path = hl_format("%s%s", parent, entry->d_name);
        if (*entry->d_name != '.' && is_project(path)) {
            projects++;
            free(project);
            project = path;
        } else {
            free(path);
        }
    }
    if (siblings)
        closedir(siblings);
    free(parent);
    free(projects == 1 ? root : project);
    return projects == 1 ? project : root;
}
