// An inlined body is compiled with the options of the function that receives it.  That matters
// where files with different flags meet under -flto, and where pragmas and attributes set options.
#include "inline_options.h"

#include "call_labels.h"
#include "function_options.h"

namespace hotline
{
namespace
{

#define DIFFERS(flag) (from->x_##flag != to->x_##flag)
#define GAINS(flag) (!from->x_##flag && to->x_##flag)
#define LOSES(flag) (from->x_##flag && !to->x_##flag)

bool floating_point_differs(const cl_optimization *from, const cl_optimization *to)
{
    return DIFFERS(flag_rounding_math) || DIFFERS(flag_trapping_math) ||
           DIFFERS(flag_unsafe_math_optimizations) || DIFFERS(flag_finite_math_only) ||
           DIFFERS(flag_signaling_nans) || DIFFERS(flag_signed_zeros) ||
           DIFFERS(flag_associative_math) || DIFFERS(flag_reciprocal_math) ||
           DIFFERS(flag_fp_int_builtin_inexact) || DIFFERS(flag_errno_math) ||
           complex_arithmetic_differs(from, to);
}

bool rounding_would_change(const cl_optimization *from, const cl_optimization *to)
{
    return (DIFFERS(flag_fp_contract_mode) && to->x_flag_fp_contract_mode == FP_CONTRACT_FAST) ||
           LOSES(flag_float_store) ||
           (DIFFERS(flag_excess_precision) &&
            to->x_flag_excess_precision == EXCESS_PRECISION_FAST &&
            targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT) !=
                FLT_EVAL_METHOD_PROMOTE_TO_FLOAT);
}

std::string bytes_of(gcc_options &options, unsigned index)
{
    cl_option_state state;
    if (cl_options[index].var_type == CLVC_STRING ||
        !get_option_state(&options, int(index), &state))
        return "";
    return {static_cast<const char *>(state.data), state.size};
}

bool is_given(Options &options, unsigned index)
{
    return bytes_of(options.given, index).find_first_not_of('\0') != std::string::npos;
}

// True if the user gave the callee an option, and not the root.
bool loses_given_option(tree root, tree callee)
{
    if (opts_for_fn(root) == opts_for_fn(callee) || DECL_COMDAT(callee))
        return false;
    Options from = Options::of(callee), to = Options::of(root);
    for (unsigned index = 0; index < cl_options_count; index++) {
        if (cl_options[index].flags & CL_OPTIMIZATION && index != OPT_fprofile_partial_training &&
            is_given(from, index) &&
            !(is_given(to, index) && bytes_of(from.values, index) == bytes_of(to.values, index)))
            return true;
    }
    return false;
}

// GCC's rule for functions and units: each may grow by a percentage, or up to a fixed size.
bool exceeds(const Options &options, Options::Field percent, Options::Field size, int64_t before,
             int64_t after)
{
    return (options.given.*percent || options.given.*size) && after > options.values.*size &&
           after > before + before * (options.values.*percent) / 100;
}

} // namespace

bool gcc_overlooks_meaning(cgraph_node *root, cgraph_node *callee)
{
    const cl_optimization *from = opts_for_fn(callee->decl), *to = opts_for_fn(root->decl);
    return LOSES(flag_wrapv_pointer) || GAINS(flag_delete_null_pointer_checks) ||
           GAINS(flag_store_data_races) || GAINS(flag_aggressive_loop_optimizations) ||
           (ipa_fn_summaries->get(callee)->fp_expressions && rounding_would_change(from, to));
}

bool meaning_differs(cgraph_node *root, cgraph_node *callee)
{
    const cl_optimization *from = opts_for_fn(callee->decl), *to = opts_for_fn(root->decl);
    if (from == to)
        return false;
    bool both_use_floats = ipa_fn_summaries->get(root)->fp_expressions &&
                           ipa_fn_summaries->get(callee)->fp_expressions;
    return has_attribute(callee->decl, "optimize") || DIFFERS(flag_wrapv) || DIFFERS(flag_trapv) ||
           DIFFERS(flag_pcc_struct_return) || DIFFERS(optimize_debug) ||
           DIFFERS(flag_devirtualize) || (both_use_floats && floating_point_differs(from, to)) ||
           (DECL_FUNCTION_PERSONALITY(callee->decl) &&
            (DIFFERS(flag_exceptions) || DIFFERS(flag_non_call_exceptions))) ||
           gcc_overlooks_meaning(root, callee);
}

const char *option_against_inlining(cgraph_node *root, cgraph_node *callee, Growth growth)
{
    const Options options = Options::of(root->decl);
    bool declared_inline = DECL_DECLARED_INLINE_P(callee->decl);
    if (!declared_inline) {
        if (options.refused(FIELD(flag_inline_functions)))
            return "-fno-inline-functions leaves the call to GCC";
        if (options.refused(FIELD(flag_inline_small_functions)))
            return "-fno-inline-small-functions leaves the call to GCC";
        if (options.refused(FIELD(flag_inline_functions_called_once)) && callee->local &&
            callee->callers && !callee->callers->next_caller)
            return "-fno-inline-functions-called-once leaves the call to GCC";
    }
    for (Options::Field limit : {FIELD(param_max_inline_insns_single),
                                 declared_inline ? FIELD(param_max_inline_insns_single)
                                                 : FIELD(param_max_inline_insns_auto)})
        if (options.given.*limit && growth.of_caller >= options.values.*limit)
            return "the callee is larger than the max-inline-insns parameters allow";
    const ipa_size_summary *sizes = ipa_size_summaries->get(root);
    if (exceeds(options, FIELD(param_large_function_growth), FIELD(param_large_function_insns),
                sizes->self_size, sizes->size + growth.of_caller))
        return "the caller would be larger than the large-function parameters allow";
    if (exceeds(options, FIELD(param_inline_unit_growth), FIELD(param_large_unit_insns),
                growth.unit_before, growth.unit_after))
        return "the unit would be larger than the inline-unit-growth parameter allows";
    if (opt_for_fn(callee->decl, optimize_size) && !DECL_COMDAT(callee->decl))
        return "the callee is optimised for size";
    if (loses_given_option(root->decl, callee->decl))
        return "the callee was given options that the caller lacks";
    return nullptr;
}

const char *option_against_promotion(cgraph_edge *call)
{
    const Options options = Options::of(root_of(call->caller)->decl);
    if (options.refused(FIELD(flag_indirect_inlining)))
        return "-fno-indirect-inlining is given";
    if (options.refused(FIELD(flag_value_profile_transformations)))
        return "-fno-vpt or -fno-profile-values is given";
    if (label_of(call).is_virtual && (options.refused(FIELD(flag_devirtualize)) ||
                                      options.refused(FIELD(flag_devirtualize_speculatively))))
        return "-fno-devirtualize or -fno-devirtualize-speculatively is given";
    return nullptr;
}

} // namespace hotline
