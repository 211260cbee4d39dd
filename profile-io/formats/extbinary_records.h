/* Decoding the pieces of an extbinary profile, in whatever order extbinary_read.c asks for them.
   A failure marks the cursor that was passed. */
#ifndef HOTLINE_FORMATS_EXTBINARY_RECORDS_H
#define HOTLINE_FORMATS_EXTBINARY_RECORDS_H

#include "formats/extbinary.h"

/* Where a record goes.  `depth` counts its frames. */
struct hl_record_place {
    struct hl_node *node;
    size_t depth;
};

struct hl_decoder {
    struct hl_profile_reader *reader;
    uint32_t summary_flags, name_flags, metadata_flags;

    /* The name table.  A name is interned, which is to copy it into the profile, only when a record
       that is read uses it.  Its place in the table comes from the index if there is one, and else
       from `name_offsets`. */
    struct hl_cursor names;
    size_t name_count;
    const unsigned char *indexed_names; /* the names' part of the index, or NULL */
    HL_ARRAY(size_t) name_offsets;
    const char **interned;
    HL_ARRAY(size_t) interned_numbers;
    signed char *wanted; /* 0 until the filter has been asked */
};

/* Takes `names` to be the name table.  Without `indexed_names`, leaves it at the table's end. */
void hl_decode_name_table(struct hl_decoder *decoder, struct hl_cursor *names);
void hl_decoder_free(struct hl_decoder *decoder);

/* Reads the number of a name. */
size_t hl_decode_name_number(const struct hl_decoder *decoder, struct hl_cursor *cursor);
bool hl_decoder_wants(struct hl_decoder *decoder, struct hl_cursor *cursor, size_t name);

/* The profile's copy of a name; NULL after a failure. */
const char *hl_intern_name(struct hl_decoder *decoder, struct hl_cursor *cursor, size_t number);

struct hl_location hl_decode_location(struct hl_cursor *cursor);

/* Steps over a context, and gives the number of its leaf's name. */
size_t hl_decode_leaf(const struct hl_decoder *decoder, struct hl_cursor *cursor);

/* These add the node, as a path if it is new. */
struct hl_record_place hl_decode_context(struct hl_decoder *decoder, struct hl_cursor *cursor);
struct hl_record_place hl_decode_function(struct hl_decoder *decoder, struct hl_cursor *cursor,
                                          size_t name);

/* What follows the name or context number in a top-level record, and in its metadata.  Metadata is
   stepped over if the node is NULL. */
void hl_decode_body(struct hl_decoder *decoder, struct hl_cursor *cursor,
                    struct hl_record_place place, enum hl_node_role role, uint64_t head);
void hl_decode_metadata(struct hl_decoder *decoder, struct hl_cursor *cursor,
                        struct hl_record_place place, bool with_inlinees);

/* Reads the shapes of one function.  Under a filter, they are kept only if its name has been
   interned. */
void hl_decode_shapes(struct hl_decoder *decoder, struct hl_cursor *cursor);

#endif
