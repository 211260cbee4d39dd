#include "support/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool hl_fail(struct hl_error *error, const char *format, ...)
{
    struct hl_error result; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.message, sizeof result.message, format, arguments);
    va_end(arguments);
    *error = result;
    return false;
}

bool hl_fail_errno(struct hl_error *error, const char *format, ...)
{
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return hl_fail(error, "%s: %s", error->message, cause);
}
