/* Works on the spelling of paths alone.  A compiler cache or a remote builder knows nothing of the
   files around a source, so they must not change its object.  It is `hotline flags` that looks for
   the top of the tree, and it puts the answer on the command line.

   A file below the source root has its path from there.  Any other unit has its path from the
   nearest directory that also holds the root or the working directory.  All of that path is kept,
   since ../net/util.c and ../disk/util.c differ in nothing else.  The headers of such a unit start
   where it does. */
#include "core/source_path.h"

#include "model/identity.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Without ".", ".." or a final slash, so the file system's root is "". */
static char *absolute(const char *directory, const char *path)
{
    char *joined = hl_format("%s/%s/", *path == '/' ? "" : directory, path);
    char *result = HL_NEW(char, strlen(joined) + 1), *end = result;
    for (struct hl_text rest = hl_text_of(joined), name; hl_text_take_until(&rest, "/", &name);)
        if (hl_text_is(name, ".."))
            end = end > result ? memrchr(result, '/', end - result) : end;
        else if (name.length && !hl_text_is(name, "."))
            end = mempcpy(stpcpy(end, "/"), name.start, name.length);
    *end = '\0';
    free(joined);
    return result;
}

static bool encloses(const char *directory, size_t length, const char *file)
{
    return strncmp(directory, file, length) == 0 && file[length] == '/';
}

/* NULL if the file is not below the root. */
static const char *path_from(const char *root, const char *directory, const char *file)
{
    char *top = root ? absolute(directory, root) : NULL;
    const char *path = top && encloses(top, strlen(top), file) ? file + strlen(top) + 1 : NULL;
    free(top);
    return path;
}

/* The length of the nearest directory, with its slash, that holds both `other` and the file. */
static size_t common_length(const char *directory, const char *other, const char *file)
{
    char *path = absolute(directory, other);
    size_t length = strlen(path);
    while (length && !encloses(path, length, file))
        length = (char *)memrchr(path, '/', length) - path;
    free(path);
    return length + (*file == '/');
}

char *hl_source_path(const struct hl_settings *settings, const char *directory, const char *unit,
                     const char *source)
{
    const char *root = settings->values[HL_OPTION_SOURCE_ROOT];
    const char *resolved = settings->values[HL_OPTION_RESOLVED_ROOT];
    char *file = absolute(directory, source), *main_file = absolute(directory, unit);
    const char *path = path_from(root, directory, file);
    if (!path)
        path = path_from(resolved, directory, file);
    if (!path && !path_from(root, directory, main_file) &&
        !path_from(resolved, directory, main_file)) {
        size_t top = MAX(common_length(directory, ".", main_file),
                         common_length(directory, root ? root : ".", main_file));
        path = strncmp(file, main_file, top) == 0 ? file + top : NULL;
    }
    char *escaped = hl_identity_escape_path(path ? path : file);
    free(main_file);
    free(file);
    return escaped;
}
