// Turns a region into straight code, which ends in one test for each way out of it but the last.
//
// All its statements then run whenever its head does.  Those that only compute can do no harm.  A
// load that might fault, and any store, gets a guard: its address is chosen by a conditional move,
// and is that of a dummy unless the source would have made the access.  So the program
// writes just the memory that it did, which matters if other threads share it.
//
//     if (p[i] == a && q[i] == b)          x = p[i] == a;
//         goto found;                      y = *(x ? &q[i] : &dummy) == b;
//                                          if (x & y) goto found;
#include "profile/hyperblock.h"

namespace hotline
{

struct PredicationState {
    function *body;
    tree store_dummy;
};

namespace
{

// A store's dummy is on the stack, since a static one would be shared by all threads.
tree dummy_for(gimple *access)
{
    PredicationState &state = *compilation.predication;
    if (!gimple_store_p(access))
        return tree_output_constant_def(build_zero_cst(uint64_type_node));
    if (state.body != cfun) {
        state = {cfun, create_tmp_var(uint64_type_node, "dummy")};
        TREE_ADDRESSABLE(state.store_dummy) = true;
    }
    return state.store_dummy;
}

class Predicator
{
public:
    explicit Predicator(const Hyperblock &region)
        : region(region), location(gimple_location(condition_of(region.head())))
    {
    }

    void run()
    {
        std::vector<Hyperblock::Exit> exits = region.exits();
        for (basic_block block : region.blocks)
            if (block != region.head())
                take_block(block);
        gimple_seq body = std::exchange(code, nullptr);
        std::vector<WayOut> ways;
        for (size_t i = 0; i < exits.size(); i++)
            ways.push_back(way_out(exits, i));
        replace_blocks(body, exits, ways);
    }

private:
    struct WayOut {
        gimple_seq test, selects;
        std::vector<tree> arguments; // for the destination's PHIs
    };

    const Hyperblock &region;
    const location_t location;
    gimple_seq code = nullptr;
    std::map<basic_block, tree> reached; // whether the source would run the block, as a flag

    tree yes = flag_constant(true), no = flag_constant(false), flag_type = TREE_TYPE(yes);

    template <class... Operands> tree emit(tree type, tree_code operation, Operands... operands)
    {
        gimple *statement =
            gimple_build_assign(make_ssa_name(type), operation, unshare_expr(operands)...);
        gimple_set_location(statement, location);
        suppress_warning(statement);
        gimple_seq_add_stmt_without_update(&code, statement);
        return gimple_assign_lhs(statement);
    }

    tree reinterpreted(tree value, tree type)
    {
        return emit(type, VIEW_CONVERT_EXPR, build1(VIEW_CONVERT_EXPR, type, value));
    }

    // Each use gets a comparison of its own, so that it can take the result from the flags
    // register.
    tree compare(const gcond *condition)
    {
        return emit(boolean_type_node, gimple_cond_code(condition), gimple_cond_lhs(condition),
                    gimple_cond_rhs(condition));
    }

    tree flag_of(const gcond *condition, bool outcome)
    {
        tree left = gimple_cond_lhs(condition), right = gimple_cond_rhs(condition);
        if (outcome || FLOAT_TYPE_P(TREE_TYPE(left))) {
            tree flag = emit(flag_type, NOP_EXPR, compare(condition));
            return outcome ? flag : emit(flag_type, BIT_XOR_EXPR, flag, yes);
        }
        tree_code inverse = invert_tree_comparison(gimple_cond_code(condition), false);
        return emit(flag_type, NOP_EXPR, emit(boolean_type_node, inverse, left, right));
    }

    tree select_flag(const gcond *condition, tree if_true, tree if_false)
    {
        for (auto [outcome, known, other] :
             {std::tuple(true, if_true, if_false), std::tuple(false, if_false, if_true)}) {
            if (known == no)
                return other == yes
                           ? flag_of(condition, !outcome)
                           : emit(flag_type, BIT_AND_EXPR, flag_of(condition, !outcome), other);
            if (known == yes && other != no)
                return emit(flag_type, BIT_IOR_EXPR, flag_of(condition, outcome), other);
        }
        return select(flag_type, condition, if_true, if_false);
    }

    // x86 has no conditional move between floating-point registers.
    tree select(tree type, const gcond *condition, tree if_true, tree if_false)
    {
        if (!FLOAT_TYPE_P(type))
            return emit(type, COND_EXPR, compare(condition), if_true, if_false);
        tree bits = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), true);
        tree true_bits = reinterpreted(if_true, bits), false_bits = reinterpreted(if_false, bits);
        return reinterpreted(select(bits, condition, true_bits, false_bits), type);
    }

    tree choose_flag(const Leaves &leaves)
    {
        return choose(region, leaves, [&](auto... choice) { return select_flag(choice...); });
    }

