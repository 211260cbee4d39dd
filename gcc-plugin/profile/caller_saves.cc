// Saves values around rare calls, so that a hot function need not save registers at every entry.
//
//     int get(struct table *table, int key)
//     {
//         int hash = mix(key);
//         if (table->is_stale)
//             refresh(table);                 in one call of twenty
//         return table->values[hash];
//     }
//
// `hash` is needed after the call, so GCC keeps it in a register that calls preserve, and pushes
// and pops that each time.  Its register allocator takes that to be next to free, however often the
// function is entered.  Here such values are stored before the rare call and loaded after it.  Then
// no value lives across the call, and the allocator has no use for the preserved registers.
#include "profile/profile.h"

namespace hotline
{
namespace
{

// Each gets a store and a load.
const size_t most_calls_per_value = 8;

// Beyond twice this, one instruction could not reach a slot.
const HOST_WIDE_INT largest_frame = 1 << 30;

bool is_candidate(unsigned number)
{
    return number >= FIRST_PSEUDO_REGISTER && SCALAR_INT_MODE_P(PSEUDO_REGNO_MODE(number)) &&
           GET_MODE_SIZE(as_a<scalar_int_mode>(PSEUDO_REGNO_MODE(number))) <= UNITS_PER_WORD;
}

// The allocator computes such a value again where it lacks a register.
bool is_constant(unsigned number)
{
    df_ref definition = DF_REG_DEF_COUNT(number) == 1 ? DF_REG_DEF_CHAIN(number) : nullptr;
    rtx set = definition && !DF_REF_IS_ARTIFICIAL(definition) ? single_set(DF_REF_INSN(definition))
                                                              : NULL_RTX;
    return set && function_invariant_p(SET_SRC(set));
}

// Which integer values live across which calls.
struct Liveness {
    struct Value {
        std::vector<rtx_insn *> calls;
        double count;   // of those calls
        bool may_throw; // one of them, to a handler that would miss the load
    };
    std::map<unsigned, Value> values; // by the number of their pseudo-register
    std::vector<std::vector<unsigned>> across_calls;
    int pressure = 0; // the most that are live at once

    Liveness()
    {
        auto_bitmap live;
        basic_block block;
        FOR_EACH_BB_FN(block, cfun) {
            bitmap_copy(live, df_get_live_out(block));
            df_simulate_initialize_backwards(block, live);
            rtx_insn *insn;
            FOR_BB_INSNS_REVERSE(block, insn)
                if (NONDEBUG_INSN_P(insn)) {
                    note_live_after(insn, live);
                    df_simulate_one_insn_backwards(block, insn, live);
                }
        }
    }

    void note_live_after(rtx_insn *insn, bitmap live)
    {
        std::vector<unsigned> numbers;
        unsigned number;
        bitmap_iterator each;
        EXECUTE_IF_SET_IN_BITMAP(live, FIRST_PSEUDO_REGISTER, number, each)
            if (is_candidate(number) && !is_constant(number))
                numbers.push_back(number);
        pressure = std::max(pressure, int(numbers.size()));
        if (!CALL_P(insn))
            return;
        for (unsigned crossing : numbers) {
            Value &value = values[crossing];
            value.calls.push_back(insn);
            value.count += ipa_count(BLOCK_FOR_INSN(insn)->count);
            value.may_throw |= control_flow_insn_p(insn);
        }
        across_calls.push_back(std::move(numbers));
    }

    // How many preserved registers the function needs if these values take none.
    int preserved_without(const std::set<unsigned> &saved) const
    {
        int most = pressure - compilation.params.scratch_integer_registers;
        for (const std::vector<unsigned> &numbers : across_calls)
            most = std::max(most, int(std::count_if(numbers.begin(), numbers.end(),
                                                    [&](unsigned n) { return !saved.count(n); })));
        return std::clamp(most, 0, compilation.params.preserved_registers);
    }
};

void save_around(unsigned number, const std::vector<rtx_insn *> &calls)
{
    rtx value = regno_reg_rtx[number];
    rtx slot = assign_stack_local(GET_MODE(value), GET_MODE_SIZE(GET_MODE(value)), 0);
    for (rtx_insn *call : calls) {
        emit_insn_before(gen_move_insn(copy_rtx(slot), value), call);
        emit_insn_after(gen_move_insn(value, copy_rtx(slot)), call);
    }
}

} // namespace

void save_around_rare_calls()
{
    if (!is_x86 || UNITS_PER_WORD != 8 || !applies_to_function(HL_OPTION_CALLER_SAVES) ||
        !flag_caller_saves || !is_frequent(ENTRY_BLOCK_PTR_FOR_FN(cfun)) || cfun->calls_setjmp ||
        cfun->has_nonlocal_label || maybe_gt(get_frame_size(), largest_frame))
        return;
    df_analyze();
    Liveness liveness;
    double entries = ipa_count(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count), cost = 0;
    std::set<unsigned> saved;
    for (auto &[number, value] : liveness.values)
        if (!value.may_throw && value.calls.size() <= most_calls_per_value &&
            value.count < entries * compilation.params.caller_save_max_share) {
            saved.insert(number);
            cost += value.count;
        }
    int spared = liveness.preserved_without({}) - liveness.preserved_without(saved);
    if (spared * entries * compilation.params.caller_save_max_share <= cost)
        return;
    explain(dump_user_location_t::from_function_decl(cfun->decl),
            "%zu values are saved around rare calls, which spares %d registers", saved.size(),
            spared);
    for (unsigned number : saved)
        save_around(number, liveness.values[number].calls);
}

} // namespace hotline
