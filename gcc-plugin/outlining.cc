// Numbers a function's blocks and calls, and hands the result to whatever wants it: marks,
// counters or counts.  All builds do this at the same point, so they agree on the numbers.
#include "outlining.h"

#include "marks.h"
#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

bool finished; // functions that GCC makes up later have no probes

// A digest that depends on no enumeration of GCC's, because shapes are stored in profiles.
class Digest
{
public:
    void add(uint64_t number) { state = (state ^ number) * 0x100000001b3; }

    void add_text(const char *text)
    {
        for (; *text; text++)
            add(uint8_t(*text));
    }

    void add_operand(tree operand)
    {
        if (operand && TREE_CODE(operand) == INTEGER_CST)
            add(TREE_INT_CST_LOW(operand));
    }

    hl_shape bits(unsigned count) const { return (state * 0x9e3779b97f4a7c15) >> (64 - count); }

private:
    uint64_t state = 1;
};

// Bits 0-6 describe how the block ends, and bits 7-14 what it computes.
hl_shape shape_of(basic_block block)
{
    Digest ending, body;
    ending.add(EDGE_COUNT(block->succs));
    each_statement(block, [&](gimple *statement) {
        if (auto *assignment = dyn_cast<gassign *>(statement)) {
            if (!gimple_clobber_p(assignment)) {
                body.add_text(get_tree_code_name(gimple_assign_rhs_code(assignment)));
                body.add_operand(gimple_assign_rhs2(assignment));
            }
        } else if (auto *condition = dyn_cast<gcond *>(statement)) {
            ending.add_text(get_tree_code_name(gimple_cond_code(condition)));
            ending.add_operand(gimple_cond_rhs(condition));
        } else if (gimple_code(statement) == GIMPLE_RETURN) {
            ending.add_text("return");
        }
    });
    return body.bits(8) << 7 | ending.bits(7);
}

int32_t line_of(const gimple *statement)
{
    int line = LOCATION_LINE(gimple_location(statement));
    return line ? line - DECL_SOURCE_LINE(cfun->decl) : 0;
}

hl_probe describe_call(gcall *call, uint32_t block)
{
    hl_probe probe = {};
    probe.kind = HOTLINE_INDIRECT_CALL;
    probe.block = block;
    probe.line = line_of(call);
    probe.column = LOCATION_COLUMN(gimple_location(call));
    Digest name;
    if (tree callee = gimple_call_fndecl(call)) {
        name.add_text(symbol_of(callee).c_str());
        if (cgraph_node *node = cgraph_node::get(callee))
            callee = node->ultimate_alias_target()->decl;
        probe.kind = HOTLINE_DIRECT_CALL;
        probe.callee = hl_names_add(&outlines.names, to_text(identity_of(callee)));
    }
    probe.shape = HL_SHAPE_CALL | name.bits(15);
    return probe;
}

void add_probes(Outlined &function, basic_block block)
{
    uint32_t number = function.blocks.size();
    function.blocks.push_back(block);
    hl_probe *probe = HL_PUSH(function.outline->probes);
    probe->shape = shape_of(block);
    probe->block = number;
    function.calls.push_back(nullptr);
    each_statement(block, [&](gimple *statement) {
        if (!is_real_call(statement))
            return;
        function.calls.push_back(as_a<gcall *>(statement));
        *HL_PUSH(function.outline->probes) = describe_call(function.calls.back(), number);
    });
}

void add_edges(Outlined &function)
{
    std::vector<uint32_t> numbers(last_basic_block_for_fn(cfun));
    for (uint32_t number = 1; number < function.blocks.size(); number++)
        numbers[function.blocks[number]->index] = number;
    auto add = [&](uint32_t source, edge real) {
        *HL_PUSH(function.outline->edges) = {source, real ? numbers[real->dest->index] : 0, 1};
        function.edges.push_back(real);
    };
    add(0, single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    for (uint32_t number = 1; number < function.blocks.size(); number++) {
        for (edge way_out : function.blocks[number]->succs)
            add(number, way_out);
        if (!EDGE_COUNT(function.blocks[number]->succs))
            add(number, nullptr);
    }
}

void add_lines(const Outlined &function)
{
    for (uint32_t number = 1; number < function.blocks.size(); number++) {
        std::set<int32_t> lines;
        each_statement(function.blocks[number], [&](gimple *statement) {
            if (gimple_has_location(statement) && !is_gimple_debug(statement) &&
                !gimple_clobber_p(statement) && gimple_code(statement) != GIMPLE_LABEL &&
                gimple_code(statement) != GIMPLE_PREDICT)
                lines.insert(line_of(statement));
        });
        for (int32_t line : lines)
            *HL_PUSH(function.outline->lines) = {number, line};
    }
}

void place_marks(const Outlined &function)
{
    SiteLocations locations;
    const hl_context *context = hl_context_at(&contexts, {}, function.outline);
    for (uint32_t id = 1; id <= function.calls.size(); id++) {
        if (gcall *call = function.calls[id - 1])
            mark_call(call, {context, id}, locations);
        else if (marks.blocks)
            mark_block(function.blocks[hl_outline_probe(function.outline, id)->block],
                       {context, id}, locations);
    }
}

Peculiarity peculiarity_of(function *body)
{
    if (body->calls_setjmp)
        return Peculiarity::setjmp;
    if (body->has_forced_label_in_static || body->has_nonlocal_label)
        return Peculiarity::label_address;
    return body->calls_alloca ? Peculiarity::alloca : Peculiarity::none;
}

void dump(const hl_outline *outline)
{
    fprintf(dump_file, "%s: %zu probes, checksum %" PRIu64 "\n", outline->identity,
            outline->probes.count, outline->checksum);
    for (uint32_t id = 1; id <= outline->probes.count; id++) {
        const hl_probe *probe = hl_outline_probe(outline, id);
        if (probe->kind == HOTLINE_BLOCK)
            fprintf(dump_file, "  probe %u: block %u\n", id, probe->block);
        else
            fprintf(dump_file, "  probe %u: call of %s at %d:%u.%u\n", id,
                    probe->callee ? probe->callee : "a pointer", probe->line, probe->column,
                    probe->discriminator);
    }
}

} // namespace

unsigned outline_function()
{
    if (finished || is_link_time() || !(marks.calls || option(HL_OPTION_INSTRUMENT)))
        return 0;
    Outlined function = {outline_of(cfun->decl), {nullptr}, {}, {}};
    if (function.outline->probes.count) // two functions with one assembler name
        return 0;
    if (const char *file = DECL_SOURCE_FILE(cfun->decl))
        function.outline->file = hl_names_add(&outlines.names, hl_text_of(file));
    function.outline->line = DECL_SOURCE_LINE(cfun->decl);
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        add_probes(function, block);
    function.outline->block_count = function.blocks.size();
    add_edges(function);
    hl_outline_finish(function.outline);
    facts_of(cfun->decl).peculiarity = peculiarity_of(cfun);
    if (dump_file)
        dump(function.outline);

    if (function.outline->profile_name) {
        if (!guide->profile->probe_based)
            add_lines(function);
        annotate(function);
    }
    if (marks.calls && DECL_INITIAL(cfun->decl) && DECL_INITIAL(cfun->decl) != error_mark_node)
        place_marks(function);
    return option(HL_OPTION_INSTRUMENT) ? instrument(function) : 0;
}

unsigned finish_outlining()
{
    finished = true;
    describe_instrumented_unit();
    return 0;
}

} // namespace hotline
