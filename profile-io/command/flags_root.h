/* Guesses the source root from the file system, so that users need not give source-root=. */
#ifndef HOTLINE_COMMAND_FLAGS_ROOT_H
#define HOTLINE_COMMAND_FLAGS_ROOT_H

/* For a build that starts in the working directory, which is `directory` with its links resolved.
   The result is absolute, and the caller frees it. */
char *guess_source_root(const char *directory);

#endif
