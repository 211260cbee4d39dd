/* Which compiler built a linked file. */
#ifndef HOTLINE_BINARY_COMPILER_H
#define HOTLINE_BINARY_COMPILER_H

#include "binary/binary.h"

/* The strings of the .comment section, joined by "; ", or "" if there are none.  There are several
   if the C library's start files came from another compiler.  The result is one line of at most a
   few hundred bytes, without paths.  The caller frees it. */
char *hl_binary_compiler(const struct hl_binary *binary);

#endif
