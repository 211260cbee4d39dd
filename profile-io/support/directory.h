/* The files of a directory, in an order that does not depend on the file system. */
#ifndef HOTLINE_SUPPORT_DIRECTORY_H
#define HOTLINE_SUPPORT_DIRECTORY_H

#include "support/memory.h"

typedef HL_ARRAY(char *) hl_paths;

/* Lists the regular files in `path` whose names end in `suffix`; or `path` itself, if it is not a
   directory.  `paths` starts as zeros. */
bool hl_list_files(hl_paths *paths, const char *path, const char *suffix, struct hl_error *error);

/* The same for several shell patterns, which end with NULL. */
bool hl_list_files_of_kinds(hl_paths *paths, const char *path, const char *const *patterns,
                            struct hl_error *error);
void hl_paths_free(hl_paths *paths);

#endif
