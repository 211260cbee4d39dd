/* The modules of one run: an executable and its shared libraries, each of which is a link of its
   own.  A trace or a profile covers all of them and does not say which a name belongs to, so names
   are resolved in one program that has the units of every module. */
#ifndef LDGEN_MODULES_H
#define LDGEN_MODULES_H

#include "program.h"

struct module {
    struct program program;
    uint32_t first_unit; /* the number of its unit 0 in the whole */
};

struct modules {
    struct module *items;
    size_t count;

    /* The objects, units and definitions of all the modules, in their order.  Its strings are
       theirs.  If there is one module, this is that module's program. */
    const struct program *whole;
    struct program joined; /* private */
};

/* Makes `count` empty modules.  The caller reads their programs and then calls modules_join.  The
   struct must not be moved. */
void modules_init(struct modules *modules, size_t count);
void modules_join(struct modules *modules);
void modules_free(struct modules *modules);

/* Returns the module that has this unit of the whole. */
const struct module *module_of(const struct modules *modules, uint32_t unit);

/* Returns those of these units of the whole that are in the module, by the module's own numbers.
   The caller frees the items. */
unit_list module_select(const struct module *module, const uint32_t *units, size_t count);

#endif
