// gcc/: what depends on GCC's internals and not on Hotline's own data.
//
//     gcc.h               GCC's headers, and every difference between its versions
//     queries.h           walking and asking about the IR
//     counts.h            profile_count as a number
//     function_options.h  the optimisation options of one function
//     messages.h, text.h  diagnostics and strings
//     passes.h            the passes of GCC that the plugin steers
//     private_state.def   each use of GCC's private state, and private_state.h to verify it
//     lto_inliner.h       running GCC's inliner second at link time
//     workarounds.h       bugs in GCC that a profile can bring on
//
// This header is precompiled.  No other file includes a header of GCC or tests its version.
#ifndef HOTLINE_PLUGIN_GCC_GCC_H
#define HOTLINE_PLUGIN_GCC_GCC_H

// The system's headers come first, because GCC's system.h poisons names that they use.
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cmath>
#include <dlfcn.h>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

// clang-format off
#define INCLUDE_MEMORY
#include <gcc-plugin.h>
#include <plugin-version.h>
#include <backend.h>
#include <target.h>
#include <rtl.h>
#include <tree.h>
#include <gimple.h>
#include <cfghooks.h>
#include <tree-pass.h>
#include <context.h>
#include <pass_manager.h>
#include <memmodel.h>
#include <ssa.h>
#include <emit-rtl.h>
#include <cgraph.h>
#include <diagnostic.h>
#include <fold-const.h>
#include <gimple-iterator.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <gimple-fold.h>
#include <alias.h>
#include <attribs.h>
#include <asan.h>
#include <builtins.h>
#include <calls.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cfgrtl.h>
#include <cfgbuild.h>
#include <df.h>
#include <regs.h>
#include <expr.h>
#include <alloc-pool.h>
#include <symbol-summary.h>
#include <sreal.h>
#if GCCPLUGIN_VERSION_MAJOR >= 14
#include <ipa-cp.h>
#endif
#include <ipa-prop.h>
#include <ipa-fnsummary.h>
#include <ipa-inline.h>
#include <ipa-utils.h>
#include <lto-streamer.h>
#include <langhooks.h>
#include <tree-inline.h>
#include <tree-cfg.h>
#include <tree-eh.h>
#include <tree-cfgcleanup.h>
#include <tree-into-ssa.h>
#include <tree-ssa.h>
#include <tree-dfa.h>
#include <tree-ssa-address.h>
#include <tree-ssa-loop-ivopts.h>
#include <tree-ssa-loop-niter.h>
#include <tree-scalar-evolution.h>
#include <tree-data-ref.h>
#include <tree-vectorizer.h>
#include <gcov-io.h>
#include <profile.h>
#include <output.h>
#include <insn-config.h>
#include <insn-attr.h>
#include <recog.h>
#include <opts.h>
#include <stor-layout.h>
#include <toplev.h>
#include <varasm.h>
// clang-format on

// From optabs-query.h, which needs a generated header that is not installed.
bool can_compare_and_swap_p(machine_mode, bool allow_libcall);

