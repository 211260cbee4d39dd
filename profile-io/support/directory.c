#include "support/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool matches_any(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool hl_list_files(hl_paths *paths, const char *path, const char *suffix, struct hl_error *error)
{
    char *pattern = hl_format("*%s", suffix);
    bool ok = hl_list_files_of_kinds(paths, path, (const char *const[]){pattern, NULL}, error);
    free(pattern);
    return ok;
}

bool hl_list_files_of_kinds(hl_paths *paths, const char *path, const char *const *patterns,
                            struct hl_error *error)
{
    DIR *directory = opendir(path);
    if (!directory && errno != ENOTDIR && errno != ENOENT)
        return hl_fail_errno(error, "%s", path);
    if (!directory) {
        *HL_PUSH(*paths) = hl_format("%s", path);
        return true;
    }
    for (const struct dirent *entry; (entry = readdir(directory));) {
        struct stat status;
        if (matches_any(entry->d_name, patterns) &&
            fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            *HL_PUSH(*paths) = hl_format("%s/%s", path, entry->d_name);
    }
    closedir(directory);
    HL_SORT(*paths, compare_paths);
    return true;
}

void hl_paths_free(hl_paths *paths)
{
    HL_EACH(path, *paths)
        free(*path);
    free(paths->items);
    *paths = (hl_paths){0};
}
