// Estimates the time that inlining a call would save each time that it is made, in GCC's units,
// which are roughly cycles.  It has three parts:
//
// - The call, its arguments and its return.
// - What GCC's summary says would fold away, given the arguments of this call.  GCC's hints, that a
//   loop's bounds or a pointer's target would become known, promise more than that.
// - The registers that calls preserve.  The callee no longer saves them, but its caller has to, and
//   on every entry.  So inlining a rare path that needs many registers slows the usual one:
//
//       put_bit:  ...; if (full) flush();      flush saves 6 registers, on 1 call in 10
//
//   Inlined, that is 6 for every bit, which costs several times what the call did.
#include "inline/want_inline.h"

namespace hotline
{
namespace
{

const double save_and_restore_time = 2;

int registers_saved_by(cgraph_node *node)
{
    return std::min(function_summary_of(node->decl).register_words,
                    compilation.params.preserved_registers);
}

// With those of all that is inlined into it.
int registers_saved_in(cgraph_node *node)
{
    int most = registers_saved_by(node);
    for (cgraph_edge *call = node->callees; call && most < compilation.params.preserved_registers;
         call = call->next_callee)
        if (!call->inline_failed)
            most = std::max(most, registers_saved_in(call->callee));
    return most;
}

double register_saving(cgraph_node *root, cgraph_node *callee, double calls)
{
    int needed = registers_saved_in(callee);
    int added = needed ? std::max(needed - registers_saved_in(root), 0) : 0;
    return save_and_restore_time * (needed - added * ipa_count(root->count) / std::max(calls, 1.0));
}

double call_time(cgraph_edge *call)
{
    return ipa_call_summaries->get(call)->call_stmt_time;
}

} // namespace

double saving_of(cgraph_edge *call)
{
    const ipa_hints promising = INLINE_HINT_indirect_call | INLINE_HINT_loop_iterations |
                                INLINE_HINT_loop_stride | INLINE_HINT_builtin_constant_p;
    sreal out_of_line, inlined = estimate_edge_time(call, &out_of_line);
    double saving = call_time(call) + std::max((out_of_line - inlined).to_double(), 0.0);
    if (estimate_edge_hints(call) & promising)
        saving *= compilation.params.inline_hint_factor;
    return saving + register_saving(root_of(call->caller), target_of(call), ipa_count(call->count));
}

double saving_of_target(cgraph_edge *call, cgraph_node *target, double count)
{
    return call_time(call) + register_saving(root_of(call->caller), target, count);
}

} // namespace hotline
