/* What the hotline and ldgen commands share: messages and exit statuses.  This is the one part of
   the library that prints, and only the commands call it. */
#ifndef HOTLINE_CLI_CLI_H
#define HOTLINE_CLI_CLI_H

#include "support/error.h"

enum { HL_EXIT_OK, HL_EXIT_FAILURE, HL_EXIT_USAGE };

/* What messages begin with, such as "hotline merge". */
extern const char *hl_program_name;

/* Prints "PROGRAM: message" on standard error. */
void hl_note(const char *format, ...) HL_PRINTF(1, 2);

/* Prints the message as it is, so that FILE:LINE comes first, and returns HL_EXIT_FAILURE. */
int hl_report(const struct hl_error *error);

/* Prints the message and points to --help.  Returns HL_EXIT_USAGE. */
int hl_usage_error(const char *format, ...) HL_PRINTF(1, 2);

/* For when getopt has printed the message already. */
int hl_usage_hint(void);

/* Reads an option's number of seconds, such as "2.5" or "30s".  Returns the exit status. */
int hl_take_seconds(double *seconds, double least, const char *option, const char *argument);

#endif
