// `instrument`: exact counts for the same probes that sampling estimates.  A function becomes
//
//     __hotline_first_call(&unit, FUNCTION);             on entry, for traces
//     __hotline_count(&unit, COUNTER);                   at the start of each block
//     __hotline_indirect_call(&unit, CALL, pointer);     before each indirect call
//     __hotline_count_size(&unit, COUNTER, size);        before memcpy, memmove and memset
//
// and the unit gets a description of its functions and probes, which the runtime writes out with
// the counts; see model/runtime_abi.h.  All this goes in before any inlining, so the counts are
// those of source blocks, whatever GCC makes of them.
//
// A small function, such as std::min or a comparator, behaves differently for each caller.  So, as
// with -fprofile-generate, each copy that is inlined early gets counters of its own.  The calls of
// the runtime have call probes, which say where they have been inlined.
#include "probes/instrumentation.h"

#include "probes/counted_instances.h"

namespace hotline
{

struct InstrumentationState {
    tree runtime[NOT_RUNTIME]; // the declarations of its functions
    tree unit;                 // the variable that is this unit's hotline_unit
    CountedInstances counted;
    std::set<const hl_probe_cfg *> split; // GCC has moved a part of these out of line
};

namespace
{

InstrumentationState &state()
{
    return *compilation.instrumentation;
}

const size_t unit_words = sizeof(hotline_unit) / sizeof(uintptr_t);

const char *const runtime_names[NOT_RUNTIME] = {"__hotline_count", "__hotline_first_call",
                                                "__hotline_indirect_call", "__hotline_count_size",
                                                "__hotline_nest"};

tree new_variable(const char *name, tree type)
{
    tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type);
    SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
    TREE_STATIC(variable) = TREE_ADDRESSABLE(variable) = TREE_USED(variable) = 1;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = 1;
    return variable;
}

// The runtime is built without -mregparm, -mrtd and -mabi=ms, whatever this unit's options are.
// Only x86 knows these attributes, and each of its modes disregards those of the other.
tree with_standard_convention(tree type)
{
    if (!lookup_attribute_spec(get_identifier("sysv_abi")))
        return type;
    tree attributes = tree_cons(get_identifier("regparm"),
                                build_tree_list(NULL_TREE, integer_zero_node), NULL_TREE);
    for (const char *name : {"cdecl", "sysv_abi"})
        attributes = tree_cons(get_identifier(name), NULL_TREE, attributes);
    return build_type_attribute_variant(type, attributes);
}

tree new_runtime_function(const char *name, tree type)
{
    tree function = build_fn_decl(name, with_standard_convention(type)); // external, never throws
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
    DECL_VISIBILITY(function) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(function) = 1;
    return keep_alive(function);
}

void declare_runtime()
{
    if (state().runtime[COUNT])
        return;
    tree pointer = ptr_type_node, number = pointer_sized_int_node, depth = integer_type_node;
    tree plain = build_function_type_list(void_type_node, pointer, number, NULL_TREE);
    tree with_target =
        build_function_type_list(void_type_node, pointer, number, pointer, NULL_TREE);
    const tree types[NOT_RUNTIME] = {
        plain, plain, with_target,
        build_function_type_list(void_type_node, pointer, number, number, NULL_TREE),
        build_function_type_list(depth, pointer, depth, NULL_TREE)};
    for (int function = 0; function < NOT_RUNTIME; function++)
        state().runtime[function] = new_runtime_function(runtime_names[function], types[function]);
}

size_t word_at(size_t offset_in_unit)
{
    return offset_in_unit / sizeof(uintptr_t);
}

template <class... More> gcall *call_runtime(RuntimeFunction function, size_t number, More... more)
{
    return gimple_build_call(state().runtime[function], 2 + sizeof...(more),
                             build_fold_addr_expr(state().unit),
                             build_int_cst(pointer_sized_int_node, number), more...);
}

gcall *at_site(gcall *call, hl_site site, SiteLocations &locations)
{
    if (optimize && DECL_INITIAL(cfun->decl) && DECL_INITIAL(cfun->decl) != error_mark_node)
        add_call_probe(call, site, locations);
    return call;
}

template <class... More>
gcall *count(RuntimeFunction function, hl_site site, SiteLocations &locations, More... more)
{
    return at_site(call_runtime(function, state().counted.number_of(site), more...), site,
                   locations);
}

RuntimeFunction counter_of(const hl_probe *probe)
{
    if (probe->kind == HOTLINE_DIRECT_CALL)
        return hl_takes_size(probe->callee) ? COUNT_SIZE : NOT_RUNTIME;
    return probe->kind == HOTLINE_BLOCK ? COUNT : INDIRECT_CALL;
}

void count_block(basic_block block, gcall *counter)
{
    auto start = gsi_start_nondebug_after_labels_bb(block);
    if (!gsi_end_p(start) && gimple_call_internal_p(gsi_stmt(start), IFN_ABNORMAL_DISPATCHER))
        return; // The block never runs, and GCC knows it by its last statement.
    if (gsi_end_p(start) || !must_start_block(gsi_stmt(start)))
        gsi_insert_before(&start, counter, GSI_SAME_STMT);
    else if (!stmt_ends_bb_p(gsi_stmt(start)))
        gsi_insert_after(&start, counter, GSI_SAME_STMT);
    else if (edge onwards = find_fallthru_edge(block->succs))
        gsi_insert_on_edge(onwards, counter);
}

void count_targets(gcall *call, hl_site site, SiteLocations &locations)
{
    if (must_start_block(call))
        return;
    tree target = gimple_call_fn(call);
    if (TREE_CODE(target) == OBJ_TYPE_REF)
        target = OBJ_TYPE_REF_EXPR(target);
    tree address = make_ssa_name(ptr_type_node);
    auto at = gsi_for_stmt(call);
    gsi_insert_before(&at, gimple_build_assign(address, NOP_EXPR, unshare_expr(target)),
                      GSI_SAME_STMT);
    gsi_insert_before(&at, count(INDIRECT_CALL, site, locations, address), GSI_SAME_STMT);
}

void count_sizes(gcall *call, hl_site site, SiteLocations &locations)
{
    if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL) || gimple_call_num_args(call) < 3 ||
        !INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_arg(call, 2))))
        return;
    tree size = make_ssa_name(pointer_sized_int_node);
    auto at = gsi_for_stmt(call);
    gsi_insert_before(&at, gimple_build_assign(size, NOP_EXPR, gimple_call_arg(call, 2)),
                      GSI_SAME_STMT);
    gsi_insert_before(&at, count(COUNT_SIZE, site, locations, size), GSI_SAME_STMT);
}

