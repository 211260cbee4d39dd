// When -fipa-icf finds that two functions have the same body, it keeps one, and the other becomes
// an alias, or a wrapper that calls it, or goes altogether.  The probes of the lost body go with
// it, and a profile would say that its function never ran.  So the body that stays gets the probes
// of both.
//
// The two need not have the same probes: they are compared after early inlining, and may come from
// different source and have inlined different functions.  But by then they agree block for block
// and call for call.  So each body's layout, which lists its probes by block and by call, is noted
// beforehand, and the probes in the same place of two layouts become twins.  Wherever a probe is
// written, its twins are written at the same address.
// For example, if get_y is folded into get_x, the probes 1 of both are listed at the start of
// get_x, and each function is credited with all the counts there.
//
// GCC has no hook that says what it folded, so the call graph is compared before and after the
// pass. An alias or a wrapper points at the body that stayed.  If a function was removed
// altogether, its calls now go to that body.  If its callers were folded as well, the body that
// stayed for them has the corresponding call in the same place.
#include "probes/folding.h"

namespace hotline
{
namespace
{

// Sites in their order of arrival, each once.
class Sites
{
public:
    bool add(hl_site site)
    {
        bool is_new = seen.insert(site).second;
        if (is_new)
            list.push_back(site);
        return is_new;
    }

    const std::vector<hl_site> &all() const { return list; }

private:
    std::vector<hl_site> list;
    std::set<hl_site> seen;
};

class Watcher;

} // namespace

struct FoldingState {
    std::unordered_map<unsigned, Layout> streamed_layouts; // by DECL_UID
    std::shared_ptr<Watcher> watcher;                      // during GCC's pass

    // In these two, a site's context starts from the function whose body it was in before folding.
    std::map<hl_site, Sites> twins;                                   // by the site that stayed
    std::unordered_map<const hl_probe_cfg *, Sites> sites_with_twins; // by that function
};

namespace
{

FoldingState &state()
{
    return *compilation.folding;
}

const hl_probe_cfg *outermost_function(hl_site site)
{
    const hl_context *context = site.context;
    while (context->caller)
        context = context->caller;
    return context->function;
}

void add_twin(hl_site kept, hl_site folded)
{
    if (kept != folded && state().twins[kept].add(folded))
        state().sites_with_twins[outermost_function(kept)].add(kept);
}

function *body_in_memory(cgraph_node *node)
{
    function *body = DECL_STRUCT_FUNCTION(node->decl);
    return node->has_gimple_body_p() && body && body->cfg ? body : nullptr;
}

// A split-off part has no probe for its call, and carries on at the call that inlined its header.
std::vector<hl_site> probes_of_call(const gimple *call, tree caller)
{
    hl_site site = site_of_call(call, caller);
    if (site.probe == HL_NO_PROBE)
        site = hl_inlined_at(site.context);
    return site.context ? std::vector{site} : std::vector<hl_site>();
}

Layout layout_of(cgraph_node *node)
{
    if (is_link_time())
        return std::move(state().streamed_layouts[DECL_UID(node->decl)]);
    Layout layout;
    function *body = body_in_memory(node);
    if (!body || !opt_for_fn(node->decl, flag_ipa_icf_functions))
        return layout;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        size_t own = layout.size();
        layout.emplace_back();
        each_statement(block, [&](gimple *statement) {
            if (hl_site marker = site_of_block_probe(statement); marker.context)
                layout[own].push_back(marker);
            else if (is_real_call(statement))
                layout.push_back(probes_of_call(statement, node->decl));
        });
    }
    return layout;
}

// The probes of one block run equally often, so any of them can carry those that are left over.
void pair_layouts(const Layout &kept, const Layout &folded)
{
    if (kept.size() != folded.size())
        return;
    for (size_t place = 0; place < kept.size(); place++)
        for (size_t i = 0; i < folded[place].size() && !kept[place].empty(); i++)
            add_twin(kept[place][std::min(i, kept[place].size() - 1)], folded[place][i]);
}

// Compares the call graph before and after GCC's pass.  Functions are known by their node's UID.
class Watcher
{
public:
    Watcher()
        : node_hook(symtab->add_cgraph_removal_hook(on_node_removal, this)),
          edge_hook(symtab->add_edge_removal_hook(on_edge_removal, this))
    {
        cgraph_node *node;
        FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
            Function &function = functions[node->get_uid()];
            function.layout = layout_of(node);
            for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
                function.callees.push_back(target_of(call)->get_uid());
                old_callees[call->get_uid()] = function.callees.back();
            }
        }
    }

    void finish()
    {
        symtab->remove_cgraph_removal_hook(node_hook);
        symtab->remove_edge_removal_hook(edge_hook);
        cgraph_node *node;
        FOR_EACH_FUNCTION(node) {
            look_at(node);
            for (cgraph_edge *call = node->callees; call; call = call->next_callee)
                look_at(call);
        }
        for (size_t i = 0; i < folded.size(); i++) // which grows meanwhile
            follow_callees(folded[i]);
        for (int uid : folded)
            pair_layouts(functions[survivor_of(uid)].layout, functions[uid].layout);
    }

