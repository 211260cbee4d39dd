/* The plugin's options: -fplugin-arg-hotline-NAME[=VALUE].  The plugin and `hotline flags` share
   this table, so they accept the same things and refuse them in the same words. */
#ifndef HOTLINE_MODEL_PLUGIN_OPTIONS_H
#define HOTLINE_MODEL_PLUGIN_OPTIONS_H

#include "support/memory.h"

enum hl_option_id {
    HL_OPTION_PROBES,
    HL_OPTION_PROBE_SECTIONS,
    HL_OPTION_INSTRUMENT,
    HL_OPTION_PROFILE,
    HL_OPTION_RECOUNT,
    HL_OPTION_REMARKS,
    HL_OPTION_REPLAY,
    HL_OPTION_REPLAY_SCOPE,
    HL_OPTION_REPLAY_FALLBACK,
    HL_OPTION_INLINE,
    HL_OPTION_PROMOTE,
    HL_OPTION_IF_CONVERT,
    HL_OPTION_KEEP_BRANCHES,
    HL_OPTION_SPLIT_STREAKS,
    HL_OPTION_SMALL_SIZES,
    HL_OPTION_UNROLL_CLEARS,
    HL_OPTION_SPLIT_COPIES,
    HL_OPTION_ORDER_BLOCKS,
    HL_OPTION_ALIGN,
    HL_OPTION_CALLER_SAVES,
    HL_OPTION_INSTRUCTIONS,
    HL_OPTION_BELIEFS,
    HL_OPTION_UNSAMPLED,
    HL_OPTION_SOURCE_ROOT,
    HL_OPTION_PARAM,
    HL_OPTION_VERBOSE,
    HL_FIRST_DERIVED_OPTION, /* `hotline flags` adds these by itself */
    HL_OPTION_INPUT_HASH = HL_FIRST_DERIVED_OPTION,
    HL_OPTION_PLUGIN_HASH,
    HL_OPTION_RESOLVED_ROOT,
    HL_OPTION_COUNT
};

enum hl_option_kind {
    HL_TAKES_NOTHING,
    HL_TAKES_INPUT,     /* a path whose content decides the code */
    HL_TAKES_DIRECTORY, /* any other path */
    HL_TAKES_CHOICE,    /* one of `value`'s alternatives; the first is the default */
    HL_TAKES_WORD,
};

struct hl_option {
    const char *name;
    enum hl_option_kind kind;
    const char *value; /* for help texts: "FILE", or "a|b|c" */
    const char *help;
};

extern const struct hl_option hl_plugin_options[HL_OPTION_COUNT];

/* What was given.  All zeros is the default. */
struct hl_settings {
    const char *values[HL_OPTION_COUNT]; /* borrowed; "" for a switch, NULL if not given */
    unsigned choices[HL_OPTION_COUNT];   /* which alternative, from 0 */
    HL_ARRAY(const char *) params; /* each param= in turn; the plugin's core/params.h reads them */
};

/* `value` is NULL if there was no "=".  A later value replaces an earlier one, except that
   those of param= add up in `params`, whose items the caller frees. */
bool hl_settings_set(struct hl_settings *settings, const char *name, const char *value,
                     struct hl_error *error);

/* Whether this alternative of a choice is in force.  The option must have it. */
bool hl_settings_choose(const struct hl_settings *settings, enum hl_option_id id,
                        const char *alternative);

/* Refuses options that make no sense together. */
bool hl_settings_check(const struct hl_settings *settings, struct hl_error *error);

#endif
