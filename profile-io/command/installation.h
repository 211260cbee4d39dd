/* Finds the plugin and the runtime that were built for a given compiler. */
#ifndef HOTLINE_COMMAND_INSTALLATION_H
#define HOTLINE_COMMAND_INSTALLATION_H

#include "support/error.h"

/* The absolute path of ../lib/hotline/TARGET-VERSION, seen from this executable.  `compiler` is a
   shell command, such as "ccache gcc-13".  The caller frees the result. */
char *plugin_directory(const char *compiler, struct hl_error *error);

/* The folder in `plugin_directory` with the runtime for the ABI that `compiler` selects, as
   "gcc -m32" does.  The caller frees the result. */
char *runtime_directory(const char *compiler, const char *plugin_directory, struct hl_error *error);

#endif
