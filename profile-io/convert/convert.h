/* Converts branch records or plain samples, which are by address, to a profile by probe or by
   line. */
#ifndef HOTLINE_CONVERT_CONVERT_H
#define HOTLINE_CONVERT_CONVERT_H

#include "binary/binary.h"
#include "model/branches.h"
#include "model/profile.h"

/* What a binary offers for mapping its addresses to the source.  Higher is better. */
enum hl_source_map { HL_MAP_NONE, HL_MAP_LINES, HL_MAP_PROBES };

enum hl_source_map hl_best_source_map(const struct hl_binary *binary);

enum hl_drop_reason {
    HL_DROPPED_UNMAPPED,       /* in a function that has no probes, or no lines */
    HL_DROPPED_WITHOUT_SYMBOL, /* in code that no function's symbol covers */
    HL_DROPPED_ACROSS_SYMBOLS, /* not within one function, as when perf has lost a branch */
    HL_DROP_REASONS
};

/* Statistics of a conversion.  Up to `in_plt`, they count the ranges of an object's branch records,
   or its plain samples if it has no ranges. */
struct hl_conversion_counts {
    uint64_t read;
    uint64_t mapped;
    uint64_t dropped;
    uint64_t dropped_for[HL_DROP_REASONS]; /* not told apart when writing for BOLT */

    /* The linker's stubs for calls to other objects are in no source, so a profile lacks nothing
       without them.  They are not among those read. */
    uint64_t in_plt;

    enum hl_source_map map; /* that was used */
    /* profile records left out because another object has a different function of the same name */
    uint64_t conflicts;
    uint64_t without_blocks; /* when writing BOLT's YAML: functions that BOLT had not rewritten */
};

/* Why records were dropped, such as " (7 in functions without probes, 2 outside any function)", or
   "" if none was.  The caller frees the result. */
char *hl_drop_reasons(const struct hl_conversion_counts *counts);

/* Adds the records of `object`, whose file is `binary`, to `profile`, and adds to `counts`.  All
   objects of one profile must use the same `map`.  Returns false and sets `error` if the binary is
   malformed, stripped or not for x86-64.  It is no error if nothing was mapped; the caller judges
   that from `counts`. */
bool hl_convert_object(struct hl_profile *profile, const struct hl_object *object,
                       const struct hl_binary *binary, enum hl_source_map map,
                       struct hl_conversion_counts *counts, struct hl_error *error);

/* Call after the last object.  The profile's `effort` is for the caller to set. */
void hl_convert_finish(struct hl_profile *profile);

#endif
