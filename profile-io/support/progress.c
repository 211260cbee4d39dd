#include "support/progress.h"

#include "support/cli.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\033[K"

void hl_progress(const char *activity, size_t done, size_t total)
{
    if (!isatty(STDERR_FILENO))
        return;
    /* The cursor goes back to the start, so that a message overwrites the line. */
    if (done < total)
        fprintf(stderr, ERASE_LINE "%s: %s, %zu of %zu\r", hl_program_name, activity, done + 1,
                total);
    else
        fputs(ERASE_LINE, stderr);
}
