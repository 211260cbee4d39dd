/* The top of a checkout or of an Autotools package is certain.  Failing that, the root starts as
   the working directory.  A recursive make runs in subdirectories, so the root is then raised for
   as long as its parent has a build file.  With a Makefile in both /p and /p/lib, the flags are the
   same in either. */
#include "command/flags_root.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const project_tops[] = {".git", ".hg", ".svn", "configure", NULL};
static const char *const build_files[] = {"Makefile",       "makefile",    "GNUmakefile",
                                          "CMakeLists.txt", "meson.build", NULL};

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
