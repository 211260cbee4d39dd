// Adds pseudo-probes, and keeps their inline stacks up to date.
//
// Right after GCC has inlined a call, the callee's probes still name the callee alone.  Only their
// place in the tree of scopes, under the call's probe, says where they have been inlined:
//
//     body of main
//       call probe "main, probe 4"
//         body of parse
//           block probe "parse, probe 2"    becomes    "main, probe 4 -> parse, probe 2"
//
// That does not last, because GCC prunes the scopes of an inlined body whose code is gone, and may
// keep its markers.  So after each inliner the whole context is written into each probe's own
// location.  The probe of the inlined call is then retired, so that it is not applied twice.
#include "ir/pseudo_probes.h"

#include "ir/ir.h"

namespace hotline
{

struct PseudoProbeState {
    tree stand_in_function;
};

namespace
{

// The function that a call's scope claims to be a copy of.  It must not be a real one, or
// devirtualisation would draw conclusions from it.
tree stand_in_function()
{
    tree &function = compilation.call_probes->stand_in_function;
    if (!function)
        function = keep_alive(
            build_fn_decl("call site", build_function_type_list(void_type_node, NULL_TREE)));
    return function;
}

// The context is null unless the scope is a call probe that has not been retired.
hl_site site_of_active_scope(tree scope)
{
    return scope ? site_at(BLOCK_SOURCE_LOCATION(scope)) : hl_site{};
}

hl_site joined(hl_site outer, hl_site inner)
{
    return {hl_context_join(&compilation.contexts, outer, inner.context), inner.probe};
}

class InlineStackUpdater
{
public:
    explicit InlineStackUpdater(bool last_time) : last_time(last_time) {}

    void run()
    {
        tree top = DECL_INITIAL(cfun->decl);
        if (!top || top == error_mark_node)
            return;
        update_scopes(top, {});
        if (!inlined_at.empty())
            each_statement(cfun, [this](gimple *statement) { update_inline_stack(statement); });
    }

private:
    bool last_time; // no more inlining follows
    SiteLocations locations;
    std::unordered_map<tree, hl_site> inlined_at; // for each scope of a body just inlined
    std::unordered_map<tree, hl_site> retired;    // scopes of the calls just inlined

    // Makes it a plain scope, which debug information and diagnostics pass over.  If the probe is
    // to be emitted, or to lead to a histogram, its site moves to the end location, which GCC has
    // no use for by then.
    void retire(tree scope, hl_site site)
    {
        BLOCK_SOURCE_LOCATION(scope) = UNKNOWN_LOCATION;
        BLOCK_ABSTRACT_ORIGIN(scope) = scope;
        if (last_time && (compilation.pseudo_probes.emitted || has_counts()))
            BLOCK_SOURCE_END_LOCATION(scope) = locations(site);
    }

