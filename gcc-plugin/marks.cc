// Places marks, and stamps them after each inliner: the inline context is then written into each
// mark's own location, because GCC prunes the scopes of an inlined body whose code is gone.
#include "marks.h"

#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

// The function that a call's scope claims to be a copy of.  It must not be a real one, or
// devirtualisation would draw conclusions from it.
tree stand_in_function()
{
    static tree function;
    static const ggc_root_tab roots[] = {
        {&function, 1, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};
    if (!function) {
        function = build_fn_decl("call site", build_function_type_list(void_type_node, NULL_TREE));
        ggc_register_root_tab(roots);
    }
    return function;
}

hl_site open_site_of(tree scope)
{
    return scope ? site_at(BLOCK_SOURCE_LOCATION(scope)) : hl_site{};
}

hl_site joined(hl_site outer, hl_site inner)
{
    return {hl_context_join(&contexts, outer, inner.context), inner.probe};
}

class Stamper
{
public:
    explicit Stamper(bool last_time) : last_time(last_time) {}

    void run()
    {
        tree top = DECL_INITIAL(cfun->decl);
        if (!top || top == error_mark_node)
            return;
        stamp_scopes(top, {});
        if (!inlined_at.empty())
            each_statement(cfun, [this](gimple *statement) { stamp(statement); });
    }

private:
    bool last_time;
    SiteLocations locations;
    std::unordered_map<tree, hl_site> inlined_at; // for each scope of a body just inlined
    std::unordered_map<tree, hl_site> retired;    // scopes of the calls just inlined

    // From here on it is a plain scope, which debug information and diagnostics pass over.
    void retire(tree scope, hl_site site)
    {
        BLOCK_SOURCE_LOCATION(scope) = UNKNOWN_LOCATION;
        BLOCK_ABSTRACT_ORIGIN(scope) = scope;
        if (last_time && marks.emitted)
            BLOCK_SOURCE_END_LOCATION(scope) = locations(site);
    }

    void stamp_scopes(tree scope, hl_site outer)
    {
        if (hl_site own = open_site_of(scope); own.context) {
            own = joined(outer, own);
            if (BLOCK_SUBBLOCKS(scope))
                retired[scope] = outer = own;
            if (BLOCK_SUBBLOCKS(scope) || last_time)
                retire(scope, own);
            else if (outer.context)
                BLOCK_SOURCE_LOCATION(scope) = locations(own);
        } else if (outer.context) {
            inlined_at[scope] = outer;
        }
        for (tree inner = BLOCK_SUBBLOCKS(scope); inner; inner = BLOCK_CHAIN(inner))
            stamp_scopes(inner, outer);
    }

    void stamp(gimple *statement)
    {
        tree scope = gimple_block(statement);
        auto outer = inlined_at.find(scope);
        if (hl_site marker = site_of_marker(statement); marker.context) {
            if (outer == inlined_at.end())
                return;
            gimple_set_location(statement, locations(joined(outer->second, marker)));
            gimple_set_block(statement, DECL_INITIAL(cfun->decl));
        } else if (!last_time && is_real_call(statement)) {
            if (auto twin = retired.find(scope); twin != retired.end())
                mark_call(statement, twin->second, locations); // a copy of it was inlined
            else if (outer != inlined_at.end())
                mark_made_up_call(statement, outer->second);
        }
    }

    // The call of a split-off part may be inlined later, and the part then needs the context.
    void mark_made_up_call(gimple *call, hl_site outer)
    {
        tree callee = gimple_call_fndecl(call);
        if (callee && cgraph_node::get(callee) && cgraph_node::get(callee)->definition)
            mark_call(call, {hl_context_at(&contexts, outer, outline_of(callee)), HL_NO_PROBE},
                      locations);
    }
};

bool meets_selective_scheduler()
{
    return marks.emitted && (flag_selective_scheduling || flag_selective_scheduling2);
}

void allow_markers(tree options)
{
    if (options)
        TREE_OPTIMIZATION(options)->x_debug_nonbind_markers_p = 1;
}

} // namespace

bool is_real_call(const gimple *statement)
{
    if (!is_gimple_call(statement) || gimple_call_internal_p(statement))
        return false;
    tree callee = gimple_call_fndecl(statement);
    return !callee || !is_inexpensive_builtin(callee);
}

void mark_block(basic_block block, hl_site site, SiteLocations &locations)
{
    cfun->debug_nonbind_markers = true;
    gimple *marker = gimple_build_debug_begin_stmt(DECL_INITIAL(cfun->decl), locations(site));
    auto start = gsi_after_labels(block);
    if (!gsi_end_p(start) && must_start_block(gsi_stmt(start)))
        return;
    gsi_insert_before(&start, marker, GSI_SAME_STMT);
}

void mark_call(gimple *call, hl_site site, SiteLocations &locations)
{
    tree parent = gimple_block(call) ? gimple_block(call) : DECL_INITIAL(cfun->decl);
    tree scope = make_node(BLOCK);
    BLOCK_SOURCE_LOCATION(scope) = locations(site);
    BLOCK_ABSTRACT_ORIGIN(scope) = stand_in_function();
    BLOCK_SUPERCONTEXT(scope) = parent;
    BLOCK_CHAIN(scope) = std::exchange(BLOCK_SUBBLOCKS(parent), scope);
    TREE_USED(scope) = 1;
    gimple_set_block(call, scope);
}

