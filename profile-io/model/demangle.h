/* Identities as people read them.  Apart from identity.h, as only this needs libiberty. */
#ifndef HOTLINE_MODEL_DEMANGLE_H
#define HOTLINE_MODEL_DEMANGLE_H

/* "path;name" with the name demangled, or NULL if it is not mangled.  Free the result. */
char *hl_demangle(const char *identity);

#endif
