/* Guesses the source root from the file system, so that users need not give source-root=. */
#ifndef HOTLINE_COMMAND_FLAGS_ROOT_H
#define HOTLINE_COMMAND_FLAGS_ROOT_H

/* For a build that starts in the working directory, which is `directory` with its links resolved.
   The result is absolute, and the caller frees it. */
char *guess_source_root(const char *directory);

/* The same, but from a build directory outside any project it gives the project beside that, if
   there is just one. */
char *guess_root_of_build(const char *directory);

#endif
