// Block probes are debug markers, which GCC makes only under -g and for its own ends.  These steps
// cover the places where that is not what a probe needs.
#include "ir/ir.h"

namespace hotline
{
namespace
{

bool meets_selective_scheduler()
{
    return compilation.pseudo_probes.emitted &&
           (flag_selective_scheduling || flag_selective_scheduling2);
}

void allow_markers(tree options)
{
    if (options)
        TREE_OPTIMIZATION(options)->x_debug_nonbind_markers_p = 1;
}

} // namespace

// This waits until parsing is over, or the front end would add markers of its own.  GCC reloads the
// flag from each function's options, so it has to be set in all of those too.
void enable_block_probes()
{
    debug_nonbind_markers_p = 1;
    lang_hooks.emits_begin_stmt = true; // or clones made at link time drop their markers
    allow_markers(optimization_default_node);
    cgraph_node *node;
    FOR_EACH_FUNCTION(node)
        allow_markers(DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl));
}

// When GCC splits a function, the probe of the block at which it splits goes into the new part.
// Newer versions also leave it before the call of the part, where it would be counted a second
// time.
void drop_probes_left_by_split()
{
    if (!compilation.pseudo_probes.on_blocks)
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
        if (!first || !calls_own_part(first))
            continue;
        for (auto at = gsi_after_labels(block); gsi_stmt(at) != first;)
            if (site_of_block_probe(gsi_stmt(at)).context)
                gsi_remove(&at, true);
            else
                gsi_next(&at);
    }
}

// The selective scheduler is the one pass whose result depends on debug instructions, which is why
// GCC makes none when it is on.  So markers pass through it as notes.  They cannot stay notes,
// because other passes do not copy those.
void turn_markers_into_notes()
{
    if (!meets_selective_scheduler())
        return;
    for (rtx_insn *insn = get_insns(), *next; insn; insn = next) {
        next = NEXT_INSN(insn);
        if (DEBUG_MARKER_INSN_P(insn)) {
            rtx_note *note = emit_note_before(NOTE_INSN_BEGIN_STMT, insn);
            NOTE_MARKER_LOCATION(note) = INSN_LOCATION(insn);
            delete_insn(insn);
        }
    }
}

// The scheduler can leave a note between two blocks, where no instruction may stand.  It stays a
// note.
void turn_notes_into_markers()
{
    if (!meets_selective_scheduler())
        return;
    for (rtx_insn *insn = get_insns(), *next; insn; insn = next) {
        next = NEXT_INSN(insn);
        if (NOTE_MARKER_P(insn) && BLOCK_FOR_INSN(insn)) {
            // The `setloc` form gives no location to a debug instruction.
            rtx_insn *marker =
                emit_debug_insn_after_noloc(GEN_RTX_DEBUG_MARKER_BEGIN_STMT_PAT(), insn);
            INSN_LOCATION(marker) = NOTE_MARKER_LOCATION(insn);
            remove_insn(insn);
        }
    }
}

// Unless they are to be emitted, block probes have done their work once the counts of the
// inline instances have been applied.
void drop_unneeded_block_probes()
{
    if (!compilation.pseudo_probes.on_blocks || compilation.pseudo_probes.emitted)
        return;
    bool others = false;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at);) {
            if (site_of_block_probe(gsi_stmt(at)).context) {
                gsi_remove(&at, true);
            } else {
                others |= gimple_debug_nonbind_marker_p(gsi_stmt(at));
                gsi_next(&at);
            }
        }
    cfun->debug_nonbind_markers = others;
}

} // namespace hotline
