// `instrument`: a counter in each block, a call to the runtime before each indirect call and on a
// function's first call, and the unit's description (runtime/abi.h).  It goes in before any
// inlining, so the counts are those of source functions, whatever GCC makes of them.
#include "outlining.h"

namespace hotline
{
namespace
{

const size_t unit_words = sizeof(hotline_unit) / sizeof(uintptr_t);

struct Unit {
    size_t counters = 0, functions = 0, indirect_calls = 0;
    std::string description;
} unit;

enum { UNIT_VARIABLE, FIRST_CALL, INDIRECT_CALL, TREE_COUNT };
tree trees[TREE_COUNT];
const ggc_root_tab roots[] = {
    {trees, TREE_COUNT, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};

tree new_variable(const char *name, tree type)
{
    tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type);
    SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
    TREE_STATIC(variable) = TREE_ADDRESSABLE(variable) = TREE_USED(variable) = 1;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = 1;
    return variable;
}

tree new_runtime_function(const char *name, tree type)
{
    tree function = build_fn_decl(name, type); // external, and it does not throw
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
    DECL_VISIBILITY(function) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(function) = 1;
    return function;
}

void declare_runtime()
{
    ggc_register_root_tab(roots);
    tree pointer = ptr_type_node, number = pointer_sized_int_node;
    trees[UNIT_VARIABLE] =
        new_variable("__hotline_unit", build_array_type_nelts(pointer, unit_words));
    trees[FIRST_CALL] =
        new_runtime_function("__hotline_first_call",
                             build_function_type_list(void_type_node, pointer, number, NULL_TREE));
    trees[INDIRECT_CALL] = new_runtime_function(
        "__hotline_indirect_call",
        build_function_type_list(void_type_node, pointer, number, pointer, NULL_TREE));
}

size_t word_at(size_t offset_in_unit)
{
    return offset_in_unit / sizeof(uintptr_t);
}

// Builds a run of statements.
struct Code {
    gimple_seq statements = nullptr;

    void add(gimple *statement) { gimple_seq_add_stmt(&statements, statement); }

    template <class... Operands> tree compute(tree type, Operands... operands)
    {
        tree result = make_ssa_name(type);
        add(gimple_build_assign(result, operands...));
        return result;
    }

    tree load_field(size_t offset_in_unit)
    {
        return compute(ptr_type_node,
                       build4(ARRAY_REF, ptr_type_node, trees[UNIT_VARIABLE],
                              size_int(word_at(offset_in_unit)), NULL_TREE, NULL_TREE));
    }

