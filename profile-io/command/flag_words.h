/* Compiler flags, printed so that they survive `$(...)`, make, Ninja and CMake unquoted. */
#ifndef HOTLINE_COMMAND_FLAG_WORDS_H
#define HOTLINE_COMMAND_FLAG_WORDS_H

#include "support/memory.h"

typedef HL_ARRAY(char *) flag_words;

/* Returns the words as one line, which the caller frees.  If one of them would need quoting, they
   all go to a file in the user's cache, named after its content, and the line is @FILE. */
char *flag_line(flag_words words, struct hl_error *error);

#endif
