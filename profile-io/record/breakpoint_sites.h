/* Which of the files that a command maps get breakpoints, and where: at each function's start. */
#ifndef HOTLINE_RECORD_BREAKPOINT_SITES_H
#define HOTLINE_RECORD_BREAKPOINT_SITES_H

#include "binary/symbols.h"
#include "record/selection.h"

#include <sys/stat.h>

enum hl_file_use {
    HL_FILE_TRACED,
    HL_FILE_INSTRUMENTED, /* it traces itself */
    HL_FILE_UNWANTED,     /* not in the selection */
    HL_FILE_STRIPPED,
    HL_FILE_FOREIGN,    /* not x86-64 */
    HL_FILE_UNREADABLE, /* deleted, replaced since it was mapped, or damaged */
    HL_FILE_UNWRITABLE, /* in memory */
    HL_FILE_USE_COUNT
};

struct hl_site_file {
    char *path;
    struct stat status;
    enum hl_file_use use;
    struct hl_binary *binary;  /* NULL unless it was found fit to trace */
    struct hl_symbols symbols; /* one for each site, by address */
    size_t unnameable;         /* functions whose names a trace cannot hold */
};

/* An HL_ARRAY, in order of first use. */
struct hl_site_files {
    struct hl_site_file **items;
    size_t count;
};

/* Reads each version of a file once.  The result lasts as long as `files`. */
struct hl_site_file *hl_site_file(struct hl_site_files *files, struct hl_text path,
                                  struct hl_selection *selection);
void hl_site_files_free(struct hl_site_files *files);

/* What a trace calls the function: its identity and its clone suffix.  The caller frees it. */
char *hl_site_name(const struct hl_symbol *site);

enum { HL_INT3 = 0xcc };

#endif
