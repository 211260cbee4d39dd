// The plugin's messages, as GCC diagnostics.
#ifndef HOTLINE_PLUGIN_GCC_MESSAGES_H
#define HOTLINE_PLUGIN_GCC_MESSAGES_H

#include "gcc/text.h"

namespace hotline
{

// Prints "hotline: FILE: message" as a note, which -Werror leaves alone.
void note(const char *format, ...) HL_PRINTF(1, 2);

// For -fopt-info and the dumps: says what was done to a statement or an insn.
void explain(dump_user_location_t where, const char *format, ...) HL_PRINTF(2, 3);

// Ends the compilation with an error of the library.
[[noreturn]] void fail(const hl_error &problem);

} // namespace hotline

#endif
