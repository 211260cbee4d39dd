/* What Hotline stores in a profile beyond LLVM's counts, and the one table of its kinds.

   All of it travels as entries.  An entry has a kind and a few numbers, and belongs to the whole
   profile, to a function, or to a record.  The kind's row says how to list the entries of an owner,
   and how to add one to it.  Writing a file lists, reading one adds, and merging and reshaping do
   both.  So a new kind needs a place in profile.h and a row in extension.c, and nothing else.

   Files name their kinds, and a reader skips those that it does not know.  A new kind therefore
   needs no new version of a format.  A kind's meaning never changes; it gets a new name instead. */
#ifndef HOTLINE_MODEL_EXTENSION_H
#define HOTLINE_MODEL_EXTENSION_H

#include "model/builder.h"

/* The owner is a struct hl_profile, a struct hl_function_metadata or a struct hl_node. */
enum hl_owner { HL_OF_PROFILE, HL_OF_FUNCTION, HL_OF_RECORD };

enum { HL_MAX_ENTRY_NUMBERS = 1 + HL_MAX_VALUES, HL_MAX_ENTRY_TEXT = 1024 };

struct hl_entry {
    const struct hl_entry_kind *kind;
    uint64_t numbers[HL_MAX_ENTRY_NUMBERS];
    struct hl_text text;
};

/* An HL_ARRAY. */
struct hl_entries {
    struct hl_entry *items;
    size_t count;
};

struct hl_entry_kind {
    const char *name, *operands; /* the second is for messages */
    enum hl_owner owner;
    unsigned numbers;
    bool has_text; /* only an entry of the whole profile can */

    /* Pushes entries, in an order that depends only on their content, and leaves `kind` unset. */
    void (*list)(const void *owner, struct hl_entries *entries);

    /* The order and the grouping of additions must not matter. */
    void (*add)(struct hl_builder *builder, void *owner, const struct hl_entry *entry);
};

struct hl_entry_kinds {
    const struct hl_entry_kind *items;
    size_t count;
};
struct hl_entry_kinds hl_entry_kinds(void);

/* NULL if there is no such kind. */
const struct hl_entry_kind *hl_entry_kind_named(struct hl_text name);

/* The caller frees `items`.  The texts are the owner's. */
struct hl_entries hl_entries_of(enum hl_owner type, const void *owner);

/* Whether every format can hold the text: one short line, without blanks at its ends. */
bool hl_is_entry_text(struct hl_text text);

/* Adds the entries of `from`, which is in another profile, to `owner`. */
void hl_builder_copy_entries(struct hl_builder *builder, enum hl_owner type, void *owner,
                             const void *from);

/* The names of the functions that have entries, sorted.  The result ends with NULL, and the caller
   frees it. */
const char **hl_names_with_entries(const struct hl_profile *profile);

#endif
