// The state of one run of the compiler.  It is the plugin's only variable at file scope, which
// `make lint` checks.  It is global, like cfun, because GCC's target hooks take no user data.
//
// Under -flto there is one for each unit, one for the whole-program analysis, and one for each
// partition.  lto.cc says what travels from one to the next.
#ifndef HOTLINE_PLUGIN_IR_COMPILATION_H
#define HOTLINE_PLUGIN_IR_COMPILATION_H

#include "core/core.h"
#include "gcc/workarounds.h"

namespace hotline
{

// What is known of the profile as a whole.
struct ProfileInfo {
    bool given;
    bool has_counts; // it covers some function of this compilation
    bool exact, probe_based;
    hl_summary summary;
    uint64_t samples; // 0 if unknown
    std::string input_hash;
};

// Which pseudo-probes the function bodies have.  At link time, what any of the units had.
struct PseudoProbeKinds {
    bool on_calls;  // so that call sites keep their names through inlining
    bool on_blocks; // so that the blocks of each inline instance can be found
    bool emitted;   // both kinds are written to the object file
    bool for_llvm;  // in sections with LLVM's names
};

// State that belongs to one source file.  That file alone defines the type, in namespace hotline
// and not in an anonymous one.  The state starts out value-initialised when it is first used.
template <class State> class Private
{
public:
    State *operator->()
    {
        if (!state)
            state = std::make_shared<State>();
        return state.get();
    }
    State &operator*() { return *operator->(); }

private:
    std::shared_ptr<State> state; // unlike unique_ptr, it needs no definition to be destroyed
};

struct Compilation {
    // What the user asked for.
    const char *plugin_name;
    hl_settings settings;
    hl_params params;

    // The profile, which is loaded once the unit's functions are known.  A partition has no loader.
    hl_profile_loader *loader;
    ProfileInfo profile;
    hl_thresholds thresholds; // zeros, unless there are counts

    // For replay=.
    hl_remarks replayed_remarks;
    hl_replay *replay;

    PseudoProbeKinds pseudo_probes;
    hl_probe_cfgs cfgs;
    hl_contexts contexts;

    bool has_started_passes; // never under -E, -M or -fsyntax-only
    tree gc_roots;           // see keep_alive
    Workarounds workarounds;

    // ir/
    Private<struct NamesState> names;
    Private<struct FunctionSummaryState> function_summaries;
    Private<struct CallSummaryState> call_summaries;
    Private<struct SiteLocationState> site_locations;
    Private<struct PseudoProbeState> call_probes;
    Private<struct BeliefsState> beliefs;

    // probes/
    Private<struct NumberingState> numbering;
    Private<struct SourceLinesState> source_lines;
    Private<struct InstrumentationState> instrumentation;
    Private<struct FoldingState> folding;
    Private<struct MergedBlockState> merged_blocks;
    Private<struct MachineBlockState> machine_blocks;
    Private<struct VectorLoopState> vector_loops;
    Private<struct ProbeSectionState> probe_section;

    // profile/
    Private<struct AnnotationState> annotation;
    Private<struct HotThresholdState> hot_threshold;
    Private<struct HotFunctionState> hot_function;
    Private<struct HotLoopState> hot_loops;
    Private<struct HistogramState> histograms;
    Private<struct IfConversionState> if_conversion;
    Private<struct PredicationState> predication;
    Private<struct RecountState> recount;
    Private<struct RareCallState> rare_calls;
    Private<struct PlacementState> placement;
    Private<struct NotesState> notes;

    // inline/
    Private<struct ReplayState> replay_matches;
    Private<struct EarlyInlinerState> early_inliner;
    Private<struct RemarksState> remarks;
    Private<struct DecisionsState> decisions;
    Private<struct GccInlinerState> gcc_inliner;

    // The top folder.
    Private<struct SectionsState> sections;
    Private<struct ListingState> listing;
    Private<struct WarningsState> warnings;
    Private<struct BuildRecordsState> build_records;
};

extern Compilation compilation;

// The value of one of the plugin's options: null if it is not given, and "" for a switch.
inline const char *option(hl_option_id id)
{
    return compilation.settings.values[id];
}

// For an option with alternatives, whether this one is in force.
inline bool option_is(hl_option_id id, const char *alternative)
{
    return hl_settings_choose(&compilation.settings, id, alternative);
}

inline bool has_counts()
{
    return compilation.profile.has_counts;
}

// False while the plugin only observes, or only names sections.
inline bool changes_code()
{
    return has_counts() || option(HL_OPTION_REPLAY) || option(HL_OPTION_INSTRUMENT);
}

// Keeps GCC's garbage collector from a tree that only the plugin refers to, and returns it.
tree keep_alive(tree node);

// For the dumps: the thresholds that are in force, and the parameters that they come from.
void dump_thresholds();

} // namespace hotline

#endif