    tree choose_argument(gphi *phi, const std::vector<edge> &edges)
    {
        tree type = TREE_TYPE(gimple_phi_result(phi));
        tree chosen = choose(region, arguments_of(phi, edges),
                             [&](auto... choice) { return select(type, choice...); });
        return chosen ? chosen : PHI_ARG_DEF_FROM_EDGE(phi, edges[0]);
    }

    tree is_reached(basic_block block)
    {
        tree &flag = reached[block];
        if (!flag)
            flag = choose_flag(reaching(region, block));
        return flag;
    }

    tree in_register(tree address)
    {
        gimple_seq computation = nullptr;
        tree name = force_gimple_operand(fold_convert(ptr_type_node, address), &computation, true,
                                         NULL_TREE);
        gimple_seq_add_seq_without_update(&code, computation);
        return name;
    }

    tree guarded(tree address, gimple *access, basic_block block)
    {
        tree real = in_register(address), dummy = in_register(address_of(dummy_for(access)));
        if (!single_pred_p(block) || single_pred(block) != region.head()) {
            tree runs = emit(boolean_type_node, NE_EXPR, is_reached(block), no);
            return emit(ptr_type_node, COND_EXPR, runs, real, dummy);
        }
        if (single_pred_edge(block)->flags & EDGE_FALSE_VALUE)
            std::swap(real, dummy);
        return select(ptr_type_node, condition_of(region.head()), real, dummy);
    }

    void guard(gimple *access, basic_block block)
    {
        if (is_gimple_call(access)) { // a prefetch
            gimple_call_set_arg(access, 0, guarded(gimple_call_arg(access, 0), access, block));
            return;
        }
        tree *reference = reference_in(access);
        tree address = guarded(address_of(*reference), access, block);
        tree type = TREE_TYPE(*reference);
        type =
            build_aligned_type(type, std::min(TYPE_ALIGN(type), get_object_alignment(*reference)));
        *reference =
            build2(MEM_REF, type, address, build_zero_cst(reference_alias_ptr_type(*reference)));
    }

    // What GCC knows of a value's range held only where the source computed it.
    void take_definition(gimple *statement)
    {
        if (tree name = gimple_get_lhs(statement); name && TREE_CODE(name) == SSA_NAME)
            reset_flow_sensitive_info(name);
        suppress_warning(statement);
        gimple_set_modified(statement, true);
        gimple_seq_add_stmt_without_update(&code, statement);
    }

    void take_phis(basic_block block)
    {
        std::vector<edge> arrivals(block->preds->begin(), block->preds->end());
        for (auto at = gsi_start_phis(block); !gsi_end_p(at);) {
            tree result = gimple_phi_result(at.phi());
            bool is_virtual = virtual_operand_p(result);
            tree value = is_virtual ? NULL_TREE : choose_argument(at.phi(), arrivals);
            if (is_virtual)
                mark_virtual_phi_result_for_renaming(at.phi());
            remove_phi_node(&at, is_virtual);
            if (!is_virtual)
                take_definition(gimple_build_assign(result, unshare_expr(value)));
        }
    }

    // A block probe would seem to run as often as the head, and a variable to be set when it is
    // not.
    void take_block(basic_block block)
    {
        take_phis(block);
        for (auto at = gsi_after_labels(block); !gsi_end_p(at);) {
            gimple *statement = gsi_stmt(at);
            if (gimple_debug_bind_p(statement)) {
                gimple_debug_bind_reset_value(statement);
            } else if (!(is_gimple_assign(statement) || is_gimple_call(statement)) ||
                       gimple_clobber_p(statement)) {
                unlink_stmt_vdef(statement);
                gsi_next(&at);
                continue;
            } else if (speculation_of(statement) == Speculation::guard) {
                guard(statement, block);
            }
            gsi_remove(&at, false);
            take_definition(statement);
        }
    }

    // The earlier exits have not been taken by the time that this one is tested.
    WayOut way_out(const std::vector<Hyperblock::Exit> &exits, size_t number)
    {
        WayOut way = {};
        if (number + 1 < exits.size()) {
            tree is_taken = choose_flag(leaving(exits, number));
            gcond *test = gimple_build_cond(NE_EXPR, is_taken, no, NULL_TREE, NULL_TREE);
            gimple_set_location(test, location);
            gimple_seq_add_stmt_without_update(&code, test);
            way.test = std::exchange(code, nullptr);
        }
        for (auto at = gsi_start_phis(exits[number].destination); !gsi_end_p(at); gsi_next(&at))
            way.arguments.push_back(virtual_operand_p(gimple_phi_result(at.phi()))
                                        ? gimple_vop(cfun)
                                        : choose_argument(at.phi(), exits[number].edges));
        way.selects = std::exchange(code, nullptr);
        return way;
    }

