#include "probes/counted_instances.h"

extern "C" {
#include "support/cursor.h"
#include "support/output.h"
}

namespace hotline
{
namespace
{

void describe_function(FILE *stream, const hl_probe_cfg *cfg)
{
    hl_put_string(stream, cfg->identity);
    hl_put_fixed(stream, cfg->checksum, sizeof cfg->checksum);
    hl_put_uleb(stream, cfg->probes.count);
    HL_EACH(probe, cfg->probes) {
        bool starts_loop = probe == cfg->probes.items && hl_starts_with_loop(cfg);
        hl_put_fixed(stream,
                     probe->kind | (starts_loop ? HOTLINE_STARTS_LOOP : 0) |
                         (hl_takes_size(probe->callee) ? HOTLINE_COUNTS_SIZES : 0),
                     1);
        hl_put_fixed(stream, probe->shape, sizeof probe->shape);
        if (probe->kind == HOTLINE_DIRECT_CALL)
            hl_put_string(stream, probe->callee);
    }
}

} // namespace

size_t CountedInstances::add_function(const hl_context *context)
{
    gcc_assert(!inline_instances);
    Function &function = function_numbers[context->function];
    function = {functions++, {}, 0, 0, hl_starts_with_loop(context->function)};
    HL_EACH(probe, context->function->probes) {
        function.offsets.push_back(probe->kind == HOTLINE_INDIRECT_CALL ? function.indirect_calls++
                                                                        : function.counters);
        function.counters +=
            hl_takes_size(probe->callee) ? int(HOTLINE_SIZE_CLASSES) : probe->kind == HOTLINE_BLOCK;
    }
    function.counters += function.starts_with_loop;
    description += capture([&](FILE *stream) { describe_function(stream, context->function); });
    allocate(context);
    return function.number;
}

const CountedInstances::Instance &CountedInstances::allocate(const hl_context *context)
{
    const Function &function = function_numbers.at(context->function);
    const Instance &instance = instances[context] = {counters, indirect_calls, inline_instances};
    counters += function.counters;
    if (function.starts_with_loop)
        entry_counters.insert(counters - 1);
    indirect_calls += function.indirect_calls;
    return instance;
}

const CountedInstances::Instance &CountedInstances::instance_of(const hl_context *context)
{
    if (auto found = instances.find(context); found != instances.end())
        return found->second;
    const hl_context *caller = context->caller;
    size_t callers_number = instance_of(caller).number;
    auto distance_to = [&](const hl_probe_cfg *cfg) {
        return functions - function_numbers.at(cfg).number;
    };
    description += capture([&](FILE *stream) {
        hl_put_string(stream, "");
        hl_put_uleb(stream, distance_to(context->function));
        hl_put_uleb(stream, context->call);
        hl_put_fixed(stream, caller->caller != nullptr, 1);
        hl_put_uleb(stream, caller->caller ? inline_instances - callers_number
                                           : distance_to(caller->function));
    });
    const Instance &instance = allocate(context);
    inline_instances++;
    return instance;
}

size_t CountedInstances::number_of(hl_site site)
{
    const Instance &instance = instance_of(site.context);
    bool is_indirect =
        hl_probe_of(site.context->function, site.probe)->kind == HOTLINE_INDIRECT_CALL;
    return (is_indirect ? instance.first_indirect_call : instance.first_counter) +
           function_numbers.at(site.context->function).offsets[site.probe - 1];
}

size_t CountedInstances::entry_counter_of(const hl_context *context)
{
    size_t first = instance_of(context).first_counter;
    return first + function_numbers.at(context->function).counters - 1;
}

} // namespace hotline