void report_entry(const hl_context *context, SiteLocations &locations)
{
    size_t function = state().counted.add_function(context);
    auto start = gsi_start_bb(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))));
    gsi_insert_before(&start, call_runtime(FIRST_CALL, function), GSI_SAME_STMT);
    if (hl_starts_with_loop(context->function)) {
        gcall *counter = call_runtime(COUNT, state().counted.entry_counter_of(context));
        gsi_insert_before(&start, at_site(counter, {context, HL_ENTRY_PROBE}, locations),
                          GSI_SAME_STMT);
    }
}

// An instance needs a direct call in counted code to hang from.  And the counts of a function that
// has been split stay together, since its part has only one set of counters.
const hl_context *counted_context(const hl_context *context)
{
    if (!context->caller)
        return context;
    hl_site call = hl_inlined_at(context);
    const hl_probe *probe = hl_probe_of(call.context->function, call.probe);
    bool hangs = state().counted.has_function(call.context->function) && probe &&
                 probe->kind == HOTLINE_DIRECT_CALL && !state().split.count(context->function);
    return hl_context_at(&compilation.contexts,
                         hangs ? hl_site{counted_context(call.context), call.probe} : hl_site{},
                         context->function);
}

tree address_of_defined(tree variable, tree value)
{
    DECL_INITIAL(variable) = value;
    varpool_node::finalize_decl(variable);
    return build1(ADDR_EXPR, ptr_type_node, variable);
}

tree address_of_zeros(const char *name, tree element, size_t count)
{
    return address_of_defined(new_variable(name, build_array_type_nelts(element, count)),
                              NULL_TREE);
}

tree address_of_description()
{
    tree bytes =
        build_string(state().counted.description.size(), state().counted.description.data());
    TREE_TYPE(bytes) = build_array_type_nelts(char_type_node, state().counted.description.size());
    tree variable = new_variable("__hotline_description", TREE_TYPE(bytes));
    TREE_READONLY(variable) = 1;
    return address_of_defined(variable, bytes);
}

} // namespace

RuntimeFunction runtime_function(tree function)
{
    if (function && DECL_ARTIFICIAL(function) && DECL_NAME(function))
        for (RuntimeFunction which : {COUNT, FIRST_CALL, INDIRECT_CALL, COUNT_SIZE, NEST})
            if (id_equal(DECL_NAME(function), runtime_names[which]))
                return which;
    return NOT_RUNTIME;
}

bool is_instrumented()
{
    return state().unit || (is_link_time() && option(HL_OPTION_INSTRUMENT));
}

bool is_movable_counter(const gimple *statement)
{
    RuntimeFunction function = runtime_function_called(statement);
    if (function == NOT_RUNTIME || function == NEST)
        return false;
    for (unsigned i = 0; i < gimple_call_num_args(statement); i++)
        if (!is_gimple_min_invariant(gimple_call_arg(statement, i)))
            return false;
    return true;
}

