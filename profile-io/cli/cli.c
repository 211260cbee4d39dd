#include "cli/cli.h"

#include "cli/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *hl_program_name = "hotline";

HL_PRINTF(1, 0) static void print_note(const char *format, va_list arguments)
{
    hl_progress_erase();
    fprintf(stderr, "%s: ", hl_program_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void hl_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_note(format, arguments);
    va_end(arguments);
}

int hl_report(const struct hl_error *error)
{
    hl_progress_erase();
    fprintf(stderr, "%s\n", error->message);
    return HL_EXIT_FAILURE;
}

int hl_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_note(format, arguments);
    va_end(arguments);
    return hl_usage_hint();
}

int hl_usage_hint(void)
{
    fprintf(stderr, "Try '%s --help'.\n", hl_program_name);
    return HL_EXIT_USAGE;
}

int hl_take_seconds(double *seconds, double least, const char *option, const char *argument)
{
    char *end;
    *seconds = strtod(argument, &end);
    if (end == argument || end[*end == 's'] || !(*seconds >= least && *seconds <= 1e9))
        return hl_usage_error("%s takes a number of seconds from %g on, not '%s'", option, least,
                              argument);
    return HL_EXIT_OK;
}
