// Keeps the tail calls of an instrumented program, which may need them to stay within its stack.
//
// In "if (n) return f(n); return g();" both calls flow into one block that returns.  That block has
// a counter, so neither call is the last thing that the function does.  The same goes for the
// counters of an empty destructor that was inlined after a call.
//
// So just before each of GCC's passes that look for tail calls, this follows the path from every
// call to the return.  If only counters are in the way, they move ahead of the call, and onto the
// other edges that join that path.  Every count stays the same, provided that the call returns.  If
// it throws or exits instead, it has been counted as returning, and no frame is left to know
// better.
//
// Counters can also keep code alive that a plain build deletes.  In "return p && all(p->next)", one
// block sets the result to true and another to false, and it cannot be known before the call which
// to count.  There the call and all that follows it get a second copy, for deep recursions:
//
//     if (nest(&depth, 1) < max_depth) {
//         result = all(p->next);
//         nest(&depth, -1);
//         if (result) { count(4); return true; } else { count(5); return false; }
//     } else {
//         nest(&depth, -1);
//         count(4);
//         result = all(p->next);
//         if (result) return true; else return false;
//     }
//
// The first copy counts exactly.  The second has no counters after the call, so GCC simplifies it
// as it would in a plain build, and makes the tail call.
#include "instrumentation.h"
#include "marks.h"
#include "passes.h"
#include "tail_paths.h"

