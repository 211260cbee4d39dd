// What the plugin hands on under -flto: from each unit to the whole-program analysis, and from that
// to each partition.  Both use one format, in a section of the bytecode file:
//
//     version, marks, thresholds, outlines, functions, the numbers of the remarks that have matched
#include "call_labels.h"
#include "corrections.h"
#include "decisions.h"
#include "folding.h"
#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

// The kinds of section are a closed set, so it poses as the body of a function that cannot exist.
const char section_name[] = "hotline-summary";
const unsigned format_version = 2;

class Writer
{
public:
    explicit Writer(bool for_partition) : for_partition(for_partition) {}

    void write()
    {
        std::string functions = capture([this](FILE *stream) { put_functions(stream); });
        std::string data = capture([&](FILE *stream) {
            hl_put_uleb(stream, format_version);
            hl_put_uleb(stream,
                        marks.calls | marks.blocks << 1 | marks.emitted << 2 | marks.for_llvm << 3);
            hl_put_uleb(stream, thresholds.warm);
            hl_put_uleb(stream, thresholds.hot);
            hl_put_uleb(stream, needed.size());
            for (auto [guid, outline] : needed)
                hl_outline_write(stream, outline);
            fwrite(functions.data(), 1, functions.size(), stream);
            for (size_t i = 0; !for_partition && i < matched_remarks().size(); i++)
                if (matched_remarks()[i])
                    hl_put_uleb(stream, i);
        });
        char *name = lto_get_section_name(LTO_section_function_body, section_name, 0, nullptr);
        lto_begin_section(name, false);
        lto_write_data(data.data(), data.size());
        lto_end_section();
        free(name);
    }

private:
    bool for_partition;
    std::map<uint64_t, const hl_outline *> needed;
    FoldingWriter folding;

    void put_functions(FILE *stream)
    {
        lto_symtab_encoder_t encoder = lto_get_out_decl_state()->symtab_node_encoder;
        for (int i = 0; i < lto_symtab_encoder_size(encoder); i++) {
            auto *node = dyn_cast<cgraph_node *>(lto_symtab_encoder_deref(encoder, i));
            if (!node || !node->definition)
                continue;
            hl_put_uleb(stream, i + 1);
            put_facts(stream, node, lto_symtab_encoder_in_partition_p(encoder, node));
            put_labels(stream, node);
            put_corrections(stream, node);
            folding.put(stream, node, for_partition, needed);
        }
        hl_put_uleb(stream, 0);
    }

    void put_facts(FILE *stream, cgraph_node *node, bool in_partition)
    {
        const Facts &facts = facts_of(node->decl);
        hl_put_string(stream, facts.path.c_str());
        hl_put_fixed(stream, facts.signature, sizeof facts.signature);
        hl_put_uleb(stream, unsigned(facts.peculiarity));
        hl_put_uleb(stream, for_partition ? 0 : facts.contexts.size());
        for (const hl_context *context : facts.contexts) {
            if (!for_partition)
                hl_put_string(stream, hl_context_text(context));
            if (!for_partition || (marks.emitted && in_partition))
                needed[context->function->guid] = context->function;
        }
    }

    void put_labels(FILE *stream, cgraph_node *node) const
    {
        std::vector<cgraph_edge *> calls;
        if (marks.calls && !for_partition)
            calls = calls_of(node);
        hl_put_uleb(stream, calls.size());
        for (cgraph_edge *call : calls) {
            const Label &label = label_of(call);
            hl_put_uleb(stream,
                        call->call_stmt ? gimple_uid(call->call_stmt) + 1 : call->lto_stmt_uid);
            hl_put_string(stream, hl_context_text(label.site.context));
            hl_put_uleb(stream, label.site.probe);
            hl_put_uleb(stream, label.signature);
        }
    }

    static void put_corrections(FILE *stream, cgraph_node *node)
    {
        const std::vector<Correction> none;
        const auto &corrections = node->inlined_to ? none : corrections_of(node->decl);
        hl_put_uleb(stream, corrections.size());
        for (const Correction &correction : corrections) {
            hl_put_string(stream, hl_context_text(correction.context));
            hl_put_uleb(stream, correction.by_probe.size());
            fwrite(correction.by_probe.data(), sizeof(float), correction.by_probe.size(), stream);
        }
    }
};