    static void append(basic_block block, gimple_seq statements)
    {
        auto end = gsi_last_bb(block);
        gsi_insert_seq_after(&end, statements, GSI_NEW_STMT);
    }

    basic_block add_block(basic_block after, int flags, double probability)
    {
        basic_block block = create_empty_bb(after);
        add_bb_to_loop(block, region.head()->loop_father);
        edge arrival = make_edge(after, block, flags);
        arrival->probability = to_probability(probability);
        block->count = within_bounds(arrival->count(), count_floor());
        return block;
    }

    static void leave(basic_block block, basic_block destination, const WayOut &way)
    {
        append(block, way.selects);
        edge out = make_single_succ_edge(block, destination, EDGE_FALLTHRU);
        auto argument = way.arguments.begin();
        for (auto at = gsi_start_phis(destination); !gsi_end_p(at); gsi_next(&at))
            add_phi_arg(at.phi(), unshare_expr(*argument++), out, UNKNOWN_LOCATION);
    }

    void replace_blocks(gimple_seq body, const std::vector<Hyperblock::Exit> &exits,
                        const std::vector<WayOut> &ways)
    {
        basic_block block = region.head();
        auto condition = gsi_for_stmt(condition_of(block));
        gsi_remove(&condition, true);
        append(block, body);
        while (EDGE_COUNT(block->succs))
            remove_edge(EDGE_SUCC(block, 0));
        const double rarest = 1e-6;
        double left = 0;
        for (const Hyperblock::Exit &exit : exits)
            left += exit.count;
        for (size_t i = 0; i + 1 < exits.size(); left -= exits[i++].count) {
            double probability = std::max(exits[i].count / std::max(left, 1.0), rarest);
            append(block, ways[i].test);
            leave(add_block(block, EDGE_TRUE_VALUE, probability), exits[i].destination, ways[i]);
            block = add_block(block, EDGE_FALSE_VALUE, 1 - probability);
        }
        leave(block, exits.back().destination, ways.back());
        for (size_t i = region.blocks.size(); --i;) {
            // Or GCC would find the loop anew, without what pragmas have said of it.
            if (class loop *loop = region.blocks[i]->loop_father; loop->latch == region.blocks[i])
                loop->latch = nullptr;
            delete_basic_block(region.blocks[i]);
        }
        if (class loop *loop = region.head()->loop_father; loop->latch == region.head())
            loop->latch = nullptr;
    }
};

bool is_select(const gimple *statement)
{
    return is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == COND_EXPR;
}

// Whether GCC may expand the statement as a part of a later select.
bool is_operand_of_select(gimple *statement)
{
    use_operand_p use;
    gimple *user;
    while (TREE_CODE(gimple_assign_lhs(statement)) == SSA_NAME &&
           single_imm_use(gimple_assign_lhs(statement), &use, &user) && is_gimple_assign(user)) {
        if (is_select(user))
            return true;
        statement = user;
    }
    return false;
}

tree asm_operand(const char *constraint, tree value)
{
    return build_tree_list(
        build_tree_list(NULL_TREE, build_string(strlen(constraint) + 1, constraint)), value);
}

// Passes the statement's result through asm("" : "=r"(result) : "0"(value)).
void hide_result(gimple *statement)
{
    tree result = gimple_assign_lhs(statement), value = make_ssa_name(TREE_TYPE(result));
    gimple_assign_set_lhs(statement, value);
    update_stmt(statement);
    vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
    vec_safe_push(inputs, asm_operand("0", value));
    vec_safe_push(outputs, asm_operand("=r", result));
    gasm *barrier = gimple_build_asm_vec("", inputs, outputs, nullptr, nullptr);
    SSA_NAME_DEF_STMT(result) = barrier;
    auto at = gsi_for_stmt(statement);
    gsi_insert_after(&at, barrier, GSI_SAME_STMT);
}

} // namespace

void predicate(const Hyperblock &region)
{
    free_dominance_info(CDI_DOMINATORS);
    loops_state_set(LOOPS_NEED_FIXUP | LOOPS_MAY_HAVE_MULTIPLE_LATCHES);
    Predicator(region).run();
    mark_virtual_operands_for_renaming(cfun);
}

// GCC expands a select that is an operand of another as a branch; see expand_cond_expr_using_cmove.
void keep_selects_apart()
{
    std::vector<gimple *> inner;
    each_statement(cfun, [&](gimple *statement) {
        if (is_select(statement) && is_frequent(gimple_bb(statement)) &&
            !FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))) &&
            fits_in_register(TREE_TYPE(gimple_assign_lhs(statement))) &&
            is_operand_of_select(statement))
            inner.push_back(statement);
    });
    for (gimple *statement : inner)
        hide_result(statement);
    *compilation.predication = {};
}

} // namespace hotline
