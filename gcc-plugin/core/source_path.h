/* The path in the identities of a unit's static functions.  It has to be the same wherever the
   build runs, and wherever the source tree is moved. */
#ifndef HOTLINE_PLUGIN_CORE_SOURCE_PATH_H
#define HOTLINE_PLUGIN_CORE_SOURCE_PATH_H

#include "model/plugin_options.h"

/* `unit` is the file as the compiler was given it, in the absolute `directory`, and `source` is
   that or one of its headers.  A header from elsewhere has its absolute path.  The caller frees the
   result. */
char *hl_source_path(const struct hl_settings *settings, const char *directory, const char *unit,
                     const char *source);

#endif