namespace hotline
{

// Tells GCC that there is a profile, as reading a .gcda file would.
inline void set_profile_summary(gcov_type highest_count)
{
    profile_info = XCNEW(gcov_summary);
    profile_info->runs = 1;
    profile_info->sum_max = highest_count;
#if GCCPLUGIN_VERSION_MAJOR >= 16
    profile_info->cutoff = 1;
#endif
}

// Sets the loop's estimated trip count from the counts of its blocks.
inline void estimate_trips_from_counts(class loop *loop)
{
#if GCCPLUGIN_VERSION_MAJOR >= 14
    sreal trips;
    if (!expected_loop_iterations_by_profile(loop, &trips))
        return;
    loop->any_estimate = false;
    record_niter_bound(loop, trips.to_nearest_int(), true, false);
#else
    loop->any_estimate = false;
    record_niter_bound(loop, expected_loop_iterations_unbounded(loop), true, false);
#endif
}

// Of neighbouring debug markers with one location, GCC 16 keeps only the last.
inline gimple *distinct_copy_of_marker(gimple *marker, [[maybe_unused]] int number)
{
    gimple *copy = gimple_copy(marker);
#if GCCPLUGIN_VERSION_MAJOR >= 13
    gimple_set_location(copy, location_with_discriminator(gimple_location(marker), number));
#endif
    return copy;
}

// GCC 16 gives each clone for constant arguments the count of the whole function.
constexpr bool clones_get_whole_count = GCCPLUGIN_VERSION_MAJOR >= 16;

// GCC 12 can delete a store that a later statement overwrites, though that may throw first.
constexpr bool dse_overlooks_exceptions = GCCPLUGIN_VERSION_MAJOR == 12;

// From GCC 15 on, "f(); return 0;" ends in a tail call if f is known to return 0.
constexpr bool tail_calls_can_return_constants = GCCPLUGIN_VERSION_MAJOR >= 15;

// GCC 15 has a pass of its own for calls with the musttail attribute.
constexpr bool has_musttail_pass = GCCPLUGIN_VERSION_MAJOR >= 15;

// Whether a 64-bit atomic addition does without libatomic and libgcc, which a link may lack.
inline bool has_inline_atomic_addition()
{
#ifdef aarch64_flag_outline_atomics
    if (aarch64_flag_outline_atomics && !TARGET_LSE)
        return false;
#endif
    return flag_inline_atomics && can_compare_and_swap_p(DImode, false);
}

using CanInlineHook = decltype(targetm.target_option.can_inline_p);

// From GCC 13 on, x86 unrolls loops at -O2, but by default only tiny ones.
#ifdef ix86_unroll_only_small_loops
inline bool unrolls_only_small_loops(const gcc_options &options, const gcc_options &given)
{
    return options.x_ix86_unroll_only_small_loops && !given.x_ix86_unroll_only_small_loops;
}

inline void unroll_only_small_loops(bool only_small)
{
    ix86_unroll_only_small_loops = only_small;
}
#else
inline bool unrolls_only_small_loops(const gcc_options &, const gcc_options &)
{
    return false;
}

inline void unroll_only_small_loops(bool) {}
#endif

inline bool complex_arithmetic_differs(const cl_optimization *a, const cl_optimization *b)
{
#if GCCPLUGIN_VERSION_MAJOR >= 16
    return a->x_flag_complex_method != b->x_flag_complex_method;
#else
    return a->x_flag_cx_limited_range != b->x_flag_cx_limited_range ||
           a->x_flag_cx_fortran_rules != b->x_flag_cx_fortran_rules;
#endif
}

#if GCCPLUGIN_VERSION_MAJOR >= 16
constexpr auto kind_warning = diagnostics::kind::warning, kind_error = diagnostics::kind::error;
#else
constexpr auto kind_warning = DK_WARNING, kind_error = DK_ERROR;
#endif

// Makes a warning option's diagnostics warnings or errors, wherever no pragma says otherwise.
// Returns what they were before.
inline auto classify(int option, decltype(kind_warning) kind)
{
    return diagnostic_classify_diagnostic(global_dc, option, kind, UNKNOWN_LOCATION);
}

// Undoes a plain -Werror.
inline void end_blanket_werror()
{
#if GCCPLUGIN_VERSION_MAJOR >= 14
    global_dc->set_warning_as_error_requested(false);
#else
    global_dc->warning_as_error_requested = false;
#endif
}

inline bool is_virtual_call(const cgraph_edge *call)
{
#if GCCPLUGIN_VERSION_MAJOR >= 16
    return usable_polymorphic_info_p(call->indirect_info);
#else
    return call->indirect_info->polymorphic;
#endif
}

// What GCC knows of a virtual call's object.
inline auto *virtual_call_info(const cgraph_edge *call)
{
#if GCCPLUGIN_VERSION_MAJOR >= 16
    return as_a<cgraph_polymorphic_indirect_info *>(call->indirect_info);
#else
    return call->indirect_info;
#endif
}

// Whether the target is x86, for whose processors the costs in params.def were measured.
#ifdef ix86_tune_string
constexpr bool is_x86 = true;
#else
constexpr bool is_x86 = false;
#endif

// Whether the user has said how to copy or clear memory.
inline bool has_given_string_strategy()
{
#ifdef ix86_tune_string
    return ix86_stringop_alg != no_stringop || ix86_tune_memset_strategy ||
           ix86_tune_memcpy_strategy;
#else
    return false;
#endif
}

// The -mtune of the function being compiled.
inline const char *tuning_name()
{
#ifdef ix86_tune_string
    return ix86_tune_string;
#elif defined aarch64_tune_string
    return aarch64_tune_string ? aarch64_tune_string
           : aarch64_cpu_string ? aarch64_cpu_string
                                : "default";
#else
    return "default";
#endif
}

} // namespace hotline

#endif
