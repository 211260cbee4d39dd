/* What the readers of all profile formats are given. */
#ifndef HOTLINE_FORMATS_PROFILE_READER_H
#define HOTLINE_FORMATS_PROFILE_READER_H

#include "formats/profile_filter.h"
#include "model/builder.h"
#include "model/summary.h"
#include "support/input.h"

struct hl_profile_reader {
    const struct hl_input *input;
    struct hl_builder builder;
    const struct hl_profile_filter *filter; /* may be NULL */
    struct hl_tally *tally; /* if not NULL, gets every count, also of skipped records */
    struct hl_error *error;
    bool wants_parts; /* of a sum; they are right only if the builder's profile is new */
};

/* Tallies a count, and adds it to the node unless that is NULL. */
static inline struct hl_count *hl_reader_count(struct hl_profile_reader *reader,
                                               struct hl_node *node, struct hl_location location,
                                               uint64_t count)
{
    if (reader->tally)
        hl_tally_add(reader->tally, count);
    return node ? hl_builder_count(&reader->builder, node, location, count) : NULL;
}

/* Reads one more part of the sum that `reader` is reading, with the function for its format. */
static inline bool hl_reader_part(const struct hl_profile_reader *reader,
                                  const struct hl_input *input,
                                  bool (*read)(struct hl_profile_reader *))
{
    struct hl_profile *part = *HL_PUSH(reader->builder.profile->parts) = hl_profile_new();
    struct hl_profile_reader own = {input, hl_builder_start(part, 1), .error = reader->error};
    return hl_builder_finish(&own.builder, read(&own), input->name, reader->error);
}

#endif
