// What all parts of the plugin share: its settings, its inputs, and ways to walk GCC's structures.
#ifndef HOTLINE_PLUGIN_PLUGIN_H
#define HOTLINE_PLUGIN_PLUGIN_H

#include "gcc.h"

namespace hotline
{

extern hl_settings settings;
extern hl_outlines outlines;
extern hl_contexts contexts;

// Null unless their option is given.  The profile is loaded once the unit's functions are known.
extern hl_guide *guide;
extern hl_replay *replay;
extern hl_remarks replayed_remarks;

inline const char *option(hl_option_id id)
{
    return settings.values[id];
}

// For options with alternatives.  Of on|off, that is on.
inline bool is_default(hl_option_id id)
{
    return settings.choices[id] == 0;
}

// What a compilation knows of its profile as a whole.
struct ProfileUse {
    bool given, has_counts; // the latter if it covers some function
    bool exact;
    hl_summary summary;
    std::string input_hash;
};
extern ProfileUse profile_use;
extern hl_thresholds thresholds; // zeros, unless there are counts

inline bool has_counts()
{
    return profile_use.has_counts;
}

// What this compilation marks in function bodies.  At link time, what any of its inputs did.
struct Marks {
    bool calls;   // with scopes, so that call sites keep their names through inlining
    bool blocks;  // with debug markers
    bool emitted; // both become probes in the object file

    bool for_llvm; // in sections with LLVM's names
};
extern Marks marks;

// True in lto1.  in_lto_p says so too, but not from the start.
bool is_link_time();

// Whether GCC is at the pass of this kind and name.
bool is_at(opt_pass_type kind, const char *name);

// Prints "hotline: FILE: message" as a note, which -Werror leaves alone.
void note(const char *format, ...) HL_PRINTF(1, 2);
[[noreturn]] void fail(const hl_error &problem);

// Writes this compilation's own file in a directory that many compilations share.
void write_report(const char *directory, const char *suffix, const std::string &text);

inline std::string to_string(hl_text text)
{
    return {text.start, text.length};
}

inline hl_text to_text(const std::string &string)
{
    return {string.data(), string.size()};
}

// Takes over a string that C code allocated.
inline std::string adopt(char *text)
{
    std::string result = text;
    free(text);
    return result;
}

// Collects what `write` puts on a stream.
template <class Write> std::string capture(Write write)
{
    char *data;
    size_t size;
    FILE *stream = open_memstream(&data, &size);
    write(stream);
    fclose(stream);
    std::string result(data, size);
    free(data);
    return result;
}

template <class Visit> void each_statement(basic_block block, Visit visit)
{
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        visit(gsi_stmt(at));
}

template <class Visit> void each_statement(function *body, Visit visit)
{
    basic_block block;
    FOR_EACH_BB_FN(block, body)
        each_statement(block, visit);
}

// Abnormal edges have to arrive right at these calls, with nothing in between.
inline bool must_start_block(const gimple *statement)
{
    return is_gimple_call(statement) &&
           ((gimple_call_flags(statement) & ECF_RETURNS_TWICE) ||
            gimple_call_builtin_p(statement, BUILT_IN_SETJMP_RECEIVER) ||
            gimple_call_internal_p(statement, IFN_ABNORMAL_DISPATCHER));
}

// Direct and indirect, in a list that stays valid while edges are added.
inline std::vector<cgraph_edge *> calls_of(cgraph_node *node)
{
    std::vector<cgraph_edge *> calls;
    for (cgraph_edge *list : {node->callees, node->indirect_calls})
        for (cgraph_edge *call = list; call; call = call->next_callee)
            calls.push_back(call);
    return calls;
}

// The function whose code holds `node`'s.
inline cgraph_node *root_of(cgraph_node *node)
{
    return node->inlined_to ? node->inlined_to : node;
}

inline cgraph_node *target_of(cgraph_edge *call)
{
    return call->callee->ultimate_alias_target();
}

inline bool has_attribute(tree function, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(function));
}

// Zero if GCC has only a guess.
inline double measured(profile_count count)
{
    return count.ipa().initialized_p() ? double(count.ipa().to_gcov_type()) : 0;
}

// Never zero, which GCC would carry into the counts of all that follows.
inline profile_probability guessed_probability(double probability)
{
    const gcov_type resolution = 1 << 27; // GCC's
    return profile_probability::probability_in_gcov_type(
               std::clamp<gcov_type>(std::llround(probability * resolution), 1, resolution),
               resolution)
        .guessed();
}

// Something that ran may become rare, but never dead.
inline profile_count corrected(profile_count count, double factor)
{
    if (factor == 1 || !measured(count))
        return count;
    double scaled = std::clamp(measured(count) * factor, 1.0, double(HL_FLOW_MAX_COUNT));
    return profile_count::from_gcov_type(gcov_type(scaled), ADJUSTED);
}

} // namespace hotline

#endif
