/* Asking another program something, such as a compiler its version. */
#ifndef HOTLINE_SUPPORT_PROCESS_H
#define HOTLINE_SUPPORT_PROCESS_H

#include "support/error.h"

/* Runs a shell command, which shares our standard error, and returns what it printed, less the
   final newline.  NULL if it fails.  The caller frees the result. */
char *hl_command_output(const char *command, struct hl_error *error);

/* Whether no character of `word` means anything to a shell, a makefile or GCC. */
bool hl_is_plain_word(const char *word);

/* `word` as the shell, and GCC in an @file, read it back as one argument.  The caller frees it. */
char *hl_quote_word(const char *word);

#endif