hl_site site_of_marker(const gimple *statement)
{
    return gimple_debug_begin_stmt_p(statement) ? site_at(gimple_location(statement)) : hl_site{};
}

hl_site site_of_scope(tree scope)
{
    return scope ? site_at(BLOCK_SOURCE_END_LOCATION(scope)) : hl_site{};
}

hl_site site_of_call(const gimple *call, tree caller)
{
    tree scope = call ? gimple_block(call) : NULL_TREE;
    hl_site site = open_site_of(scope);
    if (!site.context)
        return {hl_context_at(&contexts, {}, outline_of(caller)), HL_NO_PROBE};
    // While an inliner is at work, there are bodies that have not been stamped yet.
    while (scope = BLOCK_SUPERCONTEXT(scope), scope && TREE_CODE(scope) == BLOCK)
        site = joined(open_site_of(scope), site);
    return site;
}

// Not before parsing is over, or the front end would add markers of its own.  The flag is one of
// those that are reloaded for each function.
void enable_markers()
{
    debug_nonbind_markers_p = 1;
    lang_hooks.emits_begin_stmt = true; // or clones made at link time drop their markers
    allow_markers(optimization_default_node);
    cgraph_node *node;
    FOR_EACH_FUNCTION(node)
        allow_markers(DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl));
}

unsigned stamp_after_early_inlining()
{
    if (marks.calls)
        Stamper(false).run();
    return 0;
}

unsigned stamp_after_inlining()
{
    if (marks.calls)
        Stamper(true).run();
    return 0;
}

// Without -O, a jump whose location differs from its neighbours' gets a nop, for debuggers to stop
// at.  A call's scope is part of its location, so what shared that location has to get the scope
// too.
unsigned spare_line_nops()
{
    if (!marks.calls || optimize)
        return 0;
    location_t unmarked = UNKNOWN_LOCATION, marked = UNKNOWN_LOCATION;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        each_statement(block, [&](gimple *statement) {
            if (is_real_call(statement) && open_site_of(gimple_block(statement)).context) {
                marked = gimple_location(statement);
                unmarked = set_block(marked, BLOCK_SUPERCONTEXT(gimple_block(statement)));
            } else if (!is_gimple_call(statement) && gimple_location(statement) == unmarked) {
                gimple_set_location(statement, marked);
            }
        });
        for (edge way : block->succs)
            if (way->goto_locus == unmarked)
                way->goto_locus = marked;
    }
    return 0;
}

// The marker of the block at which a function is split goes into the part.  Newer versions of GCC
// also leave it before the part's call, where it would count a second time.
unsigned drop_markers_left_by_split()
{
    if (!marks.blocks)
        return 0;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
        tree callee = first && is_gimple_call(first) ? gimple_call_fndecl(first) : NULL_TREE;
        cgraph_node *part = callee ? cgraph_node::get(callee) : nullptr;
        if (!part || !part->split_part || DECL_ORIGIN(callee) != DECL_ORIGIN(cfun->decl))
            continue;
        for (auto at = gsi_after_labels(block); gsi_stmt(at) != first;)
            if (site_of_marker(gsi_stmt(at)).context)
                gsi_remove(&at, true);
            else
                gsi_next(&at);
    }
    return 0;
}

// GCC's selective scheduler is the one pass that debug instructions sway, which is why GCC makes
// none when it is on.  So markers go through it as notes.  Other passes cannot copy such notes.
unsigned turn_markers_into_notes()
{
    if (!meets_selective_scheduler())
        return 0;
    for (rtx_insn *insn = get_insns(), *next; insn; insn = next) {
        next = NEXT_INSN(insn);
        if (DEBUG_MARKER_INSN_P(insn)) {
            rtx_note *note = emit_note_before(NOTE_INSN_BEGIN_STMT, insn);
            NOTE_MARKER_LOCATION(note) = INSN_LOCATION(insn);
            delete_insn(insn);
        }
    }
    return 0;
}

unsigned turn_notes_into_markers()
{
    if (!meets_selective_scheduler())
        return 0;
    for (rtx_insn *insn = get_insns(), *next; insn; insn = next) {
        next = NEXT_INSN(insn);
        if (NOTE_MARKER_P(insn)) {
            emit_debug_insn_after_setloc(GEN_RTX_DEBUG_MARKER_BEGIN_STMT_PAT(), insn,
                                         NOTE_MARKER_LOCATION(insn));
            remove_insn(insn);
        }
    }
    return 0;
}

unsigned drop_markers()
{
    if (!marks.blocks || marks.emitted)
        return 0;
    bool others = false;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at);) {
            if (site_of_marker(gsi_stmt(at)).context) {
                gsi_remove(&at, true);
            } else {
                others |= gimple_debug_nonbind_marker_p(gsi_stmt(at));
                gsi_next(&at);
            }
        }
    cfun->debug_nonbind_markers = others;
    return 0;
}

} // namespace hotline
