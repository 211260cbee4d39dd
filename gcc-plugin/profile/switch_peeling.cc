// Tests the hot cases of a switch before the switch.
//
// A jump table costs a range check, a load and an indirect jump, whichever case is taken.  GCC goes
// by probabilities only where it builds a tree of comparisons.  So a case that takes most of the
// runs gets a comparison of its own in front, as does the next if it takes most of the rest:
//
//     if (kind == STRING) goto string;
//     switch (kind) ...
//
// The counts of the cases' blocks say all that is needed, so no value of the program is recorded.
// Where several labels lead to one block, those do not tell which is hot, and it is not peeled.
#include "profile/profile.h"

namespace hotline
{
namespace
{

const int most_peeled_cases = 3;

// With fewer labels than this, GCC builds a tree of comparisons.
bool may_get_table(const gswitch *statement)
{
    unsigned threshold =
        param_case_values_threshold ? param_case_values_threshold : targetm.case_values_threshold();
    return flag_jump_tables && gimple_switch_num_labels(statement) > threshold;
}

// Null unless there is just one, and it is not the default.
tree label_of(gswitch *statement, edge way)
{
    tree found = NULL_TREE;
    for (unsigned i = 0; i < gimple_switch_num_labels(statement); i++)
        if (gimple_switch_label_bb(cfun, statement, i) == way->dest) {
            if (found || !i)
                return NULL_TREE;
            found = gimple_switch_label(statement, i);
        }
    return found;
}

gcond *build_test(gimple_seq *code, gswitch *statement, tree label)
{
    location_t location = gimple_location(statement);
    tree index = gimple_switch_index(statement), low = CASE_LOW(label), high = CASE_HIGH(label);
    if (!high)
        return gimple_build_cond(EQ_EXPR, index, fold_convert(TREE_TYPE(index), low), NULL_TREE,
                                 NULL_TREE);
    tree type = unsigned_type_for(TREE_TYPE(index));
    low = fold_convert(type, low);
    tree offset = gimple_build(code, location, MINUS_EXPR, type,
                               gimple_convert(code, location, type, index), low);
    return gimple_build_cond(LE_EXPR, offset,
                             int_const_binop(MINUS_EXPR, fold_convert(type, high), low), NULL_TREE,
                             NULL_TREE);
}

// The label stays in the switch, where it is no longer reached.
void peel(gswitch *statement, edge hot, tree label)
{
    gimple_seq code = nullptr;
    gcond *test = build_test(&code, statement, label);
    gimple_set_location(test, gimple_location(statement));
    gimple_seq_add_stmt(&code, test);
    auto at = gsi_for_stmt(statement);
    gsi_insert_seq_before(&at, code, GSI_SAME_STMT);

    edge onward = split_block(gimple_bb(test), test);
    edge direct = make_edge(onward->src, hot->dest, EDGE_TRUE_VALUE);
    for (auto phis = gsi_start_phis(hot->dest); !gsi_end_p(phis); gsi_next(&phis))
        add_phi_arg(phis.phi(), PHI_ARG_DEF_FROM_EDGE(phis.phi(), hot), direct,
                    gimple_phi_arg_location_from_edge(phis.phi(), hot));
    const double unreached = 1e-6, peeled = std::min(probability_of(hot), 1 - unreached);
    onward->flags = (onward->flags & ~EDGE_FALLTHRU) | EDGE_FALSE_VALUE;
    direct->probability = to_probability(peeled);
    onward->probability = direct->probability.invert();
    onward->dest->count = within_bounds(onward->count(), count_floor());
    for (edge each : onward->dest->succs)
        each->probability = to_probability(
            each == hot ? unreached : std::min(probability_of(each) / (1 - peeled), 1 - unreached));
}

bool peel_hottest_case(gswitch *statement)
{
    basic_block block = gimple_bb(statement);
    edge hot = *std::max_element(block->succs->begin(), block->succs->end(), [](edge a, edge b) {
        return probability_of(a) < probability_of(b);
    });
    tree label = label_of(statement, hot);
    if (!is_frequent(block) || !label || (hot->flags & EDGE_COMPLEX) ||
        probability_of(hot) < compilation.params.peel_min_probability)
        return false;
    explain(statement, "a case with %.0f%% of the runs is tested before its switch",
            100 * probability_of(hot));
    peel(statement, hot, label);
    return true;
}

} // namespace

void peel_switches()
{
    if (!applies_to_function(HL_OPTION_PEEL_SWITCHES))
        return;
    std::vector<gswitch *> switches;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        if (auto *statement = last_of<gswitch>(block); statement && may_get_table(statement))
            switches.push_back(statement);
    for (gswitch *statement : switches)
        for (int peeled = 0; peeled < most_peeled_cases && peel_hottest_case(statement); peeled++) {
            free_dominance_info(CDI_DOMINATORS);
            loops_state_set(LOOPS_NEED_FIXUP);
        }
}

} // namespace hotline