class Reader
{
public:
    Reader(lto_file_decl_data *file, const char *data, size_t size)
        : file(file), cursor(hl_cursor_of(file->file_name, data, size, &problem))
    {
    }

    void read()
    {
        if (number() != format_version)
            hl_cursor_fail(&cursor, "another version of Hotline compiled this; compile it again");
        uint64_t bits = number();
        marks.calls |= (bits & 1) != 0;
        marks.blocks |= (bits & 2) != 0;
        marks.emitted |= (bits & 4) != 0;
        marks.for_llvm |= (bits & 8) != 0;
        thresholds.warm = std::max(thresholds.warm, gcov_type(number()));
        thresholds.hot = std::max(thresholds.hot, gcov_type(number()));
        for (size_t left = count(); left; left--)
            hl_outline_read(&cursor, &outlines);
        while (uint64_t index = number()) {
            auto *node = as_a<cgraph_node *>(
                lto_symtab_encoder_deref(file->symtab_node_encoder, int(index - 1)));
            read_facts(facts_of(node->decl));
            read_labels(node);
            read_corrections(node);
            read_folding(&cursor, node);
        }
        while (hl_cursor_more(&cursor))
            if (uint64_t remark = number(); remark < matched_remarks().size())
                matched_remarks()[remark] = true;
        if (cursor.failed)
            fail(problem);
    }

private:
    lto_file_decl_data *file;
    hl_error problem = {};
    hl_cursor cursor;

    uint64_t number() { return hl_cursor_uleb(&cursor); }
    size_t count() { return hl_cursor_count(&cursor, number(), 1); }

    const hl_context *context()
    {
        return hl_context_parse(&contexts, &outlines, hl_cursor_string(&cursor));
    }

    void read_facts(Facts &facts)
    {
        facts.path = to_string(hl_cursor_string(&cursor));
        facts.signature = hl_cursor_fixed(&cursor, sizeof facts.signature);
        facts.peculiarity = Peculiarity(number());
        for (size_t left = count(); left; left--) // copies of a COMDAT function may share `facts`
            if (const hl_context *each = context();
                !std::count(facts.contexts.begin(), facts.contexts.end(), each))
                facts.contexts.push_back(each);
    }

    void read_labels(cgraph_node *node)
    {
        std::multimap<uint64_t, cgraph_edge *> calls;
        for (cgraph_edge *call : calls_of(node))
            calls.emplace(call->lto_stmt_uid, call);
        for (size_t left = count(); left; left--) {
            auto [call, end] = calls.equal_range(number());
            hl_site site = {context(), uint32_t(number())};
            uint64_t signature = number();
            for (; call != end; ++call) {
                label_of(call->second).site = site;
                label_of(call->second).signature = signature;
            }
        }
    }

    void read_corrections(cgraph_node *node)
    {
        for (size_t left = count(); left; left--) {
            Correction correction = {context(), std::vector<float>(count())};
            size_t size = correction.by_probe.size() * sizeof(float);
            if (const void *bytes = hl_cursor_bytes(&cursor, size))
                memcpy(correction.by_probe.data(), bytes, size);
            corrections_of(node->decl).push_back(std::move(correction));
        }
    }
};

} // namespace

void write_unit_summary()
{
    Writer(false).write();
}

void write_partition_summary()
{
    Writer(true).write();
}

void read_summaries()
{
    start_naming();
    track_labels();
    for (lto_file_decl_data **file = lto_get_file_decl_data(); *file; file++) {
        size_t size;
        const char *data =
            lto_get_raw_section_data(*file, LTO_section_function_body, section_name, 0, &size);
        if (!data) // compiled without the plugin
            continue;
        Reader(*file, data, size).read();
        lto_free_raw_section_data(*file, LTO_section_function_body, section_name, data, size);
    }
    if (marks.blocks)
        enable_markers();
    keep_new_warnings_harmless();
    if (replay)
        note_defined_functions();
    if (option(HL_OPTION_PROFILE) && !flag_ltrans)
        load_profile();
}

// A link without the plugin would succeed, and lose the probes.  So the bytecode gets a few lines
// of assembly that fail unless the plugin has been there first.
void require_plugin_at_link_time()
{
    if (!flag_generate_lto || !marks.calls)
        return;
    std::string text = std::string(".ifndef .Lhotline_present\n") +
                       (marks.emitted ? ".error" : ".warning") +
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
