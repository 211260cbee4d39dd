#include "binary/start_files.h"

#include "support/memory.h"

#include <string.h>

bool hl_is_from_start_files(const char *symbol)
{
    static const char *const names[] = {"_start",
                                        "_init",
                                        "_fini",
                                        "frame_dummy",
                                        "register_tm_clones",
                                        "deregister_tm_clones",
                                        "__do_global_dtors_aux"};
    for (size_t i = 0; i < HL_LENGTH(names); i++)
        if (!strcmp(symbol, names[i]))
            return true;
    return false;
}
