/* A line of progress on standard error, if that is a terminal.  Only the commands call this. */
#ifndef HOTLINE_SUPPORT_PROGRESS_H
#define HOTLINE_SUPPORT_PROGRESS_H

#include <stddef.h>

/* Each call replaces the line, and one with `done` equal to `total` erases it. */
void hl_progress(const char *activity, size_t done, size_t total);

#endif
