// Gives each hot case of an interpreter's switch its own copy of the dispatch.
//
//     for (;;)
//         switch (*pc++) {
//         case ADD: ...; break;
//
// Each case ends in a jump back to the few instructions that fetch the next opcode and jump through
// the table.  A copy of those in place of the jump saves a taken branch.  It also lets the
// processor predict the next opcode from this one, as each copy of the indirect jump has a history
// of its own. Interpreters get that by hand from computed gotos; see Ertl and Gregg, "The Structure
// and Performance of Efficient Interpreters" (2003).
//
// GCC copies no jump through a table, because its CFG has the table as a part of the jump's block.
// So this works on the final list of insns, where all the copies can share the table.  Registers
// and the frame are the same before a jump and after it, so the copy needs no change.
#include "probes/machine_blocks.h"
#include "profile/profile.h"

namespace hotline
{
namespace
{

// A conditional jump on the way, such as the table's range check, must be this unlikely.
const double most_side_exit_probability = 0.1;

bool is_side_exit(rtx_insn *insn)
{
    rtx note = find_reg_note(insn, REG_BR_PROB, NULL_RTX);
    return any_condjump_p(insn) && onlyjump_p(insn) && note &&
           profile_probability::from_reg_br_prob_note(XINT(note, 0)) <=
               to_probability(most_side_exit_probability);
}

// The text of an asm may define a label, and a call or a trap has an entry in the exception tables.
bool can_copy(rtx_insn *insn)
{
    return !CALL_P(insn) && !RTX_FRAME_RELATED_P(insn) && !can_throw_internal(insn) &&
           asm_noperands(PATTERN(insn)) < 0 && GET_CODE(PATTERN(insn)) != ASM_INPUT &&
           !volatile_insn_p(PATTERN(insn)) &&
           !(targetm.cannot_copy_insn_p && targetm.cannot_copy_insn_p(insn));
}

bool is_plain_jump(rtx_insn *insn)
{
    return JUMP_P(insn) && simplejump_p(insn) && !CROSSING_JUMP_P(insn);
}

// What runs after `jump`, up to a jump through a table, without the plain jumps on the way.  Block
// probes are included.  Empty if there is no such short path.
std::vector<rtx_insn *> path_to_dispatch(rtx_insn *jump)
{
    std::vector<rtx_insn *> path;
    int left = compilation.params.dispatch_max_insns;
    for (rtx_insn *insn = JUMP_LABEL_AS_INSN(jump); insn && left && !BARRIER_P(insn);
         insn = NEXT_INSN(insn)) {
        if (DEBUG_MARKER_INSN_P(insn) || NOTE_MARKER_P(insn))
            path.push_back(insn);
        if (!NONDEBUG_INSN_P(insn))
            continue;
        left--;
        if (is_plain_jump(insn)) {
            insn = JUMP_LABEL_AS_INSN(insn);
            continue;
        }
        if (!can_copy(insn))
            break;
        path.push_back(insn);
        if (tablejump_p(insn, nullptr, nullptr))
            return path;
        if (JUMP_P(insn) && !is_side_exit(insn))
            break;
    }
    return {};
}

rtx_insn *copy_after(rtx_insn *insn, rtx_insn *place)
{
    if (NONDEBUG_INSN_P(insn)) {
        rtx_insn *copy = emit_copy_of_insn_after(insn, place);
        if (JUMP_P(insn))
            JUMP_LABEL(copy) = JUMP_LABEL(insn);
        note_copied_insn(insn, copy);
        return copy;
    }
    rtx_note *marker = emit_note_after(NOTE_INSN_BEGIN_STMT, place);
    NOTE_MARKER_LOCATION(marker) = NOTE_P(insn) ? NOTE_MARKER_LOCATION(insn) : INSN_LOCATION(insn);
    return marker;
}

// ---- Debug information ----
//
// A note says where a variable is from there on, in the order of the text.  So a copy needs notes
// that take the variables to where they are in the original, and the code behind it needs them put
// back.

using Variables = std::map<unsigned, rtx>; // the last VAR_LOCATION, by DECL_UID

void find_variables(std::map<rtx_insn *, Variables> &before)
{
    Variables present;
    for (rtx_insn *insn = get_insns(); insn && !before.empty(); insn = NEXT_INSN(insn))
        if (NOTE_P(insn) && NOTE_KIND(insn) == NOTE_INSN_VAR_LOCATION)
            present[DECL_UID(NOTE_VAR_LOCATION_DECL(insn))] = NOTE_VAR_LOCATION(insn);
        else if (auto wanted = before.find(insn); wanted != before.end())
            wanted->second = present;
}

// Returns the last note, or `place` if none is needed.
rtx_insn *move_variables(const Variables &from, const Variables &to, rtx_insn *place)
{
    auto add = [&](rtx location) {
        place = emit_note_after(NOTE_INSN_VAR_LOCATION, place);
        NOTE_VAR_LOCATION(place) = location;
    };
    for (auto [variable, location] : from)
        if (!to.count(variable))
            add(gen_rtx_VAR_LOCATION(VOIDmode, PAT_VAR_LOCATION_DECL(location), NULL_RTX,
                                     VAR_INIT_STATUS_INITIALIZED));
    for (auto [variable, location] : to)
        if (auto old = from.find(variable); old == from.end() || old->second != location)
            add(copy_rtx(location));
    return place;
}

} // namespace

// Other targets put the table, or a label for its offsets, next to the jump.
void copy_dispatch()
{
    if (!is_x86 || !applies_to_function(HL_OPTION_COPY_DISPATCH))
        return;
    std::vector<rtx_insn *> jumps;
    basic_block block = nullptr;
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn))
        if (NOTE_INSN_BASIC_BLOCK_P(insn))
            block = NOTE_BASIC_BLOCK(insn);
        else if (is_plain_jump(insn) && block && is_frequent(block))
            jumps.push_back(insn);
    std::vector<std::pair<rtx_insn *, std::vector<rtx_insn *>>> copies;
    std::map<rtx_insn *, Variables> variables;
    for (rtx_insn *jump : jumps)
        if (std::vector<rtx_insn *> path = path_to_dispatch(jump); !path.empty()) {
            for (rtx_insn *insn : path)
                variables[insn];
            variables[jump];
            copies.emplace_back(jump, std::move(path));
        }
    find_variables(variables);
    for (auto &[jump, path] : copies) {
        explain(jump, "a jump to the dispatch of a switch is replaced by a copy of it");
        rtx_insn *place = jump, *barrier = next_nonnote_nondebug_insn(jump), *last = jump;
        for (rtx_insn *insn : path) {
            place = move_variables(variables[last], variables[insn], place);
            place = copy_after(last = insn, place);
        }
        move_variables(variables[last], variables[jump], barrier);
        delete_insn(jump);
    }
}

} // namespace hotline
