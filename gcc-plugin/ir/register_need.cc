// Estimates how much stack a function takes for values that its registers cannot hold.  GCC knows
// that only after register allocation, long after inlining, and inline/stack_frames.cc needs it to
// keep the frames of recursive functions small.
//
// This computes the liveness of SSA names, by walking back from each use to the definition.  Where
// more values are live than there are scratch registers, each further one takes a word: it is
// spilled, or it is kept in a register that has to be saved first.  Across a call, every live value
// takes a word.  The estimate is the maximum over all statements.  In
//
//     return f(a) + b * c;
//
// `b` and `c` are live across the call, so the function needs two words.
#include "ir/ir.h"

namespace hotline
{
namespace
{

using Values = std::set<unsigned>; // by SSA version

bool is_value(tree operand)
{
    return TREE_CODE(operand) == SSA_NAME && !virtual_operand_p(operand);
}

class Liveness
{
public:
    explicit Liveness(function *body) : body(body), live_out(last_basic_block_for_fn(body))
    {
        basic_block block;
        FOR_EACH_BB_FN(block, body) {
            for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
                for (edge arrival : block->preds)
                    if (tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), arrival); is_value(value))
                        mark_live_out(value, arrival->src);
            each_use(block, [&](tree value) {
                if (gimple_bb(SSA_NAME_DEF_STMT(value)) != block)
                    for (edge arrival : block->preds)
                        mark_live_out(value, arrival->src);
            });
        }
    }

    int most_words() const
    {
        int most = 0;
        basic_block block;
        FOR_EACH_BB_FN(block, body) {
            Values live = live_out[block->index];
            for (auto at = gsi_last_nondebug_bb(block); !gsi_end_p(at); gsi_prev_nondebug(&at)) {
                gimple *statement = gsi_stmt(at);
                if (tree result = gimple_get_lhs(statement); result && is_value(result))
                    live.erase(SSA_NAME_VERSION(result));
                most = std::max(most, words_for(live, is_real_call(statement)));
                each_use(statement, [&](tree value) { live.insert(SSA_NAME_VERSION(value)); });
            }
        }
        return most;
    }

private:
    function *body;
    std::vector<Values> live_out; // by block

    template <class Visit> static void each_use(gimple *statement, Visit visit)
    {
        tree value;
        ssa_op_iter operands;
        if (!is_gimple_debug(statement))
            FOR_EACH_SSA_TREE_OPERAND(value, statement, operands, SSA_OP_USE)
                visit(value);
    }

    template <class Visit> static void each_use(basic_block block, Visit visit)
    {
        each_statement(block, [&](gimple *statement) { each_use(statement, visit); });
    }

    // Walks back to the definition.
    void mark_live_out(tree value, basic_block last)
    {
        for (std::vector<basic_block> waiting = {last}; !waiting.empty();) {
            basic_block block = waiting.back();
            waiting.pop_back();
            if (live_out[block->index].insert(SSA_NAME_VERSION(value)).second &&
                gimple_bb(SSA_NAME_DEF_STMT(value)) != block)
                for (edge arrival : block->preds)
                    waiting.push_back(arrival->src);
        }
    }

    int words_for(const Values &live, bool across_call) const
    {
        if (across_call)
            return int(live.size());
        const hl_params &params = compilation.params;
        if (int(live.size()) <=
            std::min(params.scratch_integer_registers, params.scratch_float_registers))
            return 0;
        int floats = int(std::count_if(live.begin(), live.end(), [this](unsigned version) {
            tree type = TREE_TYPE((*SSANAMES(body))[version]);
            return FLOAT_TYPE_P(type) || VECTOR_TYPE_P(type);
        }));
        return std::max(int(live.size()) - floats - params.scratch_integer_registers, 0) +
               std::max(floats - params.scratch_float_registers, 0);
    }
};

} // namespace

// Very large functions are never inlined, and have frames that a callee hardly changes.
void estimate_register_need()
{
    int limit = compilation.params.liveness_max_values;
    function_summary_of(cfun->decl).register_words =
        int(num_ssa_names) > limit ? limit : Liveness(cfun).most_words();
}

} // namespace hotline