private:
    struct Function {
        Layout layout;
        std::vector<int> callees;
        int folded_into = -1;
        bool removed = false;
    };
    std::unordered_map<int, Function> functions;
    std::unordered_map<int, int> old_callees; // by the UID of the edge
    std::vector<int> folded;
    cgraph_node_hook_list *node_hook;
    cgraph_edge_hook_list *edge_hook;

    int survivor_of(int uid)
    {
        while (functions[uid].folded_into >= 0)
            uid = functions[uid].folded_into;
        return uid;
    }

    void note_fold(int uid, int into)
    {
        if (!functions.count(uid) || !functions.count(into) || functions[uid].folded_into >= 0 ||
            survivor_of(into) == uid)
            return;
        functions[uid].folded_into = into;
        folded.push_back(uid);
    }

    // A wrapper is told from the body that it replaced by its call, which is a new one.
    void look_at(cgraph_node *node)
    {
        if (!node->icf_merged)
            return;
        if (node->alias && node->analyzed)
            note_fold(node->get_uid(), node->ultimate_alias_target()->get_uid());
        else if (node->callees && !old_callees.count(node->callees->get_uid()))
            note_fold(node->get_uid(), target_of(node->callees)->get_uid());
    }

    void look_at(cgraph_edge *call)
    {
        if (auto old = old_callees.find(call->get_uid()); old != old_callees.end() && call->callee)
            note_fold(old->second, target_of(call)->get_uid());
    }

    void follow_callees(int uid)
    {
        const std::vector<int> &own = functions[uid].callees;
        const std::vector<int> &kept = functions[functions[uid].folded_into].callees;
        for (size_t i = 0; i < own.size() && own.size() == kept.size(); i++)
            if (functions.count(own[i]) && functions[own[i]].removed)
                note_fold(own[i], kept[i]);
    }

    static void on_node_removal(cgraph_node *node, void *data)
    {
        auto *watcher = static_cast<Watcher *>(data);
        watcher->look_at(node);
        if (watcher->functions.count(node->get_uid()))
            watcher->functions[node->get_uid()].removed = true;
    }

    static void on_edge_removal(cgraph_edge *call, void *data)
    {
        auto *watcher = static_cast<Watcher *>(data);
        watcher->look_at(call);
        watcher->old_callees.erase(call->get_uid());
    }
};

// Lists the other sites that a site stands for.  A folded body may have been inlined since, so any
// group of frames in the site's context may have twins.  This goes from the outermost frame
// inwards. Where the enclosing call names its callee, only the twin in that function is taken.
// Where it does not, all twins are taken, but only once for a site, so that their numbers add up
// and do not multiply.
class Speller
{
public:
    explicit Speller(hl_site site) : frames(site.context->depth), original(site)
    {
        for (; site.context; site = hl_inlined_at(site.context))
            frames[site.context->depth - 1] = site;
        spell(0, {}, true);
    }

