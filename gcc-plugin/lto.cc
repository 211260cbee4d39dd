// What the plugin hands on under -flto: from each unit to the whole-program analysis (WPA), and
// from that to each partition (LTRANS).
//
//     unit  ---------------------------------->  WPA  ------------------------------>  partition
//       probe CFGs, function and call summaries,      function summaries, planned counts,
//       layouts for folding, matched remarks          folded twins, probe CFGs to emit
//
// Both are a Summary, in a section of the bytecode file.  Each structure's fields are listed once,
// in Stream, and the same list serves to write and to read them.  A change of those lists needs a
// new format_version.
#include "inline/replay_queries.h"
#include "plugin.h"
#include "probes/folding.h"
#include "profile/annotation.h"

extern "C" {
#include "support/cursor.h"
#include "support/output.h"
}

namespace hotline
{
namespace
{

// GCC's kinds of section are a closed set, so this one poses as the body of a function that cannot
// exist.
const char section_name[] = "hotline-summary";
const unsigned format_version = 5;

struct StreamedCall {
    unsigned statement; // GCC's number for it in the bytecode
    hl_site site;
    uint64_t signature;
    bool is_virtual;
};

struct StreamedFunction {
    int index; // in the file's symbol table
    FunctionSummary summary;
    std::vector<StreamedCall> calls;
    std::vector<InstanceCounts> planned_counts;
    FoldingSummary folding;
};

struct GivenParam {
    std::string name;
    double value;
};

struct Summary {
    PseudoProbeKinds pseudo_probes;
    std::vector<GivenParam> params;
    bool uses_params; // because it has a profile or replays remarks
    ProfileInfo profile;
    std::vector<hl_probe_cfg> cfgs;
    std::vector<StreamedFunction> functions;
    std::vector<size_t> matched_remarks;
};

class Stream
{
public:
    explicit Stream(FILE *output) : output(output) {}
    explicit Stream(hl_cursor *input) : input(input) {}

    template <class... Fields> void operator()(Fields &...fields) { (transfer(fields), ...); }

private:
    FILE *output = nullptr;
    hl_cursor *input = nullptr;

    // ---- The lists of fields ----

    void transfer(Summary &it)
    {
        (*this)(it.pseudo_probes, it.params, it.uses_params, it.profile, it.cfgs, it.functions,
                it.matched_remarks);
    }
    void transfer(PseudoProbeKinds &it)
    {
        (*this)(it.on_calls, it.on_blocks, it.emitted, it.for_llvm);
    }
    void transfer(GivenParam &it) { (*this)(it.name, it.value); }
    void transfer(ProfileInfo &it)
    {
        (*this)(it.given, it.has_counts, it.exact, it.probe_based, it.summary, it.samples,
                it.input_hash);
    }
    void transfer(hl_summary &it) { (*this)(it.total, it.max, it.hot_count); }
    void transfer(hl_probe_cfg &it)
    {
        (*this)(it.guid, it.checksum, it.identity, it.profile_name, it.file, it.line,
                it.block_count, it.probes, it.edges, it.lines, it.path, it.last_line,
                it.probe_lines, it.token_edges, it.is_generated);
    }
    void transfer(hl_probe &it)
    {
        (*this)(it.kind, it.shape, it.block);
        if (it.kind != HOTLINE_BLOCK)
            (*this)(it.callee, it.line, it.column, it.discriminator, it.alone_on_line);
    }
    void transfer(hl_flow_edge &it) { (*this)(it.source, it.target, it.probability); }
    void transfer(hl_block_line &it) { (*this)(it.block, it.line); }
    void transfer(hl_token_edge &it) { (*this)(it.line, it.column); }
    void transfer(hl_probe_line &it) { (*this)(it.probe, it.line); }
    void transfer(StreamedFunction &it)
    {
        (*this)(it.index, it.summary, it.calls, it.planned_counts, it.folding);
    }
    void transfer(FunctionSummary &it)
    {
        (*this)(it.path, it.signature, it.inline_blocker, it.training, it.is_part, it.first_count,
                it.has_counted_code, it.recursion, it.register_words, it.disabled_flags,
                it.contexts);
    }
    void transfer(StreamedCall &it) { (*this)(it.statement, it.site, it.signature, it.is_virtual); }
    void transfer(hl_site &it) { (*this)(it.context, it.probe); }
    void transfer(FoldingSummary &it) { (*this)(it.layout, it.twins); }
    void transfer(Twins &it) { (*this)(it.kept, it.folded); }
    void transfer(InstanceCounts &it) { (*this)(it.context, it.by_probe, it.histograms); }
    void transfer(PlannedHistogram &it) { (*this)(it.probe, it.shares); }
    void transfer(hl_shares &it)
    {
        for (float &share : it.of)
            transfer(share);
        transfer(it.is_known);
    }
    void transfer(hl_evidence &it) { (*this)(it.count, it.samples, it.origin); }

