// The lines are noted when the probes are numbered, because each statement is then still in the
// block that it was written in.  They play no part in the checksum, so moving a line leaves a
// profile matched.
#include "probes/source_lines.h"

extern "C" {
#include "support/output.h"
}

namespace hotline
{

struct SourceLinesState {
    std::map<std::string, const char *> paths; // by GCC's name for the file
};

namespace
{

// An object must not depend on where it was built.  So a file that is neither under the source root
// nor installed, such as a header of another checkout, keeps only its last component.
const char *path_of(tree function)
{
    const char *&known = compilation.source_lines->paths[DECL_SOURCE_FILE(function)];
    if (!known) {
        std::string path = source_path_of(DECL_SOURCE_FILE(function));
        if (IS_ABSOLUTE_PATH(path.c_str()) && !hl_is_installed_header(path.c_str()))
            path = lbasename(path.c_str());
        known = hl_names_add(&compilation.cfgs.names, to_text(path));
    }
    return known;
}

// The line from the function's first, or -1.  A default argument, and a file that is included in
// the middle of a function, bring in statements from elsewhere.
int32_t line_within(const hl_probe_cfg *cfg, location_t location)
{
    expanded_location at = expand_location(location);
    return at.file && !strcmp(at.file, cfg->file) && uint32_t(at.line) >= cfg->line
               ? int32_t(at.line - cfg->line)
               : -1;
}

bool is_preprocessed()
{
    return std::any_of(
        save_decoded_options, save_decoded_options + save_decoded_options_count,
        [](const cl_decoded_option &given) { return given.opt_index == OPT_fpreprocessed; });
}

// An expression starts and ends with a token, and has its caret on one.  What comes from a macro is
// at the macro's name.
void note_token_edges(hl_probe_cfg *cfg)
{
    std::set<std::pair<uint32_t, uint32_t>> edges;
    auto add = [&](location_t whole) {
        for (location_t location : {whole, get_start(whole), get_finish(whole)}) {
            int32_t line = line_within(cfg, location);
            if (line >= 0 && cfg->line + line <= cfg->last_line && LOCATION_COLUMN(location))
                edges.emplace(line, LOCATION_COLUMN(location));
        }
    };
    add(DECL_SOURCE_LOCATION(cfun->decl));
    add(cfun->function_end_locus);
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        each_statement(block, [&](gimple *statement) {
            if (is_executed(statement))
                add(gimple_location(statement));
        });
    for (auto [line, column] : edges)
        *HL_PUSH(cfg->token_edges) = {line, column};
}

} // namespace

void note_source_lines()
{
    const NumberedFunction *function = numbered_function();
    if (!function || !compilation.pseudo_probes.emitted || !function->cfg->file)
        return;
    hl_probe_cfg *cfg = function->cfg;
    int32_t end = line_within(cfg, cfun->function_end_locus), last = std::max(end, 0);
    for (uint32_t id = 1; id <= cfg->probes.count; id++) {
        int32_t previous = -1;
        auto add = [&](gimple *statement) {
            int32_t line = line_within(cfg, gimple_location(statement));
            if (!is_executed(statement) || line < 0 || (end >= 0 && line > end) ||
                std::exchange(previous, line) == line)
                return;
            *HL_PUSH(cfg->probe_lines) = {id, line};
            last = std::max(last, line);
        };
        if (gcall *call = function->calls[id - 1])
            add(call);
        else
            each_statement(function->blocks[hl_probe_of(cfg, id)->block], add);
    }
    cfg->path = path_of(cfun->decl);
    cfg->last_line = cfg->line + last;
    cfg->is_generated = DECL_ARTIFICIAL(cfun->decl) || end < 0 ||
                        from_macro_expansion_at(DECL_SOURCE_LOCATION(cfun->decl)) ||
                        from_macro_expansion_at(cfun->function_end_locus);
    if (!is_preprocessed())
        note_token_edges(cfg);
}

void put_source_lines(FILE *stream, const hl_probe_cfg *cfg)
{
    hl_put_fixed(stream, HL_LINE_SECTION_VERSION, 1);
    hl_put_fixed(stream, cfg->guid, sizeof cfg->guid);
    hl_put_fixed(stream, cfg->checksum, sizeof cfg->checksum);
    hl_put_string(stream, cfg->path);
    hl_put_uleb(stream, cfg->line);
    hl_put_uleb(stream, cfg->last_line);
    hl_put_fixed(stream, cfg->is_generated, 1);
    hl_put_uleb(stream, cfg->probe_lines.count);
    HL_EACH(each, cfg->probe_lines) {
        hl_put_uleb(stream, each->probe);
        hl_put_uleb(stream, each->line);
    }
    hl_put_uleb(stream, cfg->token_edges.count);
    HL_EACH(each, cfg->token_edges) {
        hl_put_uleb(stream, each->line);
        hl_put_uleb(stream, each->column);
    }
}

} // namespace hotline
