// Builds a function's probe CFG (core/probe_cfg.h) from GCC's.  Every kind of build does this at
// the same point, just after the function has gone into SSA form and before any inlining.  So a
// build that is profiled and a build that uses the profile agree on the numbers, whatever their
// options.
//
// Each probe also gets a shape, a short digest of what it stands for, by which stale matching finds
// the probe again after an edit.  Numbers and shapes are stored in users' profiles, so nothing in
// this file may change what they come to.
#include "probes/probes.h"

namespace hotline
{

struct NumberingState {
    std::optional<NumberedFunction> current;
    bool is_finished; // functions that GCC creates from then on have no probes
};

namespace
{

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
        probe.callee = hl_names_add(&compilation.cfgs.names, to_text(identity_of(callee)));
    }
    probe.shape = HL_SHAPE_CALL | name.bits(15);
    return probe;
}

void add_probes(NumberedFunction &function, basic_block block)
{
    uint32_t number = function.blocks.size();
    function.blocks.push_back(block);
    hl_probe *probe = HL_PUSH(function.cfg->probes);
    probe->shape = shape_of(block);
    probe->block = number;
    function.calls.push_back(nullptr);
    each_statement(block, [&](gimple *statement) {
        if (!is_real_call(statement))
            return;
        function.calls.push_back(as_a<gcall *>(statement));
        *HL_PUSH(function.cfg->probes) = describe_call(function.calls.back(), number);
    });
}

void add_edges(NumberedFunction &function)
{
    std::vector<uint32_t> numbers(last_basic_block_for_fn(cfun));
    for (uint32_t number = 1; number < function.blocks.size(); number++)
        numbers[function.blocks[number]->index] = number;
    auto add = [&](uint32_t source, edge real) {
        *HL_PUSH(function.cfg->edges) = {source, real ? numbers[real->dest->index] : 0, 1};
        function.edges.push_back(real);
    };
    add(0, single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    for (uint32_t number = 1; number < function.blocks.size(); number++) {
        for (edge successor : function.blocks[number]->succs)
            add(number, successor);
        if (!EDGE_COUNT(function.blocks[number]->succs))
            add(number, nullptr);
    }
}

// For a profile that counts lines.
void add_lines(const NumberedFunction &function)
{
    for (uint32_t number = 1; number < function.blocks.size(); number++) {
        std::set<int32_t> lines;
        each_statement(function.blocks[number], [&](gimple *statement) {
            if (gimple_has_location(statement) && is_executed(statement))
                lines.insert(line_of(statement));
        });
        for (int32_t line : lines)
            *HL_PUSH(function.cfg->lines) = {number, line};
    }
}

InlineBlocker inline_blocker_of(function *body)
{
    if (body->calls_setjmp)
        return InlineBlocker::setjmp;
    if (body->has_forced_label_in_static || body->has_nonlocal_label)
        return InlineBlocker::label_address;
    return body->calls_alloca ? InlineBlocker::alloca : InlineBlocker::none;
}

void dump(const hl_probe_cfg *cfg)
{
    fprintf(dump_file, "%s: %zu probes, checksum %" PRIu64 "\n", cfg->identity, cfg->probes.count,
            cfg->checksum);
    for (uint32_t id = 1; id <= cfg->probes.count; id++) {
        const hl_probe *probe = hl_probe_of(cfg, id);
        if (probe->kind == HOTLINE_BLOCK)
            fprintf(dump_file, "  probe %u: block %u\n", id, probe->block);
        else
            fprintf(dump_file, "  probe %u: call of %s at %d:%u.%u\n", id,
                    probe->callee ? probe->callee : "a pointer", probe->line, probe->column,
                    probe->discriminator);
    }
}

} // namespace

bool is_executed(const gimple *statement)
{
    return !is_gimple_debug(statement) && !gimple_clobber_p(statement) &&
           gimple_code(statement) != GIMPLE_LABEL && gimple_code(statement) != GIMPLE_PREDICT;
}

const NumberedFunction *numbered_function()
{
    return compilation.numbering->current ? &*compilation.numbering->current : nullptr;
}

void number_probes()
{
    NumberingState &state = *compilation.numbering;
    state.current.reset();
    if (state.is_finished || is_link_time() || !compilation.pseudo_probes.on_calls)
        return;
    hl_probe_cfg *cfg = probe_cfg_of(cfun->decl);
    if (cfg->probes.count) // two functions with one assembler name
        return;
    if (const char *file = DECL_SOURCE_FILE(cfun->decl))
        cfg->file = hl_names_add(&compilation.cfgs.names, hl_text_of(file));
    cfg->line = DECL_SOURCE_LINE(cfun->decl);

    NumberedFunction &function = state.current.emplace(NumberedFunction{cfg, {nullptr}, {}, {}});
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        add_probes(function, block);
    cfg->block_count = function.blocks.size();
    add_edges(function);
    gcc_assert(function.calls.size() == cfg->probes.count &&
               function.edges.size() == cfg->edges.count);
    hl_probe_cfg_finish(cfg);
    if (cfg->profile_name && !compilation.loader->profile->probe_based)
        add_lines(function);
    function_summary_of(cfun->decl).inline_blocker = inline_blocker_of(cfun);
    if (dump_file)
        dump(cfg);
}

void insert_pseudo_probes()
{
    const NumberedFunction *function = numbered_function();
    if (!function || !compilation.pseudo_probes.on_calls || !DECL_INITIAL(cfun->decl) ||
        DECL_INITIAL(cfun->decl) == error_mark_node)
        return;
    SiteLocations locations;
    const hl_context *context = hl_context_at(&compilation.contexts, {}, function->cfg);
    for (uint32_t id = 1; id <= function->calls.size(); id++) {
        if (gcall *call = function->calls[id - 1])
            add_call_probe(call, {context, id}, locations);
        else if (compilation.pseudo_probes.on_blocks)
            add_block_probe(function->blocks[hl_probe_of(function->cfg, id)->block], {context, id},
                            locations);
    }
}

void finish_numbering()
{
    *compilation.numbering = {std::nullopt, true};
}

} // namespace hotline
