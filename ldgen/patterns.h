/* A set of shell patterns, which finds the first that matches a name without trying them all. */
#ifndef LDGEN_PATTERNS_H
#define LDGEN_PATTERNS_H

#include "support/names.h"

#define NO_PATTERN UINT32_MAX

struct pattern {
    const char *text;
    uint32_t value;
};

typedef HL_ARRAY(struct pattern) pattern_list;

/* All zeros is the empty set. */
struct patterns {
    struct hl_names keys;
    HL_ARRAY(pattern_list) by_key;
    pattern_list without_key;
};

/* The text must outlive the set. */
void patterns_add(struct patterns *patterns, const char *text, uint32_t value);
void patterns_free(struct patterns *patterns);

/* Returns the lowest value among the patterns that match all of `name`, or NO_PATTERN. */
uint32_t patterns_find(const struct patterns *patterns, const char *name);

#endif
