/* What a build asked of the compiler.  For each call, a wrapper appends these words to a file in
   the journal's folder: its own name, the working directory, the number of arguments, and those. */
#ifndef HOTLINE_OPTIMIZE_JOURNAL_H
#define HOTLINE_OPTIMIZE_JOURNAL_H

#include "optimize/workspace.h"

#define HL_JOURNAL "work/journal"

/* A call that compiled or linked.  The strings are the workspace's, and the paths are absolute. */
struct hl_compiler_call {
    const char *wrapper;
    const char *output; /* NULL if it is gone, as those of configure's tests are */
    bool compiles, is_optimised;
    bool has_our_flags;  /* of the user's own, besides those that the wrapper adds */
    bool makes_program;  /* an executable or a shared library */
    bool has_own_layout; /* it links with a script, or with a linker that takes none of ours */
};

struct hl_journal {
    struct hl_compiler_call *items; /* one for each output */
    size_t count;
    HL_ARRAY(const char *) sources, include_folders;
    HL_ARRAY(const char *) linked; /* the objects and archives that links were given */
};

struct hl_journal hl_read_journal(struct hl_workspace *workspace);
void hl_journal_free(struct hl_journal *journal);

/* Roughly the number of calls so far.  This is cheap enough for a line of progress. */
size_t hl_count_journal(struct hl_workspace *workspace);

/* The type in an ELF file's header; ET_NONE for anything else. */
unsigned hl_elf_type(const char *path);

/* Whether a word, or a name's suffix, is in a list such as ".c .cc ". */
bool hl_is_among(const char *word, const char *list);
bool hl_has_suffix(const char *name, const char *suffixes);

#endif
