/* The section of an extbinary profile that holds the entries of model/extension.h.

     kinds      K, K x (name, how many numbers, 1 if it has text)
     entries    of the whole profile
     sizes      W, F, R
     offsets    F + R numbers of W bytes: for each name of the name table, then for each record.  0
                stands for none, and N for byte N - 1 of what follows
     functions  the entries of each
     records    for each: entries, M, M x (offset, discriminator, name, the same for that inlinee)

   where entries are N, N x (kind, numbers, text).  A record is known by the number of its context,
   or in a file without contexts by that of its name.  So a reader that skips most records touches
   only the entries of the others. */
#ifndef HOTLINE_FORMATS_EXTBINARY_EXTENSION_H
#define HOTLINE_FORMATS_EXTBINARY_EXTENSION_H

#include "formats/extbinary_records.h"
#include "model/extension.h"
#include "model/profile_order.h"

struct hl_stored_kind {
    const struct hl_entry_kind *kind; /* NULL if it is unknown */
    uint64_t numbers;
    bool has_text;
};

/* All zeros stands for a file without the section. */
struct hl_extension_reader {
    HL_ARRAY(struct hl_stored_kind) kinds; /* the caller frees `items` */
    struct hl_cursor offsets, content;
    size_t width, functions, records;
    size_t unread; /* of `content`; runs out if offsets lead to the same bytes again */
};

/* Reads the start of the section, and adds the entries of the whole profile. */
bool hl_extension_open(struct hl_extension_reader *extension, struct hl_decoder *decoder,
                       struct hl_cursor section);

/* Call this once the record's body has been read. */
bool hl_extension_read_record(struct hl_extension_reader *extension, struct hl_decoder *decoder,
                              size_t number, struct hl_record_place place);

/* Call this last.  Under a filter, it reads only the functions whose names have been interned. */
bool hl_extension_read_functions(struct hl_extension_reader *extension, struct hl_decoder *decoder);

/* What the writer of the other sections has decided. */
struct hl_extbinary_layout {
    const char *const *names; /* in the file's order */
    size_t name_count;
    const uint32_t *name_numbers; /* by the profile's name number: the file's */
    struct hl_nodes records;      /* in the order of their contexts */
};

/* Returns false if the profile has no entries, so that the section can be left out. */
bool hl_extension_write(const struct hl_profile *profile, const struct hl_extbinary_layout *layout,
                        FILE *stream);

#endif
