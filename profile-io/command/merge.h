/* hotline merge: what its options say, and how each kind of input is added up. */
#ifndef HOTLINE_COMMAND_MERGE_H
#define HOTLINE_COMMAND_MERGE_H

#include "analysis/sum.h"
#include "bolt/fdata.h"
#include "bolt/yaml_profile.h"
#include "command/merge_plain.h"
#include "command/operand.h"
#include "formats/profile_file.h"
#include "model/traces.h"

struct merge {
    const char *output;

    struct hl_profile_style style;
    enum { LAYOUT_KEEP, LAYOUT_FLAT, LAYOUT_NESTED } layout;
    bool trim, stable;
    bool matches_versions; /* or else they are refused, and `profile` is whole after each input */
    const char *previous;  /* the stable profile to stay close to, or NULL */
    HL_ARRAY(const char *) binaries;
    uint64_t cold; /* 0 to take it from the profile */
    uint64_t max_callers;
    uint64_t max_traces;

    /* The sum so far. */
    struct plain_sum plain; /* until `sum` is needed */
    struct hl_sum sum;
    struct hl_profile *profile; /* the result of either */
    struct hl_traces traces;
    struct hl_remarks remarks;
    struct hl_fdata fdata;
    struct hl_yaml_profile bolt_yaml;
};

struct merger {
    bool (*add)(struct merge *merge, const struct operand *operand, uint64_t weight,
                struct hl_error *error);
    bool (*save)(struct merge *merge, struct hl_error *error);
};

/* By operand kind. */
extern const struct merger mergers[];

#endif
