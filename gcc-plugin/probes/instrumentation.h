// Instrumented code passes through GCC's optimisers as calls of the runtime (model/runtime_abi.h),
// which are easy to recognise and to move.  instrumentation.cc makes them, tail_calls.cc gets them
// out of the way of the tail calls that tail_paths.cc finds, and counter_code.cc turns most of them
// into a few instructions.
#ifndef HOTLINE_PLUGIN_PROBES_INSTRUMENTATION_H
#define HOTLINE_PLUGIN_PROBES_INSTRUMENTATION_H

#include "probes/probes.h"

namespace hotline
{

enum RuntimeFunction { COUNT, FIRST_CALL, INDIRECT_CALL, COUNT_SIZE, NEST, NOT_RUNTIME };

// By name, since at link time nothing else is left to go by.
RuntimeFunction runtime_function(tree function);

inline RuntimeFunction runtime_function_called(const gimple *statement)
{
    return is_gimple_call(statement) ? runtime_function(gimple_call_fndecl(statement))
                                     : NOT_RUNTIME;
}

// Whether anything in the unit, or in this part of the program, may call the runtime.
bool is_instrumented();

// Whether it is a call of the runtime that does the same wherever it stands.
bool is_movable_counter(const gimple *statement);

// The address of a new variable for __hotline_nest, and a call of that.
tree new_depth_variable();
gcall *call_nest(tree depth, int change);

// idle_functions.cc
void note_if_idle(); // the current function
bool is_idle_call(const gimple *statement);
bool is_removable_call(gimple *statement); // idle, and with no result

} // namespace hotline

#endif
