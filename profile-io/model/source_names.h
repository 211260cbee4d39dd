/* What two compilers agree on in the name of a C++ function.

   Clang names the frames of a remark's call site by its debug info, which under -gline-tables-only
   has no linkage names, but only "get", "~Box", "operator()" or "sum<int>".  And where a name is
   not shared between objects, as with lambdas and static templates, each compiler mangles it in its
   own way.

   This calls cplus_demangle_v3, which the plugin finds in the compiler itself. */
#ifndef HOTLINE_MODEL_SOURCE_NAMES_H
#define HOTLINE_MODEL_SOURCE_NAMES_H

#include "support/text.h"

/* `name` may have a path and clone suffixes. */
bool hl_is_mangled(const char *name);

/* The function's own name, without scope, template arguments or parameters, from either a linkage
   name or one of the debug info.  Every conversion is "operator".  The caller frees the result. */
char *hl_source_name(const char *name);

/* The demangled name, in which all lambdas and unnamed types look alike.  A name that is not
   mangled only loses its path and clone suffixes.  The caller frees the result. */
char *hl_portable_name(const char *name);

#endif
