#include "model/demangle.h"

#include "model/identity.h"
#include "support/memory.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

char *hl_demangle(const char *identity)
{
    const char *name = hl_identity_name(hl_text_of(identity)).start;
    char *plain = cplus_demangle(name, DMGL_PARAMS | DMGL_ANSI);
    char *whole = plain ? hl_format("%.*s%s", (int)(name - identity), identity, plain) : NULL;
    free(plain);
    return whole;
}
