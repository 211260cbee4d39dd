/* The code that the start files (crt1.o, crti.o, crtbegin.o) bring into every link.  It runs in
   each process, also where a trace does not show it, and has no sections of its own to be ordered
   by. */
#ifndef HOTLINE_BINARY_START_FILES_H
#define HOTLINE_BINARY_START_FILES_H

#include <stdbool.h>

bool hl_is_from_start_files(const char *symbol);

#endif