    // ---- What they are made of ----

    template <class Number>
    std::enable_if_t<std::is_integral_v<Number> || std::is_enum_v<Number>> transfer(Number &number)
    {
        if (input)
            number = Number(hl_cursor_uleb(input));
        else
            hl_put_uleb(output, uint64_t(number));
    }

    template <class Number>
    std::enable_if_t<std::is_floating_point_v<Number>> transfer(Number &number)
    {
        std::conditional_t<sizeof number == 4, uint32_t, uint64_t> bits;
        memcpy(&bits, &number, sizeof bits);
        transfer(bits);
        memcpy(&number, &bits, sizeof bits);
    }

    void transfer(std::string &text)
    {
        if (input)
            text = to_string(hl_cursor_string(input));
        else
            hl_put_string(output, text.c_str());
    }

    void transfer(const char *&name)
    {
        std::string text = name ? name : "";
        transfer(text);
        if (input && !text.empty())
            name = hl_names_add(&compilation.cfgs.names, to_text(text));
    }

    void transfer(const hl_context *&context)
    {
        if (input)
            context =
                hl_context_parse(&compilation.contexts, &compilation.cfgs, hl_cursor_string(input));
        else
            hl_put_string(output, hl_context_text(context));
    }

    size_t transfer_length(size_t length)
    {
        transfer(length);
        return input ? hl_cursor_count(input, length, 1) : length;
    }

    template <class Item> void transfer(std::vector<Item> &list)
    {
        list.resize(transfer_length(list.size()));
        for (Item &item : list)
            transfer(item);
    }

