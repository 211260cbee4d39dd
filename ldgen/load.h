/* Loads the traces and the profile to order by, resolves their names in all the modules at once,
   and reports how well the names matched. */
#ifndef LDGEN_LOAD_H
#define LDGEN_LOAD_H

#include "options.h"
#include "weigh.h"

struct loaded_traces {
    struct hl_traces *by_module; /* with the module's unit numbers; none is empty or has weight 0 */
    size_t module_count;
    bool is_one_order; /* they are all from one order file */
};

/* Loads the traces and order files in `paths`, and applies --weight.  There may be no paths. `kind`
   is the summary's word for their names, such as "traced".  Returns false and sets `error` if a
   file is bad or nothing in the files can be used.  Call loaded_traces_free even then. */
bool load_traces(const struct options *options, const path_list *paths, const char *kind,
                 const struct modules *modules, const struct call_graph *graph,
                 struct loaded_traces *result, struct hl_error *error);
void loaded_traces_free(struct loaded_traces *traces);

/* Returns false and sets `error` if the file is bad or none of its names is found. */
bool load_profile(const char *path, const struct modules *modules, const struct call_graph *graph,
                  struct weights *result, struct hl_error *error);

#endif