    Sites spellings;

private:
    std::vector<hl_site> frames;
    hl_site original;

    static bool calls(hl_site site, const hl_probe_cfg *function)
    {
        const hl_probe *call =
            site.context ? hl_probe_of(site.context->function, site.probe) : nullptr;
        return call && call->callee && function->identity &&
               !strcmp(call->callee, function->identity);
    }

    // Finds the longest group of frames from `first` on that has twins.  Returns those, and the
    // number of the frame after the group.
    std::pair<const std::vector<hl_site> *, size_t> twins_from(size_t first) const
    {
        std::pair<const std::vector<hl_site> *, size_t> found = {};
        if (!state().sites_with_twins.count(frames[first].context->function))
            return found;
        hl_site site = {};
        for (size_t i = first; i < frames.size(); i++) {
            site = {hl_context_at(&compilation.contexts, site, frames[i].context->function),
                    frames[i].probe};
            if (auto entry = state().twins.find(site); entry != state().twins.end())
                found = {&entry->second.all(), i + 1};
        }
        return found;
    }

    void spell(size_t first, hl_site outer, bool may_take_all)
    {
        if (first == frames.size()) {
            if (outer != original)
                spellings.add(outer);
            return;
        }
        hl_probe_cfg *function = frames[first].context->function;
        auto [others, next] = twins_from(first);
        if (others && !calls(outer, function)) {
            auto is_called = [&](hl_site twin) { return calls(outer, outermost_function(twin)); };
            bool named = std::any_of(others->begin(), others->end(), is_called);
            for (hl_site twin : *others)
                if (named ? is_called(twin) : may_take_all)
                    spell(next,
                          {hl_context_join(&compilation.contexts, outer, twin.context), twin.probe},
                          named && may_take_all);
            if (named)
                return;
        }
        spell(first + 1,
              {hl_context_at(&compilation.contexts, outer, function), frames[first].probe},
              may_take_all);
    }
};

} // namespace

void watch_folding()
{
    if (compilation.pseudo_probes.emitted && !flag_ltrans)
        state().watcher = std::make_shared<Watcher>();
}

void pair_folded_probes()
{
    if (auto watcher = std::exchange(state().watcher, nullptr))
        watcher->finish();
}

// The call in a wrapper or a C++ thunk is in no scope, and GCC drops the scopes and markers of what
// it inlines at such a call.
void keep_probes_in_thunks()
{
    if (!compilation.pseudo_probes.emitted || flag_ltrans)
        return;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        function *body = DECL_IGNORED_P(node->decl) ? body_in_memory(node) : nullptr;
        tree top = DECL_INITIAL(node->decl);
        if (!body || !top || TREE_CODE(top) != BLOCK)
            continue;
        body->debug_nonbind_markers = true;
        each_statement(body, [&](gimple *statement) {
            if (is_gimple_call(statement) && !gimple_block(statement))
                gimple_set_block(statement, top);
        });
    }
}

std::vector<hl_site> folded_twins_of(hl_site site)
{
    return state().twins.empty() ? std::vector<hl_site>() : Speller(site).spellings.all();
}

Layout layout_for_link(cgraph_node *node)
{
    return compilation.pseudo_probes.emitted ? layout_of(node) : Layout();
}

std::vector<Twins> twins_in(const hl_probe_cfg *function)
{
    std::vector<Twins> list;
    if (auto own = state().sites_with_twins.find(function); own != state().sites_with_twins.end())
        for (hl_site kept : own->second.all())
            list.push_back({kept, state().twins[kept].all()});
    return list;
}

void take_folding(cgraph_node *node, const FoldingSummary &summary)
{
    if (!summary.layout.empty())
        state().streamed_layouts.try_emplace(DECL_UID(node->decl), summary.layout);
    for (const auto &[kept, folded] : summary.twins)
        for (hl_site twin : folded)
            add_twin(kept, twin);
}

} // namespace hotline
