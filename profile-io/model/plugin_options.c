#include "model/plugin_options.h"

#include "support/text.h"

#include <assert.h>
#include <string.h>

const struct hl_option hl_plugin_options[HL_OPTION_COUNT] = {
    [HL_OPTION_PROBES] = {"probes", HL_TAKES_NOTHING, NULL,
                          "add probes for sampling; the machine code does not change"},
    [HL_OPTION_PROBE_SECTIONS] = {"probe-sections", HL_TAKES_CHOICE, "debug|llvm",
                                  "where probes go; llvm is for llvm-profgen and BOLT, and "
                                  "survives strip"},
    [HL_OPTION_INSTRUMENT] = {"instrument", HL_TAKES_NOTHING, NULL,
                              "count probes, indirect-call targets and first calls exactly"},
    [HL_OPTION_PROFILE] = {"profile", HL_TAKES_INPUT, "FILE", "optimise with this profile"},
    [HL_OPTION_RECOUNT] = {"recount", HL_TAKES_INPUT, "FILE",
                           "order blocks by this recording of the build with profile= and probes"},
    [HL_OPTION_REMARKS] = {"remarks", HL_TAKES_DIRECTORY, "DIR",
                           "write every inlining decision, one file per compilation"},
    [HL_OPTION_REPLAY] = {"replay", HL_TAKES_INPUT, "FILE_OR_DIR", "replay inlining decisions"},
    [HL_OPTION_REPLAY_SCOPE] = {"replay-scope", HL_TAKES_CHOICE, "function|module",
                                "replay in the callers that the remarks name, or in all"},
    [HL_OPTION_REPLAY_FALLBACK] = {"replay-fallback", HL_TAKES_CHOICE, "original|always|never",
                                   "what happens to calls in scope that no remark names"},
    [HL_OPTION_INLINE] = {"inline", HL_TAKES_CHOICE, "on|off",
                          "inline hot calls top-down; off leaves inlining to GCC"},
    [HL_OPTION_PROMOTE] = {"promote", HL_TAKES_CHOICE, "on|off",
                           "turn hot indirect calls into speculative direct calls"},
    [HL_OPTION_IF_CONVERT] = {"if-convert", HL_TAKES_CHOICE, "on|off",
                              "turn unpredictable branches into conditional moves"},
    [HL_OPTION_KEEP_BRANCHES] = {"keep-branches", HL_TAKES_CHOICE, "on|off",
                                 "keep predictable branches from becoming conditional moves"},
    [HL_OPTION_SPLIT_STREAKS] = {"split-streaks", HL_TAKES_CHOICE, "off|on",
                                 "give each way of a branch that goes in streaks its own loop"},
    [HL_OPTION_SMALL_SIZES] = {"small-sizes", HL_TAKES_CHOICE, "on|off",
                               "do memcpy, memmove and memset in line for their usual small sizes"},
    [HL_OPTION_UNROLL_CLEARS] = {"unroll-clears", HL_TAKES_CHOICE, "on|off",
                                 "clear small objects in hot code with plain stores"},
    [HL_OPTION_SPLIT_COPIES] = {"split-copies", HL_TAKES_CHOICE, "on|off",
                                "copy a structure in the pieces in which it was just written"},
    [HL_OPTION_ORDER_BLOCKS] = {"order-blocks", HL_TAKES_CHOICE, "recounted|on|off",
                                "order blocks by ext-TSP where recount= fits, or everywhere"},
    [HL_OPTION_ALIGN] = {"align", HL_TAKES_CHOICE, "on|off",
                         "keep short hot loops within one cache line"},
    [HL_OPTION_CALLER_SAVES] = {"caller-saves", HL_TAKES_CHOICE, "on|off",
                                "save registers around rare calls, and not at every entry"},
    [HL_OPTION_INSTRUCTIONS] = {"instructions", HL_TAKES_DIRECTORY, "DIR",
                                "list each instruction with its scheduling class and latency"},
    [HL_OPTION_BELIEFS] = {"beliefs", HL_TAKES_DIRECTORY, "DIR",
                           "list the counts that the compiler goes by, one file per compilation"},
    [HL_OPTION_UNSAMPLED] = {"unsampled", HL_TAKES_CHOICE, "speed|size",
                             "what to optimise code for that training missed"},
    [HL_OPTION_SOURCE_ROOT] = {"source-root", HL_TAKES_DIRECTORY, "DIR",
                               "name static functions by their file's path from here"},
    [HL_OPTION_PARAM] = {"param", HL_TAKES_WORD, "NAME=VALUE",
                         "set a threshold or cost of the optimiser; --params lists them"},
    [HL_OPTION_VERBOSE] = {"verbose", HL_TAKES_NOTHING, NULL,
                           "say per file what matched, what was stale and what was applied"},
    [HL_OPTION_INPUT_HASH] = {"input-hash", HL_TAKES_WORD, "HEX",
                              "ignored; makes the command line change when an input does"},
    [HL_OPTION_PLUGIN_HASH] = {"plugin-hash", HL_TAKES_WORD, "HEX",
                               "ignored; makes the command line change when the plugin does"},
    [HL_OPTION_RESOLVED_ROOT] = {"resolved-root", HL_TAKES_DIRECTORY, "DIR",
                                 "the source root without its symbolic links, if it has any"},
};

static bool find_choice(const char *alternatives, const char *value, unsigned *choice)
{
    struct hl_text rest = hl_text_of(alternatives), alternative;
    for (*choice = 0; hl_text_take_until(&rest, "|", &alternative); ++*choice)
        if (hl_text_is(alternative, value))
            return true;
    return hl_text_is(rest, value);
}

bool hl_settings_set(struct hl_settings *settings, const char *name, const char *value,
                     struct hl_error *error)
{
    size_t id = 0;
    while (id < HL_OPTION_COUNT && strcmp(hl_plugin_options[id].name, name) != 0)
        id++;
    if (id == HL_OPTION_COUNT)
        return hl_fail(error, "unknown option '%s'; 'hotline flags --help' lists them", name);

    const struct hl_option *option = &hl_plugin_options[id];
    if (option->kind == HL_TAKES_NOTHING) {
        if (value)
            return hl_fail(error, "option '%s' takes no value", name);
    } else if (!value || !*value) {
        return hl_fail(error, "option '%s' needs a value: %s=%s", name, name, option->value);
    } else if (option->kind == HL_TAKES_CHOICE &&
               !find_choice(option->value, value, &settings->choices[id])) {
        return hl_fail(error, "option '%s' takes %s, not '%s'", name, option->value, value);
    }
    if (id == HL_OPTION_PARAM)
        *HL_PUSH(settings->params) = value;
    else
        settings->values[id] = value ? value : "";
    return true;
}

bool hl_settings_choose(const struct hl_settings *settings, enum hl_option_id id,
                        const char *alternative)
{
    unsigned choice;
    bool exists = find_choice(hl_plugin_options[id].value, alternative, &choice);
    assert(exists);
    return exists && choice == settings->choices[id];
}

bool hl_settings_check(const struct hl_settings *settings, struct hl_error *error)
{
    const char *const *given = settings->values;
    if (!given[HL_OPTION_REPLAY] &&
        (given[HL_OPTION_REPLAY_SCOPE] || given[HL_OPTION_REPLAY_FALLBACK]))
        return hl_fail(error, "'replay-scope' and 'replay-fallback' need replay=FILE_OR_DIR");
    if (given[HL_OPTION_RECOUNT] && !given[HL_OPTION_PROFILE])
        return hl_fail(error, "'recount' needs the profile=FILE that the recorded build had");
    return true;
}
