// The passes of GCC that the plugin steers.  They have no public handles, so the plugin knows them
// by the names of their dumps.
#ifndef HOTLINE_PLUGIN_GCC_PASSES_H
#define HOTLINE_PLUGIN_GCC_PASSES_H

#include "gcc/gcc.h"

namespace hotline
{

#define HOTLINE_GCC_PASSES(PASS)                                                                   \
    PASS(einline, GIMPLE_PASS, "einline")                                                          \
    PASS(fnsplit, GIMPLE_PASS, "fnsplit")                                                          \
    PASS(ipa_cp, IPA_PASS, "cp")                                                                   \
    PASS(ipa_inline, IPA_PASS, "inline")                                                           \
    PASS(tailr, GIMPLE_PASS, "tailr")                                                              \
    PASS(dse, GIMPLE_PASS, "dse")                                                                  \
    PASS(unswitch, GIMPLE_PASS, "unswitch")                                                        \
    PASS(lsplit, GIMPLE_PASS, "lsplit")                                                            \
    PASS(lversion, GIMPLE_PASS, "lversion")                                                        \
    PASS(unrolljam, GIMPLE_PASS, "unrolljam")                                                      \
    PASS(ldist, GIMPLE_PASS, "ldist")                                                              \
    PASS(linterchange, GIMPLE_PASS, "linterchange")                                                \
    PASS(vect, GIMPLE_PASS, "vect")                                                                \
    PASS(pcom, GIMPLE_PASS, "pcom")                                                                \
    PASS(cunroll, GIMPLE_PASS, "cunroll")                                                          \
    PASS(slp, GIMPLE_PASS, "slp")                                                                  \
    PASS(tailc, GIMPLE_PASS, "tailc")                                                              \
    PASS(musttail, GIMPLE_PASS, "musttail")                                                        \
    PASS(loop2_unroll, RTL_PASS, "loop2_unroll")

enum class GccPass {
#define HOTLINE_ENUMERATOR(id, kind, name) id,
    HOTLINE_GCC_PASSES(HOTLINE_ENUMERATOR)
#undef HOTLINE_ENUMERATOR
};

// Whether this is the pass that GCC is running, or is about to.
bool is_at(GccPass pass);

// Fails unless this GCC has a pass under each of the names.  A renamed pass would otherwise just
// never be recognised.
void verify_pass_names();

} // namespace hotline

#endif
