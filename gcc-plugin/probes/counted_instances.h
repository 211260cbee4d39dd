// The counters of an instrumented unit, and its description of them (model/runtime_abi.h).
//
// Each function has a counter for each block, a few for each call that takes a size, and a number
// for each indirect call.  So does each instance of it that is inlined early.  Where a loop leads
// back to the first block, one more counter tells the entries from the iterations.
#ifndef HOTLINE_PLUGIN_PROBES_COUNTED_INSTANCES_H
#define HOTLINE_PLUGIN_PROBES_COUNTED_INSTANCES_H

#include "probes/probes.h"

namespace hotline
{

class CountedInstances
{
public:
    size_t counters = 0, indirect_calls = 0, functions = 0;
    std::string description;

    // Returns the function's number.  All functions come before the first inline instance.
    size_t add_function(const hl_context *context);

    // The number of a probe's first counter, or of an indirect call.  This adds the instance if it
    // is new.
    size_t number_of(hl_site site);

    // For a function that starts with a loop.
    size_t entry_counter_of(const hl_context *context);
    bool is_entry_counter(size_t number) const { return entry_counters.count(number); }

    bool has_function(hl_probe_cfg *function) const { return function_numbers.count(function); }

private:
    struct Instance {
        size_t first_counter, first_indirect_call;
        size_t number; // among the inline instances
    };
    struct Function {
        size_t number;
        std::vector<uint32_t>
            offsets; // by probe, from an instance's first counter or indirect call
        uint32_t counters, indirect_calls;
        bool starts_with_loop;
    };
    std::unordered_map<const hl_context *, Instance> instances;
    std::unordered_map<const hl_probe_cfg *, Function> function_numbers;
    std::set<size_t> entry_counters;
    size_t inline_instances = 0;

    const Instance &allocate(const hl_context *context);
    const Instance &instance_of(const hl_context *context);
};

} // namespace hotline

#endif