    void update_scopes(tree scope, hl_site outer)
    {
        if (hl_site own = site_of_active_scope(scope); own.context) {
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
            update_scopes(inner, outer);
    }

    void update_inline_stack(gimple *statement)
    {
        tree scope = gimple_block(statement);
        auto outer = inlined_at.find(scope);
        if (hl_site marker = site_of_block_probe(statement); marker.context) {
            if (outer == inlined_at.end())
                return;
            gimple_set_location(statement, locations(joined(outer->second, marker)));
            gimple_set_block(statement, DECL_INITIAL(cfun->decl));
        } else if (!last_time && is_real_call(statement)) {
            if (auto duplicate = retired.find(scope); duplicate != retired.end())
                add_call_probe(statement, duplicate->second,
                               locations); // a duplicate of the call was inlined
            else if (outer != inlined_at.end())
                probe_artificial_call(statement, outer->second);
        }
    }

    // The call of a split-off part may be inlined later, and the part then needs the context.
    void probe_artificial_call(gimple *call, hl_site outer)
    {
        tree callee = gimple_call_fndecl(call);
        if (callee && cgraph_node::get(callee) && cgraph_node::get(callee)->definition)
            add_call_probe(
                call,
                {hl_context_at(&compilation.contexts, outer, probe_cfg_of(callee)), HL_NO_PROBE},
                locations);
    }
};

} // namespace

bool is_real_call(const gimple *statement)
{
    if (!is_gimple_call(statement) || gimple_call_internal_p(statement))
        return false;
    tree callee = gimple_call_fndecl(statement);
    return !callee || !is_inexpensive_builtin(callee);
}

void add_block_probe(basic_block block, hl_site site, SiteLocations &locations)
{
    verify(PrivateState::debug_markers, MAY_HAVE_DEBUG_MARKER_STMTS);
    cfun->debug_nonbind_markers = true;
    gimple *marker = gimple_build_debug_begin_stmt(DECL_INITIAL(cfun->decl), locations(site));
    auto start = gsi_after_labels(block);
    if (!gsi_end_p(start) && must_start_block(gsi_stmt(start)))
        return;
    gsi_insert_before(&start, marker, GSI_SAME_STMT);
}

void add_call_probe(gimple *call, hl_site site, SiteLocations &locations)
{
    tree parent = gimple_block(call) ? gimple_block(call) : DECL_INITIAL(cfun->decl);
    tree scope = make_node(BLOCK);
    BLOCK_SOURCE_LOCATION(scope) = locations(site);
    BLOCK_ABSTRACT_ORIGIN(scope) = stand_in_function();
    BLOCK_SUPERCONTEXT(scope) = parent;
    BLOCK_CHAIN(scope) = std::exchange(BLOCK_SUBBLOCKS(parent), scope);
    TREE_USED(scope) = 1;
    gimple_set_block(call, scope);
    verify(PrivateState::call_scopes, inlined_function_outer_scope_p(scope));
}

hl_site site_of_block_probe(const gimple *statement)
{
    return gimple_debug_begin_stmt_p(statement) ? site_at(gimple_location(statement)) : hl_site{};
}

std::vector<hl_site> block_probes_in(basic_block block)
{
    std::vector<hl_site> sites;
    each_statement(block, [&](gimple *statement) {
        if (hl_site site = site_of_block_probe(statement); site.context)
            sites.push_back(site);
    });
    return sites;
}

hl_site site_of_call_probe(tree scope)
{
    return scope ? site_at(BLOCK_SOURCE_END_LOCATION(scope)) : hl_site{};
}

hl_site site_of_call(const gimple *call, tree caller)
{
    tree scope = call ? gimple_block(call) : NULL_TREE;
    hl_site site = site_of_active_scope(scope);
    if (!site.context)
        return {hl_context_at(&compilation.contexts, {}, probe_cfg_of(caller)), HL_NO_PROBE};
    // While an inliner is at work, there are bodies whose stacks are not up to date yet.
    while (scope = BLOCK_SUPERCONTEXT(scope), scope && TREE_CODE(scope) == BLOCK)
        site = joined(site_of_active_scope(scope), site);
    return site;
}

void update_inline_stacks_early()
{
    if (compilation.pseudo_probes.on_calls)
        InlineStackUpdater(false).run();
}

void update_inline_stacks_late()
{
    if (compilation.pseudo_probes.on_calls)
        InlineStackUpdater(true).run();
}

// Without -O, a jump whose location differs from those of its neighbours gets a nop, for debuggers
// to stop at.  A call's probe is a part of its location.  So the statements and jumps that shared
// the call's location have to get the probe's scope too, or the code would gain nops.
void avoid_nops_for_call_probes()
{
    if (!compilation.pseudo_probes.on_calls || optimize)
        return;
    location_t without_probe = UNKNOWN_LOCATION, with_probe = UNKNOWN_LOCATION;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        each_statement(block, [&](gimple *statement) {
            if (is_real_call(statement) && site_of_active_scope(gimple_block(statement)).context) {
                with_probe = gimple_location(statement);
                without_probe = set_block(with_probe, BLOCK_SUPERCONTEXT(gimple_block(statement)));
            } else if (!is_gimple_call(statement) && gimple_location(statement) == without_probe) {
                gimple_set_location(statement, with_probe);
            }
        });
        for (edge jump : block->succs)
            if (jump->goto_locus == without_probe)
                jump->goto_locus = with_probe;
    }
}

} // namespace hotline
