/* From branch records or plain samples to a sample profile. */
#ifndef HOTLINE_CONVERT_CONVERT_H
#define HOTLINE_CONVERT_CONVERT_H

#include "binary/binary.h"
#include "model/branches.h"
#include "model/profile.h"

/* What a binary offers for naming its addresses.  Higher is better. */
enum hl_source_map { HL_MAP_NONE, HL_MAP_LINES, HL_MAP_PROBES };

enum hl_source_map hl_best_source_map(const struct hl_binary *binary);

/* Counts of straight runs if the object has any, and else of plain samples. */
struct hl_conversion_counts {
    uint64_t read;
    uint64_t mapped;
    uint64_t dropped;   /* in code without probes or lines, or not a run that this code can make */
    uint64_t conflicts; /* records left out because another object has another such function */
    uint64_t without_blocks; /* functions in YAML for BOLT that it had not rewritten */
};

/* Adds what ran in `object`, which is `binary`, to `profile`, and adds to `counts`.  All objects of
   one profile must use the same `map`.  Fails only if the binary is malformed or stripped: whether
   anything was mapped is for the caller to judge. */
bool hl_convert_object(struct hl_profile *profile, const struct hl_object *object,
                       const struct hl_binary *binary, enum hl_source_map map,
                       struct hl_conversion_counts *counts, struct hl_error *error);

/* Call after the last object. */
void hl_convert_finish(struct hl_profile *profile);

#endif