// A variable that is made at link time needs a name that none of the units has used.
tree new_depth_variable()
{
    tree name = create_tmp_var_name(is_link_time() ? "__hotline_link_depth" : "__hotline_depth");
    tree variable = new_variable(IDENTIFIER_POINTER(name), integer_type_node);
    varpool_node::add(variable);
    return build_fold_addr_expr(variable);
}

gcall *call_nest(tree depth, int change)
{
    declare_runtime();
    return gimple_build_call(state().runtime[NEST], 2, unshare_expr(depth),
                             build_int_cst(integer_type_node, change));
}

unsigned instrument_function()
{
    const NumberedFunction *function = numbered_function();
    if (!function || !option(HL_OPTION_INSTRUMENT) || has_attribute(cfun->decl, "naked") ||
        has_attribute(cfun->decl, "no_profile_instrument_function"))
        return 0;
    declare_runtime();
    if (!state().unit)
        state().unit = keep_alive(
            new_variable("__hotline_unit", build_array_type_nelts(ptr_type_node, unit_words)));

    free_dominance_info(CDI_DOMINATORS);
    const hl_context *context = hl_context_at(&compilation.contexts, {}, function->cfg);
    SiteLocations locations;
    report_entry(context, locations);
    for (uint32_t id = 1; id <= function->calls.size(); id++) {
        const hl_probe *probe = hl_probe_of(function->cfg, id);
        if (counter_of(probe) == COUNT)
            count_block(function->blocks[probe->block], count(COUNT, {context, id}, locations));
        else if (counter_of(probe) == INDIRECT_CALL)
            count_targets(function->calls[id - 1], {context, id}, locations);
        else if (counter_of(probe) == COUNT_SIZE)
            count_sizes(function->calls[id - 1], {context, id}, locations);
    }
    gsi_commit_edge_inserts();
    mark_virtual_operands_for_renaming(cfun);
    return TODO_update_ssa_only_virtuals;
}

void count_inline_instances()
{
    if (!state().unit || !optimize)
        return;
    each_statement(cfun, [](gimple *statement) {
        RuntimeFunction function = runtime_function_called(statement);
        if (function != COUNT && function != INDIRECT_CALL && function != COUNT_SIZE)
            return;
        hl_site site = site_of_call(statement, cfun->decl);
        const hl_probe *probe = hl_probe_of(site.context->function, site.probe);
        if (probe && counter_of(probe) == function &&
            state().counted.has_function(site.context->function)) {
            CountedInstances &counted = state().counted;
            const hl_context *context = counted_context(site.context);
            bool is_entry = function == COUNT &&
                            counted.is_entry_counter(tree_to_uhwi(gimple_call_arg(statement, 1)));
            size_t number = is_entry ? counted.entry_counter_of(context)
                                     : counted.number_of({context, site.probe});
            gimple_call_set_arg(statement, 1, build_int_cst(pointer_sized_int_node, number));
        }
    });
}

void note_split_function()
{
    if (state().unit)
        each_statement(cfun, [](gimple *statement) {
            if (calls_own_part(statement))
                state().split.insert(probe_cfg_of(cfun->decl));
        });
}

void describe_instrumented_unit()
{
    if (!state().unit)
        return;
    const CountedInstances &counted = state().counted;
    auto number = [](size_t value) { return build_int_cst(ptr_type_node, value); };
    const std::pair<size_t, tree> fields[] = {
        {offsetof(hotline_unit, version), number(HOTLINE_ABI_VERSION)},
        {offsetof(hotline_unit, counters),
         address_of_zeros("__hotline_counters", uint64_type_node, counted.counters)},
        {offsetof(hotline_unit, counter_count), number(counted.counters)},
        {offsetof(hotline_unit, called),
         address_of_zeros("__hotline_called", unsigned_char_type_node, counted.functions)},
        {offsetof(hotline_unit, function_count), number(counted.functions)},
        {offsetof(hotline_unit, indirect_call_count), number(counted.indirect_calls)},
        {offsetof(hotline_unit, description), address_of_description()},
        {offsetof(hotline_unit, description_size), number(counted.description.size())},
    };
    vec<constructor_elt, va_gc> *words = nullptr;
    for (auto [offset, value] : fields)
        CONSTRUCTOR_APPEND_ELT(words, size_int(word_at(offset)), value);
    varpool_node::get_create(state().unit)->body_removed = false; // as GCC marks any undefined one
    tree address =
        address_of_defined(state().unit, build_constructor(TREE_TYPE(state().unit), words));

    tree entry = new_variable("__hotline_unit_entry", ptr_type_node);
    DECL_PRESERVE_P(entry) = 1;
    DECL_ATTRIBUTES(entry) = tree_cons(get_identifier("retain"), NULL_TREE, NULL_TREE);
    set_decl_section_name(entry, HOTLINE_UNIT_SECTION);
    address_of_defined(entry, address);
}

} // namespace hotline
