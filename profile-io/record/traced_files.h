/* Which of the files that a command maps are traced, and which of their functions. */
#ifndef HOTLINE_RECORD_TRACED_FILES_H
#define HOTLINE_RECORD_TRACED_FILES_H

#include "record/entry_patches.h"
#include "record/selection.h"

enum hl_file_use {
    HL_FILE_TRACED,
    HL_FILE_INSTRUMENTED, /* it traces itself */
    HL_FILE_UNWANTED,     /* not in the selection */
    HL_FILE_STRIPPED,
    HL_FILE_FOREIGN,    /* not x86-64, or not code that can be patched */
    HL_FILE_UNREADABLE, /* damaged */
    HL_FILE_UNWRITABLE, /* in memory */
    HL_FILE_USE_COUNT
};

struct hl_traced_file {
    const struct hl_binary *binary; /* NULL if the file is not ELF */
    enum hl_file_use use;
    struct hl_symbols functions;
    hl_entry_patches patches;
    uint32_t first_number; /* in the log, of its first patch */
    size_t unnameable;     /* functions whose names a trace cannot hold */
    size_t cramped;        /* those that no patch can report */
};

/* `binary` must outlive the result. */
struct hl_traced_file hl_examine_for_tracing(struct hl_binary *binary,
                                             struct hl_selection *selection);
void hl_traced_file_free(struct hl_traced_file *file);

/* What a trace calls the function: its identity and its clone suffix.  The caller frees it. */
char *hl_traced_name(const struct hl_symbol *function);

#endif
