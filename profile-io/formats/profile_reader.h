/* What the readers of all profile formats are given. */
#ifndef HOTLINE_FORMATS_PROFILE_READER_H
#define HOTLINE_FORMATS_PROFILE_READER_H

#include "formats/profile_file.h"
#include "model/builder.h"
#include "model/summary.h"
#include "support/input.h"

struct hl_profile_reader {
    const struct hl_input *input;
    struct hl_builder builder;
    const struct hl_profile_filter *filter; /* may be NULL */
    struct hl_tally *tally; /* if not NULL, gets every count, also of skipped records */
    struct hl_error *error;
};

/* Reads the input, in whichever format it is, and finishes the builder. */
bool hl_profile_read(struct hl_profile_reader *reader);

/* hl_profile_load for an input that is open. */
struct hl_profile *hl_profile_parse(const struct hl_input *input,
                                    const struct hl_profile_filter *filter, struct hl_error *error);

/* Whether the filter lets through a function, given by its name or by its GUID in decimal. */
bool hl_reader_wants(const struct hl_profile_reader *reader, struct hl_text name);
bool hl_reader_wants_guid(const struct hl_profile_reader *reader, uint64_t guid);

/* Tallies a count, and adds it to the node unless that is NULL. */
static inline struct hl_count *hl_reader_count(struct hl_profile_reader *reader,
                                               struct hl_node *node, struct hl_location location,
                                               uint64_t count)
{
    if (reader->tally)
        hl_tally_add(reader->tally, count);
    return node ? hl_builder_count(&reader->builder, node, location, count) : NULL;
}

#endif
