/* The directory of `hotline optimize`.  Its results are at the top.  The folder `work` holds what
   an interrupted run needs in order to go on: a file for each *fact*, which is a list of words. */
#ifndef HOTLINE_OPTIMIZE_WORKSPACE_H
#define HOTLINE_OPTIMIZE_WORKSPACE_H

#include "support/directory.h"
#include "support/names.h"

/* It starts as zeros, and can hold strings before it is opened. */
struct hl_workspace {
    const char *name; /* as the user gave it */
    const char *path; /* absolute, without links */
    const char *tree; /* likewise: the working directory, in which the commands run */
    int log;          /* open for appending */
    struct hl_names strings;
};

/* Makes the directory, or takes one that is empty or was made before.  It stays locked against
   other runs until the process ends. */
bool hl_workspace_open(struct hl_workspace *workspace, const char *name, struct hl_error *error);

/* These strings last as long as the workspace.  The second is the absolute path of a file in it,
   and the third is a word quoted for the shell, if it needs that. */
const char *hl_workspace_text(struct hl_workspace *workspace, const char *format, ...)
    HL_PRINTF(2, 3);
const char *hl_workspace_file(struct hl_workspace *workspace, const char *name);
const char *hl_workspace_quote(struct hl_workspace *workspace, const char *word);

/* The path of a file in it, quoted. */
const char *hl_workspace_argument(struct hl_workspace *workspace, const char *name);

/* Replaces a file by one with that text. */
bool hl_workspace_write(struct hl_workspace *workspace, const char *name, const char *text,
                        struct hl_error *error);

/* Removes a file or a whole folder, if it is there.  The second then makes an empty folder. */
void hl_workspace_remove(struct hl_workspace *workspace, const char *name);
bool hl_workspace_new_folder(struct hl_workspace *workspace, const char *name,
                             struct hl_error *error);

/* A fact that was never stored has no words.  The caller frees the list. */
bool hl_store_fact(struct hl_workspace *workspace, const char *name, hl_paths words,
                   struct hl_error *error);
hl_paths hl_load_fact(struct hl_workspace *workspace, const char *name);

/* For a fact of one word, which is NULL if there is none. */
bool hl_store_word(struct hl_workspace *workspace, const char *name, const char *word,
                   struct hl_error *error);
const char *hl_load_word(struct hl_workspace *workspace, const char *name);

/* For a fact that is a number, which is 0 if there is none. */
bool hl_store_number(struct hl_workspace *workspace, const char *name, size_t number,
                     struct hl_error *error);
size_t hl_load_number(struct hl_workspace *workspace, const char *name);

/* Reads a file of words that end in NUL.  One that cannot be read has none. */
hl_paths hl_read_words(const char *path);

bool hl_paths_have(hl_paths paths, const char *path);

/* Adds a copy, unless the list has the path already. */
void hl_paths_include(hl_paths *paths, const char *path);

/* Whether `path` lies below `directory`, or is that. */
bool hl_is_within(const char *path, const char *directory);

#endif