namespace hotline
{
namespace
{

const int max_depth = 64;

using Counters = std::vector<gcall *>;
using Blocks = std::vector<basic_block>;

void find_counters(gimple_stmt_iterator at, Counters &counters)
{
    for (; !gsi_end_p(at); gsi_next(&at))
        if (is_movable_counter(gsi_stmt(at)))
            counters.push_back(as_a<gcall *>(gsi_stmt(at)));
}

// Those from the `first` edge on.
Counters counters_on(const TailPath &path, size_t first = 0)
{
    Counters counters;
    for (size_t i = first; i < path.size(); i++)
        find_counters(gsi_start_bb(path[i]->dest), counters);
    return counters;
}

gimple_seq copies_of(const Counters &counters)
{
    gimple_seq copies = nullptr;
    for (gcall *counter : counters) {
        gimple *copy = gimple_copy(counter);
        gimple_set_vuse(copy, NULL_TREE);
        gimple_set_vdef(copy, NULL_TREE);
        gimple_seq_add_stmt_without_update(&copies, copy);
    }
    return copies;
}

void remove(const std::vector<gcall *> &calls)
{
    for (gcall *call : calls) {
        auto at = gsi_for_stmt(call);
        unlink_stmt_vdef(call);
        gsi_remove(&at, true);
        release_defs(call);
    }
}

// Takes the counters off the path, and leaves them for everything that joins it.
void clear(const TailPath &path)
{
    Counters counters = counters_on(path);
    for (size_t i = 0; i < path.size(); i++) {
        Counters ahead = counters_on(path, i);
        std::vector<edge> joining;
        for (edge other : path[i]->dest->preds)
            if (other != path[i] && !ahead.empty())
                joining.push_back(other);
        for (edge other : joining)
            gsi_insert_seq_on_edge_immediate(other, copies_of(ahead));
    }
    remove(counters);
}

// Those between the call and the return.
Counters counters_after(gcall *call, const TailPath &path)
{
    Counters counters;
    find_counters(gsi_for_stmt(call), counters);
    for (gcall *counter : counters_on(path))
        counters.push_back(counter);
    return counters;
}

void insert_before(gcall *call, gimple_seq statements)
{
    auto at = gsi_for_stmt(call);
    gsi_insert_seq_before(&at, statements, GSI_SAME_STMT);
}

// Returns whether anything changed.
bool move_counters_ahead(gcall *call)
{
    std::optional<TailPath> path = tail_path(call, Allowing::counters);
    if (!path)
        return false;
    Counters counters = counters_after(call, *path), own;
    bool throws = stmt_can_throw_internal(cfun, call);
    insert_before(call, copies_of(counters));
    find_counters(gsi_for_stmt(call), own);
    remove(own);
    clear(*path);
    if (throws) {
        remove_stmt_from_eh_lp(call);
        gimple_purge_dead_eh_edges(gimple_bb(call));
    }
    return throws || !counters.empty();
}

// The block and all that it leads to, unless something throws.
Blocks blocks_from(basic_block first)
{
    Blocks blocks = {first};
    for (size_t i = 0; i < blocks.size(); i++)
        for (edge onwards : blocks[i]->succs)
            if (!(onwards->flags & EDGE_EH) && onwards->dest != EXIT_BLOCK_PTR_FOR_FN(cfun) &&
                std::find(blocks.begin(), blocks.end(), onwards->dest) == blocks.end())
                blocks.push_back(onwards->dest);
    return blocks;
}

// The calls that a plain build lacks, from this call on.
std::vector<gcall *> extra_calls_after(gcall *call)
{
    std::vector<gcall *> extra;
    for (basic_block block : blocks_from(gimple_bb(call))) {
        auto at = block == gimple_bb(call) ? gsi_for_stmt(call) : gsi_start_bb(block);
        for (; !gsi_end_p(at); gsi_next(&at))
            if (is_movable_counter(gsi_stmt(at)) || is_removable_call(gsi_stmt(at)))
                extra.push_back(as_a<gcall *>(gsi_stmt(at)));
    }
    return extra;
}

// Copies a block with all that it leads to.  Loops keep what is known of them, such as that they
// end.
basic_block duplicate_from(basic_block first, profile_probability share)
{
    Blocks blocks = blocks_from(first), copies(blocks.size());
    class loop *outer = first->loop_father;
    initialize_original_copy_tables();
    for (basic_block block : blocks)
        if (class loop *loop = block->loop_father;
            loop->header == block && loop_outer(loop) == outer)
            duplicate_subloops(loop, duplicate_loop(loop, outer));
    copy_bbs(blocks.data(), blocks.size(), copies.data(), nullptr, 0, nullptr, outer,
             EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb, false);
    add_phi_args_after_copy(copies.data(), copies.size(), nullptr);
    free_original_copy_tables();
    scale_bbs_frequencies(copies.data(), copies.size(), share);
    return copies[0];
}

// Returns whether the call needed one.
bool add_deep_copy(gcall *call)
{
    if (gimple_call_must_tail_p(call) || must_start_block(call) || is_idle_call(call) ||
        (gimple_call_flags(call) & ECF_LEAF) || tail_path(call, Allowing::counters))
        return false;
    std::optional<TailPath> path = tail_path(call, Allowing::dead_code);
    if (!path || extra_calls_after(call).empty())
        return false;
    gimple_seq counters = copies_of(counters_after(call, *path));

    free_dominance_info(CDI_DOMINATORS);
    tree depth = new_depth_variable(), before = make_ssa_name(integer_type_node);
    gcall *enter = call_nest(depth, 1);
    gimple_call_set_lhs(enter, before);
    gcond *guard = gimple_build_cond(LT_EXPR, before, build_int_cst(integer_type_node, max_depth),
                                     NULL_TREE, NULL_TREE);
    insert_before(call, enter);
    insert_before(call, guard);
    edge shallow = split_block(gimple_bb(guard), guard);
    shallow->flags = EDGE_TRUE_VALUE;
    shallow->probability = profile_probability::likely();
    edge deep =
        make_edge(shallow->src, duplicate_from(shallow->dest, shallow->probability.invert()),
                  EDGE_FALSE_VALUE);
    deep->probability = shallow->probability.invert();

    auto at = gsi_for_stmt(call);
    if (stmt_ends_bb_p(call))
        gsi_insert_on_edge_immediate(find_fallthru_edge(shallow->dest->succs),
                                     call_nest(depth, -1));
    else
        gsi_insert_after(&at, call_nest(depth, -1), GSI_SAME_STMT);

    auto *copy = as_a<gcall *>(gsi_stmt(gsi_start_bb(deep->dest)));
    insert_before(copy, call_nest(depth, -1));
    insert_before(copy, counters);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    remove(extra_calls_after(copy));
    return true;
}

template <class Change> void change_calls(Change change)
{
    std::vector<gcall *> calls;
    each_statement(cfun, [&](gimple *statement) {
        if (is_real_call(statement) && runtime_function_called(statement) == NOT_RUNTIME)
            calls.push_back(as_a<gcall *>(statement));
    });
    bool changed = false;
    for (gcall *call : calls)
        changed |= change(call);
    if (!changed)
        return;
    mark_virtual_operands_for_renaming(cfun);
    cleanup_tree_cfg(TODO_update_ssa_only_virtuals);
}

} // namespace

// "tailr" turns calls of the function itself into loops, once before inlining and once after. Other
// calls wait until it is known that they were not inlined: their copies for the second "tailr",
// which leaves GCC time to simplify them, and their counters for "tailc".
void keep_tail_calls(const opt_pass *pass)
{
    if (pass->type != GIMPLE_PASS || !pass->name || !is_instrumented())
        return;
    if (!strcmp(pass->name, "tailr")) {
        note_if_idle();
        change_calls([](gcall *call) {
            return (cfun->after_inlining || is_self_call(call)) && add_deep_copy(call);
        });
        change_calls([](gcall *call) { return is_self_call(call) && move_counters_ahead(call); });
    } else if (bool all = !strcmp(pass->name, "tailc"); all || !strcmp(pass->name, "musttail")) {
        all &= flag_optimize_sibling_calls;
        change_calls([&](gcall *call) {
            return (all || gimple_call_must_tail_p(call)) && move_counters_ahead(call);
        });
    }
}

} // namespace hotline