    template <class... More> void call_runtime(int function, size_t number, More... more)
    {
        add(gimple_build_call(trees[function], 2 + sizeof...(more),
                              build_fold_addr_expr(trees[UNIT_VARIABLE]),
                              build_int_cst(pointer_sized_int_node, number), more...));
    }
};

void count_block(basic_block block, tree counters)
{
    Code code;
    tree counter = code.compute(ptr_type_node, POINTER_PLUS_EXPR, counters,
                                size_int(unit.counters++ * sizeof(uint64_t)));
    code.add(gimple_build_call(builtin_decl_explicit(BUILT_IN_ATOMIC_FETCH_ADD_8), 3, counter,
                               build_one_cst(uint64_type_node),
                               build_int_cst(integer_type_node, MEMMODEL_RELAXED)));
    auto start = gsi_start_nondebug_after_labels_bb(block);
    if (gsi_end_p(start) || !must_start_block(gsi_stmt(start)))
        gsi_insert_seq_before(&start, code.statements, GSI_SAME_STMT);
    else if (!stmt_ends_bb_p(gsi_stmt(start)))
        gsi_insert_seq_after(&start, code.statements, GSI_SAME_STMT);
    else if (edge onwards = find_fallthru_edge(block->succs))
        gsi_insert_seq_on_edge(onwards, code.statements);
    else
        gimple_seq_discard(code.statements); // or they would stay on as uses of `counters`
}

void count_targets(gcall *call)
{
    size_t number = unit.indirect_calls++;
    if (must_start_block(call))
        return;
    tree target = gimple_call_fn(call);
    if (TREE_CODE(target) == OBJ_TYPE_REF)
        target = OBJ_TYPE_REF_EXPR(target);
    Code code;
    code.call_runtime(INDIRECT_CALL, number,
                      code.compute(ptr_type_node, NOP_EXPR, unshare_expr(target)));
    auto at = gsi_for_stmt(call);
    gsi_insert_seq_before(&at, code.statements, GSI_SAME_STMT);
}

// Puts "if (!unit.called[n]) first_call(); counters = unit.counters" ahead of the function.
void add_prologue(tree counters)
{
    size_t number = unit.functions++;
    basic_block test = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    basic_block first_call = split_edge(single_succ_edge(test));
    basic_block rest = split_edge(single_succ_edge(first_call));
    edge rarely = single_succ_edge(test), usually = make_edge(test, rest, EDGE_FALSE_VALUE);
    rarely->flags = EDGE_TRUE_VALUE;
    rarely->probability = profile_probability::very_unlikely();
    usually->probability = rarely->probability.invert();
    auto fill = [](basic_block block, const Code &code) {
        auto start = gsi_start_bb(block);
        gsi_insert_seq_before(&start, code.statements, GSI_SAME_STMT);
    };

    Code check, call, load;
    tree byte = unsigned_char_type_node;
    tree flag =
        check.compute(byte, build2(MEM_REF, byte, check.load_field(offsetof(hotline_unit, called)),
                                   build_int_cst(build_pointer_type(byte), number)));
    check.add(gimple_build_cond(EQ_EXPR, flag, build_zero_cst(byte), NULL_TREE, NULL_TREE));
    call.call_runtime(FIRST_CALL, number);
    load.add(gimple_build_assign(counters, load.load_field(offsetof(hotline_unit, counters))));
    fill(test, check);
    fill(first_call, call);
    fill(rest, load);
}

void describe(FILE *stream, const hl_outline *outline)
{
    hl_put_string(stream, outline->identity);
    hl_put_fixed(stream, outline->checksum, sizeof outline->checksum);
    hl_put_uleb(stream, outline->probes.count);
    HL_EACH(probe, outline->probes) {
        hl_put_fixed(stream, probe->kind, 1);
        hl_put_fixed(stream, probe->shape, sizeof probe->shape);
        if (probe->kind == HOTLINE_DIRECT_CALL)
            hl_put_string(stream, probe->callee);
    }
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
    tree bytes = build_string(unit.description.size(), unit.description.data());
    TREE_TYPE(bytes) = build_array_type_nelts(char_type_node, unit.description.size());
    tree variable = new_variable("__hotline_description", TREE_TYPE(bytes));
    TREE_READONLY(variable) = 1;
    return address_of_defined(variable, bytes);
}

} // namespace

unsigned instrument(const Outlined &function)
{
    if (has_attribute(cfun->decl, "naked") ||
        has_attribute(cfun->decl, "no_profile_instrument_function"))
        return 0;
    if (!trees[UNIT_VARIABLE])
        declare_runtime();
    unit.description += capture([&](FILE *stream) { describe(stream, function.outline); });

    free_dominance_info(CDI_DOMINATORS);
    tree counters = make_ssa_name(ptr_type_node);
    add_prologue(counters);
    for (size_t i = 0; i < function.calls.size(); i++) {
        const hl_probe &probe = function.outline->probes.items[i];
        if (probe.kind == HOTLINE_BLOCK)
            count_block(function.blocks[probe.block], counters);
        else if (probe.kind == HOTLINE_INDIRECT_CALL)
            count_targets(function.calls[i]);
    }
    gsi_commit_edge_inserts();
    mark_virtual_operands_for_renaming(cfun);
    return TODO_update_ssa_only_virtuals;
}

void describe_instrumented_unit()
{
    if (!trees[UNIT_VARIABLE])
        return;
    auto number = [](size_t value) { return build_int_cst(ptr_type_node, value); };
    const std::pair<size_t, tree> fields[] = {
        {offsetof(hotline_unit, version), number(HOTLINE_ABI_VERSION)},
        {offsetof(hotline_unit, counters),
         address_of_zeros("__hotline_counters", uint64_type_node, unit.counters)},
        {offsetof(hotline_unit, counter_count), number(unit.counters)},
        {offsetof(hotline_unit, called),
         address_of_zeros("__hotline_called", unsigned_char_type_node, unit.functions)},
        {offsetof(hotline_unit, function_count), number(unit.functions)},
        {offsetof(hotline_unit, indirect_call_count), number(unit.indirect_calls)},
        {offsetof(hotline_unit, description), address_of_description()},
        {offsetof(hotline_unit, description_size), number(unit.description.size())},
    };
    vec<constructor_elt, va_gc> *words = nullptr;
    for (auto [offset, value] : fields)
        CONSTRUCTOR_APPEND_ELT(words, size_int(word_at(offset)), value);
    tree address = address_of_defined(trees[UNIT_VARIABLE],
                                      build_constructor(TREE_TYPE(trees[UNIT_VARIABLE]), words));

    tree entry = new_variable("__hotline_unit_entry", ptr_type_node);
    DECL_PRESERVE_P(entry) = 1;
    DECL_ATTRIBUTES(entry) = tree_cons(get_identifier("retain"), NULL_TREE, NULL_TREE);
    set_decl_section_name(entry, HOTLINE_UNIT_SECTION);
    address_of_defined(entry, address);
}

} // namespace hotline