    // An HL_ARRAY.
    template <class Array> std::void_t<decltype(Array::items)> transfer(Array &list)
    {
        for (size_t i = 0, length = transfer_length(list.count); i < length; i++)
            transfer(input ? *HL_PUSH(list) : list.items[i]);
    }
};

// ---- Writing ----

std::vector<StreamedCall> streamed_calls_of(cgraph_node *node)
{
    std::vector<StreamedCall> calls;
    for (cgraph_edge *call : calls_of(node))
        calls.push_back({call->call_stmt ? gimple_uid(call->call_stmt) + 1 : call->lto_stmt_uid,
                         call_summary_of(call).site, call_summary_of(call).signature,
                         call_summary_of(call).is_virtual});
    return calls;
}

using ProbeCfgs = std::map<uint64_t, const hl_probe_cfg *>; // by GUID

void add_probe_cfgs(ProbeCfgs &needed, const hl_context *context)
{
    for (; context; context = context->caller)
        needed[context->function->guid] = context->function;
}

void summarise_for_link(cgraph_node *node, StreamedFunction &function, ProbeCfgs &needed)
{
    for (const hl_context *context : function.summary.contexts)
        add_probe_cfgs(needed, context);
    if (compilation.pseudo_probes.on_calls)
        function.calls = streamed_calls_of(node);
    function.folding.layout = layout_for_link(node);
}

// A partition makes no decisions, so it gets no calls, and probe CFGs only to write their probes.
void summarise_for_partition(StreamedFunction &function, bool in_partition, ProbeCfgs &needed)
{
    for (const hl_context *context : std::exchange(function.summary.contexts, {}))
        if (compilation.pseudo_probes.emitted && in_partition)
            add_probe_cfgs(needed, context);
    for (const Twins &twins : function.folding.twins)
        for (hl_site folded : twins.folded)
            add_probe_cfgs(needed, folded.context);
}

std::vector<GivenParam> given_params()
{
    std::vector<GivenParam> given;
    for (size_t id = 0; id < HL_PARAM_COUNT; id++)
        if (compilation.params.given[id])
            given.push_back({hl_param_name(id), hl_param_get(&compilation.params, id)});
    return given;
}

Summary summarise(bool for_partition)
{
    Summary summary = {};
    summary.pseudo_probes = compilation.pseudo_probes;
    summary.params = given_params();
    summary.uses_params = compilation.profile.given || option(HL_OPTION_REPLAY);
    summary.profile = compilation.profile;
    ProbeCfgs needed;
    std::set<const hl_probe_cfg *> seen; // a function has a node for each inlined copy
    lto_symtab_encoder_t encoder = lto_get_out_decl_state()->symtab_node_encoder;
    for (int index = 0; index < lto_symtab_encoder_size(encoder); index++) {
        auto *node = dyn_cast<cgraph_node *>(lto_symtab_encoder_deref(encoder, index));
        if (!node || !node->definition)
            continue;
        StreamedFunction function = {index, function_summary_of(node->decl), {}, {}, {}};
        if (!node->inlined_to)
            function.planned_counts = planned_counts_of(node->decl);
        if (for_partition && compilation.pseudo_probes.emitted &&
            seen.insert(probe_cfg_of(node->decl)).second)
            function.folding.twins = twins_in(probe_cfg_of(node->decl));
        if (for_partition)
            summarise_for_partition(function, lto_symtab_encoder_in_partition_p(encoder, node),
                                    needed);
        else
            summarise_for_link(node, function, needed);
        summary.functions.push_back(std::move(function));
    }
    for (auto [guid, cfg] : needed)
        summary.cfgs.push_back(*cfg);
    for (size_t i = 0; !for_partition && i < matched_remarks().size(); i++)
        if (matched_remarks()[i])
            summary.matched_remarks.push_back(i);
    return summary;
}

void write(Summary summary)
{
    unsigned version = format_version;
    std::string data = capture([&](FILE *output) { Stream{output}(version, summary); });
    char *name = lto_get_section_name(LTO_section_function_body, section_name, 0, nullptr);
    lto_begin_section(name, false);
    lto_write_data(data.data(), data.size());
    lto_end_section();
    free(name);
}

// ---- Reading ----

Summary read(const char *file_name, const char *data, size_t size)
{
    hl_error problem = {};
    hl_cursor input = hl_cursor_of(file_name, data, size, &problem);
    Summary summary = {};
    if (hl_cursor_uleb(&input) != format_version)
        hl_cursor_fail(&input, "another version of Hotline compiled this; compile it again");
    Stream{&input}(summary);
    if (input.failed)
        fail(problem);
    return summary;
}

// Copies of a COMDAT function may share one summary.
void take_summary(FunctionSummary &known, FunctionSummary summary)
{
    for (const hl_context *context : summary.contexts)
        if (!std::count(known.contexts.begin(), known.contexts.end(), context))
            known.contexts.push_back(context);
    summary.contexts = std::move(known.contexts);
    known = std::move(summary);
}

void take_calls(cgraph_node *node, const std::vector<StreamedCall> &summaries)
{
    std::multimap<unsigned, cgraph_edge *> calls;
    for (cgraph_edge *call : calls_of(node))
        calls.emplace(call->lto_stmt_uid, call);
    for (const StreamedCall &summary : summaries)
        for (auto [call, end] = calls.equal_range(summary.statement); call != end; ++call) {
            call_summary_of(call->second).site = summary.site;
            call_summary_of(call->second).signature = summary.signature;
            call_summary_of(call->second).is_virtual = summary.is_virtual;
        }
}

// For each parameter, the values that the objects were compiled with.
using ParamValues = std::array<std::set<double>, HL_PARAM_COUNT>;

// An object that uses parameters counts with its defaults too.
void collect_params(const Summary &summary, ParamValues &values)
{
    for (size_t id = 0; id < HL_PARAM_COUNT; id++) {
        auto is_this = [id](const GivenParam &param) { return param.name == hl_param_name(id); };
        auto given = std::find_if(summary.params.begin(), summary.params.end(), is_this);
        if (given != summary.params.end())
            values[id].insert(given->value);
        else if (summary.uses_params)
            values[id].insert(hl_param_get(&hl_default_params, id));
    }
}

// A parameter that the link does not set keeps the value that the objects were compiled with.  If
// they disagree there is no right choice, and one that went by their order would be a surprise.
void inherit_params(const ParamValues &values)
{
    hl_params &params = compilation.params;
    for (size_t id = 0; id < HL_PARAM_COUNT; id++) {
        if (params.given[id] || values[id].empty())
            continue;
        if (values[id].size() > 1)
            note("objects were compiled with %zu different values of the parameter '%s', so the "
                 "link uses the default; choose one with param=%s=VALUE",
                 values[id].size(), hl_param_name(id), hl_param_name(id));
        else if (*values[id].begin() != hl_param_get(&params, id))
            hl_param_set(&params, id, *values[id].begin());
    }
}

void take(lto_file_decl_data *file, Summary &summary)
{
    compilation.pseudo_probes.on_calls |= summary.pseudo_probes.on_calls;
    compilation.pseudo_probes.on_blocks |= summary.pseudo_probes.on_blocks;
    compilation.pseudo_probes.emitted |= summary.pseudo_probes.emitted;
    compilation.pseudo_probes.for_llvm |= summary.pseudo_probes.for_llvm;
    for (hl_probe_cfg &cfg : summary.cfgs)
        hl_probe_cfgs_adopt(&compilation.cfgs, &cfg);
    for (StreamedFunction &function : summary.functions) {
        auto *node = as_a<cgraph_node *>(
            lto_symtab_encoder_deref(file->symtab_node_encoder, function.index));
        take_summary(function_summary_of(node->decl), std::move(function.summary));
        take_calls(node, function.calls);
        take_folding(node, function.folding);
        for (InstanceCounts &counts : function.planned_counts)
            planned_counts_of(node->decl).push_back(std::move(counts));
    }
    for (size_t remark : summary.matched_remarks)
        if (remark < matched_remarks().size())
            matched_remarks()[remark] = true;
}

} // namespace

void write_unit_summary()
{
    write(summarise(false));
}

void write_partition_summary()
{
    write(summarise(true));
}

void read_summaries()
{
    start_naming();
    track_call_summaries();
    std::vector<LinkedObject> objects;
    ParamValues params;
    for (lto_file_decl_data **file = lto_get_file_decl_data(); *file; file++) {
        size_t size;
        const char *data =
            lto_get_raw_section_data(*file, LTO_section_function_body, section_name, 0, &size);
        verify(PrivateState::lto_section, data || !flag_ltrans);
        if (!data) { // compiled without the plugin
            objects.push_back({(*file)->file_name, {}});
            continue;
        }
        Summary summary = read((*file)->file_name, data, size);
        take(*file, summary);
        collect_params(summary, params);
        objects.push_back({(*file)->file_name, summary.profile});
        lto_free_raw_section_data(*file, LTO_section_function_body, section_name, data, size);
    }
    inherit_params(params);
    if (compilation.pseudo_probes.on_blocks)
        enable_block_probes();
    start_replay();
    load_profile_at_link_time(objects);
    if (!flag_ltrans)
        check_objects_against_profile(objects);
    keep_new_warnings_harmless();
}

// A link without the plugin would succeed, and lose the probes.  So the bytecode gets a few lines
// of assembly that fail unless the plugin has been there first.
void require_plugin_at_link_time()
{
    if (!flag_generate_lto || !compilation.pseudo_probes.on_calls)
        return;
    std::string text = std::string(".ifndef .Lhotline_present\n") +
                       (compilation.pseudo_probes.emitted ? ".error" : ".warning") +
                       " \"hotline: objects were compiled with -flto and the plugin, but the link "
                       "lacks it: add the output of 'hotline flags' to the link command too\"\n"
                       ".set .Lhotline_present, 0\n.endif";
    symtab->finalize_toplevel_asm(build_string(text.size() + 1, text.c_str()));
}

void answer_link_time_requirement()
{
    if (asm_out_file && (is_link_time() || flag_fat_lto_objects))
        fputs("\t.set .Lhotline_present, 1\n", asm_out_file);
}

} // namespace hotline
